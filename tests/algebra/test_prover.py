import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Abs, Derivative, Identity, MatrixSymbol, Product, Rational, Sum, Symbol, Trace, exp, log, sqrt

from symreg import InputError, LimitError
from symreg.algebra import Covariance, Expectation, Variance, column, i, mean, n, normal_form, prove_equal, total, x, y
from symreg.algebra.symbols import epsilon, new_epsilon, sigma

a, b, c = sympy.symbols("a b c")
j, p = sympy.symbols("j p", integer=True, positive=True)
lam = Symbol("lambda", positive=True)
xbar, ybar = mean(x[i]), mean(y[i])
sx, sy, sxy, sxx = total(x[i]), total(y[i]), total(x[i] * y[i]), total(x[i] ** 2)
Sxx, Syy, Sxy = total((x[i] - xbar) ** 2), total((y[i] - ybar) ** 2), total((x[i] - xbar) * (y[i] - ybar))
r = Sxy / sqrt(Sxx * Syy)
w = column("w", positive=True)
logistic = 1 / (1 + exp(-a - b * x[i]))
X, Y, B, E = MatrixSymbol("X", n, p), MatrixSymbol("y", n, 1), MatrixSymbol("b", p, 1), MatrixSymbol("epsilon", n, 1)
P, Q = MatrixSymbol("P", p, p), MatrixSymbol("Q", p, p)
G = sympy.Inverse(X.T * X)
H = sympy.MatMul(X, G, X.T)
ridge = sympy.Inverse(X.T * X + lam * Identity(p))

TRUE = [
    (total(1), n),
    (Sxy / Sxx, (n * sxy - sx * sy) / (n * sxx - sx**2)),
    (total(x[i] * y[i] - x[i] * ybar) / total(x[i] ** 2 - x[i] * xbar), Sxy / Sxx),
    (Sum(x[j], (j, 1, n)), sx),
    (Sum((x[i] - x[j]) ** 2, (i, 1, n), (j, 1, n)), 2 * n * Sxx),
    (Sum(x[j], (j, 1, 3)), x[1] + x[2] + x[3]),
    (0.1 * sx, sx / 10),
    (Derivative(total((y[i] - a - b * x[i]) ** 2), b), -2 * total(x[i] * (y[i] - a - b * x[i]))),
    (r * sqrt(Syy / (n - 1)) / sqrt(Sxx / (n - 1)), Sxy / Sxx),
    (r, (n * sxy - sx * sy) / (sqrt(n * sxx - sx**2) * sqrt(n * total(y[i] ** 2) - sy**2))),
    (r * sqrt(n - 2) / sqrt(1 - r**2), Sxy / Sxx / sqrt((Syy - Sxy**2 / Sxx) / (n - 2) / Sxx)),
    (sqrt(a**2), Abs(a)),
    (sqrt(2 * a) * sqrt(3 * b), sqrt(6 * a * b)),
    (total((sqrt(w[i]) * (x[i] + 1)) ** 2), total(w[i] * (x[i] + 1) ** 2)),
    (total(1 / (1 + x[i])) + total(x[i] / (1 + x[i])), n),
    (total(log(a * x[i] ** b)), n * log(a) + b * total(log(x[i]))),
    (log(Product(exp(a * x[i]), (i, 1, n))), a * sx),
    (Derivative(total(log(1 + exp(a + b * x[i]))), b), total(logistic * x[i])),
    (total(2 * sympy.sin(x[i]) + 1), 2 * total(sympy.sin(x[i])) + n),
    (Variance(total(x[i] * epsilon[i])), sigma**2 * sxx),
    (Covariance(epsilon[i], total(x[i] * epsilon[i])), sigma**2 * x[i]),
    (Expectation(total((epsilon[i] - mean(epsilon[i])) ** 2)), (n - 1) * sigma**2),
    (Variance(new_epsilon - mean(epsilon[i])), sigma**2 * (1 + 1 / n)),
    (sympy.MatMul(H, H), H),
    (sympy.Transpose(H), H),
    (Trace(Identity(n) - H), n - p),
    (Y.T * X * B, B.T * X.T * Y),
    (sympy.Inverse(P * Q), Q.I * P.I),
    (sympy.MatMul(ridge, X.T, X), Identity(p) - lam * ridge),
    (Derivative((Y - X * B).T * (Y - X * B), B), 2 * X.T * X * B - 2 * X.T * Y),
    (Variance(sympy.MatMul(G, X.T, E)), sigma**2 * G),
    (Expectation(sympy.MatMul(E.T, H, E)), p * sigma**2),
    (sympy.Determinant(sympy.ImmutableMatrix([[n, sx], [sx, sxx]])), n * Sxx),
]

FALSE = [
    (sxx, sx**2),
    (sxy, sx * sy / n),
    (Sxy / Sxx, (n * sxy + sx * sy) / (n * sxx - sx**2)),
    (Sxy, sxy - 6 * xbar * ybar),
    (total(x[i] / y[i]), sx / sy),
    (total(i), n**2),
    (sqrt(a**2), a),
    (sqrt(r**2), r),
    (sqrt(a + b), sqrt(a) + sqrt(b)),
    (sqrt(a * b), sqrt(a**2) * sqrt(b**2) / sqrt(a * b) * a / Abs(a)),
    (total(log(x[i])), log(sx)),
    (total(x[i] * y[i]), x[i] * sy),
    (exp(a + b), exp(a) + exp(b)),
    (exp(sx * sxx) ** 3, sx),
]


def evaluate(expr, values):
    """SymPy's own value of an expression, as a second route."""
    scalars = {s: Rational(values[s.name]) for s in expr.atoms(Symbol) if isinstance(values.get(s.name), Fraction)}
    index = scalars.pop(i, None)
    expr = expr.subs(scalars).doit(deep=True).doit()
    expr = expr.subs(i, index) if index else expr
    return expr.xreplace({c: Rational(values[c.base.name][c.indices[0] - 1]) for c in expr.atoms(sympy.Indexed)})


@pytest.mark.parametrize(("left", "right"), TRUE, ids=range(len(TRUE)))
def test_identities_are_proved_and_their_doubles_are_not(left, right):
    assert prove_equal(left, right).outcome == "proved"
    assert prove_equal(left, 2 * right).outcome != "proved"


@pytest.mark.parametrize(("left", "right"), FALSE, ids=range(len(FALSE)))
def test_counterexamples_hold_when_sympy_evaluates_them(left, right):
    proof = prove_equal(left, right)
    assert proof.outcome == "refuted"
    example = proof.counterexample
    for side, value in (left, example.left), (right, example.right):
        assert abs(evaluate(side, example.values) - value) <= abs(value) / 10**8
    assert example.left != example.right


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (P * Q, Q * P),
        (sympy.Transpose(P * Q), P.T * Q.T),
        (H, Identity(n)),
        (X.T * X, X * X.T),
        (Trace(P * Q), Trace(P) * Trace(Q)),
    ],
)
def test_false_matrix_identities_are_refuted(left, right):
    assert prove_equal(left, right).outcome == "refuted"


def test_facts_are_used():
    assert prove_equal(Sxy, sxy - 6 * xbar * ybar, {n: 6})
    assert prove_equal(Sxy / Sxx, sxy / sxx, {sx: 0})
    assert prove_equal(sqrt(Sxx), sqrt(sxx), {xbar: 0})
    assert prove_equal(a, ybar - b * xbar, {total(y[i] - a - b * x[i]): 0})
    assert prove_equal(total(y[j].subs(j, i)), a * sx, {y[j]: a * x[j]})
    assert prove_equal(B, sympy.MatMul(G, X.T, Y), {X.T * X * B: X.T * Y})
    assert prove_equal(sqrt(a**2), a, positive=[a])
    assert prove_equal(a, 2, {a: 2 * a - 2})


def test_a_counterexample_satisfies_the_facts():
    values = prove_equal(sxy / sxx, sxy / total(y[i] ** 2), {n: 6, sx: 0, sy: 12}).counterexample.values
    assert (len(values["x"]), sum(values["x"]), sum(values["y"])) == (6, 0, 12)
    values = prove_equal(a, ybar + b * xbar, {total(y[i] - a - b * x[i]): 0}).counterexample.values
    assert sum(values["y"]) == values["n"] * values["a"] + values["b"] * sum(values["x"])


@pytest.mark.parametrize(
    ("left", "right", "facts"),
    [
        (a, 0, {a * b: 0}),
        (a, 1, {a**2: 1}),
        (a, b, {sx: 1, 2 * sx: 3}),
        (a / sx, a / sx, {sx: 0}),
        ((-1) ** n, 1, {}),
        (a**n, Abs(a) ** n, {}),
        (a ** total(1), Abs(a) ** n, {}),
        (Derivative(total((y[i] - a) ** 2), a), 2 * n * a, {total(y[i] - a): 0}),
        (Expectation(epsilon[i] ** 4), 3 * sigma**4, {}),
        (Expectation(epsilon[i] * epsilon[j]), sigma**2, {}),
        (Expectation(1 / (1 + epsilon[i])), 1, {}),
        (sympy.sign(a) ** 2, 1, {}),
    ],
)
def test_what_does_not_follow_is_not_proved(left, right, facts):
    assert not prove_equal(left, right, facts)


@pytest.mark.parametrize(
    ("left", "right", "facts"),
    [
        (total(i), n * (n + 1) / 2, {}),
        (sympy.sin(a) ** 2 + sympy.cos(a) ** 2, 1, {}),
        (r**2, 1, {n: 2}),
        (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2), {}),
        (sx, x[1] + x[2] + x[3], {n: 3}),
    ],
)
def test_a_truth_beyond_the_prover_is_never_refuted(left, right, facts):
    assert prove_equal(left, right, facts).outcome != "refuted"


@pytest.mark.parametrize(
    "huge",
    [
        (x[i] + y[i] + a + b) ** 5000,
        (x[i] + y[i] + a + b) ** 100,
        (a + 10**999) ** 200,
        Sum(x[j], (j, 1, 10**9)),
        Sum(i * j * p, (i, 1, 1999), (j, 1, 1999), (p, 1, 1999)),
        Product(10**900 * j, (j, 1, 1999)),
        sympy.Add(*sympy.symbols("s:300")),
        sympy.Pow(9, sympy.Pow(9, 99, evaluate=False), evaluate=False),
    ],
    ids=range(8),
)
def test_expansion_is_limited(huge):
    assert prove_equal(huge, 0).outcome == "unknown"
    with pytest.raises(LimitError):
        normal_form(huge)


def test_text_is_never_given_to_sympy():
    with pytest.raises(InputError, match="not str"):
        prove_equal("__import__('os')", 0)


def test_power_sums_know_their_summand_and_survive_pickling():
    symbol = normal_form(sxy)
    assert symbol.summand == x[i] * y[i]
    assert pickle.loads(pickle.dumps(symbol)) == symbol


expressions = st.recursive(
    st.sampled_from([x[i], y[i], a, n, Rational(1, 2), sympy.Integer(-3)]),
    lambda inner: st.one_of(
        st.builds(sympy.Add, inner, inner),
        st.builds(sympy.Mul, inner, inner),
        st.builds(lambda e: e**2, inner),
        st.builds(mean, inner),
    ),
    max_leaves=6,
).map(total)


def direct(expr, data, row=None):
    if isinstance(expr, Sum):
        value = sum(direct(expr.function, data, k) for k in range(len(data)))
        return value * len(data) ** (len(expr.limits) - 1)
    if isinstance(expr, sympy.Indexed):
        return sympy.Integer(data[row][expr.base == y])
    if hasattr(expr, "summand"):
        return direct(total(expr.summand), data)
    if expr.is_Atom:
        return {n: sympy.Integer(len(data)), a: Rational(2, 7)}.get(expr, expr)
    return expr.func(*(direct(argument, data, row) for argument in expr.args))


@given(expressions, st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=4))
def test_the_normal_form_keeps_the_value_and_is_idempotent(expr, data):
    form = normal_form(expr)
    assert direct(form, data) == direct(expr, data)
    assert normal_form(form) == form
