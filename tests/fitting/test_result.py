"""On small awkward data, every model either refuses with a message or answers everything that can be asked."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symreg import Fit, InputError, fit
from symreg.fitting import MODELS
from symreg.fitting.numbers import decimal
from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.reals import Real


def numbers_in(value):
    if isinstance(value, tuple | list):
        return [number for item in value for number in numbers_in(item)]
    assert not isinstance(value, float)
    return [value] if isinstance(value, Fraction | Real) else []


@pytest.mark.parametrize("model", MODELS)
@given(
    rows=st.lists(st.tuples(*[st.integers(1, 3)] * 3, st.integers(0, 2)), max_size=7),
    two=st.booleans(),
    weighted=st.booleans(),
    intercept=st.booleans(),
    penalty=st.integers(0, 2),
)
def test_every_question_has_an_answer(model, rows, two, weighted, intercept, penalty):
    x = {"a": [row[0] for row in rows]} | ({"b": [row[1] for row in rows]} if two else {})
    y = [row[2] % 2 if model == "logistic" else row[2] for row in rows]
    options = {"penalty": penalty} if model in ("ridge", "lasso", "elastic-net") else {}
    weights = [row[3] for row in rows] if weighted else None
    try:
        result = fit(x, y, model=model, weights=weights, intercept=intercept, **options)
    except InputError:
        return
    answers = [getattr(result, name) for name in dir(Fit) if not name.startswith("_")]
    answers += [result[key] for key in CATALOGUE]
    answers += [(c.t, c.p_value, c.interval()) for c in result.coefficients]
    answers += [result.t_critical(), result.f_critical(), *vars(result.prediction([2] * len(x))).values()]
    for number in numbers_in(answers):
        assert float(decimal(number, 4)) == pytest.approx(float(number), rel=1e-3)


def test_predict_takes_one_point_or_several():
    line, plane = fit([1, 2, 3], [2, 4, 6]), fit([[0, 0], [1, 0], [0, 1]], [1, 2, 4])
    assert (line.predict("2.5"), line.predict([1, 5]), line.predict({"x": 4})) == (5, (2, 10), 8)
    assert (plane.predict([1, 1]), plane.predict([[1, 1], [2, 0]])) == (5, (5, 3))
    for wrong in (1, [1, 2, 3], {"x1": 1}):
        with pytest.raises(InputError, match="a prediction needs"):
            plane.predict(wrong)
    with pytest.raises(InputError, match="between 0 and 1"):
        line.prediction(1, level=95)
