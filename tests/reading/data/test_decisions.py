"""What is left out, what is asked, and which columns are taken."""

from fractions import Fraction as F

import pytest

from symreg import InputError, LimitError
from symreg.reading.data import read_table

FOUR = "x,y\n1,50\n2,55\n3,65\n4,70\n"


@pytest.mark.parametrize(
    "cell", ["", "NA", "nan", "inf", "-", "#DIV/0!", "about 3", "3 4", "1/0", "1.2.3", "--3", "3²"]
)
@pytest.mark.parametrize("row", [2, 4, 6])
def test_a_bad_cell_is_refused_or_dropped_with_its_place(read, cell, row):
    lines = FOUR.splitlines()
    lines.insert(row - 1, f"9,{cell}")
    with pytest.raises(InputError, match=f"Row {row}, column 'y'.*--drop-missing"):
        read("\n".join(lines))
    table = read("\n".join(lines), drop_missing=True)
    assert table.columns["x"] == (1, 2, 3, 4)
    assert table.notes == (f"Dropped 1 row with a missing or non-numeric cell: row {row} (y).",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1,200;5\n1,350;7\n", "Row 2, column 'x' holds '1,200'.*--decimal"),
        ("x;y\n1.200;5\n1.350;7\n", "--decimal"),
        ("x\ty\n950\t5\n1,350\t7\n", "Row 3.*--decimal"),
        ("x;y\n1.5;5\n2.5;7\n3,5;8\n", "Row 4.*decimal mark"),
        ("x,y\n1,5,7\n2,5,8\n", "Row 2 has 3 cells"),
        ("x,y\n1,900\n2,1,200\n3,800\n", "Row 3 has 3 cells"),
        ("x,y,note\n1,900,a\n2,1,200,b\n3,800,c\n", "Row 3 has 4 cells"),
        ("x,y,note\n1,900,\n2,1,200,\n3,800,c\n", "Row 3 has 4 cells"),
        ("x y z\n1 2 a\n3 4 b\n5 c\n", "Row 4, column 'y' holds 'c'"),
        ("x  y  z\n1 2 a\n30 4 b\n5 c\n", "Row 4 .* does not split into 3 cells"),
        ('x,y,z\n1,2,"Ann\n3,4,Bob\n5,7,Cy\n', "Row 2 opens a quotation mark"),
        ("a,b,c\n1,2,3\n2,5,7\n3,1,1\n", "'a', 'b', 'c'.*--y"),
        ("x,y\n$1,2\n€2,5\n", "mixes"),
        ("x,y\n10%,2\n0.25,5\n", "proportion"),
        ("x,2020\n1,2\n2,5\n", "Row 1.*--header"),
        (",2\n2,5\n3,7\n", "Row 1.*missing"),
        ("x,y\n1,a\n2,b\n", "column 'y' has 'a'"),
        ("id,Hours,Score\n1,4,\n2,6,\n", "column 'Score' has no values"),
        ("No.,Hours,Mass\n1,4,5 kg\n2,6,7 kg\n", "column 'Mass' has '5 kg'"),
        ("a,x,y\n1,4,absent\n2,6,7\n5,3,absent\n", "Row 2, column 'y'"),
        ("x,y\n1,\n2,\n", "column 'y' has no values"),
        ("Name,x,y\nAnn,1,2\nBob,2,5\nCy,,\n", "Row 4"),
        ("x,y\n1,2\nNA,NA\n2,5\n", "Row 3"),
        ("x,y\nNA,NA\n1,2\n2,5\n", "Row 2"),
        ("Year,y\n2018/19,3\n2019/20,4\n", "column 'Year' has '2018/19'"),
        ("a,b\n09/2020,3\n10/2020,4\n", "column 'a' has '09/2020'"),
        ("Day,y\n1/5,3\n1/6,4\n", "column 'Day' has '1/5'"),
        ("x\ty\n50\t120.000 €\n75\t185.000 €\n", "--decimal"),
        ("x,y\n<1,<5\n2,7\n3,9\n", "Row 2, column 'x' holds '<1'"),
        ("Name,x,y\nAl,absent,absent\nBo,2,7\nCy,3,9\n", "Row 2, column 'x' holds 'absent'"),
        ("hours,score,age\n2,50,20\n3,absent,21\n5,absent,19\n", "'hours', 'score', 'age'"),
        ("area,price\n50,120,000\n75,185,000\n", "Row 2 has 3 cells"),
        ("Date,y\n20200131,3\n20200201,4\n", "column 'Date' has '20200131'"),
        ("x\ty\n950\t5\n1.020\t7\n", "'1.020'.*--decimal"),
        ("Name     x   y\nAnn Lee  1  50\nBob Ray  2\nCy Wu    3  65\n", "Row 3, column 'y' is missing"),
        ("x,y\n2 h,5 kg\n3 h,7 kg\n", "cells such as '3 h'"),
        ("x\n1\n2\n", "two columns"),
        ("x,y\n", "no rows"),
        ("", "no rows"),
        (b"%PDF-1.7", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xlsx"),
    ],
)
def test_a_refusal_names_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_decimal_mark_is_settled_by_an_option_or_by_other_cells(read):
    text = "x;y\n1,200;5\n1,350;7\n"
    assert read(text, decimal="point").columns["x"] == (1200, 1350)
    assert read(text, decimal="comma").columns["x"] == (F("1.2"), F("1.35"))
    assert read(text + "2;0,5").columns["x"] == (F("1.2"), F("1.35"), 2)
    assert read(text + "2;0.5").columns["x"] == (1200, 1350, 2)
    assert read("x,y\n1.200,5\n1.350,7\n").columns["x"] == (F("1.2"), F("1.35"))
    table = read('x,y\n"1,200",5\n"1,350",7\n')
    assert table.columns["x"] == (1200, 1350)
    assert "thousands" in table.notes[0]


def test_years_above_other_numbers_are_a_header(read):
    assert read("Store,2022,2023\nA,1,2\nB,3,5\n").columns == {"2022": (1, 3), "2023": (2, 5)}
    assert read("2022,2023\n2021,1990\n2020,1900\n").columns["x"] == (2022, 2021, 2020)


def test_a_header_of_numbers_can_be_declared(read):
    assert read("Title\n2019,2020\n1,2\n3,5\n", header=True).columns == {"2019": (1, 3), "2020": (2, 5)}
    assert read(",0,1\n0,1,2\n1,3,5\n", header=True).columns == {"0": (1, 3), "1": (2, 5)}


@pytest.mark.parametrize(
    ("header", "options", "x", "y"),
    [
        ("a,b,c", {"y": "a"}, ("b", "c"), "a"),
        ("a,b,c", {"x": ("c", "a")}, ("c", "a"), "b"),
        ("a,b,c", {"weights": "b"}, ("a",), "c"),
        ("a,b,c", {"x": ("3",), "y": "1"}, ("c",), "a"),
        ("a,Exam  Score,Time (h)", {"x": ("time",), "y": " exam_score "}, ("Time (h)",), "Exam Score"),
        ("id,Y,X", {}, ("X",), "Y"),
        ("Student,Score (y),Hours (x)", {}, ("Hours (x)",), "Score (y)"),
        ("id,y values,x values", {}, ("x values",), "y values"),
        ("id,Dependent,Independent", {}, ("Independent",), "Dependent"),
        ("id,t,x", {}, ("t",), "x"),
        ("x1,y,x2", {}, ("x1", "x2"), "y"),
        ("x,y,x2", {}, ("x",), "y"),
        ("x,y,xy", {"y": "y"}, ("x",), "y"),
        ("x,y,age", {}, ("x",), "y"),
        ("id,a,a", {}, ("a (column 2)",), "a (column 3)"),
        ("id,\x1b[31mred,__import__('os')", {}, ("[31mred",), "__import__('os')"),
    ],
)
def test_the_choice_of_columns(read, header, options, x, y):
    table = read(f"{header}\n1,7,3\n2,5,8\n3,6,1\n", **options)
    assert (table.x, table.y) == (x, y)


def test_a_counting_column_is_data_when_it_is_needed(read):
    assert read("Student,Score\n1,7\n2,5\n").x == ("Student",)
    assert read("x,y,age\n1,7,3\n2,5,8\n").notes == ("Not used: age.",)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"y": "z"}, "no column 'z'.*'a', 'b', 'b'"), ({"y": "b"}, "2 and 3"), ({"x": ("a",), "y": "A"}, "twice")],
)
def test_a_bad_choice_is_explained(read, options, message):
    with pytest.raises(InputError, match=message):
        read("a,b,b\n1,2,3\n2,5,7\n", **options)


@pytest.mark.parametrize("cell", ["1e1001", "1e-999999999", "9" * 1001, "1/" + "9" * 5000, "1e" + "9" * 5000])
def test_a_number_past_a_limit_is_not_dropped_as_missing(read, cell):
    with pytest.raises(LimitError, match="Row 6, column 'y'"):
        read(FOUR + f"5,{cell}", drop_missing=True)


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(path)


@pytest.mark.parametrize("text", ["Score (y) Hours (x)\n50 2\n55 3\n", "y x\n50\t2\n55\t3\n"])
def test_a_header_with_single_spaces_keeps_x_and_y_apart(read, text):
    assert list(read(text).columns.values()) == [(2, 3), (50, 55)]


def test_a_declared_header_that_cannot_be_split_does_not_cost_a_row(read):
    with pytest.raises(InputError, match="Row 1 does not split into 2 names"):
        read("Hours studied Exam score\n2 50\n3 55\n", header=True)


def test_dates_are_spare_beside_two_columns_and_refused_when_chosen(read):
    text = "Season,Hours,Score\n2018/19,2,50\n2019/20,3,55\n"
    assert read(text).x == ("Hours",)
    with pytest.raises(InputError, match="holds dates such as '2018/19'"):
        read(text, x=("season",), y="score")


def test_what_only_resembles_a_date_or_a_unit_is_data(read):
    assert read("Dilution,y\n1/1000,3\n1/2000,4\n").columns["Dilution"] == (F(1, 1000), F(1, 2000))
    assert read("x,y\n000,000\n001,002\n").columns["y"] == (0, 2)
    assert read("    x   y\n7   1 200\n9   2 500\n").columns == {"x": (1, 2), "y": (200, 500)}


def test_naming_a_row_turns_the_table(read):
    assert read("Student,A,B,C\nHours,2,3,5\nScore,50,55,65\n", y="score").columns["Hours"] == (2, 3, 5)
