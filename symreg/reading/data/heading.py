"""The rows above the data: which of them names the columns, and which give their units."""

import re
from itertools import pairwise

from symreg.reading.data.cells import AMOUNT, is_missing, is_text, number_positions, written
from symreg.reading.data.delimited import Row

_TYPE = re.compile(r"<\w+>|[iuf](8|16|32|64)|str")  # as R and Polars print it
_UNIT = re.compile(
    r"[(\[].*[)\]]|in .*|units?|[%$€£]|°[CF]?|[kcmµ]?[mg][²³23]?|m?[sl]"
    rf"|h|hrs?|mins?|(hour|day|year|point|mark)s|pts|text|number|{_TYPE.pattern}",
    re.I,
)
_THOUSANDS = re.compile(r"\(?[$£€]? ?'?000\)?")
YEAR = r"(?:19|20)\d\d"
_FULL_MARKS = re.compile(r"(?i)points possible|max(imum|\.)? (marks?|points|score)|(full|total) marks|out of")


def with_units_in_words(rows: list[Row]) -> list[Row]:
    """With the numbers of a row that belongs to the heading put in brackets, so that they are not taken as data."""
    k = next(
        (k for k, (_, cells) in enumerate(rows) if len(number_positions(cells)) > 1 or (k and number_positions(cells))),
        0,
    )
    if k > len(rows) - 3 or not _is_part_of_heading(rows[k][1], [cells for _, cells in rows[k + 1 :]], k > 0):
        return rows
    return [*rows[:k], (rows[k][0], [f"[{cell}]" if written(cell) else cell for cell in rows[k][1]]), *rows[k + 1 :]]


def _is_part_of_heading(cells: list[str], below: list[list[str]], under_a_header: bool) -> bool:
    """Years, units such as ($000), the numbers (1), (2) of the columns, or the marks that a test was out of."""
    positions = sorted(number_positions(cells))
    own = [cells[position] for position in positions]
    others = [row[position] for row in below for position in positions if position < len(row)]

    def only_here(pattern: str) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in own) and not any(re.fullmatch(pattern, c) for c in others)

    if len(own) > 1 and only_here(YEAR) and not any(re.fullmatch(r"\d{4}(?:[.,]\d+)?", cell) for cell in others):
        return all(0 < int(b) - int(a) <= 10 for a, b in pairwise(own))
    scaled = all(map(_THOUSANDS.fullmatch, own)) and not any(re.match(r"0\d", cell) for cell in others)
    bracketed = only_here(rf"\((?:[$£€]?1[,.]?000|{YEAR})\)") or own == [f"({j + 1})" for j in range(max(2, len(own)))]
    return under_a_header and bool(own) and (scaled or bracketed or bool(_FULL_MARKS.fullmatch(cells[0])))


def find_heading(above: list[Row], first: Row, solid: set[int], has_header: bool | None) -> list[Row]:
    """The header, then the rows of units or group names beside it."""

    def names(cells: list[str]) -> int:
        named = [position for position in solid if position < len(cells) and cells[position]]
        if has_header:
            return len(named)
        # A year can head a column, as long as words head more of them.
        words = [position for position in named if is_text(cells[position])]
        return len(words) if 2 * len(words) > len(named) or min(solid) in words[:-1] else 0

    if has_header is False:
        return []
    # An index column may go unnamed.
    enough = len(solid) - (len(solid) > 2)
    enough = enough if has_header else min(enough, 2)
    candidates = [row for row in above if names(row[1]) >= enough and sum(map(bool, row[1])) >= min(2, len(solid))]
    if not candidates:
        return [first] if has_header else []
    header = candidates[0] if has_header and number_positions(candidates[-1][1]) else candidates[-1]
    earlier = [row for row in candidates if row[0] == header[0] - 1]
    typed = all(_TYPE.fullmatch(cell) for cell in header[1] if cell)  # these may stand below a rule
    if _are_units(header[1]) and (earlier or typed) and (near := [r for r in candidates if 0 < header[0] - r[0] < 3]):
        return [near[-1], header, *near[:-1]]
    titles = [header[1][position] for position in solid if position < len(header[1])]
    censored = any(re.match(r"[<>] ?\d", title) for title in titles)
    if earlier and (len(set(titles)) < min(2, len(titles)) or all(map(AMOUNT.fullmatch, titles)) or censored):
        return earlier  # a first row of data with no number in it
    units = [row for row in above if row[0] == header[0] + 1 and _are_units(row[1])]
    return [header, *units, *earlier]


def _are_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return not number_positions(cells) and 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in filled) > len(filled)


def lined_up(cells: list[str], width: int, delimiter: str | None, body: list[Row]) -> list[str]:
    """Line a possible header up with the data below it."""
    if delimiter not in (" ", "\t"):
        return cells
    # R and pandas print row names with nothing above them.
    firsts = [cells[0].removesuffix(".") for _, cells in body]
    counted = any(firsts == [str(k + base) for k in range(len(firsts))] for base in (0, 1))
    if delimiter == "\t" and len(cells) == 1 and len(cells[0].split()) == width and len(cells[0]) < 2 * width:
        return cells[0].split()  # the letters of a header typed above pasted rows
    if delimiter == " ":
        cells = cells[1:] if cells[0] == "#" and len(cells) > 1 else [cells[0].removeprefix("# "), *cells[1:]]
        if len(cells) != width and not (counted and len(cells) == width - 1 > 1):
            words = " ".join(cells).split()
            if len(words) > width and len(bracketed := re.split(r"(?<=[)\]]) ", " ".join(cells))) == width:
                words = bracketed  # Score (y) Hours (x)
            cells = words if len(words) == width or len(cells) < max(2, width - 1) else cells
    if len(cells) == width - 1 > 1 and (delimiter == " " or counted or all(map(is_text, firsts))):
        return ["", *cells]
    return cells if delimiter == "\t" or len(cells) == width else []


def plain_title(title: str) -> str:
    """A title on one line, without control characters, a comment sign or Markdown's dollar signs."""
    title = " ".join("".join(c if c.isprintable() else " " for c in title).split()).removeprefix("# ")
    wrapped = re.fullmatch(r"\$.+\$|\[\d+\]", title)
    return title[1:-1] if wrapped else title.rstrip(" :=")
