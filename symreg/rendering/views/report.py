"""A check report: the slips first, each with what was carried from it, and the corrected result last."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from symreg.checking.findings import Answer, Finding, Report, Verdict
from symreg.rendering.document import (
    Block,
    Document,
    Excerpt,
    Group,
    Heading,
    Items,
    Link,
    Paragraph,
    Styled,
    Table,
    Text,
)
from symreg.rendering.options import Options
from symreg.rendering.views.listing import anchor, listing
from symreg.rendering.views.wording import both, counted, listed

_CONTEXT = 120  # characters of a long line that are quoted on each side of a claim
_CONSEQUENCES = 10  # listed under one slip, unless all are asked for


def document(report: Report, options: Options) -> Document:
    page = (listing(report),) if report.findings else ()
    return Document(f"{report.source.name}: {headline(report)}", (*blocks(report, options), *page), compact=True)


def headline(report: Report) -> str:
    """The outcome in a few words. It says "correct" only if every claim was checked."""
    slips, unchecked, final = len(report.slips), report.counts[Verdict.UNCHECKED], report.final_answer_right
    if not report.checked:
        return "incomplete; nothing could be checked"
    found = counted(slips, "slip") if slips else "no slip found"
    if report.differences:
        found += ", but the data differs from the data supplied" if not slips else ", and the data differs"
    if final is None:
        return f"incomplete; {found}, and the final answer is unchecked"
    if slips or not final:
        return f"{found}; the final answer is {'right' if final else 'wrong'}"
    if unchecked:
        return f"{found}; the final answer is right, with {counted(unchecked, 'claim')} unchecked"
    return found if report.differences else f"correct; {found} in {counted(report.checked, 'claim')}"


def blocks(report: Report, options: Options, linked: bool = True) -> Iterator[Block]:
    """Everything under the headline. `linked` says that the author's page follows, to link to."""

    def link(text: str, finding: Finding) -> Link | str:
        return Link(text, "#" + anchor(finding.span)) if linked else text

    def place(finding: Finding) -> Link | str:
        return link(report.source.place(finding.line), finding)

    def section(title: str, style: str, findings: Sequence[Finding]) -> Iterator[Block]:
        if findings:
            yield Heading(Styled(title, style))
            distinct = {(each.line, each.message): each for each in findings}.values()
            yield Group((Items(tuple((place(each), ": " + each.message) for each in distinct)),), style)

    def consequences(findings: Sequence[Finding]) -> Iterator[Block]:
        """One row for each quantity, however many lines work towards it or quote it."""
        quantities: dict[object, list[Finding]] = defaultdict(list)
        for each in findings:
            quantities[each.label, each.line if each.true is None else each.true].append(each)
        shown = list(quantities.values())[: None if options.everything else _CONSEQUENCES]
        yield Table((), tuple((*_correction(run, options.digits), places(run)) for run in shown), align="lll")
        if left := len(quantities) - len(shown):
            yield Paragraph(Styled(f"and {left:,} more, which --all lists", "quiet"))

    def places(findings: Sequence[Finding]) -> Text:
        first, *others = {report.source.place(each.line): each for each in findings}.values()
        if report.source.places or not others:
            return place(first), *(part for each in others for part in ("; ", place(each)))
        numbers = (link(str(each.line), each) for each in (first, *others))
        return "lines ", *[part for number in numbers for part in (", ", number)][1:]

    def having(*verdicts: Verdict) -> list[Finding]:
        return [finding for finding in report.findings if finding.verdict in verdicts]

    carried = _carried_by_slip(report.slips, having(Verdict.CARRIED))
    for number, slip in enumerate(report.slips):
        yield Heading((Styled("Slip", "slip"), " on " if not report.source.places else " in ", place(slip)), 2)
        inside: list[Block] = [_excerpt(report, slip), Paragraph(slip.message)]
        if carried[number]:
            inside += [Paragraph(Styled("Carried into:", "carried")), *consequences(carried[number])]
        yield Group(tuple(inside), "slip")
    yield from section("Carried from an earlier error", "carried", carried[None])
    yield from _remarks("The data differs from the data supplied", report.differences)
    yield from section("Notation", "notation", having(Verdict.NOTATION))
    yield from section("Unchecked", "unchecked", having(Verdict.UNCHECKED))
    if options.everything:
        yield from section("Correct", "correct", having(Verdict.CORRECT))
        yield from section("Rounded", "rounded", having(Verdict.ROUNDED))
    yield from _remarks("Notes", (*options.remarks, *report.notes))
    yield from _results(report, options.digits)
    yield Paragraph(_counts(report))


def _carried_by_slip(slips: Sequence[Finding], carried: Iterable[Finding]) -> dict[int | None, list[Finding]]:
    """Each carried claim under every slip that it follows from, by the slip's position; under None if there is none."""
    by_span = {slip.span: number for number, slip in enumerate(slips)}
    by_line = {slip.line: number for number, slip in enumerate(slips)}
    grouped: dict[int | None, list[Finding]] = defaultdict(list)
    for finding in carried:
        causes = {by_span.get(origin, by_line.get(origin.line)) for origin in finding.origins} - {None}
        for cause in causes or {None}:
            grouped[cause].append(finding)
    return grouped


def _excerpt(report: Report, finding: Finding) -> Excerpt:
    span, line = finding.span, report.source.lines[finding.line - 1]
    end = min(span.end_column if span.end_line == span.line else len(line), span.column + 2 * _CONTEXT)
    before, after = line[: span.column].lstrip(), line[end:].rstrip()
    before = before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]
    after = after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…"
    return Excerpt(before, line[span.column : end], after, finding.verdict)


def _correction(findings: Sequence[Finding], digits: int) -> tuple[Text, Text]:
    finding = min(reversed(findings), key=lambda each: len(each.written))  # the result, rather than its working
    if finding.true is None or not finding.written:
        return finding.label, finding.message
    written = finding.written if len(finding.written) <= 40 else finding.written[:39] + "…"
    return finding.label, (Styled(written, "carried"), f" should be {_value(finding, digits)}")


def _value(claim: Finding | Answer, digits: int) -> str:
    return "" if claim.true is None else re.sub("(?<!e)-", "−", both(claim.true, claim.exact, digits))


def _remarks(title: str, sentences: Sequence[str]) -> Iterator[Block]:
    if sentences:
        yield Heading(title)
        yield Group((Items(tuple(sentences)),))


def _results(report: Report, digits: int) -> Iterator[Block]:
    solved = [exercise for exercise in report.exercises if exercise.answers]
    for exercise in solved:
        rows: list[tuple[Text, ...]] = []
        wrong = False
        for answer in exercise.answers:
            verdict = answer.finding.verdict
            wrong |= verdict in (Verdict.SLIP, Verdict.CARRIED)
            written = f"written {answer.finding.written}: " if answer.finding.written else ""
            true = Styled(_value(answer, digits))
            rows.append((answer.label, true, (Styled(written, "quiet"), Styled(verdict, verdict))))
        where = f" of the exercise at {report.source.place(exercise.line)}" if len(solved) > 1 else ""
        yield Heading(("Corrected result" if wrong else "Result") + where)
        yield Group((Table((), tuple(rows), align="lll"),), "correct")


def _counts(report: Report) -> Text:
    counts = report.counts
    decided = [
        counted(counts[verdict], "slip") if verdict is Verdict.SLIP else f"{counts[verdict]:,} {verdict}"
        for verdict in (Verdict.CORRECT, Verdict.ROUNDED, Verdict.CARRIED, Verdict.SLIP)
        if counts[verdict]
    ]
    detail = f": {listed(decided)}" if decided else ""
    left = Styled(f"{counts[Verdict.UNCHECKED]:,} unchecked.", "unchecked" if counts[Verdict.UNCHECKED] else "")
    return f"{counted(report.checked, 'claim')} checked{detail}. ", left
