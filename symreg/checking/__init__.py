"""Check a hand calculation as it was written, and say where it went wrong."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from symreg.checking.findings import Answer, Cause, Exercise, Finding, Report, Verdict
from symreg.errors import InputError
from symreg.reading.source import Source, without_pictures

__all__ = ["Answer", "Cause", "Exercise", "Finding", "Report", "Verdict", "check", "check_claims"]


def check(text: str | Source, data: Mapping[str, Iterable[Any]] | None = None) -> Report:
    """Judge every claim in a worked calculation. `data` gives columns that are not on the page, the response last.

    >>> report = check("x: 1, 2, 3\\ny: 2, 4, 7\\nΣxy = 2 + 8 + 21 = 32")
    >>> [(slip.line, slip.message) for slip in report.slips]
    [(3, 'Σxy is 31, not 32.')]
    """
    from symreg.checking.customs import best_report
    from symreg.checking.supplied import supplied_data
    from symreg.fitting.numbers import exact_column

    if not isinstance(text, str | Source):
        raise InputError(f"check takes the text of a calculation, not {type(text).__name__}")
    source = text if isinstance(text, Source) else Source(without_pictures(re.sub(r"\r\n?", "\n", text)))
    if data is None:
        return best_report(source, None)
    columns = {str(name): exact_column(data[name]) for name in data}
    if len(columns) < 2 or len({len(column) for column in columns.values()}) > 1:
        raise InputError("data needs two or more columns of the same length, with the response last")
    return best_report(source, supplied_data(columns))


def check_claims(x: Iterable[Any], y: Iterable[Any], **claims: Any) -> Report:
    """Judge named values, in the order given, against the data. A string keeps its digits, so "6.79" may be rounded.

    >>> report = check_claims([1, 2, 3], [2, 4, 7], sum_xy=32, slope="3")
    >>> [str(finding.verdict) for finding in report.findings]
    ['slip', 'carried']
    """
    from symreg.checking.named import check_named

    return check_named(x, y, claims)
