"""Ordinary decimals read a chunk at a time with NumPy, exactly. Any other row is left to the plain reader."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symreg.reading.data.block import Scaled
from symreg.reading.data.labels import SUMMARY_ROWS, SUMMARY_STEMS, doubtful_label, summary_label

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

_RUN = 24  # the longest run of digits: three 64-bit words of characters
_PADDING = (
    b"0" * _RUN + b"\n"
)  # lets a run be read backwards from its end, and gives the first row a line break before it
_NEWLINE, _SPACE, _QUOTE, _PLUS, _MINUS, _ZERO, _E = b'\n "+-0e'
_WRAPPERS = (b"  ", b'""', b"$%")  # what may stand before and after a number, from the outside in
_POWERS = 10 ** np.arange(19, dtype=np.int64)
_ROOM = np.array([np.iinfo(np.int64).max // 10**k for k in range(_RUN + 1)])  # below this, k more digits fit
# For each length of a run, a mask that turns that many trailing characters into digits and clears the rest.
_MASKS = np.array([[0] * (_RUN - k) + [0x0F] * k for k in range(_RUN + 1)], np.uint8).view("<u8")


class Parsed(NamedTuple):
    columns: list[Scaled]  # a value for every line, which means nothing where the line is odd
    odd: Flags


class _Marks(NamedTuple):
    """A chunk, and the characters in it that are not digits. Numbers are recognised from these alone."""

    data: bytes
    places: Indices
    characters: NDArray[np.uint8]


def parse_chunk(text: str, delimiter: str, width: int, columns: Sequence[tuple[int, str]]) -> Parsed | None:
    """Read the columns, each a position and a decimal mark. None if the lines cannot be told apart into rows."""
    data = _PADDING + text.encode()
    if delimiter == " ":
        data = _single_spaced(data)
    codes = np.frombuffer(data, np.uint8)
    places = np.flatnonzero(codes - np.uint8(_ZERO) > 9)
    marks = _Marks(data, places, codes.take(places))
    stops = _stops(marks, ord(delimiter))
    if stops is None:
        return None
    lines = np.flatnonzero(marks.characters.take(stops) == _NEWLINE)
    odd = np.diff(lines) != width
    regular = not odd.any()

    def column(position: int, mark: str) -> Scaled:
        if regular:
            before, after = stops[position:-1:width], stops[position + 1 :: width]
        else:
            cell = np.minimum(lines[:-1] + position, len(stops) - 2)
            before, after = stops.take(cell), stops.take(cell + 1)
        return _numbers(marks, before + 1, np.ascontiguousarray(after), ord(mark), odd)

    if delimiter == " ":  # neighbouring words would make one cell
        for position in set(range(width)) - {position for position, _ in columns}:
            column(position, ".")
    if len(columns) < width and (marks.characters | 32 > _E).any():
        _mark_summaries(text, odd)
    return Parsed([column(position, mark) for position, mark in columns], odd)


def _single_spaced(data: bytes) -> bytes:
    codes = np.frombuffer(data, np.uint8)
    spare = (codes[1:] == _SPACE) & ((codes[:-1] == _SPACE) | (codes[:-1] == _NEWLINE))
    return (codes[np.append(True, ~spare)].tobytes() if spare.any() else data).replace(b" \n", b"\n")


def _stops(marks: _Marks, delimiter: int) -> Indices | None:
    """Which of the marks end a cell."""
    newlines = marks.characters == _NEWLINE
    stops = newlines | (marks.characters == delimiter)
    if b'"' in marks.data:
        quotes = marks.characters == _QUOTE
        inside = np.logical_xor.accumulate(quotes)
        # Counting quotes finds the cells only if each quote opens a cell or doubles another.
        before = np.frombuffer(marks.data, np.uint8).take(marks.places[quotes & inside] - 1)
        if delimiter == _SPACE or (newlines & inside).any() or not np.isin(before, (delimiter, _NEWLINE, _QUOTE)).all():
            return None
        stops &= ~inside
    return np.flatnonzero(stops)


def _mark_summaries(text: str, odd: Flags) -> None:
    """Flag each line that might have a label such as "Total" or "Σx = 28", but not a mere "summer"."""
    for k, line in enumerate(reversed(text[:-1].rsplit("\n", 2 * SUMMARY_ROWS)[-2 * SUMMARY_ROWS :]), 1):
        odd[-k] |= bool(doubtful_label(re.findall(r"[^\W\d]+", line)))  # these count only at the foot
    folded = text.casefold()
    for stem in SUMMARY_STEMS:
        words = set(re.findall(rf"{stem}[^\W\d_]*", folded)) if stem in folded else None
        if words and ("=" in text or ":" in text or any(summary_label([word]) for word in words)):
            odd |= np.array([stem in line for line in folded.split("\n")[:-1]])


def _numbers(marks: _Marks, at: Indices, stop: Indices, mark: int, odd: Flags) -> Scaled:
    """Read [sign] digits [mark digits] [e [sign] digits] from the marks `at` to `stop`, and flag anything else."""
    data, places, characters = marks
    start, end = places.take(at - 1) + 1, places.take(stop)
    for opening, closing in _WRAPPERS:
        for _ in range(_RUN if opening in data or closing in data else 0):
            opens = (characters.take(at) == opening) & (places.take(at) == start) & (at < stop)
            at, start = at + opens, start + opens
            closes = (characters.take(stop - 1) == closing) & (places.take(stop - 1) == end - 1) & (at < stop)
            stop, end = stop - closes, end - closes
            if opening != _SPACE or not (opens.any() or closes.any()):
                break

    negative, start, at = _sign(marks, at, start)
    point = places.take(at)
    pointed = characters.take(at) == mark
    at += pointed
    last = places.take(at, mode="clip")
    whole, decimals = point - start, last - point - pointed
    odd |= (whole + decimals == 0) | (np.maximum(whole, decimals) > _RUN)
    numerators = _digits(data, point, whole, odd)
    if pointed.any():
        decimals.clip(0, _RUN, out=decimals)
        odd |= numerators >= np.maximum(_ROOM, 1).take(decimals)
        numerators *= _POWERS.take(decimals, mode="clip")
        numerators += _digits(data, last, decimals, odd)
    np.multiply(numerators, 1 - 2 * negative.view(np.int8), out=numerators)

    if len(rows := np.flatnonzero(at < stop)):
        exponents, wrong = _exponents(marks, at[rows], stop[rows])
        decimals[rows] -= exponents
        odd[rows] |= wrong
    return _scaled(numerators, decimals, odd)


def _sign(marks: _Marks, at: Indices, start: Indices) -> tuple[Flags, Indices, Indices]:
    first = np.frombuffer(marks.data, np.uint8).take(start)
    negative = first == _MINUS
    signed = negative | (first == _PLUS)
    return negative, start + signed, at + signed


def _exponents(marks: _Marks, at: Indices, stop: Indices) -> tuple[Indices, Flags]:
    negative, start, after = _sign(marks, at + 1, marks.places.take(at) + 1)
    end = marks.places.take(stop)
    wrong = (marks.characters.take(at) | 32 != _E) | (after != stop) | (end == start) | (end - start > 2)
    values = _digits(marks.data, end, (end - start).clip(0, 2), wrong)
    return np.where(negative, -values, values), wrong


def _digits(data: bytes, ends: Indices, lengths: Indices, odd: Flags) -> Indices:
    """The values of runs of digits. Eight characters at a time are folded together within one 64-bit word."""
    count = min(3, max(1, (int(lengths.max()) + 7) // 8))
    size = 8 * count
    windows = np.ndarray(len(data) - size + 1, f"V{size}", data, strides=(1,))
    words = windows[ends - size].view("<u8").reshape(-1, count)
    words &= _MASKS[:, -count:].take(lengths, axis=0, mode="clip")
    for bits, keep in ((8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, None)):
        words *= 10 ** (bits // 8) << bits | 1
        words >>= bits
        if keep:
            words &= keep
    eights = words.view("<i8")
    values: Indices = eights[:, 0]
    if count == 3:
        odd |= values >= _ROOM[16]
    for k in range(1, count):
        values = values * 10**8 + eights[:, k]
    return values


def _scaled(numerators: Indices, decimals: Indices, odd: Flags) -> Scaled:
    if odd.any():
        numerators[odd], decimals[odd] = 0, decimals[odd.argmin()] if not odd.all() else 0
    places = max(0, int(decimals.max()))
    tens = places - decimals
    most = int(tens.max())
    if most < len(_POWERS) and max(int(numerators.max()), -int(numerators.min())) < _ROOM[most]:
        return Scaled(numerators * _POWERS.take(tens) if most else numerators, 10**places)
    return Scaled(numerators, 10**places, tens)
