"""What check and check_claims take, and what their reports hold."""

from decimal import Decimal
from fractions import Fraction

import pytest

import symreg

X, Y = [1, 2, 3, 4, 5, 6], [3, 5, 4, 8, 9, 13]
DATA = "x: 1, 2, 3, 4, 5, 6\ny: 3, 5, 4, 8, 9, 13\n"


def verdicts(report):
    return " ".join(finding.verdict for finding in report.findings)


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({"sum_xy": 180, "sxx": 17.5, "slope": Fraction(66, 35), "intercept": "2/5"}, "correct " * 4),
        ({"slope": "1.89", "r": Decimal("0.943"), "sse": 7.77}, "rounded " * 3),
        ({"slope": "1.89", "intercept": "0.385"}, "rounded rounded"),
        ({"slope": "1.9"}, "rounded"),
        ({"slope": "1.900"}, "slip"),
        ({"sum_xy": 190, "slope": "2.457", "intercept": "-1.6"}, "slip carried carried"),
        ({"sum_xy": 190, "slope": "1.886"}, "slip rounded"),
        ({"sum_xy": 190, "slope": "3.21"}, "slip slip"),
    ],
)
def test_named_claims(claims, expected):
    assert verdicts(symreg.check_claims(X, Y, **claims)).split() == expected.split()


def test_named_claims_give_true_values_causes_and_origins():
    slip, carried = symreg.check_claims(X, Y, sum_xy=810, slope="37.886").findings
    assert (slip.true, slip.cause.kind) == (180, "digits swapped")
    assert (carried.true, carried.origins) == (Fraction(66, 35), (slip.span,))


@pytest.mark.parametrize(
    "call",
    [
        lambda: symreg.check_claims(X, Y, steepness=2),
        lambda: symreg.check_claims(X, Y, slope="about two"),
        lambda: symreg.check_claims(X, Y, slope=""),
        lambda: symreg.check_claims(X, Y, slope=float("nan")),
        lambda: symreg.check_claims(X, Y[1:], slope=2),
        lambda: symreg.check_claims([1], [2], slope=2),
        lambda: symreg.check(b"slope = 2"),
        lambda: symreg.check("slope = 2", data={"x": X}),
        lambda: symreg.check("slope = 2", data={"x": X, "y": Y[1:]}),
        lambda: symreg.check("slope = 2", data={"x": [1, 2], "y": [1, "many"]}),
    ],
)
def test_unusable_arguments(call):
    with pytest.raises(symreg.InputError):
        call()


@pytest.mark.parametrize("data", [{"x": X, "y": Y}, {"hours": X, "mark": Y}])
def test_supplied_data(data):
    report = symreg.check("Σx = 21\nΣxy = 190\nslope = 2.457", data=data)
    assert verdicts(report) == "correct slip carried"
    assert report.slips[0].true == 180


@pytest.mark.parametrize(("last", "differences"), [(13, 0), (31, 1)])
def test_the_page_is_compared_with_supplied_data(last, differences):
    report = symreg.check(DATA + "Σx = 21", data={"x": X, "y": [*Y[:-1], last]})
    assert len(report.differences) == differences


@pytest.mark.parametrize(
    ("ending", "right"),
    [
        ("slope = 1.886", True),
        ("Σxy = 190\nslope = 2.457", False),
        ("Σy² = 374\nslope = 1.886", True),
        ("slope = 9^9^9^9", None),
    ],
)
def test_final_answer(ending, right):
    assert symreg.check(DATA + "Σx = 21\n" + ending).final_answer_right is right


@pytest.mark.parametrize("page", ["", " \n\n", "Regression fits a line.", DATA, "slope = 9^9^9^9"])
def test_a_page_with_nothing_to_check_is_no_pass(page):
    report = symreg.check(page)
    assert (report.checked, report.final_answer_right) == (0, None)


def test_an_exercise_holds_its_data_and_both_lines():
    (exercise,) = symreg.check(DATA + "Σx = 21\nslope = 1.886\nintercept = 0.9").exercises
    assert exercise.data == {"x": tuple(X), "y": tuple(Y)}
    assert exercise.true_line == (Fraction(2, 5), Fraction(66, 35))
    assert exercise.claimed_line == (Fraction("0.9"), Fraction("1.886"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends(line_end):
    (slip,) = symreg.check((DATA + "Σx = 21\n\nΣxy = 190\n").replace("\n", line_end)).slips
    assert (slip.line, slip.written) == (5, "190")


def test_a_wrong_formula_for_a_coefficient_is_a_wrong_final_answer():
    assert symreg.check("β0 = ȳ + β1x̄\nβ1 = Sxy/Sxx").final_answer_right is False
    assert symreg.check("β0 = ȳ − β1x̄\nβ1 = Sxy/Sxx").final_answer_right is True


def test_right_arithmetic_on_a_wrong_formula_is_not_a_right_answer():
    assert symreg.check("b = Σxy/Σx = 180/21 = 8.571\na = 3 - 8.571*2 = -14.142").final_answer_right is False


def test_a_table_that_is_not_taken_as_the_data_is_named():
    page = "Counts:\n\n| x | y | f |\n|-|-|-|\n| 1 | 2 | 2 |\n| 2 | 4 | 8 |\n| 3 | 7 | 5 |\n\nslope = 17"
    assert "The table at line 3 was not taken as the data" in symreg.check(page).notes[0]
