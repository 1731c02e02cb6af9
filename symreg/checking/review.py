"""A last look at an exercise's accusations: those that suggest the checker misread the page are withdrawn.

False arithmetic is false on any reading. A value that merely differs from the true one is a slip only if the checker
has the author's data and model right, and the evidence for that is the author's other values.
"""

from collections.abc import Iterable, Sequence

from symreg.checking.findings import Finding, Verdict
from symreg.checking.outcome import Misfit

_ANOTHER = "another quantity"


def doubtful(misfits: Sequence[Misfit], confirmed: int, impossible: bool) -> list[Finding]:
    """`confirmed` counts the named values that were right; `impossible` says that the givens, as read, cannot be."""
    unexplained = [misfit for misfit in misfits if not misfit.finding.cause and misfit.gap * 20 > 1]
    lines = {misfit.finding.line for misfit in unexplained}
    if impossible:
        return [misfit.finding for misfit in misfits]
    misnamed = [m.finding for m in misfits if not m.substitution and getattr(m.finding.cause, "kind", "") == _ANOTHER]
    if len(misnamed) > 1 and not {"slope", "intercept"} >= {finding.label for finding in misnamed}:
        return [misfit.finding for misfit in misfits if misfit in unexplained or misfit.finding in misnamed]
    if confirmed <= 1 and (len(lines) > 1 or len(unexplained) > 2):
        return [misfit.finding for misfit in unexplained]
    substitutions = [misfit.finding for misfit in unexplained if misfit.substitution]
    return substitutions if len({finding.line for finding in substitutions}) > 1 or not confirmed else []


def harmless(formulas: Iterable[Finding], findings: Sequence[Finding]) -> list[Finding]:
    """The refuted formulas from which nothing is carried, while the values after them are right."""
    origins = {span for finding in findings for span in finding.origins}
    right = [f for f in findings if f.verdict in (Verdict.CORRECT, Verdict.ROUNDED) and f.true is not None and f.label]
    return [
        formula for formula in formulas if formula.span not in origins and any(f.span > formula.span for f in right)
    ]


def withdrawn(findings: Iterable[Finding], slips: Iterable[Finding], reason: str) -> dict[Finding, Finding]:
    """These slips as unchecked, and with them whatever was carried from them alone."""
    spans = {slip.span for slip in slips}
    affected = (
        f for f in findings
        if (f.verdict is Verdict.SLIP and f.span in spans) or (f.verdict is Verdict.CARRIED and spans >= set(f.origins))
    )  # fmt: skip
    message = f"Not checked: it does not hold as it was read, but {reason}."
    return {f: Finding(f.span, Verdict.UNCHECKED, message, f.label, f.written) for f in affected}
