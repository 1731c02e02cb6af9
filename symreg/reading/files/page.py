"""A saved web page as the lines that a reader sees, with formulas in LaTeX and tables in Markdown."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.reading.files.mathml import formula, tag
from symreg.reading.files.opening import damaged, limit_text
from symreg.reading.files.styles import apply_styles

_SPAN = 50  # the most rows or columns that one cell is taken to cover

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "pre", "blockquote", "section", "article", "main", "header", "footer", "aside"),
    *("figure", "figcaption", "caption", "details", "summary", "center", "hr", "td", "th", "ol", "ul", *_HEADINGS),
}
_UNSEEN = {
    "head",
    "style",
    "script",
    "template",
    "noscript",
    "nav",
    "button",
    "select",
    "svg",
    "iframe",
    "del",
    "s",
    "strike",
}
# What KaTeX, MathJax and Wikipedia draw beside a formula's source.
_DRAWINGS = re.compile(r"\b(katex-html|MathJax_(Preview|Display|CHTML|SVG)|MJXc-display|mwe-math-fallback)|^MathJax$")
_PICTURED_TEX = re.compile(r"latex|codecogs|\btex\b|math|equation", re.I)
_SCRIPTS = {
    "sup": ("^", str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")),
    "sub": ("_", str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")),
}
_ONLY_DRAWN = (
    "The page holds its formulas only as drawings, without their source. "
    "Give the file it was made from, or type the working into a .txt file."
)
_SPACES = re.compile(r"[ \t\n\f]+")


def page_lines(text: str) -> list[tuple[str, str]]:
    """Each line with its place. Nothing that the page refers to is fetched, and no script is run."""
    if (count := text.count("<")) > limits.HTML_TAGS:
        raise LimitError(f"The page has {count:,} tags; the limit is {limits.HTML_TAGS:,}.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    with damaged("web page"):
        root = etree.fromstring(text.encode() or b" ", parser)
    page = _Page()
    try:
        # Text after a stray </html> becomes a further root.
        for part in [] if root is None else [root, *root.itersiblings()]:
            apply_styles(part)
            page.element(part, False)
    except RecursionError:
        raise LimitError("The page's tags are nested past the limit of about 400 deep.") from None
    page.end_paragraph()
    return page.lines


class _Page:
    def __init__(self) -> None:
        self.lines: list[tuple[str, str]] = []
        self.pieces: list[str] = []  # of the paragraph being read
        self.formula = 0, 0  # the piece and paragraph that the last inline formula ended
        self.prefix = ""  # the mark of a heading or a numbered item
        self.paragraphs = self.tables = self.characters = 0

    def element(self, node: Element, verbatim: bool) -> None:
        name = tag(node)
        if (replacement := _replacement(node)) is not None:
            self.insert(replacement)
        elif name == "table" and _is_grid(node):
            self.table(node)
        elif name in _BLOCKS:
            self.end_paragraph()
            before = len(self.lines)
            if name in _HEADINGS:
                self.blank()
                self.prefix = "#" * int(name[1]) + " "
            self.contents(node, verbatim or name == "pre")
            self.end_paragraph()
            self.prefix = ""
            if name in ("pre", "hr", *_HEADINGS) or (name == "p" and len(self.lines) == before):
                self.blank()
        else:
            self.contents(node, verbatim)

    def contents(self, node: Element, verbatim: bool) -> None:
        verbatim = verbatim or bool(
            re.search(r"white-?space(:\s*|-)pre", node.get("style", "") + node.get("class", ""))
        )
        self.text(node.text, verbatim)
        for number, child in enumerate(node, _whole(node.get("start"), 9999) if tag(node) == "ol" else 1):
            if tag(node) == "ol":
                self.end_paragraph()
                self.prefix = f"{number}. "
            self.element(child, verbatim)
            self.text(child.tail, verbatim)

    def insert(self, text: str) -> None:
        """Formulas that touch are one formula, cut up so that it can wrap."""
        if text.startswith("$") and self.pieces and self.formula == (len(self.pieces), self.paragraphs):
            self.pieces[-1], text = self.pieces[-1][:-1], " " + text[1:]
        if text:
            self.pieces.append(text)
        if text.endswith("$"):
            self.formula = len(self.pieces), self.paragraphs

    def text(self, text: str | None, verbatim: bool) -> None:
        if text:
            self.pieces.append(text if verbatim else _SPACES.sub(" ", text))

    def end_paragraph(self) -> None:
        text, self.pieces = "".join(self.pieces).strip(), []
        if text:
            self.paragraphs += 1
            self.characters += len(text)
            limit_text(self.characters)
            lines = (self.prefix + text).split("\n")
            for number, line in enumerate(lines, 1):
                place = f"paragraph {self.paragraphs}" + (f", line {number}" if len(lines) > 1 else "")
                self.lines.append((place, line.rstrip()))
            self.prefix = ""

    def blank(self) -> None:
        if self.lines and self.lines[-1][1]:
            self.lines.append((self.lines[-1][0], ""))

    def table(self, node: Element) -> None:
        for caption in node.findall("caption"):
            self.element(caption, False)
        self.end_paragraph()
        self.blank()
        self.tables += 1
        for number, cells in enumerate(_rows(node), 1):
            place = f"table {self.tables}, row {number}"
            self.lines.append((place, line := f"| {' | '.join(cells)} |"))
            self.characters += len(line)
            limit_text(self.characters)
            if number == 1:
                self.lines.append((place, "|" + " --- |" * len(cells)))
        self.blank()


def _replacement(node: Element) -> str | None:
    """The text that stands for a whole element, or None if its contents are to be read."""
    name, classes = tag(node), node.get("class", "")
    if name == "script" and node.get("type", "").startswith("math/tex"):
        return _dollars(node.text or "", "display" in node.get("type", ""))
    if name == "math":
        return _dollars(formula(node), node.get("display") == "block")
    if name == "mjx-container":
        sources = [formula(math) for math in node.iter("math")] or [part.get("data-latex", "") for part in node.iter()]
        if not any(sources):
            raise InputError(_ONLY_DRAWN)
        return _dollars(next(filter(None, sources)), node.get("display") == "true")
    if classes == "katex" and node.find(".//math") is None:
        raise InputError(_ONLY_DRAWN)
    if name == "span" and classes in ("math inline", "math display") and not len(node):
        source = re.fullmatch(r"\\[(\[](.*)\\[)\]]", node.text or "", re.S)
        return _dollars(source[1], "display" in classes) if source else None
    hidden = node.get("hidden") is not None or re.search(r"display:\s*none", node.get("style", ""))
    if name in _UNSEEN or (_DRAWINGS.search(classes) and name != "body") or (hidden and "math" not in classes):
        return ""
    if name == "img":
        is_formula = node.get("alt") and _PICTURED_TEX.search(
            classes + " " + node.get("src", "")[:100].split("base64")[0]
        )
        return _dollars(node.get("alt", "").strip("$"), False) if is_formula else " (picture) "
    if name in _SCRIPTS:
        return _script(node)
    if name == "a" and "footnote" in classes:
        return ""
    if re.search(r"text-decoration(-line)?:\s*overline", node.get("style", "")):
        return rf"\bar{{{_flat(node)}}}"
    return "\n" if name == "br" else None


def _dollars(source: str, display: bool) -> str:
    # On one line, a TeX comment would swallow what follows it.
    source = " ".join(re.sub(r"(?<![\\\d])%.*", " ", source).split())
    source = re.sub(r"^\{\\(?:display|text)style (.*)\}$", r"\1", source)
    if not source:
        return ""
    return f"\n$${source}$$\n" if display else f"${source}$"


def _script(node: Element) -> str:
    text = _flat(node)
    if node.find(".//a") is not None or re.fullmatch(r"\[\w+\]|", text):  # a footnote
        return ""
    if tag(node) == "sup" and text in ("st", "nd", "rd", "th"):
        return text
    sign, small = _SCRIPTS[tag(node)]
    return text.translate(small) if all(ord(c) in small for c in text) else f"{sign}{{{text}}}"


def _flat(node: Element) -> str:
    """An element's contents on one line."""
    inner = _Page()
    inner.contents(node, False)
    inner.end_paragraph()
    return " ".join(" ".join(line for _, line in inner.lines).replace("$$", "$").split())


def _is_grid(table: Element) -> bool:
    """A table of values, as opposed to one that lays out the page or numbers an equation."""
    rows = list(table.iter("tr")) if table.find(".//table") is None else []
    return len(rows) > 1 and any(len(row) > 1 for row in rows)


def _rows(table: Element) -> Iterator[list[str]]:
    covered: dict[int, int] = {}  # for each column, the last row that a cell from above reaches
    for number, row in enumerate(table.iter("tr")):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            limit_text(len(cells) * len(" | "))
            while covered.get(len(cells), -1) >= number:
                cells.append("")
            for column in range(_whole(cell.get("colspan"), _SPAN)):
                covered[len(cells)] = number + _whole(cell.get("rowspan"), _SPAN) - 1
                cells.append("" if column else _flat(cell).replace("|", "∣"))
        yield cells


def _whole(text: str | None, most: int) -> int:
    return min(max(1, int(text)), most) if text and text.isdecimal() and len(text) < 10 else 1
