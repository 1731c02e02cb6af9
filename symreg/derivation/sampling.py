"""How the least-squares line varies from sample to sample, when only the errors are random."""

from symreg.algebra import symbols
from symreg.algebra.written import Written, bracket, total
from symreg.derivation.notation import (
    SSE,
    X_VARIES,
    Cov,
    E,
    Sxx,
    Var,
    b0,
    b1,
    beta0,
    beta1,
    column,
    e,
    epsilon,
    n,
    recall_line,
    sigma,
    symbol,
    x,
    xbar,
    y,
    ybar,
)
from symreg.derivation.script import Script, assume

k, mean_error = column("k"), symbol("epsilonbar")

MODEL = (
    X_VARIES,
    assume("The true relation is a straight line, and the x values are fixed.", (y, beta0 + beta1 * x + epsilon)),
    assume("The errors are uncorrelated, with mean zero and one variance.", (E(epsilon), 0), (Var(epsilon), sigma**2)),
)


def weigh_errors(script: Script) -> None:
    """Write both estimators as the truth plus a weighted sum of the errors."""
    script.section("The estimators in terms of the errors")
    recall_line(script)
    script.define(
        "Weights",
        "Name a weight for each observation, which depends on x alone, and the mean of the errors.",
        (k, (x - xbar) / Sxx),
        (mean_error, total(epsilon) / n),
    )
    script.show(
        "Three sums of the weights",
        "The deviations of x sum to zero, so multiplying them by x is the same as squaring them.",
        (total(k), 0),
        (total(k * x), 1),
        (total(k**2), 1 / Sxx),
    )
    script.show(
        "The slope is linear in y",
        "The mean of y drops out because the weights sum to zero.",
        (b1, total(k * (y - ybar)), total(k * y)),
    )
    script.show(
        "Substitute the model",
        "By the sums of the weights, the slope is the true slope plus a weighted sum of the errors.",
        (b1, beta0 * total(k) + beta1 * total(k * x) + total(k * epsilon), beta1 + total(k * epsilon)),
    )
    script.show(
        "The intercept likewise",
        "Average the model over the observations, and substitute.",
        (ybar, beta0 + beta1 * xbar + mean_error),
        (b0, beta0 + mean_error - (b1 - beta1) * xbar),
    )


def _building_blocks(script: Script, *, result: bool = False) -> None:
    script.section("Variances")
    script.show(
        "The variance of the slope",
        "The errors are uncorrelated, so their variances add, each times the square of its weight.",
        (Var(b1), total(k**2 * Var(epsilon)), sigma**2 * total(k**2), sigma**2 / Sxx),
        result=result,
    )
    script.show(
        "The mean of y",
        "It weighs every error by 1/n, and the slope's weights sum to zero, so the two are uncorrelated.",
        (Var(ybar), sigma**2 / n),
        (Cov(ybar, b1), sigma**2 / n * total(k), 0),
    )


def unbiased() -> Script:
    script = Script("On average over samples, the estimates equal the true intercept and slope.", *MODEL)
    weigh_errors(script)
    script.section("Expectations")
    script.show(
        "The slope is unbiased",
        "The weights are fixed and every error has mean zero.",
        (E(b1), beta1 + total(k * E(epsilon)), beta1),
        result=True,
    )
    script.show(
        "The intercept is unbiased",
        "The mean error and the slope's error both have expectation zero.",
        (E(b0), beta0 + E(mean_error) - (E(b1) - beta1) * xbar, beta0),
        result=True,
    )
    return script


def variances() -> Script:
    script = Script("The formulas behind the standard errors of the intercept and the slope.", *MODEL)
    weigh_errors(script)
    _building_blocks(script, result=True)
    script.show(
        "The variance of the intercept",
        "Expand the variance of a difference; the covariance is zero.",
        (Var(b0), Var(ybar) - 2 * xbar * Cov(ybar, b1) + xbar**2 * Var(b1), sigma**2 * (1 / n + xbar**2 / Sxx)),
        result=True,
    )
    script.show(
        "Their covariance",
        "Covariance is linear in each argument.",
        (Cov(b0, b1), Cov(ybar, b1) - xbar * Var(b1), -(sigma**2 * xbar / Sxx)),
        result=True,
    )
    return script


def error_variance() -> Script:
    script = Script(
        "Why SSE is divided by n − 2 to estimate the variance of the errors.",
        *MODEL,
        assume("There are more than two observations.", n > 2),
    )
    weigh_errors(script)
    spread, miss = total((epsilon - mean_error) ** 2), b1 - beta1
    script.section("The residual sum of squares")
    script.define("Residuals", "Name the residuals and their sum of squares.", (e, y - b0 - b1 * x), (SSE, total(e**2)))
    script.show(
        "Substitute the model",
        "The true line cancels, and only errors remain.",
        (e, bracket(epsilon - mean_error) - miss * (x - xbar)),
    )
    script.show(
        "Expand the square",
        "The sum in the middle term is the slope's error times the sum of squares of x, so the last two terms combine.",
        (SSE, spread - 2 * miss * total((x - xbar) * epsilon) + miss**2 * Sxx, spread - miss**2 * Sxx),
    )
    script.show(
        "The first expectation",
        "Each squared error has expectation σ², and their squared mean has σ²/n.",
        (E(spread), total(E(epsilon**2)) - n * E(mean_error**2), (n - 1) * sigma**2),
    )
    script.show(
        "The second expectation",
        "The expected square of the slope's error is its variance.",
        (E(miss**2 * Sxx), sigma**2 * Sxx * total(k**2), sigma**2),
    )
    script.show(
        "Subtract",
        "Each estimated coefficient has absorbed one error's worth of variance.",
        (E(SSE), (n - 1) * sigma**2 - sigma**2, (n - 2) * sigma**2),
        result=True,
    )
    script.show("An unbiased estimate", "Divide by the degrees of freedom.", (E(SSE / (n - 2)), sigma**2), result=True)
    return script


def prediction() -> Script:
    x0, y0, fitted, new_error = symbol("x_0"), symbol("y_0"), symbol("yhat_0"), Written(symbols.new_epsilon)
    script = Script(
        "Why a prediction interval is wider than a confidence interval, and why both widen away from the mean of x.",
        *MODEL,
        assume("A new observation has an error of the same kind, uncorrelated with the others."),
    )
    weigh_errors(script)
    _building_blocks(script)
    script.section("At a new value of x")
    script.define(
        "Fitted and new values",
        "Name the height of the fitted line there, and an observation yet to be made.",
        (fitted, b0 + b1 * x0),
        (y0, beta0 + beta1 * x0 + new_error),
    )
    script.show(
        "Measure from the mean",
        "Substitute the intercept; the fitted value is unbiased because both estimates are.",
        (fitted, ybar + b1 * (x0 - xbar)),
        (E(fitted), beta0 + beta1 * x0),
    )
    script.show(
        "The mean response",
        "The two parts are uncorrelated, so their variances add.",
        (Var(fitted), Var(ybar) + (x0 - xbar) ** 2 * Var(b1), sigma**2 * (1 / n + (x0 - xbar) ** 2 / Sxx)),
        result=True,
    )
    script.show(
        "A new observation",
        "Its own error played no part in the fit, and adds σ² however large the sample is.",
        (Var(y0 - fitted), Var(new_error) + Var(fitted), sigma**2 * (1 + 1 / n + (x0 - xbar) ** 2 / Sxx)),
        result=True,
    )
    return script
