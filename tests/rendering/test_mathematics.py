import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from latex2mathml.converter import convert

from symreg import InputError
from symreg.formulas.notation import Add, Div, Mul, Name, Neg, Number, Power, Word
from symreg.rendering.mathematics import latex, prose, suited, text

n, i, j, p = sp.symbols("n i j p", integer=True)
b0, b1, xbar, ybar, lam, rho, sxx, sxy = sp.symbols("beta_0 beta_1 xbar ybar lambda rho_j S_xx S_xy")
x, y, x1 = map(sp.IndexedBase, ("x", "y", "x_1"))
X, Y = sp.MatrixSymbol("X", n, p), sp.MatrixSymbol("y", n, 1)


def total(summand):
    return sp.Sum(summand, (i, 1, n))


def times(*factors):
    return sp.Mul(*factors, evaluate=False)


def plus(*terms):
    return sp.Add(*terms, evaluate=False)


def over(above, below):
    return times(above, sp.Pow(below, -1, evaluate=False))


sum_form = over(
    plus(times(n, total(x[i] * y[i])), times(-1, total(x[i]), total(y[i]))),
    plus(times(n, total(x[i] ** 2)), times(-1, total(x[i]) ** 2)),
)
residual = plus(y[i], times(-1, b0), times(-1, b1, x[i]))
NAMES = ["Hours studied", r"\input{/etc/passwd}", "<script>a</script>", "50% of $a_b & #c^~", "a|b*`c`", "größe α"]
PRINTED = [
    (sum_form, "(nΣxᵢyᵢ − ΣxᵢΣyᵢ)/(nΣxᵢ² − (Σxᵢ)²)"),
    (total(residual**2), "Σ(yᵢ − β₀ − β₁xᵢ)²"),
    (sp.Derivative(total(residual**2), b0), "∂/∂β₀ Σ(yᵢ − β₀ − β₁xᵢ)²"),
    (sp.Derivative(sp.Function("SSE")(b0, b1), b0, b1), "∂²SSE/∂β₀∂β₁"),
    (times(2, residual, times(-1, x[i])), "2(yᵢ − β₀ − β₁xᵢ)(−xᵢ)"),
    (times(total(x[i]), b1, n), "(Σxᵢ)β₁n"),
    (times(over(1, n), total(x[i])), "(1/n)Σxᵢ"),
    (over(total(x[i]), n), "Σxᵢ/n"),
    (total(over(x[i], n)), "Σ(xᵢ/n)"),
    (total(times(x[i], total(y[i]))), "Σ(xᵢΣyᵢ)"),
    (over(total(x[i] * y[i]), total(x[i] ** 2)), "(Σxᵢyᵢ)/(Σxᵢ²)"),
    (ybar - b1 * xbar, "ȳ − β₁x̄"),
    (n - 2, "n − 2"),
    (over(sxy, times(n, sxx)), "Sxy/(n·Sxx)"),
    (lam / 2, "λ/2"),
    (1 / sp.sqrt(sxx), "1/√Sxx"),
    (plus(ybar, times(-1, plus(b0, b1))), "ȳ − (β₀ + β₁)"),
    (times(x1[i], sp.exp(-b0), ybar), "x₁ᵢe^(−β₀)·ȳ"),
    (Name("x") ** Name("b") * Name("y"), "x^b·y"),
    (total(sp.log(x[i]) ** 2), "Σ(ln(xᵢ))²"),
    (times(ybar, over(sxy, sxx)), "ȳ·(Sxy/Sxx)"),
    (Number("2.1") * Name("x_1") ** Number("0.5") * Name("x_2"), "2.1x₁^0.5·x₂"),
    ((X.T * X + lam * sp.Identity(p)).I * X.T * Y, "(λI + XᵀX)⁻¹Xᵀy"),
    (sp.Matrix([[n, total(x[i])], [sp.Rational(-1, 2), 0]]), "[[n, Σxᵢ], [−1/2, 0]]"),
    (sp.Piecewise((rho, rho > 0), (0, True)), "{ρⱼ if ρⱼ > 0; 0 otherwise}"),
    (sp.Eq(sp.Function("E")(sp.Symbol("betahat_1")), b1), "E[β̂₁] = β₁"),
    (sp.Sum(sp.Abs(sp.IndexedBase("beta")[j]), (j, 1, p)), "Σⱼ |βⱼ|"),
    (Number("2.50") * Number("-3") - Number("-1.0") ** 2, "2.50 × (−3) − (−1.0)²"),
    (Number("1") - Number("-2") * Number("3"), "1 − (−2) × 3"),
    (Number("1.5e-8") * Name("x"), "(1.5e-8)x"),
    (Number("4") + Number("2") * Word("Hours studied") ** 2, "4 + 2·(Hours studied)²"),
    (Fraction(-95, 14), "−95/14"),
]


@pytest.mark.parametrize(("expression", "expected"), PRINTED)
def test_text(expression, expected):
    assert text(expression) == expected


def test_latex_keeps_the_order_of_terms():
    assert latex(sum_form, indices=False) == r"\frac{n \sum x y - \sum x \sum y}{n \sum x^2 - \left(\sum x\right)^2}"
    assert latex(Number("1.50e-08")) == r"1.50 \times 10^{-8}"


@pytest.mark.parametrize(
    ("lettering", "expected"),
    [("beta", "yᵢ − β₀ − β₁xᵢ"), ("b", "yᵢ − b₀ − b₁xᵢ"), ("a + bx", "yᵢ − a − bxᵢ"), ("mx+c", "yᵢ − mxᵢ − c")],
)
def test_letterings(lettering, expected):
    assert text(residual, lettering) == expected


def test_a_lettering_gives_way_when_its_letters_are_taken():
    assert suited("mx+c", [residual]).name == "mx+c"
    assert suited("mx+c", [residual, sp.Symbol("c")]).name == "b"
    assert suited("b", [residual, sp.Symbol("b_1")]).name == "beta"
    assert prose("y = β₀ + β₁x", "mc") == "y = mx + c"
    with pytest.raises(InputError, match="choose from beta"):
        text(b0, "theta")


terms = st.recursive(
    st.integers(-9, 9).map(lambda value: Number(str(value))),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(Add),
        st.tuples(inner, inner).map(Mul),
        st.builds(Neg, inner),
        st.builds(Div, inner, inner),
        st.builds(Power, inner, st.just(Number("2"))),
    ),
    max_leaves=8,
)


def value(term):
    match term:
        case Number(digits):
            return Fraction(digits)
        case Add((left, right)):
            return value(left) + value(right)
        case Mul((left, right)):
            return value(left) * value(right)
        case Div(left, right):
            return value(left) / value(right)
        case Neg(inner):
            return -value(inner)
        case Power(base):
            return value(base) ** 2


@given(terms)
def test_text_read_by_the_usual_rules_has_the_value_of_the_tree(term):
    try:
        expected = value(term)
    except ZeroDivisionError:
        return
    python = text(term).replace("−", "-").replace("×", "*").replace("²", "**2")
    assert sp.sympify(python, rational=True) == expected


EVERYTHING = [latex(expression) for expression, _ in PRINTED] + [latex(Word(name)) for name in NAMES]


@pytest.mark.parametrize("source", EVERYTHING)
def test_latex_becomes_well_formed_mathml_and_survives_markdown(source):
    tree = ElementTree.fromstring(convert(source))
    assert not any(element.tag.endswith("script") for element in tree.iter())
    assert not any((element.text or "").startswith("\\") and len(element.text) > 1 for element in tree.iter())
    assert not any(hazard in source for hazard in (r"\operatorname", r"\,", "|", "*", "`", r"\input"))


def test_pandoc_reads_the_latex():
    pypandoc = pytest.importorskip("pypandoc")
    page = pypandoc.convert_text("\n\n".join(rf"\[{each}\]" for each in EVERYTHING), "html", "latex", ["--mathml"])
    assert page.count("<math") == len(EVERYTHING)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_amsmath_alone(tmp_path):
    body = "\n".join(rf"\[{each}\]" for each in EVERYTHING)
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "page.tex").write_text(source, encoding="utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0, run.stdout[-800:]


def test_names_cannot_reach_the_terminal_as_escapes():
    assert text(Word("a\x1b[31m\nb\u202e")) == "a?[31m b?"
