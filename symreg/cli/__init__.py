"""The `symreg` command: arguments in, rendered text out. Each command imports its mathematics when it runs."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from symreg import __version__
from symreg.cli.check import check
from symreg.cli.derive import derive
from symreg.cli.exercise import exercise
from symreg.cli.fit import fit
from symreg.cli.output import UNUSABLE, complain, explain
from symreg.rendering.characters import inert

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


class _Program(click.Group):
    """Ends every failure with a message and a status other than 1, which means that a slip was found."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        # Collecting garbage while SymPy loads, and again at exit, would take a fifth of a short run.
        gc.set_threshold(200_000, 50, 100)
        atexit.register(gc.freeze)
        if None in (sys.stdin, sys.stdout, sys.stderr):  # closed by the caller
            nothing = open(os.devnull, "r+")  # noqa: SIM115
            sys.stdin, sys.stdout, sys.stderr = (stream or nothing for stream in (sys.stdin, sys.stdout, sys.stderr))
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="backslashreplace")
        return self.main(*arguments, **keywords)

    def make_context(self, *arguments: Any, **keywords: Any) -> click.Context:
        with _ending_cleanly():  # --help prints here
            return super().make_context(*arguments, **keywords)

    def invoke(self, ctx: click.Context) -> Any:
        with _ending_cleanly():
            return super().invoke(ctx)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise click.UsageError(inert(error.format_message()), error.ctx) from None
    except (click.ClickException, click.exceptions.Exit, click.Abort):
        raise
    except KeyboardInterrupt:
        complain("interrupted")
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_PIPE_CLOSED)
    except Exception as error:
        complain(explain(error))
        sys.exit(UNUSABLE)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, "--version", message="symreg %(version)s")
def main() -> None:
    """Derive regression symbolically, fit it exactly, and check hand calculations line by line.

    \b
    Examples:
      symreg check homework.md              find the line that went wrong
      symreg check class/ -o marks.csv      mark a folder of submissions
      symreg fit data.csv --steps           a worked solution, in exact fractions
      symreg derive -o least-squares.html   the derivation, with each step verified

    \b
    Exit status:
      0  success
      1  check found a slip or, with --strict, left a claim unchecked
      2  the input cannot be used, or holds nothing that could be checked
    """


for _command in (check, fit, derive, exercise):
    main.add_command(_command)
