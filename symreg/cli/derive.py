"""`symreg derive`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

import symreg
from symreg.cli.options import lettering_option, output_options
from symreg.cli.output import emit, progress, settle
from symreg.errors import InputError
from symreg.rendering import FORMATS, Document, Options
from symreg.rendering.document import Block, Heading, Link, Paragraph, Styled, Table


@click.command()
@click.argument("name", required=False)
@click.option("--list", "listing", is_flag=True, help="Name every derivation.")
@click.option("--all", "everything", is_flag=True, help="Write every derivation, and an index, into the folder -o.")
@click.option("--degree", type=int, metavar="N", help="The degree of the polynomial.")
@lettering_option
@output_options
def derive(
    name: str | None,
    listing: bool,
    everything: bool,
    degree: int | None,
    lettering: str,
    form: str | None,
    output: str | None,
) -> None:
    """Derive a result for symbolic n, verifying each step.

    NAME is one from --list, or your own model, if that is linear in its parameters. The default is simple.

    \b
    Examples:
      symreg derive
      symreg derive gauss-markov --lettering b -o proof.pdf
      symreg derive polynomial --degree 3
      symreg derive "y = a*x + b*x^2"
      symreg derive --all --format html -o proofs
    """
    options = Options(lettering=lettering)
    if (listing or everything) and (name or degree is not None or listing == everything):
        raise click.UsageError("--list and --all each stand alone, without a NAME or --degree.")
    if listing:
        emit(_index(), form, output)
    elif everything:
        if not output:
            raise click.UsageError("--all needs a folder: -o FOLDER.")
        _write_all(Path(output), form or "markdown", options)
    else:
        form = settle(form, output)
        default = "simple" if degree is None else "polynomial"
        emit(symreg.derive(name or default, degree=degree), form, output, options=options)


def _write_all(folder: Path, form: str, options: Options) -> None:
    from symreg.derivation import DERIVATIONS

    if form in ("csv", "png", "svg"):
        raise InputError(f"a derivation cannot be written as {form}")
    extension = FORMATS[form][0]
    folder.mkdir(parents=True, exist_ok=True)
    with progress(len(DERIVATIONS), "Deriving") as advance:
        for name in DERIVATIONS:
            emit(symreg.derive(name), form, str(folder / f"{name}{extension}"), options=options)
            advance(1)
    emit(_index(extension), form, str(folder / ("README.md" if form == "markdown" else f"index{extension}")))


def _index(extension: str = "") -> Document:
    """Every derivation by group; with an extension, each name links to its file."""
    from symreg.derivation import DERIVATIONS

    def blocks() -> Iterator[Block]:
        command = Styled("symreg derive NAME", "code")
        yield Paragraph(
            (command, " prints one, and ", Styled("symreg derive --all -o FOLDER", "code"), " writes them all.")
        )
        for group, entries in groupby(DERIVATIONS.values(), lambda entry: entry.group):
            yield Heading(group)
            rows = tuple(
                (Link(each.name, each.name + extension) if extension else each.name, each.title) for each in entries
            )
            yield Table(("name", "result"), rows, align="ll")

    return Document("Derivations", tuple(blocks()))
