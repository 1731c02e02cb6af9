"""The one document model. Views build it from results; each writer turns it into one format.

A `str` is always plain text, and every writer escapes it. Only `Math.latex` is passed on as markup, so text from a
user's file must never be put there.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Math:
    """A formula as LaTeX without delimiters, and as Unicode text. A matrix may take several lines of text."""

    latex: str
    text: str


@dataclass(frozen=True)
class Styled:
    """Text with a role: "strong", "quiet", "code", "variable" or the name of a verdict."""

    text: str
    style: str = "strong"


@dataclass(frozen=True)
class Link:
    """A link to an anchor on the page ("#name") or to a file beside it. Printed formats keep only the text."""

    text: str
    target: str


Inline: TypeAlias = str | Math | Styled | Link
Text: TypeAlias = Inline | tuple[Inline, ...]


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 2
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Equation:
    """Displayed mathematics: `sides` joined by "=", or by `relations` ("=", "≈", "<", ">", "≤", "≥", "≠") if given.

    A stacked chain puts each link on its own line, with the relations aligned. One side alone is a plain display.
    """

    sides: tuple[Math, ...]
    relations: tuple[str, ...] = ()
    stacked: bool = False
    boxed: bool = False  # a headline result

    @property
    def links(self) -> tuple[tuple[str, Math], ...]:
        """Each side after the first, with the relation before it."""
        return tuple(zip(self.relations or "=" * (len(self.sides) - 1), self.sides[1:], strict=True))


@dataclass(frozen=True)
class Table:
    """`align` has "l" or "r" for each column, and is all "r" by default. `header` and `footer` may be empty."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    footer: tuple[Text, ...] = ()
    align: str = ""

    @property
    def alignments(self) -> str:
        return self.align or "r" * len(self.header or self.rows[0])


@dataclass(frozen=True)
class Items:
    items: tuple[Text, ...]
    numbered: bool = False


@dataclass(frozen=True)
class Excerpt:
    """A line of the user's own text, with the stretch `marked` in the style of a verdict."""

    before: str
    marked: str
    after: str
    style: str


@dataclass(frozen=True)
class Group:
    """Blocks that belong under the one before them: indented, and with a rule in `style` where a format has one."""

    blocks: "tuple[Block, ...]"
    style: str = ""


@dataclass(frozen=True)
class Figure:
    png: bytes
    description: str


@dataclass(frozen=True)
class Mark:
    """A claim on the author's page, with its verdict as `style` and links to the slips it is carried from."""

    text: str
    style: str
    note: str
    anchor: str = ""
    causes: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Listing:
    """The author's own page: each line's label and its pieces. Only HTML, where marks can be linked, shows it."""

    title: str
    legend: Text
    lines: tuple[tuple[str, tuple[str | Mark, ...]], ...]


@dataclass(frozen=True)
class PageBreak:
    pass


Block: TypeAlias = Heading | Paragraph | Equation | Table | Items | Excerpt | Group | Figure | Listing | PageBreak


@dataclass(frozen=True)
class Document:
    """A `compact` document, such as a check report, is set without rules under its headings in the terminal."""

    title: str
    blocks: tuple[Block, ...]
    compact: bool = False


def inlines(text: Text) -> tuple[Inline, ...]:
    return text if isinstance(text, tuple) else (text,)


def plain(text: Text) -> str:
    """The words alone.

    >>> plain(("The slope is ", Math(r"\\beta_1", "β₁"), Styled(".")))
    'The slope is β₁.'
    """
    return "".join(part if isinstance(part, str) else part.text for part in inlines(text))


def walk(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """Every block in reading order, with groups opened."""
    for block in blocks:
        if isinstance(block, Group):
            yield from walk(block.blocks)
        else:
            yield block
