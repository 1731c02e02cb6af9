"""Pages whose variables are not called x and y."""

import re
from collections import Counter
from collections.abc import Sequence

from symreg.checking.values.trees import factors_of, terms_of
from symreg.reading.marks import BAR
from symreg.reading.statements import Statement
from symreg.reading.tree import Apply, Name, bare


def variable_letters(statements: Sequence[Statement], text: str) -> dict[str, str]:
    """The letters that stand for x and y, from a model such as `l = a + bm` or from sums such as Σm, Σl and Σml."""
    summed: Counter[str] = Counter()
    alone: set[str] = set()  # the letters that have a sum or a mean to themselves
    for node in (node for s in statements for tree in s.trees for node in tree.walk()):
        if isinstance(node, Apply) and node.op == "sum":
            letters = [p.base for p in node.walk() if isinstance(p, Name) and len(p.base) == 1 and not p.accent]
        elif (
            isinstance(node, Name)
            and (pair := re.fullmatch(r"S_?([a-zA-Z])([a-zA-Z])", node.text))
            and node.text.isalpha() <= node.text[1:].islower()
        ):
            letters = list(pair.groups()) if not re.fullmatch(r"S_?S.", node.text) else []
        else:
            alone.update([node.base] if isinstance(node, Name) and node.accent == BAR else ())
            continue
        summed.update(letters)
        alone.update(letters if len(set(letters)) == 1 else ())
    for statement in (s for s in statements if len(s.links) == 2):
        head, terms = bare(statement.trees[0]), [factors_of(term) for _, term in terms_of(statement.trees[1])]
        names = [factor for factors in terms for factor in factors]
        if (
            isinstance(head, Name)
            and sorted(map(len, terms)) == [1, 2]
            and all(isinstance(n, Name) and len(n.base) == 1 for n in (head, *names))
        ):
            predictor = max(terms, key=len)[1]
            assert isinstance(predictor, Name)
            plain = not predictor.accent and predictor.subscript in ("", "i") and head.accent != BAR
            plain &= not {head.base, predictor.base} <= set("xyXY") and head.base != predictor.base
            if plain and head.base not in "xXzη" and not any(isinstance(n, Name) and n.accent == BAR for n in names):
                return {
                    letter: role for letter, role in ((predictor.base, "x"), (head.base, "y")) if letter not in "xyXY"
                }
    variables = (set(summed) - set("xyXY")) & alone  # the weights of Σkᵢyᵢ are none
    if len(summed) != 2 or not variables or set(summed) & set("eεijn"):
        return {}
    first, second = (letter for letter, _ in summed.most_common())
    if second in "xX" or first in "yY" or re.search(rf"\b{first}\W{{0,3}} on \W{{0,3}}{second}\b", text):
        first, second = second, first
    return {letter: role for letter, role in ((first, "x"), (second, "y")) if letter not in "xyXY"}
