"""Ridge regression: its estimator, the form for one predictor, and its bias."""

from symreg.algebra.written import bracket, partial, total
from symreg.derivation import notation
from symreg.derivation.matrices import ERRORS, epsilon, identity, letter, y, zero
from symreg.derivation.notation import (
    INTERCEPT_MEAN_FORM,
    NORMAL_EQUATIONS,
    SQUARED_ERRORS,
    E,
    Sxx,
    Sxy,
    Var,
    b0,
    b1,
    beta0,
    beta1,
    function,
    n,
    name_deviations,
    p,
    penalty,
    sigma,
    sum_x,
    sum_xx,
    sum_xy,
    symbol,
    x,
    xbar,
    ybar,
)
from symreg.derivation.script import Script, assume

X, beta, b, eye = letter("X", n, p), letter("beta", p), letter("betahat", p), identity(p)
SHIFTED = X.T * X + penalty * eye
ESTIMATOR = SHIFTED**-1 * X.T * y

_PENALISED = assume("The penalty is positive.", penalty > 0)


def ridge() -> Script:
    v, objective = letter("v", p), function("Q")
    script = Script(
        "The coefficients that make SSE plus λ times their sum of squares smallest.",
        _PENALISED,
        assume(
            "In matrix form, y and the p columns of X are centred, which leaves the intercept out of the penalty; "
            "p may exceed n."
        ),
    )
    script.section("In matrix form")
    script.define(
        "The objective",
        "Add to the squared errors a charge for large coefficients.",
        (objective(beta), (y - X * beta).T * (y - X * beta) + penalty * beta.T * beta),
    )
    script.show(
        "Multiply out",
        "The two cross terms are equal numbers, and the penalty joins the quadratic term.",
        (objective(beta), y.T * y - 2 * beta.T * X.T * y + beta.T * SHIFTED * beta),
    )
    script.show(
        "Differentiate",
        "The matrix in the quadratic term is symmetric.",
        (partial(objective(beta), beta), -2 * X.T * y + 2 * SHIFTED * beta),
    )
    normal = script.define(
        "Set to zero",
        "At a minimum the gradient vanishes; a hat marks the vector at which it does.",
        (SHIFTED * b, X.T * y),
    )
    nonzero = script.suppose(
        "Any direction", "To see that the matrix has an inverse, take any vector that is not zero.", v.T * v > 0
    )
    script.show(
        "Positive definite",
        "The form is positive, so the matrix sends no such vector to zero, however collinear the columns of X are.",
        (v.T * SHIFTED * v, (X * v).T * bracket(X * v) + penalty * v.T * v),
        v.T * SHIFTED * v > 0,
        using=[nonzero],
    )
    script.show(
        "The ridge estimator", f"Multiply step {normal} by the inverse.", (b, ESTIMATOR), using=[normal], result=True
    )
    gap = beta - b
    script.show(
        "It is the minimum",
        f"By step {normal} the linear terms cancel, and what is left over is two sums of squares.",
        (objective(beta), objective(b) + (X * gap).T * bracket(X * gap) + penalty * gap.T * gap),
        objective(beta) >= objective(b),
        using=[normal],
    )
    _one_predictor(script)
    return script


def _one_predictor(script: Script) -> None:
    y, objective = notation.y, symbol("Q")
    error, residual = y - beta0 - beta1 * x, y - b0 - b1 * x
    script.section("One predictor, with an intercept")
    script.define("The objective", "Only the slope is penalised.", (objective, SQUARED_ERRORS + penalty * beta1**2))
    script.show(
        "Differentiate",
        "The penalty adds one term to the derivatives of simple regression.",
        (partial(objective, beta0), -2 * total(error)),
        (partial(objective, beta1), -2 * total(x * error) + 2 * penalty * beta1),
    )
    script.define(
        "Set both to zero",
        "At a minimum both derivatives vanish; a hat marks the values at which they do.",
        (-2 * total(residual), 0),
        (-2 * total(x * residual) + 2 * penalty * b1, 0),
    )
    normal = script.then(
        "Split the sums",
        "Divide by 2 and rearrange: these are the normal equations with λ added in one place.",
        NORMAL_EQUATIONS[0],
        (b0 * sum_x + b1 * (sum_xx + penalty), sum_xy),
    )
    name_deviations(script)
    script.show(
        "Eliminate the intercept",
        "Divide the first equation by n, and put the result into the second.",
        (b0, INTERCEPT_MEAN_FORM),
        (b1 * (sum_xx - n * xbar**2 + penalty), sum_xy - n * xbar * ybar),
        using=[normal],
    )
    script.then(
        "The ridge slope",
        "The penalty enlarges the denominator, which shrinks the slope towards zero.",
        (b1, Sxy / (Sxx + penalty)),
        result=True,
    )


def ridge_bias() -> Script:
    inverse = SHIFTED**-1
    script = Script(
        "The ridge estimator is biased unless every true coefficient is zero.",
        _PENALISED,
        assume("The model is right, and the p columns of X are centred.", (y, X * beta + epsilon)),
        assume(ERRORS, (E(epsilon), zero(n)), (E(epsilon * epsilon.T), sigma**2 * identity(n))),
    )
    script.define("The ridge estimator", "The inverse exists for every positive penalty.", (b, ESTIMATOR))
    script.show(
        "Substitute the model",
        "The estimator is a fixed part plus a linear function of the errors.",
        (b, inverse * X.T * X * beta + inverse * X.T * epsilon),
    )
    script.show("Take expectations", "X is fixed and the errors have mean zero.", (E(b), inverse * X.T * X * beta))
    script.show(
        "Add and subtract the penalty",
        "Write XᵀX as the matrix that is inverted less λI, so that the first part cancels.",
        (E(b), inverse * (bracket(SHIFTED) - penalty * eye) * beta, beta - penalty * inverse * beta),
    )
    script.show(
        "The bias",
        "An invertible matrix sends only zero to zero, so there is a bias unless every true coefficient is zero.",
        (E(b) - beta, -penalty * inverse * beta),
        result=True,
    )
    script.show(
        "The covariance matrix",
        "Only the part that is linear in the errors varies.",
        (Var(b), inverse * X.T * E(epsilon * epsilon.T) * X * inverse, sigma**2 * inverse * X.T * X * inverse),
        result=True,
    )
    return script
