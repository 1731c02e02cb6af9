"""Exact arithmetic on numbers and matrices, and the rule for rounding to written digits."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any

from symreg import limits
from symreg.fitting import solvers
from symreg.formulas import distributions, reals
from symreg.reading.tree import Number

_DIGITS = 60
_AGREEING = 10**30
_LARGEST_BITS = 40_000


class Undecided(Exception):
    """A value cannot be computed; the message says why."""


class Misshapen(Undecided):
    """Matrices whose shapes do not fit together."""


class Inexact(Fraction):
    """Sixty digits of an irrational number. Whatever is computed from one is inexact too."""

    __slots__ = ()


def _infectious(name: str) -> Callable[..., Any]:
    def method(*operands: Fraction) -> Any:
        result = getattr(Fraction, name)(*operands)
        return Inexact(result) if isinstance(result, Fraction) else result

    return method


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow", "neg", "abs"):
    setattr(Inexact, f"__{_name}__", _infectious(f"__{_name}__"))


@dataclass(frozen=True)
class Matrix:
    rows: tuple[tuple[Fraction, ...], ...]

    @staticmethod
    def of(rows: Any) -> "Matrix":
        return Matrix(tuple(map(tuple, rows)))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Fraction]:
        return [entry for row in self.rows for entry in row]

    def each(self, function: Callable[[Fraction], Fraction]) -> "Matrix":
        return Matrix.of(map(function, row) for row in self.rows)


@dataclass(frozen=True)
class Identity:
    """A multiple of I, which takes its size from what it meets."""

    scale: Fraction


Value = Any  # a Fraction, a Matrix or an Identity


def settled(value: Any, *inputs: Value) -> Fraction:
    """A fraction for any real number that the catalogue or a distribution returns."""
    if isinstance(value, reals.Real):
        if value.sign and abs(value.significant(1)[1]) > limits.EXPONENT:
            if value.significant(1)[1] > 0:
                raise Undecided("a number is too large")
            return Inexact(1, 10**limits.EXPONENT)
        return Inexact(value.approximate(_DIGITS))
    inexact = any(isinstance(each, Inexact) for each in inputs)
    return Inexact(value) if inexact else value if isinstance(value, Fraction) else Fraction(value)


def same(a: Value, b: Value) -> bool:
    if isinstance(a, Matrix) or isinstance(b, Matrix):
        both = isinstance(a, Matrix) and isinstance(b, Matrix)
        return both and sorted(a.shape) == sorted(b.shape) and all(map(same, a.entries, b.entries))
    if type(a) is Inexact or type(b) is Inexact:
        return (
            isinstance(a, Fraction)
            and isinstance(b, Fraction)
            and abs(a - b) * _AGREEING <= abs(a) + Fraction(1, 10**9)
        )
    return bool(a == b)


def signature(value: Value) -> Any:
    """A hashable stand-in that two routes to the same irrational number share."""
    if isinstance(value, Matrix):
        return tuple(map(signature, value.entries))
    if not isinstance(value, Fraction):
        return value
    top, bottom = value.numerator, value.denominator
    shift = 72 - abs(top).bit_length() + bottom.bit_length()
    if not top or (type(value) is Inexact and shift > 230):
        return 0
    shift -= ((abs(top) << max(shift, 0)) // (bottom << max(-shift, 0))).bit_length() - 72
    scaled = ((top << max(shift + 1, 0)) // (bottom << max(-shift - 1, 0)) + 1) // 2
    return (scaled // 2, shift - 1) if abs(scaled) == 1 << 72 else (scaled, shift)


def rounds(written: Fraction, number: Number, value: Value) -> bool:
    """Whether `value`, rounded or cut off at the number's last digit, is `written` (the number with its sign)."""
    if not isinstance(value, Fraction):
        return False
    gap = value - written
    if not gap or abs(gap) >= number.unit:
        return not gap or (not number.unit and same(value, written))
    if not written and number.unit >= 1:  # a bare 0 says "nothing", and no one writes it for a plain 0.1 or 0.8
        return abs(gap) * 2 <= 1 and 100 % gap.denominator != 0
    cut_off = not written or (gap > 0) == (written > 0)
    if cut_off and type(value) is Inexact and same(abs(gap), number.unit):
        return False
    return cut_off or abs(gap) * 20 <= number.unit * 11  # rounding twice, as in 0.446, 0.45, 0.5, moves up to 0.55


def operate(op: str, values: Sequence[Value], detail: str = "") -> Value:
    try:
        result = _OPERATIONS[op](*values) if op not in ("entry", "index", "matrix") else _placed(op, values, detail)
    except ZeroDivisionError:
        raise Undecided("it divides by zero") from None
    except (KeyError, TypeError, AttributeError, IndexError):
        raise Undecided("it uses an operation that is not understood") from None
    if isinstance(result, Matrix):
        return result.rows[0][0] if result.shape == (1, 1) else result
    if isinstance(result, Fraction) and result.numerator.bit_length() + result.denominator.bit_length() > _LARGEST_BITS:
        raise Undecided("a number is too large")
    return result


def _placed(op: str, values: Sequence[Value], detail: str) -> Value:
    if op == "matrix":
        if not all(isinstance(value, Fraction) for value in values):
            raise TypeError
        return Matrix.of(values[k : k + int(detail)] for k in range(0, len(values), int(detail)))
    if not detail.isdigit() or (op == "index" and len(detail) != 2):
        raise TypeError
    if isinstance(values[0], Fraction) and op == "entry" and not int(detail):
        return values[0]
    return values[0].entries[int(detail)] if op == "entry" else values[0].rows[int(detail[0]) - 1][int(detail[1]) - 1]


def _add(a: Value, b: Value) -> Value:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return a + b
    if isinstance(b, Matrix) and not isinstance(a, Matrix):
        a, b = b, a
    if isinstance(a, Matrix) and isinstance(b, Identity) and a.shape[0] == a.shape[1]:
        return Matrix.of((v + b.scale * (i == j) for j, v in enumerate(row)) for i, row in enumerate(a.rows))
    if isinstance(a, Matrix) and isinstance(b, Matrix) and a.shape == b.shape:
        return Matrix.of(map(operator.add, *rows) for rows in zip(a.rows, b.rows, strict=True))
    raise Misshapen("it adds matrices of different shapes")


def _multiply(a: Value, b: Value) -> Value:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return a * b
    if isinstance(a, Matrix) and isinstance(b, Matrix):
        if a.shape[1] != b.shape[0]:
            raise Misshapen("it multiplies matrices whose shapes do not fit")
        product = Matrix.of((sum(map(operator.mul, row, col)) for col in zip(*b.rows, strict=True)) for row in a.rows)
        return product.rows[0][0] if product.shape == (1, 1) else product
    if isinstance(a, Matrix) or isinstance(b, Fraction):
        a, b = b, a
    scale = a.scale if isinstance(a, Identity) else a
    return b.each(lambda entry: scale * entry) if isinstance(b, Matrix) else Identity(scale * b.scale)


def _inverse(a: Value) -> Value:
    if isinstance(a, Fraction):
        return 1 / a
    if a.shape[0] != a.shape[1]:
        raise Misshapen("it inverts a matrix that is not square")
    rows = solvers.inverse(a.rows)
    if rows is None:
        raise Undecided("the matrix has no inverse")
    return Matrix.of(rows).each(lambda entry: settled(entry, *a.entries))


def _determinant(a: Value) -> Fraction:
    if a.shape[0] != a.shape[1]:
        raise Misshapen("it takes the determinant of a matrix that is not square")
    return settled(solvers.determinant(a.rows), *a.entries)


def _power(base: Value, exponent: Fraction) -> Value:
    if isinstance(base, Matrix):
        if exponent not in (-1, 2):
            raise TypeError
        return _inverse(base) if exponent == -1 else _multiply(base, base)
    size = max(base.numerator.bit_length(), base.denominator.bit_length())
    if abs(exponent) > limits.EXPONENT or size * abs(exponent) > _LARGEST_BITS:
        raise Undecided("a power is too large")
    if exponent.denominator == 1:
        return base ** int(exponent)
    if exponent.denominator == 2:
        return _root(base) ** exponent.numerator
    return _exp(exponent * _ln(base))


def _root(a: Fraction) -> Fraction:
    if a < 0:
        raise Undecided("it takes the root of a negative number")
    return settled(reals.sqrt(Fraction(a)), a)


def _ln(a: Fraction) -> Fraction:
    if a <= 0:
        raise Undecided("it takes the logarithm of a number that is not positive")
    return settled(reals.log(Fraction(a)), a)


def _exp(a: Fraction) -> Fraction:
    if abs(a) > 2 * limits.EXPONENT:
        raise Undecided("a power is too large")
    return settled(reals.exp(Fraction(a)), a)


@lru_cache(maxsize=1024)
def _from_a_table(function: Callable[..., Any], point: Fraction, *df: Fraction) -> Fraction:
    """A critical value or a tail area, to twenty digits."""
    if not all(0 < each < limits.DEGREES_OF_FREEDOM and each.denominator == 1 for each in df) or abs(point) > 10**12:
        raise Undecided("no table has this entry")
    try:
        value = function(Fraction(point), *map(Fraction, df))
    except ValueError as error:
        raise Undecided("no table has this entry") from error
    tiny = isinstance(value, Fraction) or value.significant(1)[1] < -limits.EXPONENT
    return settled(value) if tiny else Inexact(value.approximate(20))


def _entrywise(function: Callable[[Fraction], Fraction]) -> Callable[[Value], Value]:
    return lambda a: a.each(function) if isinstance(a, Matrix) else function(a)


def _product(*factors: Value) -> Value:
    return reduce(_multiply, factors)


def _divide(a: Value, b: Value) -> Value:
    return a / b if isinstance(a, Fraction) else _multiply(a, 1 / b)


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *terms: reduce(_add, terms),
    "neg": lambda a: -a if isinstance(a, Fraction) else _multiply(Fraction(-1), a),
    "mul": _product,
    "beside": _product,
    "div": _divide,
    "frac": _divide,
    "pow": _power,
    "group": lambda a: a,
    "sqrt": _root,
    "ln": _ln,
    "log10": lambda a: _ln(a) / _ln(Fraction(10)),
    "exp": _entrywise(_exp),
    "sigmoid": _entrywise(lambda a: 1 / (1 + _exp(-a))),
    "abs": lambda a: _determinant(a) if isinstance(a, Matrix) else abs(a),
    "norm": lambda a: _root(sum((v * v for v in a.entries), Fraction(0))) if isinstance(a, Matrix) else abs(a),
    "norm1": lambda a: sum(map(abs, a.entries)) if isinstance(a, Matrix) else abs(a),
    "sign": lambda a: Fraction((a > 0) - (a < 0)),
    "max": max,
    "min": min,
    "soft": lambda z, threshold: max(z - threshold, Fraction(0)) + min(z + threshold, Fraction(0)),
    "transpose": lambda a: Matrix.of(zip(*a.rows, strict=True)) if isinstance(a, Matrix) else a,
    "t_quantile": partial(_from_a_table, distributions.t_critical),
    "z_quantile": partial(_from_a_table, distributions.z_critical),
    "f_quantile": partial(_from_a_table, distributions.f_critical),
    "z_tails": partial(_from_a_table, distributions.z_two_sided),
    "inv": _inverse,
    "det": _determinant,
    "adj": lambda a: _multiply(_determinant(a), _inverse(a)),
}
