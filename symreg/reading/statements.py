"""Lines of tokens to statements: chains of expressions joined by `=` and its kin, with the prose round them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from symreg.errors import LimitError
from symreg.reading.mapped import Mapped
from symreg.reading.marks import GAP, HEADING, ITEM, ROW, UNSEEN
from symreg.reading.parse import OUTSIZE, parse
from symreg.reading.sift import sift
from symreg.reading.tokens import BINARY, CLOSING, ENDS_OPERAND, OPENING, STARTS_OPERAND, Spelling, Token, at, tokenize
from symreg.reading.tree import Apply, Name, Node, apply, arguments, is_op, lone

_MARKS = str.maketrans(dict.fromkeys(UNSEEN + HEADING + ITEM, "") | dict.fromkeys(GAP + ROW + "\n&", " "))
_IS = re.compile(
    r"\s*(?::|(?:is|equals|was|is equal to|comes to|comes out at|works out to)"
    r"(?: (?P<about>about|approximately|roughly|around))?:?)\s*"
)
_TAG = re.compile(r"[(\[](?:\d{1,2}|[ivxIVX]{1,4}|[A-H*]|[MAB]\d)'*[)\]]")  # also an examiner's (M1)


@dataclass(frozen=True)
class Link:
    """One side of a chain, and the relation before it: `=`, `≈`, an inequality, `is` or `:`; "" for the first."""

    relation: str
    tree: Node
    untagged: Node | None = None  # the tree without an end that may be an equation's number or a remark


@dataclass(frozen=True)
class Statement:
    """`lead` is the prose since the last statement with a relation, and `trail` the prose that follows."""

    links: tuple[Link, ...]
    lead: str = ""
    trail: str = ""
    in_math: bool = False
    remark: str = ""  # words between the first side and its relation, as in `x (average) = 14`
    shared: str = ""  # the lead of the statement that `and` joins this one to, as in `if a = 1 and b = 2`

    @property
    def trees(self) -> tuple[Node, ...]:
        return tuple(link.tree for link in self.links)

    @property
    def start(self) -> int:
        return self.links[0].tree.start

    @property
    def end(self) -> int:
        return self.links[-1].tree.end


@dataclass(frozen=True)
class Passage:
    """A line, together with the lines that continue its mathematics."""

    start: int
    end: int
    text: str
    statements: tuple[Statement, ...]
    heading: bool = False
    broken: int = 0  # signs that text extraction tore a formula apart


def plain(text: str) -> str:
    return text.translate(_MARKS)


def passages(text: Mapped, spelling: Spelling) -> Iterator[Passage]:
    for tokens, broken in _logical_lines(tokenize(text, spelling)):
        _refuse_outsize_data(tokens)
        first, last = tokens[0], tokens[-1]
        statements = tuple(_statements(sift(tokens), text.text, first.at, last.stop))
        line = text.text[first.at : last.stop]
        yield Passage(first.start, last.end, plain(line).strip(), statements, line.startswith(HEADING), broken)


def _refuse_outsize_data(tokens: list[Token]) -> None:
    """Leaving a number out of a list would have the page judged on other data."""
    for k, token in enumerate(tokens):
        if token.type == "HUGE" and any(
            (at(tokens, k + step).type, at(tokens, k + 2 * step).type) == ("COMMA", "NUMBER") for step in (-1, 1)
        ):
            raise LimitError(f"in the list with {token.text[:20]}, {OUTSIZE}")


def _logical_lines(tokens: list[Token]) -> Iterator[tuple[list[Token], int]]:
    line: list[Token] = []
    broken = matrices = braces = hanging = k = 0
    while k < len(tokens):
        token = tokens[k]
        k += 1
        if token.type == "NEWLINE" and (matrices > 0 or (braces > 0 and token.in_math)):
            continue
        if token.type != "NEWLINE" and (token.type != "ROW" or matrices > 0):
            matrices += (token.type == "MATRIX") - (token.type == "END_MATRIX")
            braces = max(0, braces + (token.type in OPENING) - (token.type in CLOSING)) if token.in_math else 0
            broken += (
                token.text == "=" and at(line, len(line) - 1).text == "=" and bool(token.space) and not token.in_math
            )
            line.append(token)
            continue
        gap = k - 1
        while at(tokens, k).type in ("NEWLINE", "ROW", "CELL", "GAP") or at(tokens, k).text == ITEM:
            k += 1
        if line and _continues(line, tokens[gap:k], tokens[k : k + 3]):
            broken += line[-1].text == "=" and not line[-1].in_math and at(tokens, k).type not in ("MATRIX", "LEFT")
            tokens[k].space, tokens[k].reopened = 1, False
            hanging = len(line) if line[-1].text in "=≈" else 0
        elif line and k - gap == 1 and _is_denominator(line, hanging, tokens[k : k + 60]):
            line.append(replace(token, type="TORN"))
        elif line:
            yield line, broken + (line[-1].text == "=" and not line[-1].in_math)
            line, broken, braces, hanging = [], 0, 0, 0
    if line:
        yield line, broken


def _continues(line: list[Token], gap: list[Token], ahead: list[Token]) -> bool:
    last, first = line[-1], at(ahead, 0)
    if first.type == "RELATION" and first.text in "=≈":
        return True
    if first.reopened and first.type in STARTS_OPERAND and last.type != "RELATION":
        return False
    if last.type == "END_MATRIX" and first.type == "MATRIX" and all(token.type == "NEWLINE" for token in gap):
        return True
    if any(token.text == ITEM for token in gap) or not any(token.type == "RELATION" for token in line):
        return last.type == "COMMA" and at(line, len(line) - 2).type in CLOSING and first.type == "LEFT"
    if last.type in (*BINARY, "RELATION"):
        return first.type in (*STARTS_OPERAND, "MINUS")
    if last.type == "COMMA":
        return at(line, len(line) - 2).text == "]" and first.text == "["
    if last.type not in ENDS_OPERAND or (first.type == "MINUS" and first.reopened):
        return False
    if first.type in ("PLUS", "TIMES", "SLASH", "PM"):
        return first.in_math or (len(gap) == 1 and first.text != "*")
    if not (last.in_math and first.in_math):
        return False
    wrapped = all(token.type == "NEWLINE" for token in gap) and not first.reopened
    return (first.type == "MINUS" and bool(at(ahead, 1).space)) or (
        wrapped and first.type in ("LBRACE", "MATRIX") and last.type != "NAME"
    )


def _is_denominator(line: list[Token], hanging: int, ahead: list[Token]) -> bool:
    """A copied fraction loses its bar, and its bottom is the next line. `hanging` follows an = that ended a line."""
    working = (*BINARY, *STARTS_OPERAND, *ENDS_OPERAND)
    top = list(takewhile(lambda token: token.type in working, reversed(line)))
    bottom = list(takewhile(lambda token: token.type in working, ahead))
    if not top or not bottom or at(line, len(line) - len(top) - 1).text not in ("=", "≈"):
        return False
    if any(token.in_math or token.text == "[" or token.type == "MATRIX" for token in (*top, *bottom)):
        return False
    end, after = at(ahead, len(bottom)), at(ahead, len(bottom) + 1)
    named = any(token.type == "NAME" for token in bottom)
    if hanging == len(line) - len(top):
        alike = len(top) > 1 or len(bottom) == 1
        alone = end.type == "NEWLINE" or not end.text
        return (alone and (len(bottom) > 1 or not named)) or (end.type == "RELATION" and not named and alike)
    return len(top) > 3 and not named and end.type == "NEWLINE" and after.type == "RELATION"


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    depth = 0
    for token in tokens:
        last = at(run, len(run) - 1)
        prose = token.type in ("WORD", "STOP")
        two_operands = depth == 0 and last.type in ENDS_OPERAND and token.type in STARTS_OPERAND
        apart = token.reopened or (token.space > 1 and not token.in_math and token.type not in OPENING)
        apart = apart or (bool(token.space) and last.in_math != token.in_math)
        if run and (prose or (two_operands and apart)):
            yield run
            run, depth = [], 0
        if not prose:
            depth += (token.type in OPENING) - (token.type in CLOSING)
            run.append(token)
    if run:
        yield run


def _statements(tokens: list[Token], text: str, start: int, stop: int) -> list[Statement]:
    found: list[tuple[tuple[Link, ...], int, int, bool]] = []
    remarks: dict[int, str] = {}
    for run in _runs(tokens):
        for part in _separate(run):
            if links := _links(part):
                since = plain(text[found[-1][2] : part[0].at]) if found else ""
                if found and (joined := _join(found[-1][0], since, links)):
                    remarks.setdefault(len(found) - 1, since if len(found[-1][0]) == 1 else "")
                    found[-1] = (joined, found[-1][1], part[-1].stop, found[-1][3])
                else:
                    found.append((links, part[0].at, part[-1].stop, part[0].in_math))
    statements: list[Statement] = []
    for k, (links, first, last, in_math) in enumerate(found):
        lead, trail = text[max(start, first - 240) : first], text[last : min(stop, last + 120)]
        joined_on = statements and plain(lead).strip(" ,") in ("and", "or")
        shared = statements[-1].shared or statements[-1].lead if joined_on else ""
        remark = remarks.get(k, "").strip(" ():")
        statements.append(Statement(links, plain(lead), plain(trail), in_math, remark, shared))
        start = last if len(links) > 1 else start
    return statements


def _separate(run: list[Token]) -> Iterator[list[Token]]:
    """`a = 1 b = 2` is two statements."""
    start = 0
    for k, token in enumerate(run):
        if (
            token.type in ("NAME", "SUM")
            and token.space
            and not token.in_math
            and k > start + 2
            and run[k - 1].type == "NUMBER"
        ):
            value = k - 2 - (run[k - 2].type == "MINUS")
            ahead = next((t for t in run[k + 1 : k + 6] if t.type not in ("NAME", "CARET", "NUMBER")), token)
            if at(run, value).type == "RELATION" and ahead.type == "RELATION":
                yield run[start:k]
                start = k
    yield run[start:]


def _links(run: list[Token]) -> tuple[Link, ...]:
    sides: list[tuple[str, list[Token]]] = [("", [])]
    for token in run:
        if token.type == "RELATION":
            sides.append((token.text, []))
        else:
            sides[-1][1].append(token)
    links = []
    for k, (relation, side) in enumerate(sides):
        last = k == len(sides) - 1
        while side and last and len(sides) == 1 and side[-1].type in BINARY:
            side = side[:-1]
        if side:
            links.append(_link(relation, side, last and k > 0))
    return tuple(links)


def _link(relation: str, side: list[Token], last: bool) -> Link:
    if relation and (colon := next((k for k, token in enumerate(side) if token.text == ":"), 0)):
        return Link(relation, parse(side), parse(side[:colon]))
    opening = next((k for k in range(len(side) - 3, max(0, len(side) - 6), -1) if side[k].type == "LEFT"), 0)
    if last and opening and _TAG.fullmatch("".join(token.text for token in side[opening:])):
        before = side[:opening]
        ruled = len(before) > 2 and before[-1].type == before[-2].type == "MINUS"
        while before and before[-1].type == "MINUS" and ruled:
            before = before[:-1]
        if before and before[-1].type in ENDS_OPERAND:
            if ruled or side[opening].space > 1 or (side[opening].space and lone(parse(before)) is not None):
                return Link(relation, parse(before))
            if side[opening].space:
                return Link(relation, parse(side), parse(before))
    if last and side[-1].type == "RIGHT":  # the sentence's own bracket, or one in a remark
        depth = 0
        for k in range(len(side) - 1, 0, -1):
            depth += (side[k].type in CLOSING) - (side[k].type in OPENING)
            if depth == 0:
                if side[k].space and lone(number := parse(side[:k])) is not None:
                    return Link(relation, parse(side), number)
                break
        if sum((token.type in CLOSING) - (token.type in OPENING) for token in side) == 1:
            side = side[:-1] or side
    return Link(relation, parse(side))


def _join(first: tuple[Link, ...], between: str, second: tuple[Link, ...]) -> tuple[Link, ...] | None:
    """Two runs that are one statement: a list of numbers, `x̄ is 3`, or a chain interrupted by a remark or a unit."""
    if second[0].relation:
        remark = re.fullmatch(r"\s*(?:\([^()]*\)|[^\W\d]+(?:[ /][^\W\d]+)?)?[\s,]*", between)
        unit = len(first) > 1 and lone(first[-1].tree) is None
        return (*first, *second) if remark and (unit or "(" in between or not between.strip(" ,")) else None
    last = first[-1].tree
    listed = isinstance(last, Apply) and last.detail == "list"
    if len(second) == 1 and between.strip() in (",", ";") and _is_item(second[0].tree) and (listed or _is_item(last)):
        items = arguments(last, "tuple") if listed else (last,)
        made = Apply(last.start, second[0].tree.end, "tuple", (*items, second[0].tree), "list")
        return (*first[:-1], replace(first[-1], tree=made))
    if len(first) == 1 and (word := _IS.fullmatch(between)) and _has_names(last) and not _has_names(second[0].tree):
        relation = "≈" if word["about"] else ":" if between.strip() == ":" else "is"
        return (*first, replace(second[0], relation=relation), *second[1:])
    if between.strip() == "to" and len(second) == 1 and lone(last) is not None and lone(second[0].tree) is not None:
        return (*first[:-1], replace(first[-1], tree=apply("tuple", last, second[0].tree, detail="to")))
    return None


def _is_item(tree: Node) -> bool:
    return (lone(tree) is not None and not is_op(tree, "group")) or is_op(tree, "ellipsis")


def _has_names(tree: Node) -> bool:
    return any(isinstance(node, Name) or is_op(node, "unread") for node in tree.walk())
