"""Moments: the exact sums of products to which a data set is reduced."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import lcm
from operator import add, floordiv, mul
from typing import TypeAlias

from flint import fmpz_mat

from symreg.errors import InputError, LimitError
from symreg.fitting.data import BLOCK_ROWS, Column, Data, Reread, Scaled
from symreg.fitting.design import Design
from symreg.fitting.numbers import Reading, brief

Products: TypeAlias = tuple[tuple[Fraction, ...], ...]

_ROW_BITS = 200_000  # over all the terms of one row; exact coefficients are about twice as long


@dataclass(frozen=True)
class Moments:
    """All that least squares needs to know of a data set. Those of separate blocks add exactly, with + or sum().

    `products` holds Σw·u·v for u and v in (1, each power of each predictor, y); w is 1 if there are no weights.

    >>> from symreg import moments
    >>> both = moments([1, 2], [2, 3]) + moments([3], [5])
    >>> both == moments([1, 2, 3], [2, 3, 5]), both.n, both.products[1][2]
    (True, 3, Fraction(23, 1))
    """

    design: Design
    n: int  # rows of non-zero weight
    products: Products
    readings: tuple[Reading, ...]  # of the predictors, the response, then any weights
    dropped: int = 0

    def __add__(self, other: "Moments") -> "Moments":
        if not isinstance(other, Moments):
            return NotImplemented
        if self.design != other.design:
            raise InputError(f"moments of different columns do not add: {self._described()} and {other._described()}")
        readings = []
        for name, mine, theirs in zip(self.names, self.readings, other.readings, strict=True):
            if {mine, theirs} == {"decimal", "binary"}:
                raise InputError(
                    f"these moments do not add: {name} was read as decimals in one and at its binary values in the "
                    'other; give every block the same reading="binary" or reading="decimal"'
                )
            readings.append(theirs if mine == "exact" else mine)
        products = _add(self.products, other.products)
        return Moments(self.design, self.n + other.n, products, tuple(readings), self.dropped + other.dropped)

    def __radd__(self, other: int) -> "Moments":
        return self if other == 0 else NotImplemented

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that were read, in the order of `readings`."""
        design = self.design
        return (*design.predictors, design.response, *([] if design.weights is None else [design.weights]))

    def _described(self) -> str:
        design = self.design
        weights = "" if design.weights is None else f" weighted by {design.weights}"
        return f"{design.response} on {', '.join(design.predictors)} of degree {design.degree}{weights}"


def reduce_data(data: Data) -> Moments:
    """The moments of rows that are in memory."""
    while True:
        starts = range(0, len(data), BLOCK_ROWS)
        blocks = ([source.rows(start, start + BLOCK_ROWS) for source in data.sources] for start in starts)
        try:
            n, products = reduce_blocks(data.design, blocks, data.row_number)
        except Reread:
            continue
        return Moments(data.design, n, products, tuple(source.reading for source in data.sources), len(data.dropped))


def reduce_blocks(
    design: Design, blocks: Iterable[Sequence[Column]], row_number: Callable[[int], int]
) -> tuple[int, Products]:
    """The number of rows that count, and their sums of products."""
    n = seen = 0
    total = None
    accumulator = None
    for block in _pieces(blocks):
        length = len(block[0].numerators)
        n += length if design.weights is None else _count_weights(design.weights, block[-1], seen, row_number)
        seen += length
        # NumPy takes longer to load, and its calls to start, than a small block takes in plain integers.
        if length < 100 or "numpy" not in sys.modules:
            total = _add_scaled(total, [_in_integers(design, block)])
            continue
        if accumulator is None:
            from symreg.fitting.limbs import Accumulator

            accumulator = Accumulator(design.degree, design.weights is not None, partial(_in_integers, design))
        accumulator.add(block)
        total = _add_scaled(total, accumulator.totals(finish=False))
    if accumulator:
        total = _add_scaled(total, accumulator.totals(finish=True))
    size = design.p + 2
    return n, _fractions(total) if total else ((Fraction(0),) * size,) * size


def powers(predictors: Sequence[Column], degree: int) -> list[Column]:
    """The columns x, x², … of each predictor, as lists of integers."""
    columns = [column.as_list() for column in predictors]
    bits = sum(max(max(tops), -min(tops), bottom).bit_length() for tops, bottom, _ in columns)
    if bits * degree * (degree + 1) // 2 > _ROW_BITS:
        raise LimitError("the exact coefficients would have over 100,000 digits; round the data or use fewer terms")
    terms = []
    for column in columns:
        terms.append(column)
        for _ in range(1, degree):
            terms.append(_times(terms[-1], column))
    return terms


def _pieces(blocks: Iterable[Sequence[Column]]) -> Iterator[Sequence[Column]]:
    for block in blocks:
        for start in range(0, len(block[0].numerators), BLOCK_ROWS):
            yield [column.rows(start, start + BLOCK_ROWS) for column in block]


def _count_weights(name: str, weights: Column, start: int, row_number: Callable[[int], int]) -> int:
    """How many are above zero."""
    tops = weights.numerators
    if (min(tops) if isinstance(tops, list) else tops.min()) < 0:
        row, value = next((row, value) for row, value in enumerate(weights.fractions(), start) if value < 0)
        raise InputError(f"{name}, row {row_number(row)}: the weight {brief(value)} is negative")
    return len(tops) - tops.count(0) if isinstance(tops, list) else int(sys.modules["numpy"].count_nonzero(tops != 0))


def _in_integers(design: Design, block: Sequence[Column]) -> Scaled:
    count = len(design.predictors)
    right = [Column([1] * len(block[0].numerators)), *powers(block[:count], design.degree), block[count].as_list()]
    scale = None if design.weights is None else block[-1].as_list()
    left = [_times(column, scale) for column in right] if scale else right
    matrix = fmpz_mat([column.numerators for column in right])
    sums = (fmpz_mat([column.numerators for column in left]) if scale else matrix) * matrix.transpose()
    rows = [list(map(int, row)) for row in sums.tolist()]
    return Scaled(rows, [column.denominator for column in left], [column.denominator for column in right])


def _times(left: Column, right: Column) -> Column:
    return Column(list(map(mul, left.numerators, right.numerators)), left.denominator * right.denominator)


def _add_scaled(total: Scaled | None, parts: Iterable[Scaled]) -> Scaled | None:
    """Add over common denominators, which spares a search for divisors in every entry."""
    for part in parts:
        if total is None:
            total = part
            continue
        rows, columns = list(map(lcm, total.rows, part.rows)), list(map(lcm, total.columns, part.columns))
        first, second = (_rescaled(side, rows, columns) for side in (total, part))
        total = Scaled([list(map(add, *pair)) for pair in zip(first, second, strict=True)], rows, columns)
    return total


def _rescaled(matrix: Scaled, rows: list[int], columns: list[int]) -> Iterator[Iterable[int]]:
    factors = list(map(floordiv, columns, matrix.columns))
    for integers, factor in zip(matrix.integers, map(floordiv, rows, matrix.rows), strict=True):
        yield [factor * value for value in map(mul, integers, factors)]


def _fractions(scaled: Scaled) -> Products:
    sums, left, right = scaled
    return _symmetric([[Fraction(row[k], left[j] * right[k]) for k in range(j + 1)] for j, row in enumerate(sums)])


def _add(first: Products, second: Products) -> Products:
    return _symmetric([list(map(add, row[: j + 1], second[j])) for j, row in enumerate(first)])


def _symmetric(lower: list[list[Fraction]]) -> Products:
    return tuple((*row, *(below[j] for below in lower[j + 1 :])) for j, row in enumerate(lower))
