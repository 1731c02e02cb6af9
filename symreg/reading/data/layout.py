"""Where the table lies among the first rows of a file: its header, its first row of data and its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from symreg.errors import InputError
from symreg.reading.data.cells import AMOUNT, Written, is_missing, is_text, quoted, written
from symreg.reading.data.delimited import Row
from symreg.reading.data.labels import summary_label, total_label

_TYPE = re.compile(r"<\w+>|[iuf](8|16|32|64)|str")  # as R and Polars print it
_UNIT = re.compile(
    r"[(\[].*[)\]]|in .*|units?|[%$€£]|°[CF]?|[kcmµ]?[mg][²³23]?|m?[sl]"
    rf"|h|hrs?|mins?|(hour|day|year|point|mark)s|pts|text|number|{_TYPE.pattern}",
    re.I,
)
_THOUSANDS = re.compile(r"\(?[$£€]? ?'?000\)?")
_DATE = re.compile(r"0\d/\d+|\d+/0\d|(19|20)\d\d/((19|20)\d\d|\d\d)")
_PERIOD = re.compile(r"(?i)\b(date|day|week|month|quarter|year|period|season)\b")


@dataclass(frozen=True, eq=False)
class Column:
    """A column, with the cells that it has near the top of the file."""

    position: int  # in a row's cells
    titles: tuple[str, ...]  # what stands above it, the header first
    number: int  # as a person counts, from 1
    cells: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.titles[0] if self.titles else ""

    @property
    def name(self) -> str:
        return self.title or f"column {self.number}"

    @property
    def label(self) -> str:
        return f"column {quoted(self.title)}" if self.title else self.name

    @cached_property
    def numbers(self) -> list[Written]:
        return [] if self.dated else [number for cell in self.cells if (number := written(cell))]

    @cached_property
    def dated(self) -> bool:
        """Whether its fractions are dates, such as 2018/19 and 01/2020."""
        slashed = [cell for cell in self.cells if re.fullmatch(r"\d{1,4}/\d{1,4}", cell)]
        named = bool(_PERIOD.search(self.title)) or any(map(_DATE.fullmatch, slashed))
        return named and len(slashed) == sum(bool(written(cell)) for cell in self.cells) > 0

    @cached_property
    def numeric(self) -> bool:
        count = len(self.numbers)
        return count >= max(1, sum(map(is_text, self.cells))) and (bool(self.title) or 2 * count >= len(self.cells))


@dataclass(frozen=True)
class Layout:
    columns: tuple[Column, ...]
    start: int  # the number of the first row below the heading
    width: int  # how many cells a row should have
    usual: int  # how many most rows have, which is more if they end in a delimiter
    header: list[str]
    notes: tuple[str, ...]
    sample: list[list[str]]  # the first rows below the heading


def find_layout(rows: list[Row], delimiter: str | None, has_header: bool | None) -> Layout:
    """Read the layout from the top of a file. `delimiter` is None for a spreadsheet."""
    rows = [(number, cells) for number, cells in rows if not is_decoration(cells)]
    rows = _with_units_in_words(rows)
    most = min(2, max((len(_positions(cells)) for _, cells in rows), default=0))
    if not most:
        example = next((cell for _, cells in reversed(rows) for cell in cells if re.search(r"\d", cell)), "")
        raise InputError(
            "The file has no rows of numbers" + f"; it has cells such as {quoted(example)}" * bool(example) + "."
        )
    body = [row for row in rows if len(_positions(row[1])) >= most]
    body = [row for row in body if not summary_label(row[1])] or body
    counts = Counter(position for _, cells in body for position in _positions(cells))
    solid = {position for position, count in counts.items() if 2 * count > len(body)} or set(counts)
    first = max(body, key=lambda row: len(solid & _positions(row[1])))
    width = usual = Counter(len(cells) for _, cells in reversed(body)).most_common(1)[0][0]

    above = [(number, _fitted(cells, width, delimiter, body)) for number, cells in rows if number < first[0]]
    heading = _heading(above, first, solid, has_header)
    if has_header and delimiter == " " and heading == [first] and above:
        raise InputError(f"Row {above[-1][0]} does not split into {width} names. Put two spaces between them.")
    if heading:
        start = max(number for number, _ in heading) + 1
    else:
        start = next(number for number, cells in rows if number == first[0] or _begins_data(cells, solid, width))
    sample = [cells for number, cells in rows if number >= start and _positions(cells)]
    data = [cells for cells in sample if not summary_label(cells)] or sample
    if delimiter == " ":
        data = [cells for cells in data if len(cells) == width]
    elif heading and delimiter == ",":
        width = len(heading[0][1])
        data = [cells[:width] for cells in data]
    columns: list[Column] = []
    for position, cells in enumerate(zip_longest(*(cells for _, cells in heading), *data, fillvalue="")):
        if any(cells):
            titles = tuple(map(_plain, cells[: len(heading)]))
            columns.append(Column(position, titles, len(columns) + 1, cells[len(heading) :]))
    notes = []
    if not heading and has_header is None:
        notes.append(f"There is no header: the data starts in row {start}.")
    elif len(heading) > 1:
        notes.append(f"Rows {min(heading)[0]} to {start - 1} are read as the heading.")
    return Layout(tuple(columns), start, width, usual, heading[0][1] if heading else [], tuple(notes), sample)


def _with_units_in_words(rows: list[Row]) -> list[Row]:
    """Under a header, ($000) is a unit and (1), (2) number the columns, though both could be read as numbers."""
    k = next((k for k, (_, cells) in enumerate(rows) if _positions(cells)), 0)
    if not 0 < k < len(rows) - 1:
        return rows
    number, cells = rows[k]
    filled = [cell for cell in cells if cell]
    scaled = all(_THOUSANDS.fullmatch(cell) or is_text(cell) for cell in filled)
    padded = any(re.match(r"0\d", cell) for cell in rows[k + 1][1])
    if (scaled and not padded) or filled == [f"({j + 1})" for j in range(len(filled))]:
        return [*rows[:k], (number, [f"[{cell}]" if written(cell) else cell for cell in cells]), *rows[k + 1 :]]
    return rows


def is_decoration(cells: list[str]) -> bool:
    """A rule, a code fence, or the line that tells Excel the delimiter."""
    return bool(re.fullmatch(r"(?=.*?(--|==|__|:-|-:|──|══))[-=_+:|─-╿ ]+|~~~\w*|sep=.?", "".join(cells)))


def sideways(rows: list[Row], chosen: tuple[str | None, ...]) -> list[Row] | None:
    """A textbook's table, with a row for each variable and its name in front, turned upright."""
    table = [cells for _, cells in rows if not is_decoration(cells)]
    lines = [cells for cells in table if len(_positions(cells)) > 2]
    if len(lines) < 2 or not len(lines) < len(_positions(lines[0])):
        return None
    totals = [cells for cells in table if not cells[0] and total_label(cells) and sum(map(bool, cells)) == 1]
    columns = [list(column) for column in zip_longest(*lines, *totals, fillvalue="") if any(column)]
    names = columns[0][not columns[0][0] and len(lines) > 2 : len(lines)]  # pandas leaves its index unnamed
    header = any(sum(map(is_text, cells)) > 2 for cells in table)
    asked = {name.casefold() for name in names} & {name.casefold() for name in chosen if name}
    return None if (header and not asked) or not all(map(is_text, names)) else list(enumerate(columns, 1))


def _positions(cells: list[str]) -> set[int]:
    return {position for position, cell in enumerate(cells) if written(cell)}


def _begins_data(cells: list[str], solid: set[int], width: int) -> bool:
    """A row with a gap is still data, to be refused or dropped; "Rows:,7" is not."""
    labelled = any(cell.endswith(":") or cell.startswith("# ") for cell in cells)
    return bool(solid & _positions(cells)) and len(cells) >= width and not labelled


def _heading(above: list[Row], first: Row, solid: set[int], has_header: bool | None) -> list[Row]:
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
    header = candidates[0] if has_header and _positions(candidates[-1][1]) else candidates[-1]
    earlier = [row for row in candidates if row[0] == header[0] - 1]
    typed = all(_TYPE.fullmatch(cell) for cell in header[1] if cell)  # these may stand below a rule
    if _are_units(header[1]) and (earlier or typed) and (near := [r for r in candidates if 0 < header[0] - r[0] < 3]):
        return [near[-1], header, *near[:-1]]
    titles = [header[1][position] for position in solid if position < len(header[1])]
    if earlier and (len(set(titles)) < min(2, len(titles)) or all(map(AMOUNT.fullmatch, titles))):
        return earlier  # a first row of data with no number in it
    units = [row for row in above if row[0] == header[0] + 1 and _are_units(row[1])]
    return [header, *units, *earlier]


def _are_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return not _positions(cells) and 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in filled) > len(filled)


def _fitted(cells: list[str], width: int, delimiter: str | None, body: list[Row]) -> list[str]:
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


def _plain(title: str) -> str:
    """A title on one line, without control characters, a comment sign or Markdown's dollar signs."""
    title = " ".join("".join(c if c.isprintable() else " " for c in title).split()).removeprefix("# ")
    return title[1:-1] if len(title) > 2 and title[0] == title[-1] == "$" else title.rstrip(" :=")
