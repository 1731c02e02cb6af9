"""One self-contained HTML page, or a fragment for Jupyter: MathML, no script and no request."""

import html
import re
from base64 import b64encode
from importlib.resources import files

from symreg.rendering import document as model
from symreg.rendering.characters import inert
from symreg.rendering.writers.chains import RELATIONS, extent, is_stacked, terms
from symreg.rendering.writers.mathml import mathml

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>:root {{ color-scheme: light dark }} body {{ max-width: 46rem; margin: 2rem auto 4rem; padding: 0 1rem }}</style>
</head>
<body>
{body}
</body>
</html>"""


def write(document: model.Document) -> str:
    return _PAGE.format(title=_escape(document.title), body=fragment(document))


def fragment(document: model.Document) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    # Jupyter would otherwise typeset whatever stands between two dollar signs in the user's text.
    start = f'<article class="symreg tex2jax_ignore mathjax_ignore">\n<style>\n{style}</style>'
    return f"{start}\n<h1>{_escape(document.title)}</h1>\n{_blocks(document.blocks)}\n</article>"


def _escape(text: str) -> str:
    return html.escape(inert(text))


def _id(anchor: str) -> str:
    return f' id="{_escape(anchor)}"' if anchor else ""


def _blocks(blocks: tuple[model.Block, ...]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: model.Block) -> str:
    match block:
        case model.Heading(text, level, anchor):
            return f"<h{level}{_id(anchor)}>{_text(text)}</h{level}>"
        case model.Paragraph(text):
            return f"<p>{_text(text)}</p>"
        case model.Equation():
            return _equation(block)
        case model.Table():
            return _table(block)
        case model.Items(items, numbered):
            tag = "ol" if numbered else "ul"
            return f"<{tag}>{''.join(f'<li>{_text(item)}</li>' for item in items)}</{tag}>"
        case model.Excerpt(before, marked, after, style):
            return f'<pre>{_escape(before)}<mark class="{style}">{_escape(marked)}</mark>{_escape(after)}</pre>'
        case model.Group(blocks, style):
            return f'<div class="group {style}">\n{_blocks(blocks)}\n</div>'
        case model.Figure(png, description):
            return f'<img alt="{_escape(description)}" src="data:image/png;base64,{b64encode(png).decode()}">'
        case model.Listing():
            return _listing(block)
        case model.PageBreak():
            return "<hr>"


def _side(latex: str) -> str:
    """Browsers do not break MathML, so each term is an element of its own and the line may wrap between them."""
    first, *others = terms(latex) if extent(latex) > 16 else [latex]
    return "<wbr>".join([mathml(first, True), *(mathml("{}" + term, True) for term in others)])


def _equation(equation: model.Equation) -> str:
    first = equation.sides[0].latex
    links = [(mathml(f"{{}}{RELATIONS[sign]}{{}}", True), _side(side.latex)) for sign, side in equation.links]
    rest = "".join(f'<span class="link">{sign}<span>{side}</span></span>' for sign, side in links)
    length = " long" if extent(first) > 28 else " medium" if extent(first) > 5 else ""
    layout = "stack" + length if is_stacked(equation) else "chain"
    layout += " boxed" * equation.boxed
    return f'<div class="equation"><div class="{layout}"><span>{_side(first)}</span>{rest}</div></div>'


def _table(table: model.Table) -> str:
    def section(name: str, tag: str, *rows: tuple[model.Text, ...]) -> str:
        def cell(text: model.Text, side: str) -> str:
            kind = "prose" if side == "l" and len(model.plain(text)) > 24 else side
            return f'<{tag} class="{kind}">{_text(text)}</{tag}>'

        lines = "".join(f"<tr>{''.join(map(cell, row, table.alignments))}</tr>\n" for row in rows if row)
        return f"<{name}>{lines}</{name}>" if lines else ""

    parts = (
        section("thead", "th", table.header),
        section("tbody", "td", *table.rows),
        section("tfoot", "td", table.footer),
    )
    return f'<div class="table"><table>{"".join(parts)}</table></div>'


def _listing(listing: model.Listing) -> str:
    rows = []
    for label, pieces in listing.lines:
        marks = [piece for piece in pieces if isinstance(piece, model.Mark)]
        words = "".join(_escape(piece) if isinstance(piece, str) else _mark(piece) for piece in pieces)
        notes = dict.fromkeys(_note(mark) for mark in marks if mark.note and mark.style not in ("correct", "rounded"))
        rows.append(
            f'<div><span class="place">{_escape(label)}</span><div><pre>{words}</pre>{"".join(notes)}</div></div>'
        )
    lines = "\n".join(rows)
    legend = f'<p class="legend">{_text(listing.legend)}</p>'
    return f'<h2>{_escape(listing.title)}</h2>\n{legend}\n<div class="listing">\n{lines}\n</div>'


def _mark(mark: model.Mark) -> str:
    if not mark.text:
        return f"<span{_id(mark.anchor)}></span>"
    title = _escape(f"{mark.style}: {mark.note}".removesuffix(": "))
    return f'<mark class="{mark.style}"{_id(mark.anchor)} title="{title}">{_escape(mark.text)}</mark>'


def _note(mark: model.Mark) -> str:
    causes = "".join(" " + _inline(link) for link in mark.causes)
    return f'<p class="note {mark.style}"><b>{mark.style}</b> {_escape(mark.note)}{causes}</p>'


def _text(text: model.Text) -> str:
    return "".join(map(_inline, model.inlines(text)))


def _inline(part: model.Inline) -> str:
    match part:
        case model.Math(latex):
            return mathml(latex)
        case model.Link(text, target) if re.fullmatch(r"[#\w.-]+", target):
            return f'<a href="{target}">{_escape(text)}</a>'
        case model.Styled(text, "strong" | "code" as tag):
            return f"<{tag}>{_escape(text)}</{tag}>"
        case model.Styled(text, style):
            return f'<span class="{style}">{_escape(text)}</span>'
    return _escape(model.plain(part))
