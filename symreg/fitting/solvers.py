"""Exact linear algebra on rows of Fractions, and the exact minimum of a penalised sum of squares."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple, TypeAlias, cast

from flint import fmpq, fmpq_mat

Vector: TypeAlias = Sequence[Fraction | int]
Rows: TypeAlias = Sequence[Vector]
Quotient: TypeAlias = Any  # FLINT's fraction, many times faster than Python's once the digits run into thousands


def solve(matrix: Rows, right: Vector) -> list[Fraction] | None:
    """The x with Ax = b, or None if A is singular.

    >>> solve([[7, 28], [28, 140]], [490, 2150])
    [Fraction(300, 7), Fraction(95, 14)]
    """
    try:
        return [fraction(entry) for entry in flint_matrix(matrix).solve(flint_matrix([right]).transpose()).entries()]
    except ZeroDivisionError:
        return None


def inverse(matrix: Rows) -> list[list[Fraction]] | None:
    """A⁻¹, or None if A is singular.

    >>> inverse([[2]]), inverse([[1, 2], [2, 4]])
    ([[Fraction(1, 2)]], None)
    """
    try:
        return [[fraction(entry) for entry in row] for row in flint_matrix(matrix).inv().tolist()]
    except ZeroDivisionError:
        return None


def determinant(matrix: Rows) -> Fraction:
    """det A.

    >>> determinant([[7, 28], [28, 140]])
    Fraction(196, 1)
    """
    return fraction(flint_matrix(matrix).det())


def dependency(gram: Rows) -> tuple[int, list[Fraction]] | None:
    """From XᵀX, the first column of X that is a combination of the earlier ones, and that combination.

    >>> dependency([[1, 2], [2, 4]])
    (1, [Fraction(2, 1)])
    """
    matrix = flint_matrix(gram)
    if matrix.numer_denom()[0].rank() == len(gram):
        return None
    reduced, _ = matrix.rref()
    first = next(j for j in range(len(gram)) if reduced[j, j] == 0)
    return first, [fraction(reduced[j, first]) for j in range(first)]


def dot(left: Vector, right: Vector) -> Fraction:
    """The sum of products, reduced to lowest terms once rather than at every step.

    >>> dot([1, 2], [Fraction(1, 2), 3])
    Fraction(13, 2)
    """
    return times([left], right)[0]


def times(matrix: Rows, vector: Vector) -> list[Fraction]:
    """Ax.

    >>> times([[1, 2], [3, 4]], [1, Fraction(1, 2)])
    [Fraction(2, 1), Fraction(5, 1)]
    """
    return [fraction(entry) for entry in (flint_matrix(matrix) * flint_matrix([vector]).transpose()).entries()]


def eliminate_first(matrix: Rows) -> list[list[Fraction]]:
    """What is left of a symmetric matrix after one step of elimination.

    >>> eliminate_first([[7, 28], [28, 140]])
    [[Fraction(28, 1)]]
    """
    edge = flint_matrix([matrix[0][1:]])
    rest = flint_matrix([row[1:] for row in matrix[1:]]) - edge.transpose() * edge / quotient(matrix[0][0])
    return [[fraction(entry) for entry in row] for row in rest.tolist()]


def elastic_net(gram: Rows, xty: Vector, l1: Fraction, l2: Fraction, penalised: Sequence[bool]) -> list[Fraction]:
    """The β that minimises SSE + l1·Σ|β| + l2·Σβ², with its optimality conditions verified in rationals.

    >>> elastic_net([[2, 0], [0, 2]], [6, 1], Fraction(4), Fraction(0), [True, True])
    [Fraction(2, 1), Fraction(0, 1)]
    """
    problem = _Penalised(gram, xty, l1, l2, penalised)
    size = len(xty)
    if not l1 and problem.gram.numer_denom()[0].rank() == size:
        beta = problem.gram.solve(problem.xty).entries()
    else:
        # β = β⁺ − β⁻ with both parts non-negative makes the objective smooth.
        guess = [j + size * (value < 0) for j, value in enumerate(problem.guess()) if value]
        beta = problem.join(nonnegative_minimum(problem.entry, problem.gradient, guess))
    for value, pull, threshold in zip(beta, problem.pulls(beta), problem.thresholds, strict=True):
        if abs(pull) > threshold or pull * value != threshold * abs(value):
            raise ArithmeticError("the optimality conditions do not hold")
    return [fraction(value) for value in beta]


def is_unique(gram: Rows, xty: Vector, l1: Fraction, penalised: Sequence[bool], beta: Vector) -> bool:
    """Whether no other coefficients reach the lasso's minimum.

    >>> is_unique([[1, 1], [1, 1]], [3, 3], Fraction(2), [True, True], [2, 0])
    False
    """
    problem = _Penalised(gram, xty, l1, Fraction(0), penalised)
    size = len(xty)
    pulls = problem.pulls([quotient(value) for value in beta])
    free = [j for j in range(size) if beta[j] or not problem.thresholds[j]]
    if free and dependency([[gram[j][k] for k in free] for j in free]):
        return False
    tied = [j + size * (pulls[j] < 0) for j in range(size) if j not in free and abs(pulls[j]) == problem.thresholds[j]]
    if not tied:
        return True
    # Another solution has the same fitted values, and can move a zero only the way that its residual pulls.
    moves = [*tied, *free, *(j + size for j in free)]
    products = fmpq_mat([[problem.entry(j, k) for k in moves] for j in moves])
    mix = shortest_mix(
        lambda j, k: products[j, k],
        lambda mix: (products * fmpq_mat([[mix.get(j, 0)] for j in range(len(moves))])).entries(),
        [int(j < len(tied)) for j in range(len(moves))],
    )
    return bool(sum(share for j, share in mix.items() if j < len(tied)) != 1)


def shortest_mix(
    entry: Callable[[int, int], Quotient],
    apply: Callable[[dict[int, Quotient]], list[Quotient]],
    counted: Sequence[int],
) -> dict[int, Quotient]:
    """For vectors with inner products Q, the z ≥ 0 that minimises zᵀQz + (Σ counted z − 1)²; `apply` gives Qz.

    The counted shares add up to 1 exactly when some non-negative mix that uses a counted vector is zero.
    """

    def gradient(mix: dict[int, Quotient]) -> list[Quotient]:
        short = sum(share for j, share in mix.items() if counted[j]) - 1
        return [value + short if count else value for value, count in zip(apply(mix), counted, strict=True)]

    return nonnegative_minimum(lambda j, k: entry(j, k) + counted[j] * counted[k], gradient)


def nonnegative_minimum(
    entry: Callable[[int, int], Quotient],
    gradient: Callable[[dict[int, Quotient]], list[Quotient]],
    guess: Sequence[int] = (),
) -> dict[int, Quotient]:
    """The non-zero entries of a z ≥ 0 that minimises a convex quadratic with Hessian `entry`, which may be singular.

    An active-set method: the gradient stays zero on the active entries while the steepest other one is raised.
    Each round lowers the objective, so no set returns and the search ends. `guess` only shortens it.
    """

    def solve_active(active: Sequence[int], right: list[Quotient]) -> dict[int, Quotient]:
        if not active:
            return {}
        block = fmpq_mat([[entry(j, k) for k in active] for j in active])
        return dict(zip(active, block.solve(fmpq_mat([[-value] for value in right])).entries(), strict=True))

    z: dict[int, Quotient] = {}
    at_zero = gradient({})
    while guess:
        try:
            z = solve_active(guess, [at_zero[j] for j in guess])
        except ZeroDivisionError:
            z = {}
        if all(value > 0 for value in z.values()):
            break
        guess, z = [j for j in guess if z[j] > 0], {}

    while (slope := min(slopes := gradient(z) if z else at_zero, default=0)) < 0:
        entering, height = slopes.index(slope), fmpq(0)
        while slope < 0:
            direction = solve_active(list(z), [entry(j, entering) for j in z])
            curvature = entry(entering, entering) + sum(entry(entering, j) * d for j, d in direction.items())
            stops = [-z[j] / d for j, d in direction.items() if d < 0]
            step = min([*stops, fmpq(1) * -slope / curvature] if curvature else stops)
            z = {j: moved for j, d in direction.items() if (moved := z[j] + step * d)}
            height += step
            slope += step * curvature
        z[entering] = height
    return z


class _Penalised:
    """Half the elastic net's objective, as a quadratic in the positive and negative parts of β."""

    def __init__(self, gram: Rows, xty: Vector, l1: Fraction, l2: Fraction, penalised: Sequence[bool]) -> None:
        self.size = len(xty)
        self.gram = flint_matrix(gram)
        for j in range(self.size):
            self.gram[j, j] += quotient(l2 * penalised[j])
        self.xty = flint_matrix([xty]).transpose()
        self.thresholds = [quotient(Fraction(l1 * flag, 2)) for flag in penalised]

    def entry(self, j: int, k: int) -> Quotient:
        value = self.gram[j % self.size, k % self.size]
        return value if (j < self.size) == (k < self.size) else -value

    def join(self, parts: dict[int, Quotient]) -> list[Quotient]:
        return [parts.get(j, fmpq(0)) - parts.get(j + self.size, 0) for j in range(self.size)]

    def pulls(self, beta: list[Quotient]) -> list[Quotient]:
        """Xᵀ(y − Xβ) − l2·β: within ± the threshold at a zero, and on it elsewhere."""
        return list((self.xty - self.gram * fmpq_mat(self.size, 1, beta)).entries())

    def gradient(self, parts: dict[int, Quotient]) -> list[Quotient]:
        pairs = list(zip(self.thresholds, self.pulls(self.join(parts)), strict=True))
        return [threshold - pull for threshold, pull in pairs] + [threshold + pull for threshold, pull in pairs]

    def guess(self) -> list[float]:
        """A few sweeps of coordinate descent in floats, which usually find the signs."""
        try:
            gram = [[float(value) for value in row] for row in self.gram.tolist()]
            pulls, thresholds = ([float(v) for v in values] for values in (self.xty.entries(), self.thresholds))
        except OverflowError:
            return []
        beta = [0.0] * self.size
        for _ in range(30):
            for j, row in enumerate(gram):
                target = pulls[j] + row[j] * beta[j]
                shrunk = max(target - thresholds[j], 0) + min(target + thresholds[j], 0)
                if row[j] and abs(change := shrunk / row[j] - beta[j]) > 1e-6 * abs(beta[j]):
                    beta[j] += change
                    pulls = [pull - change * value for pull, value in zip(pulls, row, strict=True)]
        return beta


def quotient(value: Fraction | int) -> Quotient:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Quotient) -> Fraction:
    return Fraction(cast(Rational, _Lowest(int(value.numerator), int(value.denominator))))


@Rational.register
class _Lowest(NamedTuple):
    """A fraction already in lowest terms, which Fraction takes without repeating the slow search for a divisor."""

    numerator: int
    denominator: int


def flint_matrix(rows: Rows) -> Any:
    return fmpq_mat([[fmpq(*value.as_integer_ratio()) for value in row] for row in rows])
