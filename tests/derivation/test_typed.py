import pytest
import sympy
from sympy.abc import a, b, c, e

from symreg import InputError, LimitError, derive
from symreg.algebra import column, i, x, y
from symreg.derivation import derive_model

X, Y, T = x[i], y[i], column("t")[i]
beta_0, beta_1, b_1, b_2 = sympy.symbols("beta_0 beta_1 b_1 b_2")


@pytest.mark.parametrize(
    ("text", "response", "model"),
    [
        ("y = a*x + b*x^2", Y, a * X + b * X**2),
        ("y=ax+bx²", Y, a * X + b * X**2),
        ("f(x) = a x + b x**2", column("f")[i], a * X + b * X**2),
        ("ŷ = β₀ + β₁x", Y, beta_0 + beta_1 * X),
        (r"$y_i = \beta_0 + \beta_1 x_i + \varepsilon_i$", Y, beta_0 + beta_1 * X),
        (r"y = a + \frac{b}{\sqrt{x}}", Y, a + b / sympy.sqrt(X)),
        ("y = b1x1 + b2x2", Y, b_1 * column("x_1")[i] + b_2 * column("x_2")[i]),
        ("ln(score) = a + b*age", sympy.log(column("score")[i]), a + b * column("age")[i]),
        ("s = a*sin(2*pi*t) + b*cos(t)^2", column("s")[i], a * sympy.sin(2 * sympy.pi * T) + b * sympy.cos(T) ** 2),
        ("y = a*e^(-0.1x) + e", Y, a * sympy.exp(-X / 10) + e),
        ("y = a(x - 1) - b|x| + c/(1 + x)", Y, a * (X - 1) - b * abs(X) + c / (1 + X)),
        ("ln(v) = a/(1 + t) + b/sqrt(t)", sympy.log(column("v")[i]), a / (1 + T) + b / sympy.sqrt(T)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_typed_model_is_the_model_built_by_hand(text, response, model):
    derivation = derive(text)
    assert derivation.results == derive_model(model, response=response).results
    assert all(step.verified for step in derivation.steps if step.kind == "proof")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y = a*exp(b*x)", "not linear"),
        ("y = a*x^b", "not linear"),
        ("y = a + b*x +", "cannot read"),
        ("y = a + b*x and so on", "cannot read"),
        ("y = a + b*x^1,5", "cannot read"),
        ("y = a + b*x!", "cannot read"),
        ("y = __import__('os')", "cannot read"),
        ("y = a*x = b*x", "one equation"),
        ("=", "one equation"),
        ("y = a + b*erf(x)", "no function named erf"),
        ("y = a + b*Σx", "cannot stand"),
        ("y = a + b*x̄", "cannot stand"),
        ("y = a + bt", "write a product"),
        ("F = k*d", "no predictor"),
        ("y = 2x", "no parameter"),
        ("y = a + b*x/0", "no real value"),
        ("y = a + b*x*sqrt(-1)", "no real value"),
    ],
)
def test_other_text_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        derive(text)


@pytest.mark.parametrize(
    "term",
    [
        "9^9^9^9",
        "(9^999)^999",
        "(x+z+t+1)^900",
        "exp(exp(exp(999)))",
        "exp(9^99*ln(9))",
        "12^0.9999999999",
        "x+" * 11_000 + "x",
    ],
    ids=lambda term: term[:20],
)
def test_a_model_past_a_limit_is_refused(term):
    with pytest.raises(LimitError):
        derive(f"y = a + b*x*{term}")
