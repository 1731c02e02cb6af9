"""Derive regression symbolically, fit it exactly, and check hand calculations line by line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symreg.errors import InputError, LimitError

if TYPE_CHECKING:
    from symreg.checking import Finding, Report, Verdict, check, check_claims
    from symreg.derivation import Derivation, Step, derive
    from symreg.fitting import Fit, Moments, fit, fit_moments, fit_sums, moments
    from symreg.teaching import exercises

__version__ = "0.1.0"
__all__ = [
    "Derivation",
    "Finding",
    "Fit",
    "InputError",
    "LimitError",
    "Moments",
    "Report",
    "Step",
    "Verdict",
    "check",
    "check_claims",
    "derive",
    "exercises",
    "fit",
    "fit_moments",
    "fit_sums",
    "moments",
]

# SymPy takes a third of a second to load, so each part is imported when it is first used.
_HOMES = {
    "checking": ("Finding", "Report", "Verdict", "check", "check_claims"),
    "derivation": ("Derivation", "Step", "derive"),
    "fitting": ("Fit", "Moments", "fit", "fit_moments", "fit_sums", "moments"),
    "teaching": ("exercises",),
}


def __getattr__(name: str) -> Any:
    if name == "formulas":
        return import_module("symreg.formulas")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"symreg.{home}"), name)
    raise AttributeError(f"module 'symreg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "formulas"]
