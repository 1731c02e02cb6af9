"""Opening a user's file, and refusing early what cannot be read."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from symreg import limits
from symreg.errors import InputError, LimitError

ZIP = b"PK\x03\x04"
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|mif|avi)|BM....\0{4}", re.S
)
_UNREADABLE = {
    re.compile(rb"%PDF-"): "a PDF, which does not keep its formulas and tables as text. "
    "Give the file it was made from, or copy its text into a .txt file",
    _PICTURE: "a picture. Type what it shows into a .txt file",
    re.compile(rb"\xd0\xcf\x11\xe0"): "an old or password-protected Office file. "
    "Save it as .docx or .xlsx, without a password",
    re.compile(rb"{\\rtf"): "a Rich Text file. Save it as .docx or as plain text",
    re.compile(rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"): "compressed. Unpack it first",
}


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """The file, or standard input for "-", as bytes that can be read more than once."""
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if path == "-" or not file.seekable():
                import shutil
                import tempfile

                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
                file.seek(0)
        except OSError as error:
            raise unreadable(path, error) from None
        yield file


def unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"Cannot read {path}: {error.strerror or error}.")


def refuse_other_kinds(start: bytes) -> None:
    """Say what to do with a PDF, a picture or the like, whatever it is named."""
    for signature, advice in _UNREADABLE.items():
        if signature.match(start):
            raise InputError(f"The file is {advice}.")


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    from bs4 import UnicodeDammit

    if not data:  # it would warn of characters that it could not decode
        return "", "utf-8"
    guess = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    return guess.unicode_markup or "", guess.original_encoding or "utf-8"


def limit_text(characters: int) -> None:
    """Called with a running count, so that a document is refused before all of it is built."""
    if characters > limits.DOCUMENT_CHARACTERS:
        raise LimitError(f"The text is longer than the limit of {limits.DOCUMENT_CHARACTERS:,} characters.")


def archive_members(file: IO[bytes]) -> dict[str, int]:
    """The unpacked size of each member of a Word or Excel file, provided that it is safe to unpack."""
    import zipfile

    packed = file.seek(0, os.SEEK_END)
    with damaged("Word or Excel file"), zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        sizes = {member.filename: member.file_size for member in members}
        unpacked = sum(member.file_size for member in members)
        if unpacked > limits.UNPACKED_BYTES:
            raise LimitError(f"The file unpacks to {unpacked:,} bytes; the limit is {limits.UNPACKED_BYTES:,}.")
        if unpacked > max(limits.DOCUMENT_CHARACTERS, limits.PACKING_RATIO * packed):
            raise LimitError(
                f"The file unpacks to {unpacked // packed:,} times its size; the limit is {limits.PACKING_RATIO}."
            )
        for member in members:
            # The sizes are the archive's own word. Asking for one byte more shows whether they are true.
            member.file_size += 1
            with archive.open(member) as contents:
                if (
                    member.compress_type > zipfile.ZIP_DEFLATED
                    or len(contents.read(member.file_size)) == member.file_size
                ):
                    raise ValueError(f"{member.filename!r} is not packed as it should be")
    file.seek(0)
    return sizes


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """Around a call to a file format's library, which may raise anything at all on a broken file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The file is damaged, or is not a {kind} ({str(error)[:200] or type(error).__name__})."
        ) from None
