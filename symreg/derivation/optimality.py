"""Two senses in which least squares is best: least variance, and greatest likelihood."""

from sympy import pi

from symreg.algebra.written import Written, partial, product, sqrt, total
from symreg.derivation.notation import (
    SQUARED_ERRORS,
    X_VARIES,
    E,
    Sxx,
    Var,
    b0,
    b1,
    beta0,
    beta1,
    column,
    exp,
    function,
    ln,
    n,
    recall_line,
    sigma,
    symbol,
    x,
    xbar,
    y,
)
from symreg.derivation.sampling import MODEL, k, weigh_errors
from symreg.derivation.script import Script, assume


def gauss_markov() -> Script:
    c, d, h = column("c"), column("d"), column("h")
    a0, a1, rival, ours = map(symbol, ("u", "v", "thetatilde", "thetahat"))
    script = Script(
        "No other unbiased estimator that is linear in y has a smaller variance than least squares.", *MODEL
    )
    weigh_errors(script)
    script.section("Any other linear unbiased estimator")
    script.define(
        "Two estimators",
        "Estimate any combination of the intercept and the slope, by least squares and by other fixed weights.",
        (ours, a0 * b0 + a1 * b1),
        (rival, total(c * y)),
    )
    script.define(
        "Compare the weights",
        "Name the weights that least squares uses, and the differences from them.",
        (h, a0 / n + (a1 - a0 * xbar) * k),
        (d, c - h),
    )
    script.show(
        "Least squares is linear", "Substitute the mean of y and the slope as weighted sums.", (ours, total(h * y))
    )
    script.show(
        "The other's expectation",
        "Substitute the model; the errors have mean zero.",
        (E(rival), beta0 * total(c) + beta1 * total(c * x)),
    )
    fair = script.suppose(
        "It is unbiased",
        "To be right on average whatever the true coefficients are, its weights must satisfy two conditions.",
        (total(c), a0),
        (total(c * x), a1),
    )
    script.then(
        "The differences are orthogonal",
        "The least-squares weights satisfy the same two conditions, and are themselves a linear function of x.",
        (total(d), 0),
        (total(d * x), 0),
        (total(h * d), 0),
    )
    script.show(
        "Expand the variance",
        "The errors are uncorrelated, so their variances add, each times the square of its weight.",
        (
            Var(rival),
            sigma**2 * total((h + d) ** 2),
            sigma**2 * total(h**2) + 2 * sigma**2 * total(h * d) + sigma**2 * total(d**2),
        ),
    )
    script.show(
        "Least squares is best",
        "The cross term is zero, and the last is a sum of squares that vanishes only if the weights are the same.",
        (Var(rival), Var(ours) + sigma**2 * total(d**2)),
        Var(rival) >= Var(ours),
        using=[fair],
        result=True,
    )
    return script


def likelihood() -> Script:
    sse, ell, whole, estimate = function("SSE"), function("ell"), symbol("L"), symbol("sigmahat")
    error, spread = y - beta0 - beta1 * x, 2 * Written(pi) * sigma**2
    anywhere, best = ell(beta0, beta1, sigma), ell(b0, b1, sigma)
    script = Script(
        "With normal errors, the least-squares line is the line that makes the data most probable.",
        X_VARIES,
        assume("The errors about the true line are independent and normal, with mean zero and variance σ²."),
        assume("The fit is not perfect; otherwise the likelihood grows without bound as σ shrinks."),
    )
    script.section("The likelihood")
    script.define(
        "Multiply the densities",
        "Each y is normal about the line, and independent densities multiply.",
        (whole, product(1 / sqrt(spread) * exp(-(error**2 / (2 * sigma**2))))),
        (anywhere, ln(whole)),
    )
    script.show(
        "Take logarithms",
        "The product becomes a sum, and the logarithm undoes the exponential.",
        (anywhere, total(-(ln(spread) / 2) - error**2 / (2 * sigma**2))),
    )
    script.define(
        "Sum of squared errors", "This is the objective of least squares.", (sse(beta0, beta1), SQUARED_ERRORS)
    )
    script.show(
        "Split the sum",
        "The coefficients appear only through SSE, with a minus sign.",
        (anywhere, -(n / 2 * ln(spread)) - sse(beta0, beta1) / (2 * sigma**2)),
        result=True,
    )
    script.section("Its maximum")
    recall_line(script)
    excess = n * (b0 - beta0 + (b1 - beta1) * xbar) ** 2 + (b1 - beta1) ** 2 * Sxx
    script.show(
        "Least squares maximises it",
        "Whatever σ is, any other line adds two squares to SSE, and so lowers the likelihood.",
        (best - anywhere, (sse(beta0, beta1) - sse(b0, b1)) / (2 * sigma**2), excess / (2 * sigma**2)),
        best - anywhere >= 0,
        result=True,
    )
    script.define(
        "The estimate of σ",
        "The divisor is n, not the n − 2 that makes the variance unbiased.",
        (estimate, sqrt(sse(b0, b1) / n)),
        result=True,
    )
    script.show(
        "It is the best σ",
        "The derivative is positive below that value and negative above it.",
        (partial(best, sigma), -(n / sigma) + sse(b0, b1) / sigma**3, n * (estimate**2 - sigma**2) / sigma**3),
    )
    return script
