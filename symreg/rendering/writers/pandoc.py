"""Word and PDF. Pandoc is handed its own syntax tree, so no text is ever read as markup; Typst sets the PDF."""

import json
import re
import subprocess
from base64 import b64encode
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from symreg.errors import InputError
from symreg.rendering import document as model
from symreg.rendering.characters import inert
from symreg.rendering.writers.chains import display

try:
    import pypandoc
    import typst
except ImportError as error:
    raise InputError(
        "PDF and Word output need the `documents` extra: in symreg's folder, run pip install '.[documents]'"
    ) from error

Node = dict[str, Any]
_BARE: list[Any] = ["", [], []]  # no identifier, classes or attributes
_PAGE_BREAKS = {"typst": "#pagebreak(weak: true)", "openxml": '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'}


def word(document: model.Document) -> bytes:
    return _convert(document, "docx")


def pdf(document: model.Document) -> bytes:
    with TemporaryDirectory() as folder:  # Typst can read nothing outside its root, and this one is empty
        source = Path(folder, "main.typ")
        source.write_bytes(files(__package__).joinpath("page.typ").read_bytes() + _convert(document, "typst"))
        return bytes(typst.compile(str(source), root=folder) or b"")


def _convert(document: model.Document, target: str) -> bytes:
    blocks = [model.Heading(document.title, 1), *model.walk(document.blocks)]
    tree = {
        "pandoc-api-version": [1, 23],
        "meta": {},
        "blocks": [node for block in blocks for node in _block(block, target)],
    }
    command = [pypandoc.get_pandoc_path(), "--sandbox", "--fail-if-warnings", "-f", "json", "-t", target, "-o", "-"]
    run = subprocess.run(command, input=json.dumps(tree).encode(), capture_output=True)
    if run.returncode:
        raise InputError(f"pandoc could not write the document: {run.stderr.decode(errors='replace')[:500]}")
    return run.stdout


def _node(kind: str, content: object = None) -> Node:
    return {"t": kind} if content is None else {"t": kind, "c": content}


def _block(block: model.Block, target: str) -> list[Node]:
    match block:
        case model.Heading(text, level):
            return [_node("Header", [level, _BARE, _text(text)])]
        case model.Paragraph(text):
            return [_node("Para", _text(text))]
        case model.Equation():
            return [_node("Para", [_node("Math", [_node("DisplayMath"), display(block)])])]
        case model.Table():
            return [_table(block)]
        case model.Items(items, numbered):
            entries = [[_node("Plain", _text(item))] for item in items]
            counted = [[1, _node("Decimal"), _node("Period")], entries]
            return [_node("OrderedList", counted) if numbered else _node("BulletList", entries)]
        case model.Excerpt(before, marked, after):
            before_mark, mark, after_mark = (_inline(model.Styled(text, "code")) for text in (before, marked, after))
            line = [*before_mark, _node("Underline", [_node("Strong", mark)]), *after_mark]
            return [_node("BlockQuote", [_node("Para", line)])]
        case model.Figure(png) if target == "typst":  # pandoc embeds a picture with a function that Typst has dropped
            return [_node("RawBlock", [target, f"#image(bytes({tuple(png)}), width: 100%)"])]
        case model.Figure(png, description):
            address = "data:image/png;base64," + b64encode(png).decode()
            return [_node("Para", [_node("Image", [["", [], [["width", "100%"]]], _text(description), [address, ""]])])]
        case model.PageBreak():
            return [_node("RawBlock", list(entry)) for entry in _PAGE_BREAKS.items()]
    return []


def _table(table: model.Table) -> Node:
    def rows(*lines: tuple[model.Text, ...]) -> list[Any]:
        def cell(text: model.Text) -> list[Any]:
            return [_BARE, _node("AlignDefault"), 1, 1, [_node("Plain", _text(text))]]

        return [[_BARE, list(map(cell, line))] for line in lines if line]

    sides = {"l": _node("AlignLeft"), "r": _node("AlignRight")}
    columns = [[sides[side], _node("ColWidthDefault")] for side in table.alignments]
    body = [_BARE, 0, [], rows(*table.rows)]
    return _node(
        "Table", [_BARE, [None, []], columns, [_BARE, rows(table.header)], [body], [_BARE, rows(table.footer)]]
    )


def _text(text: model.Text) -> list[Node]:
    return [node for part in model.inlines(text) for node in _inline(part)]


def _inline(part: model.Inline) -> list[Node]:
    match part:
        case model.Math(latex) | model.Styled(latex, "variable"):
            return [_node("Math", [_node("InlineMath"), latex])] if latex else []
        case model.Styled(text, "code"):
            return [_node("Code", [_BARE, inert(text)])] if text else []
        case model.Styled(text, "strong" | "slip" | "quiet" as style):
            return [_node("Emph" if style == "quiet" else "Strong", _inline(text))]
    words = re.findall(" +|[^ ]+", inert(model.plain(part)))
    return [_node("Space") if word.startswith(" ") else _node("Str", word) for word in words]
