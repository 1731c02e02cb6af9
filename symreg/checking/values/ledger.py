"""The author's own values: what was written for each true value, and which slips it follows from."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from symreg.checking.values.arithmetic import Value, rounds, same, signature
from symreg.reading.tree import Number

_RECENT = 400


class Origin(NamedTuple):
    """Where a value first went wrong. `sure` is False for a line that could not be checked."""

    start: int
    end: int
    sure: bool = True


Origins = frozenset[Origin]
CLEAN: Origins = frozenset()


@dataclass(frozen=True)
class Entry:
    """`value` is what the author has in the place of `true`, and `unrounded` what it was rounded from."""

    value: Value
    unrounded: Value
    true: Value
    origins: Origins = CLEAN
    label: str = ""  # set for a result that prose may restate
    written: bool = True  # False for a value that the working implies, such as the total of a column
    given: bool = False  # a value of the data, or a cell of a table that was checked against it


def size(value: Any) -> float:
    """The magnitude as a float, only to pass over entries that are nowhere near."""
    try:
        return float(abs(value.numerator / value.denominator))
    except (OverflowError, AttributeError):
        return float("inf")


def window(number: Number) -> tuple[float, float]:
    """The magnitudes that a number may have been rounded from, a little widened."""
    at = size(number.value)
    reach = size(number.unit) * 1.01 if number.decimal or number.significant > 1 else 1e-9
    return at - reach - at * 1e-12, at + reach + at * 1e-12


class Ledger:
    def __init__(self) -> None:
        self._deviating: dict[Any, list[Entry]] = defaultdict(list)
        self._written: dict[Fraction, list[Entry]] = defaultdict(list)
        self._recent: deque[tuple[float, float, Entry]] = deque(maxlen=_RECENT)
        self._exact: set[Value] = set()
        self.version = 0
        self.cells_differ = False

    def record(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if not same(entry.value, entry.true):
                self._deviating[signature(entry.true)].append(entry)
                self.version += 1
                self.cells_differ |= entry.given or not entry.label
            elif entry.written:
                self._exact.add(entry.value)
            if isinstance(entry.value, Fraction):
                if entry.written:
                    self._written[abs(entry.value)].append(entry)
                self._recent.append((size(entry.value), size(entry.unrounded), entry))

    def standing_for(self, true: Value) -> list[Entry]:
        """What the author has had in the place of a true value, latest first. Two names for one number share them."""
        return self._deviating.get(signature(true), [])[:-7:-1] if self.version else []

    def has_exactly(self, true: Value) -> bool:
        return true in self._exact

    def vouches_for(self, number: Number) -> bool:
        """Whether a number was written as a named quantity, or is one of the data."""
        return any(entry.label or entry.given for entry in self._written.get(number.value, ()))

    def sources(self, number: Number) -> Iterator[Entry]:
        """The entries that a number may have been copied from, latest first, and then those it may be rounded from."""
        copied = self._written.get(number.value, [])[:-5:-1]
        yield from copied
        if number.unit and not (number.decimal and number.significant == 1):  # 0.2 is near too many things
            low, high = window(number)
            for entry in [e for a, b, e in reversed(self._recent) if low <= a <= high or low <= b <= high]:
                if not any(entry is other for other in copied) and (
                    could_be(number, entry.value) or could_be(number, entry.unrounded)
                ):
                    yield entry


def could_be(number: Number, value: Value) -> bool:
    """Whether an operand is this value, perhaps rounded. A small whole number is taken to be exact."""
    if not isinstance(value, Fraction):
        return False
    if value == number.value:
        return True
    if number.decimal or number.significant > 1:
        return rounds(number.value, number, abs(value))
    return same(abs(value), number.value)
