"""Matrices that are written out entry by entry."""

from symreg.algebra.field import Ratio, Undecidable

Entries = list[list[Ratio]]

_LARGEST_DETERMINANT = 6


def transpose(matrix: Entries) -> Entries:
    return [list(column) for column in zip(*matrix, strict=True)]


def product(left: Entries, right: Entries) -> Entries:
    columns = transpose(right)
    return [[_total([a * b for a, b in zip(row, column, strict=True)]) for column in columns] for row in left]


def _total(terms: list[Ratio]) -> Ratio:
    return sum(terms[1:], terms[0])


def _cofactor(matrix: Entries, row: int, column: int) -> Ratio:
    minor = determinant([line[:column] + line[column + 1 :] for k, line in enumerate(matrix) if k != row])
    return -minor if (row + column) % 2 else minor


def determinant(matrix: Entries) -> Ratio:
    if len(matrix) > _LARGEST_DETERMINANT:
        raise Undecidable("the determinant is too large to expand")
    if len(matrix) == 1:
        return matrix[0][0]
    return _total([entry * _cofactor(matrix, 0, k) for k, entry in enumerate(matrix[0])])


def inverse(matrix: Entries) -> Entries:
    size, scale = range(len(matrix)), determinant(matrix)
    return [[_cofactor(matrix, column, row) / scale for column in size] for row in size]
