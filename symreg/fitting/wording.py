"""What a fit says about itself in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symreg.fitting.result import Fit

_TITLES = {
    "ridge": "ridge regression",
    "lasso": "lasso regression",
    "elastic-net": "elastic net regression",
    "logistic": "logistic regression",
    "exponential": "exponential regression",
    "power": "power regression",
}


def title(fit: "Fit") -> str:
    if fit.model in _TITLES:
        name = _TITLES[fit.model]
    elif fit.degree > 1:
        name = f"polynomial regression of degree {fit.degree}"
    elif len(fit.predictors) > 1:
        name = "multiple linear regression"
    else:
        name = "simple linear regression" if fit.is_line else "linear regression"
    if fit.weights is not None:
        name = f"weighted {name}"
    if not fit.has_intercept:
        name += " without an intercept" if fit.is_curve or fit.likelihood else " through the origin"
    return name.capitalize()


def direction(fit: "Fit") -> str | None:
    if fit.slope is None:
        return None
    x, y = fit.predictors[0], fit.response
    if not fit.slope:
        return f"The slope is zero: the fitted {y} does not change with {x}."
    sign, move = ("positive", "rise") if fit.slope > 0 else ("negative", "fall")
    if fit.likelihood:
        return f"The slope is {sign}: the probability that {y} is 1 {move}s as {x} rises."
    return f"The slope is {sign}: {y} tends to {move} as {x} rises."


def notes(fit: "Fit") -> Iterator[str]:
    if fit.moments:
        pairs = zip(fit.moments.names, fit.moments.readings, strict=True)
        if binary := [name for name, reading in pairs if reading == "binary"]:
            yield f"The floats in {', '.join(binary)} were taken at their exact binary values, not as short decimals."
    if fit.weights is not None and fit.data is not None and (unused := len(fit.data) - fit.n):
        rows = "1 row has" if unused == 1 else f"{unused:,} rows have"
        yield f"{rows} weight 0; such rows count in neither n nor the degrees of freedom."
    if fit.is_curve:
        yield f"The coefficients, sums of squares and R² are those of the fit of ln({fit.response})."
    if fit.likelihood:
        return
    if not fit.has_intercept:
        yield "With no intercept, SST and R² are uncentred: they measure variation about 0, not about the mean."
    if fit.penalty:
        yield "A penalty biases the coefficients, so the usual standard errors and tests do not apply."
        if not fit.unique:
            yield "The solution is not unique: other coefficients give the same fitted values and the same minimum."
    elif fit.sse is None:
        yield "Without Σy², nothing follows about the residuals: no SSE, R² or standard errors."
    elif fit.df_residual == 0:
        yield "There are as many coefficients as points, so the fit is perfect and its error cannot be estimated."
    elif not fit.sst:
        yield f"{fit.response} does not vary, so R² and the tests are undefined."
    elif not fit.sse:
        yield "Every residual is 0, so the t and F statistics are undefined."
