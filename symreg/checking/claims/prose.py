"""What sentences claim: results repeated in words, comparisons, and the decision of a test."""

import operator
import re
from dataclasses import replace
from fractions import Fraction

from symreg.checking.findings import Verdict
from symreg.checking.judging import blame
from symreg.checking.judging.scalars import judge_value
from symreg.checking.names import senses, vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.outcome import Outcome, Side
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided, rounds, same
from symreg.checking.values.keys import N, linear, statistic
from symreg.checking.values.ledger import CLEAN, Entry, could_be
from symreg.checking.values.trees import is_numeric, ref, unknown_names
from symreg.checking.wording import shown, the
from symreg.reading.spell import spell
from symreg.reading.statements import Link, Passage, Statement
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone, numbers, rewrite, signed

COMPARISONS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
_LEVEL = re.compile(r"(\d\d?(?:[.,]\d)?) ?(?:%|percent)(?! of)")
_REFERENCE = re.compile(
    r"(?i)(?:step|section|figure|fig\.|table|chapter|example|exercise|problem|question|equation|eq\.|part|page|unit)\s*\(?$"
)
_COUNTS = re.compile(
    r"\b([kp])\W{1,3}(?:is |be )?(?:the )?(?:number|count) of (?:(param|coeff)|indep|predict|explan|regressor|feature)"
)
_NESTED = re.compile(r"(?i)\b(?:reduced|(?:un)?restricted|nested) model")
_LETTERED = re.compile(r"\b([Ss]lope|[Ii]ntercept)(?: \(?([abcm])\)?(?= is\b| ?=)| is ([abcm]) ?=)")
_TESTING = re.compile(r"(?i)\bcrit|degrees of freedom|\bd\.?f\b|[tF]\W.{0,12}table")
_FORESEES = re.compile(rf"{vocabulary.PREDICTS.pattern}|\b(?:would|will|should|reaches)\b", re.IGNORECASE)
_DESCRIBED = re.compile(
    r"(?P<of>\b[xyXY])\W{1,4}(?:has|have|had|with) (?:an? )?(?:mean|average) (?:of )?(?P<mean>\d{1,9}(?:\.\d{1,9})?)"
    r"(?: \w+)?,? and (?:an? )?(?:SD|sd|standard deviation) (?:of )?(?P<sd>\d{1,9}(?:\.\d{1,9})?)(?![,/]?\d)"
)
_STATED = re.compile(r"(?:(?<!\d):|[=≈]|\b(?:is|to|about|of|get|gives))\s*[$€£]?$")
_KEEPS = re.compile(r"(?i)(?:\bnot|n't|\bcannot|\bfails? to|\bfailed to) (?:be )?reject")
_REJECTS = re.compile(r"(?i)\breject(?:s|ed)?\b")
_RULE = re.compile(r"(?i)\b(?:if|when|whenever|unless|rule|region|would|whether|otherwise|or)\b|\?")


def read_settings(passage: Passage, scope: Scope) -> None:
    """Note the confidence levels and the numbers that a sentence mentions."""
    text = passage.text
    if "%" in text or "percent" in text:
        for match in _LEVEL.finditer(text):
            value = Fraction(match[1].replace(",", ".")) / 100
            around = text[max(0, match.start() - 40) : match.end() + 40]
            if value in (Fraction(k, 100) for k in (1, 2, 5, 10, 80, 90, 95, 98, 99)) and not re.search(
                r"varia|explain", around
            ):
                scope.levels.append(max(value, 1 - value))
    if level := re.search(
        r"(?i)(0?\.\d\d?) (?:significance|level)|(?:significance|level)(?: level)? (?:of |is )?(0?\.\d\d?)\b", text
    ):
        value = Fraction(level[1] or level[2])
        scope.levels.append(max(value, 1 - value))
    if (count := vocabulary.PREDICTOR_COUNT.search(text)) and not (scope.world.size or scope.letters or scope.claimed):
        word = count[1].lower()
        scope.adopt(
            linear(
                "y", *(f"x{j + 1}" for j in range(int(word) if word.isdigit() else vocabulary.NUMBER_WORDS.index(word)))
            )
        )
    if (size := vocabulary.SAMPLE_SIZE.search(text)) and not scope.world.knows(ref(N)) and not scope.claimed:
        scope.world.give(N, Fraction(size[1]))
    if scope.page.iterative and (rate := vocabulary.RATE.search(text)):
        scope.rate = Fraction(rate[1])
    for described in _DESCRIBED.finditer(text) if not scope.world.size else ():
        for kind in ("mean", "sd"):
            if not scope.world.knows(ref(key := statistic(kind, described["of"].lower()))):
                scope.world.give(key, Fraction(described[kind]))
    scope.special |= bool(_NESTED.search(text))
    for lettered in _LETTERED.finditer(text) if scope.model.is_line and () in scope.model.terms else ():
        term = scope.model.terms[lettered[1].lower() != "intercept"]
        scope.letters.setdefault(lettered[2] or lettered[3], (scope.model._replace(penalty=None), term))
    if counted := _COUNTS.search(text):
        scope.names[counted[1]] = senses.trees_for("parameters" if counted[2] else "predictors", scope)[0]
    scope.mentioned.extend(
        Fraction(k) for k, word in enumerate(vocabulary.NUMBER_WORDS) if k > 1 and f" {word} " in text
    )


def restatement(statement: Statement, scope: Scope) -> Outcome:
    """A number in a sentence that repeats an earlier result shares its verdict. Other numbers claim nothing."""
    outcome = Outcome(scope)
    for tree in arguments(bare(statement.trees[0]), "tuple"):
        number = signed(arguments(tree, "pm")[0] if len(arguments(tree, "pm")) == 1 else tree)[1]
        if not isinstance(number, Number) or _REFERENCE.search(statement.lead):
            continue
        scope.mentioned.append(lone(tree) or Fraction(0))
        stated = number.significant > 1 and (number.percent or _STATED.search(statement.lead))
        if not (number.decimal or number.significant > 2 or stated) or (
            number.percent and number.value in scope.levels
        ):
            continue
        entries = [
            entry for entry in scope.ledger.sources(number) if not entry.given and isinstance(entry.true, Fraction)
        ]
        entries = (
            [e for e in entries if e.label or e.origins or (number.decimal and e.written)]
            if scope.claimed or scope.ledger.version
            else []
        )
        right = next((entry for entry in entries if rounds(number.value, number, abs(entry.true))), None)
        if entry := right or next(iter(entries), None):
            if entry.origins and not right:
                outcome.carried(tree, entry.origins, entry.label, entry.true)
            else:
                verdict = Verdict.CORRECT if same(abs(entry.true), number.value) else Verdict.ROUNDED
                outcome.report(
                    tree,
                    verdict,
                    f"it repeats {the(entry.label)}, which is {shown(entry.true)}",
                    entry.label,
                    entry.true,
                )
        elif (tabled := table_entry(number, scope)).findings:
            outcome.absorb(tabled)
        elif number.decimal and scope.claimed and _FORESEES.search(statement.lead[-60:]):
            outcome.absorb(_prediction(tree, number, scope))
        elif scope.world.size and _STATED.search(statement.lead) and (usual := _usual_value(number, scope)):
            outcome.report(
                tree,
                Verdict.CORRECT if abs(usual[1]) == number.value else Verdict.ROUNDED,
                f"this is {the(usual[0])}, {shown(usual[1])}",
                *usual,
            )
        else:
            scope.doubt([number.value], tree if _STATED.search(statement.lead) else None)
    return outcome


def table_entry(number: Node, scope: Scope) -> Outcome:
    """Tables are quoted in any words. Three digits of the right entry are no accident."""
    outcome = Outcome(scope)
    if not (isinstance(number, Number) and number.decimal and number.significant > 2 and scope.page.says(_TESTING)):
        return outcome
    trees = (tree for letter in "tf" for tree in senses.critical_values(letter, scope) if scope.world.knows(tree))
    if true := next((value for value in map(scope.world.evaluate, trees) if rounds(number.value, number, value)), None):
        outcome.report(number, Verdict.ROUNDED, f"this is the critical value, {shown(true)}", "critical value", true)
        outcome.entries.append(Entry(number.value, true, true, label="critical value"))
    return outcome


def _usual_value(number: Number, scope: Scope) -> tuple[str, Fraction] | None:
    return next(((name, value) for name, value in blame.usual_values(scope) if could_be(number, value)), None)


def _prediction(tree: Node, number: Number, scope: Scope) -> Outcome:
    """A prediction given only in words, at one of the values of x that the page has named."""
    for point in list(senses.points(scope))[:8]:
        target = senses.prediction(scope.model, point, scope)
        if scope.world.knows(target):
            name = "prediction at " + ", ".join(f"{name} = {shown(value)}" for name, value in point.items())
            outcome = judge_value(target, name, [Side.of(tree)], scope)
            if not outcome.misfit:
                return outcome
    outcome = Outcome(scope)
    if re.search(
        r"(?i)(?:\bis|\bbe|about|approximately|roughly|around|of|[:=≈])\s*[$€£]?$",
        scope.page.source.text[max(0, tree.start - 20) : tree.start].rstrip("*$"),
    ):
        outcome.unchecked(tree, "it is not clear what this number is the value of")
    return outcome


def comparison(left: Node, relation: str, right: Node, statement: Statement, binder: Binder) -> Outcome:
    """An inequality between two values. One between symbols is a rule or a hypothesis more often than a claim."""
    scope, outcome = binder.scope, Outcome(binder.scope)
    trees = [binder.bind(side) for side in (left, right)]
    if any(map(unknown_names, trees)) or not any(numbers(tree) for tree in trees) or _RULE.search(statement.lead):
        return outcome
    appraiser = scope.appraiser()
    try:
        a, b = (appraiser.appraise(tree) for tree in trees)
        holds, true = (COMPARISONS[relation](x.value, y.value) for x, y in ((a.printed, b.printed), (a.true, b.true)))
    except (Undecided, TypeError):
        return outcome
    whole = Number(left.start, right.end, Fraction(0), text=f"{spell(left)} {relation} {spell(right)}")
    origins = CLEAN.union(
        *(
            w.true.origins
            for w, tree in zip((a, b), trees, strict=True)
            if is_numeric(tree) and not same(w.true.value, w.printed.value)
        )
    )
    if holds and (origins or not true) and (origins := origins or a.printed.origins | b.printed.origins):
        outcome.carried(whole, origins, "comparison")
    elif holds or (true and not all(map(is_numeric, trees))):
        outcome.report(whole, Verdict.CORRECT, "the comparison holds", "comparison")
    elif (
        all(map(is_numeric, trees))
        and not re.search(r"(?i)\bnot\b|\bis\s*$|whether|false", statement.lead)
        and not statement.trail.lstrip().startswith(("?", "is "))
    ):
        outcome.report(
            whole,
            Verdict.SLIP,
            f"{spell(left)} is not {'less' if relation in '<≤' else 'greater'} than {spell(right)}",
            "comparison",
        )
    else:
        outcome.misfit = True
    return outcome


def decision(passage: Passage, scope: Scope) -> Outcome:
    """Reject or keep the hypothesis that the slope is 0, judged when every usual reading of the test agrees."""
    outcome, text = Outcome(scope), passage.text
    match = _KEEPS.search(text) or _REJECTS.search(text)
    if not match or _RULE.search(text) or not any(key.kind in ("t", "f", "p_value") for key in scope.claimed):
        return outcome
    if not scope.model.is_line or any(scope.hypotheses) or any(key.kind == "t" and not key.at for key in scope.claimed):
        return outcome
    statistic = apply("abs", senses.trees_for("t", scope)[0])
    criticals = list(senses.critical_values("t", scope))
    if not scope.world.knows(statistic) or not all(map(scope.world.knows, criticals)):
        return outcome
    worth, limits = scope.appraiser().appraise(statistic), [scope.world.evaluate(tree) for tree in criticals]
    rejects = match.re is _REJECTS
    found = re.compile(r"(?i)reject\w*").search(scope.page.source.text, passage.start, passage.end)
    at = Number(
        found.start() if found else passage.start, found.end() if found else passage.end, Fraction(0), text=match[0]
    )
    true = {worth.true.value > limit for limit in limits}
    if true == {rejects}:
        outcome.report(at, Verdict.CORRECT, f"the decision is right: |t| is {shown(worth.true.value)}", "decision")
    elif rejects in true:
        outcome.unchecked(at, "the decision depends on the level and on whether the test is one-sided", "decision")
    elif behind := [o for o in worth.faithful if o.origins and any((o.value > limit) == rejects for limit in limits)]:
        outcome.carried(at, behind[0].origins, "decision")
    elif any(entry.origins for limit in limits for entry in scope.ledger.standing_for(limit)):
        outcome.unchecked(at, "the decision rests on a critical value that is wrong", "decision")
    else:
        verb = "is not rejected" if rejects else "is rejected"
        outcome.report(
            at,
            Verdict.SLIP,
            f"the hypothesis {verb}: |t| is {shown(worth.true.value)} and the critical value is {shown(limits[0], 4)}",
            "decision",
        )
    return outcome


def with_its_equals(statement: Statement) -> Statement:
    """In "which makes the MSE 5.9/4 = 1.475" the name is not a factor."""
    tree = statement.trees[0]
    first = next((node for node in tree.walk() if is_op(node, "beside") and node.start == tree.start), None)
    name, *rest = arguments(first, "beside") if first else (tree,)
    if not (isinstance(name, Name) and len(name.base) > 2 and rest and isinstance(rest[0], Number)):
        return statement
    working = rewrite(tree, lambda node: (apply("beside", *rest) if rest[1:] else rest[0]) if node is first else node)
    if rest[0].start == name.end or not is_numeric(working) or lone(working) is not None:
        return statement
    links = Link("", name), Link("is", replace(working, start=rest[0].start)), *statement.links[1:]
    return replace(statement, links=links)


def as_interval(statement: Statement) -> Node | None:
    """lower < β < upper, as the pair of its ends."""
    relations = [link.relation for link in statement.links[1:]]
    if (
        len(relations) == 2
        and set(relations) <= {"<", "≤"}
        and not numbers(statement.trees[1])[1:]
        and not is_numeric(statement.trees[1])
    ):
        ends = statement.trees[0], statement.trees[2]
        return Apply(ends[0].start, ends[1].end, "tuple", ends, "interval")
    return None
