r"""Mathematics as LaTeX, in the subset that pdflatex, GitHub, latex2mathml and pandoc all read.

That rules out \operatorname, which GitHub refuses, and \, \{ | and *, which Markdown may take for its own.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from symreg.formulas.notation import Add, Cases, Div, Matrix, Name, Partial, Root, Series, Subscript, Term
from symreg.rendering.mathematics.printer import Printer, is_negative
from symreg.rendering.mathematics.spelling import GREEK, Spelling, printable

_LETTERS = {letter: "\\" + name for name, letter in GREEK.items()} | {"ε": r"\varepsilon"}
_OPERATORS = {"ln", "log", "exp", "det", "max", "min", "sin", "cos", "tan"}
_BRACKETS = {"{}": (r"\lbrace ", r"\rbrace "), "||": (r"\lvert ", r"\rvert "), "‖‖": (r"\Vert ", r"\Vert ")}
# fmt: off
_RELATIONS = {
    "≈": r"\approx", "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "±": r"\pm", "∈": r"\in", "∼": r"\sim",
    "←": r"\leftarrow", "⇒": r"\quad\Rightarrow\quad", "⇔": r"\quad\Leftrightarrow\quad",
    "and": r"\quad\text{and}\quad", "or": r"\quad\text{or}\quad",
}
# The readers disagree about escapes inside \text, so these characters are set outside it, as mathematics.
_OUTSIDE_TEXT = _LETTERS | {
    "\\": r"\backslash", "{": r"\lbrace", "}": r"\rbrace", "_": r"\_", "%": r"\%", "#": r"\#", "&": r"\&", "$": r"\$",
    "<": "<", ">": ">", "|": r"\vert", "^": r"\wedge", "~": r"\sim", "*": r"\ast", "`": r"\prime", '"': r"\prime\prime",
    "[": r"\lbrack", "]": r"\rbrack", "−": "-",
}
# fmt: on


class LatexPrinter(Printer):
    minus = "-"
    times = r" \times "
    dot = r" \cdot "
    beside = " "

    def number(self, digits: str) -> str:
        if not re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", digits):
            return self.word(digits)
        mantissa, _, exponent = digits.lower().partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def symbol(self, spelling: Spelling, bold: bool) -> str:
        shown = _LETTERS.get(spelling.letter, spelling.letter)
        if spelling.letter in _OPERATORS:
            shown = "\\" + shown
        elif len(spelling.letter) > 1:
            shown = rf"\mathrm{{{shown}}}"
        elif bold or spelling.letter == "1":
            shown = rf"\mathbf{{{shown}}}" if spelling.letter.isascii() else rf"\boldsymbol{{{shown}}}"
        if spelling.accent:
            wide = len(spelling.letter) > 1
            accent = {"bar": "overline"}.get(spelling.accent, "wide" + spelling.accent) if wide else spelling.accent
            shown = rf"\{accent}{{{shown}}}"
        if spelling.subscript:
            shown += f"_{_script(spelling.subscript)}"
        if spelling.superscript:
            shown += (
                f"^{_script(spelling.superscript.replace('*', _OUTSIDE_TEXT['*']).replace('′', _OUTSIDE_TEXT['`']))}"
            )
        return shown

    def word(self, text: str) -> str:
        pieces: list[str] = []
        for outside, run in groupby(printable(text), _OUTSIDE_TEXT.__contains__):
            if outside:
                pieces.extend(f"{{{_OUTSIDE_TEXT[character]}}}" for character in run)
            else:
                pieces.append(rf"\text{{{''.join(run)}}}")
        return "".join(pieces) or "{}"

    def quotient(self, numerator: Term, denominator: Term) -> str:
        return rf"\frac{{{self.show(numerator)}}}{{{self.show(denominator)}}}"

    def power(self, base: str, exponent: Term) -> str:
        shown = self.show(exponent)
        return f"{base}^{shown}" if len(shown) == 1 else f"{base}^{{{shown}}}"

    def root(self, term: Term) -> str:
        return rf"\sqrt{{{self.show(term)}}}"

    def subscript(self, base: Term, indices: Sequence[Term]) -> str:
        shown = [self.show(index) for index in indices]
        joined = ("," if any(len(index) > 1 for index in shown) else "").join(shown)
        if isinstance(base, Name) and (spelling := self.spelling(base)):
            merged = self.lettering.respell(replace(spelling, subscript=spelling.subscript + joined))
            return self.symbol(merged, base.bold)
        return f"{self.wrapped(base, not self.takes_a_power(base))}_{{{joined}}}"

    def group(self, items: Sequence[Term], brackets: str) -> str:
        if not brackets:
            return r", \qquad ".join(map(self.show, items))
        opening, closing = _BRACKETS.get(brackets, (brackets[0], brackets[1]))
        if any(
            isinstance(part, Div | Series | Partial | Matrix | Cases | Root) for item in items for part in item.walk()
        ):
            opening, closing = rf"\left{opening}", rf"\right{closing}"
        return opening + ", ".join(map(self.show, items)) + closing

    def call(self, function: Term, arguments: Sequence[Term], brackets: str) -> str:
        name = r"\mathrm{E}" if function == Name("E") else self.show(function)
        return name + self.group(arguments, brackets)

    def multiplication(self, left: Term, right: Term) -> str:
        named_operator = isinstance(function := getattr(right, "function", None), Name) and function.name in _OPERATORS
        return self.beside if named_operator else super().multiplication(left, right)

    def series(self, series: Series, body: str) -> str:
        shown = r"\sum" if series.operator == "Σ" else r"\prod"
        if series.index:
            shown += f"_{{{self.show(series.index)}{f'={self.show(series.first)}' if series.first else ''}}}"
        if series.last:
            shown += f"^{{{self.show(series.last)}}}"
        return f"{shown} {body}"

    def derivative(self, body: Term, variables: Sequence[tuple[Term, int]]) -> str:
        def order(count: int) -> str:
            return f"^{{{count}}}" if count > 1 else ""

        above = r"\partial" + order(sum(count for _, count in variables))
        below = " ".join(rf"\partial {self.show(variable)}{order(count)}" for variable, count in variables)
        if isinstance(body, Name | Subscript):
            return rf"\frac{{{above} {self.show(body)}}}{{{below}}}"
        return rf"\frac{{{above}}}{{{below}}} {self.wrapped(body, isinstance(body, Add) or is_negative(body))}"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        body = r" \\ ".join(" & ".join(row) for row in rows)
        # amsmath's matrices stop at ten columns.
        if rows and len(rows[0]) > 10:
            return rf"\left[\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}\right]"
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"

    def cases(self, cases: Sequence[tuple[str, str | None]]) -> str:
        rows = (
            rf"{value} & \text{{if }} {when}" if when else rf"{value} & \text{{otherwise}}" for value, when in cases
        )
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def relation(self, sign: str) -> str:
        return f" {_RELATIONS.get(sign, sign)} "


def _script(script: str) -> str:
    if script in GREEK:
        return f"{{{_LETTERS[GREEK[script]]}}}"
    if len(script) > 2 and script.isalpha() and not set(script) <= set("xyijk"):
        return rf"{{\mathrm{{{script}}}}}"
    return script if len(script) == 1 else f"{{{script}}}"
