"""The letters of a fitted model, and its equation."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from symreg.fitting import Fit
from symreg.fitting.numbers import decimal
from symreg.formulas import notation
from symreg.formulas.notation import Call, Name, Term
from symreg.formulas.reals import Number
from symreg.rendering import mathematics
from symreg.rendering.document import Equation, Inline, Math, Styled
from symreg.rendering.views.wording import is_short


class Symbols:
    """Columns are written as x, or x₁, x₂, ..., so that no name of the user's is ever set as mathematics."""

    def __init__(self, fit: Fit, lettering: str) -> None:
        self._fit = fit
        first = 0 if fit.has_intercept else 1
        self._coefficients = [Name(f"betahat_{first + j}") for j in range(len(fit.coefficients))]
        self._lettering = mathematics.suited(lettering, self._coefficients)
        if self._lettering.name != "beta":  # b₁, unlike β₁, already means the estimate
            self._coefficients = [Name(each.name.replace("hat", "")) for each in self._coefficients]
        several = len(fit.predictors) > 1
        self._predictors = {name: Name(f"x_{j}" if several else "x") for j, name in enumerate(fit.predictors, 1)}

    def _math(self, term: Term) -> Math:
        return Math(mathematics.latex(term, self._lettering), mathematics.text(term, self._lettering))

    def prose(self, sentence: str) -> str:
        return mathematics.prose(sentence, self._lettering)

    def coefficients(self) -> list[Math]:
        return list(map(self._math, self._coefficients))

    def predictors(self) -> list[Math]:
        return list(map(self._math, self._predictors.values()))

    def response(self) -> Math:
        return self._math(Name("phat" if self._fit.model == "logistic" else "yhat"))

    def key(self) -> tuple[Inline, ...]:
        """Which column each letter stands for, and n."""
        fit = self._fit

        def named(name: str, symbol: Math) -> tuple[Inline, ...]:
            return (symbol,) if symbol.text == name else (Styled(name), " (", symbol, ")")

        parts: list[Inline] = ["Regression of ", *named(fit.response, Math("y", "y"))]
        for number, (name, symbol) in enumerate(zip(fit.predictors, self.predictors(), strict=True), 1):
            parts += [
                " on " if number == 1 else " and " if number == len(fit.predictors) else ", ",
                *named(name, symbol),
            ]
        if fit.weights:
            parts += [", weighted by ", *named(fit.weights, Math("w", "w"))]
        return *parts, ", with ", Math(f"n = {fit.n}", f"n = {fit.n}"), "."

    def equation(self, digits: int) -> Equation:
        """The fitted equation in decimals, after its exact form if that is short and says more."""
        fit = self._fit
        left = self._math(Name("yhat"))
        if fit.model == "logistic":
            left = self._math(Call(Name("ln"), (Name("phat") / (1 - Name("phat")),)))
        rounded = self._math(self._right(lambda value: notation.Number(decimal(value, digits))))
        fractions = [value for value in fit.estimates if isinstance(value, Fraction) and is_short(value)]
        if len(fractions) < len(fit.estimates) or fit.model in ("exponential", "power"):
            return Equation((left, rounded), ("≈",))
        if all(Fraction(decimal(value, digits)) == value for value in fractions):
            return Equation((left, rounded))
        return Equation((left, self._math(self._right(mathematics.term)), rounded), ("=", "≈"))

    def _right(self, write: Callable[[Number], Term]) -> Term:
        fit = self._fit
        if fit.model in ("exponential", "power") and fit.multiplier is not None and fit.slope is not None:
            slope, x = write(fit.slope), Name("x")
            return write(fit.multiplier) * (Name("e") ** (slope * x) if fit.model == "exponential" else x**slope)
        coefficients = fit.coefficients[::-1] if self._lettering.slope_first else fit.coefficients
        terms: list[Term] = []
        for coefficient in coefficients:
            term = write(-coefficient.estimate if coefficient.estimate < 0 else coefficient.estimate)
            if coefficient.predictor is not None:
                letter = self._predictors[coefficient.predictor]
                term *= letter**coefficient.power if coefficient.power > 1 else letter
            terms.append(-term if coefficient.estimate < 0 else term)
        return reduce(Term.__add__, terms)
