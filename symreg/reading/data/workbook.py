"""One sheet of an Excel workbook as rows of cells."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import IO, Any

from symreg.errors import InputError, LimitError
from symreg.reading.data.cells import quoted, tidy, written
from symreg.reading.data.delimited import Row
from symreg.reading.files.opening import archive_members, damaged

_LAST_ROW = 1_048_576  # of any sheet that Excel writes
_LITERALS = re.compile(r'"[^"]*"|\\.')  # in a number format


class Sheet:
    """The values as last calculated; no formula is run."""

    def __init__(self, file: IO[bytes], name: str | None) -> None:
        members = archive_members(file)
        if "xl/workbook.xml" not in members:
            raise InputError("The file is an archive, but not an Excel workbook. Save the table as .xlsx or .csv.")
        import openpyxl

        with damaged("workbook"), warnings.catch_warnings(action="ignore"):
            # A program that cannot calculate asks Excel to, and saves nothing or 0 as each formula's value.
            calculated = b'fullCalcOnLoad="1"' not in zipfile.ZipFile(file).read("xl/workbook.xml")
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=calculated, keep_links=False).worksheets
        # Rows arrive padded out to their last cell, so a tiny file could otherwise stand for billions of them.
        self.most_cells = _LAST_ROW + sum(members.values())
        self.sheet = _named(sheets, name) if name is not None else _only_table(sheets, self.most_cells)
        self.notes = [f"The data is from sheet {quoted(self.sheet.title)}."] if len(sheets) > 1 else []

    def rows(self) -> Iterator[Row]:
        return _rows(self.sheet, self.most_cells)


def _named(sheets: list[Any], name: str) -> Any:
    for sheet in sheets:
        if sheet.title.strip().casefold() == name.strip().casefold():
            return sheet
    for number, sheet in enumerate(sheets, 1):
        if name == str(number):
            return sheet
    raise InputError(f"There is no sheet {quoted(name)}; the sheets are {_titles(sheets)}.")


def _only_table(sheets: list[Any], most_cells: int) -> Any:
    if len(sheets) == 1:
        return sheets[0]
    tables = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_table(_rows(sheet, most_cells))]
    if not tables:
        raise InputError(f"No visible sheet has two columns of numbers; the sheets are {_titles(sheets)}.")
    if len(tables) > 1:
        raise InputError(f"The sheets {_titles(tables)} each hold a table. Choose one with --sheet.")
    return tables[0]


def _has_table(rows: Iterator[Row]) -> bool:
    return sum(sum(bool(written(cell)) for cell in cells) > 1 for _, cells in islice(rows, 100)) > 1


def _titles(sheets: list[Any]) -> str:
    return ", ".join(quoted(sheet.title) for sheet in sheets)


def _rows(sheet: Any, most_cells: int) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record too small a range, which would lose rows
    rows = enumerate(sheet.iter_rows(max_row=_LAST_ROW), 1)
    with damaged("workbook"):
        while True:
            with warnings.catch_warnings(action="ignore"):
                batch = list(islice(rows, 100))
            if not batch:
                return
            for number, row in batch:
                if (most_cells := most_cells - len(row)) < 0:
                    raise LimitError("The sheet's empty cells are past the limit. Copy the table to a new workbook.")
                if any(cells := [_text(cell) for cell in row]):
                    yield number, cells


def _text(cell: Any) -> str:
    """A number is spelt with no decimal mark, to the 15 digits that Excel shows and exports."""
    if type(cell.value) not in (int, float):
        return "" if cell.value is None else tidy(str(cell.value))
    percent = "%" in cell.number_format and "%" in _LITERALS.sub("", cell.number_format)
    negative, digits, tens = Decimal(cell.value if type(cell.value) is int else f"{cell.value:.15g}").as_tuple()
    if not isinstance(tens, int):
        return "NaN"
    tens += 2 * percent
    return "-" * negative + "".join(map(str, digits)) + (f"e{tens}" if tens else "") + "%" * percent
