"""The fast path must equal plain Fraction arithmetic."""

import pickle
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symreg import InputError, LimitError, fit, fit_moments, moments
from symreg.fitting import fit_blocks
from symreg.fitting.data import BLOCK_ROWS

ROWS = 130  # enough to take the fast path


def as_fractions(column):
    if column.dtype.kind != "f":
        return [Fraction(int(value)) for value in column]
    digits = np.finfo(column.dtype).precision
    if all(column.dtype.type(f"{value:.{digits}g}") == value and abs(value) < np.inf for value in column) and all(
        len(np.format_float_scientific(abs(value), trim="-").split("e")[0].replace(".", "")) <= digits
        for value in column
    ):
        return [Fraction(str(value)) for value in column]
    return [Fraction(float(value)) for value in column]


def plain_products(x, y, weights=None, degree=1):
    columns = [[1] * len(y), *([value**power for value in x] for power in range(1, degree + 1)), y]
    weights = weights or columns[0]
    return tuple(tuple(sum(w * a * b for w, a, b in zip(weights, u, v, strict=True)) for v in columns) for u in columns)


def written(digits, exponents):
    return st.builds(lambda m, e: float(f"{m}e{e}"), st.integers(-(10**digits) + 1, 10**digits - 1), exponents)


KINDS = {
    "any float": (st.floats(allow_nan=False, allow_infinity=False), np.float64),
    "ordinary": (st.floats(1e-6, 1e6) | st.floats(-1e6, -1e-6) | st.just(0.0), np.float64),
    "huge offset": (st.floats(1e15, 1e15 + 1000), np.float64),
    "subnormal": (st.floats(-1e-308, 1e-308), np.float64),
    "short": (written(5, st.integers(-4, 0)), np.float64),
    "mixed magnitudes": (written(15, st.integers(-40, 20)), np.float64),
    "far from 1": (written(15, st.integers(-330, 290)), np.float64),
    "half": (st.floats(-1024, 1024, width=16), np.float16),
    "single": (st.floats(-1024, 1024, width=32), np.float32),
    "short single": (written(5, st.integers(-6, 2)), np.float32),
    "int64": (st.sampled_from([-(2**63), 2**63 - 1, 2**22, -(2**40)]) | st.integers(-(2**63), 2**63 - 1), np.int64),
    "uint64": (st.integers(0, 2**64 - 1), np.uint64),
    "int8": (st.integers(-128, 127), np.int8),
}


@st.composite
def columns(draw, kind=None):
    values, dtype = KINDS[kind or draw(st.sampled_from(sorted(KINDS)))]
    pool = np.array(draw(st.lists(values, min_size=1, max_size=12)), dtype)
    return np.random.default_rng(draw(st.integers(0, 99))).choice(pool, ROWS)


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_arrays_equal_fractions(kind, data):
    x, y = data.draw(columns(kind)), data.draw(columns("short"))
    assert moments(x, y).products == plain_products(as_fractions(x), as_fractions(y))
    assert moments(x[:9], y[:9]).products == plain_products(as_fractions(x[:9]), as_fractions(y[:9]))


@given(columns(), columns(), columns("ordinary") | columns("short"), st.integers(1, 3))
def test_weights_and_powers_equal_fractions(x, y, weights, degree):
    weights = np.abs(weights)
    reduced = moments(x, y, weights=weights, degree=degree)
    assert reduced.products == plain_products(*map(as_fractions, (x, y, weights)), degree)
    assert reduced.n == np.count_nonzero(weights)


@given(columns(), columns(), st.lists(st.integers(0, ROWS), max_size=4), st.sampled_from(["decimal", "binary"]))
def test_any_split_adds_up(x, y, cuts, reading):
    parts = [moments(x[a:b], y[a:b], reading=reading) for a, b in pairwise([0, *sorted(cuts), ROWS])]
    assert sum(pickle.loads(pickle.dumps(parts))) == moments(x, y, reading=reading)


def test_full_blocks_of_the_largest_limbs_do_not_round():
    rows = 3 * BLOCK_ROWS + 1
    for value in (2**63 - 1, -(2**44), 2**44 - 1, 2**22 - 1, float(2**53 - 1)):
        column = np.full(rows, value)
        assert moments(column, column).products[1][2] == rows * int(value) ** 2


def test_more_blocks_than_an_int64_can_add():
    column = np.broadcast_to(np.int64(2**22 - 1), 130 * BLOCK_ROWS)
    assert moments(column, column).products[1][1] == len(column) * (2**22 - 1) ** 2


def test_one_late_long_float_makes_the_whole_column_binary():
    x = np.full(20_000, 0.1)
    x[-1] = 1 / 3
    reduced = moments(x, np.full(20_000, 0.1))
    assert reduced.readings == ("binary", "decimal")
    assert reduced.products[0][1:] == (19_999 * Fraction(0.1) + Fraction(1 / 3), 2000)


@pytest.mark.parametrize("tiny", [1e-9, 1e-300])
def test_rows_with_rare_small_values_are_counted_once(tiny):
    rng = np.random.default_rng(3)
    x, y, w = rng.normal(size=9000), rng.normal(size=9000).round(2), rng.uniform(size=9000)
    x[::301] *= tiny
    w[::602] *= tiny
    assert moments(x, y, weights=w).products == plain_products(*map(as_fractions, (x, y, w)))


def test_blocks_of_changing_scale():
    rng = np.random.default_rng(1)
    x = np.concatenate([rng.normal(size=BLOCK_ROWS) * 40.0**k for k in range(20)])
    assert moments(x, x).products[0][1] == sum(map(Fraction, x.tolist()))


def test_moments_read_differently_refuse_to_add():
    with pytest.raises(InputError, match="x was read as decimals in one"):
        moments([0.1, 0.2], [1, 2]) + moments([1 / 3], [3])
    assert (moments([1, 2], [1, 2]) + moments([1 / 3], [3])).readings == ("binary", "exact")
    with pytest.raises(InputError, match="different columns"):
        moments([1], [2]) + moments([1], [2], degree=2)


def test_a_stream_of_mixed_blocks_equals_one_fit():
    rng = np.random.default_rng(2)
    x, y, tens = rng.integers(-(10**17), 10**17, 9000), rng.integers(0, 99, 9000), rng.integers(0, 7, 9000)
    blocks = [[(x, 10**20, tens), (y, 10)], [([10**30, 7], 1), ([1, 2], 3)], [([], 1), ([], 1)]]
    xs = [Fraction(int(a) * 10 ** int(k), 10**20) for a, k in zip(x, tens, strict=True)] + [10**30, 7]
    ys = [Fraction(int(b), 10) for b in y] + [Fraction(1, 3), Fraction(2, 3)]
    streamed = fit_blocks(iter(blocks), ["x"], "y", degree=2)
    assert streamed.moments.products == plain_products(xs, ys, degree=2)
    assert streamed.data.x == (tuple(xs),)
    assert fit_blocks(blocks * 2, ["x"], "y").data is None


def test_moments_give_the_same_fits_as_rows():
    x, y = [[1, 3], [2, 5], [4, 7], [5, 7], [8, 8]], [12, 10, 11, 21, 5]
    for options in ({}, {"intercept": False}, {"model": "lasso", "alpha": 1}):
        assert fit_moments(moments(x, y), **options).estimates == fit(x, y, **options).estimates
    with pytest.raises(InputError, match="needs the rows"):
        fit_moments(moments(x, y), model="logistic")


def test_coefficients_of_absurd_length_are_refused():
    with pytest.raises(LimitError, match="digits"):
        fit([f"{k}e{900 * (-1) ** k}" for k in range(40)], range(40), degree=30)
