"""The derivation for a user's own model."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_letters
from typing import Any

import sympy
from sympy import Expr, Indexed, Symbol

from symreg import limits
from symreg.algebra import column, i, n, normal_form, y
from symreg.algebra.facts import expression
from symreg.algebra.written import Written, arranged
from symreg.derivation.linear import LinearModel, hatted, least_squares
from symreg.derivation.script import Script, assume
from symreg.derivation.steps import Derivation
from symreg.errors import InputError, LimitError

_RESERVED = {"n", "i", "D", "SSE"}


def derive_model(right: Any, parameters: Sequence[Symbol] | None = None, response: Any = y[i]) -> Derivation:
    """Derive least squares for `response ≈ right`, which must be linear in its parameters.

    Data is written `column("x")[i]`. The parameters are all the other symbols, in alphabetical order, unless given.

    >>> from sympy.abc import a, b
    >>> from symreg.algebra import i, x
    >>> [equation.lhs for equation in derive_model(a * x[i] + b * x[i] ** 2).results[-2:]]
    [ahat, bhat]
    """
    model = _model(expression(right), parameters, expression(response))
    derivation = _derive(model, rename=False)
    if all(step.verified for step in derivation.steps if step.kind == "proof"):
        return derivation
    # What holds for any columns holds for these, and the prover then has no need to look inside them.
    return _derive(model, rename=True)


def parameters_in(expr: Expr) -> set[Symbol]:
    return set(expr.atoms(Symbol)) - {cell.base.label for cell in expr.atoms(Indexed)} - {i, n}


def _model(right: Expr, given: Sequence[Symbol] | None, response: Expr) -> LinearModel:
    parameters = sorted(parameters_in(right), key=lambda s: (len(s.name), s.name)) if given is None else list(given)
    if not parameters or not all(isinstance(parameter, Symbol) for parameter in parameters):
        raise InputError("the model has no parameter to estimate; write it like y = a + b*x")
    if len(parameters) > limits.DEGREE + 1:
        raise LimitError(f"the model has {len(parameters)} parameters, and the limit is {limits.DEGREE + 1}")
    if not response.has(Indexed) or response.has(*parameters):
        raise InputError("the left side of the model must be the response, with no parameter in it")
    estimates = [hatted(parameter).expr.name for parameter in parameters]
    names = [symbol.name for symbol in parameters_in(right) | parameters_in(response)]
    if clash := sorted(set(names) & (_RESERVED | set(estimates))) or [e for e in estimates if estimates.count(e) > 1]:
        raise InputError(f"the derivation needs the name {clash[0]} for something else; choose another letter")
    expanded = sympy.numer(normal_form(right))
    terms = [right.diff(parameter) for parameter in parameters]
    for parameter, term in zip(parameters, terms, strict=True):
        if term.has(*parameters):
            raise InputError(
                f"the model is not linear in {parameter}, so its normal equations are not linear; "
                "the derivations 'exponential' and 'power' straighten those two curves with logarithms"
            )
    _require_independent(expanded, parameters)
    return LinearModel(parameters, terms, response, offset=right.xreplace(dict.fromkeys(parameters, sympy.S.Zero)))


def _require_independent(expanded: Expr, parameters: Sequence[Symbol]) -> None:
    columns = [expanded.diff(parameter).as_coefficients_dict() for parameter in parameters]
    # Constants such as π or √2 belong to the coefficients, not to the terms.
    rows: dict[Expr, list[Expr]] = {}
    for k, terms in enumerate(columns):
        for term, number in terms.items():
            constant, varying = term.as_independent(Indexed, as_Add=False)
            rows.setdefault(varying, [sympy.S.Zero] * len(parameters))[k] += number * constant
    if dependencies := sympy.Matrix(list(rows.values())).nullspace():
        names = [parameter.name for parameter, weight in zip(parameters, dependencies[0], strict=True) if weight != 0]
        if len(names) == 1:
            raise InputError(f"{names[0]} has no effect on the model, so no data can estimate it")
        raise InputError(f"no data can tell {' and '.join(names)} apart, because their terms are linearly dependent")


def _derive(model: LinearModel, rename: bool) -> Derivation:
    script = Script(
        "Least squares for a model that is linear in its parameters.",
        assume("Every term of the model is defined at every observation."),
    )
    if rename:
        cells = sympy.Tuple(model.response, model.offset, *model.terms).atoms(Indexed)
        taken = {str(cell.base).split("_")[0] for cell in cells}
        u, v, *_ = (letter for letter in "uvqrsgh" + ascii_letters if letter not in taken)
        terms = [term if term == 1 else column(f"{u}_{k}")[i] for k, term in enumerate(model.terms, 1)]
        pairs = [(arranged(old), Written(new)) for old, new in zip(model.terms, terms, strict=True) if old != 1]
        response = model.response if model.target.expr.is_Indexed else column(v)[i]
        pairs += [(model.target, Written(response))] * (response != model.target.expr)
        script.section("The columns")
        script.define(
            "Name the terms",
            "Compute these from the data and give each a short name; they are then columns like any other.",
            *pairs,
        )
        model = replace(model, terms=terms, response=response, offset=sympy.S.Zero)
    least_squares(
        script,
        model,
        "Square the model's error at each observation, and add up.",
        "On the data, no term is a combination of the others."
        if len(model.terms) > 1
        else "The term is not always zero.",
    )
    return script.verified("custom", "Least squares for your model")
