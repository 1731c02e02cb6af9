"""A table put the usual way up: a header for each column, the rows of the body, and the rows of totals or means."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from symreg.reading.data.labels import statistic, total_label
from symreg.reading.page import Cell, Table
from symreg.reading.statements import Link, Statement
from symreg.reading.tree import apply, arguments, is_op, lone, numbers, signed

_TOTAL = re.compile(r"(?i)\W*(?:column |grand )?(?:Σ\W*$|sums?\b|totals?\b|suma?\b|summe|jumlah|soma|somme|tổng|合计)")
_MEAN = re.compile(r"(?i)\W*(?:means?|averages?|avg|media|mittel\w*|rata-rata)\b")
_STATISTIC = re.compile(
    r"(?i)\W*(?:means?|average|std\.?.*|standard .*|sd|s\.?e\.?|variance|d\.?f\.?|degrees of freedom"
    r"|ss|ms|sum of squares|mean squares?|coef\w*\.?|estimate|se coef"
    r"|t[- ]?(?:stat\w*|value|ratio)|p[- ]?value|value|result|sum sq|mean sq)\W*(?:[=(].*)?$"
)
_SOURCE = re.compile(r"(?i)\W*r[eé]gres")  # the first row of an analysis of variance
EMPTY = Cell("")


def value_of(cell: Cell) -> Fraction | None:
    """The number in a cell that holds nothing else."""
    if (tree := cell.number) is None:
        return None
    if (value := lone(tree)) is not None:
        return value
    top, bottom = numbers(tree)[:2]
    return top.value / bottom.value * (-1 if "-" in cell.text else 1) if bottom.value else None


def _has_result(cell: Cell) -> bool:
    return (
        bool(cell.statements)
        and lone(signed(cell.statements[-1].trees[-1])[1]) is not None
        and (len(cell.statements[-1].links) > 1 or cell.number is not None)
    ) or cell.number is not None


@dataclass(frozen=True)
class Sheet:
    start: int
    header: tuple[Cell, ...]
    body: tuple[tuple[Cell, ...], ...]
    totals: tuple[tuple[Cell, ...], ...] = ()
    means: tuple[tuple[Cell, ...], ...] = ()
    partial: bool = False  # some rows are left out
    summary: bool = False  # its cells are statistics, as in an ANOVA table, and not observations

    def values(self, j: int) -> tuple[Fraction, ...] | None:
        column = [value_of(row[j]) for row in self.body]
        return None if None in column else tuple(value for value in column if value is not None)


def sheet(table: Table) -> Sheet:
    rows = _rectangle(table.rows)
    if any(_SOURCE.match(row[0].text) for row in rows[1:3]) and len(rows) < 6:
        return Sheet(table.start, rows[0], tuple(rows[1:]), summary=True)
    if sum(bool(_STATISTIC.match(cell.text)) for cell in rows[0]) > (len(rows) > 4 and len(rows[0]) > 2) and not all(
        value_of(row[0]) is not None for row in rows[1:]
    ):
        return Sheet(table.start, rows[0], tuple(rows[1:]), summary=True)
    if _lies_on_its_side(rows):
        rows = list(zip(*rows, strict=True))
    rows = _stacked(rows)
    if all(map(_has_result, rows[0][1:])) and all(cell.number is not None for cell in rows[0][1:]):
        rows.insert(0, (EMPTY,) * len(rows[0]))
    body, totals, means = [], [], []
    for row in rows[1:]:
        labels = [cell.text for cell in row if cell.number is None and cell.text]
        named = sum(
            text.lstrip("( ").startswith("Σ") or bool(_TOTAL.match(text) or total_label([text])) for text in labels
        )
        if (labels and (_MEAN.match(labels[0]) or statistic(labels[0]) == "mean")) or (
            any(re.match(".\u0304 ?=", text) for text in labels) and not named
        ):
            means.append(row)
        elif named:
            totals.append(row)
        elif any(map(_has_result, row)):
            body.append(row)
    if len(body) > 3 and body[-1] is rows[-1] and _is_mean(body[-1], body[:-1], rows[-2] in totals):
        means.append(body.pop())
    if len(body) > 3 and not totals and _is_total(body[-1], body[:-1]):
        totals.append(body.pop())
    partial = any(cell.text in ("…", "⋮") for row in rows[1:] for cell in row)
    header = tuple(_without_unit(_dot_as_product(cell)) for cell in rows[0])
    return Sheet(table.start, header, tuple(body), tuple(totals), tuple(means), partial)


def _stacked(rows: list[tuple[Cell, ...]]) -> list[tuple[Cell, ...]]:
    """A table set in parts side by side, as `x | y | x | y`, with each part put under the one before."""
    used = [j for j in range(len(rows[0])) if any(row[j].text for row in rows)]
    names = [rows[0][j].text for j in used]
    width = len(set(names))
    if not 1 < width < len(names) or names != names[:width] * (len(names) // width) or rows[0][used[-1]].number:
        return rows
    parts = [[tuple(row[j] for j in used[k : k + width]) for row in rows] for k in range(0, len(used), width)]
    bodies = [[row for row in part[1:] if any(map(_has_result, row))] for part in parts]
    starts = {tuple(row[0].text for row in body) for body in bodies}  # the same x twice is two sets of data
    summed = any(len(body) > 3 and _is_total(body[-1], body[:-1]) for body in bodies)
    labelled = any(_TOTAL.match(cell.text) or _MEAN.match(cell.text) or "Σ" in cell.text for cell in rows[-1])
    if summed or labelled or len(starts) < len(parts):
        return rows
    return [parts[0][0], *(row for body in bodies for row in body)]


def _dot_as_product(cell: Cell) -> Cell:
    """The header `X.Y` is a product, though a full stop elsewhere ends a statement."""
    if len(cell.statements) != 2 or not re.fullmatch(r"\W*[xyXY][^.=]{0,9}\.\W*[xyXY][^.=]{0,9}", cell.text):
        return cell
    product = apply("mul", *(statement.trees[0] for statement in cell.statements))
    return replace(cell, statements=(Statement((Link("", product),), ""),))


def _without_unit(cell: Cell) -> Cell:
    """The headers `x (mg/L)` and `Price in k (x)` both name x."""
    statements = []
    for statement in cell.statements:
        factors = arguments(statement.trees[0], "beside")
        lettered = [
            part for part in factors if any(getattr(node, "base", "") in ("x", "y", "X", "Y") for node in part.walk())
        ]
        if (
            len(factors) == 2
            and is_op(factors[1], "group", "tuple")
            and (" (" in cell.text or not lettered)
            and len(lettered) < 2
            and not re.match(r"[fgh]\(", cell.text)
        ):
            statement = replace(statement, links=(Link("", (lettered or factors)[0]), *statement.links[1:]))
        statements.append(statement)
    return replace(cell, statements=tuple(statements))


def _rectangle(rows: tuple[tuple[Cell, ...], ...]) -> list[tuple[Cell, ...]]:
    """Every row as long as the longest. A label that stands in no column of its own is dropped or made room for."""
    header, *rest = rows
    if header and not header[-1].text and header[0].text and all(value_of(row[0]) is None for row in rest):
        header = (EMPTY, *header[:-1])
    width = max(len(header), *(len(row) for row in rest[:1]), 0)
    fitted = []
    for row in rest:
        if len(row) == width + 1 and _TOTAL.match(row[0].text):
            row = (Cell("Σ", row[1].statements), *row[2:])
        fitted.append((*row, *[EMPTY] * (width - len(row)))[:width])
    return [(*[EMPTY] * (width - len(header)), *header), *fitted]


def _lies_on_its_side(rows: list[tuple[Cell, ...]]) -> bool:
    labelled = [row for row in rows if row[0].number is None and sum(cell.number is not None for cell in row[1:]) >= 3]
    if len(labelled) < max(2, len(rows) - 1):
        return False
    symbols = sum(bool(re.search(r"(?<![A-Za-z])[xyXY](?![a-hj-z])", row[0].text)) for row in labelled)
    across = sum(bool(re.search(r"(?<![A-Za-z])[xyXY](?![a-hj-z])", cell.text)) for cell in rows[0][1:])
    return rows[0] in labelled or symbols > across or (not across and len(rows) < len(rows[0]))


def _is_mean(last: tuple[Cell, ...], body: list[tuple[Cell, ...]], after_totals: bool) -> bool:
    """A row of means under a label in any language. An observation may lie at the means, so totals must precede it."""
    if not after_totals and _is_total(body[-1], body[:-1]):
        body, after_totals = body[:-1], True
    columns = ([value_of(row[j]) for row in (last, *body)] for j in range(len(last)))
    filled = [[value for value in column if value is not None] for column in columns if None not in column]
    pairs = [(value, sum(rest, Fraction(0)) / len(rest)) for value, *rest in filled]
    agree = sum(abs(value - mean) * 200 <= abs(mean) for value, mean in pairs)
    return after_totals and agree > 1


def _is_total(last: tuple[Cell, ...], body: list[tuple[Cell, ...]]) -> bool:
    """An unlabelled last row is the totals if it leaves cells blank or if most of its cells are their column's sum."""
    agree = zeros = filled = blank = 0
    continues = False  # a count such as 1, 2, 3 runs on into this row
    for j, cell in enumerate(last):
        column, value = [value_of(row[j]) for row in body], value_of(cell)
        if None in column:
            continue
        blank += not cell.text.strip("-— ")
        if value is not None:
            values = [each for each in column if each is not None]
            total = sum(values, Fraction(0))
            if len(values) > 2 and all(b - a == 1 for a, b in pairwise([*values, value])):
                continues = True
            elif total or value:  # a coded column sums to 0, and 0 is also its commonest value
                agree += abs(total - value) * 200 <= abs(total)
            else:
                zeros += 1
            filled += 1
    if continues and not agree:
        return False
    return bool(filled) and (blank > 0 or (agree > 0 and agree + zeros > 1 and (agree + zeros) * 2 >= filled))
