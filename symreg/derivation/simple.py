"""Simple linear regression, with no Σ step skipped."""

from sympy import MatrixSymbol

from symreg.algebra.written import Written, determinant, matrix, partial, total
from symreg.derivation.notation import (
    INTERCEPT_MEAN_FORM,
    INTERCEPT_SUM_FORM,
    MEANS,
    NORMAL_EQUATIONS,
    SLOPE_MEAN_FORM,
    SLOPE_SUM_FORM,
    SQUARED_ERRORS,
    X_VARIES,
    Sxx,
    Sxy,
    b0,
    b1,
    beta0,
    beta1,
    column,
    e,
    function,
    n,
    name_deviations,
    sum_x,
    sum_xx,
    sum_xy,
    sum_y,
    x,
    xbar,
    y,
    ybar,
)
from symreg.derivation.script import Script, assume

sse = function("SSE")


def simple() -> Script:
    script = Script(
        "The intercept and the slope of the line that makes the sum of squared errors smallest, for any n.",
        assume(
            "There are n pairs of numbers (x, y). Every sum runs over all of them, and a bar marks a mean.", MEANS[0]
        ),
        X_VARIES,
    )
    normal = _normal_equations(script)
    intercept, slope = _solve(script, normal)
    _mean_form(script, intercept, slope)
    _minimum(script, normal)
    return script


def _normal_equations(script: Script) -> int:
    error, residual = y - beta0 - beta1 * x, y - b0 - b1 * x
    by_intercept, by_slope = partial(sse(beta0, beta1), beta0), partial(sse(beta0, beta1), beta1)
    inner0, inner1 = (Written(error.expr.diff(beta.expr)) for beta in (beta0, beta1))

    script.section("The normal equations")
    script.define(
        "Sum of squared errors",
        "A line misses each point by a vertical distance; square these errors and add them up.",
        (sse(beta0, beta1), SQUARED_ERRORS),
    )
    script.show(
        "Differentiate term by term",
        "The derivative of a sum is the sum of the derivatives.",
        (by_intercept, total(partial(error**2, beta0))),
        (by_slope, total(partial(error**2, beta1))),
    )
    script.then(
        "Chain rule",
        "The derivative of a square is twice the bracket times the derivative of the bracket.",
        (by_intercept, total(2 * error * inner0)),
        (by_slope, total(2 * error * inner1)),
    )
    script.then(
        "Take out the constant",
        "The factor −2 is the same in every term, so it moves outside the sum.",
        (by_intercept, -2 * total(error)),
        (by_slope, -2 * total(x * error)),
    )
    script.define(
        "Set both to zero",
        "At a minimum both derivatives vanish; a hat marks the values at which they do.",
        (-2 * total(residual), 0),
        (-2 * total(x * residual), 0),
    )
    script.then(
        "Divide and multiply out",
        "Divide each equation by −2, and multiply out the bracket in the second.",
        (total(residual), 0),
        (total(x * y - b0 * x - b1 * x**2), 0),
    )
    script.then(
        "Split the sums",
        "A sum of differences is the difference of the sums.",
        (sum_y - total(b0) - total(b1 * x), 0),
        (sum_xy - total(b0 * x) - total(b1 * x**2), 0),
    )
    script.then(
        "Take out the constants",
        "The coefficients do not depend on i, and adding a constant n times multiplies it by n.",
        (sum_y - n * b0 - b1 * sum_x, 0),
        (sum_xy - b0 * sum_x - b1 * sum_xx, 0),
    )
    return script.then(
        "The normal equations",
        "Moving the unknowns to one side leaves two linear equations in the intercept and the slope.",
        *NORMAL_EQUATIONS,
        result=True,
    )


def _solve(script: Script, normal: int) -> tuple[int, int]:
    script.section("The sum form")
    intercept = script.then(
        "Solve for the intercept",
        "Rearrange the first normal equation and divide by n.",
        (b0, (sum_y - b1 * sum_x) / n),
    )
    script.show(
        "Substitute",
        "Put this intercept into the second normal equation.",
        ((sum_y - b1 * sum_x) / n * sum_x + b1 * sum_xx, sum_xy),
        using=[normal],
    )
    script.then(
        "Clear the fraction",
        "Multiply both sides by n, and multiply out.",
        (sum_x * sum_y - b1 * sum_x**2 + n * b1 * sum_xx, n * sum_xy),
    )
    script.then(
        "Collect terms",
        "Keep the terms with the slope on the left, and move the other to the right.",
        (b1 * (n * sum_xx - sum_x**2), n * sum_xy - sum_x * sum_y),
    )
    slope = script.then(
        "The slope in sum form",
        "Divide by the bracket; the next part shows that it is n times the sum that is assumed positive.",
        (b1, SLOPE_SUM_FORM),
        result=True,
    )
    script.show(
        "The intercept in sum form",
        f"Put the slope into step {intercept}; over a common denominator the terms in (Σx)²Σy cancel, and then n does.",
        (b0, INTERCEPT_SUM_FORM),
        using=[intercept, slope],
        result=True,
    )
    return intercept, slope


def _mean_form(script: Script, intercept: int, slope: int) -> None:
    script.section("The mean form, and why the two agree")
    name_deviations(script)
    script.show(
        "Multiply out",
        "Expand the square and the product inside the sums.",
        (Sxx, total(x**2 - 2 * xbar * x + xbar**2)),
        (Sxy, total(x * y - xbar * y - ybar * x + xbar * ybar)),
    )
    script.then(
        "Split the sums",
        "The means do not depend on i, so they move outside, and a constant term is counted n times.",
        (Sxx, sum_xx - 2 * xbar * sum_x + n * xbar**2),
        (Sxy, sum_xy - xbar * sum_y - ybar * sum_x + n * xbar * ybar),
    )
    script.then(
        "Write sums as means",
        "A sum is n times its mean, so the later terms are all alike and combine.",
        (Sxx, sum_xx - 2 * n * xbar**2 + n * xbar**2, sum_xx - n * xbar**2),
        (Sxy, sum_xy - n * xbar * ybar - n * xbar * ybar + n * xbar * ybar, sum_xy - n * xbar * ybar),
    )
    script.then(
        "Write means as sums",
        "Replace each mean by its sum over n, and multiply through by n.",
        (n * Sxx, n * sum_xx - sum_x**2),
        (n * Sxy, n * sum_xy - sum_x * sum_y),
    )
    script.then(
        "The two forms agree",
        "These are the denominator and the numerator of the sum form, and n cancels.",
        (SLOPE_SUM_FORM, n * Sxy / (n * Sxx), Sxy / Sxx),
    )
    script.show(
        "The estimates in mean form",
        f"The slope is step {slope} in these terms, and the intercept is step {intercept} divided out.",
        (b1, SLOPE_MEAN_FORM),
        (b0, INTERCEPT_MEAN_FORM),
        using=[intercept, slope],
        result=True,
    )


def _minimum(script: Script, normal: int) -> None:
    hessian, objective, betas = Written(MatrixSymbol("H", 2, 2)), sse(beta0, beta1), (beta0, beta1)
    d, height = column("d"), b0 - beta0 + (b1 - beta1) * xbar

    script.section("Why it is the minimum")
    script.define(
        "The Hessian",
        "The second derivatives say how the surface curves.",
        (hessian, matrix(*([partial(objective, u, v) for v in betas] for u in betas))),
    )
    script.show(
        "Differentiate again",
        "The second derivatives do not depend on the coefficients, so the curvature is the same everywhere.",
        (hessian, matrix([2 * n, 2 * sum_x], [2 * sum_x, 2 * sum_xx])),
    )
    script.then(
        "Positive definite",
        "The corner entry 2n is positive, and so is the determinant, exactly when the x values differ.",
        (determinant(hessian), 4 * (n * sum_xx - sum_x**2), 4 * n * Sxx),
        determinant(hessian) > 0,
    )
    script.define(
        "Any other line",
        "To see the minimum directly, split another line's error into the residual and the gap between the lines.",
        (e, y - b0 - b1 * x),
        (d, b0 - beta0 + (b1 - beta1) * x),
    )
    script.show(
        "Expand the square",
        "The other line's error at each point is the residual plus the gap.",
        (objective, total((e + d) ** 2), total(e**2) + 2 * total(e * d) + total(d**2)),
    )
    script.show(
        "The cross term vanishes",
        f"The normal equations of step {normal} say that both of these sums are zero.",
        (total(e * d), (b0 - beta0) * total(e) + (b1 - beta1) * total(x * e), 0),
        using=[normal],
    )
    script.then(
        "No line does better",
        "What remains is two squares, and both are zero only for the least-squares line itself.",
        (objective, sse(b0, b1) + total(d**2), sse(b0, b1) + n * height**2 + (b1 - beta1) ** 2 * Sxx),
        objective >= sse(b0, b1),
    )
