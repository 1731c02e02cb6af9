"""From a SymPy expression to its normal form: a rational function of n, the symbols and the power sums."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr, MatrixSymbol, Symbol, Transpose
from sympy.core.function import AppliedUndef

from symreg import limits
from symreg.algebra import calculus, entries, sums
from symreg.algebra.entries import Entries
from symreg.algebra.expectation import expectation, matrix_expectation
from symreg.algebra.expressions import to_sympy
from symreg.algebra.facts import Facts, name_of
from symreg.algebra.field import Atom, Field, Ratio, Undecidable, too_large
from symreg.algebra.functions import Functions
from symreg.algebra.symbols import Covariance, Expectation, PowerSum, Variance, epsilon, i, n, new_epsilon, sigma
from symreg.algebra.words import Matrix, Words

Value = Ratio | Matrix | Entries


class Normaliser:
    """Turns expressions into values that are equal when the expressions are, under some facts."""

    def __init__(self, facts: Facts, room: int) -> None:
        self.field = Field(room)
        self.functions = Functions(self.field)
        self.words = Words(self.field, self.scalar)
        self.divisors: list[Ratio] = []
        self.methods: set[str] = set()
        self.definitions = {name_of(left): (left, right) for left, right in facts.definitions}
        self._bindings: dict[Expr, Value] = {}
        self._values: dict[Expr, Value] = {}
        self._tied: set[Hashable] = set()  # what the equations tie together cannot be varied in a derivative
        self._written_out = 0  # terms of sums with numeric limits
        self.n = self.scalar(n)
        for left, right in facts.equations:
            self._relate(left, right)
        self.functions.nonnegative.append(self.n - 1)
        for inequalities, strict in (facts.positive, True), (facts.nonnegative, False):
            for value in map(self.scalar, inequalities):
                self.functions.assumed.append((value, strict))
                self.functions.nonnegative.append(value)

    def value(self, expr: Expr) -> Value:
        if expr not in self._values:
            value = self._read(expr)
            if isinstance(value, Matrix) and value.rows == value.columns == 1:
                value = value.terms.get((), self.field.zero)
            elif isinstance(value, list) and len(value) == len(value[0]) == 1:
                value = value[0][0]
            self._values[expr] = value
        return self._values[expr]

    def scalar(self, expr: Expr) -> Ratio:
        if not isinstance(value := self.value(expr), Ratio):
            raise Undecidable("it has a matrix where a number should be")
        return value

    def difference(self, left: Value, right: Value) -> Value:
        return self._add(left, self._multiply(-self.field.one, right))

    def residue(self, left: Value, right: Value) -> list[Ratio]:
        """What is left of left − right, entry by entry or word by word; nothing if the two are equal."""
        parts = self._parts(self.difference(left, right))
        return [rest for part in parts if (rest := sums.merged(self.field, self.field.settle(part)))]

    def _parts(self, value: Value) -> list[Ratio]:
        if isinstance(value, Matrix):
            return list(value.terms.values())
        return [value] if isinstance(value, Ratio) else [entry for row in value for entry in row]

    # Facts

    def _relate(self, left: Expr, right: Expr) -> None:
        subject = self.value(left)
        zero = self.difference(subject, self.value(right))
        self._tied |= self.field.free(*self._parts(zero))
        if isinstance(zero, Matrix):
            self._tied.update(*map(self.words.free, zero.terms))
            self.words.relate(zero)
            self._values.clear()
        else:
            for part in self._parts(zero):
                self._eliminate(part, self.field.lone(subject) if isinstance(subject, Ratio) else None)

    def _eliminate(self, zero: Ratio, subject: Atom | None) -> None:
        """Solve the equation for an atom, and replace that atom from now on."""
        if not (zero := Ratio(self.field.settle(zero).numerator)):
            return
        solutions = self._solutions(zero)
        # Dividing by a number is safe. Dividing by anything else is safe only if that is not a factor of the equation.
        if not (usable := [solution for solution in solutions if solution[2].constant is not None]):
            factors = [factor for factor, _ in zero.factors()[1] if not self.functions.evident(factor, strict=True)]
            if not factors:
                raise Undecidable("the given facts contradict each other")
            usable = self._solutions(factors[0]) if len(factors) == 1 else []  # ab = 0 does not say which is zero

        def preference(solution: tuple[Atom, Ratio, Ratio]) -> tuple[bool, bool, bool, int]:
            atom, safe = solution[0], solution[2].constant is not None
            return safe, atom is subject, atom.kind == ("sum" if safe else "symbol"), atom.position

        if usable:
            atom, constant, slope = max(usable, key=preference)
            self.field.replacements[atom] = -constant / slope

    def _solutions(self, zero: Ratio) -> list[tuple[Atom, Ratio, Ratio]]:
        """Each atom in which the polynomial is linear, with the constant term and the slope."""
        varying = self.field.free(zero) & {i, epsilon}  # what is fixed must not be replaced by what is not
        return [
            (atom, parts[0], parts[1])
            for atom in self.field.atoms_of(zero)
            if atom.kind not in ("sign", "root") and atom.free >= varying
            if len(parts := self.field.coefficients(zero.numerator, atom)) == 2
        ]

    @contextmanager
    def _bound(self, bindings: dict[Expr, Value]) -> Iterator[None]:
        """Read expressions with some symbols standing for other values."""
        outer = self._bindings, self._values
        self._bindings, self._values = self._bindings | bindings, {}
        try:
            yield
        finally:
            self._bindings, self._values = outer

    def _unfold(self, name: Any, arguments: Sequence[Expr] = ()) -> Value:
        left, right = self.definitions[name]
        parameters = left.indices if isinstance(left, sympy.Indexed) else left.args if arguments else ()
        if len(parameters) != len(arguments):
            raise Undecidable(f"{name} is used with another number of arguments than in its definition")
        bindings = {p: self.value(a) for p, a in zip(parameters, arguments, strict=True) if p != a}
        if not bindings:
            return self.value(right)
        with self._bound(bindings):
            return self.value(right)

    # Expressions

    def _read(self, expr: Expr) -> Value:
        field = self.field
        match expr:
            case sympy.Rational():
                return field.number(fmpq(expr.p, expr.q))
            case sympy.Float() if abs(expr._mpf_[2]) < 4 * limits.EXPONENT:
                return self.value(sympy.Rational(str(expr)))
            case PowerSum():
                return self.value(sympy.Sum(expr.summand, (i, 1, n)))
            case Symbol() | MatrixSymbol() if expr in self._bindings:
                return self._bindings[expr]
            case Symbol() | MatrixSymbol() if expr in self.definitions:
                return self._unfold(expr)
            case Symbol():
                return self._symbol(expr)
            case sympy.Indexed() if expr.base in self.definitions:
                return self._unfold(expr.base, expr.indices)
            case sympy.Indexed():
                indices = [self.scalar(index) for index in expr.indices]
                return field.atom("cell", expr.base, *indices, free=field.free(*indices) | {expr.base}).value
            case sympy.Add():
                return reduce(self._add, map(self.value, expr.args))
            case sympy.Mul():
                return reduce(self._multiply, map(self.value, expr.args))
            case sympy.Pow() | sympy.MatPow():
                return self._power(*expr.args)
            case sympy.Sum() | sympy.Product():
                return self._over(expr, expr.limits)
            case sympy.Derivative():
                return reduce(
                    self._derivative, (v for v, k in expr.variable_count for _ in range(k)), self.value(expr.expr)
                )
            case AppliedUndef() if expr.func in self.definitions:
                return self._unfold(expr.func, expr.args)
            case Expectation() | Variance() | Covariance():
                return self._moment(expr)
            case sympy.Piecewise():
                return self.value(next((value for value, condition in expr.args if self._holds(condition)), sympy.nan))
            case sympy.Function():
                return self._function(expr)
            case sympy.UnevaluatedExpr():
                return self.value(expr.args[0])
            case sympy.S.Exp1:
                return self.functions.exp(field.one)
            case sympy.S.Pi:
                return field.atom("symbol", expr).value
        return self._matrix(expr)

    def _symbol(self, symbol: Symbol) -> Ratio:
        return self.field.atom("symbol", symbol, free=[epsilon if symbol == new_epsilon else symbol]).value

    def _holds(self, condition: Any) -> bool:
        if condition is sympy.true:
            return True
        if isinstance(condition, sympy.Gt | sympy.Ge | sympy.Lt | sympy.Le):
            gap, strict = self.scalar(condition.gts) - self.scalar(condition.lts), "=" not in condition.rel_op
            if self.functions.known(gap, strict):
                return True
            if self.functions.known(-gap, not strict):
                return False
        raise Undecidable("the facts do not say which case applies")

    def _function(self, expr: Expr) -> Ratio:
        known = {sympy.exp: self.functions.exp, sympy.log: self.functions.log, sympy.Abs: self.functions.absolute}
        if not all(isinstance(argument, Expr) for argument in expr.args):
            raise Undecidable(f"there is no rule for {type(expr).__name__}")
        arguments = [self.field.settle(self.scalar(argument)) for argument in expr.args]
        if expr.func in known and len(arguments) == 1:
            self.methods.add("signs" if expr.func is sympy.Abs else "logarithms")
            return known[expr.func](*arguments)
        return self.field.atom("function", expr.func, *arguments).value

    def _matrix(self, expr: Expr) -> Value:
        if isinstance(expr, sympy.MatrixBase) and all(expr.shape):
            return [[self.scalar(entry) for entry in row] for row in expr.tolist()]
        if isinstance(expr, sympy.Determinant) and isinstance(written := self.value(expr.arg), list):
            return entries.determinant(written)
        match expr:
            case MatrixSymbol():
                return self.words.symbol(expr)
            case sympy.Identity():
                return self.words.identity(expr.rows)
            case sympy.ZeroMatrix():
                return Matrix(expr.rows, expr.cols, {})
            case Transpose():
                return self._transpose(self.value(expr.arg))
            case sympy.Trace():
                inner = self.value(expr.arg)
                if isinstance(inner, list):
                    return sum((row[k] for k, row in enumerate(inner)), self.field.zero)
                return self.words.trace(inner) if isinstance(inner, Matrix) else inner
        raise Undecidable(f"there is no rule for {type(expr).__name__}")

    def _transpose(self, a: Value) -> Value:
        if isinstance(a, Matrix):
            return self.words.transpose(a)
        return entries.transpose(a) if isinstance(a, list) else a

    def _add(self, a: Value, b: Value) -> Value:
        if isinstance(a, Ratio) and isinstance(b, Ratio):
            return a + b
        if isinstance(a, Matrix) and isinstance(b, Matrix):
            return self.words.add(a, b)
        if isinstance(a, list) and isinstance(b, list) and (len(a), len(a[0])) == (len(b), len(b[0])):
            return [[u + v for u, v in zip(*rows, strict=True)] for rows in zip(a, b, strict=True)]
        if self.field.zero in (a, b):  # 0 also stands for a matrix of zeros
            return b if a == self.field.zero else a
        raise Undecidable("it adds things of different shapes")

    def _multiply(self, a: Value, b: Value) -> Value:
        if isinstance(a, Ratio):
            if isinstance(b, Ratio):
                return a * b
            return self.words.scale(b, a) if isinstance(b, Matrix) else [[a * entry for entry in row] for row in b]
        if isinstance(b, Ratio):
            return self._multiply(b, a)
        if isinstance(a, Matrix) and isinstance(b, Matrix):
            product = self.words.multiply(a, b)
            return product.terms.get((), self.field.zero) if product.rows == product.columns == 1 else product
        if isinstance(a, list) and isinstance(b, list) and len(a[0]) == len(b):
            return entries.product(a, b)
        raise Undecidable("it multiplies things whose shapes do not fit")

    def _power(self, base: Expr, exponent: Expr) -> Value:
        value, power = self.value(base), self.field.settle(self.scalar(exponent))
        constant = power.constant
        if not isinstance(value, Ratio):
            if constant is None or constant.q != 1 or not 0 < abs(constant) <= limits.DEGREE:
                raise Undecidable("there is no rule for this power of a matrix")
            if constant < 0:
                value = self.words.inverse(value) if isinstance(value, Matrix) else entries.inverse(value)
            factors: list[Value] = [value] * int(abs(constant.p))
            return reduce(self._multiply, factors)
        if constant is not None and constant < 0:
            self.divisors.append(value := self.field.settle(value))
        if constant is not None and constant.q == 1:
            return value ** int(constant.p)
        if constant is not None and constant.q == 2:
            self.methods.add("signs")
            return self.functions.root(value) ** int(constant.p)
        whole = all(atom.kind == "symbol" and atom.head.is_integer for atom in self.field.atoms_of(power))
        if whole and constant is None and not self.functions.evident(value, strict=True):  # (−1)ⁿ has no logarithm
            return self.field.atom("function", sympy.Pow, self.field.settle(value), power).value
        self.methods.add("logarithms")
        return self.functions.exp(power * self.functions.log(value))

    def _over(self, expr: Expr, ranges: Sequence[sympy.Tuple]) -> Ratio:
        """A sum or product over the last of the ranges, which is the outermost."""
        if not ranges:
            return self.scalar(expr.function)
        field, (index, *bounds) = self.field, ranges[-1]
        lower, upper = (field.settle(self.scalar(bound)) for bound in bounds)
        others = [part for name, value in self._bindings.items() if name != index for part in self._parts(value)]
        if index in field.free(*others) or index in self.definitions:
            raise Undecidable(f"{index} is both an index and a value")

        def body(value: Ratio) -> Ratio:
            if index not in self._bindings and value == self._symbol(index):
                return self._over(expr, ranges[:-1])
            with self._bound({index: value}):
                return self._over(expr, ranges[:-1])

        adding, whole = isinstance(expr, sympy.Sum), (lower, upper) == (field.one, field.settle(self.n))
        if not whole and lower.constant is not None and upper.constant is not None:
            count = upper.constant - lower.constant + 1
            if count.q != 1 or count < 1:
                raise Undecidable("its limits do not count upwards in whole numbers")
            self._written_out += int(count.p)
            if self._written_out > limits.EXPANDED_TERMS:
                raise too_large()
            terms = (body(lower + k) for k in range(int(count.p)))
            return reduce(Ratio.__add__ if adding else Ratio.__mul__, terms)
        inner = body(self._symbol(index))
        if not adding:
            return sums.over(field, "product", index, field.settle(inner), lower, upper).value
        self.methods.add("sums")
        result = field.zero
        for outside, inside in sums.split(field, inner, index) if index != i else [(field.one, inner)]:
            if index != i and i not in field.free(inside):  # Σxⱼ and Σxᵢ are one sum
                renamed = self._renamed(inside, index)
                result += outside * sums.summed(field, renamed, i, lower, upper)
            else:
                result += outside * sums.summed(field, inside, index, lower, upper)
        if lower == field.one and expr.function.is_Pow and expr.function.exp.is_even:
            self.functions.nonnegative.append(result)
        return result

    def _renamed(self, value: Ratio, index: Symbol) -> Ratio:
        outer, self._bindings = self._bindings, {}
        try:
            with self._bound({index: self._symbol(i)}):
                return self.scalar(to_sympy(self.field, value, self.n))
        finally:
            self._bindings = outer

    def _derivative(self, value: Value, variable: Expr) -> Value:
        vector = variable.arg if isinstance(variable, Transpose) else variable
        if any(vector in names for names in (self._tied, self._bindings, self.definitions)):
            raise Undecidable(f"{vector} has a value, so it cannot be varied")
        self.methods.add("derivatives")
        if isinstance(variable, Symbol) and isinstance(value, Ratio):
            return calculus.derivative(self.field, value, variable)
        if isinstance(vector, MatrixSymbol) and isinstance(value, Ratio):
            column = calculus.gradient(self.words, value, vector)
            return column if vector is variable else self.words.transpose(column)
        if isinstance(vector, MatrixSymbol) and isinstance(value, Matrix):
            return calculus.jacobian(self.words, value, vector)
        raise Undecidable(f"no rule gives its derivative with respect to {variable}")

    def _moment(self, expr: Expr) -> Value:
        self.methods.add("expectations")
        variance = self.scalar(sigma) ** 2

        def expected(value: Value) -> Value:
            if isinstance(value, Ratio):
                return expectation(self.words, value, variance)
            if isinstance(value, Matrix):
                return matrix_expectation(self.words, value, variance)
            return [[expectation(self.words, entry, variance) for entry in row] for row in value]

        values = [self.value(argument) for argument in expr.args]
        if isinstance(expr, Expectation):
            return expected(values[0])
        centred = [self.difference(value, expected(value)) for value in values]
        return expected(self._multiply(centred[0], self._transpose(centred[-1])))
