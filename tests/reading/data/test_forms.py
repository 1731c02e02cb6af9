"""One table, saved in the ways that people save it, gives one result."""

import io
import re
import sys
from fractions import Fraction as F

import pandas as pd
import pytest

from symreg.reading.data import read_table

X = (F(3, 2), F(2), F(-13, 4), F(4))
Y = (F(2101, 2), F(55), F(65), F(1234567))
BODY = "1.5,1050.5\n2,55\n-3.25,65\n4,1234567\n"
CLEAN = "Hours studied,Score\n" + BODY
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FRAME = pd.DataFrame({"Hours studied": map(float, X), "Score": map(float, Y)})


def beside(header, *cells):
    return "".join(f"{cell},{line}\n" for cell, line in zip([header, *cells], CLEAN.splitlines(), strict=True))


NAMED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", "   "),
    "quoted decimal commas": 'Hours studied,Score\n"1,5","1050,5"\n2,55\n"-3,25",65\n4,1234567',
    "thousands points": GERMAN.replace("1050", "1.050").replace("1234567", "1.234.567"),
    "thousands spaces": GERMAN.replace("1050", "1 050").replace("1234567", "1\u202f234\xa0567"),
    "thousands commas": CLEAN.replace("1050.5", '"1,050.5"').replace("1234567", '"1,234,567"'),
    "thousands apostrophes": CLEAN.replace("1050", "1'050").replace("1234567", "1’234’567"),
    "lakhs": CLEAN.replace("1234567", '"12,34,567"'),
    "dollars": 'Hours studied,Score\n$1.50,"$1,050.50"\n$2,$ 55\n-$3.25,$65\n$4,$1234567',
    "accounts": CLEAN.replace("-3.25", "(3.25)"),
    "euros and percent": "Hours studied;Score\n1,5 %;1.050,5 €\n2 %;55 €\n-3,25 %;65 €\n4 %;1.234.567 €",
    "trailing minus": CLEAN.replace("-3.25", "3.25-"),
    "dates as day numbers": beside("Date", "45293", "45294", "45296", "45299"),
    "unicode minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("55", "５５"),
    "scientific": "Hours studied,Score\n15e-1,1.0505E+03\n+2.,5.5×10^1\n-.325e1,6.5 × 10¹\n4.000,1234567",
    "fractions": CLEAN.replace("1.5", "3/2").replace("-3.25", "-13/4"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "padded": CLEAN.replace(",", " ,  ").replace("\n", " \n "),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n\n" + CLEAN.replace("\n2", "\n\n,\n  \n2") + ",\n,\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "title": "Results for 2024, term 1\n\n" + CLEAN,
    "title from a spreadsheet": "Class results,\n,\n" + CLEAN,
    "export details": "Exported:,2024-01-02 10:00\nRows:,4\nAuthor,Ann Lee\n" + CLEAN,
    "comments": "# made by hand\n" + CLEAN.replace("\n2", "\n# the second day\n2"),
    "footnote": CLEAN + "\nSource: the class of 2024\n",
    "separator line": "sep=;\n" + GERMAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "units": "Hours studied,Score\n(h),(points)\n" + BODY,
    "group names": "Input,Output\n" + CLEAN,
    "header repeated": CLEAN.replace("\n2", "\nHours studied,Score\n2"),
    "names": beside("Name", "Ann Lee", '"Ray, Bob"', '"Cy\nO\'Neil"', "Dee"),
    "dates": beside("Date", "2024-01-02", "03/01/2024", "4.1.2024", "5 Jan 2024"),
    "identifiers": beside("Student ID", "1007", "1003", "1e99999", "1090"),
    "row count": beside("No.", "1", "2", "3", "4"),
    "pandas csv": FRAME.to_csv(),
    "pandas printout": FRAME.to_string(),
    "R table": '"Hours studied" "Score"\n"1" 1.5 1050.5\n"2" 2 55\n"3" -3.25 65\n"4" 4 1234567\n',
    "aligned": "Hours studied    Score\n------  -----\n  1.5  1,050.5\n  2         55\n -3.25      65\n  4 1234567",
    "aligned with names": "Name  Hours studied  Score\nAnn Lee 1.5  1050.5\nBob  2  55\nCy  -3.25  65\nDee  4  1234567",
    "markdown": "# Data\n\n| **Hours studied** | Score |\n|:--|--:|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.splitlines()),
    "thousands spaces, aligned": "Hours studied    Score\n1.5    1 050.5\n2      55\n-3.25  65\n4      1 234 567",
    "accounting format": CLEAN.replace("-3.25", "$(3.25)").replace("\n2,", "\n $2.00 ,"),
    "mixed numbers": CLEAN.replace("1.5", "1½").replace("-3.25", "-3 1/4"),
    "cells kept as text": "Hours studied,Score\n" + re.sub(r"([-\d.]+)", r'="\1"', BODY),
    "degrees and forints": "Hours studied,Score\n" + BODY.replace(",", "°C,").replace("\n", " Ft\n"),
    "a unit of thousands": "Hours studied,Score\n(h),($000)\n" + BODY,
    "units of thousands": "Hours studied,Score\n'000,'000\n" + BODY,
    "numbered columns": "Hours studied,Score\n(1),(2)\n" + BODY,
    "footers": CLEAN + "________\nSource: a survey, 2019\n[4 rows x 2 columns]\nPage 12\n",
    "R Markdown": "".join(f"## {line}\n" for line in FRAME.to_string().splitlines()),
    "tibble": FRAME.to_string().replace("\n", "\n   <dbl>  <dbl>\n", 1),
    "Polars": "┌─┬─┐\n"
    + "".join(
        f"│ {line.replace(',', ' ┆ ')} │\n" for line in CLEAN.replace("\n", "\n---,---\nf64,f64\n", 1).splitlines()
    ),
    "Stata": "     | Hours studied   Score |\n     |-------|\n"
    + "".join(f"  {k}. | {line.replace(',', '   ')} |\n" for k, line in enumerate(BODY.splitlines(), 1)),
    "LaTeX": "\\begin{tabular}{rr}\n\\hline\n"
    + CLEAN.replace(",", " & ").replace("\n", " \\\\ \\hline\n")
    + "\\end{tabular}",
    "lists": "Hours studied = [1.5, 2, -3.25, 4]\nScore: 1050.5, 55, 65, 1234567",
    "R vectors": "Hours studied <- c(1.5, 2, -3.25, 4)\nScore <- c(1050.5, 55, 65, 1234567)",
    "names with numbers": FRAME.set_axis(["Mazda RX4", "Datsun 710", "Hornet 4 Drive", "Kim Na"]).to_string(),
    "a named index": FRAME.set_axis(pd.Index(["Ann", "Bob", "Cy", "Dee"], name="Name")).to_string(),
    "years in brackets": "Hours studied,Score\n(2020),(2020)\n" + BODY,
    "full marks": beside("Name", *"ABCD").replace("\n", "\nPoints Possible,20,25\n", 1),
    "round prices": GERMAN.replace(";55", ";55,-").replace("\n2;", "\n2,- €;"),
    "sideways with totals": ",,,,,Total\nHours studied,1.5,2,-3.25,4,4.25\nScore,1050.5,55,65,1234567,1235737.5\n",
    "pandas transposed": FRAME.T.to_csv(),
    "sideways": "Hours studied,1.5,2,-3.25,4\nScore,1050.5,55,65,1234567\n",
    "sideways markdown": "|Hours studied|1.5|2|-3.25|4|\n|-|--|-|-|-|\n| Score | 1050.5 | 55 | 65 | 1234567 |",
}
UNNAMED = {
    "commas": BODY,
    "NumPy": "[[ 1.5  1050.5 ]\n [ 2.  55. ]\n [-3.25 65.]\n [ 4. 1234567.]]",
    "pairs": "".join(f"({line.replace(',', ', ')})\n" for line in BODY.splitlines()),
    "title": "Class results\n" + BODY,
    "spaces": BODY.replace(",", " "),
    "decimal commas": GERMAN.split("\n", 1)[1],
    "decimal commas and spaces": GERMAN.split("\n", 1)[1].replace(";", " "),
    "euros": "1,5 €;1 050,5 €\n2,0 €;55,0 €\n-3,25 €;65,0 €\n4,0 €;1 234 567,0 €",
}


@pytest.mark.parametrize("form", NAMED)
def test_a_form_gives_the_clean_result(read, form):
    table = read(NAMED[form])
    assert (table.columns, table.y) == ({"Hours studied": X, "Score": Y}, "Score")


@pytest.mark.parametrize("form", UNNAMED)
def test_no_header_loses_no_row(read, form):
    table = read(UNNAMED[form])
    assert table.columns == {"x": X, "y": Y}
    assert "no header" in table.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("copies", [1, 3000])
def test_encodings(read, encoding, copies):
    table = read(("Größe,€\n" + BODY * copies).encode(encoding))
    assert table.columns == {"Größe": X * copies, "€": Y * copies}


@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_is_not_sampled_in_the_middle_of_a_character(read, shift):
    assert read("é" + "a" * shift + ",y,z\n" + f"1,2,{'猾' * 300}\n" * 100).x == ("é" + "a" * shift,)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_table("-").columns["Score"] == Y


def test_any_delimiter_can_be_named(read):
    assert read(CLEAN.replace(",", "~"), delimiter="~").columns["Score"] == Y


def test_text_is_an_exact_decimal_at_any_length(read):
    assert read("x,y\n0.1,0.30000000000000004\n1e-400,1/3\n").columns == {
        "x": (F(1, 10), F(1, 10**400)),
        "y": (F(30000000000000004, 10**17), F(1, 3)),
    }


def test_a_header_may_be_longer_than_the_sample_of_the_file(read):
    assert read("x,y" + ",a long name for a spare column" * 3000 + "\n1,2\n3,5\n").columns["y"] == (2, 5)
