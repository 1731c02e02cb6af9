"""Where results, progress and complaints go."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from symreg import rendering
from symreg.errors import InputError
from symreg.rendering import Options
from symreg.rendering.characters import inert, spelled
from symreg.rendering.formats import as_bytes, format_of, write_whole

SUCCESS, SLIP, UNUSABLE = 0, 1, 2

_BINARY = ("pdf", "docx", "png")
_REDRAW_SECONDS = 0.1


def explain(error: Exception) -> str:
    """What to tell the user. With SYMREG_DEBUG set, an error that is not theirs is raised again."""
    if isinstance(error, InputError | OSError):
        return str(error)
    if os.environ.get("SYMREG_DEBUG"):
        raise error
    return f"a fault in symreg stopped this ({type(error).__name__}: {str(error)[:200]}); SYMREG_DEBUG=1 shows where"


def complain(message: str) -> None:
    with suppress(BrokenPipeError):
        print(spelled(inert(f"symreg: {message}"), sys.stderr.encoding or "utf-8"), file=sys.stderr)


def settle(form: str | None, output: str | None, inputs: Iterable[str] = (), plot: str | None = None) -> str:
    """The format to write, once it is sure that the output can be written and would replace no input."""
    form = form or (format_of(output) if output not in (None, "-") and output else "text")
    if form in _BINARY and output in (None, "-") and sys.stdout.isatty():
        raise InputError(f"{form} cannot be shown in a terminal; name a file with -o")
    if plot == "" and form not in ("html", "pdf", "docx"):
        raise InputError("--plot needs a file name, such as --plot line.png, unless the output is HTML, PDF or Word")
    if plot and Path(plot).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"the name of a plot must end in .png, .svg or .pdf, and {plot} does not")
    if plot and output and os.path.realpath(plot) == os.path.realpath(output):
        raise InputError("--plot and -o name the same file")
    for target in (output, plot):
        if target and os.path.isfile(target) and any(_same(target, source) for source in inputs):
            raise InputError(f"{target} is an input, and will not be overwritten; choose another name")
    return form


def _same(target: str, source: str) -> bool:
    """By identity and not by name, so that a link, another spelling or a redirection is seen through."""
    try:
        return os.path.samestat(os.stat(target), os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source))
    except (OSError, ValueError):
        return False


def emit(
    result: object,
    form: str | None,
    output: str | None,
    inputs: Iterable[str] = (),
    options: Options | None = None,
    plot: str | None = None,
) -> None:
    """Print a result or write it to a file. `plot` names a file for its picture, or is empty to put it in the page."""
    form = settle(form, output, tuple(inputs), plot)
    options = replace(options or Options(), plot=plot == "")
    if output and output != "-":
        write_whole(output, rendering.render(result, form, options))
    elif form == "text":
        _print(rendering.view(result, options))
    else:  # these formats are UTF-8 whatever the console is
        _write(as_bytes(rendering.render(result, form, options)))
    if plot:
        from symreg.rendering import plots

        write_whole(plot, plots.picture(result, Path(plot).suffix[1:].lower(), options))


def _print(document: rendering.Document) -> None:
    from symreg.rendering.writers import text

    encoding = sys.stdout.encoding or "utf-8"
    if sys.stdout.isatty():
        text.display(document, sys.stdout)
    else:
        _write(f"{text.write(document, encoding)}\n".encode(encoding, "replace"))


def _write(content: bytes) -> None:
    rest = memoryview(content)
    while rest:  # an unbuffered stream may take only a part
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


@contextmanager
def progress(total: int | None, description: str) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal's standard error, and a function that advances it. It has no thread, so forking is safe."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task, drawn = bar.add_task(escape(inert(description)), total=total), 0.0

        def advance(amount: int) -> None:
            nonlocal drawn
            bar.advance(task, amount)
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                bar.refresh()
                drawn = time.monotonic()

        yield advance
