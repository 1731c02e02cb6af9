"""A prediction from a least-squares model, with its two intervals."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.fitting.worked import line
from symreg.fitting.worked.arithmetic import E, evaluate
from symreg.fitting.worked.design import Design, ln, multiplied
from symreg.fitting.worked.inference import interval, percent, standard_error
from symreg.formulas.notation import TRANSPOSE, Name, Number, Term


def name_point(design: Design, point: Sequence[Fraction]) -> list[Term]:
    """Open a section by saying where to predict, and give each term of the model there."""
    sheet, single = design.sheet, len(point) == 1
    sheet.section("prediction")
    sheet.say("predict at")
    names = [f"{letter}_0" if single else letter for letter in design.inputs]
    at = [sheet.give("x0", Name(name), value) for name, value in zip(names, point, strict=True)]
    sheet.restate(*at)
    if design.fit.model == "power":
        at = [sheet.work("x0", Name(name.upper()), ln(value)) for name, value in zip(names, at, strict=True)]
    values = dict(zip(design.predictors, at, strict=True))
    return [
        Number("1") if not term else values[term[0]] if len(term) == 1 else values[term[0]] ** len(term)
        for term in design.terms
    ]


def predict(design: Design, point: Sequence[Fraction], level: Fraction) -> None:
    sheet, logged = design.sheet, design.response == "Y"
    terms = name_point(design, point)
    formula = design.combination(design.coefficients, terms)
    estimate = sheet.work("prediction", Name(f"{design.response}hat_0"), formula, exactly=True)
    if logged:
        sheet.work("unlogged", Name("yhat_0"), E**estimate)
    if "t_critical" not in sheet:
        return
    sheet.say("leverage")
    sheet.work("leverage", Name("h_0"), _leverage(design, terms))
    for key, subscript in (("se_mean", "mean"), ("se_prediction", "pred")):
        sheet.say(key + " (log)" * logged, percent(level))
        interval(sheet, estimate, sheet.work(key, standard_error(Name(subscript)), sheet.form(key, 1)))


def _leverage(design: Design, terms: Sequence[Term]) -> Term:
    sheet, x = design.sheet, design.terms[-1]
    if "inverse" in sheet:
        point = sheet.quote("point", Name("x_0", bold=True), [[evaluate(term)] for term in terms], full=True)
        row = sheet.note("row", point.name**TRANSPOSE, evaluate(point**TRANSPOSE), full=True)
        return multiplied(row, sheet["inverse"], point)
    if not design.fit.has_intercept:
        return terms[0] ** 2 / design.sum(x, x)
    return sheet.form("leverage", n=design.sum(()), mean_x=line.mean(design, x), sxx=line.centred(design, x, x))
