"""Linear algebra for entries that may be logarithms or other reals, exact wherever the entries allow."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias, TypeGuard

from flint import arb_mat, ctx

from symreg.fitting import solvers
from symreg.formulas.reals import Number, Real, enclose

Matrix: TypeAlias = tuple[tuple[Number, ...], ...]


def is_exact(values: Sequence[Number]) -> TypeGuard[Sequence[Fraction]]:
    return not any(isinstance(value, Real) for value in values)


def dot(left: Sequence[Number], right: Sequence[Number]) -> Number:
    """The sum of products."""
    if is_exact(left) and is_exact(right):
        return solvers.dot(left, right)
    return Real(lambda bits: sum(enclose(a, bits) * enclose(b, bits) for a, b in zip(left, right, strict=True)))


def exact_rows(matrix: Matrix) -> list[Sequence[Fraction]] | None:
    """The rows, if every entry is a fraction."""
    rows = [row for row in matrix if is_exact(row)]
    return rows if len(rows) == len(matrix) else None


def inverse(gram: Matrix) -> Matrix:
    """The inverse of a positive definite matrix."""
    if (rows := exact_rows(gram)) and (exact := solvers.inverse(rows)):
        return tuple(map(tuple, exact))
    return enclosed_inverse(gram)


def enclosed_inverse(gram: Matrix) -> Matrix:
    """The inverse of a positive definite matrix, as reals. It takes as much precision as the conditioning needs."""

    def compute(bits: int) -> Any:
        working = bits
        while True:
            with ctx.workprec(working):
                result = _balls(gram, working).solve(arb_mat(len(gram), len(gram), 1), nonstop=True)
            if all(result[j, j].rel_accuracy_bits() >= bits // 3 for j in range(len(gram))):
                return result
            working *= 2

    return entries(compute, len(gram))


def is_singular(matrix: Matrix) -> bool:
    return not Real(lambda bits: _balls(matrix, bits).det())


def entries(compute: Callable[[int], Any], size: int) -> Matrix:
    """The entries of a square matrix of balls that is computed whole, once for each precision."""
    compute = cache(compute)

    def entry(j: int, k: int) -> Real:
        return Real(lambda bits: compute(bits)[j, k])

    return tuple(tuple(entry(j, k) for k in range(size)) for j in range(size))


def _balls(matrix: Matrix, bits: int) -> Any:
    return arb_mat([[enclose(value, bits) for value in row] for row in matrix])
