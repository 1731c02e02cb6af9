"""Numbers and counts as the views write them."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.fitting.numbers import decimal, fraction_text
from symreg.formulas.reals import Number, Root
from symreg.rendering.document import Math

_SHORT_BITS = 84  # numerator and denominator together: about 25 digits


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "slip"), counted(1200, "claim")
    ('1 slip', '1,200 claims')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(words: Sequence[str]) -> str:
    """
    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def figure(value: Number | int | None, digits: int) -> Math | str:
    """A decimal for a table; a dash stands for an undefined value."""
    if value is None:
        return "—"
    text = decimal(value, digits)
    mantissa, _, exponent = text.partition("e")
    return Math(rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else text, text)


def is_short(value: Number | int | None) -> bool:
    """Whether a value is a fraction that a reader can take in."""
    return isinstance(value, Fraction | int) and (value.numerator * value.denominator).bit_length() <= _SHORT_BITS


def exactly(value: Number | int | None) -> Math | str:
    """A short fraction or root in full, and nothing for any other value."""
    if isinstance(value, Root) and is_short(value.square):
        sign, square = "-" * (value.sign < 0), fraction_text(value.square)
        return Math(rf"{sign}\sqrt{{{square}}}", f"{sign}√({square})" if "/" in square else f"{sign}√{square}")
    if isinstance(value, Fraction | int) and is_short(value):
        return Math(fraction_text(value), fraction_text(value))
    return ""


def both(value: Fraction, exact: bool, digits: int) -> str:
    """A value in a sentence: a decimal, after its fraction if the decimal is rounded.

    >>> both(Fraction(95, 14), True, 4), both(Fraction(5, 2), True, 4), both(Fraction(95, 14), False, 4)
    ('95/14 ≈ 6.786', '2.5', '6.786')
    """
    text = decimal(value, digits)
    if not exact or not is_short(value) or Fraction(text) == value:
        return text
    full = decimal(value, 15)
    return full if Fraction(full) == value else f"{fraction_text(value)} ≈ {text}"


def percent(level: Fraction) -> str:
    return decimal(100 * level, 12) + "%"
