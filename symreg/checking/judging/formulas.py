"""A link of a chain judged as a formula: proved for every n, or refuted."""

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from symreg.checking.findings import Verdict
from symreg.checking.judging import equations, proofs
from symreg.checking.outcome import Side
from symreg.checking.values.arithmetic import Misshapen, Undecided, same
from symreg.checking.values.keys import DATA_KINDS, Column, N, Ref, coefficient, label
from symreg.checking.values.ledger import CLEAN, Origin
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import free_columns, unknown_names
from symreg.checking.wording import the
from symreg.reading.tree import Apply, Node, Number, apply, arguments, is_op, numbers, rewrite

if TYPE_CHECKING:
    from symreg.checking.judging.chain import Chain


def judge_formula(chain: "Chain", side: Side) -> Written | bool:
    """The link if it has a value, and True if it has none. False if it is no identity and is left to its value."""
    assert chain.target is not None
    try:
        holds = proofs.identity(chain.target, side.tree, chain.scope, chain.free)
    except Misshapen:
        raise
    except Undecided:
        if chain.world.knows(side.tree) and chain.true is not None:
            return False
        raise
    for tree, raw, repair in () if holds else side.others():
        try:
            holds = None if unknown_names(tree) else proofs.identity(chain.target, tree, chain.scope, chain.free)
        except Undecided:
            continue
        if holds:
            side = chain.repaired(side, tree, raw, repair)
            break
    valued = chain.true is not None and chain.world.knows(side.tree) and not (chain.free and not chain.scope.states)
    if holds is None:
        substituted = any(
            n.unit and (n.value > 2 or (n.decimal and n.value * 2 != 1))
            for n in numbers(side.tree) + numbers(chain.target)
        )
        substituted |= any(isinstance(n, Ref) and n.key.kind == "own" for n in side.tree.walk())
        if foreign := _foreign_columns(chain, side.tree):
            raise Undecided(f"{min(foreign)} is not a variable of the model")
        if valued and (substituted or same(chain.world.evaluate(side.tree), chain.true)):
            return False
        if (substituted and not chain.free) or bool(free_columns(side.tree)) != bool(free_columns(chain.target)):
            raise Undecided("it mixes symbols with values that the page does not give")
        if _is_assumption(chain, side.tree):
            chain.outcome.effects.append(lambda: setattr(chain.scope, "special", True))
            return True
        chain.strict &= not chain.scope.special or chain.free
        refute(chain, side, "")
    elif holds.proved or valued:
        if holds.condition.startswith("n = ") and not chain.world.knows(Ref(0, 0, N)):
            chain.world.give(N, Fraction(holds.condition[4:]))
        chain.outcome.identified = True
        where = f" when {holds.condition}" if holds.condition else " for every n"
        chain.outcome.report(
            side.raw, Verdict.CORRECT, f"proved{where}" if holds.proved else "true for this data", chain.label
        )
        chain.origins = CLEAN
    else:
        chain.outcome.unchecked(side.raw, "the formula holds on trial data, but no proof was found", chain.label)
    chain.formula = side.tree
    if key := holds and isinstance(chain.target, Ref) and chain.target.key:
        chain.outcome.effects.append(lambda: chain.scope.formulas.update({key: side.tree}))
    if not chain.world.knows(side.tree):
        return True
    link = Written(side.tree, side.relation, chain.appraiser)
    chain.advance(link, sound=holds is not None)
    return link


def _is_assumption(chain: "Chain", tree: Node) -> bool:
    """Σx² = n or XᵀX = I says something of the data, and is not offered as an identity."""
    assert chain.target is not None
    plain = all(
        (isinstance(n, Ref) and n.key.kind in ("n", "identity"))
        or (isinstance(n, Number | Apply) and not is_op(n, "sum"))
        for n in tree.walk()
    )
    return (
        plain
        and not chain.world.size
        and not any(isinstance(n, Ref) and n.key.model and n.key.kind != "gram" for n in chain.target.walk())
    )


def _foreign_columns(chain: "Chain", tree: Node) -> set[str]:
    model = chain.scope.model
    used = {node.name for node in tree.walk() if isinstance(node, Column)}
    used |= {
        name for node in tree.walk() if isinstance(node, Ref) and node.key.kind in DATA_KINDS for name in node.key.at
    }
    return used - {*model.predictors, model.response, *chain.world.columns, *chain.world.derived, "i"}


def _another_coefficient(chain: "Chain", formula: Node) -> str:
    """The coefficient that a formula gives exactly, if it is not the one that it was taken for."""
    model = chain.scope.model
    keys = [coefficient(model, term) for term in model.terms] if chain.formula is None and not chain.free else []
    return next((label(key) for key in keys if proofs.is_always(Ref(0, 0, key), formula, chain.scope)), "")


def _has_a_wrong_sign(target: Node, formula: Node, chain: "Chain") -> bool:
    """A formula that one sign would mend was read as it was meant."""
    terms = [term for node in formula.walk() if is_op(node, "add") for term in arguments(node, "add")[1:]]
    mended = (rewrite(formula, partial(_negated, term)) for term in terms[:12])
    return any(proofs.is_always(target, tree, chain.scope) for tree in mended)


def _negated(term: Node, node: Node) -> Node:
    return apply("neg", node) if node is term else node


def refute(chain: "Chain", side: Side, misshapen: str) -> None:
    target = chain.target or side.tree
    origins = equations.wrong_before(target, side.tree, chain.scope, chain.free, bool(misshapen))
    if (
        chain.formula is not None
        and chain.origins
        and not misshapen
        and proofs.identity(chain.formula, side.tree, chain.scope, chain.free)
    ):
        origins = chain.origins
    if origins:
        chain.outcome.carried(side.raw, origins, chain.label)
    elif chain.strict and not misshapen and (other := _another_coefficient(chain, side.tree)):
        chain.outcome.unchecked(side.raw, f"this is the {other}, so its letter may have been misread", chain.label)
        chain.outcome.misfit |= chain.formula is None
        origins = frozenset({Origin(side.raw.start, side.raw.end, sure=False)})
    elif chain.strict:
        why = misshapen or proofs.counterexample(target, side.tree, chain.scope, chain.free)
        what = f"this is not {the(chain.label)}" if chain.label else "the two sides are not equal"
        finding = chain.outcome.report(side.raw, Verdict.SLIP, f"{what}: {why}", chain.label)
        if chain.world.size and chain.label and not chain.free and not _has_a_wrong_sign(target, side.tree, chain):
            chain.outcome.formulas.append(finding)
        chain.outcome.misfit |= chain.formula is None
        chain.outcome.refuted = True
        origins = frozenset({Origin(side.raw.start, side.raw.end)})
    else:
        chain.outcome.unchecked(
            side.raw, "it is false as a general formula, but may be meant for a special case", chain.label
        )
        origins = frozenset({Origin(side.raw.start, side.raw.end, sure=False)})
    chain.origins = origins
    chain.outcome.effects.append(lambda: equations.keep_wrong(target, side.tree, origins, chain.scope, chain.free))
