"""Terminal text: laid out once as styled lines, then joined plain or coloured by rich."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import TextIO

from symreg.rendering import document as model
from symreg.rendering.characters import inert, spelled, width
from symreg.rendering.writers.chains import is_stacked

Pieces = list[tuple[str, str]]  # text and its style

_COLOURS = {
    "strong": "bold",
    "quiet": "dim",
    "math": "cyan",
    "result": "bold cyan",
    "slip": "bold red",
    "carried": "yellow",
    "notation": "blue",
    "unchecked": "magenta",
    "correct": "green",
    "rounded": "green",
}


@dataclass(frozen=True)
class _Line:
    pieces: Pieces
    indent: int = 0
    hanging: int | None = None  # prose may wrap, and then continues this much further in


def write(document: model.Document, encoding: str = "utf-8") -> str:
    """Plain text. Prose is not wrapped, so that a search finds each sentence on one line."""
    lines = _Layout(encoding, document.compact).page(document)
    return "\n".join((" " * line.indent + "".join(text for text, _ in line.pieces)).rstrip() for line in lines)


def display(document: model.Document, terminal: TextIO) -> None:
    """Print in colour, with prose wrapped to the terminal. Rich is given Text objects, so it reads no markup."""
    from rich.console import Console
    from rich.text import Text

    console = Console(file=terminal)
    shown = []
    for line in _Layout(console.encoding, document.compact, console.width).page(document):
        text = Text.assemble(*((words, _COLOURS.get(style, "")) for words, style in line.pieces))
        hanging = line.hanging or 0
        room = max(20, min(console.width, 110) - line.indent - hanging)
        for number, part in enumerate([text] if line.hanging is None else text.wrap(console, room)):
            part.rstrip()
            shown.append(Text(" " * (line.indent + hanging * bool(number))) + part)
    console.print(Text("\n").join(shown), soft_wrap=True)


def _width(pieces: Pieces) -> int:
    return sum(width(text) for text, _ in pieces)


@dataclass(frozen=True)
class _Layout:
    encoding: str
    compact: bool
    columns: int = 100

    def page(self, document: model.Document) -> Iterator[_Line]:
        yield from self.heading(document.title, 1)
        yield from self.blocks(document.blocks, spaced=True)

    def blocks(self, blocks: tuple[model.Block, ...], spaced: bool) -> Iterator[_Line]:
        previous: model.Block | None = None
        for block in blocks:
            lines = list(self.block(block))
            if lines and spaced and not self.follows_closely(previous, block):
                yield _Line([])
            yield from lines
            previous = block

    def follows_closely(self, previous: model.Block | None, block: model.Block) -> bool:
        if isinstance(previous, model.Equation) and isinstance(block, model.Equation):
            return len(_equation(previous)) == len(_equation(block)) == 1
        return isinstance(block, model.Group) or isinstance(previous, model.Heading)

    def block(self, block: model.Block) -> Iterator[_Line]:
        match block:
            case model.Heading(text, level):
                yield from self.heading(text, level)
            case model.Paragraph(text):
                yield _Line(self.pieces(text), hanging=0)
            case model.Equation():
                style = "result" if block.boxed else "math"
                yield from (_Line([(self.safe(row), style)], 4) for row in _equation(block))
            case model.Table():
                yield from self.table(block)
            case model.Items(items, numbered):
                for number, item in enumerate(items, 1):
                    bullet = f"{number}. " if numbered else "- "
                    yield _Line([(bullet, ""), *self.pieces(item)], hanging=len(bullet))
            case model.Excerpt():
                yield from self.excerpt(block)
            case model.Group(blocks):
                lines = dropwhile(lambda line: not line.pieces, self.blocks(blocks, spaced=not self.compact))
                yield from (replace(line, indent=line.indent + 2) for line in lines)
            case model.PageBreak():
                yield _Line([(self.safe("━" * 72), "quiet")])

    def safe(self, text: str) -> str:
        return spelled(inert(text), self.encoding)

    def pieces(self, text: model.Text, style: str = "") -> Pieces:
        return [
            (self.safe(model.plain(part)), part.style if isinstance(part, model.Styled) else style)
            for part in model.inlines(text)
        ]

    def heading(self, text: model.Text, level: int) -> Iterator[_Line]:
        pieces = self.pieces(text, "strong")
        yield _Line(pieces, hanging=2)
        if level <= 2 and not self.compact:
            yield _Line([(self.safe("━─"[level - 1] * min(_width(pieces), self.columns)), "quiet")])

    def table(self, table: model.Table) -> Iterator[_Line]:
        header = [[self.pieces(cell, "strong") for cell in table.header]] if table.header else []
        footer = [[self.pieces(cell) for cell in table.footer]] if table.footer else []
        body = [[self.pieces(cell) for cell in row] for row in table.rows]
        widths = [max(map(_width, column)) for column in zip(*header, *body, *footer, strict=True)]
        rule = [[[(self.safe("─" * size), "quiet")] for size in widths]]
        ruled_header = header + rule if header and not self.compact else header
        for row in (*ruled_header, *body, *(rule + footer if footer else [])):
            pieces: Pieces = []
            for cell, size, side in zip(row, widths, table.alignments, strict=True):
                padding = (" " * (size - _width(cell)), "")
                pieces += [padding, *cell, ("  ", "")] if side == "r" else [*cell, padding, ("  ", "")]
            while pieces and not pieces[-1][0].strip():
                pieces.pop()
            yield _Line(pieces, 0 if self.compact else 2)

    def excerpt(self, excerpt: model.Excerpt) -> Iterator[_Line]:
        before, marked, after = map(self.safe, (excerpt.before, excerpt.marked, excerpt.after))
        # A wrapped line would leave the carets under the wrong place.
        room = max(12, self.columns - 10 - width(marked))
        if width(before) + width(after) > room:
            keep = min(len(after), max(room // 4, room - len(before)))
            after = after if keep == len(after) else after[:keep] + self.safe("…")
            before = before if len(before) <= room - keep else self.safe("…") + before[keep - room :]
        bar = (self.safe("│ "), "quiet")
        yield _Line([bar, (before, ""), (marked, excerpt.style), (after, "")])
        yield _Line([bar, (" " * width(before), ""), ("^" * max(1, width(marked)), excerpt.style)])


def _equation(equation: model.Equation) -> list[str]:
    first = equation.sides[0].text
    links = [(f" {relation} ", side.text) for relation, side in equation.links]
    if not is_stacked(equation) or not links:
        return _beside([first, *(part for link in links for part in link)])
    margin = " " * max(map(width, first.split("\n")))
    if len(margin) > 40:
        return [*_beside([first]), *(row for link in links for row in _beside(["   ", *link]))]
    return [row for number, link in enumerate(links) for row in _beside([margin if number else first, *link])]


def _beside(parts: list[str]) -> list[str]:
    """Texts of one or more lines side by side, centred on the middle line."""
    columns = [part.split("\n") for part in parts]
    height = max(map(len, columns))
    rows = [""] * height
    for column in columns:
        size, top = max(map(width, column)), (height - len(column)) // 2
        for number in range(height):
            text = column[number - top] if 0 <= number - top < len(column) else ""
            rows[number] += text + " " * (size - width(text))
    return [row.rstrip() for row in rows]
