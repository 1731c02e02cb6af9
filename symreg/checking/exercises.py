"""A page cut into exercises, each interpreted with its own data."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.checking.data.dataset import Dataset, Values, is_worked, mentions_weights
from symreg.checking.data.search import datasets
from symreg.checking.data.sheets import Sheet, sheet
from symreg.checking.findings import Exercise, Finding, Report, Verdict
from symreg.checking.interpreter import Interpreter
from symreg.checking.judging import givens
from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.names.models import read_model
from symreg.checking.names.variables import variable_letters
from symreg.checking.outcome import Outcome
from symreg.checking.review import doubtful, withdrawn
from symreg.checking.scope import Customs, PageFacts, Scope
from symreg.checking.values.keys import Model, N, Ref, coefficient, in_order, linear
from symreg.checking.values.ledger import Entry, Origin
from symreg.checking.values.trees import unknown_names
from symreg.checking.values.world import World
from symreg.checking.wording import brief
from symreg.reading.page import Cell, Page, Table
from symreg.reading.statements import Passage
from symreg.reading.tree import Name, is_op, lone, numbers

Item = Passage | Sheet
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
        names = frozenset(
            replace(n, accent="").text
            for s in statements
            for tree in s.trees
            for n in tree.walk()
            if isinstance(n, Name)
        )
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
        self.facts = PageFacts(page.source, customs, names, penalised, iterative, logistic, centred, given)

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
            aliases = {alias: name for alias, name in data.aliases.items() if name != "x"} | {"t": "x", "u": "x"}
            coded = tuple((year - origin) / unit for year in years)
            data = replace(
                data, columns=data.columns | {"x": coded}, aliases=aliases, places={"y": data.places.get("y", ())}
            )
        return data

    def _stretches(self) -> Iterator[tuple[list[Item], Dataset | None]]:
        """The items that go with each set of data. New data starts a stretch at a heading just before it."""
        distinct: list[Dataset] = []
        for data in self.found:
            if distinct and data.restates(distinct[-1], self._defines_logs()) and not data.resembles(distinct[-1]):
                continue
            if distinct and data.resembles(distinct[-1]) and self._starts_afresh(data, distinct[-1]):
                distinct.append(data)
            elif not distinct or not data.resembles(distinct[-1]):
                if (
                    distinct
                    and (distinct[-1].guessed or is_years(distinct[-1]))
                    and distinct[-1].columns["y"] == data.columns["y"]
                    and not data.guessed
                ):
                    distinct[-1] = replace(
                        data,
                        start=distinct[-1].start,
                        aliases={a: n for a, n in distinct[-1].aliases.items() if n == "y"} | data.aliases,
                    )
                else:
                    distinct.append(data)
            elif data.terms and not distinct[-1].terms:
                distinct[-1].terms = data.terms
            elif set(data.columns) == set(distinct[-1].columns):
                distinct[-1].aliases = data.aliases | distinct[-1].aliases
        cuts = [0]
        for data in distinct[1:]:
            cut = max(k for k, item in enumerate(self.items) if item.start <= data.start)
            back = cut
            while back > cuts[-1] + 1 and cut - back < 6 and not _claims_a_value(self.items[back - 1]):
                back -= 1
            headings = [k for k in range(back, cut) if _is_heading(self.items[k])]
            cuts.append(max(cuts[-1], headings[0] if headings else cut))
        for k, cut in enumerate(cuts):
            yield self.items[cut : cuts[k + 1] if k + 1 < len(cuts) else None], distinct[k] if distinct else None

    def _starts_afresh(self, data: Dataset, before: Dataset) -> bool:
        """Whether data much like the last is a new problem, and not an excerpt or a copy with a slip in it."""
        size, earlier = len(data.columns["y"]), len(before.columns["y"])
        if set(data.columns) != set(before.columns) or sorted(data.rows) == sorted(before.rows):
            return False
        at = max(k for k, item in enumerate(self.items) if item.start <= data.start)
        holder = self.items[at]
        near = [i for i in self.items[max(at - 4, 0) : at + 1] if isinstance(i, Passage) and i.start > before.start]
        text = " ".join(passage.text for passage in near)
        after = " ".join(item.text for item in self.items[at : at + 4] if isinstance(item, Passage))
        titled = any(vocabulary.EXERCISE.match(passage.text) for passage in near)
        working = isinstance(holder, Sheet) and any(map(is_worked, holder.header))
        if size == earlier:
            return titled and not working
        if vocabulary.REFITTED.search(text) or re.search(rf"\bn ?= ?{size}\b", f"{text} {after}"):
            return True
        if isinstance(holder, Passage) and re.search(r"\d ?\)\W*(?:and )?\(", holder.text):  # prose often quotes points
            return titled and bool(re.search(r"(?i)\b(?:fit|data|regression)\b", text))
        headed = titled or (not working and any(passage.heading for passage in near))
        return headed and not vocabulary.EXCERPT.search(text)

    def _defines_logs(self) -> bool:
        return bool(re.search(r"[A-Za-z]\W{0,3}=\W{0,3}(?:ln|log)", self.page.source.text))

    def report(self) -> Report:
        interpreters: list[Interpreter] = []
        for items, data in self._stretches():
            interpreters.append(self._begin(items, data, interpreters[-1].scope if interpreters else None))
            titled = False
            for k, item in enumerate(items):
                titled |= isinstance(item, Passage) and bool(vocabulary.EXERCISE.match(item.text))
                current = interpreters[-1]
                if isinstance(item, Passage) and _gives_a_new_problem(items[k : k + 8], current, titled, data):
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
            data = self._reconciled(own, self.supplied)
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
            interpreter.keep(_miscopied(own, scope))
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

    def _reconciled(self, own: Dataset | None, supplied: Dataset) -> Dataset:
        """The supplied data, unless the page plainly works on other data; either way, say where they differ."""
        if own is None:
            return supplied
        if set(own.columns) != set(supplied.columns):
            self.differences.append(
                f"The page has {len(own.columns)} columns of data, and the data supplied has {len(supplied.columns)}."
            )
            return own
        rows, wanted = (
            list(zip(*(data.columns[name] for name in own.columns), strict=True)) for data in (own, supplied)
        )
        if sorted(rows) == sorted(wanted):
            return own
        if len(rows) != len(wanted):
            missing = [f"({', '.join(map(brief, row))})" for row in wanted if row not in rows][:5]
            self.differences.append(
                f"The page has {len(rows)} rows of data, and the data supplied has {len(wanted)}"
                + (f"; it lacks {', '.join(missing)}." if missing else ".")
            )
            return own
        source = self.page.source
        for name, column in own.columns.items():
            for k, (value, right) in enumerate(zip(column, supplied.columns[name], strict=True)):
                if value != right and len(self.differences) < 20:
                    at = own.places[name][k].start if own.places.get(name) else own.start
                    self.differences.append(
                        f"On {source.place(source.span(at, at).line)}, {name} in row {k + 1} is {brief(value)}, "
                        f"and the data supplied has {brief(right)}."
                    )
        return (
            replace(own, columns={name: supplied.columns[name] for name in own.columns})
            if own.resembles(supplied) and own.places
            else own
        )


def is_years(data: Dataset) -> bool:
    x = data.columns.get("x", ())
    return (
        len(x) > 2
        and all(1800 < year < 2200 for year in x)
        and len({b - a for a, b in pairwise(x)}) == 1
        and x[0] != x[1]
    )


def _miscopied(own: Dataset, scope: Scope) -> Outcome:
    outcome, origins = Outcome(scope), set()
    for name, nodes in own.places.items():
        for k, (node, value, right) in enumerate(
            zip(nodes, own.columns[name], scope.world.columns[name], strict=False)
        ):
            if value != right:
                outcome.report(
                    node,
                    Verdict.SLIP,
                    f"{name} in row {k + 1} is {brief(right)} in the data supplied, not {brief(value)}",
                    "data",
                    right,
                )
                origins.add(here := Origin(node.start, node.end))
                outcome.entries.append(Entry(value, value, right, frozenset({here}), given=True))
    scope.miscopied = World(own.columns, scope.model, scope.world.derived), frozenset(origins)
    return outcome


def _is_heading(item: Item) -> bool:
    return isinstance(item, Passage) and (item.heading or bool(vocabulary.EXERCISE.match(item.text)))


def _claims_a_value(item: Item) -> bool:
    return isinstance(item, Sheet) or any(len(s.links) > 1 and lone(s.trees[-1]) is not None for s in item.statements)


def _gives_a_new_problem(ahead: Sequence[Item], interpreter: Interpreter, titled: bool, data: Dataset | None) -> bool:
    """Whether the next lines simply state values that contradict the exercise so far."""
    scope = interpreter.scope
    if (
        not (scope.claimed or scope.world.givens)
        or not _claims_a_value(ahead[0])
        or (data and data.start > ahead[0].start)
    ):
        return False
    agree = differ = 0
    other_n = False
    for statement in (s for item in ahead if isinstance(item, Passage) for s in item.statements if len(s.links) > 1):
        value = lone(statement.trees[1])
        if value is None or len(statement.links) > 2:
            break
        head = Binder(scope).bind(statement.trees[0])
        key = (
            givens.key_of(head, scope.world)
            if isinstance(head, Ref) or (is_op(head, "sum") and not unknown_names(head))
            else None
        )
        if key is None or key.kind in ("own", "p", "t", "strength") or not scope.world.knows(head):
            continue
        true = scope.world.evaluate(head)
        stated = [true, *(entry.value for entry in scope.ledger.standing_for(true))]
        close = any(isinstance(each, Fraction) and abs(each - value) * 50 <= abs(each) for each in stated)
        if close and not differ and key != N:
            return False
        agree, differ, other_n = agree + close, differ + (not close), other_n or (key == N and not close)
    if titled and not scope.world.size:
        return differ > 0 and differ >= agree
    return differ > max(agree, 1) and (titled or other_n) and not scope.states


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


def supplied_data(data: Mapping[str, Values]) -> Dataset:
    """The last column is the response."""
    roles = [*(["x"] if len(data) == 2 else (f"x{j}" for j in range(1, len(data)))), "y"]
    aliases = {name.lower(): role for name, role in zip(data, roles, strict=True) if len(name) > 2}
    return Dataset(0, dict(zip(roles, data.values(), strict=True)), aliases)
