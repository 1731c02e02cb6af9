from fractions import Fraction

import numpy as np
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from symreg.fitting import solvers


def matrices(rows, columns, size=2):
    return st.lists(
        st.lists(st.integers(-size, size), min_size=columns, max_size=columns), min_size=rows, max_size=rows
    )


@given(matrices(3, 3))
def test_linear_algebra_agrees_with_sympy(rows):
    matrix = sympy.Matrix(rows)
    assert solvers.determinant(rows) == matrix.det()
    if matrix.det():
        assert solvers.inverse(rows) == matrix.inv().tolist()
        assert solvers.solve(rows, [1, 2, 3]) == list(matrix.solve(sympy.Matrix([1, 2, 3])))
    else:
        assert solvers.inverse(rows) is solvers.solve(rows, [1, 2, 3]) is None


@settings(max_examples=150)
@given(matrices(3, 6, size=1), st.integers(1, 5), st.booleans())
def test_lasso_on_degenerate_data_is_optimal_and_knows_when_it_is_unique(rows, l1, free_first):
    x, y = np.array(rows)[:, :5], 3 * np.array(rows)[:, 5]
    gram, xty, flags = (x.T @ x).tolist(), (x.T @ y).tolist(), [not free_first, True, True, True, True]
    beta = solvers.elastic_net(gram, xty, Fraction(l1), Fraction(0), flags)
    pulls = 2 * x.T.astype(object) @ (y - x.astype(object) @ beta)
    for value, pull, flag in zip(beta, pulls, flags, strict=True):
        assert pull == l1 * flag * np.sign(value) if value else abs(pull) <= l1 * flag

    # All solutions share their fitted values and penalty, so a linear programme finds how far they spread.
    point = np.array(beta, float)
    limits = {"A_eq": np.hstack([x, -x]), "b_eq": x @ point, "A_ub": [flags * 2], "b_ub": [np.abs(point) @ flags]}
    tilt = np.sqrt([2, 3, 5, 7, 11])
    ends = [linprog(sign * np.r_[tilt, -tilt], **limits) for sign in (1, -1)]
    unique = all(end.status == 0 for end in ends) and -ends[1].fun - ends[0].fun < 1e-6
    assert solvers.is_unique(gram, xty, Fraction(l1), flags, beta) == unique
