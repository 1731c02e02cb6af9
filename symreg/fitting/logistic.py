"""Logistic regression by Newton's method in ball arithmetic, with a proved bound on the distance to the maximum.

The bound: let H be the information at β, ν the Newton decrement, and R the largest length of a row in the norm of H⁻¹.
A move of length t in the norm of H changes each weight p(1 − p) by a factor within e^(±Rt). So once Rν ≤ ½, the
maximum lies within 2ν of β and within 4Rν² of the end of Newton's step.
"""

import sys
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import compress
from operator import add, mul
from typing import Any, NamedTuple

from flint import arb, arb_mat, ctx, fmpz_mat

from symreg.errors import InputError, LimitError
from symreg.fitting import matrices
from symreg.fitting.data import Column, Data
from symreg.fitting.design import Design
from symreg.fitting.least_squares import combination_text, degrees_of_freedom, normal_equations, require_full_rank
from symreg.fitting.numbers import brief
from symreg.fitting.products import Moments, powers
from symreg.fitting.result import Fit, Likelihood
from symreg.fitting.separation import find_separation
from symreg.formulas.reals import Ball, Number, Real, log

_STEPS = 500
_ROWS = 1024  # turned into balls at a time


class _Maximum(NamedTuple):
    beta: list[Ball]
    information: Any
    log_likelihood: Ball


def fit_logistic(design: Design, data: Data, moments: Moments) -> Fit:
    """Maximise the likelihood, with no penalty."""
    columns = [column.as_list() for column in data.columns]
    count = len(design.predictors)
    outcomes, one, _ = columns[count]
    if not set(outcomes) <= {0, one}:
        row = next(row for row, top in enumerate(outcomes) if top not in (0, one))
        raise InputError(
            f"{design.response}, row {data.row_number(row)}: logistic regression needs 0 or 1, "
            f"not {brief(Fraction(outcomes[row], one))}"
        )
    gram, xty = normal_equations(design, moments.products)
    require_full_rank(design, moments.n, gram)

    terms = [Column([1] * len(data))] * design.has_intercept + powers(columns[:count], design.degree)
    weights = Column([1] * len(data)) if design.weights is None else columns[-1]
    # With the rows of the 0s negated, every row's likelihood is 1/(1 + e^(−a·β)).
    signs = [1 if top else -1 for top in outcomes]
    signed = [Column(list(compress(map(mul, tops, signs), weights.numerators)), bottom) for tops, bottom, _ in terms]
    total, ones = moments.products[0][0], moments.products[0][-1]
    _require_overlap(design, signed, total, ones)

    maximum = cache(_Newton(signed, Column(list(filter(None, weights.numerators)), weights.denominator)).maximum)

    def estimate(j: int) -> Real:
        return Real(lambda bits: maximum(bits).beta[j])

    null: Number = total * log(Fraction(1, 2))
    if design.has_intercept:
        null = ones * log(ones / total) + (total - ones) * log(1 - ones / total)
    likelihood = Likelihood(
        Real(lambda bits: maximum(bits).log_likelihood),
        null,
        matrices.tabulate(matrices.entries(lambda bits: maximum(bits).information), len(terms)),
    )
    known = {"n": Fraction(moments.n), **degrees_of_freedom(design, moments.n)}
    estimates = tuple(map(estimate, range(len(terms))))
    return Fit("logistic", design, moments.n, estimates, gram, xty, known, likelihood=likelihood)


def _require_overlap(design: Design, signed: Sequence[Column], total: Fraction, ones: Fraction) -> None:
    y, consequence = design.response, "so the likelihood has no maximum and the coefficients would be infinite"
    if design.has_intercept and ones in (0, total):
        raise InputError(f"complete separation: {y} is {int(ones > 0)} in every row, {consequence}")
    found = find_separation(list(zip(*(column.numerators for column in signed), strict=True)))
    if found:
        direction = [value * column.denominator for value, column in zip(found.direction, signed, strict=True)]
        unit = max(map(abs, direction[design.has_intercept :]))
        rule = combination_text(
            [(term, Fraction(d, unit)) for term, d in zip(design.terms, direction, strict=True) if d]
        )
        raise InputError(
            f"{'complete' if found.complete else 'quasi-complete'} separation: {y} is 1 wherever {rule} is above 0, "
            f"and 0 wherever it is below, {consequence}"
        )


class _Point(NamedTuple):
    beta: Any
    log_likelihood: Ball
    gradient: Any
    information: Any


class _Newton:
    """The search, which resumes from its last point when more digits are asked for.

    It works on the integer numerators, so its β is the true one divided by each column's denominator.
    """

    def __init__(self, columns: Sequence[Column], weights: Column) -> None:
        self.scales = [column.denominator for column in columns]
        self.weights = weights
        spans = [(start, start + _ROWS) for start in range(0, len(weights.numerators), _ROWS)]
        self.blocks = [
            (fmpz_mat([column.rows(*span).numerators for column in columns]), weights.rows(*span)) for span in spans
        ]
        self.largest = [max(max(tops), -min(tops)) for tops, _, _ in columns]
        self.beta = arb_mat([[arb(b) / top] for b, top in zip(self._start(columns), self.largest, strict=True)]).mid()

    def maximum(self, bits: int) -> _Maximum:
        working, point = bits + 64, None
        for _ in range(_STEPS):
            with ctx.workprec(working):
                point = point or self._evaluate(self.beta)
                covariance = point.information.solve(arb_mat(len(self.scales), len(self.scales), 1), nonstop=True)
                step = covariance * point.gradient
                spreads = [covariance[j, j].sqrt() for j in range(len(self.scales))]
                reach: Ball = sum(map(mul, spreads, self.largest))
                squared = (point.gradient.transpose() * step)[0, 0]
                decrement, goal = squared.abs_upper().sqrt(), arb(2) ** -(bits // 2)
                if reach * decrement < goal:
                    self.beta = (point.beta + step).mid()
                    return self._enclose(point, step, spreads, reach, decrement)
                if reach.is_finite() and squared.rel_accuracy_bits() > 8:
                    point = self._advance(point, step, reach * decrement < 0.5)
                    self.beta = point.beta
                elif working < 64 * bits + 20_000:
                    working, point = 2 * working, None
        raise LimitError("Newton's method did not settle; the data is very close to being separated")

    def _advance(self, point: _Point, step: Any, safe: bool) -> _Point:
        """Take Newton's step, halved for as long as it lowers the likelihood."""
        while True:
            moved = self._evaluate((point.beta + step).mid())
            if safe or not moved.log_likelihood < point.log_likelihood:
                return moved
            step /= 2

    def _evaluate(self, beta: Any) -> _Point:
        parts = zip(*(_block_terms(*block, beta) for block in self.blocks), strict=True)
        return _Point(beta, *(reduce(add, terms) for terms in parts))

    def _enclose(self, point: _Point, step: Any, spreads: list[Ball], reach: Ball, decrement: Ball) -> _Maximum:
        def within(radius: Ball) -> Ball:
            return arb(0, radius.abs_upper())

        ends = (point.beta + step).entries()
        miss, drift = 4 * reach * decrement**2, (2 * reach * decrement).expm1()
        beta = [(end + within(miss * spread)) * s for end, spread, s in zip(ends, spreads, self.scales, strict=True)]
        h = point.information
        information = [
            [(h[j, k] + within(drift * (h[j, j] * h[k, k]).sqrt())) / (s * t) for k, t in enumerate(self.scales)]
            for j, s in enumerate(self.scales)
        ]
        return _Maximum(beta, arb_mat(information), point.log_likelihood + within(2 * decrement**2))

    def _start(self, columns: Sequence[Column]) -> list[float]:
        """A start from floating point, for columns scaled to at most 1. It saves steps and decides nothing."""
        zeros = [0.0] * len(columns)
        tops, _, _ = self.weights
        if len(tops) < (50 if "numpy" in sys.modules else 1000):
            return zeros
        import numpy as np

        try:
            with np.errstate(all="raise", under="ignore"):
                a = np.array([column.numerators for column in columns], float) / np.array(self.largest, float)[:, None]
                w, beta = np.array(tops, float), np.array(zeros)
                for _ in range(30):
                    wrong = np.exp(-np.logaddexp(0, beta @ a))
                    step = np.linalg.solve((a * (w * wrong * (1 - wrong))) @ a.T, a @ (w * wrong))
                    beta += step
                    if np.abs(step @ a).max() < 1e-8:
                        return list(map(float, beta))
        except (ArithmeticError, np.linalg.LinAlgError):
            pass
        return zeros


def _block_terms(columns: Any, weights: Column, beta: Any) -> tuple[Ball, Any, Any]:
    """What some rows add to the log-likelihood, its gradient and the information."""
    transposed = arb_mat(columns)
    rows = transposed.transpose()
    odds = list(map(arb.exp, (rows * -beta).entries()))
    right = [1 / (1 + value) for value in odds]
    wrong = list(map(mul, odds, right))
    tops, bottom, _ = weights
    if all(top == bottom for top in tops):
        log_likelihood = reduce(mul, right).log()
    else:
        shares = [arb(top) / bottom for top in tops]
        wrong = list(map(mul, wrong, shares))
        log_likelihood = sum(map(mul, map(arb.log, right), shares))
    variances = list(map(mul, wrong, right))
    information = arb_mat([list(map(mul, column, variances)) for column in transposed.tolist()]) * rows
    return log_likelihood, transposed * arb_mat(len(wrong), 1, wrong), information
