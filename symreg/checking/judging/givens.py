"""Values that a page gives without data: stated outright, or seen only where they are put into a formula."""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations

from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import Column, Key, Model, N, Ref, coefficient, linear, setting, statistic
from symreg.checking.values.ledger import could_be
from symreg.checking.values.trees import collect, factors_of, is_numeric, minus, ref, terms_of
from symreg.checking.values.world import World, identify
from symreg.checking.wording import brief
from symreg.fitting import solvers
from symreg.reading.tree import Apply, Node, Number, bare, is_op, lone, signed

_Pairs = list[tuple[Node, Node]]


def key_of(tree: Node, world: World) -> Key | None:
    """The key under which a value for this tree can be given."""
    tree = bare(tree)
    if isinstance(tree, Ref):
        return tree.key
    try:
        if is_op(tree, "sum"):
            return identify(tree, world)
        key = identify(tree, world)
    except Undecided:
        return None
    return None if key.kind == "this sum" else key


def learn(formula: Node, numbers: Node, scope: Scope) -> bool:
    """Take the unknown values in a formula from its substitution, if those that are known stand where they should."""
    pairs = _pairs(formula, numbers, scope)
    found: dict[Key, Fraction] = {}
    for symbol, written in pairs or []:
        key, value = key_of(symbol, scope.world), lone(written)
        if not scope.world.knows(symbol) and (key is None or value is None or found.setdefault(key, value) != value):
            return False
    for key, value in found.items():
        scope.world.give(key, value)
    return bool(found)


def _pairs(formula: Node, numbers: Node, scope: Scope) -> _Pairs | None:
    formula, numbers = bare(formula), bare(numbers)
    if is_numeric(formula):
        return [] if is_numeric(numbers) and scope.world.evaluate(formula) == scope.world.evaluate(numbers) else None
    if not isinstance(formula, Apply) or formula.op == "sum" or lone(numbers) is not None:
        return [(formula, numbers)] if _agrees(formula, numbers, scope) else None
    if not isinstance(numbers, Apply):
        return None
    if formula.op in ("mul", "beside") and numbers.op in ("mul", "beside"):
        mine, theirs = factors_of(formula), factors_of(numbers)
        orders = permutations(theirs) if len(mine) == len(theirs) <= 3 else ()
        return next(filter(None, (_all(mine, list(order), scope) for order in orders)), None)
    if formula.op == numbers.op == "add":
        terms, values = terms_of(formula), terms_of(numbers)
        if [sign for sign, _ in terms] != [sign for sign, _ in values]:
            return None
        return _all([term for _, term in terms], [value for _, value in values], scope)
    alike = formula.op == numbers.op or {formula.op, numbers.op} == {"div", "frac"}
    return _all(list(formula.args), list(numbers.args), scope) if alike else None


def _all(formulas: list[Node], numbers: list[Node], scope: Scope) -> _Pairs | None:
    found = [_pairs(a, b, scope) for a, b in zip(formulas, numbers, strict=False)]
    return None if None in found or len(formulas) != len(numbers) else [pair for pairs in found for pair in pairs or []]


def _agrees(symbol: Node, written: Node, scope: Scope) -> bool:
    number = signed(written)[1]
    if not scope.world.knows(symbol):
        return isinstance(number, Number)
    options = scope.appraiser().appraise(symbol).options
    if isinstance(number, Number):
        return any(could_be(number, option.value) for option in options)
    return scope.world.evaluate(written) in [option.value for option in options]


def line_given(left: Node, right: Node, scope: Scope) -> Callable[[], None] | None:
    """Two regression lines such as 3x + 2y = 26 meet at the means, and their slopes multiply to r²."""
    found = collect(minus(left, right), lambda node: node.name if isinstance(node, Column) else None)
    if not found or set(found) != {(), ("x",), ("y",)} or not all(map(is_numeric, found.values())) or scope.claimed:
        return None
    line = tuple(scope.world.evaluate(found[term]) for term in (("x",), ("y",), ()))

    def take() -> None:
        scope.given_lines.append(line)
        if len(scope.given_lines) != 2:
            return
        first, second = sorted(scope.given_lines, key=lambda each: abs(each[0] / each[1]) if each[1] else 0)
        if (means := solvers.solve([first[:2], second[:2]], [-first[2], -second[2]])) and first[1] and second[0]:
            for name, mean in zip("xy", means, strict=True):
                scope.world.give(statistic("mean", name), mean)
            scope.world.give(coefficient(linear("y", "x"), ("x",)), -first[0] / first[1])
            scope.world.give(coefficient(linear("x", "y"), ("y",)), -second[1] / second[0])

    return take


def orthonormal_fit(values: list[Fraction], scope: Scope) -> None:
    """When XᵀX = I, the least-squares estimates are Xᵀy, and so settle every penalised fit."""
    names = [f"x{j + 1}" for j in range(len(values))]
    scope.adopt(Model("y", tuple((name,) for name in names)))
    sums = {statistic("sum", a, b): Fraction(a == b) for a in names for b in names}
    scope.world.reset(
        scope.world.givens | sums | {statistic("sum", a, "y"): v for a, v in zip(names, values, strict=True)}
    )


def leeway(target: Node, scope: Scope) -> Fraction:
    """How far a true value moves when each given decimal is off by half its last digit."""
    world, total = scope.world, Fraction(0)
    true = world.evaluate(target)
    for key, number in scope.rounded_givens.items():
        if key in world.givens and isinstance(true, Fraction):
            stated = world.givens[key]
            world.give(key, stated + number.unit / 2)
            try:
                total += abs(world.evaluate(target) - true)
            except Undecided:
                continue
            finally:
                world.give(key, stated)
    return total


def impossibility(world: World) -> str | None:
    """Why no data can have the given sums, if none can."""
    keys = setting(world.main)
    known = {name: world.value(keys[name]) for name in ("sxx", "syy", "sxy") if world.knows(ref(keys[name]))}
    for name, column in (("sxx", "x"), ("syy", "y")):
        if known.get(name, 0) < 0 and world.knows(ref(N)) and statistic("sum", column, column) in world.givens:
            scatter = f"Σ{column}² − (Σ{column})²/n is {brief(known[name])}"
            return f"No real data has these sums: {scatter}, and a sum of squares cannot be negative."
    if len(known) == 3 and known["sxy"] ** 2 * 1000 > known["sxx"] * known["syy"] * 1001:
        return "No real data has these sums: they make Sxy² larger than Sxx·Syy, and so r² larger than 1."
    return None
