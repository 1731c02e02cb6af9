"""A symbol or phrase of the vocabulary, such as Sxy or SE(b), bound to one of its senses."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from symreg.checking.names import senses, vocabulary
from symreg.checking.names.vocabulary import Usage
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Key, N, Ref, coefficient
from symreg.checking.values.trees import ref
from symreg.reading.marks import HAT
from symreg.reading.tree import Name, Node

if TYPE_CHECKING:
    from symreg.checking.names.binding import Binder


def bind_symbol(binder: "Binder", text: str) -> Node | None:
    letters = {alias: name for alias, name in binder.scope.aliases.items() if len(alias) == 1}
    if letters and (renamed := re.fullmatch(r"(SS?_?|[sσr]_|(?i:var|cov)_)([A-Za-z](?:,?[A-Za-z])?)", text)):
        text = renamed[1] + "".join(letters.get(letter, letter) for letter in renamed[2])
    found = (bind_usage(binder, text, usage, groups) for usage, groups in vocabulary.usages(text))
    return next(filter(None, found), None)


def bind_usage(binder: "Binder", text: str, usage: Usage, groups: Mapping[str, str]) -> Node | None:
    scope = binder.scope
    columns = [_column_in(binder, groups[group]) for group in "ab" if group in groups]
    of = _coefficient_in(binder, groups.get("j") or groups["k"]) if {"j", "k"} & set(groups) else None
    if None in columns or ({"j", "k"} & set(groups) and of is None):
        return None
    named = [name for name in columns if name]
    if "sum" in [sense.lstrip("?") for sense in usage.senses[1:]] and usage.convention == "SS":
        named *= 2
    usable = (
        usage.senses
        if usage.convention in scope.conventions or binder.defining
        else [s for s in usage.senses if s[0] != "?"]
    )
    if usage.convention == "S" and _s_is_a_sum(scope):
        return senses.trees_for("sum", scope, named)[0]
    if binder.divisor and len(usable) > 1 and "population" in "".join(usable):
        usable = [sense for sense in usable if sense.startswith("population") == (binder.divisor == "population")]
        return senses.trees_for(usable[0], scope, named, of)[0]
    if not scope.world.knows(ref(N)) and any(
        "population" in sense for sense in usable
    ):  # without n the two cannot differ
        usable = list(dict.fromkeys(sense.removeprefix("population_") for sense in usable))
    if text == "t" and binder.defining and binder.inside:  # in a formula, t is the multiplier
        usable = usable[::-1]
    options = [tree for sense in usable for tree in senses.trees_for(sense.lstrip("?"), scope, named, of)]
    if not options:
        return None
    binder.unsure |= not usage.firm or (
        len(options) > 1 and not usage.convention and len(scope.model.terms) > 2 and not of
    )
    binder.open_penalty |= scope.page.penalised and isinstance(options[0], Ref) and options[0].key.model is not None
    return binder.convention(usage.convention, text, options) if usage.convention else binder.one_of(text, options)


def _column_in(binder: "Binder", text: str) -> str | None:
    text = text.strip("<>").replace("_", "")
    known = (*binder.scope.world.columns, *binder.scope.model.predictors)
    if text[-1].isdigit():
        return f"x{text[-1]}" if f"x{text[-1]}" in known and text[0] in "xX" + text[-1] else None
    return binder.column_named(text) or (text if text in known else None)


def _coefficient_in(binder: "Binder", text: str) -> Key | None:
    model = binder.scope.model
    text = text.replace(HAT, "").lower() if len(text) > 4 else text.replace(HAT, "")
    if text in ("slope", "intercept") or text.isdigit():
        text = {"slope": "β1", "intercept": "β0"}.get(text, "β" + text)
        if text in ("β0", "β1") and model.is_line:
            return coefficient(model, model.terms[int(text[1])])
    if own := binder.column_named(text.strip("<>")):
        return coefficient(model, (own,)) if (own,) in model.terms and text[0] == "<" else None
    if not (match := re.fullmatch(r"([^\W\d_])_?\{?(\d?)\}?", text.translate(str.maketrans("₀₁₂₃", "0123")))):
        return None
    bound = binder.letter(Name(0, 0, match[1], "", match[2]))
    return bound.key if isinstance(bound, Ref) and bound.key.kind == "estimate" else None


def _s_is_a_sum(scope: Scope) -> bool:
    """Where Sx is Σx, Sxy is Σxy."""
    picked = scope.conventions.get("Sx", 0)
    return vocabulary.usages("Sx")[0][0].senses[picked] == "sum"
