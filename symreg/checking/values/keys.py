"""What a name can stand for: a quantity of the data or of a model, and how that maps to the catalogue."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.quantity import Form
from symreg.reading.tree import Node

Term = tuple[str, ...]  # the columns multiplied together: () is the intercept and ("x", "x") is x²


class Penalty(NamedTuple):
    """SSE + λ(l1·Σ|β| + l2·Σβ²), times n where the author's loss is a mean. λ is None until it is given a value."""

    l1: Fraction
    l2: Fraction
    strength: Fraction | None
    per_row: bool = False
    on_intercept: bool = False


class Model(NamedTuple):
    response: str
    terms: tuple[Term, ...]
    penalty: Penalty | None = None
    logistic: bool = False
    weights: str = ""

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for term in self.terms for column in term))

    @property
    def is_line(self) -> bool:
        return [len(term) for term in self.terms] == [0, 1] and not (self.penalty or self.logistic or self.weights)


def linear(response: str, *predictors: str) -> Model:
    return Model(response, ((), *((predictor,) for predictor in predictors)))


def in_order(terms: Any) -> tuple[Term, ...]:
    return tuple(sorted(set(terms), key=lambda term: (len(term), term)))


class Key(NamedTuple):
    """`at` holds the columns of a statistic of the data, a coefficient's term, or the point of a prediction."""

    kind: str
    model: Model | None = None
    at: Any = None


N = Key("n")
STRENGTH = Key("strength")


@dataclass(frozen=True, eq=False)
class Ref(Node):
    """A quantity in a tree. `fixed` is its value where the page, and not the data, decides that."""

    key: Key
    fixed: Any = None
    text: str = ""

    def __str__(self) -> str:
        return self.text or label(self.key)


@dataclass(frozen=True, eq=False)
class Column(Node):
    """A column's value in one row, or in whichever row is being computed."""

    name: str
    row: int | None = None

    def __str__(self) -> str:
        return self.name


_OF_DATA = {
    "sum_x": ("sum", "x"), "sum_y": ("sum", "y"), "sum_xx": ("sum", "xx"), "sum_xy": ("sum", "xy"),
    "sum_yy": ("sum", "yy"), "mean_x": ("mean", "x"), "mean_y": ("mean", "y"), "sxx": ("scatter", "xx"),
    "sxy": ("scatter", "xy"), "syy": ("scatter", "yy"), "var_x": ("covariance", "xx"), "var_y": ("covariance", "yy"),
    "covariance": ("covariance", "xy"), "sd_x": ("sd", "x"), "sd_y": ("sd", "y"), "r": ("r", "xy"),
    "population_var_x": ("population_covariance", "xx"), "population_var_y": ("population_covariance", "yy"),
    "population_covariance": ("population_covariance", "xy"), "population_sd_x": ("population_sd", "x"),
    "population_sd_y": ("population_sd", "y"),
}  # fmt: skip
_OF_A_LINE = {
    "intercept": ("estimate", 0), "slope": ("estimate", 1), "se_intercept": ("std_error", 0),
    "se_slope": ("std_error", 1), "var_intercept": ("variance", 0), "var_slope": ("variance", 1), "t_slope": ("t", 1),
}  # fmt: skip
OF_A_COEFFICIENT = ("estimate", "inverse_diagonal", "std_error", "variance", "t", "p_value")
OF_A_POINT = ("x0", "prediction", "leverage", "se_mean", "se_prediction")
DATA_KINDS = frozenset(kind for kind, _ in _OF_DATA.values())


def statistic(kind: str, *columns: str) -> Key:
    return Key(kind, None, tuple(sorted(columns))) if columns else N


def coefficient(model: Model, term: Term) -> Key:
    return Key("estimate", model, term)


@lru_cache(maxsize=512)
def setting(model: Model, term: Term | None = None, point: Any = None) -> dict[str, Key]:
    """The key of each catalogue entry for one model, one of its coefficients and one point."""
    roles = {"x": model.predictors[0] if model.predictors else "x", "y": model.response}
    keys = {name: Key(name, model) for name in CATALOGUE if name not in (*OF_A_COEFFICIENT, *OF_A_POINT, *_OF_A_LINE)}
    keys |= {name: statistic(kind, *(roles[r] for r in of)) for name, (kind, of) in _OF_DATA.items()}
    keys |= {"n": N}
    if () in model.terms and not model.weights:
        keys["sst"] = keys["syy"]
    reverse = linear(roles["x"], roles["y"])
    keys |= {"reverse_slope": coefficient(reverse, reverse.terms[1]), "reverse_intercept": coefficient(reverse, ())}
    if model.is_line:
        keys |= {name: Key(kind, model, model.terms[j]) for name, (kind, j) in _OF_A_LINE.items()}
    if term is not None:
        keys |= {name: Key(name, model, term) for name in OF_A_COEFFICIENT if name in CATALOGUE}
    if point is not None:
        keys |= {name: Key(name, model, point) for name in OF_A_POINT}
    return keys


def home(key: Key, main: Model) -> tuple[Model, dict[str, Key]]:
    """The model in whose terms the catalogue describes a key, and that model's setting."""
    model = key.model or main
    if key.kind in DATA_KINDS and not (main.is_line and set(key.at) <= {main.response, *main.predictors}):
        pair = dict.fromkeys((*key.at, main.response, *main.predictors, "x"))
        first, second = sorted(list(pair)[:2], key=lambda column: column == main.response)
        model = linear(second, first)
    term = key.at if key.kind in OF_A_COEFFICIENT else None
    return model, setting(model, term, key.at if key.kind in OF_A_POINT else None)


@lru_cache(maxsize=4096)
def routes(key: Key, main: Model) -> tuple[tuple[Form, tuple[Key, ...]], ...]:
    """Each catalogue form that gives this key, with the keys of its inputs."""
    model, keys = home(key, main)
    forms = (form for name, own in keys.items() if own == key for form in CATALOGUE[name].forms)
    usable = (form for form in forms if (model.is_line or not form.simple) and all(i in keys for i in form.inputs))
    found = ((form, tuple(keys[name] for name in form.inputs)) for form in usable if form.name != "solved")
    return tuple((form, inputs) for form, inputs in found if key not in inputs)


def term_label(term: Term) -> str:
    powers = {2: "²", 3: "³", 4: "⁴", 5: "⁵", 6: "⁶"}
    return "".join(
        c + powers.get(term.count(c), f"^{term.count(c)}" * (term.count(c) > 1)) for c in dict.fromkeys(term)
    )


def label(key: Key) -> str:
    """What a report calls the quantity."""
    if key.kind == "sum":
        return "Σ" + term_label(key.at)
    if key.kind in DATA_KINDS:
        known = [name for name, (kind, of) in _OF_DATA.items() if (kind, tuple(of)) == (key.kind, key.at)]
        return CATALOGUE[known[0]].symbol if known else f"the {key.kind.replace('_', ' ')} of {' and '.join(key.at)}"
    if key.kind in OF_A_COEFFICIENT and key.model:
        one = len(key.model.terms) - (() in key.model.terms) == 1
        name = "intercept" if not key.at else "slope" if one else f"coefficient of {term_label(key.at)}"
        name += " of x on y" * (key.model.response == "x")
        what = CATALOGUE[key.kind].name if key.kind in CATALOGUE else key.kind
        return name if key.kind == "estimate" else f"{what} of the {name}"
    if key.kind in CATALOGUE:
        entry = CATALOGUE[key.kind]
        return entry.symbol if entry.symbol.isupper() or key.kind in ("n", "s") else entry.name
    return {"gram": "XᵀX", "moment": "Xᵀy", "design": "X", "strength": "λ"}.get(key.kind, key.kind.replace("_", " "))
