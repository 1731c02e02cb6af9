"""The options that say how to read a data file, and the file read accordingly."""

from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from symreg.reading.data import TableOptions, open_table, read_table

if TYPE_CHECKING:
    from symreg.fitting import Fit

_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}
_PROGRESS_FROM = 50_000_000  # bytes; a smaller file is read in about half a second


def _delimiter(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    character = name and _DELIMITERS.get(name.lower(), name)
    if character is not None and (len(character) != 1 or character.isalnum() or character in '"\r\n'):
        raise click.BadParameter("give comma, semicolon, tab, space, pipe or one punctuation mark")
    return character


_OPTIONS = [
    click.option("--x", multiple=True, metavar="COL", help="A predictor, by name or number; repeat for several."),
    click.option("--y", metavar="COL", help="The response, by name or number."),
    click.option("--weights", metavar="COL", help="The column of weights."),
    click.option(
        "--drop-missing", is_flag=True, help="Leave out rows with a missing or non-numeric cell, and list them."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option(
        "--delimiter", callback=_delimiter, metavar="NAME", help="comma, semicolon, tab, space or a character."
    ),
    click.option(
        "--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where 1,234 is ambiguous."
    ),
    click.option("--header/--no-header", default=None, help="Whether a row names the columns, where that is unclear."),
    click.option("--last-row", type=click.Choice(["data", "total"]), help="What a doubtful last row is."),
]


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for a data file. The command receives them together, as `table_options`."""

    @wraps(command)
    def gathered(*arguments: Any, **keywords: Any) -> Any:
        options = TableOptions(**{field.name: keywords.pop(field.name) for field in fields(TableOptions)})
        return command(*arguments, table_options=options, **keywords)

    decorated: Callable[..., Any] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def fit_file(path: str, options: TableOptions, **model: Any) -> "Fit":
    """Fit a file of any length, a block at a time. What was left out or assumed is in the fit's notes."""
    from symreg.cli.output import progress
    from symreg.fitting import fit_blocks

    with open_table(path, options) as table:
        if table.size < _PROGRESS_FROM:
            return fit_blocks(table.blocks(), table.x, table.y, weights=table.weights, notes=table.notes, **model)
        with progress(table.size, "Reading") as advance:
            return fit_blocks(
                table.blocks(advance), table.x, table.y, weights=table.weights, notes=table.notes, **model
            )


def data_columns(path: str, options: TableOptions) -> tuple[dict[str, tuple[Fraction, ...]], tuple[str, ...]]:
    """The predictors and then the response, by name, and notes on how they were read."""
    table = read_table(path, options)
    roles = f"In the data, x is {', '.join(table.x)} and y is {table.y}."
    return {name: table.columns[name] for name in (*table.x, table.y)}, (roles, *table.notes)
