"""What is true of the least-squares line on any data, with no model for the errors."""

from symreg.algebra.written import bracket, sqrt, total
from symreg.derivation.notation import (
    INTERCEPT_MEAN_FORM,
    SSE,
    SSR,
    SST,
    X_VARIES,
    Y_DEVIATIONS,
    Y_VARIES,
    Sxx,
    Sxy,
    Syy,
    b0,
    b1,
    column,
    e,
    n,
    recall_line,
    sum_x,
    sum_xy,
    sum_y,
    sum_yy,
    symbol,
    x,
    xbar,
    y,
    ybar,
    yhat,
)
from symreg.derivation.script import Script, assume

r = symbol("r")


def _centred_residuals(script: Script) -> None:
    script.show(
        "Substitute the intercept",
        "The line and the residuals can be written in deviations from the means.",
        (yhat, ybar + b1 * (x - xbar)),
        (e, bracket(y - ybar) - b1 * (x - xbar)),
    )


def _deviations_cancel(script: Script) -> None:
    script.show(
        "Deviations sum to zero",
        "A sum is n times its mean.",
        (total(x - xbar), sum_x - n * xbar, 0),
        (total(y - ybar), sum_y - n * ybar, 0),
    )


def _name_squares(script: Script) -> None:
    script.define(
        "Sums of squares",
        "Measure the data about its mean, the fitted values about that mean, and the residuals.",
        (SST, Y_DEVIATIONS),
        (SSR, total((yhat - ybar) ** 2)),
        (SSE, total(e**2)),
    )


def _explained(script: Script) -> None:
    script.show(
        "The regression sum of squares",
        "A fitted value differs from the mean by the slope times the deviation of x.",
        (SSR, total((b1 * (x - xbar)) ** 2), b1**2 * Sxx),
    )


def _name_correlation(script: Script) -> None:
    script.define(
        "Correlation", "It is the sum of products, scaled by the spread of both variables.", (r, Sxy / sqrt(Sxx * Syy))
    )


def residuals() -> Script:
    script = Script("The residuals keep no trace of a level or of a linear trend in x.", X_VARIES)
    recall_line(script, residuals=True)
    _centred_residuals(script)
    _deviations_cancel(script)
    script.show(
        "The residuals sum to zero",
        "Split the sum into the two sums of deviations.",
        (total(e), total(y - ybar) - b1 * total(x - xbar), 0),
        result=True,
    )
    script.show(
        "Multiply by the deviations",
        "The slope is exactly the number that makes these two terms cancel.",
        (total((x - xbar) * e), Sxy - b1 * Sxx, 0),
    )
    script.show(
        "Orthogonal to x",
        "Write each x as its deviation plus the mean; both sums have just been shown to be zero.",
        (total(x * e), total((x - xbar) * e) + xbar * total(e), 0),
        result=True,
    )
    script.show(
        "Orthogonal to the fit",
        "The fitted values are a combination of a constant and x.",
        (total(yhat * e), b0 * total(e) + b1 * total(x * e), 0),
        result=True,
    )
    return script


def means() -> Script:
    script = Script("At the mean of x the line predicts the mean of y.", X_VARIES)
    recall_line(script, residuals=True)
    script.show(
        "Evaluate at the mean",
        "Substitute the intercept, and the terms with the slope cancel.",
        (b0 + b1 * xbar, bracket(INTERCEPT_MEAN_FORM) + b1 * xbar, ybar),
        result=True,
    )
    script.show(
        "The mean fitted value",
        "Split the sum and divide by n: the fitted values have the same mean as the data.",
        (total(yhat) / n, (n * b0 + b1 * sum_x) / n, b0 + b1 * xbar, ybar),
    )
    return script


def rescaling() -> Script:
    u, v = column("u"), column("v")
    a, c, d, h, ubar, vbar, Suu, Suv = map(symbol, ("x_0", "y_0", "k", "h", "ubar", "vbar", "S_uu", "S_uv"))
    g0, g1 = symbol("gammahat_0"), symbol("gammahat_1")
    script = Script(
        "Moving the origin leaves the slope alone, and changing the units multiplies it by their ratio.",
        X_VARIES,
        assume("The new units are positive multiples of the old.", h > 0, d > 0),
    )
    recall_line(script)
    script.define(
        "New variables", "Measure each variable from a new origin, in a new unit.", (u, (x - a) / h), (v, (y - c) / d)
    )
    script.define(
        "Their line",
        "Apply the same formulas to the new variables.",
        (ubar, total(u) / n),
        (vbar, total(v) / n),
        (Suu, total((u - ubar) ** 2)),
        (Suv, total((u - ubar) * (v - vbar))),
        (g1, Suv / Suu),
        (g0, vbar - g1 * ubar),
    )
    script.show("The means follow", "Split each sum and divide by n.", (ubar, (xbar - a) / h), (vbar, (ybar - c) / d))
    script.show(
        "The origins cancel",
        "A deviation is a difference, so only the units remain.",
        (u - ubar, (x - xbar) / h),
        (v - vbar, (y - ybar) / d),
    )
    script.show("Take out the units", "They are the same in every term.", (Suu, Sxx / h**2), (Suv, Sxy / (h * d)))
    script.show(
        "The new coefficients",
        "Divide for the slope; the intercept is the old line's height at the new origin, in the new terms.",
        (g1, h / d * b1),
        (g0, (b0 + b1 * a - c) / d),
        result=True,
    )
    script.suppose("Centring", "Put the origin at the means, and keep the units.", (a, xbar), (c, ybar), (h, 1), (d, 1))
    script.then(
        "The centred line", "The slope is unchanged and the intercept vanishes.", (g1, b1), (g0, 0), result=True
    )
    return script


def partition() -> Script:
    script = Script("The variation of y about its mean splits into an explained part and a residual part.", X_VARIES)
    recall_line(script, residuals=True)
    _name_squares(script)
    cross = total((yhat - ybar) * e)
    script.show(
        "Add and subtract the fit",
        "Each deviation from the mean is an explained part plus a residual.",
        (SST, total((bracket(yhat - ybar) + e) ** 2)),
    )
    script.then(
        "Expand the square",
        "Multiply out and split the sum.",
        (SST, total((yhat - ybar) ** 2) + 2 * cross + total(e**2)),
    )
    _centred_residuals(script)
    script.show(
        "The cross term vanishes",
        "The slope is exactly the number that makes the bracket zero.",
        (cross, b1 * total((x - xbar) * e), b1 * (Sxy - b1 * Sxx), 0),
    )
    script.then("The partition", "Only the two sums of squares remain.", (SST, SSR + SSE), result=True)
    return script


def sse_shortcut() -> Script:
    script = Script("The residual sum of squares, without computing a single residual.", X_VARIES)
    recall_line(script, of_y=True, residuals=True)
    script.define("Residual sum of squares", "Square the residuals and add them up.", (SSE, total(e**2)))
    _centred_residuals(script)
    script.show(
        "Expand the square",
        "Multiply out, split the sum, and take the slope outside.",
        (SSE, total((bracket(y - ybar) - b1 * (x - xbar)) ** 2), Syy - 2 * b1 * Sxy + b1**2 * Sxx),
    )
    script.show(
        "The shortcut",
        "Substituting for one factor of the slope makes the last term half the middle one.",
        (SSE, Syy - b1 * Sxy, Syy - Sxy**2 / Sxx),
        result=True,
    )
    script.show(
        "In raw sums",
        "Multiply out the deviations, and recognise the intercept.",
        (SSE, sum_yy - ybar * sum_y - b1 * (sum_xy - xbar * sum_y), sum_yy - b0 * sum_y - b1 * sum_xy),
        result=True,
    )
    return script


def correlation() -> Script:
    sx, sy = symbol("s_x"), symbol("s_y")
    script = Script(
        "The slope is the correlation, converted from standard deviations to the units of the data.",
        X_VARIES,
        Y_VARIES,
        assume("So there are at least two observations.", n > 1),
    )
    recall_line(script, of_y=True)
    _name_correlation(script)
    script.define(
        "Standard deviations",
        "Each is the root of a sample variance.",
        (sx, sqrt(Sxx / (n - 1))),
        (sy, sqrt(Syy / (n - 1))),
    )
    script.show(
        "Their ratio", "The divisor cancels, so dividing by n would give the same.", (sy / sx, sqrt(Syy) / sqrt(Sxx))
    )
    script.show(
        "Multiply by r",
        "The roots for y cancel, and the two roots for x multiply.",
        (r * (sy / sx), Sxy / (sqrt(Sxx) * sqrt(Syy)) * (sqrt(Syy) / sqrt(Sxx)), Sxy / Sxx),
    )
    script.show(
        "The slope", "That ratio is the slope, which therefore has the sign of r.", (b1, r * (sy / sx)), result=True
    )
    return script


def r_squared() -> Script:
    share = symbol("R") ** 2
    script = Script(
        "For a straight line, the share of variation explained is the square of the correlation.", X_VARIES, Y_VARIES
    )
    recall_line(script, of_y=True, residuals=True)
    _name_squares(script)
    _name_correlation(script)
    named = script.define("Coefficient of determination", "It is the explained share of the total.", (share, SSR / SST))
    _explained(script)
    script.show(
        "Substitute the slope", "One factor of the denominator cancels.", (SSR, (Sxy / Sxx) ** 2 * Sxx, Sxy**2 / Sxx)
    )
    script.show(
        "Divide by the total",
        "The total sum of squares is the sum of squared deviations of y, and the quotient is a square.",
        (SSR / SST, Sxy**2 / (Sxx * Syy), (Sxy / sqrt(Sxx * Syy)) ** 2),
    )
    script.show("The two agree", "The bracket is the correlation.", (share, r**2), using=[named], result=True)
    return script


def t_squared() -> Script:
    mse, s, t, f = map(symbol, ("MSE", "s", "t", "F"))
    script = Script(
        "The t test of the slope and the F test of the regression are one test.",
        X_VARIES,
        assume("There are more than two observations, and the fit is not perfect.", n > 2, SSE > 0),
    )
    recall_line(script, residuals=True)
    _name_squares(script)
    script.define(
        "Residual variance",
        "Two coefficients were estimated, which leaves n − 2 degrees of freedom.",
        (mse, SSE / (n - 2)),
        (s, sqrt(mse)),
    )
    script.define(
        "The two statistics",
        "One is the slope over its standard error; the other compares mean squares, with one degree of freedom above.",
        (t, b1 / (s / sqrt(Sxx))),
        (f, SSR / mse),
    )
    _explained(script)
    script.show("Square t", "Squaring removes both roots.", (t**2, b1**2 / (mse / Sxx), b1**2 * Sxx / mse))
    script.show("The two agree", "The numerator is the regression sum of squares.", (t**2, SSR / mse, f), result=True)
    return script
