"""Which rows are totals or statistics of the others. Where a label could also be a name, the arithmetic decides."""

from collections import Counter, deque
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import takewhile

from symreg.errors import InputError
from symreg.reading.data.cells import quoted
from symreg.reading.data.labels import SUMMARY_ROWS, doubtful_label, statistic, summary_label, total_label

Values = Sequence[Fraction]
Rows = Sequence[tuple[int, Values]]  # each with its number

_FEWEST_FOR_TOTALS = 5  # 1, 2, 3 is no total
_SPREADSHEET_ROUNDING = Fraction(1, 10**13)
_MISADDED = Fraction(1, 10)  # a total or a mean that is off by less is still meant as one
_ROUNDED = Fraction(1, 100)
_ASK = "Say whether it is a total or data with --last-row total or --last-row data."


class Summaries:
    """`head` holds the complete rows near the top of the file, as cells and as the values of the chosen columns."""

    def __init__(self, head: Sequence[tuple[list[str], Values]], said: str | None, row: str) -> None:
        self.said, self.row = said, row
        self.plain = [values for cells, values in head if not (summary_label(cells) or doubtful_label(cells))]
        self.kept: Counter[str] = Counter()  # the labels of rows that are data, unless they close the table
        self.labelled: deque[tuple[int, str]] = deque(maxlen=SUMMARY_ROWS)
        self.categories: set[str] = set()
        self.totals: set[str] = set()
        self.of_groups: set[str] = set()  # "sum" or "mean", once a row such as "North total" has been that of its group
        self.last_left_out = 0
        self.last_total: tuple[int, Values | None] = 0, None
        self._study(head)

    @cached_property
    def plain_sums(self) -> Values:
        return _sums(self.plain)

    @cached_property
    def largest(self) -> Values:
        return [max(map(abs, column)) for column in zip(*self.plain, strict=True)]

    def _study(self, head: Sequence[tuple[list[str], Values]]) -> None:
        group: list[Values] = []
        labels = [summary_label(cells) for cells, _ in head]
        last_plain = max((k for k, label in enumerate(labels) if not label), default=-1)
        last_mean = max((k for k, label in enumerate(labels) if label and statistic(label) == "mean"), default=-1)
        for k, (label, (cells, values)) in enumerate(zip(labels, head, strict=True)):
            if not label:
                group.append(values)
                continue
            adds_up = len(group) > 1 and _near(values, _sums(group), _SPREADSHEET_ROUNDING)
            foot, again = k > last_plain, k < last_mean
            averaged = self.plain if k == 0 else group if again and not foot else []
            averages = len(averaged) > 2 and _is_mean(values, len(averaged), _sums(averaged), _ROUNDED)
            self.of_groups |= {statistic(label)} & {"sum" * adds_up, "mean" * averages}
            closing = foot and label == next(filter(None, cells)) and label not in self.categories
            (self.totals if adds_up or closing or not self._is_ordinary(values, group) else self.categories).add(label)
            group = []
        self.categories -= self.totals

    def _is_ordinary(self, values: Values, group: list[Values]) -> bool:
        """Whether a row is like the others, as for the term "Sum" or beside a total at the side of the sheet."""
        if not self.plain or any(_near(values, sums, _MISADDED) for sums in (_sums(group), self.plain_sums) if sums):
            return False
        return all(abs(value) < 2 * largest for value, largest in zip(values, self.largest, strict=True))

    def is_summary(self, number: int, label: str, cells: list[str], values: Values | None) -> bool:
        """Whether a labelled row is left out wherever it stands. `values` is None if the row has a gap."""
        ordinary = values is not None and label not in self.totals and self._is_ordinary(values, [])
        if total_label(cells):
            if found := label not in self.categories and not ordinary:
                self.last_total = number, values
            return found
        outsize = statistic(label) == "sum" and len(self.plain) > SUMMARY_ROWS and not ordinary
        return (outsize or statistic(label) in self.of_groups) and self.said != "data"

    def keep(self, number: int, label: str) -> None:
        self.labelled.append((number, label))
        if not doubtful_label([label]):
            self.kept[label] += 1

    def closing(self, last: Rows, count: int, sums: Values) -> dict[int, str]:
        """The labelled rows that close the table, by number. `count` and `sums` include the `last` rows."""
        labels = {number: label for number, label in self.labelled if not total_label([label])}  # those are settled
        once = {number for number, label in labels.items() if self.kept[label] < 2 and self.said != "data"}
        run = list(takewhile(lambda row: row[0] in once, reversed(last)))
        while run:
            rest = _without(sums, run)
            failing = [n for n, values in run if not self._fits(labels[n], values, count - len(run), rest)]
            if any(doubtful_label([labels[number]]) for number in failing):
                run.pop()
                continue
            after_total = self.last_left_out > last[0][0]
            if failing and len(run) == 1 and not after_total and not self.said:
                raise InputError(
                    f"The last {self.row} ({failing[0]}) is labelled {quoted(labels[failing[0]])}, but is not the "
                    f"{statistic(labels[failing[0]])} of those before it. {_ASK}"
                )
            break
        above = self._below_a_summary(last[: len(last) - len(run)], labels, count - len(run), _without(sums, run))
        foot = [number for number, _ in (*run, *above)]
        for number in foot:
            self.kept.pop(labels.get(number, ""), None)
        return {number: labels.get(number, "below a summary") for number in foot}

    def _below_a_summary(self, last: Rows, labels: dict[int, str], count: int, sums: Values) -> Rows:
        """The rows from a total or a true statistic down. Some labels are unknown, so the user is asked."""
        for k, (number, values) in enumerate(last if self.said != "data" else ()):
            before, rest = count - len(last) + k, _without(sums, last[k:])
            kind = statistic(labels[number]) if number in labels and self.kept[labels[number]] < 2 else ""
            true = kind in ("mean", "count", "min") and self._fits(labels[number], values, before, rest, _ROUNDED)
            if before > 2 and (true or (k and last[k - 1][0] < self.last_total[0] < number)):
                if not self.said:
                    raise InputError(
                        f"From {self.row} {number} down, the table seems to hold statistics of what is above. "
                        "Leave that out with --last-row total, or keep it with --last-row data."
                    )
                return last[k:]
        return []

    def refuse_hidden_totals(self, count: int, sums: Values) -> None:
        """A row that adds up others, under a label that does not say so. `sums` are those of the rows that are kept."""
        advice = "Label any total Total, or delete it. If all the rows are data, add --last-row data."
        number, total = self.last_total
        if self.said == "data" or count < _FEWEST_FOR_TOTALS or not any(sums):
            return
        if total and _near([2 * value for value in total], sums, _SPREADSHEET_ROUNDING):
            raise InputError(
                f"The data adds up to twice the total in {self.row} {number}, so it has subtotals. {advice}"
            )
        if self.plain and _near([2 * value for value in self.plain[0]], sums, _SPREADSHEET_ROUNDING):
            raise InputError(f"The first {self.row} of data equals the sums of those after it. {advice}")

    def _fits(self, label: str, values: Values, count: int, sums: Values, share: Fraction = _MISADDED) -> bool:
        """Whether a row could be what its label says. Extremes are known only from the top of the file."""
        pairs = list(zip(values, zip(*self.plain[:count], strict=True), strict=False))
        whole = count <= len(self.plain)
        match statistic(label) if count > 1 else "":
            case "sum":
                return _near(values, sums, _MISADDED)
            case "mean":
                return _is_mean(values, count, sums, share)
            case "count":
                return len(set(values)) == 1 and values[0] == count
            case "min":
                return all(value == min(column) or (value < min(column) and not whole) for value, column in pairs)
            case "max":
                return all(value == max(column) or (value > max(column) and not whole) for value, column in pairs)
            case "range":
                return all(value == max(column) - min(column) or not whole for value, column in pairs)
        return count > 1

    def unlabelled(self, last: Rows, count: int, sums: Values) -> list[int]:
        """The numbers of a last row that equals the column sums, and of a row of means below it."""
        for size in (1, 2)[: len(last)]:
            rows = [values for _, values in last[-size:]]
            rest = _without(sums, last[-size:])
            if _near(rows[0], rest, _SPREADSHEET_ROUNDING) and all(_is_mean(r, count - size, rest) for r in rows[1:]):
                if not self.said and count - size + 1 >= _FEWEST_FOR_TOTALS:
                    raise InputError(
                        f"The last {self.row}{' but one' * (size - 1)} ({last[-size][0]}) equals the sums of those "
                        f"before it, but has no label. {_ASK}"
                    )
                return [number for number, _ in last[-size:] if self.said == "total"]
        return []


def _sums(rows: Sequence[Values]) -> list[Fraction]:
    return [sum(column, Fraction(0)) for column in zip(*rows, strict=True)]


def _without(sums: Values, rows: Rows) -> list[Fraction]:
    return _sums([sums, *([-value for value in values] for _, values in rows)])


def _near(values: Values, targets: Values, share: Fraction) -> bool:
    return all(abs(value - target) <= abs(value) * share for value, target in zip(values, targets, strict=True))


def _is_mean(values: Values, count: int, sums: Values, share: Fraction = _MISADDED) -> bool:
    """In every column, to a share of its size or to the nearest whole number."""
    gaps = ((abs(value * count - total), value) for value, total in zip(values, sums, strict=True))
    return count > 0 and all(
        gap <= count * max(abs(value) * share, Fraction(1, 2 * value.denominator)) for gap, value in gaps
    )
