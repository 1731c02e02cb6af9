"""Mathematics as it is written: a tree that keeps the order of its terms and the digits of its numbers.

Arithmetic on terms builds a larger tree and simplifies nothing, so a form of the catalogue called on names gives
the formula, and called on numbers gives the substitution.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction

from symreg.formulas.quantity import sqrt


class Term:
    """Any piece of written mathematics.

    >>> 1 - Name("r") ** 2
    Add(terms=(Number(digits='1'), Neg(term=Power(base=Name(name='r'), exponent=Number(digits='2')))))
    """

    def __add__(self, other: "Term | int") -> "Term":
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_term(other)))

    def __sub__(self, other: "Term | int") -> "Term":
        return self + Neg(as_term(other))

    def __mul__(self, other: "Term | int") -> "Term":
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), as_term(other)))

    def __truediv__(self, other: "Term | int") -> "Term":
        return Div(self, as_term(other))

    def __pow__(self, other: "Term | int") -> "Term":
        return Power(self, as_term(other))

    def __neg__(self) -> "Term":
        return Neg(self)

    def __radd__(self, other: int) -> "Term":
        return as_term(other) + self

    def __rsub__(self, other: int) -> "Term":
        return as_term(other) - self

    def __rmul__(self, other: int) -> "Term":
        return as_term(other) * self

    def __rtruediv__(self, other: int) -> "Term":
        return as_term(other) / self

    def equals(self, *others: "Term | int") -> "Chain":
        return Chain((self, *map(as_term, others)), ("=",) * len(others))

    def walk(self) -> Iterator["Term"]:
        """This term and every term inside it."""
        pending: list[object] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, tuple):
                pending.extend(reversed(part))
            elif isinstance(part, Term):
                yield part
                pending.extend(getattr(part, each.name) for each in reversed(fields(part)))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Number(Term):
    """A number with its written digits, such as "-6.790" or "1.5e-8"."""

    digits: str
    stands_for: str = field(default="", compare=False, repr=False)  # the name that it was substituted for


@dataclass(frozen=True)
class Name(Term):
    """One of our own symbols, spelt as in SymPy: "beta_1", "xbar", "S_xy", "SSE"."""

    name: str
    bold: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Word(Term):
    """Text inside a formula, such as the name of a user's column. It is never read as markup."""

    text: str


@dataclass(frozen=True)
class Add(Term):
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Neg(Term):
    term: Term


@dataclass(frozen=True)
class Mul(Term):
    factors: tuple[Term, ...]


@dataclass(frozen=True)
class Div(Term):
    numerator: Term
    denominator: Term


@dataclass(frozen=True)
class Power(Term):
    base: Term
    exponent: Term


@dataclass(frozen=True)
class Root(Term):
    term: Term


@dataclass(frozen=True)
class Subscript(Term):
    base: Term
    indices: tuple[Term, ...]


@dataclass(frozen=True)
class Group(Term):
    """Items separated by commas, between `brackets`: "()", "[]", "{}", "||", "‖‖" or none."""

    items: tuple[Term, ...]
    brackets: str = "()"


@dataclass(frozen=True)
class Call(Term):
    function: Term
    arguments: tuple[Term, ...]
    brackets: str = "()"


@dataclass(frozen=True)
class Series(Term):
    """A sum or product of `body`. Without an index it runs over the observations."""

    body: Term
    index: Term | None = None
    first: Term | None = None
    last: Term | None = None
    operator: str = "Σ"


@dataclass(frozen=True)
class Partial(Term):
    """A derivative, with one entry in `variables` for each differentiation."""

    body: Term
    variables: tuple[Term, ...]


@dataclass(frozen=True)
class Matrix(Term):
    rows: tuple[tuple[Term, ...], ...]


@dataclass(frozen=True)
class Cases(Term):
    """Pairs of a value and its condition; None means "otherwise"."""

    cases: tuple[tuple[Term, Term | None], ...]


@dataclass(frozen=True)
class Chain(Term):
    """Sides joined by = ≈ ≠ < ≤ > ≥ ± ∈ ∼ ← ⇒ ⇔, "and" or "or"."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]


TRANSPOSE = Name("T")


def as_term(value: Term | int | Fraction) -> Term:
    """A whole number or a fraction as a term."""
    if isinstance(value, Term):
        return value
    # Through Decimal, because str() refuses integers of more than 4,300 digits.
    numerator = Number(f"{Decimal(abs(value.numerator)):f}")
    if value.denominator == 1:
        return Number("-" * (value < 0) + numerator.digits)
    quotient = Div(numerator, as_term(value.denominator))
    return Neg(quotient) if value < 0 else quotient


sqrt.register(Term, Root)
