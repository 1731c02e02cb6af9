"""Tables of working judged cell by cell, with their totals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from symreg.checking.claims.definitions import define_column
from symreg.checking.data.dataset import is_worked, symbol_in
from symreg.checking.data.sheets import Sheet, value_of
from symreg.checking.findings import Verdict
from symreg.checking.judging.scalars import judge_value
from symreg.checking.names import senses
from symreg.checking.names.binding import Binder
from symreg.checking.names.models import with_log_columns
from symreg.checking.outcome import Outcome, Side
from symreg.checking.values.keys import Column, N
from symreg.checking.values.ledger import CLEAN, Entry
from symreg.checking.values.trees import (
    column,
    deviation,
    free_columns,
    in_row,
    is_numeric,
    over,
    ref,
    total,
    unknown_names,
)
from symreg.reading.page import Cell
from symreg.reading.spell import spell
from symreg.reading.statements import Statement
from symreg.reading.tree import Name, Node, apply, arguments, bare, is_op

if TYPE_CHECKING:
    from symreg.checking.interpreter import Interpreter


_NOT_DATA = "The table at {} was not taken as the data, so values said to come from it are taken as given."


def sides_in(cell: Cell, binder: Binder) -> list[Side]:
    """The numeric links of a cell."""
    statements = [s for s in cell.statements if len(s.links) > 1] or list(cell.statements)
    if len(statements) != 1 or (len(statements[0].links) == 1 and re.search(r"[^\W\d]{3}|[<>]", cell.text)):
        return []
    bound = [
        Side(binder.bind(link.tree), link.tree, link.relation or "=")
        for link in statements[0].links
        if link.relation in ("", "=", "≈")
    ]
    return [side for side in bound if is_numeric(side.tree)]


class Working:
    """A table with a row for each observation."""

    def __init__(self, sheet: Sheet, interpreter: "Interpreter") -> None:
        self.sheet, self.interpreter, self.scope = sheet, interpreter, interpreter.scope
        self.own: dict[str, int] = {}  # the table's data columns

    def judge(self) -> None:
        sheet, scope = self.sheet, self.scope
        formulas: list[list[Node]] = [self._header(j) for j in range(len(sheet.header))]
        rows = self._rows()
        if (
            not scope.world.size
            and len(sheet.body) > 2
            and sum(bool(sheet.values(j)) for j in range(len(formulas))) > 1
        ):
            scope.note(_NOT_DATA.format(scope.page.source.place(scope.page.source.span(sheet.start, sheet.start).line)))
        for j, options in enumerate(formulas):
            outcomes = ((self._column(j, formula, rows), formula) for formula in options)
            best = fewest_flaws(outcomes)
            named = len(options) == 1 or (options and is_worked(sheet.header[j]) and len(options) < 4)
            if best and (
                best[0].count(Verdict.SLIP) * 2 < len(sheet.body) or (named and not self._is_foreign(j, best[0]))
            ):
                self.interpreter.keep(best[0])
                self._totals(j, best[1], rows)
                if (symbol := symbol_in(sheet.header[j].statements)) and len(options) > 3:
                    scope.names.setdefault(symbol.text, best[1])
            else:
                self._unknown(j)

    def _is_foreign(self, j: int, outcome: Outcome) -> bool:
        """A column that is wrong in nearly every row was likely misread, unless a cause fits."""
        slips = [finding for finding in outcome.findings if finding.verdict is Verdict.SLIP]
        return not all(finding.cause for finding in slips)

    def _header(self, j: int) -> list[Node]:
        scope, cell = self.scope, self.sheet.header[j]
        values, data = self.sheet.values(j), scope.data
        for name, places in data.places.items() if data else ():
            if self.sheet.body and places and places[0] is self.sheet.body[0][j].number:
                self.own[name] = j
                return [column(name)]
        for statement in sorted(cell.statements, key=lambda s: -len(s.links)):
            if len(statement.links) > 1:
                self.interpreter.statement(statement, in_header=True)
            options = [
                tree
                for binder in (Binder(scope), Binder(scope, {"residual": 1}))
                for tree in self._bound(statement, binder)
            ]
            centred = self._deviations(options, values)
            if centred and isinstance(
                symbol := bare(statement.trees[0]), Name
            ):  # X and Y are the data, and x and y their deviations
                define_column(symbol, centred, scope)
                return [centred]
            if options and not (
                len(options) == 1
                and isinstance(options[0], Column)
                and is_worked(cell)
                and not statement.links[1:]
                and isinstance(bare(statement.trees[0]), Name)
                and options[0].name in ("x", "y")
            ):
                if (
                    isinstance(only := options[0], Column)
                    and only.name in scope.world.columns
                    and only.name not in scope.world.derived
                ):
                    self.own.setdefault(only.name, j)
                return options[:1] if spell(options[0]) == spell(options[-1]) else [options[0], options[-1]]
        named = scope.aliases.get(" ".join(re.findall(r"[^\W\d_]{2,}", re.sub(r"\(.*?\)", "", cell.text).lower())))
        if named and not is_worked(cell):
            self.own.setdefault(named, j)
            return [column(named)]
        if values and all(b - a == 1 for a, b in pairwise(values)) and not is_worked(cell):
            return []
        return (
            list(senses.usual_columns(scope))
            if scope.world.size and any(sides_in(row[j], Binder(scope)) for row in self.sheet.body)
            else []
        )

    def _deviations(self, options: list[Node], values: tuple[Fraction, ...] | None) -> Node | None:
        only = options[0] if options else None
        if (
            not isinstance(only, Column)
            or only.name not in self.own
            or not values
            or len(values) != self.scope.world.size
        ):
            return None
        agreeing = sum(
            abs(self.scope.world.evaluate(deviation(only.name), k) - value) * 10 < 1 for k, value in enumerate(values)
        )
        return deviation(only.name) if agreeing * 2 > len(values) else None

    def _bound(self, statement: Statement, binder: Binder) -> Iterator[Node]:
        for tree in statement.trees:
            bound = binder.bind(arguments(bare(tree), "tuple")[0], in_sum=True)
            if not unknown_names(bound) and free_columns(bound) and not is_op(bound, "unread"):
                with_log_columns(bound, self.scope)  # a fit may follow on the logarithms
                yield bare(bound)
                return

    def _rows(self) -> list[int | dict[str, Fraction] | None]:
        """For each row, the observation that it is, or else its own values of the data's columns."""
        world, body = self.scope.world, self.sheet.body
        stated = [
            {name: value for name, j in self.own.items() if (value := value_of(row[j])) is not None} for row in body
        ]
        if len(body) == world.size and sum(
            all(world.columns[n][k] == v for n, v in row.items()) for k, row in enumerate(stated)
        ) * 2 > len(body):
            return list(range(len(body)))
        found: list[int | dict[str, Fraction] | None] = []
        for row in stated:
            matches = (
                k
                for k in range(world.size)
                if k not in found and row and all(world.columns[n][k] == v for n, v in row.items())
            )
            found.append(next(matches, row or None))
        return found

    def _column(self, j: int, formula: Node, rows: Sequence[int | dict[str, Fraction] | None]) -> Outcome:
        scope, outcome = self.scope, Outcome(self.scope)
        first = scope.data is not None and any(
            places and places[0] is row[j].number
            for row in self.sheet.body[:1]
            for places in scope.data.places.values()
        )
        name = self.sheet.header[j].text
        if first:
            return outcome  # the data itself is given, not claimed
        for row, at in zip(self.sheet.body, rows, strict=True):
            sides = sides_in(row[j], Binder(scope))
            if (
                at is None
                or not sides
                or (isinstance(formula, Column) and formula.name in self.own and isinstance(at, dict))
            ):
                continue
            target = in_row(formula, at) if isinstance(at, int) else senses.substitute(formula, at, scope)
            if not scope.world.knows(target):
                outcome.unchecked(sides[-1].raw, "the values that it is computed from are not on the page", name)
                continue
            judged = judge_value(
                target, f"{name} in row {at + 1}" if isinstance(at, int) else name, sides, scope, remember=False
            )
            outcome.absorb(judged)
        outcome.parts = []
        outcome.entries = [replace(entry, label="", given=True) for entry in outcome.entries]
        return outcome

    def _totals(self, j: int, formula: Node, rows: Sequence[object]) -> None:
        scope, sheet = self.scope, self.sheet
        whole = sorted(k for k in rows if isinstance(k, int)) == list(range(scope.world.size)) and scope.world.size
        if whole and scope.ledger.version and scope.world.knows(summed := total(formula)):
            self._imply(j, formula, summed, rows)
        for kind, lines in (("Σ", sheet.totals), ("mean of ", sheet.means)):
            for cell in (row[j] for row in lines):
                if sides := sides_in(cell, Binder(scope)):
                    target: Node | None = total(formula) if kind == "Σ" else over(total(formula), ref(N))
                    if not (whole or (sheet.partial and not scope.world.size)):
                        target = None
                    if target is None or (
                        len(cell.statements[-1].links) > 1 and self._names_something_else(cell, target)
                    ):
                        self._added_up(j, cell, sides, kind)
                    else:
                        self.interpreter.keep(judge_value(target, kind + _short(sheet.header[j]), sides, scope))

    def _names_something_else(self, cell: Cell, target: Node) -> bool:
        head = Binder(self.scope).bind(cell.statements[-1].trees[0])
        world = self.scope.world
        return (
            not is_numeric(head)
            and world.knows(head)
            and world.knows(target)
            and world.evaluate(head) != world.evaluate(target)
        )

    def _imply(self, j: int, formula: Node, summed: Node, rows: Sequence[object]) -> None:
        """The total of the column as printed, which the author may use without writing it."""
        scope = self.scope
        observed = {k: row for k, row in zip(rows, self.sheet.body, strict=True) if isinstance(k, int)}
        cells = [sides_in(observed[k][j], Binder(scope)) for k in sorted(observed)]
        if all(cells) and all(scope.world.knows(sides[-1].tree) for sides in cells):
            printed = [scope.world.evaluate(sides[-1].tree) for sides in cells]
            if not all(isinstance(value, Fraction) for value in printed):
                return
            stated = [scope.ledger.standing_for(scope.world.evaluate(formula, k)) for k in range(len(printed))]
            behind = [
                next((e.origins for e in entries if e.value == cell), CLEAN)
                for entries, cell in zip(stated, printed, strict=True)
            ]
            value, true = sum(printed, Fraction(0)), scope.world.evaluate(summed)
            # The author may have added up what was meant.
            for k in [k for k, origins in enumerate(behind) if origins][:4]:
                others = CLEAN.union(*behind[:k], *behind[k + 1 :])
                cell = scope.world.evaluate(formula, k)
                meant = next(
                    (e.value for e in scope.ledger.standing_for(cell) if e.origins != behind[k] and e.written), cell
                )
                scope.ledger.record(
                    [Entry(value - printed[k] + meant, value - printed[k] + meant, true, others, written=False)]
                )
            scope.ledger.record([Entry(value, value, true, CLEAN.union(*behind), written=False)])

    def _added_up(self, j: int, cell: Cell, sides: list[Side], kind: str) -> None:
        if len(cell.statements[-1].links) > 1 and not is_op(cell.statements[-1].trees[0], "unread"):
            self.interpreter.statement(cell.statements[-1])
            return
        cells = [sides_in(row[j], Binder(self.scope)) for row in self.sheet.body]
        if all(cells) and kind == "Σ" and not self.sheet.partial and len(cells) > 1:
            added = Side.of(apply("add", *(each[-1].tree for each in cells)))
            outcome = judge_value(None, "Σ" + _short(self.sheet.header[j]), [added, *sides], self.scope, strict=False)
            outcome.findings = [finding for finding in outcome.findings if finding.span.line == finding.span.end_line]
            self.interpreter.keep(outcome)

    def _unknown(self, j: int) -> None:
        """A column whose formula is not known: any working in its cells is still checked, and so is its total."""
        scope, sheet = self.scope, self.sheet
        for cell in (row[j] for row in sheet.body):
            sides = sides_in(cell, Binder(scope))
            if any(len(statement.links) > 1 for statement in cell.statements):
                for statement in cell.statements:
                    self.interpreter.statement(statement)
            elif sides and is_worked(sheet.header[j]):
                outcome = Outcome(scope)
                outcome.unchecked(sides[0].raw, f"it is not clear how the column {_short(sheet.header[j])} is computed")
                self.interpreter.keep(outcome)
            scope.doubt(value for side in sides if (value := value_of(cell)) is not None)
        for row in sheet.totals:
            if sides := sides_in(row[j], Binder(scope)):
                self._added_up(j, row[j], sides, "Σ")


def _short(cell: Cell) -> str:
    text = spell(cell.statements[-1].trees[0]) if cell.statements else cell.text
    return text if len(text) < 4 or text[0] == "(" else f"({text[:40]})"


def fewest_flaws(outcomes: Iterator[tuple[Outcome, Node]]) -> tuple[Outcome, Node] | None:
    best = None
    for outcome, formula in outcomes:
        if best is None or outcome.flaws[1:] < best[0].flaws[1:]:
            best = outcome, formula
        if not any(best[0].flaws[1:3]):
            break
    return best
