"""`symreg exercise`: question sheets and keys."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from symreg.cli.options import lettering_option, output_options
from symreg.cli.output import emit, progress, settle
from symreg.errors import InputError

if TYPE_CHECKING:
    from symreg.teaching import Exercise

_SUFFIXES = {"text": "txt", "markdown": "md", "latex": "tex"}


@click.command()
@click.option("--seed", default="1", show_default=True, help="Any number or word. The same seed gives the same sheets.")
@click.option("--count", default=1, show_default=True, metavar="K", help="How many students.")
@click.option("--mistake", is_flag=True, help="Set a solution with one mistake to find.")
@click.option("--only", type=click.Choice(["questions", "keys"]), help="Leave out the other part.")
@click.option("--folder", metavar="DIR", help="Write a sheet, a key and a data file for each student here.")
@click.option(
    "--form",
    "route",
    type=click.Choice(["sum", "mean"]),
    default="sum",
    show_default=True,
    help="The form of the working.",
)
@click.option("--digits", default=5, show_default=True, metavar="N", help="Significant digits of decimals.")
@lettering_option
@output_options
def exercise(
    seed: str,
    count: int,
    mistake: bool,
    only: str | None,
    folder: str | None,
    route: str,
    digits: int,
    lettering: str,
    form: str | None,
    output: str | None,
) -> None:
    """Set exercises, with different data for each student and a full key.

    \b
    Examples:
      symreg exercise --seed 7 --count 30 --only questions -o sheets.pdf
      symreg exercise --seed 7 --count 30 --only keys -o keys.pdf
      symreg exercise --seed 7 --count 30 --mistake --format html --folder week3
    """
    from symreg.rendering import teaching
    from symreg.teaching import exercises

    if folder and output:
        raise InputError("give either --folder or -o, not both")
    form = (form or "text") if folder else settle(form, output)
    if form in ("csv", "png", "svg"):
        raise InputError(f"exercises cannot be written as {form}; --folder writes each student's data as CSV")
    made = exercises(seed, count, mistake=mistake, route=route, digits=digits)
    if folder:
        _write_folder(made, Path(folder), only, form, lettering.lower())
    else:
        pages = {"questions": teaching.questions, "keys": teaching.keys}.get(only or "", teaching.both)
        emit(pages(made, lettering), form, output)


def _write_folder(made: "tuple[Exercise, ...]", folder: Path, only: str | None, form: str, lettering: str) -> None:
    """Keys go in a folder of their own, so that the sheets can be shared without them."""
    from symreg import rendering
    from symreg.rendering import teaching
    from symreg.rendering.formats import write_whole

    parts = {"questions": teaching.questions, "keys": teaching.keys}
    wanted = [only] if only else list(parts)
    for part in (*wanted, "data"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with progress(len(made), "Writing") as advance:
        for each in made:
            name = f"sheet-{each.number:0{max(2, len(str(len(made))))}}"
            for part in wanted:
                rendering.save(
                    parts[part]([each], lettering), folder / part / f"{name}.{_SUFFIXES.get(form, form)}", form
                )
            rows = "".join(f"{x},{y}\n" for x, y in zip(each.sample.x, each.sample.y, strict=True))
            write_whole(folder / "data" / f"{name}.csv", f"x,y\n{rows}")
            advance(1)
    click.echo(
        f"Wrote {len(made)} of each of {', '.join(wanted)} and data under {click.format_filename(folder)}", err=True
    )
