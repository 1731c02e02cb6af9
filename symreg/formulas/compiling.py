"""Python functions made from formulas by `lambdify`."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from importlib import import_module
from typing import Any

import sympy
from sympy import Dummy, Expr, Rational, lambdify
from sympy.printing.pycode import PythonCodePrinter

from symreg.errors import InputError

_NODES = (sympy.Add, sympy.Mul, sympy.Pow, Rational, Dummy, sympy.exp, sympy.log, sympy.Abs)


class _ExactPrinter(PythonCodePrinter):  # type: ignore[misc]
    """SymPy's own printer writes 1/2 and x**(3/2), which Python would turn into floats."""

    def _print_Rational(self, number: Rational) -> str:
        return str(number.p) if number.q == 1 else f"Fraction({number.p}, {number.q})"

    _print_Half = _print_Rational

    def _print_Pow(self, power: Expr, rational: bool = False) -> str:
        base, exponent = self._print(power.base), power.exp
        if exponent.is_Integer:
            return f"({base})**{exponent}"
        if exponent.is_Rational and exponent.q == 2:
            return f"sqrt({base})**{exponent.p}"
        return f"exp(({self._print(exponent)})*log({base}))"

    def _print_Exp1(self, _: Expr) -> str:
        return "exp(1)"


def _real(name: str) -> Callable[[Any], Any]:
    return lambda value: getattr(import_module("symreg.formulas.reals"), name)(value)


def compiled(arguments: Sequence[Expr], formula: Expr, arithmetic: str = "exact") -> Callable[..., Any]:
    """A formula without sums as a function, in "exact", "mpmath" or "numpy" arithmetic.

    >>> from sympy.abc import a
    >>> compiled([a], a**2 + Rational(1, 2))(Fraction(1, 3))
    Fraction(11, 18)
    """
    # The generated code holds no name that came from outside.
    names = {argument: Dummy() for argument in arguments}
    formula = formula.xreplace(names)
    for node in sympy.preorder_traversal(formula):
        if not (isinstance(node, _NODES) or node is sympy.E or (node is sympy.pi and arithmetic != "exact")):
            raise InputError(f"{arithmetic} arithmetic has no rule for {type(node).__name__}")
    options: dict[str, Any] = {"modules": arithmetic}
    if arithmetic == "exact":
        functions = {"Fraction": Fraction} | {name: _real(name) for name in ("sqrt", "exp", "log")}
        options = {"modules": [functions], "printer": _ExactPrinter({"fully_qualified_modules": False})}
    function: Callable[..., Any] = lambdify(list(names.values()), formula, docstring_limit=0, **options)
    return function
