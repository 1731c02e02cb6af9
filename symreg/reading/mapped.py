"""Text that can be rewritten while each character remembers where it stood in the source."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

Template = str | Callable[[re.Match[str]], "str | Mapped | None"]


@dataclass(frozen=True)
class Mapped:
    """`starts[k]` and `ends[k]` bound the source characters that `text[k]` stands for."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @staticmethod
    def of(text: str) -> "Mapped":
        return Mapped(text, range(len(text)), range(1, len(text) + 1))

    @staticmethod
    def join(parts: Iterable["Mapped"]) -> "Mapped":
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for part in parts:
            texts.append(part.text)
            starts += part.starts
            ends += part.ends
        return Mapped("".join(texts), starts, ends)

    def cut(self, start: int, end: int | None = None) -> "Mapped":
        return Mapped(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def group(self, match: re.Match[str], index: int = 0) -> "Mapped":
        return self.cut(*match.span(index))

    def strip(self, characters: str | None = None) -> "Mapped":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self.cut(start, start + len(self.text.strip(characters)))

    def split(self, separator: str) -> list["Mapped"]:
        parts, position = [], 0
        for match in re.finditer(separator, self.text):
            parts.append(self.cut(position, match.start()))
            position = match.end()
        return [*parts, self.cut(position)]

    def standing_for(self, text: str, start: int = 0, end: int | None = None) -> "Mapped":
        """New text in the place of a stretch of this one."""
        last = len(self.text) - 1
        if last < 0:
            return Mapped("", (), ())
        stop = last if end is None else min(max(start, end - 1), last)
        return Mapped(text, [self.starts[min(start, last)]] * len(text), [self.ends[stop]] * len(text))

    def sub(self, pattern: str | re.Pattern[str], template: Template) -> "Mapped":
        """Like `re.sub`. A string may name groups as \\1; a function gives literal text, or None for no change."""
        parts, position = [], 0
        for match in re.finditer(pattern, self.text):
            start, end = match.span()
            if isinstance(template, str):
                new = [
                    self.group(match, piece) if isinstance(piece, int) else self.standing_for(piece, start, end)
                    for piece in _pieces(template)
                ]
            elif (made := template(match)) is None:
                continue
            else:
                new = [made if isinstance(made, Mapped) else self.standing_for(made, start, end)]
            parts += [self.cut(position, start), *new]
            position = end
        return Mapped.join([*parts, self.cut(position)]) if parts else self


@cache
def _pieces(template: str) -> tuple[str | int, ...]:
    split = re.split(r"\\(\d)", template)
    return tuple(int(piece) if k % 2 else piece for k, piece in enumerate(split) if piece)
