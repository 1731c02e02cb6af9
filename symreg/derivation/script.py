"""The notebook in which a derivation is written, step by step."""

from collections.abc import Iterator, Sequence
from typing import Any

from symreg.algebra.written import Term, equals
from symreg.derivation.steps import Assumption, Derivation, Kind, Relation, Step
from symreg.derivation.verification import verify

Line = tuple[Term, ...] | Relation  # (a, b, c) is a = b = c; an inequality is written a > b


def _relations(lines: Sequence[Line]) -> Iterator[Relation]:
    for line in lines:
        if isinstance(line, tuple):
            yield from (equals(line[0], side) for side in line[1:])
        else:
            yield line


def assume(text: str, *lines: Line) -> Assumption:
    return Assumption(text, tuple(_relations(lines)))


class Script:
    """Each method adds a step and returns its number, for later steps to name in `using`."""

    def __init__(self, summary: str, *assumptions: Assumption) -> None:
        self.summary = summary
        self.assumptions = list(assumptions)
        self._steps: list[Step] = []
        self._section = ""

    def section(self, heading: str) -> None:
        self._section = heading

    def _add(self, kind: Kind, rule: str, reason: str, lines: Sequence[Line], **fields: Any) -> int:
        number, section, self._section = len(self._steps) + 1, self._section, ""
        self._steps.append(Step(number, rule, reason, tuple(_relations(lines)), kind, section=section, **fields))
        return number

    def define(self, rule: str, reason: str, *lines: Line, result: bool = False) -> int:
        """Give names to things. Equations that define their unknowns are used only by the steps that name them."""
        return self._add("definition", rule, reason, lines, result=result)

    def suppose(self, rule: str, reason: str, *lines: Line) -> int:
        """Open a case."""
        return self._add("assumption", rule, reason, lines)

    def cite(self, rule: str, reason: str, *lines: Line, theorem: str) -> int:
        """Rely on a theorem that is not proved here."""
        return self._add("cited", rule, reason, lines, how=theorem)

    def show(self, rule: str, reason: str, *lines: Line, using: Sequence[int] = (), result: bool = False) -> int:
        """State something for the prover to check."""
        return self._add("proof", rule, reason, lines, uses=tuple(using), result=result)

    def then(self, rule: str, reason: str, *lines: Line, result: bool = False) -> int:
        """State something that follows from the step before."""
        return self.show(rule, reason, *lines, using=[len(self._steps)], result=result)

    def verified(self, name: str, title: str) -> Derivation:
        return verify(Derivation(name, title, self.summary, tuple(self.assumptions), tuple(self._steps)))
