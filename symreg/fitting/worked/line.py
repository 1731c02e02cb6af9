"""The coefficients of a model with one term, by the formulas of a first course."""

from symreg.fitting.worked.arithmetic import Known
from symreg.fitting.worked.design import Design, Product
from symreg.fitting.worked.sheet import Column
from symreg.formulas.notation import Name, Series, Term


def by_sums(design: Design) -> None:
    """The sum form. With weights it is the same formula, with Σw for n."""
    sheet, size = design.sheet, design.sum(())
    sheet.section("slope and intercept")
    sheet.known["slope"] = sheet.work("beta_1", design.coefficient(1), sheet.form("slope", "sum", n=size))
    intercept = sheet.form("intercept", "sum", n=size)
    sheet.known["intercept"] = sheet.work("beta_0", design.coefficient(0), intercept, exactly=True)


def by_means(design: Design) -> None:
    """The mean form, from a table of deviations where there is data."""
    sheet = design.sheet
    x, y = design.terms[1], (design.response,)
    sheet.section("means")
    mean(design, x)
    mean(design, y)
    sheet.section("deviations")
    if design.data is None:
        centred(design, x, y)
        centred(design, x, x)
    else:
        _deviations(design, x, y)
    sheet.section("slope and intercept")
    sheet.known["slope"] = sheet.work("beta_1", design.coefficient(1), sheet.form("slope", "mean"))
    sheet.known["intercept"] = sheet.work(
        "beta_0", design.coefficient(0), sheet.form("intercept", "mean"), exactly=True
    )


def through_origin(design: Design) -> None:
    """The mean form again, with sums about zero in place of sums about the means."""
    x, y = design.terms[0], (design.response,)
    design.sheet.section("slope")
    slope = design.sheet.form("slope", "mean", sxy=design.sum(x, y), sxx=design.sum(x, x))
    design.sheet.work("beta_1", design.coefficient(1), slope)


def mean(design: Design, column: Product) -> Known:
    """The mean of a column, worked out the first time it is needed."""
    sheet, key = design.sheet, design.key(column).replace("sum", "mean", 1)
    if key not in sheet:
        formula = sheet.form("mean_x", sum_x=design.sum(column), n=design.sum(()))
        letter, _, number = column[0].partition("_")
        number += "w" * design.weighted
        name = Name(f"{letter}bar{'_' * bool(number)}{number}") if len(column) == 1 else None
        sheet.work(key, name, formula, full=True)
    return sheet[key]


def about_means(design: Design, left: Product, right: Product) -> Term:
    """The formula for a sum of products about the means, or about zero if the model has no intercept."""
    if not design.fit.has_intercept:
        return design.sum(left, right)
    products, sums, size = design.sum(left, right), design.sum(left), design.sum(())
    if left == right:
        return design.sheet.form("sxx", sum_xx=products, sum_x=sums, n=size)
    return design.sheet.form("sxy", sum_xy=products, sum_x=sums, sum_y=design.sum(right), n=size)


def centred(design: Design, left: Product, right: Product) -> Known:
    """Sxx, Sxy, S₁₂ and the like, worked out the first time they are needed."""
    if not design.fit.has_intercept:
        return design.sum(left, right)
    order = [*design.terms, (design.response,)]
    left, right = sorted((left, right), key=order.index)
    single = len(design.terms) == 2
    labels = [each[0] if single or each == order[-1] else str(order.index(each)) for each in (left, right)]
    subscript = ("," if len(design.terms) > 10 else "").join(labels)
    if (key := f"s{subscript}".lower()) not in design.sheet:
        design.sheet.work(key, Name(f"S_{subscript}"), about_means(design, left, right), full=True)
    return design.sheet[key]


def _deviations(design: Design, x: Product, y: Product) -> None:
    sheet = design.sheet
    across, up = (Name(column[0]) - mean(design, column).name for column in (x, y))
    dx, dy = ([value - mean(design, column).value for value in design.values(column)] for column in (x, y))
    weights = design.values((), weighted=True)
    products = {"sxy": (across * up, dx, dy), "sxx": (across**2, dx, dx), "syy": (up**2, dy, dy)}
    columns = [Column(across, dx), Column(up, dy)]
    for key, (name, left, right) in products.items():
        values = [w * a * b for w, a, b in zip(weights, left, right, strict=True)]
        columns.append(Column(Name("w") * name if design.weighted else name, values, key))
    sheet.table(columns)
    for column, subscript in zip(columns[2:], (x + y, x + x, y + y), strict=True):
        name = Name(f"S_{''.join(subscript)}")
        sheet.quote(column.key, name, sheet[column.key].value, Series(column.name), full=True)
