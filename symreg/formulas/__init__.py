"""The formulas of least squares as SymPy expressions, numeric functions made from them, and a test for your own.

>>> from symreg.formulas import compare, numeric, slope_mean_form, slope_sum_form
>>> numeric(slope_mean_form)([1, 2, 3], [2, 3, 5])
Fraction(3, 2)
>>> compare(slope_sum_form, slope_mean_form).outcome
'proved'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symreg.algebra import column, i, mean, n, total, x, y
    from symreg.formulas.comparing import compare, formula
    from symreg.formulas.functions import intercept, numeric, slope
    from symreg.formulas.textbook import (
        beta_0,
        beta_1,
        intercept_mean_form,
        intercept_sum_form,
        normal_equations,
        slope_mean_form,
        slope_sum_form,
        sse,
        x_bar,
        y_bar,
    )

__all__ = [
    "beta_0",
    "beta_1",
    "column",
    "compare",
    "formula",
    "i",
    "intercept",
    "intercept_mean_form",
    "intercept_sum_form",
    "mean",
    "n",
    "normal_equations",
    "numeric",
    "slope",
    "slope_mean_form",
    "slope_sum_form",
    "sse",
    "total",
    "x",
    "x_bar",
    "y",
    "y_bar",
]

# The catalogue is imported through this package, often by code that needs no SymPy.
_HOMES = {
    **dict.fromkeys(__all__, "formulas.textbook"),
    **dict.fromkeys(("column", "i", "mean", "n", "total", "x", "y"), "algebra"),
    **dict.fromkeys(("compare", "formula"), "formulas.comparing"),
    **dict.fromkeys(("intercept", "numeric", "slope"), "formulas.functions"),
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"symreg.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
