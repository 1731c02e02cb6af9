"""`symreg fit`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

from symreg.cli.data import data_options, fit_file
from symreg.cli.options import digits_option, lettering_option, output_options, plot_option
from symreg.cli.output import emit, settle
from symreg.errors import InputError
from symreg.reading.data import TableOptions
from symreg.rendering import Options

if TYPE_CHECKING:
    from symreg.fitting import Fit

_MODELS = ("linear", "ridge", "lasso", "elastic-net", "logistic", "exponential", "power")


@click.command()
@click.argument("data", required=False)
@click.option("--sums", multiple=True, metavar="'NAME=VALUE ...'", help="Fit a line from summary values, without DATA.")
@click.option(
    "--model",
    type=click.Choice(_MODELS, case_sensitive=False),
    metavar="MODEL",
    help=f"One of {', '.join(_MODELS)}.  [default: linear]",
)
@click.option("--degree", type=int, metavar="N", help="Fit a polynomial of this degree.")
@click.option("--no-intercept", is_flag=True, help="Fit through the origin.")
@click.option("--penalty", metavar="L", help="The textbook's penalty, as in SSE + L*sum(b^2) for ridge.")
@click.option("--alpha", metavar="A", help="The penalty as scikit-learn scales it.")
@click.option("--l1-ratio", metavar="R", help="The lasso's share of an elastic net's penalty, from 0 to 1.")
@click.option(
    "--predict",
    multiple=True,
    metavar="VALUES",
    help="Predict at these values of the predictors, such as 5 or 2,7.5. May be repeated.",
)
@click.option("--level", default="0.95", metavar="LEVEL", show_default=True, help="Of intervals: 0.99, 99 or 99%.")
@click.option("--steps", is_flag=True, help="Give the worked solution, as a teacher would write it.")
@click.option(
    "--form",
    "route",
    type=click.Choice(["sum", "mean"], case_sensitive=False),
    help="Work a line in sum form or mean form; implies --steps.  [default: sum]",
)
@click.option("--all", "everything", is_flag=True, help="Show every row and every exact fraction, however long.")
@lettering_option
@digits_option
@output_options
@plot_option
@data_options
def fit(
    data: str | None,
    sums: tuple[str, ...],
    no_intercept: bool,
    predict: tuple[str, ...],
    level: str,
    steps: bool,
    route: str | None,
    everything: bool,
    lettering: str,
    digits: int,
    form: str | None,
    output: str | None,
    plot: str | None,
    table_options: TableOptions,
    **model: Any,
) -> None:
    """Fit a regression in exact fractions.

    DATA is a table: CSV, TSV, aligned text, Markdown or xlsx, and - is standard input.

    \b
    Examples:
      symreg fit scores.csv --predict 5 --plot line.png
      symreg fit scores.csv --steps --form mean --lettering a+bx -o key.pdf
      symreg fit homes.xlsx --y price --x area --x age --model ridge --penalty 2
      symreg fit --sums 'n=7 sum_x=28 sum_y=490 sum_xy=2150 sum_xx=140'
    """
    if (data is None) == (not sums):
        raise click.UsageError("Give either a DATA file or --sums.")
    inputs = [data] if data else []
    form = settle(form, output, inputs, plot)
    keywords = {name: value for name, value in model.items() if value is not None}
    if no_intercept:
        keywords["intercept"] = False
    confidence, points = _level(level), tuple(map(_point, predict))
    if data is not None:
        result = fit_file(data, table_options, **keywords)
    elif keywords not in ({}, {"model": "linear"}) or table_options != TableOptions():
        raise click.UsageError("--sums fits a straight line with an intercept, and takes no model or column options.")
    else:
        result = _from_sums(sums)
    for written, point in zip(predict, points, strict=True):
        if len(point) != len(result.predictors):
            raise InputError(
                f"--predict {written} gives {len(point)} values, and needs one for each predictor "
                f"({', '.join(result.predictors)}); repeat --predict for several, and write decimals with a point"
            )
    options = Options(
        digits=digits,
        lettering=lettering,
        steps=steps or route is not None,
        route=route or Options.route,
        level=confidence,
        predict=points,
        everything=everything,
    )
    emit(result, form, output, inputs, options, plot)


def _number(text: str, option: str) -> Fraction:
    from symreg.fitting.numbers import exact

    try:
        return exact(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def _level(text: str) -> Fraction:
    value = _number(text.removesuffix("%"), "--level")
    level = value / 100 if text.endswith("%") or value >= 50 else value
    if not 0 < level < 1:
        raise InputError(f"--level must be like 0.95 or 95%, not {text}")
    return level


def _point(text: str) -> tuple[Fraction, ...]:
    return tuple(_number(part, "--predict") for part in re.split(r"\s*[,;]\s*|\s+", text.strip()))


def _from_sums(arguments: Sequence[str]) -> "Fit":
    from symreg.fitting import fit_sums
    from symreg.formulas.catalogue import CATALOGUE

    keys = {quantity.symbol: key for key, quantity in CATALOGUE.items() if key.startswith(("sum_", "mean_"))}
    given: dict[str, Any] = {}
    for pair in re.split(r"[,;\s]+", re.sub(r"\s*=\s*", "=", " ".join(arguments)).strip(",; ")):
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(
                f"--sums takes pairs such as n=7 sum_x=28.5, with no commas in numbers; {pair!r} is not one"
            )
        key = keys.get(name, name.lower().replace("-", "_"))
        if key in given:
            raise InputError(f"--sums gives {name} twice")
        given[key] = _number(value, f"--sums {name}")
    return fit_sums(**given)
