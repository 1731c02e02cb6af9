"""A class's submissions: a row for each, and the mistakes that they share."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symreg.checking.findings import Report, Verdict
from symreg.rendering.document import Block, Document, Heading, Items, PageBreak, Paragraph, Styled, Table, Text
from symreg.rendering.options import Options
from symreg.rendering.views import report as report_view
from symreg.rendering.views.wording import counted

_COMMON_MISTAKES = 10
_COUNTED = (Verdict.SLIP, Verdict.CARRIED, Verdict.UNCHECKED, Verdict.NOTATION, Verdict.ROUNDED, Verdict.CORRECT)
_STYLES = {"correct": "correct", "right": "correct", "slip": "slip", "wrong": "slip"}


@dataclass(frozen=True)
class Submission:
    """One file. `error` says why it could not be marked; there may still be a report of unchecked claims."""

    name: str
    report: Report | None = None
    error: str = ""

    @classmethod
    def of(cls, report: Report) -> "Submission":
        return cls(report.source.name, report, "" if report.checked else "nothing in it could be checked")

    @property
    def outcome(self) -> str:
        """One of "not marked", "slip", "other data", "incomplete" and "correct"."""
        report = self.report
        if self.error or report is None:
            return "not marked"
        if report.slips or report.final_answer_right is False:
            return "slip"
        if report.differences:
            return "other data"
        return "correct" if report.final_answer_right and not report.counts[Verdict.UNCHECKED] else "incomplete"

    @property
    def final_answer(self) -> str:
        right = self.report.final_answer_right if self.report and not self.error else None
        if right and self.report and self.report.differences:
            return "other data"
        return {True: "right", False: "wrong", None: "unchecked"}[right]


@dataclass(frozen=True)
class Marking:
    submissions: tuple[Submission, ...]
    each: bool = False  # show every report after the table

    @property
    def mistakes(self) -> list[tuple[str, str, int]]:
        """Each quantity and likely cause that a slip had, and how many submissions made it, commonest first."""
        tally = Counter(
            mistake
            for submission in self.submissions
            if submission.report
            for mistake in dict.fromkeys((s.label, s.cause.kind if s.cause else "") for s in submission.report.slips)
        )
        return [(label, cause, count) for (label, cause), count in tally.most_common()]


def document(marking: Marking, options: Options) -> Document:
    outcomes = Counter(submission.outcome for submission in marking.submissions)
    wording = {"slip": "with a slip", "other data": "on other data"}
    order = ("correct", "slip", "other data", "incomplete", "not marked")
    summary = ", ".join(f"{outcomes[each]} {wording.get(each, each)}" for each in order if outcomes[each])
    title = f"{counted(len(marking.submissions), 'submission')}: {summary}"
    return Document(title, tuple(_blocks(marking, options)), compact=True)


def _blocks(marking: Marking, options: Options) -> Iterator[Block]:
    submissions = marking.submissions
    folder = _shared_folder([each.name for each in submissions])
    header = (
        f"file in {folder}" if 0 < len(folder) <= 24 else "file",
        "result",
        "final answer",
        *_COUNTED,
        "first slip, or problem",
    )
    yield Table(header, tuple(_row(each, folder) for each in submissions), align="lll" + "r" * len(_COUNTED) + "l")
    if mistakes := marking.mistakes[:_COMMON_MISTAKES]:
        yield Heading("Most common mistakes")
        rows = tuple((str(count), label or "other working", cause or "not known") for label, cause, count in mistakes)
        yield Table(("submissions", "slip in", "likely cause"), rows, align="rll")
    reports = {each.name.removeprefix(folder): each.report for each in submissions if each.report}
    if differences := [f"{name}: {text}" for name, report in reports.items() for text in report.differences]:
        yield from (Heading("Data that differs from the data supplied"), Items(tuple(differences)))
    yield from map(Paragraph, options.remarks)
    for submission in submissions if marking.each else ():
        if submission.report:
            yield from (PageBreak(), Heading(f"{submission.name}: {report_view.headline(submission.report)}", 1))
            yield from report_view.blocks(submission.report, options, linked=False)


def _shared_folder(names: list[str]) -> str:
    """The folder that every name starts with, up to and including its separator."""
    folder = min(names, key=len, default="")
    while folder:
        folder = folder[: folder.rfind(os.sep, 0, -1) + 1]
        if all(name.startswith(folder) for name in names):
            break
    return folder


def _row(submission: Submission, folder: str) -> tuple[Text, ...]:
    report = submission.report
    words = [Styled(word, _STYLES.get(word, "unchecked")) for word in (submission.outcome, submission.final_answer)]
    counts = report.counts if report else None
    first = submission.error
    if report and report.slips:
        first = f"{report.source.place(report.slips[0].line)}: {report.slips[0].label}".removesuffix(": ")
    return (
        submission.name.removeprefix(folder),
        *words,
        *(str(counts[verdict]) if counts is not None else "" for verdict in _COUNTED),
        first,
    )
