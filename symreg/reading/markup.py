"""Plain text, Markdown and HTML rewritten to one spelling of mathematics; `tex` does the same for LaTeX.

A Markdown parser would turn `2*3 + 4*5` into `23 + 45`, so the raw text is rewritten here instead.
"""

import html
import re
import unicodedata

from symreg.reading import tex
from symreg.reading.mapped import Mapped
from symreg.reading.marks import BAR, CLOSE, END_TEXT, GLUE, HAT, HEADING, ITEM, OPEN, ROW, STROKE, TEXT
from symreg.reading.stacked import unstack

_SAME = {
    "-": "−–‒﹣‐‑➖",
    "Σ": "∑Ʃ⅀",
    "·": "⋅∙∗•",
    "×": "✕✖⨯",
    "/": "⁄∕",
    "≈": "≃≅≒∼",
    "'": "′’",
    '"': "“”",
    "β": "ßꞵ",
    "μ": "µ",
    "l": "ℓ",
    "ε": "ϵ",
    "Δ": "∆",
    "|": "│┃∣¦║",
    " ": "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u200a\u205f\u3000"
    + "\r\f\v\x85\u2028\u2029\u2061\u2062"
    + OPEN
    + CLOSE
    + TEXT
    + END_TEXT
    + HEADING
    + ITEM
    + ROW,
    GLUE: "\u200b\u200c\u200d\ufeff\u2060\u2009\u202f"
    + "\xad\u200e\u200f\u202a\u202b\u202c\u2063\u2064\u2066\u2067\u2068\u2069\ufe0e\ufe0f",
    BAR: "\u0305‾¯ˉ",
    HAT: "ˆ",
}
_CHARACTERS = str.maketrans({variant: usual for usual, variants in _SAME.items() for variant in variants})
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵀᵗᵇˣ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₓᵧₙₐₑₒₕₗₘₚₛₜᵣ"
_RAISED_RUN = re.compile(f"[{_RAISED}]+(?:[.·˙][{_RAISED}]+)?")
_LOWERED_RUN = re.compile(f"[{_LOWERED}]+(?:[.,] ?[{_LOWERED}]+)*")
_GREEK = "|".join(name for name in tex.GREEK if name not in ("pi", "nu", "xi", "Sigma"))
_TAGS = "b|i|u|em|strong|span|p|div|code|pre|center|font|small|mark|li|ul|ol|h[1-6]|details|summary|table"

_DISPLAY = re.compile(
    r"\$\$(?s:(.{0,20000}?))\$\$|(?<!\\)\\\[(?s:(.{0,20000}?))\\\]|\\\((?s:(.{0,2000}?))\\\)|```math(?s:(.{0,20000}?))```"
    r"|\[(?:i?tex|math|latex)\](?s:(.{0,20000}?))\[/(?:i?tex|math|latex)\]|\$`([^`\n]*)`\$"
    r"|(\\begin\{(?:align|equation|gather|eqnarray|multline|flalign)\*?\}(?s:.{0,20000}?)"
    r"\\end\{(?:align|equation|gather|eqnarray|multline|flalign)\*?\})"
)
_INLINE = re.compile(
    rf"{OPEN}[^{CLOSE}]*{CLOSE}|(?<!\\)\$((?:[^$\n\\]|\\.|\n(?!\n)){{1,2000}})\$(?!\d)|(?<!\\)\$(?=\S)", re.DOTALL
)
_PROSE = re.compile(r"(?<![\\\w{])[A-Za-z]{2,}[,.)]?\s+[A-Za-z]{2,}(?![\w{])|\s\|\s|\*\*")
_LIST_MARK = re.compile(
    rf"{OPEN}[^{CLOSE}]*{CLOSE}|^[ \t>]*(?:(#{{1,6}}) +|[-*·▪◦‣Ø] +(?![=|])|\+ +(?![\d(]))*"
    r"((?:\d{1,2}(?:\.\d{1,2})*\.|\(?(?:\d{1,2}|[a-hA-H]|[ivx]{1,4})\))[ \t]+(?![-+×*/=·^(] |[=×·/^]|\(-?[\d.]+\)))?",
    re.MULTILINE,
)
_EQUATION_ROW = re.compile(rf"(?m)^ *\|[^|\n]*\| *{OPEN}?[=≈]{CLOSE}? *\|[^|\n]+\|(?:[^|\n]*\|)? *$")  # | Σx | = | 15 |
_FENCE = re.compile(
    r"(?im)^[ \t]*```\{?(?:python3?|py|r|julia|matlab|octave|c|cpp|c\+\+|java|js|javascript|go|rust)\b(?![-+]).*\n"
    r"(?:(?![ \t]*```).*\n)*+"
)
_CONTROL = re.compile(r"(?m)^[ \t]*(?:for|while|if|def|function|return)\b|\w *[-+*/]= ")
_DATA_OR_CODE = re.compile(r"(?m)^[ \t]*\w+ *(?:=|<-) *(?:[\w.]*\(\[?|\[)[-\d\s.,\[\]]*+\)?;?|(?P<code>.+)")
_LIST = re.compile(
    r"[:=]\s*+[\[({]?\s*+(?:-?[\d.]++[,;] *+\n? *+){2,}+(?:-?[\d.]++ *$|[-\d.]*+\s*+[\])}])", re.MULTILINE
)


def flatten(source: str) -> Mapped:
    """The source without its markup: mathematics between OPEN and CLOSE, in Unicode with TeX's `^`, `_` and braces."""
    text = Mapped.of(source.translate(_CHARACTERS)).sub(r"(\n{4})\n+", r"\1")
    text = _from_html(unstack(_without_programs(text)))
    text = text.sub(r"\b(?:R|US|AU?|CA?|NZ|HK)\\?\$ ?(?=\d)|\b(?:Rs|Rp|RM|USD|EUR|INR)\.? ?(?=-?\d)", "")
    text = text.sub(r"(\[[-\d./ ]{3,200})\|([-\d./ ]{1,40}\])", r"\1 \2")  # a row of an augmented matrix
    text = text.sub(r"(?<=\$)latex ", "")  # WordPress
    text = _delimit(tex.strip_document(text))
    text = _from_markdown(_from_unicode(text))
    text = _from_ascii(tex.flatten(text))
    text = text.sub(_EQUATION_ROW, lambda m: text.group(m).sub(r" *\| *", " "))
    return text.sub(_LIST, lambda m: text.group(m).sub(r"\s+", " ").sub(r", (?=\W$)", "") if "\n" in m[0] else None)


def _without_programs(text: Mapped) -> Mapped:
    """A program assigns and does not claim, so only its data is kept. Sums merely set out as code are kept whole."""

    def kept(fence: re.Match[str]) -> Mapped:
        code = text.group(fence)
        if _CONTROL.search(code.text):
            return code.sub(_DATA_OR_CODE, lambda m: "" if m["code"] else None)
        return code.sub(r"(?m)^[\w \t]+(?:=|<-) *0(?:\.0)?;?$", "")  # a starting value

    return text.sub(_FENCE, kept)


def _from_html(text: Mapped) -> Mapped:
    text = text.sub(r"<\|(\w+)\|>[^\n]{0,200}?<\|/\1\|>|<!--(?s:.{0,5000}?)-->", "")
    text = text.sub(r"<sup>([^<\n]*)</sup>", r"^{\1}").sub(r"<sub>([^<\n]*)</sub>", r"_{\1}")
    text = text.sub(r"<(del|s|strike)>(?s:.{0,400}?)</\1>|</?t(?:head|body|foot)\b[^<>\n]*>\s*|</t[dh]>\s*", "")
    text = text.sub(r"(?<!\s)\s*+<t[dh]\b[^<>\n]*>", " | ").sub(r"</tr>\s*<tr\b[^<>\n]*>|</tr>", " |\n")
    text = text.sub(r"<br ?/?>|<tr\b[^<>\n]*>", "\n")
    text = text.sub(rf"</?(?:{_TAGS})(?: +[\w-]+=[^<>\n]*)?>", "")
    return text.sub(r"&#?\w{2,8};", lambda m: html.unescape(m[0]).translate(_CHARACTERS))


def _delimit(text: Mapped) -> Mapped:
    def marked(inner: Mapped) -> Mapped:
        return Mapped.join(
            [inner.standing_for(OPEN, 0, 1), inner.sub(r"\|", STROKE), inner.standing_for(CLOSE, len(inner.text) - 1)]
        )

    shown = text.sub(_DISPLAY, lambda m: marked(text.group(m, m.lastindex or 0)))
    # A dollar sign may be money, so a rejected opening must not use up the next one.
    parts, position, search = [], 0, 0
    while match := _INLINE.search(shown.text, search):
        search = match.end()
        if (inner := match[1]) is None:
            continue
        words = re.sub(r"\\(?:text|mbox|mathrm)\w*\{[^{}]*\}", "", inner)
        money = re.match(r"[\d)]| ?\d", inner) and ((inner[-1] in " (-" and inner[0] != " ") or "\n" in inner)
        if OPEN in inner or ((money or _PROSE.search(words)) and "\\" not in words):
            search = match.start() + 1
            continue
        parts += [shown.cut(position, match.start()), marked(shown.group(match, 1))]
        position = match.end()
    return Mapped.join([*parts, shown.cut(position)])


def _from_unicode(text: Mapped) -> Mapped:
    def plain(run: str) -> str:
        return unicodedata.normalize("NFKC", run.replace("ᵧ", "y").replace("˙", ".").replace("·", ".")).replace(
            "−", "-"
        )

    text = text.sub(_RAISED_RUN, lambda m: f"^{{{plain(m[0])}}}").sub(_LOWERED_RUN, lambda m: f"_{{{plain(m[0])}}}")
    text = text.sub("[\U0001d400-\U0001d7ff！-～ℎ]", lambda m: plain(m[0]).translate(_CHARACTERS))
    text = text.sub(r"(?<![\w.,^/])(\d+) ?([½⅓⅔¼¾⅕⅙⅛])", r"(\1+\2)")
    text = text.sub("∛", "√[3]").sub("∜", "√[4]")
    text = text.sub("[½⅓⅔¼¾⅕⅙⅛]", lambda m: "({})".format(plain(m[0]).replace("⁄", "/")))
    text = text.sub(r"[ȳȲŷŶẑ]|(?<![^\W\d])[âêûāĀēĒūŪÂ](?![^\W\dxX])", lambda m: unicodedata.normalize("NFD", m[0]))
    return text.sub("Ӯ|ӯ|Ῡ|ӯ", "y" + BAR).sub("[─━═┄]+|[┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬]", " ")


def _from_markdown(text: Mapped) -> Mapped:
    text = text.sub(r"(?m)^[ \t]*(?:```|~~~).*$|!\[[^\]\n]{0,200}\]\([^)\n]*\)|https?://\S+", "").sub("`", GLUE)
    text = text.sub(r"~~(?=[^\s~])[^~\n]{1,400}(?<=\S)~~ ?", "")  # struck out
    text = text.sub(r"(?<![\w)*])\*\*\*?(?=[^\s*])([^\n]{1,400}?)(?<=[^\s])\*?\*\*(?![\d(])", GLUE + r"\1" + GLUE)
    text = text.sub(
        r"(?<![\w)\]*}^{])\*(?=[^\s*\d(-])([^*\n]{0,300}[^\s*^{])\*(?![^\W_]|\((?!\d+\) ?=))", GLUE + r"\1" + GLUE
    )
    text = text.sub(r"(?m)^( *)\*(\(\w{1,4}\)[^*\n]{0,200})\*", r"\1\2")
    text = text.sub(r"(?<![\w=])==(?=[^\s=])([^=\n]{1,80})(?<=\S)==", r"\1").sub(r"(?<=\s)//(?=\s)", ";")
    text = text.sub(r"(?<![\w}])__?(?=[^\W\d_])([^_\n]{1,200})__?(?![\w{])", r"\1")
    text = text.sub(r"(?<=[\w)\]}]) ?\*\* ?(?=[-\d(.])", "^").sub(r"\*\*", "").sub(r"\\([*#])", r"\1")

    def mark(match: re.Match[str]) -> str | None:
        if match[0].startswith(OPEN) or not match[0].strip():
            return None
        return HEADING if match[1] else ITEM if match[0].strip(" \t>") else ""

    text = text.sub(_LIST_MARK, mark)
    return text.sub(rf"(?m)(?<=^{GLUE})(?:\(?[a-h]\)|\d{{1,2}}\.){GLUE}? ", ITEM)


def _from_ascii(text: Mapped) -> Mapped:
    text = text.sub(r"(?:<-|=) ?c(?=\(\s*-?[\d.]+,)", "= ")  # a vector in R
    text = text.sub(r'"([A-Za-z]{1,3})"', GLUE + r"\1" + GLUE)
    text = text.sub(
        rf"(?i)(?:(?<![A-Za-z])|(?<=\bd))({_GREEK}|lamda)(?=hat|[^A-Za-z]|$)",
        lambda m: tex.GREEK.get(m[1].lower(), "λ"),
    )
    for word, accent in (("bar", BAR), ("hat", HAT)):
        letter = r"(?<![^\W\d_])([A-Za-zα-ω])"
        text = text.sub(
            rf"(?i)(?!(?:that|what|chat|a bar|a hat)\b){letter}(_?\d|_i)?[-_ ]?{word}(?![a-hj-z])", rf"\1{accent}\2"
        )
        text = text.sub(rf"\b{word}[({GLUE}]([A-Za-zα-ω])(_?\d)?[){GLUE}]", rf"\1{accent}\2")
    text = text.sub(r"(?<=[yYabβ])\^(?= ?[=)]|[i0]? ?=| [-+] )", HAT).sub(r"(?<=[ (])\^([abyβ])", rf"\1{HAT}")
    text = text.sub(r"(?m)(?<=[bBβθ]\d)\^(?=[ =)*,/]|$)(?! ?[\d({])", HAT)
    if not re.search(r"X'[ *·]{0,3}[Xy]", text.text):  # else a prime is a transpose
        text = text.sub(rf"(?<![A-Za-z][yY])(?<=[yY])'(?= *[-=+)|,.≈\n{CLOSE}{GLUE}]| [a-z]{{2}})", HAT)
    text = text.sub(r"(?<=β)\^([01])\b", HAT + r"\1")
    text = text.sub(rf"(_\{{\w\}}|(?<=[A-Za-zα-ω])\d)([{BAR}{HAT}])", r"\2\1")
    text = text.sub(r"(\^(?:\{[^{}\n]{1,20}\}|\w))(_(?:\{[^{}\n]{1,20}\}|[a-z]{3,}|[xy]{2}\b|⟪\w+⟫|\w))", r"\2\1")
    text = text.sub(rf"∂_\{{?{GLUE}?(\w(?:_\d)?)\}}? ?{GLUE}?([A-Z])(?![a-z])", r"∂\2/∂\1")
    text = text.sub(r"\b([tFz])(\.\d{2,3})(?=[(, ])", r"\1_{0\2}")  # F.05(1, 10)
    text = text.sub(r"\bR-[Ss]q\b(?!\()", "R^2")
    text = text.sub(r"\+/-|\+-(?= )", "±").sub(r"<=>|[-=]{1,3}>", "⇒").sub("<=", "≤").sub(">=", "≥").sub("!=", "≠")
    text = text.sub(r"~=|=~|(?<=\s)~(?= ?-?\d)|==(?!=)(?<!===)", lambda m: "=" if m[0] == "==" else "≈")
    return text.sub(r"\.{3,}|\. \. \.|⋯", "…").sub(r"\bnp\.|\bmath\.|\barray(?=\(\[)", "")
