import subprocess
import sys
from dataclasses import replace

import pytest
import sympy
from sympy import Basic, Eq

from symreg import InputError, LimitError, derive
from symreg.algebra import Expectation, Variance
from symreg.algebra.written import Written, equals
from symreg.derivation import DERIVATIONS, verify
from symreg.derivation.notation import b1, n, sum_x, sum_xx, sum_xy
from symreg.derivation.script import Script, assume

OPPOSITE = {">": sympy.Lt, ">=": sympy.Lt, "<": sympy.Gt, "<=": sympy.Gt}


def corrupted(equation):
    """The equation with something added to its right side, or the inequality turned round."""
    if not isinstance(equation, Eq):
        return Basic.__new__(OPPOSITE[equation.rel_op], *equation.args)
    left, right = map(Written, equation.args)
    if equation.has(Variance, Expectation) and equation.has(sympy.MatrixSymbol):  # SymPy does not know their shapes
        return equals(left, 2 * right)
    if isinstance(right.expr, sympy.MatrixExpr) and right.expr.shape != (1, 1):
        explicit = not right.expr.has(sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix)
        return equals(left, 2 * right if explicit else right + Written(sympy.MatrixSymbol("Z", *right.expr.shape)))
    return equals(left, right + 1)


def with_line(derivation, step, k, line):
    """The derivation up to one step, with one line changed; the steps before it are taken on trust, to save time."""
    earlier = (replace(s, kind="cited") if s.kind == "proof" else s for s in derivation.steps[: step.number - 1])
    return replace(derivation, steps=(*earlier, replace(step, equations=(*step.equations[:k], line))))


@pytest.mark.parametrize("name", DERIVATIONS)
def test_every_proof_step_is_verified_and_no_other_is(name):
    derivation = derive(name)
    assert derivation.assumptions and derivation.results
    for step in derivation.steps:
        assert step.verified == (step.kind == "proof"), (step.number, step.how)
        assert bool(step.how) == (step.kind in ("proof", "cited"))
        assert step.rule and step.reason.endswith(".") and ". " not in step.reason


@pytest.mark.parametrize("name", DERIVATIONS)
def test_corrupting_any_line_of_any_step_fails_its_check(name):
    derivation = derive(name)
    for step in derivation.steps:
        for k, line in enumerate(step.equations if step.kind == "proof" else ()):
            checked = verify(with_line(derivation, step, k, corrupted(line))).steps[-1]
            assert not checked.verified, (step.number, k)
            assert "normal forms" in checked.how or "inequality" in checked.how, checked.how
    last = [step for step in derivation.steps if step.kind == "proof"][-1]
    assert verify(with_line(derivation, last, len(last.equations) - 1, last.equations[-1])).steps[-1].verified


def sign_changes(expr):
    """Every way of changing the sign of one term, at any depth."""
    if isinstance(expr, sympy.Add | sympy.Mul | sympy.Pow | sympy.Sum):
        for k, part in enumerate(expr.args):
            flipped = [sympy.Mul(-1, part, evaluate=False)] if isinstance(expr, sympy.Add) else []
            for changed in (*flipped, *sign_changes(part)):
                yield expr.func(*expr.args[:k], changed, *expr.args[k + 1 :])


def test_a_sign_slip_in_the_simple_derivation_is_caught_unless_the_term_is_zero():
    derivation, survivors, tried = derive("simple"), set(), 0
    for step in derivation.steps:
        for k, line in enumerate(step.equations if step.kind == "proof" else ()):
            for right in sign_changes(line.rhs):
                tried += 1
                if (
                    verify(with_line(derivation, step, k, Basic.__new__(type(line), line.lhs, right)))
                    .steps[-1]
                    .verified
                ):
                    survivors.add(step.rule)
    assert tried > 80
    # Σ(x − x̄) and the residual sums are zero, so the signs that multiply them cannot matter.
    assert survivors == {"The estimates in mean form", "The cross term vanishes"}


def test_a_step_needs_the_steps_that_it_names():
    derivation = derive("simple")
    steps = verify(replace(derivation, steps=tuple(replace(step, uses=()) for step in derivation.steps))).steps
    assert not any(step.verified for step in steps[5:15])
    circular = replace(derivation.steps[5], uses=(6,))
    assert not verify(replace(derivation, steps=(*derivation.steps[:5], circular))).steps[-1].verified


@pytest.mark.parametrize(("assumptions", "verified"), [((), False), ((assume("Some x is not 0.", sum_xx > 0),), True)])
def test_dividing_needs_an_assumption(assumptions, verified):
    script = Script("", *assumptions)
    script.define("", "", (b1 * sum_xx, sum_xy))
    script.then("", "", (b1, sum_xy / sum_xx))
    assert script.verified("", "").steps[-1].verified == verified


def test_a_square_is_not_claimed_to_be_positive():
    script = Script("")
    for line in sum_x**2 >= 0, sum_x**2 > 0, sum_x**2 + n > 0, sum_x >= 0, sum_x**2 - n >= 0, sum_x**3 >= 0:
        script.show("", "", line)
    assert [step.verified for step in script.verified("", "").steps] == [True, False, True, False, False, False]


def test_only_these_steps_rest_on_a_cited_theorem():
    cited = {(name, step.rule) for name in DERIVATIONS for step in derive(name).steps if step.kind == "cited"}
    assert cited == {
        ("lasso", "These conditions suffice"),
        ("elastic-net", "These conditions suffice"),
        ("logistic", "One maximum"),
        ("logistic", "No closed form"),
    }


@pytest.mark.parametrize("degree", [1, 3, 4, 10])
def test_polynomials_of_any_degree(degree):
    steps = derive("polynomial", degree=degree).steps
    assert all(step.verified for step in steps if step.kind == "proof")
    assert len(next(step for step in steps if step.rule == "The normal equations").equations) == degree + 1


def test_names_and_options():
    assert derive("Elastic net") is derive("elastic_net")
    with pytest.raises(InputError, match="did you mean 'ridge'"):
        derive("rigde")
    with pytest.raises(InputError, match="belongs to the polynomial"):
        derive("simple", degree=2)
    with pytest.raises(InputError, match="whole number"):
        derive("polynomial", degree=0)
    with pytest.raises(LimitError):
        derive("polynomial", degree=10**6)


def test_listing_loads_no_sympy():
    code = "import sys, symreg.formulas, symreg.derivation; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
