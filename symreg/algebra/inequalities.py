"""Inequalities, proved as a textbook proves them: the gap is written out in terms whose signs are plain."""

from itertools import combinations
from math import prod

import sympy
from sympy import Expr

from symreg.algebra.field import Ratio
from symreg.algebra.normal import Normaliser
from symreg.algebra.words import Matrix

POSITIVE, NONNEGATIVE, UNKNOWN = 2, 1, 0  # and their negatives


def sign(normaliser: Normaliser, expr: Expr) -> int:
    """What the way an expression is written, or else its normal form, shows about its sign."""
    written = _written_sign(normaliser, expr)
    if abs(written) == POSITIVE or not isinstance(value := normaliser.value(expr), Ratio):
        return written
    for strength in POSITIVE, NONNEGATIVE:
        for direction in 1, -1:
            if normaliser.functions.known(value * direction, strength == POSITIVE):
                return direction * strength
    return written


def _written_sign(normaliser: Normaliser, expr: Expr) -> int:
    match expr:
        case sympy.Symbol() if expr in normaliser.definitions:
            return sign(normaliser, normaliser.definitions[expr][1])
        case sympy.Abs():
            return NONNEGATIVE
        case sympy.Sum() if all(lower == 1 and upper.is_positive for _, lower, upper in expr.limits):
            return sign(normaliser, expr.function)
        case sympy.Pow() if expr.exp.is_Rational:
            base = sign(normaliser, expr.base)
            if expr.exp < 0 and abs(base) != POSITIVE:
                return UNKNOWN
            return base if expr.exp.is_odd else max(abs(base), NONNEGATIVE)
        case sympy.Add(args=(sympy.Abs(args=(inner,)), other)) if _same_size(normaliser, inner, other):
            return NONNEGATIVE  # |b| ± b
        case sympy.Add():
            signs = [sign(normaliser, term) for term in expr.args]
            return max(signs) if min(signs) > 0 else min(signs) if max(signs) < 0 else UNKNOWN
        case sympy.Mul():
            factors, signs = list(expr.args), []
            if _is_length(normaliser, *factors[-2:]):
                length = sympy.MatMul(factors.pop(-2), factors.pop())
                signs.append(POSITIVE if normaliser.functions.known(normaliser.scalar(length), True) else NONNEGATIVE)
            signs += [sign(normaliser, factor) for factor in factors]
            return min(map(abs, signs)) * (1 if prod(signs) > 0 else -1)
    return UNKNOWN


def _same_size(normaliser: Normaliser, a: Expr, b: Expr) -> bool:
    return normaliser.scalar(a) in (normaliser.scalar(b), -normaliser.scalar(b))


def _is_length(normaliser: Normaliser, row: Expr, column: Expr) -> bool:
    """Whether the product is vᵀv, a sum of squares."""
    value = normaliser.value(column)
    return (
        isinstance(value, Matrix) and value.columns == 1 and normaliser.words.transpose(value) == normaliser.value(row)
    )


def exceeds(normaliser: Normaliser, expr: Expr, bound: Expr, least: int) -> bool:
    """Whether expr − bound has the sign `least`: the bound must be `expr` without some terms that plainly have it."""
    direction = 1 if least > 0 else -1
    terms = [(term, direction * sign(normaliser, term)) for term in sympy.Add.make_args(expr)]
    signed = [(term, strength) for term, strength in terms if strength > 0]
    gap = normaliser.scalar(expr) - normaliser.scalar(bound)
    for size in range(len(signed), 0, -1):
        for dropped in combinations(signed, size):
            together = sum((normaliser.scalar(term) for term, _ in dropped), normaliser.field.zero)
            if max(strength for _, strength in dropped) >= abs(least) and not normaliser.residue(gap, together):
                return True
    return normaliser.functions.known(gap * direction, abs(least) == POSITIVE)


def doubtful_divisors(normaliser: Normaliser, expr: Expr) -> list[Expr]:
    """The denominators in an expression that the facts do not keep away from zero."""
    divisors = {power.base for power in expr.atoms(sympy.Pow) if power.exp.is_Rational and power.exp < 0}
    return [divisor for divisor in divisors if abs(sign(normaliser, divisor)) != POSITIVE]
