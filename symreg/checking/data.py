"""The data on a page: in tables, lists, points or a design matrix, or only inside the sums."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations_with_replacement, groupby

from symreg.checking import vocabulary
from symreg.checking.arithmetic import operate
from symreg.checking.keys import Term
from symreg.checking.sheets import Sheet
from symreg.checking.trees import factors_of, terms_of
from symreg.reading.marks import BAR
from symreg.reading.page import Cell
from symreg.reading.spell import spell
from symreg.reading.statements import Passage, Statement
from symreg.reading.tree import Apply, Name, Node, arguments, bare, is_op, lone

Values = tuple[Fraction, ...]
_INDEX = re.compile(r"(?i)\W*(?:i|j|k|n|no|nr|num\w*|#|id|index|obs\w*|row|point|case|s\.? ?no|sl\.? ?no|student|subject|sample|pupil)?\W*(?:\(i\)|i)?$")
_WORKED = re.compile(r"(?i)predict(?!or)|fitted|residual|\berror|deviation|product|squar|forecast|trend|estimat|diff")
_RESPONSE = re.compile(r"(?i)(?<!in)dependent|response|target|outcome|actual|observed")
_PLANE = {"x": "x1", "y": "x2", "z": "y"}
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

    def restates(self, other: "Dataset", logs: bool) -> bool:
        """Whether each column is one of the other's, or its deviations or its logarithms, to the digits shown."""

        def is_logarithm(values: Values, of: Values) -> bool:
            columns = ([operate(op, [v]) for v in of] for op in ("ln", "log10") if min(of) > 0)
            return any(all(abs(a - b) * (10 if a.denominator > 1 else 1) < 1 for a, b in zip(values, log, strict=True)) for log in columns)

        def is_centred(values: Values, of: Values) -> bool:
            scale = (max(values) - min(values)) / (max(of) - min(of) or 1)  # not 1 for z-scores
            reach = (max(values) - min(values)) / 40
            return all(abs(a - (b - sum(of) / len(of)) * scale) <= reach for a, b in zip(values, of, strict=True))

        same_size = len(self.columns["y"]) == len(other.columns["y"])
        theirs = other.columns.values()
        return same_size and all(any(mine == of or is_centred(mine, of) or (logs and is_logarithm(mine, of)) for of in theirs) for mine in self.columns.values())

    def resembles(self, other: "Dataset") -> bool:
        """Whether this is the other data again, perhaps reordered, in part, or with a few cells miscopied."""
        shared = [name for name in self.columns if name in other.columns]
        if len(shared) < 2:
            mine, theirs = list(self.columns.values()), list(other.columns.values())
            return all(column in theirs for column in mine)
        rows, others = (list(zip(*(data.columns[name] for name in shared), strict=True)) for data in (self, other))
        kept = sum(row in others for row in rows)
        return len(rows) <= len(others) and (kept == len(rows) or (len(rows) == len(others) and kept * 3 >= len(rows) * 2))


@dataclass(frozen=True)
class _Series:
    words: str
    symbol: Name | None
    values: Values
    nodes: tuple[Node, ...] = ()


def symbol_in(statements: Sequence[Statement]) -> Name | None:
    """The letter that a header such as `Hours (x)` gives its column."""
    names = [bare(arguments(bare(s.trees[0]), "tuple")[0]) for s in statements]
    if any(re.fullmatch(r"[fg]\(xᵢ?\)", spell(s.trees[0])) for s in statements):
        return Name(0, 0, "y")
    letters = [name for name in names if isinstance(name, Name) and len(name.base) == 1 and not name.accent]
    return next((name for name in letters if name.base in "xyXY"), letters[0] if letters else None)


def is_worked(cell: Cell) -> bool:
    """Whether a header describes a column computed from others."""
    if re.fullmatch(r"[fg]\(x(?:_\{?i\}?)?\)", cell.text):
        return False
    for statement in cell.statements:
        if len(statement.links) > 1:
            return True
        names = [node for tree in statement.trees for node in tree.walk() if isinstance(node, Name)]
        plain = len(names) == 1 or is_op(bare(statement.trees[0]), "tuple")
        powered = any(is_op(node, "pow", "ln", "log", "log10", "abs") for node in statement.trees[0].walk())
        if any(name.accent for name in names) or ((powered or not plain) and any(n.base in "xyXYe" or (len(n.base) == 1 and not statement.lead) for n in names)):
            return True
    symbol = symbol_in(cell.statements)
    if symbol and re.fullmatch(vocabulary.PREDICTION_NAMES, symbol.text):
        return True
    return bool(_WORKED.search(cell.text)) and not (symbol and symbol.base in "xyXY")


def datasets(items: Sequence[Passage | Sheet], weighted: bool, several: bool) -> list[Dataset]:
    passages = [item for item in items if isinstance(item, Passage)]
    found = [data for item in items if isinstance(item, Sheet) and (data := _from_sheet(item, weighted, several))]
    found += [*_from_lists(passages, weighted), *_from_points(passages), *_from_matrices(passages)]
    return sorted(found or _from_sums(passages), key=lambda data: data.start)


def _from_sheet(sheet: Sheet, weighted: bool, several: bool) -> Dataset | None:
    if sheet.summary or sheet.partial or sheet.header[0].text == "λ" or len(sheet.body) < 3:
        return None
    series = []
    for j, cell in enumerate(sheet.header):
        if (values := sheet.values(j)) and not (is_worked(cell) and not _is_coded(cell, sheet)):
            nodes = tuple(node for row in sheet.body if (node := row[j].number))
            series.append(_Series(cell.text, symbol_in(cell.statements), values, nodes))
    return _assemble(sheet.start, series, weighted, several)


def _is_coded(cell: Cell, sheet: Sheet) -> bool:
    """A header such as `X = Year − 2012` or `y = 1/v` gives a variable itself."""
    symbol = symbol_in(cell.statements)
    names = [n for s in cell.statements for tree in s.trees[1:] for n in tree.walk() if isinstance(n, Name)]
    return bool(symbol and symbol.base in "xXyY" and names and not any(n.base in "xyXY" or n.accent for n in names))


def _assemble(start: int, series: list[_Series], weighted: bool, several: bool = False) -> Dataset | None:
    """Decide which series are the predictors and which is the response."""
    numbered = any(s.symbol and s.symbol.base in "xX" and s.symbol.subscript.strip("i,") == "1" for s in series)
    roles: dict[str, _Series] = {}
    others = []
    for each in series:
        base, index = (each.symbol.base, each.symbol.subscript.strip("ijkt,")) if each.symbol else ("", "")
        role = base.lower() + index if base in ("x", "X", "y", "Y") and (not index or (numbered and base in "xX")) else ""
        if weighted and (base in ("w", "W") or re.match(r"(?i)weights?\b", each.words)):
            role = "w"
        if role and role not in roles:
            roles[role] = each
        elif not role and not (base in ("x", "X", "y", "Y")) and not _is_product(each, series):
            others.append(each)
    wanted = ("y" not in roles) + (not any(role[0] == "x" for role in roles))
    counting = [s for s in others if all(b - a == 1 for a, b in zip(s.values, s.values[1:], strict=False))]
    if others and others[0] in counting and (len(others) > wanted or _INDEX.match(others[0].words) and others[0].words):
        if len(others) > max(wanted, 1) or _INDEX.match(others[0].words) or not wanted:
            others = others[1:]
    guessed = wanted == 2 and not any(_RESPONSE.search(each.words) for each in others)
    if "y" not in roles and others:
        roles["y"] = next((each for each in others if _RESPONSE.search(each.words)), others[-1])
        others.remove(roles["y"])
    height = next((each for each in others if each.symbol and each.symbol.text in ("z", "z_i")), None)
    if height and set(roles) == {"x", "y"}:  # a plane
        return Dataset(start, {"x1": roles["x"].values, "x2": roles["y"].values, "y": height.values}, dict(_PLANE), places={"x1": roles["x"].nodes, "x2": roles["y"].nodes, "y": height.nodes})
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


def _aliases(series: _Series) -> set[str]:
    name = re.sub(r"\(.*?\)|\[.*?\]|_\{.*?\}|,.*", " ", series.words).lower()
    words = re.findall(r"[^\W\d_]{2,}\d?", name)
    found = {" ".join(words), "".join(words), "_".join(words), *(w for w in words if w not in ("of", "in", "the", "per", "no"))}
    letter = {series.symbol.base} if series.symbol and series.symbol.base not in "yY" and not series.symbol.subscript[:1].isdigit() and not words[1:] else set()
    letter |= {"f"} if series.words.startswith("f(x") else set()
    return {alias for alias in found if alias and not vocabulary.is_symbol(alias)} | letter


def _is_product(series: _Series, among: list[_Series]) -> bool:
    pairs = combinations_with_replacement([other.values for other in among[: among.index(series)]], 2)
    agreeing = (sum(a * b == c for a, b, c in zip(*pair, series.values, strict=True)) for pair in pairs)
    return among.index(series) > 1 and any(count * 3 >= len(series.values) * 2 for count in agreeing)


def listed(tree: Node) -> tuple[Node, ...] | None:
    """The numbers of a list, a row or a column."""
    tree = bare(tree)
    tree = bare(tree.args[0]) if isinstance(tree, Apply) and tree.op == "transpose" else tree
    items = arguments(tree, "tuple")
    if isinstance(tree, Apply) and tree.op == "matrix":
        rows = [arguments(row, "tuple") for row in tree.args]
        items = tuple(entry for row in rows for entry in row) if 1 in (len(rows), len(rows[0])) else ()
    return items if len(items) > 1 and all(lone(item) is not None for item in items) else None


def _values(nodes: Sequence[Node]) -> Values:
    return tuple(value for node in nodes if (value := lone(node)) is not None)


def _from_lists(passages: list[Passage], weighted: bool) -> Iterator[Dataset]:
    found: list[tuple[int, _Series]] = []
    for k, passage in enumerate(passages):
        for statement in passage.statements:
            nodes = listed(statement.trees[-1])
            if not nodes or len(nodes) < 3 or len(statement.links) > 2:
                continue
            above = passages[k - 1] if k and not statement.lead.strip() and len(statement.links) == 1 and len(passages[k - 1].text) < 50 else None
            if above and not re.search(r"\d", above.text):  # its label is on the line before
                series = _Series(above.text.rstrip(":"), symbol_in(above.statements), _values(nodes), nodes)
                found += [(k, series)] * (not is_worked(Cell(above.text, above.statements)))
                continue
            label = Cell(re.split(r"[.;:]\s|\d", statement.lead.rstrip(": "))[-1], (replace(statement, links=statement.links[:1]),) * (len(statement.links) > 1))
            head = bare(statement.trees[0])
            words = head.base if isinstance(head, Name) and len(head.base) > 1 else label.text
            coefficients = isinstance(head, Name) and head.base in "βθbw" and not weighted
            if not (is_worked(label) or _WORKED.search(words) or coefficients) and (label.statements or len(nodes) > 3 or re.search(r"(?::|are|were) *$", statement.lead)):
                found.append((k, _Series(" ".join(words.split()[-3:]), symbol_in(label.statements), _values(nodes), nodes)))
    group: list[_Series] = []
    for (k, series), (later, following) in zip(found, [*found[1:], (10**9, None)], strict=False):
        group.append(series)
        repeated = following and following.symbol and any(s.symbol and s.symbol.text == following.symbol.text for s in group)
        if following is None or later - k > 3 or len(following.values) != len(series.values) or repeated:
            if len(group) > 1 and (data := _assemble(group[0].nodes[0].start, group, weighted)):
                yield data
            group = []


def _points(statement: Statement) -> list[tuple[Node, ...]]:
    tree = bare(statement.trees[-1])
    head = bare(statement.trees[0])
    if not isinstance(tree, Apply) or tree.detail in ("list", "to") or (isinstance(head, Name) and head.base in "XAβθwbCI"):
        return []
    rows = tree.args if tree.op in ("tuple", "matrix") and all(is_op(item, "tuple") for item in tree.args) else (tree,)
    if tree.op == "beside":
        rows = tree.args
    if tree.op == "matrix" and (tree.detail != "[" or (len(statement.links) > 1 and len(getattr(head, "base", "")) < 4)):
        return []
    points = [listed(row) if is_op(row, "tuple") else None for row in rows]
    return [point for point in points if point and len(point) <= 4] if all(points) and len(statement.links) <= 2 else []


def _from_points(passages: list[Passage]) -> Iterator[Dataset]:
    lines = [[point for statement in passage.statements for point in _points(statement)] for passage in passages]
    for width, run in groupby(lines, key=lambda points: len(points[0]) if points else 0):
        rows = list(run)
        long = [points for points in rows if len(points) > 2]
        for points in long if len(long) > 1 and len(long[0]) < 4 or len(long) == 1 and len(rows) == 1 else [[p for ps in rows for p in ps]]:
            points = [point for point in points if len(point) == width]
            if len(points) >= 3:
                names = ["x", "y"] if width == 2 else [*(f"x{j}" for j in range(1, width)), "y"]
                places = dict(zip(names, zip(*points, strict=True), strict=True))
                plane = width == 3 and any(re.search(r"\(x, ?y, ?z\)|\bz ?=", passage.text) for passage in passages)
                columns = {name: _values(nodes) for name, nodes in places.items()}
                yield Dataset(points[0][0].start, columns, dict(_PLANE) if plane else {}, places=places)


def _from_matrices(passages: list[Passage]) -> Iterator[Dataset]:
    design: tuple[int, list[Values]] | None = None
    response: Values = ()
    for statement in (s for passage in passages for s in passage.statements if len(s.links) > 1):
        head, tree = bare(statement.trees[0]), bare(statement.trees[-1])
        if not isinstance(head, Name) or head.accent or head.subscript:
            continue
        if head.base in ("y", "Y", "b") and (nodes := listed(tree)):
            response = _values(nodes)
        elif head.base in ("X", "A", "Φ") and isinstance(tree, Apply) and tree.op == "matrix":
            rows = [_values(arguments(row, "tuple")) for row in tree.args]
            if all(len(row) == len(arguments(tree.args[0], "tuple")) for row in rows) and (head.base == "X" or len(rows) > len(rows[0])):
                design = statement.start, list(zip(*rows, strict=True))
        if design and len(design[1][0]) == len(response):
            yield _from_design(*design, response)
            design, response = None, ()


def _from_design(start: int, design: list[Values], response: Values) -> Dataset:
    powers = {tuple(v**k for v in base): (base, k) for k in (5, 4, 3, 2) for base in design if set(base) - {0, 1, -1}}
    own = [column for column in design if set(column) != {1} and column not in powers]
    names = {column: f"x{j}" if len(own) > 1 else "x" for j, column in enumerate(own, 1)}
    terms = [(names[c],) if c in names else (names.get(powers[c][0], "x"),) * powers[c][1] if c in powers else () for c in design]
    return Dataset(start, {**{name: column for column, name in names.items()}, "y": response}, terms=tuple(terms))


def _from_sums(passages: list[Passage]) -> list[Dataset]:
    """Σx = 1 + 2 + 3, or x̄ = (1 + 2 + 3)/3, and the same for y."""
    found: list[Dataset] = []
    columns: dict[str, Values] = {}
    for statement in (s for passage in passages for s in passage.statements):
        head = statement.trees[0]
        name = bare(head.args[0]) if isinstance(head, Apply) and head.op == "sum" else head
        called = arguments(head, "beside")
        name = bare(called[1]) if len(called) == 2 and getattr(called[0], "base", "").lower() == "mean" else name
        if isinstance(name, Name) and name.base in ("x", "X", "y", "Y") and name.subscript in ("", "i") and (name.accent == BAR) == (name is head):
            for tree in statement.trees[1:]:
                top = factors_of(arguments(tree, "div", "frac")[0])[-1]
                terms = [(sign, lone(term)) for sign, term in terms_of(top)]
                amended = len(terms) == 3 and terms[1][0] != terms[2][0]  # 96 − 10 + 4 mends a given total
                if len(terms) > 2 and not amended and all(value is not None for _, value in terms):
                    columns[name.base.lower()] = tuple(sign * value for sign, value in terms if value is not None)
                    break
        if len(columns) == 2 and len(columns["x"]) == len(columns["y"]):
            found.append(Dataset(statement.start, {"x": columns["x"], "y": columns["y"]}))
            columns = {}
    return found[:1] if len(found) < 2 or found[0].columns == found[1].columns else []


def mentions_weights(text: str) -> bool:
    return bool(_WEIGHTS.search(text))
