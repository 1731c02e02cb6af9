"""A fit: its equation, coefficients, sums, analysis of variance, fitted values and predictions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symreg.fitting import Fit
from symreg.fitting.numbers import fraction_text
from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.reals import Number
from symreg.rendering.document import Block, Document, Heading, Items, Math, Paragraph, Styled, Table, Text
from symreg.rendering.options import Options
from symreg.rendering.views.equation import Symbols
from symreg.rendering.views.wording import exactly, figure, is_short, percent

_ROWS = 25  # of fitted values, unless all are asked for
_TEST_DIGITS = 4  # a test statistic or a p-value is read for its size
_SUMS = ("sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy", "mean_x", "mean_y", "sxx", "sxy", "syy")
_QUALITY = ("sse", "ssr", "sst", "r", "r_squared", "adjusted_r_squared", "s")

Entry = tuple[Text, Text, Number | None]  # a name, its symbol and its value


def document(fit: Fit, options: Options) -> Document:
    symbols = Symbols(fit, options.lettering)
    sections = {
        "Coefficients": _coefficients(fit, symbols, options),
        "Predictions": _predictions(fit, symbols, options),
        "Sums" + _scale(fit): _quantities(_entries(fit, _SUMS) if fit.is_line else [], options),
        "Quality of fit": _quantities(_quality(fit), options),
        "Analysis of variance": _anova(fit, options),
        "Fitted values": _fitted(fit, symbols, options),
    }
    blocks = list(_summary(fit, symbols, options))
    for title, section in sections.items():
        if content := list(section):
            blocks += [Heading(title), *content]
    return Document(fit.title, tuple(blocks))


def _scale(fit: Fit) -> str:
    return {"exponential": " (with ln y for y)", "power": " (with ln x for x, and ln y for y)"}.get(fit.model, "")


def _summary(fit: Fit, symbols: Symbols, options: Options) -> Iterator[Block]:
    yield Paragraph(symbols.key())
    yield symbols.equation(options.digits)
    sentences = [fit.direction] if fit.direction else []
    yield Paragraph(" ".join([*sentences, f"The fit minimises {symbols.prose(fit.objective)}."]))
    if remarks := (*options.remarks, *fit.notes):
        yield Items(remarks)


def _table(columns: dict[Text, Sequence[Text]], left: int = 1) -> Table:
    """A table of the columns that have anything to show; the first `left` hold words."""
    kept = {title: cells for title, cells in columns.items() if any(cell not in ("", "—") for cell in cells)}
    return Table(tuple(kept), tuple(zip(*kept.values(), strict=True)), align=("l" * left).ljust(len(kept), "r"))


def _exact_column(values: Sequence[Number | None], digits: int) -> Sequence[Text]:
    """Empty if it would only repeat the decimals."""
    exact = list(map(exactly, values))
    return exact if exact != [figure(value, digits) for value in values] else []


def _interval(limits: "tuple[Number, Number] | None", digits: int) -> Text:
    return (figure(limits[0], digits), " to ", figure(limits[1], digits)) if limits else ""


def _test_digits(options: Options) -> int:
    return _TEST_DIGITS if options.digits == Options.digits else options.digits


def _coefficients(fit: Fit, symbols: Symbols, options: Options) -> Iterator[Block]:
    digits, each = options.digits, fit.coefficients
    statistic = "z" if fit.model == "logistic" else "t"
    intervals = [coefficient.interval(options.level) for coefficient in each]
    yield _table(
        {
            "term": [coefficient.term for coefficient in each],
            "": symbols.coefficients(),
            "exact": _exact_column(fit.estimates, digits),
            "estimate": [figure(coefficient.estimate, digits) for coefficient in each],
            "std. error": [figure(coefficient.std_error, digits) for coefficient in each],
            Math(statistic, statistic): [figure(coefficient.t, _test_digits(options)) for coefficient in each],
            Math("p", "p"): [figure(coefficient.p_value, _test_digits(options)) for coefficient in each],
            f"{percent(options.level)} interval": [_interval(i and (i.lower, i.upper), digits) for i in intervals],
            "odds ratio": [figure(ratio, digits) for ratio in fit.odds_ratios or [None] * len(each)],
        },
        left=2,
    )
    long = [(c.term, c.estimate) for c in each if isinstance(c.estimate, Fraction) and not is_short(c.estimate)]
    if long and options.everything:
        yield Items(tuple(f"{term}: exactly {fraction_text(estimate)}" for term, estimate in long))
    elif long:
        yield Paragraph(Styled("The long exact fractions are left out; --all and --format json give them.", "quiet"))


def _entries(fit: Fit, keys: Sequence[str]) -> list[Entry]:
    quantities = (CATALOGUE[key] for key in keys)
    return [(each.name, Math(each.latex, each.symbol), fit[each.key]) for each in quantities]


def _quality(fit: Fit) -> list[Entry]:
    if fit.model == "logistic":
        return [
            ("log-likelihood", Math(r"\ell", "ℓ"), fit.log_likelihood),
            ("deviance", Math("D", "D"), fit.deviance),
            ("null deviance", Math("D_0", "D₀"), fit.null_deviance),
            ("McFadden's pseudo R²", Math("1 - D/D_0", "1 − D/D₀"), fit.pseudo_r_squared),
            ("Akaike's criterion", "AIC", fit.aic),
        ]
    entries = _entries(fit, _QUALITY)
    if not fit.has_intercept:
        uncentred = (CATALOGUE[key].name for key in ("sst", "r_squared", "adjusted_r_squared"))
        names: dict[Text, str] = {name: f"{name}, uncentred" for name in uncentred}
        entries = [(names.get(name, name), symbol, value) for name, symbol, value in entries]
    return [*entries, ("objective at its minimum", "", fit.objective_value)] if fit.penalty else entries


def _quantities(entries: Sequence[Entry], options: Options) -> Iterator[Block]:
    if known := [entry for entry in entries if entry[2] is not None]:
        names, symbols, values = zip(*known, strict=True)
        exact, decimals = _exact_column(values, options.digits), [figure(value, options.digits) for value in values]
        yield _table({"quantity": names, "": symbols, "exact": exact, "value": decimals}, left=2)


def _anova(fit: Fit, options: Options) -> Iterator[Block]:
    def cells(values: Iterator[Number | None], digits: int) -> list[Text]:
        return ["" if value is None else figure(value, digits) for value in values]

    if rows := fit.anova:
        yield _table(
            {
                "source": [row.source for row in rows],
                "df": [str(row.df) for row in rows],
                "sum of squares": cells((row.sum_of_squares for row in rows), options.digits),
                "mean square": cells((row.mean_square for row in rows), options.digits),
                Math("F", "F"): cells((row.f for row in rows), options.digits),
                Math("p", "p"): cells((row.p_value for row in rows), _test_digits(options)),
            }
        )


def _fitted(fit: Fit, symbols: Symbols, options: Options) -> Iterator[Block]:
    data, digits = fit.data, options.digits
    if data is None:
        return
    if len(data) > _ROWS and not options.everything:
        yield Paragraph(Styled(f"The {len(data):,} rows are left out; --all and --format csv give them.", "quiet"))
        return
    columns: dict[Text, Sequence[Text]] = {}
    given = [*zip(symbols.predictors(), data.x, strict=True)] if len(data.x) <= 5 else []
    for symbol, values in [*given, (Math("y", "y"), data.y), (Math("w", "w"), data.weights or ())]:
        columns[symbol] = [figure(value, max(digits, 15)) for value in values]
    for title, name, results in ((symbols.response(), "fitted", fit.fitted), ("residual", "residual", fit.residuals)):
        columns[title] = [figure(value, digits) for value in results or ()]
        exact = _exact_column(results or (), digits)
        columns[f"exact {name}"] = exact if all(exact) else []
    yield _table(columns, left=0)


def _predictions(fit: Fit, symbols: Symbols, options: Options) -> Iterator[Block]:
    digits, level = options.digits, percent(options.level)
    if found := [fit.prediction(at, options.level) for at in options.predict]:
        columns: dict[Text, Sequence[Text]] = {
            symbol: [figure(each.at[number], max(digits, 15)) for each in found]
            for number, symbol in enumerate(symbols.predictors())
        }
        columns["exact"] = _exact_column([each.value for each in found], digits)
        columns[symbols.response()] = [figure(each.value, digits) for each in found]
        for title, intervals in (
            (f"{level} interval, mean", [each.confidence for each in found]),
            (f"{level} interval, new value", [each.interval for each in found]),
        ):
            columns[title] = [_interval(each and (each.lower, each.upper), digits) for each in intervals]
        yield _table(columns, left=0)
