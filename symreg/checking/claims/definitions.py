"""Names that the author defines: numbers, formulas, objectives and columns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.claims.lines import judge_line
from symreg.checking.findings import Verdict
from symreg.checking.judging.scalars import judge_value
from symreg.checking.judging.vectors import entries_of, entry_names, judge_entries
from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.names.models import (
    derived_column,
    read_penalty,
    recognised_loss,
    variable,
)
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import Column, Key, Ref
from symreg.checking.values.trees import (
    collect,
    column,
    components,
    estimates_in,
    free_columns,
    is_numeric,
    is_objective,
    ref,
    residual,
    squared,
    total,
    unknown_names,
)
from symreg.checking.values.world import agree
from symreg.reading.marks import HAT
from symreg.reading.tree import Name, Node, arguments, bare, is_op, lone, rewrite

if TYPE_CHECKING:
    from symreg.checking.claims.claim import Claim


def judge_definition(claim: "Claim") -> Outcome:
    """A name of the author's own. Its first side defines it, and the rest must equal that."""
    scope, sides = claim.scope, claim.sides[1:]
    name = bare(
        claim.sides[0].tree
        if isinstance(claim.sides[0].tree, Name)
        else arguments(claim.statement.trees[0], "beside")[0]
    )
    assert isinstance(name, Name)
    known = [side for side in sides if not unknown_names(side.tree) and not is_op(side.tree, "unread")]
    if not known and re.fullmatch(vocabulary.LOSS_NAMES, name.base) and scope.page.penalised:
        return Outcome(scope, effects=[lambda: setattr(scope, "open_objective", claim.statement)])
    if not known:
        return _line_in_other_words(claim, name) or Outcome(scope)
    first = known[0].tree
    if name.base.lower() in ("sum", "total") and len(scope.run) > 2 and len(sides) == 1 and lone(first) is not None:
        true = sum((entry.true for entry in scope.run), Fraction(0))
        claim.binder.unsure |= len(scope.run) != scope.world.size
        return judge_value(ref(Key("own", None, "sum"), true), "sum of the lines above", sides, scope)
    if estimates_in(first):  # RSS + λβ² is a function of the coefficients
        first = rewrite(
            first, lambda n: total(squared(residual(scope.model))) if isinstance(n, Ref) and n.key.kind == "sse" else n
        )
    if free_columns(first) and (line := _line_in_other_words(claim, name)) is not None:
        return line
    if free_columns(first):
        return Outcome(scope, effects=[lambda: define_column(name, first, scope)])
    if claim.binder.matrices and (parts := components(known[-1].tree, scope.world)):
        symbolic = not is_numeric(first)
        targets = entries_of(first, scope) if symbolic else None
        names = entry_names(name.text, len(parts[0]), parts[1])
        outcome = judge_entries(
            targets[0] if targets else None, names, known[symbolic:], scope, first if symbolic else None
        )
    elif is_numeric(first):
        outcome = judge_value(None, name.text if len(name.base) < 3 else "", sides, scope, claim.head, claim.strict)
    else:
        strict = claim.strict and not (claim.binder.unsettled and claim.binder.unsure)
        outcome = judge_value(
            first, name.text, [side for side in sides if side is not known[0]], scope, claim.head, strict
        )
    if re.fullmatch(vocabulary.NOT_COVERED, name.base):
        outcome.unchecked(known[0].raw, f"{name.base} is not among the quantities that can be worked out")
    if (
        re.fullmatch(vocabulary.LOSS_NAMES, name.base)
        and is_objective(first)
        and (what := recognised_loss(first, scope))
    ):
        outcome.report(known[0].raw, Verdict.CORRECT, f"this is {what}", name.text)
    if is_numeric(first) or not (scope.world.knows(first) or is_objective(first)):
        trues = [entry.true for entry in outcome.entries if entry.true is not None]
        first = Ref(0, 0, Key("own", None, name.text), trues[-1], name.text) if trues else first
    outcome.effects.append(lambda: _define(claim, name, first))
    return outcome


def is_redefined(claim: "Claim", head: Side, rest: Sequence[Side]) -> bool:
    """The author's own names may be used again: for another number, or by a formula that is not the old one."""
    name = bare(arguments(head.raw, "beside")[0])
    if (
        not isinstance(name, Name)
        or name.text not in claim.scope.own
        or (is_op(head.raw, "beside") and not is_op(arguments(head.raw, "beside")[1], "group", "tuple"))
    ):
        return False
    if isinstance(head.tree, Ref) and head.tree.key.kind == "own":
        return True
    if is_numeric(rest[0].tree) or unknown_names(rest[0].tree) or is_objective(head.tree):
        return False
    try:
        return not agree(head.tree, rest[0].tree, claim.scope.probe(False))
    except Undecided:
        return True


def _define(claim: "Claim", name: Name, tree: Node) -> None:
    scope = claim.scope
    scope.own.add(name.text)
    if (
        scope.page.iterative
        and name.text in ("α", "η", "γ", "lr", "learning_rate")
        and isinstance(getattr(tree, "fixed", None), Fraction)
    ):
        scope.rate = tree.fixed  # type: ignore[attr-defined]
    scope.names[name.text] = tree
    if scope.open_objective and not unknown_names(
        Binder(scope).bind(scope.open_objective.trees[-1])
    ):  # its constants have come
        waiting, scope.open_objective = scope.open_objective, None
        for effect in judge_definition(type(claim)(waiting, Binder(scope))).effects:
            effect()
    if is_objective(tree):
        scope.objective = scope.names[name.base] = tree
        read_penalty(tree, scope)


def _line_in_other_words(claim: "Claim", name: Name) -> Outcome | None:
    """`Sales = 2.4 + 1.8 × Advertising`, where the words are not the table's."""
    tree = claim.sides[-1].tree
    words = unknown_names(tree)
    wordy = len(name.base) > 2 or name.accent == HAT
    if (
        not wordy
        or len({word.base for word in words}) > 1
        or (words and (free_columns(tree) or len(claim.scope.model.terms) != 2))
    ):
        return None
    if words:
        tree = rewrite(tree, lambda node: Column(node.start, node.end, "x") if node in words else node)
    found = collect(tree, variable)
    if not found or () not in found or not all(lone(part) is not None for part in found.values()):
        return None
    outcome = judge_line(column("y"), [replace(claim.sides[-1], tree=tree)], "y", claim.scope, False, claim.strict)
    if outcome and not outcome.count(Verdict.UNCHECKED):
        outcome.effects.append(
            lambda: claim.scope.aliases.update({name.base.lower(): "y", **{w.base.lower(): "x" for w in words}})
        )
    return outcome


def define_column(name: Name, tree: Node, scope: Scope) -> None:
    plain = name.base + name.accent if name.subscript in ("i", "") else name.text
    if estimates_in(tree):
        scope.names[plain] = tree
    else:
        scope.names[plain] = column(variable(bare(tree)) or derived_column(bare(tree), scope, plain + "′"))
