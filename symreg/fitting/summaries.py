"""A straight line from summary values alone, as an exam question gives them."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from symreg.errors import InputError
from symreg.fitting.design import Design
from symreg.fitting.inference import lookup
from symreg.fitting.least_squares import require_rows
from symreg.fitting.numbers import brief, exact
from symreg.fitting.products import Moments
from symreg.fitting.result import Fit
from symreg.formulas import catalogue
from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.reals import Number

_NEEDED = ("n", "sum_x", "sum_y", "sum_xx", "sum_xy")


def fit_sums(*, predictor: str = "x", response: str = "y", **summaries: Any) -> Fit:
    """Fit a line from n, sum_x, sum_y, sum_xy, sum_xx and, for inference, sum_yy.

    Other keys of the catalogue that determine these serve as well, such as mean_x, sxx, sd_y or r.
    Values that no real data could give are refused.

    >>> fit_sums(n=7, sum_x=28, sum_y=490, sum_xy=2150, sum_xx=140).slope
    Fraction(95, 14)
    >>> fit_sums(n=20, mean_x=5, mean_y=70, sd_x=2, sd_y=10, r="0.8").intercept
    Fraction(50, 1)
    """
    given = {key: _read(key, value) for key, value in summaries.items() if value is not None}
    design = Design((predictor,), response)
    if "n" in given:
        if given["n"].denominator != 1 or given["n"] < 0:
            raise InputError(f"n must be a whole number of points, not {brief(given['n'])}")
        require_rows(design, int(given["n"]), 2)
    try:
        values = catalogue.values({**given, "p": Fraction(1)})
        sums = {key: value for key in (*_NEEDED, "sum_yy") if (value := lookup(values, key)) is not None}
    except ValueError:
        raise InputError("no real data has these values: they make a sum of squares negative") from None
    if absent := [key for key in _NEEDED if key not in sums]:
        raise InputError(f"a line needs {', '.join(absent)} as well, or values from which that follows")

    known = {**sums, "p": Fraction(1)}
    values = catalogue.values(known)
    n = int(values["n"])
    _require_possible(n, values["sxx"], values["sxy"], lookup(values, "syy"), predictor)
    for key, value in given.items():
        if (implied := lookup(values, key)) is not None and implied != value:
            raise InputError(f"{key} is given as {brief(value)}, but the other values make it {brief(implied)}")

    estimates = values["intercept"], values["slope"]
    count, x, y, xx, xy = (values[key] for key in _NEEDED)
    fit = Fit("linear", design, n, estimates, ((count, x), (x, xx)), (y, xy), known, is_line=True)
    if "sum_yy" in sums and all(isinstance(value, Fraction) for value in sums.values()):
        products = ((count, x, y), (x, xx, xy), (y, xy, values["sum_yy"]))
        return replace(fit, moments=Moments(design, n, products, ("exact", "exact")))
    return fit


def _read(key: str, value: Any) -> Fraction:
    if key not in CATALOGUE:
        raise InputError(f"{key} is not a known quantity; the usual ones are {', '.join(_NEEDED)} and sum_yy")
    try:
        return exact(value)
    except InputError as error:
        raise type(error)(f"{key}: {error}") from None


def _require_possible(n: int, sxx: Number, sxy: Number, syy: Number | None, predictor: str) -> None:
    impossible = "no real data has these sums"
    for name, value in (("x", sxx), ("y", syy)):
        if value is not None and value < 0:
            formula = f"S{name}{name} = Σ{name}² − (Σ{name})²/n"
            raise InputError(f"{impossible}: {formula} = {brief(value)}, but a sum of squares cannot be negative")
    if not sxx:
        raise InputError(f"Sxx is 0, so {predictor} is constant and can have no slope")
    if syy is not None and sxy**2 > sxx * syy:
        raise InputError(f"{impossible}: Sxy² = {brief(sxy**2)} exceeds Sxx·Syy = {brief(sxx * syy)}, so |r| > 1")
    if syy is not None and n == 2 and sxy**2 != sxx * syy:
        raise InputError(f"{impossible}: two points lie on a line, but Sxy² differs from Sxx·Syy")
