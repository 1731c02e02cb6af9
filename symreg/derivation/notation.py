"""The letters of regression and the textbook's arrangements of its formulas, each stated once.

Names follow SymPy's convention, so that any printer typesets them: xbar is x̄, and betahat_1 is β̂₁.
"""

from collections.abc import Callable
from functools import partial

import sympy

from symreg.algebra import symbols
from symreg.algebra.written import Written, apply, total
from symreg.derivation.script import Script, assume


def symbol(name: str, *, positive: bool = False) -> Written:
    return Written(sympy.Symbol(name, positive=True) if positive else sympy.Symbol(name, real=True))


def column(name: str, *, positive: bool = False) -> Written:
    """The entry of a column for observation i."""
    return Written(symbols.column(name, positive=positive)[symbols.i])


def function(name: str) -> Callable[..., Written]:
    return partial(apply, sympy.Function(name))


exp, ln = partial(apply, sympy.exp), partial(apply, sympy.log)
E, Var, Cov = (partial(apply, kind) for kind in (symbols.Expectation, symbols.Variance, symbols.Covariance))

n, sigma = Written(symbols.n), Written(symbols.sigma)
p = Written(sympy.Symbol("p", integer=True, positive=True))
x, y, yhat, e, epsilon = map(column, ("x", "y", "yhat", "e", "epsilon"))
beta0, beta1, b0, b1 = map(symbol, ("beta_0", "beta_1", "betahat_0", "betahat_1"))
xbar, ybar, Sxx, Sxy, Syy = map(symbol, ("xbar", "ybar", "S_xx", "S_xy", "S_yy"))
SSE, SSR, SST = map(symbol, ("SSE", "SSR", "SST"))
penalty = symbol("lambda", positive=True)

sum_x, sum_y, sum_xy, sum_xx, sum_yy = total(x), total(y), total(x * y), total(x**2), total(y**2)
MEANS = (xbar, sum_x / n), (ybar, sum_y / n)
CROSS_DEVIATIONS, X_DEVIATIONS, Y_DEVIATIONS = (
    total((x - xbar) * (y - ybar)),
    total((x - xbar) ** 2),
    total((y - ybar) ** 2),
)

SQUARED_ERRORS = total((y - beta0 - beta1 * x) ** 2)
NORMAL_EQUATIONS = (n * b0 + b1 * sum_x, sum_y), (b0 * sum_x + b1 * sum_xx, sum_xy)
SLOPE_SUM_FORM = (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2)
INTERCEPT_SUM_FORM = (sum_xx * sum_y - sum_x * sum_xy) / (n * sum_xx - sum_x**2)
SLOPE_MEAN_FORM = CROSS_DEVIATIONS / X_DEVIATIONS
INTERCEPT_MEAN_FORM = ybar - b1 * xbar

X_VARIES = assume("The x values are not all equal.", X_DEVIATIONS > 0)
Y_VARIES = assume("The y values are not all equal.", Y_DEVIATIONS > 0)


def name_deviations(script: Script, *, of_y: bool = False) -> None:
    sums = [(Sxx, X_DEVIATIONS), (Sxy, CROSS_DEVIATIONS), *[(Syy, Y_DEVIATIONS)] * of_y]
    script.define(
        "Means and deviations", "Name the means, and the sums of squares and products about them.", *MEANS, *sums
    )


def recall_line(script: Script, *, of_y: bool = False, residuals: bool = False) -> None:
    """The opening that the results about simple regression share."""
    name_deviations(script, of_y=of_y)
    script.define(
        "The least-squares line",
        "These are the estimates that the derivation of simple linear regression arrives at.",
        (b1, Sxy / Sxx),
        (b0, INTERCEPT_MEAN_FORM),
    )
    if residuals:
        script.define(
            "Fitted values and residuals",
            "A fitted value is the height of the line, and a residual is what the line leaves over.",
            (yhat, b0 + b1 * x),
            (e, y - yhat),
        )
