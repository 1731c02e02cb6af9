"""Two variants of the straight line: through the origin, and with weights."""

from sympy import S

from symreg.algebra.written import total
from symreg.derivation.linear import LinearModel, minimum, normal_equations, solve
from symreg.derivation.notation import b0, b1, beta0, beta1, column, e, sum_xx, sum_xy, sum_yy, symbol, x, y, yhat
from symreg.derivation.script import Script, assume


def origin() -> Script:
    model = LinearModel([beta1.expr], [x.expr])
    script = Script("The slope of the best line with no intercept, and why its R² is not the usual one.")
    normal = normal_equations(script, model, "The line has a slope only, so it passes through (0, 0).")
    solve(script, model, normal, "Some x value is not zero.")
    minimum(script, model, normal)
    script.section("What changes without an intercept")
    script.define("Fitted values and residuals", "Name the two parts of each y.", (yhat, b1 * x), (e, y - yhat))
    script.show(
        "Orthogonal to x only",
        "The one normal equation makes the residuals orthogonal to x, but nothing makes them sum to zero.",
        (total(x * e), sum_xy - b1 * sum_xx, 0),
        using=[normal],
    )
    script.then(
        "The uncentred partition",
        "The squares split about zero, not about the mean, which is why R² is uncentred for this model.",
        (sum_yy, total(yhat**2) + 2 * b1 * total(x * e) + total(e**2), total(yhat**2) + total(e**2)),
        result=True,
    )
    return script


def weighted() -> Script:
    w, xw, yw = column("w", positive=True), symbol("xbar_w"), symbol("ybar_w")
    model = LinearModel([beta0.expr, beta1.expr], [S.One, x.expr], weight=w.expr)
    script = Script(
        "The line that makes the weighted sum of squared errors smallest, in sum form and in mean form.",
        assume("The weights are positive; a row of weight zero adds nothing to any sum, and is left out.", w > 0),
    )
    normal = normal_equations(script, model, "Each squared error counts in proportion to its weight.")
    solution = solve(script, model, normal, "The x values are not all equal.")
    script.section("The mean form")
    script.define(
        "Weighted means", "Average with the same weights.", (xw, total(w * x) / total(w)), (yw, total(w * y) / total(w))
    )
    cross, spread = total(w * (x - xw) * (y - yw)), total(w * (x - xw) ** 2)
    script.show(
        "Multiply out",
        "Expand, split the sums, and write the weighted means as sums again.",
        (cross, total(w * x * y) - total(w * x) * total(w * y) / total(w)),
        (spread, total(w * x**2) - total(w * x) ** 2 / total(w)),
    )
    script.show(
        "The estimates in mean form",
        f"Divide above and below by Σw in step {solution}; the intercept comes from the first normal equation.",
        (b1, cross / spread),
        (b0, yw - b1 * xw),
        using=[solution],
        result=True,
    )
    minimum(script, model, normal)
    return script
