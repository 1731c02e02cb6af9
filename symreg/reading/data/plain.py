"""Rows of cells to exact numbers, one at a time. This is the definition that the fast path must match."""

import re
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from symreg.errors import InputError, LimitError
from symreg.reading.data.cells import described, is_missing, is_text, quoted, rough_value, written
from symreg.reading.data.labels import doubtful_label, summary_label
from symreg.reading.data.layout import Column, Layout, is_decoration
from symreg.reading.data.options import TableOptions
from symreg.reading.data.summaries import Summaries

_MARKS = {"point": ".", "comma": ","}
_SETTLE = "--decimal point or --decimal comma"
_EITHER = f"where the separator could mark either decimals or thousands. Say which is the decimal mark with {_SETTLE}."
_SHOWN = 5
_FOOTER = re.compile(
    r"(?i)(?:sources?|notes?|quelle|fuente): .*|©.*|page \d+(?: of \d+)?|\[?\d+ rows? (?:[x×]|in set).*|>.{0,3}"
)


@dataclass
class Omitted:
    """Rows left out for one reason. Only the first few are kept, as there may be millions."""

    count: int = 0
    shown: list[tuple[int, str]] = field(default_factory=list)

    def add(self, number: int, description: str) -> None:
        self.count += 1
        self.shown += [(number, description)] * (len(self.shown) < _SHOWN)

    def notes(self, opening: str) -> list[str]:
        more = f" and {self.count - _SHOWN:,} more" if self.count > _SHOWN else ""
        listed = ", ".join(description for _, description in sorted(self.shown))
        return [f"{opening}: {listed}{more}."] if self.count else []


class RowReader:
    """Reads the chosen columns from each row, and remembers what it left out."""

    def __init__(
        self, layout: Layout, columns: tuple[Column, ...], delimiter: str | None, options: TableOptions, sideways: bool
    ) -> None:
        self.layout, self.columns, self.delimiter, self.options = layout, columns, delimiter, options
        self.row = "column" if sideways else "row"
        shared = _evident_mark([column for column in layout.columns if column.numeric])
        self.marks = [_MARKS.get(options.decimal or "") or _evident_mark([column]) or shared for column in columns]
        self.totals, self.remarks, self.dropped = Omitted(), Omitted(), Omitted()
        head = [(cells, values) for cells in layout.sample if (values := self._rough(cells))]
        self.summaries = Summaries(head, options.last_row, self.row)
        self.last_dropped = 0
        self.dropped_sums = [Fraction(0)] * len(columns)  # a spreadsheet's totals include incomplete rows
        for column, mark in zip(columns, self.marks, strict=True):
            if not mark and delimiter != "," and (cell := _pointed_thousands(column)):
                raise InputError(f"The {column.label} holds {quoted(cell)}, {_EITHER}")
        self.conventions = dict.fromkeys(note for column in columns for note in _unit_notes(column))

    def _rough(self, cells: list[str]) -> list[Fraction] | None:
        """A complete row's values, for weighing up its label."""
        pairs = zip(self.columns, self.marks, strict=True)
        found = [rough_value(cells[column.position], mark) for column, mark in pairs if column.position < len(cells)]
        values = [value for value in found if value is not None]
        return values if len(values) == len(self.columns) else None

    def read(self, number: int, cells: list[str]) -> list[Fraction] | None:
        """The row's values, or None if it is not data."""
        if number < self.layout.start:
            return None
        label = summary_label(cells)
        if label and self.summaries.is_summary(number, label, cells, self._rough(cells)):
            self.leave_out(number, label)
            return None
        width, count = self.layout.width, len(cells)
        if self.delimiter == "," and count > width and self._overflows(cells) and not _FOOTER.fullmatch(cells[0]):
            raise InputError(
                f"Row {number} has {count} cells, but the table has {width} columns. "
                "Put quotes around any number or name that contains a comma."
            )
        # Between spaces an empty cell leaves no trace, so no cell of a short row can be placed.
        ragged = self.delimiter == " " and count != width
        chosen = ["" if ragged or column.position >= count else cells[column.position] for column in self.columns]
        label = label or doubtful_label(cells)
        values = [self._value(number, j, cell) for j, cell in enumerate(chosen)]
        if len(complete := [value for value in values if value is not None]) == len(values):
            if label:
                self.summaries.keep(number, label)
            return complete
        # A row with a gap is a summary, unless its label could be a name or is a category.
        in_data = label and not any(column.position == cells.index(label) for column in self.columns)
        if label and not (in_data and (doubtful_label(cells) or label in self.summaries.categories)):
            self.leave_out(number, label)
            return None
        if is_decoration(cells) or " ".join(cells).split() == " ".join(self.layout.header).split():
            return None
        if self._is_remark(cells):
            self.remarks.add(number, f"{self.row} {number} ({quoted(' '.join(filter(None, cells)))})")
            return None
        j = values.index(None)
        if not self.options.drop_missing:
            fault = (
                f"({quoted(' '.join(cells))}) does not split into {width} cells" if ragged else self._fault(chosen[j])
            )
            place = f"Row {number}" if ragged else self._place(number, j)
            header = number == self.layout.start and not self.layout.header and any(map(is_text, chosen))
            raise InputError(
                f"{place} {fault}. Mend it, or leave out such {self.row}s with --drop-missing."
                + (" If it is the header, add --header." if header else "")
            )
        self.dropped.add(number, f"{self.row} {number} ({self.columns[j].name})")
        self.last_dropped = number
        self.dropped_sums = [total + (value or 0) for total, value in zip(self.dropped_sums, values, strict=True)]
        return None

    def leave_out(self, number: int, label: str) -> None:
        self.summaries.last_left_out = max(self.summaries.last_left_out, number)
        self.totals.add(number, f"{self.row} {number} ({quoted(label)})")

    def notes(self) -> list[str]:
        labels = " or ".join(map(quoted, list(self.summaries.kept)[:_SHOWN]))
        count = self.dropped.count
        return [
            *self.conventions,
            *self.totals.notes("Left out as totals or summaries"),
            *([f"The {self.row}s labelled {labels} are read as data."] if labels else []),
            *self.remarks.notes("Left out as text"),
            *self.dropped.notes(f"Dropped {count:,} {self.row}{'s' * (count > 1)} with a missing or non-numeric cell"),
        ]

    def _value(self, number: int, j: int, cell: str) -> Fraction | None:
        found = written(cell)
        if not found:
            return None
        mark = self.marks[j] or next(iter(found.readings))
        if not self.marks[j] and found.ambiguous:
            # Commas between cells go with decimal points; semicolons are there because numbers hold commas.
            in_euros = found.unit in ("€", "EUR") and self.delimiter != ","
            if (
                self.delimiter == ";"
                or in_euros
                or ("," in cell and self.delimiter != "," and found.unit not in ("$", "£"))
            ):
                raise InputError(f"{self._place(number, j)} holds {quoted(cell)}, {_EITHER}")
            if "," in cell:
                self.conventions["Commas inside numbers are read as thousands separators."] = None
        try:
            return found.value(mark) if mark in found.readings else None
        except LimitError as error:
            raise LimitError(f"{self._place(number, j)} holds {quoted(cell)}, which {error}.") from None

    def _overflows(self, cells: list[str]) -> bool:
        """Whether an unquoted comma has pushed a number along a row that has too many cells."""
        last = self.layout.width - 1
        chosen = any(column.position == last for column in self.columns)
        pushed = not chosen and len(cells) > self.layout.usual and written(cells[last])
        return bool(pushed) or any(map(written, cells[last + 1 :]))

    def _place(self, number: int, j: int) -> str:
        column = self.columns[j]
        return f"Row {number}, {column.label}" if self.row == "row" else f"Column {number} of row {quoted(column.name)}"

    @staticmethod
    def _fault(cell: str) -> str:
        if written(cell):
            return f"holds {quoted(cell)}, whose decimal mark is not the one in use (see {_SETTLE})"
        if is_missing(cell):
            return f"is missing ({quoted(cell)})" if cell else "is missing (the cell is empty)"
        return f"holds {described(cell)}, which is not a number"

    def _is_remark(self, cells: list[str]) -> bool:
        """A footnote or a comment, as opposed to a row that has only its name filled in."""
        filled = [cell for cell in cells if cell]
        text = " ".join(filled)
        if _FOOTER.fullmatch(text):
            return True
        commented = text.startswith("# ")
        if not is_text(filled[0]) or text[0].isdigit() or (len(filled) > 1 and self.delimiter != " " and not commented):
            return False
        if self.delimiter == " " and (
            written(filled[-1]) or (len(cells) == self.layout.width and any(map(written, cells)))
        ):
            return commented or ":" in filled[0]
        return commented or ":" in text or text[0] == "(" or len(text.split()) > 2


def _evident_mark(columns: list[Column]) -> str | None:
    """The decimal mark shown by numbers such as 1,5 and 1,234.5, which can be read only one way."""
    votes = Counter(mark for column in columns for n in column.numbers if len(n.readings) == 1 for mark in n.readings)
    return None if not votes or (len(votes) > 1 and len(columns) > 1) else votes.most_common(1)[0][0]


def _pointed_thousands(column: Column) -> str:
    """The 1.020 of 950, 1.020, 1.150, where only small numbers have a point."""
    pointed = [cell for cell in column.cells if re.fullmatch(r"[1-9]\d?\.\d{3}", cell)]
    return pointed[0] if pointed and any(re.fullmatch(r"[1-9]\d\d", cell) for cell in column.cells) else ""


def _unit_notes(column: Column) -> list[str]:
    if column.dated:
        raise InputError(
            f"The {column.label} holds dates such as {quoted(column.cells[0])}. Number the periods instead."
        )
    numbers = column.numbers
    units = sorted({number.unit for number in numbers} - {""})
    if len(units) > 1:
        raise InputError(f"The {column.label} mixes {' and '.join(units)}. Write all its values in one unit.")
    if units != ["%"]:
        return []
    for cell in column.cells:
        if (
            (bare := written(cell))
            and not bare.unit
            and not bare.ambiguous
            and 0 < abs(rough_value(cell) or Fraction(0)) < 1
        ):
            raise InputError(
                f"The {column.label} mixes percentages with {quoted(cell)}, which could be a proportion. "
                "Write % after all its values or none."
            )
    return [f"The {column.label} is in percent: 50% is read as 50."]
