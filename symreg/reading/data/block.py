"""A run of rows, held column by column as integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from symreg import limits
from symreg.errors import LimitError

_LARGEST = 10**limits.DENOMINATOR_DIGITS


def limited(denominator: int) -> int:
    if denominator >= _LARGEST:
        raise LimitError(f"A column's common denominator is past the limit of {limits.DENOMINATOR_DIGITS:,} digits.")
    return denominator


class Scaled(NamedTuple):
    """The values numerators · 10^tens / denominator. Either a list with no tens, or int64 arrays."""

    numerators: Any
    denominator: int
    tens: Any = None

    @classmethod
    def of(cls, values: Sequence[Fraction]) -> "Scaled":
        denominator = 1
        for below in {value.denominator for value in values}:
            denominator = limited(lcm(denominator, below))
        return cls([value.numerator * (denominator // value.denominator) for value in values], denominator)

    def select(self, rows: Any) -> "Scaled":
        return Scaled(self.numerators[rows], self.denominator, None if self.tens is None else self.tens[rows])

    def integers(self) -> list[int]:
        """The values times the denominator."""
        if self.tens is None:
            return self.numerators if isinstance(self.numerators, list) else self.numerators.tolist()
        return [value * 10**ten for value, ten in zip(self.numerators.tolist(), self.tens.tolist(), strict=True)]

    def fractions(self) -> list[Fraction]:
        return [Fraction(value, self.denominator) for value in self.integers()]

    def total(self) -> Fraction:
        if isinstance(self.numerators, list):
            return Fraction(sum(self.numerators), self.denominator)
        import numpy as np

        # A chunk's worth of 32-bit halves adds up exactly, in int64 or in float64.
        halves = self.numerators >> 32, self.numerators & 0xFFFFFFFF
        high, low = ([half.sum()] if self.tens is None else np.bincount(self.tens, half) for half in halves)
        sums = enumerate(zip(high, low, strict=True))
        return Fraction(sum(((int(a) << 32) + int(b)) * 10**ten for ten, (a, b) in sums), self.denominator)


@dataclass
class Block:
    columns: list[Scaled]
    rows: Any  # their numbers in the file: a range, a list or an array

    def __len__(self) -> int:
        return len(self.rows)

    def last(self, count: int) -> list[tuple[int, tuple[Fraction, ...]]]:
        """The number and the values of each of the last rows."""
        values = zip(*(column.select(slice(-count, None)).fractions() for column in self.columns), strict=True)
        return list(zip(map(int, self.rows[-count:]), values, strict=True))

    def pop(self) -> None:
        self.columns, self.rows = [column.select(slice(-1)) for column in self.columns], self.rows[:-1]
