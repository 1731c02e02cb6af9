"""What kind of claim a statement makes, under one choice of meanings for its names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.checking.claims.iteration import judge_update
from symreg.checking.findings import Verdict
from symreg.checking.judging import equations
from symreg.checking.judging.givens import key_of
from symreg.checking.judging.scalars import judge_value
from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.keys import STRENGTH, Column, Key, Ref, label, linear
from symreg.checking.values.ledger import CLEAN, could_be
from symreg.checking.values.trees import (
    estimates_in,
    free_columns,
    is_numeric,
    is_objective,
    minus,
    ref,
    unknown_names,
)
from symreg.reading.marks import HAT
from symreg.reading.readings import readings
from symreg.reading.spell import spell
from symreg.reading.statements import Link, Statement
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone, numbers, signed

_INTERPRETED = re.compile(r"\W*(?:would|means?|indicates?|implies|signifies|corresponds|represents|when|if)\b")
_OPTIONS = re.compile(r"\b[A-Da-d]\) ([^=\n]{1,12}=)[^=\n]+?(?:\W+[B-Eb-e]\) \1[^=\n]+?){2,}$", re.MULTILINE)
_TOPS = {"mse": "sse", "s": "sse", "t": "estimate", "f": "msr"}


class Claim:
    def __init__(self, statement: Statement, binder: Binder) -> None:
        self.statement, self.binder, self.scope = statement, binder, binder.scope
        clause = re.split(r"[.;!?]\s|\b(?:so|then|but|hence|thus)\b", statement.shared + statement.lead)[-1]
        self.strict = not vocabulary.UNASSERTED.search(clause)
        self.strict &= not vocabulary.QUALIFIED.search(statement.lead) or bool(
            re.search(r"(?i)predicted\W*$", statement.lead)
        )
        self.strict &= not (lone(statement.trees[-1]) in (0, 1, -1) and _INTERPRETED.match(statement.trail))
        self.strict &= len(statement.links) > 2 or not _is_an_option(statement, self.scope.page.source.text)
        binder.matrices = any(map(_has_matrices, statement.trees)) or self._is_coefficient_vector()
        binder.divisor = _divisor(statement.lead, self.scope)
        self.named: set[tuple[Key, str]] = set()  # the coefficient that the first side is, if any, with its letter
        self.sides = [self._side(link) for link in statement.links]
        if len(self.sides) > 2 and lone(self.sides[-1].tree):  # bars in plain text are read as brackets
            self.sides = [replace(side, tree=_as_determinant(side.tree)) for side in self.sides]
        # The sign may be a bullet, or the rest of a formula whose start could not be read.
        binder.unsure |= is_op(first := statement.trees[0], "neg") and not numbers(first) and len(first.walk()) < 6
        self.repair = ""
        if len(self.sides) > 1 and not is_numeric(self.sides[0].tree):
            self._reread_head()
        self.head = spell(statement.trees[0]).replace(HAT, "")

    def _side(self, link: Link) -> Side:
        def others() -> Iterator[tuple[Node, Node, str]]:
            if link.untagged is not None:
                yield self.binder.bind(link.untagged), link.untagged, ""
            if sum(1 for _ in link.tree.walk()) < 400:
                for reading in readings(link.tree):
                    if "after Σ" not in reading.repair or not _lacks_its_n(link.tree, self.binder):
                        yield self.binder.bind(reading.tree), reading.tree, reading.repair

        tree = (
            _without_unit(link.tree, self.binder) if link is self.statement.links[-1] and link.relation else link.tree
        )
        self.binder.whole = tree
        self.binder.inside = link is not self.statement.links[0]
        return Side(_without_inverses(self._bound(tree)), tree, link.relation, others)

    def _bound(self, tree: Node) -> Node:
        """The checker has one symbol for β̂ and β, so a formula that sets one against the other would read as 0."""
        binder, head = self.binder, self.statement.trees[0]
        binder.lettered = set()
        bound = binder.bind(tree)
        if isinstance(bare(tree), Name):
            self.named = binder.lettered if tree is head else self.named
            return bound
        lettered = binder.lettered | self.named
        if len(lettered) > len(dict(lettered)):
            return Apply(
                tree.start, tree.end, "unread", detail="it has two letters for what was read as one coefficient"
            )
        return bound

    def _reread_head(self) -> None:
        """On the left, Σ(x − x̄)2 has lost its superscript, and the slash of 1/nΣx² may reach over the sum."""
        head = self.sides[0]
        squared = any(n.text == "2" for n in numbers(head.raw))
        for tree, raw, repair in head.others() if squared or any(is_op(n, "div") for n in head.raw.walk()) else ():
            if squared and repair == "a superscript is lost" and self.binder.pick("head", 2) == 0:
                self.sides[0], self.repair = replace(head, tree=tree), f"{repair}; read as {spell(raw)}"
                return
            if not repair and self.binder.pick(f"head as {spell(raw)}", 2):
                self.sides[0] = replace(head, tree=tree, raw=raw)
                return

    def _is_coefficient_vector(self) -> bool:
        head = bare(self.statement.trees[0])
        return (
            isinstance(head, Name)
            and head.base in "βθwb"
            and not head.subscript[:1].isdigit()
            and is_op(bare(self.statement.trees[-1]), "tuple")
        )

    def name_of(self, side: Side) -> str:
        tree = bare(side.tree)
        if isinstance(tree, Ref) and tree.key.kind != "own":
            return label(tree.key)
        key = key_of(tree, self.scope.world) if is_op(tree, "sum") and not numbers(tree)[1:] else None
        text = spell(side.raw)
        return (
            label(key)
            if key and key.kind in ("sum", "scatter") and not self.scope.world.derived
            else text
            if (len(text) < 30 and not estimates_in(tree)[1:]) or isinstance(side.raw, Name)
            else ""
        )

    def value(self, target: Node, name: str, sides: Sequence[Side]) -> Outcome:
        scope = self.scope
        if isinstance(target, Ref) and target.key == STRENGTH and (strength := lone(sides[-1].tree)) is not None:
            return Outcome(scope, effects=[lambda: set_strength(strength, scope)])
        if (
            getattr(target, "key", None) == Key("p", scope.model)
            and not scope.world.size
            and lone(sides[-1].tree) in range(2, 13)
            and len(scope.model.terms) == 2
        ):
            return self._count_of_predictors(int(lone(sides[-1].tree) or 0))
        if isinstance(target, Ref) and target.key.kind == "point":
            outcome, at = self.arithmetic(sides), lone(sides[-1].tree)
            return outcome if at is None else outcome.absorb(self.point(target.key.at, at))
        if (
            isinstance(target, Ref)
            and target.key.kind == "estimate"
            and scope.states
            and all(is_numeric(s.tree) or estimates_in(s.tree) or unknown_names(s.tree) for s in sides)
        ):
            return judge_update(self, target, sides)
        if vocabulary.REVISED.search(self.statement.lead) and not scope.states:
            if (key := key_of(target, scope.world)) in scope.world.givens and len(sides) > 1:
                scope.world.reset({each: value for each, value in scope.world.givens.items() if each != key})
            self.binder.unsure |= "correct" not in self.statement.lead.lower()
        self.binder.unsure |= is_op(bare(target), "ln", "log10") and bool(estimates_in(target))  # a curve's constant
        if scope.page.penalised and estimates_in(target):  # one pass does not reach the solution
            self.binder.unsure |= scope.page.says("(?i)coordinate descent")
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
        return Outcome(
            scope, effects=[lambda: scope.adopt(linear("y", *(f"x{j + 1}" for j in range(count))))] * (count > 1)
        )

    def _names_another(self, key: Key, sides: Sequence[Side], outcome: Outcome) -> bool:
        """A settled quantity that is worked out anew, to another value or under another letter, is likelier another."""
        scope, letter = self.scope, self.head[:1]
        worked_out = len(sides) > 1 and lone(sides[-1].tree) is not None
        if not outcome.misfit:
            outcome.effects.append(
                lambda: scope.spelled.setdefault(key, letter) if lone(sides[-1].tree) is not None else None
            )
            outcome.effects.append(
                lambda: scope.confirmed.add(key) if worked_out and not outcome.count(Verdict.SLIP) else None
            )
            return False
        renamed = (
            key.kind == "estimate"
            and scope.spelled.get(key, letter) != letter
            and letter in "bβBθw"
            and self.head[1:2] in "₀₁₂₃"
        )
        return (
            renamed
            or (worked_out and key in scope.confirmed)
            or (
                scope.special
                and (key.model is not None or len(sides) == 1)
                and not (scope.world.size or scope.penalised)
            )
        )

    def _starts_as_its_formula(self, target: Node, sides: Sequence[Side]) -> bool:
        """A plain ratio whose top is the top of the quantity's formula, as in s² = SSE/5, shows what the name means."""
        scope = self.scope
        first = next((bare(arguments(bare(side.tree), "sqrt")[0]) for side in sides if is_numeric(side.tree)), None)
        if isinstance(target, Apply) and target.op == "t_quantile":
            return (
                bool(scope.levels) and scope.world.knows(target) and len(self.binder.choices) <= 1 and self.head != "t"
            )
        if (
            isinstance(target, Ref)
            and target.key.kind in ("p_value", "p_f")
            and (p := lone(sides[-1].tree)) is not None
        ):
            tested = any(key.kind in ("t", "f") for key in scope.claimed)
            return (
                tested
                and 0 < p < 1
                and p * 10000 not in (1, 5, 10, 50, 100, 200, 250, 500, 1000)
                and not scope.hypotheses
            )
        if (
            not isinstance(target, Ref)
            or target.key.kind not in _TOPS
            or not isinstance(first, Apply)
            or first.op not in ("div", "frac")
        ):
            return False
        top, key = signed(first.args[0])[1], target.key._replace(kind=_TOPS[target.key.kind])
        if key.kind == "msr" and isinstance(top, Apply) and top.op in ("div", "frac"):
            top, key = top.args[0], key._replace(kind="ssr")
        if (
            scope.page.penalised
            or not isinstance(top, Number)
            or top.significant < 2
            or not scope.world.knows(ref(key))
        ):
            return False
        return any(could_be(top, option.value) for option in scope.appraiser().appraise(ref(key)).options)

    def _keep_formula(self, outcome: Outcome, target: Node, formula: Node) -> None:
        scope = self.scope
        name = bare(arguments(self.statement.trees[0], "beside")[0])
        if isinstance(name, Name) and re.fullmatch(vocabulary.LOSS_NAMES, name.base) and is_objective(formula):
            outcome.effects.append(lambda: setattr(scope, "objective", formula))
        elif not outcome.count(Verdict.CARRIED) and estimates_in(minus(target, formula)):
            outcome.effects.append(lambda: equations.keep_symbolic(minus(target, formula), CLEAN, scope))

    def arithmetic(self, sides: Sequence[Side]) -> Outcome:
        """A chain that names no known quantity."""
        readable = [side for side in sides if not isinstance(bare(side.tree), Name)]
        if not any(numbers(side.tree) for side in readable) and not any(
            is_op(side.tree, "unread") for side in readable
        ):
            return Outcome(self.scope)
        if (
            len(readable) > 1
            and (first_value := lone(readable[0].tree)) is not None
            and (second := lone(readable[1].tree)) is not None
        ):
            readable = readable[
                abs(first_value - second) * 10 > abs(second) :
            ]  # "at 5% = 3.23" and "2020 = 0" are labels
        if len(readable) < 2 or all(lone(side.tree) is not None and not k for k, side in enumerate(readable)):
            return Outcome(self.scope)
        first = next(
            (
                k
                for k, side in enumerate(readable)
                if not is_numeric(side.tree) and not unknown_names(side.tree) and not is_op(side.tree, "unread")
            ),
            None,
        )
        # After a side that could not be read, a formula may be misread too.
        unread = is_op(self.sides[0].tree, "unread")
        strict = self.strict and (first is None or not unread)
        if unread and first == 1 and len(readable) == 2:  # there is nothing to compare it with
            return judge_value(None, "", readable[:1], self.scope, self.head, strict)
        if first == 0:
            return judge_value(readable[0].tree, "", readable[1:], self.scope, self.head, strict)
        return judge_value(None, "", readable, self.scope, self.head, strict)

    def point(self, name: str, value: Fraction) -> Outcome:
        scope = self.scope

        def keep() -> None:
            last = scope.points[-1] if scope.points and name not in scope.points[-1] else {}
            scope.points.append({**last, name: value})
            scope.pointed = self.statement.end

        return Outcome(scope, effects=[keep] if name != scope.model.response or scope.page.iterative else [])


def set_strength(strength: Fraction, scope: Scope) -> None:
    scope.strength = strength
    if penalty := scope.model.penalty or (scope.penalised and scope.penalised.penalty):
        scope.adopt(
            scope.model._replace(penalty=penalty._replace(strength=strength)) if not scope.states else scope.model
        )


def _divisor(lead: str, scope: Scope) -> str:
    """The word that says whether to divide by n or n − 1. In a title it binds only an author who has kept to it."""
    found = re.search(r"\b(sample|population)(?: [a-z]+){0,2}(:?)\W*$", lead[-50:].lower())
    kept_to = any(key.kind in ("covariance", "sd") for key in scope.claimed)
    return found[1] if found and (not found[2] or kept_to) else ""


def _is_an_option(statement: Statement, text: str) -> bool:
    """One of three or more lettered answers to the same question, of which most are meant to be wrong."""
    start = max(0, statement.start - 300)
    around = text[start : statement.end + 300]
    return any(block.start() <= statement.start - start < block.end() for block in _OPTIONS.finditer(around))


def _lacks_its_n(tree: Node, binder: Binder) -> bool:
    """Σxy − x̄ȳ would be right as Σ(xy − x̄ȳ), but it makes sense as it stands and is the commonest of mistakes."""
    of_products = any(is_op(node, "sum") and not isinstance(arguments(node, "sum")[0], Name) for node in tree.walk())
    return of_products and not free_columns(binder.bind(tree))


def _without_inverses(tree: Node) -> Node:
    """ln A, where A is e to the intercept, is the intercept."""
    inner = bare(arguments(tree, "ln")[0])
    return arguments(inner, "exp")[0] if is_op(tree, "ln") and is_op(inner, "exp") else tree


def _as_determinant(tree: Node) -> Node:
    square = isinstance(tree, Apply) and tree.op == "matrix" and len(tree.args) == int(tree.detail) ** 2 > 1
    return apply("det", tree) if square else tree


def _has_matrices(tree: Node) -> bool:
    for node in tree.walk():
        primed = is_op(node, "transpose") and re.fullmatch(r"[A-WZfg]ᵀ+", spell(node)) and spell(node)[0] not in "AH"
        if is_op(node, "matrix", "transpose", "norm", "det", "adj", "inv") and not primed:
            return True
        if isinstance(node, Apply) and node.op == "beside":
            names = [part.base for part in node.args if isinstance(part, Name) and not part.subscript]
            solved = any(isinstance(part, Name) and part.text == f"x{HAT}" for part in node.args)  # Ax̂
            if any((a == "X" and b in "βθw") or (solved and a + b == "Ax") for a, b in pairwise(names)):
                return True
    return False


def _without_unit(tree: Node, binder: Binder) -> Node:
    """`3.2 cm` is the number."""
    sign, inner = signed(tree)
    first, *rest = arguments(arguments(inner, "div")[0], "beside")
    unit = (
        rest
        and all(
            isinstance(bare(arguments(part, "pow")[0]), Name)
            and all(lone(e) in (2, 3, -1, -2) for e in arguments(part, "pow")[1:])
            for part in rest
        )
        and getattr(arguments(rest[0], "pow")[0], "spaced", False)
    )
    if unit and lone(first) is not None:
        bound = binder.bind(rest[0])
        if not isinstance(bound, Column) and not (
            isinstance(bound, Ref)
            and bound.key.kind in ("estimate", "sum", "scatter", "mean")
            and (len(rest) == 1 or any(isinstance(binder.bind(part), Column) for part in rest))
            and getattr(rest[0], "base", "") != "m"
        ):
            return first if sign > 0 else Apply(tree.start, first.end, "neg", (first,))
    return tree
