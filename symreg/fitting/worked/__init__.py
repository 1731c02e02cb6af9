"""Worked solutions: a fit as a teacher would write it out, with formula, substitution and result."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symreg.errors import InputError
from symreg.fitting.numbers import exact
from symreg.fitting.worked import inference, line, logistic, matrix, penalised, prediction, variation
from symreg.fitting.worked.arithmetic import E
from symreg.fitting.worked.design import Design, ln, multiplied
from symreg.fitting.worked.sheet import Sheet, Slip
from symreg.fitting.worked.steps import Line, Planted, Remark, Section, Solution, Working
from symreg.formulas.notation import Name, Term, Word

if TYPE_CHECKING:
    from symreg.fitting import Fit

__all__ = ["Line", "Planted", "Remark", "Section", "Slip", "Solution", "Working", "short_solution", "worked_solution"]

TABLE_ROWS = 200  # with more, the working starts from the totals


def worked_solution(
    fit: "Fit",
    *,
    digits: int = 6,
    route: str = "sum",
    level: Any = "0.95",
    predict: Sequence[Any] = (),
    rows: int | None = TABLE_ROWS,
) -> Solution:
    """Every step from the data to the predictions. `route` is the "sum" or "mean" form of a straight line.

    >>> import symreg
    >>> solution = worked_solution(symreg.fit([1, 2, 3], [2, 4, 5]), route="mean")
    >>> [section.topic for section in solution.sections][:4]
    ['data', 'means', 'deviations', 'slope and intercept']
    """
    level = exact(level)
    if not 0 < level < 1:
        raise InputError("the confidence level must lie between 0 and 1, such as 0.95")
    design = Design(fit, Sheet(digits), rows)
    points = _points(fit, predict)
    if fit.model == "logistic":
        design.sheet.section("data")
        design.introduce()
        logistic.model(design)
        logistic.newton(design)
        logistic.fitted(design)
        logistic.inference(design, level)
        for point in points:
            logistic.predict(design, point)
        return design.sheet.solution(fit.title, fit.notes)
    _coefficients(design, route)
    if design.data is not None:
        variation.residuals(design)
    if fit.sse is not None:
        variation.sums_of_squares(design)
        if fit.is_line:
            variation.spread(design)
        if fit.penalty is None and inference.error_variance(design):
            inference.coefficients(design, level)
            inference.anova(design, level)
    for point in points:
        prediction.predict(design, point, level)
    return design.sheet.solution(fit.title, fit.notes)


def short_solution(fit: "Fit", x0: Fraction, *, digits: int, route: str, slip: Slip | None = None) -> Solution:
    """What an exercise asks of a straight line: the line, one prediction, r and R². A slip is carried to the end."""
    design = Design(fit, Sheet(digits, slip), None)
    _coefficients(design, route)
    prediction.predict(design, (x0,), Fraction(0))
    variation.sums_of_squares(design)
    return design.sheet.solution(fit.title)


def _points(fit: "Fit", predict: Sequence[Any]) -> list[tuple[Fraction, ...]]:
    points = [tuple(map(exact, point if isinstance(point, tuple | list) else (point,))) for point in predict]
    for point in points:
        fit.prediction(point)  # refuses a point of the wrong length, or one with no logarithm
    return points


def _coefficients(design: Design, route: str) -> None:
    """From the data to the fitted equation."""
    if route not in ("sum", "mean"):
        raise InputError(f"a line is worked in the 'sum' form or the 'mean' form, not {route!r}")
    sheet, fit = design.sheet, design.fit
    straight = fit.has_intercept and len(design.terms) == 2 and fit.penalty is None
    sheet.section("data")
    design.introduce()
    _model(design)
    products = design.products()
    deviations = straight and route == "mean" and design.data is not None
    design.tabulate([product for product in products if len(product) < 2] if deviations else products)
    if fit.penalty is not None:
        penalised.coefficients(design)
    elif straight:
        (line.by_means if route == "mean" else line.by_sums)(design)
    elif len(design.terms) == 1:
        line.through_origin(design)
    else:
        matrix.by_inverse(design)
    sheet.say("fitted line" if straight and design.response == "y" else "fitted model")
    sheet.state(Name(f"{design.response}hat"), design.fitted_equation(), answer=True)
    if design.response == "Y":
        _undo_logarithms(design)
    elif straight and not sheet.slip:
        slope = sheet["beta_1"].value
        sheet.say(
            "rising" if slope > 0 else "falling" if slope < 0 else "level", Word(fit.response), Word(fit.predictors[0])
        )


def _model(design: Design) -> None:
    sheet = design.sheet
    if design.response == "Y":
        logs = [
            Name(letter).equals(ln(Name(letter.lower()))) for letter in (*design.predictors, "Y") if letter[0].isupper()
        ]
        sheet.say("logarithms", *logs)
    else:
        sheet.say("model")
    sheet.state(Name(f"{design.response}hat"), design.combination())
    if design.fit.penalty is not None:
        penalised.objective(design)
    elif design.weighted:
        sheet.say("weighted objective")
        sheet.state(variation.SSE, design.squared_errors())


def _undo_logarithms(design: Design) -> None:
    sheet = design.sheet
    sheet.say("undo logarithms")
    factors: list[Term] = []
    if design.fit.has_intercept:
        factors.append(sheet.work("multiplier", None, E ** sheet["beta_0"]).shown)
    slopes = [(beta.shown, term) for beta, term in zip(design.coefficients, design.terms, strict=True) if term]
    for slope, term in slopes:
        as_power = design.fit.model == "power" and len(term) == 1
        factors.append(Name(term[0].lower()) ** slope if as_power else E ** multiplied(slope, design.name(term)))
    sheet.state(Name("yhat"), multiplied(*factors), answer=True)
