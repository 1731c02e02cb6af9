"""The choices that a reader can make about how a result is shown."""

from dataclasses import dataclass
from fractions import Fraction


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
