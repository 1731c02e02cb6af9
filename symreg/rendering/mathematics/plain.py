"""Mathematics as one line of Unicode."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from symreg.formulas.notation import (
    Add,
    Call,
    Div,
    Group,
    Matrix,
    Name,
    Number,
    Partial,
    Power,
    Root,
    Series,
    Subscript,
    Term,
    Word,
)
from symreg.rendering.mathematics.printer import Printer, is_negative
from symreg.rendering.mathematics.spelling import ACCENTS, SUBSCRIPTS, SUPERSCRIPTS, Spelling, printable


class TextPrinter(Printer):
    minus = "−"
    times = " × "
    dot = "·"
    beside = ""

    def number(self, digits: str) -> str:
        mantissa, _, exponent = printable(digits).lower().partition("e")
        return mantissa.replace("-", "−") + (f"e{int(exponent)}" if exponent else "")

    def symbol(self, spelling: Spelling, bold: bool) -> str:
        letter = unicodedata.normalize("NFC", spelling.letter + ACCENTS.get(spelling.accent, ""))
        if spelling.letter == "1":
            letter = "𝟏"
        if len(spelling.subscript) > 2 and spelling.superscript:  # R²_adj, since R_adj² would square the j
            return letter + _raised(spelling.superscript) + _lowered(spelling.subscript)
        return letter + _lowered(spelling.subscript) + _raised(spelling.superscript)

    def word(self, text: str) -> str:
        return printable(text)

    def is_word(self, term: Term) -> bool:
        spelling = self.spelling(term) if isinstance(term, Name) else None
        return super().is_word(term) or bool(spelling and not set(spelling.subscript) <= SUBSCRIPTS.keys())

    def multiplication(self, left: Term, right: Term) -> str:
        exponential = isinstance(right, Power) and right.base == Name("e")  # 2e^x could be taken for 2 × 10^x
        open_power = isinstance(left, Power) and re.search(r"\^(\d+\.\d+|[a-z]|\(.*\))$", self.show(left))
        like_a_call = isinstance(left, Name) and isinstance(right, Group) and self.is_slashed(right.items[0])
        if open_power or like_a_call or (exponential and isinstance(left, Number)):
            return self.dot
        return super().multiplication(left, right)

    def is_slashed(self, term: Term) -> bool:
        return isinstance(term, Div) or (isinstance(term, Partial) and isinstance(term.body, Name | Subscript))

    def takes_a_power(self, base: Term) -> bool:
        if isinstance(base, Matrix):
            return len(base.rows[0]) > 1
        return super().takes_a_power(base) and not (isinstance(base, Word) and not base.text.isidentifier())

    def quotient(self, numerator: Term, denominator: Term) -> str:
        # Σx/n means the same under both readings; Σxy/Σx² does not.
        bare_sum = isinstance(numerator, Series) and isinstance(denominator, Name | Number)
        above = self.wrapped(numerator, not (_is_tight(numerator) or bare_sum or isinstance(numerator, Number)))
        return f"{above}/{self.wrapped(denominator, not _is_tight(denominator))}"

    def power(self, base: str, exponent: Term) -> str:
        shown = self.show(exponent)
        if re.fullmatch(r"\d+\.\d+|[a-z]", shown) and shown not in SUPERSCRIPTS:
            return f"{base}^{shown}"
        return base + _raised(shown.replace(" ", "") if set(shown) <= {*SUPERSCRIPTS, " "} else shown)

    def root(self, term: Term) -> str:
        return "√" + self.wrapped(term, not isinstance(term, Name | Number) or is_negative(term))

    def subscript(self, base: Term, indices: Sequence[Term]) -> str:
        shown = [self.show(index).replace(" ", "") for index in indices]
        joined = ("," if any(len(index) > 1 for index in shown) else "").join(shown)
        if isinstance(base, Name) and (spelling := self.spelling(base)):
            merged = self.lettering.respell(replace(spelling, subscript=spelling.subscript + joined))
            return self.symbol(merged, base.bold)
        return self.wrapped(base, not _is_tight(base)) + _lowered(joined)

    def group(self, items: Sequence[Term], brackets: str) -> str:
        return brackets[:1] + (", " if brackets else ",  ").join(map(self.show, items)) + brackets[1:]

    def call(self, function: Term, arguments: Sequence[Term], brackets: str) -> str:
        return self.show(function) + self.group(arguments, brackets)

    def series(self, series: Series, body: str) -> str:
        if series.index is None or (series.index, series.first, series.last) == (Name("i"), Number("1"), Name("n")):
            return series.operator + " " * body.startswith("ln(") + body
        if series.first in (None, Number("1")) and isinstance(series.index, Name):
            return f"{series.operator}{_lowered(self.show(series.index))} {body}"
        limits = "..".join(self.show(limit) for limit in (series.first, series.last) if limit)
        return f"{series.operator}_({self.show(series.index)}{'=' * bool(limits)}{limits}) {body}"

    def derivative(self, body: Term, variables: Sequence[tuple[Term, int]]) -> str:
        def order(count: int) -> str:
            return _raised(str(count)) if count > 1 else ""

        above = "∂" + order(sum(count for _, count in variables))
        below = "".join(f"∂{self.show(variable)}{order(count)}" for variable, count in variables)
        if isinstance(body, Name | Subscript):
            return f"{above}{self.show(body)}/{below}"
        return f"{above}/{below} {self.wrapped(body, isinstance(body, Add | Div) or is_negative(body))}"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        if len(rows) > 1 and len(rows[0]) == 1:
            return f"[{', '.join(row[0] for row in rows)}]ᵀ"
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"

    def cases(self, cases: Sequence[tuple[str, str | None]]) -> str:
        return "{" + "; ".join(f"{value} if {when}" if when else f"{value} otherwise" for value, when in cases) + "}"

    def relation(self, sign: str) -> str:
        return f"  {sign}  " if sign in ("⇒", "⇔", "and", "or") else f" {sign} "


def _is_tight(term: Term) -> bool:
    """Whether a term stays in one piece beside a slash."""
    if isinstance(term, Word):
        return term.text.isidentifier()
    return isinstance(term, Name | Number | Power | Root | Subscript | Group | Call) and not is_negative(term)


def _lowered(script: str) -> str:
    if set(script) <= SUBSCRIPTS.keys():
        return "".join(SUBSCRIPTS[character] for character in script)
    # Unicode has no subscript y, so Sxx, Sxy and sy are all written on the line.
    if re.fullmatch("[xyXY0-9]{1,2}", script):
        return script
    return f"_{script}" if script.isalnum() else f"_{{{script}}}"


def _raised(script: str) -> str:
    if set(script) <= SUPERSCRIPTS.keys():
        return "".join(SUPERSCRIPTS[character] for character in script)
    return f"^({script})"
