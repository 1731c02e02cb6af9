"""Small pages with the expected verdict beside each line, in pages/*.txt.

A page starts at `== its name`. `@data` stands for the six points below. After `⇒` come, separated by semicolons:

    a verdict     the worst on that line; `right` is correct or rounded, and `notation` may be given beside another
    true 66/35    the true value in the finding with that verdict
    cause sign    the kind of its likely cause, or `none`
    from 1 2      it is carried from the first and second slips on the page

A line without `⇒` must not be accused: no slip, and nothing carried.
"""

from fractions import Fraction
from pathlib import Path

import pytest

import symreg

# Σx = 21, Σy = 42, Σxy = 180, Σx² = 91, Σy² = 364, Sxx = 17.5, Sxy = 33, Syy = 70, ŷ = 2/5 + 66/35 x, SSE = 272/35
DATA = "x: 1, 2, 3, 4, 5, 6\ny: 3, 5, 4, 8, 9, 13"
WORST_FIRST = ["slip", "carried", "unchecked", "rounded", "correct"]


def pages():
    for path in sorted(Path(__file__).with_name("pages").glob("*.txt")):
        for block in ("\n" + path.read_text(encoding="utf-8")).split("\n== ")[1:]:
            name, _, page = block.partition("\n")
            yield pytest.param(page, id=f"{path.stem}: {name}")


@pytest.mark.parametrize("page", list(pages()))
def test_page(page):
    rows = [line.partition(" ⇒ ") for line in page.replace("@data", DATA).split("\n")]
    report = symreg.check("\n".join(text for text, _, _ in rows))
    slips = [line for line, (_, _, wanted) in enumerate(rows, 1) if wanted.startswith("slip")]
    for line, (text, _, wanted) in enumerate(rows, 1):
        findings = [finding for finding in report.findings if finding.line == line]
        shown = f"{text}: {[(str(finding.verdict), finding.message) for finding in findings]}"
        worst = next((f for verdict in WORST_FIRST for f in findings if f.verdict == verdict), None)
        verdict = worst and worst.verdict
        if not wanted:
            assert verdict not in ("slip", "carried"), shown
        for demand in filter(None, wanted.split("; ")):
            match demand.split(" ", 1):
                case ["right"]:
                    assert verdict in ("correct", "rounded"), shown
                case ["notation"]:
                    assert any(finding.verdict == "notation" for finding in findings), shown
                case ["true", value]:
                    assert worst.true == Fraction(value), shown
                case ["cause", kind]:
                    assert (worst.cause.kind if worst.cause else "none") == kind, shown
                case ["from", places]:
                    assert {span.line for span in worst.origins} == {slips[int(k) - 1] for k in places.split()}, shown
                case _:
                    assert verdict == demand, shown
    assert len(report.slips) == len(slips), "one mistake earns one slip"
