"""Results as terminal text, Markdown, LaTeX, HTML, JSON, CSV, PDF, Word and pictures.

A view turns a result into a Document, and a writer turns that into a format. Each is loaded when it is first needed.
"""

from importlib import import_module
from os import PathLike
from typing import Any

from symreg.errors import InputError
from symreg.rendering.document import Document
from symreg.rendering.formats import FORMATS, format_of, write_whole
from symreg.rendering.options import Options

__all__ = ["FORMATS", "Document", "Options", "plot", "render", "save", "show", "view"]

# Results are known by the name of their class, since importing every class would load SymPy.
_VIEWS = {"Derivation": "derivation", "Fit": "fit", "Report": "report", "Marking": "marking"}


def show(result: object, form: str = "text", **options: Any) -> str:
    """A derivation, fit, report or Document as text, markdown, latex, html, html-fragment, json or csv.

    The keywords are the fields of `Options`.

    >>> import symreg
    >>> print(show(symreg.fit([1, 2, 3], [2, 4, 7]), "markdown", digits=3))  # doctest: +ELLIPSIS
    # Simple linear regression...
    \\hat{y} = -\\frac{2}{3} + \\frac{5}{2} x \\approx -0.667 + 2.5 x...
    """
    shown = render(result, form, Options.read(**options))
    if isinstance(shown, bytes):
        raise InputError(f"{form} is not text; write it to a file with save()")
    return shown


def save(result: object, path: str | PathLike[str], form: str | None = None, **options: Any) -> None:
    """Write a result in the format that the file's extension names. The file is written whole or not at all.

    >>> import pathlib, symreg, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(symreg.fit([1, 2, 3], [2, 4, 7]), path := pathlib.Path(folder, "fit.html"))
    ...     path.read_text(encoding="utf-8")[:15]
    '<!DOCTYPE html>'
    """
    write_whole(path, render(result, form or format_of(path), Options.read(**options)))


def plot(result: object, **options: Any) -> Any:
    """A matplotlib Figure: a fit with its band and residuals, or a report's claimed line against the true one.

    >>> import symreg
    >>> [axes.get_ylabel() for axes in plot(symreg.fit([1, 2, 3], [2, 4, 7])).axes]
    ['y', 'residual']
    """
    from symreg.rendering import plots

    return plots.draw(result, Options.read(**options))


def view(result: object, options: Options) -> Document:
    """The page that every format but JSON and CSV is written from."""
    if isinstance(result, Document):
        return result
    kind = _kind(result)
    module = "worked" if kind == "fit" and options.steps else f"views.{kind}"
    page: Document = import_module(f"{__name__}.{module}").document(result, options)
    if options.plot:
        from symreg.rendering import plots

        page = plots.illustrated(page, result, options)
    return page


def render(result: object, form: str, options: Options) -> str | bytes:
    """A result in any format: bytes for PDF, Word and pictures, and text for the rest."""
    if form in ("json", "csv"):
        from symreg.rendering import records

        kind = "document" if isinstance(result, Document) else _kind(result)
        return records.as_json(kind, result, options) if form == "json" else records.as_csv(kind, result, options)
    if form in ("png", "svg"):
        from symreg.rendering import plots

        return plots.picture(result, form, options)
    writers = {"html-fragment": ("html", "fragment"), "pdf": ("pandoc", "pdf"), "docx": ("pandoc", "word")}
    if form not in FORMATS and form not in writers:
        raise InputError(f"there is no format {form!r}; choose from {', '.join(FORMATS)}")
    module, function = writers.get(form, (form, "write"))
    write = getattr(import_module(f"{__name__}.writers.{module}"), function)
    written: str | bytes = write(view(result, options))
    return written


def _kind(result: object) -> str:
    for kind in type(result).__mro__:
        if kind.__name__ in _VIEWS:
            return _VIEWS[kind.__name__]
    raise TypeError(f"a {type(result).__name__} is not a derivation, a fit, a report or a document")
