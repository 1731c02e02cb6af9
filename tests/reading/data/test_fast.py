"""The fast reader gives what the plain one gives, whatever the cells and wherever the chunks end."""

import io
import random
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symreg import InputError
from symreg.reading.data import TableOptions, delimited, table
from symreg.reading.data.fast import parse_chunk

FLOATS = st.floats(allow_nan=False, allow_infinity=False)
NUMBERS = st.one_of(
    FLOATS.map(repr),
    st.floats(-1e3, 1e3).map(repr),
    FLOATS.map("{:.18e}".format),
    st.integers(-(2**64), 2**64).map(str),
    st.sampled_from([2**63 - 1, -(2**63), 2**63, 10**18, 10**19]).map(str),
    st.from_regex(r"[-+]?[0-9]{0,26}\.[0-9]{1,26}([eE][-+]?[0-9]{1,3})?", fullmatch=True),
    st.from_regex(r"-?[0-9]{1,3}(\.[0-9]{0,3})?", fullmatch=True),
)
CELLS = st.one_of(
    NUMBERS,
    NUMBERS.map('"{}"'.format),
    NUMBERS.map("  {}   ".format),
    NUMBERS.map("{}%".format),
    st.text('019.,-+eE $%"', max_size=6),
    st.sampled_from(
        [
            "",
            "NA",
            "Total",
            "Σ",
            "Σx=2",
            "subtotals",
            "Average",
            "summer",
            "é",
            '"a,b"',
            '"a\nb"',
            '"a""b"',
            "1/3",
            "$5",
            "1,234",
        ]
    ),
)


def outcome(text, options, fast, chunk):
    with patch.object(table, "FAST_FROM", 0 if fast else 10**9), patch.object(delimited, "CHUNK", chunk):
        try:
            reader = table.TableReader(io.BytesIO(text.encode()), options)
            blocks = list(reader.blocks())
        except InputError as error:
            return str(error)
    assert all(column.total() == sum(column.fractions()) for block in blocks for column in block)
    return [row for block in blocks for row in zip(*(c.fractions() for c in block), strict=True)], reader.notes


@settings(max_examples=250)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3) | st.lists(CELLS, max_size=4), max_size=8),
    delimiter=st.sampled_from(",;\t "),
    decimal=st.sampled_from([None, "point", "comma"]),
    chunk=st.integers(1, 200),
)
def test_fast_equals_plain(rows, delimiter, decimal, chunk):
    text = "\n".join(delimiter.join(row) for row in ["xzy", *["123", "457"] * 5, *rows])
    text = text.replace(".", ",") if decimal == "comma" else text
    options = TableOptions(x=("x",), y="y", drop_missing=True, delimiter=delimiter, decimal=decimal)
    assert outcome(text, options, True, chunk) == outcome(text, options, False, chunk)


@given(st.lists(NUMBERS, min_size=1, max_size=20))
def test_what_the_fast_reader_accepts_is_what_fraction_reads(cells):
    [column], odd = parse_chunk("".join(f"{cell}\n" for cell in cells), ",", 1, [(0, ".")])
    for cell, value, skipped in zip(cells, column.fractions(), odd, strict=True):
        assert skipped or value == Fraction(cell)


@pytest.mark.parametrize(
    "form", ["{!r},{!r}", "{:.2f},{:.0f}", "{:.15e},{:.17g}", '"{!r}", {!r}', "  ${:.2f}  ,{:.1f}%"]
)
def test_ordinary_numbers_stay_on_the_fast_path(form):
    draw = random.Random(1)
    lines = [form.format(draw.gauss(0, 1) * 10 ** draw.randint(-6, 6), draw.gauss(0, 9)) for _ in range(500)]
    columns, odd = parse_chunk("\n".join(lines) + "\n", ",", 2, [(0, "."), (1, ".")])
    assert not odd.any()
    expected = [tuple(Fraction(cell.strip('" $%')) for cell in line.split(",")) for line in lines]
    assert list(zip(*(column.fractions() for column in columns), strict=True)) == expected


def test_a_long_file_keeps_its_row_numbers_and_its_totals_rules(read):
    text = "Name,x,y\n" + "".join(f"Ann,{k},0.5\n" for k in range(60_000))
    with pytest.raises(InputError, match="Row 60002, column 'y'"):
        read(text + "Bob,1,oops\nCy,2,3\n")
    with pytest.raises(InputError, match=r"last row \(60002\)"):
        read(text + f",{sum(range(60_000))},30000\n")
    result = read(text + "Total,1,2\n")
    assert result.columns["x"] == tuple(range(60_000))
    assert "row 60002" in result.notes[0]
