"""LaTeX as MathML that browsers set well, rebuilt element by element so that no text can become markup."""

from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from symreg.rendering.characters import inert

_ATTRIBUTES = {
    *("accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"),
}


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    """An inline `<math>` element; `display` sets it at full size, with limits above and below its sums.

    >>> mathml(r"x^2")
    '<math><mrow><msup><mi>x</mi><mn>2</mn></msup></mrow></math>'
    """
    if not latex.strip():
        return ""
    root = convert_to_element(latex, display="block" if display else "inline")
    return ('<math displaystyle="true">' if display else "<math>") + "".join(map(_element, root)) + "</math>"


def _element(element: Element) -> str:
    tag, text = element.tag, unescape(element.text or "")
    attributes = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(inert(text), quote=False)}{''.join(map(_element, element))}</{tag}>"
