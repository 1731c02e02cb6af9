"""A data file, open for reading in blocks."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice
from math import lcm
from typing import IO, TYPE_CHECKING

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.reading.data.block import Block, Scaled, limited
from symreg.reading.data.choice import Choice, choose
from symreg.reading.data.delimited import Delimited, Row
from symreg.reading.data.layout import find_layout, sideways
from symreg.reading.data.options import TableOptions
from symreg.reading.data.plain import SUMMARY_ROWS, RowReader
from symreg.reading.data.workbook import Sheet
from symreg.reading.files.opening import ZIP, refuse_other_kinds

if TYPE_CHECKING:
    from symreg.reading.data.fast import Parsed

FAST_FROM = 50_000  # bytes; a smaller file is read before NumPy could be loaded
_HEAD_ROWS, _HEAD_CELLS = 300, 20_000  # as much as is looked at to find the layout
_BLOCK_ROWS = 10_000
_FEWEST_FOR_TOTALS = 5  # 1, 2, 3 is no total
_SPREADSHEET_ROUNDING = Fraction(1, 10**13)


class TableReader:
    """Knows the columns once it is made. `notes` is complete when `blocks` has been read to its end."""

    def __init__(self, file: IO[bytes], options: TableOptions) -> None:
        start = file.read(16)
        refuse_other_kinds(start)
        self._options = options
        self._text = None if start.startswith(ZIP) else Delimited(file, options.delimiter)
        grid = self._text or Sheet(file, options.sheet)
        delimiter = self._text.delimiter if self._text else None
        head, complete = _head(grid.rows())
        turned = sideways(head) if complete and options.header is None else None
        self._rows = turned or (head if complete else grid.rows())
        self._fast = bool(self._text and self._text.size >= FAST_FROM and not turned and str(delimiter) in ",;|\t ")
        if turned:
            delimiter = None
        layout = find_layout(turned or head, delimiter, options.header)
        choice = choose(layout.columns, options)
        self._reader = RowReader(layout, choice.columns, delimiter, options, bool(turned))

        names = _names(choice)
        self.x, self.y = tuple(names[: len(choice.x)]), names[len(choice.x)]
        self.weights = names[-1] if choice.weights else None
        self.size = self._text.size if self._text else 0
        self.notes = [*(grid.notes if isinstance(grid, Sheet) else ()), *layout.notes]
        if turned:
            self.notes.append("The table is read sideways, with a row for each variable.")
        if choice.unused:
            self.notes.append(f"Not used: {', '.join(column.name for column in choice.unused)}.")

    def blocks(self, advance: Callable[[int], object] = lambda characters: None) -> Iterator[list[Scaled]]:
        """The columns x..., y and the weights, in the order of the rows. `advance` hears how much text was read."""
        reader = self._reader
        held: list[Block] = []  # until it is known whether their last rows are the table's last
        count, sums = 0, [Fraction(0)] * len(reader.columns)
        for block in self._fast_blocks(self._text, advance) if self._text and self._fast else self._plain(self._rows):
            held.append(block)
            while sum(map(len, held[1:])) > SUMMARY_ROWS:
                yield held.pop(0).columns
            count += len(block)
            sums = [total + column.total() for total, column in zip(sums, block.columns, strict=True)]
            limited(max(total.denominator for total in sums))

        while held and reader.take_back(int(held[-1].rows[-1])):
            sums = [total - value for total, value in zip(sums, held[-1].last(), strict=True)]
            held[-1].pop()
            held, count = [block for block in held if block], count - 1
        self.notes += reader.notes()
        if held and self._ends_in_totals(held[-1], count, sums):
            self.notes.append(f"Left out as totals: {reader.row} {held[-1].rows[-1]}.")
            held[-1].pop()
            count -= 1
        if not count:
            raise InputError(" ".join(["The table has no complete rows of data.", *reader.notes()]))
        yield from (block.columns for block in held if block)

    def _ends_in_totals(self, block: Block, count: int, sums: list[Fraction]) -> bool:
        reader, said = self._reader, self._options.last_row
        if block.rows[-1] < reader.last_dropped:
            return False
        gaps = [
            (abs(total + dropped - 2 * value), abs(value))
            for value, total, dropped in zip(block.last(), sums, reader.dropped_sums, strict=True)
        ]
        equal = all(gap <= size * _SPREADSHEET_ROUNDING for gap, size in gaps)
        if not said and equal and count + reader.dropped.count >= _FEWEST_FOR_TOTALS:
            raise InputError(
                f"The last {reader.row} ({block.rows[-1]}) equals the sums of those before it, but has no label. "
                "Say whether it is a total or data with --last-row total or --last-row data."
            )
        # If a labelled row has gone already, that may be the total that the user means.
        return said == "total" and (equal or block.rows[-1] > reader.last_summary)

    def _plain(self, rows: Iterable[Row]) -> Iterator[Block]:
        data = ((number, values) for number, cells in rows if (values := self._reader.read(number, cells)))
        while batch := list(islice(data, _BLOCK_ROWS)):
            columns = zip(*(values for _, values in batch), strict=True)
            yield Block([Scaled.of(column) for column in columns], [number for number, _ in batch])

    def _fast_blocks(self, text: Delimited, advance: Callable[[int], object]) -> Iterator[Block]:
        from symreg.reading.data.fast import parse_chunk

        reader, width = self._reader, self._reader.layout.width
        # Until the decimal mark is known, 1.234 between semicolons is for the plain reader to query.
        unknown = "\0" if text.delimiter == ";" else "."
        marks = [mark or unknown for mark in reader.marks]
        columns = [(c.position, "\0" if m == text.delimiter else m) for c, m in zip(reader.columns, marks, strict=True)]
        usable = all(position < width for position, _ in columns)
        for first, chunk in text.chunks():
            parsed = parse_chunk(chunk, text.delimiter, width, columns) if usable else None
            if parsed is None:
                yield from self._plain(text.split(first, chunk))
            elif block := self._completed(parsed, text, first, chunk):
                yield block
            advance(len(chunk))

    def _completed(self, parsed: "Parsed", text: Delimited, first: int, chunk: str) -> Block:
        """Have the plain reader fill in, or rule out, the lines that the fast one found odd."""
        columns, odd = parsed
        odd[: max(0, self._reader.layout.start - first)] = True
        if not odd.any():
            return Block(columns, range(first, first + len(odd)))
        indices = odd.nonzero()[0].tolist()
        lines = chunk.split("\n", indices[-1] + 1)
        rows = (row for index in indices for row in text.split(first + index, lines[index]))
        extra = {number - first: values for number, cells in rows if (values := self._reader.read(number, cells))}
        odd[list(extra)] = False
        kept = (~odd).nonzero()[0]
        columns = [column.select(kept) for column in columns]
        if extra:
            places = kept.searchsorted(list(extra)).tolist()
            patches = zip(*extra.values(), strict=True)
            columns = [
                _patched(column, places, Scaled.of(patch)) for column, patch in zip(columns, patches, strict=True)
            ]
        return Block(columns, first + kept)


def _patched(column: Scaled, places: list[int], patch: Scaled) -> Scaled:
    denominator = lcm(column.denominator, patch.denominator)
    scale, patch_scale = denominator // column.denominator, denominator // patch.denominator
    numerators = [value * scale for value in column.integers()]
    for place, value in zip(places, patch.numerators, strict=True):
        numerators[place] = value * patch_scale
    return Scaled(numerators, denominator)


def _head(rows: Iterator[Row]) -> tuple[list[Row], bool]:
    """The first rows, and whether they are all there are."""
    head: list[Row] = []
    cells = 0
    for row in rows:
        if len(head) == _HEAD_ROWS or (cells > _HEAD_CELLS and len(head) >= 10):
            return head, False
        if sum(map(bool, row[1])) > limits.COLUMNS:
            raise LimitError(f"Row {row[0]} has more than the limit of {limits.COLUMNS:,} columns.")
        head.append(row)
        cells += len(row[1])
    return head, True


def _names(choice: Choice) -> list[str]:
    """A different name for each chosen column."""
    names = [column.name for column in choice.columns]
    if len(names) == 2 and not choice.unused and not any(column.title for column in choice.columns):
        return ["x", "y"] if [column.number for column in choice.columns] == [1, 2] else names
    return [
        name if names.count(name) == 1 else f"{name} (column {column.number})"
        for name, column in zip(names, choice.columns, strict=True)
    ]
