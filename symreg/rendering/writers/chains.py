"""Where a displayed equation breaks into lines, for the formats that typeset LaTeX."""

import re

from symreg.rendering.document import Equation

RELATIONS = {"=": "=", "≈": r"\approx", "<": "<", ">": ">", "≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
LINE = 64  # the characters of mathematics that fit across a page

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPENING = {"{", "(", "[", r"\left", r"\begin", r"\{"}
_CLOSING = {"}", ")", "]", r"\right", r"\end", r"\}"}
_NO_INK = re.compile(r"\\(?:left|right|math[a-z]+|text|operatorname|hat|bar|tilde|boldsymbol|[,;!])|[ ^_]")


def is_stacked(equation: Equation) -> bool:
    return len(equation.sides) > 1 and (equation.stacked or sum(extent(s.latex) + 3 for s in equation.sides) > LINE)


def extent(latex: str) -> int:
    r"""Roughly how many characters wide a formula is when typeset.

    >>> extent(r"\frac{\beta_1 x}{1000}")
    4
    """
    latex = re.sub(r"\\(?:sum|prod)(?:_\{[^{}]*\}\^\{?\w+\}?)?", "SSS", latex)
    latex = re.sub(r"\\begin\{\w+\}(.*?)\\end\{\w+\}", _widest_row, latex, flags=re.DOTALL)
    # One entry for each open brace: the widths of the pieces in it so far, with None where a fraction starts.
    groups: list[list[int | None]] = [[]]
    for token in _TOKEN.findall(_NO_INK.sub("", latex)):
        if token == "{":
            groups.append([])
        elif token == "}" and len(groups) > 1:
            size = _total(groups.pop())
            groups[-1].append(size)
        else:
            groups[-1].append(None if token in (r"\frac", r"\dfrac", r"\tfrac") else 2 if token in "+-=" else 1)
    return sum(map(_total, groups))


def _total(widths: list[int | None]) -> int:
    rest = iter(widths)
    return sum(max(next(rest, 0) or 0, next(rest, 0) or 0) if size is None else size for size in rest)


def _widest_row(matrix: re.Match[str]) -> str:
    return "x" * max(extent(row.replace("&", "xx")) + 2 for row in matrix[1].split(r"\\"))


def terms(latex: str) -> list[str]:
    """The formula cut before each sign, and after each wide space, that stands outside every bracket.

    >>> terms("-a + (b - c) - d^{-1}")
    ['-a', '+ (b - c)', '- d^{-1}']
    """
    pieces, depth, previous = [""], 0, ""
    for token in _TOKEN.findall(latex):
        is_sign = token in ("+", "-") and previous not in ("", "=", ",", "^", "_", "<", ">", r"\cdot", r"\times")
        if depth == 0 and (is_sign or previous in (r"\quad", r"\qquad")) and token != " ":
            pieces.append("")
        if previous not in (r"\left", r"\right"):
            depth += (token in _OPENING) - (token in _CLOSING)
        pieces[-1] += token
        previous = previous if token == " " else token
    return [piece.strip() for piece in pieces]


def _wrapped(latex: str, room: int) -> list[str]:
    lines: list[str] = []
    used = 0
    for term in terms(latex):
        size = extent(term)
        if lines and used + size <= room:
            lines[-1] += " " + term
            used += size
        else:
            lines.append(term)
            used = size
    return lines


def display(equation: Equation) -> str:
    """The equation as LaTeX: one line, or an `aligned` block with long sums broken between terms."""
    return rf"\boxed{{{_lines(equation)}}}" if equation.boxed else _lines(equation)


def _lines(equation: Equation) -> str:
    first = equation.sides[0].latex
    links = [(RELATIONS[relation], side.latex) for relation, side in equation.links]
    if not is_stacked(equation) and extent(first) <= LINE:
        return " ".join([first, *(f"{relation} {side}" for relation, side in links)])
    margin = extent(first)
    beside = bool(links) and (margin <= 12 or margin + max(extent(side) for _, side in links) <= LINE)
    rows = [] if beside else ["& " + r"\qquad " * bool(k) + line for k, line in enumerate(_wrapped(first, LINE))]
    for relation, side in links:
        lines = _wrapped(side, LINE - (margin if beside else 4))
        start = ("&" if rows else f"{first} &") if beside else r"& \quad "
        rows += [f"{start}{relation} {lines[0]}", *(rf"& \qquad {line}" for line in lines[1:])]
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
