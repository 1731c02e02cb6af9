"""The coefficients of a model with several terms, from the normal equations in matrix form."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.fitting import solvers
from symreg.fitting.worked.arithmetic import Known, Value, entries, evaluate, named, terminates, write
from symreg.fitting.worked.design import Design, multiplied
from symreg.fitting.worked.sheet import Sheet
from symreg.fitting.worked.steps import Line
from symreg.formulas.notation import TRANSPOSE, Matrix, Name, Number, Term

X, W, BETA = (Name(letter, bold=True) for letter in ("X", "W", "beta"))
SPELT_OUT = 4  # larger matrices are shown in numbers only


def vector(items: Sequence[Term]) -> Matrix:
    return Matrix(tuple((item,) for item in items))


def normal_equations(design: Design) -> tuple[Known, Known]:
    """XᵀX and Xᵀy, with each entry named as the total that it is."""
    sheet, y = design.sheet, (design.response,)
    sheet.section("normal equations")
    sheet.say("design matrix", X, *(design.name(term) for term in design.terms))
    if design.weighted:
        sheet.say("weight matrix", W)
    left = X**TRANSPOSE * W if design.weighted else X**TRANSPOSE
    gram = Matrix(tuple(tuple(design.sum(a, b) for b in design.terms) for a in design.terms))
    right = vector([design.sum(term, y) for term in design.terms])
    return _of_sums(sheet, "gram", left * X, gram), _of_sums(sheet, "xty", left * Name(y[0], bold=True), right)


def by_inverse(design: Design) -> None:
    gram, right = normal_equations(design)
    design.sheet.section("coefficients")
    solve(design, invert(design.sheet, "inverse", gram, design.fit.inverse), right)


def invert(sheet: Sheet, key: str, matrix: Known, inverse: Value = None) -> Known:
    """An inverse. A small one is written as 1/determinant times the adjugate, which needs no rounding."""
    rows = [list(row) for row in inverse or solvers.inverse(matrix.value) or ()]
    name = matrix.name ** Number("-1")
    if len(rows) <= SPELT_OUT and all(terminates(entry) for entry in entries(matrix.value)):
        determinant = solvers.determinant(matrix.value)
        adjugate = [[determinant * entry for entry in row] for row in rows]
        if all(terminates(entry, 10) for entry in entries([determinant, adjugate])):
            shown = 1 / write(determinant, 10) * write(adjugate, 10)
            sheet.say("adjugate")
            sheet.add(Line((name.equals(shown),), key))
            sheet.known[key] = Known(name, rows, shown)
            return sheet[key]
    return sheet.quote(key, name, rows)


def solve(design: Design, inverse: Known, right: Known) -> None:
    """β as the product of an inverse and the right side, and then each coefficient by name."""
    product = design.sheet.work("beta", BETA, inverse * right)
    name_coefficients(design, entries(product.value))


def name_coefficients(design: Design, estimates: Sequence[Value]) -> None:
    for number, estimate in zip(design.numbers, estimates, strict=True):
        design.sheet.note(f"beta_{number}", design.coefficient(number), estimate)
    design.sheet.restate(*design.coefficients)


def ridge(design: Design) -> None:
    """Add λ to the diagonal of XᵀX, except for the intercept's entry."""
    sheet = design.sheet
    gram, right = normal_equations(design)
    sheet.section("coefficients")
    ones = [[Fraction(bool(a) and a == b) for b in design.terms] for a in design.terms]
    identity = sheet.note("penalised", Name("D" if design.fit.has_intercept else "I", bold=True), ones)
    if design.fit.has_intercept:
        sheet.say("intercept not penalised", identity)
        sheet.restate(identity)
    loaded = sheet.work("loaded", None, gram + multiplied(sheet["l2"], identity), full=True)
    solve(design, invert(sheet, "loaded inverse", loaded), right)


def _of_sums(sheet: Sheet, key: str, name: Term, sums: Matrix) -> Known:
    spelt = [named(sums)] if len(sums.rows) <= SPELT_OUT else []
    return sheet.quote(key, name, evaluate(sums), *spelt, full=True)
