"""Claims that a program names by their catalogue keys."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symreg.checking.exercises import exercise_of
from symreg.checking.findings import Report
from symreg.checking.interpreter import Interpreter
from symreg.checking.judging.scalars import judge_value
from symreg.checking.outcome import Side
from symreg.checking.scope import Customs, PageFacts, Scope
from symreg.checking.supplied import supplied_data
from symreg.checking.values.keys import label, linear, setting
from symreg.checking.values.trees import is_numeric, ref
from symreg.checking.values.world import World
from symreg.errors import InputError
from symreg.fitting.numbers import exact_column, fraction_text
from symreg.reading.page import read_page
from symreg.reading.source import Source
from symreg.reading.statements import Passage


def check_named(x: Iterable[Any], y: Iterable[Any], claims: Mapping[str, Any]) -> Report:
    data = supplied_data({"x": exact_column(x), "y": exact_column(y)})
    sizes = [len(column) for column in data.columns.values()]
    if sizes[0] != sizes[1] or sizes[0] < 2:
        raise InputError(f"x has {sizes[0]} values and y has {sizes[1]}; each needs the same number, and at least 2")
    model = linear("y", "x")
    keys = {
        name: key for name, key in setting(model, ("x",)).items() if name not in ("level", "t_critical", "f_critical")
    }
    if unknown := [name for name in claims if name not in keys]:
        raise InputError(f"no quantity is called {unknown[0]}; the names are {', '.join(sorted(keys))}")
    texts = {name: _written(value) for name, value in claims.items()}
    source = Source("\n".join(f"{name} = {text}" for name, text in texts.items()), "<claims>")
    facts = PageFacts(source, Customs(), frozenset(), False, False, False, False)
    interpreter = Interpreter(scope := Scope(facts, 0, data, World(data.columns, model, {})))
    passages = [
        item for item in read_page(source, lambda word: True, decimal_comma=False).items if isinstance(item, Passage)
    ]
    for k, name in enumerate(claims):
        statements = passages[k].statements if len(passages) == len(claims) else ()
        if len(statements) != 1 or len(statements[0].links) != 2 or not is_numeric(statements[0].trees[1]):
            raise InputError(f"{name}={texts[name]!r} is not a number")
        interpreter.keep(judge_value(ref(keys[name]), label(keys[name]), [Side.of(statements[0].trees[1])], scope))
    findings = interpreter.findings
    return Report(source, tuple(findings), (exercise_of(scope, {}),))


def _written(value: Any) -> str:
    if isinstance(value, int | Fraction):
        return fraction_text(value)
    return " ".join((format(value, "f") if isinstance(value, Decimal) else str(value)).split())
