"""Numbers that the page never names. When one spoils a later claim, the slip lies where that number came from."""

from collections.abc import Iterator
from fractions import Fraction

from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided, operate
from symreg.checking.values.keys import Key, N, Ref, coefficient, label, setting, statistic
from symreg.checking.values.ledger import could_be
from symreg.checking.values.matching import Written
from symreg.checking.values.worth import Option
from symreg.reading.tree import Node, Number, numbers, rewrite

_NAMED = ("sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy", "mean_x", "mean_y", "sxx", "sxy", "syy",
          "sse", "ssr", "mse", "s",
          "var_x", "var_y", "covariance", "sd_x", "sd_y", "r", "r_squared", "se_slope", "t_slope", "f")  # fmt: skip


def usual_values(scope: Scope) -> Iterator[tuple[str, Fraction]]:
    """The quantities that a calculation passes through, each with its name."""
    world, model = scope.world, scope.model
    keys = setting(model)
    x, y = scope.line.predictors[0], scope.line.response
    for key in (
        *(coefficient(model, term) for term in model.terms),
        *(keys[name] for name in _NAMED if name in keys),
        N,
    ):
        if world.knows(Ref(0, 0, key)):
            yield label(key), world.value(key)
    try:
        n = world.value(N)
        yield "residual degrees of freedom", world.value(Key("df_residual", model))
        for pair in ((x, y), (x, x), (y, y)):
            scatter = statistic("scatter", *pair)
            yield f"n·{label(scatter)}", n * world.value(scatter)
            product = world.value(statistic("sum", pair[0])) * world.value(statistic("sum", pair[1]))
            yield f"Σ{pair[0]}·Σ{pair[1]}", product
            yield f"Σ{pair[0]}·Σ{pair[1]}/n", operate("div", [product, n])
            yield f"n·{label(statistic('sum', *pair))}", n * world.value(statistic("sum", *pair))
        root = operate("sqrt", [world.value(statistic("scatter", x, x)) * world.value(statistic("scatter", y, y))])
        yield from (
            ("√(Sxx·Syy)", root),
            ("n·√(Sxx·Syy)", n * root),
            ("1 − R²", 1 - world.value(Key("r_squared", model))),
        )
    except Undecided:
        return


def suspects(link: Written, scope: Scope) -> list[Number]:
    """The link's numbers that come from an unnamed or unchecked line, and are none of the usual quantities."""
    found = [
        n
        for n in numbers(link.tree)
        if n.significant > 1 and n.value in scope.unvouched and not scope.ledger.vouches_for(n)
    ]
    usual = [value for _, value in usual_values(scope)] if found else []
    return [number for number in found if not any(could_be(number, value) for value in usual)]


def stands_for(suspect: Number, link: Written, true: Fraction, scope: Scope) -> tuple[str, Fraction] | None:
    """The usual quantity that would make the link true in the suspect's place."""
    for name, value in usual_values(scope):
        if not suspect.value < 3 * abs(value) < 9 * suspect.value:
            continue

        def replaced(node: Node, value: Fraction = value) -> Node:
            return Number(node.start, node.end, abs(value)) if node is suspect else node

        try:
            if Written(rewrite(link.tree, replaced), "=", scope.appraiser()).match([Option(true)]):
                return name, value
        except Undecided:
            continue
    return None
