"""The checker's trees as SymPy objects for the one prover. They are built node by node; no text is ever parsed."""

from fractions import Fraction
from typing import Any

import sympy

from symreg import algebra
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.keys import Column, Key, Model, Ref, Term, coefficient, routes
from symreg.checking.values.trees import definitions
from symreg.checking.values.world import Probe, World
from symreg.errors import LimitError
from symreg.reading.tree import Apply, Node, Number, bare

_FUNCTIONS = {"sqrt": sympy.sqrt, "ln": sympy.log, "exp": sympy.exp, "abs": sympy.Abs, "group": lambda a: a}
_STRENGTH = sympy.Symbol("lambda")


def prove(a: Node, b: Node, world: World, free: bool, centred: tuple[str, ...], sign: int = 0) -> bool:
    matrices = any(
        isinstance(n, Ref) and n.key.kind in ("design", "gram", "moment", "vector") for t in (a, b) for n in t.walk()
    )
    written_out = any(isinstance(n, Column) for t in (a, b) for n in t.walk())
    translator = _Matrices(world, free) if matrices and not written_out else _Scalars(world, free)
    translator.sign = sign
    try:
        left, right = translator.expression(a), translator.expression(b)
        given = translator.given | {algebra.total(translator.column(name)): 0 for name in centred}
        return any(algebra.prove_equal(*pair, given).outcome == "proved" for pair in translator.sides(left, right))
    except (Undecided, LimitError, TypeError, ValueError, KeyError, AttributeError, IndexError):
        return False


class _Scalars:
    def __init__(self, world: World, free: bool) -> None:
        self.world, self.free = world, free
        self.given: dict[Any, Any] = {}
        self.sign = 0  # of the coefficients, in one case of a lasso
        self._ids: dict[object, int] = {}

    def sides(self, left: Any, right: Any) -> list[tuple[Any, Any]]:
        return [(left, right)]

    def _id(self, thing: object) -> int:
        return self._ids.setdefault(thing, len(self._ids))

    def column(self, name: str) -> Any:
        if name in self.world.derived:
            return self.expression(self.world.derived[name])
        return algebra.i if name == "i" else algebra.column(f"c{self._id(name)}")[algebra.i]

    def term(self, term: Term) -> Any:
        return sympy.Mul(*map(self.column, term))

    def expression(self, tree: Node) -> Any:
        if isinstance(tree, Number):
            return sympy.Rational(tree.value.numerator, tree.value.denominator)
        if isinstance(tree, Column) and tree.row is None:
            return self.column(tree.name)
        if isinstance(tree, Ref):
            fixed = tree.fixed if tree.key.kind != "estimate" else None
            return self.quantity(tree.key) if fixed is None else sympy.Rational(fixed.numerator, fixed.denominator)
        if not isinstance(tree, Apply):
            raise Undecided
        if tree.op == "derivative":
            return self.derivative(*tree.args)
        if tree.op == "entry":
            return self.expression(tree.args[0])[int(tree.detail)]
        return self.operation(tree, [self.expression(argument) for argument in tree.args])

    def derivative(self, function: Node, variable: Node) -> Any:
        return sympy.Derivative(self.expression(function), self.expression(variable))

    def operation(self, tree: Apply, parts: list[Any]) -> Any:
        match tree.op:
            case "add":
                return sum(parts[1:], parts[0])
            case "neg":
                return -parts[0]
            case "mul" | "beside":
                return sympy.prod(parts)
            case "div" | "frac":
                return parts[0] / parts[1]
            case "pow":
                return parts[0] ** parts[1]
            case "sum":
                return algebra.total(parts[0])
            case "abs" if self.sign and isinstance(inner := bare(tree.args[0]), Ref) and inner.key.kind == "estimate":
                return self.sign * parts[0]
            case "sign" if self.sign and isinstance(inner := bare(tree.args[0]), Ref) and inner.key.kind == "estimate":
                return sympy.Integer(self.sign)
            case "sigmoid":
                return 1 / (1 + sympy.exp(-parts[0]))
            case "log10":
                return sympy.log(parts[0]) / sympy.log(10)
            case "matrix":
                return sympy.ImmutableMatrix(len(parts) // int(tree.detail), int(tree.detail), parts)
        return _FUNCTIONS[tree.op](*parts)

    def half_slope_of_penalty(self, model: Model, estimate: Any) -> Any:
        assert model.penalty
        stated = model.penalty.strength
        strength = _STRENGTH if stated is None else sympy.Rational(stated.numerator, stated.denominator)
        if model.penalty.l1 and not self.sign:
            raise Undecided
        l1, l2 = (sympy.Rational(*Fraction(part).as_integer_ratio()) for part in model.penalty[:2])
        slope = l2 * estimate + l1 * self.sign / 2 if l1 else l2 * estimate
        return strength * slope * (algebra.n if model.penalty.per_row else 1)

    def quantity(self, key: Key, within: frozenset[Key] = frozenset()) -> Any:
        model = key.model
        match key.kind:
            case "n":
                return algebra.n
            case "strength":
                return _STRENGTH
            case "p" if model:
                return sympy.Integer(sum(map(bool, model.terms)))
            case "sum":
                return algebra.total(self.term(key.at))
            case "gram":
                return sympy.ImmutableMatrix([[algebra.total(self.term(a + b)) for b in key.at] for a in key.at])
            case "moment" if model:
                return sympy.ImmutableMatrix([algebra.total(self.term((*a, model.response))) for a in key.at])
            case "estimate" if model and (self.free or not model.is_line):
                return self.estimate(model, key.at)
        if key.kind in ("sse", "ssr") and model and not model.is_line:
            return self.expression(next(definitions(key, Probe(self.world))))
        for form, inputs in routes(key, self.world.main):
            if not form.rearranged and not within & set(inputs):
                try:
                    return form.function(*(self.quantity(each, within | {key}) for each in inputs))
                except Undecided:
                    continue
        raise Undecided

    def estimate(self, model: Model, term: Term) -> Any:
        """A symbol, which the normal equations tie down unless the coefficients are free."""
        symbols = {each: sympy.Symbol(f"b{self._id(coefficient(model, each))}") for each in model.terms}
        if not self.free:
            weight = self.column(model.weights) if model.weights else 1
            for own in model.terms:
                fitted = sum(b * algebra.total(weight * self.term(own + other)) for other, b in symbols.items())
                if model.penalty and (own or model.penalty.on_intercept):
                    fitted += self.half_slope_of_penalty(model, symbols[own])
                self.given[algebra.total(weight * self.term((*own, model.response)))] = fitted
        return symbols[term]


class _Matrices(_Scalars):
    """X, y and β as matrices of any size."""

    def __init__(self, world: World, free: bool) -> None:
        super().__init__(world, free)
        self.p = sympy.Symbol("p", integer=True, positive=True)
        self.X, self.y = sympy.MatrixSymbol("X", algebra.n, self.p), sympy.MatrixSymbol("y", algebra.n, 1)
        self.beta = sympy.MatrixSymbol("beta", self.p, 1)

    def sides(self, left: Any, right: Any) -> list[tuple[Any, Any]]:
        """0 stands for a zero vector, and a gradient may be a row or a column."""
        if left == 0 or right == 0:
            other = right if left == 0 else left
            return [(other, sympy.ZeroMatrix(*other.shape) if hasattr(other, "shape") else 0)]
        flipped = hasattr(right, "shape") and right.shape[0] == 1 and right.shape[1] != 1
        return [(left, right.T if flipped and getattr(left, "shape", ()) != right.shape else right)]

    def expression(self, tree: Node) -> Any:
        if (
            isinstance(tree, Apply)
            and tree.op == "matrix"
            and isinstance(first := tree.args[0], Ref)
            and first.key.model
        ):
            model = first.key.model
            ridge = (
                self.half_slope_of_penalty(model, sympy.Identity(self.p))
                if model.penalty
                else sympy.ZeroMatrix(self.p, self.p)
            )
            return self.beta if self.free else (self.X.T * self.X + ridge).I * self.X.T * self.y
        return super().expression(tree)

    def quantity(self, key: Key, within: frozenset[Key] = frozenset()) -> Any:
        X, y = self.X, self.y
        known = {"design": X, "vector": y, "gram": X.T * X, "moment": X.T * y, "identity": sympy.Identity(self.p)}
        if key.kind == "sse" and not self.free:
            return y.T * y - y.T * X * (X.T * X).I * X.T * y
        return known[key.kind] if key.kind in known else super().quantity(key, within)

    def operation(self, tree: Apply, parts: list[Any]) -> Any:
        if tree.op == "transpose":
            return getattr(parts[0], "T", parts[0])
        if tree.op == "inv":
            return parts[0].I
        if tree.op == "norm":
            return sympy.Function("norm")(parts[0])
        if tree.op == "pow" and parts[1] == 2 and isinstance(parts[0], sympy.Function("norm")):
            return parts[0].args[0].T * parts[0].args[0]
        return super().operation(tree, parts)
