"""LaTeX rewritten to the flattened spelling of mathematics. Nothing is expanded and no file is read."""

import re
import unicodedata

from symreg.reading.mapped import Mapped
from symreg.reading.marks import (
    BAR,
    CLOSE,
    END_MATRIX,
    END_TEXT,
    FRACTION,
    GAP,
    GLUE,
    HAT,
    HEADING,
    ITEM,
    MATRIX,
    MEAN,
    ROW,
    STROKE,
    TEXT,
    UNSEEN,
)

_LETTERS = "alpha beta gamma delta epsilon eta theta lambda mu nu xi pi rho sigma tau phi chi psi omega"
GREEK = {name: unicodedata.lookup(f"greek small letter {name.replace('lambda', 'lamda')}") for name in _LETTERS.split()}
GREEK |= {"Delta": "Δ", "Sigma": "Σ", "Theta": "Θ", "Phi": "Φ"}

_SPELLINGS = {
    "Σ": "sum",
    "Π": "prod",
    "ε": "varepsilon",
    "φ": "varphi",
    "l": "ell",
    "×": "times",
    "·": "cdot ast bullet",
    "*": "star",
    "/": "div",
    "±": "pm mp",
    "≈": "approx simeq cong doteq approxeq thickapprox fallingdotseq",
    "=": "equiv coloneqq triangleq",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "<": "lt ll",
    ">": "gt gg",
    "≠": "ne neq",
    "∈": "in",
    "←": "leftarrow gets",
    "⇒": "implies Rightarrow rightarrow Longrightarrow longrightarrow to iff Leftrightarrow Longleftrightarrow "
    "therefore because leadsto mapsto sim checkmark",
    "…": "dots ldots cdots vdots ddots dotsb dotsc",
    "∂": "partial",
    "∇": "nabla",
    "∞": "infty",
    "√": "sqrt",
    "T": "top intercal",
    "'": "prime",
    STROKE: "mid vert lvert rvert",
    "‖": "Vert lVert rVert",
    "[": "lbrack",
    "]": "rbrack",
    "(": "lbrace",
    ")": "rbrace",
    " ": "thinspace space enspace",
    ":": "colon",
    "∉": "notin",
    "°": "circ degree",
    FRACTION: "frac dfrac tfrac cfrac",
    GAP: "quad qquad hfill",
    ROW: "newline cr",
    "\n": "par",
    "\n" + ITEM: "item",
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr middle displaystyle textstyle limits nolimits "
    "nonumber notag hline toprule midrule bottomrule centering noindent rm bf it small large Large footnotesize "
    "bigskip medskip smallskip maketitle endhead allowbreak raggedright raggedleft qedhere",
}
_COMMANDS = GREEK | {name: text for text, names in _SPELLINGS.items() for name in names.split()}


def _braced(depth: int) -> str:
    return r"[^{}]*+" if depth == 0 else rf"(?:[^{{}}]++|\{{{_braced(depth - 1)}\}})*+"


_INNER = _braced(6)
_ARGUMENT = rf"\s*\{{({_INNER})\}}"
_FONT = re.compile(
    r"\\(?:math(?:bf|rm|it|sf|cal|bb|tt|scr)|boldsymbol|bm|pmb|vec|boxed|fbox|underline|operatorname\*?|cancel|"
    rf"ensuremath|alert|num|color\{{\w+\}}|textcolor\{{\w+\}}|multicolumn\{{1\}}\{{[^{{}}]*\}}){_ARGUMENT}"
)
_TEXT = re.compile(rf"\\(?:text(?:bf|it|rm|tt|sf|normal)?|mbox|emph|intertext){_ARGUMENT}")
_BRACE = re.compile(rf"\\(?:under|over)brace{_ARGUMENT}(?:[_^](?:\{{{_INNER}\}}|\w))?")
_STACK = re.compile(rf"\\(?:overset|stackrel|underset)\s*\{{{_INNER}\}}{_ARGUMENT}")
_DROPPED = re.compile(
    r"\\(?:tag|label|[hv]space|[hv]?phantom|cline|cmidrule|color|usepackage|documentclass|includegraphics|"
    rf"noalign|sout|eqref|ref|cite|author|date|setlength)\*?(?:\[[^\]\n]*\])?(?:\{{{_INNER}\}})+"
)
_ENVIRONMENT = re.compile(
    r"\\begin\{([pbvB]?matrix|smallmatrix|array|tabular|longtable)\*?\}(?:\[\w?\])?"
    r"((?:[^\\]++|\\(?!(?:begin|end)\{\1\*?\}))*+)\\end\{\1\*?\}"
)
_TABLE_FURNITURE = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|end(?:first|last)?(?:head|foot)|end\{minipage\}"
    r"|begin\{minipage\}(?:\[\w\])?\{[^{}]*\}\s*(?:\\(?:ragged\w+|centering))?)"
)
_SYMBOL = r"(?:[kMGcmnμ]?(?:[mgsAKVWJNLlΩC]|Pa|Hz|mol|eV)|min|h|rad)(?:\^(?:\d|\{-?\d\}))?"
_UPRIGHT = (
    rf"\\(?:mathrm|text|textrm)\{{[ ~]?{_SYMBOL}(?:(?:[/ ~]|\\[, ]|\\cdot ?){_SYMBOL})*\}}(?:\^(?:\d|\{{-?\d\}}))?"
)
# Upright type tells the unit V from the variable V, and that is lost once the fonts are gone.
_UNIT = re.compile(
    rf"((?:[=≈]|\\approx)[ &]*+-?\d[\d.,]*+)(?:(?:[ ~/]|\\[,;: ]){{0,3}}{_UPRIGHT})++"
    rf"(?= *(?:[=≈.,;\n{CLOSE}{ROW}]|\\(?:approx|q?quad|end)))"
)


def strip_document(text: Mapped) -> Mapped:
    """Without the preamble and the comments."""
    if "\\" not in text.text:
        return text
    if (start := text.text.find(r"\begin{document}")) >= 0:
        text = text.cut(start).sub(r"(?<![\\\d])%.*", "")
    return text.sub(r"(?m)^[ \t]*%.*", "")


def flatten(text: Mapped) -> Mapped:
    if "\\" not in text.text:
        return text.sub(r"\{,\}", ",")
    text = text.sub(r"\\\\(?:\\\\)?(?:\[[\d.]+\w\w\])?", ROW).sub(_DROPPED, "").sub(_UNIT, r"\1")
    text = text.sub(rf"\\(?:(?:sub)*section|paragraph|title|chapter)\*?{_ARGUMENT}", f"\n{HEADING}\\1\n")
    text = text.sub(
        r"\\(?:left|right)\.|\\(?:math(?:bf|rm|cal|sf|it)|bm|vec) (?=\w)|\\(?:boldsymbol|mathbf|bm|vec)(?=\\)", GLUE
    )
    for _ in range(4):  # wrappers nest
        before = text
        text = text.sub(_FONT, GLUE + r"\1" + GLUE).sub(_TEXT, TEXT + r"\1" + END_TEXT)
        text = text.sub(_BRACE, r"\1").sub(_STACK, r"\1")
        if text is before:
            break
    text = text.sub(r"(?<=[_^]) (?=[\w{\\])|_\{\}|\^\{\}", "")
    environments = text
    text = text.sub(_ENVIRONMENT, lambda match: _environment(environments, match))
    text = text.sub(r"\\(?:begin|end)\{[A-Za-z*]+\}(?:\[[^\]\n]{0,40}\]|\{\d\})?", ROW)
    text = text.sub(r"(?<=\d)\\[, ;](?=\d{3}(?!\d))", "").sub(r"\\!", "").sub(r"\\[,;: ]|(?<=\S)~(?=\S)", " ")
    text = text.sub(r"\\([A-Za-z]+)", _command).sub(rf"\\[|{STROKE}]", "‖").sub(r"\\\{", "(").sub(r"\\\}", ")")
    text = text.sub(r"\\([%$&_])", r"\1").sub(r"\{([,·×=+-])\}", r"\1").sub(r"(?<![\^_])\{\}", "")
    text = text.sub(rf"{FRACTION} ?(\d)(\d|[a-z])", FRACTION + r"{\1}{\2}").sub(
        rf"{FRACTION} ?(\d)", FRACTION + r"{\1}"
    )
    text = text.sub(rf"\{{({_braced(2)})\}}", _over) if r"\over" in text.text else text
    return _accents(text)


def _over(match: re.Match[str]) -> str | None:
    parts = re.split(r"\\over\b", match[1])
    return f"{FRACTION}{{{parts[0]}}}{{{parts[1]}}}" if len(parts) == 2 else None


def _command(match: re.Match[str]) -> str | None:
    name = match[1]
    if name in ("bar", "overline", "hat", "widehat", "tilde", "over"):
        return None
    text = _COMMANDS.get(name, name)
    return GLUE + text if text[:1].isalpha() else text


def _accents(text: Mapped) -> Mapped:
    space = rf"[ {UNSEEN}]*"
    letter = rf"{space}([^\W\d_]){space}"
    subscript = r"(_(?:\{[^{}]*\}|\w))?"
    text = text.sub(r"(?<=\d)\\(?:overline|bar)\{(\d+)\}|(?<=\d\.)\\(?:overline|bar)\{(\d+)\}", BAR + r"\1\2")
    for commands, accent in (("bar|overline", BAR), ("hat|widehat|tilde", HAT)):
        text = text.sub(rf"\\(?:{commands}) ?\{{{letter}{subscript}\}}", rf"{GLUE}\1{accent}\2")
        text = text.sub(rf"\\(?:{commands})(?![a-z]){space}([^\W\d_])", rf"{GLUE}\1{accent}")
    text = text.sub(rf"\\(?:widehat|hat)\{{{space}([^\W\d_]+){space}\}}", rf"\1{HAT}")
    text = text.sub(rf"\{{({GLUE}*[^\W\d_][{BAR}{HAT}]?{GLUE}*)\}}(?=[_^])", r"\1")
    return text.sub(r"\\(?:overline|bar)", MEAN).sub(r"\\(?:widehat|hat|tilde)", "")


def _environment(text: Mapped, match: re.Match[str]) -> Mapped:
    """A matrix between its marks, or a table as rows of `|` cells."""
    kind, body = match[1], text.group(match, 2)
    if "matrix" not in kind:
        body = body.sub(rf"\A\s*\{{{_INNER}\}}", "")
    bracketed = re.search(r"[\[(]\s*$", text.text[max(0, match.start() - 8) : match.start()])
    if "matrix" in kind or (kind == "array" and bracketed):
        if ROW not in body.text:  # a row break that lost one backslash
            body = body.sub(r"\\\s", ROW)
        opening = body.standing_for(("det" if kind == "vmatrix" else "") + MATRIX, 0, 1)
        return Mapped.join([opening, body, body.standing_for(END_MATRIX, len(body.text) - 1)])
    rows = [row for row in body.sub(_TABLE_FURNITURE, "").split(ROW) if row.text.strip()]
    if kind == "array" and all(row.text.count("&") < 3 and "=" in row.text for row in rows):
        return body  # aligned equations
    lines = [row.strip().sub(r"\s*\n\s*", " ").sub(r"\A|\Z", " | ").sub(r"(?<!\\)&", " | ") for row in rows]
    newline = body.standing_for("\n", 0, 1)
    return Mapped.join([newline, *(part for line in lines for part in (line, line.standing_for("\n"))), newline])
