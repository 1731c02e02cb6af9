"""From sums of products to coefficients: the normal equations, with or without a penalty."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from symreg.errors import InputError
from symreg.fitting import matrices, solvers
from symreg.fitting.design import Design, Term
from symreg.fitting.inference import lookup
from symreg.fitting.matrices import Matrix
from symreg.fitting.numbers import brief
from symreg.fitting.penalties import Penalty
from symreg.fitting.result import Fit
from symreg.formulas import catalogue
from symreg.formulas.reals import Number


def least_squares(model: str, design: Design, n: int, products: Matrix) -> Fit:
    """Minimise SSE, given the sums of products over (1, terms, y)."""
    gram, xty = normal_equations(design, products)
    require_rows(design, n, len(gram))
    known = _sums(design, n, products) | degrees_of_freedom(design, n)
    is_line = design.p == 1 and design.has_intercept and design.weights is None
    rows = matrices.exact_rows(gram)
    estimates: Sequence[Number] | None = None
    if rows and matrices.is_exact(xty) and not is_line:
        estimates = solvers.solve(rows, xty)
    if estimates is None:
        require_full_rank(design, n, gram)
        if is_line:
            values = catalogue.values(known)
            known |= {key: values[key] for key in ("intercept", "slope")}
            estimates = known["intercept"], known["slope"]
        else:
            estimates = matrices.times(matrices.inverse(gram), xty)
    if not is_line:
        known |= {"sst": _total(design, products), "sse": products[-1][-1] - matrices.dot(estimates, xty)}
    return Fit(model, design, n, tuple(estimates), gram, xty, known, is_line)


def penalised(model: str, design: Design, n: int, products: Sequence[Sequence[Fraction]], penalty: Penalty) -> Fit:
    """Minimise SSE plus the penalty, which spares the intercept."""
    require_rows(design, n, 1)
    whole: Any = products
    penalty = penalty.for_rows(model, products[0][0])
    gram, xty = normal_equations(design, whole)
    if not penalty.strength:
        require_full_rank(design, n, gram)
    # Sums about the means eliminate the intercept.
    reduced = solvers.eliminate_first(products) if design.has_intercept else [row[1:] for row in products[1:]]
    *rows, right = (row[:-1] for row in reduced)
    flags = [True] * design.p
    slopes = solvers.elastic_net(rows, right, penalty.l1, penalty.l2, flags)
    unique = bool(penalty.l2) or solvers.is_unique(rows, right, penalty.l1, flags, slopes)
    estimates = slopes
    if design.has_intercept:
        estimates = [(products[0][-1] - solvers.dot(slopes, products[0][1:-1])) / products[0][0], *slopes]
    # The optimality conditions give βᵀXᵀXβ without another product of matrices.
    sizes = solvers.dot(slopes, [1 if slope > 0 else -1 for slope in slopes])
    total = _total(design, whole)
    sse = total - solvers.dot(slopes, right) - penalty.l1 / 2 * sizes - penalty.l2 * solvers.dot(slopes, slopes)
    known = _sums(design, n, whole) | {"sst": total, "sse": sse}
    return Fit(model, design, n, tuple(estimates), gram, xty, known, penalty=penalty, unique=unique)


def normal_equations(design: Design, products: Matrix) -> tuple[Matrix, tuple[Number, ...]]:
    """XᵀWX and XᵀWy."""
    used = slice(not design.has_intercept, -1)
    return tuple(row[used] for row in products[used]), products[-1][used]


def degrees_of_freedom(design: Design, n: int) -> dict[str, Number]:
    """What the catalogue needs to count them; it assumes an intercept unless told the counts."""
    if design.has_intercept:
        return {"p": Fraction(design.p)}
    return {"p": Fraction(design.p), "df_total": Fraction(n), "df_residual": Fraction(n - design.p)}


def require_rows(design: Design, n: int, needed: int) -> None:
    if n < needed:
        rows = "points" if design.weights is None else "points of non-zero weight"
        have = {0: "are none", 1: "is only 1"}.get(n, f"are only {n}")
        need = "a fit needs data" if needed == 1 else f"{needed} coefficients need at least {needed} {rows}"
        raise InputError(f"too few {rows}: {need}, and there {have}")


def require_full_rank(design: Design, n: int, gram: Matrix) -> None:
    """Refuse data that does not determine the coefficients, and say why it does not."""
    terms = design.terms
    require_rows(design, n, len(terms))
    rows = matrices.exact_rows(gram)
    if rows:
        if found := solvers.dependency(rows):
            raise InputError(_explain(design, *found))
    elif matrices.is_singular(gram):
        first = next(j for j in range(len(terms)) if matrices.is_singular(tuple(r[: j + 1] for r in gram[: j + 1])))
        inverse = matrices.inverse(tuple(row[:first] for row in gram[:first])) if first else ()
        raise InputError(_explain(design, first, matrices.times(inverse, gram[first][:first])))


def _explain(design: Design, index: int, combination: Sequence[Number]) -> str:
    term = design.terms[index]
    parts = [(other, factor) for other, factor in zip(design.terms, combination, strict=False) if factor]
    rows = "row" if design.weights is None else "row of non-zero weight"
    if term.power == 1 and all(other.predictor is None for other, _ in parts):
        value = brief(parts[0][1] if parts else 0)
        return f"{term.name} is constant: it has the same value, {value}, in every {rows}, so it can have no slope"
    if all(other.predictor in (None, term.predictor) for other, _ in parts):
        needed = design.degree + design.has_intercept
        values = "distinct values" if design.has_intercept else "distinct non-zero values"
        found = term.power - (not design.has_intercept)
        return f"degree {design.degree} needs at least {needed} {values} of {term.predictor}, and the data has {found}"
    equation = f"{term.name} = {combination_text(parts)}"
    return (
        f"the predictors are collinear: {equation} in every {rows}, so the coefficients are not determined; "
        f"leave out {term.predictor}"
    )


def combination_text(parts: Sequence[tuple[Term, Number]]) -> str:
    """A sum of multiples of terms, with the constant last: 2·x1 − 1."""
    text = ""
    for term, factor in sorted(parts, key=lambda part: part[0].predictor is None):
        size = brief(factor if factor > 0 else -factor)
        product = size if term.predictor is None else term.name if size == "1" else f"{size}·{term.name}"
        text += (" + " if factor > 0 else " − ") + product
    return text[3:] if text.startswith(" + ") else "−" + text[3:]


def _sums(design: Design, n: int, products: Matrix) -> dict[str, Number]:
    known: dict[str, Number] = {"n": Fraction(n)}
    if design.weights is None:
        known |= {"sum_y": products[0][-1], "sum_yy": products[-1][-1]}
        if design.p == 1:
            known |= {"sum_x": products[0][1], "sum_xx": products[1][1], "sum_xy": products[1][2]}
    return known


def _total(design: Design, products: Matrix) -> Any:
    """SST: about the weighted mean, or about zero when there is no intercept."""
    if not design.has_intercept:
        return products[-1][-1]
    return lookup(catalogue.values({"n": products[0][0], "sum_y": products[0][-1], "sum_yy": products[-1][-1]}), "syy")
