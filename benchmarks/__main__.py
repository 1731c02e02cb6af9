"""Run the benchmarks, and print a Markdown table."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.rows import GROUPS, Row
from benchmarks.timing import alternate, middle, ratio

PATIENCE = 6  # seconds


@click.command(epilog=f"Groups: {', '.join(GROUPS)}.")
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)), metavar="[GROUP]...")
@click.option("-k", "word", default="", metavar="TEXT", help="Only the rows whose names contain this.")
@click.option(
    "--rounds", type=click.IntRange(1), help="Timed rounds [default: 5 for a row with a target, else 3 or 1]."
)
def main(groups: tuple[str, ...], word: str, rounds: int | None) -> None:
    """Time symreg and its peers in turn, and print the median ratio to the fastest peer."""
    click.echo("| work | symreg | fastest peer | its cost | ratio | target |\n| --- | --: | --- | --: | --: | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for group in groups or GROUPS:
            for row in GROUPS[group](Path(folder)):
                if word in row.name:
                    for cells in measure(row, rounds or (5 if row.time else 3 if row.peers else 1)):
                        click.echo(f"| {' | '.join(cells)} |")


def measure(row: Row, rounds: int) -> Iterator[list[str]]:
    ours, *others = alternate([row.ours, *row.peers.values()], rounds, PATIENCE)
    if not others:
        yield [row.name, duration(middle(ours).seconds), "", "", "", ""]
        return
    peer, theirs = min(zip(row.peers, others, strict=True), key=lambda pair: middle(pair[1]))
    mine, its = middle(ours), middle(theirs)
    time = judged(ratio(ours, theirs, "seconds"), row.time)
    yield [row.name, duration(mine.seconds), peer, duration(its.seconds), *time]
    if row.memory:
        memory = judged(ratio(ours, theirs, "megabytes"), row.memory)
        yield ["… its peak memory", f"{mine.megabytes:.0f} MB", "", f"{its.megabytes:.0f} MB", *memory]


def judged(value: float, target: float | None) -> list[str]:
    figure = f"{value:.0f}×" if value >= 10 else f"{value:#.2g}×"
    return [figure, "" if target is None else f"≤ {target:g}×, {'met' if value <= target else '**missed**'}"]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.3g} ms"


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
