"""The letters that a course uses for the intercept and the slope."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from symreg.errors import InputError
from symreg.rendering.mathematics.spelling import Spelling, spell


@dataclass(frozen=True)
class Lettering:
    """Formulas are built with β₀, β₁, ...; a lettering renames them as they are printed."""

    name: str
    letter: str  # of numbered coefficients
    line: tuple[str, str] | None = None  # own letters for the intercept and the slope
    slope_first: bool = False

    def respell(self, spelling: Spelling) -> Spelling:
        if spelling.letter != "β":
            return spelling
        if self.line and spelling.subscript in ("0", "1"):
            return replace(spelling, letter=self.line[int(spelling.subscript)], subscript="")
        return replace(spelling, letter=self.letter)

    def in_prose(self, sentence: str) -> str:
        if line := self.line:
            if self.slope_first:
                sentence = sentence.replace("β₀ + β₁x", "β₁x + β₀")
            sentence = re.sub("β(\u0302?)([₀₁])", lambda found: line["₀₁".index(found[2])] + found[1], sentence)
        return sentence.replace("β", self.letter)

    def suited(self, names: Iterable[str]) -> "Lettering":
        """This lettering or the nearest one in which no two of `names` look alike."""
        spellings = {spelling for name in names if (spelling := spell(name))}
        only_a_line = all(each.subscript in ("0", "1") for each in spellings if each.letter == "β")
        for candidate in (self, LETTERINGS["b"]):
            distinct = len({candidate.respell(each) for each in spellings}) == len(spellings)
            if distinct and (only_a_line or not candidate.line):
                return candidate
        return LETTERINGS["beta"]


LETTERINGS = {
    lettering.name: lettering
    for lettering in (
        Lettering("beta", "β"),
        Lettering("b", "b"),
        Lettering("a+bx", "b", ("a", "b")),
        Lettering("mx+c", "b", ("c", "m"), slope_first=True),
    )
}


def lettering_named(name: Lettering | str | None) -> Lettering:
    if isinstance(name, Lettering):
        return name
    key = (name or "beta").replace(" ", "").lower()
    key = {"ab": "a+bx", "mc": "mx+c"}.get(key, key)
    if key not in LETTERINGS:
        raise InputError(f"there is no lettering {name!r}; choose from {', '.join(LETTERINGS)}")
    return LETTERINGS[key]
