"""Each sense in the vocabulary as trees, for the exercise at hand."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from symreg.checking.names import vocabulary
from symreg.checking.names.lettering import penalised_models, recoded
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import DATA_KINDS, Column, Key, Model, N, coefficient, linear, statistic
from symreg.checking.values.trees import (
    column,
    deviation,
    exact,
    fitted,
    free_columns,
    minus,
    over,
    plus,
    ref,
    residual,
    squared,
    times,
    total,
)
from symreg.reading.tree import Apply, Node, apply

_USUAL_LEVELS = (Fraction(95, 100), Fraction(99, 100), Fraction(90, 100))
Point = dict[str, Fraction]
Interval = tuple[Node, Node, Node, str]


def trees_for(sense: str, scope: Scope, columns: Sequence[str] = (), of: Key | None = None) -> list[Node]:
    """`columns` are those that the name mentions, and `of` the coefficient."""
    model, line = scope.model, scope.line
    pair = [*columns, *columns][:2] or [line.predictors[0], line.response]
    estimates = [of] if of else [coefficient(model, term) for term in sorted(model.terms, key=lambda term: not term)]
    match sense:
        case "n":
            return [ref(N)]
        case "sum" | "mean" | "sd" | "population_sd":
            return [ref(statistic(sense, *columns))]
        case "sum_of_squares":
            return [ref(statistic("sum", *pair))]
        case "sum_of_products":
            return [ref(statistic("sum", *pair))]
        case "scatter_x" | "scatter_y" | "sum_of_squares_x":
            return [ref(statistic("scatter" if sense[1] == "c" else "sum", *[pair[sense[-1] == "y"]] * 2))]
        case "numerator" | "denominator" if len(model.terms) > 2:
            return []
        case "numerator" | "denominator":
            sxx, sxy, syy = (ref(statistic("scatter", pair[j], pair[k])) for j, k in ((0, 0), (0, 1), (1, 1)))
            parts = [sxy] if sense == "numerator" else [sxx, apply("sqrt", times(sxx, syy))]
            return [*parts, *(times(ref(N), part) for part in parts)]
        case "n_scatter":
            return [times(ref(N), ref(statistic("scatter", *pair)))]
        case "root_scatter":
            return [apply("sqrt", ref(statistic("scatter", *pair)))]
        case "correlation":
            multiple = apply("sqrt", ref(Key("r_squared", model)))
            return [ref(statistic("r", *pair))] if len(model.terms) <= 2 else [multiple, ref(statistic("r", *pair))]
        case "scatter" if model.weights:
            return [total(times(column(model.weights), *(minus(column(c), weighted_mean(c, model)) for c in pair)))]
        case _ if sense in DATA_KINDS:
            return [ref(statistic(sense, *pair))]
        case "root_adjusted":
            return [apply("sqrt", ref(Key("adjusted_r_squared", model)))]
        case "y_on_x" | "x_on_y":
            y, x = ("y", "x") if sense == "y_on_x" else ("x", "y")
            return [ref(coefficient(linear(y, x), (x,)))]
        case "slope" | "intercept":
            named = [key for key in estimates if bool(key.at) == (sense == "slope")]
            others = penalised_models(scope.model, "", scope) if scope.page.penalised and scope.strength else []
            keys = [*named, *(key._replace(model=other) for key in named for other in others)]
            keys += [other for key in named for other in recoded(model, key.at, scope)]
            stated = any(key in scope.claimed or key in scope.world.givens for key in named)
            if stated and model == linear("y", "x"):  # the page may go on to the other line
                keys.append(coefficient(linear("x", "y"), ("y",) * (sense == "slope")))
            return [ref(key) for key in keys]
        case "std_error" | "variance":
            return [ref(key._replace(kind=sense)) for key in estimates]
        case "t":
            tests = [ref(key._replace(kind="t")) for key in estimates]
            errors = [(ref(key), ref(key._replace(kind="std_error"))) for key in estimates]
            return [*tests, *(over(minus(b, exact(h)), se) for h in scope.hypotheses[-2:] for b, se in errors)]
        case "p_value":
            two_sided = [ref(key._replace(kind="p_value")) for key in estimates]
            return [*two_sided, ref(Key("p_f", model)), over(two_sided[0], exact(2))]
        case "t_critical" | "z_critical" | "f_critical":
            return list(critical_values(sense[0], scope))
        case "se_mean" | "se_prediction" | "leverage":
            return [ref(Key(sense, model, at)) for at in _places(scope)]
        case "margin":
            return [times(multiplier, error) for _, multiplier, error, _ in intervals(scope)]
        case "limit":
            return [end for parts in intervals(scope) for end in interval_ends(*parts[:3])]
        case "predictors" | "parameters":
            return [plus(ref(Key("p", model)), *[exact(1)] * (sense == "parameters" and () in model.terms))]
        case "mae":
            return [over(total(apply("abs", residual(model))), ref(N))]
        case "half_mean_squared_error":
            return [over(ref(Key("mean_squared_error", model)), exact(2))]
        case "variation":
            kinds = [(kind, name) for name in columns or pair for kind in ("sd", "population_sd")]
            return [over(ref(statistic(kind, name)), ref(statistic("mean", name))) for kind, name in kinds]
        case "sst" if () in model.terms and not model.weights:
            return [ref(statistic("scatter", model.response, model.response))]
        case "sst":
            return [ref(Key("sst", model)), ref(statistic("scatter", model.response, model.response))]
    return [ref(Key(sense, model))]


def weighted_mean(name: str, model: Model) -> Node:
    return over(ref(statistic("sum", name, model.weights)), ref(statistic("sum", model.weights)))


def levels(scope: Scope) -> list[Fraction]:
    return list(dict.fromkeys(reversed(scope.levels)))[:3] or list(_USUAL_LEVELS)


def critical_values(letter: str, scope: Scope, written: str = "") -> Iterator[Node]:
    """`written` is the subscript or the arguments, such as `0.025,8` or `α/2,n-2`."""
    pieces = [piece for piece in re.split(r"[;,|()]", re.sub(r"(?<![\d.])0,(?=\d)", "0.", written)) if piece]
    probability = next((p for p in pieces if re.fullmatch(r"(?:1-)?(?:0?\.\d+|α|\d+(?:\.\d+)?%)(?:/2)?", p)), "α")
    whole = [Fraction(digits[-1]) for piece in pieces if (digits := re.findall(r"^(?:\w+=)?(\d{1,9})$", piece))]
    alphas = [1 - level for level in levels(scope)]
    if digits := re.findall(r"0?\.\d+|[\d.]+(?=%)", probability):
        stated = Fraction(digits[0][:30]) / (100 if "%" in probability else 1)
        alphas = [min(stated, 1 - stated)]
    shares = (2,) if probability.endswith("/2") else (1,) if letter == "f" else (1, 2) if digits else (2, 1)
    if not digits and letter != "f" and "α" not in written and not scope.page.says(vocabulary.ONE_SIDED):
        shares = (2,)
    kinds = {"t": ["df_residual"], "z": [], "f": ["df_regression", "df_residual"]}[letter]
    degrees: list[Node] = [ref(Key(kind, scope.model)) for kind in kinds]
    if len(whole) == len(kinds):
        degrees = [
            tree if _is_meant_as(value, tree, scope) else exact(value)
            for value, tree in zip(whole, degrees, strict=True)
        ]
    for tail in dict.fromkeys(alpha / share for share in shares for alpha in alphas):
        yield apply(f"{letter}_quantile", exact(tail), *degrees)


def _is_meant_as(written: Fraction, degrees: Node, scope: Scope) -> bool:
    """Whether written degrees of freedom are the model's, rightly or by the usual mistake, and not a table's row."""
    try:
        true = scope.world.evaluate(degrees)
    except Undecided:
        return False
    return written == true or (1 < true < 28 and written - true in (1, 2))


def points(scope: Scope, numbers: Sequence[Fraction] = (), model: Model | None = None) -> Iterator[Point]:
    """Where a prediction may be made: at values in its own working, then at those that the page has named."""
    derived = scope.world.derived
    names = tuple(
        dict.fromkeys(
            n
            for p in (model or scope.model).predictors
            for n in (sorted(free_columns(derived[p])) if p in derived else [p])
        )
    )
    yield from (point for point in scope.points[-1:] if set(point) >= set(names))
    if len(numbers) <= 8 or len(names) == 1:
        for values in permutations(dict.fromkeys(numbers[:12]), len(names)):
            yield dict(zip(names, values, strict=True))
    yield from (point for point in scope.points[-2:-7:-1] if set(point) >= set(names))
    if len(names) == 1:
        yield from ({names[0]: value} for value in reversed(scope.mentioned))


def _places(scope: Scope) -> list[tuple[Fraction, ...]]:
    located = ([substitute(column(name), point, scope) for name in scope.model.predictors] for point in points(scope))
    known = (tuple(map(scope.world.evaluate, trees)) for trees in located if all(map(scope.world.knows, trees)))
    return list(dict.fromkeys(known))[:4]


def prediction(model: Model, point: Point, scope: Scope, state: int = -1) -> Node:
    """The fitted response at a point, on the scale on which the model is linear."""

    return fitted(
        model, lambda name: substitute(column(name), point, scope), scope.states[state] if scope.states else None
    )


def substitute(tree: Node, point: Point, scope: Scope) -> Node:
    """A formula over the rows, at values that need not be those of any row."""
    if isinstance(tree, Column) and tree.name in point:
        return exact(point[tree.name])
    if isinstance(tree, Column) and tree.name in scope.world.derived:
        return substitute(scope.world.derived[tree.name], point, scope)
    if isinstance(tree, Apply) and tree.op != "sum":
        return replace(tree, args=tuple(substitute(argument, point, scope) for argument in tree.args))
    return tree


def intervals(scope: Scope) -> Iterator[Interval]:
    """The centre, multiplier, standard error and name of each interval that the exercise may be asking for."""
    model = scope.model
    estimates = [coefficient(model, term) for term in sorted(model.terms, key=lambda term: not term)]
    parts: list[tuple[Node, Node, str]] = [
        (ref(key), ref(key._replace(kind="std_error")), f"confidence limit of the {ref(key)}") for key in estimates
    ]
    for at in () if model.logistic else _places(scope):
        centre = prediction(model, dict(zip(model.predictors, at, strict=True)), scope)
        parts.append((centre, ref(Key("se_mean", model, at)), "confidence limit of the mean response"))
        parts.append((centre, ref(Key("se_prediction", model, at)), "prediction limit"))
    for level in levels(scope):
        multiplier = apply("t_quantile", exact((1 - level) / 2), ref(Key("df_residual", model)))
        multiplier = apply("z_quantile", exact((1 - level) / 2)) if model.logistic else multiplier
        yield from ((centre, multiplier, error, name) for centre, error, name in parts)


def interval_ends(centre: Node, multiplier: Node, error: Node) -> list[Node]:
    return [minus(centre, times(multiplier, error)), plus(centre, times(multiplier, error))]


def usual_columns(scope: Scope) -> Iterator[Node]:
    """What a working column may be when its header does not say."""
    model, line = scope.model, scope.line
    x, y = line.predictors[0], line.response
    state = scope.states[-1] if scope.states else None
    estimate, error = fitted(model, column, state), residual(model, state)
    explained = minus(estimate, ref(Key("mean", None, (y,))))
    yield from (estimate, error, squared(error), apply("neg", error), apply("abs", error))
    yield from (times(column(x), column(y)), squared(column(x)), squared(column(y)), deviation(x), deviation(y))
    yield from (
        times(deviation(x), deviation(y)),
        squared(deviation(x)),
        squared(deviation(y)),
        explained,
        squared(explained),
    )
    yield from (column(x), column(y))
