"""The words that mark a row as a total or another statistic of the rows above it."""

import re

_TOTAL = re.compile(
    r"((grand|sub|column)[ -]?)?(total[se]?|totaal|sum(s|a|m[ae])?|som(a|m[ae])?|[σ∑]|\\sum"
    r"|sub[ -]?total .{1,40}|gesamt|итого|сумма|всего|合计)"
    r"( ?\([^()]*\))? ?[:=]?|([σ∑]|total|sum|mean)[^=:]{0,20}[=:] ?[-\d.,]+"
)
_MEANS = (
    "mean",
    "average",
    "avg",
    "mittelwert",
    "durchschnitt",
    "moyenne",
    "media",
    "média",
    "promedio",
    "среднее",
    "平均",
    "x̄",
    "ȳ",
)
_OTHERS = ("median", "sd", "std", "stdev", "deviation", "variance", "quartile")
_STATISTIC = re.compile(
    rf"(?:\w+\.? ){{0,2}}\(?(?:(?P<sum>total|sum)|(?P<mean>{'|'.join(_MEANS)})|(?P<other>{'|'.join(_OTHERS)}))"
    r"s?\)?\.?(?:(?: [\w().±]+){0,2}| ?\([^()]*\)):?"
)
# These are names and categories as often as statistics, so only the arithmetic can tell.
_DOUBTFUL = re.compile(
    r"(?:(?P<count>n|count)|(?P<min>min(?:imum)?|low(?:est)?)|(?P<max>max(?:imum)?|high(?:est)?)|(?P<range>range))[.:]?"
)
# Every label but a doubtful one contains one of these, which lets a long file be searched for them quickly.
SUMMARY_STEMS = ("tot", "sum", "som", "σ", "∑", "gesamt", "итого", "сумма", "всего", "合计", *_MEANS, *_OTHERS)
SUMMARY_ROWS = 20  # the most that can close a table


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


def doubtful_label(cells: list[str]) -> str | None:
    """A first cell such as "Max" or "N"."""
    first = next(filter(None, cells), "")
    return first if _DOUBTFUL.fullmatch(first.casefold()) else None


def statistic(label: str) -> str:
    """What a label says that its row holds: sum, mean, count, min, max, range or other."""
    match = _DOUBTFUL.fullmatch(label.casefold()) or _STATISTIC.fullmatch(label.casefold())
    return match.lastgroup or "other" if match else "sum"
