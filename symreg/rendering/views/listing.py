"""The author's own page, with each claim marked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from symreg.checking.findings import Finding, Report, Verdict
from symreg.reading.source import Source, Span
from symreg.rendering.document import Link, Listing, Mark, Styled

# Where claims overlap, the later verdict here is the one that shows.
_GRAVITY = (Verdict.CORRECT, Verdict.ROUNDED, Verdict.NOTATION, Verdict.UNCHECKED, Verdict.CARRIED, Verdict.SLIP)


def anchor(span: Span) -> str:
    return f"at-{span.line}-{span.column}"


def listing(report: Report) -> Listing:
    source = report.source
    on_line: dict[int, list[Finding]] = defaultdict(list)
    for finding in sorted(report.findings, key=lambda finding: _GRAVITY.index(finding.verdict)):
        for number in range(finding.line, finding.end_line + 1):
            on_line[number].append(finding)
    slips = {slip.line: slip.span for slip in report.slips} | {slip.span: slip.span for slip in report.slips}
    last = len(source.text.rstrip().split("\n"))
    labels = [label for label, run in groupby(source.places) for label in (label, *[""] * (len(list(run)) - 1))]
    lines = tuple(
        (labels[number - 1] if labels else str(number), tuple(_pieces(source, number, on_line[number], slips)))
        for number in range(1, last + 1)
    )
    legend = tuple(part for verdict in _GRAVITY for part in (Styled(verdict, verdict), " "))
    return Listing("The page as written", legend, lines)


def _pieces(
    source: Source, number: int, findings: Sequence[Finding], slips: dict[int | Span, Span]
) -> Iterator[str | Mark]:
    line = source.lines[number - 1]
    owners: list[int | None] = [None] * len(line)
    for position, finding in enumerate(findings):
        start = finding.span.column if finding.line == number else 0
        end = min(len(line), finding.span.end_column) if finding.end_line == number else len(line)
        owners[start:end] = [position] * len(owners[start:end])
    anchored: set[str] = set()

    def mark(finding: Finding, text: str) -> Mark:
        if finding.line != number:
            return Mark(text, finding.verdict, "")
        name = "" if anchor(finding.span) in anchored else anchor(finding.span)
        anchored.add(name)
        causes = dict.fromkeys(slips.get(origin) or slips.get(origin.line) for origin in finding.origins)
        links = tuple(Link(f"See {source.place(span.line)}", "#" + anchor(span)) for span in causes if span)
        return Mark(text, finding.verdict, finding.message, name, links)

    for owner, run in groupby(zip(owners, line, strict=True), key=lambda pair: pair[0]):
        text = "".join(letter for _, letter in run)
        yield text if owner is None else mark(findings[owner], text)
    # A claim that lies wholly under a graver one keeps its note and its anchor.
    shown = set(owners)
    yield from (mark(finding, "") for position, finding in enumerate(findings) if position not in shown)
