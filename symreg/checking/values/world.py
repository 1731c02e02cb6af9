"""True values: of the page's data, of the values it gives, or of made-up data on which a formula can be tried."""

import random
from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod
from typing import Any

from symreg import limits
from symreg.checking.values.arithmetic import (
    Identity,
    Inexact,
    Matrix,
    Undecided,
    Value,
    operate,
    same,
    settled,
    signature,
)
from symreg.checking.values.keys import (
    STRENGTH,
    Column,
    Key,
    Model,
    N,
    Ref,
    Term,
    coefficient,
    home,
    label,
    routes,
    statistic,
    term_label,
)
from symreg.errors import InputError
from symreg.fitting import solvers
from symreg.formulas.catalogue import CATALOGUE
from symreg.formulas.quantity import Form, plan
from symreg.reading.tree import Apply, Name, Node, Number

Columns = Mapping[str, tuple[Fraction, ...]]
_STEP = Fraction(1, 10**20)
_ZERO = Fraction(0)
_ARRAYS = ("design", "vector", "gram", "moment", "inverse", "solution", "identity")


def call(form: Form, *inputs: Fraction) -> Fraction:
    for name, value in zip(form.inputs, inputs, strict=True):
        if name.startswith("df_") and (value >= limits.DEGREES_OF_FREEDOM or value.denominator > 1):
            raise Undecided("no table has these degrees of freedom")
    try:
        return settled(form.function(*map(Fraction, inputs)), *inputs)
    except (ArithmeticError, ValueError, TypeError) as error:
        raise Undecided("its formula is undefined for these values") from error


class World:
    """`derived` holds the author's own columns, such as Y = ln y; `givens` the values stated without data."""

    def __init__(self, columns: Columns, main: Model, derived: dict[str, Node]) -> None:
        self.columns, self.main, self.derived = dict(columns), main, derived
        self.size = len(next(iter(columns.values()))) if columns else 0
        self.givens: dict[Key, Value] = {}
        self.shift: dict[Key, Fraction] = {}
        self._values: dict[Key, Value] = {}
        self._sums: dict[Node, Value] = {}

    def give(self, key: Key, value: Value) -> None:
        if key.kind in _ARRAYS and len(self.main.terms) > 1 and not isinstance(value, Matrix):
            raise Undecided(f"{label(key)} is not a single number")
        self.reset({**self.givens, key: value})

    def reset(self, givens: dict[Key, Value]) -> None:
        self.givens = givens
        self._values.clear()
        self._sums.clear()

    def column(self, name: str) -> tuple[Fraction, ...]:
        if name not in self.columns:
            if not self.size or (name not in self.derived and name != "i"):
                raise Undecided(f"the values of {name} are not on the page")
            rows = range(self.size)
            self.columns[name] = tuple(
                self.evaluate(self.derived[name], k) if name != "i" else Fraction(k + 1) for k in rows
            )
        return self.columns[name]

    def knows(self, tree: Node) -> bool:
        try:
            self.evaluate(tree)
        except Undecided:
            return False
        return True

    def evaluate(self, tree: Node, row: int | None = None) -> Value:
        if isinstance(tree, Number):
            return tree.value
        if isinstance(tree, Ref):
            value = self.ref(tree)
            return value + self.shift[tree.key] if self.shift and tree.key in self.shift else value
        if isinstance(tree, Column):
            row = row if tree.row is None else tree.row
            if row is None or (self.size and row >= self.size):
                raise Undecided(f"it does not say which value of {tree.name} it means")
            return self.column(tree.name)[row]
        if not isinstance(tree, Apply):
            raise Undecided(f"{tree.text if isinstance(tree, Name) else 'a symbol'} is not defined")
        if tree.op == "sum":
            if self.shift or tree not in self._sums:
                total = self.total(tree)
                return total if self.shift else self._sums.setdefault(tree, total)
            return self._sums[tree]
        if tree.op == "derivative":
            return self.derivative(tree.args[0], tree.args[1], row)
        if tree.op in ("unread", "ellipsis"):
            raise Undecided(tree.detail or "some of its terms are left out")
        return operate(tree.op, [self.evaluate(argument, row) for argument in tree.args], tree.detail)

    def ref(self, tree: Ref) -> Value:
        return self.value(tree.key) if tree.fixed is None else tree.fixed

    def total(self, tree: Apply) -> Value:
        if self.size:
            return operate("add", [self.evaluate(tree.args[0], row) for row in range(self.size)])
        return self.value(identify(tree, self))

    def derivative(self, function: Node, variable: Node, row: int | None) -> Value:
        """A central difference, which is exact for a quadratic and good to forty digits for anything else."""
        if isinstance(variable, Apply) and variable.op == "matrix":
            return operate("matrix", [self.derivative(function, each, row) for each in variable.args], "1")
        if not isinstance(variable, Ref):
            raise Undecided("it is not clear what the derivative is taken in")
        outer, ends = self.shift, []
        try:
            for step in (_STEP, -_STEP):
                self.shift = {**outer, variable.key: outer.get(variable.key, _ZERO) + step}
                ends.append(self.evaluate(function, row))
        finally:
            self.shift = outer
        slope = operate("div", [operate("add", [ends[0], operate("neg", ends[1:])]), 2 * _STEP])
        return Inexact(slope) if isinstance(slope, Fraction) and slope.denominator > 10**30 else slope

    def value(self, key: Key) -> Value:
        if key in self.givens:
            return self.givens[key]
        if key not in self._values:
            self._values[key] = Undecided(f"{label(key)} cannot be worked out from what the page gives")
            try:
                self._values[key] = self._compute(key)
            except Undecided as failure:
                self._values[key] = failure
        if isinstance(value := self._values[key], Undecided):
            raise Undecided(str(value))
        return value

    def is_implied(self, key: Key) -> bool:
        """Whether a value follows from the givens by the usual forward formulas, so that stating it is a claim."""
        model, keys = home(key, self.main)
        forward = plan(CATALOGUE, self._known(keys), model.is_line, rearranged=False)
        return key in self.givens or any(keys.get(name) == key for name in forward)

    def _known(self, keys: dict[str, Key]) -> frozenset[str]:
        direct = ["p", "x0", *(("n", "sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy") if self.size else ())]
        return frozenset(name for name, key in keys.items() if key in self.givens or name in direct)

    def _compute(self, key: Key) -> Value:
        if (direct := self._direct(key)) is not None:
            return direct
        model, keys = home(key, self.main)
        known = self._known(keys)
        if key.model and not model.is_line:
            solved = ("estimate", "inverse_diagonal", "leverage", "sse", "sst", "df_total", "df_residual")
            known |= {name for name in solved if name in keys and keys[name] != key and self._has(keys[name])}
        forms = plan(CATALOGUE, known, model.is_line)
        for name, form in forms.items():
            if keys.get(name) == key and key not in (inputs := [keys.get(each, key) for each in form.inputs]):
                return call(form, *map(self.value, inputs))
        for form, needed in routes(key, self.main)[:1] if key.kind in ("t", "p_value") else ():
            return call(form, *map(self.value, needed))
        if (
            key.kind in ("estimate", "std_error", "inverse_diagonal", "leverage")
            and (direct := self._solved(key)) is not None
        ):
            return direct
        raise Undecided(f"{label(key)} cannot be worked out from what the page gives")

    def _has(self, key: Key) -> bool:
        try:
            return key in self.givens or self._direct(key) is not None
        except Undecided:
            return False

    def _direct(self, key: Key) -> Value:
        """What comes from the data or the solved normal equations, and not from a form in the catalogue."""
        model = key.model
        match key.kind:
            case "n" if self.size:
                return Fraction(self.size)
            case "sum" if self.size:
                return sum(map(prod, zip(*map(self.column, key.at), strict=True)), _ZERO)
            case "identity":
                return Identity(Fraction(1))
            case "vector":
                return Matrix.of((value,) for value in self.column(key.at))
            case "design":
                return Matrix.of(zip(*(self._term(term) for term in key.at), strict=True))
            case "gram" if model:
                return operate("matrix", [self._sum(model, a + b) for a in key.at for b in key.at], str(len(key.at)))
            case "moment" if model:
                return operate("matrix", [self._sum(model, (*a, model.response)) for a in key.at], "1")
            case "p" if model:
                return Fraction(sum(map(bool, model.terms)))
            case "x0":
                return key.at[0]
            case "variance" if model and not model.is_line:
                return self.value(key._replace(kind="std_error")) ** 2
        return self._solved(key) if model and not model.is_line else None

    def _term(self, term: Term) -> list[Fraction]:
        return [
            prod((self.column(name)[row] for name in term), start=Fraction(1))
            for row in range(self.size or len(self.column("x")))
        ]

    def _sum(self, model: Model, columns: Term) -> Fraction:
        total: Fraction = self.value(statistic("sum", *columns, *[model.weights] * bool(model.weights)))
        return total

    def _solved(self, key: Key) -> Value:
        model = key.model
        assert model
        terms, y = model.terms, model.response
        match key.kind:
            case "estimate":
                return self.value(Key("solution", model)).entries[terms.index(key.at)]
            case "solution":
                return Matrix.of((value,) for value in self._solve(model))
            case "inverse" if not (model.penalty or model.logistic):
                return Matrix.of(_rows(operate("inv", [self.value(Key("gram", model, terms))])))
            case "inverse" if model.logistic:
                return Matrix.of(map(settled, row) for row in self._logistic_fit(model).inverse)
            case "std_error" if model.logistic:
                return operate("sqrt", [self.value(key._replace(kind="inverse_diagonal"))])
            case "p_value" if model.logistic:
                return operate("z_tails", [self.value(key._replace(kind="t"))])
            case "inverse_diagonal":
                return self.value(Key("inverse", model)).rows[terms.index(key.at)][terms.index(key.at)]
            case "leverage":
                at = dict(zip(model.predictors, key.at, strict=False))
                row = Matrix.of([[prod((at[name] for name in term), start=Fraction(1)) for term in terms]])
                return operate("mul", [row, self.value(Key("inverse", model)), operate("transpose", [row])])
            case "sse" if not model.logistic:
                b = [self.value(coefficient(model, term)) for term in terms]
                fitted = sum(
                    b[j] * b[k] * self._sum(model, s + t) for j, s in enumerate(terms) for k, t in enumerate(terms)
                )
                return (
                    self._sum(model, (y, y))
                    + fitted
                    - 2 * sum(b[j] * self._sum(model, (*s, y)) for j, s in enumerate(terms))
                )
            case "sst":
                return self._sum(model, (y, y)) - (
                    self._sum(model, (y,)) ** 2 / self._sum(model, ()) if () in terms else 0
                )
            case "df_total" | "df_residual" if () not in terms:
                return self.value(N) - len(terms) * (key.kind == "df_residual")
        return None

    def _solve(self, model: Model) -> list[Fraction]:
        if model.logistic:
            return [settled(estimate) for estimate in self._logistic_fit(model).estimates]
        gram = _rows(self.value(Key("gram", model, model.terms)))
        moment = [row[0] for row in _rows(self.value(Key("moment", model, model.terms)))]
        solution = None
        if penalty := model.penalty:
            scale = self.value(STRENGTH) if penalty.strength is None else penalty.strength
            scale *= self.value(N) if penalty.per_row else 1
            penalised = [bool(term) or penalty.on_intercept for term in model.terms]
            try:
                solution = solvers.elastic_net(gram, moment, penalty.l1 * scale, penalty.l2 * scale, penalised)
            except (ValueError, ArithmeticError) as error:
                raise Undecided("the penalised fit has no single solution") from error
        elif (solution := solvers.solve(gram, moment)) is None:
            raise Undecided("the normal equations have no single solution")
        return [settled(value, *moment) for value in solution]

    def _logistic_fit(self, model: Model) -> Any:
        from symreg.fitting import fit

        if Key("fit", model) in self._values:
            return self._values[Key("fit", model)]
        columns = {term_label(term): self._term(term) for term in model.terms if term}
        try:
            fitted = fit(columns, self.column(model.response), model="logistic", intercept=() in model.terms)
        except InputError as error:
            raise Undecided(str(error)) from error
        return self._values.setdefault(Key("fit", model), fitted)


def _rows(value: Value) -> tuple[tuple[Fraction, ...], ...]:
    return value.rows if isinstance(value, Matrix) else ((value,),)


class Probe(World):
    """Made-up data. `free` leaves the coefficients arbitrary instead of fitted; `centred` names columns with mean 0."""

    def __init__(
        self,
        like: World,
        size: int = 9,
        free: bool = False,
        centred: tuple[str, ...] = (),
        seed: int = 0,
        sign: int = 0,
    ) -> None:
        super().__init__({}, like.main, like.derived)
        self.sign = sign  # of every slope, where a formula is for one case of a lasso
        self.size, self.free, self.centred, self.seed = size, free, centred, seed

    def draw(self, name: object, count: int) -> list[Fraction]:
        largest = 997 if self.size > 5 else 6
        chance = random.Random(f"{name} {self.seed}")
        return [Fraction(chance.randint(1, largest)) for _ in range(count)]

    def column(self, name: str) -> tuple[Fraction, ...]:
        if name not in self.columns and name not in self.derived and name != "i":
            values = self.draw(name, self.size)
            if self.sign and name == self.main.response:
                values = [
                    v + 9 * self.sign * sum(self.column(x)[k] for x in self.main.predictors)
                    for k, v in enumerate(values)
                ]
            mean = sum(values, Fraction(0)) / self.size if name in self.centred else Fraction(0)
            self.columns[name] = tuple(value - mean for value in values)
        return super().column(name)

    def ref(self, tree: Ref) -> Value:
        return self.value(tree.key) if tree.key.kind == "estimate" else super().ref(tree)

    def _compute(self, key: Key) -> Value:
        if key.kind in ("strength", "point") or (key.kind == "estimate" and self.free):
            small = key.model is not None and key.model.logistic  # keeps the sigmoid away from 0 and 1
            return self.draw(key.at, 1)[0] * (self.sign or 1 if key.at else 1) / (10**6 if small else 1)
        return super()._compute(key)


_SHAPES: dict[tuple[object, ...], dict[object, Key]] = {}


def identify(tree: Node, world: World) -> Key:
    """The quantity that a formula is, found by its value on made-up data; a key of its own if it is none of them."""
    if isinstance(tree, Ref):
        return tree.key
    probe = Probe(world)
    value = probe.evaluate(tree)
    names = sorted(
        {*world.main.predictors, world.main.response, *(n.name for n in tree.walk() if isinstance(n, Column))}
    )
    known = None if world.derived else _SHAPES.get((world.main, *names))
    if known is None:
        keys = [
            N,
            *(
                statistic("sum", *c)
                for k in range(1, 7 - min(len(names), 4))
                for c in combinations_with_replacement(names, k)
            ),
        ]
        keys += [statistic("scatter", *pair) for pair in combinations_with_replacement(names, 2)]
        keys += [statistic("mean", name) for name in names] + [Key(kind, world.main) for kind in ("sse", "ssr")]
        known = {signature(probe.value(key)): key for key in reversed(keys) if probe.knows(Ref(0, 0, key))}
        if not world.derived:
            _SHAPES[world.main, *names] = known
    return known.get(signature(value), Key("this sum", None, signature(value)))


def agree(a: Node, b: Node, world: World, row: int | None = 0) -> bool:
    left, right = world.evaluate(a, row), world.evaluate(b, row)
    if isinstance(left, Matrix) != isinstance(right, Matrix):  # 0 stands for a zero vector
        matrix, scalar = (left, right) if isinstance(left, Matrix) else (right, left)
        return scalar == 0 and all(same(entry, _ZERO) for entry in matrix.entries)
    return same(left, right)
