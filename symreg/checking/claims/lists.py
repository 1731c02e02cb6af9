"""A list with one value for each row of the data is a working column."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.checking.claims.claim import Claim
from symreg.checking.claims.classify import judge_claim
from symreg.checking.data.search import listed
from symreg.checking.findings import Verdict
from symreg.checking.judging.vectors import judge_entries
from symreg.checking.names import senses
from symreg.checking.names.binding import Binder
from symreg.checking.outcome import Outcome
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Column
from symreg.checking.values.ledger import CLEAN, Entry
from symreg.checking.values.trees import free_columns, in_row, total, unknown_names
from symreg.reading.statements import Statement
from symreg.reading.tree import Node, lone


def judge_statement(scope: Scope, statement: Statement, binder: Binder) -> Outcome:
    claim = Claim(statement, binder)
    head, values = claim.sides[0].tree, listed(statement.trees[-1])
    if not values or len(values) != scope.world.size:
        return judge_claim(claim)
    if free_columns(head) and not unknown_names(head) and len(claim.sides) > 1:
        binder.unsure |= isinstance(head, Column)
        return _column(claim, head, values, f"{claim.head} in row")
    if len(values) > 2 and (len(claim.sides) == 1 or unknown_names(head)):
        for formula in filter(lambda tree: scope.world.knows(in_row(tree, 0)), senses.usual_columns(scope)):
            outcome = _column(claim, formula, values, "the value for row")
            if (outcome.count(Verdict.SLIP) + outcome.count(Verdict.UNCHECKED)) * 3 < len(values):
                outcome.misfit = False
                return outcome
    return judge_claim(claim)


def _column(claim: Claim, formula: Node, values: Sequence[Node], name: str) -> Outcome:
    world, rows = claim.scope.world, [in_row(formula, row) for row in range(len(values))]
    outcome = judge_entries(rows, [f"{name} {k + 1}" for k in range(len(rows))], claim.sides[-1:], claim.scope)
    origins = CLEAN.union(*(entry.origins for entry in outcome.entries))
    if origins and world.knows(total(formula)):  # the list may be added up without another word
        added = sum((lone(value) or 0 for value in values), Fraction(0))
        outcome.entries.append(Entry(added, added, world.evaluate(total(formula)), origins, written=False))
    return outcome
