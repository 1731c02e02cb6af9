"""What one cell holds: a number as people write it, a mark for a missing value, or a label."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from symreg import limits
from symreg.errors import LimitError

CURRENCY = "$€£¥₹₩₽₺₪₫₱฿¢"
_UNIT = rf"(?:(?:US|AU|CA|NZ|HK|[ACR])?\$|[{CURRENCY}%]|USD|EUR|GBP|CHF|INR|Rs\.?|kr\.?|zł|Kč|Ft|R(?= )|°[CF]?)"
_SPACES = "\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_SPELLINGS = str.maketrans(
    dict.fromkeys("−–‒‐‑﹣－", "-")
    | dict.fromkeys(_SPACES + "'’", " ")
    | {"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4"}
    | dict(zip("＋．，％／⁄", "+.,%//", strict=True))
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)\ ?(?P<before>{_UNIT}?)\ ?(?P<inner_sign>[-+]?)
    (?P<digits>[.,]?\d(?:[\d.,]|\ (?=\d))*)
    (?: (?:[eE]|\ ?[×x*·]\ ?10\^)(?P<exponent>[-+]?\d+)
      | \ ?[×x*·]\ ?10(?P<raised>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
      | \ ?/\ ?(?P<divisor>\d+) )?
    (?P<last_sign>-?)\ ?(?P<after>{_UNIT}?)""",
    re.X,
)
# Thousands come in threes, or as in India in twos and then a three.
_DIGITS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[{other} ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}](\d*))?")
    for mark, other in (".,", ",.")
}
_ACCOUNTED = re.compile(rf"^([{CURRENCY}]) *(?:\((.+)\)|-)$")  # $(3), and $- for nothing
_MIXED = re.compile(r"(-?)(\d{1,9}) +([1-9]\d?)/(\d{1,3})")
AMOUNT = re.compile(r"[-<>~≈]?[\d.,]++ ?[^\d\s]+|[<>≤≥~≈] ?[\d.,]+")  # 5 kg, or <5
_MISSING = re.compile(
    r"|[-–—.?]+|#?n[/.]?a\.?|<na>|[-+]?(nan|inf|infinity|∞)|null|none|nil|missing|#[a-z/0]+[!?]", re.I
)
_EDGES = _SPACES + " \t\n\u202a\u202c\u200b\u200e\u200f\ufeff\x1a\"'`*“”"


class Written(NamedTuple):
    """A number before its decimal mark is known. `readings` holds its digits and places under each possible mark."""

    readings: dict[str, tuple[str, int]]
    negative: bool
    exponent: str
    divisor: str
    unit: str

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def value(self, mark: str) -> Fraction:
        digits, places = self.readings[mark]
        if len(digits) + len(self.divisor) > limits.DIGITS:
            raise LimitError(f"has more than the limit of {limits.DIGITS:,} digits")
        if len(self.exponent) > limits.DIGITS or abs(int(self.exponent)) > limits.EXPONENT:
            raise LimitError(f"has an exponent past the limit of {limits.EXPONENT:,}")
        tens = int(self.exponent) - places
        numerator = int(digits) * 10 ** max(tens, 0)
        return Fraction(-numerator if self.negative else numerator, int(self.divisor) * 10 ** max(-tens, 0))


def tidy(cell: str) -> str:
    """The cell without padding, quotes or Markdown emphasis."""
    return cell.removeprefix('="').strip(_EDGES)  # ="007" keeps a spreadsheet from changing the cell


@lru_cache(maxsize=4096)
def written(cell: str) -> Written | None:
    """The number in a tidy cell, if it holds one.

    >>> written("−$1,234.50").value(".")
    Fraction(-2469, 2)
    >>> written("1,485").ambiguous, written("1,48").ambiguous, written("about 3")
    (True, False, None)
    """
    text = cell if cell.isascii() and "'" not in cell else cell.translate(_SPELLINGS).strip()
    if not text[-1:].isdigit():
        text = _ACCOUNTED.sub(lambda m: f"({m[1]}{m[2]})" if m[2] else f"{m[1]}0", text)
    elif mixed := "/" in text and _MIXED.fullmatch(text):
        sign, whole, top, bottom = mixed.groups()
        text = f"{sign}{int(whole) * int(bottom) + int(top)}/{bottom}" if int(top) < int(bottom) else text
    bracketed = text.startswith("(") and text.endswith(")")  # an accountant's minus
    match = _NUMBER.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return None
    last_sign = "" if match["digits"][-1] in ".," else match["last_sign"]  # 2,- is a round price
    signs, divisor = match["sign"] + match["inner_sign"] + last_sign, match["divisor"] or "1"
    # "1 100/3" could be a mixed number.
    if len(signs) + bracketed > 1 or not any(map(int, divisor)) or (match["divisor"] and " " in match["digits"]):
        return None
    readings = {}
    for mark, pattern in _DIGITS.items():
        if parts := pattern.fullmatch(match["digits"]):
            whole, decimals = parts[1].replace(",", "").replace(".", "").replace(" ", ""), parts[2] or ""
            readings[mark] = (whole + decimals, len(decimals))
    exponent = match["exponent"] or (match["raised"] or "0").translate(_RAISED)
    unit = match["before"] or match["after"]
    return Written(readings, bracketed or signs == "-", exponent, divisor, unit) if readings else None


def rough_value(cell: str, mark: str | None = None) -> Fraction | None:
    """A value for weighing up the layout. Whatever is wrong with the cell is reported when its row is read."""
    number = written(cell)
    try:
        return number.value(mark if mark in number.readings else next(iter(number.readings))) if number else None
    except LimitError:
        return None


def number_positions(cells: list[str]) -> set[int]:
    return {position for position, cell in enumerate(cells) if written(cell)}


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not written(cell)


def quoted(cell: str) -> str:
    """A cell for a message: short, and with no control characters."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


def described(cell: str) -> str:
    """The same, saying why a formula is there in place of a number."""
    why = " (a formula with no saved value: open the file in a spreadsheet and save it)"
    return quoted(cell) + (why if cell.startswith("=") else "")
