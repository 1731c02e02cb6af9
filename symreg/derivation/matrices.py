"""The letters of regression in matrix form, for symbolic sizes."""

from sympy import Identity, MatrixSymbol, ZeroMatrix

from symreg.algebra.written import Term, Written, plain
from symreg.derivation.notation import n, p
from symreg.derivation.script import assume


def letter(name: str, rows: Term, columns: Term = 1) -> Written:
    return Written(MatrixSymbol(name, plain(rows), plain(columns)))


def identity(size: Term) -> Written:
    return Written(Identity(plain(size)))


def zero(rows: Term, columns: Term = 1) -> Written:
    return Written(ZeroMatrix(plain(rows), plain(columns)))


# The design has a column of ones for the intercept, and one for each of the p predictors.
width = Written(p.expr + 1)
X, beta, b = letter("X", n, width), letter("beta", width), letter("betahat", width)
y, yhat, e, epsilon = (letter(name, n) for name in ("y", "yhat", "e", "epsilon"))
gram_inverse = (X.T * X) ** -1
ESTIMATOR = gram_inverse * X.T * y

DESIGN = assume("X has a row for each of the n observations, and columns for the intercept and for p predictors.")
FULL_RANK = assume("No column of X is a combination of the others, so XᵀX has an inverse.")
ERRORS = "X is fixed, and the errors have mean zero and one variance σ², and are uncorrelated."
