"""SymPy expressions that keep the order and the brackets they were written with.

SymPy sorts and simplifies as it builds, which turns nΣxy − ΣxΣy into −ΣxΣy + nΣxy. `Written` builds the same kinds of
node and leaves them alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any

import sympy
from sympy import Add, Basic, Expr, Integer, MatAdd, MatMul, Mul, Pow, Tuple

from symreg.algebra import symbols


class Written:
    """An expression under construction; `expr` is the SymPy object.

    >>> a, b = Written(sympy.Symbol("a")), Written(sympy.Symbol("b"))
    >>> (b - a + b).expr.args
    (b, -a, b)
    """

    def __init__(self, expr: Expr, bracketed: bool = False) -> None:
        self.expr = expr
        self._bracketed = bracketed

    def _terms(self) -> tuple[Expr, ...]:
        return self.expr.args if isinstance(self.expr, Add) and not self._bracketed else (self.expr,)

    def _factors(self) -> tuple[Expr, ...]:
        expr = self.expr
        whole = self._bracketed or not isinstance(expr, Mul) or (expr.args[-1].is_Pow and expr.args[-1].exp == -1)
        return (expr,) if whole else expr.args

    def __add__(self, other: Term) -> Written:
        terms = (*self._terms(), plain(other))
        return Written(Basic.__new__(MatAdd, *terms) if all(t.is_Matrix for t in terms) else Add._from_args(terms))

    def __mul__(self, other: Term) -> Written:
        factors = written(other)._factors()
        negative = factors[0].is_Number and factors[0] < 0
        return _product(*self._factors(), *((plain(other),) if negative else factors))

    def __neg__(self) -> Written:
        first, *rest = self._factors()
        return _product(-first, *rest) if first.is_Number and first > 0 else _product(Integer(-1), first, *rest)

    def __sub__(self, other: Term) -> Written:
        return self + -written(other)

    def __truediv__(self, other: Term) -> Written:
        return Written(Mul._from_args((self.expr, (written(other) ** -1).expr)))

    def __pow__(self, exponent: Term) -> Written:
        if self.expr.is_Matrix and exponent == -1:
            return Written(Basic.__new__(sympy.Inverse, self.expr, Integer(-1)))
        return Written(Pow(self.expr, plain(exponent), evaluate=False))

    def __radd__(self, other: int) -> Written:
        return written(other) + self

    def __rsub__(self, other: int) -> Written:
        return written(other) - self

    def __rmul__(self, other: int) -> Written:
        return written(other) * self

    def __rtruediv__(self, other: int) -> Written:
        return written(other) / self

    def __gt__(self, other: Term) -> Any:
        return Basic.__new__(sympy.Gt, self.expr, plain(other))

    def __ge__(self, other: Term) -> Any:
        return Basic.__new__(sympy.Ge, self.expr, plain(other))

    def __lt__(self, other: Term) -> Any:
        return Basic.__new__(sympy.Lt, self.expr, plain(other))

    def __le__(self, other: Term) -> Any:
        return Basic.__new__(sympy.Le, self.expr, plain(other))

    def __abs__(self) -> Written:
        return apply(sympy.Abs, self)

    @property
    def T(self) -> Written:
        return Written(Basic.__new__(sympy.Transpose, self.expr))


Term = Written | int


def plain(term: Term) -> Expr:
    return term.expr if isinstance(term, Written) else Integer(term)


def written(term: Term) -> Written:
    return term if isinstance(term, Written) else Written(Integer(term))


def _product(*factors: Expr) -> Written:
    if len(factors) > 1 and any(factor.is_Matrix for factor in factors):
        return Written(Basic.__new__(MatMul, *factors))
    return Written(Mul._from_args(factors))


def arranged(expr: Expr) -> Written:
    """An expression that SymPy has built, in the order in which SymPy would print it: x − 1, not −1 + x."""
    if expr.is_Add:
        return added(map(arranged, sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())))
    if expr.is_Mul and expr.args[0].is_Number and expr.args[0] < 0:
        return -arranged(-expr)
    above, below = sympy.fraction(expr) if expr.is_Mul or expr.is_Pow else (expr, 1)
    if below != 1:
        return arranged(above) / arranged(below)
    if expr.is_Mul:
        return reduce(Written.__mul__, map(arranged, expr.as_ordered_factors()))
    if expr.is_Pow or expr.is_Function:
        return apply(expr.func, *map(arranged, expr.args))
    return Written(expr)


def bracket(term: Written) -> Written:
    """Keep brackets that Python's precedence would lose, as in (a + b) + c."""
    return Written(term.expr, bracketed=True)


def added(terms: Iterable[Written]) -> Written:
    return reduce(Written.__add__, terms)


def equals(left: Term, right: Term) -> Any:
    return Basic.__new__(sympy.Eq, plain(left), plain(right))


def apply(function: Any, *arguments: Term) -> Written:
    return Written(function(*map(plain, arguments), evaluate=False))


def _over(kind: Any, body: Term, index: Expr, upper: Expr) -> Written:
    expr = Expr.__new__(kind, plain(body), Tuple(index, 1, upper))
    expr.is_commutative = True
    return Written(expr)


def total(summand: Term, index: Expr = symbols.i, upper: Expr = symbols.n) -> Written:
    return _over(sympy.Sum, summand, index, upper)


def product(factor: Term) -> Written:
    return _over(sympy.Product, factor, symbols.i, symbols.n)


def partial(function: Written, *variables: Written) -> Written:
    counts = {variable.expr: [v.expr for v in variables].count(variable.expr) for variable in variables}
    return Written(Expr.__new__(sympy.Derivative, function.expr, *(Tuple(*count) for count in counts.items())))


def sqrt(term: Term) -> Written:
    return Written(Pow(plain(term), sympy.S.Half, evaluate=False))


def matrix(*rows: Iterable[Term]) -> Written:
    return Written(sympy.ImmutableMatrix([[plain(entry) for entry in row] for row in rows]))


def determinant(square: Written) -> Written:
    return Written(Basic.__new__(sympy.Determinant, square.expr))


def trace(square: Written) -> Written:
    return Written(Basic.__new__(sympy.Trace, square.expr))


def cases(*branches: tuple[Term, Any]) -> Written:
    return Written(sympy.Piecewise(*((plain(value), condition) for value, condition in branches), evaluate=False))
