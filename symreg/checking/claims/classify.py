"""What kind of claim a statement makes, which decides how it is judged."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symreg.checking.claims import prose
from symreg.checking.claims.definitions import is_redefined, judge_definition
from symreg.checking.claims.iteration import judge_derivative
from symreg.checking.claims.phrases import named_in_words
from symreg.checking.claims.predictions import is_interval, judge_interval, judge_prediction, read_vector_point
from symreg.checking.claims.rows import judge_over_the_rows
from symreg.checking.claims.systems import is_equation, judge_equations, judge_matrices
from symreg.checking.findings import Verdict
from symreg.checking.judging.proofs import identity
from symreg.checking.outcome import Outcome
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import Ref
from symreg.checking.values.trees import (
    estimates_in,
    free_columns,
    is_numeric,
    unknown_names,
)
from symreg.reading.tree import Name, Number, arguments, bare, is_op, lone

if TYPE_CHECKING:
    from symreg.checking.claims.claim import Claim


def judge_claim(claim: "Claim") -> Outcome:
    outcome = _by_kind(claim)
    if outcome.identified and _takes_errors_for_residuals(claim):
        outcome.findings = [finding for finding in outcome.findings if finding.verdict is not Verdict.CORRECT]
        outcome.caveat(claim.sides[-1].raw, "it holds if ε is the residual, but ε may be the model's error", "")
    if claim.repair and outcome.findings:
        outcome.report(claim.sides[0].raw, Verdict.NOTATION, claim.repair)
    return outcome


def _takes_errors_for_residuals(claim: "Claim") -> bool:
    """Where estimates wear hats, a bare ε need not obey the normal equations, so no proof may lean on them."""
    names = (node for tree in claim.statement.trees for node in tree.walk() if isinstance(node, Name))
    if not (claim.scope.page.hatted and any(name.base == "ε" and not name.accent for name in names)):
        return False
    head, *rest = (side.tree for side in claim.sides)
    if isinstance(head, Ref) and head.key.kind == "sse":
        return False
    try:
        return any(identity(head, tree, claim.scope) and not identity(head, tree, claim.scope, True) for tree in rest)
    except Undecided:
        return False


def _by_kind(claim: "Claim") -> Outcome:
    scope, sides = claim.scope, claim.sides
    named = named_in_words(claim.statement, sides, claim.binder)
    if named is not None:
        return claim.value(*named)
    if any(is_op(node, "pm") for side in sides for node in side.tree.walk()) or is_interval(claim):
        return judge_interval(claim)
    if len(sides) < 2:
        return Outcome(scope)
    head, rest = sides[0], sides[1:]
    if any(is_op(node, "derivative") for node in head.tree.walk()):
        return judge_derivative(claim)
    if (predicted := judge_prediction(claim)) is not None:
        return predicted
    first, *after = arguments(head.raw, "beside")
    if (
        after
        and isinstance(first, Number)
        and getattr(after[0], "spaced", False)
        and re.search(r"[a-z] $", claim.statement.lead)
        and len(getattr(after[0], "base", "")) > 1
    ):
        return claim.arithmetic(rest).absorb(prose.table_entry(rest[-1].raw, scope))  # "with 18 df = 1.734"
    if is_op(head.raw, "tuple") and re.search(r"\b[tF]\W?(?:crit|tab)\w*\W*$", claim.statement.lead):
        return prose.table_entry(rest[-1].raw, scope)  # "F crit (0.05, 2, 35) = 3.27"
    if (located := read_vector_point(claim)) is not None:
        return located
    if is_redefined(claim, head, rest):
        return judge_definition(claim)
    if isinstance(bare(head.tree), Name) or (
        unknown_names(head.tree)
        and isinstance(bare(arguments(head.raw, "beside")[0]), Name)
        and is_op(arguments(head.raw, "beside")[-1], "group", "tuple")
    ):
        return judge_definition(claim)
    if any(free_columns(side.tree) for side in sides if side is head or not unknown_names(side.tree)):
        return judge_over_the_rows(claim)
    has_entries = claim.binder.matrices or is_op(bare(rest[-1].tree), "tuple")
    if has_entries and (entrywise := judge_matrices(claim)) is not None:
        return entrywise
    if is_equation(claim):
        return judge_equations(claim)
    if lone(head.tree) == 0 and estimates_in(rest[0].tree):
        return claim.value(rest[0].tree, "", [replace(head, raw=rest[0].raw), *rest[1:]])
    if is_numeric(head.tree) and len(sides) == 2 and not is_numeric(rest[0].tree) and not unknown_names(rest[0].tree):
        head, rest = rest[0], [head]
    if len(rest) == 1 and isinstance(head.raw, Number) and head.raw.percent and lone(rest[0].raw):
        return claim.arithmetic(sides).absorb(prose.table_entry(rest[0].raw, scope))  # "at 5% = 3.23"
    if is_numeric(head.tree) or unknown_names(head.tree) or is_op(head.tree, "unread"):
        return claim.arithmetic(sides)
    return claim.value(head.tree, claim.name_of(head), rest)
