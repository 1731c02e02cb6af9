"""A text file as rows of cells, a chunk at a time."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from symreg import limits
from symreg.errors import InputError, LimitError
from symreg.reading.data.aligned import by_words, splitter
from symreg.reading.data.cells import CURRENCY, tidy
from symreg.reading.data.printouts import unframer
from symreg.reading.files.opening import decode

Row = tuple[int, list[str]]  # its number as an editor or spreadsheet shows it, and its tidy cells

CHUNK = 1 << 20  # characters: enough that NumPy's calls cost little beside their work
ROW_CHARACTERS = limits.DOCUMENT_CHARACTERS
_SAMPLE = 1 << 16
_END = "\0"  # no chunk holds one

# The commas and spaces inside numbers and names would pass for delimiters, so the detector sees only an outline.
_OUTLINE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r'"[^"]*"', "0"),
        (r"(?<=\d) (?:zł|Kč|Ft|kr\.?)|\bR\$ ?", ""),
        (rf"[%{CURRENCY}'\xa0\u2009\u202f\\]", ""),
        (r" +", " "),
        (r"^ | $|(?<=[,;|\t]) | (?=[,;|\t])", ""),
        (r"[^\W\d_]+(?: [^\W\d_]+)*", "a"),
        (r"[^a ,;|\t]+", "0"),
        (r"(?<![^;|\t])0(?:[ ,]0)+(?=[;|\t])|(?<=[;|\t])0(?:[ ,]0)+$", "0"),
        (r"(?<![^ ])0(?:,0)+(?= 0)|(?<=0 )0(?:,0)+(?![^ ])", "0"),
        (r"[a0]+", "0"),
    ]
]


class Delimited:
    """CSV and its relatives, Markdown tables, and columns lined up with spaces."""

    def __init__(self, file: IO[bytes], delimiter: str | None) -> None:
        self.file = file
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        sample = file.read(_SAMPLE)
        sample += file.read(ROW_CHARACTERS) if sample.count(b"\n") < 3 else b""  # a very wide table
        while self.size > len(sample) > 4 and not sample[-2:].isascii():  # do not stop in the middle of a character
            sample = sample[:-4]
        text, self.encoding = decode(sample)
        lines = text.replace("\0", "").removeprefix("\ufeff").splitlines()
        if len(lines) == 1 and not set(lines[0]) & set(",;\t") and self.size > 4 * ROW_CHARACTERS:
            raise LimitError(f"Row 1 is longer than the limit of {ROW_CHARACTERS:,} characters.")
        self._unframe = unframer(_typical(lines))
        lines = self._unframe("\n".join(lines)).split("\n")
        self.delimiter = delimiter or _detect_delimiter(_typical(lines))
        self._cells = splitter(lines) if self.delimiter == " " else by_words
        self.simple = self._cells is by_words  # no delimiter stands inside a cell

    def chunks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole rows that end in a line break, each with the number of its first line."""
        self.file.seek(0)
        stream = io.TextIOWrapper(self.file, self.encoding, errors="replace")
        try:
            number = 1
            while text := stream.read(CHUNK):
                text = _to_end_of_row(stream, text, number).replace("\0", "").removeprefix("\ufeff")
                yield number, self._unframe(text)
                number += text.count("\n")
        finally:
            if not stream.closed:
                stream.detach()

    def rows(self) -> Iterator[Row]:
        for number, text in self.chunks():
            yield from self.split(number, text)

    def split(self, first: int, text: str) -> Iterator[Row]:
        """The rows of a chunk that are not blank."""
        lines = text.split("\n")
        rows = enumerate(map(self._cells, lines), first) if self.delimiter == " " else self._separated(first, lines)
        for number, cells in rows:
            if any(cells := [tidy(cell) for cell in cells]):
                yield number, cells

    def _separated(self, first: int, lines: list[str]) -> Iterator[Row]:
        reader = csv.reader(
            chain((f"{line}\n" for line in lines), [_END]), delimiter=self.delimiter, skipinitialspace=True
        )
        number = first
        try:
            for cells in reader:
                if cells == [_END] and number == first + len(lines):
                    return
                if cells and cells[-1].endswith(_END):
                    raise InputError(f"Row {number} opens a quotation mark that is never closed.")
                yield number, cells
                number = first + reader.line_num
        except csv.Error:
            raise LimitError(
                f"Row {number} has an unclosed quotation mark, or a cell past the limit of "
                f"{csv.field_size_limit():,} characters."
            ) from None


def _typical(lines: list[str]) -> list[str]:
    rows = [line[:2000] for line in lines if re.search(r"\d", line)]
    return rows[len(rows) // 4 :][:20] if len(rows) > 40 else rows  # titles and footnotes lie at the ends


def _detect_delimiter(rows: list[str]) -> str:
    import clevercsv

    for pattern, replacement in _OUTLINE:
        rows = [pattern.sub(replacement, row) for row in rows]
    dialect = clevercsv.Detector().detect("\n".join(row[:60] for row in rows), delimiters=[",", ";", "\t", "|", " "])
    if dialect is None or not dialect.delimiter:
        raise InputError(
            "The file has no rows of data." if not rows else "Cannot find two columns. If there are, name what "
            "separates them with --delimiter (comma, semicolon, tab, space or any character)."
        )  # fmt: skip
    return str(dialect.delimiter)


def _to_end_of_row(stream: IO[str], text: str, number: int) -> str:
    """Read on to the end of the line, and of a quoted cell that runs over several lines."""
    pieces, room = [text], ROW_CHARACTERS
    quotes = text.count('"') if '"' in text else 0
    while (quotes % 2 or not pieces[-1].endswith("\n")) and room > 0 and (line := stream.readline(ROW_CHARACTERS)):
        if len(line) == ROW_CHARACTERS:
            row = number + "".join(pieces).count("\n")
            raise LimitError(f"Row {row} is longer than the limit of {ROW_CHARACTERS:,} characters.")
        pieces.append(line)
        quotes += line.count('"')
        room -= len(line)
    return "".join(pieces if pieces[-1].endswith("\n") else [*pieces, "\n"])
