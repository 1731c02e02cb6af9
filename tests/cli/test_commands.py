import json

import pytest

import symreg
from symreg.derivation import DERIVATIONS
from symreg.fitting import MODELS
from symreg.rendering.mathematics import LETTERINGS

SUMS = "n=7 sum_x=28 sum_y=490 sum_xy=2150 sum_xx=140"


def record(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_version_and_help(run):
    assert run("--version").stdout == f"symreg {symreg.__version__}\n"
    for command in ((), ("check",), ("fit",), ("derive",)):
        assert "Examples:" in run(*command, "--help").stdout


def test_the_choices_are_those_of_the_library(run):
    """They are written out again so that --help loads no mathematics."""
    text = run("fit", "--help").stdout
    assert all(name in text for name in (*MODELS, *LETTERINGS))


def test_fit_as_json(run):
    fit = record(run("fit", "data.csv", "--format", "json", "--predict", "5", "--predict", "-1"))
    assert (fit["n"], fit["df_residual"], fit["x"], fit["y"]) == (7, 5, ["Hours"], "Score")
    assert fit["coefficients"][0]["term"] == "intercept"
    assert fit["coefficients"][1]["estimate"] == {"exact": "95/14", "decimal": "6.78571"}
    assert fit["coefficients"][1]["std_error"] == {"exact": None, "decimal": "0.276642"}
    assert [fit[key]["exact"] for key in ("sse", "r_squared", "f")] == ["75/7", "361/364", "1805/3"]
    assert [each["value"]["exact"] for each in fit["predictions"]] == ["1075/14", "505/14"]


def test_fit_from_standard_input(run):
    fit = record(run("fit", "-", "--format", "JSON", "--digits", "3", input="x,y\n1,2\n2,4\n3,7\n"))
    assert fit["intercept"] == {"exact": "-2/3", "decimal": "-0.667"}


@pytest.mark.parametrize(
    "sums", [SUMS, "n = 7, Σx = 28, Σy = 490, Σxy = 2150, Σx² = 140", "n=7;x̄=4;ȳ=70;Sxx=28;Sxy=190"]
)
def test_fit_from_sums(run, sums):
    assert record(run("fit", "--sums", sums, "--format", "json"))["slope"]["exact"] == "95/14"


@pytest.mark.parametrize("level", ["0.99", "99", "99%"])
def test_the_confidence_level(run, level):
    fit = record(run("fit", "data.csv", "--level", level, "--format", "json", "--digits", "4"))
    assert fit["coefficients"][1]["interval"]["upper"]["decimal"] == "7.901"  # 6.7857 + 4.0321 × 0.27664


def test_model_options_reach_the_fit(run):
    def estimates(*options):
        return [
            c["estimate"]["exact"] for c in record(run("fit", "data.csv", *options, "--format", "json"))["coefficients"]
        ]

    assert estimates("--model", "ridge", "--penalty", "2")[1] == "19/3"  # Sxy/(Sxx + 2)
    assert estimates("--no-intercept") == ["215/14"]  # Σxy/Σx²
    assert len(estimates("--degree", "3")) == 4


def test_steps_in_either_form(run):
    by_sums, by_means = run("fit", "data.csv", "--steps").stdout, run("fit", "data.csv", "--form", "mean").stdout
    assert "2150" in by_sums and "190" in by_means and by_sums != by_means


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("fit",), "DATA file or --sums"),
        (("fit", "absent.csv"), "absent.csv"),
        (("fit", "data.csv", "--predict", "5,5"), "one for each predictor"),
        (("fit", "data.csv", "--predict", "five"), "--predict"),
        (("fit", "data.csv", "--level", "5"), "--level"),
        (("fit", "data.csv", "--digits", "0"), "--digits"),
        (("fit", "data.csv", "-o", "fit.xyz"), "--format"),
        (("fit", "data.csv", "--plot"), "file name"),
        (("fit", "--sums", SUMS, "--degree", "2"), "straight line"),
        (("fit", "--sums", SUMS + " n=8"), "twice"),
        (("fit", "--sums", "n=7 sum_x=2,8"), "commas"),
        (("fit", "--sums", "n=7 size=3"), "size"),
        (("derive", "nothing"), "nothing"),
        (("derive", "--format", "csv"), "CSV"),
        (("derive", "--all"), "folder"),
        (("check", "absent.md"), "absent.md"),
        (("check", "right.md", "--y", "Score"), "--data"),
        (("check", "-", "--data", "-"), "once"),
    ],
)
def test_unusable_input_exits_with_2_and_its_cause(run, arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and "fault in symreg" not in result.stderr


def test_derive(run):
    derivation = record(run("derive", "--format", "json"))
    assert derivation["model"] == "simple" and {"rule", "latex", "verified"} <= derivation["steps"][0].keys()
    assert all(name in run("derive", "--list").stdout for name in DERIVATIONS)
    assert "xᵢ⁶" in run("derive", "polynomial", "--degree", "3").stdout
    assert "β" not in run("derive", "--lettering", "mx+c").stdout


def test_derive_a_model_of_ones_own(run):
    assert any(step["verified"] for step in record(run("derive", "y = a*x + b*x^2", "--format", "json"))["steps"])


def test_the_exit_status_of_check(run, folder):
    (folder / "prose.md").write_text("Nothing to see here.")
    (folder / "unsure.md").write_text((folder / "right.md").read_text("utf-8") + "Q = ψ(3) + 2 = 9\n", "utf-8")
    assert [run("check", name).exit_code for name in ("right.md", "wrong.md", "prose.md", "unsure.md")] == [0, 1, 2, 0]
    assert [run("check", name, "--strict").exit_code for name in ("right.md", "unsure.md")] == [0, 1]
    assert run("check", "wrong.md", "right.md").exit_code == 1
    assert run("check", "-", input=(folder / "wrong.md").read_bytes()).exit_code == 1


def test_check_gives_a_line_of_json_for_each_file(run):
    result = run("check", "./wrong.md", "absent.md", "right.md", "--format", "json")
    wrong, absent, right = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 2 and "absent.md" in result.stderr
    assert (wrong["file"], absent["file"], right["file"]) == ("./wrong.md", "absent.md", "right.md")
    assert [each["line"] for each in wrong["findings"] if each["verdict"] == "slip"] == [9]
    assert absent["error"] and "error" not in right
    assert json.loads(run("check", "absent.md", "--format", "json").stdout)["error"]


@pytest.mark.parametrize(
    ("name", "start"), [("a.md", b"# "), ("a.TEX", b"\\documentclass"), ("a.html", b"<!DOCTYPE"), ("a.png", b"\x89PNG")]
)
def test_the_extension_picks_the_format(run, folder, name, start):
    result = run("fit", "data.csv", "-o", name)
    assert (result.exit_code, result.stdout) == (0, "")
    assert (folder / name).read_bytes().startswith(start)


def test_a_plot_goes_in_a_file_or_in_the_page(run, folder):
    assert "95/14" in run("fit", "data.csv", "--plot", "line.svg").stdout
    assert b"<svg" in (folder / "line.svg").read_bytes()
    assert "data:image/png" in run("check", "wrong.md", "--format", "html", "--plot").stdout
