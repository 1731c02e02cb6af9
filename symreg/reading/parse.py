"""Tokens to an expression tree, by the grammar in grammar.lark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

import lark

from symreg import limits
from symreg.reading.marks import MEAN
from symreg.reading.tokens import CLOSING, OPENING, Token
from symreg.reading.tree import Apply, Node, Number, apply, arguments, bare, constant, is_op, lone

_FUNCTION_NAMES = {"√": "sqrt", MEAN: "mean", "sgn": "sign", "lg": "log10"}
OUTSIZE = f"a number has more than {limits.DIGITS} digits or an exponent past {limits.EXPONENT}"
_Part = Node | lark.Token


class _Unreadable(Exception):
    pass


def parse(tokens: Sequence[Token]) -> Node:
    """The tree of one side of an equation; an `unread` node, with the reason, if there is none."""
    depth = deepest = 0
    for token in tokens:
        depth += (token.type in OPENING) - (token.type in CLOSING)
        deepest = max(deepest, depth)
    reason = "it could not be read as mathematics"
    if any(token.type == "HUGE" for token in tokens):
        reason = OUTSIZE
    elif deepest > limits.NESTING:
        reason = f"its brackets nest more than {limits.NESTING} deep"
    elif len(tokens) - 3 * sum(token.type == "COMMA" for token in tokens) > limits.TOKENS:
        reason = f"it has more than {limits.TOKENS:,} numbers, names and signs"
    elif any(token.type == "TORN" for token in tokens):
        reason = "it seems to be a fraction that has lost its bar"
    elif len(tokens) == 1 and tokens[0].node:
        return tokens[0].node
    else:
        try:
            tree: Node = _parser().parse(tokens)
            if _height(tree) <= 3 * limits.NESTING:
                return tree
            reason = "its operations nest too deep"
        except (lark.LarkError, _Unreadable, RecursionError):
            pass
    return Apply(tokens[0].start, tokens[-1].end, "unread", detail=reason)


def _height(tree: Node) -> int:
    level, height = [tree], 0
    while level:
        level = [argument for node in level if isinstance(node, Apply) for argument in node.args]
        height += 1
    return height


class _Lexer(lark.lexer.Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Sequence[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        for token in tokens:
            handed = lark.Token(token.type, token.text, token.start, end_pos=token.end)
            handed.value = token
            yield handed


@cache
def _parser() -> Any:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=_Lexer, transformer=_Builder())


def _around(first: lark.Token, last: _Part, op: str, *args: Node, detail: str = "") -> Apply:
    return Apply(first.value.start, last.end if isinstance(last, Node) else last.value.end, op, args, detail)


def _with_sign(sign: lark.Token, node: Node) -> Node:
    return node if sign.type == "PLUS" else _around(sign, node, "neg" if sign.type == "MINUS" else "pm", node)


class _Builder(lark.Transformer[lark.Token, Node]):
    def leaf(self, parts: list[lark.Token]) -> Node:
        node: Node = parts[0].value.node
        return node

    def ellipsis(self, parts: list[lark.Token]) -> Node:
        return _around(parts[0], parts[0], "ellipsis")

    def prefix(self, parts: list[lark.Token]) -> Node:
        text = parts[0].value.text
        if parts[0].type == "FUNCTION":
            name = "log10" if "10" in text else "ln" if text.endswith(("e", "e}")) else text.lower()
            return _around(parts[0], parts[0], "prefix", detail=_FUNCTION_NAMES.get(name, name))
        return _around(
            parts[0], parts[0], "prefix", detail="partial" if text == "∂" else "sum" + text[1:] * (text[0] == "Σ")
        )

    def add(self, parts: list[_Part]) -> Node:
        terms = [
            _with_sign(before, part) if isinstance(before, lark.Token) else part
            for before, part in zip([None, *parts], parts, strict=False)
            if isinstance(part, Node)
        ]
        return terms[0] if len(terms) == 1 else apply("add", *terms)

    def negative(self, parts: list[Any]) -> Node:
        """The second sign of 3 − −2. With a space after it, it is half of a dash."""
        if parts[1].start > parts[0].value.end:
            raise _Unreadable
        return apply("group", _with_sign(*parts), detail="(")

    def term(self, parts: list[_Part]) -> Node:
        return _Product(parts).whole()

    def power(self, parts: list[Any]) -> Node:
        base, exponent = parts[0], parts[-1] if len(parts) == 3 else _with_sign(parts[2], parts[3])
        if isinstance(base, Apply) and base.op == "pow" and isinstance(bare(base.args[1]), Number):
            return apply("pow", base.args[0], apply("pow", base.args[1], exponent))
        return apply("pow", base, exponent)

    def transpose(self, parts: list[Any]) -> Node:
        return Apply(parts[0].start, parts[1].value.end, "transpose", (parts[0],))

    def index(self, parts: list[Any]) -> Node:
        return Apply(parts[0].start, parts[1].value.end, "index", (parts[0],), re.sub(r"\W|_", "", parts[1].value.text))

    def brackets(self, parts: list[Any]) -> Node:
        items = parts[1:-1:2]
        if (
            all(is_op(item, "tuple") and item.detail == "[" for item in items)
            and len({len(i.args) for i in items}) == 1
        ):
            return _around(parts[0], parts[-1], "matrix", *items, detail="[")
        if len(items) > 1 and all(is_op(item, "group") and item.detail == "[" for item in items):
            return _around(parts[0], parts[-1], "matrix", *(replace(item, op="tuple") for item in items))
        return _around(parts[0], parts[-1], "tuple" if len(items) > 1 else "group", *items, detail=parts[0].value.text)

    def bars(self, parts: list[Any]) -> Node:
        return _around(parts[0], parts[2], "abs" if parts[0].value.text == "|" else "norm", parts[1])

    def fraction(self, parts: list[Any]) -> Node:
        return _around(parts[0], parts[2], "frac", bare(parts[1]), bare(parts[2]))

    def row(self, parts: list[Any]) -> Node:
        return apply("tuple", *parts[::2])

    def matrix(self, parts: list[Any]) -> Node:
        rows = parts[1:-1:2]
        if len({len(row.args) for row in rows}) > 1:
            raise _Unreadable
        return _around(parts[0], parts[-1], "matrix", *rows)


class _Product:
    """The factors of a term. A Σ reaches to the next Σ or slash, and a function takes what stands next to it."""

    def __init__(self, parts: list[_Part]) -> None:
        self.parts = parts[::-1]

    def whole(self) -> Node:
        factors = [self.run()]
        while self.parts:
            sign = self.parts.pop() if isinstance(self.parts[-1], lark.Token) else None
            if isinstance(sign, lark.Token) and sign.type == "SLASH":
                scales = lone(factors[-1]) in (1, 2, -1, -2) and not self.sum_is_next(1)  # 1/n Σy is a mean
                factors = [apply("div", _product("mul", factors), self.run(in_sum=scales))]
            else:
                factors.append(self.run())
        return _product("mul", _scientific(factors))

    def run(self, in_sum: bool = False) -> Node:
        """Factors with no sign between them."""
        if isinstance(first := self.parts[-1], lark.Token):
            self.parts.pop()
            return _with_sign(first, self.run(in_sum))
        factors = [self.factor()]
        while self.parts and isinstance(self.parts[-1], Node) and not (in_sum and self.sum_is_next(1)):
            factors.append(self.factor())
            if isinstance(factors[-1], Number) and isinstance(factors[-2], Number):
                raise _Unreadable
        return _product("beside", factors)

    def sum_is_next(self, distance: int) -> bool:
        part = self.parts[-distance]
        return isinstance(part, Apply) and part.op == "prefix" and part.detail.startswith("sum")

    def factor(self) -> Node:
        if not self.parts or not isinstance(part := self.parts.pop(), Node):
            raise _Unreadable
        if isinstance(part, Apply) and part.op == "pow" and is_op(part.args[0], "prefix"):  # ∂²
            if not (isinstance(part.args[0], Apply) and part.args[0].detail == "partial" and lone(part.args[1]) == 2):
                raise _Unreadable
            return apply("partial", apply("partial", self.factor()))
        if not (isinstance(part, Apply) and part.op == "prefix"):
            return part
        if part.detail == "partial" and not (self.parts and isinstance(self.parts[-1], Node)):
            return replace(part, op="partial", detail="")  # the top of ∂/∂b
        if not self.parts:
            raise _Unreadable
        if part.detail.startswith("sum"):
            factors = [self.run(in_sum=True)]
            while self.parts and getattr(self.parts[-1], "type", "") == "TIMES" and not self.sum_is_next(2):
                self.parts.pop()
                factors.append(self.run(in_sum=True))
            return Apply(part.start, factors[-1].end, "sum", (_product("mul", factors),), part.detail[3:])
        operand = self.factor()
        if part.detail == "sqrt" and self.parts and _is_root_index(operand, self.parts[-1]):
            radicand, index = self.factor(), lone(operand)
            exponent = apply("frac", constant(1, operand), constant(index, operand) if index else bare(operand))
            return Apply(part.start, radicand.end, "pow", (radicand, exponent))
        base, *power = arguments(operand, "pow")
        if power and is_op(base, "group") and part.detail != "partial":  # ln(x)² squares the logarithm
            return apply("pow", Apply(part.start, base.end, part.detail, (base,)), *power)
        return Apply(part.start, operand.end, part.detail, arguments(operand, "tuple"))


def _is_root_index(node: Node, after: _Part) -> bool:
    """The [3] of √[3]{8}, and not the brackets of √[10 × 40]."""
    bracketed = isinstance(node, Apply) and node.op == "group" and node.detail == "["
    braced = isinstance(after, Node) and getattr(arguments(after, "pow")[0], "detail", "") == "{"
    return bracketed and isinstance(after, Node) and (braced or lone(node) in (3, 4))


def _product(op: str, factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else apply(op, *factors)


def _scientific(factors: list[Node]) -> list[Node]:
    """2.6 × 10⁻⁵ is one number, with its digits."""
    mantissa, power = factors[0], factors[-1]
    if len(factors) == 2 and isinstance(mantissa, Number) and isinstance(power, Apply) and power.op == "pow":
        exponent = lone(power.args[1])
        whole = exponent is not None and exponent.denominator == 1 and abs(exponent) <= limits.EXPONENT
        if exponent and whole and lone(power.args[0]) == 10 and mantissa.value < 10 and (exponent < 0 or exponent > 2):
            scale = Fraction(10) ** int(exponent)
            text = f"{mantissa.text}e{exponent}"
            return [
                replace(mantissa, end=power.end, value=mantissa.value * scale, unit=mantissa.unit * scale, text=text)
            ]
    return factors
