"""Is my formula the same as yours?"""

from difflib import get_close_matches
from functools import cache
from typing import Any

from sympy import Expr, IndexedBase, Integer, Symbol

from symreg.algebra import Proof, i, n, prove_equal, total, x, y
from symreg.algebra.facts import expression
from symreg.errors import InputError
from symreg.formulas.catalogue import CATALOGUE, values
from symreg.formulas.quantity import Values

_ALIASES = {
    "mean_x": ("xbar", "x_bar"),
    "mean_y": ("ybar", "y_bar"),
    "sxx": ("Sxx", "S_xx"),
    "sxy": ("Sxy", "S_xy"),
    "syy": ("Syy", "S_yy"),
    "intercept": ("beta_0", "beta0", "betahat_0"),
    "slope": ("beta_1", "beta1", "betahat_1"),
}
_KEYS = {alias: key for key, aliases in _ALIASES.items() for alias in aliases}


@cache
def _values() -> Values:
    summands = {"sum_x": x[i], "sum_y": y[i], "sum_xy": x[i] * y[i], "sum_xx": x[i] ** 2, "sum_yy": y[i] ** 2}
    sums = {key: total(summand) for key, summand in summands.items()}
    return values({"n": n, "p": Integer(1), "x0": Symbol("x0", real=True), **sums})


def _has_formula(key: str) -> bool:
    return key in _values() and key != "p_f"  # a tail area is not algebra


def formula(key: str) -> Expr:
    """A quantity of the catalogue for simple regression, as an expression in x, y and n.

    >>> formula("sxx")
    Sum(x[i]**2, (i, 1, n)) - Sum(x[i], (i, 1, n))**2/n
    """
    if not _has_formula(key):
        if key in CATALOGUE:
            raise InputError(f"the {CATALOGUE[key].name} has no formula in x, y and n alone")
        hint = "".join(f"; did you mean {match!r}?" for match in get_close_matches(key[:80].lower(), CATALOGUE, 1))
        raise InputError(f"no quantity is called {key[:80]!r}{hint}")
    return _values()[key]


def compare(candidate: Any, reference: Any) -> Proof:
    """Prove that your formula equals one of ours for all data, or find a small data set on which they differ.

    `reference` is an expression, or a key of the catalogue such as "slope". Symbols are matched by name, and one that
    is named after a quantity (xbar, Sxy, beta_1, or any key) stands for it.

    >>> from symreg.formulas import i, total, x, x_bar, y
    >>> compare(total((x[i] - x_bar) * y[i]) / total((x[i] - x_bar) * x[i]), "slope").outcome
    'proved'
    >>> print(compare(total(x[i] * y[i]) / total(x[i] ** 2), "slope").counterexample)
    n = 3, x = (4, 4, 1), y = (3, 5, 4)
    """
    ours = _by_name(formula(reference) if isinstance(reference, str) else expression(reference), {})
    shared = {symbol.name: symbol for symbol in ours.free_symbols if isinstance(symbol, Symbol)}
    yours = _by_name(expression(candidate), shared)
    keys = {symbol: _KEYS.get(symbol.name, symbol.name) for symbol in yours.atoms(Symbol) - ours.atoms(Symbol) - {n}}
    return prove_equal(yours, ours, {symbol: formula(key) for symbol, key in keys.items() if _has_formula(key)})


def _by_name(expr: Expr, shared: dict[str, Symbol]) -> Expr:
    """SymPy tells Symbol("n") from Symbol("n", integer=True); a reader does not."""
    columns, symbols = {"x": x, "y": y}, shared | {"n": n, "i": i}
    bases = expr.atoms(IndexedBase)
    bare = expr.xreplace({base: IndexedBase(f"{base.name}[]") for base in bases})
    if names := sorted({symbol.name for symbol in bare.atoms(Symbol)} & set(columns)):
        raise InputError(
            f"{names[0]} is a column of data: write {names[0]}[i] inside a sum, as in total({names[0]}[i])"
        )
    same = {symbol: symbols.get(symbol.name, symbol) for symbol in expr.atoms(Symbol)}
    return expr.xreplace(same | {base: columns.get(base.name, base) for base in bases})
