"""The slope and the intercept as functions of the sums: the normal equations, solved by SymPy and lambdified."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any


@cache
def solved() -> tuple[tuple[Any, ...], Any, Any]:
    """The symbols for n, Σx, Σy, Σxy and Σx², and the intercept and the slope in terms of them."""
    from sympy import Symbol

    from symreg.algebra import i, n, normal_form, total, x, y
    from symreg.algebra.solving import minimiser

    beta_0, beta_1 = Symbol("beta_0", real=True), Symbol("beta_1", real=True)
    sums = (normal_form(total(summand)) for summand in (x[i], y[i], x[i] * y[i], x[i] ** 2))
    intercept, slope = minimiser(total((y[i] - beta_0 - beta_1 * x[i]) ** 2), [beta_0, beta_1])
    return (n, *sums), intercept, slope


@cache
def _function(coefficient: int) -> Callable[..., Any]:
    from symreg.formulas.compiling import compiled

    sums, *coefficients = solved()
    return compiled(sums, coefficients[coefficient])


def _count(n: Any) -> Any:
    # With one Fraction among them, whole-number sums are not divided as floats.
    return Fraction(n) if isinstance(n, int) else n


def slope(n: Any, sum_x: Any, sum_y: Any, sum_xy: Any, sum_xx: Any) -> Any:
    """The least-squares slope, in the arithmetic of the arguments.

    >>> slope(7, 28, 490, 2150, 140)
    Fraction(95, 14)
    """
    return _function(1)(_count(n), sum_x, sum_y, sum_xy, sum_xx)


def intercept(n: Any, sum_x: Any, sum_y: Any, sum_xy: Any, sum_xx: Any) -> Any:
    """The least-squares intercept, in the arithmetic of the arguments.

    >>> intercept(7, 28, 490, 2150, 140)
    Fraction(300, 7)
    """
    return _function(0)(_count(n), sum_x, sum_y, sum_xy, sum_xx)
