"""Tail areas and critical values of the t, F and normal distributions, to any number of digits.

All of t and F is the incomplete beta function, summed here as a series of positive terms with a bound on its tail.
Library routines give up on the large degrees of freedom that an ordinary big fit has.
"""

from fractions import Fraction
from functools import lru_cache
from math import inf, log1p

from flint import arb, ctx

from symreg.formulas.reals import Ball, Operand, Real, enclose


def t_two_sided(t: Operand, df: int | Fraction) -> Real:
    """P(|T| ≥ |t|) for Student's t.

    >>> f"{t_two_sided(2, 5):.4f}"
    '0.1019'
    """
    return f_tail(t**2, 1, df)


def t_critical(upper_tail: Fraction, df: int | Fraction) -> Real:
    """The t that has area `upper_tail` above it.

    >>> f"{t_critical(Fraction(25, 1000), 5):.3f}"
    '2.571'
    """
    _require_probability(upper_tail)
    if 2 * upper_tail == 1:
        return Real(lambda bits: arb(0))
    if 2 * upper_tail > 1:
        return -t_critical(1 - upper_tail, df)
    square = f_critical(2 * upper_tail, 1, df)
    return Real(lambda bits: square.ball(bits).sqrt())


def f_tail(f: Operand, df1: int | Fraction, df2: int | Fraction) -> Real:
    """P(F ≥ f).

    >>> f"{f_tail(4, 2, 10):.4f}"
    '0.0529'
    """
    a, b = _shapes(df1, df2)
    if f <= 0:
        return Real(lambda bits: arb(1))
    return Real(lambda bits: _tail(a, b, enclose(f, bits) * enclose(b / a, bits), bits))


@lru_cache(maxsize=1024)
def f_critical(upper_tail: Fraction, df1: int | Fraction, df2: int | Fraction) -> Real:
    """The F that has area `upper_tail` above it.

    >>> f"{f_critical(Fraction(5, 100), 2, 10):.3f}"
    '4.103'
    """
    _require_probability(upper_tail)
    a, b = _shapes(df1, df2)
    if 2 * upper_tail > 1:
        mirrored = f_critical(1 - upper_tail, df2, df1)
        return Real(lambda bits: 1 / mirrored.ball(bits))
    return Real(lambda bits: _odds_with_tail(a, b, upper_tail, bits) * enclose(a / b, bits))


def z_two_sided(z: Operand) -> Real:
    """P(|Z| ≥ |z|) for the standard normal.

    >>> f"{z_two_sided(1):.4f}"
    '0.3173'
    """
    return Real(lambda bits: (abs(enclose(z, bits)) / arb(2).sqrt()).erfc())


@lru_cache(maxsize=1024)
def z_critical(upper_tail: Fraction) -> Real:
    """The z that has area `upper_tail` above it.

    >>> f"{z_critical(Fraction(25, 1000)):.3f}"
    '1.960'
    """
    _require_probability(upper_tail)
    return Real(lambda bits: enclose(2 * upper_tail, bits).erfcinv() * arb(2).sqrt())


def _require_probability(area: Fraction) -> None:
    if not 0 < area < 1:
        raise ValueError("a tail area must lie between 0 and 1")


def _shapes(df1: int | Fraction, df2: int | Fraction) -> tuple[Fraction, Fraction]:
    if df1 <= 0 or df2 <= 0:
        raise ZeroDivisionError("there are no degrees of freedom")
    return Fraction(df2, 2), Fraction(df1, 2)


def _tail(a: Fraction, b: Fraction, odds: Ball, bits: int) -> Ball:
    """I_x(a, b) at x = 1/(1 + odds), which falls from 1 to 0 as the odds grow."""
    if not odds > 0:
        return arb(0.5, 0.5)
    centre = odds.mid()
    ratio = min(max(float(centre), 1e-300), 1e300)
    # The complement's series is the shorter one near the middle, but subtracting it from 1 loses digits.
    lost = 0 if ratio < b / a else 1.5 * a * log1p(ratio)
    direct = bits / log1p(ratio) if ratio * a > b else inf
    complement = 2 * (a + b) * ratio + (bits + lost) / log1p(1 / ratio)
    guard = 32 + int(a + b).bit_length()
    if direct < complement:
        with ctx.workprec(bits + guard):
            area = _density(a, b, centre) * _series(a, b, 1 / (1 + centre))
    else:
        with ctx.workprec(bits + guard + int(lost)):
            area = 1 - _density(a, b, centre) * _series(b, a, centre / (1 + centre))
    with ctx.workprec(bits + guard):
        return area + arb(0, (_density(a, b, odds) / odds * odds.rad()).abs_upper())


def _density(a: Fraction, b: Fraction, odds: Ball) -> Ball:
    """xᵃ(1 − x)ᵇ/B(a, b), the rate at which the tail falls with the logarithm of the odds."""
    p, q = enclose(a, 0), enclose(b, 0)
    return (q * odds.log() - (p + q) * odds.log1p() + (p + q).lgamma() - p.lgamma() - q.lgamma()).exp()


def _series(a: Fraction, b: Fraction, x: Ball) -> Ball:
    """(1/a) Σ xᵏ (a + b)ₖ/(a + 1)ₖ."""
    step = a.denominator * b.denominator
    top, bottom = int((a + b) * step), int((a + 1) * step)
    total = term = arb(1)
    small = arb(2) ** -ctx.prec
    while True:
        for _ in range(16):
            term = term * x * top / bottom
            total += term
            top += step
            bottom += step
        # The ratio of terms moves steadily towards x, so the rest is below a geometric series.
        ratio = x * max(top, bottom) / bottom
        if ratio < 1 and (rest := term * ratio / (1 - ratio)) < total * small:
            return (total + arb(0, rest.upper())) / enclose(a, 0)


def _odds_with_tail(a: Fraction, b: Fraction, area: Fraction, bits: int) -> Ball:
    """Newton's method on log tail against log odds, where the curve is concave, then a proof of the bracket."""
    with ctx.workprec(bits + 64):
        target = enclose(area, bits)
        # Start one standard deviation above the mode, since the curve is flat to the left of it.
        spread = enclose(1 / a + 1 / b, bits).sqrt()
        odds, width = (enclose(b / a, bits) * spread.exp()).mid(), arb(2) ** -bits
        while True:
            tail = _tail(a, b, odds, bits + 32)
            step = ((tail / target).log() * tail / _density(a, b, odds)).mid()
            odds = (odds * step.exp()).mid()
            if abs(step) < width.sqrt():
                low, high = (odds * (1 - width)).mid(), (odds * (1 + width)).mid()
                if _tail(a, b, low, bits + 32) > target > _tail(a, b, high, bits + 32):
                    return low.union(high)
