"""Whether a plane separates the 0s from the 1s, decided exactly. If one does, the likelihood has no maximum."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq_mat, fmpz_mat

from symreg.fitting.solvers import Quotient, cancels, fraction, nonnegative_minimum

_SAMPLE = 20  # rows for each coefficient


class Separation(NamedTuple):
    """A direction d with a·d ≥ 0 for every signed row a, and above 0 for some."""

    direction: list[Fraction]
    complete: bool  # some direction puts no row on the plane


def find_separation(rows: Sequence[Sequence[int]]) -> Separation | None:
    """`rows` are those of the design matrix, of full rank, negated where y is 0.

    >>> find_separation([[1, 2], [-1, -1]]).complete, find_separation([[1], [-1]])
    (True, None)
    """
    size = len(rows[0])
    # If some rows of full rank already overlap, then so do all.
    sample = rows[:: max(1, len(rows) // (_SAMPLE * size))]
    if len(sample) < len(rows) and fmpz_mat(sample).rank() == size and not any(_Cone(sample).shortest()):
        return None
    cone = _Cone(rows)
    if not any(direction := cone.shortest()):
        return None
    complete = not cancels(cone.entry, lambda mix: cone.margins(cone.mixed(mix)), [1] * len(cone.rows))
    return Separation([fraction(value) for value in direction], complete)


class _Cone:
    """The non-negative combinations of the rows."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self.rows = list(dict.fromkeys(map(tuple, rows)))
        self.matrix = fmpq_mat(fmpz_mat(self.rows))

    def entry(self, j: int, k: int) -> Any:
        return sum(map(mul, self.rows[j], self.rows[k]))

    def mixed(self, mix: dict[int, Quotient]) -> Any:
        size = len(self.rows[0])
        return fmpq_mat(size, 1, [sum(share * self.rows[j][k] for j, share in mix.items()) for k in range(size)])

    def margins(self, direction: Any) -> list[Quotient]:
        return list((self.matrix * direction).entries())

    def shortest(self) -> list[Quotient]:
        """The shortest sum that takes every row at least once: zero if the classes overlap, else a separating d."""
        total = fmpq_mat([[sum(column)] for column in zip(*self.rows, strict=True)])
        mix = nonnegative_minimum(self.entry, lambda mix: self.margins(total + self.mixed(mix)))
        return list((total + self.mixed(mix)).entries())
