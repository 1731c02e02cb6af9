"""Check each step of a derivation against the steps before it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sympy import Eq, Expr

from symreg.algebra.facts import Facts, name_of
from symreg.algebra.field import Undecidable
from symreg.algebra.inequalities import NONNEGATIVE, POSITIVE, doubtful_divisors, exceeds
from symreg.algebra.normal import Normaliser
from symreg.algebra.prover import method, with_room
from symreg.algebra.symbols import i
from symreg.algebra.written import Written
from symreg.derivation.steps import Derivation, Relation, Step

_SIGNS = {">": POSITIVE, ">=": NONNEGATIVE, "<": -POSITIVE, "<=": -NONNEGATIVE}


def verify(derivation: Derivation) -> Derivation:
    """The derivation with every step of kind "proof" checked afresh, and marked verified only if it is proved.

    A step may rely on the assumptions, on earlier definitions, and on the earlier steps that it names in `uses`.

    >>> from dataclasses import replace
    >>> from symreg import derive
    >>> derivation = derive("means")
    >>> *others, last = derivation.steps
    >>> wrong = replace(last, equations=(Eq(last.equations[0].lhs, 0),))
    >>> verify(replace(derivation, steps=(*others, wrong))).steps[-1].verified
    False
    """
    facts = _with(Facts(), (formula for assumption in derivation.assumptions for formula in assumption.formulas))
    steps: list[Step] = []
    for step in derivation.steps:
        steps.append(check(step, steps, facts) if step.kind == "proof" else replace(step, verified=False))
        if step.kind == "definition":
            facts = _with(facts, (equation for equation in step.equations if name_of(equation.lhs) is not None))
    return replace(derivation, steps=tuple(steps))


def _with(facts: Facts, relations: Iterable[Relation]) -> Facts:
    for relation in relations:
        if isinstance(relation, Eq) and relation.lhs.is_Indexed and relation.lhs.indices != (i,):
            facts = replace(facts, equations=(*facts.equations, relation.args))  # about one entry, not all of them
        elif isinstance(relation, Eq):
            facts = facts.given([relation.args])
        elif abs(_SIGNS[relation.rel_op]) == POSITIVE:
            facts = replace(facts, positive=(*facts.positive, _gap(relation)))
        else:
            facts = replace(facts, nonnegative=(*facts.nonnegative, _gap(relation)))
    return facts


def _gap(inequality: Relation) -> Expr:
    return (Written(inequality.gts) - Written(inequality.lts)).expr


def check(step: Step, earlier: Sequence[Step], facts: Facts) -> Step:
    """The step with the prover's answer. `facts` are the assumptions and the definitions so far."""

    def prove(room: int) -> str:
        premises = (equation for number in step.uses for equation in earlier[number - 1].equations)
        normaliser = Normaliser(_with(facts, premises), room)
        latest: dict[Expr, Expr] = {}
        for line in step.equations:
            above = latest.get(line.lhs, line.lhs)
            try:
                _prove_line(normaliser, line, above)
            except Undecidable as cause:
                # Eliminating an atom for a premise can hide an identity that needs no premise.
                try:
                    _prove_line(Normaliser(facts, room), line, above)
                except Undecidable:
                    raise cause from None
            if isinstance(line, Eq):
                latest[line.lhs] = line.rhs
        return method(normaliser)

    try:
        if not step.equations or not all(0 < number <= len(earlier) for number in step.uses):
            raise Undecidable("it states nothing, or rests on a later step")
        return replace(step, verified=True, how=with_room(prove))
    except Undecidable as cause:
        return replace(step, verified=False, how=f"not proved: {cause}")


def _prove_line(normaliser: Normaliser, line: Relation, above: Expr) -> None:
    """In a = b = c, the line a = c is checked against b, the right side of the line `above`."""
    if isinstance(line, Eq):
        if normaliser.residue(normaliser.value(above), normaliser.value(line.rhs)):
            raise Undecidable("the two sides have different normal forms")
    elif exceeds(normaliser, above, line.rhs, _SIGNS[line.rel_op]):
        normaliser.methods.add("signs")
    else:
        raise Undecidable("the inequality does not follow from the signs of the terms")
    # A model such as a + b/x is only offered for data at which it is defined.
    if any(i not in normaliser.field.free(normaliser.scalar(d)) for d in doubtful_divisors(normaliser, line)):
        raise Undecidable("it divides by something that the assumptions allow to be zero")
