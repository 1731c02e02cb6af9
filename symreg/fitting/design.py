"""Which columns a model uses, and the terms that it makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.fitting.numbers import brief
from symreg.formulas.reals import Number, log


class Term(NamedTuple):
    """A column of the design matrix: a power of a predictor, or the intercept's column of ones."""

    name: str
    predictor: str | None
    power: int


@dataclass(frozen=True)
class Design:
    """The names of the columns, and how the predictors enter."""

    predictors: tuple[str, ...]
    response: str
    weights: str | None = None
    degree: int = 1
    has_intercept: bool = True
    log_x: bool = False

    def __post_init__(self) -> None:
        if not self.predictors:
            raise InputError("there is no predictor: a fit needs at least one x column")
        if repeated := [name for name in self.predictors if self.predictors.count(name) > 1]:
            raise InputError(f"the predictor {repeated[0]} appears more than once")
        if not isinstance(self.degree, Integral) or self.degree < 1:
            raise InputError(f"the degree must be a whole number from 1 up, not {self.degree!r}")
        if self.degree > limits.DEGREE:
            raise LimitError(f"the degree is {self.degree}, past the limit of {limits.DEGREE}")
        object.__setattr__(self, "degree", int(self.degree))  # NumPy's integers overflow as exponents

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        powers = (
            Term(f"ln({name})" if self.log_x else name if power == 1 else f"{name}^{power}", name, power)
            for name in self.predictors
            for power in range(1, self.degree + 1)
        )
        return (Term("intercept", None, 0), *powers) if self.has_intercept else tuple(powers)

    @property
    def p(self) -> int:
        """The number of terms besides the intercept."""
        return len(self.predictors) * self.degree

    def row(self, at: Sequence[Fraction]) -> list[Number]:
        """The row of the design matrix for one value of each predictor."""
        row: list[Number] = [Fraction(1)] * self.has_intercept
        for name, value in zip(self.predictors, at, strict=True):
            if self.log_x and value <= 0:
                raise InputError(f"a power curve needs {name} above 0, not {brief(value)}")
            row += [log(value)] if self.log_x else [value, *(value**k for k in range(2, self.degree + 1))]
        return row
