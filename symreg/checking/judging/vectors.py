"""Matrices, lists and intervals, judged entry by entry."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.checking.findings import Finding, Verdict
from symreg.checking.judging import equations
from symreg.checking.judging.scalars import judge_value
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Matrix
from symreg.checking.values.keys import N, Ref, Term, coefficient, in_order, statistic
from symreg.checking.values.ledger import CLEAN, Entry
from symreg.checking.values.trees import components, estimates_in, is_numeric, plus, ref, times
from symreg.reading.tree import Apply, Node, apply, arguments, bare, is_op, lone


def entries_of(target: Node, scope: Scope) -> tuple[list[Node], int] | None:
    """The entries of XᵀX and Xᵀy are sums, which a page without data can give one by one."""
    target = bare(target)
    if (
        isinstance(target, Ref)
        and target.key.kind in ("gram", "moment")
        and target.key.model
        and not target.key.model.weights
    ):
        terms: tuple[Term, ...] = target.key.at
        others = terms if target.key.kind == "gram" else ((target.key.model.response,),)
        return [ref(statistic("sum", *a, *b)) for a in terms for b in others], len(others)
    return components(target, scope.world)


def judge_entries(
    targets: Sequence[Node] | None,
    names: Sequence[str],
    sides: Sequence[Side],
    scope: Scope,
    whole: Node | None = None,
    strict: bool = True,
) -> Outcome:
    """`whole` is the target as one matrix, so that later lines can be judged on the author's version of it."""
    outcome = Outcome(scope)
    split = []
    for side in sides:
        parts = components(side.tree, scope.world)
        formula = whole is not None and not any(
            is_op(node, "matrix", "tuple") and not estimates_in(node) for node in side.tree.walk()
        )
        if formula:
            outcome.absorb(judge_value(whole, names[0].split(" of ", 1)[-1], [side], scope, strict=strict))
        elif parts and len(parts[0]) == len(names) == len(targets or names):
            split.append((side, parts[0]))
        else:
            outcome.unchecked(side.raw, "it does not have the entries that are expected here")
    if not split:
        return outcome
    results = []
    for k, name in enumerate(names):
        links = [Side(_inside(entries[k], side), _inside(entries[k], side), side.relation) for side, entries in split]
        results.append(judge_value(targets[k] if targets else None, name, links, scope, strict=strict))
        outcome.absorb(results[-1])
    _merge_passes(outcome)
    last = [next((entry for entry in reversed(result.entries) if entry.true is not None), None) for result in results]
    shape = components(split[-1][0].tree, scope.world)
    if shape and all(entry and isinstance(entry.value, Fraction) for entry in last):
        rows = [[entry for entry in last[k : k + shape[1]] if entry] for k in range(0, len(last), shape[1])]
        value, unrounded, true = (
            Matrix.of((getattr(e, field) for e in row) for row in rows) for field in ("value", "unrounded", "true")
        )
        outcome.effects += [lambda: scope.squares.append(true)] * (true.shape[0] == true.shape[1])
        outcome.entries.append(Entry(value, unrounded, true, CLEAN.union(*(entry.origins for entry in last if entry))))
    return outcome


def _inside(entry: Node, side: Side) -> Node:
    return (
        entry
        if side.raw.start <= entry.start < entry.end <= side.raw.end
        else replace(entry, start=side.raw.start, end=side.raw.end)
    )


def _merge_passes(outcome: Outcome) -> None:
    """Entries that share a span, as those of a product do, need only one finding if they agree."""
    kept: dict[object, Finding] = {}
    for finding in outcome.findings:
        kept.setdefault(
            (finding.span, finding.verdict, finding.message if finding.verdict is Verdict.SLIP else ""), finding
        )
    outcome.findings = sorted(kept.values(), key=lambda finding: finding.span)


def entry_names(label: str, count: int, width: int) -> list[str]:
    places = [f"{k + 1}" if width in (1, count) else f"({k // width + 1}, {k % width + 1})" for k in range(count)]
    return [f"entry {place} of {label}" if label else f"entry {place}" for place in places]


def judge_system(left: Side, right: Side, scope: Scope) -> Outcome | None:
    """A matrix times the vector of coefficients, equal to a vector: one equation a row."""
    rows = [components(side.tree, scope.world) for side in (left, right)]
    if not rows[0] or not rows[1] or len(rows[0][0]) != len(rows[1][0]):
        return None
    outcome = Outcome(scope)
    for pair in zip(rows[0][0], rows[1][0], strict=True):
        a, b = (Side.of(_inside(tree, side)) for tree, side in zip(pair, (left, right), strict=True))
        numeric = all(
            is_numeric(equations.at_point(tree, dict.fromkeys(estimates_in(tree), Fraction(0)))) for tree in pair
        )
        span = replace(b, raw=replace(b.raw, start=min(a.raw.start, b.raw.start)))
        outcome.absorb(equations.judge_equation(a, b, scope) if numeric else judge_value(a.tree, "", [span], scope))
    _merge_passes(outcome)
    return outcome


def augmented_rows(tree: Node, scope: Scope) -> Outcome | None:
    """A matrix on its own, one column wider than there are coefficients, is a system being reduced."""
    terms = scope.order if set(scope.order) == set(scope.model.terms) else scope.model.terms
    rows = [arguments(row, "tuple") for row in arguments(tree, "matrix")] if is_op(tree, "matrix") else []
    if (
        not rows
        or len(rows) > len(terms)
        or any(len(row) != len(terms) + 1 or not all(map(is_numeric, row)) for row in rows)
    ):
        return None
    outcome = Outcome(scope)
    for *weights, total in rows:
        left = plus(*(times(w, ref(coefficient(scope.model, term))) for w, term in zip(weights, terms, strict=True)))
        outcome.absorb(equations.judge_equation(Side.of(left), Side.of(total), scope))
    return outcome if scope.equations or outcome.count(Verdict.SLIP) < len(rows) else None


def give_inverse(target: Node, written: Node, scope: Scope) -> bool:
    """A given (XᵀX)⁻¹ gives XᵀX."""
    base = (
        bare(target.args[0])
        if isinstance(target, Apply) and target.op == "pow" and lone(target.args[1]) == -1
        else None
    )
    sums = entries_of(base, scope) if isinstance(base, Ref) and base.key.kind == "gram" else None
    if not sums or scope.world.knows(target) or not scope.world.knows(inverse := apply("inv", written)):
        return False
    for entry, value in zip(sums[0], getattr(scope.world.evaluate(inverse), "entries", ()), strict=False):
        if isinstance(entry, Ref) and not scope.world.knows(entry):
            scope.world.give(entry.key, value)
    return True


def size_model(tree: Node, scope: Scope) -> None:
    """With no data, a given XᵀX says how many coefficients there are."""
    tree = next((node for node in tree.walk() if is_op(node, "matrix")), tree)
    unsettled = not scope.letters and not scope.models and not set(scope.world.givens) - {N}
    if isinstance(tree, Apply) and tree.op == "matrix" and (len(tree.args) != len(scope.model.terms) or unsettled):
        intercept = any(f"{letter}_0" in scope.page.names for letter in "βθwb") or not (
            scope.page.penalised or scope.page.centred
        )
        count = len(tree.args) - intercept
        names = [("x",)] if count == 1 else [(f"x{j}",) for j in range(1, min(count, 8) + 1)]
        scope.adopt(scope.model._replace(terms=in_order([*names, *[()] * intercept])))
