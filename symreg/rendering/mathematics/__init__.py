"""Print mathematics as a textbook would, in LaTeX or in Unicode text, with terms in the order they are stored."""

from fractions import Fraction
from typing import Any

from symreg.formulas.notation import Group, Name, Number, Term, Word, as_term
from symreg.rendering.mathematics.lettering import LETTERINGS, Lettering, lettering_named
from symreg.rendering.mathematics.plain import TextPrinter
from symreg.rendering.mathematics.tex import LatexPrinter

__all__ = [
    "LETTERINGS",
    "Lettering",
    "Name",
    "Number",
    "Word",
    "latex",
    "lettering_named",
    "prose",
    "suited",
    "term",
    "text",
]


def latex(expression: Any, lettering: Lettering | str | None = None, indices: bool = True) -> str:
    r"""LaTeX that needs only amsmath, and that GitHub, latex2mathml and pandoc also read.

    >>> latex(Name("ybar") - Name("beta_1") * Name("xbar"), "a+bx")
    '\\bar{y} - b \\bar{x}'
    """
    return LatexPrinter(lettering_named(lettering)).show(term(expression, indices))


def text(expression: Any, lettering: Lettering | str | None = None, indices: bool = True) -> str:
    """One line of Unicode, bracketed so that it can be read in only one way.

    >>> text(Name("S_xy") / (Name("S_xx") + Name("lambda")))
    'Sxy/(Sxx + λ)'
    """
    return TextPrinter(lettering_named(lettering)).show(term(expression, indices))


def prose(sentence: str, lettering: Lettering | str | None = None) -> str:
    """A sentence of ours that mentions β₀ or β₁, in the chosen lettering.

    >>> prose("Solve for β₁, then β₀.", "mx+c")
    'Solve for m, then c.'
    """
    return lettering_named(lettering).in_prose(sentence)


def suited(lettering: Lettering | str | None, expressions: Any) -> Lettering:
    """The lettering for a whole page: the one asked for, unless the page needs its letters or has more coefficients.

    >>> suited("a+bx", [Name("beta_1") + Name("beta_2")]).name
    'b'
    """
    chosen = lettering_named(lettering)
    if chosen is LETTERINGS["beta"]:
        return chosen
    return chosen.suited(part.name for part in term(list(expressions)).walk() if isinstance(part, Name))


def term(expression: Any, indices: bool = True) -> Term:
    """The written form of a SymPy object, a number or a list of them. Without `indices`, Σxᵢyᵢ becomes Σxy."""
    if isinstance(expression, Term | int | Fraction):
        return as_term(expression)
    if isinstance(expression, str):
        return Word(expression)
    if isinstance(expression, tuple | list):
        return Group(tuple(term(item, indices) for item in expression), "")
    from symreg.rendering.mathematics.symbolic import Transcriber

    return Transcriber(indices).term(expression)
