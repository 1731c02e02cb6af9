"""The vocabulary of Σ algebra: the index, the columns of data, sums, means and expectations."""

from typing import Any

from sympy import Expr, Function, Indexed, IndexedBase, Sum, Symbol

n = Symbol("n", integer=True, positive=True)
i = Symbol("i", integer=True, positive=True)


def column(name: str, *, positive: bool = False) -> IndexedBase:
    """A column of n real numbers.

    >>> column("w")[i]
    w[i]
    """
    return IndexedBase(Symbol(name, positive=True) if positive else Symbol(name, real=True))


def total(summand: Expr) -> Expr:
    """The sum over the observations.

    >>> total(x[i] * y[i])
    Sum(x[i]*y[i], (i, 1, n))
    """
    return Sum(summand, (i, 1, n))


def mean(summand: Expr) -> Expr:
    """The mean over the observations.

    >>> mean(x[i])
    Sum(x[i], (i, 1, n))/n
    """
    return total(summand) / n


x, y = column("x"), column("y")

# Only the errors are random: the column or vector named epsilon, and the error of one new observation.
# They have mean 0 and variance σ², and are uncorrelated.
epsilon = column("epsilon")
new_epsilon = Symbol("epsilon_0", real=True)
sigma = Symbol("sigma", positive=True)


class Expectation(Function):  # type: ignore[misc]
    """E[a], over the errors ε."""


class Variance(Function):  # type: ignore[misc]
    """Var(a), over the errors ε; for a vector, its covariance matrix."""


class Covariance(Function):  # type: ignore[misc]
    """Cov(a, b), over the errors ε."""


class PowerSum(Symbol):  # type: ignore[misc]
    """The symbol that stands for one sum, such as Σx²y, in a normal form."""

    __slots__ = ("summand",)

    def __new__(cls, summand: Expr) -> Any:
        short = summand.xreplace({cell: cell.base.label for cell in summand.atoms(Indexed) if cell.indices == (i,)})
        symbol = Symbol.__xnew__(cls, f"Σ({short})", real=True)
        symbol.summand = summand
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[Expr], dict[str, Any]]:
        return (self.summand,), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), self.summand)
