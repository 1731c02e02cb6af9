"""The parts of a fit's result: coefficients with their tests, intervals, predictions and the ANOVA table."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, cast

from symreg.errors import InputError
from symreg.fitting.numbers import brief, exact
from symreg.formulas import catalogue, distributions
from symreg.formulas.quantity import Values
from symreg.formulas.reals import Number

LEVEL = Fraction(95, 100)


class Interval(NamedTuple):
    lower: Number
    upper: Number


class AnovaRow(NamedTuple):
    source: str
    df: int | None
    sum_of_squares: Number | None
    mean_square: Number | None = None
    f: Number | None = None
    p_value: Number | None = None


@dataclass(frozen=True)
class Prediction:
    """The fitted value at a point. Standard errors are on the model's linear scale: ln y for curves, or log odds."""

    at: tuple[Fraction, ...]
    value: Number
    level: Fraction
    se_mean: Number | None
    se_prediction: Number | None
    confidence: Interval | None  # for the mean response
    interval: Interval | None  # for one new observation, of weight 1


@dataclass(frozen=True)
class Coefficient:
    """An estimate, and the test that its true value is 0."""

    term: str
    predictor: str | None = field(repr=False)
    power: int = field(repr=False)
    estimate: Number
    std_error: Number | None
    df: int | None = field(repr=False)  # None where the test uses the normal distribution

    @cached_property
    def t(self) -> Number | None:
        """The estimate over its standard error; in logistic regression, Wald's z."""
        return lookup(_test(self.estimate, self.std_error, self.df, LEVEL), "t")

    @cached_property
    def p_value(self) -> Number | None:
        """Two-sided."""
        if self.df is None:
            return None if self.t is None else distributions.z_two_sided(self.t)
        return lookup(_test(self.estimate, self.std_error, self.df, LEVEL), "p_value")

    def interval(self, level: Any = LEVEL) -> Interval | None:
        """The confidence interval."""
        return interval(self.estimate, self.std_error, self.df, confidence_level(level))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def interval(estimate: Number, std_error: Number | None, df: int | None, level: Fraction) -> Interval | None:
    """The estimate ± its margin of error."""
    values = _test(estimate, std_error, df, level)
    lower, upper = lookup(values, "lower"), lookup(values, "upper")
    return None if lower is None or upper is None else Interval(lower, upper)


def lookup(values: Values, key: str) -> Number | None:
    """A quantity, or None if it does not follow from what is known or is undefined."""
    if key not in values:
        return None
    try:
        return cast(Number, values[key])
    except ZeroDivisionError:
        return None


def confidence_level(level: Any) -> Fraction:
    """A level given as 0.95 or "95%"."""
    percent = isinstance(level, str) and level.endswith("%")
    value = exact(level[:-1]) / 100 if percent else exact(level)
    if not 0 < value < 1:
        raise InputError(f"the confidence level must lie between 0 and 1, such as 0.95, not {brief(value)}")
    return value


def _test(estimate: Number, std_error: Number | None, df: int | None, level: Fraction) -> Values:
    known: dict[str, Number] = {"estimate": estimate, "level": level}
    if std_error is not None:
        known["std_error"] = std_error
    if df is None:
        known["t_critical"] = distributions.z_critical((1 - level) / 2)
    else:
        known["df_residual"] = Fraction(df)
    return catalogue.values(known, simple=False)
