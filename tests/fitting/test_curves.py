import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from symreg import InputError, fit
from symreg.fitting.numbers import decimal
from symreg.formulas.reals import log


@pytest.mark.parametrize("model", ["exponential", "power"])
@pytest.mark.parametrize(("p", "weighted"), [(1, False), (1, True), (2, False)])
def test_agrees_with_peers_on_the_logarithms(model, p, weighted):
    rng = np.random.default_rng(p)
    x, y, w = rng.uniform(1, 9, (20, p)), rng.lognormal(size=20), rng.uniform(1, 2, 20) if weighted else np.ones(20)
    matrix = sm.add_constant(np.log(x) if model == "power" else x)
    ours, theirs = fit(x, y, model=model, weights=w if weighted else None), sm.WLS(np.log(y), matrix, w).fit()
    at, row = ours.prediction(x[0]), theirs.get_prediction(matrix[:1], weights=1.0).summary_frame().iloc[0]
    for mine, expected in [
        (ours.estimates[1:], LinearRegression().fit(matrix[:, 1:], np.log(y), w).coef_),
        (
            [(c.estimate, c.std_error, c.p_value) for c in ours.coefficients],
            np.c_[theirs.params, theirs.bse, theirs.pvalues],
        ),
        ([ours.r_squared, ours.f, ours.multiplier], [theirs.rsquared, theirs.fvalue, np.exp(theirs.params[0])]),
        ([at.value, *at.confidence, *at.interval], np.exp(row.iloc[[0, 2, 3, 4, 5]])),
    ]:
        np.testing.assert_allclose(np.array(mine, float), expected, rtol=1e-8)


def test_perfect_curves():
    doubling = fit([0, 1, 2, 3], [3, 6, 12, 24], model="exponential")
    assert decimal(doubling.slope, 200) == decimal(log(2), 200)
    assert (doubling.multiplier, doubling.growth, doubling.predict(10), doubling.sse) == (3, 2, 3072, 0)
    assert doubling.f is doubling.coefficients[1].t is None
    square = fit([1, 2, 3], [5, 20, 45], model="power")
    assert (square.multiplier, square.slope, square.r_squared) == (5, 2, 1)


@pytest.mark.parametrize(
    ("x", "y", "model", "message"),
    [
        ([1, 2, 3], [1, 0, 2], "exponential", "y, row 2: 0 has no logarithm"),
        ([1, 2, -3], [1, 2, 3], "power", "x, row 3: -3 has no logarithm"),
        ([2, 2, 2], [1, 2, 3], "power", r"ln\(x\) is constant"),
        ([[1, 1], [2, 4], [3, 9], [5, 25]], [1, 2, 3, 4], "power", r"ln\(x2\) = 2\.0*·ln\(x1\)"),
    ],
)
def test_refusals(x, y, model, message):
    with pytest.raises(InputError, match=message):
        fit(x, y, model=model)
