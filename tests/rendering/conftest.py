"""Results to render. The reports are built by hand, so that these tests do not depend on the checker's wording."""

from fractions import Fraction

import pytest

import symreg
from symreg.checking.findings import Answer, Cause, Exercise, Finding, Report, Verdict
from symreg.reading.source import Source, Span

HOURS, SCORES = [1, 2, 3, 4, 5, 6, 7], [50, 55, 65, 70, 75, 85, 90]
PAGE = """Hours and scores

x̄ = 4 and Σxy = 50 + 110 + 195 + 280 + 375 + 510 + 630 = 2760
slope = 7(2760) − 28(490) / 196 ≈ 28.57
intercept = 70 − 28.57 × 4 = −44.28
K = ψ(3) = 9
"""
ATTACKS = [
    "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">",
    r"\input{secret} \write18{id} ^^5cinput{secret} }{ $ & # _ % ~",
    "\x1b]0;title\x07\x1b[31m\x9b2J\u202e",
    "[bold red]rich[/] [/nothing] [link=x]y :smile:",
    "=cmd|'/c calc'!A1",
    '#read("secret") #include "secret" @ref <label> `code` */ // $x$',
    "![picture](secret) [link](secret) **bold** | cell ``` &lt;",
    "β̂₁ x̄² Größe ≠ 時間 ș 🙂 \udcff",
]


def build_report(text=PAGE, name="page.md", extra=""):
    source = Source(text, name)

    def finding(line, written, verdict, message, label="", true=None, **more):
        column = source.lines[line - 1].index(written)
        span = Span(line, column, line, column + len(written))
        return Finding(span, verdict, message + extra, label + extra, written, true, **more)

    cause = Cause("dropped term" + extra, "a term was dropped")
    slip = finding(3, "2760", Verdict.SLIP, "Σxy is 2150, not 2760.", "Σxy", Fraction(2150), cause=cause)
    slope = finding(4, "28.57", Verdict.CARRIED, "It follows.", "slope", Fraction(95, 14), origins=(slip.span,))
    start = finding(5, "−44.28", Verdict.CARRIED, "It follows.", "intercept", Fraction(300, 7), origins=(slip.span,))
    findings = (
        finding(3, "4", Verdict.CORRECT, "The mean is 4.", "x̄", Fraction(4)),
        slip,
        finding(4, "7(2760) − 28(490) / 196", Verdict.NOTATION, "Read with a fraction bar."),
        slope,
        finding(5, "70 − 28.57 × 4", Verdict.CARRIED, "It follows.", "intercept", start.true, origins=(slip.span,)),
        start,
        finding(6, "9", Verdict.UNCHECKED, "ψ is not defined."),
    )
    exercise = Exercise(
        1,
        {"Hours" + extra: tuple(map(Fraction, HOURS)), "Score" + extra: tuple(map(Fraction, SCORES))},
        tuple(Answer(each.label, each.true, True, each) for each in (slope, start)),
        (start.true, slope.true),
        (Fraction("-44.28"), Fraction("28.57")),
    )
    return Report(source, findings, (exercise,), notes=(extra,) if extra else ())


@pytest.fixture(scope="session")
def report():
    return build_report()


@pytest.fixture(scope="session")
def line():
    return symreg.fit(HOURS, SCORES, names=["Hours"], response="Score")


@pytest.fixture(scope="session")
def fits(line):
    two = {"area": HOURS, "age": [3, 1, 4, 1, 5, 9, 2]}
    return [
        line,
        symreg.fit(two, SCORES),
        symreg.fit(HOURS, SCORES, degree=5),
        symreg.fit(HOURS, SCORES, intercept=False, weights=[1, 2, 0, 1, 1, 3, 1]),
        symreg.fit(two, SCORES, model="elastic-net", alpha="0.5", l1_ratio="0.5"),
        symreg.fit(HOURS, [0, 0, 1, 0, 1, 0, 1], model="logistic"),
        symreg.fit(HOURS, SCORES, model="exponential"),
        symreg.fit(HOURS, SCORES, model="power"),
        symreg.fit([1, 2], [5, 3]),
        symreg.fit([1, 2, 3], [4, 4, 4]),
        symreg.fit_sums(n=7, sum_x=28, sum_y=490, sum_xy=2150, sum_xx=140),
    ]


@pytest.fixture(scope="session")
def attacks():
    return ATTACKS


@pytest.fixture(scope="session")
def hostile():
    """Results with every attack in each place that a user's text can reach."""
    from symreg.rendering.views.marking import Marking, Submission

    text = PAGE.replace("= 2760", "= 2760 " + ATTACKS[0]) + "\n".join(ATTACKS)
    reports = [build_report(text, attack, attack) for attack in ATTACKS]
    failures = [Submission(attack, error=attack) for attack in ATTACKS]
    fits = [symreg.fit(HOURS, SCORES, names=[attack], response=attack + " y") for attack in ATTACKS]
    return [*reports, *fits, Marking((*map(Submission.of, reports), *failures))]
