"""The interpreter: reads one exercise from top to bottom, trying each meaning of a statement until one fits."""

import heapq
import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from symreg.checking.claims import prose
from symreg.checking.claims.claim import Claim
from symreg.checking.claims.classify import judge_claim
from symreg.checking.claims.definitions import judge_definition
from symreg.checking.claims.lines import switch_to
from symreg.checking.claims.summaries import judge_by_row, judge_summary
from symreg.checking.claims.tables import Working
from symreg.checking.data.search import listed
from symreg.checking.data.sheets import Sheet
from symreg.checking.findings import Cause, Finding, Verdict
from symreg.checking.judging import givens
from symreg.checking.judging.chain import Chain
from symreg.checking.judging.scalars import keep_result
from symreg.checking.judging.vectors import augmented_rows, judge_entries, size_model
from symreg.checking.names import senses, vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.names.models import read_model, read_penalty
from symreg.checking.outcome import Misfit, Outcome
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import Column, Ref, coefficient, linear
from symreg.checking.values.ledger import CLEAN, Entry
from symreg.checking.values.trees import components, free_columns, in_row, is_numeric, unknown_names
from symreg.reading.marks import HAT
from symreg.reading.spell import spell
from symreg.reading.statements import Link, Passage, Statement
from symreg.reading.tree import Name, Number, bare, is_op, lone, numbers

_TRIALS = 64
_EQUAL = ("", "=", "≈", ":", "is", "←", "∈")


class Interpreter:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.findings: list[Finding] = []
        self.misfits: list[Misfit] = []
        self.confirmed: set[str] = set()
        self._hypothesis = False

    def read(self, item: Passage | Sheet) -> None:
        if isinstance(item, Sheet):
            self.scope.unfinished = None
            if item.header[0].text in ("λ", "α") and self.scope.page.penalised:
                return judge_by_row(item, self)
            judge_summary(item, self) if item.summary else Working(item, self).judge()
            return None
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
        if self._is_data(statement) or (
            read_model(statement, scope)
            and not any(n.unit for n in numbers(statement.trees[-1]) if n.value != 2 or is_numeric(statement.trees[-1]))
        ):
            return None
        if len(statement.links) == 1 and (rows := augmented_rows(bare(statement.trees[0]), scope)):
            return self.keep(rows)
        *heads, last = statement.trees
        if (
            len(heads) > 1
            and lone(last) is not None
            and all(isinstance(head, Name) for head in heads)
            and scope.page.iterative
        ):
            for link in statement.links[:-1]:  # θ₀ = θ₁ = 0
                self.statement(replace(statement, links=(replace(link, relation=""), statement.links[-1])))
            return None
        if (ends := prose.as_interval(statement)) is not None:
            statement = replace(statement, links=(Link("", ends),))
        start = 0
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

    def _is_data(self, statement: Statement) -> bool:
        data = self.scope.data
        first = next(iter(numbers(statement.trees[-1])), None)
        if (
            data is None
            or first is None
            or not is_op(bare(statement.trees[-1]), "tuple", "matrix", "beside", "transpose")
        ):
            return False
        if first in self.scope.page.data:
            return True
        head = bare(statement.trees[0])
        return (
            bool(data.terms)
            and isinstance(head, Name)
            and head.text in ("X", "y", "Y", "A", "b")
            and not data.places
            and len(statement.links) == 2
            and statement.start <= data.start + 2000
            and not self.findings
        )

    def _comparison(self, statement: Statement, k: int) -> None:
        left = statement.trees[k - 1]
        after = [
            link.tree for link in statement.links[k : k + 2] if link is statement.links[k] or link.relation in _EQUAL
        ]
        right = after[-1] if is_numeric(after[-1]) else after[0]
        if not self._hypothesis or (is_numeric(left) and is_numeric(right)):
            self.keep(
                self._best(
                    statement,
                    lambda binder: prose.comparison(left, statement.links[k].relation, right, statement, binder),
                )[0]
            )

    def _equalities(self, statement: Statement, in_header: bool) -> None:
        scope = self.scope
        if not statement.links or self._is_hypothesis(statement) or self._is_level(statement):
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
        if self._gives_least_squares(statement):
            return
        if (
            len(statement.links) == 1
            and scope.page.penalised
            and not scope.penalised
            and len(numbers(statement.trees[0])) < 9
        ):
            read_penalty(Claim(statement, Binder(scope)).sides[0].tree, scope)
        outcome, binder = self._best(statement, lambda binder: self._judge(statement, binder))
        if len(statement.links) == 1 and not outcome.findings and not outcome.entries:
            outcome = prose.restatement(statement, scope)
        elif (resumed := self._resumed(statement, outcome)) is not None:
            outcome = resumed
        elif (outcome.misfit or (outcome.count(Verdict.ROUNDED) and not scope.claimed)) and self._starts_iterating(
            statement
        ):
            scope.states.append({})
            outcome, binder = self._best(statement, lambda binder: self._judge(statement, binder))
        elif outcome.misfit and not outcome.refuted and (started := self._from_zero(statement)) is not None:
            outcome = started
        elif outcome.refuted and binder.unsure and isinstance(bare(statement.trees[0]), Name):
            outcome = self.tried(lambda: judge_definition(Claim(statement, Binder(scope, defining=True))))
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
            outcome = self._unsure(statement)
            if outcome.count(
                Verdict.UNCHECKED
            ):  # if it was meant as that quantity, what follows from it is not a fresh slip
                outcome.entries += [
                    replace(e, origins=frozenset(o._replace(sure=False) for o in e.origins), label="", written=False)
                    for e in meant
                ]
        elif (
            outcome.assumed and binder.unsure and not scope.world.size and self._is_a_guess(statement, binder, outcome)
        ):
            outcome = self._unsure(statement, quietly=True)
        else:
            self._settle(binder, outcome, statement)
        self.keep(outcome)
        self._add_to_run(statement, outcome)
        if len(statement.links) > 1 or outcome.unfinished:
            scope.unfinished = outcome.unfinished

    def _add_to_run(self, statement: Statement, outcome: Outcome) -> None:
        """Products worked out one to a line are about to be added up, perhaps without showing the addition."""
        scope, result = self.scope, outcome.entries[-1:]
        if len(statement.links) > 1 and not (
            result and is_numeric(statement.trees[0]) and isinstance(result[0].true, Fraction)
        ):
            scope.run = []
        elif len(statement.links) > 1:
            scope.run.append(result[0])
            if 2 < len(scope.run) < 200:
                value, true = (
                    sum((getattr(entry, part) for entry in scope.run), Fraction(0)) for part in ("value", "true")
                )
                scope.ledger.record(
                    [Entry(value, value, true, CLEAN.union(*(e.origins for e in scope.run)), written=False)]
                )

    def _judge(self, statement: Statement, binder: Binder) -> Outcome:
        claim = Claim(statement, binder)
        head, values = claim.sides[0].tree, listed(statement.trees[-1])
        if (
            values
            and len(values) == self.scope.world.size
            and free_columns(head)
            and not unknown_names(head)
            and len(claim.sides) > 1
        ):
            rows = [in_row(head, row) for row in range(len(values))]  # a working column, written as a list
            binder.unsure |= isinstance(head, Column)
            return judge_entries(
                rows, [f"{claim.head} in row {k + 1}" for k in range(len(rows))], claim.sides[-1:], self.scope
            )
        if values and len(values) == self.scope.world.size > 2 and (len(claim.sides) == 1 or unknown_names(head)):
            for formula in filter(
                lambda tree: self.scope.world.knows(in_row(tree, 0)), senses.usual_columns(self.scope)
            ):
                rows = [in_row(formula, row) for row in range(len(values))]
                outcome = judge_entries(
                    rows, [f"the value for row {k + 1}" for k in range(len(rows))], claim.sides[-1:], self.scope
                )
                if (outcome.count(Verdict.SLIP) + outcome.count(Verdict.UNCHECKED)) * 3 < len(values):
                    outcome.misfit = False
                    return outcome
        return judge_claim(claim)

    def _is_hypothesis(self, statement: Statement) -> bool:
        """H₀: β₁ = 0 says what is tested."""
        head, value = bare(statement.trees[-2 if statement.links[1:] else 0]), lone(statement.trees[-1])
        if (
            not isinstance(head, Name)
            or value is None
            or head.accent
            or (head.base not in "βρBθbα" and head.base not in self.scope.letters)
            or head.text == "α"
        ):
            return False
        if self._hypothesis or (
            value == 0
            and head.base in "βρ"
            and self.scope.claimed
            and not self.scope.page.iterative
            and not self.scope.page.penalised
        ):
            self.scope.hypotheses += [value] * bool(value)
            return True
        return False

    def _gives_least_squares(self, statement: Statement) -> bool:
        scope, values = self.scope, listed(statement.trees[-1])
        if not values or scope.world.size or scope.world.givens or len(values) > 9:
            return False
        if not (scope.page.penalised and vocabulary.ORTHONORMAL.search(scope.page.source.text)):
            head = bare(statement.trees[0])
            if isinstance(head, Name) and head.base in ("β", "θ", "w") and not scope.letters and not any(scope.states):
                apart = head.base == "w" and "b" in scope.page.names  # the bias is not in the vector
                count = len(values) - (not apart)
                scope.adopt(
                    scope.model._replace(terms=((), *((f"x{j + 1}" if count > 1 else "x",) for j in range(count))))
                )
            return False
        givens.orthonormal_fit([lone(value) or Fraction(0) for value in values], scope)
        return True

    def _is_level(self, statement: Statement) -> bool:
        """α = 0.05 is a significance level, unless α is the page's penalty or learning rate."""
        head, value, page = bare(statement.trees[0]), lone(statement.trees[-1]), self.scope.page
        if (
            getattr(head, "text", "") != "α"
            or value is None
            or page.iterative
            or (page.penalised and "λ" not in page.names)
        ):
            return False
        if value * 1000 not in (1, 5, 10, 20, 25, 50, 100, 200) or (
            "α" in self.scope.letters and len(statement.links) > 2
        ):
            return False
        self.scope.levels.append(1 - value)
        self.scope.names.setdefault("α", Number(0, 0, value)) if "α" not in self.scope.letters else None
        return True

    def _starts_iterating(self, statement: Statement) -> bool:
        """Coefficients that are simply set, on a page about gradient descent or odds, are its starting values."""
        scope = self.scope
        head = bare(statement.trees[0])
        values = listed(statement.trees[-1]) or statement.trees[-1:]
        named = isinstance(head, Name) and head.base in "βθwbmca" and len(head.base) == 1
        return (
            scope.page.iterative
            and not scope.states
            and named
            and all(lone(value) is not None for value in values)
            and len(statement.links) <= 3
        )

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
        outcome, _ = self._best(statement, lambda binder: self._judge(statement, binder))
        if outcome.misfit:
            scope.states[:] = before
            return self._unsure(statement)
        return outcome

    def tried(self, judge: Callable[[], Outcome]) -> Outcome:
        """Judge without keeping the values that were taken as given; accepting the outcome restores them."""
        world = self.scope.world
        before = dict(world.givens)
        outcome = judge()
        if world.givens != before:
            after = dict(world.givens)
            world.reset(before)
            outcome.effects.insert(0, lambda: world.reset({**world.givens, **after}))
        return outcome

    def _best(self, statement: Statement, judge: Callable[[Binder], Outcome]) -> tuple[Outcome, Binder]:
        """The outcome with the fewest flaws, over the meanings that the statement's names may have."""
        defining = any(not is_numeric(tree) for tree in statement.trees[1:])
        best: tuple[tuple[object, ...], Outcome, Binder] | None = None
        queue: list[tuple[int, tuple[tuple[str, int], ...]]] = [(0, ())]
        seen = set()
        while queue and len(seen) < _TRIALS:
            _, picks = heapq.heappop(queue)
            if picks in seen:
                continue
            seen.add(picks)
            binder = Binder(self.scope, dict(picks), defining)
            outcome = self.tried(lambda: self._guarded(statement, judge, binder))  # noqa: B023
            by_nearness = bool(binder.unsettled) or "point" in binder.choices
            rank = (
                (True, outcome.refuted, outcome.gap * (4 if picks and binder.unsettled else 1), len(seen))
                if outcome.misfit and by_nearness
                else outcome.flaws
            )
            if len(set(binder.unsettled.values())) == len(binder.unsettled) and (best is None or rank < best[0]):
                best = rank, outcome, binder
            if best and not any(best[1].flaws):
                break
            for choice, count in binder.choices.items():
                if (following := binder.picks.get(choice, 0) + 1) < count:
                    changed = tuple(sorted({**binder.picks, choice: following}.items()))
                    heapq.heappush(queue, (sum(index for _, index in changed), changed))
        return (best[1], best[2]) if best else (Outcome(self.scope), Binder(self.scope))

    def _guarded(self, statement: Statement, judge: Callable[[Binder], Outcome], binder: Binder) -> Outcome:
        try:
            return judge(binder)
        except Undecided as failure:
            outcome = Outcome(self.scope)
            outcome.unchecked(statement.trees[-1], str(failure))
            return outcome

    def _resumed(self, statement: Statement, fresh: Outcome) -> Outcome | None:
        """`b = 70/10` and then `b = 7` is one chain."""
        scope, unfinished = self.scope, self.scope.unfinished
        if unfinished is None or (
            not statement.links[0].relation and spell(statement.trees[0]).replace(HAT, "") != unfinished.head
        ):
            return None
        claim = Claim(statement, Binder(scope))
        sides = claim.sides if statement.links[0].relation else claim.sides[1:] if claim.head == unfinished.head else []
        if not sides or not all(is_numeric(side.tree) for side in sides) or components(sides[0].tree, scope.world):
            return None
        chain = Chain(scope, unfinished.target, unfinished.label).resume(unfinished)
        outcome = chain.judge(sides, unfinished.head)
        keep_result(outcome, chain, getattr(unfinished.target, "key", None), lone(sides[-1].tree))
        outcome.effects += [lambda: self._rename(claim, chain)]
        first = outcome.findings[0].verdict if outcome.findings else None
        if first not in (Verdict.SLIP, Verdict.UNCHECKED):
            return outcome
        shorter = len(numbers(sides[0].tree)) < len(numbers(unfinished.link.tree))
        confirmed = (
            fresh.findings
            and not fresh.misfit
            and any(finding.label for finding in fresh.findings[:1])
            and unfinished.target is not None
        )
        return outcome if shorter and not confirmed else None

    def _rename(self, claim: Claim, chain: Chain) -> None:
        head = bare(claim.sides[0].tree)
        if (
            self.scope.states
            and isinstance(head, Ref)
            and head.key.kind == "estimate"
            and isinstance(chain.true, Fraction)
        ):
            self.scope.states[-1][head.key] = chain.true

    def _is_a_guess(self, statement: Statement, binder: Binder, outcome: Outcome) -> bool:
        """A name with several meanings does not give any of them a value, since later claims would be held to it."""
        return (
            len(outcome.effects) > 0
            and bool(binder.choices.keys() - binder.lasting.keys())
            and not self.scope.page.penalised
            and not any(f.true is not None and f.verdict is not Verdict.CORRECT and f.origins for f in outcome.findings)
            and spell(statement.trees[0]) in ("t", "T", "SE", "se", "F", "p", "P")
        )

    def _unsure(self, statement: Statement, quietly: bool = False) -> Outcome:
        """The name fits none of its meanings. Its arithmetic is still checked, and later uses of its value are in doubt."""
        scope = self.scope
        claim = Claim(statement, Binder(scope))
        sides = [side for side in claim.sides if is_numeric(side.tree)]
        outcome = Outcome(scope)
        if not sides or lone(sides[0].tree) == 0:
            outcome.unchecked(statement.trees[-1], f"it is not clear what {claim.head} stands for")
            return outcome
        if (parts := components(sides[-1].tree, scope.world)) is not None:
            same_size = [
                side for side in sides if (own := components(side.tree, scope.world)) and len(own[0]) == len(parts[0])
            ]
            outcome = judge_entries(None, [""] * len(parts[0]), same_size, scope)
        else:
            outcome = Chain(scope, None).judge(sides, claim.head)
        head = bare(statement.trees[0])
        plain_given = (
            len(sides) == 1
            and lone(sides[0].tree) is not None
            and isinstance(head, Name)
            and (not scope.claimed or lone(sides[0].tree).denominator == 1)
        )  # type: ignore[union-attr]
        if not plain_given and not quietly and not outcome.count(Verdict.CARRIED):
            outcome.unchecked(
                sides[0].raw,
                f"it is none of the things that {claim.head if len(claim.head) < 20 else 'it'} usually stands for",
            )
            outcome.effects.insert(
                0, lambda: scope.doubt(e.value for e in outcome.entries if isinstance(e.value, Fraction))
            )
        if isinstance(head, Name) and plain_given and head.base not in "yY":
            value = lone(sides[0].tree)
            outcome.effects.append(lambda: scope.mentioned.append(value or Fraction(0)))
        return outcome

    def _settle(self, binder: Binder, outcome: Outcome, statement: Statement) -> None:
        """Keep to the meanings that fitted, for the rest of the exercise."""
        scope = self.scope
        if not outcome.findings and not outcome.entries:
            return
        if binder.penalised and not outcome.misfit and not outcome.assumed and not scope.states:
            scope.adopt(binder.penalised)
        if binder.turned and not outcome.misfit:
            switch_to(binder.turned, scope)
        if not outcome.misfit:
            for letter, key in binder.unsettled.items():
                if key.model and len(letter) == 1:
                    scope.letters.setdefault(letter, (key.model._replace(penalty=None), key.at))
                elif key.kind == "n":
                    scope.names[letter] = Ref(0, 0, key)
        for choice, name in binder.lasting.items():
            picked = binder.picks.get(choice, 0)
            if (
                not outcome.misfit
                and outcome.findings
                and (picked or Claim(statement, Binder(scope)).head.startswith(name.split("_")[0]))
            ):
                scope.conventions[choice] = picked
                if (
                    picked
                    and choice not in ("loss", "residual")
                    and len(name) < 12
                    and (label := next((f.label for f in outcome.findings if f.label), ""))
                    and label != name
                ):
                    scope.note(f"{name} is read as {label}.")

    def keep(self, outcome: Outcome) -> None:
        scope = self.scope
        for effect in outcome.effects:
            effect()
        scope.ledger.record(outcome.entries)
        if outcome.parts:
            scope.parts.append(outcome.parts)
        self.confirmed |= outcome.confirmed
        for finding in outcome.findings:
            told = _with_cause(finding, outcome.causes[finding]()) if finding in outcome.causes else finding
            self.findings.append(told)
            if finding in outcome.misfits:
                self.misfits.append(Misfit(told, *outcome.misfits[finding]))
            for name, answer in scope.answers.items() if told is not finding else ():
                scope.answers[name] = replace(answer, finding=told) if answer.finding is finding else answer


def _with_cause(finding: Finding, cause: Cause | None) -> Finding:
    return replace(finding, message=f"{finding.message[:-1]}: {cause.text}.", cause=cause) if cause else finding


def _opened(links: tuple[Link, ...], start: int) -> tuple[Link, ...]:
    return (replace(links[0], relation=""), *links[1:]) if start and links else links
