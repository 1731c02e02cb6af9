"""Where the data on a page is: in tables, lists, points or a design matrix, or only inside the sums."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from symreg.checking.data.dataset import PLANE, WORKED, Dataset, Series, Values, assemble, is_worked, symbol_in
from symreg.checking.data.sheets import Sheet
from symreg.checking.values.trees import factors_of, terms_of
from symreg.reading.marks import BAR
from symreg.reading.page import Cell
from symreg.reading.statements import Passage, Statement
from symreg.reading.tree import Apply, Name, Node, arguments, bare, is_op, lone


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
            series.append(Series(cell.text, symbol_in(cell.statements), values, nodes))
    return assemble(sheet.start, series, weighted, several)


def _is_coded(cell: Cell, sheet: Sheet) -> bool:
    """A header such as `X = Year − 2012` or `y = 1/v` gives a variable itself."""
    symbol = symbol_in(cell.statements)
    names = [n for s in cell.statements for tree in s.trees[1:] for n in tree.walk() if isinstance(n, Name)]
    return bool(symbol and symbol.base in "xXyY" and names and not any(n.base in "xyXY" or n.accent for n in names))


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
    found: list[tuple[int, Series]] = []
    for k, passage in enumerate(passages):
        for statement in passage.statements:
            nodes = listed(statement.trees[-1])
            if not nodes or len(nodes) < 3 or len(statement.links) > 2:
                continue
            above = (
                passages[k - 1]
                if k and not statement.lead.strip() and len(statement.links) == 1 and len(passages[k - 1].text) < 50
                else None
            )
            if above and not re.search(r"\d", above.text):  # its label is on the line before
                series = Series(above.text.rstrip(":"), symbol_in(above.statements), _values(nodes), nodes)
                found += [(k, series)] * (not is_worked(Cell(above.text, above.statements)))
                continue
            label = Cell(
                re.split(r"[.;:]\s|\d", statement.lead.rstrip(": "))[-1],
                (replace(statement, links=statement.links[:1]),) * (len(statement.links) > 1),
            )
            head = bare(statement.trees[0])
            words = head.base if isinstance(head, Name) and len(head.base) > 1 else label.text
            coefficients = isinstance(head, Name) and head.base in "βθbw" and not weighted
            if not (is_worked(label) or WORKED.search(words) or coefficients) and (
                label.statements or len(nodes) > 3 or re.search(r"(?::|are|were) *$", statement.lead)
            ):
                found.append(
                    (k, Series(" ".join(words.split()[-3:]), symbol_in(label.statements), _values(nodes), nodes))
                )
    group: list[Series] = []
    for (k, series), (later, following) in zip(found, [*found[1:], (10**9, None)], strict=False):
        group.append(series)
        repeated = (
            following and following.symbol and any(s.symbol and s.symbol.text == following.symbol.text for s in group)
        )
        if following is None or later - k > 3 or len(following.values) != len(series.values) or repeated:
            if len(group) > 1 and (data := assemble(group[0].nodes[0].start, group, weighted)):
                yield data
            group = []


def _points(statement: Statement) -> list[tuple[Node, ...]]:
    tree = bare(statement.trees[-1])
    head = bare(statement.trees[0])
    if (
        not isinstance(tree, Apply)
        or tree.detail in ("list", "to")
        or (isinstance(head, Name) and head.base in "XAβθwbCI")
    ):
        return []
    rows = tree.args if tree.op in ("tuple", "matrix") and all(is_op(item, "tuple") for item in tree.args) else (tree,)
    if tree.op == "beside":
        rows = tree.args
    if tree.op == "matrix" and (
        tree.detail != "[" or (len(statement.links) > 1 and len(getattr(head, "base", "")) < 4)
    ):
        return []
    points = [listed(row) if is_op(row, "tuple") else None for row in rows]
    return [point for point in points if point and len(point) <= 4] if all(points) and len(statement.links) <= 2 else []


def _from_points(passages: list[Passage]) -> Iterator[Dataset]:
    lines = [[point for statement in passage.statements for point in _points(statement)] for passage in passages]
    for width, run in groupby(lines, key=lambda points: len(points[0]) if points else 0):
        rows = list(run)
        long = [points for points in rows if len(points) > 2]
        for points in (
            long
            if (len(long) > 1 and len(long[0]) < 4) or (len(long) == 1 and len(rows) == 1)
            else [[p for ps in rows for p in ps]]
        ):
            points = [point for point in points if len(point) == width]
            if len(points) >= 3:
                names = ["x", "y"] if width == 2 else [*(f"x{j}" for j in range(1, width)), "y"]
                places = dict(zip(names, zip(*points, strict=True), strict=True))
                plane = width == 3 and any(re.search(r"\(x, ?y, ?z\)|\bz ?=", passage.text) for passage in passages)
                columns = {name: _values(nodes) for name, nodes in places.items()}
                yield Dataset(points[0][0].start, columns, dict(PLANE) if plane else {}, places=places)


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
            if all(len(row) == len(arguments(tree.args[0], "tuple")) for row in rows) and (
                head.base == "X" or len(rows) > len(rows[0])
            ):
                design = statement.start, list(zip(*rows, strict=True))
        if design and len(design[1][0]) == len(response):
            yield _from_design(*design, response)
            design, response = None, ()


def _from_design(start: int, design: list[Values], response: Values) -> Dataset:
    powers = {tuple(v**k for v in base): (base, k) for k in (5, 4, 3, 2) for base in design if set(base) - {0, 1, -1}}
    own = [column for column in design if set(column) != {1} and column not in powers]
    names = {column: f"x{j}" if len(own) > 1 else "x" for j, column in enumerate(own, 1)}
    terms = [
        (names[c],) if c in names else (names.get(powers[c][0], "x"),) * powers[c][1] if c in powers else ()
        for c in design
    ]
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
        if (
            isinstance(name, Name)
            and name.base in ("x", "X", "y", "Y")
            and name.subscript in ("", "i")
            and (name.accent == BAR) == (name is head)
        ):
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
