"""A source read into passages and tables of statements."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from symreg import limits
from symreg.errors import LimitError
from symreg.reading.layout import blocks
from symreg.reading.mapped import Mapped
from symreg.reading.marks import GLUE
from symreg.reading.markup import flatten
from symreg.reading.parse import OUTSIZE
from symreg.reading.source import Source
from symreg.reading.statements import Passage, Statement, passages, plain
from symreg.reading.tokens import Spelling, uses_decimal_comma
from symreg.reading.tree import Node, is_op, lone


@dataclass(frozen=True)
class Cell:
    text: str
    statements: tuple[Statement, ...] = ()

    @property
    def number(self) -> Node | None:
        """The tree of a cell that holds a number or a plain fraction, and nothing else."""
        if len(self.statements) != 1 or len(self.statements[0].links) > 1 or self.statements[0].lead.strip(" $€£"):
            return None
        tree = self.statements[0].links[0].tree
        ratio = is_op(tree, "div", "frac") and re.fullmatch(r"\W*\d+\W+[1-9]\d*\W*", self.text)
        return tree if lone(tree) is not None or ratio else None


@dataclass(frozen=True)
class Table:
    start: int
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Page:
    source: Source
    items: tuple[Passage | Table, ...]
    decimal_comma: bool
    unsure_comma: bool  # a number such as 1,485 stands on it, and nothing says how to read it


def read_page(source: Source, is_name: Callable[[str], bool], decimal_comma: bool | None = None) -> Page:
    """`is_name` says which runs of letters are one symbol, such as `Sxy`, and not a product."""
    _within_limits(source)
    text = flatten(source.text)
    unsure = bool(re.search(r"\d,\d{3}(?!\d)", text.text)) and not re.search(r"[-=≈+×·*/|(⟦] *\d+\.\d", text.text)
    comma = uses_decimal_comma(text.text) if decimal_comma is None else decimal_comma
    alone = re.findall(rf"(?<![\w'])([A-Za-z])(?=[\s{GLUE}⟧]*[=_^,)⟧|\u0302]|\d| [-+] )", text.text.replace("Σ", " "))
    defined = set(
        re.findall(rf"(?m)(?:^|[|,:;⟦\t␂]|[A-Za-z]{{3}} |  )[ {GLUE}]{{0,8}}(d[xyXY]|S[a-z]{{2}}) ?=", text.text)
    )  # dx, Sml
    alone += re.findall(r"(?<![A-Za-z])([A-Z])(?=[xΣ])", text.text)
    spelling = Spelling(comma, lambda word: word in defined or is_name(word), Spelling().letters | frozenset(alone))
    items: list[Passage | Table] = []
    for block in blocks(text):
        if isinstance(block, Mapped):
            items += passages(block, spelling)
        else:
            start = next(cell.starts[0] for row in block for cell in row if cell.text)
            items.append(Table(start, tuple(tuple(_cell(cell, spelling) for cell in row) for row in block if row)))
    return Page(source, tuple(items), comma, unsure and not comma)


def _cell(text: Mapped, spelling: Spelling) -> Cell:
    found = tuple(statement for passage in passages(text, spelling) for statement in passage.statements)
    if [getattr(tree, "detail", "") for statement in found for tree in statement.trees] == [OUTSIZE]:
        raise LimitError(f"in the table with {plain(text.text).strip()[:20]}, {OUTSIZE}")
    return Cell(plain(text.text).strip(), found)


def _within_limits(source: Source) -> None:
    if len(source.text) > limits.DOCUMENT_CHARACTERS:
        raise LimitError(f"{source.name} is longer than the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
    for number, line in enumerate(source.lines, 1):
        if len(line) > limits.LINE_CHARACTERS:
            place = source.place(number)
            raise LimitError(
                f"{source.name}, {place}, is longer than the limit of {limits.LINE_CHARACTERS:,} characters"
            )
