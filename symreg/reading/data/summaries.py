"""Which rows are totals or statistics of the others. Where a label could also be a name, the arithmetic decides."""

from collections import Counter, deque
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from symreg.errors import InputError
from symreg.reading.data.cells import quoted
from symreg.reading.data.labels import SUMMARY_ROWS, doubtful_label, statistic, summary_label, total_label

Values = Sequence[Fraction]

_FEWEST_FOR_TOTALS = 5  # 1, 2, 3 is no total
_SPREADSHEET_ROUNDING = Fraction(1, 10**13)
_MISADDED = Fraction(1, 10)  # a total or a mean that is off by less is still meant as one
_ASK = "Say whether it is a total or data with --last-row total or --last-row data."


class Summaries:
    """`head` holds the complete rows near the top of the file, as cells and as the values of the chosen columns."""

    def __init__(self, head: Sequence[tuple[list[str], Values]], said: str | None, row: str) -> None:
        self.said, self.row = said, row
        self.plain = [values for cells, values in head if not (summary_label(cells) or doubtful_label(cells))]
        self.kept: Counter[str] = Counter()  # the labels of rows that are data, unless they close the table
        self.labelled: deque[tuple[int, str]] = deque(maxlen=SUMMARY_ROWS)
        self.categories: set[str] = set()
        self.subtotals = False  # a label such as "North total" has been seen to add up its group
        self._study(head)

    def _study(self, head: Sequence[tuple[list[str], Values]]) -> None:
        totals: set[str] = set()
        group: list[Values] = []
        for k, (cells, values) in enumerate(head):
            if not (label := summary_label(cells)):
                group.append(values)
                continue
            adds_up = len(group) > 1 and _near(values, _sums(group), _SPREADSHEET_ROUNDING)
            self.subtotals |= adds_up and statistic(label) == "sum"
            closing = label == next(filter(None, cells)) and all(summary_label(later) for later, _ in head[k:])
            first = closing and label not in self.categories
            (totals if adds_up or first or not self._is_ordinary(values, group) else self.categories).add(label)
            group = []
        self.categories -= totals

    def _is_ordinary(self, values: Values, group: list[Values]) -> bool:
        """Whether a row is like the others, as for the term "Sum" or beside a total at the side of the sheet."""
        if not self.plain or any(_near(values, _sums(rows), _MISADDED) for rows in (group, self.plain) if rows):
            return False
        columns = zip(*self.plain, strict=True)
        return all(abs(value) < 2 * max(map(abs, column)) for value, column in zip(values, columns, strict=True))

    def is_total(self, label: str, cells: list[str]) -> bool:
        """Whether a complete row is left out wherever it stands."""
        called = total_label(cells) or (self.subtotals and statistic(label) == "sum")
        return bool(called) and label not in self.categories

    def keep(self, number: int, label: str) -> None:
        self.labelled.append((number, label))
        if not doubtful_label([label]):
            self.kept[label] += 1

    def closing(
        self, last: Sequence[tuple[int, Values]], count: int, sums: Values, after_total: bool
    ) -> dict[int, str]:
        """The labelled rows that close the table, by number. `count` and `sums` include the `last` rows."""
        labels = {number: label for number, label in self.labelled if not total_label([label])}  # those are settled
        once = {number for number, label in labels.items() if self.kept[label] < 2 and self.said != "data"}
        run = list(takewhile(lambda row: row[0] in once, reversed(last)))
        while run:
            rest = [total - own for total, own in zip(sums, _sums([values for _, values in run]), strict=True)]
            failing = [n for n, values in run if not self._fits(labels[n], values, count - len(run), rest)]
            if any(doubtful_label([labels[number]]) for number in failing):
                run.pop()
                continue
            if failing and len(run) == 1 and not after_total and not self.said:
                raise InputError(
                    f"The last {self.row} ({failing[0]}) is labelled {quoted(labels[failing[0]])}, but is not the "
                    f"{statistic(labels[failing[0]])} of those before it. {_ASK}"
                )
            break
        for number, _ in run:
            self.kept.pop(labels[number], None)
        return {number: labels[number] for number, _ in run}

    def _fits(self, label: str, values: Values, count: int, sums: Values) -> bool:
        """Whether a row could be what its label says. Extremes are known only from the top of the file."""
        pairs = list(zip(values, zip(*self.plain, strict=True), strict=False))
        whole = count == len(self.plain)
        match statistic(label) if count > 1 else "":
            case "sum":
                return _near(values, sums, _MISADDED)
            case "mean":
                return _is_mean(values, count, sums)
            case "count":
                return len(set(values)) == 1 and values[0] == count
            case "min":
                return all(value == min(column) or (value < min(column) and not whole) for value, column in pairs)
            case "max":
                return all(value == max(column) or (value > max(column) and not whole) for value, column in pairs)
            case "range":
                return all(value == max(column) - min(column) or not whole for value, column in pairs)
        return count > 1

    def unlabelled(self, last: Sequence[tuple[int, Values]], count: int, sums: Values) -> list[int]:
        """The numbers of a last row that equals the column sums, and of a row of means below it."""
        for size in (1, 2)[: len(last)]:
            rows = [values for _, values in last[-size:]]
            rest = [total - own for total, own in zip(sums, _sums(rows), strict=True)]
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


def _near(values: Values, targets: Values, share: Fraction) -> bool:
    return all(abs(value - target) <= abs(value) * share for value, target in zip(values, targets, strict=True))


def _is_mean(values: Values, count: int, sums: Values) -> bool:
    """In every column, to a tenth of its size or to the nearest whole number."""
    gaps = ((abs(value * count - total), value) for value, total in zip(values, sums, strict=True))
    return count > 0 and all(
        gap <= count * max(abs(value) * _MISADDED, Fraction(1, 2 * value.denominator)) for gap, value in gaps
    )
