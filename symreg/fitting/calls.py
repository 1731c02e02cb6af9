"""The ways to ask for a fit: from columns, from moments, or from a stream of blocks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from symreg.errors import InputError
from symreg.fitting import MODELS
from symreg.fitting.data import Column, Data, Known
from symreg.fitting.design import Design
from symreg.fitting.inputs import COPIED_ROWS, gather
from symreg.fitting.least_squares import least_squares, penalised, require_rows
from symreg.fitting.numbers import Reading
from symreg.fitting.penalties import Penalty, read_penalty
from symreg.fitting.products import Moments, reduce_blocks, reduce_data
from symreg.fitting.result import Fit

_NEED_ROWS = ("logistic", "exponential", "power")
_KEPT_ROWS = 10_000  # of a stream


def fit(
    x: Any,
    y: Any,
    *,
    model: str = "linear",
    degree: int = 1,
    intercept: bool = True,
    weights: Any = None,
    penalty: Any = None,
    alpha: Any = None,
    l1_ratio: Any = None,
    drop_missing: bool = False,
    names: Sequence[str] | None = None,
    response: str | None = None,
    reading: Reading | None = None,
) -> Fit:
    """Fit y on x exactly.

    `x` is one column, a list of rows, a matrix, a data frame or a dict of columns. `y` and `weights` are columns, or
    the names of columns of `x`. Ridge, lasso and elastic net take `penalty` in the textbook's scaling or `alpha` in
    scikit-learn's.

    >>> fit([1, 2, 3, 4, 5, 6, 7], [50, 55, 65, 70, 75, 85, 90]).slope
    Fraction(95, 14)
    >>> fit({"x": [0, 1, 2, 3], "y": [1, 2, 5, 10]}, "y", degree=2)
    <Fit of y, linear, n = 4: intercept 1, x 0, x^2 1>
    """
    chosen = _check_options(model, degree, penalty, alpha, l1_ratio)
    data = gather(x, y, weights, degree, names, response, drop_missing, reading)
    reduced = reduce_data(data)
    if len(data) > COPIED_ROWS and model not in _NEED_ROWS:
        data = replace(data, verify=partial(_require_unchanged, data, reduced))
    return _solve(model, intercept, chosen, reduced, data, _dropped(reduced.dropped, data.dropped))


def moments(
    x: Any,
    y: Any,
    *,
    degree: int = 1,
    weights: Any = None,
    drop_missing: bool = False,
    names: Sequence[str] | None = None,
    response: str | None = None,
    reading: Reading | None = None,
) -> Moments:
    """Reduce data to its exact sums of products, to be added to others and passed to `fit_moments`.

    `reading` fixes how floats are taken, "decimal" or "binary", so that every block is read alike.

    >>> moments([1, 2, 3], [2, 3, 5]).products[0]
    (Fraction(3, 1), Fraction(6, 1), Fraction(10, 1))
    """
    return reduce_data(gather(x, y, weights, degree, names, response, drop_missing, reading))


def fit_moments(
    moments: Moments,
    *,
    model: str = "linear",
    intercept: bool = True,
    penalty: Any = None,
    alpha: Any = None,
    l1_ratio: Any = None,
) -> Fit:
    """Fit a linear or penalised model from moments alone.

    >>> fit_moments(moments([1, 2], [2, 3]) + moments([3], [5])).slope
    Fraction(3, 2)
    """
    if not isinstance(moments, Moments):
        raise InputError(f"expected the result of symreg.moments, not {type(moments).__name__}")
    chosen = _check_options(model, moments.design.degree, penalty, alpha, l1_ratio)
    if model in _NEED_ROWS:
        raise InputError(f"the {model} model needs the rows themselves; moments do not determine it")
    return _solve(model, intercept, chosen, moments, None, _dropped(moments.dropped, ()))


def fit_blocks(
    blocks: Iterable[Sequence[Sequence[Any]]],
    predictors: Sequence[str],
    response: str,
    *,
    weights: str | None = None,
    notes: Iterable[str] = (),
    model: str = "linear",
    degree: int = 1,
    intercept: bool = True,
    penalty: Any = None,
    alpha: Any = None,
    l1_ratio: Any = None,
) -> Fit:
    """Fit a stream in one pass. Memory stays constant, except for the models that need their rows.

    Each block holds the predictors, the response and any weights, each as the fields of a `data.Column`.
    `notes` is read after the blocks.

    >>> fit_blocks([[([1, 2], 1), ([20, 30], 10)], [([3], 1), ([5], 1)]], ["x"], "y").slope
    Fraction(3, 2)
    """
    chosen = _check_options(model, degree, penalty, alpha, l1_ratio)
    design = Design(tuple(predictors), response, weights, degree)
    kept: list[list[Column]] = []
    length = 0

    def passing() -> Iterator[list[Column]]:
        nonlocal length
        for block in blocks:
            kept.append(columns := [Column(*column) for column in block])
            length += len(columns[0].numerators)
            if length > _KEPT_ROWS and model not in _NEED_ROWS:
                kept.clear()
            yield columns

    n, products = reduce_blocks(design, passing(), lambda row: row + 1)
    readings: list[Reading] = ["decimal"] * (len(predictors) + 1 + (weights is not None))
    sources = [Known(Column.join(parts), "decimal") for parts in zip(*kept, strict=True)]
    data = Data(design, sources, length) if kept else None
    return _solve(model, intercept, chosen, Moments(design, n, products, tuple(readings)), data, tuple(notes))


def _check_options(model: str, degree: int, penalty: Any, alpha: Any, l1_ratio: Any) -> Penalty | None:
    if model not in MODELS:
        raise InputError(f"there is no model {model!r}; the models are {', '.join(MODELS)}")
    if model in ("exponential", "power") and degree != 1:
        raise InputError(f"the {model} model takes no degree")
    return read_penalty(model, penalty, alpha, l1_ratio)


def _solve(
    model: str, intercept: bool, penalty: Penalty | None, moments: Moments, data: Data | None, remarks: tuple[str, ...]
) -> Fit:
    design = moments.design if intercept else replace(moments.design, has_intercept=False)
    if penalty:
        result = penalised(model, design, moments.n, moments.products, penalty)
    elif model == "linear":
        result = least_squares(model, design, moments.n, moments.products)
    else:
        require_rows(design, moments.n, len(design.terms))
        assert data is not None
        if model == "logistic":
            from symreg.fitting.logistic import fit_logistic

            result = fit_logistic(design, data, moments)
        else:
            from symreg.fitting.curves import fit_curve

            result = fit_curve(model, design, data, moments)
    return replace(result, moments=moments, data=data, remarks=remarks)


def _dropped(count: int, rows: Sequence[int]) -> tuple[str, ...]:
    if not count:
        return ()
    listed = ", ".join(str(row + 1) for row in rows[:10]) + (", …" if len(rows) > 10 else "")
    how_many = "1 row" if count == 1 else f"{count:,} rows"
    where = f": {'row' if count == 1 else 'rows'} {listed}" if rows else ""
    return (f"Left out {how_many} with a missing or non-numeric value{where}.",)


def _require_unchanged(data: Data, reduced: Moments) -> None:
    try:
        if reduce_data(data) == reduced:
            return
    except (ValueError, ArithmeticError):
        pass
    raise InputError("the arrays have changed since the fit, so its rows are gone; fit a copy to keep them")
