"""Tables whose cells are statistics: an analysis of variance, a table of coefficients, a row for each λ."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from symreg.checking.claims.phrases import in_lower_case
from symreg.checking.claims.tables import fewest_flaws, sides_in
from symreg.checking.data.sheets import Sheet
from symreg.checking.judging.scalars import judge_value
from symreg.checking.names import senses
from symreg.checking.names.binding import Binder
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.trials import tried
from symreg.checking.values.keys import Column, Ref, coefficient, linear
from symreg.checking.values.trees import (
    ref,
)
from symreg.reading.page import Cell
from symreg.reading.statements import Link, Statement
from symreg.reading.tree import Node, bare, lone

if TYPE_CHECKING:
    from symreg.checking.interpreter import Interpreter

_SOURCES = {
    "regression": r"r[eé]gres|model|explained|between",
    "residual": r"r[eé]s[ií]d|erro|galat|unexplained|within",
    "total": r"total",
}


_ANOVA = {
    r"^d\.?[fkb]|^g\.?l|degrees": {"regression": "df_regression", "residual": "df_residual", "total": "df_total"},
    r"^s[sqc]$|^ss|^jk|sum (of )?sq": {"regression": "ssr", "residual": "sse", "total": "sst"},
    r"^ms|^[qc]m$|^mq$|mean sq": {"regression": "msr", "residual": "mse"},
    r"^f(?![a-z])": {"regression": "f"},
    r"^p(?![a-z])|^sig|^pr\b": {"regression": "p_f"},
}


_COEFFICIENTS = {
    r"^(se|s\.e|st(an)?d)": "std_error",
    r"^(coef|estim|b$|value)": "estimate",
    r"^t(?![a-z])": "t",
    r"^p(?![a-z])|^sig|^pr\b": "p_value",
}


_DESCRIPTIVE = {
    r"^(mean|average)$": "mean",
    r"^(sd|st(an)?d\w*\.? ?dev)": "sd population_sd",
    r"^var(iance)?$": "covariance population_covariance",
    r"^cv": "variation",
    r"^(sum|total)$": "sum",
}


def judge_summary(sheet: Sheet, interpreter: "Interpreter") -> None:
    """A table of statistics: the header and the row's label say what each cell is."""
    scope = interpreter.scope
    _count_predictors(sheet, scope)
    cells = [(j, row) for j in range(1, len(sheet.header)) for row in sheet.body]
    for j, row in sorted(cells, key=lambda cell: _rank(sheet.header[cell[0]].text)):
        sides = sides_in(row[j], Binder(scope))
        if not sides:
            continue
        ragged = not row[1].text or (len(row) > 2 and not row[2].text)  # its numbers may stand under the wrong headers
        options = list(_statistics(sheet.header[j].text.lower().strip(), row[0], scope))
        if options:
            judge = partial(_judge_cell, sheet.header[j].text, sides, scope, not ragged)
            outcomes = ((tried(scope, partial(judge, tree)), tree) for tree in options)
            best = fewest_flaws(outcomes)
            assert best
            best[0].entries *= not (ragged and best[0].misfit)
            interpreter.keep(best[0])
        elif len(sheet.header) <= 3 or j == len(sheet.header) - 1:
            links = [link for s in row[j].statements[-1:] for link in s.links]
            named = [s for s in row[0].statements[-1:] if len(s.links) == 1 and not s.trail.strip(" )")]
            head = [Link("", named[0].trees[0])] if named else []
            lead = named[0].lead if named else row[0].text + ": "
            interpreter.statement(Statement((*head, replace(links[0], relation="=" if head else ""), *links[1:]), lead))


def _judge_cell(header: str, sides: list[Side], scope: Scope, strict: bool, tree: Node) -> Outcome:
    return judge_value(tree, str(tree) if isinstance(tree, Ref) else header, sides, scope, strict=strict)


def _count_predictors(sheet: Sheet, scope: Scope) -> None:
    """Without data, the rows under the intercept in a table of coefficients are the model's predictors."""
    first, *names = (row[0].text.lower().strip() for row in sheet.body)
    if len(names) > 1 and re.search(r"intercept|const", first) and not scope.world.size and not scope.claimed:
        columns = [f"x{j + 1}" for j in range(len(names))]
        if scope.model.is_line:
            scope.adopt(linear("y", *columns))
        if list(scope.model.predictors) == columns:
            scope.aliases.update((name, x) for name, x in zip(names, columns, strict=True) if len(name) > 2)


def judge_by_row(sheet: Sheet, interpreter: "Interpreter") -> None:
    """A row for each value of λ: every cell equals its header, and a cell of working leads to the next one."""
    for row in sheet.body:
        working: tuple[Link, ...] = ()
        for header, cell in zip(sheet.header, row, strict=True):
            links = tuple(
                replace(link, relation=link.relation or "=") for s in cell.statements[-1:] for link in s.links
            )
            if header.statements and links:
                interpreter.statement(
                    Statement((Link("", header.statements[-1].trees[0]), *working, *links)), in_header=True
                )
            working = links if not header.statements and links and lone(links[-1].tree) is None else ()


def _rank(header: str) -> int:
    """Degrees of freedom and sums of squares come before what is computed from them."""
    patterns = [*_ANOVA, r"^(coef|estim)", *_COEFFICIENTS]
    return (
        next((k for k, pattern in enumerate(patterns) if re.search(pattern, header.lower())), 0)
        if not re.match(r"(?i)p(?![a-z])|sig|pr\b", header)
        else 99
    )


def _statistics(header: str, first: Cell, scope: Scope) -> Iterator[Node]:
    words, model = first.text.lower(), scope.model
    source = next((name for name, pattern in reversed(_SOURCES.items()) if re.search(pattern, words)), None)
    for pattern, kinds in _ANOVA.items():
        if source in kinds and re.search(pattern, header):
            yield from senses.trees_for(kinds[source], scope)
    if source:
        return
    binder = Binder(scope)
    bound = [bare(binder.bind(tree)) for statement in first.statements for tree in statement.trees]
    alias = re.search("<(.+?)>", in_lower_case("mean " + words, scope))
    name = next((tree.name for tree in bound if isinstance(tree, Column)), alias[1] if alias else None)
    for pattern, kinds_of in _DESCRIPTIVE.items():
        if name and re.search(pattern, header):
            yield from (tree for kind in kinds_of.split() for tree in senses.trees_for(kind, scope, [name]))
            return
    key = next((tree.key for tree in bound if isinstance(tree, Ref) and tree.key.kind == "estimate"), None)
    if re.search(r"intercept|const", words) and () in model.terms:
        key = coefficient(model, ())
    elif key is None and (
        (name,) in model.terms or (model.is_line and (words == "slope" or not header.startswith("value")))
    ):
        key = coefficient(model, (name,) if name and (name,) in model.terms else model.terms[-1])
    for pattern, kind in _COEFFICIENTS.items():
        if key and re.search(pattern, header):
            yield ref(key._replace(kind=kind))
            return
