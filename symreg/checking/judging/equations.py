"""Equations in the coefficients: each must hold at the true solution, or follow from the author's earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from symreg.checking.findings import Verdict
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Equation, Scope
from symreg.checking.values.arithmetic import Undecided, same
from symreg.checking.values.keys import Key, Ref
from symreg.checking.values.ledger import CLEAN, Origin, Origins
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import components, estimates_in, minus
from symreg.checking.values.world import World, agree
from symreg.checking.values.worth import Option
from symreg.checking.wording import brief
from symreg.fitting import solvers
from symreg.reading.tree import Node, Number, numbers, rewrite

Point = dict[Key, Fraction]
_LOOK_BACK = 8


def at_point(tree: Node, point: Point) -> Node:
    """With the coefficients as plain numbers, which have no other candidates."""

    def fixed(node: Node) -> Node:
        return Number(node.start, node.end, point[node.key]) if isinstance(node, Ref) and node.key in point else node

    return rewrite(tree, fixed)


def linear_form(difference: Node, world: World, origins: Origins = CLEAN, symbolic: bool = False) -> Equation | None:
    keys = estimates_in(difference)
    zero = dict.fromkeys(keys, Fraction(0))
    try:
        constant = world.evaluate(at_point(difference, zero))
        weights = {key: world.evaluate(at_point(difference, zero | {key: Fraction(1)})) - constant for key in keys}
        elsewhere = {key: Fraction(2 * k + 3) for k, key in enumerate(keys)}
        if same(
            world.evaluate(at_point(difference, elsewhere)), constant + sum(weights[k] * elsewhere[k] for k in keys)
        ):
            return Equation({key: weight for key, weight in weights.items() if weight}, constant, origins, symbolic)
    except (Undecided, TypeError):
        pass
    return None


def _points(equations: Sequence[Equation], world: World) -> Iterator[tuple[Point, Origins]]:
    """The solution of each few of the author's latest equations; unknowns left open take their true values."""
    recent = equations[: -_LOOK_BACK - 1 : -1]
    unknowns = list(dict.fromkeys(key for equation in recent for key in equation.weights))
    if not all(world.knows(Ref(0, 0, key)) for key in unknowns):
        return
    true = {key: world.value(key) for key in unknowns}
    off = [e for e in recent if not same(-e.constant, sum((w * true[k] for k, w in e.weights.items()), Fraction(0)))]
    first = [equations[: len(unknowns)]] if len(equations) > _LOOK_BACK else []
    for chosen in (
        *(c for size in range(1, min(len(unknowns), 3) + 1) for c in combinations(recent, size)),
        *first,
        recent[: len(unknowns)],
    ):
        if not any(equation in off for equation in chosen) and chosen not in first:
            continue
        involved = list(dict.fromkeys(key for equation in chosen for key in equation.weights if key in true))
        if len(involved) < len(chosen) or any(key not in true for equation in chosen for key in equation.weights):
            continue
        pivots, rest = involved[: len(chosen)], involved[len(chosen) :]
        rows = [[Fraction(e.weights.get(key, 0)) for key in pivots] for e in chosen]
        sides = [Fraction(-e.constant - sum(e.weights.get(key, 0) * true[key] for key in rest)) for e in chosen]
        if solution := solvers.solve(rows, sides):
            settled = dict(zip(pivots, solution, strict=True))
            yield (
                (settled if not rest else true | settled | {Key("open"): Fraction(1)}),
                CLEAN.union(*(e.origins for e in chosen)),
            )


def solutions(target: Node, scope: Scope) -> list[Option]:
    """What a coefficient comes to by the author's own equations."""
    if not isinstance(target, Ref) or target.key.kind != "estimate":
        return []
    points = _points([e for e in scope.equations if not e.symbolic], scope.world)
    return [
        Option(point[target.key], origins)
        for point, origins in points
        if target.key in point and Key("open") not in point
    ]


def wrong_before(left: Node, right: Node, scope: Scope, free: bool, misshapen: bool) -> Origins:
    """The earlier slips from which a false formula or equation follows."""
    probe = scope.probe(free)
    for target, formula, origins in reversed(scope.wrong_formulas[-6:]):
        try:
            if agree(target, left, probe) and agree(formula, right, probe):
                return origins
        except Undecided:
            if misshapen:  # one ill-formed line after another cannot be compared with it
                return frozenset(origin._replace(sure=False) for origin in origins)
    if misshapen:
        return CLEAN
    if free:  # a wrong derivative that comes from a wrong objective, or a wrong step that comes from a wrong derivative
        return CLEAN
    probe = scope.probe(False)
    for point, origins in _points([e for e in scope.equations if e.symbolic], probe):
        if origins and agree(at_point(left, point), at_point(right, point), probe):
            return origins
    for target, formula, origins in reversed(scope.wrong_formulas[-6:]):
        if (isinstance(target, Ref) or not estimates_in(target)) and _holds_with(left, right, target, formula, probe):
            return origins
    return CLEAN


def _holds_with(left: Node, right: Node, target: Node, formula: Node, probe: World) -> bool:
    """Whether an equation holds once the earlier wrong formula is put in the place of what it was a formula for."""
    try:
        true = probe.evaluate(target)

        def swapped(node: Node) -> Node:
            return (
                formula
                if probe.knows(node) and not isinstance(node, Number) and same(probe.evaluate(node), true)
                else node
            )

        variants = [(rewrite(left, swapped), right), (left, rewrite(right, swapped))]
        undone = rewrite(
            right, lambda n: target if probe.knows(n) and same(probe.evaluate(n), probe.evaluate(formula)) else n
        )
        return any(agree(a, b, probe) for a, b in (*variants, (left, undone)))
    except Undecided:
        return False


def keep_wrong(left: Node, right: Node, origins: Origins, scope: Scope, free: bool) -> None:
    scope.wrong_formulas.append((left, right, origins))
    keep_symbolic(right if free else minus(left, right), origins, scope)


def keep_symbolic(difference: Node, origins: Origins, scope: Scope) -> None:
    """A symbolic equation, as it stands on the probe's data, for judging what is later derived from it."""
    probe = scope.probe(False)
    entries = components(difference, probe) if estimates_in(difference) else None
    for tree in entries[0] if entries else [difference]:
        if (equation := linear_form(tree, probe, origins, symbolic=True)) and equation.weights:
            scope.equations.append(equation)


def keep_tidied(equation: Equation, scope: Scope) -> None:
    """The last equation again, with one side worked out; it rests on whatever that one did."""
    scope.equations.append(
        equation._replace(origins=equation.origins.union(*(e.origins for e in scope.equations[-1:])))
    )


def keep_value(key: Key, value: Fraction, origins: Origins, scope: Scope) -> None:
    if scope.equations:
        scope.equations.append(Equation({key: Fraction(1)}, -value, origins))


def judge_equation(left: Side, right: Side, scope: Scope) -> Outcome:
    """An equation with numbers for its coefficients, such as 31 = 5a + 15b."""
    outcome, world = Outcome(scope), scope.world
    difference, whole = (
        minus(left.tree, right.tree),
        replace(minus(left.raw, right.raw), start=left.raw.start, end=right.raw.end),
    )
    keys = estimates_in(difference)
    form = linear_form(difference, world)
    written = Number(whole.start, whole.end, Fraction(0), text="this equation")
    if form is None or not all(world.knows(Ref(0, 0, key)) for key in keys):
        if form is None or world.size:
            outcome.unchecked(written, "its solution cannot be worked out from what the page gives")
        else:
            outcome.effects.append(lambda: _take_as_given(form, scope))
        return outcome
    true = {key: world.value(key) for key in keys}
    appraiser = scope.appraiser()
    link = Written(at_point(difference, true), "=", appraiser)
    zero, origins = [Option(Fraction(0))], CLEAN

    def leeway(written: Written) -> Fraction:
        return appraiser.leeway(written.tree, lambda n: n.unit * Fraction(11, 20) if n.decimal else Fraction(0))

    found = link.match(zero, healing=True)
    if (found is None or found.origins) and abs(link.value) <= leeway(link):
        found = zero[0]
    if found is None:
        for point, behind in _points([e for e in scope.equations if not e.symbolic], world):
            other = Written(at_point(difference, true | point), "=", appraiser)
            if other.match(zero) or abs(other.value) <= leeway(other):
                found = min(found or Option(0, behind), Option(0, behind), key=lambda option: len(option.origins))
    found = found or link.near(zero, leeway(link), healing=True)
    solution = ", ".join(f"{Ref(0, 0, key)} {brief(value)}" for key, value in true.items())
    if found is None and any(
        n.value in scope.unvouched and not scope.ledger.vouches_for(n) for n in numbers(difference) if n.significant > 1
    ):
        outcome.unchecked(written, "it uses a number from a line that was not understood")
        origins = frozenset({Origin(whole.start, whole.end, sure=False)})
    elif found is None and any(e.origins for e in scope.equations) and _has_new_decimals(link):
        outcome.unchecked(written, "its numbers may come from wrong values by working that is not shown")
        origins = frozenset({Origin(whole.start, whole.end, sure=False)})
    elif found is None:
        sides = [brief(world.evaluate(at_point(side.tree, true))) for side in (left, right)]
        message = f"this does not hold at the true solution ({solution}): its sides come to {sides[0]} and {sides[1]}"
        outcome.misfits[outcome.report(written, Verdict.SLIP, message, "normal equation")] = Fraction(1), False
        outcome.misfit = True
        origins = frozenset({Origin(whole.start, whole.end)})
    elif origins := CLEAN if same(link.value, Fraction(0)) else found.origins:
        outcome.carried(written, origins, "equation")
    else:
        verdict = Verdict.CORRECT if same(link.value, Fraction(0)) else Verdict.ROUNDED
        outcome.report(written, verdict, f"it holds at the true solution ({solution})", "equation")
        outcome.confirmed.add(f"equation at {whole.start}")
    outcome.parts = appraiser.subexpressions(link.tree)
    outcome.effects.append(lambda: scope.equations.append(form._replace(origins=origins)))
    return outcome


def _has_new_decimals(link: Written) -> bool:
    return sum(number.decimal and number in link.appraiser.unexplained for number in numbers(link.tree)) > 1


def _take_as_given(equation: Equation, scope: Scope) -> None:
    """With no data, the first equations that settle the coefficients are the problem itself."""
    scope.equations.append(equation)
    system = [each for each in scope.equations if not each.symbolic]
    keys = list(dict.fromkeys(key for each in system for key in each.weights))
    rows = [[Fraction(each.weights.get(key, 0)) for key in keys] for each in system[: len(keys)]]
    if len(rows) == len(keys) and (
        solution := solvers.solve(rows, [Fraction(-each.constant) for each in system[: len(keys)]])
    ):
        for key, value in zip(keys, solution, strict=True):
            scope.world.give(key, value)
