"""A page cut into exercises, each interpreted with its own data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.checking.boundaries import Item, gives_a_new_problem, is_years, stretches
from symreg.checking.data.dataset import Dataset, mentions_weights
from symreg.checking.data.search import datasets
from symreg.checking.data.sheets import sheet
from symreg.checking.findings import Exercise, Finding, Report, Verdict
from symreg.checking.interpreter import Interpreter
from symreg.checking.judging import givens
from symreg.checking.names import vocabulary
from symreg.checking.names.models import read_model
from symreg.checking.names.variables import variable_letters
from symreg.checking.review import doubtful, harmless, withdrawn
from symreg.checking.scope import Customs, PageFacts, Scope
from symreg.checking.supplied import miscopied, reconciled
from symreg.checking.values.keys import Model, Ref, coefficient, in_order, linear
from symreg.checking.values.ledger import Entry
from symreg.checking.values.world import World
from symreg.reading.marks import HAT
from symreg.reading.page import Cell, Page, Table
from symreg.reading.statements import Passage
from symreg.reading.tree import Name, is_op, numbers

_LINE_IN_T = re.compile(r"\by\W{0,2}= ?-?[\d.]+(?: ?[-+−] ?[\d.]+ ?t\b| ?t ?[-+−] ?\d)")
CODINGS = ("as they are", "1, 2, 3, …", "0, 1, 2, …", "from the middle year", "in half-years from the middle")


class Reader:
    """One reading of a page, under one set of customs."""

    def __init__(self, page: Page, customs: Customs, supplied: Dataset | None) -> None:
        self.page, self.customs, self.supplied = page, customs, supplied
        self.items: list[Item] = [sheet(item) if isinstance(item, Table) else item for item in page.items]
        text = page.source.text
        cells = (cell for item in page.items if isinstance(item, Table) for row in item.rows for cell in row)
        holders: list[Cell | Passage] = [*cells, *(item for item in self.items if isinstance(item, Passage))]
        statements = [s for holder in holders for s in holder.statements]
        written = [n for s in statements for tree in s.trees for n in tree.walk() if isinstance(n, Name)]
        names = frozenset(replace(n, accent="").text for n in written)
        hatted = any(n.base == "β" and n.accent == HAT for n in written)
        several = any({f"{b}_0", f"{b}_2"} <= names for b in "βb") or bool(
            re.search("(?i)multiple (?:linear )?regr|dummy", text)
        )
        self.found = (
            []
            if customs.without_data
            else [self._adjusted(data) for data in datasets(self.items, mentions_weights(text), several)]
        )
        self.differences: list[str] = []
        responses = {value for data in (supplied, *self.found) if data for value in data.columns["y"]}
        odds = any(
            is_op(n, "exp", "sigmoid", "ln", "log") or getattr(n, "base", "") in ("e", "σ", "logit")
            for s in statements
            for t in s.trees
            for n in t.walk()
        )
        # A page may name these models in passing, so each needs a second sign.
        logistic = bool(vocabulary.LOGISTIC.search(text)) and (responses <= {0, 1} if responses else odds)
        penalised = bool({"λ", "λ_1", "λ_2"} & names or ("α" in names and vocabulary.PENALISED.search(text)))
        iterative, centred = (bool(pattern.search(text)) for pattern in (vocabulary.ITERATIVE, vocabulary.CENTRED))
        given = frozenset(
            n for data in self.found for nodes in data.places.values() for node in nodes for n in numbers(node)
        )
        self.confirmed = self.suspicion = self.withdrawn = self.other_n = 0
        self.facts = PageFacts(page.source, customs, names, penalised, iterative, logistic, centred, given, hatted)

    def _adjusted(self, data: Dataset) -> Dataset:
        if self.customs.swapped and data.guessed:
            names = list(data.columns)
            moved = dict(zip(names, [names[-1], *names[:-1]], strict=True))
            columns = {name: data.columns[old] for name in names for old in names if moved[old] == name}
            aliases = {alias: moved[old] for alias, old in data.aliases.items()}
            data = replace(
                data, columns=columns, aliases=aliases, places={moved[old]: nodes for old, nodes in data.places.items()}
            )
        if self.customs.coding and is_years(data):
            years = data.columns["x"]
            step, middle = years[1] - years[0], sum(years, Fraction(0)) / len(years)
            origin, unit = [(years[0] - step, step), (years[0], step), (middle, step), (middle, step / 2)][
                self.customs.coding - 1
            ]
            aliases = {alias: name for alias, name in data.aliases.items() if name != "x"} | {"u": "x"}
            aliases |= {} if re.search(r"\b[A-Za-z] ?= ?\(?t ?[-−–]", self.page.source.text) else {"t": "x"}
            coded = tuple((year - origin) / unit for year in years)
            data = replace(
                data, columns=data.columns | {"x": coded}, aliases=aliases, places={"y": data.places.get("y", ())}
            )
        return data

    def report(self) -> Report:
        interpreters: list[Interpreter] = []
        for items, data in stretches(self.items, self.found, self.page.source.text):
            interpreters.append(self._begin(items, data, interpreters[-1].scope if interpreters else None))
            titled = False
            for k, item in enumerate(items):
                titled |= isinstance(item, Passage) and bool(vocabulary.EXERCISE.match(item.text))
                current = interpreters[-1]
                if isinstance(item, Passage) and gives_a_new_problem(items[k : k + 8], current.scope, titled, data):
                    interpreters.append(current := self._begin(items[k:], None, current.scope, use_supplied=False))
                count = len(current.findings)
                current.read(item)
                titled &= len(current.findings) == count
        findings = [finding for interpreter in interpreters for finding in interpreter.findings]
        notes = [
            note for each in interpreters for note in (*each.scope.notes, *filter(None, [_impossible(each.scope)]))
        ]
        if sum(item.broken for item in self.items if isinstance(item, Passage)) > 1:
            changes = withdrawn(
                findings, (f for f in findings if f.verdict is Verdict.SLIP), "the page's layout is broken"
            )
            notes.append(
                "Fractions seem to have been torn apart when this page was copied, so nothing on it is called a slip."
            )
        else:
            doubts = [
                slip
                for each in interpreters
                for slip in doubtful(each.misfits, len(each.confirmed), bool(_impossible(each.scope)))
            ]
            changes = withdrawn(findings, doubts, "too little else on the page confirms that reading")
            misread = [slip for each in interpreters for slip in harmless(each.formulas, each.findings)]
            changes |= withdrawn(findings, misread, "the values after it are right")
        findings = [changes.get(finding, finding) for finding in findings]
        exercises = tuple(exercise_of(each.scope, changes) for each in interpreters if each.findings)
        self.confirmed = sum(len(each.confirmed) for each in interpreters)
        self.suspicion = sum(len(each.misfits) for each in interpreters)
        self.other_n = any(misfit.finding.label == "n" for each in interpreters for misfit in each.misfits)
        self.withdrawn = len({finding.line for finding in changes if finding.verdict is Verdict.SLIP})
        ordered = tuple(sorted(dict.fromkeys(findings), key=lambda finding: finding.span))
        return Report(self.page.source, ordered, exercises, tuple(dict.fromkeys(notes)), tuple(self.differences))

    def _begin(
        self, items: Sequence[Item], data: Dataset | None, before: Scope | None, use_supplied: bool = True
    ) -> Interpreter:
        own = data
        if self.supplied and use_supplied:
            data = reconciled(own, self.supplied, self.page.source, self.differences)
        columns = data.columns if data else {}
        scope = Scope(
            self.facts, items[0].start if items else 0, data, World(columns, self._usual_model(data, items), {})
        )
        scope.aliases = dict(data.aliases) if data else {}
        statements = [s for item in items if isinstance(item, Passage) for s in item.statements if len(s.links) > 1]
        if (
            len(scope.model.predictors) == 1
            and not any(len(alias) == 1 and alias not in "xX" for alias in scope.aliases)
            and not self.facts.logistic
            and not ({"x", "y"} <= {n[:1].lower() for n in self.facts.names if n[1:2] in ("", "_")} and data)
        ):
            scope.aliases |= variable_letters(statements, self.page.source.text)
        if not data and {"y", "Y"} & self.facts.names:
            scope.aliases.pop("f", None)  # beside y it is a frequency
        if data and "x" in data.columns and not is_years(data) and self.facts.says(_LINE_IN_T):
            scope.aliases.setdefault("t", "x")
        scope.order = data.terms if data else ()
        scope.ledger.record(
            Entry(value, value, value, given=True) for column in columns.values() for value in column[:200]
        )
        if self.facts.logistic:
            scope.states.append({})
        next(
            (s for s in statements if read_model(s, scope) and (scope.letters or scope.names)), None
        )  # letters may be used before they are explained
        if before and not scope.letters and len(before.model.terms) == len(scope.model.terms):
            scope.letters = {
                letter: (scope.model, scope.model.terms[model.terms.index(term)])
                for letter, (model, term) in before.letters.items()
                if len(model.terms) == len(scope.model.terms)
            }
        interpreter = Interpreter(scope)
        if own and data and own.columns != data.columns and data is not own:
            interpreter.keep(miscopied(own, scope))
        return interpreter

    def _usual_model(self, data: Dataset | None, items: Sequence[Item]) -> Model:
        text = " ".join(item.text for item in items if isinstance(item, Passage))
        predictors = [name for name in data.columns if name[0] == "x"] if data else ["x"]
        weighted = [j for j in range(1, 10) if {f"x_{j}", f"w_{j}"} <= self.facts.names]
        if not data and self.facts.iterative and weighted[1:]:  # one example, with a weight for each feature
            predictors = [f"x{j}" for j in weighted]
        terms = [(), *((name,) for name in predictors)]
        if predictors == ["x"] and vocabulary.QUADRATIC.search(text) and "straight" not in text:
            terms.append(("x", "x"))
        if vocabulary.NO_INTERCEPT.search(text) and not {"β_0", "b_0", "θ_0", "w_0"} & self.facts.names:
            terms.remove(())
        weights = "w" if data and "w" in data.columns else ""
        return Model(
            "y", in_order(data.terms if data and data.terms else terms), logistic=self.facts.logistic, weights=weights
        )


def _impossible(scope: Scope) -> str | None:
    return None if scope.world.size else givens.impossibility(scope.world)


def exercise_of(scope: Scope, changes: Mapping[Finding, Finding]) -> Exercise:
    world, line = scope.world, linear("y", "x")
    keys = [coefficient(line, term) for term in line.terms]
    fitted = line in (scope.model, *scope.models) or bool(scope.claimed_line)
    true = (
        (world.value(keys[0]), world.value(keys[1]))
        if fitted and all(world.knows(Ref(0, 0, key)) for key in keys)
        else None
    )
    claimed = (scope.claimed_line[()], scope.claimed_line["x",]) if len(scope.claimed_line) == 2 else None
    answers = tuple(replace(a, finding=changes.get(a.finding, a.finding)) for a in scope.answers.values())
    data = {name: column for name, column in scope.data.columns.items() if name != "w"} if scope.data else {}
    return Exercise(
        scope.page.source.span(scope.start, scope.start).line,
        data,
        answers,
        true and (Fraction(true[0]), Fraction(true[1])),
        claimed,
    )
