"""Where the table lies among the first rows of a file: its header, its first row of data and its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from symreg.errors import InputError
from symreg.reading.data.cells import Written, is_text, number_positions, quoted, written
from symreg.reading.data.delimited import Row
from symreg.reading.data.heading import YEAR, find_heading, lined_up, plain_title, with_units_in_words
from symreg.reading.data.labels import summary_label, total_label

_DATE = re.compile(r"0\d/\d+|\d+/0\d|(19|20)\d\d/((19|20)\d\d|\d\d)")
_PERIOD = re.compile(r"(?i)\b(date|datum|day|week|month|quarter|year|period|season)\b")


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
        """Whether its numbers are dates, such as 2018/19, 01/2020 and 20200131."""
        stamped = rf"|{YEAR}[01]\d[0-3]\d|[0-3]\d\.[01]\d\.?" * (self.title.casefold() in ("date", "datum"))
        slashed = [cell for cell in self.cells if re.fullmatch(r"\d{1,4}/\d{1,4}" + stamped, cell)]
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
    rows = with_units_in_words(rows)
    most = min(2, max((len(number_positions(cells)) for _, cells in rows), default=0))
    if not most:
        example = next((cell for _, cells in reversed(rows) for cell in cells if re.search(r"\d", cell)), "")
        raise InputError(
            "The file has no rows of numbers" + f"; it has cells such as {quoted(example)}" * bool(example) + "."
        )
    body = [row for row in rows if len(number_positions(row[1])) >= most]
    body = [row for row in body if not summary_label(row[1])] or body
    counts = Counter(position for _, cells in body for position in number_positions(cells))
    solid = {position for position, count in counts.items() if 2 * count > len(body)} or set(counts)
    first = max(body, key=lambda row: len(solid & number_positions(row[1])))
    width = usual = Counter(len(cells) for _, cells in reversed(body)).most_common(1)[0][0]

    above = [(number, lined_up(cells, width, delimiter, body)) for number, cells in rows if number < first[0]]
    heading = find_heading(above, first, solid, has_header)
    if has_header and delimiter == " " and heading == [first] and above:
        raise InputError(f"Row {above[-1][0]} does not split into {width} names. Put two spaces between them.")
    if heading:
        start = max(number for number, _ in heading) + 1
        below = next((cells for number, cells in rows if number == start), [])
        if not heading[0][1][0] and sum(map(bool, below)) == 1 and is_text(below[0]):
            start += 1  # pandas puts the name of its index on a row of its own
    else:
        start = next(number for number, cells in rows if number == first[0] or _begins_data(cells, solid, width))
    sample = [cells for number, cells in rows if number >= start and number_positions(cells)]
    data = [cells for cells in sample if not summary_label(cells)] or sample
    if delimiter == " ":
        data = [cells for cells in data if len(cells) == width]
    elif heading and delimiter == ",":
        width = len(heading[0][1])
        data = [cells[:width] for cells in data]
    columns: list[Column] = []
    for position, cells in enumerate(zip_longest(*(cells for _, cells in heading), *data, fillvalue="")):
        if any(cells):
            titles = tuple(map(plain_title, cells[: len(heading)]))
            columns.append(Column(position, titles, len(columns) + 1, cells[len(heading) :]))
    notes = []
    if not heading and has_header is None:
        notes.append(f"There is no header: the data starts in row {start}.")
    elif len(heading) > 1:
        notes.append(f"Rows {min(heading)[0]} to {start - 1} are read as the heading.")
    return Layout(tuple(columns), start, width, usual, heading[0][1] if heading else [], tuple(notes), sample)


def is_decoration(cells: list[str]) -> bool:
    """A rule, a code fence, or the line that tells Excel the delimiter."""
    return bool(re.fullmatch(r"(?=.*?(--|==|__|:-|-:|──|══))[-=_+:|─-╿ ]+|~~~\w*|sep=.?", "".join(cells)))


def sideways(rows: list[Row], chosen: tuple[str | None, ...]) -> list[Row] | None:
    """A textbook's table, with a row for each variable and its name in front, turned upright."""
    table = [cells for _, cells in rows if not is_decoration(cells)]
    lines = [cells for cells in table if len(number_positions(cells)) > 2]
    if len(lines) < 2 or not len(lines) < len(number_positions(lines[0])):
        return None
    totals = [cells for cells in table if not cells[0] and total_label(cells) and sum(map(bool, cells)) == 1]
    columns = [list(column) for column in zip_longest(*lines, *totals, fillvalue="") if any(column)]
    names = columns[0][not columns[0][0] and len(lines) > 2 : len(lines)]  # pandas leaves its index unnamed
    header = any(sum(map(is_text, cells)) > 2 for cells in table)
    asked = {name.casefold() for name in names} & {name.casefold() for name in chosen if name}
    return None if (header and not asked) or not all(map(is_text, names)) else list(enumerate(columns, 1))


def _begins_data(cells: list[str], solid: set[int], width: int) -> bool:
    """A row with a gap is still data, to be refused or dropped; "Rows:,7" is not."""
    labelled = any(cell.endswith(":") or cell.startswith("# ") for cell in cells)
    return bool(solid & number_positions(cells)) and len(cells) >= width and not labelled
