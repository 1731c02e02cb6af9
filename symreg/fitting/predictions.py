"""A fit's value at new points, with its intervals."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symreg.errors import InputError
from symreg.fitting.design import Design
from symreg.fitting.inference import Interval, Prediction, interval, lookup
from symreg.fitting.inputs import is_sequence, named_columns
from symreg.fitting.matrices import dot, times
from symreg.fitting.numbers import exact, exact_column
from symreg.formulas import catalogue
from symreg.formulas.reals import Number, exp

if TYPE_CHECKING:
    from symreg.fitting.result import Fit


def points(design: Design, x: Any) -> tuple[list[tuple[Fraction, ...]], bool]:
    """The points in `x`, and whether it is a collection of them rather than one."""
    names = design.predictors
    labels = list(x) if isinstance(x, Mapping) else list(getattr(x, "columns", ()))
    if not labels and hasattr(x, "keys") and set(names) <= set(x.keys()):
        labels = list(x.keys())  # one row of a data frame
    if any(isinstance(label, str) for label in labels):
        if absent := [name for name in names if name not in labels]:
            raise InputError(f"a prediction needs a value of {absent[0]}")
        x = {name: x[name] for name in names}
        if not any(map(is_sequence, x.values())):
            return [tuple(map(exact, x.values()))], False
    elif not is_sequence(x):
        x = [x]
        if len(names) == 1:
            return [(exact(x[0]),)], False
    columns = [exact_column(values, name) for name, values in named_columns(x)[0]]
    if len(columns) == 1 < len(names) == len(columns[0]):
        return [columns[0]], False
    if len(columns) != len(names) or len(set(map(len, columns))) > 1:
        raise InputError(f"a prediction needs one value for each of {', '.join(names)}")
    return list(zip(*columns, strict=True)), True


def responses(fit: "Fit", rows: Iterable[tuple[Fraction, ...]]) -> tuple[Number, ...]:
    """The fitted values on the scale of y."""
    return tuple(_to_response(fit, linear) for linear in times(list(map(fit.design.row, rows)), fit.estimates))


def predict_with_intervals(fit: "Fit", x: Any, level: Fraction) -> Prediction:
    rows, _ = points(fit.design, x)
    if len(rows) != 1:
        raise InputError(f"a prediction with intervals takes one point, not {len(rows)}")
    row = fit.design.row(rows[0])
    linear = dot(fit.estimates, row)
    se_mean = se_prediction = None
    if fit.dispersion is not None:
        if fit.is_line:
            values = fit.values(x0=row[-1])
        else:
            values = catalogue.values({"mse": fit.dispersion, "leverage": fit.leverage(row)}, simple=False)
        se_mean = lookup(values, "se_mean")
        se_prediction = None if fit.likelihood else lookup(values, "se_prediction")

    def band(std_error: Number | None) -> Interval | None:
        ends = interval(linear, std_error, None if fit.likelihood else fit.df_residual, level)
        return ends and Interval(*(_to_response(fit, end) for end in ends))

    value = _to_response(fit, linear)
    return Prediction(rows[0], value, level, se_mean, se_prediction, band(se_mean), band(se_prediction))


def _to_response(fit: "Fit", linear: Number) -> Number:
    if fit.likelihood:
        return 1 / (1 + exp(-linear))
    return exp(linear) if fit.is_curve else linear
