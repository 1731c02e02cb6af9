"""What one cell holds: a number as people write it, a mark for a missing value, or a label."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from symreg import limits
from symreg.errors import LimitError

CURRENCY = "$€£¥₹₩₽₺₪₫₱฿¢"
_UNIT = rf"(?:(?:US|AU|CA|NZ|HK|[ACR])?\$|[{CURRENCY}%]|USD|EUR|GBP|CHF|INR|Rs\.?|kr\.?|zł|Kč)"
_SPELLINGS = str.maketrans(
    dict.fromkeys("−–‒‐‑﹣－", "-")
    | dict.fromkeys("\xa0\u2007\u2009\u202f'’", " ")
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
_MISSING = re.compile(
    r"|[-–—.?]+|#?n[/.]?a\.?|<na>|[-+]?(nan|inf|infinity|∞)|null|none|nil|missing|#[a-z/0]+[!?]", re.I
)
_EDGES = " \t\n\xa0\u2009\u202f\u3000\u200b\u200e\u200f\ufeff\x1a\"'`*“”"

_TOTAL = re.compile(
    r"((grand|sub|column)[ -]?)?(total[se]?|totaal|sum(s|a|m[ae])?|som(a|m[ae])?|[σ∑]|\\sum|gesamt|итого|合计)"
    r"( ?\([^()]*\))? ?[:=]?|([σ∑]|total|sum|mean)[^=:]{0,20}[=:] ?[-\d.,]+"
)
_STATISTICS = (
    "mean",
    "average",
    "avg",
    "median",
    "sd",
    "std",
    "stdev",
    "deviation",
    "variance",
    "mittelwert",
    "moyenne",
)
_STATISTIC = re.compile(rf"(\w+\.? ){{0,2}}\(?(total|sum|{'|'.join(_STATISTICS)})s?\)?\.?( [\w().]+){{0,2}}:?")
# Every label of a summary row contains one of these, which lets a long file be searched for them quickly.
SUMMARY_STEMS = ("tot", "sum", "som", "σ", "∑", "gesamt", "итого", "合计", *_STATISTICS)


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
    return cell.strip(_EDGES)


@lru_cache(maxsize=4096)
def written(cell: str) -> Written | None:
    """The number in a tidy cell, if it holds one.

    >>> written("−$1,234.50").value(".")
    Fraction(-2469, 2)
    >>> written("1,485").ambiguous, written("1,48").ambiguous, written("about 3")
    (True, False, None)
    """
    text = cell if cell.isascii() and "'" not in cell else cell.translate(_SPELLINGS)
    bracketed = text.startswith("(") and text.endswith(")")  # an accountant's minus
    match = _NUMBER.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return None
    signs, divisor = match["sign"] + match["inner_sign"] + match["last_sign"], match["divisor"] or "1"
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


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not written(cell)


def total_label(cells: list[str]) -> str | None:
    """The cell, such as "Total" or "Σx = 28", that marks a row as the sum of others."""
    for cell in cells:
        if _TOTAL.fullmatch(cell.casefold().strip("$")):
            return cell
    return None


def summary_label(cells: list[str]) -> str | None:
    """That, or a first cell such as "Average" or "Total score", which might also be a category or a name."""
    first = next(filter(None, cells), "")
    return first if _STATISTIC.fullmatch(first.casefold()) else total_label(cells)


def quoted(cell: str) -> str:
    """A cell for a message: short, and with no control characters."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")
