"""Working that goes on from one statement to the next."""

from fractions import Fraction

from symreg.checking.claims.claim import Claim
from symreg.checking.findings import Verdict
from symreg.checking.judging.chain import Chain
from symreg.checking.judging.scalars import keep_result
from symreg.checking.names.binding import Binder
from symreg.checking.outcome import Outcome
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Ref
from symreg.checking.values.ledger import CLEAN, Entry
from symreg.checking.values.trees import components, is_numeric
from symreg.reading.marks import HAT
from symreg.reading.spell import spell
from symreg.reading.statements import Statement
from symreg.reading.tree import bare, lone, numbers


def resumed(scope: Scope, statement: Statement, fresh: Outcome) -> Outcome | None:
    """`b = 70/10` and then `b = 7` is one chain."""
    unfinished = scope.unfinished
    if unfinished is None or (
        not statement.links[0].relation and spell(statement.trees[0]).replace(HAT, "") != unfinished.head
    ):
        return None
    claim = Claim(statement, Binder(scope))
    sides = claim.sides if statement.links[0].relation else claim.sides[1:] if claim.head == unfinished.head else []
    if not sides or not all(is_numeric(side.tree) for side in sides) or components(sides[0].tree, scope.world):
        return None
    chain = Chain(scope, unfinished.target, unfinished.label).resume(unfinished)
    outcome = chain.judge(sides, unfinished.head)
    keep_result(outcome, chain, getattr(unfinished.target, "key", None), lone(sides[-1].tree))
    outcome.effects += [lambda: _rename(scope, claim, chain)]
    first = outcome.findings[0].verdict if outcome.findings else None
    if first not in (Verdict.SLIP, Verdict.UNCHECKED):
        return outcome
    shorter = len(numbers(sides[0].tree)) < len(numbers(unfinished.link.tree))
    confirmed = (
        fresh.findings
        and not fresh.misfit
        and any(finding.label for finding in fresh.findings[:1])
        and unfinished.target is not None
    )
    return outcome if shorter and not confirmed else None


def _rename(scope: Scope, claim: Claim, chain: Chain) -> None:
    head = bare(claim.sides[0].tree)
    if scope.states and isinstance(head, Ref) and head.key.kind == "estimate" and isinstance(chain.true, Fraction):
        scope.states[-1][head.key] = chain.true


def add_to_run(scope: Scope, statement: Statement, outcome: Outcome) -> None:
    """Products worked out one to a line are about to be added up, perhaps without showing the addition."""
    result = outcome.entries[-1:]
    if len(statement.links) > 1 and not (
        result and is_numeric(statement.trees[0]) and isinstance(result[0].true, Fraction)
    ):
        scope.run = []
    elif len(statement.links) > 1:
        scope.run.append(result[0])
        if 2 < len(scope.run) < 200:
            value, true = (
                sum((getattr(entry, part) for entry in scope.run), Fraction(0)) for part in ("value", "true")
            )
            scope.ledger.record(
                [Entry(value, value, true, CLEAN.union(*(e.origins for e in scope.run)), written=False)]
            )
