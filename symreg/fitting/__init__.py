"""Exact fits: data is reduced once to moments, and every result is a formula over them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symreg.fitting.calls import fit, fit_blocks, fit_moments, moments
    from symreg.fitting.data import Data
    from symreg.fitting.inference import AnovaRow, Coefficient, Interval, Prediction
    from symreg.fitting.penalties import Penalty
    from symreg.fitting.products import Moments
    from symreg.fitting.result import Fit
    from symreg.fitting.summaries import fit_sums

MODELS = ("linear", "ridge", "lasso", "elastic-net", "logistic", "exponential", "power")

__all__ = [
    "MODELS",
    "AnovaRow",
    "Coefficient",
    "Data",
    "Fit",
    "Interval",
    "Moments",
    "Penalty",
    "Prediction",
    "fit",
    "fit_blocks",
    "fit_moments",
    "fit_sums",
    "moments",
]

# The command line reads MODELS for its help, which should not wait for the arithmetic to load.
_HOMES = {
    "calls": ("fit", "fit_blocks", "fit_moments", "moments"),
    "data": ("Data",),
    "inference": ("AnovaRow", "Coefficient", "Interval", "Prediction"),
    "penalties": ("Penalty",),
    "products": ("Moments",),
    "result": ("Fit",),
    "summaries": ("fit_sums",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"symreg.fitting.{home}"), name)
    raise AttributeError(f"module 'symreg.fitting' has no attribute {name!r}")
