"""A worked calculation, in whatever form it was saved, as text with LaTeX mathematics."""

import io
import os
import re
import sys
from typing import cast

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.reading.files.opening import (
    ZIP,
    archive_members,
    damaged,
    decode,
    limit_text,
    refuse_other_kinds,
    unreadable,
)
from symreg.reading.source import Source, without_pictures

__all__ = ["SUFFIXES", "read_source"]

_PAGES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")
SUFFIXES = (".txt", ".md", ".markdown", ".rmd", ".qmd", ".rst", ".tex", ".ipynb", *_PAGES, ".docx")
_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)?<(!doctype\s+html|html)\b", re.I)
_WEB_ARCHIVE = re.compile(rb"(?i)(?:[^\r\n]{1,999}\r?\n){0,20}?Content-Type: multipart/related")
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|worksheets)"\s*:')


def read_source(path: str | os.PathLike[str]) -> Source:
    """Read text, Markdown, LaTeX, a notebook, a saved page or a Word file; "-" is standard input.

    >>> read_source("examples/study-hours.csv").lines[1]
    '1,50'
    """
    name = os.fspath(path)
    data = _contents(name)
    refuse_other_kinds(data)
    if data.startswith(ZIP):
        return _within_limits(_placed(name, _word_lines(data)))
    data = _page_in(data) if _WEB_ARCHIVE.match(data) else data
    # Fixed-width exports pad with NULs.
    text = decode(data)[0].replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    if name.lower().endswith(".ipynb") or _NOTEBOOK.match(text):
        from symreg.reading.files.notebook import notebook_lines

        return _within_limits(_placed(name, notebook_lines(text)))
    if name.lower().endswith(_PAGES) or _PAGE.match(text):
        from symreg.reading.files.page import page_lines

        return _within_limits(_placed(name, page_lines(text)))
    return _within_limits(Source(without_pictures(text), name))


def _contents(path: str) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > limits.FILE_BYTES:
        raise LimitError(f"The file is larger than the limit of {limits.FILE_BYTES:,} bytes.")
    return data


def _page_in(archive: bytes) -> bytes:
    """The page of a browser's "single file"."""
    import email

    with damaged("saved web page"):
        parts = email.message_from_bytes(archive).walk()
        return cast(bytes, next(p for p in parts if p.get_content_type() == "text/html").get_payload(decode=True))


def _word_lines(data: bytes) -> list[tuple[str, str]]:
    members = archive_members(io.BytesIO(data))
    if "xl/workbook.xml" in members:
        raise InputError("The file is a spreadsheet. Give it to `symreg fit`, or to `symreg check` with --data.")
    if not any(name.startswith("word/") for name in members):
        raise InputError(
            "The file is not a Word file. If it is a document, save it as .docx; if an archive, unpack it."
        )
    from symreg.reading.files.word import word_lines

    return word_lines(data, members)


def _placed(name: str, lines: list[tuple[str, str]]) -> Source:
    return Source("\n".join(line for _, line in lines), name, tuple(place for place, _ in lines))


def _within_limits(source: Source) -> Source:
    limit_text(len(source.text))
    for number, line in enumerate(source.lines, 1):
        if len(line) > limits.LINE_CHARACTERS:
            place = source.place(number).capitalize()
            raise LimitError(f"{place} has {len(line):,} characters; the limit is {limits.LINE_CHARACTERS:,}.")
    return source
