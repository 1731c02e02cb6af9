"""A model as its user typed it, such as `y = a*x + b*x^2`. SymPy is handed one node at a time, and never any text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, Indexed, Rational, Symbol

from symreg import limits
from symreg.algebra import column, i
from symreg.derivation.custom import derive_model, parameters_in
from symreg.derivation.steps import Derivation
from symreg.errors import InputError, LimitError
from symreg.reading.page import read_page
from symreg.reading.source import Source
from symreg.reading.spell import spell
from symreg.reading.statements import Passage
from symreg.reading.tree import Apply, Name, Node, Number, arguments, is_op

_DATA_LETTERS = frozenset("xyztXYZT")
_NAMING = "x, y, z, t and whole words are data, and any other letter is a parameter"
_OPERATIONS: dict[str, Callable[[Expr], Expr]] = {
    "group": lambda value: value,
    "neg": lambda value: -value,
    "abs": sympy.Abs,
    "sqrt": sympy.sqrt,
    "ln": sympy.log,
    "log": sympy.log,
    "log10": lambda value: sympy.log(value, 10),
}
# The parser knows these only as words.
_FUNCTIONS = {name: getattr(sympy, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}


def derive_text(text: str) -> Derivation:
    """Derive least squares for a model equation.

    >>> [equation.lhs for equation in derive_text("score = a + b*ln(hours)").results[-2:]]
    [ahat, bhat]
    """
    left, right = _sides(" ".join(text.split()))
    if is_op(left, "beside") and isinstance(head := arguments(left, "beside")[0], Name) and head.base in ("f", "y"):
        left = head if is_op(arguments(left, "beside")[-1], "group") else left  # f(x) = …
    builder = _Builder(frozenset(_label(node) for node in left.walk() if isinstance(node, Name)))
    response = builder.value(left)
    terms = [builder.value(term) for term in arguments(right, "add") if not _is_error(term)]
    for term in terms:
        words = sorted(str(cell.base) for cell in term.atoms(Indexed) if re.match(r"[^\W_]{2}", str(cell.base)))
        if words and not parameters_in(term):
            raise InputError(f"the term with {words[0]} has no parameter; {_NAMING}, so write a product as b*t")
    model = sympy.Add(*terms)
    if not model.has(Indexed) and not model.is_Symbol and parameters_in(model):
        raise InputError(f"the model has no predictor; {_NAMING}")
    return derive_model(model, response=response)


def _sides(text: str) -> tuple[Node, Node]:
    page = read_page(Source(text, "the model"), _is_word, decimal_comma=False)
    statements = [statement for item in page.items if isinstance(item, Passage) for statement in item.statements]
    if not statements or [link.relation for link in statements[0].links] not in (["", "="], ["", "≈"]):
        raise InputError("a model is one equation, such as y = a*x + b*x^2")
    left, right = statements[0].trees
    for side in (left, right):
        if isinstance(side, Apply) and side.op == "unread":
            raise InputError(f"cannot read {text[side.start : side.end][:80]!r} in the model: {side.detail}")
    # The reader passes over what it takes for prose, which here would silently change the model.
    for rest in (text[: left.start], text[left.end : right.start].replace("=", ""), text[right.end :]):
        if re.sub(r"\\(?:approx|left|right)|[\s$≈{}.]", "", rest):
            raise InputError(f"cannot read {rest.strip()[:80]!r} in the model")
    return left, right


def _is_word(letters: str) -> bool:
    """Whether a run of letters is one name, like `age`, and not a product, like `bx` or `cxz`."""
    return len(letters) > 2 and not re.fullmatch(r".(?:[xyz]i?)+", letters)


def _is_error(term: Node) -> bool:
    return isinstance(term, Name) and term.base in ("ε", "ϵ", "error")


def _label(name: Name) -> str:
    """Without the hat of an estimate or the index of an observation."""
    if name.accent not in ("", "\u0302"):
        raise InputError(f"{spell(name)} cannot stand in a model; {_NAMING}")
    subscript = re.sub(r"^i,?(?=\d|$)|(?<=\d),?i$", "", name.subscript)
    base = "beta" if name.base == "β" else name.base
    return f"{base}_{subscript}" if subscript else base


@dataclass(frozen=True)
class _Builder:
    responses: frozenset[str]  # the names on the left, which are data whatever their letters

    def value(self, node: Node) -> Expr:
        value = self._value(node)
        if value.has(sympy.zoo, sympy.nan, sympy.I) or value.is_real is False:
            raise InputError(f"{spell(node)[:80]} has no real value")
        if any(max(abs(number.p), number.q) > 10**limits.DIGITS for number in value.atoms(Rational)):
            raise LimitError(f"a number in the model is past the limit of {limits.DIGITS:,} digits")
        return value

    def _value(self, node: Node) -> Expr:
        match node:
            case Number():
                return Rational(node.value.numerator, node.value.denominator)
            case Name():
                return self._name(node)
            case Apply(op="add"):
                return sympy.Add(*map(self.value, node.args))
            case Apply(op="mul" | "beside"):
                return sympy.Mul(*self._factors(node.args, signs=node.op == "mul"))
            case Apply(op="div" | "frac", args=(top, bottom)):
                return self.value(top) / self.value(bottom)
            case Apply(op="exp", args=(exponent,)) | Apply(op="pow", args=(Name(base="e", subscript=""), exponent)):
                return _power(sympy.E, self.value(exponent))
            case Apply(op="pow", args=(base, exponent)):
                return _power(self.value(base), self.value(exponent))
            case Apply(args=(operand,)) if node.op in _OPERATIONS:
                return _OPERATIONS[node.op](self.value(operand))
        raise InputError(f"{spell(node)[:80]} cannot stand in a model")

    def _name(self, name: Name) -> Expr:
        label = _label(name)
        if label in ("π", "pi"):
            return sympy.pi
        if name.base in _FUNCTIONS:
            raise InputError(f"{name.base} needs its argument in brackets, as in {name.base}(x)")
        if label in self.responses or name.base in _DATA_LETTERS or len(name.base) > 1:
            return column(label)[i]
        return Symbol(label)

    def _factors(self, nodes: Sequence[Node], signs: bool) -> Iterator[Expr]:
        """A word that stands directly before a bracket is a function of it."""
        rest = list(nodes)
        while rest:
            node = rest.pop(0)
            bracket, *exponent = arguments(rest[0], "pow") if rest else (node,)
            if signs or not (isinstance(node, Name) and len(node.base) > 1 and is_op(bracket, "group")):
                yield self.value(node)
                continue
            if node.text not in _FUNCTIONS:
                known = ", ".join(("sqrt", "abs", "exp", "ln", "log10", *_FUNCTIONS))
                raise InputError(f"there is no function named {node.text[:80]}; there are {known}")
            rest.pop(0)
            call = _FUNCTIONS[node.text](self.value(bracket))
            yield _power(call, self.value(exponent[0])) if exponent else call


def _power(base: Expr, exponent: Expr) -> Expr:
    """SymPy works out powers and roots of numbers at once, so their size is checked first."""
    sizes = [abs(part.evalf()) for part in sympy.preorder_traversal(exponent) if part.is_number]
    if base != sympy.E or exponent.has(sympy.log):
        sizes += [number.q for number in exponent.atoms(Rational)]
    if any(size > limits.EXPONENT for size in sizes):
        raise LimitError(f"an exponent in the model, or its denominator, is past the limit of {limits.EXPONENT:,}")
    return base**exponent
