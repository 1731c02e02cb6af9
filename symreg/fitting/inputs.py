"""From what a Python caller passes (lists, rows, arrays, data frames) to named, exact columns."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

from symreg.errors import InputError, LimitError
from symreg.fitting.data import Column, Data, Known, Source, row_number
from symreg.fitting.design import Design
from symreg.fitting.numbers import Reading, ratio, ratios

_FEW = 64  # rows for which plain Python beats NumPy
_MANY = 30_000  # rows that repay loading NumPy
COPIED_ROWS = 100_000  # larger arrays are used where they lie


def gather(
    x: Any,
    y: Any,
    weights: Any,
    degree: int,
    names: Sequence[str] | None,
    response: str | None,
    drop_missing: bool,
    reading: Reading | None,
) -> Data:
    """Name the columns, check their lengths and values, and read them exactly."""
    if reading not in (None, "decimal", "binary"):
        raise InputError(f'reading must be "decimal" or "binary", not {reading!r}')
    _require_same_order(x, y, weights)
    named, finite = named_columns(x)
    if names is not None:
        names = [names] if isinstance(names, str) else list(map(str, names))
        if len(names) != len(named):
            raise InputError(f"{len(names)} names were given for {len(named)} predictors")
        named = [(name, values) for name, (_, values) in zip(names, named, strict=True)]
    others = [_other(y, response or "y", named), *([] if weights is None else [_other(weights, "weights", named)])]
    if response:
        others[0] = response, others[0][1]
    design = Design(tuple(name for name, _ in named), others[0][0], None if weights is None else others[1][0], degree)

    length = len(others[0][1])
    for name, values in named + others:
        if len(values) != length:
            raise InputError(
                f"the lengths differ: {name} has {len(values):,} values and {design.response} has {length:,}"
            )
    columns = [values for _, values in named + others]
    unusable = {row for values in columns for row in _unusable_rows(values)} if drop_missing else set()
    if dropped := sorted(unusable):
        columns = [_without(values, unusable) for values in columns]

    def place(name: str) -> Callable[[int], str]:
        return lambda row: f"{name}, row {row_number(row, dropped)}"

    sources = [
        _source(values, place(name), reading, finite and j < len(named))
        for j, ((name, _), values) in enumerate(zip(named + others, columns, strict=True))
    ]
    return Data(design, sources, len(columns[0]), dropped)


def named_columns(x: Any) -> tuple[list[tuple[str, Any]], bool]:
    """The columns of x, each a list or a NumPy array, and whether they are already known to be finite."""
    if isinstance(x, Mapping) or hasattr(x, "columns"):
        pairs = x.items() if hasattr(x, "items") else ((name, x[name]) for name in x.columns)
        named = [(_name(key, f"x{j}"), values) for j, (key, values) in enumerate(pairs, 1)]
        return [(name, _column(values, name)) for name, values in named], False
    values = _values(x, "x")
    if isinstance(values, list) and not (values and is_sequence(values[0])):
        return [(_name(getattr(x, "name", None), "x"), values)], False
    finite = False
    if isinstance(values, list):
        for number, row in enumerate(values, 1):
            if not (type(row) is list or is_sequence(row)) or len(row) != len(values[0]):
                raise InputError(f"x, row {number}: expected {len(values[0])} values, as in row 1")
        columns: list[Any] = list(map(list, zip(*values, strict=True)))
    elif values.ndim == 1:
        return [(_name(getattr(x, "name", None), "x"), values)], False
    else:
        # One pass over the whole matrix is much faster than one down each strided column.
        finite = values.dtype.kind != "f" or bool(sys.modules["numpy"].isfinite(values).all())
        columns = list(values.T)
    return [("x" if len(columns) == 1 else f"x{j}", column) for j, column in enumerate(columns, 1)], finite


def is_sequence(value: Any) -> bool:
    """Whether a value holds several values, as a row or a column does."""
    return hasattr(value, "__len__") and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _other(values: Any, default: str, predictors: list[tuple[str, Any]]) -> tuple[str, Any]:
    """The response or the weights. A name takes that column out of the predictors."""
    if not isinstance(values, str):
        labels = list(getattr(values, "columns", [getattr(values, "name", None)]))
        name = _name(labels[0] if labels else None, default)
        return name, _column(values, name)
    names = [name for name, _ in predictors]
    if values not in names:
        raise InputError(f"there is no column {values!r}; the columns are {', '.join(names)}")
    return predictors.pop(names.index(values))


def _name(label: Any, default: str) -> str:
    return label if isinstance(label, str) and label else default


def _column(given: Any, name: str) -> Any:
    values = _values(given, name)
    if len(values) and is_sequence(values[0]):
        if isinstance(values, list) and all(is_sequence(row) and len(row) == 1 for row in values):
            return [row[0] for row in values]
        if isinstance(values, list) or values.shape[1] != 1:
            raise InputError(f"{name} must be one column of numbers")
        return values[:, 0]
    return values


def _values(given: Any, name: str) -> Any:
    """A list, or a numeric NumPy array of one or two dimensions."""
    if isinstance(given, list):
        return given
    unordered = isinstance(given, str | bytes | AbstractSet | Mapping)
    if unordered or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0:
        raise InputError(f"{name} must be a list, an array or a column of numbers, not {type(given).__name__}")
    if not hasattr(given, "__array__"):
        return list(given)
    import numpy as np

    dtype = getattr(given, "dtype", None)
    values = np.asarray(given)
    if values.ndim > 2:
        raise InputError(f"{name} has {values.ndim} dimensions; give one row for each observation")
    if values.dtype.kind in "Mm":
        raise InputError(f"{name} holds dates or durations; turn them into numbers, such as days since a start")
    if np.ma.is_masked(given):
        return given.tolist()  # type: ignore[attr-defined]
    if values.dtype.kind == "f" and "int" in str(dtype).lower():
        return list(given)  # integers with gaps, which the conversion to floats may have rounded
    if values.dtype.kind not in "fiub" or values.dtype.itemsize > 8:
        return values.tolist()
    return values.copy(order="F") if len(values) <= COPIED_ROWS else values


def _require_same_order(*inputs: Any) -> None:
    indexes = [given.index for given in inputs if hasattr(getattr(given, "index", None), "equals")]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and set(index) == set(indexes[0]):
            raise InputError("the columns have the same row labels in different orders; sort or reindex them first")


def _unusable_rows(values: Any) -> list[int]:
    if isinstance(values, list):
        return [row for row, value in enumerate(values) if not _is_number(value)]
    return list((~sys.modules["numpy"].isfinite(values)).nonzero()[0].tolist())


def _without(values: Any, rows: set[int]) -> Any:
    if isinstance(values, list):
        return [value for row, value in enumerate(values) if row not in rows]
    return sys.modules["numpy"].delete(values, list(rows))


def _is_number(value: Any) -> bool:
    try:
        ratio(value, "binary")
    except InputError as error:
        return isinstance(error, LimitError)  # too large is not missing
    return True


def _source(values: Any, place: Callable[[int], str], reading: Reading | None, finite: bool) -> Source:
    if isinstance(values, list):
        kinds = set(map(type, values))
        if kinds <= {int}:
            return Known(Column(values.copy()), "exact")
        worthwhile = len(values) > (_FEW if "numpy" in sys.modules else _MANY)
        if worthwhile and (array := _as_floats(values, kinds)) is not None:
            values = array
    elif len(values) <= _FEW:
        values = list(values) if values.dtype.kind == "f" and values.dtype.itemsize < 8 else values.tolist()
    if isinstance(values, list):
        pairs, reading = ratios(values, place, reading)
        return Known(Column.of(pairs), reading)

    import numpy as np

    from symreg.fitting.arrays import source

    if not finite and not (usable := np.isfinite(values)).all():
        row = int(usable.argmin())
        ratios([values[row]], lambda _: place(row))
    return source(values, reading)


def _as_floats(values: list[Any], kinds: set[type]) -> Any:
    """A list of floats as an array; integers may be among them if no reading would change them."""
    if not all(kind is int or issubclass(kind, float) for kind in kinds):
        return None
    if int in kinds and any(type(value) is int and abs(value) >= 10**15 for value in values):
        return None
    import numpy as np

    return np.array(values, dtype=np.float64)
