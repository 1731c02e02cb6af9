"""`symreg check`."""

import os
import sys
from typing import TYPE_CHECKING

import click

from symreg.cli.data import data_columns, data_options
from symreg.cli.options import digits_option, output_options, plot_option
from symreg.cli.output import SLIP, SUCCESS, UNUSABLE, complain, emit, settle
from symreg.errors import InputError
from symreg.reading.data import TableOptions
from symreg.rendering import Options

if TYPE_CHECKING:
    from symreg.rendering.views.marking import Submission


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--data", metavar="DATA", help="The data table, if the page has none or must be compared with it.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if any claim is left unchecked.")
@click.option("--all", "everything", is_flag=True, help="List the correct and rounded claims too.")
@click.option("--each", is_flag=True, help="With several files, give every report after the table.")
@digits_option
@output_options
@plot_option
@data_options
def check(
    files: tuple[str, ...],
    data: str | None,
    strict: bool,
    everything: bool,
    each: bool,
    digits: int,
    form: str | None,
    output: str | None,
    plot: str | None,
    table_options: TableOptions,
) -> None:
    """Check a worked calculation line by line.

    FILE is text, Markdown, LaTeX, a notebook, a saved web page or a Word file, and - is standard input. A folder or
    several files give one row for each, and the most common mistakes.

    \b
    Examples:
      symreg check homework.md
      symreg check homework.docx --data scores.csv -o report.html --plot
      symreg check submissions/ --data scores.csv -o marks.csv
    """
    from symreg.cli.marking import mark, submitted
    from symreg.rendering.views.marking import Marking

    if [*files, data].count("-") > 1:
        raise InputError("standard input can be read only once")
    if data is None and table_options != TableOptions():
        raise click.UsageError("--x, --y and the other column options describe the table given with --data.")
    paths = submitted(files, data)
    inputs = [*paths, *filter(None, [data])]
    form = settle(form, output, inputs, plot)
    is_class = len(files) > 1 or os.path.isdir(files[0])
    if is_class and (plot is not None or form in ("png", "svg")):
        raise InputError("a plot shows one page; check that file by itself")
    columns, remarks = data_columns(data, table_options) if data else (None, ())
    submissions = mark(paths, columns)
    options = Options(digits=digits, everything=everything, remarks=tuple(remarks))
    causes_are_on_screen = is_class and form == "text" and not output and sys.stdout.isatty() and sys.stderr.isatty()
    for submission in submissions:
        if submission.error and not causes_are_on_screen:
            complain(f"{submission.name}: {submission.error}")
    report = submissions[0].report
    if not is_class and report and report.findings:
        emit(report, form, output, inputs, options, plot)
    elif is_class or form in ("json", "csv"):
        emit(Marking(submissions, each), form, output, inputs, options)
    sys.exit(max(_status(submission, strict) for submission in submissions))


def _status(submission: "Submission", strict: bool) -> int:
    from symreg.checking.findings import Verdict

    report = submission.report
    if submission.error or report is None:
        return UNUSABLE
    return SLIP if report.slips or (strict and report.counts[Verdict.UNCHECKED]) else SUCCESS
