"""Between terms and values: the value of written arithmetic, and the digits with which a value is written."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from symreg.fitting.numbers import decimal, fixed
from symreg.formulas import reals
from symreg.formulas.notation import (
    TRANSPOSE,
    Add,
    Call,
    Chain,
    Div,
    Group,
    Matrix,
    Mul,
    Name,
    Neg,
    Number,
    Power,
    Root,
    Term,
    as_term,
)

# A number, the rows of a matrix as a list, or the ends of an interval as a tuple.
Value: TypeAlias = Any

FULL_DIGITS = 24  # data, products and sums are not rounded if they end within this many digits
_WHOLE_DIGITS = 15  # no digit before the point is rounded away in a number this short
_SHORT_FRACTION = 10**7  # numerator times denominator

E = Name("e")
_FUNCTIONS: dict[Term, Callable[..., Value]] = {
    Name("ln"): reals.log,
    Name("max"): max,
    Name("sign"): lambda value: Fraction((value > 0) - (value < 0)),
}


@dataclass(frozen=True, eq=False)
class Known(Term):
    """A quantity found earlier. A formula built from these can be read as names, as digits or as a value."""

    name: Term
    value: Value
    shown: Term


def rewritten(term: Term, leaf: Callable[[Known], Term]) -> Term:
    """A term with each known quantity in it replaced."""

    def visit(part: Any) -> Any:
        if isinstance(part, Known):
            return leaf(part)
        if isinstance(part, tuple):
            return tuple(map(visit, part))
        if isinstance(part, Term):
            whole: Any = part
            return replace(whole, **{each.name: visit(getattr(part, each.name)) for each in fields(whole)})
        return part

    return visit(term)  # type: ignore[no-any-return]


def named(term: Term) -> Term:
    return rewritten(term, lambda known: known.name)


def evaluate(term: Term) -> Value:
    """The exact value of written arithmetic.

    >>> evaluate(1 - Number("0.25") / 2)
    Fraction(7, 8)
    """
    match term:
        case Known():
            return term.value
        case Number(digits):
            return Fraction(digits)
        case Add(terms):
            return reduce(_plus, map(evaluate, terms))
        case Neg(inner):
            return _times(Fraction(-1), evaluate(inner))
        case Mul(factors):
            return reduce(_times, map(evaluate, factors))
        case Div(numerator, denominator):
            return evaluate(numerator) / evaluate(denominator)
        case Power(base, exponent) if exponent == TRANSPOSE:
            return [list(column) for column in zip(*evaluate(base), strict=True)]
        case Power(base, exponent) if base == E:
            return reals.exp(evaluate(exponent))
        case Power(base, exponent):
            return _power(evaluate(base), evaluate(exponent))
        case Root(inner):
            return reals.sqrt(evaluate(inner))
        case Call(function, arguments):
            return _FUNCTIONS[function](*map(evaluate, arguments))
        case Group((inner,), brackets):
            return abs(evaluate(inner)) if brackets == "||" else evaluate(inner)
        case Group(ends):
            return tuple(map(evaluate, ends))
        case Chain((centre, margin), ("±",)):
            return evaluate(centre - margin), evaluate(centre + margin)
        case Matrix(rows):
            return [[evaluate(entry) for entry in row] for row in rows]
    raise TypeError(f"{term!r} has no value")


def entries(value: Value) -> list[reals.Number]:
    return [entry for part in value for entry in entries(part)] if isinstance(value, list | tuple) else [value]


def equal(left: Value, right: Value) -> bool:
    """Whether two values are exactly the same. A transcendental number is never taken to be."""
    pairs = zip(entries(left), entries(right), strict=True)
    return all(
        isinstance(a, Fraction | reals.Root) and isinstance(b, Fraction | reals.Root) and a == b for a, b in pairs
    )


def total(values: Iterable[reals.Number]) -> reals.Number:
    """A sum taken by halves, so that a long column of lazy reals does not nest deeply."""
    parts = list(values) or [Fraction(0)]
    while len(parts) > 1:
        parts = [reduce(operator.add, parts[at : at + 2]) for at in range(0, len(parts), 2)]
    return parts[0]


def write(value: Value, digits: int, full: bool = False) -> Term:
    """A value to `digits` significant digits; if `full`, with all its digits provided that they end.

    >>> write(Fraction(9025, 7), 2), write(Fraction(1, 8), 2), write(Fraction(1, 8), 2, full=True)
    (Number(digits='1289'), Number(digits='0.13'), Number(digits='0.125'))
    """
    if isinstance(value, list):
        return Matrix(tuple(tuple(write(entry, digits, full) for entry in row) for row in value))
    if isinstance(value, tuple):
        return Group(tuple(write(end, digits, full) for end in value))
    if full and terminates(value):
        return Number(decimal(value, FULL_DIGITS))
    whole = _magnitude(value) + 1
    return Number(decimal(value, whole if digits < whole <= _WHOLE_DIGITS else digits))


def write_datum(value: Fraction) -> Term:
    """A given number, exactly unless it is a float's long binary value."""
    return as_term(value) if not terminates(value) and is_short_fraction(value) else write(value, 17, full=True)


def write_column(values: Sequence[reals.Number], digits: int, full: bool) -> list[Term]:
    """A column unrounded, or to the one number of decimal places that gives its largest entry `digits` digits."""
    if all(not value or terminates(value, FULL_DIGITS if full else digits) for value in values):
        unrounded = [decimal(value, FULL_DIGITS) for value in values]
        places = max(len(each.partition(".")[2]) for each in unrounded)
        aligned = not any("e" in each for each in unrounded)
        return [
            Number(fixed(value, places) if aligned else each) for value, each in zip(values, unrounded, strict=True)
        ]
    largest = max(_magnitude(value) for value in values if value)
    if not -5 <= largest < _WHOLE_DIGITS:
        return [write(value, digits) for value in values]
    return [Number(fixed(value, max(0, digits - 1 - largest))) for value in values]


def terminates(value: Value, digits: int = FULL_DIGITS) -> bool:
    """Whether a value is a decimal of at most `digits` significant digits."""
    if not isinstance(value, Fraction):
        return False
    mantissa, exponent = reals.significant(value, digits)
    return value == mantissa * Fraction(10) ** exponent


def is_short_fraction(value: Value) -> bool:
    return isinstance(value, Fraction) and abs(value.numerator) * value.denominator < _SHORT_FRACTION


def _magnitude(value: reals.Number) -> int:
    return reals.significant(value, 20)[1] + 19


def _power(base: reals.Number, exponent: reals.Number) -> reals.Number:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return base ** int(exponent)
    return reals.exp(exponent * reals.log(base))


def _plus(left: Value, right: Value) -> Value:
    return [_plus(*pair) for pair in zip(left, right, strict=True)] if isinstance(left, list) else left + right


def _times(left: Value, right: Value) -> Value:
    if not isinstance(right, list):
        return left * right
    if not isinstance(left, list):
        return [_times(left, part) for part in right]
    columns = list(zip(*right, strict=True))
    rows = [[total(map(operator.mul, row, column)) for column in columns] for row in left]
    return rows[0][0] if len(rows) == len(columns) == 1 else rows
