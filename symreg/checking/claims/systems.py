"""Matrix equations, and normal equations being solved by elimination."""

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.claims.iteration import judge_updates
from symreg.checking.findings import Verdict
from symreg.checking.judging import equations
from symreg.checking.judging.scalars import judge_value
from symreg.checking.judging.vectors import entries_of, entry_names, give_inverse, judge_entries, judge_system
from symreg.checking.outcome import Outcome, Side
from symreg.checking.values.keys import Ref
from symreg.checking.values.ledger import CLEAN
from symreg.checking.values.trees import (
    collect,
    components,
    estimates_in,
    is_numeric,
    minus,
    unknown_names,
)
from symreg.reading.tree import Apply, Node, bare, is_op, numbers

if TYPE_CHECKING:
    from symreg.checking.claims.claim import Claim


def judge_matrices(claim: "Claim") -> Outcome | None:
    scope, (head, *rest) = claim.scope, claim.sides
    if unknown_names(head.tree) or is_op(head.tree, "unread"):
        return None
    written = any(
        is_op(node, "matrix") and not estimates_in(node) for side in claim.sides[:2] for node in side.tree.walk()
    )
    if (
        len(rest) == 1
        and written
        and estimates_in(minus(head.tree, rest[0].tree))
        and not is_op(bare(head.tree), "matrix", "transpose")
    ):
        return judge_system(head, rest[0], scope)
    if not scope.world.size and is_numeric(rest[-1].tree) and give_inverse(bare(head.tree), rest[-1].tree, scope):
        return Outcome(scope, assumed=True)
    targets = entries_of(head.tree, scope)
    if not any(is_op(node, "matrix", "tuple") and not estimates_in(node) for side in rest for node in side.tree.walk()):
        return claim.value(head.tree, "", rest) if not is_numeric(head.tree) else None
    if targets is None:
        return None
    names = entry_names(claim.name_of(head), len(targets[0]), targets[1])
    if all(isinstance(target, Ref) and target.key.kind == "estimate" for target in targets[0]):
        names = [str(target) for target in targets[0]]
        if scope.states and (values := components(rest[-1].tree, scope.world)) and len(values[0]) == len(names):
            return judge_updates(claim, targets[0], rest)
    if is_numeric(head.tree):
        return judge_entries(None, entry_names("", len(names), targets[1]), claim.sides, scope)
    return judge_entries(targets[0], names, rest, scope, head.tree, claim.strict)


def is_equation(claim: "Claim") -> bool:
    """Numbers and coefficients only, and not simply a coefficient equal to a number."""
    first, second = (side.tree for side in claim.sides[:2])
    keys = estimates_in(minus(first, second))
    plain = all(is_numeric(equations.at_point(tree, dict.fromkeys(keys, Fraction(0)))) for tree in (first, second))
    alone = isinstance(bare(first), Ref) and (is_numeric(claim.sides[-1].tree) or not numbers(second))
    summed = isinstance(bare(first), Apply) and is_op(bare(first), "pow", "exp", "abs")
    return (
        bool(keys)
        and plain
        and not alone
        and not summed
        and not claim.scope.states
        and bool(numbers(minus(first, second)))
        and equations.linear_form(minus(first, second), claim.scope.world) is not None
    )


def judge_equations(claim: "Claim") -> Outcome:
    outcome = Outcome(claim.scope)
    first = claim.sides[0]
    for before, side in zip(claim.sides, claim.sides[1:], strict=False):
        if before is not first and (step := _simplified(claim, before, side)) is not None:
            outcome.absorb(step)
            origins = CLEAN.union(*(entry.origins for entry in step.entries))
            if form := equations.linear_form(minus(first.tree, side.tree), claim.scope.world, origins):
                outcome.effects.append(lambda form=form: equations.keep_tidied(form, claim.scope))  # type: ignore[misc]
            continue
        judged = equations.judge_equation(
            first if is_numeric(before.tree) and before is not first else before, side, claim.scope
        )
        for tree, raw, _ in side.others() if judged.misfit else ():
            if not (other := equations.judge_equation(before, Side(tree, raw), claim.scope)).misfit:
                judged = other
                break
        outcome.absorb(judged)
    return outcome


def _simplified(claim: "Claim", before: Side, side: Side) -> Outcome | None:
    """One side of an equation tidied: the same unknowns, with each coefficient worked out."""

    def unknown(node: Node) -> str | None:
        return str(node) if isinstance(node, Ref) else None

    old, new = collect(before.tree, unknown), collect(side.tree, unknown)
    if not old or not new or set(old) != set(new):
        return None
    outcome = Outcome(claim.scope)
    for term in new:
        links = [
            Side.of(part if part.end else replace(part, start=side.raw.start, end=side.raw.end))
            for part in (old[term], new[term])
        ]
        outcome.absorb(judge_value(None, "", links, claim.scope))
    values = [[claim.scope.world.evaluate(side[term]) for side in (old, new)] for term in new]
    return outcome if outcome.count(Verdict.SLIP) < 2 or all(abs(a - b) * 20 < abs(a) for a, b in values) else None
