"""The slips that students really make, and the planting of one in a solution."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from symreg.fitting import Fit
from symreg.fitting.worked import Line, Slip, Solution, short_solution
from symreg.fitting.worked.arithmetic import evaluate
from symreg.formulas.quantity import Form
from symreg.teaching.chance import Chance
from symreg.teaching.data import Sample

KINDS = (
    "swapped digits",
    "times table",
    "doubled for squared",
    "dropped term",
    "lost carry",
    "square of the sum",
    "wrong count",
    "lost sign",
    "decimal point",
    "upside down",
    "wrong sign",
    "order of operations",
    "forgotten root",
)


def plant(fit: Fit, sample: Sample, chance: Chance, digits: int, route: str) -> Solution:
    """A solution with one slip. Each kind that suits the data is equally likely."""
    slips = list(_candidates(sample, route))
    for kind in chance.shuffled(KINDS):
        for slip in chance.shuffled([slip for slip in slips if slip.kind == kind]):
            try:
                solution = short_solution(fit, Fraction(sample.x0), digits=digits, route=route, slip=slip)
            except (ZeroDivisionError, ValueError):  # the slip has made a sum of squares zero or negative
                continue
            if _is_fair(solution):
                return solution
    raise AssertionError("a wrong sign in the intercept suits any data")


def _is_fair(solution: Solution) -> bool:
    """The slip is over 1%, more than rounding could be, and does not give itself away with an impossible R²."""
    assert solution.slip is not None
    results = {step.key: step.equations[0].sides[-1] for step in solution.steps if isinstance(step, Line)}
    written, right = evaluate(solution.slip.written), evaluate(solution.slip.right)
    possible = "r_squared" in results and 0 < evaluate(results["r_squared"]) < 1
    return possible and bool(written) and abs(written - right) > abs(right) / 100


def _candidates(sample: Sample, route: str) -> Iterator[Slip]:
    x, y = sample.x, sample.y
    if route == "mean":
        x, y = (tuple(value - sum(column) // len(column) for value in column) for column in (x, y))
    products, squares = ("sxy", "sxx") if route == "mean" else ("sum_xy", "sum_xx")
    for row, (a, b) in enumerate(zip(x, y, strict=True)):
        yield Slip("swapped digits", products, row, miscount=_swapped)
        if abs(a) > 2 and abs(b) > 2:
            yield Slip("times table", products, row, miscount=_less(b if a > 0 else -b))
        if a > 2:
            yield Slip("doubled for squared", squares, row, miscount=_less(a * a - 2 * a))
        if a * b < 0:
            yield Slip("lost sign", products, row, miscount=abs)
        yield Slip("dropped term", products, miscount=_less(a * b))
        yield Slip("dropped term", squares, miscount=_less(a * a))
    yield Slip("swapped digits", products, miscount=_swapped)
    yield Slip("lost carry", "sum_y", miscount=_less(10))
    yield Slip("decimal point", "beta_1", miscount=lambda slope: slope / 10)
    yield Slip("upside down", "beta_1", miscount=lambda slope: 1 / slope)
    yield _misused("order of operations", "prediction", lambda intercept, slope, x0: (intercept + slope) * x0)
    yield _misused("forgotten root", "r", lambda sxy, sxx, syy: sxy / (sxx * syy))
    if route == "mean":
        yield _misused("wrong count", "mean_y", lambda sum_y, n: sum_y / (n - 1))
        yield _misused("wrong sign", "beta_0", lambda mean_y, slope, mean_x: mean_y + slope * mean_x)
    else:
        yield _misused("wrong sign", "beta_0", lambda sum_y, slope, sum_x, n: (sum_y + slope * sum_x) / n)
        yield _misused(
            "square of the sum",
            "beta_1",
            lambda n, sum_xy, sum_x, sum_y, sum_xx: (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_xx),
        )


def _misused(kind: str, key: str, form: Callable[..., Any]) -> Slip:
    return Slip(kind, key, form=Form(form))


def _less(amount: int) -> Callable[[Fraction], Fraction]:
    return lambda value: value - amount


def _swapped(value: Fraction) -> Fraction:
    """A whole number with its last two digits exchanged, unless that would lose a digit."""
    digits = str(abs(value.numerator))
    swapped = digits[:-2] + digits[-2:][::-1]
    return value if swapped.startswith("0") else Fraction(int(swapped) * (1 if value > 0 else -1))
