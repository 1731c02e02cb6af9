"""A whole LaTeX file, in ASCII, that pdflatex compiles with the packages of a basic installation."""

import re

from symreg.rendering import document as model
from symreg.rendering.writers.chains import LINE, display, extent
from symreg.rendering.writers.tex_text import escape

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,array,booktabs,graphicx,longtable,xcolor}
\usepackage[margin=25mm]{geometry}
\setcounter{MaxMatrixCols}{64}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setcounter{LTchunksize}{500}
\setlength{\emergencystretch}{3em}
\raggedbottom"""
_SECTIONS = ("section", "subsection", "subsubsection", "paragraph")
_STYLES = {
    "strong": r"\textbf",
    "quiet": r"\textcolor{black!60}",
    "code": r"\texttt",
    "variable": r"\textit",
    "slip": r"\textcolor{red!70!black}",
}
_TABLE_CHARACTERS, _SMALL_TABLE_CHARACTERS = 82, 104  # across a page
_ROWS_ON_A_PAGE = 30


def write(document: model.Document) -> str:
    title = rf"{{\raggedright\LARGE\bfseries {escape(document.title)}\par}}\medskip"
    body = map(_block, model.walk(document.blocks))
    page = "\n\n".join(filter(None, [_PREAMBLE, r"\begin{document}", title, *body, r"\end{document}"]))
    return page.replace("\n\n\\[\n", "\n\\[\n")  # a display belongs to the paragraph before it


def _block(block: model.Block) -> str:
    match block:
        case model.Heading(text, level):
            return rf"\{_SECTIONS[min(level, 4) - 1]}*{{{_text(text)}}}"
        case model.Paragraph(text):
            return _text(text)
        case model.Equation():
            formula = _math(display(block))
            rows = formula.split(" \\\\\n") if r"\begin{aligned}" in formula else [formula]
            wide = max(map(extent, rows)) > LINE + 4
            return "\\[\n" + (_shrunk(rf"$\displaystyle {formula}$") if wide else formula) + "\n\\]"
        case model.Table():
            return _table(block)
        case model.Items(items, numbered):
            kind = "enumerate" if numbered else "itemize"
            start = rf"\begin{{{kind}}}\setlength{{\itemsep}}{{0pt}}\setlength{{\parskip}}{{2pt}}"
            return "\n".join([start, *(rf"\item {_text(item)}" for item in items), rf"\end{{{kind}}}"]) if items else ""
        case model.Excerpt(before, marked, after):
            marked = rf"\fcolorbox{{red!70!black}}{{red!8}}{{{escape(marked)}}}"
            return rf"\begin{{quote}}\raggedright\small\ttfamily {escape(before)}{marked}{escape(after)}\end{{quote}}"
        case model.PageBreak():
            return r"\clearpage"
    return ""


def _shrunk(content: str) -> str:
    """What cannot be broken is scaled down if it is wider than the page."""
    return rf"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{{content}}}"


def _table(table: model.Table) -> str:
    every = [row for row in (table.header, *table.rows, table.footer) if row]
    widths = [max(len(model.plain(cell)) for cell in column) + 2 for column in zip(*every, strict=True)]
    columns, size = list(table.alignments), ""
    prose = [k for k, side in enumerate(columns) if side == "l" and widths[k] > 24]
    spare = 1 - (sum(widths) - sum(widths[k] for k in prose)) / _SMALL_TABLE_CHARACTERS
    if sum(widths) > _TABLE_CHARACTERS:
        size = r"\footnotesize\setlength{\tabcolsep}{4pt}"
    if sum(widths) > _SMALL_TABLE_CHARACTERS:
        size = r"\scriptsize\setlength{\tabcolsep}{2pt}" if spare < 0.4 else size
        for k in prose:
            share = max(spare, 0.4) * widths[k] / sum(widths[j] for j in prose)
            columns[k] = rf">{{\raggedright\arraybackslash}}p{{{0.95 * share:.2f}\linewidth}}"

    def line(row: tuple[model.Text, ...]) -> str:
        return " & ".join(map(_text, row)) + r" \\"

    lines = [r"\toprule", line(table.header), r"\midrule"] if table.header else [r"\toprule"]
    lines += map(line, table.rows)
    lines += [r"\midrule", line(table.footer)] if table.footer else []
    body = "\n".join([f"{{{''.join(columns)}}}", *lines, r"\bottomrule"])
    if len(every) > _ROWS_ON_A_PAGE:
        return f"{{{size}\\begin{{longtable}}{body}\n\\end{{longtable}}}}"
    tabular = f"\\begin{{tabular}}{body}\n\\end{{tabular}}"
    return f"\\begin{{center}}{size}\n{_shrunk(tabular) if size else tabular}\n\\end{{center}}"


def _text(text: model.Text) -> str:
    return "".join(map(_inline, model.inlines(text)))


def _inline(part: model.Inline) -> str:
    match part:
        case model.Math(latex):
            return f"${_math(latex)}$" if latex else ""
        case model.Styled(text, style) if style in _STYLES:
            return f"{_STYLES[style]}{{{escape(text)}}}"
    return escape(model.plain(part))


def _math(latex: str) -> str:
    """Names inside a formula may hold any letter, and pdflatex has few."""
    return re.sub(r"[A-Za-z][\u0300-\u036f]+|[^\x00-\x7f]+", lambda found: rf"{{\text{{{escape(found[0])}}}}}", latex)
