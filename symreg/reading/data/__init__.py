"""Data tables as people save them, read as exact numbers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.reading.data.options import TableOptions

if TYPE_CHECKING:
    from symreg.reading.data.table import TableReader

__all__ = ["Table", "TableOptions", "open_table", "read_table"]


@dataclass(frozen=True)
class Table:
    """The chosen columns by name, in the order x..., y, weights, and sentences on how the file was read."""

    columns: dict[str, tuple[Fraction, ...]]
    x: tuple[str, ...]
    y: str
    weights: str | None
    notes: tuple[str, ...]


@contextmanager
def open_table(path: str | os.PathLike[str], options: TableOptions | None = None) -> Iterator["TableReader"]:
    """Open a table of any length, to read it in blocks; "-" is standard input.

    >>> with open_table("examples/study-hours.csv") as table:
    ...     sum(y.total() for x, y in table.blocks())
    Fraction(490, 1)
    """
    from symreg.reading.data.table import TableReader
    from symreg.reading.files.opening import opened

    with opened(os.fspath(path)) as file:
        yield TableReader(file, options or TableOptions())


def read_table(path: str | os.PathLike[str], options: TableOptions | None = None) -> Table:
    """Read a whole table from a text file or an Excel workbook; "-" is standard input.

    >>> table = read_table("examples/study-hours.csv")
    >>> table.x, table.y, table.columns["Exam score"][0]
    (('Hours studied',), 'Exam score', Fraction(50, 1))
    """
    with open_table(path, options) as table:
        names = [*table.x, table.y, *([table.weights] if table.weights else [])]
        parts = zip(*table.blocks(), strict=True)
        values = [tuple(value for part in column for value in part.fractions()) for column in parts]
        return Table(dict(zip(names, values, strict=True)), table.x, table.y, table.weights, tuple(table.notes))
