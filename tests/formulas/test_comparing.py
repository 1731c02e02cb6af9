import pytest
import sympy

from symreg import InputError, derive, formulas
from symreg.algebra import prove_equal
from symreg.formulas import compare, estimators, formula, i, numeric, total, x, x_bar, y, y_bar


def test_a_formula_in_the_users_own_symbols_is_understood():
    u, v, (k, count) = sympy.IndexedBase("x"), sympy.IndexedBase("y"), sympy.symbols("k n")
    xbar, ybar, beta_1, sxy, sxx = sympy.symbols("xbar ybar beta_1 Sxy sxx")
    over = (k, 1, count)
    assert compare(sympy.Sum((u[k] - xbar) * v[k], over) / sympy.Sum((u[k] - xbar) ** 2, over), "slope")
    assert compare(ybar - beta_1 * xbar, formulas.intercept_sum_form)
    assert compare(sxy / sxx, "slope")
    assert compare(sympy.Sum((sympy.Symbol("beta_0") + beta_1 * u[k] - v[k]) ** 2, over), formulas.sse)


def test_a_changed_sign_is_refuted_by_data_that_shows_it():
    wrong = total((x[i] - x_bar) * (y[i] + y_bar)) / total((x[i] + x_bar) ** 2)
    example = compare(wrong, "slope").counterexample
    xs, ys = example.values["x"], example.values["y"]
    assert len(xs) == 3
    assert example.left == numeric(wrong)(xs, ys) != formulas.slope(xs, ys) == example.right


def test_the_derivation_the_solver_and_the_formulas_agree():
    _, intercept, slope = estimators.solved()
    assert compare(formulas.slope_mean_form, slope) and compare(formulas.slope_sum_form, slope)
    assert compare(formulas.intercept_mean_form, intercept) and compare(formulas.intercept_sum_form, intercept)
    derived = {step.rule: step.equations[0].rhs for step in derive("simple").steps}
    assert prove_equal(derived["The slope in sum form"], slope)
    assert prove_equal(derived["The intercept in sum form"], intercept)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: formula("slop"), "did you mean 'slope'"),
        (lambda: formula("p_f"), "no formula"),
        (lambda: formula("t_critical"), "no formula"),
        (lambda: compare(sympy.Symbol("x") * 2, "slope"), r"write x\[i\]"),
    ],
)
def test_errors_name_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
