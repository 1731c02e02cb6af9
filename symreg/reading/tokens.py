"""Flattened text cut into numbers, names, words and signs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from symreg import limits
from symreg.reading.mapped import Mapped
from symreg.reading.marks import (
    BAR,
    CLOSE,
    END_MATRIX,
    END_TEXT,
    FRACTION,
    GAP,
    GLUE,
    HAT,
    MATRIX,
    MEAN,
    OPEN,
    ROW,
    STROKE,
    TEXT,
    UNSEEN,
)
from symreg.reading.tree import Name, Node, Number

FUNCTIONS = {
    "sqrt",
    "ln",
    "log",
    "lg",
    "exp",
    "abs",
    "det",
    "adj",
    "inv",
    "sign",
    "sgn",
    "max",
    "min",
    "sigmoid",
    "antilog",
}
_SIGNS = {
    "RELATION": "=≈<>≤≥≠←∈",
    "PLUS": "+",
    "MINUS": "-",
    "PM": "±",
    "TIMES": "*×·@",
    "SLASH": "/÷",
    "CARET": "^",
    "LEFT": "([",
    "RIGHT": ")]",
    "LBRACE": "{",
    "RBRACE": "}",
    "COMMA": ",;",
    "BAR": "|‖",
    "DASH": "—",
    "ELLIPSIS": "…",
    "FRAC": FRACTION,
    "FUNCTION": "√" + MEAN,
    "PARTIAL": "∂",
    "MATRIX": MATRIX,
    "END_MATRIX": END_MATRIX,
    "CELL": "&",
    "ROW": ROW,
    "NEWLINE": "\n",
    "GAP": GAP,
}
_KINDS = {character: kind for kind, characters in _SIGNS.items() for character in characters}
_BRACED = r"\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\}){0,80}\}"
_LETTER = r"[^\W\d_ΣΑ-Ωα-ω]"
_TOKEN = re.compile(
    rf"(?P<space>[ \t]+)|(?P<mark>[{UNSEEN}$€£₹]+)|(?P<number>\d|(?<![\w.)])\.\d)"
    rf"|(?P<sum>Σ(?:{GLUE}*_(?:{_BRACED}|\w))?(?:\^(?:{_BRACED}|\w))?"
    r"(?: ?[(\[]? ?[ijk] ?= ?[01] ?(?:to|…|\.\.|,|:|\^)? ?(?:[nNm]|\d{1,3})[)\]]?)?)"
    rf"|(?P<transpose>\^{GLUE}*(?:[Tt](?![a-z])|T|\{{[{UNSEEN}]*[Tt][{UNSEEN}]*\}})|\.T\b)"
    rf"|(?P<index>(?<=[)\]}}|‖{END_MATRIX}])_(?:{_BRACED}|\w))"
    rf"|(?P<letters>[Α-Ωα-ω∇]|{_LETTER}+(?:['-]{_LETTER}{{3,}}|(?<=\w{{3}})['-]{_LETTER}+)*)"
    rf"|(?P<sign>[|{STROKE}]{{2}}|:=|[\s\S])"
)
_SUFFIX = re.compile(
    rf"{GLUE}*(?P<accent>[{BAR}{HAT}])?(?:[{GLUE}{END_TEXT}]*_{GLUE}*(?P<subscript>{_BRACED}"
    rf"|{TEXT}[^{END_TEXT}]{{1,30}}{END_TEXT}|\d+(?:\.\d+(?:, ?\d+)?)?|[^\W_]+(?:_[^\W_]+)*)"
    rf"|(?P<flat>\d\d?(?![\d.]\d|\d)|0\.\d+(?:, ?\d+)?))?"
    rf"(?:\^(?P<raised>\*|\{{\*\}}|\{{\}}|\{{?\((?:[a-z](?:\+1)?|\d)\)\}}?(?![\d(])|\{{[{UNSEEN}]*[A-Za-z]{{3,}}[{UNSEEN}]*\}}))?"
)
_POINT = re.compile(
    rf"(\d{{1,3}}(?:[,{GLUE}]\d{{3}})+(?!\d|,\d)|\d{{1,2}}(?:,\d\d)+,\d{{3}}(?!\d|,\d)|\d*)(?:\.(\d+|(?={BAR})))?"
)
_COMMA = re.compile(r"([1-9]\d{0,2}(?:\.\d{3})+(?!\d)|\d*)(?:[,.](\d+))?")
_ENDING = re.compile(rf"(?:{BAR}(\d+))?(?:[eE]([-+]?\d+)(?![\w.]\d|[a-z]))?(…(?! ?\())?([ {UNSEEN}]*%)?")
_BILLIONS = re.compile(r"\d\d?(?:,\d{3}){3,}(?![\d,])")
_NUMBERED_PAIR = re.compile(r"(SS?|SP|r)((?:[xX]?\d[yY]|[yY][xX]?\d|[xX]\d[xX]\d))(?!\w)")  # S1y, Sx1x2
# The inside of a run of plain words: what stands next to a sign or a number is left to be read word by word.
_PROSE = re.compile(r"(?<=[a-z]{2} )[a-z]{4,}(?:,? (?:[a-z]{2,}|a)(?=,? [a-z]{2,} [a-z]{2}))+")
_LIST = re.compile(r"\d+(?:,-?\d+){3,}|\d+(?:,\d{1,2}){2}(?!\d)")
_PAIR = re.compile(r"(?:^|[^\d)(*×·/+√^-])[ ]*\(-?$")
_PAIRS = re.compile(r"\(-?[\d.]+,-?[\d.]+\)(?:[,; ]|and|[⟦⟧])+\(-?[\d.]+,-?[\d.]+\)")


@dataclass(slots=True)
class Token:
    """`type` is a terminal of the grammar, or WORD or STOP for prose. `at` indexes the flattened text."""

    type: str
    text: str
    at: int
    stop: int
    start: int
    end: int
    space: int = 0
    in_math: bool = False
    reopened: bool = False  # one piece of delimited mathematics ended and another began just before it
    node: Node | None = None


OPENING = ("LEFT", "LBRACE", "MATRIX", "OPEN_BAR")
CLOSING = ("RIGHT", "RBRACE", "END_MATRIX", "CLOSE_BAR")
BINARY = ("PLUS", "MINUS", "PM", "TIMES", "SLASH", "CARET")
ENDS_OPERAND = ("NUMBER", "NAME", "HUGE", "TRANSPOSE", "INDEX", *CLOSING)
STARTS_OPERAND = ("NUMBER", "NAME", "HUGE", "SUM", "FUNCTION", "FRAC", "PARTIAL", *OPENING)
NOTHING = Token("STOP", "", 0, 0, 0, 0)


def at(tokens: list[Token], k: int) -> Token:
    return tokens[k] if 0 <= k < len(tokens) else NOTHING


@dataclass(frozen=True)
class Spelling:
    """What a page's text cannot say token by token: its decimal mark, and which runs of letters are one name."""

    decimal_comma: bool = False
    is_name: Callable[[str], bool] = lambda word: False
    letters: frozenset[str] = field(default=frozenset("xyXYnNabcmw"))


def uses_decimal_comma(text: str) -> bool:
    commas = re.findall(r"(?:[=≈+×·*/|\t-]|  )\s{0,8}\d+,(?:\d{1,2}|\d{4,})(?![\d]|,\d)|(?<![\d,(])0,\d+(?!,\d)", text)
    points = re.findall(r"(?<![\d.])(?:\d+\.(?:\d{1,2}|\d{4,})|0\.\d+)(?![\d.])", text)
    return len(commas) > len(points)


def tokenize(text: Mapped, spelling: Spelling) -> list[Token]:
    return list(_Scanner(text, spelling).tokens())


class _Scanner:
    def __init__(self, text: Mapped, spelling: Spelling) -> None:
        self.mapped, self.text, self.spelling = text, text.text, spelling
        self.space, self.in_math, self.closed, self.reopened = 0, False, False, False
        self.delimited = self.quoted = False

    def token(self, kind: str, at: int, stop: int) -> Token:
        start, end = self.mapped.starts[at], self.mapped.ends[stop - 1]
        token = Token(kind, self.text[at:stop], at, stop, start, end, self.space, self.in_math, self.reopened)
        if kind != "NEWLINE":
            self.closed = self.reopened = False
        self.space = 0
        return token

    def tokens(self) -> Iterator[Token]:
        at = 0
        while match := _TOKEN.match(self.text, at):
            kind, found = match.lastgroup, []
            if kind == "letters" and not self.in_math and (prose := _PROSE.match(self.text, at)):
                yield self.token("WORD", at, prose.end())  # most of a page, taken in one step
                at = prose.end()
                continue
            if kind == "space":
                self.space += len(match[0].expandtabs(4))
            elif kind == "mark":
                self.marks(match[0])
            elif kind == "number":
                found = [self.number(at)]
            elif kind == "letters":
                found = self.letters(match)
            elif kind == "sign":
                sign = {"||": "‖", STROKE * 2: "‖", STROKE: "|", ":=": "←"}.get(match[0], match[0])
                after_symbol = (
                    sign == "'"
                    and not self.space
                    and re.search(
                        r"(?:(?<![a-z])[A-Zβθεyeuwbfg}']|[)\u0302])$", self.text[max(0, at - 6) : at].rstrip(GLUE)
                    )
                    and not re.match(r"s\b", self.text[at + 1 : at + 3])
                )
                found = [self.token("TRANSPOSE" if after_symbol else _KINDS.get(sign, "STOP"), *match.span())]
                found[0].text = sign
            else:
                found = [self.token(str(kind).upper(), *match.span())]
            yield from found
            at = found[-1].stop if found else match.end()

    def marks(self, marks: str) -> None:
        for mark in marks:
            self.delimited = mark == OPEN or (self.delimited and mark != CLOSE)
            self.quoted = mark == TEXT or (self.quoted and mark not in (END_TEXT, CLOSE))
            self.reopened |= self.closed and mark == OPEN
            self.closed |= mark == CLOSE
        self.in_math = self.delimited and not self.quoted

    def number(self, at: int) -> Token:
        text, before = self.text, self.text[max(0, at - 6) : at]
        listed = (_LIST.match(text, at) and not _BILLIONS.match(text, at)) or re.search(r"\d,-?$", before)
        paired = bool(_PAIR.search(before) and re.match(r"\d+,\d+\)", text[at : at + 24]))
        if self.spelling.decimal_comma:
            paired = paired and bool(_PAIRS.search(text, max(0, at - 30), at + 30))
        else:
            paired = paired and not re.match(r"\d+,\d{3}\) ?[-+(^*×·/=]", text[at : at + 24]) and "=" not in before
        stray_comma = re.search(r"[=≈] ?-?$", before) and re.match(
            r"\d+,(?:\d\d?|\d{4,})(?![\d,])|0,\d", text[at:][:24]
        )
        if listed or paired:
            digits = re.compile(r"(\d*)(?:\.(\d+))?").match(text, at)
        else:
            digits = (_COMMA if self.spelling.decimal_comma or stray_comma else _POINT).match(text, at)
        assert digits
        ending = _ENDING.match(text, digits.end())
        assert ending
        cut_off = ending[3] and not digits[2]  # 1… is the start of a list, and 1.41… a truncated number
        token = self.token("NUMBER", at, ending.start(3) if cut_off else ending.end())
        whole, places = re.sub(r"\D", "", digits[1]), digits[2] or ""
        period, exponent = ending[1] or "", ending[2] or "0"
        if len(whole + places + period) > limits.DIGITS or len(exponent) > 5 or abs(int(exponent)) > limits.EXPONENT:
            token.type = "HUGE"
            return token
        unit = Fraction(10) ** (int(exponent) - len(places) - 2 * bool(ending[4]))
        value = int(whole + places or "0") * unit
        if period:
            value, unit = value + unit * Fraction(int(period), 10 ** len(period) - 1), Fraction(0)
        token.node = Number(token.start, token.end, value, unit, token.text.replace(GLUE, ""), bool(ending[4]))
        return token

    def letters(self, match: re.Match[str]) -> list[Token]:
        """One token, or several when a run such as `mx` or `xiyi` is a product."""
        word, at = match[0], match.start()
        if numbered := _NUMBERED_PAIR.match(self.text, at):
            token = self.token("NAME", at, numbered.end())
            token.node = Name(token.start, token.end, numbered[1], "", numbered[2], spaced=token.space > 0)
            return [token]
        if "-" in word and all(map(self.spelling.is_name, word.split("-"))):
            word = word.split("-")[0]
        after = self.text[at + len(word) : at + len(word) + 12].lstrip(GLUE + END_TEXT)
        limits_ = re.compile(rf"_(?:[ijk]\b|\{{[ijk](?:=[^{{}}]{{1,12}})?\}})(?:\^(?:{_BRACED}|\w))?").match(
            self.text, at + len(word)
        )
        summand = re.match(rf" ?[(\[]|[ {GLUE}]*[xy]{{1,2}}i?(?![a-z])", after.lower())
        if (
            word.lower() in ("sum", "sigma")
            and (limits_ or summand)
            and not re.match(r" \([A-Za-z]{2,}\) ?[=:]", after)
        ):
            return [self.token("SUM", at, limits_.end() if limits_ else at + len(word))]
        if operator := re.compile(rf"(?:arg ?)?m(?:in|ax)(?:imi[sz]e)?[{UNSEEN}]*_(?:{_BRACED}|\w)").match(
            self.text, at
        ):
            return [self.token("STOP", at, operator.end())]
        if word.lower() in FUNCTIONS and (re.match(rf"[(\[{{{MATRIX}]| ?\(|\d", after) or word in ("ln", "log", "lg")):
            base = re.compile(r"_?\{?(?:10|e)\}?(?=[ (a-zA-Z])" if word == "log" else "$^").match(
                self.text, at + len(word)
            )
            base = base if base and base[0] != "e" else None
            return [self.token("FUNCTION", at, base.end() if base else at + len(word))]
        if len(word) > 1 and not self.spelling.is_name(word):
            if len(word) == 2 and word[0] in "xyXYeuwβ" and word[1] == "i":
                return [self.name(at, at + 1, index=True)]
            if re.fullmatch("d[xX]d[xXyY]", word) and self.spelling.is_name(word[:2]):
                return [self.name(at, at + 2, bare=True)]
            pieces = re.findall("[xyXYew]i|.", word)
            known = all(piece[0] in self.spelling.letters for piece in pieces) or (
                len(pieces) == 2 and pieces[1][0] in "xXy"
            )
            known = known and not re.fullmatch("ii+|iv", word)
            if len(pieces) <= 4 and known and (self.in_math or self.beside_a_sign(at, after)):
                first = len(pieces[0])
                return [self.name(at, at + 1, index=first == 2, bare=True)]
            if len(word) <= 3 and after[:1] in (BAR, HAT) and self.in_math:
                return [self.name(at, at + 1, bare=True)]
        return [self.name(at, at + len(word))]

    def beside_a_sign(self, at: int, after: str) -> bool:
        before = self.text[max(0, at - 4) : at]
        word = self.text[at : at + 3]
        if re.match(r"[a-z]{3} [a-z]{2}", self.text[at : at + 6]) and not set(word) & set("xy"):
            return False
        if re.match(r"(?:an|by|my|am|can|may|way|any)\b", word, re.IGNORECASE):  # English, unless it is plainly a term
            return bool(re.search(r"[=+] ?$|\d$", before) or re.match(r" ?\+", after))
        return bool(
            re.search(r"[-=+*×·/(Σ|] ?$|\w$|X'$", before) or re.match(rf"Σ| ?[-=+*×·/)^_|{BAR}{HAT}]|\d|\s*$", after)
        ) or (set(word.lower().strip()[:2]) <= set("xyi"))

    def name(self, at: int, stop: int, index: bool = False, bare: bool = False) -> Token:
        base = self.text[at:stop]
        if bare and self.text[stop + index : stop + index + 1].isalpha():
            token = self.token("NAME", at, stop + index)
            token.node = Name(token.start, token.end, base, "", "i" * index, spaced=token.space > 0)
            return token
        suffix = _SUFFIX.match(self.text, stop + index)
        assert suffix
        subscript, end = suffix["subscript"] or suffix["flat"] or "", suffix.end()
        if suffix["subscript"] and subscript[0] not in "{" + TEXT and len(subscript) > 1 and not subscript[0].isdigit():
            single = self.in_math and len(base) == 1 and not re.fullmatch("(?i)[xy]{2}|[a-z]{3,}", subscript)
            if single or re.match("i[xyXYew]", subscript):
                subscript, end = subscript[0], suffix.start("subscript") + 1
        elif suffix["accent"] and not subscript and re.match(r"i(?![a-z])", self.text[end : end + 2]):
            subscript, end = "i", end + 1
        subscript = subscript.replace(STROKE, "|")
        subscript = re.sub(rf"[{{}}{UNSEEN} ]", "", re.sub(rf"{FRACTION}\{{(.*?)\}}", r"\1/", subscript))
        raised = re.sub(rf"[{{}}{UNSEEN}]", "", suffix["raised"] or "") if end == suffix.end() else ""
        if base in "tzF" and not subscript and re.match(r"\*(?: ?[=≈]|\s*[(,×·]| is)", self.text[end : end + 5]):
            raised, end = "*", end + 1
        if raised == "(i)" or (index and not suffix["flat"]):
            subscript, raised = subscript or "i", ""
        if raised and (raised != "*" or base in "tzF"):
            subscript = f"{subscript},{raised}" if subscript else raised
        accent = suffix["accent"] or ""
        symbol = (
            (len(base) == 1 and not "\xc0" <= base <= "\u024f" and base < "\u0400")
            or base == "∇"
            or accent
            or suffix["subscript"]
            or self.spelling.is_name(base)
            or self.in_math
        )
        token = self.token("NAME" if symbol else "WORD", at, end)
        token.node = Name(token.start, token.end, base, accent, subscript, bool(suffix["flat"]), token.space > 0)
        return token
