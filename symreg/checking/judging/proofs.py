"""Formulas judged for every n: tried on made-up data, which refutes a false one, and then handed to the prover."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Misshapen, Undecided
from symreg.checking.values.keys import Column, Model, N, Ref
from symreg.checking.values.trees import estimates_in, exact, minus, ref, squared
from symreg.checking.values.world import Probe, agree
from symreg.checking.wording import brief, shown
from symreg.reading.tree import Apply, Node, Number, is_op, numbers, rewrite

_PROOFS: dict[object, bool] = {}


@dataclass(frozen=True)
class Holds:
    """Two formulas agree on made-up data, under a condition if one is named. `proved` is the prover's word."""

    proved: bool
    condition: str = ""


def identity(a: Node, b: Node, scope: Scope, free: bool = False) -> Holds | None:
    """None if the formulas differ. `free` asks for an identity in the coefficients, and not only at their fit."""
    free = free or scope.model.logistic or bool(scope.states)
    if scope.penalised and scope.penalised.penalty and scope.penalised.penalty.l1 and estimates_in(minus(a, b)):
        cases = [sign for sign in (1, -1) if agree(a, b, Probe(scope.world, free=free, sign=sign))]
        if len(cases) == 1 or (cases and not _proved(a, b, scope, free)):
            proved = all(_proved(a, b, scope, free, sign=sign) for sign in cases)
            return Holds(proved, "the coefficient is " + {1: "positive", -1: "negative", 0: "not 0"}[sum(cases)])
    if agree(a, b, scope.probe(free)):
        return Holds(_proved(a, b, scope, free))
    for n in _sizes(a, b, scope):
        left, right = (_with_n(tree, n) for tree in (a, b))
        if agree(left, right, scope.probe(free)):
            return Holds(_proved(left, right, scope, free), f"n = {n}")
    if (
        isinstance(a, Ref)
        and a.key.kind == "r"
        and is_op(b, "sqrt")
        and agree(squared(a), squared(b), scope.probe(free))
    ):
        return Holds(_proved(squared(a), squared(b), scope, free), "the root takes the sign of the slope")
    if scope.page.centred and not scope.world.size and estimates_in(minus(a, b)):
        for centred in (scope.model.predictors, (*scope.model.predictors, scope.model.response)):
            if agree(a, b, Probe(scope.world, free=free, centred=centred)):
                return Holds(_proved(a, b, scope, free, centred), " and ".join(f"Σ{name} = 0" for name in centred))
    return None


def is_always(a: Node, b: Node, scope: Scope) -> bool:
    """Whether two trees agree on made-up data, as Σ(x − x̄) and 0 do."""
    try:
        return agree(a, b, scope.probe(False))
    except Undecided:
        return False


def _sizes(a: Node, b: Node, scope: Scope) -> list[Fraction]:
    written = {number.value for tree in (a, b) for number in numbers(tree) if number.unit == 1 and number.value > 2}
    if not written:
        return []
    return [scope.world.value(N)] if scope.world.knows(ref(N)) else sorted(written)[-1:]


def _with_n(tree: Node, n: Fraction) -> Node:
    def replaced(node: Node) -> Node:
        if isinstance(node, Number) and node.unit == 1 and node.value > 2 and n - node.value in (0, 1, 2):
            return minus(ref(N), exact(n - node.value))
        return node

    return rewrite(tree, replaced)


def _shape(tree: Node) -> Any:
    if isinstance(tree, Apply):
        return tree.op, tree.detail * (tree.op in ("matrix", "entry", "index")), *map(_shape, tree.args)
    if isinstance(tree, Ref):
        return tree.key, tree.fixed
    return (tree.name, tree.row) if isinstance(tree, Column) else getattr(tree, "value", None)


def _proved(a: Node, b: Node, scope: Scope, free: bool, centred: tuple[str, ...] = (), sign: int = 0) -> bool:
    left, right = _shape(a), _shape(b)
    if left == right:
        return True
    model: Model = scope.model
    question = (
        left,
        right,
        model,
        free,
        centred,
        sign,
        tuple((name, _shape(tree)) for name, tree in scope.world.derived.items()),
    )
    if question not in _PROOFS:
        from symreg.checking.judging.symbolic import prove

        _PROOFS[question] = prove(a, b, scope.world, free, centred, sign)
    return _PROOFS[question]


def counterexample(a: Node, b: Node, scope: Scope, free: bool = False) -> str:
    """A small data set on which two formulas differ, and what each gives on it."""
    free = free or scope.model.logistic or bool(scope.states)
    centred = scope.model.predictors if scope.page.centred and not scope.world.size else ()
    smallest = max(3, len(scope.model.terms) + 1)
    for seed in range(60):
        probe = Probe(scope.world, smallest + seed // 30, free, centred, seed)
        try:
            if agree(a, b, probe):
                continue
            left, right = probe.evaluate(a, 0), probe.evaluate(b, 0)
        except Misshapen:
            raise
        except Undecided:
            continue
        given = [
            f"{name} = ({', '.join(map(brief, probe.columns[name]))})" for name in sorted(probe.columns) if name != "i"
        ]
        chosen = {
            n.key: n
            for tree in (a, b)
            for n in tree.walk()
            if isinstance(n, Ref) and n.key.kind in ("estimate", "strength")
        }
        given += [
            f"{node} = {brief(probe.evaluate(node))}" for key, node in chosen.items() if free or key.kind == "strength"
        ]
        return f"for {', '.join(given)} it gives {shown(right)}, not {shown(left)}"
    return "it fails on other data"
