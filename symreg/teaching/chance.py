"""Repeatable chance. Python's `random` may change its draws between versions, and a hash may not."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

Item = TypeVar("Item")


class Chance:
    """A stream of draws that depends only on its labels.

    >>> Chance("seed", 1).between(1, 100) == Chance("seed", 1).between(1, 100)
    True
    """

    def __init__(self, *labels: str | int) -> None:
        self._state = "\n".join(map(str, labels)).encode("utf-8", "backslashreplace")

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high` inclusive."""
        self._state = sha256(self._state).digest()
        return low + int.from_bytes(self._state, "big") % (high - low + 1)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        rest = list(items)
        return [rest.pop(self.between(0, len(rest) - 1)) for _ in items]
