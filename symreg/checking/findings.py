"""What a check returns: a finding for each claim, and the report that holds them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from symreg.reading.source import Source, Span


class Verdict(StrEnum):
    CORRECT = "correct"
    ROUNDED = "rounded"
    NOTATION = "notation"
    CARRIED = "carried"
    SLIP = "slip"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Cause:
    """A mistake that reproduces the written value exactly. `kind` is the same on every page; `text` is for this one."""

    kind: str
    text: str


@dataclass(frozen=True)
class Finding:
    """The verdict on one claim. `message` is plain text that stands alone and includes the cause."""

    span: Span
    verdict: Verdict
    message: str
    label: str = ""  # what the claim is about, such as "Σxy" or "slope"
    written: str = ""
    true: Fraction | None = None
    exact: bool = True  # False when `true` stands for an irrational number, to 40 digits or more
    cause: Cause | None = None
    origins: tuple[Span, ...] = ()  # the slips that a carried claim follows from

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def end_line(self) -> int:
        return self.span.end_line


@dataclass(frozen=True)
class Answer:
    """A final result, such as the slope or a prediction: its true value and what the author last wrote for it."""

    label: str
    true: Fraction
    exact: bool
    finding: Finding


@dataclass(frozen=True)
class Exercise:
    """One problem on the page. `data` is empty when only sums are given, and has the response last."""

    line: int
    data: Mapping[str, tuple[Fraction, ...]]
    answers: tuple[Answer, ...]
    true_line: tuple[Fraction, Fraction] | None = None  # intercept and slope
    claimed_line: tuple[Fraction, Fraction] | None = None


@dataclass(frozen=True)
class Report:
    """Every finding on a page in reading order, with the conventions assumed and other remarks in `notes`."""

    source: Source
    findings: tuple[Finding, ...]
    exercises: tuple[Exercise, ...] = ()
    notes: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()  # where the page's data differs from the data supplied

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(finding.verdict for finding in self.findings)

    @property
    def slips(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.verdict is Verdict.SLIP)

    @property
    def checked(self) -> int:
        """How many claims were decided. A page with none is never a pass."""
        return sum(finding.verdict not in (Verdict.UNCHECKED, Verdict.NOTATION) for finding in self.findings)

    @property
    def final_answer_right(self) -> bool | None:
        """Whether the results that the page ends with are right; None when they could not be checked."""
        answers = [answer for exercise in self.exercises for answer in exercise.answers]
        # A coefficient that has no known value is answered by its last formula.
        open_labels = {"slope", "intercept"} - {answer.label for answer in answers}
        formulas = {finding.label: finding for finding in self.findings if finding.label in open_labels}
        final = [*(answer.finding for answer in answers), *formulas.values()]
        verdicts = {finding.verdict for finding in (*final, *self.findings[-1:])}
        if verdicts & {Verdict.SLIP, Verdict.CARRIED}:
            return False
        return None if not verdicts or Verdict.UNCHECKED in verdicts or (self.slips and not final) else True

    def __str__(self) -> str:
        return _shown(self, "text")

    def _repr_html_(self) -> str:
        return _shown(self, "html-fragment")


def _shown(report: Report, form: str) -> str:
    from symreg import rendering

    return rendering.show(report, form)
