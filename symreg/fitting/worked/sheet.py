"""The sheet that a solution is worked on. It writes each line and remembers every result for the lines below."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import ceil

from symreg import limits
from symreg.fitting.worked.arithmetic import (
    FULL_DIGITS,
    Known,
    Value,
    entries,
    equal,
    evaluate,
    is_short_fraction,
    named,
    rewritten,
    terminates,
    total,
    write,
    write_column,
    write_datum,
)
from symreg.fitting.worked.steps import Line, Planted, Remark, Section, Solution, Step, Working
from symreg.formulas import reals
from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.notation import Add, Chain, Div, Name, Neg, Number, Series, Term, as_term
from symreg.formulas.quantity import Form

_SIDE_BY_SIDE = 4
_GUARD_DIGITS = (1, 2, 3, 4, 6, 9, 13, 20)


@dataclass(frozen=True)
class Slip:
    """A mistake to make in the quantity `key`, or in one `row` of the column that it totals.

    Either the numbers are put into the wrong `form`, or `miscount` turns the right result into the written one.
    """

    kind: str
    key: str
    row: int | None = None
    form: Form | None = None
    miscount: Callable[[Fraction], Fraction] | None = None


@dataclass(frozen=True)
class Column:
    """A column of a table. With a `key`, it is totalled and the total is remembered under that key."""

    name: Term
    values: Sequence[reals.Number]
    key: str = ""
    given: bool = False
    full: bool = True


class Sheet:
    """Results are exact values, rounded only for show.

    With a slip the sheet works as a student does instead: each line goes on from the digits written above it.
    """

    def __init__(self, digits: int, slip: Slip | None = None) -> None:
        self.digits = digits
        self.slip = slip
        self.known: dict[str, Known] = {}
        self._sections: list[tuple[str, list[Step]]] = []
        self._planted: Planted | None = None

    def __getitem__(self, key: str) -> Known:
        return self.known[key]

    def __contains__(self, key: str) -> bool:
        return key in self.known

    def solution(self, title: str, notes: Iterable[str] = ()) -> Solution:
        sections = tuple(Section(topic, tuple(steps)) for topic, steps in self._sections)
        return Solution(title, sections, self.digits, tuple(notes), self._planted)

    def section(self, topic: str) -> None:
        self._sections.append((topic, []))

    def add(self, step: Step) -> None:
        self._sections[-1][1].append(step)

    def say(self, topic: str, *terms: Term) -> None:
        self.add(Remark(topic, tuple(map(named, terms))))

    def state(self, *sides: Term, answer: bool = False) -> None:
        """Write an equation that computes nothing, such as the model."""
        self.add(Line((Chain(tuple(map(named, sides)), ("=",) * (len(sides) - 1)),), answer=answer))

    def restate(self, *knowns: Known) -> None:
        """Write values side by side, without working."""
        equations = [Chain((each.name, each.shown), (_relation(each.value, each.shown),)) for each in knowns]
        count = ceil(len(equations) / _SIDE_BY_SIDE)
        for start, end in pairwise(ceil(len(equations) * line / count) for line in range(count + 1)):
            self.add(Line(tuple(equations[start:end])))

    def note(self, key: str, name: Term, value: Value, full: bool = False) -> Known:
        """Remember a value without writing a line."""
        value = Fraction(value) if isinstance(value, int) else value
        self.known[key] = Known(name, value, write(value, self.digits, full))
        return self[key]

    def give(self, key: str, name: Term, value: Fraction | int) -> Known:
        """Remember a number that is given, and so is never rounded."""
        self.known[key] = Known(name, Fraction(value), write_datum(Fraction(value)))
        return self[key]

    def quote(self, key: str, name: Term, value: Value, *formulas: Term, full: bool = False) -> Known:
        """Write a value that is not found by arithmetic on the page, such as one from a table of t."""
        known = self.note(key, name, value, full)
        relations = ("=",) * len(formulas) + (_relation(known.value, known.shown),)
        self.add(Line((Chain((name, *map(named, formulas), known.shown), relations),), key))
        return known

    def form(self, key: str, which: str | int = 0, **operands: Term) -> Term:
        """A form of the catalogue, by name or position, on the quantities found so far or the `operands` given."""
        quantity = CATALOGUE[key]
        form = quantity.form(which) if isinstance(which, str) else quantity.forms[which]
        formula: Term = form({**self.known, **operands})
        return formula

    def work(self, key: str, name: Term | None, formula: Term, full: bool = False, exactly: bool = False) -> Known:
        """Write name = formula = substitution = result.

        If `full`, a result whose digits end is not rounded. If `exactly`, short fractions stand for the operands.
        """
        name = name or named(formula)
        slip = self.slip if self.slip and self.slip.key == key else None
        used: Term = slip.form(self.known) if slip and slip.form else formula
        value = evaluate(used)
        if slip and slip.miscount:
            value = slip.miscount(evaluate(write(value, self.digits, full)))
        result = write(value, self.digits, full)
        if self.slip:
            value, substitution = evaluate(result), rewritten(used, lambda known: _labelled(known, known.shown))
        else:
            substitution = self._substitution(formula, value, result, exactly)
        exact = equal(_tried(substitution), evaluate(used))
        working = [substitution]
        if exact and (middle := _halfway(substitution)):
            working.append(middle)
        if exact and is_short_fraction(value) and not equal(value, evaluate(result)) and len(_leaves(used)) > 1:
            working.append(as_term(value))
        sides = list(dict.fromkeys([name, named(formula)]))
        relations = ["="] * (len(sides) - 1) + ["=" if exact else "≈"]
        numeric = list(dict.fromkeys([*working, result]))
        relations += ["=" if equal(_tried(left), _tried(right)) else "≈" for left, right in pairwise(numeric)]
        if not equal(evaluate(result), value) or not equal(evaluate(result), evaluate(used)):
            relations[-1] = "≈"
        if slip:
            self._plant(name, None, result, write(evaluate(formula), self.digits, full))
            relations[-1] = "=" if terminates(evaluate(used), self.digits) else relations[-1]
        self.add(Line((Chain((*sides, *numeric), tuple(relations)),), key))
        self.known[key] = Known(name, value, result)
        return self[key]

    def table(self, columns: Sequence[Column]) -> None:
        """Write columns side by side, with their totals."""
        cells: list[list[Term]] = []
        totals: list[Term | None] = []
        for column in columns:
            slip = self.slip if self.slip and self.slip.key == column.key else None
            values = list(column.values)
            if slip and slip.miscount and slip.row is not None:
                values[slip.row] = slip.miscount(evaluate(self._cells(column)[slip.row]))
            cells.append(self._cells(replace(column, values=values)))
            if slip and slip.row is not None:
                self._plant(column.name, slip.row + 1, cells[-1][slip.row], self._cells(column)[slip.row])
            if column.key:
                added = total(map(evaluate, cells[-1]) if self.slip else values)
                self.note(column.key, Series(column.name), added, column.full)
                if slip and slip.miscount and slip.row is None:
                    right = self[column.key]
                    wrong = self.note(column.key, right.name, slip.miscount(right.value), column.full)
                    self._plant(right.name, None, wrong.shown, right.shown)
            totals.append(self[column.key].shown if column.key else None)
        rows = tuple((Number(str(number)), *row) for number, row in enumerate(zip(*cells, strict=True), 1))
        header = (Name("i"), *(column.name for column in columns))
        given = 1 + sum(column.given for column in columns)
        self.add(Working(header, rows, (None, *totals) if any(totals) else (), given))

    def _cells(self, column: Column) -> list[Term]:
        if column.given:
            return [write_datum(value) for value in column.values if isinstance(value, Fraction)]
        return write_column(column.values, self.digits, column.full)

    def _plant(self, name: Term, row: int | None, written: Term, right: Term) -> None:
        assert self.slip
        self._planted = Planted(self.slip.kind, len(self._sections), name, row, written, right)

    def _substitution(self, formula: Term, value: Value, result: Term, exactly: bool) -> Term:
        """The formula in numbers, with just enough digits that a calculator gives the result as it is printed."""

        def with_digits(guard: int, fractions: bool = False) -> Term:
            def operand(known: Known) -> Term:
                if _relation(known.value, known.shown) == "=":
                    return _labelled(known, known.shown)
                if fractions and is_short_fraction(known.value) and not terminates(known.value, self.digits + 2):
                    return _labelled(known, as_term(known.value))
                digits = min(self.digits + guard + 2 * fractions * terminates(known.value), limits.SHOWN_DIGITS)
                return _labelled(known, write(known.value, digits) if guard or fractions else known.shown)

            return rewritten(formula, operand)

        if isinstance(formula, Known):
            return result
        if exactly and equal(_tried(in_fractions := with_digits(0, True)), value):
            return in_fractions
        for guard, fractions in ((0, False), *((guard, False) for guard in _GUARD_DIGITS), (0, True)):
            attempt = with_digits(guard, fractions)
            if self._gives(attempt, result):
                return attempt
        return with_digits(0 if _tried(with_digits(0)) is not None else _GUARD_DIGITS[-1])

    def _gives(self, substitution: Term, result: Term) -> bool:
        value = _tried(substitution)
        if value is None:
            return False
        printed = entries(evaluate(result))
        return printed in (entries(value), entries(evaluate(write(value, self.digits))))


def _tried(substitution: Term) -> Value:
    """The value of a substitution, or None if rounding has left it a zero to divide by or a negative under a root."""
    try:
        return evaluate(substitution)
    except (ZeroDivisionError, ValueError):
        return None


def _relation(value: Value, shown: Term) -> str:
    rational = all(isinstance(entry, Fraction) for entry in entries(value))
    return "=" if rational and equal(value, evaluate(shown)) else "≈"


def _labelled(known: Known, shown: Term) -> Term:
    """The digits, marked with their name so that mx + c puts them in the same order as the letters."""
    if not isinstance(known.name, Name):
        return shown
    match shown:
        case Number():
            return replace(shown, stands_for=known.name.name)
        case Neg(inner):
            return Neg(_labelled(known, inner))
        case Div(numerator, denominator):
            return Div(_labelled(known, numerator), denominator)
    return shown


def _leaves(formula: Term) -> list[Known]:
    return [part for part in formula.walk() if isinstance(part, Known)]


def _halfway(substitution: Term) -> Term | None:
    """The line between a substitution and its result, such as 1330/196 or 140 − 112, if it is exact."""

    def reduced(part: Term) -> Term | None:
        if isinstance(part, Neg):
            inner = reduced(part.term)
            return Neg(inner) if inner else None
        value = evaluate(part)
        if not terminates(value, 12):
            return None
        names = [each.stands_for for each in part.walk() if isinstance(each, Number)]
        digits = write(value, FULL_DIGITS)
        return replace(digits, stands_for=names[0]) if isinstance(digits, Number) else digits

    match substitution:
        case Div(numerator, denominator):
            above, below = reduced(numerator), reduced(denominator)
            return Div(above, below) if above and below else None
        case Add(terms):
            parts = [reduced(term) for term in terms]
            return Add(tuple(map(_one_sign, filter(None, parts)))) if all(parts) else None
    return None


def _one_sign(term: Term) -> Term:
    """+ (−3) as − 3, and − (−3) as + 3."""
    number = term.term if isinstance(term, Neg) else term
    if not isinstance(number, Number) or not number.digits.startswith("-"):
        return term
    size = replace(number, digits=number.digits[1:])
    return size if isinstance(term, Neg) else Neg(size)
