"""Multiple regression: in matrices for any number of predictors, and in sums for two."""

from sympy import S

from symreg.algebra.written import bracket, partial, total
from symreg.derivation import notation
from symreg.derivation.linear import LinearModel, minimum, normal_equations
from symreg.derivation.matrices import DESIGN, ESTIMATOR, FULL_RANK, X, b, beta, e, gram_inverse, width, y, zero
from symreg.derivation.notation import SSE, column, n, symbol, ybar
from symreg.derivation.script import Script, assume


def multiple() -> Script:
    script = Script("The least-squares coefficients for any n and any number of predictors.", DESIGN, FULL_RANK)
    script.section("The normal equations")
    script.define(
        "Sum of squared errors",
        "A vector's product with itself adds up the squares of its entries.",
        (SSE, (y - X * beta).T * (y - X * beta)),
    )
    script.show(
        "Multiply out",
        "The transpose of a product is the product of the transposes in reverse order.",
        (
            SSE,
            (y.T - beta.T * X.T) * (y - X * beta),
            y.T * y - y.T * X * beta - beta.T * X.T * y + beta.T * X.T * X * beta,
        ),
    )
    script.then(
        "Combine the middle terms",
        "They are single numbers and each is the transpose of the other, so they are equal.",
        (SSE, y.T * y - 2 * beta.T * X.T * y + beta.T * X.T * X * beta),
    )
    script.show(
        "Differentiate",
        "A linear term gives its vector, and a symmetric quadratic term gives twice its matrix times the variable.",
        (partial(SSE, beta), -2 * X.T * y + 2 * X.T * X * beta),
    )
    script.define(
        "Set to zero",
        "At a minimum the gradient vanishes; a hat marks the vector at which it does.",
        (-2 * X.T * y + 2 * X.T * X * b, zero(width)),
    )
    normal = script.then("The normal equations", "Divide by 2 and rearrange.", (X.T * X * b, X.T * y), result=True)
    script.section("The solution")
    script.then(
        "Multiply by the inverse",
        "The inverse exists because the columns of X are independent; multiply both sides by it on the left.",
        (gram_inverse * X.T * X * b, ESTIMATOR),
    )
    script.then("The estimator", "A matrix and its inverse cancel.", (b, ESTIMATOR), result=True)

    script.section("Why it is the minimum")
    script.show(
        "The Hessian", "The second derivative is the same everywhere.", (partial(SSE, beta, beta.T), 2 * X.T * X)
    )
    script.define("Residuals", "Name what the fit leaves over.", (e, y - X * b))
    orthogonal = script.show(
        "Orthogonal residuals",
        "The normal equations say that the residuals are orthogonal to every column of X.",
        (X.T * e, X.T * y - X.T * X * b, zero(width)),
        using=[normal],
    )
    gap = X * (b - beta)
    script.show(
        "Complete the square",
        f"Any other error is the residual plus a gap; step {orthogonal} removes the cross term, leaving squares.",
        (
            SSE,
            (e + gap).T * (e + gap),
            e.T * e + 2 * (b - beta).T * X.T * e + gap.T * bracket(gap),
            e.T * e + gap.T * bracket(gap),
        ),
        SSE >= e.T * e,  # noqa: SIM300
        using=[normal],
    )
    return script


def two_predictors() -> Script:
    x1, x2, y = column("x_1"), column("x_2"), notation.y
    mean1, mean2, S11, S22, S12, S1y, S2y = map(symbol, ("xbar_1", "xbar_2", "S_11", "S_22", "S_12", "S_1y", "S_2y"))
    model = LinearModel([symbol(f"beta_{k}").expr for k in range(3)], [S.One, x1.expr, x2.expr])
    b0, b1, b2 = model.estimates
    determinant = S11 * S22 - S12**2
    script = Script(
        "The formulas for two predictors that can be worked by hand.",
        assume("Neither predictor is constant or a linear function of the other.", determinant > 0),
    )
    normal = normal_equations(script, model, "Square the plane's error at each observation, and add up.")
    script.section("The solution")
    script.define(
        "Means", "Name the three means.", (mean1, total(x1) / n), (mean2, total(x2) / n), (ybar, total(y) / n)
    )
    script.define(
        "Deviations",
        "Name the sums of squares and products about the means.",
        (S11, total((x1 - mean1) ** 2)),
        (S22, total((x2 - mean2) ** 2)),
        (S12, total((x1 - mean1) * (x2 - mean2))),
        (S1y, total((x1 - mean1) * (y - ybar))),
        (S2y, total((x2 - mean2) * (y - ybar))),
    )
    script.show(
        "The intercept",
        "Divide the first normal equation by n.",
        (b0, ybar - b1 * mean1 - b2 * mean2),
        using=[normal],
        result=True,
    )
    script.show(
        "Substitute",
        "Put the intercept into the other two equations, and gather the terms of each slope.",
        *(
            (b1 * (total(u1) - mean1 * total(u)) + b2 * (total(u2) - mean2 * total(u)), total(u * y) - ybar * total(u))
            for u, u1, u2 in ((x1, x1**2, x1 * x2), (x2, x1 * x2, x2**2))
        ),
        using=[normal],
    )
    script.then(
        "Recognise the deviations",
        "Each bracket, and each right side, is a sum about the means multiplied out.",
        (b1 * S11 + b2 * S12, S1y),
        (b1 * S12 + b2 * S22, S2y),
    )
    script.then(
        "Eliminate",
        "Scale the two equations so that one slope has the same multiplier in both, and subtract.",
        (b1 * determinant, S22 * S1y - S12 * S2y),
        (b2 * determinant, S11 * S2y - S12 * S1y),
    )
    script.then(
        "The slopes",
        "Divide by the bracket, which is positive unless the predictors are collinear.",
        (b1, (S22 * S1y - S12 * S2y) / determinant),
        (b2, (S11 * S2y - S12 * S1y) / determinant),
        result=True,
    )
    minimum(script, model, normal)
    return script
