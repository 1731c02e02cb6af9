"""Data that is supplied beside a page, and where the page's own differs from it."""

from collections.abc import Mapping
from dataclasses import replace

from symreg.checking.data.dataset import Dataset, Values
from symreg.checking.findings import Verdict
from symreg.checking.outcome import Outcome
from symreg.checking.scope import Scope
from symreg.checking.values.ledger import Entry, Origin
from symreg.checking.values.world import World
from symreg.checking.wording import brief
from symreg.reading.source import Source


def supplied_data(data: Mapping[str, Values]) -> Dataset:
    """The last column is the response."""
    roles = [*(["x"] if len(data) == 2 else (f"x{j}" for j in range(1, len(data)))), "y"]
    aliases = {name.lower(): role for name, role in zip(data, roles, strict=True) if len(name) > 2}
    return Dataset(0, dict(zip(roles, data.values(), strict=True)), aliases)


def reconciled(own: Dataset | None, supplied: Dataset, source: Source, differences: list[str]) -> Dataset:
    """The supplied data, unless the page plainly works on other data; either way, say where they differ."""
    if own is None:
        return supplied
    if set(own.columns) != set(supplied.columns):
        differences.append(
            f"The page has {len(own.columns)} columns of data, and the data supplied has {len(supplied.columns)}."
        )
        return own
    rows, wanted = (list(zip(*(data.columns[name] for name in own.columns), strict=True)) for data in (own, supplied))
    if sorted(rows) == sorted(wanted):
        return own
    if len(rows) != len(wanted):
        missing = [f"({', '.join(map(brief, row))})" for row in wanted if row not in rows][:5]
        differences.append(
            f"The page has {len(rows)} rows of data, and the data supplied has {len(wanted)}"
            + (f"; it lacks {', '.join(missing)}." if missing else ".")
        )
        return own
    for name, column in own.columns.items():
        for k, (value, right) in enumerate(zip(column, supplied.columns[name], strict=True)):
            if value != right and len(differences) < 20:
                at = own.places[name][k].start if own.places.get(name) else own.start
                differences.append(
                    f"On {source.place(source.span(at, at).line)}, {name} in row {k + 1} is {brief(value)}, "
                    f"and the data supplied has {brief(right)}."
                )
    return (
        replace(own, columns={name: supplied.columns[name] for name in own.columns})
        if own.resembles(supplied) and own.places
        else own
    )


def miscopied(own: Dataset, scope: Scope) -> Outcome:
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
