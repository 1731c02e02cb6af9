"""Σ algebra for a symbolic n: one normal form, and one prover built on it."""

from symreg.algebra.counterexample import Counterexample
from symreg.algebra.prover import Proof, normal_form, prove_equal
from symreg.algebra.symbols import Covariance, Expectation, PowerSum, Variance, column, i, mean, n, total, x, y

__all__ = [
    "Counterexample",
    "Covariance",
    "Expectation",
    "PowerSum",
    "Proof",
    "Variance",
    "column",
    "i",
    "mean",
    "n",
    "normal_form",
    "prove_equal",
    "total",
    "x",
    "y",
]
