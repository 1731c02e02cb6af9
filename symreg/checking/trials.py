"""A statement is judged under each meaning that its names may have, and the one that fits is kept."""

import heapq
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from symreg.checking.claims.claim import Claim
from symreg.checking.claims.lines import switch_to
from symreg.checking.findings import Verdict
from symreg.checking.judging.chain import Chain
from symreg.checking.judging.vectors import judge_entries
from symreg.checking.names.binding import Binder
from symreg.checking.outcome import Outcome
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import Ref
from symreg.checking.values.trees import components, is_numeric
from symreg.reading.spell import spell
from symreg.reading.statements import Statement
from symreg.reading.tree import Name, bare, lone

_TRIALS = 64
_ALWAYS_COMBINED = 2  # steps away from the usual meanings


def tried(scope: Scope, judge: Callable[[], Outcome]) -> Outcome:
    """Judge without keeping the values that were taken as given; accepting the outcome restores them."""
    world = scope.world
    before = dict(world.givens)
    outcome = judge()
    if world.givens != before:
        after = dict(world.givens)
        world.reset(before)
        outcome.effects.insert(0, lambda: world.reset({**world.givens, **after}))
    return outcome


def best(scope: Scope, statement: Statement, judge: Callable[[Binder], Outcome]) -> tuple[Outcome, Binder]:
    """The outcome with the fewest flaws, over the meanings that the statement's names may have.

    Each name is tried in all its meanings. Unusual meanings of several are combined only from the best trial so far.
    """
    defining = any(not is_numeric(tree) for tree in statement.trees[1:])
    found: tuple[tuple[object, ...], Outcome, Binder] | None = None
    queue: list[tuple[int, tuple[tuple[str, int], ...], str]] = [(0, (), "")]
    seen: set[tuple[tuple[str, int], ...]] = set()
    usual: Binder | None = None
    while queue and len(seen) < _TRIALS:
        oddness, picks, varied = heapq.heappop(queue)
        if picks in seen:
            continue
        seen.add(picks)
        binder = Binder(scope, dict(picks), defining)
        outcome = tried(scope, partial(_guarded, scope, statement, judge, binder))
        usual = usual or binder
        binder.unsure |= usual.unsure and outcome.misfit  # no other meaning is surer for fitting no better
        by_nearness = bool(binder.unsettled) or "point" in binder.choices
        rank = (
            (True, outcome.refuted, outcome.gap * (4 if picks and binder.unsettled else 1), len(seen))
            if outcome.misfit and by_nearness
            else outcome.flaws
        )
        if len(set(binder.unsettled.values())) == len(binder.unsettled) and (found is None or rank < found[0]):
            found = rank, outcome, binder
        if found and not any(found[1].flaws):
            break
        promising = oddness < _ALWAYS_COMBINED or found is None or found[1] is outcome
        for choice, count in binder.choices.items():
            if (following := binder.picks.get(choice, 0) + 1) < count and (promising or choice == varied):
                changed = tuple(sorted({**binder.picks, choice: following}.items()))
                heapq.heappush(queue, (sum(index for _, index in changed), changed, choice))
    return (found[1], found[2]) if found else (Outcome(scope), Binder(scope))


def _guarded(scope: Scope, statement: Statement, judge: Callable[[Binder], Outcome], binder: Binder) -> Outcome:
    try:
        return judge(binder)
    except Undecided as failure:
        outcome = Outcome(scope)
        outcome.unchecked(statement.trees[-1], str(failure))
        return outcome


def is_a_guess(scope: Scope, statement: Statement, binder: Binder, outcome: Outcome) -> bool:
    """A name with several meanings does not give any of them a value, since later claims would be held to it."""
    return (
        len(outcome.effects) > 0
        and bool(binder.choices.keys() - binder.lasting.keys())
        and not scope.page.penalised
        and not any(f.true is not None and f.verdict is not Verdict.CORRECT and f.origins for f in outcome.findings)
        and spell(statement.trees[0]) in ("t", "T", "SE", "se", "F", "p", "P")
    )


def unsure(scope: Scope, statement: Statement, quietly: bool = False) -> Outcome:
    """The name fits none of its meanings. Its arithmetic is still checked, and uses of its value are in doubt."""
    claim = Claim(statement, Binder(scope))
    sides = [side for side in claim.sides if is_numeric(side.tree)]
    outcome = Outcome(scope)
    if not sides or lone(sides[0].tree) == 0:
        outcome.unchecked(statement.trees[-1], f"it is not clear what {claim.head} stands for")
        return outcome
    if (parts := components(sides[-1].tree, scope.world)) is not None:
        same_size = [
            side for side in sides if (own := components(side.tree, scope.world)) and len(own[0]) == len(parts[0])
        ]
        outcome = judge_entries(None, [""] * len(parts[0]), same_size, scope)
    else:
        outcome = Chain(scope, None).judge(sides, claim.head)
    head = bare(statement.trees[0])
    value = lone(sides[0].tree) if len(sides) == 1 else None
    plain_given = value is not None and isinstance(head, Name) and (not scope.claimed or value.denominator == 1)
    if not plain_given and not quietly and not outcome.count(Verdict.CARRIED):
        outcome.unchecked(
            sides[0].raw,
            f"it is none of the things that {claim.head if len(claim.head) < 20 else 'it'} usually stands for",
        )
        outcome.effects.insert(
            0, lambda: scope.doubt(e.value for e in outcome.entries if isinstance(e.value, Fraction))
        )
    if isinstance(head, Name) and head.text in ("A", "B") and value is not None:  # an assumed mean
        outcome.effects.append(lambda: scope.names.update({head.text: sides[0].tree}))
    if isinstance(head, Name) and plain_given and head.base not in "yY":
        outcome.effects.append(lambda: scope.mentioned.append(value or Fraction(0)))
    return outcome


def settle(scope: Scope, binder: Binder, outcome: Outcome, statement: Statement) -> None:
    """Keep to the meanings that fitted, for the rest of the exercise."""
    if not outcome.findings and not outcome.entries:
        return
    if binder.penalised and not outcome.misfit and not outcome.assumed and not scope.states:
        scope.adopt(binder.penalised)
    if binder.turned and not outcome.misfit:
        switch_to(binder.turned, scope)
    if not outcome.misfit and (outcome.entries or outcome.count(Verdict.UNCHECKED) < len(outcome.findings)):
        for letter, key in binder.unsettled.items():
            if key.model and len(letter) == 1:
                scope.letters.setdefault(letter, (key.model._replace(penalty=None), key.at))
            elif key.kind == "n":
                scope.names[letter] = Ref(0, 0, key)
    for choice, name in binder.lasting.items():
        picked = binder.picks.get(choice, 0)
        if (
            not outcome.misfit
            and outcome.findings
            and (picked or Claim(statement, Binder(scope)).head.startswith(name.split("_")[0]))
        ):
            scope.conventions[choice] = picked
            if (
                picked
                and choice not in ("loss", "residual")
                and len(name) < 12
                and (label := next((f.label for f in outcome.findings if f.label), ""))
                and label != name
            ):
                scope.note(f"{name} is read as {label}.")
