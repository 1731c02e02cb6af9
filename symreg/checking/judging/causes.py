"""The likely cause of a slip. A cause is named only if it reproduces the written value exactly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.checking.findings import Cause
from symreg.checking.judging.blame import usual_values
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided, operate, rounds, same
from symreg.checking.values.keys import Key, N, Ref, label, setting, statistic
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import exact, factors_of, over, plus, ref, squared, terms_of
from symreg.checking.values.world import World
from symreg.checking.wording import brief, the
from symreg.reading.spell import spell
from symreg.reading.tree import Apply, Node, Number, apply, bare, is_op, numbers, signed

_CONFUSED = ("sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy", "mean_x", "mean_y", "sxx", "sxy", "syy",
             "slope", "intercept",
             "r", "r_squared", "sse", "ssr", "mse", "s", "se_slope", "se_intercept")  # fmt: skip


@dataclass(frozen=True)
class Slip:
    link: Written
    expected: Fraction
    target: Node | None
    before: Node | None  # the link that it should have followed from
    scope: Scope

    @property
    def written(self) -> Node:
        return self.link.tree

    @property
    def value(self) -> Fraction:
        value: Fraction = self.link.value
        return value

    @property
    def world(self) -> World:
        return self.scope.world

    @property
    def number(self) -> Number | None:
        inner = signed(self.written)[1]
        return inner if isinstance(inner, Number) else None

    def is_(self, candidate: Fraction) -> bool:
        """One or two rounded digits match too much by chance, so those must match exactly."""
        number = self.number
        return (
            rounds(self.value, number, candidate) if number and number.significant > 2 else same(self.value, candidate)
        )

    @property
    def key(self) -> Key | None:
        return self.target.key if isinstance(self.target, Ref) else None


def likely_cause(slip: Slip) -> Cause | None:
    for explain in _EXPLANATIONS:
        try:
            if cause := next(explain(slip), None):
                return cause
        except (Undecided, ZeroDivisionError):
            continue
    return None


def _sign(slip: Slip) -> Iterator[Cause]:
    if slip.is_(-slip.expected):
        yield Cause("sign", "the sign is wrong")


def _addends(slip: Slip) -> list[Fraction]:
    if slip.before is not None and is_op(bare(slip.before), "add"):
        return [sign * slip.world.evaluate(term) for sign, term in terms_of(slip.before)]
    if isinstance(slip.target, Apply) and slip.target.op == "sum":
        return [slip.world.evaluate(slip.target.args[0], row) for row in range(slip.world.size)]
    return []


def _term(slip: Slip) -> Iterator[Cause]:
    addends = _addends(slip)
    for term in filter(None, addends[:200]):
        if slip.is_(slip.expected - term):
            yield Cause("term dropped", f"the term {brief(term)} is left out")
        if slip.is_(slip.expected + term) and len(addends) > 2:
            yield Cause("term doubled", f"the term {brief(term)} is counted twice")
        if slip.is_(slip.expected - 2 * term):
            yield Cause("sign", f"the term {brief(abs(term))} has the wrong sign")


def _digits(slip: Slip) -> Iterator[Cause]:
    number = slip.number
    if not number or not number.unit:
        return
    digits = str(number.value // number.unit)
    for k in range(len(digits) - 1 if len(digits) < 20 else 0):
        swapped = int(digits[:k] + digits[k + 1] + digits[k] + digits[k + 2 :]) * number.unit
        if rounds(swapped if slip.value > 0 else -swapped, number, slip.expected):
            yield Cause("digits swapped", f"the digits {digits[k + 1]} and {digits[k]} are swapped")


def _decimal_point(slip: Slip) -> Iterator[Cause]:
    for power in (1, -1, 2, -2, 3, -3):
        if slip.is_(slip.expected * Fraction(10) ** power):
            yield Cause("decimal point", "the decimal point is shifted")


def _moved_slash(slip: Slip) -> Iterator[Cause]:
    written, before = bare(slip.written), slip.before and bare(slip.before)
    if is_op(written, "div") and isinstance(before, Apply) and before.op in ("div", "frac"):
        parts = [brief(slip.world.evaluate(part)) for part in before.args]
        if "".join(number.text for number in numbers(written)) == "".join(parts):
            yield Cause("misplaced slash", f"{'/'.join(parts)} is misprinted, with the slash in the wrong place")


def _squared_sum(slip: Slip) -> Iterator[Cause]:
    if slip.target is None:
        return
    for name in (*slip.world.main.predictors, slip.world.main.response):
        squares, square = slip.world.value(statistic("sum", name, name)), slip.world.value(statistic("sum", name)) ** 2
        if same(slip.expected, squares) and slip.is_(square):
            yield Cause("squared sum", f"(Σ{name})² is used for Σ{name}²")
        if same(slip.expected, square) and slip.is_(squares):
            yield Cause("squared sum", f"Σ{name}² is used for (Σ{name})²")


def _exchanged(slip: Slip) -> Iterator[Cause]:
    world = slip.world
    if slip.target is not None and set(world.columns) >= {"x", "y"}:
        other = World({"x": world.columns["y"], "y": world.columns["x"]}, world.main, world.derived)
        if slip.is_(other.evaluate(slip.target)):
            yield Cause("x and y exchanged", "x and y are exchanged")


def _divisor(slip: Slip) -> Iterator[Cause]:
    key = slip.key
    if key is None or key.kind not in ("mse", "s", "std_error", "variance", "df_residual", "se_mean", "se_prediction"):
        return
    n, df = slip.world.value(N), slip.world.value(Key("df_residual", key.model))
    for wrong, name in ((n, "n"), (n - 1, "n − 1")):
        ratio = df / wrong if key.kind in ("mse", "variance") else operate("sqrt", [df / wrong])
        if wrong != df and slip.is_(wrong if key.kind == "df_residual" else slip.expected * ratio):
            yield Cause("degrees of freedom", f"{name} is used for n − {n - df}")


def _root(slip: Slip) -> Iterator[Cause]:
    rooted = slip.before is not None and any(is_op(factor, "sqrt") for factor in factors_of(slip.before))
    rooted |= slip.key is not None and slip.key.kind in ("s", "rmse", "sd", "population_sd", "std_error", "r")
    if rooted and slip.is_(slip.expected**2):
        yield Cause("root forgotten", "the square root is not taken")
    if slip.key and slip.key.kind == "r_squared" and slip.is_(operate("sqrt", [slip.expected])):
        yield Cause("square forgotten", "r is not squared")


def _another_quantity(slip: Slip) -> Iterator[Cause]:
    if slip.target is None or not slip.number or (slip.number and slip.number.significant < 2):
        return
    keys = setting(slip.world.main)
    for key in (keys[name] for name in _CONFUSED if name in keys and keys[name] != slip.key):
        if slip.world.knows(Ref(0, 0, key)) and slip.is_(slip.world.value(key)):
            yield Cause("another quantity", f"{spell(slip.written)} is {the(label(key))}")


def _one_change(slip: Slip) -> Iterator[Cause]:
    """A substitution that one change would put right. The other numbers may be as printed or unrounded."""
    literals = [number for number in numbers(slip.written) if number.unit]
    if slip.before is not None or slip.number or len(literals) > 14:
        return
    seen, usual = slip.link.appraiser.seen, list(usual_values(slip.scope))
    true: dict[Node, Node] = {number: exact(seen[number].true.value) for number in literals if number in seen}

    def mends(part: Node, other: Node) -> bool:
        try:
            changed = _replaced(slip.written, {**true, part: _replaced(other, true)})
            return bool(abs(slip.world.evaluate(changed) - slip.expected) * 10**9 <= abs(slip.expected))
        except Undecided:
            return False

    for part in (node for node in slip.written.walk() if isinstance(node, Apply)):
        if part.op == "add" and any(
            mends(part, plus(*part.args[:k], apply("neg", term), *part.args[k + 1 :]))
            for k, term in enumerate(part.args)
        ):
            yield Cause("sign", "one term has the wrong sign")
        if (
            part.op == "add"
            and len(part.args) > 2
            and (extra := [t for t in part.args if mends(part, plus(*(o for o in part.args if o is not t)))])
        ):
            yield Cause("term doubled", f"{spell(extra[0])} does not belong")
        if part.op in ("div", "frac") and mends(part, over(*part.args[::-1])):
            yield Cause("upside down", "the fraction is upside down")
        if part.op in ("pow", "sqrt") and mends(part, part.args[0]):
            yield Cause("extra power", f"{spell(part)} should be {spell(bare(part.args[0]))}")
    for number in literals:
        if mends(number, squared(number)):
            yield Cause("square forgotten", f"{number.text} is not squared")
        if mends(number, apply("sqrt", number)):
            yield Cause("root forgotten", f"the square root of {number.text} is not taken")
        for name, value in usual:
            if mends(number, exact(abs(value))):
                yield Cause("another quantity", f"{number.text} stands where {the(name)}, {brief(value)}, belongs")
        for step in (
            (-1, -2, 1, 2)
            if number.unit == 1 and slip.world.knows(ref(N)) and 0 <= slip.world.value(N) - number.value < 4
            else ()
        ):
            if mends(number, exact(number.value + step)):
                yield Cause("degrees of freedom", f"{number.text} should be {number.value + step}")


def _replaced(tree: Node, changes: dict[Node, Node]) -> Node:
    if tree in changes or not isinstance(tree, Apply):
        return changes.get(tree, tree)
    return replace(tree, args=tuple(_replaced(argument, changes) for argument in tree.args))


_EXPLANATIONS: tuple[Callable[[Slip], Iterator[Cause]], ...] = (
    _sign, _moved_slash, _squared_sum, _root, _divisor, _term, _digits, _decimal_point, _exchanged, _another_quantity,
    _one_change,
)  # fmt: skip
