"""Which tokens of a line are mathematics and which are the prose round it."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from symreg.reading import brackets
from symreg.reading.tokens import BINARY, CLOSING, ENDS_OPERAND, NOTHING, OPENING, STARTS_OPERAND, Token, at
from symreg.reading.tree import Apply, Name, Number

_SPOKEN = {
    "plus": "PLUS",
    "minus": "MINUS",
    "times": "TIMES",
    "over": "SLASH",
    "divided": "SLASH",
    "multiplied": "TIMES",
}
_LINKING = frozenset(
    [
        "and",
        "or",
        "so",
        "is",
        "are",
        "of",
        "to",
        "the",
        "with",
        "where",
        "then",
        "thus",
        "hence",
        "gives",
        "when",
        "if",
        "at",
        "for",
        "by",
        "in",
        "on",
        "as",
    ]
)


def sift(tokens: list[Token]) -> list[Token]:
    """The same line with WORD and STOP on everything that is not mathematics."""
    for step in (
        _layout,
        _dots,
        _colons,
        _spaced_lists,
        _dashes,
        _signed_summands,
        _spoken,
        _qualified_names,
        _bracketed_words,
        _words,
        _times,
        brackets.bars,
        brackets.plain_matrices,
        brackets.punctuation,
    ):
        tokens = step(tokens)
    return tokens


def _layout(tokens: list[Token]) -> list[Token]:
    """Alignment marks, wide spaces and dots mean something only in some places."""
    kept: list[Token] = []
    depth = 0
    for k, token in enumerate(tokens):
        before, after = at(kept, len(kept) - 1), at(tokens, k + 1)
        depth += (token.type == "MATRIX") - (token.type == "END_MATRIX")
        if token.type == "ROW" and (after.type in ("END_MATRIX", "ROW") or before.type == "MATRIX"):
            continue
        if token.type in ("CELL", "GAP") and (depth <= 0 or token.type == "GAP"):
            joined = (*BINARY, "RELATION", "CELL", "GAP")
            if before.type in (*joined, *OPENING, "COMMA") or after.type in joined or depth > 0:
                continue
            token.type = "STOP"
        elif token.type == "ELLIPSIS" and before.type not in ("PLUS", "COMMA", "TIMES", "LEFT", "CELL", "ROW"):
            token.type = "ELLIPSIS" if after.type == "PLUS" else "STOP"
        elif token.text == "!" and before.type in ENDS_OPERAND and after.type in ("RELATION", *BINARY):
            token.type = "FACTORIAL"  # not in the grammar, so the claim is unread and not passed over
        elif token.text == "'" and token.type == "STOP" and token.in_math and before.type == after.type == "NAME":
            token.type = "PRIME"  # likewise, since x'β is neither x nor β
        elif token.type == "RELATION" and before.type == "RELATION":
            kept.pop()
        elif token.type == "COMMA" and before.type == "NUMBER" and after.type == "NAME" and not after.space:
            ends_a_term = at(tokens, k + 2).type in ("PLUS", "MINUS", "STOP")
            if before.in_math and ends_a_term and "." in before.text:
                continue  # a thin space that lost its backslash
        kept.append(token)
    return kept


def _dots(tokens: list[Token]) -> list[Token]:
    """A full stop may be a multiplication sign, and a bracketed numeral after a word names an equation."""
    for k, token in enumerate(tokens):
        before, after = at(tokens, k - 1), at(tokens, k + 1)
        if token.text == "." and before.type in ENDS_OPERAND and after.type in STARTS_OPERAND:
            between_words = "WORD" in (at(tokens, k - 2).type, at(tokens, k + 2).type) and "SUM" not in (
                after.type,
                at(tokens, k - 2).type,
            )
            if (
                bool(token.space) == bool(after.space)
                and not between_words
                and any(t.type == "RELATION" for t in tokens)
            ):
                token.type = "TIMES"
        elif token.type == "LEFT" and before.type == "WORD" and token.space and at(tokens, k + 3).type == "NAME":
            closed = at(tokens, k + 2).type == "RIGHT" and at(tokens, k + 3).space
            if closed and re.fullmatch(r"[ivx]{2,4}|i|\d", after.text):
                token.type = after.type = tokens[k + 2].type = "STOP"
    return tokens


def _colons(tokens: list[Token]) -> list[Token]:
    """A colon divides in `x̄ = 21 : 6`, but only introduces what follows in `for x = 5 : 0.4 + 1.9 × 5`."""
    arithmetic = ("NUMBER", "LEFT", "RIGHT", *BINARY)
    relation = -1  # the last one, while nothing but arithmetic has followed it
    for k, token in enumerate(tokens):
        before, after = at(tokens, k - 1), at(tokens, k + 1)
        if token.text == ":" and bool(token.space) == bool(after.space):
            setting = relation == k - 2 and at(tokens, k - 3).text in tuple("xXtijknNλα")
            setting &= at(tokens, k - 4).type not in BINARY
            numeric = relation >= 0 and not setting and before.type in ("NUMBER", "RIGHT")
            negative = after.type == "MINUS" and at(tokens, k + 2).type == "NUMBER"
            mean = after.text in ("n", "N") and [at(tokens, k - j).type for j in (3, 2)] == ["RELATION", "SUM"]
            ratio = before.type == after.type == "NAME" and [t.text for t in tokens[k + 2 : k + 5 : 2]] == ["=", ":"]
            if mean or ratio or (numeric and (negative or after.type in ("NUMBER", "LEFT")) and not after.reopened):
                token.type = "SLASH"
        relation = k if token.text in ("=", "≈") else relation if token.type in arithmetic else -1
    return tokens


def _spaced_lists(tokens: list[Token]) -> list[Token]:
    """`x: 4 7 9 12 y: 27 24 25 18` is a table whose rows were run together on one line."""
    shape = "".join(
        "9" if t.type == "NUMBER" and t.space else "a" if t.type in ("NAME", "WORD") else "." for t in tokens
    )
    runs = [run.span(1) for run in re.finditer(r"a\.{0,2}(9{4,})", shape)]
    if len(runs) < 2 or len({stop - start for start, stop in runs}) > 1:
        return tokens
    for start, stop in reversed(runs):
        first, last, items = tokens[start], tokens[stop - 1], tuple(t.node for t in tokens[start:stop] if t.node)
        listed = replace(first, stop=last.stop, end=last.end, node=Apply(first.start, last.end, "tuple", items, "list"))
        tokens[start:stop] = [*[NOTHING] * (tokens[start - 1].type == "NAME"), listed, NOTHING]
    return tokens


def _dashes(tokens: list[Token]) -> list[Token]:
    """Editors turn a spaced minus into an em dash, and writers use a minus as a dash before more prose."""
    for k, token in enumerate(tokens):
        before, after, next_after = at(tokens, k - 1), at(tokens, k + 1), at(tokens, k + 2)
        if token.type == "DASH":
            between = before.type in ENDS_OPERAND and after.type in STARTS_OPERAND and not after.reopened
            ends_in_prose = next_after.type == "WORD" or (after.type == "NAME" and next_after.type == "RELATION")
            inside = before.in_math == token.in_math == after.in_math
            token.type = "MINUS" if between and inside and not ends_in_prose else "STOP"
        elif token.type == "MINUS" and not token.in_math:
            prose_after = after.space and _is_word(after) and next_after.type == "WORD"
            prose_before = before.type == "WORD" and at(tokens, k - 2).type == "WORD" and after.space
            if prose_after or (prose_before and not any(t.type == "RELATION" for t in tokens[:k])):
                token.type = "STOP"
    return tokens


def _signed_summands(tokens: list[Token]) -> list[Token]:
    """`= Σ −2e` is `= −Σ 2e`, which the grammar reads."""
    for k, token in enumerate(tokens):
        if token.type == "MINUS" and at(tokens, k - 1).type == "SUM" and at(tokens, k - 2).type == "RELATION":
            tokens[k - 1 : k + 1] = replace(tokens[k - 1], type="MINUS", text="-"), replace(token, type="SUM", text="Σ")
    return tokens


def _is_word(token: Token) -> bool:
    return token.type == "WORD" or token.text in ("a", "A", "I")


def _spoken(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for k, token in enumerate(tokens):
        before = at(kept, len(kept) - 1)
        if token.text == "by" and before.text in ("divided", "multiplied") and before.type != "WORD":
            continue
        after = at(tokens, k + 1 + (at(tokens, k + 1).text == "by"))
        if token.type == "WORD" and before.type in ENDS_OPERAND:
            if token.text in _SPOKEN and after.type in STARTS_OPERAND and at(tokens, k + 2).text != "of":
                tag = after.type == "LEFT" and at(tokens, k + 3).type == "RIGHT"  # 2 times (I)
                if not tag and (token.text != "over" or at(tokens, k + 2).type != "WORD"):
                    token.type = _SPOKEN[token.text]
            elif (token.text == "squared" and after.type != "WORD") or (token.text == "squared" and after.text == "is"):
                kept.append(replace(token, type="CARET"))
                token = replace(token, type="NUMBER", node=Number(token.start, token.end, Fraction(2), text="2"))
        elif (
            token.type == "NUMBER" and before.type == "NUMBER" and token.space == 1 and _groups_of_three(before, token)
        ):
            assert isinstance(token.node, Number) and isinstance(before.node, Number)
            if any(t.type == "RELATION" for t in kept) and (after.type != "NUMBER" or after.text[3:4] in ("", ".")):
                value, text = before.node.value * 1000 + token.node.value, f"{before.text} {token.text}"
                node = replace(token.node, start=before.start, value=value, text=text)
                token = replace(kept.pop(), text=text, stop=token.stop, end=token.end, node=node)
        kept.append(token)
    return kept


def _groups_of_three(first: Token, second: Token) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}( \d{3})+([.,]\d+)?", f"{first.text} {second.text}"))


def _qualified_names(tokens: list[Token]) -> list[Token]:
    """`SS for Residual` is the name SS with a subscript."""
    kept: list[Token] = []
    k = 0
    while k < len(tokens):
        token = tokens[k]
        reach = k + 1 + (at(tokens, k + 1).text in ("for", "of"))
        word, after = at(tokens, reach), at(tokens, reach + 1)
        name = token.node
        if (
            token.type == "NAME"
            and isinstance(name, Name)
            and (len(name.base) == 2 or name.text in tuple("tTFzpxyXY"))
            and not name.subscript
        ):
            signs = (*BINARY, "RELATION", "RIGHT") if len(name.base) == 2 else ("RELATION",)
            last = after is NOTHING and at(tokens, k - 1).type in signs
            if (
                word.type == "WORD"
                and word.text not in _LINKING
                and (after.type in signs or last or (after.text == "is" and word.text in ("avg", "mean", "average")))
            ):
                node = replace(name, end=word.end, subscript=word.text)
                token, k = replace(token, stop=word.stop, end=word.end, node=node), reach
        kept.append(token)
        k += 1
    return kept


def _bracketed_words(tokens: list[Token]) -> list[Token]:
    """`0.16(arm span)` multiplies by one name."""
    kept: list[Token] = []
    for token in tokens:
        words = list(takewhile(lambda t: t.type == "WORD", reversed(kept[-4:])))[::-1] if token.type == "RIGHT" else []
        left, before = at(kept, len(kept) - len(words) - 1), at(kept, len(kept) - len(words) - 2)
        words = words if len(words) > 1 or before.type == "TIMES" else []
        if words and left.type == "LEFT" and ((before.type == "NUMBER" and not left.space) or before.type == "TIMES"):
            name = Name(words[0].start, words[-1].end, " ".join(word.text for word in words))
            kept[-len(words) :] = [replace(words[0], type="NAME", stop=words[-1].stop, end=name.end, node=name)]
        kept.append(token)
    return kept


def _words(tokens: list[Token]) -> list[Token]:
    """A word beside a sign is a name; a word after a number is its unit, unless it is a term of a sum."""
    summing = False
    for k, token in enumerate(tokens):
        before, after = at(tokens, k - 1), at(tokens, k + 1)
        if token.type in ("PLUS", "MINUS", "RELATION"):
            summing = token.type != "RELATION" and before.type in ENDS_OPERAND
        if token.type == "NAME" and token.text in ("a", "A", "I") and not token.in_math:
            starts_phrase = (
                after.type in ("WORD", "NUMBER") and after.space and before.type not in (*BINARY, "RELATION")
            )
            token.type = "WORD" if starts_phrase and after.text not in ("is", "and", "equals") else "NAME"
        elif (
            token.type == "NAME"
            and token.text in ("e", "y", "o", "u")
            and not token.in_math
            and after.type == "NAME"
            and after.space
        ):
            joins = before.type in ("WORD", "NUMBER") and token.space and at(tokens, k + 2).type == "RELATION"
            token.type = "STOP" if joins else "NAME"  # "and" or "or" in a Romance language
        if token.type != "WORD" or (token.text.lower() in _LINKING and after.type != "RELATION"):
            continue
        unary = after.type == "MINUS" and after.space and not at(tokens, k + 2).space
        signed = after.type in (*BINARY, "RELATION") and not unary
        if before.type == "NUMBER" and after.type != "RELATION":
            unit = after.type == "SLASH" or not (summing or signed or not token.space)
            promoted = not unit and (at(tokens, k + 1).type != "WORD" or signed)
        elif before.type == "SLASH" and at(tokens, k - 2).type == "WORD":
            promoted = False
        else:
            enclosed = before.type in OPENING and after.type in (*CLOSING, "COMMA") and not before.space and k > 1
            enclosed = enclosed or (
                before.type == "COMMA" and after.type in CLOSING and at(tokens, k - 2).type == "NAME"
            )
            called = after.type in ("LEFT", "SUM") and not after.space
            led = before.type in (*BINARY, "SUM", "FUNCTION", "PARTIAL") or before.type == "RELATION"
            promoted = bool(signed or enclosed or called or led)
        result = "RELATION" in (at(tokens, k - 2).type, at(tokens, k - 3).type * (at(tokens, k - 2).type == "MINUS"))
        if promoted and before.type == "NUMBER" and after.type == "RELATION" and not summing and not result:
            token.type = "UNIT"
        elif promoted:
            token.type = "NAME"
    return [token for token in tokens if token.type != "UNIT"]


def _times(tokens: list[Token]) -> list[Token]:
    """The letter x between two numbers is a multiplication sign."""
    relations = sum(token.type == "RELATION" for token in tokens)
    kept: list[Token] = []
    for k, token in enumerate(tokens):
        before, after, name = at(tokens, k - 1), at(tokens, k + 1), token.node
        if isinstance(name, Name) and name.base in "xX" and not name.accent and before.type in ("NUMBER", "RIGHT"):
            spaced = token.space and after.space and after.type in ("LEFT", "FUNCTION", "SUM", "NAME", "FRAC")
            negative = after.type == "MINUS" and token.space and after.space and not at(tokens, k + 2).space
            tight = after.type == "LEFT" and not after.space and at(tokens, k + 2).type in ("NUMBER", "MINUS")
            if not name.subscript and (after.type == "NUMBER" or spaced or negative or tight):
                token.type = "TIMES"
            elif name.flat and name.subscript.isdigit() and not token.space:
                response = any(
                    (t.type == "NAME" and t.text[0] in "yYfhz") or (len(t.text) > 3 and t.type == "NAME")
                    for t in tokens[:k]
                )
                if not (response and relations < 2 and int(name.subscript) <= 6):
                    kept.append(replace(token, type="TIMES"))
                    value = Fraction(name.subscript)
                    node = Number(token.start + 1, token.end, value, Fraction(1), name.subscript)
                    token = replace(token, type="NUMBER", node=node)
        kept.append(token)
    return kept
