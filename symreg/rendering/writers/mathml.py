"""LaTeX as MathML that browsers set well, rebuilt element by element so that no text can become markup."""

import re
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from unicodedata import normalize
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from symreg.rendering.characters import inert

_ATTRIBUTES = {
    *("accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"),
}
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "munderover"}
_BEFORE_AN_OPERAND = set("([{,=≈<>≤≥×·⋅+−")
_ACCENTS = {"^": "ˆ", "¯": "¯"}
_FUNCTIONS = {"ln", "log", "exp", "det", "max", "min"}
_BOLD = {normalize("NFKC", chr(code)): chr(code) for code in (*range(0x1D71C, 0x1D74F), *range(0x1D7CE, 0x1D7D8))}
_TIGHT = {"lspace": "0", "rspace": "0"}


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    """An inline `<math>` element; `display` sets it at full size, with limits above and below its sums.

    >>> mathml(r"x^2")
    '<math><mrow><msup><mi>x</mi><mn>2</mn></msup></mrow></math>'
    """
    if not latex.strip():
        return ""
    latex = re.sub(r"\\mathrm(\{[A-Za-z]\})", r"\\text\1", latex)  # latex2mathml would leave one letter in italics
    root = convert_to_element(latex, display="block" if display else "inline")
    return ('<math displaystyle="true">' if display else "<math>") + "".join(map(_element, root)) + "</math>"


def _element(element: Element, in_script: bool = False) -> str:
    _refine(element, in_script)
    tag, text = element.tag, escape(inert(unescape(element.text or "")), quote=False)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES)
    children = (_element(child, in_script or (k > 0 and tag in _SCRIPTED)) for k, child in enumerate(element))
    return f"<{tag}{attributes}>{text}{''.join(children)}</{tag}>"


def _refine(element: Element, in_script: bool) -> None:
    """Give the spacing and the accents that TeX would, where browsers would not."""
    if element.tag == "mo" and (in_script or _sign(element) in ("/", "∂")):
        element.attrib |= _TIGHT
    elif _sign(element) in ("|", "‖", "∥") and element.get("stretchy") != "true":
        element.attrib |= _TIGHT | {"stretchy": "false"}
    elif element.get("mathvariant", "").startswith("bold"):  # browsers honour only "normal"
        element.text = "".join(_BOLD.get(letter, letter) for letter in unescape(element.text or ""))
    elif element.tag in ("mi", "mo") and element.text in _FUNCTIONS:
        element.tag, element.attrib = "mo", {"lspace": "0.1em", "rspace": "0.1em"}
    elif _sign(element) == "∑":
        element.attrib |= {"lspace": "0.1em", "rspace": "0.17em"}
    elif element.tag == "msubsup" and _sign(element[0]) in ("∑", "∏"):
        element.tag = "munderover"
    elif element.tag == "mover" and _sign(element[1]) in _ACCENTS:
        element.set("accent", "true")
        element[1].text, element[1].attrib = _ACCENTS[_sign(element[1])], {"stretchy": "false"}
    elif element.tag == "mtable":
        element.set("displaystyle", "true")
    for before, child in pairwise(element if element.tag in ("mrow", "mtd") else ()):
        if _sign(child) == "−" and _sign(before) in _BEFORE_AN_OPERAND:
            child.attrib |= _TIGHT


def _sign(element: Element) -> str:
    return unescape(element.text or "") if element.tag == "mo" else ""
