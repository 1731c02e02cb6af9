"""A set of data, and which of its columns are the predictors and the response."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement

from symreg import limits
from symreg.checking.names import vocabulary
from symreg.checking.values.arithmetic import operate
from symreg.checking.values.keys import Term
from symreg.reading.page import Cell
from symreg.reading.spell import spell
from symreg.reading.statements import Statement
from symreg.reading.tree import Name, Node, arguments, bare, is_op

Values = tuple[Fraction, ...]
_INDEX = re.compile(
    r"(?i)\W*(?:i|j|k|n|no|nr|num\w*|#|id|index|obs\w*|row|point|case"
    r"|run|trial|s\.? ?no|sl\.? ?no|student|subject|sample|pupil)?\W*(?:\(i\)|i)?$"
)
WORKED = re.compile(r"(?i)predict(?!or)|fitted|residual|\berror|deviation|product|squar|forecast|trend|estimat|diff")
_RESPONSE = re.compile(r"(?i)(?<!in)dependent|response|target|outcome|actual|observed")
_FREQUENCY = re.compile(r"(?i)\W*(?:f(?:_?\{?i\}?|ᵢ)?|fr[eé]q\w*|counts?)\W*(?:f_?i?\W*)?$")
# Laboratories head a column "time / s" or "area / m² (x)". With an x, y or n in it, it is a formula.
_OVER_A_UNIT = re.compile(r"(?![^(]*\b[xyXYn]\b)([A-Za-z]{3}[A-Za-z .]{0,30}?) ?/[^()=]{1,20}(?:\([xyXY]\))?")
PLANE = {"x": "x1", "y": "x2", "z": "y"}
_WEIGHTS = re.compile(r"(?i)weight(?:ed|s)\b.*(?:least|regress)|\bWLS\b")


@dataclass
class Dataset:
    """Columns are named x (or x1, x2, ...) and y; `aliases` maps the page's own names for them, in lower case."""

    start: int
    columns: dict[str, Values]
    aliases: dict[str, str] = field(default_factory=dict)
    guessed: bool = False  # nothing says which column is the response
    capital: bool = False  # the page calls them X and Y
    terms: tuple[Term, ...] = ()  # the columns of a design matrix, in its order
    places: dict[str, tuple[Node, ...]] = field(default_factory=dict)

    @property
    def rows(self) -> list[Values]:
        return list(zip(*self.columns.values(), strict=True))

    def restates(self, other: "Dataset", logs: bool, coded: bool) -> bool:
        """Whether each column is one of the other's, or its deviations, codes or logarithms, to the digits shown."""

        def is_logarithm(values: Values, of: Values) -> bool:
            columns = ([operate(op, [v]) for v in of] for op in ("ln", "log10") if min(of) > 0)
            return any(
                all(abs(a - b) * (10 if a.denominator > 1 else 1) < 1 for a, b in zip(values, log, strict=True))
                for log in columns
            )

        def is_centred(values: Values, of: Values) -> bool:
            scale = (max(values) - min(values)) / (max(of) - min(of) or 1)  # not 1 for z-scores
            reach = (max(values) - min(values)) / 40
            mean = sum(of, Fraction(0)) / len(of)
            if coded and scale:  # from any origin, as in u = x − 50
                mean = of[0] - values[0] / scale
            return all(abs(a - (b - mean) * scale) <= reach for a, b in zip(values, of, strict=True))

        same_size = len(self.columns["y"]) == len(other.columns["y"])
        theirs = other.columns.values()
        return same_size and all(
            any(mine == of or is_centred(mine, of) or (logs and is_logarithm(mine, of)) for of in theirs)
            for mine in self.columns.values()
        )

    def resembles(self, other: "Dataset") -> bool:
        """Whether this is the other data again, perhaps reordered, in part, or with a few cells miscopied."""
        shared = [name for name in self.columns if name in other.columns]
        if len(shared) < 2:
            mine, theirs = list(self.columns.values()), list(other.columns.values())
            return all(column in theirs for column in mine)
        rows, others = (list(zip(*(data.columns[name] for name in shared), strict=True)) for data in (self, other))
        known = set(others)
        kept = sum(row in known for row in rows)
        return len(rows) <= len(others) and (
            kept == len(rows) or (len(rows) == len(others) and kept * 3 >= len(rows) * 2)
        )


@dataclass(frozen=True)
class Series:
    words: str
    symbol: Name | None
    values: Values
    nodes: tuple[Node, ...] = ()


def symbol_in(statements: Sequence[Statement]) -> Name | None:
    """The letter that a header such as `Hours (x)` gives its column."""
    names = [bare(arguments(bare(_without_its_word(s.trees[0])), "tuple")[0]) for s in statements]
    if any(re.fullmatch(r"[fg]\(xᵢ?\)", spell(s.trees[0])) for s in statements):
        return Name(0, 0, "y")
    letters = [name for name in names if isinstance(name, Name) and len(name.base) == 1 and not name.accent]
    return next((name for name in letters if name.base in "xyXY"), letters[0] if letters else None)


def _without_its_word(tree: Node) -> Node:
    """`Sales(Y)` and `Judge A (X)` are neither calls nor products."""
    word, *rest = arguments(tree, "beside")
    titled = isinstance(word, Name) and len(rest) == 1 and is_op(rest[0], "group")
    apart = titled and rest[0].start > word.end and spell(bare(rest[0])) in ("x", "y", "X", "Y")
    return rest[0] if apart or (titled and len(spell(word)) > 3) else tree


def is_worked(cell: Cell) -> bool:
    """Whether a header describes a column computed from others."""
    if re.fullmatch(r"[fg]\(x(?:_\{?i\}?)?\)", cell.text):
        return False
    if (measured := _OVER_A_UNIT.fullmatch(cell.text)) and not vocabulary.is_symbol(measured[1]):
        return bool(WORKED.search(cell.text))
    for statement in cell.statements:
        if len(statement.links) > 1:
            return True
        names = [node for tree in statement.trees for node in tree.walk() if isinstance(node, Name)]
        head = bare(_without_its_word(statement.trees[0]))
        plain = len(names) == 1 or is_op(head, "tuple") or isinstance(head, Name)
        powered = any(is_op(node, "pow", "ln", "log", "log10", "abs") for node in statement.trees[0].walk())
        if any(name.accent for name in names) or (
            (powered or not plain)
            and any(n.base in "xyXYe" or (len(n.base) == 1 and not statement.lead) for n in names)
        ):
            return True
    symbol = symbol_in(cell.statements)
    if symbol and re.fullmatch(vocabulary.PREDICTION_NAMES, symbol.text):
        return True
    return bool(WORKED.search(cell.text)) and not (symbol and symbol.base in "xyXY")


def assemble(start: int, series: list[Series], weighted: bool, several: bool = False) -> Dataset | None:
    """Decide which series are the predictors and which is the response."""
    if len(series) > limits.WORKED_COLUMNS or _has_frequencies(series):
        return None
    numbered = any(s.symbol and s.symbol.base in "xX" and s.symbol.subscript.strip("i,") == "1" for s in series)
    roles: dict[str, Series] = {}
    others = []
    for each in series:
        base, index = (each.symbol.base, each.symbol.subscript.strip("ijkt,")) if each.symbol else ("", "")
        role = (
            base.lower() + index if base in ("x", "X", "y", "Y") and (not index or (numbered and base in "xX")) else ""
        )
        if weighted and (base in ("w", "W") or re.match(r"(?i)weights?\b", each.words)):
            role = "w"
        if role and role not in roles:
            roles[role] = each
        elif not role and base not in ("x", "X", "y", "Y") and not _is_product(each, series):
            others.append(each)
    wanted = ("y" not in roles) + (not any(role[0] == "x" for role in roles))
    counting = [s for s in others if all(b - a == 1 for a, b in zip(s.values, s.values[1:], strict=False))]
    if (
        others
        and others[0] in counting
        and (len(others) > wanted or (others[0].words and _INDEX.match(others[0].words)))
    ):
        others = others[1:]
    guessed = wanted == 2 and not any(_RESPONSE.search(each.words) for each in others)
    if "y" not in roles and others:
        roles["y"] = next((each for each in others if _RESPONSE.search(each.words)), others[-1])
        others.remove(roles["y"])
    height = next((each for each in others if each.symbol and each.symbol.text in ("z", "z_i")), None)
    if height and set(roles) == {"x", "y"}:  # a plane
        return Dataset(
            start,
            {"x1": roles["x"].values, "x2": roles["y"].values, "y": height.values},
            dict(PLANE),
            places={"x1": roles["x"].nodes, "x2": roles["y"].nodes, "y": height.nodes},
        )
    if several and others and "x" in roles:
        others.insert(0, roles.pop("x"))
    if not any(role[0] == "x" for role in roles):
        roles |= {f"x{j}" if len(others) > 1 else "x": each for j, each in enumerate(others, 1)}
    if "y" not in roles or not any(role[0] == "x" for role in roles) or len(roles) > 12:
        return None
    order = sorted(roles, key=lambda role: (role == "y", role == "w", role))
    aliases = {alias: role for role in order for alias in _aliases(roles[role])}
    shared = [a for a in aliases if sum(a in _aliases(each) for each in roles.values()) > 1]
    return Dataset(
        start,
        {role: roles[role].values for role in order},
        {alias: role for alias, role in aliases.items() if alias not in shared},
        guessed,
        bool(roles["y"].symbol and roles["y"].symbol.base == "Y"),
        places={role: roles[role].nodes for role in order},
    )


def _has_frequencies(series: list[Series]) -> bool:
    """Whether a row stands for several observations. Σx could then be either sum, so such a table gives no data."""
    lettered = {each.symbol.base.lower() for each in series if each.symbol}
    return len(series) > 2 and any(
        (_FREQUENCY.match(each.words) or (each.symbol and each.symbol.text in ("f", "f_i")))
        and ({"x", "y"} <= lettered or "f" in lettered)
        and all(value.denominator == 1 and value >= 0 for value in each.values)
        for each in series
    )


def _aliases(series: Series) -> set[str]:
    name = re.sub(r"\(.*?\)|\[.*?\]|_\{.*?\}|,.*", " ", series.words).lower()
    words = re.findall(r"[^\W\d_]{2,}\d?", name)
    found = {
        " ".join(words),
        "".join(words),
        "_".join(words),
        *(w for w in words if w not in ("of", "in", "the", "per", "no")),
    }
    letter = (
        {series.symbol.base}
        if series.symbol
        and series.symbol.base not in "yY"
        and not series.symbol.subscript[:1].isdigit()
        and not words[1:]
        else set()
    )
    letter |= {"f"} if series.words.startswith("f(x") else set()
    return {alias for alias in found if alias and not vocabulary.is_symbol(alias)} | letter


def _is_product(series: Series, among: list[Series]) -> bool:
    pairs = combinations_with_replacement([other.values for other in among[: among.index(series)]], 2)
    likely = (pair for pair in pairs if any(a * b == c for a, b, c in zip(*pair, series.values[:6], strict=False)))
    agreeing = (sum(a * b == c for a, b, c in zip(*pair, series.values, strict=True)) for pair in likely)
    return among.index(series) > 1 and any(count * 3 >= len(series.values) * 2 for count in agreeing)


def mentions_weights(text: str) -> bool:
    return bool(_WEIGHTS.search(text))
