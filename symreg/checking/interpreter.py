"""The interpreter: reads one exercise from top to bottom, trying each meaning of a statement until one fits."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import partial

from symreg.checking import trials
from symreg.checking.claims import continued, lists, prose, settings
from symreg.checking.claims.claim import Claim
from symreg.checking.claims.definitions import judge_definition
from symreg.checking.claims.lines import switch_to
from symreg.checking.claims.summaries import judge_by_row, judge_summary
from symreg.checking.claims.tables import Working
from symreg.checking.data.sheets import Sheet
from symreg.checking.findings import Cause, Finding, Verdict
from symreg.checking.judging.vectors import augmented_rows, size_model
from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.names.models import read_model, read_penalty
from symreg.checking.outcome import Misfit, Outcome
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import coefficient, linear
from symreg.checking.values.trees import is_numeric
from symreg.reading.spell import spell
from symreg.reading.statements import Link, Passage, Statement
from symreg.reading.tree import Name, Number, bare, lone, numbers

_EQUAL = ("", "=", "≈", ":", "is", "←", "∈")


class Interpreter:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.findings: list[Finding] = []
        self.misfits: list[Misfit] = []
        self.formulas: list[Finding] = []
        self.confirmed: set[str] = set()
        self._hypothesis = False

    def read(self, item: Passage | Sheet) -> None:
        try:
            self._read(item)
        except Undecided as failure:  # outside any one claim, as in the implied total of a column
            outcome = Outcome(self.scope)
            outcome.unchecked(Number(item.start, item.start + 1, Fraction(0), text="…"), str(failure))
            self.keep(outcome)

    def _read(self, item: Passage | Sheet) -> None:
        if isinstance(item, Sheet):
            self.scope.unfinished = None
            if item.header[0].text in ("λ", "α") and self.scope.page.penalised:
                judge_by_row(item, self)
            elif item.summary:
                judge_summary(item, self)
            else:
                Working(item, self).judge()
            return
        scope = self.scope
        prose.read_settings(item, scope)
        reverse, forward = (pattern.search(item.text) for pattern in (vocabulary.X_ON_Y, vocabulary.Y_ON_X))
        if (
            bool(reverse) != bool(forward)
            and scope.model.is_line
            and {scope.model.response, *scope.model.predictors} == {"x", "y"}
        ):
            switch_to(linear("x", "y") if reverse else linear("y", "x"), scope)
        self._hypothesis = bool(vocabulary.HYPOTHESIS.search(item.text))
        for statement in item.statements:
            self.statement(statement)
        self.keep(prose.decision(item, scope))

    def statement(self, statement: Statement, in_header: bool = False) -> None:
        scope = self.scope
        if settings.is_data(scope, statement, first=not self.findings) or (
            read_model(statement, scope)
            and not any(n.unit for n in numbers(statement.trees[-1]) if n.value != 2 or is_numeric(statement.trees[-1]))
        ):
            return
        if len(statement.links) == 1 and (rows := augmented_rows(bare(statement.trees[0]), scope)):
            self.keep(rows)
            return
        *heads, last = statement.trees
        if (
            len(heads) > 1
            and lone(last) is not None
            and all(isinstance(head, Name) for head in heads)
            and scope.page.iterative
        ):
            for each in statement.links[:-1]:  # θ₀ = θ₁ = 0
                self.statement(replace(statement, links=(replace(each, relation=""), statement.links[-1])))
            return
        if (ends := prose.as_interval(statement)) is not None:
            statement = replace(statement, links=(Link("", ends),))
        statement, start = prose.with_its_equals(statement), 0
        for k, link in enumerate((*statement.links, None)):
            if link is None or link.relation not in _EQUAL:
                self._equalities(
                    replace(
                        statement, links=_opened(statement.links[start:k], start), lead=statement.lead * (not start)
                    ),
                    in_header,
                )
                if link is not None and link.relation in prose.COMPARISONS and k:
                    self._comparison(statement, k)
                start = k

    def _comparison(self, statement: Statement, k: int) -> None:
        left = statement.trees[k - 1]
        after = [
            link.tree for link in statement.links[k : k + 2] if link is statement.links[k] or link.relation in _EQUAL
        ]
        right = after[-1] if is_numeric(after[-1]) else after[0]
        if not self._hypothesis or (is_numeric(left) and is_numeric(right)):
            self.keep(
                trials.best(
                    self.scope,
                    statement,
                    lambda binder: prose.comparison(left, statement.links[k].relation, right, statement, binder),
                )[0]
            )

    def _equalities(self, statement: Statement, in_header: bool) -> None:
        scope = self.scope
        if (
            not statement.links
            or settings.is_hypothesis(scope, statement, self._hypothesis)
            or settings.is_level(scope, statement)
        ):
            return
        if statement.links[-1].relation == ":" and re.search(
            r"(?i)\b(?:part|step|question|for|case|point|at)\s*\(?$", statement.lead
        ):
            statement = replace(statement, links=_opened(statement.links[1:], 1))
        if (
            len(statement.links) > 1
            and not scope.world.size
            and re.fullmatch(r"\(?XᵀX\)?(?:⁻¹)?", spell(statement.trees[0]))
        ):
            size_model(bare(statement.trees[-1]), scope)
        if settings.gives_least_squares(scope, statement):
            return
        if (
            len(statement.links) == 1
            and scope.page.penalised
            and not scope.penalised
            and len(numbers(statement.trees[0])) < 9
        ):
            read_penalty(Claim(statement, Binder(scope)).sides[0].tree, scope)
        outcome, binder = self._best(statement)
        if len(statement.links) == 1 and not outcome.findings and not outcome.entries:
            outcome = prose.restatement(statement, scope)
        elif (resumed := continued.resumed(scope, statement, outcome)) is not None:
            outcome = resumed
        elif (outcome.misfit or (outcome.count(Verdict.ROUNDED) and not scope.claimed)) and settings.starts_iterating(
            scope, statement
        ):
            scope.states.append({})
            outcome, binder = self._best(statement)
        elif outcome.misfit and not outcome.refuted and (started := self._from_zero(statement)) is not None:
            outcome = started
        elif outcome.refuted and _may_define(statement, binder):
            outcome = trials.tried(scope, lambda: judge_definition(Claim(statement, Binder(scope, defining=True))))
        elif (
            outcome.misfit
            and not outcome.identified
            and (binder.unsure or in_header or (binder.open_penalty and not outcome.refuted))
        ):
            meant = [
                e
                for e in outcome.entries
                if any(origin.start >= statement.start for origin in e.origins) and e.true is not None
            ]
            outcome = trials.unsure(scope, statement)
            # If it was meant as that quantity, what follows from it is not a fresh slip.
            if outcome.count(Verdict.UNCHECKED):
                outcome.entries += [
                    replace(e, origins=frozenset(o._replace(sure=False) for o in e.origins), label="", written=False)
                    for e in meant
                ]
        elif (
            outcome.assumed
            and binder.unsure
            and not scope.world.size
            and trials.is_a_guess(scope, statement, binder, outcome)
        ):
            outcome = trials.unsure(scope, statement, quietly=True)
        else:
            trials.settle(scope, binder, outcome, statement)
        self.keep(outcome)
        continued.add_to_run(scope, statement, outcome)
        if len(statement.links) > 1 or outcome.unfinished:
            scope.unfinished = outcome.unfinished

    def _from_zero(self, statement: Statement) -> Outcome | None:
        """A loss or a gradient is at the starting values, which words may have given. Zeros are the usual ones."""
        scope = self.scope
        name = spell(statement.trees[0])
        if (
            not scope.page.iterative
            or any(scope.states)
            or not re.match(rf"∂|∇|d\w+/d|(?:{vocabulary.LOSS_NAMES})(?!\w)", name)
            or any(key.kind == "estimate" for key in scope.claimed)
        ):
            return None
        before = scope.states[:]
        scope.states[:] = [{coefficient(scope.model, term): Fraction(0) for term in scope.model.terms}]
        outcome, _ = self._best(statement)
        if outcome.misfit:
            scope.states[:] = before
            return trials.unsure(scope, statement)
        return outcome

    def _best(self, statement: Statement) -> tuple[Outcome, Binder]:
        return trials.best(self.scope, statement, partial(lists.judge_statement, self.scope, statement))

    def keep(self, outcome: Outcome) -> None:
        scope = self.scope
        for effect in outcome.effects:
            effect()
        scope.ledger.record(outcome.entries)
        if outcome.parts:
            scope.parts.append(outcome.parts)
        self.formulas += outcome.formulas
        self.confirmed |= outcome.confirmed
        for finding in (*outcome.findings, *outcome.caveats):
            told = _with_cause(finding, outcome.causes[finding]()) if finding in outcome.causes else finding
            self.findings.append(told)
            if finding in outcome.misfits:
                self.misfits.append(Misfit(told, *outcome.misfits[finding]))
            for name, answer in scope.answers.items() if told is not finding else ():
                scope.answers[name] = replace(answer, finding=told) if answer.finding is finding else answer


def _may_define(statement: Statement, binder: Binder) -> bool:
    """A formula that fails is the author's definition if its name is in doubt, or is a loss that has none yet."""
    head = bare(statement.trees[0])
    return isinstance(head, Name) and (binder.unsure or (head.text in ("J", "L") and binder.scope.objective is None))


def _with_cause(finding: Finding, cause: Cause | None) -> Finding:
    return replace(finding, message=f"{finding.message[:-1]}: {cause.text}.", cause=cause) if cause else finding


def _opened(links: tuple[Link, ...], start: int) -> tuple[Link, ...]:
    return (replace(links[0], relation=""), *links[1:]) if start and links else links
