"""The penalty of ridge, lasso and elastic net, in the textbook's scaling or in scikit-learn's."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from symreg.errors import InputError
from symreg.fitting.numbers import brief, exact
from symreg.fitting.solvers import dot

_L1_RATIOS = {"ridge": Fraction(0), "lasso": Fraction(1), "elastic-net": Fraction(1, 2)}


@dataclass(frozen=True)
class Penalty:
    """The objective is (SSE + l1·Σ|β| + l2·Σβ²)/divisor, and the sums leave out the intercept."""

    scaling: Literal["textbook", "scikit-learn"]
    strength: Fraction  # as given: the penalty L, or alpha
    l1_ratio: Fraction
    l1: Fraction
    l2: Fraction
    divisor: Fraction = Fraction(1)

    @property
    def objective(self) -> str:
        """What is minimised, written in the scaling that was asked for."""
        parts = ["SSE" if self.divisor == 1 else f"SSE/(2·{_factor(self.divisor / 2)})"]
        if self.l1_ratio > 0:
            parts.append(f"{_factor(self.l1 / self.divisor)}·Σ|β|")
        if self.l1_ratio < 1:
            parts.append(f"{_factor(self.l2 / self.divisor)}·Σβ²")
        return " + ".join(parts)

    def value(self, sse: Fraction, slopes: Sequence[Fraction]) -> Fraction:
        """The objective at the given coefficients."""
        sizes = dot(slopes, [1 if slope > 0 else -1 for slope in slopes])
        return (sse + self.l1 * sizes + self.l2 * dot(slopes, slopes)) / self.divisor

    def for_rows(self, model: str, total_weight: Fraction) -> "Penalty":
        """scikit-learn divides SSE by 2n in its lasso and elastic net, but not in its ridge."""
        if self.scaling == "textbook" or model == "ridge":
            return self
        divisor = 2 * total_weight
        return Penalty(self.scaling, self.strength, self.l1_ratio, self.l1 * divisor, self.l2 * total_weight, divisor)


def read_penalty(model: str, penalty: Any, alpha: Any, l1_ratio: Any) -> Penalty | None:
    """Check the options against the model, before any data is read."""
    if l1_ratio is not None and model != "elastic-net":
        raise InputError(f"the l1 ratio belongs to the elastic-net model, not to the {model} model")
    if model not in _L1_RATIOS:
        if penalty is not None or alpha is not None:
            raise InputError(f"the {model} model takes no penalty; the models that do are ridge, lasso and elastic-net")
        return None
    if (penalty is None) == (alpha is None):
        raise InputError(
            f"the {model} model needs either a penalty (the textbook's scaling) or an alpha (scikit-learn's)"
            + ("" if penalty is None else ", not both")
        )
    name = "the penalty" if alpha is None else "alpha"
    strength = _number(penalty if alpha is None else alpha, name)
    if strength < 0:
        raise InputError(f"{name} must not be negative, but is {brief(strength)}")
    share = _L1_RATIOS[model] if l1_ratio is None else _number(l1_ratio, "the l1 ratio")
    if not 0 <= share <= 1:
        raise InputError(f"the l1 ratio must lie between 0 and 1, but is {brief(share)}")
    return Penalty(
        "textbook" if alpha is None else "scikit-learn", strength, share, strength * share, strength * (1 - share)
    )


def _number(value: Any, name: str) -> Fraction:
    try:
        return exact(value)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def _factor(value: Fraction) -> str:
    text = brief(value)
    return f"({text})" if "/" in text else text
