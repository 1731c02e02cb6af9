"""What kind of claim a statement makes, under one choice of meanings for its names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.checking import equations, givens, senses, vocabulary
from symreg.checking.arithmetic import Undecided, rounds
from symreg.checking.binding import Binder
from symreg.checking.data import listed
from symreg.checking.findings import Verdict
from symreg.checking.givens import key_of
from symreg.checking.judge import Chain
from symreg.checking.keys import STRENGTH, Column, Key, N, Ref, label, linear
from symreg.checking.ledger import CLEAN, could_be
from symreg.checking.lettering import letter_of
from symreg.checking.lines import judge_line
from symreg.checking.models import derived_column, read_penalty, recognised_loss, response_of, variable, with_log_columns
from symreg.checking.outcome import Outcome, Side
from symreg.checking.phrases import named_in_words
from symreg.checking.scalars import judge_value
from symreg.checking.scope import Scope
from symreg.checking.trees import (
    collect,
    column,
    components,
    estimates_in,
    exact,
    fitted,
    free_columns,
    in_row,
    is_numeric,
    minus,
    over,
    plus,
    times,
    ref,
    residual,
    squared,
    total,
    unknown_names,
)
from symreg.checking.vectors import entries_of, entry_names, give_inverse, judge_entries, judge_system
from symreg.checking.wording import brief
from symreg.checking.world import agree
from symreg.reading.marks import HAT
from symreg.reading.readings import readings
from symreg.reading.spell import spell
from symreg.reading.statements import Link, Statement
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone, numbers, rewrite, signed

_LINE_WORDS = re.compile(r"(?i)regress|fit|line|equation|least|model|trend|gerade|recta")
_TOPS = {"mse": "sse", "s": "sse", "t": "estimate", "f": "msr"}


class Claim:
    def __init__(self, statement: Statement, binder: Binder) -> None:
        self.statement, self.binder, self.scope = statement, binder, binder.scope
        self.strict = not vocabulary.UNASSERTED.search(re.split(r"[.;!?]\s|\b(?:so|then|but|hence|thus)\b", statement.lead)[-1])
        self.strict &= not vocabulary.QUALIFIED.search(statement.lead) or bool(re.search(r"(?i)predicted\W*$", statement.lead))
        binder.matrices = any(map(_has_matrices, statement.trees)) or self._is_coefficient_vector()
        binder.divisor = next(iter(re.findall(r"\b(sample|population) (?:[a-z]+ ){0,2}\W*$", statement.lead[-50:].lower())), "")
        self.sides = [self._side(link) for link in statement.links]
        self.repair = ""
        if len(self.sides) > 1 and not is_numeric(self.sides[0].tree):
            self._reread_head()
        self.head = spell(statement.trees[0]).replace(HAT, "")

    def _side(self, link: Link) -> Side:
        def others() -> Iterator[tuple[Node, Node, str]]:
            if link.untagged is not None:
                yield self.binder.bind(link.untagged), link.untagged, ""
            if sum(1 for _ in link.tree.walk()) < 400:
                yield from ((self.binder.bind(r.tree), r.tree, r.repair) for r in readings(link.tree))

        tree = _without_unit(link.tree, self.binder) if link is self.statement.links[-1] and link.relation else link.tree
        self.binder.whole = tree
        self.binder.inside = link is not self.statement.links[0]
        return Side(self.binder.bind(tree), tree, link.relation, others)

    def _reread_head(self) -> None:
        """Σ(x − x̄)2 on the left of a chain has lost its superscript."""
        for tree, raw, repair in self.sides[0].others() if any(n.text == "2" for n in numbers(self.sides[0].raw)) else ():
            if repair == "a superscript is lost" and self.binder.pick("head", 2) == 0:
                self.sides[0], self.repair = replace(self.sides[0], tree=tree), f"{repair}; read as {spell(raw)}"
                return

    def _is_coefficient_vector(self) -> bool:
        head = bare(self.statement.trees[0])
        return isinstance(head, Name) and head.base in "βθwb" and not head.subscript[:1].isdigit() and is_op(bare(self.statement.trees[-1]), "tuple")

    def judge(self) -> Outcome:
        outcome = self._judge()
        if self.repair and outcome.findings:
            outcome.report(self.sides[0].raw, Verdict.NOTATION, self.repair)
        return outcome

    def _judge(self) -> Outcome:
        scope, sides = self.scope, self.sides
        named = named_in_words(self.statement, sides, self.binder)
        if named is not None:
            target, name, sides = named
            return self.value(target, name, sides)
        if any(is_op(node, "pm") for side in sides for node in side.tree.walk()) or self._is_interval():
            return self.interval()
        if len(sides) < 2:
            return Outcome(scope)
        head, rest = sides[0], sides[1:]
        if any(is_op(node, "derivative") for node in head.tree.walk()):
            return self.derivative()
        if (predicted := self.prediction()) is not None:
            return predicted
        first, *after = arguments(head.raw, "beside")
        if after and isinstance(first, Number) and getattr(after[0], "spaced", False) and re.search(r"[a-z] $", self.statement.lead) and len(getattr(after[0], "base", "")) > 1:
            return self.arithmetic(rest)  # "with 18 df = 1.734"
        if (located := self.vector_point()) is not None:
            return located
        if self._is_redefined(head, rest):
            return self.definition()
        if isinstance(bare(head.tree), Name) or (unknown_names(head.tree) and isinstance(bare(arguments(head.raw, "beside")[0]), Name) and is_op(arguments(head.raw, "beside")[-1], "group", "tuple")):
            return self.definition()
        if any(free_columns(side.tree) for side in sides if side is head or not unknown_names(side.tree)):
            return self.over_the_rows()
        if self.binder.matrices or is_op(bare(rest[-1].tree), "tuple"):
            if (entrywise := self.matrices()) is not None:
                return entrywise
        if self._is_equation():
            return self.equation()
        if lone(head.tree) == 0 and estimates_in(rest[0].tree):
            return self.value(rest[0].tree, "", [replace(head, raw=rest[0].raw), *rest[1:]])
        if is_numeric(head.tree) and len(sides) == 2 and not is_numeric(rest[0].tree) and not unknown_names(rest[0].tree):
            head, rest = rest[0], [head]
        if is_numeric(head.tree) or unknown_names(head.tree) or is_op(head.tree, "unread"):
            return self.arithmetic(sides)
        return self.value(head.tree, self.name_of(head), rest)

    def _is_redefined(self, head: Side, rest: Sequence[Side]) -> bool:
        """The author's own names may be used again: for another number, or by a formula that is not the old one."""
        name = bare(arguments(head.raw, "beside")[0])
        if not isinstance(name, Name) or name.text not in self.scope.own or (is_op(head.raw, "beside") and not is_op(arguments(head.raw, "beside")[1], "group", "tuple")):
            return False
        if isinstance(head.tree, Ref) and head.tree.key.kind == "own":
            return True
        if is_numeric(rest[0].tree) or unknown_names(rest[0].tree) or _is_objective(head.tree):
            return False
        try:
            return not agree(head.tree, rest[0].tree, self.scope.probe(False))
        except Undecided:
            return True

    def name_of(self, side: Side) -> str:
        tree = bare(side.tree)
        if isinstance(tree, Ref) and tree.key.kind != "own":
            return label(tree.key)
        key = key_of(tree, self.scope.world) if is_op(tree, "sum") and not numbers(tree)[1:] else None
        text = spell(side.raw)
        return label(key) if key and key.kind in ("sum", "scatter") and not self.scope.world.derived else text if len(text) < 30 and not estimates_in(tree)[1:] or isinstance(side.raw, Name) else ""

    def value(self, target: Node, name: str, sides: Sequence[Side]) -> Outcome:
        scope = self.scope
        if isinstance(target, Ref) and target.key == STRENGTH and (strength := lone(sides[-1].tree)) is not None:
            return Outcome(scope, effects=[lambda: set_strength(strength, scope)])
        if getattr(target, "key", None) == Key("p", scope.model) and not scope.world.size and lone(sides[-1].tree) in range(2, 13) and len(scope.model.terms) == 2:
            return self._count_of_predictors(int(lone(sides[-1].tree) or 0))
        if isinstance(target, Ref) and target.key.kind == "point" and (at := lone(sides[-1].tree)) is not None:
            return self.point(target.key.at, at)
        if isinstance(target, Ref) and target.key.kind == "estimate" and scope.states and all(is_numeric(s.tree) or estimates_in(s.tree) or unknown_names(s.tree) for s in sides):
            return self.update(target, sides)
        if vocabulary.REVISED.search(self.statement.lead) and not scope.states:
            if (key := key_of(target, scope.world)) in scope.world.givens and len(sides) > 1:
                scope.world.reset({each: value for each, value in scope.world.givens.items() if each != key})
            self.binder.unsure |= "correct" not in self.statement.lead.lower()
        outcome = judge_value(target, name, sides, scope, self.head, self.strict)
        if isinstance(target, Ref) and self._names_another(target.key, sides, outcome):
            self.binder.unsure = True
            return outcome
        self.binder.unsure &= not (outcome.misfit and self._starts_as_its_formula(target, sides))
        symbolic = [side.tree for side in sides if not is_numeric(side.tree) and not unknown_names(side.tree)]
        if symbolic and not outcome.count(Verdict.SLIP):
            self._keep_formula(outcome, target, symbolic[-1])
        return outcome

    def _count_of_predictors(self, count: int) -> Outcome:
        """Books differ on whether p or k counts the intercept, so only a word settles it."""
        scope, words = self.scope, self.statement.lead[-30:] + self.statement.trail[:30]
        count -= bool(re.search(r"param|coeff", words))
        scope.special |= not re.search(r"param|coeff|predict|regress|independ|explan", words) and self.head != "k"
        return Outcome(scope, effects=[lambda: scope.adopt(linear("y", *(f"x{j + 1}" for j in range(count))))] * (count > 1))

    def _names_another(self, key: Key, sides: Sequence[Side], outcome: Outcome) -> bool:
        """A quantity that is settled, worked out anew to another value or under another letter, is likelier another one."""
        scope, letter = self.scope, self.head[:1]
        worked_out = len(sides) > 1 and lone(sides[-1].tree) is not None
        if not outcome.misfit:
            outcome.effects.append(lambda: scope.spelled.setdefault(key, letter) if lone(sides[-1].tree) is not None else None)
            outcome.effects.append(lambda: scope.confirmed.add(key) if worked_out and not outcome.count(Verdict.SLIP) else None)
            return False
        renamed = key.kind == "estimate" and scope.spelled.get(key, letter) != letter and letter in "bβBθw" and self.head[1:2] in "₀₁₂₃"
        return renamed or (worked_out and key in scope.confirmed) or (scope.special and key.model is not None and not scope.world.size)

    def _starts_as_its_formula(self, target: Node, sides: Sequence[Side]) -> bool:
        """A plain ratio whose top is the top of the quantity's formula, as in s² = SSE/5, shows what the name means."""
        scope = self.scope
        first = next((bare(arguments(bare(side.tree), "sqrt")[0]) for side in sides if is_numeric(side.tree)), None)
        if isinstance(target, Apply) and target.op == "t_quantile":
            return bool(scope.levels) and scope.world.knows(target) and len(self.binder.choices) <= 1 and "t" != self.head
        if isinstance(target, Ref) and target.key.kind in ("p_value", "p_f") and (p := lone(sides[-1].tree)) is not None:
            tested = any(key.kind in ("t", "f") for key in scope.claimed)
            return tested and 0 < p < 1 and p * 10000 not in (1, 5, 10, 50, 100, 200, 250, 500, 1000) and not scope.hypotheses
        if not isinstance(target, Ref) or target.key.kind not in _TOPS or not isinstance(first, Apply) or first.op not in ("div", "frac"):
            return False
        top, key = signed(first.args[0])[1], target.key._replace(kind=_TOPS[target.key.kind])
        if key.kind == "msr" and isinstance(top, Apply) and top.op in ("div", "frac"):
            top, key = top.args[0], key._replace(kind="ssr")
        if scope.page.penalised or not isinstance(top, Number) or top.significant < 2 or not scope.world.knows(ref(key)):
            return False
        return any(could_be(top, option.value) for option in scope.appraiser().appraise(ref(key)).options)

    def _keep_formula(self, outcome: Outcome, target: Node, formula: Node) -> None:
        scope = self.scope
        name = bare(arguments(self.statement.trees[0], "beside")[0])
        if isinstance(name, Name) and re.fullmatch(vocabulary.LOSS_NAMES, name.base) and _is_objective(formula):
            outcome.effects.append(lambda: setattr(scope, "objective", formula))
        elif not outcome.count(Verdict.CARRIED) and estimates_in(minus(target, formula)):
            outcome.effects.append(lambda: equations.keep_symbolic(minus(target, formula), CLEAN, scope))

    def arithmetic(self, sides: Sequence[Side]) -> Outcome:
        """A chain that names no known quantity."""
        readable = [side for side in sides if not isinstance(bare(side.tree), Name)]
        if not any(numbers(side.tree) for side in readable) and not any(is_op(side.tree, "unread") for side in readable):
            return Outcome(self.scope)
        if len(readable) > 1 and (first_value := lone(readable[0].tree)) is not None and (second := lone(readable[1].tree)) is not None:
            readable = readable[abs(first_value - second) * 10 > abs(second) :]  # "at 5% = 3.23" and "2020 = 0" are labels
        if len(readable) < 2 or all(lone(side.tree) is not None and not k for k, side in enumerate(readable)):
            return Outcome(self.scope)
        first = next((k for k, side in enumerate(readable) if not is_numeric(side.tree) and not unknown_names(side.tree) and not is_op(side.tree, "unread")), None)
        if first == 0:
            return judge_value(readable[0].tree, "", readable[1:], self.scope, self.head, self.strict)
        return judge_value(None, "", readable, self.scope, self.head, self.strict)

    def definition(self) -> Outcome:
        """A name of the author's own. Its first side defines it, and the rest must equal that."""
        scope, sides = self.scope, self.sides[1:]
        name = bare(self.sides[0].tree if isinstance(self.sides[0].tree, Name) else arguments(self.statement.trees[0], "beside")[0])
        assert isinstance(name, Name)
        known = [side for side in sides if not unknown_names(side.tree) and not is_op(side.tree, "unread")]
        if not known and re.fullmatch(vocabulary.LOSS_NAMES, name.base) and scope.page.penalised:
            return Outcome(scope, effects=[lambda: setattr(scope, "open_objective", self.statement)])
        if not known:
            return self.line_in_other_words(name) or Outcome(scope)
        first = known[0].tree
        if name.base.lower() in ("sum", "total") and len(scope.run) > 2 and len(sides) == 1 and lone(first) is not None:
            true = sum((entry.true for entry in scope.run), Fraction(0))
            self.binder.unsure |= len(scope.run) != scope.world.size
            return judge_value(ref(Key("own", None, "sum"), true), "sum of the lines above", sides, scope)
        if estimates_in(first):  # RSS + λβ² is a function of the coefficients
            first = rewrite(first, lambda n: total(squared(residual(scope.model))) if isinstance(n, Ref) and n.key.kind == "sse" else n)
        if free_columns(first) and (line := self.line_in_other_words(name)) is not None:
            return line
        if free_columns(first):
            return Outcome(scope, effects=[lambda: define_column(name, first, scope)])
        if self.binder.matrices and (parts := components(known[-1].tree, scope.world)):
            symbolic = not is_numeric(first)
            targets = entries_of(first, scope) if symbolic else None
            names = entry_names(name.text, len(parts[0]), parts[1])
            outcome = judge_entries(targets[0] if targets else None, names, known[symbolic:], scope, first if symbolic else None)
        elif is_numeric(first):
            outcome = judge_value(None, name.text if len(name.base) < 3 else "", sides, scope, self.head, self.strict)
        else:
            outcome = judge_value(first, name.text, [side for side in sides if side is not known[0]], scope, self.head, self.strict)
        if re.fullmatch(vocabulary.LOSS_NAMES, name.base) and _is_objective(first) and (what := recognised_loss(first, scope)):
            outcome.report(known[0].raw, Verdict.CORRECT, f"this is {what}", name.text)
        if is_numeric(first) or not (scope.world.knows(first) or _is_objective(first)):
            trues = [entry.true for entry in outcome.entries if entry.true is not None]
            first = Ref(0, 0, Key("own", None, name.text), trues[-1], name.text) if trues else first
        outcome.effects.append(lambda: self._define(name, first))
        return outcome

    def _define(self, name: Name, tree: Node) -> None:
        scope = self.scope
        scope.own.add(name.text)
        if scope.page.iterative and name.text in ("α", "η", "γ", "lr", "learning_rate") and isinstance(getattr(tree, "fixed", None), Fraction):
            scope.rate = tree.fixed  # type: ignore[attr-defined]
        scope.names[name.text] = tree
        if scope.open_objective and not unknown_names(Binder(scope).bind(scope.open_objective.trees[-1])):  # its constants have come
            waiting, scope.open_objective = scope.open_objective, None
            for effect in Claim(waiting, Binder(scope)).judge().effects:
                effect()
        if _is_objective(tree):
            scope.objective = scope.names[name.base] = tree
            read_penalty(tree, scope)

    def line_in_other_words(self, name: Name) -> Outcome | None:
        """`Sales = 2.4 + 1.8 × Advertising`, where the words are not the table's."""
        tree = self.sides[-1].tree
        words = unknown_names(tree)
        wordy = len(name.base) > 2 or name.accent == HAT
        if not wordy or len({word.base for word in words}) > 1 or (words and (free_columns(tree) or len(self.scope.model.terms) != 2)):
            return None
        if words:
            tree = rewrite(tree, lambda node: Column(node.start, node.end, "x") if node in words else node)
        found = collect(tree, variable)
        if not found or () not in found or not all(lone(part) is not None for part in found.values()):
            return None
        outcome = judge_line(column("y"), [replace(self.sides[-1], tree=tree)], "y", self.scope, False)
        if outcome and not outcome.count(Verdict.UNCHECKED):
            outcome.effects.append(lambda: self.scope.aliases.update({name.base.lower(): "y", **{w.base.lower(): "x" for w in words}}))
        return outcome

    def over_the_rows(self) -> Outcome:
        """A fitted equation, a value of x, a new column, or an identity that holds in every row."""
        scope, (head, *rest) = self.scope, self.sides
        response = response_of(head.raw, scope)
        numeric = [side for side in rest if not unknown_names(side.tree) and free_columns(side.tree) and not any(isinstance(n, Ref) for n in side.tree.walk())]
        if variable(bare(head.tree)) and not free_columns(rest[-1].tree):
            value = lone(rest[-1].tree)
            outcome = self.arithmetic(rest)
            return outcome.absorb(self.point(bare(head.tree).name, value)) if value is not None else outcome  # type: ignore[attr-defined]
        if not any(free_columns(side.tree) for side in rest) and not unknown_names(head.tree) and (scope.world.size or len(rest) > 1):  # in a row that it does not name
            valued = [side for side in rest if not unknown_names(side.tree)]
            if not scope.world.size or not valued or scope.world.size > 40 or is_op(bare(rest[-1].tree), "tuple"):
                return self.arithmetic(rest)
            at = scope.points[-1] if scope.points and self.statement.start - scope.pointed < 120 else {}
            named = [k for k in range(scope.world.size) if at and all(scope.world.columns.get(n, [v] * (k + 1))[k] == v for n, v in at.items())]
            rows = named or range(scope.world.size)
            self.binder.unsure |= not named
            return self.value(in_row(head.tree, rows[self.binder.pick("row", len(rows))]), spell(head.raw), valued)
        if len(rest) > 1 and not free_columns(rest[-1].tree) and numbers(rest[-1].tree):
            return self.arithmetic([side for side in rest if not free_columns(side.tree)])
        if not scope.world.size and len(rest) == 1 and variable(bare(head.tree)) is None and (given := givens.line_given(head.tree, rest[0].tree, scope)):
            return Outcome(scope, effects=[given])
        name = bare(head.raw)
        if isinstance(name, Name) and numeric and name.base in "XYuvUV" + "xy" and not name.accent and self._defines_column(name, numeric[0].tree):
            return Outcome(scope, effects=[lambda: define_column(name, numeric[0].tree, scope)])
        left = column(response) if response else with_log_columns(head.tree, scope)
        if numeric and len(free_columns(left)) == 1:
            sure = bool(_LINE_WORDS.search(self.statement.lead) or scope.claimed) and self.strict
            line = judge_line(left, numeric, next(iter(free_columns(left))), scope, sure and any(key.kind == "estimate" for key in scope.claimed))
            if line is not None:
                return line
        if any(unknown_names(side.tree) for side in self.sides):
            return Outcome(scope)
        if response and not (isinstance(name, Name) and name.accent):
            head = replace(head, tree=self.binder.called(Name(0, 0, "f"), [Name(0, 0, "x")], False) or head.tree)
        elif free_columns(head.tree) == {scope.model.response} or free_columns(head.tree) == {"x"}:
            head = replace(head, tree=_with_fitted(head.tree, rest[0].tree, self.binder))
        outcome = judge_value(head.tree, "", rest, scope, strict=False)
        return outcome if not outcome.count(Verdict.UNCHECKED) or any(numbers(side.tree) for side in rest) else Outcome(scope)

    def _defines_column(self, name: Name, tree: Node) -> bool:
        own = self.binder.column_named(name.base)
        logged = any(is_op(node, "ln", "log10") for node in tree.walk()) and len(free_columns(tree)) == 1 and not numbers(tree)
        return logged or (free_columns(tree) == {own} and name.base.swapcase() in self.scope.page.names)

    def point(self, name: str, value: Fraction) -> Outcome:
        scope = self.scope

        def keep() -> None:
            last = scope.points[-1] if scope.points and name not in scope.points[-1] else {}
            scope.points.append({**last, name: value})
            scope.pointed = self.statement.end

        return Outcome(scope, effects=[keep] if name != scope.model.response or scope.states else [])

    def vector_point(self) -> Outcome | None:
        """x = (2, 3), or x₀ = [1, 2, 3]ᵀ with the constant in front."""
        name, nodes, terms = bare(self.statement.trees[0]), listed(self.statement.trees[-1]), self.binder.terms()
        if not isinstance(name, Name) or name.base != "x" or name.accent or not nodes or len(self.scope.model.terms) < 2:
            return None
        terms = terms if len(nodes) == len(terms) else tuple(filter(None, terms))
        if len(nodes) != len(terms) or len(nodes) == self.scope.world.size:
            return None
        point = {term[0]: lone(node) or Fraction(0) for term, node in zip(terms, nodes, strict=True) if len(term) == 1}
        return Outcome(self.scope, effects=[lambda: self.scope.points.append(point), lambda: setattr(self.scope, "pointed", self.statement.end)])

    def prediction(self) -> Outcome | None:
        """The response or ŷ, equal to numbers."""
        scope, (head, *rest) = self.scope, self.sides
        raw, model = bare(head.raw), scope.model
        if is_op(raw, "beside") and any(isinstance(n, Name) and letter_of(n) in scope.letters for n in arguments(raw, "beside")[-1].walk()):
            return None
        if isinstance(head.tree, Apply) and head.tree.detail == "at":
            return self.value(self._on_the_original_scale(head.tree.args[0]), "prediction " + spell(head.raw), rest)
        response = response_of(raw, scope) if not (isinstance(raw, Name) and raw.accent not in ("", HAT)) else None
        if response is None and isinstance(raw, Name) and estimates_in(head.tree) and free_columns(head.tree) <= set(model.predictors) and free_columns(head.tree):
            response = model.response
        valued = [side for side in rest if not free_columns(side.tree) and not unknown_names(side.tree)]
        if not valued or valued[-1] is not rest[-1] or not numbers(rest[-1].tree) or is_op(bare(rest[-1].tree), "tuple", "matrix"):
            return None
        models = [m for m in (model, *reversed(scope.models)) if m.response == response or (response == "y" and m.response in scope.world.derived)]
        if not models or (response in model.predictors and len(valued) == 1 and lone(valued[0].tree) is not None):
            return None
        model = models[0]
        first = valued[0].tree
        written = [value for node in first.walk() if (value := lone(node)) is not None] if lone(first) is None else []
        options = list(self._points(model, written, head))
        chain = Chain(scope, None)
        if not options or (scope.world.size == 0 and not scope.world.knows(options[0][0]) and chain.true is None):
            return self.arithmetic(valued)
        target, name = options[self.binder.pick("point", len(options))]
        entries = [entry for number in numbers(first) for entry in scope.ledger.sources(number)]
        substituted = len(written) > 2 and any(entry.label.startswith(("slope", "intercept", "coefficient")) for entry in entries)
        pointed = bool(scope.points) and scope.pointed > 0 and self.statement.start - scope.pointed < 120
        predicts = (isinstance(raw, Name) and raw.accent == HAT) or bool(vocabulary.PREDICTS.search(self.statement.lead))
        self.binder.unsure |= not (substituted or (predicts and (pointed or self._recently_mentioned())))
        return self.value(target, name, valued)

    def _recently_mentioned(self) -> bool:
        return bool(re.search(r"\d", self.statement.lead)) and "=" not in self.statement.lead and bool(re.search(r"\bx\b", self.statement.lead))

    def _points(self, model: object, written: list[Fraction], head: Side) -> Iterator[tuple[Node, str]]:
        scope = self.scope
        seen = set()
        if not free_columns(head.tree) and estimates_in(head.tree):  # ŷ₇
            yield head.tree, spell(head.raw)
        for point in senses.points(scope, written, model):  # type: ignore[arg-type]
            if (at := tuple(point.items())) not in seen and len(seen) < 60:
                seen.add(at)
                tree = senses.prediction(model, point, scope, -1)  # type: ignore[arg-type]
                linear = scope.model.logistic and isinstance(bare(head.raw), Name) and bare(head.raw).base in ("z", "η", "logit")  # type: ignore[attr-defined]
                tree = tree.args[0] if linear and isinstance(tree, Apply) else tree
                place = ", ".join(f"{name} = {brief(value)}" for name, value in point.items())
                yield (tree if response_of(head.raw, scope) in scope.world.derived else self._on_the_original_scale(tree)), f"prediction at {place}"

    def _on_the_original_scale(self, tree: Node) -> Node:
        logged = self.scope.world.derived.get(self.scope.model.response)
        if isinstance(logged, Apply) and logged.op in ("ln", "log10"):
            return apply("exp", tree) if logged.op == "ln" else apply("pow", exact(10), tree)
        return tree

    def _is_interval(self) -> bool:
        last = bare(self.sides[-1].tree)
        pair = isinstance(last, Apply) and last.op == "tuple" and len(last.args) == 2 and all(map(is_numeric, last.args))
        words = self.statement.lead[-90:] + " " + spell(self.statement.trees[0]) + self.statement.trail[:40]
        return pair and bool(re.search(r"(?i:interval|confiden|limits)|\b[CP]\.?I\b|\b[CP]I_", words) or last.detail == "interval" or self.sides[-1].relation == "∈")  # type: ignore[attr-defined]

    def interval(self) -> Outcome:
        scope = self.scope
        sides = [side for side in self.sides if (parts := components(side.tree, scope.world)) and len(parts[0]) == 2 and not unknown_names(side.tree)]
        if not sides or not numbers(sides[-1].tree) or not scope.world.knows(components(sides[-1].tree, scope.world)[0][0]):  # type: ignore[index]
            return Outcome(scope)
        options = [parts for parts in senses.intervals(scope) if all(map(scope.world.knows, parts[:3]))]
        sides = [side for side in sides if is_numeric(side.tree) or side is sides[-1] or any(n.value > 2 for n in numbers(side.tree) if n.end)]
        if not options:
            return judge_entries(None, ["lower limit", "upper limit"], sides, scope)
        *parts, name = options[self.binder.pick("interval", len(options))]
        self.binder.unsure = True
        return judge_entries(senses.interval_ends(*parts), [f"lower {name}", f"upper {name}"], sides, scope, strict=self.strict)  # type: ignore[arg-type]

    def matrices(self) -> Outcome | None:
        scope, (head, *rest) = self.scope, self.sides
        if unknown_names(head.tree) or is_op(head.tree, "unread"):
            return None
        written = any(is_op(node, "matrix") and not estimates_in(node) for side in self.sides[:2] for node in side.tree.walk())
        if len(rest) == 1 and written and estimates_in(minus(head.tree, rest[0].tree)) and not is_op(bare(head.tree), "matrix", "transpose"):
            return judge_system(head, rest[0], scope)
        if not scope.world.size and is_numeric(rest[-1].tree) and give_inverse(bare(head.tree), rest[-1].tree, scope):
            return Outcome(scope, assumed=True)
        targets = entries_of(head.tree, scope)
        if not any(is_op(node, "matrix", "tuple") and not estimates_in(node) for side in rest for node in side.tree.walk()):
            return self.value(head.tree, "", rest) if not is_numeric(head.tree) else None
        if targets is None:
            return None
        names = entry_names(self.name_of(head), len(targets[0]), targets[1])
        if all(isinstance(target, Ref) and target.key.kind == "estimate" for target in targets[0]):
            names = [str(target) for target in targets[0]]
            if scope.states and (values := components(rest[-1].tree, scope.world)) and len(values[0]) == len(names):
                return self.updates(targets[0], rest)
        if is_numeric(head.tree):
            return judge_entries(None, entry_names("", len(names), targets[1]), self.sides, scope)
        return judge_entries(targets[0], names, rest, scope, head.tree, self.strict)

    def _is_equation(self) -> bool:
        """Numbers and coefficients only, and not simply a coefficient equal to a number."""
        first, second = (side.tree for side in self.sides[:2])
        keys = estimates_in(minus(first, second))
        plain = all(is_numeric(equations.at_point(tree, dict.fromkeys(keys, Fraction(0)))) for tree in (first, second))
        alone = isinstance(bare(first), Ref) and (is_numeric(self.sides[-1].tree) or not numbers(second))
        summed = isinstance(bare(first), Apply) and is_op(bare(first), "pow", "exp", "abs")
        return bool(keys) and plain and not alone and not summed and not self.scope.states and bool(numbers(minus(first, second))) and equations.linear_form(minus(first, second), self.scope.world) is not None

    def equation(self) -> Outcome:
        outcome = Outcome(self.scope)
        first = self.sides[0]
        for before, side in zip(self.sides, self.sides[1:], strict=False):
            if before is not first and (step := self._simplified(before, side)) is not None:
                outcome.absorb(step)
                origins = CLEAN.union(*(entry.origins for entry in step.entries))
                if form := equations.linear_form(minus(first.tree, side.tree), self.scope.world, origins):
                    outcome.effects.append(lambda form=form: equations.keep_tidied(form, self.scope))  # type: ignore[misc]
                continue
            judged = equations.judge_equation(first if is_numeric(before.tree) and before is not first else before, side, self.scope)
            for tree, raw, _ in side.others() if judged.misfit else ():
                if not (other := equations.judge_equation(before, Side(tree, raw), self.scope)).misfit:
                    judged = other
                    break
            outcome.absorb(judged)
        return outcome

    def _simplified(self, before: Side, side: Side) -> Outcome | None:
        """One side of an equation tidied: the same unknowns, with each coefficient worked out."""

        def unknown(node: Node) -> str | None:
            return str(node) if isinstance(node, Ref) else None

        old, new = collect(before.tree, unknown), collect(side.tree, unknown)
        if not old or not new or set(old) != set(new):
            return None
        outcome = Outcome(self.scope)
        for term in new:
            links = [Side.of(part if part.end else replace(part, start=side.raw.start, end=side.raw.end)) for part in (old[term], new[term])]
            outcome.absorb(judge_value(None, "", links, self.scope))
        values = [[self.scope.world.evaluate(side[term]) for side in (old, new)] for term in new]
        return outcome if outcome.count(Verdict.SLIP) < 2 or all(abs(a - b) * 20 < abs(a) for a, b in values) else None

    def derivative(self) -> Outcome:
        """∂F/∂b = E = 0 is an identity in the coefficients, and then a condition on them."""
        scope, (head, *rest) = self.scope, self.sides
        name = spell(head.raw)
        if unknown_names(head.tree):
            return self.arithmetic(rest)
        if free_columns(head.tree) and scope.points and any(is_numeric(side.tree) for side in rest):  # the loss of one example
            head, rest = replace(head, tree=senses.substitute(head.tree, scope.points[-1], scope)), [s for s in rest if is_numeric(s.tree)]
            self.binder.unsure = True
        if scope.states and (parts := components(head.tree, scope.world)) and any(numbers(side.tree) and is_numeric(side.tree) for side in rest):
            return judge_entries(parts[0], entry_names(name, len(parts[0]), 1), [s for s in rest if is_numeric(s.tree)], scope)
        zero = next((k for k, side in enumerate(rest) if lone(arguments(side.tree, "transpose")[0]) == 0), len(rest))
        zero = len(rest) if scope.states and zero else zero
        outcome = judge_value(head.tree, name, rest[:zero], scope, self.head, self.strict, free=True) if zero else Outcome(scope)
        variable = bare(head.tree).args[-1] if isinstance(bare(head.tree), Apply) else None  # type: ignore[attr-defined]
        if scope.states and isinstance(variable, Ref) and scope.world.knows(head.tree) and is_numeric(rest[-1].tree):
            outcome.effects.append(lambda: scope.gradients.update({variable.key: scope.world.evaluate(head.tree)}))
        if zero == 0 and len(rest) == 1 and not scope.states:
            outcome.report(rest[0].raw, Verdict.CORRECT, f"{name} is 0 at the minimum", name)
        if zero and zero < len(rest) and not outcome.count(Verdict.SLIP) and not outcome.count(Verdict.CARRIED):
            outcome.effects.append(lambda: equations.keep_symbolic(rest[zero - 1].tree, CLEAN, scope))
        for side in rest[zero + 1 :] if not scope.states else ():
            outcome.absorb(judge_value(side.tree, "", [replace(side, tree=exact(0), others=tuple)], scope, strict=self.strict))
        return outcome

    def update(self, target: Ref, sides: Sequence[Side]) -> Outcome:
        """A new value for a coefficient that is being iterated."""
        scope = self.scope
        valued = [side for side in sides if scope.world.knows(side.tree)]
        if not valued:
            return Outcome(scope)
        number = signed(valued[-1].tree)[1]
        if len(valued) == 1 and isinstance(number, Number) and number.significant > 1 and scope.world.knows(ref(target.key)):
            converged = judge_value(ref(target.key), label(target.key), valued, scope, self.head)
            if not converged.misfit and converged.findings and rounds(lone(valued[0].tree) or number.value, number, scope.world.value(target.key)):
                converged.effects.append(lambda: iterate(target.key, scope.world.value(target.key), scope))
                return converged
        if len(valued) == 1 and lone(valued[0].tree) is not None and target.key in scope.states[-1]:
            restated = judge_value(target, label(target.key), valued, scope, self.head, strict=False)
            if not restated.count(Verdict.UNCHECKED) or len(scope.states) > 1:
                return restated
        step = None
        if scope.rate and target.key in scope.gradients and target.key in scope.states[-1] and is_numeric(valued[-1].tree):
            ascent = bool(re.search("(?i)ascent", scope.page.source.text))
            move = times(exact(scope.rate), ref(Key("own", None, "gradient"), scope.gradients[target.key]))
            step = (plus if ascent else minus)(ref(target.key, scope.states[-1][target.key]), move)
            self.binder.unsure |= ascent or scope.page.penalised or bool(re.search("(?i)momentum|adam|newton", scope.page.source.text))
            valued = [side for side in valued if is_numeric(side.tree)]
        chain = Chain(scope, step, label(target.key))
        outcome = chain.judge(valued, self.head)
        if isinstance(chain.true, Fraction):
            outcome.effects.append(lambda: iterate(target.key, chain.true, scope))
        return outcome

    def updates(self, targets: Sequence[Node], sides: Sequence[Side]) -> Outcome:
        outcome = Outcome(self.scope)
        split = [(side, parts[0]) for side in sides if (parts := components(side.tree, self.scope.world)) and len(parts[0]) == len(targets)]
        for k, target in enumerate(targets):
            assert isinstance(target, Ref)
            placed = [Side.of(parts[k] if parts[k].end else replace(parts[k], start=side.raw.start, end=side.raw.end)) for side, parts in split]
            outcome.absorb(self.update(target, placed))
        return outcome


def set_strength(strength: Fraction, scope: Scope) -> None:
    scope.strength = strength
    if penalty := scope.model.penalty or (scope.penalised and scope.penalised.penalty):
        scope.adopt(scope.model._replace(penalty=penalty._replace(strength=strength)) if not scope.states else scope.model)


def iterate(key: Key, value: Fraction, scope: Scope) -> None:
    """Coefficients updated one after another belong to one step, until one of them is updated again."""
    if key in scope.updated or not scope.updated:
        scope.states.append(dict(scope.states[-1]))
        scope.updated.clear()
    scope.updated.add(key)
    scope.gradients.pop(key, None)
    scope.states[-1][key] = value


def define_column(name: Name, tree: Node, scope: Scope) -> None:
    plain = name.base + name.accent if name.subscript in ("i", "") else name.text
    if estimates_in(tree):
        scope.names[plain] = tree
    else:
        scope.names[plain] = column(variable(bare(tree)) or derived_column(bare(tree), scope, plain + "′"))


def _with_fitted(head: Node, right: Node, binder: Binder) -> Node:
    """In y − ȳ = b(x − x̄) the y is the fitted one."""
    name = next(iter(free_columns(head)))
    models = [key.model for key in estimates_in(right) if key.model and key.model.response == name]
    if not models or name in free_columns(right):
        return head
    return rewrite(head, lambda node: fitted(models[0]) if variable(node) == name else node)


def _is_objective(tree: Node) -> bool:
    return bool(estimates_in(tree)) and not free_columns(tree) and any(is_op(n, "pow", "ln", "transpose") and estimates_in(n) for n in tree.walk()) and not any(is_op(n, "sqrt") for n in tree.walk())


def _has_matrices(tree: Node) -> bool:
    for node in tree.walk():
        primed = is_op(node, "transpose") and re.fullmatch(r"[A-WZfg]ᵀ+", spell(node)) and spell(node)[0] not in "AH"
        if is_op(node, "matrix", "transpose", "norm", "det", "adj", "inv") and not primed:
            return True
        if isinstance(node, Apply) and node.op == "beside":
            names = [part.base for part in node.args if isinstance(part, Name) and not part.subscript]
            if any(a == "X" and b in "βθw" for a, b in zip(names, names[1:], strict=False)):
                return True
    return False


def _without_unit(tree: Node, binder: Binder) -> Node:
    """`3.2 cm` is the number."""
    sign, inner = signed(tree)
    first, *rest = arguments(arguments(inner, "div")[0], "beside")
    unit = rest and all(isinstance(bare(arguments(part, "pow")[0]), Name) and all(lone(e) in (2, 3, -1, -2) for e in arguments(part, "pow")[1:]) for part in rest) and getattr(arguments(rest[0], "pow")[0], "spaced", False)
    if unit and lone(first) is not None:
        bound = binder.bind(rest[0])
        if not isinstance(bound, Column) and not (isinstance(bound, Ref) and bound.key.kind in ("estimate", "sum", "scatter", "mean") and bound.key.at is not None and getattr(rest[0], "base", "") != "m"):
            return first if sign > 0 else Apply(tree.start, first.end, "neg", (first,))
    return tree
