"""The formats, their file extensions, and the writing of a file."""

import os
import shutil
from os import PathLike
from pathlib import Path

from symreg.errors import InputError

FORMATS = {
    "text": (".txt",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "html": (".html", ".htm"),
    "json": (".json", ".jsonl"),
    "csv": (".csv",),
    "pdf": (".pdf",),
    "docx": (".docx",),
    "png": (".png",),
    "svg": (".svg",),
}


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's extension names.

    >>> format_of("Handout.TEX")
    'latex'
    """
    for form, extensions in FORMATS.items():
        if Path(path).suffix.lower() in extensions:
            return form
    known = " ".join(extensions[0] for extensions in FORMATS.values())
    raise InputError(
        f"cannot tell a format from the name {os.fspath(path)}; end it with one of {known}, or give --format"
    )


def as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else f"{content}\n".encode()


def write_whole(path: str | PathLike[str], content: str | bytes) -> None:
    """Write beside the file and then rename, so that a failure or an interrupt leaves what was there before."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            Path(path).write_bytes(as_bytes(content))
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".symreg-{os.urandom(8).hex()}")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(as_bytes(content))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from error
