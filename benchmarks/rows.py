"""What is timed, and against what. Each group makes its inputs only when it is run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import numpy as np
import statsmodels.api as sm
import sympy
from scipy.stats import linregress
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge

import symreg
from benchmarks import inputs
from benchmarks.timing import Work, call, process


@dataclass(frozen=True)
class Row:
    """`time` and `memory` are the most that the ratios to the fastest peer should be."""

    name: str
    ours: Work
    peers: dict[str, Work] = field(default_factory=dict)
    time: float | None = None
    memory: float | None = None


KINDS = {"short decimals": 2, "full precision": None}
EXAMPLE, EXAMPLE_DATA = inputs.EXAMPLES / "study-hours.md", inputs.EXAMPLES / "study-hours.csv"
SEVEN_POINTS = """
import statsmodels.api as sm
print(sm.OLS([50, 55, 65, 70, 75, 85, 90], sm.add_constant([1, 2, 3, 4, 5, 6, 7])).fit().summary())
"""
PANDAS = """
import sys, pandas, statsmodels.api as sm
data = pandas.read_csv(sys.argv[1])
print(sm.OLS(data.y, sm.add_constant(data.x)).fit().summary())
"""


def command(*arguments: object, status: int = 0, terminal: bool = False) -> Work:
    return process("-m", "symreg", *arguments, status=status, terminal=terminal)


def exact_fit(x: object, y: object, errors: bool = True, **model: object) -> Work:
    """The coefficients, and unless the peer does without them the standard errors, as digits."""

    def run() -> list[float]:
        fit = symreg.fit(x, y, **model)
        return [float(value) for value in (*fit.estimates, *(fit.std_errors if errors else ()))]

    return call(run)


def lstsq(x: np.ndarray, y: np.ndarray) -> Work:
    return call(lambda: np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y))


def ols(x: np.ndarray, y: np.ndarray) -> Work:
    design = sm.add_constant(x)
    return call(lambda: sm.OLS(y, design).fit().bse)


def learned(model: object, x: np.ndarray, y: np.ndarray, **keywords: object) -> dict[str, Work]:
    return {"scikit-learn": call(lambda: model.fit(x, y, **keywords))}


def start(folder: Path) -> Iterator[Row]:
    peers = {"statsmodels script": process("-c", SEVEN_POINTS)}
    yield Row("`symreg check`, study hours", command("check", EXAMPLE, status=1), peers, 0.5)
    yield Row("`symreg fit`, study hours", command("fit", EXAMPLE_DATA), peers, 0.5)
    yield Row("`symreg derive`", command("derive"), peers, 0.5)
    yield Row("`symreg --help`", command("--help"))


def arrays(folder: Path) -> Iterator[Row]:
    for predictors in (1, 10):
        for kind, places in KINDS.items():
            x, y = inputs.arrays(10**6, predictors, places)
            yield Row(f"arrays, 10⁶ × {predictors}, {kind}", exact_fit(x, y), {"statsmodels": ols(x, y)}, 0.5)


def csv(folder: Path) -> Iterator[Row]:
    for kind, places in KINDS.items():
        path = inputs.csv_file(folder, 1, places)
        peers = {"pandas and statsmodels": process("-c", PANDAS, path)}
        yield Row(f"CSV, 10⁶ rows, {kind}", command("fit", path), peers, 0.5, 0.5)


def long_csv(folder: Path) -> Iterator[Row]:
    for kind, places in KINDS.items():
        long, short = (command("fit", inputs.csv_file(folder, size, places), terminal=True) for size in (10, 1))
        yield Row(f"CSV, 10⁷ rows, {kind}, on a terminal", long, {"itself at 10⁶": short}, 11, 1.5)


def exact(folder: Path) -> Iterator[Row]:
    x, y = inputs.arrays(2000, 10, 2)
    design = sympy.Matrix([[1, *(Fraction(str(value)) for value in row)] for row in x.tolist()])
    response = sympy.Matrix([Fraction(str(value)) for value in y.tolist()])
    peers = {"SymPy": call(lambda: design.solve_least_squares(response))}
    yield Row("exact fit, 2,000 × 10", exact_fit(x, y, errors=False), peers, 0.01)


def marking(folder: Path) -> Iterator[Row]:
    many = inputs.submissions(folder, 200)
    peers = {"itself on one": command("check", many / "000.md", status=1)}
    yield Row("`symreg check`, 200 submissions", command("check", many, status=1), peers, 10)


def small(folder: Path) -> Iterator[Row]:
    for rows, as_lists in ((7, False), (1000, False), (1000, True), (10**5, True)):
        x, y = inputs.arrays(rows, 1, 2)
        x, y = (x[:, 0].tolist(), y.tolist()) if as_lists else (x[:, 0], y)
        peers = {"linregress": call(lambda x=x, y=y: linregress(x, y)), "lstsq": lstsq(x, y)}
        yield Row(f"{rows:,} points in {'Python lists' if as_lists else 'arrays'}", exact_fit(x, y), peers)


def models(folder: Path) -> Iterator[Row]:
    for kind, places in KINDS.items():
        x, y = inputs.arrays(10**4, 50, places)
        peers = {"lstsq": lstsq(x, y), **learned(LinearRegression(), x, y)}
        yield Row(f"10⁴ × 50, {kind}", exact_fit(x, y, errors=False), peers)
        yield Row(f"10⁴ × 50 with standard errors, {kind}", exact_fit(x, y), {"statsmodels": ols(x, y)})
        for name, peer in (("ridge", Ridge(alpha=1)), ("lasso", Lasso(alpha=1))):
            yield Row(f"{name}, 10⁴ × 50, {kind}", exact_fit(x, y, False, model=name, alpha=1), learned(peer, x, y))

    x, y = inputs.arrays(10**4, 1, 2)
    peers = {"lstsq": call(lambda: np.linalg.lstsq(np.vander(x[:, 0], 11), y))}
    yield Row("degree 10, 10⁴ points", exact_fit(x, y, False, degree=10), peers)

    x, y = inputs.arrays(10**4, 5, 2)
    weights = np.arange(len(y)) % 9 + 1
    peers = learned(LinearRegression(), x, y, sample_weight=weights)
    peers["lstsq"] = call(lambda: np.linalg.lstsq(sm.add_constant(x) * np.sqrt(weights)[:, None], y * np.sqrt(weights)))
    yield Row("weights, 10⁴ × 5", exact_fit(x, y, False, weights=weights), peers)

    passed = (y > np.median(y)).astype(int)
    peers = learned(LogisticRegression(C=np.inf), x, passed)
    yield Row("logistic, 10⁴ × 5", exact_fit(x, passed, False, model="logistic"), peers)


def derivations(folder: Path) -> Iterator[Row]:
    from symreg.derivation import DERIVATIONS

    for name in DERIVATIONS:
        yield Row(f"`symreg derive {name}`", command("derive", name))


def documents(folder: Path) -> Iterator[Row]:
    long, short = (command("check", inputs.document(folder, lines), status=1) for lines in (5000, 500))
    yield Row("`symreg check`, 5,000 lines", long, {"itself on 500": short})


def formats(folder: Path) -> Iterator[Row]:
    for suffix in ("txt", "md", "tex", "html", "json", "pdf", "docx"):
        yield Row(f"`symreg derive -o out.{suffix}`", command("derive", "-o", folder / f"out.{suffix}"))
    yield Row("`symreg fit -o out.png`", command("fit", EXAMPLE_DATA, "-o", folder / "out.png"))


GROUPS: dict[str, Callable[[Path], Iterator[Row]]] = {
    group.__name__.replace("_", "-"): group
    for group in (start, arrays, csv, long_csv, exact, marking, small, models, documents, derivations, formats)
}
