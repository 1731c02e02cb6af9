"""Claims that have a value in every row: fitted equations, new columns, and identities such as e = y − ŷ."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symreg.checking.claims.definitions import define_column
from symreg.checking.claims.lines import judge_line
from symreg.checking.findings import Verdict
from symreg.checking.judging import givens
from symreg.checking.judging.scalars import judge_value
from symreg.checking.names.binding import Binder
from symreg.checking.names.calls import called
from symreg.checking.names.models import (
    response_of,
    variable,
    with_log_columns,
)
from symreg.checking.outcome import Outcome
from symreg.checking.values.keys import Ref
from symreg.checking.values.trees import (
    column,
    estimates_in,
    fitted,
    free_columns,
    in_row,
    unknown_names,
)
from symreg.reading.spell import spell
from symreg.reading.tree import Name, Node, bare, is_op, lone, numbers, rewrite

if TYPE_CHECKING:
    from symreg.checking.claims.claim import Claim


_TRIED = re.compile(r"(?i)\b(?:try|trial|guess\w*|by eye|candidate|arbitrary|another|other line)\b")
_LINE_WORDS = re.compile(r"(?i)regress|fit|line|equation|least|model|trend|gerade|recta")


def judge_over_the_rows(claim: "Claim") -> Outcome:
    """A fitted equation, a value of x, a new column, or an identity that holds in every row."""
    scope, (head, *rest) = claim.scope, claim.sides
    response = response_of(head.raw, scope)
    numeric = [
        side
        for side in rest
        if not unknown_names(side.tree)
        and free_columns(side.tree)
        and not any(isinstance(n, Ref) for n in side.tree.walk())
    ]
    if variable(bare(head.tree)) and not free_columns(rest[-1].tree):
        value = lone(rest[-1].tree)
        outcome = claim.arithmetic(rest)
        return outcome.absorb(claim.point(bare(head.tree).name, value)) if value is not None else outcome  # type: ignore[attr-defined]
    if (
        not any(free_columns(side.tree) for side in rest)
        and not unknown_names(head.tree)
        and (scope.world.size or len(rest) > 1)
    ):  # in a row that it does not name
        valued = [side for side in rest if not unknown_names(side.tree)]
        if not scope.world.size or not valued or scope.world.size > 40 or is_op(bare(rest[-1].tree), "tuple"):
            return claim.arithmetic(rest)
        at = scope.points[-1] if scope.points and claim.statement.start - scope.pointed < 120 else {}
        named = [
            k
            for k in range(scope.world.size)
            if at and all(scope.world.columns.get(n, [v] * (k + 1))[k] == v for n, v in at.items())
        ]
        rows = named or range(scope.world.size)
        claim.binder.unsure |= not named
        return claim.value(in_row(head.tree, rows[claim.binder.pick("row", len(rows))]), spell(head.raw), valued)
    if len(rest) > 1 and not free_columns(rest[-1].tree) and numbers(rest[-1].tree):
        return claim.arithmetic([side for side in rest if not free_columns(side.tree)])
    if (
        not scope.world.size
        and len(rest) == 1
        and variable(bare(head.tree)) is None
        and (given := givens.line_given(head.tree, rest[0].tree, scope))
    ):
        return Outcome(scope, effects=[given])
    name = bare(head.raw)
    if (
        isinstance(name, Name)
        and numeric
        and name.base in "XYuvUV" + "xy"
        and not name.accent
        and _defines_column(claim, name, numeric[0].tree)
    ):
        return Outcome(scope, effects=[lambda: define_column(name, numeric[0].tree, scope)])
    left = column(response) if response else with_log_columns(head.tree, scope)
    if numeric and len(free_columns(left)) == 1:
        sure = bool(_LINE_WORDS.search(claim.statement.lead) or scope.claimed) and claim.strict
        line = judge_line(
            left,
            numeric,
            next(iter(free_columns(left))),
            scope,
            sure and any(key.kind == "estimate" for key in scope.claimed),
            claim.strict and not _TRIED.search(claim.statement.lead[-60:] + claim.statement.trail[:40]),
        )
        if line is not None:
            return line
    if any(unknown_names(side.tree) for side in claim.sides):
        return Outcome(scope)
    if response and not (isinstance(name, Name) and name.accent):
        head = replace(head, tree=called(claim.binder, Name(0, 0, "f"), [Name(0, 0, "x")], False) or head.tree)
    elif free_columns(head.tree) == {scope.model.response} or free_columns(head.tree) == {"x"}:
        head = replace(head, tree=_with_fitted(head.tree, rest[0].tree, claim.binder))
    outcome = judge_value(head.tree, "", rest, scope, strict=False)
    return (
        outcome if not outcome.count(Verdict.UNCHECKED) or any(numbers(side.tree) for side in rest) else Outcome(scope)
    )


def _defines_column(claim: "Claim", name: Name, tree: Node) -> bool:
    own = claim.binder.column_named(name.base)
    logged = (
        any(is_op(node, "ln", "log10") for node in tree.walk()) and len(free_columns(tree)) == 1 and not numbers(tree)
    )
    return logged or (free_columns(tree) == {own} and name.base.swapcase() in claim.scope.page.names)


def _with_fitted(head: Node, right: Node, binder: Binder) -> Node:
    """In y − ȳ = b(x − x̄) the y is the fitted one."""
    name = next(iter(free_columns(head)))
    models = [key.model for key in estimates_in(right) if key.model and key.model.response == name]
    if not models or name in free_columns(right):
        return head
    return rewrite(head, lambda node: fitted(models[0]) if variable(node) == name else node)
