"""Logistic regression: one step of Newton's method in full, the point where the steps end, and its inference."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.fitting.worked import matrix
from symreg.fitting.worked.arithmetic import E, total, write_datum
from symreg.fitting.worked.design import Design, ln, multiplied
from symreg.fitting.worked.inference import percent, test_coefficient
from symreg.fitting.worked.prediction import name_point
from symreg.fitting.worked.sheet import Column
from symreg.formulas import distributions, reals
from symreg.formulas.notation import Matrix, Name, Root, Series, Subscript, Term

P, ETA, Y = Name("phat"), Name("eta"), Name("y")
GRADIENT, INFORMATION = Name("g", bold=True), Name("H", bold=True)


def logistic_function(log_odds: Term) -> Term:
    return 1 / (1 + E**-log_odds)


def model(design: Design) -> None:
    design.sheet.say("logistic model", P, ETA)
    design.sheet.state(P, logistic_function(ETA))
    design.sheet.state(ETA, design.combination())
    design.sheet.say("likelihood")
    design.sheet.state(Name("ell"), Series(_weighted(design, Y * ln(P) + (1 - Y) * ln(1 - P))))
    if design.data is not None:
        design.sheet.say("data")
        design.sheet.table([Column(Name(letter), values, given=True) for letter, values in design.given.items()])
    design.sheet.restate(design.sheet["n"])


def newton(design: Design) -> None:
    sheet, terms = design.sheet, design.terms
    sheet.section("newton")
    sheet.say("newton", Name("ell"), GRADIENT, INFORMATION)
    if design.data is not None:
        sheet.say("newton start", P)
        start = sheet.quote("", Name("beta^(0)", bold=True), [[Fraction(0)] for _ in terms])
        half = Fraction(1, 2)
        slopes = [[total(design.values((*a, "y"), True)) - half * total(design.values(a, True))] for a in terms]
        curvature = [[total(design.values(a + b, True)) * half * half for b in terms] for a in terms]
        scores = matrix.vector([Series(multiplied(design.name(a, True), Y - P)) for a in terms])
        spreads = Matrix(
            tuple(tuple(Series(multiplied(design.name(a + b, True), P, 1 - P)) for b in terms) for a in terms)
        )
        small = len(terms) < matrix.SPELT_OUT
        gradient = sheet.quote("gradient", Name("g^(0)", bold=True), slopes, *[scores] * small, full=True)
        information = sheet.quote("information", Name("H^(0)", bold=True), curvature, *[spreads] * small, full=True)
        inverse = matrix.invert(sheet, "first inverse", information)
        sheet.work("first step", Name("beta^(1)", bold=True), start + inverse * gradient)
    sheet.say("newton end")
    matrix.name_coefficients(design, design.fit.estimates)
    sheet.say("fitted model")
    sheet.state(ETA, design.fitted_equation(), answer=True)


def fitted(design: Design) -> None:
    sheet = design.sheet
    sheet.section("fitted probabilities")
    if design.data is not None:
        log_odds = design.fitted_values()
        chances = [1 / (1 + reals.exp(-value)) for value in log_odds]
        columns = [Column(Name(letter), values, given=True) for letter, values in design.given.items()]
        sheet.table([*columns, Column(ETA, log_odds, full=False), Column(P, chances, full=False)])
    terms = Series(_weighted(design, Y * ln(P) + (1 - Y) * ln(1 - P)))
    likelihood = sheet.quote("log_likelihood", Name("ell"), design.fit.log_likelihood, terms)
    sheet.say("deviance")
    sheet.work("deviance", Name("D"), -(2 * likelihood))


def inference(design: Design, level: Fraction) -> None:
    sheet, covariance = design.sheet, design.fit.inverse
    assert covariance is not None
    sheet.section("inference")
    inverse = Name("C", bold=True)
    sheet.say("covariance", inverse, INFORMATION, Name("c_jj"), Name("beta_j"))
    sheet.quote("inverse", inverse, [list(row) for row in covariance])
    sheet.say("critical z", percent(level))
    tail = (1 - level) / 2
    sheet.quote("t_critical", Subscript(Name("z"), (write_datum(tail),)), distributions.z_critical(tail))
    for at, (number, estimate) in enumerate(zip(design.numbers, design.coefficients, strict=True)):
        variance = sheet.note("variance", Name(f"c_{number}{',' * (number > 9)}{number}"), covariance[at][at])
        test_coefficient(design, estimate, Root(variance), level)
        if number:
            sheet.say("odds ratio")
            sheet.work(f"odds_{number}", None, E**estimate)


def predict(design: Design, point: Sequence[Fraction]) -> None:
    terms = name_point(design, point)
    log_odds = design.sheet.work("log_odds", Name("eta_0"), design.combination(design.coefficients, terms))
    design.sheet.work("prediction", Name("phat_0"), logistic_function(log_odds))


def _weighted(design: Design, term: Term) -> Term:
    return Name("w") * term if design.weighted else term
