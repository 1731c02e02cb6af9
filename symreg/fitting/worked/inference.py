"""Inference for least squares: the error variance, the test and interval for each coefficient, and the ANOVA table."""

from fractions import Fraction

from symreg.fitting.numbers import brief
from symreg.fitting.worked import line
from symreg.fitting.worked.arithmetic import Known, named, write_datum
from symreg.fitting.worked.design import Design
from symreg.fitting.worked.sheet import Sheet
from symreg.fitting.worked.steps import Working
from symreg.formulas import distributions
from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.notation import Call, Chain, Name, Subscript, Term, Word, as_term


def percent(level: Fraction) -> Term:
    return Word(f"{brief(100 * level)}%")


def standard_error(name: Term) -> Term:
    return Call(Name("SE"), (name,))


def interval(sheet: Sheet, estimate: Known, error: Known) -> Known:
    return sheet.work("interval", None, Chain((estimate, sheet.form("margin", std_error=error)), ("±",)))


def error_variance(design: Design) -> bool:
    """MSE and s. Says whether there is any scatter to base tests and intervals on."""
    sheet, fit, n = design.sheet, design.fit, design.sheet["n"]
    sheet.section("error variance")
    if not fit.df_residual:
        sheet.say("no degrees of freedom")
        return False
    sheet.work("df_residual", Name("df"), n - len(design.terms))
    sheet.give("df_residual", named(n - len(design.terms)), fit.df_residual)
    sheet.give("df_total", named(n - 1 if fit.has_intercept else n), fit.n - fit.has_intercept)
    sheet.give("df_regression", as_term(len(design.terms) - fit.has_intercept), len(design.terms) - fit.has_intercept)
    sheet.work("mse", Name("MSE"), sheet.form("mse"))
    sheet.work("s", Name("s"), sheet.form("s"))
    if "r_squared" in sheet:
        sheet.work("adjusted_r_squared", Name("R_adj^2"), sheet.form("adjusted_r_squared"))
    if not sheet["mse"].value:
        sheet.say("perfect fit")
    return bool(sheet["mse"].value)


def coefficients(design: Design, level: Fraction) -> None:
    sheet, df = design.sheet, design.sheet["df_residual"]
    sheet.section("inference")
    if "inverse" not in sheet:
        _centre(design)
    sheet.give("level", Name("level"), level)
    sheet.say("critical t", percent(level), df.shown)
    _look_up(sheet, "t_critical", Subscript(Name("t"), (write_datum((1 - level) / 2), df.shown)))
    if "inverse" in sheet:
        sheet.say("diagonal", Name("c_jj"), sheet["inverse"], Name("beta_j"))
    places = list(range(len(design.terms)))
    for at in reversed(places) if len(places) == 2 and design.fit.has_intercept else places:
        test_coefficient(design, design.coefficients[at], _error_formula(design, at), level)


def test_coefficient(design: Design, estimate: Known, error_formula: Term, level: Fraction) -> None:
    """The standard error, test and confidence interval of one coefficient."""
    sheet, normal = design.sheet, design.fit.model == "logistic"
    sheet.say("test", estimate.name.equals(0))
    error = sheet.work("std_error", standard_error(estimate.name), error_formula)
    statistic = sheet.work("t", Name("z" if normal else "t"), sheet.form("t", estimate=estimate, std_error=error))
    if normal:
        sheet.quote("p_value", Name("p"), distributions.z_two_sided(statistic.value))
    else:
        _look_up(sheet, "p_value", Name("p"))
    decision = "rejected" if abs(statistic.value) > sheet["t_critical"].value else "not rejected"
    sheet.say(decision, percent(1 - level), percent(level), estimate)
    interval(sheet, estimate, error)


def anova(design: Design, level: Fraction) -> None:
    sheet = design.sheet
    sheet.section("anova")
    sheet.work("msr", Name("MSR"), sheet.form("msr"))
    sheet.work("f", Name("F"), sheet.form("f"))
    rows = {
        "Regression": ("df_regression", "ssr", "msr", "f"),
        "Residual": ("df_residual", "sse", "mse", ""),
        "Total": ("df_total", "sst", "", ""),
    }
    body = tuple((Word(source), *(sheet[key].shown if key else None for key in keys)) for source, keys in rows.items())
    sheet.add(Working(tuple(map(Word, ("Source", "df", "SS", "MS", "F"))), body))
    degrees = sheet["df_regression"].shown, sheet["df_residual"].shown
    sheet.say("critical f", percent(1 - level), *degrees)
    _look_up(sheet, "f_critical", Subscript(Name("F"), (write_datum(1 - level), *degrees)))
    _look_up(sheet, "p_f", Name("p"))
    sheet.say("model significant" if sheet["f"].value > sheet["f_critical"].value else "model not significant")


def _centre(design: Design) -> None:
    """The standard errors of a line need the mean and the spread of x."""
    x = design.terms[-1]
    line.centred(design, x, x)
    if design.fit.has_intercept:
        line.mean(design, x)


def _look_up(sheet: Sheet, key: str, name: Term) -> None:
    """A value of a distribution, which has no arithmetic to show."""
    form = CATALOGUE[key].forms[0]
    sheet.quote(key, name, form({each: sheet[each].value for each in form.inputs}))


def _error_formula(design: Design, at: int) -> Term:
    sheet, number, x = design.sheet, design.numbers[at], design.terms[-1]
    if "inverse" in sheet:
        name = Name(f"c_{number}{',' * (number > 9)}{number}")
        return sheet.form("std_error", inverse_diagonal=sheet.note("diagonal", name, sheet["inverse"].value[at][at]))
    if number:
        return sheet.form("se_slope", "from s", sxx=line.centred(design, x, x))
    return sheet.form("se_intercept", "from s", n=design.sum(()), mean_x=line.mean(design, x))
