"""A quantity, its defining forms, and the evaluation of one quantity from others."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, singledispatch
from typing import Any


@singledispatch
def sqrt(value: Any) -> Any:
    """The square root in the arithmetic of `value`; each kind of number registers its own."""
    import sympy

    return sympy.sqrt(value)


@dataclass(frozen=True)
class Form:
    """One way to compute a quantity: a function whose parameters are the keys of other quantities.

    It is plain arithmetic, so Fractions give a value and SymPy symbols give the formula.
    """

    function: Callable[..., Any]
    name: str = ""
    simple: bool = False  # holds only for a straight line with an intercept
    rearranged: bool = False  # recovers an input from a result, which only a problem without data needs

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        code = self.function.__code__
        return code.co_varnames[: code.co_argcount]

    def __call__(self, values: "Mapping[str, Any] | Values") -> Any:
        return self.function(*(values[key] for key in self.inputs))


@dataclass(frozen=True)
class Quantity:
    """An entry of the catalogue. One without forms comes from the data or is chosen, like n or x₀."""

    key: str
    name: str
    symbol: str
    latex: str
    forms: tuple[Form, ...] = ()

    def form(self, name: str) -> Form:
        return next(form for form in self.forms if form.name == name)


class Values:
    """Every quantity that follows from the known ones, computed on demand by the first form that can be.

    A lookup raises KeyError when the quantity does not follow, and ZeroDivisionError when it is undefined.
    """

    def __init__(self, catalogue: Mapping[str, Quantity], known: Mapping[str, Any], simple: bool = True) -> None:
        self._values = dict(known)
        self._plan = plan(catalogue, frozenset(known), simple)

    def __contains__(self, key: str) -> bool:
        return key in self._values or key in self._plan

    def __getitem__(self, key: str) -> Any:
        if key not in self._values:
            self._values[key] = self._plan[key](self)
        return self._values[key]


_PLANS: dict[tuple[int, frozenset[str], bool, bool], dict[str, Form]] = {}


def plan(
    catalogue: Mapping[str, Quantity], known: frozenset[str], simple: bool, rearranged: bool = True
) -> dict[str, Form]:
    """For each quantity that follows from `known`, the form to use. Defining forms are preferred to rearranged ones."""
    cached = id(catalogue), known, simple, rearranged
    if cached not in _PLANS:
        chosen = dict(plan(catalogue, known, simple, rearranged=False)) if rearranged else {}
        have = {*known, *chosen}
        rank, deepest = 0, max(len(quantity.forms) for quantity in catalogue.values())
        while rank < deepest:
            before = len(have)
            for quantity in catalogue.values():
                if quantity.key not in have and rank < len(quantity.forms):
                    form = quantity.forms[rank]
                    allowed = (simple or not form.simple) and (rearranged or not form.rearranged)
                    if allowed and have.issuperset(form.inputs):
                        chosen[quantity.key] = form
                        have.add(quantity.key)
            rank = 0 if len(have) > before else rank + 1
        _PLANS[cached] = chosen
    return _PLANS[cached]
