"""Fractions and matrices typed over several lines of plain text, rewritten on one line."""

import re

from symreg.reading.mapped import Mapped
from symreg.reading.marks import END_MATRIX, FRACTION, MATRIX, ROW

_BAR = re.compile(r"[-─━—_]{2,}")
_LEFT, _RIGHT = r"\[|⎡⎢⎣⎛⎜⎝", r"\]|⎤⎥⎦⎞⎟⎠"
_ENTRY = r"-?[\d.]+(?:/\d+)?|[^\W\d]\w{0,4}[²³⁴]?\w?"
_MATRIX_ROW = re.compile(rf"[{_LEFT}] *((?:{_ENTRY})(?:,? +(?:{_ENTRY}))*) *[{_RIGHT}]")


def unstack(text: Mapped) -> Mapped:
    lines = text.split("\n")
    changed = False
    for k, line in enumerate(lines):
        if "=" in line.text and "\\" not in line.text:
            changed |= _fractions(lines, k) or _matrices(lines, k)
    if not changed:
        return text
    return Mapped.join(part for line in lines for part in (line, (line if line.text else text).standing_for("\n")))


def _fractions(lines: list[Mapped], k: int) -> bool:
    """A rule of dashes on an equation's line, with something centred above and below it."""
    line = lines[k]
    bars = [bar.span() for bar in _BAR.finditer(line.text)]
    if not bars or not 0 < k < len(lines) - 1 or "|" in line.text:
        return False
    above, below = lines[k - 1], lines[k + 1]
    if len(bars) > 20 or not (tops := _by_bar(above, bars)) or not (bottoms := _by_bar(below, bars)):
        return False

    def fraction(bar: re.Match[str]) -> Mapped:
        top, bottom = tops[bar.span()], bottoms[bar.span()]
        marks = [line.standing_for(mark, *bar.span()) for mark in (FRACTION + "{", "}{", "}")]
        return Mapped.join([marks[0], top, marks[1], bottom, marks[2]])

    lines[k - 1 : k + 2] = [above.cut(0, 0), line.sub(_BAR, fraction), below.cut(0, 0)]
    return True


def _by_bar(line: Mapped, bars: list[tuple[int, int]]) -> dict[tuple[int, int], Mapped] | None:
    """What stands over or under each bar. Typing seldom lines up, so a piece goes to the bar it most overlaps."""
    reach: dict[tuple[int, int], tuple[int, int]] = {}
    for piece in re.finditer(r"\S+(?: \S+)*", line.text):
        start, end = piece.span()
        overlap, bar = max((min(end, b) - max(start, a), (a, b)) for a, b in bars)
        if 2 * overlap < end - start:
            return None
        reach[bar] = reach.get(bar, piece.span())[0], end
    whole = len(reach) == len(bars) and "=" not in line.text
    return {bar: line.cut(*span) for bar, span in reach.items()} if whole else None


def _matrices(lines: list[Mapped], k: int) -> bool:
    """Bracketed rows that stand in one column, above and below an equation's line."""
    line = lines[k]
    used: dict[int, list[re.Match[str]]] = {}

    def matrix(row: re.Match[str]) -> Mapped | None:
        rows = {k: row}
        for step in (-1, 1):
            at = k + step
            while 0 <= at < len(lines) and not re.search("[=≈]", lines[at].text):
                near = [m for m in _MATRIX_ROW.finditer(lines[at].text) if abs(m.start() - row.start()) <= 2]
                if not near or len(near[0][1].split()) != len(row[1].split()):
                    break
                rows[at] = near[0]
                at += step
        if len(rows) < 2:
            return None
        parts = [line.standing_for(MATRIX, *row.span())]
        for at in sorted(rows):
            used.setdefault(at, []).append(rows[at])
            parts += [lines[at].group(rows[at], 1).sub(",? +", "&"), line.standing_for(ROW, *row.span())]
        return Mapped.join([*parts, line.standing_for(END_MATRIX, *row.span())])

    if line.text.lstrip().startswith("|") and not re.search(r"\| *= *\|", line.text):
        return False  # a table
    joined = line.sub(_MATRIX_ROW, matrix)
    for at in used:
        lines[at] = joined if at == k else lines[at].sub(_MATRIX_ROW, "")
    return bool(used)
