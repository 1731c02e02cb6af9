"""The choices that a reader can make about how a result is shown."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from symreg.errors import InputError


@dataclass(frozen=True)
class Options:
    digits: int = 6  # significant digits
    lettering: str = "beta"
    steps: bool = False  # a fit as a worked solution
    route: str = "sum"  # of a worked straight line: "sum" form or "mean" form
    level: Fraction = Fraction(95, 100)
    predict: tuple[tuple[Fraction, ...], ...] = ()  # for each prediction, a value of each predictor
    plot: bool = False  # include plots in the formats that can hold them
    everything: bool = False  # list a report's correct claims too, and every row of a long table
    remarks: tuple[str, ...] = ()  # what was assumed or left out in reading the input

    @classmethod
    def read(cls, **given: Any) -> "Options":
        """Options as a caller writes them: numbers of any kind, and a bare number for a prediction from one predictor.

        >>> Options.read(level=0.9, predict=[5, "0.5"]).predict
        ((Fraction(5, 1),), (Fraction(1, 2),))
        """
        from symreg.fitting.numbers import exact

        def several(value: Any) -> Any:
            return value if hasattr(value, "__iter__") and not isinstance(value, str) else [value]

        if given.get("route", "sum") not in ("sum", "mean"):
            raise InputError(f"route must be 'sum' or 'mean', not {given['route']!r}")
        points = tuple(tuple(map(exact, several(point))) for point in several(given.get("predict", ())))
        return replace(cls(**given), level=exact(given.get("level", cls.level)), predict=points)
