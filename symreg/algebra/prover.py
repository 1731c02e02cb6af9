"""The one prover: two expressions are equal for every n when their normal forms are."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from sympy import Expr

from symreg.algebra.counterexample import Counterexample, search
from symreg.algebra.expressions import to_sympy
from symreg.algebra.facts import Facts, expression
from symreg.algebra.field import Crowded, Undecidable
from symreg.algebra.normal import Normaliser
from symreg.errors import InputError, LimitError

T = TypeVar("T")

_RULES = {
    "derivatives": "differentiation",
    "expectations": "rules of expectation",
    "logarithms": "laws of logarithms",
    "signs": "squares and signs",
}


@dataclass(frozen=True)
class Proof:
    """The prover's answer; true only if proved. `method` says how, or why the outcome is unknown."""

    outcome: Literal["proved", "refuted", "unknown"]
    counterexample: Counterexample | None = None
    method: str = ""

    def __bool__(self) -> bool:
        return self.outcome == "proved"

    def __str__(self) -> str:
        if example := self.counterexample:
            where = f" by {example}" if example.values else ""
            return f"refuted{where}: one side is {example.left} and the other {example.right}"
        return f"{self.outcome}: {self.method}"


def with_room(work: Callable[[int], T]) -> T:
    """Do the work in a small field, which is quick, and again in larger ones if it needs more atoms."""
    for room in 32, 64:
        with suppress(Crowded):
            return work(room)
    return work(256)


def method(normaliser: Normaliser) -> str:
    """The name of the reasoning that a normaliser has done."""
    rules = [name for key, name in _RULES.items() if key in normaliser.methods]
    if normaliser.words.letters:
        return ", ".join([*rules, "matrix algebra", "for all sizes"])
    return ", ".join([*rules, "Σ normal form, for all n" if "sums" in normaliser.methods else "normal form"])


def _facts(given: Mapping[Any, Any] | None, positive: Iterable[Any] = ()) -> Facts:
    pairs = ((expression(left), expression(right)) for left, right in (given or {}).items())
    return Facts(positive=tuple(map(expression, positive))).given(pairs)


def normal_form(expr: Any, given: Mapping[Any, Any] | None = None) -> Expr:
    """The expression as a rational function of n, its symbols and one `PowerSum` symbol for each sum of monomials.

    >>> from symreg.algebra import i, mean, total, x
    >>> normal_form(total((x[i] - mean(x[i])) ** 2))
    (-Σ(x)**2 + Σ(x**2)*n)/n
    """

    def work(room: int) -> Expr:
        normaliser = Normaliser(_facts(given), room)
        return to_sympy(normaliser.field, normaliser.scalar(expression(expr)), normaliser.n)

    try:
        return with_room(work)
    except Undecidable as cause:
        raise InputError(f"the expression has no normal form: {cause}") from None
    except RecursionError:
        raise LimitError("the expression is nested too deeply") from None


def decide(left: Expr, right: Expr, facts: Facts, refute: bool = True) -> Proof:
    """Prove left = right from the facts, or else look for a counterexample if asked to `refute`."""

    def work(room: int) -> Proof:
        normaliser = Normaliser(facts, room)
        sides = normaliser.value(left), normaliser.value(right)
        try:
            if not normaliser.residue(*sides):
                return Proof("proved", method=method(normaliser))
            cause = "the normal forms differ, but no small data set shows it" if refute else "the normal forms differ"
        except Undecidable as error:
            cause = str(error)
        if refute and (example := search(left, right, facts, room)):
            return Proof("refuted", example, "exact evaluation")
        return Proof("unknown", method=cause)

    try:
        return with_room(work)
    except (Undecidable, LimitError) as cause:
        return Proof("unknown", method=str(cause))
    except RecursionError:
        return Proof("unknown", method="the expression is nested too deeply")


def prove_equal(a: Any, b: Any, given: Mapping[Any, Any] | None = None, positive: Iterable[Any] = ()) -> Proof:
    """Prove that two expressions are equal for every n and all real data on which both are defined, or refute it.

    `given` holds facts, such as {n: 6, total(x[i]): 0}, and `positive` expressions that are known to be positive.
    A counterexample satisfies them all.

    >>> from symreg.algebra import i, mean, n, total, x, y
    >>> prove_equal(total((x[i] - mean(x[i])) * y[i]), total(x[i] * y[i]) - n * mean(x[i]) * mean(y[i])).outcome
    'proved'
    >>> prove_equal(total(x[i] ** 2), total(x[i]) ** 2).outcome
    'refuted'
    """
    return decide(expression(a), expression(b), _facts(given, positive))
