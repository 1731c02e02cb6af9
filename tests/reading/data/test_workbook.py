import datetime
import io
import zipfile
from fractions import Fraction as F

import openpyxl
import pytest

from symreg import InputError

ROWS = [["x", "y"], [1.485, 50], [2, 0.1 + 0.2]]
SMALL = [["x", "y"], [1, 5], [2, 7]]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_numbers_are_read_as_excel_shows_them(read):
    assert read(workbook(Data=ROWS)).columns == {"x": (F("1.485"), 2), "y": (50, F("0.3"))}


def test_a_table_among_titles_dates_and_notes(read):
    day = datetime.date(2024, 1, 2)
    rows = [["Results"], [], [None, "Day", "x", "y"], [None, day, 1.485, "5,5"], [], [None, day, 2, 7, None, "late"]]
    table = read(workbook(Data=[*rows, [None, "Total", "=SUM(C4:C6)", "=SUM(D4:D6)"]]))
    assert table.columns == {"x": (F("1.485"), 2), "y": (F("5.5"), 7)}
    assert "row 7" in table.notes[0]


def test_percentages_match_the_exported_csv(read):
    def as_percent(book):
        book.active["A2"].number_format = book.active["A3"].number_format = "0.0%"
        book.active["B2"].number_format = book.active["B3"].number_format = '0"%"'

    table = read(workbook(as_percent, Data=[["x", "y"], [0.573, 5], [1, 7]]))
    assert table == read("x,y\n57.3%,5\n100%,7\n")


@pytest.mark.parametrize("value", ["#DIV/0!", None, True, "=1+1"])
def test_a_cell_with_no_number_is_refused(read, value):
    with pytest.raises(InputError, match="Row 4, column 'y'"):
        read(workbook(Data=[*SMALL, [3, value]]))


def test_a_row_of_formulas_that_were_never_calculated_is_not_lost(read):
    with pytest.raises(InputError, match=r"Row 4.*'=A3\+1' \(a formula with no saved value"):
        read(workbook(Data=[*SMALL, ["=A3+1", "=B3+2"]]))


def test_the_choice_of_sheet(read):
    table = read(workbook(Notes=[["Read me"]], Data=SMALL))
    assert table.notes == ("The data is from sheet 'Data'.",)
    two = workbook(First=ROWS, Second=SMALL)
    with pytest.raises(InputError, match=r"'First', 'Second'.*--sheet"):
        read(two)
    assert read(two, sheet="second").columns == read(two, sheet="2").columns == table.columns
    with pytest.raises(InputError, match="no sheet 'Third'"):
        read(two, sheet="Third")


def test_a_wrongly_recorded_range_loses_no_rows(read):
    with zipfile.ZipFile(io.BytesIO(workbook(Data=SMALL))) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'ref="A1:B3"', b'ref="A1:B2"'))
    assert read(file.getvalue()).columns["y"] == (5, 7)


def test_a_damaged_workbook(read):
    with pytest.raises(InputError, match="damaged"):
        read(workbook(Data=SMALL)[:-100])
