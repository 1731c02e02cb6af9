import json

import pytest
from click.testing import CliRunner

from symreg.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["exercise", *map(str, arguments)])


def test_the_questions_come_before_the_keys():
    page = run("--seed", 7, "--count", 2).stdout
    assert page.index("Sheet 2") < page.index("Key to sheet 1")
    assert page == run("--seed", 7, "--count", 2).stdout != run("--seed", 8, "--count", 2).stdout


def test_either_part_alone():
    assert "Key" not in run("--mistake", "--only", "questions").stdout
    assert "The mistake is in step" in run("--mistake", "--only", "keys").stdout


@pytest.mark.parametrize(("form", "sign"), [("markdown", "$$"), ("latex", r"\begin{document}"), ("html", "<math")])
def test_formats(form, sign):
    assert sign in run("--format", form).stdout


def test_json():
    assert json.loads(run("--format", "json").stdout)["title"] == "Fitting a line"


def test_a_folder_has_a_file_for_each_student(tmp_path):
    assert run("--seed", 7, "--count", 2, "--format", "markdown", "--folder", tmp_path / "week").exit_code == 0
    files = sorted(path.relative_to(tmp_path / "week").as_posix() for path in tmp_path.glob("week/*/*"))
    assert files == [
        f"{part}/sheet-0{number}.{suffix}"
        for part, suffix in (("data", "csv"), ("keys", "md"), ("questions", "md"))
        for number in (1, 2)
    ]
    assert (tmp_path / "week/data/sheet-01.csv").read_text().startswith("x,y\n1,17\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--count", 0], "at least 1"), (["--format", "csv"], "as csv"), (["--folder", "a", "-o", "b.md"], "not both")],
)
def test_bad_requests_name_their_cause(arguments, cause):
    result = run(*arguments)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_folder_that_is_a_file(tmp_path):
    (tmp_path / "taken").write_text("mine")
    result = run("--folder", tmp_path / "taken")
    assert result.exit_code == 2 and "taken" in result.stderr and (tmp_path / "taken").read_text() == "mine"
