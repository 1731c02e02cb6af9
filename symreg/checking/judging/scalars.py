"""A claim about one number, and what it adds to the exercise: a given, a coefficient's value, or a final answer."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.checking.findings import Answer, Verdict
from symreg.checking.judging import equations, givens, proofs
from symreg.checking.judging.chain import Chain
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Key, Ref
from symreg.checking.values.ledger import Entry
from symreg.checking.values.trees import estimates_in
from symreg.reading.tree import Node, Number, lone, signed


def judge_value(
    target: Node | None,
    label: str,
    sides: Sequence[Side],
    scope: Scope,
    head: str = "",
    strict: bool = True,
    free: bool = False,
    remember: bool = True,
) -> Outcome:
    if not sides:
        return Outcome(scope)
    key = (
        givens.key_of(target, scope.world)
        if target is not None and not scope.world.size
        else getattr(target, "key", None)
    )
    stated = lone(sides[0].tree) if len(sides) == 1 else None
    if (
        key
        and stated is not None
        and not scope.world.size
        and key not in scope.claimed
        and not scope.world.is_implied(key)
        and not _is_a_condition(target, sides[0].tree, scope)
    ):
        # A problem may suppose its sums, but a supposed coefficient is a hypothesis.
        if strict or (key.kind in ("n", "sum", "mean", "scatter") and not scope.claimed):
            return _given(key, stated, sides[0].tree, scope)
        return Outcome(scope)
    chain = Chain(scope, target, label, free)
    # Two givens that disagree were more likely misread than miscalculated.
    chain.strict = strict and not (stated is not None and key in scope.world.givens and not scope.claimed)
    outcome = chain.judge(sides, head)
    if remember:
        keep_result(outcome, chain, key, lone(sides[-1].tree))
    return outcome


def _is_a_condition(target: Node | None, value: Node, scope: Scope) -> bool:
    """Σe = 0 and Σ(x − x̄) = 0 are claims about any data, and not values given for this data."""
    if target is None or isinstance(target, Ref):
        return False
    return bool(lone(value) == 0 and estimates_in(target)) or proofs.is_always(target, value, scope)


def keep_result(outcome: Outcome, chain: Chain, key: Key | None, written: Fraction | None) -> None:
    scope = chain.scope
    if key and outcome.findings and chain.true is not None and written is not None:
        outcome.effects.append(lambda: scope.claimed.add(key))
    if key and key.kind == "estimate" and written is not None and chain.strict:
        outcome.effects.append(lambda: equations.keep_value(key, written, chain.origins, scope))
        if key.model and key.model.is_line and key.model.response == "y" and key.model.predictors == ("x",):
            outcome.effects.append(lambda: scope.claimed_line.update({key.at: written}))
    final = [finding for finding in outcome.findings if finding.verdict is not Verdict.NOTATION][-1:]
    is_answer = (key and key.kind in ("estimate", "r", "r_squared")) or chain.label.startswith(
        ("prediction", "multiplier", "growth")
    )
    if (
        final
        and is_answer
        and not outcome.caveats
        and isinstance(chain.true, Fraction)
        and chain.strict
        and chain.before
        and final[0].true is not None
    ):
        answer = Answer(chain.label, final[0].true, final[0].exact, final[0])
        outcome.effects.append(lambda: scope.answers.update({chain.label: answer}))


def _given(key: Key, value: Fraction, tree: Node, scope: Scope) -> Outcome:
    outcome = Outcome(scope, assumed=True)
    scope.world.give(key, value)
    outcome.entries.append(Entry(value, value, value, label=str(Ref(0, 0, key))))
    number = signed(tree)[1]
    if isinstance(number, Number) and number.decimal:
        outcome.effects.append(lambda: scope.rounded_givens.update({key: number}))
    return outcome
