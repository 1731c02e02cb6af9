import csv
import io
import json
import os
import sys

import pytest

import symreg
from symreg import limits
from symreg.cli import marking


@pytest.fixture
def submissions(folder):
    right, wrong = ((folder / name).read_bytes() for name in ("right.md", "wrong.md"))
    files = {
        "s1.md": right,
        "s1.pdf": b"%PDF-1.7",
        "s1_files/style.css": b"",
        "s2.md": wrong,
        "s10/work.txt": wrong,
        "s11.md": b" \n",
        "s12.pdf": b"%PDF-1.7",
        "s13.md": right.replace(b"| 9 |", b"| 6 |"),
        ".DS_Store": b"\0",
        "~$s1.docx": b"\0",
        "data.csv": b"x,y\n1,2\n2,4\n3,9\n",
    }
    for name, content in files.items():
        (folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "class" / name).write_bytes(content)
    (folder / "class" / "s14").mkdir()


def test_a_folder_gives_a_row_for_each_submission(run, submissions):
    result = run("check", "class", "--data", "class/data.csv", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff"))))
    names = ["s1.md", "s2.md", "s10/work.txt", "s11.md", "s12.pdf", "s13.md", "s14"]
    assert [row["file"] for row in rows] == [os.path.join("class", *name.split("/")) for name in names]
    assert [row["result"] for row in rows[:5]] == ["correct", "slip", "slip", "not marked", "not marked"]
    assert rows[1]["first_slip_at"] == "line 9" and "empty" in rows[3]["error"]
    assert rows[5]["data_differences"] and rows[6]["result"] == "not marked"
    assert result.exit_code == 2


def test_the_table_names_the_common_mistakes(run, submissions):
    lines = run("check", "class", "--data", "class/data.csv").stdout.split("\n")
    assert lines[0].startswith("7 submissions")
    assert int(lines[lines.index("Most common mistakes") + 2].split()[0]) >= 2


def sabotage(monkeypatch, accident):
    check = symreg.check

    def checked(source, data):
        return accident() if source.name == "wrong.md" else check(source, data=data)

    monkeypatch.setattr(symreg, "check", checked, raising=False)


def results(result):
    return [json.loads(line)["result"] for line in result.stdout.splitlines()]


def test_an_unexpected_exception_does_not_stop_the_rest(run, monkeypatch):
    sabotage(monkeypatch, lambda: 1 / 0)
    result = run("check", "wrong.md", "right.md", "--format", "json")
    assert results(result) == ["not marked", "correct"]
    assert result.exit_code == 2 and "ZeroDivisionError" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a timer signal")
def test_nor_does_a_file_that_never_finishes(run, monkeypatch):
    def spin():
        while True:
            pass

    run("check", "right.md")  # loads the libraries
    monkeypatch.setattr(limits, "SUBMISSION_SECONDS", 0.3)
    sabotage(monkeypatch, spin)
    assert results(run("check", "wrong.md", "right.md", "--format", "json")) == ["not marked", "correct"]


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
class TestWorkers:
    @pytest.fixture(autouse=True)
    def always(self, monkeypatch):
        monkeypatch.setattr(marking, "_WORTH_WORKERS", 0)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})

    def test_they_give_what_one_process_gives(self, run):
        names = ["right.md", "wrong.md", "absent.md"] * 3
        alone = "".join(run("check", name, "--format", "json").stdout for name in names[:3])
        assert run("check", *names, "--format", "json").stdout == alone * 3

    def test_a_file_that_kills_its_worker_does_not_stop_the_rest(self, run, monkeypatch):
        sabotage(monkeypatch, lambda: os._exit(9))
        result = run("check", *["right.md"] * 4, "wrong.md", *["right.md"] * 3, "--format", "json")
        assert results(result) == ["correct"] * 4 + ["not marked"] + ["correct"] * 3
