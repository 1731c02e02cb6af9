"""Everything that one exercise has established so far: its data, its model, its names and its author's values."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from symreg.checking.data.dataset import Dataset
from symreg.checking.findings import Answer
from symreg.checking.values.arithmetic import Value
from symreg.checking.values.keys import Key, Model, Term, linear
from symreg.checking.values.ledger import Entry, Ledger, Origins
from symreg.checking.values.matching import Written
from symreg.checking.values.world import Probe, World
from symreg.checking.values.worth import Appraiser, Worth
from symreg.reading.source import Source
from symreg.reading.statements import Statement
from symreg.reading.tree import Node, Number


@dataclass(frozen=True)
class Customs:
    """Ways of reading that belong to a whole page. Others are tried when the usual ones leave slips."""

    decimal_comma: bool | None = None
    swapped: bool = False  # the first column is the response
    common_log: bool = False  # log is to base 10
    deviations: bool = False  # inside a sum, x and y are deviations from their means
    coding: int = 0  # years are replaced by small numbers, in one of the ways in `exercises.CODINGS`
    without_data: bool = False


@dataclass(frozen=True)
class PageFacts:
    source: Source
    customs: Customs
    names: frozenset[str]  # every name on the page, without accents
    penalised: bool
    iterative: bool
    logistic: bool
    centred: bool
    data: frozenset[Node] = frozenset()  # the numbers that are data, and so claim nothing
    hatted: bool = False  # it writes β̂
    _said: dict[str | re.Pattern[str], bool] = field(default_factory=dict)

    def says(self, pattern: str | re.Pattern[str]) -> bool:
        """Asked for every name, and a search of the whole page each time would be quadratic."""
        if pattern not in self._said:
            self._said[pattern] = bool(re.search(pattern, self.source.text))
        return self._said[pattern]


class Equation(NamedTuple):
    """Σ weight·coefficient + constant = 0, as the author wrote it, on the page's data or on the probe's."""

    weights: dict[Key, Fraction]
    constant: Fraction
    origins: Origins
    symbolic: bool = False


class Unfinished(NamedTuple):
    """The last statement, when it stopped before reaching a number."""

    head: str
    target: Node | None
    label: str
    link: Written
    true: Value
    origins: Origins


@dataclass
class Scope:
    page: PageFacts
    start: int
    data: Dataset | None
    world: World
    ledger: Ledger = field(default_factory=Ledger)
    models: list[Model] = field(default_factory=list)  # those that the author has named, latest last
    letters: dict[str, tuple[Model, Term]] = field(default_factory=dict)
    order: tuple[Term, ...] = ()  # of the columns of X, where the author chose one
    names: dict[str, Node] = field(default_factory=dict)  # the author's own definitions
    own: set[str] = field(default_factory=set)  # those of the names that may be defined again
    aliases: dict[str, str] = field(default_factory=dict)
    conventions: dict[str, int] = field(default_factory=dict)
    objective: Node | None = None
    open_objective: Statement | None = None  # one whose constants are given only later
    penalised: Model | None = None
    strength: Fraction | None = None
    states: list[dict[Key, Fraction]] = field(default_factory=list)  # coefficients that are iterated, latest last
    updated: set[Key] = field(default_factory=set)  # in the step under way
    rate: Fraction | None = None
    gradients: dict[Key, Fraction] = field(default_factory=dict)  # true values of those worked out for the next update
    pointed: int = 0  # where the page last named a value of x
    points: list[dict[str, Fraction]] = field(default_factory=list)  # values of x that the page has named, latest last
    mentioned: deque[Fraction] = field(default_factory=lambda: deque(maxlen=8))
    levels: list[Fraction] = field(default_factory=list)
    hypotheses: list[Fraction] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    wrong_formulas: list[tuple[Node, Node, Origins]] = field(default_factory=list)  # target, formula, its slips
    formulas: dict[Key, Node] = field(default_factory=dict)
    miscopied: tuple[World, Origins] | None = None  # the data as the author copied it
    rounded_givens: dict[Key, Number] = field(default_factory=dict)
    spelled: dict[Key, str] = field(
        default_factory=dict
    )  # the letter under which each quantity was first given a value
    confirmed: set[Key] = field(default_factory=set)  # worked out to a number already
    special: bool = False  # the page assumes something of its data, or leaves its model open
    claimed: set[Key] = field(default_factory=set)
    unvouched: dict[Fraction, Node | None] = field(
        default_factory=dict
    )  # numbers not tied to a quantity, and their working
    parts: deque[list[Worth]] = field(default_factory=lambda: deque(maxlen=2))
    run: list[Entry] = field(
        default_factory=list
    )  # the results of the unnamed calculations just before, one after another
    squares: list[Value] = field(default_factory=list)  # the true values of the square matrices written, latest last
    given_lines: list[tuple[Fraction, Fraction, Fraction]] = field(default_factory=list)  # a·x + b·y + c = 0
    unfinished: Unfinished | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    claimed_line: dict[Term, Fraction] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _probes: dict[object, Probe] = field(default_factory=dict)
    _appraised: tuple[object, dict[tuple[Key, int], Worth]] = (None, {})

    @property
    def model(self) -> Model:
        return self.world.main

    def adopt(self, model: Model) -> None:
        self.world.main = model
        self.models = [*(other for other in self.models[-5:] if other != model), model]

    @property
    def line(self) -> Model:
        """The straight line that x and y refer to."""
        return self.model if self.model.is_line else linear(self.model.response, *self.model.predictors[:1] or "x")

    def appraiser(self) -> Appraiser:
        stamp = self.ledger.version, tuple(self.world.givens.values()), self.model
        if self._appraised[0] != stamp:
            self._appraised = stamp, {}
        appraiser = Appraiser(self.world, self.ledger, self._appraised[1])
        appraiser.parts = [part for parts in reversed(self.parts) for part in parts]
        return appraiser

    def probe(self, free: bool) -> Probe:
        """Made-up data under the current model, fitted or with arbitrary coefficients."""
        stamp = free, self.model, tuple(self.world.derived.values())
        if stamp not in self._probes:
            self._probes[stamp] = Probe(self.world, free=free)
        return self._probes[stamp]

    def doubt(self, values: Iterable[Fraction], working: Node | None = None) -> None:
        for value in values:
            self.unvouched.setdefault(abs(value), working)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
