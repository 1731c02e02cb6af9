"""Exponential and power curves: least squares on logarithms, which are kept to any number of digits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from flint import arb, arb_mat, ctx

from symreg.errors import InputError
from symreg.fitting import matrices
from symreg.fitting.data import Column, Data
from symreg.fitting.design import Design
from symreg.fitting.least_squares import least_squares
from symreg.fitting.numbers import brief
from symreg.fitting.products import Moments
from symreg.fitting.result import Fit

_ROWS = 4096
_LEAST_BITS = 256  # a logarithm costs little more here than at 64 bits, and one pass then serves every usual request


def fit_curve(model: str, design: Design, data: Data, moments: Moments) -> Fit:
    """Regress ln y on x (exponential) or on ln x (power)."""
    design = replace(design, log_x=model == "power")
    columns = [column.as_list() for column in data.columns]
    weights = None if design.weights is None else columns.pop()
    logged = [design.log_x] * design.p + [True]
    for name, column, is_logged in zip(moments.names, columns, logged, strict=False):
        if is_logged and min(column.numerators, default=1) <= 0:
            row, value = next((row, value) for row, value in enumerate(column.fractions()) if value <= 0)
            raise InputError(
                f"{name}, row {data.row_number(row)}: {brief(value)} has no logarithm, "
                f"and the {model} model needs every value of {name} above 0"
            )
    real = matrices.entries(lambda bits: _products(columns, logged, weights, bits), _LEAST_BITS)
    # Sums that involve no logarithm are known exactly.
    inexact = [False, *logged]
    products = matrices.tabulate(
        lambda j, k: real(j, k) if inexact[j] or inexact[k] else moments.products[j][k], len(inexact)
    )
    return least_squares(model, design, moments.n, products)


def _products(columns: Sequence[Column], logged: Sequence[bool], weights: Column | None, bits: int) -> Any:
    with ctx.workprec(bits):
        total = arb_mat(len(columns) + 1, len(columns) + 1)
        for start in range(0, len(columns[0].numerators), _ROWS):
            block = [_balls(column.rows(start, start + _ROWS)) for column in columns]
            block = [
                list(map(arb.log, row)) if is_logged else row for row, is_logged in zip(block, logged, strict=True)
            ]
            block.insert(0, [arb(1)] * len(block[0]))
            left = right = arb_mat(block)
            if weights:
                scale = _balls(weights.rows(start, start + _ROWS))
                left = arb_mat([list(map(arb.__mul__, row, scale)) for row in block])
            total += left * right.transpose()
        return total


def _balls(column: Column) -> list[Any]:
    bottom = arb(column.denominator)
    return [top / bottom for top in column.numerators]
