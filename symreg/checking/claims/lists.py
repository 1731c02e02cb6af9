"""A list with one value for each row of the data is a working column."""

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
from symreg.checking.values.trees import free_columns, in_row, unknown_names
from symreg.reading.statements import Statement


def judge_statement(scope: Scope, statement: Statement, binder: Binder) -> Outcome:
    claim = Claim(statement, binder)
    head, values = claim.sides[0].tree, listed(statement.trees[-1])
    if (
        values
        and len(values) == scope.world.size
        and free_columns(head)
        and not unknown_names(head)
        and len(claim.sides) > 1
    ):
        rows = [in_row(head, row) for row in range(len(values))]  # a working column, written as a list
        binder.unsure |= isinstance(head, Column)
        return judge_entries(rows, [f"{claim.head} in row {k + 1}" for k in range(len(rows))], claim.sides[-1:], scope)
    if values and len(values) == scope.world.size > 2 and (len(claim.sides) == 1 or unknown_names(head)):
        for formula in filter(lambda tree: scope.world.knows(in_row(tree, 0)), senses.usual_columns(scope)):
            rows = [in_row(formula, row) for row in range(len(values))]
            outcome = judge_entries(
                rows, [f"the value for row {k + 1}" for k in range(len(rows))], claim.sides[-1:], scope
            )
            if (outcome.count(Verdict.SLIP) + outcome.count(Verdict.UNCHECKED)) * 3 < len(values):
                outcome.misfit = False
                return outcome
    return judge_claim(claim)
