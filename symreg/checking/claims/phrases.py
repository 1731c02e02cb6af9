"""Claims whose quantity is named in words: "the slope is 1.5", "Sum of the products (xy): 2150"."""

import re
from collections.abc import Sequence

from symreg.checking.judging.givens import key_of
from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.names.symbols import bind_symbol, bind_usage
from symreg.checking.outcome import Side
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Key, N, Ref, label
from symreg.checking.values.trees import estimates_in, free_columns, is_numeric, over, ref, total, unknown_names
from symreg.reading.spell import spell
from symreg.reading.statements import Statement
from symreg.reading.tree import Name, Node, bare, is_op, lone

_JOINING = re.compile(
    r"(?:\s*\([^()]{0,30}\))?(?: (?:here|value|coefficient|estimate"
    r"|of the (?:regression |fitted |best.fit )?line|for this data))?"
    r"\s*(?P<verb>:|=|≈|\bis\b|\bwas\b|\bequals\b|\bof\b|\bto be\b"
    r"|\bcomes (?:to|out (?:at|as))\b|\bworks out (?:to|at|as)\b|\bnear\b)"
    r"(?: (?:equal to|about|approximately|approx\.?|roughly|around"
    r"|therefore|thus|then|just|exactly|close to))*:?\s*[$€£]?$"
)
_EXPLAINS = re.compile(r"\W*of (?:the |all )?(?:total |observed )?(?:varia|spread|movement)")


def in_lower_case(words: str, scope: Scope) -> str:
    """With the names of the page's columns between < and >."""
    words = " ".join(words[-140:].lower().split()) + " " * words[-1:].isspace()
    names = sorted((alias for alias in scope.aliases if len(alias) > 2 and alias in words), key=len, reverse=True)
    if names and re.search(r"sum|total|mean|average|variance|deviation", words):
        return re.sub(
            rf"\b(?:{'|'.join(map(re.escape, names))})s?\b",
            lambda m: f"<{scope.aliases.get(m[0]) or scope.aliases[m[0][:-1]]}>",
            words,
        )
    return words


def named_in_words(
    statement: Statement, sides: Sequence[Side], binder: Binder
) -> tuple[Node, str, Sequence[Side]] | None:
    """The quantity that the words before a statement name, what to call it, and the sides that claim to equal it."""
    scope, head = binder.scope, bare(sides[0].raw)
    lead = in_lower_case(statement.lead, scope)
    if len(sides) > 1 and (free := free_columns(sides[0].tree)) and not free_columns(sides[-1].tree):
        words = re.split(r"[.;:,]\s", lead)[-1][-60:] + " " + statement.remark.lower()
        aggregate = re.search(
            r"\b(?:(sum|total)|mean|average|avg)\b"
            r"(?: (?:of|all|the|value|values|\w+s?|and|<\w+>))*\s*\(?\s*(?:\w+ ?)?$",
            words,
        )
        asks_for_y = estimates_in(sides[0].tree) and free != set(scope.model.predictors) | {scope.model.response}
        if (
            aggregate
            and not asks_for_y
            and not (isinstance(head, Name) and re.search(r"squar|product|deviat|resid|error|differ|log", aggregate[0]))
            and not re.search(r"\b(?:at|when|for|if|with|given)\b", aggregate[0])
            and not is_op(bare(sides[-1].tree), "tuple")
        ):
            target = total(sides[0].tree) if aggregate[1] else over(total(sides[0].tree), ref(N))
            key = key_of(target, scope.world)
            return (
                (target if aggregate[1] or not key else ref(key)),
                label(key) if key else f"mean of {spell(head)}",
                sides[1:],
            )
    if len(sides) > 1 and re.search(r"\badj(?:usted|\.)?[ -]*$", lead) and re.fullmatch("[Rr](?:²|₂)", spell(head)):
        return ref(Key("adjusted_r_squared", scope.model)), "adjusted R²", sides[1:]
    if len(sides) > 1 and isinstance(head, Name) and not head.subscript and head.base.lower() in ("df", "ss", "ms"):
        source = re.search(r"(\w+)\W*$", statement.remark or lead)
        if source and (found := bind_symbol(binder, f"{head.base}_{source[1]}")) is not None:
            binder.unsure = False
            return found, _name(found, lead), sides[1:]
    starred = len(sides) == 2 and getattr(head, "text", "") == "t_*" and lone(sides[1].tree) is not None
    if starred and re.search(r"confiden|interval|multiplier|critical|table", lead[-60:]):  # and so not the statistic
        return _usage("t_*", "t_critical", binder), "critical value of t", sides[1:]
    wordy = (
        isinstance(head, Name)
        and (len(head.base) > 2 or head.base in ("t", "F"))
        and len(sides) > 1
        and not vocabulary.is_symbol(head.base)
    )
    if wordy or (
        len(sides) > 1 and isinstance(head, Name) and (unknown_names(sides[0].tree) or free_columns(sides[0].tree))
    ):
        own = in_lower_case(statement.lead + spell(head), scope)
        for words in (own, lead.rstrip(" (:"), statement.remark.lower()) if not free_columns(sides[0].tree) else (own,):
            found = _target(words, binder) if words is own or len(getattr(head, "base", "")) < 3 else None
            if found is not None and (not unknown_names(sides[-1].tree) or is_numeric(sides[-1].tree)):
                return found, _name(found, words), sides[1:]
        return None
    titled = len(sides) > 1 and unknown_names(sides[0].tree) and lead.rstrip().endswith(":")
    if titled and is_numeric(sides[-1].tree) and (found := _target(lead.rstrip(": "), binder)) is not None:
        return found, _name(found, lead.rstrip(": ")), sides[1:]
    if (is_numeric(sides[0].tree) or sides[0].relation) and not is_op(bare(sides[-1].tree), "tuple"):
        joined = _JOINING.search(lead + sides[0].relation)
        if joined and (found := _target(lead[: joined.start()], binder)) is not None:
            if len(sides) == 1 and (
                lone(sides[0].tree) is None or re.match(r"\s*(?:or|and|to|-)\s*-?\d|-\w", statement.trail)
            ):
                return None
            binder.unsure |= joined["verb"] in ("of", "near") or lone(sides[0].tree) in (0, 1, -1)
            return found, _name(found, lead[: joined.start()]), sides
        if len(sides) == 1 and spell(head).endswith("%") and _EXPLAINS.match(statement.trail):
            binder.unsure |= bool(
                re.search(r"remain|unexplained|other|rest|not\b|addition|extra|alone", lead + statement.trail)
            )
            binder.unsure |= not re.search(r"expla|account|due|attribut|captur|predict", lead + statement.trail)
            return _usage("R²", "r_squared", binder), "R²", sides
    return None


def _usage(text: str, sense: str, binder: Binder) -> Node:
    found = bind_usage(binder, text, vocabulary.Usage("", (sense,)), {})
    assert found is not None
    return found


def _target(words: str, binder: Binder) -> Node | None:
    phrase = vocabulary.phrase_at_end(words.rstrip())
    if phrase is None:
        return None
    usage, groups = phrase
    if usage.senses == ("mean",) and "b" in groups:
        groups = {"a": groups["b"]}
    return bind_usage(binder, usage.pattern, usage, groups)


def _name(target: Node, words: str) -> str:
    return (
        label(target.key)
        if isinstance(target, Ref)
        else re.sub(r"^(?:.* )?(?:the|a|an|and|is) |^of ", "", " ".join(words.split()[-3:]))
    )
