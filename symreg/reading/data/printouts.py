"""Tables as programs print them, with the frame taken off. Every line keeps its number."""

import re
from collections.abc import Callable

# What most rows of such a table look like, and what is replaced in it.
_FRAMES = [
    (re.compile(looks), [(re.compile(old, re.MULTILINE), new) for old, new in changes])
    for looks, changes in [
        (r"(?:##|#>) .*", [(r"^(?:##|#>)", "")]),  # R Markdown
        (r" *\d+\. \|.*\|", [(r"\|", " ")]),  # Stata
        (r".*[│┃║].*", [(r"[│┃║┆]", "|")]),
        (
            r"[^&]*&.*\\\\.*",  # LaTeX
            [(r"\\\\.*|\\(?:begin|end|caption|label|centering).*|\\(?:hline|[a-z]+rule)", ""), (r"\\(?=[%$])|[{}]", ""),
             (r"\\text[a-z]{2}", ""), ("&", "|")],
        ),
        (r"(?:array\(| *)[\[(]+[^\[\]()]+[ ,][^\[\]()]+[\])]+,? *",  # NumPy, and pairs
         [(r"^(?:array\(| *)[\[(]+|(?<![\])])[\])]++,? *$", "")]),
        (r"[^\W\d][^:=<,]*(?:[:=]|<-) *(?:\[|c\()?-?[\d.]+,.*",
         [(r"(?:[:=]|<-) *(?:\[|c\()?", ","), (r"(?<=\d)[\])] *$", "")]),  # x: 1, 2, 3
    ]
]  # fmt: skip


def unframer(rows: list[str]) -> Callable[[str], str]:
    """What takes the frame off any part of a file, given some of its rows."""
    changes = [
        change
        for looks, replacements in _FRAMES
        if 2 * sum(bool(looks.fullmatch(row)) for row in rows) > len(rows)
        for change in replacements
    ]

    def unframe(text: str) -> str:
        for old, new in changes:
            text = old.sub(new, text)
        return text

    return unframe
