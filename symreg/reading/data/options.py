"""What a user can say about a data file."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class TableOptions:
    """Each field is the command-line option of the same name; what is left out is worked out from the file."""

    x: tuple[str, ...] = ()
    y: str | None = None
    weights: str | None = None
    drop_missing: bool = False
    sheet: str | None = None
    delimiter: str | None = None
    decimal: Literal["point", "comma"] | None = None
    header: bool | None = None
    last_row: Literal["data", "total"] | None = None
