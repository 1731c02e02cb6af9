"""A Word file, by way of the page that pandoc makes of it: equations arrive as LaTeX, tracked changes accepted."""

import subprocess

from symreg.errors import InputError, LimitError
from symreg.reading.files.page import page_lines

XML_BYTES = 8_000_000  # a few hundred pages
_SECONDS = 60
_OUT_OF_MEMORY = 251  # pandoc's exit status
_ARGUMENTS = [
    *("+RTS", "-M600m", "-RTS"),
    "--sandbox",
    "--from=docx+empty_paragraphs",
    "--to=html+empty_paragraphs",
    *("--standalone", "--mathjax", "--wrap=none"),
]


def word_lines(data: bytes, members: dict[str, int]) -> list[tuple[str, str]]:
    """Each line with its place. `members` holds the unpacked size of each part of the file."""
    size = sum(size for name, size in members.items() if name.endswith((".xml", ".rels")))
    if size > XML_BYTES:
        raise LimitError(f"The document's text and formatting take {size:,} bytes; the limit is {XML_BYTES:,}.")
    try:
        import pypandoc

        run = subprocess.run(
            [pypandoc.get_pandoc_path(), *_ARGUMENTS], input=data, capture_output=True, timeout=_SECONDS
        )
    except (ImportError, OSError):
        raise InputError(
            "Reading Word files needs pandoc. Install it with `pip install pypandoc-binary`, "
            "or save the document as plain text."
        ) from None
    except subprocess.TimeoutExpired:
        raise LimitError(f"The document could not be read within the limit of {_SECONDS} seconds.") from None
    if run.returncode == _OUT_OF_MEMORY:
        raise LimitError("The document could not be read within the limit on memory.")
    if run.returncode:
        raise InputError("The file is damaged, or is not a Word document. Open it in Word and save it again.")
    return page_lines(run.stdout.decode(errors="replace"))
