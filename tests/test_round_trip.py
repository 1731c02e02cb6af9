"""What symreg writes, symreg must read: right work checks clean, and one wrong number is found where it stands."""

import random
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest

import symreg
from symreg import InputError, Verdict
from symreg.fitting.worked import Line, Working, worked_solution
from symreg.formulas.notation import Number
from symreg.rendering import show
from symreg.rendering.mathematics import LETTERINGS, text
from symreg.rendering.worked import solution_document
from symreg.teaching import exercises

FORMS = ("text", "markdown", "latex")
MODELS = {
    "line": {},
    "sums": {},
    "multiple": {"predictors": 2},
    "polynomial": {"degree": 2},
    "origin": {"intercept": False},
    "weighted": {"weighted": True},
    "ridge": {"model": "ridge", "penalty": 3},
    "multiple ridge": {"model": "ridge", "alpha": "1.5", "predictors": 2},
    "lasso": {"model": "lasso", "penalty": 4},
    "multiple lasso": {"model": "lasso", "alpha": 6, "predictors": 2},
    "elastic net": {"model": "elastic-net", "penalty": 8, "l1_ratio": "0.5", "predictors": 2},
    "logistic": {"model": "logistic"},
    "exponential": {"model": "exponential"},
    "power": {"model": "power"},
}
CASES = [(model, seed) for model in MODELS for seed in range(24 if model == "line" else 3)]


def random_fit(model, chance):
    options = dict(MODELS[model])
    n, unit = chance.randint(5, 8), chance.choice([1, 1, 10])
    low = 1 if model in ("exponential", "power") else chance.choice([1, -20])

    def column():
        return [Fraction(chance.randint(low, 40), unit) for _ in range(n)]

    x = {name: column() for name in ("height", "age")[: options.pop("predictors", 1)]}
    y = [chance.randint(0, 1) for _ in range(n)] if model == "logistic" else column()
    weights = [chance.randint(1, 4) for _ in range(n)] if options.pop("weighted", False) else None
    try:
        fit = symreg.fit(x, y, weights=weights, **options)
    except InputError:
        return random_fit(model, chance)
    if model == "sums":
        return symreg.fit_sums(**{key: fit[key] for key in ("n", "sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy")})
    return fit


def random_solution(model, seed, digits=range(1, 13)):
    """A solution, and a function that prints it or an altered copy."""
    chance = random.Random(f"{model} {seed}")
    fit = random_fit(model, chance)
    solution = worked_solution(
        fit,
        digits=chance.choice(digits),
        route=chance.choice(["sum", "mean"]),
        level=chance.choice(["0.9", "0.95", "0.99"]),
        predict=[[chance.randint(1, 30) for _ in fit.predictors] for _ in range(chance.randint(1, 2))],
    )
    lettering = chance.choice(sorted(LETTERINGS))
    return solution, lambda each: show(solution_document(each, lettering), FORMS[seed % len(FORMS)])


def findings(page, *verdicts):
    """The line, verdict and message of each finding with one of the verdicts."""
    report, lines = symreg.check(page), page.split("\n")
    assert report.checked
    return [
        (f.line, f"{f.verdict}: {lines[f.line - 1].strip()} | {f.message}")
        for f in report.findings
        if f.verdict in verdicts
    ]


def assert_clean(page):
    assert findings(page, Verdict.SLIP, Verdict.CARRIED, Verdict.NOTATION, Verdict.UNCHECKED) == []


@pytest.mark.parametrize(("model", "seed"), CASES)
def test_a_worked_solution_checks_clean(model, seed):
    solution, printed = random_solution(model, seed)
    assert_clean(printed(solution))


def computed_numbers(step):
    """Each number that a step computes, with a function that gives the step with another number in its place."""
    if isinstance(step, Line) and step.key:
        chain = step.equations[0]
        yield chain.sides[-1], lambda new: replace(step, equations=(replace(chain, sides=(*chain.sides[:-1], new)),))
    elif isinstance(step, Working):
        for row, column in product(range(len(step.rows)), range(step.given, len(step.header))):
            yield (
                step.rows[row][column],
                lambda new, row=row, column=column: replace(
                    step, rows=put(step.rows, row, put(step.rows[row], column, new))
                ),
            )
        for column, total in enumerate(step.totals):
            yield total, lambda new, column=column: replace(step, totals=put(step.totals, column, new))


def put(items, at, item):
    return (*items[:at], item, *items[at + 1 :])


def moved(number, steps):
    """A number with its first digit changed, which no rounding or truncation of three digits or more explains."""
    return Number(re.sub("[1-9]", lambda first: str((int(first[0]) + steps - 1) % 9 + 1), number.digits, count=1))


@pytest.mark.parametrize(("model", "seed"), CASES)
def test_one_changed_number_is_the_only_slip(model, seed):
    solution, printed = random_solution(model, seed, digits=range(3, 9))
    chance = random.Random(f"{model} {seed}")
    places = [
        [
            (s, k, *found)
            for found in computed_numbers(step)
            if isinstance(found[0], Number) and Decimal(found[0].digits)
        ]
        for s, section in enumerate(solution.sections)
        for k, step in enumerate(section.steps)
    ]
    s, k, number, altered = chance.choice(chance.choice([each for each in places if each]))

    def page(steps):
        section = solution.sections[s]
        section = replace(section, steps=put(section.steps, k, altered(moved(number, steps))))
        return printed(replace(solution, sections=put(solution.sections, s, section)))

    line = first_difference(page(4), page(5))
    slips = findings(page(4), Verdict.SLIP)
    assert [at for at, _ in slips] == [line], (page(4).split("\n")[line - 1], slips)


def first_difference(page, other):
    """The first line that differs in more than the widths of a table's columns."""
    pairs = zip(*(re.sub("[ ─]|---+", "", each).split("\n") for each in (page, other)), strict=False)
    return next(number for number, (line, other_line) in enumerate(pairs, 1) if line != other_line)


def exercise_for(seed):
    route, lettering = ("sum", "mean")[seed % 2], sorted(LETTERINGS)[seed // 6 % len(LETTERINGS)]
    return exercises(seed, mistake=True, route=route)[0], FORMS[seed % len(FORMS)], lettering


@pytest.mark.parametrize("seed", range(200))
def test_a_key_checks_clean(seed):
    exercise, form, lettering = exercise_for(seed)
    assert_clean(replace(exercise, mistake=seed % 5 == 0).key(form, lettering))


@pytest.mark.parametrize("seed", range(200))
def test_a_mistake_sheet_has_exactly_its_planted_slip(seed):
    exercise, form, lettering = exercise_for(seed)
    page, planted = exercise.question(form, lettering), exercise.flawed.slip
    slips = findings(page, Verdict.SLIP, Verdict.UNCHECKED)
    assert len(slips) == 1 and slips[0][1].startswith("slip"), (planted.kind, slips)

    # The slip lies between the first line that departs from the right solution and the wrong result that it gives.
    right = replace(exercise)
    vars(right)["flawed"] = replace(exercise.solution, slip=planted)
    start = first_difference(
        *(re.sub(".*slope is (positive|negative).*\n\n", "", each) for each in (page, right.question(form, lettering)))
    )
    digits = re.compile(rf"(?<![\d.]){re.escape(text(planted.written).lstrip('−').partition('e')[0])}(?![\d.])")
    end = next(number for number, line in enumerate(page.split("\n"), 1) if number >= start and digits.search(line))
    assert start <= slips[0][0] <= end, (planted.kind, slips)
