"""Derivations for a symbolic n, each step checked by the prover."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symreg.derivation.listing import DERIVATIONS, Entry, derive
from symreg.derivation.steps import Assumption, Derivation, Step

if TYPE_CHECKING:
    from symreg.derivation.custom import derive_model
    from symreg.derivation.verification import verify

__all__ = ["DERIVATIONS", "Assumption", "Derivation", "Entry", "Step", "derive", "derive_model", "verify"]

# Listing the derivations does not need SymPy.
_HOMES = {"derive_model": "custom", "verify": "verification"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
