"""Names of the data: a column, its mean, its fitted values, and the matrices made of columns."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symreg.checking.names import senses, vocabulary
from symreg.checking.values.keys import Column, Key, Model, Ref, statistic
from symreg.checking.values.trees import (
    column,
    deviation,
    exact,
    fitted,
    linear_part,
    minus,
    ref,
    times,
    vector,
)
from symreg.reading.marks import BAR, HAT
from symreg.reading.tree import Apply, Name, Node, apply, arguments, is_op, rewrite

if TYPE_CHECKING:
    from symreg.checking.names.binding import Binder


ROW_INDEX = ("", "i", "j", "k", "n", "t")


def bind_column(binder: "Binder", name: Name, in_sum: bool) -> Node | None:
    """A column, its mean, its fitted values, or one of its values."""
    scope, model = binder.scope, binder.scope.model
    index = re.sub(r"^[ij],?(?=\d)|(?<=\d),?[ij]$", "", name.subscript)
    if re.fullmatch(vocabulary.PREDICTION_NAMES, name.text) or re.fullmatch(vocabulary.PREDICTION_NAMES, name.base):
        return binder.at_row(fitted(model, column, binder.state()), name)
    if re.fullmatch(vocabulary.OBSERVED_NAMES, name.text):
        return column(model.response)
    tested = not binder.inside and name.text in ("z", "p") and any(key.kind == "std_error" for key in scope.claimed)
    if (
        model.logistic
        and not tested
        and name.base in "zpPπhη"
        and len(name.base) == 1
        and (index in ROW_INDEX or index.isdigit())
    ):
        part = linear_part if name.base in "zη" else fitted
        if index == "0" and scope.points:
            return part(model, lambda own: senses.substitute(column(own), scope.points[-1], scope), binder.state())
        return binder.at_row(part(model, column, binder.state()), name)
    own = binder.column_named(name.text if len(name.base) > 1 and binder.column_named(name.text) else name.base)
    if own is None or (
        len(name.base) == 1
        and name.base not in "xyXY"
        and not in_sum
        and name.base not in scope.world.derived
        and name.subscript not in ROW_INDEX
    ):
        return fitted(model, column, binder.state()) if name.base == "μ" and (name.accent or "|" in index) else None
    numbered = (
        not scope.world.size and index != "0" and {"x_1", "X_1", "x_1i", "X_1i", "x_i1", "X_i1"} & scope.page.names
    )
    several = {"x_2", "X_2", "x_2i", "X_2i", "x_i2", "X_i2"} & scope.page.names and not (in_sum and scope.letters)
    if (
        own == "x"
        and index.isdigit()
        and (f"x{index}" in (*scope.world.columns, *model.predictors) or (numbered and (several or not binder.letters)))
    ):
        own, index = f"x{index}", ""
    if name.accent == BAR and model.weights:
        return binder.one_of("weighted", [senses.weighted_mean(own, model), ref(statistic("mean", own))])
    if name.accent == BAR:
        return ref(statistic("mean", own))
    if name.accent == HAT:
        models = [m for m in (model, *reversed(scope.models)) if m.response == own or own == "y"]
        return binder.at_row(fitted(models[0], column, binder.state()), name) if models else None
    if name.flat and index in ("2", "3", "4") and not {"x_1", "X_1", "y_1", "Y_1"} & scope.page.names:
        return apply("pow", _in_sum(binder, own, name, in_sum), exact(int(index)))
    if index in (*ROW_INDEX, "value", "values") or len(name.base) > 1:
        return _in_sum(binder, own, name, in_sum)
    if index.isdigit() and 0 < int(index) <= scope.world.size and "x" in scope.world.columns:
        return column(own, int(index) - 1)
    if own != model.response and index in ("0", "p", "h", "new", "*", "o", "f"):
        at = scope.points[-1] if scope.points else {}
        defined = scope.world.derived.get(own, column(own))
        return rewrite(
            defined, lambda n: ref(Key("point", None, n.name), at.get(n.name)) if isinstance(n, Column) else n
        )
    return None


def _in_sum(binder: "Binder", own: str, name: Name, in_sum: bool) -> Node:
    return (
        deviation(own)
        if in_sum
        and binder.scope.page.customs.deviations
        and name.base in "xy"
        and (name.base == "x" or "Y" in binder.scope.page.names)
        else column(own)
    )


def has_rows_of_x(summand: Node, side: Node) -> bool:
    """Among matrices, x is a vector in Σxᵢxᵢᵀ, in Xᵀy = Σxᵢyᵢ, and in wᵀxᵢ unless an intercept is added to that."""
    inside, everywhere = (sorted(n.base for n in tree.walk() if isinstance(n, Name)) for tree in (summand, side))
    alone = inside == [letter for letter in everywhere if letter not in "nNm"] == ["x", "y"]
    turned = any(is_op(n, "transpose") and isinstance(arguments(n, "transpose")[0], Name) for n in summand.walk())
    return alone or (turned and "x" in inside and sum(letter in "βθwbac" for letter in inside) < 2)


def bind_matrix(binder: "Binder", name: Name) -> Node | None:
    model = binder.scope.model
    qualified = not re.search(r"^\d|^[ijk]$", name.subscript)
    if name.text == "I" or (name.base == "I" and name.subscript):
        return ref(Key("identity"))
    a_is_x = name.text == "A" and (binder.scope.order or binder.scope.page.says(r"A\W{0,4}(?:T|top|ᵀ)\W{0,3}A"))
    if name.text in ("X", "Φ") or (a_is_x and "X" not in binder.scope.page.names):
        return ref(Key("design", model, binder.terms()))
    least_squares = "X" not in binder.scope.page.names and "A" in binder.scope.page.names
    if name.text in ("y", "Y") or (name.text == "b" and least_squares):
        return ref(Key("vector", None, model.response))
    unknowns = name.base in "βθwbBa" or (name.base == "x" and least_squares)
    taken = name.base in binder.scope.letters and name.base in "abB"
    # The letter a is a constant vector, unless X multiplies it.
    taken |= name.text == "a" and not binder.scope.page.says(r"X\}? ?(?:\\\w+[{ ])?a\b")
    if qualified and unknowns and len(name.base) == 1 and not taken:
        return binder.coefficients(name)
    if (
        name.base == "x"
        and name.subscript in ("0", "h", "new")
        and binder.scope.points
        and set(binder.scope.points[-1]) >= set(model.predictors)
    ):
        return vector(
            [
                senses.substitute(times(*map(column, term)), binder.scope.points[-1], binder.scope)
                for term in binder.terms()
            ]
        )
    design = ref(Key("design", model, binder.terms()))
    if name.base in "yY" and name.accent == HAT and not name.subscript:
        return apply("mul", design, binder.coefficients(name))
    if name.base in ("e", "ε", "r") and not name.subscript:
        return minus(ref(Key("vector", None, model.response)), apply("mul", design, binder.coefficients(name)))
    return None


def of_the_cross_products(binder: "Binder", name: Name) -> Node:
    """The determinant of XᵀX, a cofactor, a minor, or an entry of the inverse."""
    gram, size = ref(Key("gram", binder.scope.model, binder.terms())), len(binder.terms())
    if not name.subscript and name.text != "det" and (binder.defining or binder.matrices):
        return name
    binder.unsure = True
    if not name.subscript:
        last = [ref(Key("own", None, "matrix"), matrix) for matrix in binder.scope.squares[-1:]]
        return apply("det", binder.one_of("matrix", [*last, gram]))
    j, k = (int(digit) for digit in name.subscript)
    if (
        j == k < size
        and (name.base == "c" or not j)
        and ("c_00" in binder.scope.page.names or binder.pick("from 0", 2))
    ):
        return ref(Key("inverse_diagonal", binder.scope.model, binder.terms()[j]))
    cofactor = apply("entry", apply("adj", gram), detail=str((j - 1) * size + k - 1))
    inverse = [
        apply("entry", apply("inv", gram), detail=str(at))
        for at in ((j - 1) * size + k - 1, j * size + k)
        if at < size * size
    ]
    return (
        binder.one_of(name.text, [cofactor, *inverse, apply("neg", cofactor)])
        if 0 < min(j, k) <= max(j, k) <= size
        else name
    )


def cross_products(tree: Apply, model: Model) -> Node:
    """XᵀX and Xᵀy as quantities of their own, since a page may give them without X."""
    factors: list[Node] = []
    for factor in tree.args:
        left = (
            factors[-1].args[0]
            if factors and isinstance(factors[-1], Apply) and factors[-1].op == "transpose"
            else None
        )
        if (
            isinstance(left, Ref)
            and isinstance(factor, Ref)
            and left.key.kind == "design"
            and factor.key.kind in ("design", "vector")
        ):
            key = Key("gram" if factor.key.kind == "design" else "moment", model._replace(penalty=None), left.key.at)
            factor = Ref(factors.pop().start, factor.end, key)
        factors.append(factor)
    return factors[0] if len(factors) == 1 else replace(tree, args=tuple(factors))
