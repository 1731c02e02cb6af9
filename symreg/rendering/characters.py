"""Characters from anywhere, made safe to show, measured, and spelled out for a console that lacks them."""

import re
import unicodedata

# Controls, line separators, overrides of the writing direction, and code points that XML or UTF-8 cannot hold.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

_SPELLED = {
    **dict(zip("−–—─━│×·∗÷≈‘’“”′✗•∂⎡⎢⎣⎤⎥⎦", "----=|***/~''\"\"'x*d[[[]]]", strict=True)),
    "Σ": "Sum ",
    "∑": "Sum ",
    "∏": "Prod ",
    "Π": "Prod ",
    "√": "sqrt",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "±": "+/-",
    "✓": "[ok]",
    "…": "...",
    "→": "->",
    "⇒": "=>",
    "‖": "||",
    "∞": "inf",
    "λ": "lambda",
    "\u0304": "bar",
    "\u0302": "hat",
}


def inert(text: str) -> str:
    r"""The text on one line, with anything that a terminal would obey written out instead.

    >>> print(inert("a\x1b[2J\tb"))
    a\x1b[2J b
    """
    return _ACTIVE.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def width(text: str) -> int:
    """The columns that text takes in a terminal.

    >>> width("x̄"), width("時間")
    (1, 4)
    """
    if text.isascii():
        return len(text)
    shown = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in shown)


def spelled(text: str, encoding: str) -> str:
    """The text with ASCII in place of each character that the encoding lacks.

    >>> spelled("β₁ = Σx¹² − ȳ", "ascii")
    'beta1 = Sum x^12 - ybar'
    """
    if text.encode(encoding, "ignore").decode(encoding) == text:
        return text

    def spell(run: re.Match[str]) -> str:
        if run[0].encode(encoding, "ignore").decode(encoding) == run[0]:
            return run[0]
        return "^" * bool(run["power"]) + "".join(map(_spelling, run[0]))

    return re.sub("(?P<power>[⁰¹²³⁴-⁾ⁱʲᵏⁿᵀ]+)|[^\0-\x7f]", spell, text)


def _spelling(letter: str) -> str:
    if letter in _SPELLED:
        return _SPELLED[letter]
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[3].lower()
    parts = unicodedata.normalize("NFKD", letter)
    if parts == letter:
        return "" if unicodedata.combining(letter) else letter if letter.isascii() else "?"
    return "".join(map(_spelling, parts))
