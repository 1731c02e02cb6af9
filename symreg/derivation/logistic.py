"""Logistic regression: the likelihood, its derivatives, and Newton's method."""

from sympy import MatrixSymbol

from symreg.algebra.written import Written, matrix, partial, product, total
from symreg.derivation.notation import beta0, beta1, column, exp, ln, symbol, x, y
from symreg.derivation.script import Script, assume

eta, chance, w = column("eta"), column("p"), column("w")
log_likelihood, hessian = symbol("ell"), Written(MatrixSymbol("H", 2, 2))


def logistic() -> Script:
    script = Script(
        "The likelihood of a yes-or-no response, why it has one peak at most, and how Newton's method climbs it.",
        assume("Each y is 0 or 1, and the observations are independent."),
        assume("The x values are not all equal, and no cut in x separates the zeros from the ones, even with ties."),
    )
    _likelihood(script)
    _derivatives(script)
    _newton(script)
    return script


def _likelihood(script: Script) -> None:
    likelihood = symbol("L")
    script.section("The likelihood")
    script.define(
        "The model",
        "The logistic function turns the height of a straight line into the probability that y is 1.",
        (eta, beta0 + beta1 * x),
        (chance, 1 / (1 + exp(-eta))),
    )
    script.show(
        "The log-odds are linear",
        "Subtract from 1, and take the logarithm of the ratio.",
        (1 - chance, 1 / (1 + exp(eta))),
        (ln(chance / (1 - chance)), eta),
    )
    script.define(
        "The likelihood",
        "Each observation contributes the probability of what happened, and independent probabilities multiply.",
        (likelihood, product(chance**y * (1 - chance) ** (1 - y))),
        (log_likelihood, ln(likelihood)),
    )
    script.show(
        "Take logarithms",
        "The product becomes a sum; then gather the terms in y.",
        (
            log_likelihood,
            total(y * ln(chance) + (1 - y) * ln(1 - chance)),
            total(y * ln(chance / (1 - chance)) + ln(1 - chance)),
        ),
    )
    script.show(
        "The log-likelihood",
        "Substitute the log-odds.",
        (log_likelihood, total(y * eta - ln(1 + exp(eta)))),
        result=True,
    )


def _derivatives(script: Script) -> None:
    betas, softplus, u, v = (beta0, beta1), ln(1 + exp(eta)), symbol("u"), symbol("v")
    script.section("The gradient and the Hessian")
    script.show(
        "Chain rule",
        "The derivative of the logarithm is the probability itself, times the derivative of the line.",
        (partial(softplus, beta0), exp(eta) / (1 + exp(eta)), chance),
        (partial(softplus, beta1), x * chance),
    )
    script.show(
        "The gradient",
        "Differentiate term by term; at the maximum both sums are zero, like the normal equations.",
        (partial(log_likelihood, beta0), total(y - chance)),
        (partial(log_likelihood, beta1), total(x * (y - chance))),
        result=True,
    )
    script.define(
        "Weights and Hessian",
        "Name the variance of each response, and the matrix of second derivatives.",
        (w, chance * (1 - chance)),
        (hessian, matrix(*([partial(log_likelihood, a, b) for b in betas] for a in betas))),
    )
    script.show(
        "Differentiate the probability",
        "The slope of the logistic function is that variance, which is positive.",
        (partial(chance, beta0), w),
        (partial(chance, beta1), w * x),
        w > 0,
    )
    script.show(
        "The Hessian",
        "In the gradient only the probabilities depend on the coefficients.",
        (hessian, -matrix([total(w), total(w * x)], [total(w * x), total(w * x**2)])),
        result=True,
    )
    form = matrix([u, v]) * hessian * matrix([u], [v])
    script.show(
        "Concavity",
        "In any direction the curvature is minus a weighted sum of squares.",
        (form, -total(w * (u + v * x) ** 2)),
        form <= 0,
    )
    script.cite(
        "One maximum",
        "The concavity is strict because the x values differ, and without separation it gives exactly one peak.",
        theorem="existence and uniqueness of the logistic maximum-likelihood estimate",
    )


def _newton(script: Script) -> None:
    d0, d1, z = symbol("delta_0"), symbol("delta_1"), column("z")
    script.section("Newton's method")
    script.cite(
        "No closed form",
        "Even for whole-number x, a zero gradient is a polynomial system in the exponentials of the coefficients, "
        "of a degree that grows with the range of x, and in general no formula solves it.",
        theorem="the unsolvability of polynomials of degree five and up by radicals",
    )
    first, second = d0 * total(w) + d1 * total(w * x), d0 * total(w * x) + d1 * total(w * x**2)
    newton = script.define(
        "Newton's step",
        "Add to the coefficients the changes that would make the gradient zero if the Hessian stayed fixed; repeat.",
        (first, total(y - chance)),
        (second, total(x * (y - chance))),
        result=True,
    )
    script.define(
        "The working response",
        "Move from the line by the residual, measured on the scale of the log-odds.",
        (z, eta + (y - chance) / w),
    )
    error = z - (beta0 + d0) - (beta1 + d1) * x
    script.show(
        "Reweighted least squares",
        f"By step {newton}, the new coefficients solve the weighted normal equations for that response.",
        (total(w * error), total(y - chance) - first, 0),
        (total(w * x * error), total(x * (y - chance)) - second, 0),
        using=[newton],
    )
