"""A worked solution as data: what is computed, in what order and to which digits, without a word of prose."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symreg.formulas.notation import Chain, Term


@dataclass(frozen=True)
class Line:
    """Equations shown together. A computed one runs name, formula, substitution, result, and `key` names it."""

    equations: tuple[Chain, ...]
    key: str = ""
    answer: bool = False  # the fitted model


@dataclass(frozen=True)
class Working:
    """A table. The first `given` columns are labels or data; the rest, and the totals, are computed."""

    header: tuple[Term, ...]
    rows: tuple[tuple[Term | None, ...], ...]
    totals: tuple[Term | None, ...] = ()
    given: int = 1


@dataclass(frozen=True)
class Remark:
    """A place for a sentence. The wording for each `topic` is the renderer's, and `terms` fill its blanks."""

    topic: str
    terms: tuple[Term, ...] = ()


Step: TypeAlias = Line | Working | Remark


@dataclass(frozen=True)
class Section:
    topic: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Planted:
    """Where a deliberate slip stands: its section, counted from 1, and its row if it is in a table's body."""

    kind: str
    section: int
    name: Term
    row: int | None
    written: Term
    right: Term


@dataclass(frozen=True)
class Solution:
    title: str
    sections: tuple[Section, ...]
    digits: int
    notes: tuple[str, ...] = ()
    slip: Planted | None = None

    @property
    def steps(self) -> Iterator[Step]:
        return (step for section in self.sections for step in section.steps)

    def __str__(self) -> str:
        return _shown(self, "text")

    def _repr_html_(self) -> str:
        return _shown(self, "html-fragment")


def _shown(solution: Solution, form: str) -> str:
    from symreg import rendering
    from symreg.rendering.worked import solution_document

    return rendering.show(solution_document(solution), form)
