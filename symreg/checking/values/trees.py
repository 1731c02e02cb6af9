"""Trees that the checker builds for itself: predictions, residuals, sums over the rows, and the parts of a tree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg import limits
from symreg.checking.values.arithmetic import Matrix, Undecided
from symreg.checking.values.keys import Column, Key, Model, Ref, Term, coefficient, in_order, statistic
from symreg.checking.values.world import World
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, rewrite, signed

_NOT_ARITHMETIC = ("sum", "unread", "t_quantile", "z_quantile", "f_quantile")
State = Mapping[Key, Fraction]


def ref(key: Key, fixed: object = None) -> Ref:
    return Ref(0, 0, key, fixed)


def exact(value: int | Fraction) -> Node:
    number = Number(0, 0, abs(Fraction(value)))
    return apply("neg", number) if value < 0 else number


def _built(op: str, parts: Sequence[Node], empty: int) -> Node:
    written = [part for part in parts if part.end] or parts
    if len(parts) < 2:
        return parts[0] if parts else exact(empty)
    return Apply(min(p.start for p in written), max(p.end for p in written), op, tuple(parts))


def plus(*terms: Node) -> Node:
    return _built("add", terms, 0)


def times(*factors: Node) -> Node:
    return _built("mul", factors, 1)


def minus(a: Node, b: Node) -> Node:
    return plus(a, apply("neg", b))


def over(a: Node, b: Node) -> Node:
    return _built("frac", (a, b), 1)


def squared(tree: Node) -> Node:
    return _built("pow", (tree, exact(2)), 1)


def total(summand: Node) -> Node:
    return apply("sum", summand)


def column(name: str, row: int | None = None) -> Node:
    return Column(0, 0, name, row)


def deviation(name: str) -> Node:
    return minus(column(name), ref(statistic("mean", name)))


def vector(entries: Sequence[Node]) -> Node:
    return Apply(0, 0, "matrix", tuple(entries), "1")


def linear_part(model: Model, value_of: Callable[[str], Node] = column, state: State | None = None) -> Node:
    estimates = [ref(key := coefficient(model, term), (state or {}).get(key)) for term in model.terms]
    return plus(*(times(estimate, *map(value_of, term)) for estimate, term in zip(estimates, model.terms, strict=True)))


def fitted(model: Model, value_of: Callable[[str], Node] = column, state: State | None = None) -> Node:
    part = linear_part(model, value_of, state)
    return apply("sigmoid", part) if model.logistic else part


def residual(model: Model, state: State | None = None) -> Node:
    return minus(column(model.response), fitted(model, column, state))


def in_row(tree: Node, row: int) -> Node:
    """A formula over the rows, at one of them. A sum inside it still runs over them all."""
    if isinstance(tree, Column) and tree.row is None:
        return replace(tree, row=row)
    if isinstance(tree, Apply) and tree.op != "sum":
        return replace(tree, args=tuple(in_row(argument, row) for argument in tree.args))
    return tree


def definitions(key: Key, world: World) -> Iterator[Node]:
    """Routes to a quantity beyond the catalogue's scalar forms: sums over the rows, and the matrix solution."""
    model = key.model
    if key.kind == "scatter" and world.size:
        yield total(times(*map(deviation, key.at)))
    elif key.kind == "sum" and world.size and any(name in world.derived for name in key.at):
        yield total(times(*map(column, key.at)))
    elif key.kind == "sse" and model and world.size:
        yield total(squared(residual(model)))
    elif key.kind == "ssr" and model and world.size:
        yield total(squared(minus(fitted(model), ref(statistic("mean", model.response)))))
    elif key.kind == "variance" and model:
        yield squared(ref(key._replace(kind="std_error")))
    elif key.kind == "estimate" and model and (ridge := model.penalty) and ridge.strength is not None and not ridge.l1:
        plain, size = model._replace(penalty=None), len(model.terms)
        strength = ridge.strength * ridge.l2 * (world.size if ridge.per_row else 1)
        diagonal = [
            exact(strength * (j == k and (bool(model.terms[j]) or ridge.on_intercept)))
            for j in range(size)
            for k in range(size)
        ]
        loaded = plus(ref(Key("gram", plain, model.terms)), Apply(0, 0, "matrix", tuple(diagonal), str(size)))
        solution = times(apply("inv", loaded), ref(Key("moment", plain, model.terms)))
        yield apply("entry", solution, detail=str(model.terms.index(key.at)))
    elif key.kind in ("estimate", "inverse_diagonal") and model and not (model.penalty or model.logistic):
        inverse, j = apply("inv", ref(Key("gram", model, model.terms))), model.terms.index(key.at)
        if len(model.terms) == 1:
            yield over(ref(statistic("sum", *key.at, model.response)), ref(statistic("sum", *key.at, *key.at)))
        elif key.kind == "inverse_diagonal":
            yield apply("entry", inverse, detail=str(j * (len(model.terms) + 1)))
        elif not model.is_line:
            yield apply("entry", times(inverse, ref(Key("moment", model, model.terms))), detail=str(j))
            gram = inverse.args[0]
            adjugated = over(times(apply("adj", gram), ref(Key("moment", model, model.terms))), apply("det", gram))
            yield apply("entry", adjugated, detail=str(j))
            if () in model.terms and not key.at:
                means = [
                    times(ref(coefficient(model, t)), ref(statistic("mean", *t))) for t in model.terms if len(t) == 1
                ]
                if len(means) == len(model.terms) - 1:
                    yield minus(ref(statistic("mean", model.response)), plus(*means))


def free_columns(tree: Node) -> set[str]:
    """The columns that stand outside every sum, so that the tree has a value for each row."""
    if isinstance(tree, Column):
        return {tree.name} if tree.row is None else set()
    if isinstance(tree, Apply) and tree.op != "sum":
        return set().union(*map(free_columns, tree.args))
    return set()


def is_numeric(tree: Node) -> bool:
    return all(isinstance(node, Number | Apply) and not is_op(node, *_NOT_ARITHMETIC) for node in tree.walk())


def unknown_names(tree: Node) -> list[Name]:
    return [node for node in tree.walk() if isinstance(node, Name)]


def estimates_in(tree: Node) -> list[Key]:
    return list(dict.fromkeys(n.key for n in tree.walk() if isinstance(n, Ref) and n.key.kind == "estimate"))


def collect(tree: Node, variable: Callable[[Node], str | None]) -> dict[Term, Node] | None:
    """A polynomial's coefficients as trees, by term; None if the tree is not a polynomial in the variables."""
    if name := variable(tree):
        return {(name,): exact(1)}
    if not isinstance(tree, Apply) or tree.op == "sum" or not any(map(variable, tree.walk())):
        return {(): tree}
    parts = [collect(argument, variable) for argument in tree.args]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if tree.op == "pow" and isinstance(power := bare(tree.args[1]), Number) and power.value in range(1, 9):
        return _multiplied(known[:1] * int(power.value))
    match tree.op:
        case "group":
            return known[0]
        case "neg":
            return {
                term: replace(tree, args=(part,), end=max(part.end, tree.start + 1)) for term, part in known[0].items()
            }
        case "add":
            return {
                term: plus(*(p[term] for p in known if term in p)) for term in in_order(t for p in known for t in p)
            }
        case "mul" | "beside":
            return _multiplied(known)
        case "div" | "frac" if list(known[1]) == [()]:
            return {term: over(part, known[1][()]) for term, part in known[0].items()}
    return None


def _multiplied(factors: Sequence[dict[Term, Node]]) -> dict[Term, Node] | None:
    result = factors[0]
    for factor in factors[1:]:
        if len(result) * len(factor) > 32:
            return None
        grouped: dict[Term, list[Node]] = {}
        for a, first in result.items():
            for b, second in factor.items():
                written = [
                    part
                    for part in (first, second)
                    if not (isinstance(part, Number) and part.value == 1 and not part.end)
                ]
                grouped.setdefault(tuple(sorted(a + b)), []).append(times(*written))
        result = {term: plus(*parts) for term, parts in grouped.items()}
    return result


def components(tree: Node, world: World) -> tuple[list[Node], int] | None:
    """The entries of a matrix, a list or an interval as trees, and how many make a row; None for a single number."""
    tree = bare(tree)
    if not isinstance(tree, Apply | Ref):
        return None
    if isinstance(tree, Apply):
        if tree.op in ("matrix", "tuple"):
            return list(tree.args), int(tree.detail) if tree.op == "matrix" else 1
        if any(is_op(node, "pm") for node in tree.walk()):
            return [_end(tree, "neg"), _end(tree, "group")], 1
        if any(is_op(node, "matrix", "tuple") for node in tree.walk()) and (spread := _spread(tree, world)):
            return spread
    try:
        value = world.evaluate(tree)
    except Undecided:
        return None
    if not isinstance(value, Matrix):
        return None
    if len(value.entries) * len(tree.walk()) > limits.MATRIX_WORK:
        return _too_large(tree, *value.shape)
    return [Apply(tree.start, tree.end, "entry", (tree,), str(k)) for k in range(len(value.entries))], value.shape[1]


def _too_large(tree: Node, rows: int, columns: int) -> tuple[list[Node], int]:
    """Each entry is judged with all its working, so the cost is far above that of one product or inverse."""
    return [Apply(tree.start, tree.end, "unread", detail="the matrices are too large")] * (rows * columns), columns


def _end(tree: Node, op: str) -> Node:
    return rewrite(tree, lambda node: replace(node, op=op) if isinstance(node, Apply) and node.op == "pm" else node)


def _spread(tree: Apply, world: World) -> tuple[list[Node], int] | None:
    """Written matrices added, scaled, multiplied or transposed, entry by entry, so that each keeps its working."""
    parts = [components(argument, world) for argument in tree.args]
    found = [part for part in parts if part]
    if not found:
        return None
    entries, width = found[0]
    if tree.op == "transpose":
        return [entry for j in range(width) for entry in entries[j::width]], len(entries) // width
    if tree.op == "neg" or (tree.op in ("div", "frac") and not parts[1]):
        return [apply("neg", entry) if tree.op == "neg" else over(entry, tree.args[1]) for entry in entries], width
    if tree.op == "add" and len(found) == len(parts) and all(len(other) == len(entries) for other, _ in found):
        return [plus(*terms) for terms in zip(*(other for other, _ in found), strict=True)], width
    if tree.op not in ("mul", "beside") or len(found) > 2:
        return None
    if len(found) == 2:
        right, columns = found[1]
        if width * columns != len(right):
            return None
        if sum(len(entry.walk()) for entry in entries) * columns > limits.MATRIX_WORK:
            return _too_large(tree, len(entries) // width, columns)
        rows = [entries[k : k + width] for k in range(0, len(entries), width)]
        entries = [plus(*map(times, row, right[j::columns])) for row in rows for j in range(columns)]
        width = columns
    scalars = [argument for argument, part in zip(tree.args, parts, strict=True) if not part]
    scaled = [replace(times(*scalars, entry), start=entry.start, end=entry.end) for entry in entries]
    return (scaled, width) if len(scaled) > 1 else None


def terms_of(tree: Node) -> list[tuple[int, Node]]:
    """The signed terms of a sum, with brackets opened."""
    sign, inner = signed(tree)
    if not is_op(inner, "add"):
        return [(sign, inner)]
    return [(sign * s, term) for part in arguments(inner, "add") for s, term in terms_of(part)]


def factors_of(tree: Node) -> list[Node]:
    tree = bare(tree)
    return (
        [f for part in arguments(tree, "mul", "beside") for f in factors_of(part)]
        if is_op(tree, "mul", "beside")
        else [tree]
    )


def is_objective(tree: Node) -> bool:
    return (
        bool(estimates_in(tree))
        and not free_columns(tree)
        and any(is_op(n, "pow", "ln", "transpose") and estimates_in(n) for n in tree.walk())
        and not any(is_op(n, "sqrt") for n in tree.walk())
    )


def placed(tree: Node, at: Node, keep: bool = False) -> Node:
    if isinstance(tree, Ref) and isinstance(at, Name):
        return replace(tree, start=at.start, end=at.end)
    return tree if tree is at else replace(tree, start=at.start, end=at.end)
