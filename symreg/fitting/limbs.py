"""Exact sums of products at the speed of BLAS.

Each column is cut into limbs: integers of at most 2²², held in floats. A sum of 2⁹ products of limbs is at most 2⁵³,
so a floating-point matrix product over 512 rows cannot round, in whatever order it adds. Those sums add as integers.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import frexp
from typing import NamedTuple

import numpy as np

from symreg.fitting.arrays import Array
from symreg.fitting.data import BLOCK_ROWS, Column, Scaled

WIDTH = 22
_BASE = float(2**WIDTH)
_RUN = 2 ** (53 - 2 * WIDTH)  # rows in one floating-point product
_BLOCKS = 2 ** (63 - 2 * WIDTH) // BLOCK_ROWS - 1  # that an int64 can add
_MOST_LIMBS = 2000  # in a row; past this, big integers are the better tool
_LAYOUTS = 16  # kept apart before they are turned into big integers


class Limbs(NamedTuple):
    """The values Σₖ digits[k]·2^(WIDTH·k + exponent)/denominator."""

    digits: list[Array]
    exponent: int = 0
    denominator: int = 1


class _TooWide(Exception):
    """The magnitudes in a block lie too far apart for limbs."""


_Layout = tuple[tuple[int, int, int], ...]  # the limb count, exponent and denominator of each column


class Accumulator:
    """Adds up blocks of cross-products over (1, the powers of each predictor, y).

    A block holds the predictors, the response and any weights. `in_integers` takes those that limbs do not suit.
    """

    def __init__(self, degree: int, weighted: bool, in_integers: Callable[[Sequence[Column]], Scaled]) -> None:
        self._degree, self._weighted, self._in_integers = degree, weighted, in_integers
        self._sums: dict[tuple[_Layout, _Layout], tuple[Array, int]] = {}
        self._done: list[Scaled] = []
        self._buffers = [np.empty((0, 0)), np.empty((0, 0))]
        self._waiting: dict[object, list[list[Column]]] = {}
        self._waiting_rows = 0

    def add(self, block: Sequence[Column]) -> None:
        """Take in up to BLOCK_ROWS rows. The few that would cost a whole column another limb wait to go together."""
        self._add(block, [])
        if self._waiting_rows > BLOCK_ROWS // 2:
            self._add_waiting()

    def totals(self, finish: bool) -> list[Scaled]:
        """Hand over the sums that have become big integers; with `finish`, all of them."""
        if finish:
            self._add_waiting()
            self._settle()
        done, self._done = self._done, []
        return done

    def _add(self, block: Sequence[Column], unfinished: list[Array] | None) -> None:
        try:
            arrays = list(map(_as_array, block))
            left, right = self._terms([_cut(column, unfinished) for column in arrays])
        except _TooWide:
            self._done.append(self._in_integers(block))
            return
        stacked = self._stack(right, 0)
        if unfinished:
            rows = np.unique(np.concatenate(unfinished))
            stacked[:, rows] = 0
            kind = tuple((tops.dtype, bottom, tens is None) for tops, bottom, tens in arrays)
            self._waiting.setdefault(kind, []).append([column.take(rows) for column in arrays])
            self._waiting_rows += len(rows)
        key = _layout(left), _layout(right)
        total, count = self._sums.get(key, (0, 0))
        self._sums[key] = total + _product(stacked if left is right else self._stack(left, 1), stacked), count + 1
        if count + 1 == _BLOCKS or len(self._sums) > _LAYOUTS:
            self._settle()

    def _add_waiting(self) -> None:
        for blocks in self._waiting.values():
            joined = [_concatenate(parts) for parts in zip(*blocks, strict=True)]
            for start in range(0, len(joined[0].numerators), BLOCK_ROWS):
                self._add([column.rows(start, start + BLOCK_ROWS) for column in joined], None)
        self._waiting, self._waiting_rows = {}, 0

    def _terms(self, columns: list[Limbs]) -> tuple[list[Limbs], list[Limbs]]:
        """The columns of WX and of X, where X ends with y."""
        weights = columns.pop() if self._weighted else None
        terms, count = [Limbs([np.ones(len(columns[0].digits[0]))])], 0
        for column in columns[:-1]:
            for power in range(self._degree):
                terms.append(_multiply(terms[-1], column) if power else column)
                if (count := count + len(terms[-1].digits)) > _MOST_LIMBS:
                    raise _TooWide
        terms.append(columns[-1])
        return [weights, *(_multiply(term, weights) for term in terms[1:])] if weights else terms, terms

    def _stack(self, columns: Sequence[Limbs], side: int) -> Array:
        """One limb a row, padded with zeros to whole runs. Fresh memory is slow, so the buffer is kept."""
        digits = [digit for limbs in columns for digit in limbs.digits]
        length = len(digits[0])
        padded = length + -length % _RUN if length > _RUN else length
        if len(self._buffers[side]) < len(digits) or self._buffers[side].shape[1] < padded:
            self._buffers[side] = np.empty((len(digits), padded))
        stacked = self._buffers[side][: len(digits), :padded]
        for row, digit in zip(stacked[:, :length], digits, strict=True):
            row[:] = digit
        stacked[:, length:] = 0
        return stacked

    def _settle(self) -> None:
        for (left, right), (total, _) in self._sums.items():
            rows, row_denominators = _join(total.astype(object), left)
            columns, column_denominators = _join(rows.T, right)
            self._done.append(Scaled(columns.T.tolist(), row_denominators, column_denominators))
        self._sums.clear()


def _product(left: Array, right: Array) -> Array:
    """left·rightᵀ as int64, a run of rows at a time."""
    # On half runs of a narrow matrix BLAS keeps to one thread, and does not stall when the other cores are busy.
    run = right.shape[1] if right.shape[1] <= _RUN else _RUN // 2 if len(right) <= 40 else _RUN
    lefts, rights = (side.reshape(len(side), -1, run).transpose(1, 0, 2) for side in (left, right))
    step = max(1, 2**17 // (len(left) * len(right)))
    total = np.zeros((len(left), len(right)), np.int64)
    for start in range(0, len(lefts), step):
        runs = slice(start, start + step)
        total += (lefts[runs] @ rights[runs].transpose(0, 2, 1)).astype(np.int64).sum(axis=0)
    return total


def _as_array(column: Column) -> Column:
    if not isinstance(column.numerators, list):
        return column
    try:
        return column._replace(numerators=np.array(column.numerators, dtype=np.int64))
    except OverflowError:
        raise _TooWide from None


def _concatenate(parts: Sequence[Column]) -> Column:
    tens = None if parts[0].tens is None else np.concatenate([part.tens for part in parts])
    return Column(np.concatenate([part.numerators for part in parts]), parts[0].denominator, tens)


def _layout(columns: Sequence[Limbs]) -> _Layout:
    return tuple((len(digits), exponent, denominator) for digits, exponent, denominator in columns)


def _join(sums: Array, layout: _Layout) -> tuple[Array, list[int]]:
    """Add the rows that are limbs of one column, each at its place value."""
    shifts = [[WIDTH * k + max(exponent, 0)] for count, exponent, _ in layout for k in range(count)]
    starts = np.cumsum([0, *(count for count, _, _ in layout[:-1])])
    joined = np.add.reduceat(sums << np.array(shifts, dtype=object), starts)
    return joined, [denominator << max(-exponent, 0) for _, exponent, denominator in layout]


def _cut(column: Column, unfinished: list[Array] | None) -> Limbs:
    values = column.numerators
    digits, exponent = _cut_floats(values, unfinished) if values.dtype.kind == "f" else (_cut_integers(values), 0)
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


def _cut_floats(values: Array, unfinished: list[Array] | None) -> tuple[list[Array], int]:
    """Limbs from the top down, until nothing is left but in a few rows, which are added to `unfinished`."""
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
        if not (rest[0] and rest[-1]):
            left = rest != 0
            count = int(np.count_nonzero(left))
            if count and unfinished is not None and count <= len(rest) // 128:
                unfinished.append(left.nonzero()[0])
                count = 0
            if not count:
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
