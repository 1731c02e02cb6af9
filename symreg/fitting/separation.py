"""Whether a plane separates the 0s from the 1s, decided exactly. If one does, the likelihood has no maximum.

Both questions are put to a few rows, which are joined by those that contradict the answer until none does.
"""

from collections.abc import Callable, Sequence
from heapq import nsmallest
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq_mat, fmpz_mat

from symreg.fitting.solvers import Quotient, nonnegative_minimum, shortest_mix

_SAMPLE = 10  # rows for each coefficient

_Rows = Sequence[Sequence[int]]


class Separation(NamedTuple):
    """A direction d with a·d ≥ 0 for every signed row a, and above 0 for some."""

    direction: list[int]
    complete: bool  # above 0 for all


def find_separation(rows: _Rows) -> Separation | None:
    """`rows` are those of the design matrix, of full rank, negated where y is 0.

    >>> find_separation([[1, 2], [-1, -1]]).complete, find_separation([[1], [-1]])
    (True, None)
    """
    size = len(rows[0])
    rows = list(dict.fromkeys(map(tuple, rows)))
    working = rows[:: max(1, len(rows) // (_SAMPLE * size))]

    def search(propose: Callable[[_Cone], Any], least: int) -> list[int] | None:
        """A direction that gives every row a margin of `least` or more."""
        while not (direction := propose(_Cone(working))).is_zero():
            margins = (fmpz_mat(rows) * direction).entries()
            worst = nsmallest(_SAMPLE * size, range(len(rows)), key=margins.__getitem__)
            if margins[worst[0]] >= least:
                return list(map(int, direction.entries()))
            working.extend(rows[row] for row in worst if margins[row] < least)
        return None

    weak = search(_Cone.weak_direction, 0)
    if weak is None:
        return None
    strict = search(_Cone.strict_direction, 1)
    return Separation(strict or weak, strict is not None)


class _Cone:
    """The non-negative combinations of some rows. Its directions are columns of integers, zero when there is none."""

    def __init__(self, rows: _Rows) -> None:
        self.rows = rows
        self.size = len(rows[0])
        self.matrix = fmpz_mat(rows)

    def weak_direction(self) -> Any:
        """One that leaves no row below 0: the shortest sum that takes every row at least once, or a normal to all."""
        total = fmpq_mat([[sum(column)] for column in zip(*self.rows, strict=True)])
        mix = nonnegative_minimum(self._entry, lambda mix: (self.matrix * (total + self._mixed(mix))).entries())
        direction, _ = (total + self._mixed(mix)).numer_denom()
        if direction.is_zero():
            normals, _ = self.matrix.nullspace()
            return fmpz_mat([[normals[k, 0]] for k in range(self.size)])
        return direction

    def strict_direction(self) -> Any:
        """One that puts every row above 0: the point of their convex hull that is nearest the origin."""
        mix = shortest_mix(self._entry, lambda mix: (self.matrix * self._mixed(mix)).entries(), [1] * len(self.rows))
        return self._mixed(mix).numer_denom()[0]

    def _entry(self, j: int, k: int) -> int:
        return sum(map(mul, self.rows[j], self.rows[k]))

    def _mixed(self, mix: dict[int, Quotient]) -> Any:
        return fmpq_mat([[sum(share * self.rows[j][k] for j, share in mix.items())] for k in range(self.size)])
