from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symreg import InputError, formulas
from symreg.formulas import estimators, formula, i, n, numeric, total, x, y

SLOPES = formulas.slope_mean_form, formulas.slope_sum_form
INTERCEPTS = formulas.intercept_mean_form, formulas.intercept_sum_form

numbers = st.fractions(-100, 100, max_denominator=20)
points = st.lists(st.tuples(numbers, numbers), min_size=2, max_size=8).filter(lambda rows: len(dict(rows)) > 1)


def line(xs, ys):
    """The slope as a weighted mean of the slopes between pairs of points, which shares no formula with ours."""
    pairs = [
        (Fraction(a - c), Fraction(b - d)) for a, b in zip(xs, ys, strict=True) for c, d in zip(xs, ys, strict=True)
    ]
    slope = sum(run * rise for run, rise in pairs) / sum(run**2 for run, _ in pairs)
    return sum(b - slope * a for a, b in zip(xs, ys, strict=True)) / len(xs), slope


@given(points)
def test_both_forms_and_the_solved_estimators_equal_an_independent_calculation(rows):
    xs, ys = zip(*rows, strict=True)
    sums = len(xs), sum(xs), sum(ys), sum(a * b for a, b in rows), sum(a * a for a in xs)
    for forms, solved, expected in zip(
        (INTERCEPTS, SLOPES), (estimators.intercept, estimators.slope), line(xs, ys), strict=True
    ):
        for value in (solved(*sums), *(numeric(form)(xs, ys) for form in forms)):
            assert type(value) is Fraction and value == expected


@given(points)
def test_the_line_solves_the_normal_equations_and_minimises_sse(rows):
    xs, ys = zip(*rows, strict=True)
    b0, b1 = line(xs, ys)
    for equation in formulas.normal_equations:
        assert numeric(equation.lhs - equation.rhs)(xs, ys, beta_0=b0, beta_1=b1) == 0
    sse = numeric(formulas.sse)
    assert sse(xs, ys, beta_0=b0, beta_1=b1) == sum((b - b0 - b1 * a) ** 2 for a, b in rows)
    assert sse(xs, ys, beta_0=b0, beta_1=b1 + 1) > sse(xs, ys, beta_0=b0, beta_1=b1)


@pytest.mark.parametrize("form", SLOPES)
def test_the_formulas_are_plain_sympy(form):
    data = {x[1]: 1, x[2]: 2, x[3]: 3, y[1]: 2, y[2]: 3, y[3]: 5}
    assert form.subs(n, 3).doit().subs(data) == sympy.Rational(3, 2)
    assert all(type(node).__module__.startswith("sympy") for node in sympy.preorder_traversal(form))


@pytest.mark.parametrize("offset", [0, 10**9, 2**62, -(2**62)])
@pytest.mark.parametrize("form", SLOPES + INTERCEPTS, ids=range(4))
def test_inexact_arithmetic_survives_large_x(form, offset):
    xs, ys = [offset + k for k in (3, 1, 4, 1, 5, 9)], [4 * 10**9, 7, 10**9, 8, 2, 8]
    expected = line(xs, ys)[form in SLOPES]
    assert numeric(form, "numpy")(np.array(xs, dtype=np.int64), np.array(ys)) == pytest.approx(expected, rel=1e-13)
    with mpmath.workdps(50):
        assert abs(numeric(form, "mpmath")(xs, ys) * expected.denominator / expected.numerator - 1) < 1e-48


@pytest.mark.parametrize(
    "xs",
    [
        np.array([200, 3, 90], np.uint8),
        np.array([9, 2, 5], np.uint64),
        np.array([-(2**63), 0, 2**63 - 1]),
        np.array([1.5, 2.25, 4]) + 1e9,
    ],
)
def test_numpy_types_do_not_wrap(xs):
    expected = line([Fraction(v) for v in xs.tolist()], [1, 5, 2])[1]
    assert formulas.slope(xs, [1, 5, 2], "numpy") == pytest.approx(expected, rel=1e-13, abs=0)


def test_numpy_broadcasts():
    assert formulas.slope([1, 2, 3], [[2, 3, 5], [3, 2, 1]], "numpy") == pytest.approx([1.5, -1])
    grid = numeric(formulas.sse, "numpy")([1, 2], [1, 2], beta_0=np.array([[0], [1]]), beta_1=np.array([0, 1]))
    assert grid.tolist() == [[5, 0], [1, 2]]


def test_exact_functions_never_pass_through_a_float():
    assert formulas.slope([0.1, 0.2], ["1/3", 1]) == Fraction(20, 3)
    assert numeric(total(x[i]) / 2 + 0.1)([10**30 + 1], [0]) == Fraction(10**30 + 1, 2) + Fraction(1, 10)
    assert numeric(total(x[i]) ** sympy.Rational(3, 2))([Fraction(4, 9)], [0]) == Fraction(8, 27)
    assert numeric(formula("r"))([1, 2, 3], [2, 3, 5]) ** 2 == Fraction(27, 28)


@pytest.mark.parametrize("arithmetic", ["exact", "mpmath", "numpy"])
def test_other_summands_and_bad_data(arithmetic):
    assert float(numeric(total(sympy.log(x[i])), arithmetic)([2, 3], [0, 0])) == pytest.approx(np.log(6))
    for xs, ys, cause in (
        ([0.1, 0.1, 0.1], [1, 2, 3], "two different x"),
        ([1, 2], [1, 2, 3], "2 values and y has 3"),
        ([], [], "at least one"),
        ([1, "two"], [1, 2], "number"),
    ):
        with pytest.raises(InputError, match=cause):
            formulas.slope(xs, ys, arithmetic)


def test_no_name_reaches_the_generated_code():
    odd = sympy.Symbol("1/0")
    assert numeric(odd * total(x[i]))([1, 2], [0, 0], **{"1/0": 2}) == 6
    with pytest.raises(InputError, match="no rule"):
        numeric(sympy.Function("print")(n))
