"""Python functions made from formulas by `lambdify`, without a float in them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from sympy import Dummy, Expr, Rational, lambdify
from sympy.printing.pycode import PythonCodePrinter


class _ExactPrinter(PythonCodePrinter):  # type: ignore[misc]
    """SymPy's own printer writes 1/2, which Python would turn into a float."""

    def _print_Rational(self, number: Rational) -> str:
        return str(number.p) if number.q == 1 else f"Fraction({number.p}, {number.q})"

    _print_Half = _print_Rational


def compile_exact(arguments: Sequence[Expr], formula: Expr) -> Callable[..., Any]:
    """A rational formula as a function that gives a Fraction when its arguments are Fractions.

    >>> from sympy.abc import a
    >>> compile_exact([a], a**2 + Rational(1, 2))(Fraction(1, 3))
    Fraction(11, 18)
    """
    # The generated code holds no name that came from outside.
    plain = {argument: Dummy() for argument in arguments}
    function: Callable[..., Any] = lambdify(
        list(plain.values()), formula.xreplace(plain), [{"Fraction": Fraction}], _ExactPrinter(), docstring_limit=0
    )
    return function
