"""The theory of multiple regression: the hat matrix, the sums of squares, and the moments of the estimator."""

from symreg.algebra.written import bracket, trace
from symreg.derivation.matrices import (
    DESIGN,
    ERRORS,
    ESTIMATOR,
    FULL_RANK,
    X,
    b,
    beta,
    e,
    epsilon,
    gram_inverse,
    identity,
    letter,
    width,
    y,
    yhat,
    zero,
)
from symreg.derivation.notation import SSE, SSR, SST, E, Var, n, p, sigma, ybar
from symreg.derivation.script import Script, assume

H, eye = letter("H", n, n), identity(n)
HAT = X * gram_inverse * X.T


def _recall_fit(script: Script) -> None:
    script.define(
        "The least-squares fit",
        "These are the estimator of multiple regression, its fitted values and its residuals.",
        (b, ESTIMATOR),
        (yhat, X * b),
        (e, y - yhat),
    )


def hat_matrix() -> Script:
    script = Script("The matrix that turns y into the fitted values is an orthogonal projection.", DESIGN, FULL_RANK)
    _recall_fit(script)
    script.define("The hat matrix", "It depends on X alone.", (H, HAT))
    script.show(
        "It puts the hat on y",
        "Substitute the estimator into the fitted values.",
        (yhat, HAT * y, H * y),
        (e, (eye - H) * y),
    )
    script.show(
        "Symmetric",
        "Transposing reverses the product, and the inverse of the symmetric matrix XᵀX is symmetric.",
        (H.T, X * gram_inverse.T * X.T, HAT, H),
        result=True,
    )
    script.show(
        "Idempotent",
        "In the middle of the product, XᵀX meets its inverse.",
        (H * H, X * gram_inverse * bracket(X.T * X) * gram_inverse * X.T, HAT, H),
        result=True,
    )
    script.show(
        "So is its complement",
        "The matrix that makes the residuals is a projection too, and it sends every column of X to zero.",
        ((eye - H) * (eye - H), eye - 2 * H + H * H, eye - H),
        ((eye - H) * X, X - HAT * X, zero(n, width)),
    )
    script.show(
        "Its trace",
        "A trace does not change when the last factor is moved to the front, so it counts the coefficients.",
        (trace(H), trace(X.T * X * gram_inverse), trace(identity(width)), p + 1),
    )
    return script


def multiple_partition() -> Script:
    ones, u = letter("1", n), letter("u", width)
    script = Script(
        "With an intercept, the variation about the mean splits into an explained and a residual part.",
        DESIGN,
        FULL_RANK,
        assume("The column of ones is a column of X, which the vector u picks out.", (ones, X * u)),
    )
    _recall_fit(script)
    total, explained = y - ybar * ones, yhat - ybar * ones
    script.define(
        "Sums of squares",
        "Measure the data about its mean, the fitted values about that mean, and the residuals.",
        (ybar, 1 / n * ones.T * y),
        (SST, total.T * total),
        (SSR, explained.T * explained),
        (SSE, e.T * e),
    )
    script.show(
        "Orthogonal residuals",
        "XᵀX cancels against its inverse, so the residuals are orthogonal to every column of X.",
        (X.T * e, X.T * y - X.T * X * ESTIMATOR, zero(width)),
    )
    script.show(
        "Two consequences",
        "The fitted values and the column of ones are both combinations of the columns of X.",
        (yhat.T * e, b.T * X.T * e, 0),
        (ones.T * e, u.T * X.T * e, 0),
    )
    script.show(
        "Expand the square",
        "Each deviation from the mean is an explained part plus a residual.",
        (SST, (bracket(explained) + e).T * (bracket(explained) + e), SSR + 2 * (yhat.T * e - ybar * ones.T * e) + SSE),
    )
    script.show("The partition", "Both products in the cross term are zero.", (SST, SSR + SSE), result=True)
    return script


def multiple_covariance() -> Script:
    script = Script(
        "The estimator is unbiased, its covariance matrix is σ²(XᵀX)⁻¹, and the residuals estimate σ².",
        DESIGN,
        FULL_RANK,
        assume("The model is right.", (y, X * beta + epsilon)),
        assume(ERRORS, (E(epsilon), zero(n)), (E(epsilon * epsilon.T), sigma**2 * eye)),
    )
    weights = gram_inverse * X.T
    script.section("The estimator")
    _recall_fit(script)
    script.show(
        "Substitute the model",
        "XᵀX cancels against its inverse, which leaves the true coefficients plus a linear function of the errors.",
        (b, weights * (X * beta + epsilon), beta + weights * epsilon),
    )
    script.show(
        "Unbiased", "X is fixed and the errors have mean zero.", (E(b), beta + weights * E(epsilon), beta), result=True
    )
    script.show(
        "Take out the constants",
        "The covariance matrix is the expected product of the estimator's error with its transpose.",
        (Var(b), E((b - beta) * (b - beta).T), weights * E(epsilon * epsilon.T) * X * gram_inverse),
    )
    script.show(
        "The covariance matrix",
        "The expectation is σ² times the identity, and XᵀX again cancels against an inverse.",
        (Var(b), sigma**2 * weights * X * gram_inverse, sigma**2 * gram_inverse),
        result=True,
    )
    script.section("The error variance")
    script.define(
        "Hat matrix and SSE",
        "Name the projection onto the columns of X, and the residual sum of squares.",
        (H, HAT),
        (SSE, e.T * e),
    )
    script.show(
        "A quadratic form",
        "The residuals depend on the errors alone, through a matrix that is symmetric and idempotent.",
        (e, (eye - H) * epsilon),
        (SSE, epsilon.T * (eye - H) * epsilon),
    )
    script.show(
        "Expected SSE",
        "Only the diagonal terms have an expectation that is not zero, and the trace of H counts the coefficients.",
        (E(SSE), sigma**2 * trace(eye - H), (n - p - 1) * sigma**2),
        result=True,
    )
    return script
