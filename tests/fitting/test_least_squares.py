import pickle
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge

from symreg import InputError, fit
from symreg.fitting import solvers
from symreg.fitting.numbers import decimal
from symreg.formulas.reals import Root, sqrt

HOURS, SCORES = [1, 2, 3, 4, 5, 6, 7], [50, 55, 65, 70, 75, 85, 90]


def close(ours, theirs, rel=1e-8):
    np.testing.assert_allclose(np.array(ours, float), theirs, rtol=rel, atol=1e-11)


def sample(seed, n, p):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p))
    return x, 1 + x @ rng.normal(size=p) + rng.normal(size=n), rng.uniform(0.5, 2, n)


def test_the_study_hours_line():
    line = fit(HOURS, SCORES)
    assert (line.slope, line.intercept, line.predict(5)) == (Fraction(95, 14), Fraction(300, 7), Fraction(1075, 14))
    assert (line.sum_xy, line.sxx, line.sxy, line.syy, line.sse) == (2150, 28, 190, 1300, Fraction(75, 7))
    assert line.r == Root(Fraction(361, 364))
    assert line.coefficients[1].t ** 2 == line.f
    assert line.direction == "The slope is positive: y tends to rise as x rises."
    assert pickle.loads(pickle.dumps(line)).coefficients == line.coefficients


@given(st.lists(st.tuples(st.fractions(max_denominator=9), st.integers(-99, 99)), min_size=3, max_size=9))
def test_the_closed_forms_agree_with_the_matrix_solver_and_with_the_residuals(pairs):
    x, y = zip(*pairs, strict=True)
    assume(len(set(x)) > 1)
    line, general = fit(x, y), fit(x, y, weights=[1] * len(x))
    assert line.is_line and not general.is_line
    assert list(line.estimates) == solvers.solve(line.gram, line.xty)
    assert (line.std_errors, line.r_squared, line.f) == (general.std_errors, general.r_squared, general.f)
    assert line.prediction(3).se_prediction == general.prediction(3).se_prediction
    assert sum(line.residuals) == 0
    assert sum(e**2 for e in line.residuals) == line.sse


@pytest.mark.parametrize(("n", "p", "degree"), [(8, 1, 1), (200, 1, 1), (30, 3, 1), (150, 1, 4), (300, 30, 1)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_inference_agrees_with_statsmodels(n, p, degree, intercept, weighted):
    x, y, w = sample(n + p, n, p)
    w = w if weighted else None
    matrix = np.column_stack([x**power for power in range(1, degree + 1)])
    close(
        (ours := fit(x, y, degree=degree, intercept=intercept, weights=w)).estimates[intercept:],
        LinearRegression(fit_intercept=intercept).fit(matrix, y, w).coef_,
    )
    matrix = sm.add_constant(matrix) if intercept else matrix
    theirs = t = sm.WLS(y, matrix, weights=w if weighted else 1.0).fit()
    for name, expected in {"estimate": "params", "std_error": "bse", "t": "tvalues", "p_value": "pvalues"}.items():
        close([getattr(c, name) for c in ours.coefficients], getattr(theirs, expected))
    close([c.interval("90%") for c in ours.coefficients], theirs.conf_int(0.1))
    close(
        [ours.sse, ours.ssr, ours.mse, ours.r_squared, ours.adjusted_r_squared, ours.f, ours.p_f, ours.df_residual],
        [t.ssr, t.ess, t.scale, t.rsquared, t.rsquared_adj, t.fvalue, t.f_pvalue, t.df_resid],
    )
    at, row = ours.prediction(x[0]), theirs.get_prediction(matrix[:1], weights=1.0).summary_frame().iloc[0]
    close([at.value, at.se_mean, *at.confidence, *at.interval], row)
    if p < 30:
        close(ours.covariance_matrix, theirs.cov_params())
        close(ours.residuals, theirs.resid)
    assert any("uncentred" in note for note in ours.notes) != intercept


def test_a_polynomial_is_exact_at_any_offset():
    x = [10**12 + k for k in range(12)]
    curve = fit(x, [7 - 3 * v + v**10 for v in x], degree=10)
    assert curve.estimates == (7, -3, *[0] * 8, 1)
    assert (curve.sse, curve.f, curve.std_errors[0]) == (0, None, 0)


def test_standard_errors_from_the_enclosed_inverse_have_the_exact_digits():
    x, y, _ = sample(3, 40, 1)
    curve = fit(x + 10**6, y, degree=16)
    assert not isinstance(curve.std_errors[0], Root)
    for j, error in enumerate(curve.std_errors):
        assert decimal(error, 30) == decimal(sqrt(curve.covariance_matrix[j][j]), 30)


def test_rows_of_zero_weight_do_not_count():
    weighted, plain = fit([*HOURS, 9], [*SCORES, 0], weights=[2] * 7 + [0]), fit(HOURS, SCORES)
    assert (weighted.n, weighted.df_residual, weighted.std_errors) == (7, 5, plain.std_errors)
    assert weighted.syy is None


def test_what_is_undefined_is_none():
    two, flat = fit([0, 1], [1, 3]), fit([1, 2, 3], [5, 5, 5])
    assert (two.r_squared, two.mse, two.f, two.p_f, two.std_errors) == (1, None, None, None, (None, None))
    assert two.t_critical() is two.prediction(4).interval is two.coefficients[1].interval() is None
    assert (flat.r, flat.r_squared, flat.coefficients[1].p_value, flat.std_errors) == (None, None, None, (0, 0))


@pytest.mark.parametrize(
    ("rows", "dependency"),
    [
        ([[0, -1], [1, 1], [2, 3], [5, 9]], "x2 = 2·x1 − 1 "),
        ([[1, 0, -1], [0, 2, 1], [3, 4, -1], [2, 2, -1], [5, 0, -5]], r"x3 = −x1 \+ 0.5·x2 "),
    ],
)
def test_collinearity_is_named(rows, dependency):
    with pytest.raises(InputError, match=dependency):
        fit(rows, range(len(rows)))


@pytest.mark.parametrize(("n", "p"), [(12, 1), (60, 8), (6, 10)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize(
    ("model", "options", "peer"),
    [("ridge", {}, Ridge), ("lasso", {}, Lasso), ("elastic-net", {"l1_ratio": 0.3}, ElasticNet)],
)
def test_penalised_fits_agree_with_scikit_learn(n, p, intercept, weighted, model, options, peer):
    x, y, w = sample(n * p, n, p)
    w = w if weighted else None
    ours = fit(x, y, model=model, alpha=0.2, intercept=intercept, weights=w, **options)
    theirs = peer(alpha=0.2, fit_intercept=intercept, tol=1e-14, max_iter=10**6, **options).fit(x, y, w)
    close([ours.intercept or 0, *ours.estimates[intercept:]], [theirs.intercept_, *theirs.coef_], rel=1e-6)
    assert [b == 0 for b in ours.estimates[intercept:]] == list(theirs.coef_ == 0)
    assert ours.sse == sum(w * e**2 for w, e in zip(ours.data.weights or [1] * n, ours.residuals, strict=True))
    assert ours.unique and ours.std_errors[0] is ours.f is ours.df_residual is None


def test_ridge_agrees_with_statsmodels():
    x, y, _ = sample(5, 40, 3)
    theirs = sm.OLS(y, x).fit_regularized(alpha=0.1, L1_wt=0)
    close(fit(x, y, model="ridge", penalty=4, intercept=False).estimates, theirs.params)


def test_the_textbook_scaling_and_its_objective():
    assert fit(HOURS, SCORES, model="ridge", penalty=2).slope == Fraction(190, 28 + 2)
    assert fit(HOURS, SCORES, model="lasso", penalty=380).estimates == (70, 0)
    net = fit(HOURS, SCORES, model="elastic-net", penalty=8, l1_ratio="1/4")
    assert net.slope == Fraction(190 - 1, 28 + 6)
    assert net.objective == "SSE + 2·Σ|β| + 6·Σβ²"
    assert net.objective_value == net.sse + 2 * net.slope + 6 * net.slope**2
    assert fit(HOURS, SCORES, model="elastic-net", alpha=1).objective == "SSE/(2·7) + 0.5·Σ|β| + 0.25·Σβ²"


def test_a_lasso_with_twin_predictors_says_that_it_is_not_unique():
    twins = fit({"a": HOURS, "b": HOURS}, SCORES, model="lasso", penalty=2)
    assert sum(twins.estimates[1:]) == Fraction(189, 28)
    assert not twins.unique and "not unique" in twins.notes[-1]
    assert fit({"a": HOURS, "b": HOURS}, SCORES, model="lasso", penalty=1000).unique
