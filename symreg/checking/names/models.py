"""The author's model, read from a model equation or an objective, and the letters that it gives the coefficients."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import product

from symreg.checking.names import vocabulary
from symreg.checking.names.binding import Binder
from symreg.checking.names.calls import losses
from symreg.checking.names.lettering import letter_of
from symreg.checking.scope import Scope
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import STRENGTH, Column, Model, Penalty, Ref, Term, coefficient, in_order, statistic
from symreg.checking.values.trees import (
    collect,
    column,
    factors_of,
    free_columns,
    ref,
    residual,
    squared,
    terms_of,
    total,
)
from symreg.checking.values.world import Probe, agree
from symreg.reading.marks import BAR, HAT
from symreg.reading.statements import Statement
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone, rewrite

Letters = dict[Term, Name]


def variable(node: Node) -> str | None:
    return node.name if isinstance(node, Column) and node.row is None else None


def derived_column(tree: Node, scope: Scope, name: str = "") -> str:
    """The name of the column that a formula over the rows defines, such as ln y; an earlier one if it is the same."""
    probe = Probe(scope.world)
    for known, other in scope.world.derived.items():
        try:
            if agree(other, tree, probe):
                return known
        except Undecided:
            continue
    inner = arguments(tree, "ln", "log10")[0]
    name = f"{tree.op} {inner.name}" if isinstance(tree, Apply) and isinstance(inner := bare(inner), Column) else name
    scope.world.derived[name] = tree
    return name


def with_log_columns(tree: Node, scope: Scope) -> Node:
    def named(node: Node) -> Node:
        if isinstance(node, Apply) and node.op in ("ln", "log10") and variable(bare(node.args[0])):
            return Column(node.start, node.end, derived_column(node, scope))
        return node

    return rewrite(tree, named)


def response_of(head: Node, scope: Scope) -> str | None:
    """The column that the left side of a model equation stands for."""
    head = bare(head)
    name = bare(arguments(head, "beside")[0])
    binder = Binder(scope)
    if isinstance(name, Name):
        if name is not head and name.base in ("logit", "ln", "log"):
            return "y"
        own = scope.names.get(name.base)
        tested = name.text in ("z", "p") and any(key.kind == "std_error" for key in scope.claimed)
        if tested or "." in name.subscript or (name is head and name.base == "h" and name.subscript[:1].isdigit()):
            return None
        if name.subscript and name.text in scope.names and not isinstance(scope.names[name.text], Column):
            return None
        if isinstance(own, Column):
            return own.name
        called = (
            name is not head and (binder.predicts(name) or name.base in "yY") and len(arguments(head, "beside")) == 2
        )
        if (
            name is head
            and (known := binder.column_named(name.base))
            and (not name.subscript[:1].isdigit() or known == "y")
        ):
            return known
        wordy = re.fullmatch(vocabulary.PREDICTION_NAMES, name.base) or (len(name.base) > 2 and name.accent == HAT)
        if called or (
            name is head
            and (
                wordy
                or name.base in ("μ", "h")
                or (scope.page.logistic and name.base in ("z", "η", "logit", "p", "P", "π"))
            )
        ):
            return "y"
        return None
    if scope.page.logistic and is_op(head, "ln", "log") and any(is_op(node, "div", "frac") for node in head.walk()):
        return "y"
    binder.letters = False
    return variable(with_log_columns(binder.bind(head), scope))


def unlettered(tree: Node, scope: Scope) -> Node:
    """Bound as far as the columns, with every other name left as it is."""
    binder = Binder(replace(scope, names={k: v for k, v in scope.names.items() if isinstance(v, Column)}))
    binder.letters = False
    return with_log_columns(binder.bind(tree), scope)


def read_model(statement: Statement, scope: Scope) -> bool:
    """Adopt the model if the statement is a model equation, or holds a sum of squared residuals in new letters."""
    if (
        not any(isinstance(node, Name) for tree in statement.trees[len(statement.links) > 1 :] for node in tree.walk())
        and scope.letters
    ):
        return False
    if len(statement.links) > 1 and all(link.relation in ("", "=", "≈") for link in statement.links):
        response = next(filter(None, (response_of(tree, scope) for tree in statement.trees[:2])), None)
        head = bare(statement.trees[0])
        wordy = isinstance(head, Name) and len(head.base) > 2 and not vocabulary.is_symbol(head.base)
        for tree in statement.trees[1:] if response or wordy else ():
            bound = unlettered(tree, scope)
            if isinstance(head, Name) and head.accent == BAR and not free_columns(bound):
                continue
            inner = bare(bound.args[0]) if isinstance(bound, Apply) and bound.op == "sigmoid" else bound
            if _adopt(response or "y", _letters(inner, scope), scope) or (response == "y" and _curve(bound, scope)):
                if isinstance(head, Name) and head.text == "h" and not {"y", "Y"} & scope.page.names:
                    scope.aliases["h"] = "y"  # a height, where there is no y for it to predict
                return True
    for node in (node for tree in statement.trees for node in tree.walk() if is_op(node, "sum") and not scope.letters):
        for square in (
            part for part in node.walk() if isinstance(part, Apply) and part.op == "pow" and lone(part.args[1]) == 2
        ):
            terms = terms_of(unlettered(square.args[0], scope))
            observed = [(sign, term) for sign, term in terms if variable(term) == "y"]
            if (
                len(observed) == 1
                and len(terms) > 1
                and all(s != observed[0][0] for s, t in terms if t is not observed[0][1])
            ):
                rest = [term for _, term in terms if term is not observed[0][1]]
                _adopt("y", _letters(rest[0] if len(rest) == 1 else apply("add", *rest), scope), scope)
    return False


def _letters(tree: Node, scope: Scope) -> Letters | None:
    """The letter that multiplies each term, if that is all the tree is."""
    terms = terms_of(tree)
    words = [
        f
        for _, term in terms
        for f in factors_of(term)[1:]
        if isinstance(f, Name) and (len(f.base) > 2 or f.base == "t")
    ]
    if words and not free_columns(tree):  # predictors that go by their own names
        known = [name for name in scope.world.columns if name[0] == "x"]
        names = list(dict.fromkeys(word.base if len(word.base) == 1 else word.base.lower() for word in words))
        columns = ["x"] if len(names) == 1 else [f"x{j}" for j in range(1, len(names) + 1)]
        if (known and known != columns) or not all(isinstance(factors_of(term)[0], Name) for _, term in terms):
            return None
        scope.aliases.update(zip(names, columns, strict=True))
        tree = rewrite(
            tree,
            lambda n: (
                column(scope.aliases[n.base if len(n.base) == 1 else n.base.lower()])
                if n in words and isinstance(n, Name)
                else n
            ),
        )
        terms = terms_of(tree)
    terms = [(sign, rewrite(term, lambda node: _centred_column(node, scope))) for sign, term in terms]
    kept = [term for _, term in terms if not (isinstance(term, Name) and term.base in "eεuU" and len(terms) > 1)]
    if not kept or any(sign < 0 for sign, _ in terms):
        return None
    found = collect(kept[0] if len(kept) == 1 else apply("add", *kept), variable)
    if (
        not found
        or list(found) == [()]
        or (() not in found and any(name.endswith("mean)") for term in found for name in term))
    ):
        return None
    letters = {term: bare(part) for term, part in found.items()}
    if () in letters and is_op(letters[()], "ln", "log10"):  # ln y = ln a + bx
        return None
    if not all(
        isinstance(name, Name)
        and len(name.base) < 12
        and name.accent != BAR
        and not name.subscript.startswith(("x", "y"))
        for name in letters.values()
    ):
        return None
    return {term: name for term, name in letters.items() if isinstance(name, Name)}


def _centred_column(node: Node, scope: Scope) -> Node:
    """The (x − x̄) of a centred model is a column of its own."""
    parts = terms_of(node) if is_op(node, "group") else []
    if (
        [sign for sign, _ in parts] == [1, -1]
        and variable(parts[0][1])
        and getattr(parts[1][1], "key", None) == statistic("mean", variable(parts[0][1]) or "")
    ):
        return column(derived_column(bare(node), scope, f"({variable(parts[0][1])} − mean)"))
    return node


def _adopt(response: str, letters: Letters | None, scope: Scope) -> bool:
    if (
        not letters
        or any(response in term for term in letters)
        or len({letter_of(n) for n in letters.values()}) < len(letters)
    ):
        return False
    if list(letters) == [("x",)] and not scope.world.size and scope.page.says(r"X(?:'|ᵀ|\^\{?(?:T|\\top)) ?[*·]? ?X"):
        return True  # y = Xb is the matrix model
    model = Model(
        response, in_order(letters), logistic=scope.page.logistic, weights="w" if "w" in scope.world.columns else ""
    )
    known = {*scope.world.columns, *scope.world.derived}
    if model.predictors == ("x1",) and "x1" not in known:
        scope.names["x_1"] = scope.names["X_1"] = column("x")
        letters = {("x",) * len(term): name for term, name in letters.items()}
        model = model._replace(terms=in_order(letters))
    if scope.world.size and not known >= {response, *model.predictors}:
        return True  # a model in general, which this page's data does not use
    scope.adopt(scope.model if scope.model._replace(penalty=None) == model else model)
    for term, name in letters.items():
        scope.letters[letter_of(name)] = model, term
        scope.names.pop(name.text, None)
    scope.order = scope.order if scope.data and scope.data.terms else tuple(letters)
    return True


def _curve(tree: Node, scope: Scope) -> bool:
    """y = a·e^(bx), y = a·b^x and y = a·x^b, which are straight lines in the logarithms."""
    factors = factors_of(tree)
    if len(factors) != 2 or not isinstance(scale := factors[0], Name) or not isinstance(power := factors[1], Apply):
        return False
    inner = [*factors_of(power.args[0]), *power.args[1:]] if power.op in ("exp", "pow") else []
    names = [bare(part) for part in inner if isinstance(bare(part), Name)]
    if len(inner) != 2 or len(names) != 1 or not isinstance(rate := names[0], Name):
        return False
    is_power = power.op == "pow" and variable(bare(power.args[0])) is not None
    model = log_model(scope, is_power, "ln")
    intercept, slope = (ref(coefficient(model, term)) for term in model.terms)
    scope.adopt(log_model(scope, is_power, "log10") if scope.page.customs.common_log else model)
    scope.names[scale.text] = apply("exp", intercept)
    scope.names[rate.text] = apply("exp", slope) if power.op == "pow" and not is_power else slope
    for name in (scale, rate):
        scope.letters.pop(letter_of(name), None)
    return True


def log_model(scope: Scope, both: bool, log: str) -> Model:
    y, x = (derived_column(apply(log, column(name)), scope) if name == "y" or both else name for name in "yx")
    return Model(y, ((), (x,)))


def read_penalty(objective: Node, scope: Scope) -> None:
    """Find the penalty in the author's own objective, by what it adds to the squared error at a few coefficients."""
    model, probe = scope.model._replace(penalty=None), Probe(scope.world, free=True)
    sse = total(squared(residual(model)))

    def value(tree: Node, term: Term | None = None, size: int = 0) -> Fraction:
        def fixed(node: Node) -> Node:
            if isinstance(node, Ref) and node.key.kind in ("strength", "estimate"):
                return Number(0, 0, Fraction(1 if node.key == STRENGTH else size * (node.key.at == term)))
            return node

        # A squared norm goes through its root, and comes back inexact.
        return Fraction(probe.evaluate(rewrite(tree, fixed))).limit_denominator(10**12)

    def added(term: Term, size: int) -> Fraction:
        return value(objective, term, size) * ratio - value(sse, term, size)

    try:
        ratio = value(sse) / value(objective)
        l2 = (added(model.terms[-1], 2) - 2 * added(model.terms[-1], 1)) / 2
        l1 = added(model.terms[-1], 1) - l2
        rows = probe.size if ratio.numerator % probe.size == 0 else 1
        penalty = Penalty(l1 / rows, l2 / rows, None, rows > 1, () in model.terms and bool(added((), 1)))
    except (Undecided, ZeroDivisionError, TypeError):
        return
    if scope.page.penalised and (l1 or l2) and min(l1, l2) >= 0 and ratio.denominator < 10:
        scope.penalised = model._replace(penalty=penalty)
        if not any(isinstance(node, Ref) and node.key == STRENGTH for node in objective.walk()):
            scope.strength = Fraction(1)  # the objective has its own numbers
        if not scope.states:
            scope.adopt(model._replace(penalty=penalty._replace(strength=scope.strength)))


def recognised_loss(objective: Node, scope: Scope) -> str:
    """What an objective is, if it is the squared error or a usual multiple of it, with or without a penalty."""
    unpenalised = rewrite(
        objective, lambda n: Number(0, 0, Fraction(0)) if isinstance(n, Ref) and n.key == STRENGTH else n
    )
    unpenalised = rewrite(
        unpenalised,
        lambda n: (
            Ref(0, 0, coefficient(scope.model, n.key.at)) if isinstance(n, Ref) and n.key.kind == "estimate" else n
        ),
    )
    worlds = [Probe(scope.world, free=True)]
    if scope.world.size:  # it may be written out in the data's own numbers
        worlds.append(Probe(scope.world, scope.world.size, free=True))
        worlds[-1].columns = dict(scope.world.columns)
    for world, loss in product(worlds, losses(scope.model, {})):
        try:
            if agree(unpenalised, loss, world):
                return (
                    "the usual loss"
                    if scope.model.logistic
                    else "the squared error"
                    + ", with a penalty" * (STRENGTH in [getattr(n, "key", None) for n in objective.walk()])
                )
        except Undecided:
            continue
    return ""
