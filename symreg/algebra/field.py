"""Rational functions of atoms: the arithmetic under the normal form.

An atom is whatever the normal form does not take apart: n, a symbol, a power sum, a root. FLINT holds the polynomials.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from flint import fmpq, fmpq_mpoly_ctx

from symreg import limits
from symreg.errors import LimitError

Polynomial = Any  # flint.fmpq_mpoly
Kind = Literal["symbol", "cell", "sum", "product", "root", "sign", "exp", "log", "function", "word", "trace"]

# Greatest common divisors and factors of polynomials past this degree can take minutes.
_DEGREE = 8 * limits.DEGREE
_COEFFICIENT_BITS = 14 * limits.DIGITS  # Python will not print a longer integer
_REWRITES = 500


class Undecidable(Exception):
    """The expression is outside what the prover can reason about; the message says why."""


class Crowded(LimitError):
    """The field has no room for another atom."""


def too_large() -> LimitError:
    return LimitError(f"the expansion is too large: the limit is {limits.EXPANDED_TERMS:,} terms of degree {_DEGREE}")


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if b.is_one():
        return a
    if len(a) * len(b) > 100 * limits.EXPANDED_TERMS:
        raise too_large()
    product = a * b
    if len(product) > limits.EXPANDED_TERMS or product.total_degree() > _DEGREE:
        raise too_large()
    if len(product) and product.leading_coefficient().height_bits() > _COEFFICIENT_BITS:
        raise too_large()
    return product


class Ratio:
    """A quotient of two polynomials, in lowest terms and with a monic denominator."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: Polynomial, denominator: Polynomial | None = None) -> None:
        if denominator is None:
            denominator = numerator.context().constant(1)
        elif denominator.is_zero():
            raise Undecidable("it divides by zero")
        elif not denominator.is_one():
            common = numerator.gcd(denominator) * denominator.leading_coefficient()
            numerator, denominator = numerator / common, denominator / common
        if len(numerator) > limits.EXPANDED_TERMS:
            raise too_large()
        self.numerator, self.denominator = numerator, denominator

    def _like(self, other: Ratio | int | fmpq) -> Ratio:
        return other if isinstance(other, Ratio) else Ratio(self.numerator.context().constant(other))

    def __add__(self, other: Ratio | int) -> Ratio:
        other = self._like(other)
        if self.denominator == other.denominator:
            return Ratio(self.numerator + other.numerator, self.denominator)
        common = self.denominator.gcd(other.denominator)
        mine, theirs = self.denominator / common, other.denominator / common
        return Ratio(_times(self.numerator, theirs) + _times(other.numerator, mine), _times(self.denominator, theirs))

    def __neg__(self) -> Ratio:
        return self * -1

    def __sub__(self, other: Ratio | int) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio | int | fmpq) -> Ratio:
        other = self._like(other)
        return Ratio(_times(self.numerator, other.numerator), _times(self.denominator, other.denominator))

    def __truediv__(self, other: Ratio | int) -> Ratio:
        return self * self._like(other) ** -1

    def __pow__(self, exponent: int) -> Ratio:
        if exponent < 0:
            return Ratio(self.denominator, self.numerator) ** -exponent
        if exponent < 2:
            return self if exponent else self._like(1)
        bits = max(c.height_bits() for c in self.numerator.coeffs() + self.denominator.coeffs())
        if exponent > limits.EXPONENT or bits * exponent > _COEFFICIENT_BITS:
            raise too_large()
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __bool__(self) -> bool:
        return not self.numerator.is_zero()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and (self.numerator, self.denominator) == (other.numerator, other.denominator)

    def __hash__(self) -> int:
        return hash((len(self.numerator), self.numerator.total_degree(), len(self.denominator)))

    @property
    def constant(self) -> fmpq | None:
        """The value, if it is a number."""
        if not (self.numerator.is_constant() and self.denominator.is_one()):
            return None
        return self.numerator.leading_coefficient() if self else fmpq(0)

    def factors(self) -> tuple[fmpq, list[tuple[Ratio, int]]]:
        """The constant and the irreducible factors; those of the denominator have negative exponents."""
        (above, upper), (below, lower) = self.numerator.factor(), self.denominator.factor()
        return above / below, [(Ratio(f), int(k)) for f, k in upper] + [(Ratio(f), -int(k)) for f, k in lower]


@dataclass(frozen=True, eq=False)
class Atom:
    """A variable of the field. `head` and `arguments` say what it stands for, and `free` what it depends on."""

    kind: Kind
    head: Any
    arguments: tuple[Ratio, ...]
    free: frozenset[Hashable]
    position: int
    value: Ratio


class Field:
    """The atoms met so far, and what is known about them."""

    def __init__(self, room: int) -> None:
        self.ring = fmpq_mpoly_ctx.get(("v", room), "lex")
        self.zero, self.one = self.number(0), self.number(1)
        self.atoms: list[Atom] = []
        self.replacements: dict[Atom, Ratio] = {}  # atoms that a fact has eliminated
        self.squares: dict[Atom, Ratio] = {}  # the squares of roots and signs
        self._known: dict[Hashable, Atom] = {}

    def number(self, value: int | fmpq) -> Ratio:
        return Ratio(self.ring.constant(value))

    def atom(self, kind: Kind, head: Any, *arguments: Ratio, free: Iterable[Hashable] | None = None) -> Atom:
        """The one atom with this meaning. Unless `free` says otherwise, it depends on what its arguments do."""
        key = kind, head, arguments
        if key not in self._known:
            position = len(self.atoms)
            if position == self.ring.nvars():
                raise Crowded(f"the expression has more than {position} different symbols and sums")
            depends = self.free(*arguments) if free is None else frozenset(free)
            self._known[key] = Atom(kind, head, arguments, depends, position, Ratio(self.ring.gen(position)))
            self.atoms.append(self._known[key])
        return self._known[key]

    def has(self, kind: Kind, head: Any, *arguments: Ratio) -> bool:
        return (kind, head, arguments) in self._known

    def atoms_of(self, value: Ratio) -> list[Atom]:
        degrees = zip(self.atoms, value.numerator.degrees(), value.denominator.degrees(), strict=False)
        return [atom for atom, above, below in degrees if above > 0 or below > 0]

    def lone(self, value: Ratio) -> Atom | None:
        """The atom that `value` is, if it is one."""
        return next((atom for atom in self.atoms_of(value) if atom.value == value), None)

    def free(self, *values: Ratio) -> frozenset[Hashable]:
        return frozenset(name for value in values for atom in self.atoms_of(value) for name in atom.free)

    def terms(self, polynomial: Polynomial) -> Iterator[tuple[fmpq, list[tuple[Atom, int]]]]:
        """Each term as its coefficient and its powers of atoms."""
        for exponents, coefficient in polynomial.terms():
            yield coefficient, [(atom, int(k)) for atom, k in zip(self.atoms, exponents, strict=False) if k]

    def monomial(self, powers: Iterable[tuple[Atom, int]]) -> Ratio:
        polynomial = self.one.numerator
        for atom, exponent in powers:
            polynomial = polynomial * atom.value.numerator**exponent
        return Ratio(polynomial)

    def collect(self, polynomial: Polynomial, name: Hashable) -> list[tuple[Ratio, Ratio]]:
        """The polynomial as pairs of a coefficient that is free of `name` and a monomial in the atoms that are not."""
        groups: dict[tuple[tuple[Atom, int], ...], Polynomial] = {}
        for coefficient, powers in self.terms(polynomial):
            inside = tuple(power for power in powers if name in power[0].free)
            outside = self.monomial(power for power in powers if name not in power[0].free)
            groups[inside] = groups.get(inside, 0) + outside.numerator * coefficient
        return [(Ratio(outside), self.monomial(inside)) for inside, outside in groups.items()]

    def coefficients(self, polynomial: Polynomial, atom: Atom) -> list[Ratio]:
        """The coefficients of 1, atom, atom², and so on."""
        found = []
        while not polynomial.is_zero():
            polynomial, remainder = divmod(polynomial, atom.value.numerator)
            found.append(Ratio(remainder))
        return found

    def _rewrite(self, polynomial: Polynomial, atom: Atom, power: int, value: Ratio) -> Ratio:
        """Put `value` for each atom**power."""
        parts = enumerate(self.coefficients(polynomial, atom))
        return sum((c * value ** (k // power) * atom.value ** (k % power) for k, c in parts if c), self.zero)

    def settle(self, value: Ratio) -> Ratio:
        """Use all that is known: replace eliminated atoms, and the squares of roots and signs."""
        if not self.replacements and not self.squares:
            return value
        for _ in range(_REWRITES):
            above, below = value.numerator.degrees(), value.denominator.degrees()
            rules = (
                (atom, power, replacement)
                for power, table in ((1, self.replacements), (2, self.squares))
                for atom, replacement in table.items()
                if max(above[atom.position], below[atom.position]) >= power
            )
            rule = next(rules, None)
            if rule is None:
                return value
            value = self._rewrite(value.numerator, *rule) / self._rewrite(value.denominator, *rule)
        raise Undecidable("the given facts are circular")
