"""A fitted equation such as ŷ = 2.4 + 1.8x is a claim about each of its coefficients."""

from collections.abc import Sequence
from dataclasses import replace

from symreg.checking.findings import Verdict
from symreg.checking.judging.scalars import judge_value
from symreg.checking.names.models import log_model, variable, with_log_columns
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided, rounds
from symreg.checking.values.keys import Key, Model, Term, coefficient, in_order, label
from symreg.checking.values.ledger import Entry
from symreg.checking.values.trees import collect, exact, factors_of, over, plus, ref, unknown_names
from symreg.reading.tree import Apply, Node, Number, apply, bare, is_op, lone, signed


def coefficients(left: Node, right: Node, response: str, scope: Scope) -> dict[Term, Node] | None:
    """Each term's coefficient, once the equation is solved for the response."""
    left, right = (with_log_columns(side, scope) for side in (left, right))
    found = collect(right, variable)
    if variable(bare(left)) == response or found is None:
        return found
    other = collect(left, variable)
    if other is None or set(other) - {(), (response,)} or (response,) not in other or unknown_names(left):
        return None
    if () in other:
        sign, constant = signed(other[()])
        moved = constant if sign < 0 else apply("neg", constant)
        found[()] = plus(found[()], moved) if () in found else moved
    scale = other[response,]
    return found if lone(scale) == 1 else {term: over(part, scale) for term, part in found.items()}


def judge_line(
    head: Node, sides: Sequence[Side], response: str, scope: Scope, sure: bool, asserted: bool
) -> Outcome | None:
    """None if the sides are not a polynomial or a known curve.

    `sure` says that the words call it the fitted line; one that is not `asserted` is only supposed or tried.
    """
    chains: dict[Term, list[Side]] = {}
    targets: dict[Term, Node] = {}
    model = None
    for side in sides:
        curve = _curve(side.tree, scope) if response == "y" and variable(bare(head)) else None
        found = curve[1] if curve else coefficients(head, side.tree, response, scope)
        if not found or list(found) == [()] or any(response in term for term in found):
            return None
        model = curve[0] if curve else _model_for(response, in_order(found), scope)
        for term in model.terms:
            part = found.get(term, exact(0))
            raw = part if part.end else replace(part, start=side.raw.start, end=side.raw.end)
            chains.setdefault(term, []).append(Side(raw, raw, side.relation))
            key = coefficient(model, term)
            target = ref(key, scope.states[-1].get(key) if scope.states else None)
            targets[term] = apply("exp", target) if curve and term in curve[2] else target
    assert model is not None
    if scope.world.size and not scope.world.knows(targets[model.terms[0]]):
        return None
    for term in model.terms[1:]:  # the intercept may have come from a slope as it is rounded here
        _offer_rounding(targets[term], chains[term][-1].tree, scope)
    outcome = _judged(model, chains, targets, scope, True)
    failures = outcome.count(Verdict.SLIP)
    # Without data, which of a and b is the slope was a guess, and the equation may be the first to tell.
    sure &= bool(scope.world.size) or scope.spelled.get(coefficient(model, ())) not in ("a", "b")
    # Fewer predictors than the model has: the others may be held at a value, as for the groups of a dummy.
    asserted &= not set(model.predictors) < set(scope.model.predictors)
    if (failures >= len(model.terms) and not sure) or (failures and not asserted):
        outcome = _judged(model, chains, targets, scope, False)
    else:
        outcome.effects.append(lambda: _keep(model, chains, scope))
    return outcome


def _offer_rounding(target: Node, written: Node, scope: Scope) -> None:
    value, number = lone(written), signed(written)[1]
    if value and isinstance(number, Number) and number.decimal and scope.world.knows(target):
        true = scope.world.evaluate(target)
        if rounds(value, number, true) and all(entry.value != value for entry in scope.ledger.standing_for(true)):
            scope.ledger.record([Entry(value, true, true)])


def _judged(
    model: Model, chains: dict[Term, list[Side]], targets: dict[Term, Node], scope: Scope, strict: bool
) -> Outcome:
    outcome = Outcome(scope)
    for term in model.terms:
        name = (
            label(coefficient(model, term))
            if not is_op(targets[term], "exp")
            else "multiplier"
            if not term
            else "growth factor"
        )
        outcome.absorb(judge_value(targets[term], name, chains[term], scope, strict=strict))
    outcome.findings.sort(key=lambda finding: finding.span)
    return outcome


def _keep(model: Model, chains: dict[Term, list[Side]], scope: Scope) -> None:
    if model != scope.model and not model.penalty:
        switch_to(model, scope)
    if model.is_line and model.response == "y" and model.predictors == ("x",):
        values = {term: lone(sides[-1].tree) for term, sides in chains.items()}
        scope.claimed_line.update({term: value for term, value in values.items() if value is not None})


def switch_to(model: Model, scope: Scope) -> None:
    """Go on with another model. The letters of a straight line keep their places."""
    old = scope.model
    scope.adopt(model)
    if len(old.terms) == len(model.terms) and len(old.predictors) == 1:
        for letter, (owner, term) in scope.letters.items():
            if owner == old:
                scope.letters[letter] = model, model.terms[old.terms.index(term)]


def _model_for(response: str, terms: tuple[Term, ...], scope: Scope) -> Model:
    """A model that the author has named, if the equation has no other terms; a zero coefficient may be left out."""
    for known in (scope.model, *reversed(scope.models)):
        if known.response == response and set(terms) <= set(known.terms):
            complete = set(terms) | {()} >= set(known.terms)
            if complete or any(_is_zero(coefficient(known, term), scope) for term in set(known.terms) - set(terms)):
                return known
    return Model(response, in_order((*terms, ())), logistic=scope.model.logistic, weights=scope.model.weights)


def _is_zero(key: Key, scope: Scope) -> bool:
    try:
        return bool(scope.world.value(key) == 0)
    except Undecided:
        return False


def _curve(tree: Node, scope: Scope) -> tuple[Model, dict[Term, Node], set[Term]] | None:
    """The model of 5·e^(0.3x), 5·1.3^x or 5·x^1.9, its coefficients, and those that are written as e to their power."""
    factors = factors_of(tree)
    if len(factors) != 2 or not isinstance(factors[0], Number) or not isinstance(power := factors[1], Apply):
        return None
    if power.op == "exp" and (rate := collect(power.args[0], variable)) and list(rate) == [("x",)]:
        model = log_model(scope, False, "ln")
        return model, {(): factors[0], ("x",): rate["x",]}, {()}
    if power.op == "pow" and variable(bare(power.args[1])) == "x":
        return log_model(scope, False, "ln"), {(): factors[0], ("x",): power.args[0]}, {(), ("x",)}
    exponent = lone(power.args[1]) if power.op == "pow" else None
    if (
        exponent is not None
        and variable(bare(power.args[0])) == "x"
        and (exponent.denominator > 1 or scope.world.derived)
    ):
        model = log_model(scope, True, "ln")
        return model, {(): factors[0], model.terms[1]: power.args[1]}, {()}
    return None
