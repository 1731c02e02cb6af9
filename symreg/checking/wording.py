"""Numbers and quantities as a finding's message shows them."""

from fractions import Fraction

from symreg.checking.values.arithmetic import Inexact, Matrix, Value
from symreg.fitting.numbers import decimal


def shown(value: Value, digits: int = 6) -> str:
    """28, 6.25, 95/14 ≈ 6.78571, or 1.41421 for a number with no short exact form."""
    if isinstance(value, Matrix):
        return "(" + "; ".join(", ".join(brief(entry, digits) for entry in row) for row in value.rows) + ")"
    if not isinstance(value, Fraction):
        return "a multiple of I"
    if isinstance(value, Inexact) or _terminates(value) or value.denominator > 9999 or abs(value.numerator) > 10**7:
        return brief(value, digits)
    return f"{value} ≈ {decimal(value, digits)}".replace("-", "−")


def brief(value: Fraction, digits: int = 6) -> str:
    exactly = not isinstance(value, Inexact) and _terminates(value)
    return decimal(Fraction(value), 16 if exactly else digits).replace("-", "−")


def _terminates(value: Fraction) -> bool:
    return (
        10**8 % value.denominator == 0
        and abs(value) * 10**8 < 10**24
        and len(str(abs(value * 10**8)).rstrip("0")) <= 13
    )


def sentence(text: str) -> str:
    """With a capital, unless it starts with a symbol."""
    first = text.split(" ")[0]
    return (
        text[0].upper() + text[1:]
        if first.isascii()
        and first.isalpha()
        and first.islower()
        and first not in ("df", "sx", "sy", "sxy")
        and len(first) > 1
        else text
    ) + "."


def the(label: str) -> str:
    first = label.split(" ")[0].replace("-", "")
    wordy = (first.isalpha() and first.islower() and len(first) > 3) or label.startswith(("t st", "F st"))
    return f"the {label}" if wordy else label or "the value"
