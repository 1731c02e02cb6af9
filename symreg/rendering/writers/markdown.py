"""Markdown as GitHub renders it, with mathematics between dollar signs."""

import re

from symreg.rendering import document as model
from symreg.rendering.characters import inert, width
from symreg.rendering.writers.chains import display

# GitHub reads mathematics as Markdown first, so whatever Markdown would eat is spelled another way.
_RESPELLED = {
    r"\,": r"\thinspace ",
    r"\;": "\\ ",
    r"\:": "\\ ",
    r"\!": "",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
    "<": r"\lt ",
    ">": r"\gt ",
    r"\operatorname": r"\mathrm",
    "](": "] (",
}
_EATEN = re.compile("|".join(map(re.escape, [r"\\", *_RESPELLED])))
_MARKUP = re.compile(r"[\\`*\[\]<>|$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@")
_LINE_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=]))")


def write(document: model.Document) -> str:
    return "\n\n".join(filter(None, ["# " + _text(document.title), *map(_block, model.walk(document.blocks))]))


def _block(block: model.Block) -> str:
    match block:
        case model.Heading(text, level):
            return f"{'#' * level} {_text(text)}"
        case model.Paragraph(text):
            return _line(text)
        case model.Equation():
            rows = re.sub(r"\s*\\\\\s*", r" \\\\\n", _math(display(block)).strip())
            rows = rows.replace(" \n", "\n")
            # A line that starts with a sign would start a list.
            return "$$\n" + re.sub(r"(?m)^(?=[-+] |\d+[.)] )", "{}", rows) + "\n$$"
        case model.Table():
            return _table(block)
        case model.Items(items, numbered):
            return "\n".join(f"{f'{k}.' if numbered else '-'} {_line(item)}" for k, item in enumerate(items, 1))
        case model.Excerpt(before, marked, after):
            before, marked, after = map(inert, (before, marked, after))
            fence = "``" + _ticks(before + marked + after)
            return f"{fence}text\n{before}{marked}{after}\n{' ' * width(before)}{'^' * max(1, width(marked))}\n{fence}"
        case model.PageBreak():
            return "---"
    return ""


def _table(table: model.Table) -> str:
    rule = [":--" if side == "l" else "--:" for side in table.alignments]
    header = [_text(cell) for cell in table.header] or [""] * len(rule)
    body = [[_text(cell) for cell in row] for row in (*table.rows, table.footer) if row]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))


def _line(text: model.Text) -> str:
    return _LINE_START.sub(r"\1\\", _text(text).strip())


def _text(text: model.Text) -> str:
    return "".join(map(_inline, model.inlines(text)))


def _inline(part: model.Inline) -> str:
    match part:
        case model.Math(latex) if re.fullmatch(r"-?[\d./]+", latex):  # a table of formulas is slow to typeset
            return latex.replace("-", "−")
        case model.Math(latex):
            return f"${' '.join(_math(latex).split())}$" if latex else ""
        case model.Link(text, target):
            return _inline(text) if target.startswith("#") else f"[{_inline(text)}]({target})"
        case model.Styled(text, "code") if "|" not in text and text.strip():
            ticks = _ticks(text)
            gap = " " * (len(ticks) > 1)
            return f"{ticks}{gap}{inert(text)}{gap}{ticks}"
        case model.Styled(text, "strong" | "slip" | "quiet" | "variable" as style):
            stars = "*" if style in ("quiet", "variable") else "**"
            return re.sub(r"\S(?:.*\S)?", lambda words: stars + words[0] + stars, _inline(text))
    return _MARKUP.sub(r"\\\g<0>", inert(model.plain(part)))


def _ticks(text: str) -> str:
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))


def _math(latex: str) -> str:
    latex = _EATEN.sub(lambda found: _RESPELLED.get(found[0], found[0]), latex)
    # An underscore that is followed by a space cannot start emphasis.
    return re.sub(r"(?<![A-Za-z0-9\\])_", "_ ", latex).replace("  ", " ")
