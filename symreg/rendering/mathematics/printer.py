"""The decisions that every notation shares: where brackets, minus signs and multiplication signs go."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby

from symreg.formulas.notation import (
    Add,
    Call,
    Cases,
    Chain,
    Div,
    Group,
    Matrix,
    Mul,
    Name,
    Neg,
    Number,
    Partial,
    Power,
    Root,
    Series,
    Subscript,
    Term,
    Word,
)
from symreg.rendering.mathematics.lettering import Lettering
from symreg.rendering.mathematics.spelling import Spelling, spell


class Printer(ABC):
    """Walks a term; a subclass supplies the characters."""

    minus: str
    times: str
    dot: str
    beside: str  # between factors that need no sign

    def __init__(self, lettering: Lettering) -> None:
        self.lettering = lettering

    def show(self, term: Term) -> str:
        match term:
            case Number(digits):
                return self.number(digits)
            case Name(name, bold):
                spelling = self.spelling(term)
                return self.symbol(spelling, bold) if spelling else self.word(name)
            case Word(text):
                return self.word(text)
            case Add(terms):
                return self.sum(self.in_order(terms))
            case Neg(inner):
                return self.minus + self.subtracted(inner)
            case Mul(factors):
                return self.product(factors)
            case Div(numerator, denominator):
                return self.quotient(numerator, denominator)
            case Power(base, exponent):
                return self.power(self.wrapped(base, not self.takes_a_power(base)), exponent)
            case Root(inner):
                return self.root(inner)
            case Subscript(base, indices):
                return self.subscript(base, indices)
            case Group(items, brackets):
                return self.group(items, brackets)
            case Call(function, arguments, brackets):
                return self.call(function, arguments, brackets)
            case Series(body):
                nested = not isinstance(body, Series) and ends_open(body)
                loose = isinstance(body, Add | Chain) or is_negative(body) or self.is_slashed(body)
                return self.series(term, self.wrapped(body, nested or loose))
            case Partial(body, variables):
                return self.derivative(body, [(each, len(list(run))) for each, run in groupby(variables)])
            case Matrix(rows):
                return self.matrix([[self.show(entry) for entry in row] for row in rows])
            case Cases(cases):
                return self.cases([(self.show(value), self.show(when) if when else None) for value, when in cases])
            case Chain(sides, relations):
                links = (self.relation(sign) + self.show(side) for sign, side in zip(relations, sides[1:], strict=True))
                return self.show(sides[0]) + "".join(links)
        raise TypeError(f"cannot print {term!r}")

    def spelling(self, name: Name) -> Spelling | None:
        spelling = spell(name.name)
        return self.lettering.respell(spelling) if spelling else None

    def wrapped(self, term: Term, needed: bool) -> str:
        return self.group((term,), "()") if needed else self.show(term)

    def in_order(self, terms: Sequence[Term]) -> Sequence[Term]:
        """Turn c + mx into mx + c, where the lettering asks for it."""
        if self.lettering.slope_first:
            for at in range(len(terms) - 1):
                if (_coefficient(terms[at]), _coefficient(terms[at + 1])) == ("0", "1"):
                    return (*terms[:at], terms[at + 1], terms[at], *terms[at + 2 :])
        return terms

    def sum(self, terms: Sequence[Term]) -> str:
        first, *rest = terms
        pieces = [self.wrapped(first, isinstance(first, Chain))]
        for term in rest:
            if isinstance(term, Neg):
                pieces.append(f"{self.minus} {self.subtracted(term.term)}")
            elif isinstance(term, Mul) and is_negative(term):
                pieces.append(f"+ {self.product(term.factors, bracket_first=True)}")
            else:
                pieces.append(f"+ {self.wrapped(term, isinstance(term, Add | Chain) or is_negative(term))}")
        return " ".join(pieces)

    def subtracted(self, term: Term) -> str:
        if isinstance(term, Mul):
            return self.product(term.factors, bracket_first=True)
        return self.wrapped(term, isinstance(term, Add | Chain) or is_negative(term))

    def product(self, factors: Sequence[Term], bracket_first: bool = False) -> str:
        pieces: list[str] = []
        previous: Term | None = None
        for at, factor in enumerate(factors):
            following = factors[at + 1] if at + 1 < len(factors) else None
            # Σx Σy is a product of sums, but any other factor after a Σ would be read as part of its summand.
            swallows = following is not None and ends_open(factor) and not _both_sums(factor, following)
            signed = is_negative(factor) and (at > 0 or bracket_first)
            loose = isinstance(factor, Add | Chain | Cases) or self.is_slashed(factor) or _is_scientific(factor)
            shown = Group((factor,)) if swallows or signed or loose else factor
            if previous is not None:
                pieces.append(self.multiplication(previous, shown))
            pieces.append(self.show(shown))
            previous = shown
        return "".join(pieces)

    def multiplication(self, left: Term, right: Term) -> str:
        left, right = _edge(left, -1), _edge(right, 0)
        if isinstance(left, Matrix) or isinstance(right, Matrix):
            return " "
        if is_numeric(right):
            return self.times if is_numeric(left) else self.beside if isinstance(right, Group) else self.dot
        if isinstance(right, Number | Div) or self.is_word(left) or self.is_word(right):
            return self.dot if not isinstance(right, Div) or is_numeric(left) else self.beside
        return self.beside

    def is_word(self, term: Term) -> bool:
        """Whether a factor has several letters, which would run into its neighbour's."""
        if isinstance(term, Name):
            spelling = self.spelling(term)
            return not spelling or len(spelling.letter) > 1
        return isinstance(term, Word)

    def takes_a_power(self, base: Term) -> bool:
        if isinstance(base, Number):
            return not is_negative(base) and not _is_scientific(base)
        if isinstance(base, Name):
            spelling = self.spelling(base)
            return not spelling or not spelling.superscript
        if isinstance(base, Call):
            return base.function != Name("ln")  # ln(x)² is read by some as ln(x²)
        return isinstance(base, Word | Subscript | Group | Matrix)

    def is_slashed(self, term: Term) -> bool:
        """Whether this is a quotient written on one line."""
        return False

    @abstractmethod
    def number(self, digits: str) -> str: ...
    @abstractmethod
    def symbol(self, spelling: Spelling, bold: bool) -> str: ...
    @abstractmethod
    def word(self, text: str) -> str: ...
    @abstractmethod
    def quotient(self, numerator: Term, denominator: Term) -> str: ...
    @abstractmethod
    def power(self, base: str, exponent: Term) -> str: ...
    @abstractmethod
    def root(self, term: Term) -> str: ...
    @abstractmethod
    def subscript(self, base: Term, indices: Sequence[Term]) -> str: ...
    @abstractmethod
    def group(self, items: Sequence[Term], brackets: str) -> str: ...
    @abstractmethod
    def call(self, function: Term, arguments: Sequence[Term], brackets: str) -> str: ...
    @abstractmethod
    def series(self, series: Series, body: str) -> str: ...
    @abstractmethod
    def derivative(self, body: Term, variables: Sequence[tuple[Term, int]]) -> str: ...
    @abstractmethod
    def matrix(self, rows: Sequence[Sequence[str]]) -> str: ...
    @abstractmethod
    def cases(self, cases: Sequence[tuple[str, str | None]]) -> str: ...
    @abstractmethod
    def relation(self, sign: str) -> str: ...


def is_negative(term: Term) -> bool:
    """Whether a term starts with a minus sign."""
    if isinstance(term, Mul):
        return is_negative(term.factors[0])
    return isinstance(term, Neg) or (isinstance(term, Number) and term.digits.startswith("-"))


def is_numeric(term: Term) -> bool:
    return not any(isinstance(part, Name | Word) for part in term.walk())


def ends_open(term: Term) -> bool:
    """Whether a term ends in an operator that would act on whatever is written next."""
    if isinstance(term, Mul):
        return ends_open(term.factors[-1])
    if isinstance(term, Neg):
        return ends_open(term.term)
    return isinstance(term, Series) or (isinstance(term, Partial) and not isinstance(term.body, Name | Subscript))


def _both_sums(left: Term, right: Term) -> bool:
    return isinstance(_edge(left, -1), Series) and isinstance(right, Series)


def _is_scientific(term: Term) -> bool:
    return isinstance(term, Number) and "e" in term.digits.lower()


def _edge(term: Term, end: int) -> Term:
    """The piece of a factor that touches its neighbour."""
    if isinstance(term, Mul):
        return _edge(term.factors[end], end)
    if isinstance(term, Power | Subscript) and not is_numeric(term):
        return _edge(term.base, end)
    return term.function if isinstance(term, Call) and end == 0 and not is_numeric(term) else term


def _coefficient(term: Term) -> str | None:
    """The subscript of the β that a term starts with."""
    if isinstance(term, Neg):
        return _coefficient(term.term)
    if isinstance(term, Div) and isinstance(term.numerator, Number):
        return _coefficient(term.numerator)
    if isinstance(term, Mul):
        return "1" if _coefficient(term.factors[0]) == "1" else None
    spelling = spell(term.name if isinstance(term, Name) else term.stands_for if isinstance(term, Number) else "")
    return spelling.subscript if spelling and spelling.letter == "β" else None
