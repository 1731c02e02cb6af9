"""Whether a written link gives one of the values that it may have: the rounding rule, applied."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from symreg.checking.values.arithmetic import Undecided, Value, operate, rounds, same, signature
from symreg.checking.values.ledger import could_be
from symreg.checking.values.worth import Appraiser, Option, Worth
from symreg.fitting.numbers import rounded
from symreg.reading.tree import Apply, Node, Number, numbers, signed


class Written:
    """One link, with the values that its author may have meant by it."""

    def __init__(self, tree: Node, relation: str, appraiser: Appraiser) -> None:
        self.relation = relation
        self.tree, self.appraiser = tree, appraiser
        self.worth: Worth = appraiser.appraise(tree)
        self.value: Value = self.worth.printed.value
        inner = signed(tree)[1]
        self.number = inner if isinstance(inner, Number) else None
        if self.number and relation == "≈" and self.number.unit == 1 and self.number.value >= 100:
            digits = str(self.number.value)  # ≈ 91,000 is to the nearest thousand
            self.number = replace(self.number, unit=Fraction(10) ** (len(digits) - max(2, len(digits.rstrip("0")))))

    def gives(self, value: Value) -> bool:
        """As printed, to its written digits."""
        if self.number is None:
            return same(self.value, value)
        in_percent = (
            self.number.percent and isinstance(value, Fraction) and rounds(self.value, self.number, value / 100)
        )
        return in_percent or rounds(self.value, self.number, value)

    def match(self, options: Iterable[Option], healing: bool = False) -> Option | None:
        """The option that some choice of candidates reproduces, with the slips that both rest on; cleanest first."""
        if self.number:
            found = [option for option in options if self.gives(option.value)]
        else:
            own = self.worth.options if healing else self.worth.faithful
            mine = {signature(option.value): option for option in sorted(own, key=lambda o: -len(o.origins))}
            pairs = ((option, mine.get(signature(option.value))) for option in options)
            found = [Option(a.value, a.origins | b.origins) for a, b in pairs if b and same(a.value, b.value)]
        return min(found, key=lambda option: len(option.origins), default=None)

    def near(self, options: Iterable[Option], leeway: Fraction, healing: bool = False) -> Option | None:
        """The same, allowing for operands that were rounded where no one can see."""
        if not leeway or not isinstance(self.value, Fraction):
            return None
        own = (self.worth.options if healing else self.worth.faithful)[:24]
        theirs = [option for option in options if isinstance(option.value, Fraction)][:24]
        found = [
            Option(a.value, a.origins | b.origins) for a in theirs for b in own if abs(a.value - b.value) <= leeway
        ]
        return min(found, key=lambda option: len(option.origins), default=None)

    def new_decimals(self, share: Fraction, usual: Callable[[], Iterable[Fraction]] = tuple) -> Fraction:
        """The leeway of the decimals first written here. One of the `usual` values has only its own."""
        fresh = [] if self.number else [n for n in numbers(self.tree) if n.decimal and n in self.appraiser.unexplained]
        known = list(usual()) if fresh else []

        def doubt(number: Number) -> Fraction:
            if number not in fresh:
                return Fraction(0)
            gaps = [abs(abs(value) - number.value) * Fraction(11, 10) for value in known if could_be(number, value)]
            return min(gaps, default=number.unit * (share if number.significant > 2 else Fraction(1, 2)))

        return self.appraiser.leeway(self.tree, doubt) if fresh else Fraction(0)

    def all_digits(self) -> Fraction:
        """The leeway if every number that can have been rounded was."""
        fresh = self.appraiser.unexplained
        return self.appraiser.leeway(
            self.tree, lambda n: n.unit / 2 if n.decimal or (n in fresh and n.significant > 2) else Fraction(0)
        )

    def culprit(self) -> Node:
        """The one number that nothing explains, if there is just one, and otherwise the whole link."""
        fresh = [number for number in numbers(self.tree) if number in self.appraiser.unexplained and number.value > 2]
        return fresh[0] if len(fresh) == 1 and not self.number else self.tree

    def rounding_as_it_goes(self, places: Iterable[int]) -> Iterator[Option]:
        """The link's value for someone who rounds every step, or every named value, to so many places."""
        seen = self.appraiser.seen

        def worked(node: Node, digits: int, every: bool) -> Value:
            if isinstance(node, Number):
                return node.value
            if (
                not isinstance(node, Apply)
                or node.op in ("sum", "derivative")
                or any(a not in seen and not isinstance(a, Number) for a in node.args)
            ):
                value = seen[node].printed.value
            else:
                value = operate(node.op, [worked(argument, digits, every) for argument in node.args], node.detail)
                if node is self.tree or not (every or node.op in ("sqrt", "exp", "ln", "log10", "div", "frac")):
                    return value
            return rounded(Fraction(value), digits) if isinstance(value, Fraction) else value

        for digits in places:
            for every in (True, False):
                try:
                    yield Option(worked(self.tree, digits, every), self.worth.printed.origins)
                except Undecided:
                    continue
