"""Write a SymPy object down as it is stored, undoing only SymPy's own spellings, such as a·b⁻¹ for a/b."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symreg.formulas.notation import (
    TRANSPOSE,
    Add,
    Call,
    Cases,
    Chain,
    Div,
    Group,
    Matrix,
    Mul,
    Name,
    Neg,
    Number,
    Partial,
    Power,
    Root,
    Series,
    Subscript,
    Term,
    as_term,
)

_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "<": "<", ">": ">"}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Implies: "⇒", sympy.Equivalent: "⇔"}
_CONSTANTS = {sympy.E: "e", sympy.pi: "pi", sympy.oo: "infty"}
# fmt: off
_FUNCTIONS = {
    "log": "ln", "Max": "max", "Min": "min", "Trace": "tr", "Determinant": "det", "Expectation": "E",
    "Variance": "Var", "Covariance": "Cov", "DiagMatrix": "diag", "DiagonalMatrix": "diag",
}
# fmt: on


class Transcriber:
    """Turns SymPy objects into terms. Without `indices`, the index of the observations is left out."""

    def __init__(self, indices: bool = True) -> None:
        self.indices = indices

    def terms(self, expressions: Sequence[Any]) -> tuple[Term, ...]:
        return tuple(map(self.term, expressions))

    def term(self, expression: Any) -> Term:
        arguments: Any = getattr(expression, "args", ())
        match expression:
            case sympy.MatrixBase():
                return Matrix(tuple(self.terms(row) for row in expression.tolist()))
            case sympy.Rational():
                return as_term(Fraction(expression.p, expression.q))
            case sympy.Float():
                return Number(sympy.sstr(expression, full_prec=False))
            case sympy.MatrixSymbol():
                return Name(expression.name, bold=True)
            case sympy.Symbol() | sympy.IndexedBase() | sympy.Idx():
                return Name(expression.name)
            case sympy.Indexed():
                indices = [index for index in self.terms(expression.indices) if self.indices or index != Name("i")]
                return Subscript(self.term(expression.base), tuple(indices)) if indices else self.term(expression.base)
            case MatrixElement():
                return Subscript(self.term(arguments[0]), self.terms(arguments[1:]))
            case sympy.KroneckerDelta():
                return Subscript(Name("delta"), self.terms(arguments))
            case sympy.Identity():
                return Name("I", bold=True)
            case sympy.ZeroMatrix():
                return Number("0")
            case sympy.OneMatrix():
                return Name("1", bold=True)
            case sympy.UnevaluatedExpr():
                return self.term(arguments[0])
            case sympy.Add():
                return self.sum(expression)
            case sympy.Mul():
                return self.product(expression)
            case sympy.Transpose():
                return Power(self.term(arguments[0]), TRANSPOSE)
            case sympy.MatPow():
                return Power(self.term(expression.base), self.term(expression.exp))
            case sympy.exp():
                return Power(Name("e"), self.term(arguments[0]))
            case sympy.Pow():
                return self.power(*arguments)
            case sympy.Sum() | sympy.Product():
                return self.series(expression)
            case sympy.Derivative():
                return Partial(self.differentiated(expression.expr), self.terms(expression.variables))
            case sympy.Abs():
                return Group(self.terms(arguments), "||")
            case sympy.Piecewise():
                return Cases(tuple((self.term(v), None if c is sympy.true else self.term(c)) for v, c in arguments))
            case sympy.Rel():
                return Chain(self.terms(arguments), (_RELATIONS[expression.rel_op],))
            case sympy.Contains():
                return Chain(self.terms(arguments), ("∈",))
            case sympy.Interval():
                brackets = "[("[bool(expression.left_open)] + "])"[bool(expression.right_open)]
                return Group(self.terms(arguments[:2]), brackets)
            case sympy.FiniteSet():
                return Group(self.terms(arguments), "{}")
            case sympy.Tuple():
                return Group(self.terms(arguments))
        if type(expression) in _CONNECTIVES:
            return Chain(self.terms(arguments), (_CONNECTIVES[type(expression)],) * (len(arguments) - 1))
        if not arguments:
            return Neg(Name("infty")) if expression == -sympy.oo else Name(_CONSTANTS.get(expression, str(expression)))
        name = _FUNCTIONS.get(type(expression).__name__, type(expression).__name__)
        return Call(Name(name), self.terms(arguments), "[]" if name == "E" else "()")

    def differentiated(self, body: Any) -> Term:
        """∂SSE/∂β₀ is written without the arguments of SSE."""
        named = isinstance(body, sympy.core.function.AppliedUndef) and all(each.is_Symbol for each in body.args)
        return Name(body.func.__name__) if named else self.term(body)

    def sum(self, expression: Any) -> Term:
        terms = [self.signed(argument) for argument in expression.args]
        if expression.args[0].is_Integer and expression.args[0] < 0 and expression.is_integer:
            terms.append(terms.pop(0))  # SymPy keeps a count such as n − 2 as −2 + n
        return Add(tuple(terms))

    def signed(self, expression: Any) -> Term:
        return Neg(self.term(-expression)) if expression.is_Number and expression < 0 else self.term(expression)

    def product(self, expression: Any) -> Term:
        factors = list(expression.args)
        negative = factors[0].is_Number and factors[0] < 0
        if negative:
            factors[:1] = [] if factors[0] == -1 and len(factors) > 1 else [-factors[0]]
        above: list[Term] = []
        below: list[Term] = []
        after: list[Term] = []  # the factors beside the fraction, as in (1/n)Σx
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Number and factor.exp < 0:
                above += after
                after = []
                below.append(self.term(factor.base) if factor.exp == -1 else self.power(factor.base, -factor.exp))
            elif factor.is_Rational and factor.q > 1 and factor > 0 and not after:
                above += [as_term(factor.p)] * (factor.p > 1)
                below.append(as_term(factor.q))
            else:
                (after if below else above).append(self.term(factor))
        if not above and len(after) == 1 and isinstance(after[0], Name) and not after[0].bold:
            above, after = after, []
        product = _product([Div(_product(above), _product(below)), *after] if below else above)
        return Neg(product) if negative else product

    def power(self, base: Any, exponent: Any) -> Term:
        if exponent is sympy.S.Half:
            return Root(self.term(base))
        if exponent.is_Number and exponent < 0:
            return Div(Number("1"), self.term(base) if exponent == -1 else self.power(base, -exponent))
        return Power(self.term(base), self.term(exponent))

    def series(self, expression: Any) -> Term:
        body = self.term(expression.function)
        operator = "Σ" if isinstance(expression, sympy.Sum) else "Π"
        for limit in expression.limits:
            index, first, last = self.terms(limit)
            bare = not self.indices and index == Name("i")
            body = Series(body, operator=operator) if bare else Series(body, index, first, last, operator)
        return body


def _product(factors: Sequence[Term]) -> Term:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else Number("1")
