"""A derivation as a textbook sets it: assumptions, numbered steps, and how the steps were checked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from symreg.rendering import mathematics
from symreg.rendering.document import Block, Document, Equation, Group, Heading, Inline, Items, Math, Paragraph, Styled
from symreg.rendering.mathematics import Lettering
from symreg.rendering.options import Options
from symreg.rendering.views.wording import counted, listed

if TYPE_CHECKING:
    from symreg.derivation import Derivation, Step

_RELATIONS = {"==": "=", "!=": "≠", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}
_EVERY_ROW = r"\sum_{i=1}^{n}"
_VARIABLE = re.compile(r"(?<![^ (])([b-zFR])(?![^ ,.;:)])")


def document(derivation: "Derivation", options: Options) -> Document:
    lettering = lettering_of(derivation, options)
    return Document(mathematics.prose(derivation.title, lettering), tuple(_blocks(derivation, lettering)))


def lettering_of(derivation: "Derivation", options: Options) -> Lettering:
    return mathematics.suited(options.lettering, (each for step in derivation.steps for each in step.equations))


def formula(expression: Any, lettering: Lettering) -> Math:
    written = mathematics.term(expression)
    return Math(mathematics.latex(written, lettering), mathematics.text(written, lettering))


def _equations(step: "Step", lettering: Lettering, limits: bool) -> Iterator[Equation]:
    """Lines that share a left side become one chain, and a line that starts where the last ended continues it."""
    chains: list[tuple[list[Any], list[str]]] = []
    for line in step.equations:
        if chains and (line.lhs == chains[-1][0][-1] or (line.lhs == chains[-1][0][0] and set(chains[-1][1]) == {"="})):
            chains[-1][0].append(line.rhs)
            chains[-1][1].append(_RELATIONS[line.rel_op])
        else:
            chains.append(([line.lhs, line.rhs], [_RELATIONS[line.rel_op]]))
    for sides, relations in chains:
        shown = tuple(formula(side, lettering) for side in sides)
        if not limits:
            shown = tuple(replace(side, latex=side.latex.replace(_EVERY_ROW, r"\sum")) for side in shown)
        yield Equation(shown, tuple(relations), stacked=len(sides) > 2, boxed=step.result)


def _blocks(derivation: "Derivation", lettering: Lettering) -> Iterator[Block]:
    yield Paragraph(_sentence(mathematics.prose(derivation.summary, lettering)))
    if derivation.assumptions:
        yield Heading("Assumptions")
        yield Items(tuple(_assumption(each.text, each.formulas, lettering) for each in derivation.assumptions))
    limits = True  # like a textbook, give the limits of Σ once
    for step in derivation.steps:
        if step.section or step is derivation.steps[0]:
            yield Heading(mathematics.prose(step.section or "Proof", lettering))
        rule, reason = (mathematics.prose(text, lettering) for text in (step.rule, step.reason))
        yield Paragraph((Styled(f"{step.number}. {rule}."), *_sentence(f" {reason} "), _standing(step)))
        if equations := tuple(_equations(step, lettering, limits)):
            yield Group(equations, "step")
            limits &= not any(_EVERY_ROW in side.latex for equation in equations for side in equation.sides)
    yield from _account(derivation.steps)


def _sentence(text: str) -> tuple[Inline, ...]:
    """Our own prose, with its one-letter variables in italics."""
    return tuple(Styled(part, "variable") if k % 2 else part for k, part in enumerate(_VARIABLE.split(text)))


def _assumption(text: str, formulas: Sequence[Any], lettering: Lettering) -> tuple[Inline, ...]:
    sentence = mathematics.prose(text, lettering)
    if not formulas:
        return _sentence(sentence)
    parts = [part for each in formulas for part in (formula(each, lettering), ", ")]
    return *_sentence(sentence.rstrip(".:") + ": "), *parts[:-1], "."


def _standing(step: "Step") -> Styled:
    if step.verified:
        return Styled("✓", "correct")
    if step.kind == "cited":
        return Styled(f"(cited, not verified: {step.how})", "unchecked")
    return Styled("(not verified)", "slip") if step.kind == "proof" else Styled(f"({step.kind})", "quiet")


def _account(steps: Sequence["Step"]) -> Iterator[Block]:
    kinds = Counter("verified" if step.verified else step.kind for step in steps)
    parts = [f"{counted(kinds['verified'], 'step')} verified by code (✓)"]
    parts += [counted(kinds[kind], kind) for kind in ("definition", "assumption") if kinds[kind]]
    parts += [
        f"{kinds[kind]} {words}" for kind, words in (("cited", "cited"), ("proof", "not verified")) if kinds[kind]
    ]
    methods: dict[str, list[int]] = defaultdict(list)
    for step in steps:
        if step.verified:
            methods[step.how].append(step.number)
    yield Heading("How this was checked")
    yield Paragraph(listed(parts) + ".")
    if methods:
        yield Items(tuple(f"{_steps(numbers)}: {method}." for method, numbers in methods.items()))


def _steps(numbers: Sequence[int]) -> str:
    """
    >>> _steps([2, 3, 4, 7])
    'Steps 2–4, 7'
    """
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)
    return f"Step{'s' * (len(numbers) > 1)} {spans}"
