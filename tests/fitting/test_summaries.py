from fractions import Fraction

import pytest

from symreg import InputError, fit, fit_sums
from symreg.formulas.reals import sqrt

SUMS = {"n": 7, "sum_x": 28, "sum_y": 490, "sum_xy": 2150, "sum_xx": 140}


def test_sums_give_the_same_fit_as_their_data():
    ours, full = fit_sums(**SUMS, sum_yy=35600), fit(range(1, 8), [50, 55, 65, 70, 75, 85, 90])
    assert (ours.coefficients, ours.anova, ours.moments) == (full.coefficients, full.anova, full.moments)
    assert ours.prediction(5) == full.prediction(5)
    assert ours.residuals is None


def test_without_the_squares_of_y_there_is_no_inference():
    line = fit_sums(**SUMS)
    assert line.predict(5) == Fraction(1075, 14)
    assert line.sse is line.r is line.coefficients[1].std_error is line.prediction(5).interval is None
    assert "Σy²" in line.notes[0]


def test_an_irrational_slope_from_r():
    line = fit_sums(n=10, mean_x=1, mean_y=2, sxx=2, syy=3, r="0.5")
    assert line.slope == sqrt(Fraction(3, 8))
    assert line.r_squared == Fraction(1, 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sum_xx": 100}, "Sxx = .* = -12, but a sum of squares cannot be negative"),
        ({"sum_yy": 34000}, "Syy = .* = -300"),
        ({"sum_xx": 112}, "x is constant"),
        ({"sum_xy": 2760, "sum_yy": 35600}, r"\|r\| > 1"),
        ({"n": 2, "sum_x": 0, "sum_y": 0, "sum_yy": 35600}, "two points lie on a line"),
        ({"n": 6.5}, "whole number"),
        ({"n": 1}, "too few"),
        ({"sum_xy": None}, "needs sum_xy"),
        ({"mean_x": 5}, "mean_x is given as 5, but the other values make it 4"),
        ({"sd_y": -20}, "sd_y is given as -20"),
        ({"sum_z": 1}, "sum_z is not a known quantity"),
        ({"sum_x": "many"}, "sum_x: 'many' is not a number"),
    ],
)
def test_impossible_sums_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        fit_sums(**SUMS | change)
