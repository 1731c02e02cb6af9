"""The records of a derivation."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

Relation = Any  # a SymPy Eq, Gt, Ge, Lt or Le, unevaluated and in the textbook's order
Kind = Literal["definition", "assumption", "proof", "cited"]


@dataclass(frozen=True)
class Assumption:
    """Something that the whole derivation takes for granted: a sentence, and the same in symbols."""

    text: str
    formulas: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Step:
    """One move of a derivation. Only a step of kind "proof" can be verified, and only the prover marks it so."""

    number: int
    rule: str
    reason: str
    equations: tuple[Relation, ...]
    kind: Kind = "proof"
    uses: tuple[int, ...] = ()  # the earlier steps that it follows from; definitions are always available
    verified: bool = False
    how: str = ""  # the prover's method, or the name of the theorem that is cited
    section: str = ""  # the heading of the part that starts here
    result: bool = False


@dataclass(frozen=True)
class Derivation:
    """A result, and the steps that lead to it from the assumptions."""

    name: str
    title: str
    summary: str
    assumptions: tuple[Assumption, ...]
    steps: tuple[Step, ...]

    @property
    def results(self) -> tuple[Relation, ...]:
        """The equations that the derivation is for."""
        return tuple(equation for step in self.steps if step.result for equation in step.equations)

    def __repr__(self) -> str:
        return f"<Derivation {self.name!r}: {len(self.steps)} steps>"

    def __str__(self) -> str:
        return str(import_module("symreg.rendering").show(self, "text"))

    def _repr_html_(self) -> str:
        return str(import_module("symreg.rendering").show(self, "html-fragment"))
