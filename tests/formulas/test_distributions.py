from fractions import Fraction

import mpmath
import pytest
from scipy import stats

from symreg.formulas.distributions import f_critical, f_tail, t_critical, t_two_sided, z_critical, z_two_sided
from symreg.formulas.reals import significant, sqrt

DEGREES = [1, 2, 5, 30, 1001, 10**5, 10**7]


@pytest.mark.parametrize("df", DEGREES)
@pytest.mark.parametrize("t", ["0.001", "0.7", "-1.7", "4", "25"])
def test_t_tail_agrees_with_scipy(t, df):
    assert float(t_two_sided(Fraction(t), df)) == pytest.approx(2 * stats.t.sf(abs(float(t)), df), rel=1e-9, abs=0)


@pytest.mark.parametrize("df", DEGREES)
@pytest.mark.parametrize("area", ["1e-9", "0.025", "0.4999", "0.9"])
def test_critical_values_agree_with_scipy_and_invert_the_tail(area, df):
    assert float(t_critical(Fraction(area), df)) == pytest.approx(stats.t.isf(float(area), df), rel=1e-7)
    for df1 in (3, 50):
        critical = f_critical(Fraction(area), df1, df)
        assert stats.f.sf(float(critical), df1, df) == pytest.approx(float(area), rel=1e-6)
        assert f_tail(critical.approximate(40), df1, df).approximate(20) == Fraction(area)


@pytest.mark.parametrize(("f", "df1", "df2"), [(3, 2, 7), (50, 5, 12), (1, 40, 41), (10**9, 1, 3)])
def test_a_hundred_digits_agree_with_mpmath(f, df1, df2):
    with mpmath.workdps(160):
        x = mpmath.mpf(df2) / (df2 + df1 * f)
        area = mpmath.betainc(mpmath.mpf(df2) / 2, mpmath.mpf(df1) / 2, 0, x, regularized=True)
        assert f_tail(f, df1, df2).significant(100) == significant(Fraction(mpmath.nstr(area, 150)), 100)


@pytest.mark.parametrize(("t", "df"), [(100, 10**5), (100, 10**7), (300, 10**7), (30000, 10**7)])
def test_tails_far_below_the_range_of_floats(t, df):
    with mpmath.workdps(30):
        nu = mpmath.mpf(df)
        scale = mpmath.gamma((nu + 1) / 2) / mpmath.gamma(nu / 2) / mpmath.sqrt(nu * mpmath.pi)
        fall = mpmath.quad(lambda u: ((nu + (t + u) ** 2) / (nu + t * t)) ** (-(nu + 1) / 2), [0, 0.01, 0.1, 1, 5])
        area = 2 * scale * (1 + t * t / nu) ** (-(nu + 1) / 2) * fall
        assert abs(mpmath.mpf(t_two_sided(t, df)) / area - 1) < 1e-12


def test_closed_forms():
    assert t_two_sided(1, 1).approximate(30) == Fraction(1, 2)
    assert t_two_sided(sqrt(3), 1).approximate(5) == Fraction(33333, 100000)
    assert t_two_sided(0, 4) == 1
    assert t_critical(Fraction(1, 2), 4) == 0
    assert f_tail(7, 2, 2).approximate(2) == Fraction(13, 100)


def test_normal():
    assert float(z_two_sided(-3)) == pytest.approx(2 * stats.norm.sf(3), rel=1e-13)
    assert float(z_critical(Fraction(9, 10))) == pytest.approx(stats.norm.isf(0.9), rel=1e-13)


def test_what_is_undefined_raises():
    with pytest.raises(ZeroDivisionError):
        t_two_sided(1, 0)
    with pytest.raises(ValueError, match="between 0 and 1"):
        t_critical(Fraction(1), 3)
