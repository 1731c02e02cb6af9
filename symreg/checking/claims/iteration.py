"""Derivatives of an objective, and coefficients that are updated step by step."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.findings import Verdict
from symreg.checking.judging import equations
from symreg.checking.judging.chain import Chain
from symreg.checking.judging.scalars import judge_value
from symreg.checking.judging.vectors import entry_names, judge_entries
from symreg.checking.names import senses
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import rounds
from symreg.checking.values.keys import Key, Ref, label
from symreg.checking.values.ledger import CLEAN
from symreg.checking.values.trees import (
    components,
    exact,
    free_columns,
    is_numeric,
    minus,
    plus,
    ref,
    times,
    unknown_names,
)
from symreg.reading.spell import spell
from symreg.reading.tree import Apply, Node, Number, arguments, bare, lone, numbers, signed

if TYPE_CHECKING:
    from symreg.checking.claims.claim import Claim


def judge_derivative(claim: "Claim") -> Outcome:
    """∂F/∂b = E = 0 is an identity in the coefficients, and then a condition on them."""
    scope, (head, *rest) = claim.scope, claim.sides
    name = spell(head.raw)
    claim.strict &= not (claim.binder.matrices and claim.binder.unsettled)  # a general rule, in letters of its own
    if unknown_names(head.tree):
        return claim.arithmetic(rest)
    if (
        free_columns(head.tree) and scope.points and any(is_numeric(side.tree) for side in rest)
    ):  # the loss of one example
        head, rest = (
            replace(head, tree=senses.substitute(head.tree, scope.points[-1], scope)),
            [s for s in rest if is_numeric(s.tree)],
        )
        claim.binder.unsure = True
    if (
        scope.states
        and (parts := components(head.tree, scope.world))
        and any(numbers(side.tree) and is_numeric(side.tree) for side in rest)
    ):
        return judge_entries(
            parts[0], entry_names(name, len(parts[0]), 1), [s for s in rest if is_numeric(s.tree)], scope
        )
    zero = next((k for k, side in enumerate(rest) if lone(arguments(side.tree, "transpose")[0]) == 0), len(rest))
    zero = len(rest) if scope.states and zero else zero
    outcome = (
        judge_value(head.tree, name, rest[:zero], scope, claim.head, claim.strict, free=True)
        if zero
        else Outcome(scope)
    )
    variable = bare(head.tree).args[-1] if isinstance(bare(head.tree), Apply) else None  # type: ignore[attr-defined]
    if scope.states and isinstance(variable, Ref) and scope.world.knows(head.tree) and is_numeric(rest[-1].tree):
        outcome.effects.append(lambda: scope.gradients.update({variable.key: scope.world.evaluate(head.tree)}))
    if zero == 0 and len(rest) == 1 and not scope.states:
        outcome.report(rest[0].raw, Verdict.CORRECT, f"{name} is 0 at the minimum", name)
    if zero and zero < len(rest) and not outcome.count(Verdict.SLIP) and not outcome.count(Verdict.CARRIED):
        outcome.effects.append(lambda: equations.keep_symbolic(rest[zero - 1].tree, CLEAN, scope))
    for side in rest[zero + 1 :] if not scope.states else ():
        outcome.absorb(
            judge_value(side.tree, "", [replace(side, tree=exact(0), others=tuple)], scope, strict=claim.strict)
        )
    return outcome


def judge_update(claim: "Claim", target: Ref, sides: Sequence[Side]) -> Outcome:
    """A new value for a coefficient that is being iterated."""
    scope = claim.scope
    valued = [side for side in sides if scope.world.knows(side.tree)]
    if not valued:
        return Outcome(scope)
    number = signed(valued[-1].tree)[1]
    if (
        len(valued) == 1
        and isinstance(number, Number)
        and number.significant > 1
        and scope.world.knows(ref(target.key))
    ):
        converged = judge_value(ref(target.key), label(target.key), valued, scope, claim.head)
        if (
            not converged.misfit
            and converged.findings
            and rounds(lone(valued[0].tree) or number.value, number, scope.world.value(target.key))
        ):
            converged.effects.append(lambda: _iterate(target.key, scope.world.value(target.key), scope))
            return converged
    if len(valued) == 1 and lone(valued[0].tree) is not None and target.key in scope.states[-1]:
        restated = judge_value(target, label(target.key), valued, scope, claim.head, strict=False)
        if not restated.count(Verdict.UNCHECKED):
            return restated
        if len(scope.states) > 1 and target.key not in scope.gradients:  # what comes next starts from this value
            restated.effects.append(lambda: _iterate(target.key, scope.world.evaluate(valued[0].tree), scope))
            return restated
    step = None
    if scope.rate and target.key in scope.gradients and target.key in scope.states[-1] and is_numeric(valued[-1].tree):
        ascent = scope.page.says("(?i)ascent")
        move = times(exact(scope.rate), ref(Key("own", None, "gradient"), scope.gradients[target.key]))
        step = (plus if ascent else minus)(ref(target.key, scope.states[-1][target.key]), move)
        claim.binder.unsure |= ascent or scope.page.penalised or scope.page.says("(?i)momentum|adam|newton")
        valued = [side for side in valued if is_numeric(side.tree)]
    chain = Chain(scope, step, label(target.key))
    outcome = chain.judge(valued, claim.head)
    if isinstance(chain.true, Fraction):
        outcome.effects.append(lambda: _iterate(target.key, chain.true, scope))
    return outcome


def judge_updates(claim: "Claim", targets: Sequence[Node], sides: Sequence[Side]) -> Outcome:
    outcome = Outcome(claim.scope)
    split = [
        (side, parts[0])
        for side in sides
        if (parts := components(side.tree, claim.scope.world)) and len(parts[0]) == len(targets)
    ]
    for k, target in enumerate(targets):
        assert isinstance(target, Ref)
        placed = [
            Side.of(parts[k] if parts[k].end else replace(parts[k], start=side.raw.start, end=side.raw.end))
            for side, parts in split
        ]
        outcome.absorb(judge_update(claim, target, placed))
    return outcome


def _iterate(key: Key, value: Fraction, scope: Scope) -> None:
    """Coefficients updated one after another belong to one step, until one of them is updated again."""
    if key in scope.updated or not scope.updated:
        scope.states.append(dict(scope.states[-1]))
        scope.updated.clear()
    scope.updated.add(key)
    scope.gradients.pop(key, None)
    scope.states[-1][key] = value
