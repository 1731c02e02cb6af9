"""What a word processor's export says through styles, put as the tags and characters that a reader sees."""

import re
from collections import defaultdict

from lxml.etree import _Element as Element

_RULE = re.compile(r"(?<![^\s},])(?:span)?\.([\w-]++)\s*+\{([^{}]{0,2000}+)\}")
_TAGS = {
    "sup": re.compile(r"vertical-align:\s*super|position:\s*relative;\s*top:\s*-[\d.]+pt"),
    "sub": re.compile(r"vertical-align:\s*sub|position:\s*relative;\s*top:\s*[\d.]+pt"),
    "del": re.compile(r"text-decoration(?:-line)?:[\w ]{0,30}line-through"),
}
_SYMBOL_FONT = re.compile(r"""(?i)font-family:\s*["']?symbol\b""")
_SYMBOLS = str.maketrans("abdeglmqrsDSå´¸±»Ö£³¹×¶", "αβδεγλμθρσΔΣΣ×÷±≈√≤≥≠·∂")


def apply_styles(root: Element) -> None:
    """Only rules for a single class are followed, which is all that Google Docs and Word write."""
    rules: dict[str, str] = defaultdict(str)
    for sheet in root.iter("style"):
        rules |= dict(_RULE.findall(sheet.text or ""))
    for node in root.iter("span", "font"):
        parts = [rules[name] for name in node.get("class", "").split()[:9]]
        style = ";".join([*parts, node.get("style", ""), f"font-family:{node.get('face', '')}"])
        if node.text and _SYMBOL_FONT.search(style) and node.text.isprintable():
            node.text = node.text.translate(_SYMBOLS)
        if node.text and not len(node):  # an equation's picture is lowered in the same way
            node.tag = next((tag for tag, looks in _TAGS.items() if looks.search(style)), node.tag)
