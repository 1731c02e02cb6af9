from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symreg import InputError, LimitError
from symreg.fitting.numbers import decimal, exact, exact_column, fixed, fraction_text
from symreg.formulas.reals import sqrt


@pytest.mark.parametrize(
    "value",
    [0.1, "0.1", " .1 ", "1e-1", "1/10", Decimal("0.10"), np.float64(0.1), np.float32(0.1), sympy.Rational(1, 10)],
)
def test_a_tenth_is_a_tenth(value):
    assert exact(value) == Fraction(1, 10)


def test_a_long_float_makes_its_whole_column_binary():
    assert exact_column([0.1, 0.1 + 0.2, "0.1"]) == (Fraction(0.1), Fraction(0.1 + 0.2), Fraction(1, 10))


@pytest.mark.parametrize("value", ["abc", "1/0", "1,5", "1_0", None, float("nan"), float("inf"), 1j, Decimal("inf")])
def test_what_is_not_a_number_is_refused(value):
    with pytest.raises(InputError):
        exact(value)


@pytest.mark.parametrize("value", ["1e999999999", Decimal("1e-999999999"), "9" * 10**6])
def test_huge_numbers_are_refused(value):
    with pytest.raises(LimitError):
        exact(value)


@given(st.fractions(), st.integers(-40, 40), st.integers(1, 30))
def test_decimal_agrees_with_the_decimal_module(value, exponent, digits):
    value *= Fraction(10) ** exponent
    expected = Context(digits, ROUND_HALF_UP).divide(value.numerator, value.denominator)
    assert Decimal(decimal(value, digits)) == expected


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (Fraction(-25, 10), 1, "-3"),
        (Fraction(9999995, 10**6), 6, "10.0000"),
        (1234567, 6, "1.23457e+6"),
        (2_000_000, 3, "2000000"),
        (Fraction(1, 10**7), 6, "1e-7"),
        (Fraction(1, 3000), 2, "0.00033"),
        (sqrt(2) * 10**5000, 3, "1.41e+5000"),
    ],
    ids=range(7),
)
def test_decimal_text(value, digits, text):
    assert decimal(value, digits) == text


def test_fixed_places():
    assert [fixed(Fraction(-1, 1000), 2), fixed(-sqrt(2), 3), fixed(Fraction(5, 2), 0)] == ["0.00", "-1.414", "3"]


def test_fractions_longer_than_str_allows():
    assert fraction_text(Fraction(10**5000, 3)) == "1" + "0" * 5000 + "/3"
