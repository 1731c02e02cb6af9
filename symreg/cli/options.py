"""The options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from symreg import limits
from symreg.rendering import FORMATS, Options

Command = TypeVar("Command", bound=Callable[..., Any])

_OTHER_NAMES = {"md": "markdown", "tex": "latex", "word": "docx", "txt": "text"}


class _Format(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(_OTHER_NAMES.get(value.lower(), value), param, ctx)


def output_options(command: Command) -> Command:
    """Adds the parameters `form` and `output`."""
    form = click.option(
        "--format",
        "form",
        type=_Format(FORMATS, case_sensitive=False),
        metavar="FORMAT",
        help=f"One of {', '.join(FORMATS)}.  [default: from the extension of -o, or else text]",
    )
    output = click.option("-o", "--output", metavar="FILE", help="Write to this file, in the format of its extension.")
    return form(output(command))


digits_option = click.option(
    "--digits",
    type=click.IntRange(1, limits.SHOWN_DIGITS),
    default=Options.digits,
    metavar="N",
    show_default=True,
    help="Significant digits of decimals.",
)
lettering_option = click.option(
    "--lettering",
    type=click.Choice(["beta", "b", "a+bx", "mx+c"], case_sensitive=False),
    default=Options.lettering,
    show_default=True,
    help="The letters for the intercept and the slope.",
)
plot_option = click.option(
    "--plot",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Save a plot as .png, .svg or .pdf. Without FILE, put it in the HTML, PDF or Word output.",
)
