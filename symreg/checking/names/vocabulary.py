"""The symbols and words that people give to quantities. This is data; `binding` turns a sense into a tree.

A sense is a catalogue key, or a statistic of the columns that the pattern's groups `a` and `b` capture. Where a name
has several senses, the first is the usual one, and a page keeps to the one that it is seen to use.
"""

import re
from functools import lru_cache
from typing import NamedTuple


class Usage(NamedTuple):
    """`convention` names the choice among the senses that holds for a whole exercise; without one, each use decides.

    A usage that is not `firm` may mean something else, so a value that fits none of its senses is left unchecked.
    A sense that starts with ? is unusual, and is taken only where the author's own formula defines it so.
    """

    pattern: str
    senses: tuple[str, ...]
    convention: str = ""
    firm: bool = True


def _usage(pattern: str, senses: str, convention: str = "", firm: bool = True) -> Usage:
    return Usage(pattern, tuple(senses.split()), convention, firm)


_COLUMN = r"[xyXYtuv]_?\d?|\d|<[^<>]+>"
_ONE = rf"(?P<a>{_COLUMN})i?"
_TWO = rf"(?![xX]\d$)(?P<a>{_COLUMN})i?,?(?P<b>{_COLUMN})i?"
_OF = r"(?P<j>.+)"
_ERROR = r"(?:e|err(?:ors?)?|res(?:id(?:uals?)?)?|w|within|unexplained)"
_MODEL = r"(?:reg(?:r(?:ession)?)?|m|mod(?:el)?|exp(?:l(?:ained)?)?|fit)"
_TOTAL = r"(?:t|to|tot(?:al)?)"
_CRITICAL = r"(?i:\*|c|cr|crit(?:ical)?|tab(?:le|el|ulated)?|kr(?:it)?)"
_COMPUTED = r"(?i:0|o|exp|obs(?:erved)?|stat(?:istic)?|cal(?:c(?:ulated)?)?|test|hit(?:ung)?|score|value|ratio)"
_SE = r"(?:SE|se|Se|s\.e|SD|sd|[sSσ]|(?i:stderr|std_?err(?:or)?))"

SYMBOLS = (
    _usage(r"[nN]", "n"),
    _usage(rf"(?:S|SS|ss|SP|SCP|SC|SQ|SPD|JK|JP|[Ll])_?{_TWO}",
           "scatter covariance population_covariance ?sum ?n_scatter", "S"),
    _usage(r"SP|SCP", "scatter"),
    _usage(rf"s_?{_TWO}", "covariance population_covariance scatter ?sum", "sxy"),
    _usage(rf"(?:SS|ss|SQ|JK)_?{_ONE}", "scatter ?sum", "SS"),
    _usage(r"S_?(?P<a>[xyXY]\d?)", "sd population_sd scatter root_scatter sum", "Sx"),
    _usage(r"(?:s|(?i:sd|std|stdev))_?(?P<a>[xyXY]_?\d?|<[^<>]+>)", "sd population_sd", "divisor"),
    _usage(r"σ_?(?P<a>[xyXY]_?\d?)", "population_sd sd", "σ"),
    _usage(rf"σ_?{_TWO}", "population_covariance covariance", "σxy"),
    _usage(r"(?:(?i:var|variance)|V|D)_(?P<a>[xyXY]_?\d?|<[^<>]+>)i?",
           "covariance population_covariance ?scatter", "variance"),
    _usage(rf"(?:(?i:cov|covar|covariance|kov)|C|c)_?(?P<a>[xyXY]_?\d?|<[^<>]+>)i?,?(?P<b>{_COLUMN})i?",
           "covariance population_covariance ?scatter", "variance"),
    _usage(r"(?i:cov|covariance)", "covariance population_covariance ?scatter", "variance"),
    _usage(r"(?:μ|M|m|(?i:mean|avg|average))_?(?P<a>[xyXY]_?\d?|<[^<>]+>)i?", "mean"),
    _usage(r"E_?(?P<a>[xyXY]_?\d?|<[^<>]+>)i?", "mean sum", firm=False),  # E is also typed for Σ
    _usage(r"(?P<a>[xyXY]\d?)_?(?i:m|mean|avg|average|av)", "mean"),
    _usage(r"(?i:sum)_?(?P<a>[xyXY])_?(?P<b>[xyXY])?", "sum"),
    _usage(r"(?i:sum)_?(?P<a>[xyXY])_?(?:2|sq|squared)", "sum_of_squares"),
    _usage(rf"(?:r|R|ρ|(?i:corr?))_?{_TWO}", "r"),
    _usage(r"r|R|(?i:corr)", "correlation"),
    _usage(r"ρ", "correlation", firm=False),
    _usage(r"[Rr]_(?i:a|adj|adjusted)|R\u0304|(?i:adj_r)", "root_adjusted"),
    _usage(r"(?i:r[_-]?sq(?:uared?)?)", "r_squared"),
    _usage(r"[bβ]_?(?i:y[.,|]?x)", "y_on_x"),
    _usage(r"[bβ]_?(?i:x[.,|]?y)", "x_on_y"),
    _usage(rf"(?i:SS_?{_TOTAL}|TSS|SCT|SQT|JKT)", "sst"),
    _usage(r"(?i:SS_?R|SCR|SQR|JKR)", "ssr sse", "SSR"),
    _usage(r"(?i:SS_?E|SCE|SQE|JKE)", "sse ssr", "SSE"),
    _usage(r"RSS", "sse ssr", "RSS"),
    _usage(r"ESS", "ssr sse", "ESS"),
    _usage(rf"(?i:SS_?{_ERROR}|JKG|rss)", "sse"),
    _usage(rf"(?i:SS_?{_MODEL}|RegSS|MSS)", "ssr"),
    _usage(r"(?i:MS_?E)", "mse mean_squared_error ?half_mean_squared_error", "MSE"),
    _usage(rf"(?i:MS_?{_ERROR})", "mse"),
    _usage(r"(?i:MS_?R)", "msr mse", "MSR"),
    _usage(rf"(?i:MS_?{_MODEL})", "msr"),
    _usage(r"(?i:RMSE)", "rmse s", "RMSE"),
    _usage(r"(?i:MAE)", "mae"),
    _usage(rf"(?i:df_?{_ERROR}|df_?2)", "df_residual"),
    _usage(rf"(?i:df_?{_MODEL}|df_?1)", "df_regression"),
    _usage(r"(?i:df_?r)", "df_regression df_residual"),
    _usage(rf"(?i:df_?{_TOTAL})", "df_total"),
    _usage(r"(?i:df|dof|dk|gl)|ν", "df_residual df_regression ?df_total"),
    _usage(r"SE|se|Se", "std_error s se_mean se_prediction", firm=False),
    _usage(rf"[sSσ]_?(?i:{_ERROR}|ε|u|y[.,|/]?x|est)|SEE|SER|RSE|(?i:se_(?:est|e|reg))", "s rmse", "s"),
    _usage(r"s|σ", "s rmse", "s", firm=False),
    _usage(rf"{_SE}_(?i:.*(?:pred|new|ind|forecast|ŷ|μ|mean|fit|y\u0302).*|f|p)", "se_mean se_prediction", firm=False),
    _usage(r"[sSσ]_(?P<j>\d)", "std_error", firm=False),
    _usage(rf"{_SE}_{_OF}", "std_error"),
    _usage(r"(?:SE|se|[sS])_?(?P<j>[ab])", "std_error"),
    _usage(rf"(?:(?i:var)|V)_{_OF}", "variance"),
    _usage(r"t_\*", "t_critical t", firm=False),
    _usage(r"F_\*", "f f_critical", firm=False),
    _usage(rf"[tT]_?{_CRITICAL}", "t_critical"),
    _usage(rf"F_?{_CRITICAL}", "f_critical"),
    _usage(rf"z_?{_CRITICAL}", "z_critical"),
    _usage(rf"[tT]_?{_COMPUTED}|t_r", "t"),
    _usage(rf"[tT]_{_OF}", "t"),
    _usage(r"[tT]", "t t_critical", firm=False),
    _usage(rf"[Ff]_?{_COMPUTED}", "f"),
    _usage(r"F", "f f_critical", firm=False),
    _usage(r"(?i:y_intercept)", "intercept"),
    _usage(r"(?i:p_?val(?:ue)?|p-value)", "p_value"),
    _usage(r"[pP]", "p_value predictors parameters", firm=False),
    _usage(r"[kK]", "predictors parameters", "k", firm=False),
    _usage(r"h_(?:0|00|new|p)", "leverage", firm=False),
    _usage(r"[zZ]", "t z_critical", firm=False),
    _usage(r"ME|MOE|MoE", "margin", firm=False),
    _usage(r"(?i:CV)", "variation", firm=False),
)  # fmt: skip

_NAMED = r"(?:the )?(?P<a>[xy]\d?|<[^<>]+>)(?:[- ]values?|'s|s)?"
_COEFFICIENT = r"(?:the )?(?:estimated )?(?P<j>slope|intercept|[abβ]\u0302?_?\{?\d?\}?)"

# Matched at the end of the words that lead up to a value, in lower case, with column names between < and >.
PHRASES = (
    _usage(r"adjusted r(?:[- ]?squared?|\^?\{?2\}?)|adj\.? r(?:[- ]?squared?|\^?\{?2\}?)", "adjusted_r_squared"),
    _usage(rf"(?:standard|std\.?) error (?:of|for) {_COEFFICIENT}|(?P<k>slope|intercept)'s standard error",
           "std_error"),
    _usage(r"(?:standard|std\.?) error of (?:the )?(?:estimate|regression)|residual standard (?:error|deviation)",
           "s rmse", "s"),
    _usage(r"(?:standard|std\.?) error", "std_error s se_mean se_prediction", firm=False),
    _usage(r"(?:residual|error) sum of squares|sum of (?:the )?squared? (?:residuals|errors)"
           r"|sum of squares (?:of |for )?(?:residuals?|errors?)"
           r"|unexplained variation", "sse"),
    _usage(r"(?:regression|explained) sum of squares|sum of squares (?:of |for |due to )?regression"
           r"|explained variation", "ssr"),
    _usage(r"total sum of squares|sum of squares total|total variation", "sst"),
    _usage(r"(?:residual|error) variance|variance of the (?:residuals|errors)",
           "mse mean_squared_error", "MSE", firm=False),
    _usage(r"root mean squared? error", "rmse s", "RMSE"),
    _usage(r"mean squared? error", "mse mean_squared_error", "MSE"),
    _usage(r"mean absolute error", "mae"),
    _usage(r"coefficient of determination|r[- ]?squared?|bestimmtheitsmass", "r_squared"),
    _usage(r"correlation(?: coefficient)?|coefficient of correlation|pearson'?s? r|multiple r", "correlation"),
    _usage(r"(?:y[- ])?intercept|constant term|achsenabschnitt|intercepto|ordenada", "intercept"),
    _usage(r"slope|regression coefficient|steigung|pendiente|pente", "slope"),
    _usage(r"gradient", "slope", firm=False),
    _usage(r"covariance", "covariance population_covariance", "variance"),
    _usage(rf"(?:standard deviation|std\.? ?dev\.?|sd) (?:of |for )?{_NAMED}", "sd population_sd", "divisor"),
    _usage(rf"variance (?:of |for )?{_NAMED}", "covariance population_covariance", "variance"),
    _usage(rf"(?:mean|average|avg\.?)(?: value)? (?:of |for )?{_NAMED}|(?P<b>[xy]) \(?(?:mean|average)\)?", "mean"),
    _usage(rf"(?:sum|total) of (?:the )?squares of {_NAMED}", "sum_of_squares scatter", "sum of squares"),
    _usage(rf"(?:sum|total) (?:of )?(?:all )?{_NAMED}", "sum"),
    _usage(r"sum of (?:the )?(?:cross[- ]?)?products(?: of (?:the )?deviations)?",
           "scatter sum_of_products", firm=False),
    _usage(r"sum of (?:the )?squared deviations|sum of squares", "scatter_x scatter_y sum_of_squares_x", firm=False),
    _usage(r"numerator|top", "numerator", firm=False),
    _usage(r"denominator|bottom", "denominator", firm=False),
    _usage(r"number of (?:data )?(?:points|observations|pairs)|sample size", "n"),
    _usage(r"degrees of freedom", "df_residual df_regression df_total", firm=False),
    _usage(r"critical (?:t[- ]?)?value(?: of t)?|critical t|t[- ]?critical|table value|t[- ]table",
           "t_critical f_critical", firm=False),
    _usage(r"t[- ](?:stat(?:istic)?|ratio|score)|test statistic", "t f", firm=False),
    _usage(r"t[- ]value", "t t_critical", firm=False),
    _usage(r"f[- ](?:stat(?:istic)?|ratio|value)", "f"),
    _usage(r"p[- ]?value", "p_value", firm=False),
    _usage(r"margin of error|margin", "margin", firm=False),
    _usage(r"lower (?:limit|bound|end)|upper (?:limit|bound|end)|lower|upper", "limit", firm=False),
)  # fmt: skip

COEFFICIENT_LETTERS = "bβθwaBαcγAW"  # with a subscript
SLOPE_LETTERS = "mbkwβBa"  # without one, in the order that decides when nothing else does
INTERCEPT_LETTERS = "acbαdAq"
RESIDUAL_NAMES = r"(?i:resid(?:ual)?s?|errors?|err)|e|ε|u\u0302|ε\u0302|e\u0302"
PREDICTION_NAMES = (
    r"(?i:pred(?:ictions?|icted)?|forecasts?|fitted|fit|estimated?"
    r"|y_?(?:p|c|e|t|pred(?:icted)?|fit(?:ted)?|est|calc|new))"
)
OBSERVED_NAMES = r"(?i:actuals?|observed|true|y_?(?:obs|actual|true))"
LOSS_NAMES = r"[JLESQCFfl]|(?i:loss|cost|error|sse|rss|ssr|mse|se)"
# Functions and statistics that a page may work out, and that the catalogue lacks.
NOT_COVERED = (
    r"(?:arc|a)?(?:sin|cos|tan)h?|DW|AICc?|BIC|SIC|VIF|PRESS|MAPE|DFFITS|DFBETAS?|JB|C_?p"
    r"|(?i:(?:durbin.?)?watson|skewness|kurtosis)"
)
FUNCTION_NAMES = r"[fghHφϕ]|h_[θw]|f_w,b|p|P|μ|E"

PENALISED = re.compile(r"ridge|lasso|elastic.net|penal|regulari[sz]|shrink", re.IGNORECASE)
ITERATIVE = re.compile(
    r"descent|ascent|\b(?:lr|grad) ?=|learning.rate|step size|iteration|epoch|logistic|sigmoid|logit|odds"
    r"|log.loss|cross.entropy|\bsgd\b|newton",
    re.IGNORECASE,
)
LOGISTIC = re.compile(
    r"logistic|sigmoid|logit|log.odds|log.loss|cross.entropy|(?:σ|\\sigma)(?:\\left)?\([-−\dzw]", re.IGNORECASE
)
CENTRED = re.compile(
    r"cent(?:e?red|ring|ering)(?! sum| cross)|standardi[sz]ed|mean (?:zero|0)|zero.mean|deviation form", re.IGNORECASE
)
NO_INTERCEPT = re.compile(
    r"through the origin|no (?:intercept|constant|bias)|without (?:an? )?(?:intercept|constant|bias)", re.IGNORECASE
)
QUADRATIC = re.compile(r"parabola|quadratic|second.degree|degree (?:2|two)", re.IGNORECASE)
X_ON_Y = re.compile(r"\bx (?:on|from|upon) y\b", re.IGNORECASE)
Y_ON_X = re.compile(r"\by (?:on|from|upon) x\b", re.IGNORECASE)
REFITTED = re.compile(
    r"(?i)\b(?:re-?fit\w*|(?:without|(?:remov|exclud|dropp?|omitt?|delet)\w*)"
    r" (?:\w+ ){0,3}?(?:point|outlier|observation))"
)
EXCERPT = re.compile(
    r"(?i)\b(?:(?:first|last) (?:\w+ )?(?:rows|points|observations|values)|excerpt|preview|head\b"
    r"|predict|residual)"
)
EXERCISE = re.compile(
    r"\W*(?:worked )?(?:exercise|problem|question|example|illustration|task|aufgabe|ejercicio|exercice|soal|q)"
    r"\b\W{0,3}(?:\d|[A-Z]\b)"
    r"|\W*Q\d|\W*(?:another|second|next) (?:example|problem|exercise)",
    re.IGNORECASE,
)
# Words after which a value is supposed, tested or quoted, and so is not the author's claim.
UNASSERTED = re.compile(
    r"\b(?:if|suppose|assum\w+|hypothes\w+|null|alternative|whether|test(?:ing)?(?: that)?|against|versus|vs|unless"
    r"|were|would|instead of|rather than|not|wrong(?:ly)?|incorrect\w*|mistak\w+|prints?|printed|claims?|claimed"
    r"|says|textbook|answer key|true (?:line|model|value)s?"
    r"|e\.g|perfect)\b|\bH_?\{?[01aAo]\b",
    re.IGNORECASE,
)
# Words before a symbol that make it another quantity than the usual one.
QUALIFIED = re.compile(
    r"\b(?:partial|reduced|(?:un)?restricted|standardi[sz]ed|baseline|validation|test|uncent(?:e?red)|spearman'?s?"
    r"|rank|pseudo|weighted"
    r"|predicted|rescaled|original|old|initial|previous|shrunken|incremental|marginal|conditional|change in"
    r"|times|by|plus|minus|over|twice|half"
    r"|(?:error|deviation|variance|square|root|logarithm|transform\w*) of)[ -]\W*$",
    re.IGNORECASE,
)
ORTHONORMAL = re.compile(r"orthonormal|X\W{0,12}(?:T|top|ᵀ|')\W{0,12}X\W{0,3}= ?\W{0,9}I\b")
REVISED = re.compile(r"\b(?:correct(?:ed)?|new|revised|updated|adjusted)\W*$", re.IGNORECASE)
RATE = re.compile(
    r"(?:learning.rate|step size|\blr)\W{0,3}(?:[αηγ] ?)?(?:of|is|=|:)? ?(\d?\.\d{1,9}|1)\b", re.IGNORECASE
)
ONE_SIDED = re.compile(
    r"one.(?:sided|tail)|(?:right|left|upper|lower).tail|H_?\{?[1aA₁ₐ].{0,30}(?:[<>]|\\[lg]t)", re.IGNORECASE
)
SAMPLE_SIZE = re.compile(r"\b(\d{1,6}) (?:observations|data points|pairs of)", re.IGNORECASE)
PREDICTOR_COUNT = re.compile(
    r"\b([2-9]|two|three|four|five|six)\W{0,2} (?:\w+ )?(?:independent variables|predictors|regressors"
    r"|explanatory variables)",
    re.IGNORECASE,
)
HYPOTHESIS = re.compile(r"\bH[_ ]?\{?[01aAo]\b|hypothes|\bnull\b|\balternative\b", re.IGNORECASE)
PREDICTS = re.compile(r"predict|forecast|expect|estimat|fitted|project", re.IGNORECASE)
NUMBER_WORDS = (
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)

_WHOLE = re.compile(
    r"(?i:df|dof|ms|ss|se|sd|ci|pi|cv|var|cov|cor|corr|det|adj|std|avg|mean|sum|logit|odds|loss|cost|rss|ess|tss"
    r"|mae|lr)"
    r"|d[A-Z]|d[abmcw]"
)


@lru_cache(maxsize=4096)
def usages(symbol: str) -> tuple[tuple[Usage, dict[str, str]], ...]:
    matches = ((usage, re.fullmatch(usage.pattern, symbol)) for usage in SYMBOLS)
    return tuple((usage, {k: v for k, v in match.groupdict().items() if v}) for usage, match in matches if match)


@lru_cache(maxsize=4096)
def is_symbol(word: str) -> bool:
    """Whether a run of letters is one name, like Sxy, and not a product, like mx."""
    product = re.fullmatch(r"[mcCEμ][xyXY]i?|[mcC][xy]{2}|see|sa|sb|Sex|sex|to|tot|ty|tx", word)
    return (
        not product
        and word.lower() not in ("mean", "sum", "odds", "loss", "cost")
        and bool(_WHOLE.fullmatch(word) or (len(word) < 7 and usages(word)))
    )


def phrase_at_end(words: str) -> tuple[Usage, dict[str, str]] | None:
    """The longest phrase that ends these words."""
    if not _ANY_PHRASE.search(words[-40:]):
        return None
    found = [
        (match.start(), k, match) for k, pattern in enumerate(_PHRASE_ENDS) if (match := pattern.search(words[-80:]))
    ]
    if not found:
        return None
    _, k, match = min(found, key=lambda each: each[:2])
    return PHRASES[k], {name: text for name, text in match.groupdict().items() if text}


_PHRASE_ENDS = [re.compile(rf"(?<![\w-])(?:{usage.pattern})$") for usage in PHRASES]
_ANY_PHRASE = re.compile(r"[\w>)}]$")
