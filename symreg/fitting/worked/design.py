"""The letters of a fit's columns, and the opening table of their products and totals."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from operator import mul
from typing import TYPE_CHECKING, TypeAlias

from symreg.fitting.worked.arithmetic import Known, evaluate, total
from symreg.fitting.worked.sheet import Column, Sheet
from symreg.formulas import reals
from symreg.formulas.notation import Add, Call, Mul, Name, Neg, Number, Series, Term, Word

if TYPE_CHECKING:
    from symreg.fitting import Fit

# A product of columns, by their letters: () is the intercept's column of ones and ("x", "x") is x².
Product: TypeAlias = tuple[str, ...]

_TABLE_COLUMNS = 11  # more than this do not fit across a page


def ln(term: Term) -> Term:
    return Call(Name("ln"), (term,))


def added(terms: Iterable[Term]) -> Term:
    first, *rest = terms
    return Add((first, *rest)) if rest else first


def multiplied(*factors: Term) -> Term:
    flat = [part for factor in factors for part in (factor.factors if isinstance(factor, Mul) else (factor,))]
    flat = [factor for factor in flat if factor != Number("1")]
    return Mul(tuple(flat)) if len(flat) > 1 else flat[0] if flat else Number("1")


class Design:
    """A fit in letters: x or x₁, x₂, ... and y, with capitals for their logarithms and w for weights."""

    def __init__(self, fit: "Fit", sheet: Sheet, rows: int | None) -> None:
        self.fit = fit
        self.sheet = sheet
        self.data = fit.data if fit.data is not None and (rows is None or len(fit.data) <= rows) else None
        several = len(fit.predictors) > 1
        self.inputs = [f"x_{j}" if several else "x" for j in range(1, len(fit.predictors) + 1)]
        self.predictors = [letter.upper() if fit.model == "power" else letter for letter in self.inputs]
        self.response = "Y" if fit.model in ("exponential", "power") else "y"
        letters = dict(zip(fit.predictors, self.predictors, strict=True))
        self.terms: list[Product] = [
            () if each.predictor is None else (letters[each.predictor],) * each.power for each in fit.coefficients
        ]
        self.numbers = range(not fit.has_intercept, len(self.terms) + (not fit.has_intercept))
        self.weighted = fit.weights is not None
        self.given: dict[str, Sequence[Fraction]] = {}
        if self.data is not None:
            self.given = {**dict(zip(self.inputs, self.data.x, strict=True)), "y": self.data.y}
            if self.data.weights is not None:
                self.given["w"] = self.data.weights
        self.columns: dict[str, Sequence[reals.Number]] = dict(self.given)
        for letter in (*self.predictors, self.response):
            if letter not in self.columns and self.data is not None:
                self.columns[letter] = [reals.log(value) for value in self.given[letter.lower()]]

    def name(self, product: Product, weighted: bool = False) -> Term:
        powers = Counter(self._sorted(product, weighted))
        return multiplied(*(Name(letter) ** power if power > 1 else Name(letter) for letter, power in powers.items()))

    def values(self, product: Product, weighted: bool = False) -> list[reals.Number]:
        columns = [self.columns[letter] for letter in self._sorted(product, weighted)]
        return [reduce(mul, (column[row] for column in columns), Fraction(1)) for row in range(len(self.given["y"]))]

    def key(self, product: Product) -> str:
        """The sheet's key for a total. For a straight line these are the catalogue's keys."""
        return "sum_" + "".join(self._sorted(product)).lower()

    def sum(self, left: Product, right: Product = ()) -> Known:
        """The total, weighted if the fit is, of the product of two columns of the model."""
        product = left + right
        if not product and not self.weighted:
            return self.sheet["n"]
        if (key := self.key(product)) not in self.sheet:
            value = total(self.values(product, True)) if self.data is not None else self._moment(left, right)
            self.sheet.note(key, Series(self.name(product, True)), value, full=True)
        return self.sheet[key]

    def coefficient(self, number: int) -> Name:
        return Name(f"beta_{number}")

    @property
    def coefficients(self) -> list[Known]:
        return [self.sheet[f"beta_{number}"] for number in self.numbers]

    def combination(self, coefficients: Sequence[Term] = (), terms: Sequence[Term] = ()) -> Term:
        """β₀ + β₁x + ..., in letters unless other coefficients or terms are given."""
        coefficients = coefficients or [self.coefficient(number) for number in self.numbers]
        terms = terms or [self.name(term) for term in self.terms]
        return added(multiplied(*pair) for pair in zip(coefficients, terms, strict=True))

    def squared_errors(self) -> Term:
        """Σ(y − β₀ − β₁x)², with its weights."""
        parts = (
            Neg(multiplied(self.coefficient(j), self.name(term)))
            for j, term in zip(self.numbers, self.terms, strict=True)
        )
        square = Add((Name(self.response), *parts)) ** 2
        return Series(Name("w") * square if self.weighted else square)

    def fitted_equation(self) -> Term:
        """The right side of the fitted model, with the coefficients as they were printed."""
        return signed_sum([each.shown for each in self.coefficients], [self.name(term) for term in self.terms], True)

    def fitted_values(self) -> list[reals.Number]:
        columns = [self.values(term) for term in self.terms]
        estimates = [each.value for each in self.coefficients]
        return [total(map(mul, estimates, row)) for row in zip(*columns, strict=True)]

    def introduce(self) -> None:
        """Say which column each letter stands for."""
        named = [*zip(self.inputs, self.fit.predictors, strict=True), ("y", self.fit.response)]
        named += [("w", self.fit.weights)] if self.fit.weights is not None else []
        pairs = [(Name(letter), Word(name)) for letter, name in named if name != letter.replace("_", "")]
        if pairs:
            self.sheet.say("letters", *(term for pair in pairs for term in pair))
        self.sheet.give("n", Name("n"), self.fit.n)

    def tabulate(self, products: Iterable[Product]) -> None:
        """The data and the given products of its columns, with totals; or the totals alone if there is no data."""
        wanted = list(dict.fromkeys(tuple(self._sorted(product)) for product in products if product or self.weighted))
        if self.data is None:
            self.sheet.say("sums only" if self.fit.data is None else "long data")
            self.sheet.restate(self.sheet["n"], *(self.sum(*self._split(product)) for product in wanted))
            return
        columns = []
        for letter in self.columns:
            own = () if letter == "w" else (letter,)
            key = self.key(own) if own in wanted and (letter == "w" or not self.weighted) else ""
            columns.append(Column(Name(letter), self.columns[letter], key, given=letter in self.given))
        tabulated = {column.key for column in columns}
        extra = [product for product in wanted if self.key(product) not in tabulated]
        if len(columns) + len(extra) <= _TABLE_COLUMNS:
            columns += [Column(self.name(each, True), self.values(each, True), self.key(each)) for each in extra]
        self.sheet.say("data and totals" if any(column.key for column in columns) else "data")
        self.sheet.table(columns)
        self.sheet.restate(self.sheet["n"], *(self.sum(product) for product in wanted))

    def products(self) -> list[Product]:
        """Every product that the normal equations and the sums of squares need, in the order of a table."""
        y = (self.response,)
        terms = [term for term in self.terms if term]
        singles: list[Product] = [(), *terms, y] if self.fit.has_intercept else []
        squares = [left + right for left, right in combinations_with_replacement(terms, 2)]
        with_y = [term + y for term in terms]
        last = [y + y] if self.fit.sse is not None else []
        return singles + (with_y + squares if len(terms) == 1 else squares + with_y) + last

    def _sorted(self, product: Product, weighted: bool = False) -> list[str]:
        order = [*self.predictors, self.response]
        return ["w"] * (weighted and self.weighted) + sorted(product, key=order.index)

    def _split(self, product: Product) -> tuple[Product, Product]:
        """Two columns of the model whose product this is."""
        factors = [(), *self.terms, (self.response,)]
        return next(
            (product[:at], product[at:]) for at in range(len(product) + 1) if {product[:at], product[at:]} <= {*factors}
        )

    def _moment(self, left: Product, right: Product) -> reals.Number:
        fit, y = self.fit, (self.response,)
        if y not in (left, right):
            return fit.gram[self.terms.index(left)][self.terms.index(right)]
        if left != right:
            return fit.xty[self.terms.index(right if left == y else left)]
        if fit.moments is not None and not fit.is_curve:
            return fit.moments.products[-1][-1]
        assert fit.sse is not None
        return fit.sse + total(map(mul, fit.estimates, fit.xty))


def signed_sum(coefficients: Sequence[Term], terms: Sequence[Term], labelled: bool = False) -> Term:
    """3 − 2x rather than 3 + (−2)x. If `labelled`, the first two are an intercept and a slope, which may be swapped."""
    pieces = []
    for at, (coefficient, term) in enumerate(zip(coefficients, terms, strict=True)):
        negative = evaluate(coefficient) < 0
        if isinstance(coefficient, Number):
            coefficient = Number(coefficient.digits.lstrip("-"), f"beta_{at}" * (labelled and terms[0] == Number("1")))
        elif isinstance(coefficient, Neg):
            coefficient = coefficient.term
        product = coefficient if term == Number("1") else multiplied(coefficient, term)
        pieces.append(Neg(product) if negative else product)
    return added(pieces)
