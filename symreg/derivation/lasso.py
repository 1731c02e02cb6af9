"""The lasso and the elastic net, one coefficient at a time."""

from sympy import Symbol, true

from symreg.algebra import symbols
from symreg.algebra.written import Written, cases, partial, total
from symreg.derivation.notation import beta0, column, e, function, p, penalty, symbol, y
from symreg.derivation.script import Script, assume

_j, _k = (Symbol(name, integer=True, positive=True) for name in "jk")
xj, xk = (Written(symbols.x[symbols.i, index]) for index in (_j, _k))
betaj, betak = (Written(symbols.column("beta")[index]) for index in (_j, _k))
r, rho, z, trial, best = column("r"), symbol("rho_j"), symbol("z_j"), symbol("b"), symbol("bhat")
q, soft = function("q"), function("S")


def lasso() -> Script:
    script = Script(
        "The coefficients that make SSE plus λ times their total size smallest, and why some are exactly zero.",
        assume("The penalty is positive, and the intercept is not penalised.", penalty > 0),
        assume("No predictor is zero at every observation.", total(xj**2) > 0),
    )
    return _derive(script, penalty, None)


def elastic_net() -> Script:
    l1, l2 = symbol("lambda_1", positive=True), symbol("lambda_2", positive=True)
    script = Script(
        "The lasso's penalty and ridge's together: coefficients are thresholded, and then shrunk.",
        assume(
            "The intercept is not penalised. A penalty λ with a share R for the lasso has the parts λR and λ(1 − R), "
            "and both are positive.",
            l1 > 0,
            l2 > 0,
        ),
    )
    return _derive(script, l1, l2)


def _derive(script: Script, l1: Written, l2: Written | None) -> Script:
    def charged(loss: Written, size: Written, square: Written) -> Written:
        return loss + l1 * size + l2 * square if l2 else loss + l1 * size

    objective, curvature = symbol("Q"), z + l2 if l2 else z
    script.section("One coefficient at a time")
    script.define(
        "The objective",
        "Add to the squared errors a charge for the size of each of the p coefficients.",
        (e, y - beta0 - total(betak * xk, _k, p.expr)),
        (objective, charged(total(e**2), total(abs(betak), _k, p.expr), total(betak**2, _k, p.expr))),
    )
    script.show(
        "The intercept",
        "It is not penalised, so at the minimum the residuals sum to zero, as in least squares.",
        (partial(objective, beta0), -2 * total(e)),
    )
    script.define(
        "Hold the others fixed",
        "Take predictor j out of the fit, and keep the part of the objective that a trial coefficient for it changes.",
        (r, e + betaj * xj),
        (q(trial), charged(total((r - trial * xj) ** 2), abs(trial), trial**2)),
    )
    script.define(
        "Two sums",
        "Name the predictor's product with those partial residuals, and with itself.",
        (rho, total(xj * r)),
        (z, total(xj**2)),
    )
    script.show(
        "Expand the square",
        "What is left is a parabola plus an absolute value, which has a corner at zero.",
        (q(trial), total(r**2) - 2 * rho * trial + curvature * trial**2 + l1 * abs(trial)),
    )
    _threshold(script, l1, curvature)
    _conditions(script, l1, l2, curvature)
    return script


def _threshold(script: Script, l1: Written, curvature: Written) -> None:
    u, gamma, half = symbol("u"), symbol("gamma"), l1 / 2
    script.section("Soft thresholding")
    script.define(
        "The threshold function",
        "It moves a number towards zero by a fixed amount, and stops at zero.",
        (soft(u, gamma), cases((u - gamma, u > gamma), (u + gamma, u < -gamma), (0, true))),
    )
    script.define(
        "The coordinate update",
        "The three cases below prove that this is the best value for the coefficient.",
        (best, soft(rho, half) / curvature),
        result=True,
    )
    excess, pull = q(trial) - q(best), curvature * (trial - best) ** 2
    for side, case, shifted, corner in (
        ("positive", rho > half, rho - half, abs(trial) - trial),
        ("negative", rho < -half, rho + half, abs(trial) + trial),
    ):
        script.suppose(f"A {side} coefficient", f"Suppose that the product is {side} and beyond the threshold.", case)
        script.then(
            "Complete the square",
            f"The update is {side}, and any other value adds a square and a term that cannot be negative.",
            (best, shifted / curvature),
            (excess, pull + l1 * corner),
            excess >= 0,
        )
    script.suppose(
        "A zero coefficient", "In the remaining case the product lies within the threshold.", rho >= -half, rho <= half
    )
    script.then(
        "The corner wins",
        "No bracket here can be negative, so nothing improves on a coefficient of exactly zero.",
        (best, 0),
        (excess, curvature * trial**2 + (half - rho) * (abs(trial) + trial) + (half + rho) * (abs(trial) - trial)),
        excess >= 0,
    )


def _conditions(script: Script, l1: Written, l2: Written | None, curvature: Written) -> None:
    g, half = symbol("g_j"), l1 / 2
    pull = 2 * total(xj * e) - 2 * l2 * betaj if l2 else 2 * total(xj * e)
    script.section("The optimality conditions")
    script.define(
        "The pull on a coefficient",
        "This is how fast the smooth part of the objective falls as the coefficient grows.",
        (g, pull),
    )
    script.show(
        "In terms of the two sums",
        "Put the predictor back into the partial residuals.",
        (g, 2 * (rho - curvature * betaj)),
    )
    for side, shifted, value in ("positive", rho - half, l1), ("negative", rho + half, -l1):
        script.suppose(
            f"Settled and {side}",
            f"Suppose that the coefficient equals its own update, and is {side}.",
            (betaj, shifted / curvature),
        )
        script.then("The pull balances the penalty", "Substitute, and the product cancels.", (g, value), result=True)
    script.suppose(
        "Settled at zero",
        "Suppose that the coefficient and its update are both zero.",
        (betaj, 0),
        rho >= -half,
        rho <= half,
    )
    script.then(
        "The pull is too weak",
        "It is twice the product, which lies within the threshold.",
        g >= -l1,
        g <= l1,
        result=True,
    )
    script.cite(
        "These conditions suffice",
        "The objective is convex and each corner involves one coefficient, so a point that no update moves is best.",
        theorem="the subgradient condition for a convex function",
    )
