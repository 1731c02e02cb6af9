"""Every derivation by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from numbers import Integral

from symreg import limits
from symreg.derivation.steps import Derivation
from symreg.errors import InputError, LimitError


@dataclass(frozen=True)
class Entry:
    """A line of the table of contents. The script is the function of that name in the module."""

    name: str
    title: str
    group: str
    module: str


_CONTENTS = {
    "Models": (
        ("simple", "Simple linear regression", "simple"),
        ("origin", "Regression through the origin", "lines"),
        ("weighted", "Weighted least squares", "lines"),
        ("multiple", "Multiple regression in matrix form", "multiple"),
        ("two-predictors", "Regression on two predictors", "multiple"),
        ("polynomial", "Polynomial regression", "curves"),
        ("exponential", "An exponential curve, through logarithms", "curves"),
        ("power", "A power curve, through logarithms", "curves"),
        ("ridge", "Ridge regression", "ridge"),
        ("lasso", "The lasso", "lasso"),
        ("elastic-net", "The elastic net", "lasso"),
        ("logistic", "Logistic regression", "logistic"),
    ),
    "Simple regression": (
        ("residuals", "The residuals sum to zero and are orthogonal to x", "identities"),
        ("means", "The line passes through the means", "identities"),
        ("rescaling", "Centring and rescaling", "identities"),
        ("partition", "SST = SSR + SSE", "identities"),
        ("sse-shortcut", "The shortcut for SSE", "identities"),
        ("correlation", "The slope in terms of r and the standard deviations", "identities"),
        ("r-squared", "R² = r²", "identities"),
        ("t-squared", "t² = F", "identities"),
        ("unbiased", "The estimators are unbiased", "sampling"),
        ("variances", "The variances and the covariance of the estimators", "sampling"),
        ("error-variance", "E[SSE] = (n − 2)σ²", "sampling"),
        ("prediction", "The variance of a mean response and of a prediction", "sampling"),
        ("gauss-markov", "The Gauss–Markov theorem", "optimality"),
        ("likelihood", "Least squares as maximum likelihood", "optimality"),
    ),
    "Multiple regression": (
        ("hat-matrix", "The hat matrix is symmetric and idempotent", "projection"),
        ("multiple-partition", "The partition of the sums of squares", "projection"),
        ("multiple-covariance", "Unbiasedness and the covariance matrix", "projection"),
        ("ridge-bias", "The bias of ridge regression", "ridge"),
    ),
}

DERIVATIONS: Mapping[str, Entry] = {
    name: Entry(name, title, group, module) for group, rows in _CONTENTS.items() for name, title, module in rows
}


def derive(name: str = "simple", *, degree: int | None = None) -> Derivation:
    """The derivation of a model or a result in `DERIVATIONS`. `degree` is that of "polynomial", 2 unless given.

    A name with an = sign is a model of your own, which must be linear in its parameters.

    >>> steps = derive("simple").steps
    >>> steps[2].rule, steps[2].verified
    ('Chain rule', True)
    >>> derive("y = a*x + b*x^2").results[-1].lhs
    bhat
    """
    if {"=", "≈"} & set(str(name)):
        from symreg.derivation.typed import derive_text

        if degree is not None:
            raise InputError("a degree belongs to the polynomial derivation, not to a model of your own")
        return derive_text(str(name))
    key = "-".join(str(name).lower().replace("_", " ").split())
    if key not in DERIVATIONS:
        hint = "".join(f"; did you mean {match!r}?" for match in get_close_matches(key[:80], DERIVATIONS, 1))
        hint = hint or "; `symreg derive --list` names them all, and a model is written like y = a*x + b*x^2"
        raise InputError(f"there is no derivation named {key[:80]!r}{hint}")
    if degree is None:
        return _derive(key)
    if key != "polynomial":
        raise InputError(f"a degree belongs to the polynomial derivation, not to {key!r}")
    if not isinstance(degree, Integral) or degree < 1:
        raise InputError(f"the degree must be a whole number from 1 up, not {degree!r}")
    if degree > limits.DEGREE:
        raise LimitError(f"the degree is past the limit of {limits.DEGREE}")
    return _derive(key, int(degree))


@cache
def _derive(name: str, *options: int) -> Derivation:
    entry = DERIVATIONS[name]
    script = getattr(import_module(f"symreg.derivation.{entry.module}"), name.replace("-", "_"))
    derivation: Derivation = script(*options).verified(name, entry.title)
    return derivation
