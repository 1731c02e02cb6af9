"""Numbers that are not fractions: exact square roots, and reals that are computed to as many digits as are asked for.

A real is a rule that encloses it in a ball (Arb's midpoint and radius) at any working precision. A digit or a sign
is reported once the whole ball agrees on it, so it is proved and not estimated.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import isfinite, isqrt
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from symreg.errors import LimitError
from symreg.formulas import quantity

Ball: TypeAlias = Any

# No enclosure shows that ln 4 − 2·ln 2 is 0, so what stays this many bits close to zero or to a tie is taken to be it.
_TIE_BITS = 1024
_TOO_DELICATE = "too many digits cancel to compute this result; centre or rescale the data"


class Real:
    """A real number, evaluated on demand.

    >>> (log(2) + 1).approximate(5)
    Fraction(16931, 10000)
    """

    __slots__ = ("_best", "_enclose")

    def __init__(self, enclose: Callable[[int], Ball]) -> None:
        self._enclose = enclose
        self._best: tuple[int, Ball] = (0, None)

    def ball(self, bits: int) -> Ball:
        """An enclosure computed with at least `bits` of working precision."""
        if bits > self._best[0]:
            with ctx.workprec(bits):
                self._best = bits, self._enclose(bits)
        return self._best[1]

    @property
    def sign(self) -> int:
        for bits in _precisions(0):
            value = self.ball(bits)
            if value > 0 or value < 0 or value.is_zero():
                return (value > 0) - (value < 0)  # type: ignore[no-any-return]
        if not value.rad() < arb(2) ** -_TIE_BITS:
            raise LimitError(_TOO_DELICATE)
        return 0

    def significant(self, digits: int) -> tuple[int, int]:
        """The integers m and e for which m·10^e is this number rounded to `digits` significant digits."""
        sign = self.sign
        if not sign:
            return 0, 0
        for bits in _precisions(digits):
            value = self.ball(bits)
            with ctx.workprec(bits + 64):
                if sign * value > 0:
                    low, high = (_leading(end, digits) for end in (value.abs_lower(), value.abs_upper()))
                    if low[0] == high[1]:
                        break
        else:
            if value.rel_accuracy_bits() < digits * 10 // 3 + _TIE_BITS:
                raise LimitError(_TOO_DELICATE)
        mantissa, exponent = high[1]
        return sign * mantissa, exponent

    def approximate(self, digits: int) -> Fraction:
        """This number rounded to `digits` significant digits, ties away from zero."""
        mantissa, exponent = self.significant(digits)
        return mantissa * Fraction(10) ** exponent

    def __float__(self) -> float:
        return float("{}e{}".format(*self.significant(20)))

    def __str__(self) -> str:
        return format(self, "")

    def __format__(self, specification: str) -> str:
        from decimal import Decimal

        asked = "".join(filter(str.isdigit, specification.partition(".")[2]))
        mantissa, exponent = self.significant(int(asked) + 40 if asked else 15)
        return format(Decimal(f"{mantissa}e{exponent}"), specification or "g")

    def __repr__(self) -> str:
        return f"Real({self}…)"

    def __round__(self, places: int | None = None) -> Fraction | int:
        scaled = abs(self) * Fraction(10) ** (places or 0) + Fraction(1, 2)
        assert isinstance(scaled, Real)
        whole = int(scaled.approximate(max(0, scaled.significant(1)[1]) + 3))
        whole = self.sign * (whole - (scaled < whole))
        return whole if places is None else whole / Fraction(10) ** places

    def __bool__(self) -> bool:
        return self.sign != 0

    def __neg__(self) -> Real:
        return Real(lambda bits: -self.ball(bits))

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        return -self if self.sign < 0 else self

    def __add__(self, other: Operand) -> Number:
        return self if _is_zero(other) else _combine(operator.add, self, other)

    def __sub__(self, other: Operand) -> Number:
        return self + -other

    def __rsub__(self, other: Operand) -> Number:
        return -self + other

    def __mul__(self, other: Operand) -> Number:
        return Fraction(0) if _is_zero(other) else _combine(operator.mul, self, other)

    def __truediv__(self, other: Operand) -> Number:
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: Operand) -> Number:
        return self**-1 * other

    def __radd__(self, other: Operand) -> Number:
        return self + other

    def __rmul__(self, other: Operand) -> Number:
        return self * other

    def __pow__(self, exponent: int) -> Number:
        if exponent != int(exponent):
            return exp(log(self) * Fraction(exponent))
        if exponent < 0 and not self:
            raise ZeroDivisionError("division by zero")
        if exponent == 2:  # Arb's power of a ball around zero is undefined
            return _combine(operator.mul, self, self)
        return Real(lambda bits: self.ball(bits) ** int(exponent))

    def _compare(self, other: Operand | float) -> int:
        if isinstance(other, float):
            return self._compare(Fraction(other)) if isfinite(other) else -1 if other > 0 else 1
        return _sign(self - other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, int | float | Fraction | Real):
            return NotImplemented
        return self is other or self._compare(other) == 0

    def __hash__(self) -> int:
        return hash(self.significant(10))

    def __lt__(self, other: Operand | float) -> bool:
        return self._compare(other) < 0

    def __le__(self, other: Operand | float) -> bool:
        return self._compare(other) <= 0

    def __gt__(self, other: Operand | float) -> bool:
        return self._compare(other) > 0

    def __ge__(self, other: Operand | float) -> bool:
        return self._compare(other) >= 0

    def _mpmath_(self, bits: int, rounding: str) -> Any:
        import mpmath

        return mpmath.mpf("{}e{}".format(*self.significant(bits // 3 + 3)))


Number: TypeAlias = Fraction | Real
Operand: TypeAlias = int | Fraction | Real


class Root(Real):
    """The irrational square root of a fraction, with a sign. Products and quotients of roots stay exact.

    >>> sqrt(2) * sqrt(8), 1 / sqrt(2)
    (Fraction(4, 1), sqrt(1/2))
    """

    __slots__ = ("_sign", "square")

    def __init__(self, square: Fraction, sign: int = 1) -> None:
        super().__init__(lambda bits: sign * enclose(square, bits).sqrt())
        self.square = square
        self._sign = sign

    @property
    def sign(self) -> int:
        return self._sign

    def significant(self, digits: int) -> tuple[int, int]:
        exponent = magnitude(self.square) // 2 - digits + 1
        scaled = 4 * self.square / Fraction(100) ** exponent
        mantissa, exponent = _carry((isqrt(int(scaled)) + 1) // 2, exponent, digits)
        return self.sign * mantissa, exponent

    def __neg__(self) -> Root:
        return Root(self.square, -self.sign)

    def __add__(self, other: Operand) -> Number:
        if isinstance(other, Root) and isinstance(ratio := other / self, Fraction):
            return self * (1 + ratio)
        return super().__add__(other)

    def __mul__(self, other: Operand) -> Number:
        if isinstance(other, Root):
            return sqrt(self.square * other.square) * (self.sign * other.sign)
        if isinstance(other, int | Fraction) and other:
            return Root(self.square * other**2, self.sign * _sign(other))
        return super().__mul__(other)

    def __pow__(self, exponent: int) -> Number:
        if not isinstance(exponent, int):
            return super().__pow__(exponent)
        return Root(self.square**exponent, self.sign) if exponent % 2 else self.square ** (exponent // 2)

    def _compare(self, other: Operand | float) -> int:
        if isinstance(other, int | Fraction | Root):
            return _sign(self.sign * self.square - _sign(other) * other**2)
        return super()._compare(other)

    def __repr__(self) -> str:
        return f"{'-' if self.sign < 0 else ''}sqrt({fmpq(self.square.numerator, self.square.denominator)})"

    def __reduce__(self) -> tuple[type[Root], tuple[Fraction, int]]:
        return Root, (self.square, self.sign)

    def _sympy_(self) -> Any:
        import sympy

        return self.sign * sympy.sqrt(sympy.Rational(self.square.numerator, self.square.denominator))


def sqrt(value: Operand) -> Number:
    """The square root: a Fraction when there is one, and otherwise a Root.

    >>> sqrt(Fraction(9, 4)), sqrt(2)
    (Fraction(3, 2), sqrt(2))
    """
    if value < 0:
        raise ValueError("the square root of a negative number is not real")
    if isinstance(value, Real):
        return Real(lambda bits: value.ball(bits).nonnegative_part().sqrt()) if value else Fraction(0)
    top = isqrt(value.numerator)
    if top**2 == value.numerator and (bottom := isqrt(value.denominator)) ** 2 == value.denominator:
        return Fraction(top, bottom)
    return Root(Fraction(value))


def log(value: Operand) -> Number:
    """The natural logarithm.

    >>> log(10).approximate(4)
    Fraction(2303, 1000)
    """
    if value <= 0:
        raise ValueError("the logarithm needs a positive number")
    return Fraction(0) if _is_zero(value - 1) else Real(lambda bits: enclose(value, bits).log())


def exp(value: Operand) -> Number:
    """The exponential function.

    >>> exp(log(3)) == 3
    True
    """
    return Fraction(1) if _is_zero(value) else Real(lambda bits: enclose(value, bits).exp())


def enclose(value: Operand, bits: int) -> Ball:
    """Any number as a ball, for use inside the rule of a Real."""
    return value.ball(bits) if isinstance(value, Real) else arb(value.numerator) / value.denominator


def significant(value: Operand, digits: int) -> tuple[int, int]:
    """The integers m and e for which m·10^e is `value` rounded to `digits` digits, ties away from zero.

    >>> significant(Fraction(-1, 8), 2)
    (-13, -2)
    """
    if isinstance(value, Real):
        return value.significant(digits)
    if not value:
        return 0, 0
    exponent = magnitude(value) - digits + 1
    top, bottom = abs(value.numerator) * 10 ** max(0, -exponent), value.denominator * 10 ** max(0, exponent)
    mantissa, exponent = _carry((2 * top + bottom) // (2 * bottom), exponent, digits)
    return _sign(value) * mantissa, exponent


def magnitude(value: int | Fraction) -> int:
    """The power of ten of the first digit of a fraction that is not zero.

    >>> magnitude(Fraction(1, 20))
    -2
    """
    top, bottom = abs(value.numerator), value.denominator
    exponent = (top.bit_length() - bottom.bit_length() + 1) * 30103 // 100000 + 1
    while top * 10 ** max(0, -exponent) < bottom * 10 ** max(0, exponent):
        exponent -= 1
    return exponent


def _precisions(digits: int) -> Iterator[int]:
    """Working precisions to try. They are powers of two, so that numbers computed together share their work."""
    bits = max(64, 1 << (digits * 10 // 3 + 20).bit_length())
    last = 4 * (bits + _TIE_BITS)
    while bits <= last:
        yield bits
        bits *= 2


def _leading(point: Ball, digits: int) -> list[tuple[int, int]]:
    """The lowest and highest rounding that a positive point can have, without writing out a huge power of ten."""
    exponent = int((point.log() / arb.const_log10()).lower().floor().unique_fmpz()) - digits + 1
    scaled = point / arb(10) ** exponent + 0.5
    ends = (int(end.floor().unique_fmpz()) for end in (scaled.lower(), scaled.upper()))
    return [_carry(end, exponent, digits) for end in ends]


def _carry(mantissa: int, exponent: int, digits: int) -> tuple[int, int]:
    return (mantissa // 10, exponent + 1) if mantissa >= 10**digits else (mantissa, exponent)


def _combine(operation: Callable[[Ball, Ball], Ball], left: Real, right: Operand) -> Real:
    if isinstance(right, float):
        # As with Fractions, a float makes the result a float.
        return operation(float(left), right)  # type: ignore[no-any-return]
    if not isinstance(right, int | Fraction | Real):
        return NotImplemented
    return Real(lambda bits: operation(left.ball(bits), enclose(right, bits)))


def _is_zero(value: Operand) -> bool:
    return isinstance(value, int | Fraction) and not value


def _sign(value: Operand) -> int:
    return value.sign if isinstance(value, Real) else (value > 0) - (value < 0)


for _kind in (int, Fraction, Real):
    quantity.sqrt.register(_kind, sqrt)
