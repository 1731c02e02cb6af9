"""Predictions, the points at which they are made, and intervals."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.data.search import listed
from symreg.checking.judging.chain import Chain
from symreg.checking.judging.vectors import judge_entries
from symreg.checking.names import senses, vocabulary
from symreg.checking.names.lettering import letter_of
from symreg.checking.names.models import (
    response_of,
)
from symreg.checking.outcome import Outcome, Side
from symreg.checking.values.keys import Model
from symreg.checking.values.trees import (
    components,
    estimates_in,
    exact,
    free_columns,
    is_numeric,
    unknown_names,
)
from symreg.checking.wording import brief
from symreg.reading.marks import HAT
from symreg.reading.spell import spell
from symreg.reading.tree import Apply, Name, Node, apply, arguments, bare, is_op, lone, numbers

if TYPE_CHECKING:
    from symreg.checking.claims.claim import Claim


def read_vector_point(claim: "Claim") -> Outcome | None:
    """x = (2, 3), or x₀ = [1, 2, 3]ᵀ with the constant in front."""
    name, nodes, terms = bare(claim.statement.trees[0]), listed(claim.statement.trees[-1]), claim.binder.terms()
    if not isinstance(name, Name) or name.base != "x" or name.accent or not nodes or len(claim.scope.model.terms) < 2:
        return None
    terms = terms if len(nodes) == len(terms) else tuple(filter(None, terms))
    if len(nodes) != len(terms) or len(nodes) == claim.scope.world.size:
        return None
    point = {term[0]: lone(node) or Fraction(0) for term, node in zip(terms, nodes, strict=True) if len(term) == 1}
    return Outcome(
        claim.scope,
        effects=[
            lambda: claim.scope.points.append(point),
            lambda: setattr(claim.scope, "pointed", claim.statement.end),
        ],
    )


def judge_prediction(claim: "Claim") -> Outcome | None:
    """The response or ŷ, equal to numbers."""
    scope, (head, *rest) = claim.scope, claim.sides
    raw, model = bare(head.raw), scope.model
    if is_op(raw, "beside") and any(
        isinstance(n, Name) and letter_of(n) in scope.letters for n in arguments(raw, "beside")[-1].walk()
    ):
        return None
    if isinstance(head.tree, Apply) and head.tree.detail == "at":
        return claim.value(_on_the_original_scale(claim, head.tree.args[0]), "prediction " + spell(head.raw), rest)
    response = response_of(raw, scope) if not (isinstance(raw, Name) and raw.accent not in ("", HAT)) else None
    if (
        response is None
        and isinstance(raw, Name)
        and estimates_in(head.tree)
        and free_columns(head.tree) <= set(model.predictors)
        and free_columns(head.tree)
    ):
        response = model.response
    valued = [side for side in rest if not free_columns(side.tree) and not unknown_names(side.tree)]
    if (
        not valued
        or valued[-1] is not rest[-1]
        or not numbers(rest[-1].tree)
        or is_op(bare(rest[-1].tree), "tuple", "matrix")
    ):
        return None
    models = [
        m
        for m in (model, *reversed(scope.models))
        if m.response == response or (response == "y" and m.response in scope.world.derived)
    ]
    if not models or (response in model.predictors and len(valued) == 1 and lone(valued[0].tree) is not None):
        return None
    model = models[0]
    first = valued[0].tree
    written = [value for node in first.walk() if (value := lone(node)) is not None] if lone(first) is None else []
    options = list(_points(claim, model, written, head))
    chain = Chain(scope, None)
    if not options or (scope.world.size == 0 and not scope.world.knows(options[0][0]) and chain.true is None):
        return claim.arithmetic(valued)
    target, name = options[claim.binder.pick("point", len(options))]
    entries = [entry for number in numbers(first) for entry in scope.ledger.sources(number)]
    multiplied = any(is_op(node, "mul", "beside") for node in first.walk())
    substituted = (
        multiplied
        and len(written) > 2
        and any(entry.label.startswith(("slope", "intercept", "coefficient")) for entry in entries)
    )
    pointed = bool(scope.points) and scope.pointed > 0 and claim.statement.start - scope.pointed < 120
    predicts = (isinstance(raw, Name) and raw.accent == HAT) or bool(vocabulary.PREDICTS.search(claim.statement.lead))
    claim.binder.unsure |= not (substituted or (predicts and (pointed or _recently_mentioned(claim))))
    return claim.value(target, name, valued)


def _recently_mentioned(claim: "Claim") -> bool:
    return (
        bool(re.search(r"\d", claim.statement.lead))
        and "=" not in claim.statement.lead
        and bool(re.search(r"\bx\b", claim.statement.lead))
    )


def _points(claim: "Claim", model: Model, written: list[Fraction], head: Side) -> Iterator[tuple[Node, str]]:
    scope = claim.scope
    seen: set[object] = set()
    if not free_columns(head.tree) and estimates_in(head.tree):  # ŷ₇
        yield head.tree, spell(head.raw)
    for point in senses.points(scope, written, model):
        if (at := tuple(point.items())) not in seen and len(seen) < 60:
            seen.add(at)
            tree = senses.prediction(model, point, scope, -1)
            linear = scope.model.logistic and getattr(bare(head.raw), "base", "") in ("z", "η", "logit")
            tree = tree.args[0] if linear and isinstance(tree, Apply) else tree
            place = ", ".join(f"{name} = {brief(value)}" for name, value in point.items())
            yield (
                (tree if response_of(head.raw, scope) in scope.world.derived else _on_the_original_scale(claim, tree)),
                f"prediction at {place}",
            )


def _on_the_original_scale(claim: "Claim", tree: Node) -> Node:
    logged = claim.scope.world.derived.get(claim.scope.model.response)
    if isinstance(logged, Apply) and logged.op in ("ln", "log10"):
        return apply("exp", tree) if logged.op == "ln" else apply("pow", exact(10), tree)
    return tree


def is_interval(claim: "Claim") -> bool:
    last = bare(claim.sides[-1].tree)
    pair = isinstance(last, Apply) and last.op == "tuple" and len(last.args) == 2 and all(map(is_numeric, last.args))
    words = claim.statement.lead[-90:] + " " + spell(claim.statement.trees[0]) + claim.statement.trail[:40]
    return pair and bool(
        re.search(r"(?i:interval|confiden|limits)|\b[CP]\.?I\b|\b[CP]I_", words)
        or getattr(last, "detail", "") == "interval"
        or claim.sides[-1].relation == "∈"
    )


def judge_interval(claim: "Claim") -> Outcome:
    scope = claim.scope
    sides = [
        side
        for side in claim.sides
        if (parts := components(side.tree, scope.world)) and len(parts[0]) == 2 and not unknown_names(side.tree)
    ]
    ends = components(sides[-1].tree, scope.world) if sides and numbers(sides[-1].tree) else None
    if not ends or not scope.world.knows(ends[0][0]):
        return Outcome(scope)
    options = [each for each in senses.intervals(scope) if all(map(scope.world.knows, each[:3]))]
    words = claim.statement.lead[-60:] + " " + spell(claim.statement.trees[0])
    if re.search(r"(?i:prediction interval)|\bP\.?I\b", words) and not re.search(
        r"(?i:confiden|mean)|\bC\.?I\b", words
    ):
        options = [each for each in options if "mean response" not in each[3]]
    sides = [
        side
        for side in sides
        if is_numeric(side.tree) or side is sides[-1] or any(n.value > 2 for n in numbers(side.tree) if n.end)
    ]
    options = _centred_within(options, ends[0], claim) or options
    if not options:
        return judge_entries(None, ["lower limit", "upper limit"], sides, scope)
    centre, multiplier, error, name = options[claim.binder.pick("interval", len(options))]
    claim.binder.unsure = True
    return judge_entries(
        senses.interval_ends(centre, multiplier, error),
        [f"lower {name}", f"upper {name}"],
        sides,
        scope,
        strict=claim.strict,
    )


def _centred_within(options: list[senses.Interval], ends: list[Node], claim: "Claim") -> list[senses.Interval]:
    """The intervals whose centre, as it is or as the author has it, lies between the written ends."""
    world, appraiser = claim.scope.world, claim.scope.appraiser()
    values = [world.evaluate(end) for end in ends if world.knows(end)]
    if not all(isinstance(value, Fraction) for value in values):
        return []
    low, high = min(values), max(values)
    centres = {each[0] for each in options}
    within = {centre for centre in centres if any(low <= o.value <= high for o in appraiser.appraise(centre).options)}
    return [each for each in options if each[0] in within]
