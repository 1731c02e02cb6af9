import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from symreg import InputError, fit

X, Y = [0.1, 0.2, 0.3, 0.5], [1, 3, 4, 9]


@pytest.mark.parametrize("repeats", [1, 50])
@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        np.ma.array,
        lambda v: np.array(v, np.float32),
        lambda v: np.array(v)[:, None],
        lambda v: np.array(v, object),
        lambda v: pd.Series(v, dtype="Float64"),
        lambda v: pd.DataFrame({"c": v}),
        lambda v: [[value] for value in v],
        lambda v: [str(value) for value in v],
        lambda v: [Decimal(str(value)) for value in v],
        lambda v: [Fraction(str(value)) for value in v],
        lambda v: pl.Series([Decimal(str(value)) for value in v]),
    ],
)
def test_every_container_gives_the_same_line(convert, repeats):
    assert fit(convert(X * repeats), convert(Y * repeats)).estimates == (Fraction(-41, 35), Fraction(138, 7))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_frames_name_their_columns(frame):
    table = frame({"a": X, "score": Y, "w": [1, 2, 1, 2], "b": [True, False, False, True]})
    result = fit(table, "score", weights="w")
    assert (result.predictors, result.response, result.weights) == (("a", "b"), "score", "w")
    assert result.estimates == fit(list(zip(X, [1, 0, 0, 1], strict=True)), Y, weights=[1, 2, 1, 2]).estimates
    assert result.predict(table) == result.fitted
    assert result.predict({"b": 1, "a": 0.1}) == result.predict([0.1, 1]) == result.fitted[0]


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1, 2, 3], [1, 2], {}, "x has 3 values and y has 2"),
        ([], [], {}, "too few points.*none"),
        ([1], [2], {}, "need at least 2 points, and there is only 1"),
        ([0.1] * 3, [1, 2, 3], {}, r"x is constant: it has the same value, 0\.1,"),
        ([0, 0], [1, 2], {"intercept": False}, "x is constant"),
        ([1, "two", 3], [1, 2, 3], {}, "x, row 2: 'two' is not a number"),
        ([1, 2, 3], [1, 2, None], {}, "y, row 3: the value is missing; pass drop_missing"),
        (np.r_[np.ones(99), np.inf], np.ones(100), {}, "x, row 100: inf is not a finite number"),
        (np.c_[np.ones(100), np.r_[1, np.nan, np.ones(98)]], np.ones(100), {}, "x2, row 2: the value is missing"),
        (pd.Series([1, None, 3], dtype="Int64", name="age"), [1, 2, 3], {}, "age, row 2: the value is missing"),
        (np.ma.array([1, 2, 3], mask=[0, 0, 1]), [1, 2, 3], {}, "x, row 3: the value is missing"),
        (pd.Series(pd.date_range("2020", periods=3)), [1, 2, 3], {}, "dates"),
        (pd.Series([1, 2, 3]), pd.Series([1, 2, 4], index=[2, 1, 0]), {}, "different orders"),
        ([[1, 2], [3]], [1, 2], {}, "row 2: expected 2 values"),
        ([1, 2], [[1, 2], [3, 4]], {}, "y must be one column"),
        ({1, 2, 3}, [1, 2, 3], {}, "not set"),
        (5, 6, {}, "not int"),
        ({"a": [1, 2]}, "b", {}, "no column 'b'; the columns are a"),
        ([None, 1, 2, 3], [1, 2, 3, 4], {"weights": [1, 1, -1, 1], "drop_missing": True}, "row 3: the weight -1"),
        ([1, 2, 3], [1, 2, 3], {"weights": [0, 0, 1]}, "non-zero weight"),
        ([1, 2, 1, 2], [1, 2, 3, 4], {"degree": 2}, "needs at least 3 distinct values of x, and the data has 2"),
        (X, Y, {"degree": 0}, "whole number"),
        (X, Y, {"degree": 31}, "limit"),
        (X, Y, {"model": "quadratic"}, "the models are linear"),
        (X, Y, {"model": "ridge"}, "needs either a penalty"),
        (X, Y, {"model": "lasso", "penalty": 1, "alpha": 1}, "not both"),
        (X, Y, {"model": "lasso", "penalty": -1}, "must not be negative"),
        (X, Y, {"model": "elastic-net", "penalty": 1, "l1_ratio": 2}, "between 0 and 1"),
        (X, Y, {"penalty": 1}, "takes no penalty"),
    ],
)
def test_errors_name_the_cause_and_the_place(x, y, options, message):
    with pytest.raises(InputError, match=message):
        fit(x, y, **options)


@pytest.mark.parametrize("convert", [list, np.array, pl.Series])
def test_dropped_rows_are_reported(convert):
    result = fit(convert([1.0, 2.0, 3.0, float("nan"), 4.0, 5.0]), [1, 2, 3, 4, 5, "?"], drop_missing=True)
    assert result.estimates == (Fraction(-1, 2), Fraction(13, 10))
    assert result.notes == ("Left out 2 rows with a missing or non-numeric value: rows 4, 6.",)


def test_large_integers_with_gaps_are_not_rounded():
    x = pl.Series([2**60, None, 2**60 + 1])
    assert fit(x, [0, 5, 1], drop_missing=True).slope == 1


def test_a_binary_reading_is_stated():
    assert "x were taken at their exact binary values" in fit([1 / 3, 1, 2], [1, 2, 4]).notes[0]


def test_changing_the_input_later_cannot_change_the_rows():
    small, large = np.arange(100.0), np.arange(100_001.0)
    fits = [fit(x, x % 7) for x in (small, large)]
    small[0] = large[0] = 5
    assert fits[0].data.x[0][0] == 0
    with pytest.raises(InputError, match="changed since the fit"):
        _ = fits[1].residuals


def test_a_small_fit_does_not_load_numpy():
    script = "import sys, symreg; symreg.fit([1, 2, 3.5], [1, 2, 4]).p_f; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
