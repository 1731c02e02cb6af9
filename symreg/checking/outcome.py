"""What judging a statement yields. Nothing is kept until the interpreter accepts it, so readings can be compared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from symreg.checking.findings import Cause, Finding, Verdict
from symreg.checking.scope import Scope, Unfinished
from symreg.checking.values.arithmetic import Inexact, Value
from symreg.checking.values.ledger import CLEAN, Entry, Origins
from symreg.checking.values.worth import Worth
from symreg.checking.wording import sentence, shown, the
from symreg.reading.spell import spell
from symreg.reading.tree import Node


@dataclass(frozen=True)
class Side:
    """A link of a chain, bound. `others` gives its other readings, each with what is wrong with the notation."""

    tree: Node
    raw: Node
    relation: str = "="
    others: Callable[[], Iterable[tuple[Node, Node, str]]] = tuple

    @staticmethod
    def of(tree: Node, relation: str = "=") -> "Side":
        return Side(tree, tree, relation)


class Misfit(NamedTuple):
    """A slip that rests on the true value, and not on the author's own arithmetic."""

    finding: Finding
    gap: Fraction  # relative to the value
    substitution: bool  # it is an expression, and not a single number


@dataclass
class Outcome:
    scope: Scope
    findings: list[Finding] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    parts: list[Worth] = field(default_factory=list)
    effects: list[Callable[[], Any]] = field(default_factory=list)
    causes: dict[Finding, Callable[[], Cause | None]] = field(
        default_factory=dict
    )  # sought only if the outcome is kept
    misfits: dict[Finding, tuple[Fraction, bool]] = field(default_factory=dict)
    caveats: list[Finding] = field(default_factory=list)  # reported, but no sign that the reading is a poor one
    formulas: list[Finding] = field(default_factory=list)  # refuted, though the page has values to weigh that by
    confirmed: set[str] = field(default_factory=set)  # the named values that agree with the truth
    unfinished: Unfinished | None = None
    misfit: bool = False  # it is not the quantity that it was taken for
    identified: bool = False  # a formula has shown what the name means
    refuted: bool = False  # as a formula
    assumed: bool = False  # nothing was known of the quantity, so its value was taken as given
    gap: Fraction = Fraction(0)  # by how much, relative to its size

    def count(self, verdict: Verdict) -> int:
        return sum(finding.verdict is verdict for finding in self.findings)

    @property
    def flaws(self) -> tuple[int, ...]:
        slips, unchecked, carried = (self.count(v) for v in (Verdict.SLIP, Verdict.UNCHECKED, Verdict.CARRIED))
        return self.misfit, slips, unchecked, self.assumed, carried

    def absorb(self, other: "Outcome") -> "Outcome":
        self.findings += other.findings
        self.entries += other.entries
        self.parts += other.parts
        self.causes |= other.causes
        self.misfits |= other.misfits
        self.caveats += other.caveats
        self.formulas += other.formulas
        self.confirmed |= other.confirmed
        self.effects += other.effects
        self.misfit |= other.misfit
        self.refuted |= other.refuted
        self.identified |= other.identified
        self.assumed |= other.assumed
        self.gap += other.gap
        return self

    def report(
        self, at: Node, verdict: Verdict, message: str, label: str = "", true: Any = None,
        cause: Cause | None = None, origins: Origins = CLEAN, written: Node | None = None,
    ) -> Finding:  # fmt: skip
        source = self.scope.page.source
        spans = tuple(sorted({source.span(origin.start, origin.end) for origin in origins}))
        exact = Fraction(true) if isinstance(true, Fraction) else None
        text = spell(written or at)
        finding = Finding(
            source.span(at.start, at.end), verdict, sentence(message), label,
            text if len(text) < 200 else text[:199] + "…",
            exact, not isinstance(true, Inexact), cause, spans,
        )  # fmt: skip
        self.findings.append(finding)
        return finding

    def unchecked(self, at: Node, reason: str, label: str = "") -> Finding:
        return self.report(at, Verdict.UNCHECKED, f"not checked: {reason}", label)

    def caveat(self, at: Node, reason: str, label: str) -> None:
        self.unchecked(at, reason, label)
        self.caveats.append(self.findings.pop())

    def carried(
        self, at: Node, origins: Origins, label: str = "", true: Any = None, written: Node | None = None
    ) -> Finding:
        """A wrong value that follows from earlier ones. If none of those is a sure slip, nothing is decided."""
        source = self.scope.page.source
        sure = frozenset(origin for origin in origins if origin.sure)
        lines = sorted({source.span(origin.start, origin.end).line for origin in sure or origins})
        places = " and ".join(map(source.place, lines))
        if not sure:
            return self.unchecked(at, f"it rests on {places}, which could not be checked", label)
        should = "" if true is None else f"; {the(label)} is {shown(true)}"
        return self.report(at, Verdict.CARRIED, f"carried from {places}{should}", label, true, None, sure, written)


@dataclass(frozen=True)
class Ruling:
    """On one reading of one link. `origins` are the slips behind a value that follows but is not true."""

    verdict: Verdict
    origins: Origins = CLEAN
    reason: str = ""
    source: Value = None  # the unrounded value that the link was found to be
