"""How well a model fits: residuals, the sums of squares, r and R²."""

from symreg.fitting.worked import line
from symreg.fitting.worked.design import Design, added
from symreg.fitting.worked.sheet import Column
from symreg.formulas.notation import Call, Name, Neg, Series

SST, SSR, SSE = Name("SST"), Name("SSR"), Name("SSE")


def residuals(design: Design) -> None:
    """The table of fitted values and residuals, which ends in SSE."""
    sheet, y = design.sheet, design.response
    sheet.section("residuals")
    fitted = design.fitted_values()
    errors = [observed - value for observed, value in zip(design.columns[y], fitted, strict=True)]
    squares = [w * error**2 for w, error in zip(design.values((), weighted=True), errors, strict=True)]
    residual = Name(y) - Name(f"{y}hat")
    square = Name("w") * residual**2 if design.weighted else residual**2
    shown = [*design.predictors[: 3 if len(design.predictors) <= 3 else 0], y]
    columns = [Column(Name(letter), design.columns[letter], given=letter in design.given) for letter in shown]
    columns.append(Column(Name(f"{y}hat"), fitted, full=False))
    columns.append(Column(residual, errors, "" if design.weighted else "sum_residuals", full=False))
    sheet.table([*columns, Column(square, squares, "sse", full=False)])
    sheet.quote("sse", SSE, sheet["sse"].value, Series(square))


def sums_of_squares(design: Design) -> None:
    sheet, fit, y = design.sheet, design.fit, (design.response,)
    sheet.section("sums of squares")
    if fit.is_line:
        x = design.terms[1]
        for left, right in ((x, x), (x, y), (y, y)):
            line.centred(design, left, right)
        sheet.work("sst", SST, sheet.form("sst"), full=True)
        sheet.work("ssr", SSR, sheet.form("ssr"))
        sheet.work("sse", SSE, sheet.form("sse"))
    else:
        sheet.work("sst", SST, sheet["syy"] if "syy" in sheet else line.about_means(design, y, y), full=True)
        if "sse" not in sheet and fit.penalty is not None:
            sheet.quote("sse", SSE, fit.sse)
        elif "sse" not in sheet:
            explained = (
                Neg(b * design.sum(term, y)) for b, term in zip(design.coefficients, design.terms, strict=True)
            )
            sheet.work("sse", SSE, added((design.sum(y, y), *explained)))
        if fit.penalty is None:
            sheet.work("ssr", SSR, sheet.form("ssr", 1))
    if not sheet["sst"].value:
        sheet.say("constant response")
        return
    if fit.is_line:
        sheet.work("r", Name("r"), sheet.form("r"))
    sheet.work("r_squared", Name("R") ** 2, sheet.form("r_squared", 0 if "ssr" in sheet else 1))


def spread(design: Design) -> None:
    """Sample variances, standard deviations and the covariance."""
    sheet, x, y = design.sheet, design.predictors[0], design.response
    sheet.section("variances")
    for column in (x, y):
        line.mean(design, (column,))
    for letter in (x, y):
        sheet.work(f"var_{letter.lower()}", Name(f"s_{letter}") ** 2, sheet.form(f"var_{letter.lower()}"))
        sheet.work(f"sd_{letter.lower()}", Name(f"s_{letter}"), sheet.form(f"sd_{letter.lower()}"))
    sheet.work("covariance", Call(Name("Cov"), (Name(x), Name(y))), sheet.form("covariance"))
