"""Where the tables of a page are, however they were typed."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, takewhile

from symreg.reading.mapped import Mapped
from symreg.reading.marks import CLOSE, GLUE, ITEM, OPEN
from symreg.reading.statements import plain

Row = list[Mapped]
Grid = list[Row]
_Found = tuple[Grid, int] | None  # the rows, and the line after them

_NUMBER = r"[(\[]?[-+]?[$€£]?(?:\d[\d.,]*|\.\d+)(?:/\d+)?%?[)\]]?"
_IS_NUMBER = re.compile(_NUMBER)
_POINT = re.compile(r"\s*\([-\d. ]+(?:[,;][-\d. ]+)+\)[,.;]?\s*")
_RULE = re.compile(r"[\s|:+=_—-]*")
_TOTAL = re.compile(r"(?i)\s*(?:column |grand )?(?:Σ|sums?|totals?|mean|average|avg|suma?|summe|jumlah)")
_SEPARATORS = (r"\t+", r" {2,}|\t", r"\s*;\s*", r"\s*,\s+", r",", r"\s+")


def is_number(cell: Mapped) -> bool:
    return bool(_IS_NUMBER.fullmatch(plain(cell.text).strip()))


def blocks(text: Mapped) -> Iterator[Mapped | Grid]:
    """The page as stretches of running text and grids of cells."""
    lines = text.split("\n")
    finders: tuple[Callable[[list[Mapped], int], _Found], ...] = (
        _cell_a_line,
        _piped,
        _ragged,
        _aligned,
        _rows,
        _one_line,
    )
    offsets = [0]
    for line in lines:
        offsets.append(offsets[-1] + len(line.text) + 1)
    start = k = 0
    while k < len(lines):
        found = next(filter(None, (find(lines, k) for find in finders)), None) if lines[k].text.strip() else None
        if found is None:
            k += 1
            continue
        yield text.cut(offsets[start], offsets[k])
        yield found[0]
        start = k = found[1]
    yield text.cut(offsets[start])


def _blank(line: Mapped) -> bool:
    return bool(_RULE.fullmatch(plain(line.text)))


def _following(lines: list[Mapped], k: int) -> Iterator[tuple[int, Mapped]]:
    """The lines from k on, past rules and single blank lines."""
    blanks = 0
    for at in range(k, len(lines)):
        if not _blank(lines[at]):
            blanks = 0
            yield at, lines[at]
        elif (blanks := blanks + (not lines[at].text.strip())) > 1:
            return


def _pipe_cells(line: Mapped) -> Row:
    masked = line.text
    if masked.count(" |") + masked.count("| ") > 2:  # |e| inside a spaced table
        masked = re.sub(r"(?<=\s)\|([^\s|][^|]{0,14}[^\s|]|[^\s|])\|(?=\s)", r"!\1!", masked)
    cuts = [-1, *(match.start() for match in re.finditer(r"\|", masked)), len(masked)]
    cells = [line.cut(a + 1, b).strip() for a, b in pairwise(cuts)]
    if len(cells) > 1 and not plain(cells[0].text).strip() and masked.strip(f" {OPEN}{ITEM}").startswith("|"):
        cells = cells[1:]
    return cells[:-1] if len(cells) > 1 and not plain(cells[-1].text).strip() else cells


def _piped(lines: list[Mapped], k: int) -> _Found:
    grid: Grid = []
    end, framed, wordy = k, True, 0
    for at, line in _following(lines, k):
        cells = _pipe_cells(line) if "|" in line.text else []
        parted = at > end and any(not between.text.strip() for between in lines[end:at])
        torn = not line.text.lstrip().startswith("|") and any(
            cell.text.count("(") != cell.text.count(")") for cell in cells
        )
        if len(cells) < 2 or torn or (parted and not any(map(is_number, cells))):
            break
        opened = line.text.lstrip().startswith("|")
        if opened and not lines[k].text.lstrip().startswith("|") and grid and len(cells) < len(grid[0]):
            cells.insert(0, line.cut(0, 0))  # with no frame, a bar in front closes an empty cell
        framed &= opened
        wordy += not any(map(is_number, cells))
        if wordy > 1 and not framed:  # without a frame, only the header may lack a number
            return (grid, end) if len(grid) > 2 else None
        grid.append(cells)
        end = at + 1
    return (grid, end) if len(grid) > 1 else None


def _split(line: Mapped, separator: str) -> Row:
    line = line.sub(r"-{3,}|—{2,}|_{3,}|\.{4,}", "   ").sub(f"[{OPEN}{CLOSE}{ITEM}]", GLUE).strip(f" {GLUE}")
    if separator == r"\t+" and "\t\t" not in line.text.strip("\t"):
        return [cell.strip() for cell in line.split("\t")]
    return [cell.strip() for cell in line.strip().split(separator)]


def _aligned(lines: list[Mapped], k: int) -> _Found:
    """A header over three or more rows of numbers, parted by tabs, spaces, semicolons or commas."""
    first = [line for _, line in islice(_following(lines, k), 3)]
    if len(first) < 3 or not all(re.search(r"\d\W*$", line.text) for line in first[1:3]):
        return None
    if _POINT.fullmatch(plain(first[1].text)):
        return None  # read as points, which need no header
    for separator in _SEPARATORS:
        body: Grid = []
        end = k
        for at, line in _following(lines, k + 1):
            cells = _split(line, separator)
            if body and _is_totals(cells, line, separator):
                body.append(_by_position(cells, body[-1], line) if len(cells) != len(body[0]) else cells)
            elif _is_body(cells) and (not body or len(cells) == len(body[0])):
                body.append(cells)
            else:
                break
            end = at + 1
        header = _split(lines[k], separator)
        if len(body) >= 2 and _is_body(header) and len(header) == len(body[0]) and is_number(header[0]):
            return [header, *body], end
        if len(body) >= 3 and (labels := _header(lines[k], len(body[0]), separator)):
            return [labels, *body], end
    return None


def _ragged(lines: list[Mapped], k: int) -> _Found:
    """Columns set out with spaces, where some rows have gaps: each cell goes under the header that it stands below."""
    if (
        "  " not in lines[k].text.strip()
        or "\t" in lines[k].text
        or (re.search(r"\d\s*$", lines[k].text.replace("^{2}", "")) and "=" in lines[k].text)
    ):
        return None
    spans = [
        m.span()
        for m in re.finditer(
            r"(?:Std\. |Sum |Mean |[Ftp] (?=v))?\S+"
            if "Estimate" in lines[k].text or "Sum Sq" in lines[k].text
            else r"\S+(?: \S+)*",
            lines[k].text,
        )
    ]
    header = [lines[k].cut(*span) for span in spans]
    if len(header) < 2 or any(map(is_number, header)) or any(len(cell.text) > 40 for cell in header):
        return None
    places = [_place(cell, lines[k]) for cell in header]
    rows: list[dict[int, Mapped]] = []
    end = k
    for at, line in _following(lines, k + 1):
        label = re.match(r"\s*(?:[^\s\d-]\S*(?: [^\s\d(-]\S*){0,3})?", line.text)
        assert label
        cells = [line.group(m) for m in re.finditer(r"(?:< ?)?[^\s*]+", line.text) if m.start() >= label.end()]
        if (
            not cells
            or "=" in line.text
            or not all(
                is_number(cell) or re.fullmatch(r"<.*|[?_]+|\(?[A-Za-z]\)|[\d.]+e-\d+", cell.text) for cell in cells
            )
        ):
            break
        row = {min(range(len(places)), key=lambda j: _distance(_place(cell, line), places[j])): cell for cell in cells}
        if len(row) < len(cells):
            return None
        name = line.group(label).strip()
        rows.append(row | ({-1 if 0 in row else 0: name} if name.text else {}))
        end = at + 1
    first = -any(-1 in row for row in rows)
    if len(rows) < 2 or (len({len(row) for row in rows}) == 1 and not first and len(rows) > 2):
        return None
    blank = lines[k].cut(0, 0)
    return [[blank] * -first + header, *([row.get(j, blank) for j in range(first, len(header))] for row in rows)], end


def _place(cell: Mapped, line: Mapped) -> tuple[int, int]:
    """The columns of the source that a cell takes up."""
    return cell.starts[0] - line.starts[0], cell.ends[-1] - line.starts[0]


def _distance(a: tuple[int, int], b: tuple[int, int]) -> int:
    return min(abs(a[0] - b[0]) * 2, abs(a[1] - b[1]) * 2, abs(sum(a) - sum(b)))


def _is_body(cells: Row) -> bool:
    worked = [is_number(cell) or bool(re.fullmatch(r"[^A-Za-z]*\d[^A-Za-z]*= ?-?[\d.,]+", cell.text)) for cell in cells]
    label = len(cells[0].text) < 25 and "=" not in cells[0].text
    return len(cells) > 1 and all(worked[1:]) and (worked[0] or (label and len(cells) > 2))


def _is_totals(cells: Row, line: Mapped, separator: str) -> bool:
    short = all(len(cell.text) < 30 for cell in cells) and len(re.findall(r"[A-Za-z]{3,}", line.text)) < 4
    spelled_out = "=" in line.text and (separator not in _SEPARATORS[:2] or re.search(r"\d ?[+/]", line.text))
    return (
        bool(_TOTAL.match(plain(line.text))) and len(cells) > 1 and short and not spelled_out and "=" not in line.text
    )


def _by_position(cells: Row, above: Row, line: Mapped) -> Row:
    """A totals row with gaps: each number goes under the cell that it stands below, or else to the right."""
    label = line.standing_for("Mean" if re.match(r"(?i)\W*(mean|av)", line.text) else "Total", 0, 1)
    totals = [cell for cell in cells if is_number(cell)]
    if len(totals) >= len(above):
        return [label, *totals] if len(totals) == len(above) else []
    return [label, *(line.cut(0, 0) for _ in range(len(above) - len(totals) - 1)), *totals]


def _header(line: Mapped, width: int, separator: str) -> Row | None:
    tight = line.sub(r"(?<=\S) ([-+*×·=/]) (?=\S)", r"\1").sub(r"(?<=[A-Za-z]) (?=\([^()-]*\)(?:\s|$))", GLUE)
    for candidate in (line, tight):
        for split in (separator, *_SEPARATORS):
            cells = _split(candidate, split)
            if len(cells) == width and not all(map(is_number, cells)):
                return cells
    return None


def _rows(lines: list[Mapped], k: int) -> _Found:
    """Two or more lines, each a label and then the same count of numbers parted by spaces."""
    grid: Grid = []
    end = k
    for at, line in _following(lines, k):
        match = re.fullmatch(rf"(.{{1,60}}?)[\s:=]++((?:{_NUMBER}[ \t]++){{2,}}{_NUMBER})\s*+", plain(line.text))
        if not match or is_number(line.standing_for(match[1].strip())) or re.search(r",\s", match[2]):
            break
        numbers = _split(line, r"\s+")[-len(match[2].split()) :]
        label = line.cut(0, list(line.starts).index(numbers[0].starts[0])).strip(" \t:=" + GLUE)
        if grid and len(numbers) + 1 != len(grid[0]):
            break
        grid.append([label, *numbers])
        end = at + 1
    return (grid, end) if len(grid) > 1 else None


def _wrapped(cells: Row) -> Grid | None:
    """A table whose rows were lost: short headers, then numbers that fill whole rows."""
    width = next((k for k, cell in enumerate(cells) if is_number(cell)), 0)
    if width < 2 or len(cells) % width or len(cells) < 4 * width or any(len(c.text) > 30 for c in cells[:width]):
        return None
    return [cells[k : k + width] for k in range(0, len(cells), width)]


def _one_line(lines: list[Mapped], k: int) -> _Found:
    if not re.search(r"(?:\d\s+\S*){8}$", lines[k].text[-120:] + " "):
        return None
    cells = _split(lines[k], r"\s+")
    grid = _wrapped(cells)
    short = grid and all(len(cell.text) < 9 for cell in grid[0])
    return (grid, k + 1) if grid and short and all(is_number(cell) for row in grid[1:] for cell in row) else None


def _cell_a_line(lines: list[Mapped], k: int) -> _Found:
    cells: Row = []
    end = k
    for at, line in _following(lines, k):
        cell = line.strip(" |\t")
        numbers_began = bool(cells) and is_number(cells[-1])
        if len(cell.text) > 30 or "|" in cell.text or (not is_number(cell) and (numbers_began or len(cells) > 9)):
            break
        if ":" in cell.text or cell.text.endswith(".") or (not cells and is_number(cell)):
            break
        cells.append(cell)
        end = at + 1
    grid = _wrapped(cells)
    return _with_totals(grid, lines, end) if grid else None


def _with_totals(grid: Grid, lines: list[Mapped], k: int) -> _Found:
    """A last row whose label is a cell like the others, in the first column or before it."""
    width = len(grid[0])
    ahead = [(at, line.strip(" |\t:")) for at, line in islice(_following(lines, k), width + 2)]
    if ahead and _TOTAL.fullmatch(plain(ahead[0][1].text)):
        totals = list(takewhile(is_number, (cell for _, cell in ahead[1:])))
        if len(totals) in (width - 1, width):
            return [*grid, [ahead[0][1], *totals]], ahead[len(totals)][0] + 1
    return grid, k
