import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symreg.formulas.reals import Root, exp, log, significant, sqrt

positive = st.fractions(min_value=Fraction(1, 10**12), max_value=10**12)


def by_mpmath(function, value, digits):
    with mpmath.workdps(digits + 60):
        result = function(mpmath.mpf(value.numerator) / value.denominator)
        return significant(Fraction(mpmath.nstr(result, digits + 50)), digits)


@given(positive, st.integers(1, 60))
def test_digits_agree_with_mpmath(value, digits):
    assert significant(sqrt(value), digits) == by_mpmath(mpmath.sqrt, value, digits)
    assert significant(log(value), digits) == by_mpmath(mpmath.log, value, digits)
    assert significant(sqrt(value) - 1, digits) == by_mpmath(lambda v: mpmath.sqrt(v) - 1, value, digits)


def test_roots_stay_exact():
    assert sqrt(2) * sqrt(2) == 2
    assert sqrt(2) + sqrt(8) == Root(Fraction(18))
    assert isinstance(sqrt(2) - sqrt(2), Fraction)
    assert (Fraction(-3) / sqrt(2)).square == Fraction(9, 2)
    assert -sqrt(3) < -sqrt(2) < 0 < sqrt(2) < Fraction(3, 2)
    assert sympy.sympify(-sqrt(8)) == -2 * sympy.sqrt(2)
    assert pickle.loads(pickle.dumps(-sqrt(2))) == -sqrt(2)


def test_cancellation_raises_the_precision():
    assert (sqrt(10**100 + 1) - 10**50).significant(3) == (500, -53)


def test_hidden_ties_round_away_from_zero():
    assert exp(log(Fraction(1, 8))).approximate(2) == Fraction(13, 100)
    assert round(-exp(log(Fraction(5, 2)))) == -3
    assert exp(log(100)).significant(3) == (100, 0)
    assert exp(log(Fraction(9995, 1000))).significant(3) == (100, -1)


def test_a_hidden_zero_is_zero_and_cannot_divide():
    zero = log(4) - 2 * log(2)
    assert zero.approximate(6) == 0
    assert sqrt(zero) == 0
    with pytest.raises(ZeroDivisionError):
        1 / zero


def test_floats_mix_as_they_do_with_fractions():
    assert sqrt(2) * 2.0 == 2 * 2**0.5
    assert 1.0 - log(2) == pytest.approx(0.30685281944)
    assert 1.4 < sqrt(2) < float("inf")
    assert sqrt(2) != 2**0.5


def test_conversions():
    assert float(sqrt(2)) == 2**0.5
    assert f"{sqrt(2):.30f}" == "1.414213562373095048801688724210"
    assert round(sqrt(2), 3) == Fraction(1414, 1000)
    assert round(exp(-1000), 3) == 0
    assert exp(-(10**9)).significant(3) == (125, -434294484)
    with mpmath.workdps(40):
        assert mpmath.mpf(log(2)) == mpmath.log(2)
