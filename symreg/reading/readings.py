"""Other ways to read an expression: what its author may have meant, or what was lost when it was copied."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, product

from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, constant, is_op, rewrite, signed


@dataclass(frozen=True)
class Reading:
    """`repair` names what is wrong with the notation, and is empty for a reading that is merely another custom."""

    tree: Node
    repair: str = ""


def readings(tree: Node) -> Iterator[Reading]:
    """Readings other than the literal one, likeliest first."""
    for rule in _CUSTOMS:
        if (other := rewrite(tree, rule)) is not tree:
            yield Reading(other)
    raised = rewrite(tree, _lost_superscript)
    if raised is not tree:
        yield Reading(raised, "a superscript is lost")
    for base in dict.fromkeys((tree, raised)):
        for other in _lost_bars(base):
            yield Reading(other, "the fraction bar is lost")
    for repair, rule in _REPAIRS:
        if (other := rewrite(tree, rule)) is not tree:
            yield Reading(other, repair)
    yield from _fused_squares(tree)
    yield from _fused_products(tree)


def _joined(op: str, parts: tuple[Node, ...] | list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else apply(op, *parts)


def _slash_takes_one_factor(node: Node) -> Node:
    """1/n Σx as (1/n)·Σx."""
    if isinstance(node, Apply) and node.op == "div" and is_op(node.args[1], "beside"):
        first, *rest = arguments(node.args[1], "beside")
        return apply("mul", apply("div", node.args[0], first), *rest)
    return node


def _slash_takes_the_product(node: Node) -> Node:
    """Sxy/sx·sy as Sxy/(sx·sy)."""
    if isinstance(node, Apply) and node.op == "mul" and isinstance(first := node.args[0], Apply) and first.op == "div":
        return apply("div", first.args[0], apply("mul", first.args[1], *node.args[1:]))
    return node


def _sum_takes_one_factor(node: Node) -> Node:
    """Σ(x)² as (Σx)²."""
    if isinstance(node, Apply) and node.op == "sum":
        base, *power = arguments(node.args[0], "pow")
        if power and is_op(base, "group") and isinstance(bare(base), Name):
            return apply("pow", replace(node, args=(base,)), *power)
    return node


def _root_takes_the_product(node: Node) -> Node:
    """√(10)(40) as √(10·40)."""
    if isinstance(node, Apply) and node.op in ("beside", "mul"):
        for k, factor in enumerate(node.args[:-1]):
            if isinstance(factor, Apply) and factor.op == "sqrt":
                root = apply("sqrt", apply("mul", factor.args[0], *node.args[k + 1 :]))
                return _joined("mul", [*node.args[:k], root])
    return node


def _mixed_number(node: Node) -> Node:
    """A whole number before a proper fraction, as their sum."""
    parts = arguments(node, "beside")
    if len(parts) == 2 and isinstance(parts[0], Number) and is_op(parts[1], "frac"):
        digits = [
            n.value for n in (parts[0], *arguments(parts[1], "frac")) if isinstance(n, Number) and n.text.isdigit()
        ]
        if len(digits) == 3 and digits[1] < digits[2]:
            return apply("group", apply("add", *parts), detail="(")
    return node


def _flattened_fraction(node: Node) -> Node:
    """198 105 as 198/105."""
    if isinstance(node, Number) and (match := re.fullmatch(r"(\d+) ([1-9]\d+(?:[.,]\d+)?)", node.text)):
        top = replace(node, value=Fraction(match[1]), unit=Fraction(1), text=match[1])
        return apply("frac", top, replace(node, value=node.value - 1000 * top.value, text=match[2]))
    return node


def _lost_superscript(node: Node) -> Node:
    """(Σx)2 as (Σx)², and x2 as x²."""
    if isinstance(node, Name) and node.flat and node.subscript in ("2", "3", "4") and node.base in "xyXY":
        return apply("pow", replace(node, subscript="", flat=False), constant(int(node.subscript), node))
    if isinstance(node, Apply) and node.op == "beside":
        factors = list(node.args[:1])
        for factor in node.args[1:]:
            if isinstance(factor, Number) and factor.text == "2" and not isinstance(factors[-1], Number):
                factor = apply("pow", factors.pop(), factor)
            factors.append(factor)
        return node if len(factors) == len(node.args) else _joined("beside", factors)
    return node


def _wide_sum(node: Node) -> Node:
    """Σy − a − bx as Σ(y − a − bx)."""
    first, *rest = arguments(node, "add")
    alone = rest and not any(is_op(part, "sum") for term in rest for part in term.walk())
    if alone and isinstance(first, Apply) and first.op == "sum":
        return replace(first, end=node.end, args=(apply("add", first.args[0], *rest),))
    return node


def _bracketed_negative(node: Node) -> Node:
    """-2² as (−2)²."""
    if isinstance(node, Apply) and node.op == "neg":
        base, *power = arguments(node.args[0], "pow")
        if power and isinstance(base, Number) and base.start - node.start == 1:
            return apply("pow", apply("group", replace(node, args=(base,)), detail="("), *power)
    return node


def _wide_root(node: Node) -> Node:
    """√5/3 as √(5/3), and √1 − r² as √(1 − r²)."""
    if isinstance(node, Apply) and node.op in ("div", "add"):
        *factors, root = arguments(node.args[0], "beside", "mul")
        if isinstance(root, Apply) and root.op == "sqrt" and getattr(root.args[0], "detail", "") != "{":
            return _joined("mul", [*factors, apply("sqrt", replace(node, args=(root.args[0], *node.args[1:])))])
    return node


_CUSTOMS: tuple[Callable[[Node], Node], ...] = (
    _slash_takes_one_factor,
    _slash_takes_the_product,
    _sum_takes_one_factor,
    _root_takes_the_product,
    _mixed_number,
)
_REPAIRS: tuple[tuple[str, Callable[[Node], Node]], ...] = (
    ("the fraction bar is lost", _flattened_fraction),
    ("the brackets after Σ are missing", _wide_sum),
    ("the brackets round a negative number are missing", _bracketed_negative),
    ("the root's bar is lost", _wide_root),
)


def _lost_bars(tree: Node) -> Iterator[Node]:
    """a − b/c − d with the slash reaching over the terms on its left, its right, or both. `\\frac` is never widened."""
    if isinstance(tree, Apply) and tree.op in ("group", "sqrt", "neg"):
        yield from (replace(tree, args=(inner,)) for inner in _lost_bars(tree.args[0]))
    terms = arguments(tree, "add")
    if len(terms) == 1:
        return
    for k, term in enumerate(terms[:12]):
        negative = isinstance(term, Apply) and term.op == "neg"
        first, *rest = arguments(arguments(term, "neg")[0], "mul")
        if not (isinstance(first, Apply) and first.op == "div"):
            continue
        top = replace(term, args=first.args[:1]) if isinstance(term, Apply) and negative else first.args[0]
        bottom = _joined("mul", [first.args[1], *rest])
        for start, stop in dict.fromkeys(((0, len(terms)), (0, k + 1), (k, len(terms)))):
            if stop - start > 1:
                above = _joined("add", [*terms[start:k], top])
                below = _joined("add", [bottom, *terms[k + 1 : stop]])
                yield _joined("add", [*terms[:start], apply("frac", above, below), *terms[stop:]])


def _fused_products(tree: Node) -> Iterator[Reading]:
    """7571 − 21175 as 7·571 − 21·175, since Markdown takes a pair of asterisks for emphasis."""
    sums = [node for node in tree.walk() if isinstance(node, Apply) and node.op == "add" and len(node.args) == 2]
    for node in sums[:2]:
        pair = [signed(term)[1] for term in node.args]
        whole = [term for term in pair if isinstance(term, Number) and term.text.isdigit() and 2 < len(term.text) < 8]
        for cuts in product(*(range(1, len(term.text)) for term in whole)) if len(whole) == 2 else ():
            made: dict[Node, Node] = {
                term: apply(
                    "mul", *(replace(term, value=Fraction(part), text=part) for part in (term.text[:k], term.text[k:]))
                )
                for term, k in zip(whole, cuts, strict=True)
            }
            yield Reading(_substituted(tree, made), "two multiplication signs are lost")


def _substituted(tree: Node, made: dict[Node, Node]) -> Node:
    return rewrite(tree, lambda part: made.get(part, part))


def _fused_squares(tree: Node) -> Iterator[Reading]:
    """412 as 41², where it is a term on its own."""
    terms = [signed(t)[1] for node in tree.walk() if is_op(node, "add") for t in arguments(node, "add")]
    fused = [t for t in terms if isinstance(t, Number) and t.text.isdigit() and t.text.endswith("2") and t.value > 9]
    choices = [tuple(fused), *combinations(fused[:4], 1)] if fused else []
    for chosen in dict.fromkeys(choices):

        def split(node: Node, chosen: tuple[Node, ...] = chosen) -> Node:
            if isinstance(node, Number) and node in chosen:
                base = replace(node, value=(node.value - 2) / 10, text=node.text[:-1])
                return apply("pow", base, constant(2, node))
            return node

        yield Reading(rewrite(tree, split), "a superscript is lost")
