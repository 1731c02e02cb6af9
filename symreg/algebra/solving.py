"""The normal equations of an objective, and their solution for a symbolic n."""

from collections.abc import Sequence

from sympy import Derivative, Expr, Symbol, linear_eq_to_matrix
from sympy.polys.matrices import DomainMatrix

from symreg.algebra.prover import normal_form


def minimiser(objective: Expr, parameters: Sequence[Symbol]) -> list[Expr]:
    """Differentiate a quadratic objective, set the derivatives to zero and solve, in terms of n and the power sums.

    SymPy cannot solve for a symbol inside a Sum; the normal form takes it out first.

    >>> from symreg.algebra import i, total, x, y
    >>> b = Symbol("b")
    >>> minimiser(total((y[i] - b * x[i]) ** 2), [b])
    [Σ(x*y)/Σ(x**2)]
    """
    derivatives = [normal_form(Derivative(objective, parameter)) for parameter in parameters]
    matrix, right = linear_eq_to_matrix(derivatives, *parameters)
    system = DomainMatrix.from_Matrix(matrix.row_join(right)).to_field()
    return list(system.rref()[0].to_Matrix()[:, -1])
