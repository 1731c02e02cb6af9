"""Ridge, lasso and elastic net: the objective, and the coefficients that minimise it."""

from symreg.fitting.worked import line, matrix
from symreg.fitting.worked.arithmetic import Known, evaluate, write, write_datum
from symreg.fitting.worked.design import Design, Product, added, multiplied, signed_sum
from symreg.fitting.worked.steps import Line
from symreg.formulas.notation import Call, Chain, Group, Name, Neg, Number, Term, Word


def objective(design: Design) -> None:
    """State what is minimised, in the textbook's scaling whichever scaling was asked for."""
    sheet, penalty = design.sheet, design.fit.penalty
    assert penalty is not None
    both = design.fit.model == "elastic-net"
    slopes = [design.coefficient(number) for number in design.numbers if number]
    parts = [design.squared_errors()]
    strengths = []
    if design.fit.model != "ridge":
        strengths.append(sheet.give("l1", Name("lambda_1" if both else "lambda"), penalty.l1))
        parts.append(strengths[-1] * added(Group((slope,), "||") for slope in slopes))
    if design.fit.model != "lasso":
        strengths.append(sheet.give("l2", Name("lambda_2" if both else "lambda"), penalty.l2))
        parts.append(strengths[-1] * added(slope**2 for slope in slopes))
    sheet.say("objective")
    sheet.state(Name("L"), added(parts))
    sheet.restate(*strengths)
    if penalty.scaling != "textbook":
        sheet.say("other scaling", Word(penalty.scaling), write_datum(penalty.strength))


def coefficients(design: Design) -> None:
    slopes = [term for term in design.terms if term]
    if len(slopes) == 1:
        _one_slope(design, slopes[0])
    elif design.fit.model == "ridge":
        matrix.ridge(design)
        return
    else:
        _active_set(design, slopes)
    if design.fit.has_intercept:
        _intercept(design, slopes)


def _shrunk(design: Design, term: Product) -> Term:
    """The sum of squares of a column, with the ridge penalty added."""
    squares = line.centred(design, term, term)
    return squares + design.sheet["l2"] if "l2" in design.sheet else squares


def _one_slope(design: Design, x: Product) -> None:
    sheet = design.sheet
    if design.fit.has_intercept:
        sheet.section("centred sums")
    products: Term = line.centred(design, x, (design.response,))
    squares = _shrunk(design, x)
    sheet.section("slope and intercept" if design.fit.has_intercept else "slope")
    if not evaluate(squares):
        sheet.say("constant column")
        sheet.quote("beta_1", design.coefficient(1), design.fit.estimates[-1])
        return
    if "l1" in sheet:
        sheet.say("soft threshold", products, sheet["l1"] / 2)
        excess = Group((products,), "||") - sheet["l1"] / 2
        products = Call(Name("sign"), (products,)) * Call(Name("max"), (excess, Number("0")))
    sheet.work("beta_1", design.coefficient(1), sheet.form("slope", "mean", sxy=products, sxx=squares))


def _active_set(design: Design, slopes: list[Product]) -> None:
    """Once it is known which coefficients are zero and which signs the others have, the conditions are linear."""
    sheet, y = design.sheet, (design.response,)
    if design.fit.has_intercept:
        sheet.section("centred sums")
    for at, left in enumerate(slopes):
        for right in (*slopes[at:], y):
            line.centred(design, left, right)
    estimates = design.fit.estimates[-len(slopes) :]
    betas = {term: sheet.note(f"beta_{j}", design.coefficient(j), estimates[j - 1]) for j, term in enumerate(slopes, 1)}
    active = {term: beta for term, beta in betas.items() if beta.value}
    threshold = sheet["l1"] / 2
    sheet.section("coefficients")
    sheet.say("signs", *map(_sign, betas.values()))
    if active:
        sheet.say("active equations")
    for term, beta in active.items():
        factors = [_shrunk(design, term) if other == term else line.centred(design, term, other) for other in active]
        products = line.centred(design, term, y)
        side = products - threshold if beta.value > 0 else products + threshold
        sheet.state(added(factor * each for factor, each in zip(factors, active.values(), strict=True)), side)
        *numbers, constant = (write(evaluate(part), sheet.digits + 2, full=True) for part in (*factors, side))
        exact = all(evaluate(a) == evaluate(b) for a, b in zip((*numbers, constant), (*factors, side), strict=True))
        left_side = signed_sum(numbers, [each.name for each in active.values()])
        sheet.add(Line((Chain((left_side, constant), ("=" if exact else "≈",)),)))
    if active:
        sheet.say("solving")
    sheet.restate(*betas.values())
    for j, term in enumerate(slopes, 1):
        if term not in active:
            others = (Neg(multiplied(line.centred(design, term, other), beta)) for other, beta in active.items())
            sheet.say("stays zero", betas[term], Group((Name(f"rho_{j}"),), "||"), threshold)
            sheet.work(f"rho_{j}", Name(f"rho_{j}"), added((line.centred(design, term, y), *others)))
    if len(active) < len(slopes):
        sheet.work("threshold", None, threshold, full=True)


def _intercept(design: Design, slopes: list[Product]) -> None:
    sheet, y = design.sheet, (design.response,)
    if len(slopes) == 1:
        line.mean(design, slopes[0])
        line.mean(design, y)
        formula = sheet.form("intercept", "mean", slope=sheet["beta_1"])
    else:
        parts = (Neg(sheet[f"beta_{j}"] * design.sum(term)) for j, term in enumerate(slopes, 1))
        formula = added((design.sum(y), *parts)) / design.sum(())
    sheet.work("beta_0", design.coefficient(0), formula, exactly=True)


def _sign(beta: Known) -> Chain:
    return Chain((beta.name, Number("0")), (">" if beta.value > 0 else "<" if beta.value < 0 else "=",))
