"""The innocent explanations that are tried before anyone is accused."""

from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.findings import Verdict
from symreg.checking.judging import blame, givens
from symreg.checking.outcome import Ruling
from symreg.checking.values.keys import Ref
from symreg.checking.values.ledger import Origin
from symreg.checking.values.matching import Written
from symreg.checking.values.trees import is_numeric
from symreg.checking.values.worth import Option, replace_origins
from symreg.checking.wording import brief, shown, the
from symreg.reading.tree import is_op, numbers

if TYPE_CHECKING:
    from symreg.checking.judging.chain import Chain


def explain_away(chain: "Chain", link: Written, worked: list[Written], options: list[Option]) -> Ruling | None:
    if not isinstance(link.value, Fraction) or not isinstance(chain.true, Fraction):
        return None
    options = [option for option in options if isinstance(option.value, Fraction)]
    if link.number and chain.before and link.number.significant > 1:
        places = range(max(1, len(str(link.number.unit.denominator)) - 2), len(str(link.number.unit.denominator)) + 3)
        if found := link.match(chain.before[-1].rounding_as_it_goes(places)):
            return chain.follows(replace_origins(found, chain.origins | found.origins))
    if not worked and chain.target is not None and chain.scope.rounded_givens and chain.world.knows(chain.target):
        reach = givens.leeway(chain.target, chain.scope) + (
            link.number.unit / 2 if link.number else link.new_decimals(Fraction(1))
        )
        if abs(link.value - chain.true) <= reach:
            return Ruling(Verdict.ROUNDED, source=link.value)
    suspects = [] if worked or link.number else blame.suspects(link, chain.scope)
    working = chain.scope.unvouched[suspects[0].value] if len(suspects) == 1 else None
    if (
        working is not None
        and is_numeric(working)
        and chain.strict
        and not (chain.scope.states or chain.scope.special)
        and (meant := blame.stands_for(suspects[0], link, chain.true, chain.scope))
    ):
        chain.blamed = working, suspects[0], *meant
        return Ruling(Verdict.CARRIED, frozenset({Origin(working.start, working.end)}))
    reason = _reason_to_doubt(chain, link, worked, options)
    return Ruling(Verdict.UNCHECKED, reason=reason) if reason else None


def _reason_to_doubt(chain: "Chain", link: Written, worked: list[Written], options: list[Option]) -> str:
    number, before = link.number, worked[-1] if worked else None
    closest = min(abs(option.value - link.value) for option in options)
    literals = numbers(link.tree)
    if not chain.strict and before is None:
        return f"it is not {the(chain.label)}, which is {shown(chain.true)}, but it may be quoted or supposed"
    if (link.worth.capped or (before and before.worth.capped)) and closest <= link.all_digits() + (
        before.all_digits() + (number.unit if number else 0) if before else 0
    ):
        return "too many of its numbers are rounded to try every choice"
    if number and number.decimal and closest < number.unit and number.significant > 1:
        return "only its last digit is off, which rounding that is not shown could explain"
    so_far = before.value if before and before.number else None if before else chain.true
    if (
        not number
        and literals
        and isinstance(so_far, Fraction)
        and literals[0].value == abs(so_far)
        and (before or (len(literals) == 2 and literals[0].significant > 1 and is_op(link.tree, "div")))
    ):
        return "its = sign seems to mean “then”, and not “equals”"
    if (
        number
        and any(link.gives(option.value * scale) for option in options[:1] for scale in (100, 1000, 10**6))
        and (before is None or before.number)
    ):
        converted = before or number.value > 999 or chain.outcome.count(Verdict.UNCHECKED)  # a link with its unit
        return "it seems to be the same value in other units" if converted else ""
    if not number and any(n.value == 100 for n in literals) and abs(link.value - chain.true * 100) <= abs(chain.true):
        return "it seems to be the same value as a percentage"
    if before is None and blame.suspects(link, chain.scope) and (not number or number.significant > 2):
        return "it uses a number from a line whose meaning is not clear"
    if before is None and not number and closest <= link.all_digits():
        return "it is off by no more than rounding its numbers could explain"
    of_logs = before is None and number and number.decimal and chain.scope.page.says(r"=\W{0,3}(?:ln|log)")
    if of_logs and closest * 2000 <= abs(link.value):
        return f"it is close to {brief(chain.true)}, and may come from logarithms to more digits than are shown"
    from_a_fit = chain.target is not None and any(
        isinstance(n, Ref) and (n.key.model or n.key.kind == "r") for n in chain.target.walk()
    )
    if (
        before is None
        and number
        and number.decimal
        and from_a_fit
        and closest * (400 if chain.true.denominator > 100 else 4000) <= abs(link.value)
    ):
        return f"it is close to {brief(chain.true)}, and rounding that is not shown could explain the rest"
    return ""
