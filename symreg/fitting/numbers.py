"""Exact numbers from what people pass in, and decimal text in which every digit is right."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Integral, Rational
from typing import Any, Literal, TypeAlias

from flint import fmpz

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.formulas.reals import Operand, Real, significant

# How a column was read. Integers and fractions are "exact": they mean the same under either reading of floats.
Reading: TypeAlias = Literal["exact", "decimal", "binary"]

FLOAT_DIGITS = 15  # every decimal this short survives the trip through a float

_WRITTEN = re.compile(r"[+-]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d+))?)", re.ASCII)
_ABSENT = frozenset({"", "na", "n/a", "nan", "none", "null", "<na>"})


def exact(value: Any) -> Fraction:
    """One number as a Fraction. A float of up to 15 digits is the decimal it was typed as.

    >>> exact(0.1), exact("1e-3"), exact("2/3")
    (Fraction(1, 10), Fraction(1, 1000), Fraction(2, 3))
    """
    return Fraction(*ratio(value, "decimal" if is_short(value) else "binary"))


def exact_column(values: Iterable[Any], name: str = "the data") -> tuple[Fraction, ...]:
    """A column as Fractions. Its floats are all read as decimals, or, if any is too long for that, all as binary.

    >>> exact_column([0.1, 0.5]), exact_column([0.1, 1 / 3])[0] == Fraction(1, 10)
    ((Fraction(1, 10), Fraction(1, 2)), False)
    """
    return tuple(Fraction(*pair) for pair in ratios(list(values), lambda row: f"{name}, row {row + 1}")[0])


def ratios(
    values: list[Any], place: Callable[[int], str], reading: Reading | None = None
) -> tuple[list[tuple[int, int]], Reading]:
    """The numerator and denominator of each value, and the reading that gave them."""
    kinds = set(map(type, values))
    if kinds <= {int, Fraction}:
        return [value.as_integer_ratio() for value in values], "exact"
    if not any(_is_float(kind) for kind in kinds):
        reading = "decimal" if any(issubclass(kind, str | Decimal) for kind in kinds) else "exact"
    elif reading is None:
        reading = "decimal" if all(map(is_short, values)) else "binary"
    pairs: list[tuple[int, int]] = []
    try:
        pairs.extend(ratio(value, reading) for value in values)
    except InputError as error:
        advice = "; pass drop_missing=True to leave such rows out" if is_missing(values[len(pairs)]) else ""
        raise type(error)(f"{place(len(pairs))}: {error}{advice}") from None
    return pairs, reading


def ratio(value: Any, reading: Reading) -> tuple[int, int]:
    """The numerator and denominator of one value, with a float taken by the given reading."""
    kind = type(value)
    if kind is int or kind is Fraction:
        return value.numerator, value.denominator
    if _is_float(kind) and isfinite(value):
        return Decimal(shortest(value)).as_integer_ratio() if reading == "decimal" else value.as_integer_ratio()
    if is_missing(value):
        raise InputError("the value is missing")
    if isinstance(value, str | Decimal):
        return _written(str(value))
    if isinstance(value, Integral) or kind.__name__ == "bool":
        return int(value), 1
    if isinstance(value, Rational):
        return int(value.numerator), int(value.denominator)
    if kind.__module__.startswith(("sympy", "mpmath")):
        return _written(str(value))
    raise InputError(f"{_shown(value)} is not a {'finite ' if _is_float(kind) else ''}number")


def shortest(value: Any) -> str:
    """The shortest decimal that gives a float back."""
    return float.__repr__(value) if isinstance(value, float) else str(value)


def is_short(value: Any) -> bool:
    """Whether a value, if it is a float, is one that a short decimal gives."""
    if not _is_float(type(value)):
        return True
    digits = shortest(value).partition("e")[0].replace(".", "").strip("-0")
    return len(digits) <= {"float32": 6, "float16": 3}.get(type(value).__name__, FLOAT_DIGITS)


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or what pandas, NumPy or a text file puts in an empty cell."""
    if isinstance(value, str | Decimal):
        return str(value).strip().lower() in _ABSENT
    if _is_float(type(value)):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def decimal(value: Operand, digits: int = 6) -> str:
    """A number to `digits` significant digits, ties away from zero. Trailing zeros go only if nothing was rounded.

    >>> decimal(Fraction(95, 14)), decimal(Fraction(5, 2)), decimal(Fraction(5, 2), 1), decimal(10**9 + 1, 3)
    ('6.78571', '2.5', '3', '1.00e+9')
    """
    if not 1 <= digits <= limits.SHOWN_DIGITS:
        raise LimitError(f"between 1 and {limits.SHOWN_DIGITS} digits can be shown, not {digits}")
    mantissa, exponent = significant(value, digits)
    if not mantissa:
        return "0"
    sign, figures, first = "-" if mantissa < 0 else "", str(abs(mantissa)), exponent + digits - 1
    unrounded = not isinstance(value, Real) and value == mantissa * Fraction(10) ** exponent
    if unrounded:
        figures = figures.rstrip("0")
    if first < -5 or first >= (max(digits, FLOAT_DIGITS) if unrounded else digits):
        return f"{sign}{figures[0]}.{figures[1:]}".rstrip(".") + f"e{first:+d}"
    if first < 0:
        return f"{sign}0.{'0' * (-first - 1)}{figures}"
    return f"{sign}{figures[: first + 1].ljust(first + 1, '0')}.{figures[first + 1 :]}".rstrip(".")


def rounded(value: Operand, places: int) -> Fraction:
    """A number rounded to `places` decimal places, ties away from zero as in school.

    >>> rounded(Fraction(-1, 8), 2)
    Fraction(-13, 100)
    """
    if isinstance(value, Real):
        return Fraction(round(value, places))
    unit = Fraction(10) ** -places
    return int(value / unit + Fraction(1 if value > 0 else -1, 2)) * unit


def fixed(value: Operand, places: int) -> str:
    """A number with exactly `places` decimal places.

    >>> fixed(Fraction(95, 14), 2), fixed(3, 1)
    ('6.79', '3.0')
    """
    units = int(rounded(value, places) * 10**places)
    figures = str(fmpz(abs(units))).rjust(places + 1, "0")
    point = len(figures) - places
    return f"{'-' if units < 0 else ''}{figures[:point]}.{figures[point:]}".rstrip(".")


def fraction_text(value: int | Fraction) -> str:
    """A fraction in full, however long; `str` refuses integers past 4,300 digits.

    >>> fraction_text(Fraction(95, 14)), fraction_text(Fraction(4, 2))
    ('95/14', '2')
    """
    top = str(fmpz(value.numerator))
    return top if value.denominator == 1 else f"{top}/{fmpz(value.denominator)}"


def brief(value: Operand) -> str:
    """A number for a message: exact where that is short.

    >>> brief(Fraction(1, 4)), brief(Fraction(1, 3)), brief(Fraction(10**9, 7**9))
    ('0.25', '1/3', '24.7809')
    """
    if not isinstance(value, Real):
        if Fraction(text := decimal(value, 12)) == value:
            return text
        if len(text := fraction_text(value)) <= 12:
            return text
    return decimal(value)


def _written(text: str) -> tuple[int, int]:
    text = text.strip().replace("−", "-")
    if len(text) > 2 * limits.DIGITS + 10:
        raise LimitError(f"a number may have at most {limits.DIGITS:,} digits")
    match = _WRITTEN.fullmatch(text)
    if not match or re.search(r"/0+$", text):
        raise InputError(f"{_shown(text)} is not a number")
    if abs(int(match[1] or 0)) > limits.EXPONENT:
        raise LimitError(f"the exponent of {_shown(text)} is past the limit of {limits.EXPONENT:,}")
    return (Fraction(text) if "/" in text else Decimal(text)).as_integer_ratio()


def _is_float(kind: type) -> bool:
    return kind is float or issubclass(kind, float) or kind.__name__ in ("float32", "float16", "longdouble")


def _shown(value: Any) -> str:
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 40 else text[:39] + "…"
