"""Every form of every algebraic quantity is proved equal to the quantity's definition."""

import pytest
import sympy

from symreg.algebra import n, prove_equal
from symreg.formulas import formula
from symreg.formulas.catalogue import CATALOGUE, values


def is_algebraic(form):
    return "distributions" not in form.function.__code__.co_names


LINE = values(
    {key: formula(key) for key in ("n", "p", "sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy", "x0")}
    | {"estimate": formula("slope"), "inverse_diagonal": 1 / formula("sxx"), "t_critical": sympy.Symbol("t_critical")}
)
ANY_MODEL = values(
    {key: sympy.Symbol(key, positive=True) for key in ("p", "sse", "ssr", "estimate", "inverse_diagonal", "t_critical")}
    | {"n": n},
    simple=False,
)
FORMS = [
    pytest.param(quantity.key, form, id=f"{quantity.key}-{k}")
    for quantity in CATALOGUE.values()
    for k, form in enumerate(quantity.forms)
    if is_algebraic(form)
]


@pytest.mark.parametrize(("key", "form"), FORMS)
def test_each_form_agrees_with_the_first(key, form):
    proof = prove_equal(form(LINE), LINE[key])
    assert proof, str(proof)
    if not form.simple and all(name in ANY_MODEL for name in (key, *form.inputs)):
        assert prove_equal(form(ANY_MODEL), ANY_MODEL[key])
