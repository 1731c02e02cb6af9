"""NumPy arrays as exact columns: whether floats are short decimals is decided without leaving NumPy."""

from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from symreg.fitting.data import Column, Known, Reread, Source
from symreg.fitting.numbers import FLOAT_DIGITS, Reading, is_short, ratio, shortest

Array: TypeAlias = np.ndarray[Any, Any]

_EXACT_POWER = 22  # the last power of ten that a float holds exactly
_POWERS = np.array([float(10**k) for k in range(_EXACT_POWER + 1)])
_SAMPLE = 8


def source(values: Array, reading: Reading | None) -> Source:
    """A finite array of integers, booleans or floats of up to 64 bits."""
    if values.dtype.kind != "f":
        return Known(Column(values.view(np.uint8) if values.dtype.kind == "b" else values), "exact")
    return Floats(values, reading)


class Floats:
    """A float column, taken for short decimals until a block shows a value that is not one."""

    def __init__(self, values: Array, reading: Reading | None) -> None:
        self.values = values
        self.forced = reading is not None
        self.reading: Reading = reading or ("decimal" if all(map(is_short, values[:_SAMPLE])) else "binary")
        self.digits = np.finfo(values.dtype).precision
        # Subnormal floats hold fewer digits than the rest, and are read one by one.
        self.most_places = -int(np.log10(np.finfo(values.dtype).tiny))
        self.places = 0

    def rows(self, start: int, stop: int) -> Column:
        block = self.values[start:stop]
        if self.reading == "binary":
            return Column(np.ascontiguousarray(block, np.float64))
        with np.errstate(all="ignore"):
            block = np.ascontiguousarray(block)
            return self._with_common_places(block) or self._with_own_places(block)

    def _with_common_places(self, block: Array) -> Column | None:
        """The usual case. Division rounds correctly, so m/10ᵏ == v shows that v is the float for that decimal."""
        wide = block.astype(np.float64, copy=False)
        while self.places <= min(_EXACT_POWER, self.most_places):
            scale = _POWERS[self.places]
            whole = wide * scale
            np.rint(whole, out=whole)
            if max(whole.max(), -whole.min()) >= 10.0**self.digits:
                break
            wrong = (whole / scale).astype(block.dtype, copy=False) != block
            if not wrong[first := wrong.argmax()]:
                return Column(whole.astype(np.int64), 10**self.places)
            self.places = max(self.places + 1, -int(Decimal(shortest(block[first])).as_tuple().exponent))
        self.places = 0
        return None

    def _with_own_places(self, block: Array) -> Column:
        wide = block.astype(np.float64, copy=False)
        first = np.floor(np.log10(np.abs(wide), where=wide != 0, out=np.zeros(len(wide)))).astype(np.int64)
        places = np.minimum(self.digits - 1 - first, self.most_places)
        whole = np.rint(wide * 10.0**places)
        back = whole / _POWERS.take(places, mode="clip")
        if len(far := np.flatnonzero((places < 0) | (places > _EXACT_POWER))):
            pairs = zip(whole[far].astype(np.int64).tolist(), (-places[far]).tolist(), strict=True)
            back[far] = [float(f"{mantissa}e{exponent}") for mantissa, exponent in pairs]
        right = (back.astype(block.dtype) == block) & (np.abs(whole) < 10.0**self.digits)
        mantissas = np.where(right, whole, 0).astype(np.int64)
        for row in np.flatnonzero(~right):
            if not self.forced and not is_short(block[row]):
                self.reading = "binary"
                raise Reread
            written = Decimal(shortest(block[row]))
            places[row] = max(-int(written.as_tuple().exponent), FLOAT_DIGITS - 1 - written.adjusted())
            top, bottom = ratio(block[row], "decimal")
            shift = int(places[row])
            mantissas[row] = top * 10 ** max(shift, 0) // (bottom * 10 ** max(-shift, 0))
        most = max(0, int(places.max()))
        return Column(mantissas, 10**most, most - places)


def binary_integers(values: Array) -> tuple[list[int], int]:
    """Floats as integers over one power of two."""
    fractions, exponents = np.frexp(values)
    if (values == np.rint(values)).all():
        return list(map(int, values.tolist())), 1
    lowest = int(exponents[values != 0].min())
    mantissas = np.ldexp(fractions, 53).astype(np.int64).tolist()
    shifts = np.maximum(exponents - lowest, 0).tolist()
    return [mantissa << shift for mantissa, shift in zip(mantissas, shifts, strict=True)], 1 << (53 - lowest)
