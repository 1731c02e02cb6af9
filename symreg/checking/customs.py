"""Conventions that a page does not state are settled for the page as a whole, by the reading that fits it best."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symreg.checking.boundaries import is_years
from symreg.checking.data.dataset import Dataset
from symreg.checking.exercises import CODINGS, Reader
from symreg.checking.findings import Finding, Report, Verdict
from symreg.checking.names import vocabulary
from symreg.checking.scope import Customs
from symreg.reading.page import read_page
from symreg.reading.source import Source

_BASE_TEN = re.compile(r"log_?\{?10|log₁₀|antilog|base.10|common log")


def best_report(source: Source, supplied: Dataset | None) -> Report:
    page = read_page(source, vocabulary.is_symbol)
    reader = Reader(page, Customs(common_log=bool(_BASE_TEN.search(source.text))), supplied)
    best = reader.report()
    for customs, remark in _alternatives(reader, best):
        other_page = (
            page if customs.decimal_comma is None else read_page(source, vocabulary.is_symbol, customs.decimal_comma)
        )
        other_reader = Reader(other_page, customs, supplied)
        other = other_reader.report()
        fewer = _faults(best, reader) - _faults(other, other_reader)
        gained = _passed(other) - _passed(best)
        as_thorough = gained >= 0 or (fewer > 1 and other.checked >= best.checked)  # what follows a slip is not passed
        if (fewer > 0 and (as_thorough or customs.without_data)) or (
            fewer == 0 and gained > 2 and not customs.without_data
        ):
            disputed = _disputed(best, other) if customs.without_data else []
            findings = tuple(sorted((*other.findings, *disputed), key=lambda finding: finding.span))
            best, reader = replace(other, findings=findings, notes=(remark, *other.notes)), other_reader
    return best


def _disputed(with_data: Report, without: Report) -> list[Finding]:
    """A value that contradicts the data is never passed in silence, even where it is taken as given."""
    judged = {(finding.end_line, finding.span.end_column) for finding in without.findings}
    message = "Not checked: it does not agree with the data shown, and is taken as given."
    return [
        Finding(f.span, Verdict.UNCHECKED, message, f.label, f.written)
        for f in with_data.findings
        if f.verdict in (Verdict.SLIP, Verdict.UNCHECKED) and (f.end_line, f.span.end_column) not in judged
    ]


def _faults(report: Report, reader: Reader) -> int:
    return len({slip.line for slip in report.slips}) + reader.withdrawn


def _passed(report: Report) -> int:
    return report.counts[Verdict.CORRECT] + report.counts[Verdict.ROUNDED]


def _alternatives(reader: Reader, report: Report) -> Iterator[tuple[Customs, str]]:
    if not _faults(report, reader) and report.counts[Verdict.UNCHECKED] < 4:
        return
    text, names = reader.page.source.text, reader.facts.names
    if reader.page.unsure_comma:
        yield Customs(decimal_comma=True), "Commas in numbers are read as decimal commas."
    if any(data.guessed for data in reader.found) and not reader.supplied and reader.suspicion > 0:
        yield Customs(swapped=True), "The first column of the data is read as the response."
    if re.search(r"\blog", text):
        common = not reader.customs.common_log
        yield Customs(common_log=common), f"log is read as the logarithm to base {'10' if common else 'e'}."
    if {name[0] for name in names if name[1:2] in ("", "_")} >= {"x", "X"}:
        yield Customs(deviations=True), "x and y in lower case are read as deviations from the means."
    if any(map(is_years, reader.found)):
        yield from (
            (Customs(coding=k), f"The years are read as numbered {CODINGS[k]}.") for k in range(1, len(CODINGS))
        )
    # Ignoring the data removes slips too easily, so the data must have been contradicted far more often than confirmed.
    if (
        reader.found
        and not reader.supplied
        and reader.suspicion > 1
        and (_faults(report, reader) > 1 or reader.other_n)
        and reader.confirmed * 2 < reader.suspicion + 2 * reader.other_n
    ):
        yield (
            Customs(without_data=True),
            "The working does not seem to be on the data shown, so its first values are taken as given.",
        )
