from fractions import Fraction

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from symreg import InputError, fit
from symreg.fitting.numbers import decimal
from symreg.fitting.separation import find_separation
from symreg.formulas.reals import log, sqrt

X, Y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]


def close(ours, theirs, rel=1e-7):
    np.testing.assert_allclose(np.array(ours, float), theirs, rtol=rel)


@pytest.mark.parametrize(("n", "p"), [(25, 1), (400, 4)])
@pytest.mark.parametrize("intercept", [True, False])
def test_agrees_with_statsmodels_and_scikit_learn(n, p, intercept):
    rng = np.random.default_rng(n)
    x = rng.normal(size=(n, p))
    y = rng.logistic(size=n) < 0.3 + x.sum(axis=1)
    matrix = sm.add_constant(x) if intercept else x
    ours, theirs = fit(x, y, model="logistic", intercept=intercept), sm.Logit(y, matrix).fit(disp=0, tol=1e-12)
    for name, expected in {"estimate": "params", "std_error": "bse", "t": "tvalues", "p_value": "pvalues"}.items():
        close([getattr(c, name) for c in ours.coefficients], getattr(theirs, expected))
    close([c.interval() for c in ours.coefficients], theirs.conf_int())
    close([ours.log_likelihood, ours.aic], [theirs.llf, theirs.aic])
    if intercept:
        close(ours.pseudo_r_squared, theirs.prsquared)
    at = ours.prediction(x[0])
    close([at.value, *at.confidence], theirs.get_prediction(matrix[:1]).summary_frame().iloc[0, [0, 2, 3]])
    peer = LogisticRegression(C=np.inf, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12).fit(x, y)
    close(ours.estimates[intercept:], peer.coef_[0], rel=1e-5)


def test_a_table_of_counts_gives_the_log_odds_ratio_to_any_digits():
    result = fit([0, 0, 1, 1], [0, 1, 0, 1], weights=[7, 3, 2, 9], model="logistic")
    assert decimal(result.slope, 300) == decimal(log(Fraction(7 * 9, 3 * 2)), 300)
    variance = sum(Fraction(1, count) for count in (7, 3, 2, 9))
    assert decimal(result.std_errors[1], 300) == decimal(sqrt(variance), 300)
    assert decimal(result.odds_ratios[1], 2) == "11"


def test_sixty_digits_agree_with_mpmath():
    def score(a, b):
        errors = [y - 1 / (1 + mpmath.exp(-a - b * x)) for x, y in zip(X, Y, strict=True)]
        return sum(errors), mpmath.fdot(errors, X)

    with mpmath.workdps(90):
        expected = [mpmath.nstr(value, 60, strip_zeros=False) for value in mpmath.findroot(score, (-4, 1))]
    assert [decimal(value, 60) for value in fit(X, Y, model="logistic").estimates] == expected


def test_offset_and_scale_do_not_matter():
    slope = fit(X, Y, model="logistic").slope
    assert decimal(fit([10**40 + x for x in X], Y, model="logistic").slope, 20) == decimal(slope, 20)
    assert decimal(fit([f"{x}e-400" for x in X], Y, model="logistic").slope, 20) == decimal(slope * 10**400, 20)


def test_a_symmetric_sample_has_zero_coefficients():
    result = fit([-1, 0, 0, 1], [1, 0, 0, 1], model="logistic")
    assert [decimal(value) for value in result.estimates] == ["0", "0"]
    assert decimal(result.coefficients[1].p_value, 3) == "1.00"
    assert decimal(fit([-3, -2, -1, 1, 2, 3], Y, model="logistic").intercept) == "0"


def test_the_slightest_overlap_is_fitted():
    result = fit([-1, "1e-30", 0, 1], [0, 0, 1, 1], model="logistic")
    assert decimal(result.slope, 10) == decimal(log(4 * 10**30), 10)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([0, 0, 2, 1], [1, 1, 0, 0], "^complete separation: y is 1 wherever −x"),
        ([1, 2, 2, 3], [0, 0, 1, 1], "^quasi-complete separation: y is 1 wherever x − 2 is above 0"),
        ([1, 2, 3], [1, 1, 1], "y is 1 in every row"),
        (np.arange(3000), np.arange(3000) > 1234, "^complete separation"),
        ([1, 2, 3], [0, 2, 1], "y, row 2: logistic regression needs 0 or 1, not 2"),
        ([[1, 2], [2, 4], [3, 6]], [0, 1, 0], "x2 = 2·x1"),
    ],
)
def test_refusals(x, y, message):
    with pytest.raises(InputError, match=message):
        fit(x, y, model="logistic")


@pytest.mark.parametrize("outcomes", [(1, 1), (0, 0), (0, 1)])
def test_a_rare_category_is_noticed_among_many_rows(outcomes):
    rng = np.random.default_rng(0)
    x, y = np.c_[rng.normal(size=500), np.zeros(500)], rng.integers(0, 2, 500)
    x[[101, 307], 1], y[[101, 307]] = 1, outcomes
    if outcomes == (0, 1):
        close(fit(x, y, model="logistic").estimates, sm.Logit(y, sm.add_constant(x)).fit(disp=0).params)
    else:
        with pytest.raises(InputError, match=r"quasi-complete separation: y is 1 wherever −?x2 is above 0"):
            fit(x, y, model="logistic")


@settings(max_examples=120)
@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=3, max_size=9))
def test_separation_agrees_with_linear_programming(rows):
    a = np.array(rows)
    assume(np.linalg.matrix_rank(a) == 3)
    separated = -linprog(-a.sum(axis=0), A_ub=-a, b_ub=np.zeros(len(a)), bounds=(-1, 1)).fun > 1e-7
    found = find_separation(rows)
    assert bool(found) == separated
    if found:
        assert min(a.astype(object) @ found.direction) >= found.complete
        assert found.complete == linprog([0] * 3, A_ub=-a, b_ub=-np.ones(len(a)), bounds=(None, None)).success
