"""Files past a limit are refused within 5 seconds of processor time and 1 GB."""

import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

pytest.importorskip("resource")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
from symreg import InputError
from symreg.reading.data import read_table
from symreg.reading.files import read_source
try:
    globals()[sys.argv[1]](sys.argv[2])
except InputError as error:
    print(error)
"""
TABLE = b"x,y\n1,2\n3,4\n"


def bomb(member, megabytes):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(member, "w") as contents:
        for _ in range(megabytes):
            contents.write(b"<a/>" * 250_000)
    return file.getvalue()


def understated(member):
    size = (20 * 10**6).to_bytes(4, "little")
    return bomb(member, 20).replace(size, (5000).to_bytes(4, "little"))


def wordy():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", b"<a/>" * 2_100_000)
    return file.getvalue()


def scattered():
    book = openpyxl.Workbook()
    for row in range(1, 2000):
        for column in (1, 2, 16_384):
            book.active.cell(row, column, row * column).number_format = "0"
        book.active.cell(row, 16_384).value = None
    book.save(file := io.BytesIO())
    return file.getvalue()


CASES = {
    "scattered cells": ("read_table", "a.xlsx", scattered, "empty cells"),
    "a 50 MB line": ("read_source", "a.txt", lambda: b"1+" * 25_000_000, "20,000,000 bytes"),
    "a long document": ("read_source", "a.txt", lambda: b"1\n" * 9_000_000, "1,000,000"),
    "a long line": ("read_source", "a.txt", lambda: b"a\n" + b"1" * 20_001, "Line 2"),
    "a long notebook": (
        "read_source",
        "a.ipynb",
        lambda: b'{"cells": [{"cell_type": "markdown", "source": "' + b"\\n" * 9_000_000 + b'"}]}',
        "1,000,000",
    ),
    "many tags": ("read_source", "a.html", lambda: b"<b>" * 5_000_000, "tags"),
    "nested tags": ("read_source", "a.html", lambda: b"<div>" * 10_000 + b"1 = 2", "nested"),
    "many lines in a page": ("read_source", "a.html", lambda: b"<pre>" + b"1\n" * 9_000_000, "1,000,000"),
    "spanning cells": ("read_source", "a.html", lambda: b"<table><tr><tr>" + b"<td colspan=50>" * 290_000, "limit"),
    "a Word bomb": ("read_source", "a.docx", lambda: bomb("word/document.xml", 201), "200,000,000"),
    "a Word bomb that hides its size": ("read_source", "a.docx", lambda: understated("word/document.xml"), "CRC"),
    "an Excel bomb that hides its size": ("read_table", "a.xlsx", lambda: understated("xl/workbook.xml"), "CRC"),
    "a wordy Word file": ("read_source", "a.docx", wordy, "8,000,000"),
    "an Excel bomb": ("read_table", "a.xlsx", lambda: bomb("xl/workbook.xml", 20), "times its size"),
    "a 50 MB row": ("read_table", "a.csv", lambda: b"1," * 25_000_000, "Row 1"),
    "a late 50 MB row": ("read_table", "a.csv", lambda: TABLE + b"5,6\n" * 200_000 + b"7" * 50_000_000, "Row 200004"),
    "many columns": ("read_table", "a.csv", lambda: (b"1," * 400_000 + b"\n") * 10, "5,000 columns"),
    "many denominators": (
        "read_table",
        "a.csv",
        lambda: TABLE + b"".join(b"5,1/%d\n" % (10**99 + k) for k in range(20_000)),
        "denominator",
    ),
    "a row of brackets": ("read_table", "a.csv", lambda: b"(1, 2)\n" * 99 + b")" * 900_000 + b"1", "cell past"),
    "an exponent": ("read_table", "a.csv", lambda: TABLE + b"5,1e999999999", "exponent"),
    "digits": ("read_table", "a.csv", lambda: TABLE + b"5," + b"9" * 100_000, "digits"),
    "a long cell": ("read_table", "a.csv", lambda: TABLE + b"5," + b"9" * 900_000, "cell"),
}


@pytest.mark.parametrize("case", CASES)
def test_refused_quickly(tmp_path, case):
    reader, name, contents, message = CASES[case]
    path = tmp_path / name
    path.write_bytes(contents())
    # Each BLAS thread reserves address space that it never uses.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run([sys.executable, "-c", CAPPED, reader, path], capture_output=True, text=True, env=environment)
    path.unlink()
    assert message in run.stdout, run.stderr
