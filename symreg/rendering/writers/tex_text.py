"""Any Unicode text as ASCII LaTeX that pdflatex sets, and in which no command of the user's survives."""

import re
import unicodedata

from symreg.rendering.characters import inert


def _named(characters: str, names: str, template: str) -> dict[str, str]:
    return {character: template % name for character, name in zip(characters, names.split(), strict=True)}


_MATH = r"\ensuremath{\%s}"
_LETTERS = {
    **{special: "\\" + special for special in "#$%&_{}"},
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
    "\xa0": "~",
    "\u2044": "/",
    **_named('\\^~<>|"`', "backslash asciicircum asciitilde less greater bar quotedbl asciigrave", r"\text%s{}"),
    **_named("€£¥°©®§¶•", "euro sterling yen degree copyright registered section paragraph bullet", r"\text%s{}"),
    **_named("ßæÆœŒøØłŁðÐþÞđĐı…", "ss ae AE oe OE o O l L dh DH th TH dj DJ i dots", r"\%s{}"),
    **_named("αβγδεϵζηθικλ", "alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda", _MATH),
    **_named("μνξπρσςτυφχψω", "mu nu xi pi rho sigma varsigma tau upsilon varphi chi psi omega", _MATH),
    **_named("ΓΔΘΛΞΠΣΦΨΩ∑∏∆", "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega Sigma Pi Delta", _MATH),
    **_named("×÷·⋅±∓≈≠≤≥≡∼∝", "times div cdot cdot pm mp approx ne le ge equiv sim propto", _MATH),
    **_named("∂∇√∞∈∴∗‖⊤⊥⋯ℓ", "partial nabla surd infty in therefore ast Vert top perp cdots ell", _MATH),
    **_named("→←⇒⇔⟹✓✔✗", "to gets Rightarrow Leftrightarrow Longrightarrow checkmark checkmark times", _MATH),
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        "`'^~==u.\"rHvck",
        strict=True,
    )
)
_MATH_ACCENTS = {"^": "hat", "=": "bar", "~": "tilde"}


def escape(text: str) -> str:
    r"""A character that the standard fonts lack is shown by its code point.

    >>> print(escape(r"\input{x} β̂₁ é 時"))
    \textbackslash{}input\{x\} \ensuremath{\hat{\ensuremath{\beta}}}\textsubscript{1} \'{e} {[}U+6642{]}
    """
    pieces: list[str] = []
    for character in unicodedata.normalize("NFD", inert(text).replace("≠", "\0")).replace("\0", "≠"):
        if character in _ACCENTS and pieces:
            pieces[-1] = _accented(pieces[-1], _ACCENTS[character])
        else:
            pieces.append(_character(character))
    return re.sub(r"(?<=,)(?=,)", "{}", "".join(pieces))


def _accented(base: str, accent: str) -> str:
    if base.isalpha():
        return f"\\{accent}{{{base}}}"
    return (
        rf"\ensuremath{{\{_MATH_ACCENTS[accent]}{{{base}}}}}"
        if accent in _MATH_ACCENTS and base.startswith(r"\ensuremath")
        else base
    )


def _character(character: str) -> str:
    if character in _LETTERS:
        return _LETTERS[character]
    if character.isascii():
        return character
    if unicodedata.category(character) in ("Cf", "Mn"):
        return ""
    simpler = unicodedata.normalize("NFKD", character)
    if simpler == character:
        return f"{{[}}U+{ord(character):04X}{{]}}"
    position = re.match("<(super|sub)>", unicodedata.decomposition(character))
    return rf"\text{position[1]}script{{{escape(simpler)}}}" if position else escape(simpler)
