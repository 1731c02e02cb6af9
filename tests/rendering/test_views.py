import csv
import io
import json
from dataclasses import replace
from fractions import Fraction

import pytest

import symreg
from symreg.checking.findings import Report, Verdict
from symreg.reading.source import Source
from symreg.rendering import plot, show
from symreg.rendering.characters import width
from symreg.rendering.views.marking import Marking, Submission


def rejudged(report, **verdicts):
    """The report with each named verdict changed to another."""
    changed = {
        each: replace(each, verdict=Verdict(verdicts.get(each.verdict, each.verdict))) for each in report.findings
    }
    exercises = tuple(
        replace(exercise, answers=tuple(replace(each, finding=changed[each.finding]) for each in exercise.answers))
        for exercise in report.exercises
    )
    return replace(report, findings=tuple(changed.values()), exercises=exercises)


def test_a_whole_report(report):
    assert (
        str(report)
        == """\
page.md: 1 slip; the final answer is wrong

Slip on line 3
  │ x̄ = 4 and Σxy = 50 + 110 + 195 + 280 + 375 + 510 + 630 = 2760
  │                                                          ^^^^
  Σxy is 2150, not 2760.
  Carried into:
  slope      28.57 should be 95/14 ≈ 6.78571   line 4
  intercept  −44.28 should be 300/7 ≈ 42.8571  line 5

Notation
  - line 4: Read with a fraction bar.

Unchecked
  - line 6: ψ is not defined.

Corrected result
  slope      95/14 ≈ 6.78571  written 28.57: carried
  intercept  300/7 ≈ 42.8571  written −44.28: carried

5 claims checked: 1 correct, 3 carried and 1 slip. 1 unchecked."""
    )


def test_carets_stay_under_the_claim_in_a_long_line(report):
    slip = report.slips[0]
    padding = "時間 x̄ " * 60
    source = Source(report.source.text.replace("x̄ = 4", padding + "x̄ = 4").replace("2760\n", f"2760 {padding}\n"))
    span = replace(slip.span, column=slip.span.column + len(padding), end_column=slip.span.end_column + len(padding))
    quoted, carets = str(Report(source, (replace(slip, span=span),))).split("\n")[3:5]
    assert width(quoted[: quoted.index("2760")]) == carets.index("^^^^")
    assert width(quoted) < 130


def test_the_headline_says_correct_only_when_everything_was_checked(report):
    def headline(result):
        return str(result).split("\n")[0]

    unfinished = rejudged(report, slip="correct", carried="rounded")
    assert "incomplete" in headline(unfinished) and "correct" not in headline(unfinished)
    finished = rejudged(unfinished, unchecked="correct")
    assert "correct" in headline(finished)
    assert "correct" not in headline(replace(finished, differences=("Row 2 has 56 for 55.",)))
    assert "incomplete" in headline(rejudged(report, carried="unchecked"))
    assert "incomplete" in headline(Report(Source(""), ()))


def test_a_carried_claim_whose_slip_is_not_on_the_page_is_still_shown(report):
    orphans = replace(report, findings=tuple(each for each in report.findings if each.verdict is not Verdict.SLIP))
    assert "line 4: It follows." in str(orphans)


def test_a_quantity_carried_over_several_lines_takes_one_row(report):
    findings = tuple(replace(each, label="slope", true=Fraction(2)) for each in report.findings)
    assert "  slope  28.57 should be 2  lines 4, 5\n" in str(replace(report, findings=findings))


def test_findings_point_at_cells_and_paragraphs(report):
    source = replace(report.source, places=tuple(f"cell 2, line {k}" for k in range(1, 9)))
    assert "Slip in cell 2, line 3" in str(replace(report, source=source))


def test_a_report_as_json(report):
    record = json.loads(show(report, "json"))
    assert record["file"] == "page.md" and record["final_answer_right"] is False
    slip, _, slope = record["findings"][1:4]
    assert (slip["line"], slip["end_line"], slip["verdict"], slip["true"]["exact"]) == (3, 3, "slip", "2150")
    assert slope["carried_from"] == [3]


def test_a_class_table_and_gradebook(report):
    right = rejudged(report, slip="correct", carried="rounded", unchecked="correct")
    other = replace(right, differences=("Row 2 has 56 for 55.",))
    reports = {"ann": report, "bob": report, "cy": right, "di": other}
    marking = Marking(
        (*(Submission(name, each) for name, each in reports.items()), Submission("ed", error="it is empty"))
    )
    rows = list(csv.DictReader(io.StringIO(show(marking, "csv").lstrip("\ufeff"))))
    assert [row["result"] for row in rows] == ["slip", "slip", "correct", "other data", "not marked"]
    assert [row["final_answer"] for row in rows] == ["wrong", "wrong", "right", "other data", "unchecked"]
    assert (rows[0]["first_slip_at"], rows[0]["carried"], rows[4]["error"]) == ("line 3", "3", "it is empty")
    assert marking.mistakes == [("Σxy", "dropped term", 2)]
    text = show(marking)
    assert "di: Row 2 has 56 for 55." in text and "it is empty" in text
    assert show(replace(marking, each=True)).count("Slip on line 3") == 2


def test_a_fit_gives_fractions_beside_decimals(line):
    text = show(line, predict=((Fraction(5),),))
    for shown in (
        "Score (y) on Hours (x)",
        "300/7 + (95/14)x ≈ 42.8571 + 6.78571x",
        "1075/14",
        "√(361/364)",
        "601.667",
    ):
        assert shown in text
    assert line.direction in text and "minimises SSE" in text


@pytest.mark.parametrize(
    ("lettering", "equation", "slope"),
    [("b", "42.9 + 6.79x", "b₁"), ("a+bx", "42.9 + 6.79x", "b"), ("mx+c", "6.79x + 42.9", "m")],
)
def test_lettering_and_digits(line, lettering, equation, slope):
    text = show(line, lettering=lettering, digits=3)
    assert equation in text and "β" not in text
    assert ["Hours", slope, "95/14", "6.79"] in [row.split()[:4] for row in text.split("\n")]


def test_negative_coefficients_are_subtracted():
    assert "ŷ = 7 − 2x" in str(symreg.fit([1, 2], [5, 3]))


def test_every_model_prints_its_objective_and_notes(fits):
    for fit in fits:
        text, record = str(fit), json.loads(show(fit, "json"))
        assert all(sentence in text for sentence in (fit.title, fit.objective, *fit.notes))
        assert "None" not in text
        assert [each["term"] for each in record["coefficients"]] == [each.term for each in fit.coefficients]


def test_undefined_and_irrational_numbers_in_json(line):
    assert json.loads(show(line, "json"))["residual_sd"] == {"exact": None, "decimal": "1.46385"}
    assert json.loads(show(symreg.fit([1, 2], [5, 3]), "json"))["residual_sd"] is None


def test_long_tables_and_fractions_are_left_out_until_asked_for():
    fit = symreg.fit([k**0.5 for k in range(300)], [k**0.7 for k in range(300)], degree=3)
    assert len(str(fit)) < 4000 and max(map(len, str(fit).split("\n"))) < 200
    everything = show(fit, everything=True)
    assert str(fit.estimates[1]) in everything and everything.count("\n") > 300
    assert len(show(fit, "csv").split("\n")) == 301


def test_jupyter_gets_typeset_mathematics(line, report):
    for result in (line, symreg.derive("simple")):
        assert "<math" in result._repr_html_() and "<html" not in result._repr_html_()
    assert "<mark" in report._repr_html_()


def test_the_plot_of_a_report_draws_both_lines(report):
    true, written = plot(report).axes[0].lines
    assert true.get_ydata() == pytest.approx(300 / 7 + 95 / 14 * true.get_xdata())
    assert written.get_ydata() == pytest.approx(-44.28 + 28.57 * written.get_xdata())


def test_the_plot_of_a_fit_draws_the_band_and_the_residuals(line):
    above, below = plot(line).axes
    band = above.collections[1].get_paths()[0].vertices
    limits = line.prediction(1).confidence
    assert sorted({y for x, y in band if x == 1}) == pytest.approx([float(limits.lower), float(limits.upper)])
    assert list(below.collections[-1].get_offsets()[:, 1]) == pytest.approx(list(map(float, line.residuals)))


def test_every_fit_with_rows_can_be_plotted(fits):
    *with_rows, from_sums = fits
    assert all(len(plot(fit).axes) == 2 for fit in with_rows)
    with pytest.raises(symreg.InputError, match="no rows"):
        plot(from_sums)
