"""Roots, absolute values, exponentials and logarithms, and the signs that they turn on.

Every argument is split into irreducible factors f. A root becomes a product of atoms √|f|, and |f| is sign(f)·f, so
two sides are equal when their squares agree and the signs do. That a radicand is not negative is a fact about those
signs, as are the user's assumptions and the Cauchy–Schwarz inequality.
"""

from itertools import combinations

from flint import fmpq, fmpz

from symreg.algebra.entries import determinant
from symreg.algebra.field import Atom, Field, Ratio, Undecidable
from symreg.algebra.sums import summed
from symreg.algebra.symbols import n

_FACTORABLE_BITS = 64


class Functions:
    """The elementary functions over a field."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.nonnegative: list[Ratio] = []  # facts about signs that have not been read yet
        self.assumed: list[tuple[Ratio, bool]] = []  # the given inequalities: value ≥ 0, and whether strictly
        self.domain: list[Ratio] = []  # what must not be negative for the expressions to be real
        self._studied: set[tuple[Ratio, ...]] = set()

    def evident(self, value: Ratio, strict: bool = False) -> bool:
        """Whether every term, above and below, is plainly not negative, and if `strict` one of each is positive."""
        if any(c < 0 for c in value.numerator.coeffs() + value.denominator.coeffs()):
            return False
        for polynomial in value.numerator, value.denominator:
            terms = list(self.field.terms(polynomial))
            if not all(k % 2 == 0 or self._evident(atom, False) for _, powers in terms for atom, k in powers):
                return False
            if strict and not any(all(self._evident(a, True) for a, _ in powers) for _, powers in terms):
                return False
        return True

    def _evident(self, atom: Atom, strict: bool) -> bool:
        if atom.kind in ("symbol", "cell"):
            name = atom.head if atom.kind == "symbol" else atom.head.label
            return bool(name.is_positive if strict else name.is_nonnegative)
        if atom.kind == "sum":
            return atom.arguments[1] == self.field.one and self.evident(atom.arguments[0], strict)
        return atom.kind == "exp" or (atom.kind == "root" and (not strict or self.evident(atom.arguments[0], True)))

    def known(self, value: Ratio, strict: bool) -> bool:
        """Whether value ≥ 0, or > 0, is evident, or is one assumption plus or times something evident."""
        value = self.field.settle(value)
        for fact, strictly in self.assumed:
            fact = self.field.settle(fact)
            if self.evident(value - fact, strict and not strictly):
                return True
            if fact and (strictly or not strict) and self.evident(value / fact, strict):
                return True
        return self.evident(value, strict)

    def sign(self, value: Ratio) -> Ratio:
        """The sign of a value that is not zero, as a product of the signs of its factors."""
        constant, factors = self.field.settle(value).factors()
        sign = self.field.number(-1 if constant < 0 else 1)
        for factor, exponent in factors:
            if exponent % 2 and not self.evident(factor):
                sign *= self._sign(factor)
        return self.field.settle(sign)

    def _sign(self, factor: Ratio) -> Ratio:
        if (lone := self.field.lone(factor)) and lone.kind == "sign":
            return factor
        atom = self.field.atom("sign", None, factor)
        self.field.squares[atom] = self.field.one
        # Factoring is the slow part, so a fact is read only when it shares an atom with a sign in question.
        inside = set(self.field.atoms_of(factor))
        for fact in list(self.nonnegative):
            if fact in self.nonnegative and not inside.isdisjoint(self.field.atoms_of(self.field.settle(fact))):
                self.nonnegative.remove(fact)
                self.assume(fact)
        self._cauchy_schwarz(factor)
        return atom.value

    def _cauchy_schwarz(self, factor: Ratio) -> None:
        """Learn that the Gram determinants of the columns in `factor` are not negative: Sxx, SxxSyy − Sxy²."""
        field = self.field
        sums = [atom for atom in field.atoms_of(factor) if atom.kind == "sum" and atom.arguments[1] == field.one]
        cells = frozenset(a for s in sums for a in field.atoms_of(s.arguments[0]) if s.head in a.free)
        only_sums = all(atom in sums or atom.head == n for atom in field.atoms_of(factor))
        if not (only_sums and 0 < len(cells) <= 3):
            return
        columns = [field.one, *(cell.value for cell in sorted(cells, key=lambda cell: cell.position))]
        index, bounds = sums[0].head, sums[0].arguments[1:]
        for size in (2, 3):
            for chosen in combinations(columns, size):
                rows = [[u * v for u in chosen] for v in chosen]
                met = all(
                    entry == field.one or field.has("sum", index, entry, *bounds) for row in rows for entry in row
                )
                if met and chosen not in self._studied:
                    self._studied.add(chosen)
                    self.assume(determinant([[summed(field, entry, index, *bounds) for entry in row] for row in rows]))

    def assume(self, value: Ratio) -> None:
        """Record that `value` is not negative."""
        sign = self.sign(value)
        if atoms := self.field.atoms_of(sign):
            self.field.replacements[atoms[-1]] = sign / atoms[-1].value
        elif sign != self.field.one:
            raise Undecidable("it is not real, or the assumptions contradict each other")

    def _factors(self, value: Ratio) -> list[tuple[Ratio, int]]:
        """The factors of |value|, with the primes of its constant; `value` must not be negative."""
        self.domain.append(value)
        self.assume(value)
        constant, factors = self.field.settle(value).factors()
        for whole, direction in (abs(constant.p), 1), (constant.q, -1):
            small = whole.bit_length() <= _FACTORABLE_BITS
            primes = whole.factor() if small else [(whole.isqrt(), 2) if whole.is_square() else (whole, 1)]
            factors += [(self.field.number(fmpq(fmpz(prime))), direction * int(k)) for prime, k in primes]
        return [(f, k) for f, k in factors if not ((lone := self.field.lone(f)) and lone.kind == "sign")]

    def absolute(self, value: Ratio) -> Ratio:
        for candidate in value, -value:
            if self.known(candidate, strict=False):
                return candidate
        return self.field.settle(self.sign(value) * value)

    def root(self, value: Ratio) -> Ratio:
        if not self.field.settle(value):
            return self.field.zero
        result = self.field.one
        for factor, exponent in self._factors(value):
            size = self.absolute(factor)
            result *= size ** (exponent // 2)
            if exponent % 2:
                atom = self.field.atom("root", None, factor)
                self.field.squares[atom] = size
                result *= atom.value
        return result

    def log(self, value: Ratio) -> Ratio:
        if not self.field.settle(value):
            raise Undecidable("it takes the logarithm of zero")
        return sum((self._log(factor) * exponent for factor, exponent in self._factors(value)), self.field.zero)

    def _log(self, factor: Ratio) -> Ratio:
        """ln |factor|."""
        atom = self.field.lone(factor)
        if atom and atom.kind == "exp":
            return atom.arguments[0]
        if atom and atom.kind == "root":
            return self._log(atom.arguments[0]) / 2
        if atom and atom.kind == "product":
            return summed(self.field, self.log(self.absolute(atom.arguments[0])), atom.head, *atom.arguments[1:])
        return self.field.atom("log", None, factor).value

    def exp(self, value: Ratio) -> Ratio:
        value = self.field.settle(value)
        result = self.field.one
        for coefficient, powers in self.field.terms(value.numerator):
            term = self.field.monomial(powers) / Ratio(value.denominator)
            if coefficient.q > 2 or abs(coefficient.p) > 8:  # e^(2.345x) is better an atom than a high power of one
                term, coefficient = term * abs(coefficient), coefficient / abs(coefficient)
            atom = self.field.lone(term)
            inverse = atom is not None and atom.kind == "log"
            base = self.absolute(atom.arguments[0]) if atom and inverse else self.field.atom("exp", None, term).value
            result *= (self.root(base) if coefficient.q == 2 else base) ** int(coefficient.p)
        return result
