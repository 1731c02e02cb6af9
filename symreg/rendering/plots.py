"""Pictures of fits and reports. This is the only module that loads matplotlib, and the only one that uses floats."""

import io
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symreg.errors import InputError
from symreg.fitting import Fit
from symreg.fitting.numbers import decimal
from symreg.rendering import document as model
from symreg.rendering.characters import inert
from symreg.rendering.options import Options
from symreg.rendering.views.wording import percent

if TYPE_CHECKING:
    from symreg.checking.findings import Exercise

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
_TRUE, _CLAIMED, _DATA = "#0072b2", "#d55e00", "#222222"
_STYLE: Any = {
    "text.parse_math": False,  # a column may be called "$ per $100"
    "text.usetex": False,
    "font.size": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.hashsalt": "symreg",
}
_CURVE_POINTS = 100
_EXERCISES = 6


def draw(result: object, options: Options) -> Figure:
    """The picture of a fit or a report."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(6.4, 3.9), layout="constrained")
        try:
            if isinstance(result, Fit):
                _fit(figure, result, options)
            else:
                _report(figure, getattr(result, "exercises", ()))
        except OverflowError:
            raise InputError("these numbers are too large to plot") from None
    return figure


def picture(result: object, form: str, options: Options) -> bytes:
    """The picture as a png, svg or pdf file, which holds no date, so that the same result gives the same bytes."""
    figure, file = draw(result, options), io.BytesIO()
    undated = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[form]
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=form, dpi=170, metadata=undated)
    return file.getvalue()


def illustrated(page: model.Document, result: object, options: Options) -> model.Document:
    """The page with its picture: after the opening of a fit, and before the author's page in a report."""
    is_fit = isinstance(result, Fit)
    words = "The data with the fit, and the residuals" if is_fit else "The data with the true line and the written one"
    starts = model.Heading if is_fit and not options.steps else model.Listing
    at = next((k for k, block in enumerate(page.blocks) if isinstance(block, starts)), len(page.blocks))
    figure = model.Figure(picture(result, "png", options), words)
    return replace(page, blocks=(*page.blocks[:at], figure, *page.blocks[at:]))


def _floats(values: Iterable[Any]) -> list[float]:
    return [float(value) for value in values]


def _label(name: str) -> str:
    return inert(name if len(name) <= 48 else name[:47] + "…")


def _points(axes: Axes, x: Sequence[Any], y: Sequence[Any], label: str | None = None) -> None:
    few = len(x) <= 200
    axes.scatter(_floats(x), _floats(y), 26 if few else 5, _DATA, alpha=1 if few else 0.35, lw=0, zorder=3, label=label)


def _fit(figure: Figure, fit: Fit, options: Options) -> None:
    data, fitted, residuals = fit.data, fit.fitted, fit.residuals
    if data is None or fitted is None or residuals is None:
        raise InputError("there are no rows to plot: this fit came from sums or from a very long file")
    figure.set_figheight(5)
    above, below = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    single = len(fit.predictors) == 1
    across = data.x[0] if single else fitted
    _points(above, across, data.y, "data")
    if single:
        _curve(above, fit, [*data.x[0], *(at[0] for at in options.predict)], options)
    else:
        ends = [min(_floats(fitted)), max(_floats(fitted))]
        above.plot(ends, ends, color=_TRUE, label="observed = fitted")
    above.set_ylabel(_label(fit.response))
    figure.legend(loc="outside upper center", ncols=3, fontsize="small")
    below.axhline(0, color=_TRUE, lw=1)
    if len(data) <= 60:
        below.vlines(_floats(across), 0, _floats(residuals), color="0.7", lw=1)
    _points(below, across, residuals)
    below.margins(y=0.2)
    below.set(xlabel=_label(fit.predictors[0]) if single else "fitted value", ylabel="residual")
    figure.align_ylabels()


def _curve(axes: Axes, fit: Fit, x: Sequence[Fraction], options: Options) -> None:
    low, high = min(x), max(x)
    grid = [low + (high - low) * Fraction(k, _CURVE_POINTS) for k in range(_CURVE_POINTS + 1)]
    found = [fit.prediction(at, options.level) for at in grid]
    name = _line_text(*fit.estimates) if fit.is_line and fit.model == "linear" else fit.title.lower()
    axes.plot(_floats(grid), _floats(each.value for each in found), color=_TRUE, lw=1.8, label=name)
    for kind, alpha, intervals in (
        ("confidence", 0.2, [each.confidence for each in found]),
        ("prediction", 0.08, [each.interval for each in found]),
    ):
        if limits := [(each.lower, each.upper) for each in intervals if each]:
            lower, upper = map(_floats, zip(*limits, strict=True))
            label = f"{percent(options.level)} {kind} band"
            axes.fill_between(_floats(grid), lower, upper, color=_TRUE, alpha=alpha, lw=0, label=label)
    if options.predict:
        asked = [at[0] for at in options.predict]
        axes.scatter(
            _floats(asked), _floats(map(fit.predict, asked)), 40, _CLAIMED, marker="D", zorder=4, label="prediction"
        )


def _line_text(intercept: Any, slope: Any) -> str:
    return f"ŷ = {decimal(intercept, 4).replace('-', '−')} {'−' if slope < 0 else '+'} {decimal(abs(slope), 4)}x"


def _report(figure: Figure, exercises: "Sequence[Exercise]") -> None:
    drawn = [each for each in exercises if len(each.data) == 2 and each.true_line][:_EXERCISES]
    if not drawn:
        raise InputError("there is nothing to plot: that takes a fit, or one page with data and a straight line")
    figure.set_figheight(0.5 + 3.3 * len(drawn))
    for exercise, (axes,) in zip(drawn, figure.subplots(len(drawn), squeeze=False), strict=True):
        (x_name, x), (y_name, y) = exercise.data.items()
        _points(axes, x, y, "data")
        margin = (max(x) - min(x)) / 20
        ends = [min(x) - margin, max(x) + margin]
        lines = (("true", exercise.true_line, _TRUE, "-"), ("written", exercise.claimed_line, _CLAIMED, "--"))
        for name, line, colour, dashes in lines:
            if line:
                heights = _floats(line[0] + line[1] * end for end in ends)
                axes.plot(_floats(ends), heights, dashes, color=colour, lw=2, label=f"{name}: {_line_text(*line)}")
        axes.set(xlabel=_label(x_name), ylabel=_label(y_name))
        axes.legend(loc="best")
