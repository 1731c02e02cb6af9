"""What the brackets and bars of a line enclose: mathematics, a matrix or prose."""

import re
from dataclasses import replace

from symreg.reading.tokens import BINARY, CLOSING, ENDS_OPERAND, OPENING, Token, at


def bars(tokens: list[Token]) -> list[Token]:
    """An upright bar is half of an absolute value, the word "given", or a rule between cells."""
    opened: list[Token] = []
    for k, token in enumerate(tokens):
        if token.type in ("WORD", "STOP"):
            opened.clear()
        elif token.type == "BAR":
            before, after = at(tokens, k - 1), at(tokens, k + 1)
            token.type = "STOP"
            if opened and opened[-1].text == token.text and before.type in ENDS_OPERAND:
                opened.pop().type, token.type = "OPEN_BAR", "CLOSE_BAR"
            elif before.type == "NUMBER" and at(tokens, k - 2).type == "LEFT" and after.type in ("NUMBER", "MINUS"):
                token.type = "COMMA"  # a point written (2|5)
            elif not (token.space and after.space and before.type in ENDS_OPERAND):
                opened.append(token)
                token.type = "GIVEN"
    for token in tokens:
        token.type = "STOP" if token.type == "GIVEN" and not token.in_math else token.type
    return tokens


def plain_matrices(tokens: list[Token]) -> list[Token]:
    """`[1 2; 3 4]` is a matrix."""
    kept: list[Token] = []
    start = -1
    for token in tokens:
        kept.append(token)
        if token.text == "[":
            start = len(kept) - 1
        elif token.text == "]" and start >= 0:
            inner, start = kept[start + 1 : -1], -1
            shape = "".join(
                " " * bool(t.space) + {"NUMBER": "9", "NAME": "9"}.get(t.type, t.text) for t in inner
            ).strip()
            entry = "-?9(?:/9)?"
            rows = re.fullmatch(rf"{entry}(?:(?:,? | ?; ?|,){entry})+", shape)
            if rows and (re.search("9 -?9", shape) or shape.count(";") > 1 or {",", ";"} <= set(shape)):
                numeric = all(t.type != "NAME" for t in inner)
                if numeric or at(kept, len(kept) - len(inner) - 3).type != "NUMBER":
                    kept[-len(inner) - 2 :] = _matrix(kept[-len(inner) - 2], inner, token)
    return kept


def _matrix(left: Token, inner: list[Token], right: Token) -> list[Token]:
    tokens = [replace(left, type="MATRIX")]
    for token in inner:
        if token.type == "COMMA":
            token = replace(token, type="ROW" if token.text == ";" else "CELL")
        elif token.space and tokens[-1].type in ENDS_OPERAND:
            tokens.append(replace(token, type="CELL"))
        tokens.append(token)
    return [*tokens, replace(right, type="END_MATRIX")]


def punctuation(tokens: list[Token]) -> list[Token]:
    """Brackets round prose or round a whole statement are punctuation, and so are commas outside brackets."""
    stack: list[tuple[int, list[Token]]] = []  # an opening bracket, and the commas inside it
    spoiled = 0  # the brackets below this depth hold prose
    for k, token in enumerate(tokens):
        if token.type in OPENING:
            stack.append((k, []))
        elif token.type in CLOSING and stack:
            start, commas = stack.pop()
            if spoiled > len(stack):
                spoiled = len(stack)
                for mark in (tokens[start], token, *commas):
                    mark.type = "STOP"
        elif token.type == "COMMA" and stack:
            stack[-1][1].append(token)
        elif token.type == "COMMA" or (token.type in CLOSING and k == len(tokens) - 1):
            token.type = "STOP" if token.type == "COMMA" else token.type
        elif token.type in ("RELATION", "GIVEN") and stack and _is_argument(tokens, stack[-1][0]):
            token.type = "COMMA"  # ŷ(x = 5), E(y | x₀), P(T > 2.1)
        elif token.type in ("WORD", "STOP", "RELATION", "GIVEN"):
            spoiled = len(stack)
            token.type = "STOP" if token.type == "GIVEN" else token.type
    for start, commas in stack:  # never closed
        if (tokens[start].space and at(tokens, start - 1).type not in (*BINARY, "RELATION")) or start == 0:
            tokens[start].type = "STOP"
        for comma in commas:
            comma.type = "STOP"
    return tokens


def _is_argument(tokens: list[Token], start: int) -> bool:
    return tokens[start].type == "LEFT" and not tokens[start].space and at(tokens, start - 1).type == "NAME"
