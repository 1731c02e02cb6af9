"""Columns held exactly as integers over one denominator, and the rows that a fit keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple, Protocol

from symreg.errors import LimitError
from symreg.fitting.design import Design
from symreg.fitting.numbers import Reading

BLOCK_ROWS = 8192  # taken at a time, so that the working arrays stay in the cache
_DENOMINATOR_BITS = 50_000


class Column(NamedTuple):
    """The values numerators·10^tens/denominator.

    The numerators are a list of ints or a NumPy array; an array of floats stands for its exact binary values.
    `tens`, an array, lets long decimals of different sizes stay in machine integers.
    """

    numerators: Any
    denominator: int = 1
    tens: Any = None

    @staticmethod
    def of(ratios: Sequence[tuple[int, int]]) -> "Column":
        """From each value's own numerator and denominator."""
        denominators, common = {bottom for _, bottom in ratios}, 1
        for bottom in denominators:
            common = lcm(common, bottom)
            if common.bit_length() > _DENOMINATOR_BITS:
                raise LimitError("the fractions in one column have too large a common denominator; use decimals")
        factors = {bottom: common // bottom for bottom in denominators}
        return Column([top * factors[bottom] for top, bottom in ratios], common)

    @staticmethod
    def join(parts: Sequence["Column"]) -> "Column":
        """The parts, one after another."""
        parts = [part.as_list() for part in parts]
        common = lcm(*(part.denominator for part in parts))
        return Column([top * (common // part.denominator) for part in parts for top in part.numerators], common)

    def as_list(self) -> "Column":
        """The same values with Python's integers as numerators."""
        tops = self.numerators
        if not isinstance(tops, list):
            if tops.dtype.kind == "f":
                from symreg.fitting.arrays import binary_integers

                tops, bottom = binary_integers(tops)
                return Column(tops, bottom * self.denominator)
            tops = tops.tolist()
        if self.tens is not None:
            tops = [top * 10**ten for top, ten in zip(tops, self.tens.tolist(), strict=True)]
        return Column(tops, self.denominator)

    def fractions(self) -> tuple[Fraction, ...]:
        tops, bottom, _ = self.as_list()
        return tuple(Fraction(top, bottom) for top in tops)

    def rows(self, start: int, stop: int) -> "Column":
        tens = None if self.tens is None else self.tens[start:stop]
        return Column(self.numerators[start:stop], self.denominator, tens)

    def take(self, rows: Any) -> "Column":
        """Some rows of an array."""
        return Column(self.numerators[rows], self.denominator, None if self.tens is None else self.tens[rows])


class Scaled(NamedTuple):
    """A matrix of fractions: integers, each over the denominators of its row and of its column."""

    integers: list[list[int]]
    rows: list[int]
    columns: list[int]


class Source(Protocol):
    """A column of input, which gives its exact values a block at a time."""

    @property
    def reading(self) -> Reading: ...

    def rows(self, start: int, stop: int) -> Column: ...


class Reread(Exception):
    """A column taken for short decimals has turned out not to be, so the blocks read so far are void."""


@dataclass(frozen=True)
class Known:
    """A source whose values are already exact."""

    column: Column
    reading: Reading

    def rows(self, start: int, stop: int) -> Column:
        return self.column.rows(start, stop)


@dataclass(frozen=True)
class Data:
    """The rows of a fit. They become Fractions when first asked for."""

    design: Design
    sources: Sequence[Source] = field(repr=False)  # the predictors, the response, then any weights
    length: int
    dropped: Sequence[int] = field(default=(), repr=False)  # the indices of the rows left out, in order
    verify: Callable[[], None] | None = field(default=None, repr=False)  # set when the arrays are the caller's

    def __len__(self) -> int:
        return self.length

    @cached_property
    def columns(self) -> list[Column]:
        if self.verify:
            self.verify()
        while True:
            try:
                return [source.rows(0, self.length) for source in self.sources]
            except Reread:
                continue

    @cached_property
    def x(self) -> tuple[tuple[Fraction, ...], ...]:
        """One column for each predictor."""
        return tuple(column.fractions() for column in self.columns[: len(self.design.predictors)])

    @cached_property
    def y(self) -> tuple[Fraction, ...]:
        return self.columns[len(self.design.predictors)].fractions()

    @cached_property
    def weights(self) -> tuple[Fraction, ...] | None:
        return None if self.design.weights is None else self.columns[-1].fractions()

    def row_number(self, index: int) -> int:
        """Where a row stood in the input, counting from 1."""
        return row_number(index, self.dropped)


def row_number(index: int, dropped: Sequence[int]) -> int:
    for gone in dropped:
        index += gone <= index
    return index + 1
