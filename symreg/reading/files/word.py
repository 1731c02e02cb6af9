"""A Word file, by way of the page that pandoc makes of it: equations arrive as LaTeX, tracked changes accepted."""

import io
import re
import subprocess
import zipfile

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.reading.files.page import page_lines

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
    if size > limits.WORD_XML_BYTES:
        raise LimitError(
            f"The document's text and formatting take {size:,} bytes; the limit is {limits.WORD_XML_BYTES:,}."
        )
    try:
        import pypandoc

        run = subprocess.run(
            [pypandoc.get_pandoc_path(), *_ARGUMENTS], input=data, capture_output=True, timeout=limits.WORD_SECONDS
        )
    except (ImportError, OSError):
        raise InputError(
            "Reading Word files needs pandoc. Install it with `pip install pypandoc-binary`, "
            "or save the document as plain text."
        ) from None
    except subprocess.TimeoutExpired:
        raise LimitError(f"The document could not be read within the limit of {limits.WORD_SECONDS} seconds.") from None
    if run.returncode == _OUT_OF_MEMORY:
        raise LimitError("The document could not be read within the limit on memory.")
    if run.returncode:
        raise InputError("The file is damaged, or is not a Word document. Open it in Word and save it again.")
    page = run.stdout.decode(errors="replace")
    _refuse_lost_boxes(data, page)
    return page_lines(page)


def _refuse_lost_boxes(data: bytes, page: str) -> None:
    """pandoc skips some kinds of text box, and a later line would be blamed for a slip in one."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        body = archive.read("word/document.xml") if "word/document.xml" in archive.namelist() else b""
    shown = re.sub(r"<[^<>]*>|\D", "", page)
    for box in body.decode(errors="replace").split("<w:txbxContent")[1:200]:
        text = "".join(re.findall(r"<[wm]:t(?: [^<>]*)?>([^<]*)", box.partition("</w:txbxContent>")[0]))
        if "=" in text and re.sub(r"\D", "", text) not in shown:
            raise InputError(f"The text box with {text.strip()[:40]!r} cannot be read. Move its text into the page.")
