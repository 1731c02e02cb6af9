"""A worked calculation as text, and places in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate


def without_pictures(text: str) -> str:
    """A picture pasted into Markdown is one line of many kilobytes."""
    return re.sub(r"data:image/[\w+.-]{1,20};base64,[A-Za-z0-9+/=]*", "", text)


@dataclass(frozen=True, order=True)
class Span:
    """A stretch of a source. Lines count from 1 and columns from 0; `end_column` is one past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Source:
    """The text to check. For a notebook, page or Word file, `places` names the cell or paragraph of each line."""

    text: str
    name: str = "<text>"
    places: tuple[str, ...] = ()

    @cached_property
    def lines(self) -> tuple[str, ...]:
        return tuple(self.text.split("\n"))

    def place(self, line: int) -> str:
        """Where the author will find a line: "line 86", or "cell 3, line 2"."""
        return self.places[line - 1] if self.places else f"line {line}"

    def span(self, start: int, end: int) -> Span:
        """The span between two offsets into the text."""
        first, last = (bisect_right(self._line_starts, offset) for offset in (start, max(start, end - 1)))
        return Span(first, start - self._line_starts[first - 1], last, max(start, end) - self._line_starts[last - 1])

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]
