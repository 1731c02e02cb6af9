import re
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st

import symreg
from symreg import InputError
from symreg.fitting.worked import Line, Remark, Working, worked_solution
from symreg.formulas.notation import Group, Matrix, Name, Number, Word
from symreg.rendering.mathematics import text

HOURS, SCORES = [1, 2, 3, 4, 5, 6, 7], [50, 55, 65, 70, 75, 85, 90]


def lines(solution, key=None):
    return [step for step in solution.steps if isinstance(step, Line) and key in (None, step.key)]


def written(solution, key):
    return [text(line.equations[0]) for line in lines(solution, key)]


def topics(solution):
    return {step.topic for step in solution.steps if isinstance(step, Remark)}


def test_the_sum_form():
    solution = worked_solution(symreg.fit(HOURS, SCORES), predict=[8])
    table = next(step for step in solution.steps if isinstance(step, Working))
    assert [text(name) for name in table.header] == ["i", "x", "y", "xy", "x²", "y²"]
    assert [text(total) for total in table.totals[1:]] == ["28", "490", "2150", "140", "35600"]
    assert written(solution, "beta_1") == [
        "β₁ = (nΣxy − ΣxΣy)/(nΣx² − (Σx)²) = (7 × 2150 − 28 × 490)/(7 × 140 − 28²) = 1330/196 = 95/14 ≈ 6.78571"
    ]
    assert written(solution, "prediction") == ["ŷ₀ = β₀ + β₁x₀ = 300/7 + (95/14) × 8 = 680/7 ≈ 97.1429"]


def test_the_mean_form():
    solution = worked_solution(symreg.fit(HOURS, SCORES), route="mean", digits=3)
    assert written(solution, "sxy") == ["Sxy = Σ(x − x̄)(y − ȳ) = 190"]
    assert written(solution, "beta_0") == ["β₀ = ȳ − β₁x̄ = 70 − (95/14) × 4 = 300/7 ≈ 42.9"]


def test_an_operand_gets_the_digits_that_its_line_needs():
    solution = worked_solution(symreg.fit(HOURS, SCORES), digits=4)
    assert written(solution, "ssr")[0].endswith("≈ 1289")
    assert written(solution, "sse")[1] == "SSE = SST − SSR ≈ 1300 − 1289.29 ≈ 10.71"


MODELS = {
    "line": {},
    "origin": {"intercept": False},
    "polynomial": {"degree": 2},
    "ridge": {"model": "ridge", "penalty": "1.5"},
    "lasso": {"model": "lasso", "penalty": 30},
    "lasso at origin": {"model": "lasso", "alpha": 2, "intercept": False},
    "elastic net": {"model": "elastic-net", "alpha": "0.5", "l1_ratio": "0.25"},
    "exponential": {"model": "exponential"},
    "power": {"model": "power"},
    "logistic": {"model": "logistic"},
}


@st.composite
def fits(draw):
    n, p = draw(st.integers(3, 7)), draw(st.integers(1, 2))
    options = dict(MODELS[draw(st.sampled_from(sorted(MODELS)))])
    low = 1 if options.get("model") in ("exponential", "power") else -40
    unit = draw(st.sampled_from([1, 1, 10, 3, 1000]))
    column = st.lists(st.integers(low, 60).map(lambda value: Fraction(value, unit)), min_size=n, max_size=n)
    y = [row % 2 for row in range(n)] if options.get("model") == "logistic" else draw(column)
    if draw(st.booleans()):
        options["weights"] = draw(st.lists(st.integers(0, 4), min_size=n, max_size=n))
    x = {f"c{j}": draw(column) for j in range(p)}
    try:
        return symreg.fit(x, y, **options)
    except InputError:
        reject()


def is_rounding(term, true):
    """Whether written digits are within half a unit in their last place of the true value."""
    mantissa, _, exponent = term.digits.partition("e")
    unit = Fraction(10) ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
    true = true if isinstance(true, Fraction | int) else true.approximate(60)
    return abs(Fraction(term.digits) - true) <= unit / 2 * (1 + Fraction(1, 10**30))


@settings(max_examples=150)
@given(fits(), st.integers(1, 9), st.sampled_from(["sum", "mean"]), st.sampled_from([None, None, 0]))
def test_every_result_is_the_rounding_of_the_fits_own_value(fit, digits, route, rows):
    point = (Fraction(7, 2),) * len(fit.predictors)
    solution = worked_solution(fit, digits=digits, route=route, predict=[point], level="0.9", rows=rows)

    def results(key):
        return [line.equations[0].sides[-1] for line in lines(solution, key)]

    named = {text(each.sides[0]): each.sides[-1] for line in lines(solution) for each in line.equations}
    for number, estimate in enumerate(fit.estimates, not fit.has_intercept):
        assert is_rounding(named[text(Name(f"beta_{number}"))], estimate)
    for key in ("sse", "ssr", "sst", "r", "r_squared", "adjusted_r_squared", "mse", "s", "f", "p_f", "var_x", "sd_y"):
        assert all(is_rounding(result, fit[key]) for result in results(key)), key
    assert is_rounding(results("unlogged" if fit.is_curve else "prediction")[0], fit.prediction(point).value)
    if errors := results("std_error"):
        order = fit.coefficients
        if len(order) == 2 and fit.has_intercept and fit.model != "logistic":
            order = order[::-1]
        for each, error, p, ends in zip(order, errors, results("p_value"), results("interval"), strict=False):
            assert is_rounding(error, each.std_error) and is_rounding(p, each.p_value)
            assert all(map(is_rounding, ends.items, each.interval("0.9")))
        if fit.model == "linear":
            assert all(map(is_rounding, results("interval")[-1].items, fit.prediction(point, "0.9").interval))
    assert str(solution)


def calculator(term):
    """The value of a printed substitution, read from its text by SymPy."""
    source = text(term).replace("−", "-").replace("×", "*").replace("·", "*").replace("e^", "E**")
    source = re.sub(r"√([\d.e-]*\d)", r"sqrt(\1)", source).replace("√", "sqrt")
    source = re.sub(
        "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda m: f"**({m[0].translate(str.maketrans('⁰¹²³⁴⁵⁶⁷⁸⁹⁻', '0123456789-'))})", source
    )
    source = re.sub(r"\|(.*?)\|", r"Abs(\1)", re.sub(r"\be\*\*", "E**", source)).replace("max", "Max")
    return Fraction(str(sympy.sympify(source, rational=True).evalf(60)))


@settings(max_examples=40)
@given(fits(), st.integers(2, 7))
def test_a_calculator_gets_each_printed_result_from_the_printed_substitution(fit, digits):
    checked = 0
    for line in lines(worked_solution(fit, digits=digits, predict=[(2,) * len(fit.predictors)])):
        *working, result = line.equations[0].sides
        if not isinstance(result, Number) or not Fraction(result.digits.partition("e")[0]):
            continue
        for side in working:
            letters = {part.name for part in side.walk() if isinstance(part, Name)}
            plain = not any(isinstance(part, Matrix | Word) or getattr(part, "relations", 0) for part in side.walk())
            if plain and letters <= {"e", "ln", "sign", "max"} and not isinstance(side, Group):
                assert is_rounding(result, calculator(side)), text(line.equations[0])
                checked += 1
    assume(checked)


@pytest.mark.parametrize(
    ("x", "y", "topic"),
    [
        ([1, 2], [3, 5], "no degrees of freedom"),
        ([1, 2, 3], [3, 5, 7], "perfect fit"),
        ([1, 2, 3], [4, 4, 4], "constant response"),
    ],
)
def test_what_is_undefined_is_explained(x, y, topic):
    assert topic in topics(worked_solution(symreg.fit(x, y), predict=[5]))


def test_a_fit_from_sums_stops_where_its_sums_do():
    sums = {"n": 7, "sum_x": 28, "sum_y": 490, "sum_xy": 2150, "sum_xx": 140}
    assert not lines(worked_solution(symreg.fit_sums(**sums), route="mean"), "sse")
    assert written(worked_solution(symreg.fit_sums(**sums, sum_yy=35600)), "sst") == ["SST = Syy = 1300"]


def test_a_long_table_gives_way_to_its_totals():
    fit = symreg.fit(range(1, 1301), [row * row % 17 + 1 for row in range(1300)], model="exponential")
    assert "long data" in topics(worked_solution(fit))
    everything = worked_solution(fit, rows=None)
    assert len(next(step for step in everything.steps if isinstance(step, Working)).rows) == 1300


def test_a_lasso_shows_why_a_coefficient_is_zero():
    fit = symreg.fit({"a": [1, 2, 3, 4, 5], "b": [2, 1, 4, 3, 7]}, [2, 4, 5, 4, 8], model="lasso", penalty=20)
    solution = worked_solution(fit, digits=3)
    assert written(solution, "rho_1") == ["ρ₁ = S1y − S₁₂β₂ ≈ 12 − 12 × 0.368 ≈ 7.58"]
    assert written(solution, "threshold") == ["λ/2 = 20/2 = 10"]


@pytest.mark.parametrize("options", [{"route": "median"}, {"level": 95}, {"predict": [(1, 2)]}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        worked_solution(symreg.fit(HOURS, SCORES), **options)
