"""The search for small data on which two normal forms differ.

Rational values are exact. The others are balls with proven error bounds, which differ only if they are disjoint.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from random import Random
from typing import Any

import mpmath
import sympy
from flint import arb, fmpq, fmpq_mat
from sympy import Expr

from symreg import limits
from symreg.algebra.facts import Facts
from symreg.algebra.field import Atom, Polynomial, Ratio, Undecidable
from symreg.algebra.normal import Normaliser, Value
from symreg.algebra.symbols import i, n
from symreg.algebra.words import Matrix, Word

Number = Any  # fmpq, or arb where the value is not rational
Place = tuple[Any, tuple[int, ...]]  # a symbol, a column or a matrix, and a position in it

_TRIALS = 120
_EFFORT = 60_000  # terms evaluated in one search


@dataclass(frozen=True)
class Counterexample:
    """Values, by name, at which two expressions differ, and what each comes to there."""

    values: Mapping[str, Any]  # a Fraction for a symbol, a tuple for a column, a tuple of rows for a matrix
    left: Expr
    right: Expr

    def __str__(self) -> str:
        def show(value: Any) -> str:
            return f"({', '.join(map(show, value))})" if isinstance(value, tuple) else str(value)

        return ", ".join(f"{name} = {show(value)}" for name, value in self.values.items())


class _Exhausted(Exception):
    """The search has used its effort."""


class _Sample:
    """Small whole numbers for whatever an evaluation asks about, drawn when it first asks."""

    def __init__(self, normaliser: Normaliser, trial: int, effort: int) -> None:
        self.normaliser, self.trial, self.effort = normaliser, trial, effort
        self.random = Random(trial)
        self.drawn: dict[Place, fmpq] = {}
        self.indices: dict[Expr, fmpq] = {}
        self._atoms: dict[Atom, Number] = {}

    def draw(self, name: Any, *position: int) -> fmpq:
        if (name, position) not in self.drawn:
            label = _label(name)
            if name == n:
                value = 3 + self.trial // 8 % 3
            elif label.is_integer and not position:  # an index or a size
                value = self.random.randint(1, 3) if self.trial else 2
            else:
                value = self.random.randint(1, 5 + self.trial // 10)
                if label.is_nonpositive or (
                    self.trial % 4 > 1 and not label.is_nonnegative and self.random.random() < 0.4
                ):
                    value = -value
                if self.trial % 8 == 5 and not label.is_integer:
                    value = fmpq(value, 6 + self.trial // 10)
            self.drawn[name, position] = fmpq(value)
        return self.drawn[name, position]

    def move(self, place: Place, step: fmpq) -> None:
        self.drawn[place] += step
        self._atoms.clear()

    def number(self, value: Ratio) -> Number:
        below = self._polynomial(value.denominator)
        if not (below > 0 or below < 0):
            raise ZeroDivisionError
        return self._polynomial(value.numerator) / below

    def whole(self, value: Ratio) -> int:
        number = self.number(value)
        if not isinstance(number, fmpq) or number.q != 1 or abs(number) > limits.EXPANDED_TERMS:
            raise ArithmeticError
        return int(number.p)

    def _polynomial(self, polynomial: Polynomial) -> Number:
        self.effort -= len(polynomial)
        if self.effort < 0:
            raise _Exhausted
        terms = self.normaliser.field.terms(polynomial)
        return sum((prod((self._atom(a) ** k for a, k in powers), start=c) for c, powers in terms), fmpq(0))

    def _atom(self, atom: Atom) -> Number:
        if not atom.free.isdisjoint(self.indices):
            return self._evaluate(atom)
        if atom not in self._atoms:
            self._atoms[atom] = self._evaluate(atom)
        return self._atoms[atom]

    def _evaluate(self, atom: Atom) -> Number:
        match atom.kind:
            case "symbol" if atom.head in self.indices:
                return self.indices[atom.head]
            case "symbol":
                return arb.pi() if atom.head is sympy.pi else self.draw(atom.head)
            case "cell":
                return self.draw(atom.head, *map(self.whole, atom.arguments))
            case "sum" | "product":
                terms = self.each(atom.head, *atom.arguments)
                return sum(terms, fmpq(0)) if atom.kind == "sum" else prod(terms, start=fmpq(1))
            case "word" | "trace":
                matrix = self._word(atom.head)
                return sum((matrix[k, k] for k in range(matrix.nrows())), fmpq(0))
            case "function":
                raise Undecidable(f"there is no rule for {atom.head}")
        inner = self.number(atom.arguments[0])
        if atom.kind == "exp":
            if not abs(inner) < limits.EXPONENT:
                raise OverflowError
            return arb(inner).exp()
        if not (inner > 0 or inner < 0):
            raise ArithmeticError
        size = abs(inner)
        if atom.kind == "root" and isinstance(size, fmpq) and size.p.is_square() and size.q.is_square():
            return fmpq(size.p.isqrt(), size.q.isqrt())
        return {"sign": fmpq(1 if inner > 0 else -1), "root": arb(size).sqrt(), "log": arb(size).log()}[atom.kind]

    def each(self, index: Expr, body: Ratio, lower: Ratio, upper: Ratio) -> list[Number]:
        positions, outer = range(self.whole(lower), self.whole(upper) + 1), self.indices
        try:
            values = []
            for position in positions:
                self.indices = outer | {index: fmpq(position)}
                values.append(self.number(body))
            return values
        finally:
            self.indices = outer

    def _size(self, size: Expr) -> int:
        return self.whole(self.normaliser.scalar(size))

    def _word(self, word: Word) -> fmpq_mat:
        result = None
        for k, transposed in word:
            meaning = self.normaliser.words.letters[k].meaning
            if isinstance(meaning, Matrix):
                matrix = self.matrix(meaning).inv()
            else:
                rows, columns = (range(1, self._size(size) + 1) for size in meaning.shape)
                self.effort -= len(rows) * len(columns)
                if self.effort < 0:
                    raise _Exhausted
                matrix = fmpq_mat([[self.draw(meaning, row, column) for column in columns] for row in rows])
            matrix = matrix.transpose() if transposed else matrix
            result = matrix if result is None else result * matrix
        assert result is not None
        return result

    def matrix(self, value: Matrix) -> fmpq_mat:
        rows, columns = self._size(value.rows), self._size(value.columns)
        result = fmpq_mat(rows, columns)
        for word, coefficient in value.terms.items():
            if not isinstance(scale := self.number(coefficient), fmpq):
                raise ArithmeticError
            identity = [[int(row == column) for column in range(columns)] for row in range(rows)]
            result += (self._word(word) if word else fmpq_mat(identity)) * scale
        return result

    def rows(self, value: Value) -> list[list[Number]]:
        if isinstance(value, Matrix):
            return [list(row) for row in self.matrix(value).tolist()]
        return [[self.number(entry) for entry in row] for row in ([[value]] if isinstance(value, Ratio) else value)]

    def everywhere(self, value: Value) -> list[Number]:
        """The entries of a matrix, or a number's values at every observation if it depends on the index."""
        field = self.normaliser.field
        if isinstance(value, Ratio) and i in field.free(value):
            return self.each(i, value, field.one, self.normaliser.n)
        return [entry for row in self.rows(value) for entry in row]

    def satisfy(self, zeros: list[Value]) -> bool:
        """Move some of the values so that the equations hold. One Newton step does it where they are linear in them."""

        def errors() -> list[fmpq]:
            found = [entry for zero in zeros for entry in self.everywhere(zero)]
            if not all(isinstance(entry, fmpq) for entry in found):
                raise ArithmeticError
            return found

        if not any(start := errors()):
            return True
        places = [place for place in self.drawn if not _label(place[0]).is_integer]
        self.random.shuffle(places)
        places.sort(key=lambda place: self.trial % 2 == 0 and not _is_parameter(place[0]))
        del places[4 * len(start) + 8 :]
        slopes = []
        for place in places:
            self.move(place, fmpq(1))
            slopes.append([after - before for after, before in zip(errors(), start, strict=True)])
            self.move(place, fmpq(-1))
        reduced, rank = fmpq_mat([*slopes, start]).transpose().rref()
        for row in reduced.tolist()[:rank]:
            if (pivot := next(k for k, entry in enumerate(row) if entry)) < len(places):
                self.move(places[pivot], -row[-1])
        return not any(errors()) and all(_allowed(name, value) for (name, _), value in self.drawn.items())

    def values(self) -> dict[str, Any]:
        names = sorted({name for name, _ in self.drawn}, key=lambda name: (name != n, name.is_Symbol, name.name))
        return {name.name: self._nested(name, self._ranges(name)) for name in names}

    def _ranges(self, name: Any) -> list[range]:
        positions = [position for other, position in self.drawn if other == name]
        return [range(min(1, *axis), max(axis) + 1) for axis in zip(*positions, strict=False)]

    def _nested(self, name: Any, ranges: list[range], start: tuple[int, ...] = ()) -> Any:
        if len(start) == len(ranges):
            value = self.draw(name, *start)
            return Fraction(int(value.p), int(value.q))
        return tuple(self._nested(name, ranges, (*start, k)) for k in ranges[len(start)])


def _label(name: Any) -> Any:
    """The symbol that carries the assumptions, such as being positive."""
    return name.label if isinstance(name, sympy.IndexedBase) else name


def _is_parameter(name: Any) -> bool:
    return bool(isinstance(name, sympy.Symbol) or (name.is_Matrix and name.shape[0] != n))


def _allowed(name: Any, value: fmpq) -> bool:
    label = _label(name)
    wrong = (label.is_nonnegative and value < 0, label.is_nonpositive and value > 0, label.is_nonzero and not value)
    return not any(wrong)


def _shown(rows: list[list[Number]], scalar: bool) -> Expr:
    def number(value: Number) -> Expr:
        if isinstance(value, fmpq):
            return sympy.Rational(int(value.p), int(value.q))
        mantissa, exponent = value.mid().man_exp()
        return sympy.Float(mpmath.ldexp(int(mantissa), int(exponent)), 10)

    return number(rows[0][0]) if scalar else sympy.ImmutableMatrix([[number(entry) for entry in row] for row in rows])


def search(left: Expr, right: Expr, facts: Facts, room: int) -> Counterexample | None:
    """Data that satisfies the facts, on which both sides are defined and they differ."""
    normaliser = Normaliser(Facts(facts.definitions), room)
    sides = normaliser.value(left), normaliser.value(right)
    zeros = [normaliser.difference(normaliser.value(a), normaliser.value(b)) for a, b in facts.equations]
    positive = [normaliser.scalar(fact) for fact in facts.positive + facts.nonnegative] + normaliser.functions.domain
    inverted = [letter.meaning for letter in normaliser.words.letters if isinstance(letter.meaning, Matrix)]
    effort = _EFFORT
    for trial in range(_TRIALS):
        sample = _Sample(normaliser, trial, effort)
        try:
            with suppress(ArithmeticError):
                if (
                    sample.satisfy(zeros)
                    and all(value > 0 for fact in positive for value in sample.everywhere(fact))
                    and all(value > 0 or value < 0 for d in normaliser.divisors for value in sample.everywhere(d))
                    and all(sample.matrix(matrix).det() for matrix in inverted)
                    and _differ(a := sample.rows(sides[0]), b := sample.rows(sides[1]))
                ):
                    shown = _shown(a, isinstance(sides[0], Ratio)), _shown(b, isinstance(sides[1], Ratio))
                    return Counterexample(sample.values(), *shown)
        except _Exhausted:
            break
        effort = sample.effort
    return None


def _differ(a: list[list[Number]], b: list[list[Number]]) -> bool:
    first, second = ([entry for row in rows for entry in row] for rows in (a, b))
    if (len(a), len(a[0])) != (len(b), len(b[0])):  # though 0 also stands for a matrix of zeros
        return any(entry > 0 or entry < 0 for entry in first + second)
    return any(u - v > 0 or u - v < 0 for u, v in zip(first, second, strict=True))
