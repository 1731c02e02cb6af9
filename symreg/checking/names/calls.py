"""Names followed by brackets, such as SE(b), t(0.975, 8) and ŷ(5), and derivatives in their many spellings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symreg.checking.names import senses, vocabulary
from symreg.checking.names.lettering import letter_of
from symreg.checking.names.symbols import bind_symbol
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Column, Key, Model, N, Ref, linear
from symreg.checking.values.trees import (
    column,
    estimates_in,
    exact,
    fitted,
    free_columns,
    minus,
    over,
    placed,
    plus,
    ref,
    residual,
    squared,
    total,
)
from symreg.reading.spell import spell
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone

if TYPE_CHECKING:
    from symreg.checking.names.binding import Binder


_OF_CHANCE = re.compile(r"(?i)unbiased|\bbias\b|expect(?:ed value|ation)|\bVar\b|\bE\W{0,6}\[")


def bind_call(binder: "Binder", tree: Apply, in_sum: bool) -> Node | None:
    """A name followed by brackets, where it is a function such as SE(b) and not a factor."""
    if tree.op != "beside":
        return None
    for k, (first, second) in enumerate(zip(tree.args, tree.args[1:], strict=False)):
        name, given = (arguments(node, "pow") for node in (first, second))
        if (
            isinstance(name[0], Name)
            and is_op(given[0], "group", "tuple")
            and all(lone(p) == 2 for p in (*name[1:], *given[1:]))
        ):
            bound = called(binder, name[0], arguments(bare(given[0]), "tuple"), in_sum)
            if bound is not None:
                at = Node(first.start, second.end)
                bound = placed(binder.squared(bound, at) if name[1:] or given[1:] else bound, at)
                rest = (*tree.args[:k], bound, *tree.args[k + 2 :])
                return bound if len(rest) == 1 else binder.bind(replace(tree, args=rest), in_sum)
    return None


def called(binder: "Binder", name: Name, given: Sequence[Node], in_sum: bool) -> Node | None:
    scope = binder.scope
    if letter_of(name) in scope.letters or not all(
        isinstance(n, Name | Number | Apply) for g in given for n in g.walk()
    ):
        return None
    inside = ",".join(g.text if isinstance(g, Name) else spell(g).replace(" ", "").replace("−", "-") for g in given)
    if (
        (
            (name.base in "tzF" or (name.base == "f" and len(given) == 3))
            and name.text not in scope.names
            and all(isinstance(g, Number) or "α" in spell(g) or spell(g)[0] in "nd" for g in given)
        )
        and (name.subscript or len(given) > 1 or given[0].end)
        and not (len(given) == 1 and "," in name.subscript)
    ):
        written = f"{name.subscript},{inside}"
        if re.search(r"\.|α|%", written):
            return binder.one_of(written, list(senses.critical_values(name.base.lower(), scope, written)))
        if name.base != "z":
            binder.unsure = True
            tested = senses.trees_for(name.base.lower(), scope)
            return binder.one_of(written, [*tested, *senses.critical_values(name.base.lower(), scope, written)])
    if (
        name.text.lower() in ("mean", "avg", "average", "e")
        and name.text != "e"
        and len(given) == 1
        and not isinstance(given[0], Name)
    ):
        summand = binder.bind(given[0], True)
        if free_columns(summand) and (name.text != "E" or not estimates_in(summand)):
            return over(total(summand), ref(N))
    if (
        name.text == "r"
        and len(given) == 1
        and not binder.inside
        and not any(isinstance(node, Name) for node in given[0].walk())
    ):
        return binder.name(name, in_sum)  # r(25) gives its degrees of freedom
    if name.text == "σ" and scope.page.logistic:
        return apply("sigmoid", binder.bind(given[0], in_sum))
    if (
        name.base in ("S", "soft")
        and len(given) == 2
        and scope.page.penalised
        and not all(isinstance(g, Name) and letter_of(g) in scope.letters for g in given)
    ):
        return apply("soft", *(binder.bind(each) for each in given))
    if name.text == "E" and _is_estimator(given[0], scope):
        return Apply(name.start, given[-1].end, "unread", detail="expected values are not checked")
    if name.text.lower() in ("var", "v") and _is_an_observation(given[0], scope):
        return Apply(name.start, given[-1].end, "unread", detail="the variances of random variables are not checked")
    if name.text == "S" and binder.matrices:
        return binder.name(name, in_sum)  # S(b), the sum of squares
    if name.text.lower() in ("slope", "intercept") and isinstance(given[0], Name) and not binder.inside:
        return binder.name(name, in_sum)  # Slope(b) names its letter
    if name.text == "S" and len(given) == 1 and (added := _as_a_sum(binder, given[0])) is not None:
        return added
    if not name.subscript and all(isinstance(g, Name) for g in given):
        spelled = ",".join(_spelled(binder, g) for g in given if isinstance(g, Name))
        if (known := bind_symbol(binder, f"{name.base}_{spelled}")) is not None and name.base not in "mMcC":
            return known
    spread = (name.base in ("s", "S") or name.base.lower() == "se") and not any(isinstance(g, Number) for g in given)
    if spread and (known := bind_symbol(binder, f"{name.base}_{inside}")) is not None:
        return known
    parameters = all(isinstance(g, Name) and (g.base in "βθwλαb" or letter_of(g) in scope.letters) for g in given)
    if re.fullmatch(vocabulary.LOSS_NAMES, name.base) and (parameters or (scope.states and name.base in "JLE")):
        return binder.name(name, in_sum) if parameters else replace(name, subscript="")
    if binder.predicts(name) or (name.base in "yY" and not in_sum and all(lone(g) is not None for g in given)):
        return _prediction_at(binder, [binder.bind(each, in_sum) for each in given])
    if len(name.base) > 1 and all(isinstance(g, Name) for g in given) and isinstance(binder.name(name, in_sum), Name):
        return binder.name(replace(name, subscript=inside), in_sum)  # the author's own, such as Dev(x)
    return None


def _is_estimator(tree: Node, scope: Scope) -> bool:
    """E(β̂) is an expectation, but E(a, b) may be the error that is minimised, and E(y) the model."""
    names = [node for node in tree.walk() if isinstance(node, Name)]
    return scope.page.says(_OF_CHANCE) and any(n.base in "βbαaε" or n.base in ("σ", "s") for n in names)


def _is_an_observation(tree: Node, scope: Scope) -> bool:
    """Var(Yᵢ) is σ², and not the variance of the column."""
    return isinstance(tree, Name) and tree.base in "yYεe" and tree.subscript in ("i", "j") and not scope.world.size


def _as_a_sum(binder: "Binder", given: Node) -> Node | None:
    """S(xy) stands for Σxy where there is no Σ to type, and S(x) may."""
    summand = binder.bind(given, True)
    if not free_columns(summand) or estimates_in(summand) or binder.scope.page.says(r"Σ|∑|\\sum"):
        return None
    binder.unsure = True
    usual = bind_symbol(binder, f"S_{spell(given)}")
    return binder.one_of(f"S({spell(given)})", [total(summand), *filter(None, [usual])])


def _prediction_at(binder: "Binder", given: list[Node]) -> Node | None:
    model = next(
        (m for m in (binder.scope.model, *reversed(binder.scope.models)) if m.response != "x"), linear("y", "x")
    )
    state = binder.state()
    values = [lone(each) for each in given]
    predictors = (
        [n for n in binder.scope.world.columns if n[0] == "x"]
        if model.response in binder.scope.world.derived
        else model.predictors
    )
    if len(given) == len(predictors) and None not in values:
        point = {name: value for name, value in zip(predictors, values, strict=True) if value is not None}
        return Apply(0, 0, "group", (senses.prediction(model, point, binder.scope),), "at")
    named = all(
        isinstance(each, Column | Ref | Number) or (isinstance(each, Name) and each.base in "xX") for each in given
    )
    return fitted(model, column, state) if named and not all(isinstance(each, Number) for each in given) else None


def _spelled(binder: "Binder", name: Name) -> str:
    alias = binder.scope.aliases.get(name.base if len(name.base) == 1 else name.base.lower())
    return f"<{alias}>" if alias and not name.accent else name.text


def bind_partial(binder: "Binder", name: Name) -> Node | None:
    """A programmer's dw or grad_b."""
    scope, found = binder.scope, re.fullmatch(r"(?:d|grad_?|g_)([a-zθβ])_?(\d?)", name.text)
    if not found or letter_of(letter := Name(0, 0, found[1], "", found[2])) not in scope.letters:
        return None
    binder.unsure |= scope.objective is None or scope.page.says("(?i)sgd|stochastic|batch|sample")
    return apply("derivative", objective(binder, Name(0, 0, "L")), binder.letter(letter))


def bind_derivative(binder: "Binder", tree: Apply, in_sum: bool) -> Node | None:
    """∂F/∂b, dF/db, and ∂/∂b applied to what follows."""
    first, *rest = arguments(tree, "beside", "mul")
    primed, primes = first, 0
    while isinstance(primed, Apply) and primed.op == "transpose":
        primed, primes = primed.args[0], primes + 1
    if (
        primes
        and isinstance(primed, Name)
        and len(rest) == 1
        and is_op(rest[0], "group")
        and isinstance(bare(rest[0]), Name)
    ) and re.fullmatch(vocabulary.LOSS_NAMES + "|g", primed.base):  # Q′(θ)
        derivative = objective(binder, primed)
        for _ in range(primes):
            derivative = apply("derivative", derivative, binder.letter(bare(rest[0])))  # type: ignore[arg-type]
        return placed(derivative, tree)
    if isinstance(first, Name) and first.base == "∇" and rest:
        own = Name(0, 0, first.subscript)
        variable = binder.bind(own) if letter_of(own) in binder.scope.letters else binder.coefficients(own)
        return placed(
            apply("derivative", objective(binder, rest[0] if len(rest) == 1 else apply("beside", *rest)), variable),
            tree,
        )
    if not isinstance(first, Apply) or first.op not in ("div", "frac"):
        return None
    top, bottom = (_with_partials(arguments(bare(part), "beside")) for part in first.args)
    functions, variables = _differential(top[0]), [_differential(part) for part in bottom]
    if functions is None or variables[0] is None or not variables[0]:
        return None
    if rest and functions:
        return None
    order = [v[0] for v in variables if v]
    if functions and is_op(functions[0], "partial") and isinstance(functions[0], Apply):
        functions = functions[0].args
        order = order if len(order) == 2 else [arguments(order[0], "pow")[0]] * 2
    operand = [*functions, *top[1:]] if functions else [*bottom[len(order) :], *rest]
    if not operand:
        return None
    function = operand[0] if len(operand) == 1 else apply("beside", *operand)
    named = (
        isinstance(bare(arguments(function, "beside")[0]), Name)
        and len(operand) < 3
        and not is_op(operand[-1], "sum", "transpose")
    )
    bound = (
        objective(binder, function)
        if functions or (named and getattr(operand[0], "base", "") in binder.scope.names)
        else binder.bind(function, in_sum)
    )
    for variable in order:
        bound = apply("derivative", bound, binder.bind(bare(variable)))
    return placed(bound, tree)


def objective(binder: "Binder", function: Node) -> Node:
    """What a derivative is taken of, written out in the coefficients."""
    name = bare(arguments(function, "beside")[0])
    if not isinstance(name, Name):
        return binder.bind(function)
    scope, state = binder.scope, binder.state()
    known = scope.names.get(name.base) or (scope.objective if re.fullmatch(vocabulary.LOSS_NAMES, name.base) else None)
    if known is not None:
        return binder.current(known)
    if not re.fullmatch(vocabulary.LOSS_NAMES, name.base):
        return binder.bind(function)
    options = losses(scope.model, state)
    if name.base.upper() in ("SSE", "RSS", "SSR"):
        return options[1]
    return binder.convention("loss", name.base, options)


def losses(model: Model, state: Mapping[Key, Fraction]) -> list[Node]:
    """The objectives that go by the name of a loss: the mean, the sum, and their halves or negatives."""
    if model.logistic:
        y, p = column(model.response), fitted(model, column, state)
        one = exact(1)
        likelihood = total(
            plus(apply("mul", y, apply("ln", p)), apply("mul", minus(one, y), apply("ln", minus(one, p))))
        )
        return [over(apply("neg", likelihood), ref(N)), apply("neg", likelihood), likelihood, over(likelihood, ref(N))]
    sse = total(squared(residual(model, state)))
    return [over(sse, ref(N)), sse, over(sse, apply("mul", exact(2), ref(N))), over(sse, exact(2))]


def _with_partials(factors: Sequence[Node]) -> list[Node]:
    """d²L and dk², written with ∂."""
    joined: list[Node] = []
    for factor in factors:
        letter = arguments(joined[-1], "pow")[0] if joined else None
        if isinstance(letter, Name) and letter.text == "d":
            order = joined.pop()
            factor = apply("partial", factor if order is letter else apply("partial", factor))
        joined.append(factor)
    return joined


def _differential(tree: Node) -> tuple[Node, ...] | None:
    """What follows a ∂ or a d, and None if there is neither."""
    if isinstance(tree, Apply) and tree.op == "partial":
        return tree.args
    if isinstance(tree, Apply) and tree.op == "pow" and (inner := _differential(tree.args[0])):
        return (apply("pow", inner[0], tree.args[1]),)
    if isinstance(tree, Name) and tree.base[0] in "dδ" and tree.base != "df" and len(tree.base) < 6:
        return (replace(tree, base=tree.base[1:]),) if tree.base[1:] else ()
    return None
