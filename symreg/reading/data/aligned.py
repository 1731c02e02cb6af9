"""Columns that are lined up with spaces, where a space may also stand inside a name or a number."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby, pairwise

from symreg.reading.data.cells import CURRENCY, is_text, tidy

_WORD = re.compile(r'"[^"]*"|[^ \t]+')
_THOUSANDS = re.compile(r"\D{0,3}[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?\D{0,3}")
_UNITS = re.compile(rf"(?<=\d) (?=[%€](?: |$))|(?<![^ ][{CURRENCY}])(?<=[{CURRENCY}]) +(?=\d)")
_ROWS, _WIDTH = 300, 1000  # as much as is looked at


def splitter(lines: list[str]) -> Callable[[str], list[str]]:
    """How to cut the lines of a file into cells, given the first of them."""
    rows = [line for line in lines[:_ROWS] if not all(map(is_text, by_words(line)))]
    above = lines[: lines.index(rows[0])] if rows else []
    header = next((line for line in reversed(above) if len(line.split()) > 1), "")
    if not header:
        return by_words
    if _has_spaced_thousands(header, rows):
        return _by_gaps
    ragged = len({len(by_words(row)) for row in rows}) > 1
    named_rows = header.startswith("  ") and rows[0][0].isalpha()
    return partial(_by_place, cuts) if (ragged or named_rows) and (cuts := _gutters(header, rows)) else by_words


def by_words(line: str) -> list[str]:
    """Words one space apart are one cell, as in "Ann Lee", unless they are quoted."""
    cells: list[str] = []
    for piece in _by_gaps(line):
        for phrase, words in groupby(_WORD.findall(piece), lambda word: word[0] != '"' and is_text(tidy(word))):
            run = list(words)
            cells += [" ".join(run)] if phrase else run
    return cells


def _by_gaps(line: str) -> list[str]:
    return re.split(r"[ \t]{2,}|\t", _UNITS.sub("", line).strip())


def _by_place(cuts: list[int], line: str) -> list[str]:
    if "".join(line[cut : cut + 1] for cut in cuts).strip():
        return by_words(line)
    return [line[start:end] for start, end in pairwise([0, *cuts, None])]


def _has_spaced_thousands(header: str, rows: list[str]) -> bool:
    """Whether wide gaps alone part the columns, so that 1 200 is one number. The header must have as many names."""
    if not any(_THOUSANDS.fullmatch(piece) for row in rows for piece in _by_gaps(row)):
        return False
    # An index column has nothing above it.
    over_first = bool(header[: len(rows[0]) - len(rows[0].lstrip()) + len(_by_gaps(rows[0])[0])].strip())
    return over_first and len({len(_by_gaps(line)) for line in (header, *rows)}) == 1 < len(_by_gaps(header))


def _gutters(header: str, rows: list[str]) -> list[int]:
    """Where every line has a space, if that leaves a name above each column but the first."""
    if any(len(line) > _WIDTH or "\t" in line for line in (header, *rows)):
        return []
    inked = {at for line in (header, *rows) for at, character in enumerate(line) if character != " "}
    starts = sorted(at for at in inked if at - 1 not in inked)
    fields = list(pairwise([*starts, _WIDTH]))
    filled = [any(row[start:end].strip() for row in rows) for start, end in fields]
    # A first word with nothing under it goes with the next, as in "Hours studied".
    cuts = [
        start - 1
        for (start, end), after in zip(fields[1:], filled, strict=False)
        if after and header[start:end].strip()
    ]
    table = [[tidy(cell) for cell in _by_place(cuts, row)] for row in rows]
    merged = any("  " in cell or re.search(r"\d \d+\.\d", cell) for cells in table for cell in cells)
    return cuts if not merged and all(map(any, zip(*table, strict=True))) else []
