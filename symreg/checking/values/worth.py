"""The values that an expression may have had for its author.

Each operand has a few candidates: as printed, the unrounded value it came from, and the true value. An expression's
options are its values under every choice of them, up to a cap.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, islice, product
from math import prod
from typing import NamedTuple

from symreg.checking.values.arithmetic import Matrix, Undecided, Value, operate, same
from symreg.checking.values.keys import DATA_KINDS, Column, Key, Ref, label, routes
from symreg.checking.values.ledger import CLEAN, Entry, Ledger, Origins, could_be, size, window
from symreg.checking.values.trees import definitions, is_numeric
from symreg.checking.values.world import World, call
from symreg.reading.tree import Apply, Node, Number

CAP = 96
_DEPTH = 3
_ROWS = 300
_TABLE_ROWS = (30, 40, 50, 60, 80, 100, 120, 200, 1000)


class Option(NamedTuple):
    """A `healed` option has a true value put in the place of a wrong one, so the author never computed it."""

    value: Value
    origins: Origins = CLEAN
    healed: bool = False


@dataclass(frozen=True)
class Worth:
    """`printed`, `unrounded` and `true` take that candidate for every operand; `options` adds the mixtures."""

    printed: Option
    unrounded: Option
    true: Option
    options: tuple[Option, ...]
    capped: bool = False

    @staticmethod
    def exactly(value: Value) -> "Worth":
        only = Option(value)
        return Worth(only, only, only, (only,))

    @cached_property
    def sizes(self) -> list[tuple[float, Option]]:
        return [(size(option.value), option) for option in self.faithful]

    @property
    def faithful(self) -> list[Option]:
        return [option for option in self.options if not option.healed]

    def widened(self, more: Iterable[Option]) -> "Worth":
        return replace(self, options=tuple(dict.fromkeys((*self.options, *more)))[: 2 * CAP])


def combine(function: Callable[[Sequence[Value]], Value], worths: Sequence[Worth]) -> Worth:
    def applied(options: Sequence[Option]) -> Option:
        origins = CLEAN.union(*(option.origins for option in options))
        return Option(function([option.value for option in options]), origins, any(o.healed for o in options))

    def attempt(options: Sequence[Option]) -> Option | None:
        try:
            return applied(options)
        except Undecided:
            return None

    count = prod(len(worth.options) for worth in worths)
    printed = (count > 1 and attempt([worth.printed for worth in worths])) or applied([worth.true for worth in worths])
    if count == 1:
        return Worth(printed, printed, printed, (printed,))
    unrounded = attempt([worth.unrounded for worth in worths]) or printed
    true = attempt([worth.true for worth in worths]) or printed
    mixtures = map(attempt, islice(product(*(worth.options for worth in worths)), CAP if count <= 8 * CAP else 8))
    options = tuple(dict.fromkeys((printed, unrounded, true, *filter(None, mixtures))))
    return Worth(printed, unrounded, true, options, count > CAP or any(worth.capped for worth in worths))


def _from_a_short_table(tail: Fraction, df: Fraction) -> list[Option]:
    """Printed tables skip degrees of freedom past 30, and their last row is z."""
    if df < 28:
        return []
    below, above = [row for row in _TABLE_ROWS if row < df], [row for row in _TABLE_ROWS if row > df]
    rows = [*below[-3:], *above[:1]] if df > 30 else []
    return [Option(operate("z_quantile", [tail])), *(Option(operate("t_quantile", [tail, Fraction(r)])) for r in rows)]


class Appraiser:
    """Appraises the expressions of one statement. `parts` are earlier subexpressions that a number may stand for."""

    def __init__(self, world: World, ledger: Ledger, known: dict[tuple[Key, int], Worth]) -> None:
        self.world, self.ledger, self._known = world, ledger, known
        self.parts: Sequence[Worth] = ()
        self.seen: dict[Node, Worth] = {}
        self.unexplained: set[Node] = set()

    def appraise(self, tree: Node, row: int | None = None, depth: int = _DEPTH) -> Worth:
        if isinstance(tree, Number):
            worth = self._number(tree)
        elif isinstance(tree, Ref):
            worth = self._quantity(tree.key, depth) if tree.fixed is None else self._stated(Worth.exactly(tree.fixed))
        elif not isinstance(tree, Apply) or tree.op in ("unread", "ellipsis"):
            worth = self._stated(Worth.exactly(self.world.evaluate(tree, row)), lambda entry: entry.given)
        elif tree.op in ("sum", "derivative"):
            worth = self._stated(self._over_rows(tree, row, depth))
        else:
            op, detail = tree.op, tree.detail
            exponent = op == "pow" and isinstance(tree.args[1], Number) and not tree.args[1].decimal
            parts = [self.appraise(argument, row, depth) for argument in tree.args[: 1 if exponent else None]]
            if exponent:
                parts.append(Worth.exactly(self.world.evaluate(tree.args[1])))
            worth = parts[0] if op == "group" else combine(lambda values: operate(op, values, detail), parts)
            if op == "t_quantile":
                worth = worth.widened(_from_a_short_table(parts[0].true.value, parts[1].true.value))
            if self.ledger.version and op != "group" and not is_numeric(tree):
                worth = self._stated(worth)
        self.seen[tree] = worth
        return worth

    def _number(self, number: Number) -> Worth:
        if not number.unit:
            return Worth.exactly(number.value)
        earlier = list(islice(self.ledger.sources(number), 6))
        copied = [
            e
            for e in earlier[:1]
            if e.origins and e.written and abs(e.value) == number.value and number.significant > 2
        ]
        sources = [*copied, *self._from_parts(number), *earlier]
        if not sources:
            self.unexplained.add(number)
        sources = [entry for entry in sources if isinstance(entry.true, Fraction)]
        if all(entry.true == number.value or -entry.true == number.value for entry in sources):
            return Worth.exactly(number.value)
        # A short number that is right somewhere on the page is taken to be that one, unless the claim says otherwise.
        innocent = [entry for entry in sources if abs(entry.true) == number.value and number.significant < 3]
        first = (innocent or sources)[0]
        printed = Option(number.value, first.origins)
        options = [printed]
        for entry in (first, *sources):
            options += [Option(number.value, entry.origins), Option(abs(entry.unrounded), entry.origins)]
            options.append(Option(abs(entry.true), entry.origins, bool(entry.origins)))
        return Worth(printed, options[2], options[3], tuple(dict.fromkeys(options))[:7])

    def _from_parts(self, number: Number) -> Iterable[Entry]:
        low, high = window(number)
        close = [(part, option) for part in self.parts for at, option in part.sizes if low <= at <= high]
        last = None
        for part, option in close[:24]:
            if part is not last and could_be(number, option.value):
                last, copied = part, option is part.printed and abs(option.value) == number.value
                yield Entry(
                    option.value, part.unrounded.value if copied else option.value, part.true.value, option.origins
                )

    def _stated(self, worth: Worth, only: Callable[[Entry], bool] | None = None) -> Worth:
        """With whatever the author has written for this true value."""
        true = worth.true.value
        entries = list(filter(only, self.ledger.standing_for(true)))
        if isinstance(true, Matrix) and self.ledger.version:
            entries = [*entries, *self._assembled(true)]
        if not entries:
            written = len(worth.options) > 1 and not worth.printed.origins and self.ledger.has_exactly(true)
            return replace(worth, printed=Option(true)) if written else worth
        stated = [Option(value, entry.origins) for entry in entries for value in (entry.value, entry.unrounded)]
        stated = [option for option in stated if getattr(option.value, "shape", 0) == getattr(true, "shape", 0)] or [
            worth.printed
        ] * 2
        options = tuple(dict.fromkeys((*stated, *worth.options)))
        return replace(worth, printed=stated[0], unrounded=stated[1], options=options)

    def _assembled(self, true: Matrix) -> list[Entry]:
        latest = {value: found[0] for value in true.entries if (found := self.ledger.standing_for(value))}
        if not latest:
            return []
        matrix = true.each(lambda value: latest[value].value if value in latest else value)
        return [Entry(matrix, matrix, true, CLEAN.union(*(entry.origins for entry in latest.values())))]

    def _quantity(self, key: Key, depth: int) -> Worth:
        """The true value, the author's value, and, where none is written, what the author's other values give."""
        if (key, depth) not in self._known:
            counts = key.kind in ("n", "p") or key.kind.startswith("df")  # too many things share so small a value
            worth = self._stated(
                Worth.exactly(self.world.value(key)), (lambda e: e.label in (label(key), "")) if counts else None
            )
            unwritten = depth and self.ledger.version and len(worth.options) == 1
            if unwritten and (derived := self.derived(key, depth - 1)[:8]):
                worth = replace(worth.widened(derived), printed=derived[0], unrounded=derived[0])
            self._known[key, depth] = worth
        return self._known[key, depth]

    def derived(self, key: Key, depth: int = _DEPTH - 1) -> list[Option]:
        """The values that a quantity's defining forms give on the author's own earlier values."""
        found: list[Worth] = []
        from_data = self.world.size and key.kind in DATA_KINDS
        for form, inputs in routes(key, self.world.main):
            if self.world.size and (form.rearranged or key.kind in ("sum", "n")):
                continue
            if from_data and any(each.model for each in inputs):
                continue
            try:
                worths = [self._quantity(each, depth) for each in inputs]
                if any(len(worth.options) > 1 for worth in worths):
                    found.append(combine(lambda values, form=form: call(form, *values), worths))  # type: ignore[misc]
            except Undecided:
                continue
        for tree in definitions(key, self.world):
            try:
                found.append(Appraiser(self.world, self.ledger, self._known).appraise(tree, depth=depth))
            except Undecided:
                continue
        true = self.world.value(key)
        leading = [option for worth in found for option in (worth.printed, worth.unrounded)]
        options = dict.fromkeys((*leading, *(option for worth in found for option in worth.faithful)))
        return [option for option in options if not same(option.value, true)]

    def _over_rows(self, tree: Apply, row: int | None, depth: int) -> Worth:
        true = Worth.exactly(self.world.evaluate(tree, row))
        if not self.ledger.version or not 0 < self.world.size <= _ROWS:
            return true
        if tree.op == "derivative":
            return true.widened(self._at_the_authors_values(tree, row))
        if not self.ledger.cells_differ and all(
            isinstance(node, Column | Apply) or getattr(node, "text", "") == "2" for node in tree.walk()
        ):
            return true
        rows = [self.appraise(tree.args[0], k, min(depth, 1)) for k in range(self.world.size)]
        policies = [replace(worth, options=(worth.printed, worth.true)[: len(worth.options)]) for worth in rows]
        total = combine(lambda values: operate("add", values), policies)
        options = tuple(dict.fromkeys((total.printed, total.unrounded, total.true)))
        literal = any(isinstance(node, Number) and node.unit for node in tree.walk())
        return (
            replace(total, options=options, capped=False)
            if literal
            else replace(total, true=true.true, options=(*options, true.true), capped=False)
        )

    def _at_the_authors_values(self, tree: Apply, row: int | None) -> list[Option]:
        refs = {
            node.key: self.appraise(node, depth=0)
            for node in tree.walk()
            if isinstance(node, Ref) and node.key.kind == "estimate"
        }
        origins = CLEAN.union(*(worth.printed.origins for worth in refs.values()))
        self.world.shift = {key: worth.printed.value - worth.true.value for key, worth in refs.items()}
        try:
            return [Option(self.world.evaluate(tree, row), origins)]
        finally:
            self.world.shift = {}

    def subexpressions(self, tree: Node) -> list[Worth]:
        """Every part of an appraised tree that an author may work out next, pairs of factors and of terms included."""
        found = [self.seen[node] for node in tree.walk() if node in self.seen]
        for node in tree.walk():
            if isinstance(node, Apply) and node.op in ("add", "mul", "beside") and 2 < len(node.args) <= 4:
                worths = [self.seen[argument] for argument in node.args if argument in self.seen]
                for some in (c for k in range(2, len(worths)) for c in combinations(worths, k)):
                    if all(isinstance(worth.printed.value, Fraction) for worth in some):
                        found.append(combine(partial(operate, node.op), some))
        return found

    def leeway(self, tree: Node, doubt: Callable[[Number], Fraction]) -> Fraction:
        """How far the value moves, to first order, when each number is off by `doubt` of it."""
        if isinstance(tree, Number):
            return doubt(tree)
        if not isinstance(tree, Apply) or tree.op in ("sum", "derivative") or tree not in self.seen:
            return Fraction(0)
        slacks = [self.leeway(argument, doubt) if argument in self.seen else Fraction(0) for argument in tree.args]
        if tree.op in ("add", "neg", "group") or not any(slacks):
            return sum(slacks, Fraction(0))
        values = [self.seen[a].printed.value if a in self.seen else self.world.evaluate(a) for a in tree.args]
        if tree.op == "matrix" or not all(isinstance(value, Fraction) for value in values):
            return Fraction(0)
        total = Fraction(0)
        for k, slack in enumerate(slacks):
            try:
                moved = [
                    operate(tree.op, [*values[:k], values[k] + s, *values[k + 1 :]]) for s in (slack, -slack) if slack
                ]
                total += max((abs(each - self.seen[tree].printed.value) for each in moved), default=0)
            except Undecided:
                continue
        return total


def replace_origins(option: Option, origins: Origins) -> Option:
    return Option(option.value, origins, option.healed)
