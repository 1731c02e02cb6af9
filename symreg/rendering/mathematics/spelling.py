"""Split the name of a symbol, such as "betahat_1" or "x̄", into its letter, accent and scripts."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

# fmt: off
GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η", "theta": "θ",
    "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "upsilon": "υ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω", "Gamma": "Γ", "Delta": "Δ",
    "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π", "Sigma": "Σ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
    "ell": "ℓ", "infty": "∞",
}
# fmt: on
ACCENTS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
SUBSCRIPTS = dict(zip("0123456789+−()ijklmnp", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ᵢⱼₖₗₘₙₚ", strict=True))
SUPERSCRIPTS = dict(zip("0123456789+−()ijknT*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱʲᵏⁿᵀ*′", strict=True))

_ALIASES = {"lamda": "lambda", "varepsilon": "epsilon"}
_LOWERED = {small: plain for plain, small in SUBSCRIPTS.items()}
_NAME = re.compile(
    rf"(?P<letter>[A-Za-z]+?|[{''.join(GREEK.values())}]|1(?=$))"
    rf"(?:_?(?P<accent>bar|hat|tilde)|(?P<mark>[{''.join(ACCENTS.values())}]))?"
    rf"(?:_(?P<sub>[A-Za-z0-9.,]+?)|(?P<digits>[0-9]+)|(?P<lowered>[{''.join(_LOWERED)}]+))?"
    r"(?:_(?P<late>bar|hat|tilde))?"
    r"(?:\^(?P<sup>[A-Za-z0-9()+*]+)|(?P<star>\*|_?star)|(?P<prime>'|′|_?prime))?"
)


@dataclass(frozen=True)
class Spelling:
    """`letter` is one character, or several for an abbreviation such as SSE."""

    letter: str
    accent: str = ""
    subscript: str = ""
    superscript: str = ""


@lru_cache(maxsize=1024)
def spell(name: str) -> Spelling | None:
    """The parts of a name, or None when it is not spelt like a symbol.

    >>> spell("betahat_1")
    Spelling(letter='β', accent='hat', subscript='1', superscript='')
    """
    found = _NAME.fullmatch(unicodedata.normalize("NFD", name))
    if not found:
        return None
    letter = _ALIASES.get(found["letter"], found["letter"])
    marked = next((accent for accent, mark in ACCENTS.items() if mark == found["mark"]), "")
    subscript = found["sub"] or found["digits"] or "".join(_LOWERED[small] for small in found["lowered"] or "")
    superscript = found["sup"] or ("*" if found["star"] else "′" if found["prime"] else "")
    if len(letter) == 3 and letter[0] == "S" and set(letter[1:]) <= set("xy") and not subscript:
        letter, subscript = "S", letter[1:]
    return Spelling(GREEK.get(letter, letter), found["accent"] or found["late"] or marked, subscript, superscript)


def printable(text: str) -> str:
    """Text on one line, without the control characters that a terminal would obey."""
    spaced = (" " if character.isspace() else character for character in text)
    return "".join(character if character.isprintable() else "?" for character in spaced)
