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
from symreg.reading.data.labels import SUMMARY_ROWS
from symreg.reading.data.layout import find_layout, sideways
from symreg.reading.data.options import TableOptions
from symreg.reading.data.plain import RowReader
from symreg.reading.data.workbook import Sheet
from symreg.reading.files.opening import ZIP, refuse_other_kinds

if TYPE_CHECKING:
    from symreg.reading.data.fast import Parsed

FAST_FROM = 50_000  # bytes; a smaller file is read before NumPy could be loaded
_HEAD_ROWS, _HEAD_CELLS = 300, 20_000  # as much as is looked at to find the layout
_BLOCK_ROWS = 10_000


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
        turned = sideways(head, (*options.x, options.y)) if complete and options.header is None else None
        self._rows = turned or (head if complete else grid.rows())
        plain = turned or not self._text or not self._text.simple or self._text.size < FAST_FROM
        self._fast = not plain and str(delimiter) in ",;|\t "
        if turned:
            delimiter = None
        layout = find_layout(turned or head, delimiter, options.header)
        choice = choose(layout.columns, options, delimiter is not None)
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

        left_out = self._closing_rows(held, count, sums)
        for _ in range(left_out):
            held = [block for block in held if block]
            held[-1].pop()
        if count == left_out:
            raise InputError(" ".join(["The table has no complete rows of data.", *reader.notes()]))
        yield from (block.columns for block in held if block)

    def _closing_rows(self, held: list[Block], count: int, sums: list[Fraction]) -> int:
        """How many rows at the foot are not data. They are added to the notes."""
        reader = self._reader
        last = [row for block in held for row in block.last(SUMMARY_ROWS)][-SUMMARY_ROWS:]
        labelled = reader.summaries.closing(last, count, sums)
        for number, label in labelled.items():
            reader.leave_out(number, label)
            sums = [total - value for total, value in zip(sums, last.pop()[1], strict=True)]
        self.notes += reader.notes()
        reader.summaries.refuse_hidden_totals(count - len(labelled), sums)
        if not last or last[-1][0] < reader.last_dropped:
            return len(labelled)
        sums = [total + dropped for total, dropped in zip(sums, reader.dropped_sums, strict=True)]
        totals = reader.summaries.unlabelled(last, count - len(labelled) + reader.dropped.count, sums)
        # If a labelled row has gone already, that may be the total that the user means.
        if not totals and self._options.last_row == "total" and last[-1][0] > reader.summaries.last_left_out:
            totals = [last[-1][0]]
        self.notes += [f"Left out as totals: {reader.row} {number}." for number in totals]
        return len(labelled) + len(totals)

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
