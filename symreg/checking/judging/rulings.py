"""The verdict on one link: is it true, does it follow from the author's earlier values, or neither?"""

from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.findings import Verdict
from symreg.checking.judging import blame
from symreg.checking.judging.excuses import explain_away
from symreg.checking.outcome import Ruling
from symreg.checking.values.arithmetic import Value, same
from symreg.checking.values.ledger import CLEAN
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import is_numeric
from symreg.checking.values.worth import Option, replace_origins
from symreg.checking.wording import shown

if TYPE_CHECKING:
    from symreg.checking.judging.chain import Chain


def rule(chain: "Chain", link: Written) -> Ruling:
    if link.gives(chain.true):
        if same(link.value, chain.true):
            return Ruling(Verdict.CORRECT, source=chain.true)
        # A wrong value that happens to round to the truth is passed, but what is computed from it is still carried.
        stated = chain.scope.ledger.standing_for(chain.true)
        behind = chain.origins or CLEAN.union(*(e.origins for e in stated[:1] if e.value == link.value))
        if link.number and link.number.significant == 1 and not link.number.decimal and not chain.before:
            # One digit says less than an exact match with the author's wrong values, and r = 1 is not a rounding.
            if exact := next((o for o in chain.expected if o.origins and same(o.value, link.value)), None):
                return chain.follows(exact)
            if chain.label in ("r", "R²") and link.relation != "≈" and relative_gap(link.value, chain.true) * 40 > 1:
                return Ruling(Verdict.UNCHECKED, reason=f"{chain.label} is {shown(chain.true)}, and not exactly that")
        return Ruling(Verdict.ROUNDED, behind, source=chain.true)
    for entry in chain.scope.ledger.standing_for(chain.true)[:1] if link.number and not chain.before else ():
        if entry.origins and entry.written and entry.value == link.value:  # a wrong value is simply repeated
            return chain.follows(Option(entry.unrounded, entry.origins))
    worked = [before for before in chain.before if is_numeric(before.tree)]
    prior = [
        Option(
            option.value,
            (chain.origins if before is chain.before[-1] else chain.sound_origins)
            | (CLEAN if before in worked else option.origins),
        )
        for before in chain.before
        for option in before.worth.faithful
    ]
    found = link.match(prior)
    if found and worked:
        return chain.follows(found if link.number else replace_origins(found, chain.origins))
    healed = None if link.number else link.match([Option(chain.true)], healing=True)
    if (found and not found.origins) or (healed and not healed.origins):
        return chain.follows(Option((found or healed or prior[0]).value if found else link.worth.unrounded.value))
    derived = None if found or healed else link.match(chain.expected)
    if options := [
        option for option in (found, healed and Option(link.worth.unrounded.value, healed.origins), derived) if option
    ]:
        return chain.follows(min(options, key=lambda option: len(option.origins)))
    everything = [*prior, *chain.expected, Option(chain.true)]
    if near := link.near(prior if worked else everything, _leeway(chain, link, bool(worked)), healing=not worked):
        return chain.follows(replace_origins(near, chain.origins) if worked else near)
    return explain_away(chain, link, worked, everything) or Ruling(Verdict.SLIP)


def _leeway(chain: "Chain", link: Written, worked: bool) -> Fraction:
    if worked:
        return link.new_decimals(Fraction(11, 20))
    return link.new_decimals(Fraction(1), lambda: (value for _, value in blame.usual_values(chain.scope)))


def relative_gap(a: Value, b: Value) -> Fraction:
    return abs(a - b) / (abs(a) + abs(b) or 1) if isinstance(a, Fraction) and isinstance(b, Fraction) else Fraction(1)
