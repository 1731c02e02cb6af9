"""A chain `a = b = c`, walked link by link, with the slips that each link rests on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from symreg.checking.findings import Verdict
from symreg.checking.judging import equations, givens, proofs
from symreg.checking.judging.accusations import accuse, is_a_result
from symreg.checking.judging.formulas import judge_formula, refute
from symreg.checking.judging.rulings import relative_gap, rule
from symreg.checking.outcome import Outcome, Ruling, Side
from symreg.checking.scope import Scope, Unfinished
from symreg.checking.values.arithmetic import Misshapen, Undecided, Value, same
from symreg.checking.values.keys import Ref
from symreg.checking.values.ledger import CLEAN, Entry, Origin, Origins
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import estimates_in, is_numeric, unknown_names
from symreg.checking.values.worth import Option, replace_origins
from symreg.checking.wording import brief, shown, the
from symreg.reading.spell import spell
from symreg.reading.tree import Name, Node, Number, bare, is_op, lone, numbers


class Chain:
    """`target` is what the chain claims to be; without one, only its arithmetic is judged."""

    def __init__(self, scope: Scope, target: Node | None, label: str = "", free: bool = False) -> None:
        self.scope, self.world, self.target, self.label, self.free = scope, scope.world, target, label, free
        self.outcome = Outcome(scope)
        self.appraiser = scope.appraiser()
        self.origins: Origins = CLEAN
        self.before: list[Written] = []  # the last link, and the last sound one if that slipped
        self.formula: Node | None = None
        self.opening: Node | None = None  # a first link, which only the next one can vouch for
        self.blamed: tuple[Node, Number, str, Fraction] | None = None
        self.sound_origins: Origins = CLEAN  # as they stood before the last slip
        self.true: Value = None
        self.source: Value = None
        self.strict = True  # False where the value may be quoted or supposed, so that it is never called a slip
        self.from_working = False  # a result whose true value is only what its own working gives
        self._find_truth()

    def _find_truth(self) -> None:
        if self.target is not None and self.world.knows(self.target):
            self.true = self.world.evaluate(self.target)

    def resume(self, unfinished: Unfinished) -> "Chain":
        self.before, self.origins = [unfinished.link], unfinished.origins
        self.true = unfinished.true
        return self

    @cached_property
    def expected(self) -> list[Option]:
        """What the target comes to on the author's own earlier values."""
        if self.target is None or not self.world.knows(self.target):
            return [Option(e.unrounded, e.origins) for e in self.scope.ledger.standing_for(self.true)]
        appraiser = self.scope.appraiser()
        options = appraiser.appraise(self.target).faithful
        key = givens.key_of(self.target, self.world) if self.scope.ledger.version and not numbers(self.target) else None
        if key and self.world.knows(Ref(0, 0, key)) and same(self.world.value(key), self.true):
            options += appraiser.derived(key)
        options += equations.solutions(self.target, self.scope)
        for target, formula, origins in self.scope.wrong_formulas:
            if self.world.knows(formula) and self.world.knows(target) and same(self.world.evaluate(target), self.true):
                options += [Option(o.value, o.origins | origins) for o in appraiser.appraise(formula).faithful]
        if self.scope.miscopied and self.scope.miscopied[0].knows(self.target):
            options.append(Option(self.scope.miscopied[0].evaluate(self.target), self.scope.miscopied[1]))
        return options

    def judge(self, sides: Sequence[Side], head: str = "") -> Outcome:
        last: Written | None = None
        for k, side in enumerate(sides):
            following = sides[k + 1] if k + 1 < len(sides) else None
            try:
                link = self._link(side, following)
            except Misshapen as failure:
                refute(self, side, str(failure))
            except Undecided as failure:
                self._skip(side, str(failure))
            else:
                last = link or last
        if self.from_working and not self.origins:
            self.outcome.caveat(
                sides[-1].raw, "the page lacks the values that it comes from, so only its arithmetic was", self.label
            )
        if last is not None and self.true is not None:
            self._remember(last, head)
            if self.target is None and last.number and not self.origins:
                self.outcome.effects.append(lambda: self.scope.doubt([last.value], sides[0].raw))
        return self.outcome

    def _skip(self, side: Side, reason: str) -> None:
        if not isinstance(bare(side.tree), Name):
            self.outcome.unchecked(side.raw, reason, self.label)
            self.outcome.effects.append(lambda: self.scope.doubt(n.value for n in numbers(side.tree)))
        if not isinstance(bare(side.tree), Name) and not any(is_op(node, "ellipsis") for node in side.tree.walk()):
            self.before = []

    def _link(self, side: Side, following: Side | None) -> Written | None:
        if self._is_a_formula(side.tree) and ((judged := judge_formula(self, side)) or not self.world.knows(side.tree)):
            return judged if isinstance(judged, Written) else None
        if self.true is None:
            return self._first(side, following)
        link = Written(side.tree, side.relation, self.appraiser)
        if isinstance(self.true, Fraction) != isinstance(link.value, Fraction) and link.value != 0:
            raise Undecided("it sets a number equal to a matrix")
        ruling = rule(self, link)
        if ruling.verdict in (Verdict.SLIP, Verdict.UNCHECKED) and not self._is_computed(link, following):
            for other, raw, repair in self._other_readings(side):
                if (better := rule(self, other)).verdict not in (Verdict.SLIP, Verdict.UNCHECKED):
                    link, ruling, side = other, better, self.repaired(side, other.tree, raw, repair)
                    break
            else:
                link, side = self._as_computed(link, side, following)
        self._deliver(link, side, ruling)
        return link

    def _is_a_formula(self, tree: Node) -> bool:
        """It has symbols, or is a number that the target would equal on any data, as in Σe = 0."""
        if self.target is None or unknown_names(tree):
            return False
        if not is_numeric(tree):
            return True
        if isinstance(self.target, Ref) or (value := lone(tree)) is None:
            return False
        in_general = not (self.before or self.scope.states or self.label.endswith(tuple("0123456789")))
        if value == 0 and in_general and estimates_in(self.target):
            return True
        return self.true is None and proofs.is_always(self.target, tree, self.scope)

    def _other_readings(self, side: Side) -> Iterator[tuple[Written, Node, str]]:
        for tree, raw, repair in side.others():
            with suppress(Undecided):
                yield Written(tree, side.relation, self.appraiser), raw, repair

    def repaired(self, side: Side, tree: Node, raw: Node, repair: str) -> Side:
        if repair:
            self.outcome.report(side.raw, Verdict.NOTATION, f"{repair}; read as {spell(raw)}", self.label)
        return replace(side, tree=tree, raw=replace(raw, start=side.raw.start, end=side.raw.end))

    def _is_computed(self, link: Written, following: Side | None) -> bool:
        """Whether the next link follows from this reading, which shows that it is the one the author used."""
        if following is None or not is_numeric(following.tree):
            return False
        appraiser = self.scope.appraiser()
        appraiser.parts = link.appraiser.subexpressions(link.tree)
        trees = (
            [following.tree, *(tree for tree, _, _ in following.others())]
            if link.tree is not following.tree and not is_op(link.tree, "add")
            else [following.tree]
        )
        try:
            nexts = [Written(tree, following.relation, appraiser) for tree in trees]
        except Undecided:
            return False
        return any(each.match(link.worth.faithful) for each in nexts) and not (
            is_op(following.tree, "add") and any(r for _, _, r in following.others()) and is_op(link.tree, "add")
        )

    def _as_computed(self, link: Written, side: Side, following: Side | None) -> tuple[Written, Side]:
        """The reading that reproduces the author's next value."""
        for other, raw, repair in (
            self._other_readings(side) if following and not self._is_computed(link, following) else ()
        ):
            if self._is_computed(other, following):
                return other, self.repaired(side, other.tree, raw, repair)
        return link, side

    def _first(self, side: Side, following: Side | None) -> Written:
        """The first value of a chain whose truth is not known: it is a given, or it defines what the rest should be."""
        key = givens.key_of(self.target, self.world) if self.target is not None else None
        formula = self.formula or (self.scope.formulas.get(key) if key else None)
        if formula is not None and is_numeric(side.tree) and givens.learn(formula, side.tree, self.scope):
            self._find_truth()
            self.appraiser = self.scope.appraiser()
            if self.true is not None:
                linked = self._link(side, following)
                assert linked
                return linked
        if self.outcome.refuted and self.origins:  # its value is no given, and there is no true one to compare with
            self.outcome.carried(side.raw, self.origins, self.label)
            self.target, self.label = None, ""
        link, side = self._as_computed(Written(side.tree, side.relation, self.appraiser), side, following)
        worth = link.worth
        self.true, self.source = worth.true.value, worth.unrounded.value
        self.origins = CLEAN if same(worth.true.value, link.value) else worth.true.origins
        if link.number and not (self.origins and link.number.significant > 2 and key is None):
            self.true, self.source, self.origins = link.value, link.value, CLEAN
        elif link.number:
            self.true = worth.true.value
        self.outcome.assumed |= self.target is not None
        if key and not self.world.size and isinstance(self.true, Fraction):
            if link.number and self.formula is not None and not self.origins:  # a result, and not a given
                self.outcome.unchecked(side.raw, "the values that its formula needs were not found", self.label)
            self.from_working = not link.number and (key.model is not None or key.kind == "r")
            self.world.give(key, self.true)
            if link.number and link.number.decimal:
                self.outcome.effects.append(lambda: self.scope.rounded_givens.update({key: link.number}))  # type: ignore[dict-item]
        elif self.target is not None and (link.number or following is None):
            self.outcome.unchecked(side.raw, self._why_unknown(), self.label)
        if self.origins:
            self.outcome.carried(side.raw, self.origins, self.label, self.true)
        self.opening = None if link.number else side.raw
        self.advance(link, sound=True)
        return link

    def _why_unknown(self) -> str:
        try:
            self.world.evaluate(self.target or Node(0, 0))
        except Undecided as failure:
            return str(failure)
        return ""

    def follows(self, option: Option) -> Ruling:
        return Ruling(Verdict.CARRIED if option.origins else Verdict.ROUNDED, option.origins, source=option.value)

    def _deliver(self, link: Written, side: Side, ruling: Ruling) -> None:
        outcome, label, true = self.outcome, self.label, self.true
        self.source = link.value if ruling.source is None else ruling.source
        if ruling.verdict in (Verdict.CORRECT, Verdict.ROUNDED) and self.opening is not None:
            side = replace(side, raw=replace(side.raw, start=self.opening.start))  # the claim is that the two are equal
        # Where the working itself defined the value, only its arithmetic has been checked.
        subject = "the working gives" if self.opening is not None and label else f"{the(label)} is"
        self.opening = None
        here = Origin(side.raw.start, side.raw.end, ruling.verdict is Verdict.SLIP)
        if (
            ruling.verdict in (Verdict.CORRECT, Verdict.ROUNDED)
            and self.target is not None
            and not is_op(self.target, "t_quantile", "f_quantile")
        ):
            outcome.confirmed.add(label.split(" in row ")[0])
        match ruling.verdict:
            case Verdict.CORRECT:
                self.origins = CLEAN
                outcome.report(side.raw, ruling.verdict, f"{subject} {shown(true)}", label, true)
            case Verdict.ROUNDED:
                # Another meaning of the name may explain it better, as carried from the slip that it uses.
                outcome.assumed |= any(
                    n.significant > 2 and self.appraiser.seen[n].printed.origins
                    for n in numbers(link.tree)
                    if n in self.appraiser.seen
                )
                self.origins = ruling.origins
                drift = (
                    ""
                    if link.gives(true)
                    else f", so early rounding moved it by {brief(link.value - true, 2)}"
                    if link.number
                    else ""
                )
                outcome.report(
                    side.raw, ruling.verdict, f"{subject} {shown(true)} before any rounding{drift}", label, true
                )
            case Verdict.CARRIED:
                self.origins = ruling.origins
                if self.blamed:
                    working, number, name, value = self.blamed
                    outcome.report(
                        working,
                        Verdict.SLIP,
                        f"this is used as {the(name)}, which is {shown(value)}, not {spell(number)}",
                        name,
                        value,
                    )
                    outcome.entries.append(Entry(number.value, number.value, abs(value), ruling.origins, name))
                    self.blamed = None
                outcome.carried(side.raw, ruling.origins, label, true)
            case Verdict.UNCHECKED:
                outcome.gap += relative_gap(link.value, true)
                self.origins |= {here}
                outcome.misfit |= not self.before
                outcome.unchecked(side.raw, ruling.reason, label)
            case Verdict.SLIP:
                accuse(self, link, side)
        self.advance(link, sound=ruling.verdict not in (Verdict.SLIP, Verdict.UNCHECKED))

    def advance(self, link: Written, sound: bool) -> None:
        parts = [] if link.number else self.appraiser.subexpressions(link.tree)
        if self.origins and not link.number:
            for number in numbers(link.tree):
                if number in self.appraiser.unexplained and number.significant > 2:
                    self.outcome.entries.append(Entry(number.value, number.value, None, self.origins))
        if link.number is None and self.origins:
            whole = replace(link.worth, true=Option(self.true, self.origins))
            parts = [replace(whole, options=tuple(replace_origins(o, self.origins) for o in whole.options)), *parts]
        self.appraiser.parts = [*parts, *self.appraiser.parts][:400]
        self.outcome.parts = [*parts, *self.outcome.parts][:200]
        self.before = [link] if sound else [*self.before[:1], link]

    def _remember(self, last: Written, head: str) -> None:
        entries, true = self.outcome.entries, self.true
        if is_a_result(last):
            entries.append(
                Entry(
                    last.value,
                    last.value if self.source is None else self.source,
                    true,
                    self.origins,
                    self.label if self.target is not None or self.scope.states else "",
                )
            )
        if last.number is None and is_numeric(last.tree):
            entries += [
                Entry(o.value, o.value, true, self.origins, self.label, written=False)
                for o in last.worth.faithful[2::-1]
            ]
        if last.number is None and (is_numeric(last.tree) or self.target is None):
            self.outcome.unfinished = Unfinished(head, self.target, self.label, last, true, self.origins)
