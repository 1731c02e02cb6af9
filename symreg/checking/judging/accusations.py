"""A slip: where it stands, what is said of it, and the values that later lines may have carried from it."""

from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.findings import Verdict
from symreg.checking.judging.causes import Slip, likely_cause
from symreg.checking.judging.rulings import relative_gap
from symreg.checking.outcome import Side
from symreg.checking.values.arithmetic import same
from symreg.checking.values.ledger import CLEAN, Entry, Origin
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import is_numeric
from symreg.checking.values.worth import Option
from symreg.checking.wording import shown, the
from symreg.reading.spell import spell
from symreg.reading.tree import is_op, lone, numbers, signed

if TYPE_CHECKING:
    from symreg.checking.judging.chain import Chain


def accuse(chain: "Chain", link: Written, side: Side) -> None:
    worked = [before for before in chain.before if is_numeric(before.tree)]
    meant = (
        [Option(o.value, chain.origins) for o in worked[0].worth.faithful]
        if worked
        else [o for o in chain.expected if o.origins] or chain.expected[:1]
    )
    should = worked[0].value if worked else chain.true
    chain.outcome.gap += relative_gap(link.value, chain.true)
    digits = max(6, (link.number.significant + 1) if link.number else 0)
    written = spell(side.raw) if link.number or len(spell(side.raw)) < 16 else shown(link.value)
    message = f"{the(chain.label)} is {shown(should, digits)}, not {written}"
    if worked and not (chain.label and same(should, chain.true)):
        message = f"the working gives {shown(should, digits)}, not {written}"
    elif not link.number:
        message = f"this comes to {shown(link.value)}, but {the(chain.label)} is {shown(should)}"
    at = link.culprit() if link.tree.end else side.raw
    at = at if side.raw.start <= at.start < side.raw.end and at is not link.tree else side.raw
    finding = chain.outcome.report(at, Verdict.SLIP, message, chain.label, chain.true, written=side.raw)
    if isinstance(link.value, Fraction) and isinstance(should, Fraction):
        slip = Slip(link, should, chain.target, worked[0].tree if worked else None, chain.scope)
        chain.outcome.causes[finding] = lambda: likely_cause(slip)
    if not worked and not chain.label.startswith("entry") and " in row " not in chain.label:
        chain.outcome.misfits[finding] = relative_gap(link.value, chain.true), not is_a_result(link)
    chain.outcome.misfit |= not worked
    chain.outcome.entries += [
        Entry(o.value, o.value, chain.true, o.origins, chain.label, written=False) for o in meant[:4]
    ]
    if link.number and link.number.unit and meant and isinstance(meant[0].value, Fraction):
        intended = (meant[0].value / link.number.unit + Fraction(1, 2)).__floor__() * link.number.unit
        chain.outcome.entries.append(Entry(intended, meant[0].value, chain.true, meant[0].origins, chain.label))
    chain.sound_origins = chain.origins
    chain.origins = (chain.origins if worked else CLEAN) | {Origin(at.start, at.end)}


def is_a_result(link: Written) -> bool:
    """One number or a plain fraction, as opposed to working."""
    ratio = is_numeric(link.tree) and len(numbers(link.tree)) == 2 and is_op(signed(link.tree)[1], "div", "frac")
    return bool(link.number) or lone(link.tree) is not None or ratio
