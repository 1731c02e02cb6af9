"""The steps shared by every model that is linear in its parameters. SymPy works each one out from the model."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sympy import Expr, S, Symbol

from symreg.algebra.written import Written, added, arranged, determinant, matrix, partial, total, written
from symreg.derivation.notation import SSE, n, symbol, y
from symreg.derivation.script import Script, assume

_LARGEST_CRAMER = 4


def hatted(parameter: Symbol) -> Written:
    """The symbol for the estimate of a parameter: betahat_1 for beta_1."""
    base, subscript = re.split(r"_|(?=\d)|$", unicodedata.normalize("NFKC", parameter.name), maxsplit=1)
    return symbol(f"{base}hat_{subscript}" if subscript else f"{base}hat")


def _times(*factors: Written) -> Written:
    """The product, leaving out factors of 1."""
    first, *rest = [factor for factor in factors if factor.expr != 1] or factors[:1]
    return first * _times(*rest) if rest else first


@dataclass(frozen=True)
class LinearModel:
    """response ≈ offset + Σ parameter × term, where the terms hold only data."""

    parameters: Sequence[Symbol]
    terms: Sequence[Expr]
    response: Expr = y.expr
    offset: Expr = S.Zero
    weight: Expr = S.One

    @cached_property
    def unknowns(self) -> list[Written]:
        return [Written(parameter) for parameter in self.parameters]

    @cached_property
    def estimates(self) -> list[Written]:
        return [hatted(parameter) for parameter in self.parameters]

    @cached_property
    def target(self) -> Written:
        return arranged(self.response) - arranged(self.offset) if self.offset != 0 else arranged(self.response)

    def error(self, coefficients: Sequence[Written]) -> Written:
        return added([self.target, *(-_times(c, arranged(t)) for c, t in zip(coefficients, self.terms, strict=True))])

    def total(self, *factors: Written) -> Written:
        summand = _times(Written(self.weight), *factors)
        return n if summand.expr == 1 else total(summand)

    @cached_property
    def gram(self) -> list[list[Written]]:
        return [[self.total(arranged(u * v)) for v in self.terms] for u in self.terms]

    @cached_property
    def moments(self) -> list[Written]:
        return [self.total(arranged(term), self.target) for term in self.terms]


def normal_equations(script: Script, model: LinearModel, objective: str) -> int:
    """From the sum of squares, which `objective` describes, to the normal equations."""
    error, several = model.error(model.unknowns), len(model.terms) > 1
    inner = [arranged(error.expr.diff(parameter)) for parameter in model.parameters]
    script.section("The normal equations" if several else "The normal equation")
    script.define("Sum of squared errors", objective, (SSE, model.total(error**2)))
    script.show(
        "Chain rule",
        "Differentiate term by term: a square gives twice the bracket times the derivative of the bracket.",
        *(
            (partial(SSE, unknown), total(_times(written(2), Written(model.weight), error) * slope))
            for unknown, slope in zip(model.unknowns, inner, strict=True)
        ),
    )
    script.define(
        "Set to zero",
        f"At a minimum {'each' if several else 'the'} derivative is zero; divide by −2, and give the solution a hat.",
        *((model.total(arranged(term), model.error(model.estimates)), 0) for term in model.terms),
    )
    return script.then(
        "The normal equations" if several else "The normal equation",
        "Multiply out, split the sums, take the coefficients outside, and move the unknowns to one side.",
        *(
            (added(n * b if entry is n else b * entry for b, entry in zip(model.estimates, row, strict=True)), moment)
            for row, moment in zip(model.gram, model.moments, strict=True)
        ),
        result=several,
    )


def solve(script: Script, model: LinearModel, normal: int, condition: str) -> int:
    """Solve the normal equations; `condition` says in words when their determinant is not zero."""
    gram, moments, estimates = model.gram, model.moments, model.estimates
    script.section("The solution")
    if len(gram) == 1:
        script.assumptions.append(assume(condition, gram[0][0] > 0))
        return script.show(
            "Divide",
            "The sum that multiplies the estimate is positive.",
            (estimates[0], moments[0] / gram[0][0]),
            using=[normal],
            result=True,
        )
    if len(gram) == 2:
        ((a, b), (_, d)), (u, v) = gram, moments
        script.assumptions.append(assume(condition, a * d - b**2 > 0))
        script.show(
            "Eliminate",
            "Scale the two equations so that one unknown has the same multiplier in both, and subtract.",
            (estimates[0] * (a * d - b**2), d * u - b * v),
            (estimates[1] * (a * d - b**2), a * v - b * u),
            using=[normal],
        )
        return script.then(
            "Divide",
            "The bracket is the determinant of the system, which is positive by assumption.",
            (estimates[0], (d * u - b * v) / (a * d - b**2)),
            (estimates[1], (a * v - b * u) / (a * d - b**2)),
            result=True,
        )
    return _solve_system(script, model, normal, condition)


def _solve_system(script: Script, model: LinearModel, normal: int, condition: str) -> int:
    gram, size = model.gram, len(model.gram)
    script.show(
        "Matrix form",
        "The sums on the left form a symmetric matrix.",
        (matrix(*gram) * matrix(*zip(model.estimates)), matrix(*zip(model.moments))),
        using=[normal],
    )
    if size > _LARGEST_CRAMER:
        script.assumptions.append(assume(condition))
        return script.cite(
            "One solution",
            "The terms are independent on the data, so the matrix has an inverse and the system has one solution.",
            theorem="the Gram matrix of independent columns is invertible",
        )
    whole = symbol("D")
    script.assumptions.append(assume(condition, whole > 0))
    script.define("The determinant", "Name the determinant of that matrix.", (whole, determinant(matrix(*gram))))
    replaced = (
        matrix(*([*row[:k], moment, *row[k + 1 :]] for row, moment in zip(gram, model.moments, strict=True)))
        for k in range(size)
    )
    return script.show(
        "Cramer's rule",
        "For each estimate, put the right-hand side in place of its column and divide by the determinant.",
        *((estimate, 1 / whole * determinant(m)) for estimate, m in zip(model.estimates, replaced, strict=True)),
        using=[normal],
        result=True,
    )


def minimum(script: Script, model: LinearModel, normal: int) -> None:
    residual = model.error(model.estimates)
    gap = added(
        _times(b - u, arranged(t)) for b, u, t in zip(model.estimates, model.unknowns, model.terms, strict=True)
    )
    script.section("Why it is the minimum")
    script.show(
        "Complete the square",
        f"Any other error is the residual plus a gap; by step {normal} the cross terms add up to zero.",
        (SSE, model.total(residual**2) + model.total(gap**2)),
        SSE >= model.total(residual**2),  # noqa: SIM300
        using=[normal],
    )


def least_squares(script: Script, model: LinearModel, objective: str, condition: str) -> Script:
    normal = normal_equations(script, model, objective)
    solve(script, model, normal, condition)
    minimum(script, model, normal)
    return script
