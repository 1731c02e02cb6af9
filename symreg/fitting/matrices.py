"""Linear algebra for entries that may be logarithms or other reals, exact wherever the entries allow."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias, TypeGuard

from flint import arb_mat, ctx

from symreg.fitting import solvers
from symreg.formulas.reals import Number, Real, enclose

Matrix: TypeAlias = tuple[tuple[Number, ...], ...]
Entries: TypeAlias = Callable[[int, int], Number]

_QUICK = 2_000_000  # size² × bits of the determinant, up to which an exact inverse takes some hundredths of a second


def is_exact(values: Sequence[Number]) -> TypeGuard[Sequence[Fraction]]:
    return set(map(type, values)) <= {Fraction}


def dot(left: Sequence[Number], right: Sequence[Number]) -> Number:
    """The sum of products."""
    if is_exact(left) and is_exact(right):
        return solvers.dot(left, right)
    return Real(lambda bits: sum(enclose(a, bits) * enclose(b, bits) for a, b in zip(left, right, strict=True)))


def times(matrix: Sequence[Sequence[Number]], vector: Sequence[Number]) -> list[Number]:
    if is_exact(vector) and (rows := exact_rows(matrix)):
        return list(solvers.times(rows, vector))
    return [dot(row, vector) for row in matrix]


def exact_rows(matrix: Sequence[Sequence[Number]]) -> list[Sequence[Fraction]] | None:
    """The rows, if every entry is a fraction."""
    rows = [row for row in matrix if is_exact(row)]
    return rows if len(rows) == len(matrix) else None


def inverse(gram: Matrix) -> Matrix:
    """The inverse of a positive definite matrix."""
    return tabulate(inverse_entries(gram, quick=False), len(gram))


def inverse_entries(gram: Matrix, quick: bool) -> Entries:
    """The same, an entry at a time. With `quick`, reals stand in for fractions that would have thousands of digits."""
    if rows := exact_rows(gram):
        bits = sum(max(row[j].numerator, row[j].denominator).bit_length() for j, row in enumerate(rows))
        if not quick or len(rows) ** 2 * bits <= _QUICK:
            exact = solvers.flint_matrix(rows).inv()
            return lambda j, k: solvers.fraction(exact[j, k])

    def compute(bits: int) -> Any:
        # Take as much precision as the conditioning needs.
        working = bits
        while True:
            with ctx.workprec(working):
                result = _balls(gram, working).solve(arb_mat(len(gram), len(gram), 1), nonstop=True)
            if all(result[j, j].rel_accuracy_bits() >= bits // 3 for j in range(len(gram))):
                return result
            working *= 2

    return entries(compute, least_bits=256 if rows else 0)


def tabulate(entry: Entries, size: int) -> Matrix:
    return tuple(tuple(entry(j, k) for k in range(size)) for j in range(size))


def is_singular(matrix: Matrix) -> bool:
    return not Real(lambda bits: _balls(matrix, bits).det())


def entries(compute: Callable[[int], Any], least_bits: int = 0) -> Entries:
    """The entries of a matrix of balls that is computed whole, once for each precision from `least_bits` up."""
    compute = cache(compute)
    return lambda j, k: Real(lambda bits: compute(max(bits, least_bits))[j, k])


def _balls(matrix: Matrix, bits: int) -> Any:
    return arb_mat([[enclose(value, bits) for value in row] for row in matrix])
