"""The formulas that the derivation of simple regression proves, as ordinary SymPy expressions in x, y and n."""

from sympy import Eq, Expr

from symreg.algebra import i, mean, x, y
from symreg.algebra.written import Written
from symreg.derivation import notation

beta_0, beta_1 = notation.beta0.expr, notation.beta1.expr
x_bar, y_bar = mean(x[i]), mean(y[i])

_MEANINGS = {notation.xbar.expr: x_bar, notation.ybar.expr: y_bar, notation.b0.expr: beta_0, notation.b1.expr: beta_1}


def _ordinary(written: Written) -> Expr:
    def rebuild(expr: Expr) -> Expr:
        return expr.func(*map(rebuild, expr.args)) if expr.args else _MEANINGS.get(expr, expr)

    return rebuild(written.expr)


sse = _ordinary(notation.SQUARED_ERRORS)
normal_equations = tuple(Eq(*map(_ordinary, sides), evaluate=False) for sides in notation.NORMAL_EQUATIONS)
slope_sum_form = _ordinary(notation.SLOPE_SUM_FORM)
intercept_sum_form = _ordinary(notation.INTERCEPT_SUM_FORM)
slope_mean_form = _ordinary(notation.SLOPE_MEAN_FORM)
intercept_mean_form = _ordinary(notation.INTERCEPT_MEAN_FORM).xreplace({beta_1: slope_mean_form})
