import pytest
import sympy
from sympy.abc import a, b, c

from symreg import InputError
from symreg.algebra import column, i, x, y
from symreg.derivation import derive_model
from symreg.formulas import numeric

X = x[i]


@pytest.mark.parametrize(
    "model",
    [
        a,
        a * X + b * X**2,
        a + b / X,
        a - b * sympy.log(X) + c * sympy.sqrt(X),
        a / (1 + X) + b / sympy.sqrt(X),
        a * sympy.sin(X) + b * sympy.cos(2 * sympy.pi * X),
        a * (X - 1) + b * sympy.exp(-X / 3) + X**2,
        a + b * X + c * X * column("z")[i],
        a * 2**X + b * abs(X),
        sympy.Symbol("β₀") + sympy.Symbol("b1") * X,
    ],
    ids=str,
)
def test_every_step_of_a_linear_model_is_verified(model):
    steps = derive_model(model).steps
    assert all(step.verified for step in steps if step.kind == "proof"), [step.how for step in steps]


def test_the_derived_formulas_recover_a_curve_that_fits_exactly():
    xs = [1, 2, 3, 5]
    ys = [3 * value - 2 * value**2 + 7 for value in xs]
    solutions = derive_model(a * X + b * X**2 + 7).results[-2:]
    assert [numeric(equation.rhs)(xs, ys) for equation in solutions] == [3, -2]


@pytest.mark.parametrize(
    ("model", "response", "cause"),
    [
        (a * sympy.exp(b * X), y[i], "not linear in a"),
        (a * X + 2 * b * X, y[i], "tell a and b apart"),
        (a * X + b * sympy.pi * X, y[i], "tell a and b apart"),
        (a + b * X + c * (X + 1), y[i], "linearly dependent"),
        (2 * X, y[i], "no parameter"),
        (a * X, y[i] - a, "left side"),
        (sympy.Symbol("n") * X + a, y[i], "another letter"),
        ("a*x", y[i], "not str"),
    ],
)
def test_other_models_are_refused_with_the_cause(model, response, cause):
    with pytest.raises(InputError, match=cause):
        derive_model(model, response=response)
