"""The result of a fit. It holds the solution; everything else follows from the catalogue when it is asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

from symreg.fitting import matrices, wording
from symreg.fitting.data import Data
from symreg.fitting.design import Design
from symreg.fitting.inference import LEVEL, AnovaRow, Coefficient, Prediction, confidence_level, lookup
from symreg.fitting.matrices import Matrix
from symreg.fitting.numbers import decimal
from symreg.fitting.penalties import Penalty
from symreg.fitting.predictions import points, predict_with_intervals, responses
from symreg.fitting.products import Moments
from symreg.formulas import catalogue, distributions
from symreg.formulas.quantity import Values
from symreg.formulas.reals import Number, exp

# These would follow from a weighted SST as if it were Syy.
_UNWEIGHTED = frozenset({"syy", "var_y", "sd_y", "population_var_y", "population_sd_y", "mean_squared_error", "rmse"})


class Likelihood(NamedTuple):
    """What a logistic fit knows at its maximum."""

    logarithm: Number
    null: Number  # of the model with no predictors
    information: Matrix


class _Quantity:
    """An attribute of a fit that is an entry of the catalogue."""

    def __init__(self, key: str = "") -> None:
        self.key = key

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = self.key or name

    def __get__(self, fit: "Fit", owner: type) -> Number | None:
        return None if fit is None else fit[self.key]


class _Count(_Quantity):
    def __get__(self, fit: "Fit", owner: type) -> int | None:  # type: ignore[override]
        count = super().__get__(fit, owner)
        return int(count) if isinstance(count, Fraction) else None


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """A fitted model. Rational results are Fractions, and what is undefined or does not apply is None.

    >>> from symreg import fit
    >>> line = fit([1, 2, 3, 4], [2, 4, 5, 8])
    >>> line.slope, line.r_squared, line.residual_sd, line.predict(5)
    (Fraction(19, 10), Fraction(361, 375), sqrt(7/20), Fraction(19, 2))
    """

    model: str
    design: Design
    n: int
    estimates: tuple[Number, ...]
    gram: Matrix  # XᵀWX
    xty: tuple[Number, ...]
    known: Mapping[str, Number]  # the quantities from which the catalogue finds the rest
    is_line: bool = False  # one term, an intercept, no weights and no penalty
    penalty: Penalty | None = None
    unique: bool = True
    likelihood: Likelihood | None = None
    moments: Moments | None = None
    data: Data | None = None
    remarks: tuple[str, ...] = ()  # on how the input was read

    sum_x, sum_y, sum_xy, sum_xx, sum_yy = _Quantity(), _Quantity(), _Quantity(), _Quantity(), _Quantity()
    mean_x, mean_y, sxx, sxy, syy = _Quantity(), _Quantity(), _Quantity(), _Quantity(), _Quantity()
    var_x, var_y, sd_x, sd_y, covariance = _Quantity(), _Quantity(), _Quantity(), _Quantity(), _Quantity()
    sse, ssr, sst, mse, msr, rmse = _Quantity(), _Quantity(), _Quantity(), _Quantity(), _Quantity(), _Quantity()
    r, r_squared, adjusted_r_squared, f, p_f = _Quantity(), _Quantity(), _Quantity(), _Quantity(), _Quantity()
    residual_sd = _Quantity("s")
    df_residual, df_regression, df_total = _Count(), _Count(), _Count()

    def __getitem__(self, key: str) -> Number | None:
        """Any quantity of the catalogue, by its key."""
        if key not in catalogue.CATALOGUE:
            raise KeyError(key)
        if key in ("slope", "intercept"):
            return self.slope if key == "slope" else self.intercept
        return None if self.weights is not None and key in _UNWEIGHTED else lookup(self._values, key)

    def values(self, **chosen: Any) -> Values:
        """The catalogue's values for this fit, with choices such as `level` and `x0` added."""
        return catalogue.values({**self.known, **chosen}, self.is_line)

    @cached_property
    def _values(self) -> Values:
        return self.values()

    # What was fitted

    @property
    def response(self) -> str:
        return self.design.response

    @property
    def predictors(self) -> tuple[str, ...]:
        return self.design.predictors

    @property
    def weights(self) -> str | None:
        """The name of the column of weights."""
        return self.design.weights

    @property
    def degree(self) -> int:
        return self.design.degree

    @property
    def has_intercept(self) -> bool:
        return self.design.has_intercept

    @property
    def is_curve(self) -> bool:
        """Whether ln y was fitted in place of y."""
        return self.model in ("exponential", "power")

    @property
    def title(self) -> str:
        return wording.title(self)

    @property
    def direction(self) -> str | None:
        """What the sign of the slope means."""
        return wording.direction(self)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader must know to take the numbers rightly."""
        return (*self.remarks, *wording.notes(self))

    @property
    def objective(self) -> str:
        """What the coefficients minimise."""
        return self.penalty.objective if self.penalty else "−log-likelihood" if self.likelihood else "SSE"

    @property
    def objective_value(self) -> Number | None:
        slopes = self.estimates[self.has_intercept :]
        if self.penalty and isinstance(self.sse, Fraction) and matrices.is_exact(slopes):
            return self.penalty.value(self.sse, slopes)
        return -self.likelihood.logarithm if self.likelihood else self.sse

    # Coefficients and their uncertainty

    @property
    def intercept(self) -> Number | None:
        return self.estimates[0] if self.has_intercept else None

    @property
    def slope(self) -> Number | None:
        """The coefficient of x, if that is the only term besides the intercept."""
        return self.estimates[-1] if self.design.p == 1 else None

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
        df = None if self.likelihood else self.df_residual
        rows = zip(self.design.terms, self.estimates, self.std_errors, strict=True)
        return tuple(Coefficient(*term, estimate, std_error, df) for term, estimate, std_error in rows)

    @cached_property
    def std_errors(self) -> tuple[Number | None, ...]:
        if self.is_line:
            return self["se_intercept"], self["se_slope"]
        if self.dispersion is None:
            return (None,) * len(self.estimates)
        std_error = catalogue.CATALOGUE["std_error"].forms[0]
        diagonal = (self._inverse_entry(j, j) for j in range(len(self.estimates)))
        return tuple(std_error({"mse": self.dispersion, "inverse_diagonal": entry}) for entry in diagonal)

    @property
    def dispersion(self) -> Number | None:
        """The factor that turns `inverse` into the covariance matrix."""
        return Fraction(1) if self.likelihood else self.mse

    @cached_property
    def inverse(self) -> Matrix | None:
        """(XᵀWX)⁻¹; in logistic regression, the inverse of the information."""
        return None if self.penalty else matrices.inverse(self._curvature)

    @cached_property
    def _inverse_entry(self) -> matrices.Entries:
        return matrices.inverse_entries(self._curvature, quick=True)

    @property
    def _curvature(self) -> Matrix:
        return self.likelihood.information if self.likelihood else self.gram

    def leverage(self, row: Sequence[Number]) -> Number:
        """xᵀ(XᵀWX)⁻¹x, for a row x of the design matrix."""
        return matrices.dot(row, matrices.times(matrices.tabulate(self._inverse_entry, len(row)), row))

    @cached_property
    def covariance_matrix(self) -> Matrix | None:
        if self.dispersion is None or self.inverse is None:
            return None
        return tuple(tuple(self.dispersion * entry for entry in row) for row in self.inverse)

    def t_critical(self, level: Any = LEVEL) -> Number | None:
        """The multiplier of a two-sided interval; z in logistic regression."""
        if self.likelihood:
            return distributions.z_critical((1 - confidence_level(level)) / 2)
        return lookup(self.values(level=confidence_level(level)), "t_critical")

    def f_critical(self, level: Any = LEVEL) -> Number | None:
        return None if self.likelihood else lookup(self.values(level=confidence_level(level)), "f_critical")

    @property
    def anova(self) -> tuple[AnovaRow, ...]:
        if self.penalty or self.likelihood or self.sse is None:
            return ()
        return (
            AnovaRow("Regression", self.df_regression, self.ssr, self.msr, self.f, self.p_f),
            AnovaRow("Residual", self.df_residual, self.sse, self.mse),
            AnovaRow("Total", self.df_total, self.sst),
        )

    # Predictions

    def predict(self, x: Any) -> Any:
        """The fitted value at one point, or a tuple of them at several. A point has one value for each predictor."""
        rows, several = points(self.design, x)
        values = responses(self, rows)
        return values if several else values[0]

    def prediction(self, x: Any, level: Any = LEVEL) -> Prediction:
        """The fitted value at one point, with its standard errors and intervals."""
        return predict_with_intervals(self, x, confidence_level(level))

    @cached_property
    def fitted(self) -> tuple[Number, ...] | None:
        return None if self.data is None else responses(self, zip(*self.data.x, strict=True))

    @cached_property
    def residuals(self) -> tuple[Number, ...] | None:
        if self.data is None or self.fitted is None:
            return None
        return tuple(y - fitted for y, fitted in zip(self.data.y, self.fitted, strict=True))

    # Logistic regression

    @property
    def log_likelihood(self) -> Number | None:
        return self.likelihood.logarithm if self.likelihood else None

    @property
    def deviance(self) -> Number | None:
        return -2 * self.likelihood.logarithm if self.likelihood else None

    @property
    def null_deviance(self) -> Number | None:
        return -2 * self.likelihood.null if self.likelihood else None

    @property
    def aic(self) -> Number | None:
        return 2 * len(self.estimates) - 2 * self.likelihood.logarithm if self.likelihood else None

    @property
    def pseudo_r_squared(self) -> Number | None:
        """McFadden's."""
        return 1 - self.likelihood.logarithm / self.likelihood.null if self.likelihood else None

    @property
    def odds_ratios(self) -> tuple[Number, ...] | None:
        return tuple(map(exp, self.estimates)) if self.likelihood else None

    # Curves

    @property
    def multiplier(self) -> Number | None:
        """The a of y = a·e^(bx) or y = a·x^b."""
        return exp(self.estimates[0] if self.has_intercept else 0) if self.is_curve else None

    @property
    def growth(self) -> Number | None:
        """The e^b by which an exponential curve is multiplied for each unit of x."""
        return exp(self.slope) if self.model == "exponential" and self.slope is not None else None

    def __repr__(self) -> str:
        pairs = zip(self.design.terms, self.estimates, strict=True)
        estimates = ", ".join(f"{term.name} {decimal(value)}" for term, value in pairs)
        return f"<Fit of {self.response}, {self.model}, n = {self.n}: {estimates}>"

    def __str__(self) -> str:
        return str(import_module("symreg.rendering").show(self, "text"))

    def _repr_html_(self) -> str:
        return str(import_module("symreg.rendering").show(self, "html-fragment"))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
