"""What a proof may rely on: definitions, equations and inequalities."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from sympy import Basic, Expr, Float, Indexed, MatrixSymbol, Rational, Symbol, preorder_traversal
from sympy.core.function import AppliedUndef

from symreg.algebra.symbols import PowerSum
from symreg.errors import InputError


def expression(value: Any) -> Expr:
    """A SymPy expression or a Python number as an expression. Text is refused: SymPy would run it as code."""
    if isinstance(value, Basic):
        return value
    if isinstance(value, float):
        return Float(value)
    if hasattr(value, "numerator"):
        return Rational(value.numerator, value.denominator)
    if hasattr(value, "as_immutable"):
        return value.as_immutable()
    raise InputError(f"expected a SymPy expression or a number, not {type(value).__name__}")


def name_of(expr: Expr) -> Any:
    """What `expr` would define on the left of a definition: a symbol, a column or a function. Otherwise None."""
    if isinstance(expr, Indexed):
        return expr.base if all(index.is_Symbol for index in expr.indices) else None
    if isinstance(expr, AppliedUndef):
        return expr.func if all(isinstance(a, Symbol | MatrixSymbol) for a in expr.args) else None
    return expr if isinstance(expr, Symbol | MatrixSymbol) and not isinstance(expr, PowerSum) else None


@dataclass(frozen=True)
class Facts:
    """Definitions are unfolded wherever their name appears. Each equation is used to eliminate one atom or word."""

    definitions: tuple[tuple[Expr, Expr], ...] = ()
    equations: tuple[tuple[Expr, Expr], ...] = ()
    positive: tuple[Expr, ...] = ()
    nonnegative: tuple[Expr, ...] = ()

    def given(self, pairs: Iterable[tuple[Expr, Expr]]) -> "Facts":
        """These facts and more. A pair is a definition if it gives a new name a value that does not lead back to it."""
        facts = self
        for left, right in pairs:
            if (name := name_of(left)) is not None and facts._is_new(name, right):
                facts = replace(facts, definitions=(*facts.definitions, (left, right)))
            else:
                facts = replace(facts, equations=(*facts.equations, (left, right)))
        return facts

    def _is_new(self, name: Any, value: Expr) -> bool:
        unread = {name_of(left): right for left, right in self.definitions}
        if name in unread:
            return False
        pending = [value]
        while pending:
            for part in preorder_traversal(pending.pop()):
                used = part.func if isinstance(part, AppliedUndef) else part
                if used == name:
                    return False
                if used in unread:
                    pending.append(unread.pop(used))
        return True
