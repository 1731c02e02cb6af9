"""The options for a data file reach the reader, and what it did reaches the result."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from symreg.cli import main
from symreg.cli.data import data_columns
from symreg.reading.data import TableOptions


def fit(text, *options):
    return CliRunner().invoke(main, ["fit", "-", *options], input=text)


def slope(result):
    return json.loads(result.stdout)["coefficients"][1]["estimate"]["exact"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x;y\n1;1,000\n2;3,000\n", ["--decimal", "point"], "2000"),
        ("x;y\n1;1,000\n2;3,000\n", ["--decimal", "comma"], "2"),
        ("x~y\n1~1\n2~4\n", ["--delimiter", "~"], "3"),
        ("x\t\ty\n1\t1\n2\t\t4\n", ["--delimiter", "space"], "3"),
        ("7,9\n1,1\n2,4\n", ["--header"], "3"),
        ("x,y\n1,2\n2,4\n3,6\n4,8\n99,0\n", ["--last-row", "total"], "2"),
        ("a,b,w\n1,2,1\n2,4,1\n3,0,0\n", ["--x", "B", "--y", "1", "--weights", "w"], "1/2"),
    ],
)
def test_options(text, options, expected):
    assert slope(fit(text, "--format", "json", *options)) == expected


def test_the_result_says_what_was_used_and_left_out():
    output = fit("Hours,Score\n1,2\n2,\n3,5\n4,9\nTotal,16\n", "--drop-missing").stdout
    assert all(words in output for words in ("Hours", "Score", "row 3 (Score)", "row 6 ('Total')"))


@pytest.mark.parametrize("options", [[], ["--delimiter", "nonsense"]])
def test_unusable_input_has_status_two(options):
    assert fit("x,y\n1,2\n2,\n", *options).exit_code == 2


def test_a_long_file_is_fitted_exactly():
    rows = "".join(f"{k}.00000000001,{3 * k}.00000000003\n" for k in range(60_000))
    assert slope(fit(f"x,y\n{rows}", "--format", "json")) == "3"


def test_data_for_a_check_has_the_response_last(tmp_path):
    (tmp_path / "data.csv").write_text("y,x\n5,1\n7,2\n")
    columns, notes = data_columns(str(tmp_path / "data.csv"), TableOptions())
    assert list(columns.items()) == [("x", (1, 2)), ("y", (5, 7))]
    assert notes == ("In the data, x is x and y is y.",)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_long_file_shows_progress_on_a_terminal(tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n" + "1,2\n3,5\n" * 10_000)
    script = "from symreg.cli import data, main; data._PROGRESS_FROM = 0; main()"
    screen, errors = os.openpty()
    command = [sys.executable, "-c", script, "fit", tmp_path / "data.csv"]
    subprocess.run(command, stdout=subprocess.PIPE, stderr=errors, check=True, env=os.environ | {"TERM": "xterm"})
    os.close(errors)
    with open(screen, "rb", buffering=0) as shown:
        assert b"Reading" in shown.read(4096)
