"""Curves that least squares fits as they stand, or after taking logarithms."""

from sympy import S

from symreg.algebra.written import Written
from symreg.derivation.linear import LinearModel, least_squares
from symreg.derivation.notation import b0, beta0, beta1, column, exp, ln, symbol, x, y
from symreg.derivation.script import Script, assume

multiplier = symbol("A")


def polynomial(degree: int = 2) -> Script:
    powers = range(degree + 1)
    return least_squares(
        Script(f"The normal equations for a polynomial of degree {degree}, in sums of powers of x."),
        LinearModel([symbol(f"beta_{k}").expr for k in powers], [x.expr**k for k in powers]),
        "The curve bends in x but is linear in its coefficients, so least squares applies unchanged.",
        f"There are at least {degree + 1} different x values.",
    )


def exponential() -> Script:
    script = Script(
        "An exponential curve is a straight line in x and ln y.", assume("Every y value is positive.", y > 0)
    )
    return _through_logarithms(script, multiplier * exp(beta1 * x), x)


def power() -> Script:
    script = Script(
        "A power curve is a straight line in ln x and ln y.", assume("Every x and y value is positive.", x > 0, y > 0)
    )
    return _through_logarithms(script, multiplier * x**beta1, ln(x))


def _through_logarithms(script: Script, curve: Written, predictor: Written) -> Script:
    height, estimate = column("f"), symbol("Ahat")
    script.section("Straightening the curve")
    script.define(
        "The curve",
        "The multiplier is positive, so it can be written as the exponential of an intercept.",
        (height, curve),
        (multiplier, exp(beta0)),
    )
    script.show(
        "Take logarithms",
        "The logarithm turns a product into a sum and an exponent into a factor, which leaves a straight line.",
        (ln(height), ln(multiplier) + beta1 * predictor, beta0 + beta1 * predictor),
    )
    u, v = x if predictor is x else column("u"), column("v")
    logarithms = [(v, ln(y))] if predictor is x else [(u, predictor), (v, ln(y))]
    script.define("Transform the data", "Take the same logarithms of the observations.", *logarithms)
    least_squares(
        script,
        LinearModel([beta0.expr, beta1.expr], [S.One, u.expr], response=v.expr),
        "Fit a line to them; this measures each error as a ratio, and is not least squares in y itself.",
        "The x values are not all equal.",
    )
    script.section("Back to the original scale")
    script.define(
        "Undo the logarithm",
        "The slope needs no change, and the intercept gives the multiplier.",
        (estimate, exp(b0)),
        result=True,
    )
    return script
