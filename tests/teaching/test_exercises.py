from collections import Counter
from fractions import Fraction
from statistics import correlation, linear_regression

import pytest

from symreg import InputError, LimitError
from symreg.fitting.worked import Line
from symreg.rendering.teaching import EXPLANATIONS
from symreg.teaching import KINDS, exercises
from symreg.teaching.chance import Chance

CLASS = exercises("spring", 150)


def test_the_data_is_friendly_and_the_fit_is_not_perfect():
    for exercise in CLASS:
        x, y, x0 = exercise.sample.x, exercise.sample.y, exercise.sample.x0
        assert 5 <= len(x) <= 7 and sum(x) % len(x) == 0 and sum(y) % len(y) == 0
        assert all(round(value, 1) == pytest.approx(value) for value in linear_regression(x, y))
        assert 0.69 < correlation(x, y) ** 2 < 0.981
        assert min(x) < x0 < max(x) and x0 not in x


def test_no_two_students_have_the_same_answer():
    assert len({exercise.fit.estimates for exercise in CLASS}) == len(CLASS)


def test_a_seed_fixes_the_sheets_for_good():
    assert [Chance("seed", number).between(1, 1000) for number in range(3)] == [986, 449, 78]
    sample = exercises(7)[0].sample
    assert (sample.x, sample.y, sample.x0) == ((1, 3, 4, 7, 10), (17, 25, 24, 36, 43), 6)
    assert exercises("7") == exercises(7) != exercises(8)


def test_a_larger_class_keeps_the_earlier_sheets():
    assert exercises("spring", 20) == CLASS[:20]


def test_every_kind_of_slip_is_planted_and_explained():
    made = [each for route in ("sum", "mean") for each in exercises(1, 90, mistake=True, route=route)]
    kinds = Counter(each.flawed.slip.kind for each in made)
    assert set(kinds) == set(KINDS) == set(EXPLANATIONS)
    assert all(each.flawed.slip.written != each.flawed.slip.right for each in made)


def test_a_slip_is_carried_through():
    exercise = next(each for each in exercises(2, 60, mistake=True) if each.flawed.slip.kind == "wrong sign")
    results = {step.key: step.equations[0].sides[-1] for step in exercise.flawed.steps if isinstance(step, Line)}
    fit = exercise.fit
    wrong = fit.mean_y + fit.slope * fit.mean_x
    assert Fraction(results["beta_0"].digits) == wrong
    assert Fraction(results["prediction"].digits) == wrong + fit.slope * exercise.sample.x0


def test_a_question_gives_nothing_away():
    exercise = exercises("unguessable")[0]
    assert "unguessable" not in exercise.question() and "Σ" not in exercise.question()
    assert "ŷ = mx + c" in exercise.question(lettering="mx+c")
    assert "Σxy" in exercise.key()


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"count": 0}, InputError),
        ({"count": 10**6}, LimitError),
        ({"digits": 2}, InputError),
        ({"route": "x"}, InputError),
    ],
)
def test_bad_requests_are_refused(options, error):
    with pytest.raises(error):
        exercises(1, **options)
