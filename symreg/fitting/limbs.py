"""Exact sums of products at the speed of BLAS.

Each column is cut into limbs: integers of at most 2²⁰, held in floats. A sum of 2¹³ products of limbs is at most 2⁵³,
so a floating-point matrix product of one block cannot round, in whatever order it adds.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import frexp
from typing import NamedTuple

import numpy as np

from symreg.fitting.arrays import Array
from symreg.fitting.data import Column

WIDTH = 20
ROWS = 2 ** (53 - 2 * WIDTH)
_BASE = float(2**WIDTH)
_BLOCKS = 1000  # of sums up to 2⁵³ that an int64 can add
_MOST_LIMBS = 2000  # in a row; past this, big integers are the better tool
_LAYOUTS = 16  # kept apart before they are turned into integers


class Limbs(NamedTuple):
    """The values Σₖ digits[k]·2^(WIDTH·k + exponent)/denominator."""

    digits: list[Array]
    exponent: int = 0
    denominator: int = 1


class _TooWide(Exception):
    pass


_Layout = tuple[tuple[int, int, int], ...]  # the limb count, exponent and denominator of each column
Scaled = tuple[list[list[int]], list[int], list[int]]  # integers, and the denominators of their rows and columns


class Accumulator:
    """Adds up blocks of cross-products over (1, the powers of each predictor, y)."""

    def __init__(self, degree: int) -> None:
        self._degree = degree
        self._sums: dict[tuple[_Layout, _Layout], tuple[Array, int]] = {}
        self._done: list[Scaled] = []
        self._buffers = [np.empty((0, ROWS)), np.empty((0, ROWS))]

    def add(self, predictors: Sequence[Column], response: Column, weights: Column | None) -> bool:
        """Take in up to ROWS rows, or return False if their magnitudes lie too far apart."""
        try:
            right = [Limbs([np.ones(len(response.numerators))])]
            for column in predictors:
                right.append(first := _cut(column))
                for _ in range(1, self._degree):
                    right.append(_multiply(right[-1], first))
                if sum(len(limbs.digits) for limbs in right) > _MOST_LIMBS:
                    return False
            right.append(_cut(response))
            scale = weights and _cut(weights)
            left = [_multiply(limbs, scale) for limbs in right] if scale else right
        except _TooWide:
            return False
        stacked = self._stack(right, 0)
        block = ((stacked if left is right else self._stack(left, 1)) @ stacked.T).astype(np.int64)
        key = _layout(left), _layout(right)
        total, count = self._sums.get(key, (0, 0))
        self._sums[key] = block + total, count + 1
        if count == _BLOCKS or len(self._sums) > _LAYOUTS:
            self._settle()
        return True

    def totals(self) -> Iterator[Scaled]:
        self._settle()
        yield from self._done

    def _stack(self, columns: Sequence[Limbs], side: int) -> Array:
        digits = [digit for limbs in columns for digit in limbs.digits]
        if len(self._buffers[side]) < len(digits) or self._buffers[side].shape[1] != len(digits[0]):
            self._buffers[side] = np.empty((len(digits), len(digits[0])))
        stacked = self._buffers[side][: len(digits)]
        np.concatenate(digits, out=stacked.reshape(-1))
        return stacked

    def _settle(self) -> None:
        for (left, right), (total, _) in self._sums.items():
            rows, row_denominators = _join(total.astype(object), left)
            columns, column_denominators = _join(rows.T, right)
            self._done.append((columns.T.tolist(), row_denominators, column_denominators))
        self._sums.clear()


def _layout(columns: Sequence[Limbs]) -> _Layout:
    return tuple((len(digits), exponent, denominator) for digits, exponent, denominator in columns)


def _join(sums: Array, layout: _Layout) -> tuple[Array, list[int]]:
    """Add the rows that are limbs of one column, each at its place value."""
    shifts = [[WIDTH * k + max(exponent, 0)] for count, exponent, _ in layout for k in range(count)]
    starts = np.cumsum([0, *(count for count, _, _ in layout[:-1])])
    joined = np.add.reduceat(sums << np.array(shifts, dtype=object), starts)
    return joined, [denominator << max(-exponent, 0) for _, exponent, denominator in layout]


def _cut(column: Column) -> Limbs:
    values = column.numerators
    if isinstance(values, list):
        try:
            values = np.array(values, dtype=np.int64)
        except OverflowError:
            raise _TooWide from None
    digits, exponent = _cut_floats(values) if values.dtype.kind == "f" else (_cut_integers(values), 0)
    limbs = Limbs(digits, exponent, column.denominator)
    if column.tens is None:
        return limbs
    return _multiply(limbs, Limbs([row.take(column.tens) for row in _powers_of_ten(int(column.tens.max()))]))


def _cut_integers(values: Array) -> list[Array]:
    if values.dtype.itemsize < 8:
        values = values.astype(np.int64)
    values = np.ascontiguousarray(values)
    digits = []
    for _ in range((max(int(values.max()), -int(values.min())).bit_length() - 1) // WIDTH):
        digits.append((values & (2**WIDTH - 1)).astype(np.float64))
        values = values >> WIDTH
    return [*digits, values.astype(np.float64)]


def _cut_floats(values: Array) -> tuple[list[Array], int]:
    """Limbs from the top down, until nothing is left. Every operation here is exact."""
    top = frexp(max(values.max(), -values.min()))[1]
    exponent = top + -top % 4 - WIDTH  # rounded up, so that most blocks of a column share a layout
    if abs(exponent) > 900:
        raise _TooWide
    rest = values * 2.0**-exponent
    if exponent > 0 and (rest * 2.0**exponent != values).any():
        raise _TooWide
    digits = [np.rint(rest)]
    while True:
        rest -= digits[-1]
        if not (rest[0] or rest[-1] or (rest != 0).any()):
            return digits[::-1], exponent
        rest *= _BASE
        digits.append(np.rint(rest))
        exponent -= WIDTH


def _multiply(left: Limbs, right: Limbs) -> Limbs:
    """Long multiplication, on all rows at once."""
    if (count := len(left.digits) + len(right.digits)) > _MOST_LIMBS // 8:
        raise _TooWide
    digits: list[Array] = []
    carry = np.zeros(len(left.digits[0]))
    while len(digits) < count - 1 or max(carry.max(), -carry.min()) > _BASE:
        place = len(digits)
        for k in range(max(0, place - len(right.digits) + 1), min(place + 1, len(left.digits))):
            carry += left.digits[k] * right.digits[place - k]
        higher = np.rint(carry * (1 / _BASE))
        carry -= higher * _BASE
        digits.append(carry)
        carry = higher
    digits.append(carry)
    while len(digits) > 1 and not (digits[-1] != 0).any():
        digits.pop()
    return Limbs(digits, left.exponent + right.exponent, left.denominator * right.denominator)


@lru_cache(maxsize=32)
def _powers_of_ten(highest: int) -> Array:
    """Row k holds limb k of each power."""
    shifts = range(0, (10**highest).bit_length(), WIDTH)
    return np.array([[(10**ten >> shift) % 2**WIDTH for ten in range(highest + 1)] for shift in shifts], np.float64)
