"""A MathML formula as LaTeX: the source that it carries, or else one rebuilt from its layout."""

import re
import unicodedata

from lxml.etree import _Element as Element

_ACCENTS = (
    dict.fromkeys("¯‾―_−-\u0304\u0305", r"\bar")
    | dict.fromkeys("^ˆ\u0302", r"\hat")
    | dict.fromkeys("~˜\u0303", r"\tilde")
)
_SYMBOLS = {"{": r"\{", "}": r"\}", "%": r"\%", "$": r"\$", "&": r"\&", "∑": r"\sum ", "∏": r"\prod ", "\u2062": " "}
_SYMBOLS |= dict.fromkeys("\u2061\u2063\u2064\u200b", "")
_FUNCTIONS = {"ln", "log", "exp", "det", "min", "max"}
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_MATRICES = {"(": "pmatrix", "[": "bmatrix", "|": "vmatrix", "∣": "vmatrix", "{": "cases"}


def tag(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def formula(math: Element) -> str:
    for annotation in math.iter("annotation"):
        if "tex" in annotation.get("encoding", "").lower().replace("text/", "") and annotation.text:
            return annotation.text
    return math.get("alttext") or _latex(math)


def _latex(node: Element) -> str:
    name = tag(node)
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(name, _content(node))
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name == "mtable":
        return _table(node, None)
    children = list(node)
    if name == "mfenced" and [tag(child) for child in children] == ["mtable"]:
        return _table(children[0], _MATRICES.get(node.get("open", "(")))
    if name not in (*_SCRIPTS, "mfrac", "mroot", "mfenced"):
        space = r"\quad " if name == "mspace" and re.match(r"[1-9]", node.get("width", "")) else ""
        return rf"\sqrt{{{_row(children)}}}" if name == "msqrt" else space + _row(children)
    parts = [_latex(child) for child in children]
    if name == "mfenced":
        return node.get("open", "(") + node.get("separators", ",")[:1].join(parts) + node.get("close", ")")
    if len(parts) < 2:
        return "".join(parts)
    if name == "mfrac":
        return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
    if name == "mroot":
        return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    if name == "mover" and (accent := _ACCENTS.get(_content(children[1]))):
        return f"{accent}{{{parts[0]}}}"
    # Braces keep a compound base together; a bracket already does.
    compound = tag(children[0]) == "mrow" and len(children[0]) > 1 and not parts[0].rstrip().endswith((")", "]", "|"))
    base = f"{{{parts[0]}}}" if compound else parts[0].rstrip()
    return base + "".join(f"{sign}{{{script}}}" for sign, script in zip(_SCRIPTS[name], parts[1:], strict=False))


def _content(node: Element) -> str:
    return "".join(map(str, node.itertext())).strip(" \t\n")


def _token(name: str, text: str) -> str:
    # Mathematical italic and bold letters become plain ones; ² and ½ must stay as they are.
    text = "".join(unicodedata.normalize("NFKC", c) if c >= "\U0001d400" or c == "ℎ" else c for c in text)
    if text in _FUNCTIONS:
        return rf"\{text} "
    escaped = "".join(_SYMBOLS.get(c, c) for c in text)
    if name in ("mtext", "ms") or (len(text) > 1 and text.isalpha()):
        return rf"\text{{{escaped}}}" if text.strip() else " "
    return f" {escaped} " if text in ("=", "≈", "+", "×", "<", ">") else escaped


def _row(children: list[Element]) -> str:
    """Side by side. A table between brackets is a matrix."""
    parts: list[str] = []
    skip = -1
    for k, child in enumerate(children):
        if tag(child) == "mtable" and k and (matrix := _MATRICES.get(_content(children[k - 1]))):
            parts[-1] = _table(child, matrix)
            skip = k + 1
        elif k != skip or _content(child) not in (")", "]", "|", "∣", ""):
            parts.append(_latex(child))
    return "".join(parts)


def _table(node: Element, environment: str | None) -> str:
    rows = [" & ".join(_latex(cell) for cell in list(row)[tag(row) == "mlabeledtr" :]) for row in node]
    environment = environment or "aligned"
    return rf"\begin{{{environment}}}" + r" \\ ".join(rows) + rf"\end{{{environment}}}"
