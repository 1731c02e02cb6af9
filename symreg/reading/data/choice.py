"""Which columns are x, y and the weights."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from symreg.errors import InputError
from symreg.reading.data.cells import AMOUNT, described, is_text, quoted
from symreg.reading.data.layout import Column
from symreg.reading.data.options import TableOptions

_IDENTIFIER = re.compile(
    r"(.* )?id|unnamed:? ?\d*|date|student|subject|participant|patient|#|№|index|idx|row ?names?"
    r"|(s|sl|sr|serial|roll|row)\.? ?(no\.?|number)"
)
_COUNTER = re.compile(
    r"|[in]|no\.?|nr\.?|num|number|(row|obs\.?|observation|case|record|subject|student|person|participant|patient"
    r"|sample|item|point|pair|entry)s?( ?(no\.?|number|#))?"
)
_ROLE = r"{0} ?i?|.*(\({0}\)|, {0})|{0} ?[(\[/,:].*|{0}[ -](values?|data|axis)|({1})( variable)?( ?\(.*\))?"
_X = re.compile(_ROLE.format(r"x ?\d*", "independent|explanatory|predictor"))
_Y = re.compile(_ROLE.format("y", "dependent|response"))
_WORKING = re.compile(r"x ?[*·×]? ?y|[xy] ?(\^|\*\*) ?2|xx|yy")


@dataclass(frozen=True)
class Choice:
    x: tuple[Column, ...]
    y: Column
    weights: Column | None
    unused: tuple[Column, ...]  # columns of numbers that the user neither chose nor ruled out

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.x, self.y, *([self.weights] if self.weights else []))


def choose(columns: Sequence[Column], options: TableOptions, delimited: bool) -> Choice:
    """Take the columns that the options name, and fill in the rest where only one choice makes sense."""
    x = [_named(columns, name, "--x") for name in options.x]
    y = _named(columns, options.y, "--y") if options.y is not None else None
    weights = _named(columns, options.weights, "--weights") if options.weights is not None else None
    taken = [column for column in (*x, y, weights) if column]
    for column in taken:
        if taken.count(column) > 1:
            raise InputError(f"The {column.label} is chosen twice; --x, --y and --weights need different columns.")
    if x and y:
        return Choice(tuple(x), y, weights, ())

    left = [column for column in columns if column not in taken]
    # A column that was meant to hold numbers must not be passed over in silence for another.
    faulty = [column for column in left if column.title and not column.numeric and not _is_words(column)]
    numeric = [c for c in left if c.numeric or (c in faulty and _is_gappy(c))]
    needed = (not x) + (not y)
    titled = any(column.title for column in columns)
    free = [column for column in numeric if not (titled and _is_spare(column))]
    free = free if len(free) >= needed or faulty else numeric
    if len(free) < needed:
        split = delimited and not any(column.dated for column in columns)
        raise InputError(_too_few(columns) + " If the columns are split wrongly, give --delimiter." * split)
    if not y:
        called_y = [column for column in free if _Y.fullmatch(_key(column.title))]
        called_x = [column for column in free if _X.fullmatch(_key(column.title))]
        if len(free) == 2 and _key(free[0].title) in ("t", "time") and not called_y:
            called_x = []  # a position against time
        rest = free if x else [column for column in free if column not in called_x]
        if len(called_y) == 1 or len(rest) == 1:
            y = called_y[0] if len(called_y) == 1 else rest[0]
        elif len(free) == needed:
            y = free[-1]
        else:
            raise InputError(
                _ambiguous(free, "--y" if x else "--y, and the predictors with --x (default: all the others)")
            )
        free.remove(y)
        if not x and len(free) > 1:
            # Beside x and y, a column x2 holds squares.
            free = [column for column in called_x if _key(column.title) == "x"] or called_x or free
            if free[0] not in called_x:
                raise InputError(_ambiguous([*free, y], "--y, and the predictors with --x (default: all the others)"))
    x = x or free
    unused = [column for column in left if (column in numeric or column in faulty) and column not in (*x, y)]
    return Choice(tuple(x), y, weights, tuple(unused))


def _key(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title.replace("²", "^2")).casefold().replace("_", " ").split())


def _named(columns: Sequence[Column], name: str, option: str) -> Column:
    key = _key(name)
    for found in (
        [column for column in columns if column.name == name],
        [column for column in columns if _key(column.name) == key],
        [column for column in columns if key in map(_key, column.titles)],
        [column for column in columns if key == re.sub(r" ?[(\[].*", "", _key(column.title))],
        [column for column in columns if key == str(column.number)],
    ):
        if len(found) > 1:
            numbers = " and ".join(str(column.number) for column in found)
            raise InputError(f"Columns {numbers} are all called {quoted(name)}. Give {option} the column's number.")
        if found:
            return found[0]
    hint = "" if any(column.title for column in columns) else " No header was found; if there is one, add --header."
    raise InputError(f"There is no column {quoted(name)} for {option}; the columns are {_listed(columns)}.{hint}")


def _is_words(column: Column) -> bool:
    """Names, dates and the like, as opposed to no values or amounts such as "5 kg"."""
    texts = [cell for cell in column.cells if is_text(cell)]
    return bool(texts) and not column.numbers and not all(AMOUNT.fullmatch(cell) for cell in texts)


def _is_gappy(column: Column) -> bool:
    """Numbers, though most cells say "absent" or the like."""
    words = set(filter(is_text, column.cells))
    return bool(column.numbers) and (len(words) < 3 or _key(column.title) in ("x", "y"))


def _is_spare(column: Column) -> bool:
    """An identifier, a date, a count of the rows, or a column of working such as xy."""
    key = _key(column.title)
    if _IDENTIFIER.fullmatch(key) or _WORKING.fullmatch(key):
        return True
    counts = [int(cell.rstrip(".")) for cell in column.cells if re.fullmatch(r"\d{1,9}\.?", cell)]
    if not _COUNTER.fullmatch(key) or len(counts) < len(column.cells) - 1:
        return False
    # An unnamed index keeps its gaps when rows are filtered out.
    return all(b == a + 1 for a, b in pairwise(counts)) or (not key and column.number == 1)


def _listed(columns: Sequence[Column]) -> str:
    names = [quoted(column.title) if column.title else str(column.number) for column in columns]
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def _ambiguous(columns: Sequence[Column], options: str) -> str:
    return f"The columns {_listed(columns)} all hold numbers. Choose the response with {options}."


def _too_few(columns: Sequence[Column]) -> str:
    causes = [
        f"{column.label} has {described(text) if (text := _first_text(column)) else 'no values'}"
        for column in columns
        if not column.numeric
    ]
    cause = f": {'; '.join(causes[:5])}" if causes else ""
    return f"A fit needs two columns of numbers{cause}."


def _first_text(column: Column) -> str:
    return next((cell for cell in column.cells if column.dated or is_text(cell)), "")
