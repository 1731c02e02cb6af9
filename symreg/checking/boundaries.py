"""Where one exercise ends and the next begins: at new data, or at givens that contradict the exercise so far."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.checking.data.dataset import Dataset, is_worked
from symreg.checking.data.sheets import Sheet
from symreg.checking.judging import givens
from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.scope import Scope
from symreg.checking.values.keys import N, Ref
from symreg.checking.values.trees import unknown_names
from symreg.reading.statements import Passage
from symreg.reading.tree import is_op, lone

Item = Passage | Sheet


def stretches(items: list[Item], found: Sequence[Dataset], text: str) -> Iterator[tuple[list[Item], Dataset | None]]:
    """The items that go with each set of data. New data starts a stretch at a heading just before it."""
    distinct: list[Dataset] = []
    defines_logs = bool(re.search(r"[A-Za-z]\W{0,3}=\W{0,3}(?:ln|log)", text))
    defines_codes = bool(re.search(r"\b(?:[uvUV]|d_?[xy])\W{0,3}=\W{0,3}(?:[dt]?frac\W)?[xyXY]\W{0,3}[-−]", text))
    for data in found:
        alike = bool(distinct) and data.resembles(distinct[-1])
        if distinct and not alike and data.restates(distinct[-1], defines_logs, defines_codes):
            continue
        if alike and _starts_afresh(items, data, distinct[-1]):
            distinct.append(data)
        elif not alike:
            if (
                distinct
                and (distinct[-1].guessed or is_years(distinct[-1]))
                and distinct[-1].columns["y"] == data.columns["y"]
                and not data.guessed
            ):
                distinct[-1] = replace(
                    data,
                    start=distinct[-1].start,
                    aliases={a: n for a, n in distinct[-1].aliases.items() if n == "y"} | data.aliases,
                )
            else:
                distinct.append(data)
        elif data.terms and not distinct[-1].terms:
            distinct[-1].terms = data.terms
        elif set(data.columns) == set(distinct[-1].columns):
            distinct[-1].aliases = data.aliases | distinct[-1].aliases
    cuts = [0]
    for data in distinct[1:]:
        cut = max(k for k, item in enumerate(items) if item.start <= data.start)
        back = cut
        while back > cuts[-1] + 1 and cut - back < 6 and not _claims_a_value(items[back - 1]):
            back -= 1
        headings = [k for k in range(back, cut) if _is_heading(items[k])]
        cuts.append(max(cuts[-1], headings[0] if headings else cut))
    for k, cut in enumerate(cuts):
        yield items[cut : cuts[k + 1] if k + 1 < len(cuts) else None], distinct[k] if distinct else None


def _starts_afresh(items: list[Item], data: Dataset, before: Dataset) -> bool:
    """Whether data much like the last is a new problem, and not an excerpt or a copy with a slip in it."""
    size, earlier = len(data.columns["y"]), len(before.columns["y"])
    if set(data.columns) != set(before.columns) or sorted(data.rows) == sorted(before.rows):
        return False
    at = max(k for k, item in enumerate(items) if item.start <= data.start)
    holder = items[at]
    near = [i for i in items[max(at - 4, 0) : at + 1] if isinstance(i, Passage) and i.start > before.start]
    text = " ".join(passage.text for passage in near)
    after = " ".join(item.text for item in items[at : at + 4] if isinstance(item, Passage))
    titled = any(vocabulary.EXERCISE.match(passage.text) for passage in near)
    working = isinstance(holder, Sheet) and any(map(is_worked, holder.header))
    if size == earlier:
        return titled and not working
    if vocabulary.REFITTED.search(text) or re.search(rf"\bn ?= ?{size}\b", f"{text} {after}"):
        return True
    if isinstance(holder, Passage) and re.search(r"\d ?\)\W*(?:and )?\(", holder.text):  # prose often quotes points
        return titled and bool(re.search(r"(?i)\b(?:fit|data|regression)\b", text))
    headed = titled or (not working and any(passage.heading for passage in near))
    return headed and not vocabulary.EXCERPT.search(text)


def gives_a_new_problem(ahead: Sequence[Item], scope: Scope, titled: bool, data: Dataset | None) -> bool:
    """Whether the next lines simply state values that contradict the exercise so far."""
    if (
        not (scope.claimed or scope.world.givens)
        or not _claims_a_value(ahead[0])
        or (data and data.start > ahead[0].start)
    ):
        return False
    agree = differ = 0
    other_n = False
    for statement in (s for item in ahead if isinstance(item, Passage) for s in item.statements if len(s.links) > 1):
        value = lone(statement.trees[1])
        if value is None or len(statement.links) > 2:
            break
        head = Binder(scope).bind(statement.trees[0])
        key = (
            givens.key_of(head, scope.world)
            if isinstance(head, Ref) or (is_op(head, "sum") and not unknown_names(head))
            else None
        )
        if key is None or key.kind in ("own", "p", "t", "strength") or not scope.world.knows(head):
            continue
        true = scope.world.evaluate(head)
        stated = [true, *(entry.value for entry in scope.ledger.standing_for(true))]
        close = any(isinstance(each, Fraction) and abs(each - value) * 50 <= abs(each) for each in stated)
        if close and not differ and key != N:
            return False
        agree, differ, other_n = agree + close, differ + (not close), other_n or (key == N and not close)
    if titled and not scope.world.size:
        return differ > 0 and differ >= agree
    return differ > max(agree, 1) and (titled or other_n) and not scope.states


def is_years(data: Dataset) -> bool:
    x = data.columns.get("x", ())
    return (
        len(x) > 2
        and all(1800 < year < 2200 for year in x)
        and len({b - a for a, b in pairwise(x)}) == 1
        and x[0] != x[1]
    )


def _is_heading(item: Item) -> bool:
    return isinstance(item, Passage) and (item.heading or bool(vocabulary.EXERCISE.match(item.text)))


def _claims_a_value(item: Item) -> bool:
    return isinstance(item, Sheet) or any(len(s.links) > 1 and lone(s.trees[-1]) is not None for s in item.statements)
