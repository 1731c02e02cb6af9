"""Conventions that a page does not state are settled for the page as a whole, by the reading that fits it best."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symreg.checking import vocabulary
from symreg.checking.data import Dataset
from symreg.checking.exercises import CODINGS, Reader, is_years
from symreg.checking.findings import Report, Verdict
from symreg.checking.scope import Customs
from symreg.reading.page import read_page
from symreg.reading.source import Source

_BASE_TEN = re.compile(r"log_?\{?10|log₁₀|antilog|base.10|common log")


def best_report(source: Source, supplied: Dataset | None) -> Report:
    page = read_page(source, vocabulary.is_symbol)
    reader = Reader(page, Customs(common_log=bool(_BASE_TEN.search(source.text))), supplied)
    best = reader.report()
    if not _trouble(best):
        return best
    for customs, remark in _alternatives(reader):
        other_page = page if customs.decimal_comma is None else read_page(source, vocabulary.is_symbol, customs.decimal_comma)
        other = Reader(other_page, customs, supplied).report()
        # Ignoring the data removes slips too easily, so the data must have failed more often than it was confirmed.
        margin = _confirmed(best) + 2 if customs.without_data else 1
        if len(best.slips) - len(other.slips) >= margin and _passed(other) >= _passed(best) * (not customs.without_data) or (
            len(best.slips) == len(other.slips) and _passed(other) > _passed(best) + 2 and not customs.without_data
        ):
            best = replace(other, notes=(remark, *other.notes))
    return best


def _trouble(report: Report) -> bool:
    return bool(report.slips) or report.counts[Verdict.UNCHECKED] > 3


def _passed(report: Report) -> int:
    return report.counts[Verdict.CORRECT] + report.counts[Verdict.ROUNDED]


def _confirmed(report: Report) -> int:
    """The named values that agree with the data."""
    return len({f.label for f in report.findings if f.verdict in (Verdict.CORRECT, Verdict.ROUNDED) and f.true is not None and f.label})


def _alternatives(reader: Reader) -> Iterator[tuple[Customs, str]]:
    text, names = reader.page.source.text, reader.facts.names
    if reader.page.unsure_comma:
        yield Customs(decimal_comma=True), "Commas in numbers are read as decimal commas."
    if any(data.guessed for data in reader.found) and not reader.supplied:
        yield Customs(swapped=True), "The first column of the data is read as the response."
    if re.search(r"\blog", text):
        common = not reader.customs.common_log
        yield Customs(common_log=common), f"log is read as the logarithm to base {'10' if common else 'e'}."
    if {name[0] for name in names if name[1:2] in ("", "_")} >= {"x", "X"}:
        yield Customs(deviations=True), "x and y in lower case are read as deviations from the means."
    if any(map(is_years, reader.found)):
        yield from ((Customs(coding=k), f"The years are read as numbered {CODINGS[k]}.") for k in range(1, len(CODINGS)))
    if reader.found and not reader.supplied:
        yield Customs(without_data=True), "The working does not seem to be on the data shown, so its first values are taken as given."
