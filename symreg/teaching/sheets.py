"""A class set of exercises, the same for the same seed."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.fitting import Fit, fit
from symreg.fitting.worked import Solution, short_solution
from symreg.teaching import data, slips
from symreg.teaching.chance import Chance

DIGITS = 5  # enough to write every step of a key but r and R² exactly
FEWEST_DIGITS = 3  # with fewer, rounding would pass for a mistake


@dataclass(frozen=True)
class Exercise:
    """One student's exercise. With `mistake`, the task is to find the slip in the solution `flawed`."""

    seed: str
    number: int
    sample: data.Sample
    mistake: bool = False
    route: str = "sum"
    digits: int = DIGITS

    @cached_property
    def fit(self) -> Fit:
        setting = self.sample.setting
        return fit(self.sample.x, self.sample.y, names=[setting.predictor], response=setting.response)

    @cached_property
    def solution(self) -> Solution:
        return short_solution(self.fit, Fraction(self.sample.x0), digits=self.digits, route=self.route)

    @cached_property
    def flawed(self) -> Solution:
        """The solution with one slip, which `flawed.slip` locates, carried through to the end."""
        return slips.plant(self.fit, self.sample, Chance(self.seed, self.number, "slip"), self.digits, self.route)

    def question(self, form: str = "text", lettering: str = "beta") -> str:
        return self._shown("questions", form, lettering)

    def key(self, form: str = "text", lettering: str = "beta") -> str:
        return self._shown("keys", form, lettering)

    def __str__(self) -> str:
        return self.question()

    def _repr_html_(self) -> str:
        return self.question("html-fragment")

    def _shown(self, part: str, form: str, lettering: str) -> str:
        document = getattr(import_module("symreg.rendering.teaching"), part)([self], lettering)
        return str(import_module("symreg.rendering").show(document, form))


def exercises(
    seed: int | str, count: int = 1, *, mistake: bool = False, route: str = "sum", digits: int = DIGITS
) -> tuple[Exercise, ...]:
    """An exercise for each of `count` students, no two with the same line. A larger count only adds to the end.

    >>> first, second = exercises(seed=7, count=2)
    >>> first.sample.x != second.sample.x, first.fit.mean_y.denominator, (10 * first.fit.slope).denominator
    (True, 1, 1)
    """
    if count < 1:
        raise InputError(f"the count of students must be at least 1, not {count}")
    if count > limits.EXERCISES:
        raise LimitError(f"at most {limits.EXERCISES:,} exercises are made at once, not {count:,}")
    if not FEWEST_DIGITS <= digits <= limits.SHOWN_DIGITS:
        raise InputError(f"an exercise needs from {FEWEST_DIGITS} to {limits.SHOWN_DIGITS:,} digits, not {digits}")
    if route not in ("sum", "mean"):
        raise InputError(f"a line is worked in the 'sum' form or the 'mean' form, not {route!r}")
    made: dict[object, Exercise] = {}
    while len(made) < count:
        number = len(made) + 1
        chance = Chance(seed, number)
        while len(made) < number:
            exercise = Exercise(str(seed), number, data.draw(chance), mistake, route, digits)
            made.setdefault(exercise.fit.estimates, exercise)
    return tuple(made.values())
