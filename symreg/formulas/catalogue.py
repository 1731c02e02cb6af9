"""The catalogue: every quantity of least squares, with its defining forms in terms of the others.

Fits, worked solutions, the checker and the reference page all read it. The first form is the definition; the rest
are the other routes that textbooks take, and rearrangements for problems that give only summary values.
"""

from collections.abc import Callable, Mapping
from typing import Any

from symreg.formulas import distributions, estimators
from symreg.formulas.quantity import Form, Quantity, Values, sqrt

Arithmetic = Callable[..., Any]


def _entry(key: str, name: str, symbol: str, latex: str, *forms: Form | Arithmetic) -> Quantity:
    return Quantity(key, name, symbol, latex, tuple(f if isinstance(f, Form) else Form(f) for f in forms))


def _line(function: Arithmetic, name: str = "") -> Form:
    return Form(function, name, simple=True)


def _back(function: Arithmetic, simple: bool = False) -> Form:
    return Form(function, simple=simple, rearranged=True)


# fmt: off
_SUMS = (
    _entry("n", "number of observations", "n", "n", _back(lambda df_total: df_total + 1),
           _back(lambda df_residual, p: df_residual + p + 1)),
    _entry("p", "number of predictors", "p", "p"),
    _entry("sum_x", "sum of x", "Σx", r"\sum x", lambda n, mean_x: n * mean_x),
    _entry("sum_y", "sum of y", "Σy", r"\sum y", lambda n, mean_y: n * mean_y),
    _entry("sum_xy", "sum of products", "Σxy", r"\sum xy", lambda sxy, n, mean_x, mean_y: sxy + n * mean_x * mean_y),
    _entry("sum_xx", "sum of squares of x", "Σx²", r"\sum x^2", lambda sxx, n, mean_x: sxx + n * mean_x**2),
    _entry("sum_yy", "sum of squares of y", "Σy²", r"\sum y^2", lambda syy, n, mean_y: syy + n * mean_y**2),
    _entry("mean_x", "mean of x", "x̄", r"\bar{x}", lambda sum_x, n: sum_x / n,
           _back(lambda mean_y, intercept, slope: (mean_y - intercept) / slope, simple=True)),
    _entry("mean_y", "mean of y", "ȳ", r"\bar{y}", lambda sum_y, n: sum_y / n,
           _back(lambda intercept, slope, mean_x: intercept + slope * mean_x, simple=True)),
    _entry("sxx", "sum of squared deviations of x", "Sxx", "S_{xx}",
           lambda sum_xx, sum_x, n: sum_xx - sum_x**2 / n, lambda sum_xx, n, mean_x: sum_xx - n * mean_x**2,
           lambda n, var_x: (n - 1) * var_x, lambda n, population_var_x: n * population_var_x,
           _back(lambda sxy, slope: sxy / slope, simple=True),
           _back(lambda mse, se_slope: mse / se_slope**2, simple=True)),
    _entry("syy", "sum of squared deviations of y", "Syy", "S_{yy}",
           lambda sum_yy, sum_y, n: sum_yy - sum_y**2 / n, lambda sum_yy, n, mean_y: sum_yy - n * mean_y**2,
           lambda n, var_y: (n - 1) * var_y, lambda n, population_var_y: n * population_var_y, lambda sst: sst),
    _entry("sxy", "sum of cross-deviations", "Sxy", "S_{xy}",
           lambda sum_xy, sum_x, sum_y, n: sum_xy - sum_x * sum_y / n,
           lambda sum_xy, n, mean_x, mean_y: sum_xy - n * mean_x * mean_y,
           lambda n, covariance: (n - 1) * covariance, lambda n, population_covariance: n * population_covariance,
           _back(lambda slope, sxx: slope * sxx, simple=True), lambda r, sxx, syy: r * sqrt(sxx * syy)),
)

_SPREAD = (
    _entry("var_x", "sample variance of x", "sx²", "s_x^2", lambda sxx, n: sxx / (n - 1), lambda sd_x: sd_x**2),
    _entry("var_y", "sample variance of y", "sy²", "s_y^2", lambda syy, n: syy / (n - 1), lambda sd_y: sd_y**2),
    _entry("covariance", "sample covariance", "sxy", "s_{xy}", lambda sxy, n: sxy / (n - 1),
           lambda r, sd_x, sd_y: r * sd_x * sd_y),
    _entry("sd_x", "sample standard deviation of x", "sx", "s_x", lambda var_x: sqrt(var_x)),
    _entry("sd_y", "sample standard deviation of y", "sy", "s_y", lambda var_y: sqrt(var_y)),
    _entry("population_var_x", "population variance of x", "σx²", r"\sigma_x^2", lambda sxx, n: sxx / n,
           lambda population_sd_x: population_sd_x**2),
    _entry("population_var_y", "population variance of y", "σy²", r"\sigma_y^2", lambda syy, n: syy / n,
           lambda population_sd_y: population_sd_y**2),
    _entry("population_covariance", "population covariance", "σxy", r"\sigma_{xy}", lambda sxy, n: sxy / n,
           lambda r, population_sd_x, population_sd_y: r * population_sd_x * population_sd_y),
    _entry("population_sd_x", "population standard deviation of x", "σx", r"\sigma_x",
           lambda population_var_x: sqrt(population_var_x)),
    _entry("population_sd_y", "population standard deviation of y", "σy", r"\sigma_y",
           lambda population_var_y: sqrt(population_var_y)),
)

_LINE = (
    _entry("slope", "slope", "β₁", r"\beta_1",
           _line(lambda n, sum_x, sum_y, sum_xy, sum_xx: estimators.slope(n, sum_x, sum_y, sum_xy, sum_xx), "solved"),
           _line(lambda sxy, sxx: sxy / sxx, "mean"),
           _line(lambda n, sum_xy, sum_x, sum_y, sum_xx: (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2), "sum"),
           _line(lambda covariance, var_x: covariance / var_x),
           _line(lambda population_covariance, population_var_x: population_covariance / population_var_x),
           _line(lambda r, sd_y, sd_x: r * sd_y / sd_x),
           _line(lambda r, population_sd_y, population_sd_x: r * population_sd_y / population_sd_x),
           _back(lambda mean_y, intercept, mean_x: (mean_y - intercept) / mean_x, simple=True)),
    _entry("intercept", "intercept", "β₀", r"\beta_0",
           _line(lambda n, sum_x, sum_y, sum_xy, sum_xx: estimators.intercept(n, sum_x, sum_y, sum_xy, sum_xx),
                 "solved"),
           _line(lambda mean_y, slope, mean_x: mean_y - slope * mean_x, "mean"),
           _line(lambda sum_y, slope, sum_x, n: (sum_y - slope * sum_x) / n, "sum")),
    _entry("reverse_slope", "slope of x on y", "bxy", "b_{xy}", _line(lambda sxy, syy: sxy / syy),
           _line(lambda covariance, var_y: covariance / var_y),
           _line(lambda population_covariance, population_var_y: population_covariance / population_var_y),
           _line(lambda r, sd_x, sd_y: r * sd_x / sd_y),
           _line(lambda r, population_sd_x, population_sd_y: r * population_sd_x / population_sd_y)),
    _entry("reverse_intercept", "intercept of x on y", "axy", "a_{xy}",
           _line(lambda mean_x, reverse_slope, mean_y: mean_x - reverse_slope * mean_y)),
    _entry("r", "correlation coefficient", "r", "r", _line(lambda sxy, sxx, syy: sxy / sqrt(sxx * syy)),
           _line(lambda covariance, sd_x, sd_y: covariance / (sd_x * sd_y)),
           _line(lambda population_covariance, population_sd_x, population_sd_y:
                 population_covariance / (population_sd_x * population_sd_y)),
           _line(lambda slope, sd_x, sd_y: slope * sd_x / sd_y),
           _line(lambda slope, r_squared: slope / sqrt(slope**2) * sqrt(r_squared))),
)

_ANOVA = (
    _entry("sst", "total sum of squares", "SST", r"\mathrm{SST}", lambda syy: syy, lambda ssr, sse: ssr + sse,
           _back(lambda sse, r_squared: sse / (1 - r_squared)), _back(lambda ssr, r_squared: ssr / r_squared)),
    _entry("ssr", "regression sum of squares", "SSR", r"\mathrm{SSR}", _line(lambda sxy, sxx: sxy**2 / sxx),
           lambda sst, sse: sst - sse, _line(lambda slope, sxy: slope * sxy), _line(lambda slope, sxx: slope**2 * sxx),
           lambda r_squared, sst: r_squared * sst, lambda msr, df_regression: msr * df_regression),
    _entry("sse", "residual sum of squares", "SSE", r"\mathrm{SSE}", lambda sst, ssr: sst - ssr,
           _line(lambda syy, slope, sxy: syy - slope * sxy),
           _line(lambda sum_yy, intercept, sum_y, slope, sum_xy: sum_yy - intercept * sum_y - slope * sum_xy),
           lambda r_squared, sst: (1 - r_squared) * sst, lambda mse, df_residual: mse * df_residual),
    _entry("df_regression", "regression degrees of freedom", "df_reg", r"\mathrm{df}_{\mathrm{reg}}", lambda p: p,
           _back(lambda df_total, df_residual: df_total - df_residual)),
    _entry("df_residual", "residual degrees of freedom", "df", r"\mathrm{df}", lambda n, p: n - p - 1,
           lambda df_total, df_regression: df_total - df_regression),
    _entry("df_total", "total degrees of freedom", "df_tot", r"\mathrm{df}_{\mathrm{tot}}", lambda n: n - 1,
           lambda df_regression, df_residual: df_regression + df_residual),
    _entry("msr", "regression mean square", "MSR", r"\mathrm{MSR}", lambda ssr, df_regression: ssr / df_regression,
           _back(lambda f, mse: f * mse)),
    _entry("mse", "residual mean square", "MSE", r"\mathrm{MSE}", lambda sse, df_residual: sse / df_residual,
           lambda s: s**2, _back(lambda msr, f: msr / f)),
    _entry("s", "residual standard deviation", "s", "s", lambda mse: sqrt(mse)),
    _entry("mean_squared_error", "mean of the squared residuals", "SSE/n", r"\mathrm{SSE}/n", lambda sse, n: sse / n),
    _entry("rmse", "root mean squared error", "RMSE", r"\mathrm{RMSE}",
           lambda mean_squared_error: sqrt(mean_squared_error)),
    _entry("r_squared", "coefficient of determination", "R²", "R^2", lambda ssr, sst: ssr / sst,
           lambda sse, sst: 1 - sse / sst, _line(lambda r: r**2),
           _line(lambda slope, reverse_slope: slope * reverse_slope)),
    _entry("adjusted_r_squared", "adjusted R²", "R²adj", r"R^2_{\mathrm{adj}}",
           lambda r_squared, df_total, df_residual: 1 - (1 - r_squared) * df_total / df_residual,
           lambda mse, sst, df_total: 1 - mse / (sst / df_total)),
    _entry("f", "F statistic", "F", "F", lambda msr, mse: msr / mse,
           lambda r_squared, df_regression, df_residual: (r_squared / df_regression) / ((1 - r_squared) / df_residual),
           _line(lambda t_slope: t_slope**2)),
    _entry("p_f", "p-value of the F test", "p", "p",
           lambda f, df_regression, df_residual: distributions.f_tail(f, df_regression, df_residual)),
)

_INFERENCE = (
    _entry("level", "confidence level", "1 − α", r"1 - \alpha"),
    _entry("t_critical", "critical value of t", "t*", "t^*",
           lambda level, df_residual: distributions.t_critical((1 - level) / 2, df_residual)),
    _entry("f_critical", "critical value of F", "F*", "F^*",
           lambda level, df_regression, df_residual: distributions.f_critical(1 - level, df_regression, df_residual)),
    _entry("var_slope", "estimated variance of the slope", "Var(β₁)", r"\mathrm{Var}(\beta_1)",
           _line(lambda mse, sxx: mse / sxx), _line(lambda se_slope: se_slope**2)),
    _entry("var_intercept", "estimated variance of the intercept", "Var(β₀)", r"\mathrm{Var}(\beta_0)",
           _line(lambda mse, n, mean_x, sxx: mse * (1 / n + mean_x**2 / sxx)),
           _line(lambda se_intercept: se_intercept**2)),
    _entry("se_slope", "standard error of the slope", "SE(β₁)", r"\mathrm{SE}(\beta_1)",
           _line(lambda var_slope: sqrt(var_slope)), _line(lambda s, sxx: s / sqrt(sxx), "from s"),
           _back(lambda slope, t_slope: slope / t_slope, simple=True)),
    _entry("se_intercept", "standard error of the intercept", "SE(β₀)", r"\mathrm{SE}(\beta_0)",
           _line(lambda var_intercept: sqrt(var_intercept)),
           _line(lambda s, n, mean_x, sxx: s * sqrt(1 / n + mean_x**2 / sxx), "from s")),
    _entry("t_slope", "t statistic of the slope", "t", "t", _line(lambda slope, se_slope: slope / se_slope),
           _line(lambda r, n: r * sqrt(n - 2) / sqrt(1 - r**2))),
    # These hold for any one coefficient of any linear model.
    _entry("estimate", "coefficient", "βⱼ", r"\beta_j"),
    _entry("inverse_diagonal", "diagonal entry of (XᵀX)⁻¹", "cⱼⱼ", "c_{jj}"),
    _entry("std_error", "standard error", "SE(βⱼ)", r"\mathrm{SE}(\beta_j)",
           lambda mse, inverse_diagonal: sqrt(mse * inverse_diagonal),
           lambda s, inverse_diagonal: s * sqrt(inverse_diagonal), _back(lambda estimate, t: estimate / t)),
    _entry("t", "t statistic", "t", "t", lambda estimate, std_error: estimate / std_error),
    _entry("p_value", "two-sided p-value", "p", "p", lambda t, df_residual: distributions.t_two_sided(t, df_residual)),
    _entry("margin", "margin of error", "ME", r"\mathrm{ME}", lambda t_critical, std_error: t_critical * std_error),
    _entry("lower", "lower confidence limit", "lower", r"\mathrm{lower}", lambda estimate, margin: estimate - margin),
    _entry("upper", "upper confidence limit", "upper", r"\mathrm{upper}", lambda estimate, margin: estimate + margin),
)

_PREDICTION = (
    _entry("x0", "x at which to predict", "x₀", "x_0"),
    _entry("prediction", "prediction", "ŷ", r"\hat{y}", _line(lambda intercept, slope, x0: intercept + slope * x0)),
    _entry("leverage", "leverage", "h₀", "h_0", _line(lambda n, x0, mean_x, sxx: 1 / n + (x0 - mean_x) ** 2 / sxx)),
    _entry("se_mean", "standard error of the mean response", "SE(mean)", r"\mathrm{SE}(\mathrm{mean})",
           lambda mse, leverage: sqrt(mse * leverage), lambda s, leverage: s * sqrt(leverage)),
    _entry("se_prediction", "standard error of a new observation", "SE(pred)", r"\mathrm{SE}(\mathrm{pred})",
           lambda mse, leverage: sqrt(mse * (1 + leverage)), lambda s, leverage: s * sqrt(1 + leverage)),
)
# fmt: on

CATALOGUE: Mapping[str, Quantity] = {q.key: q for q in _SUMS + _SPREAD + _LINE + _ANOVA + _INFERENCE + _PREDICTION}


def values(known: Mapping[str, Any], simple: bool = True) -> Values:
    """The quantities that follow from `known`; `simple` says that the model is a straight line with an intercept.

    >>> from fractions import Fraction
    >>> values({"sxy": Fraction(190), "sxx": Fraction(28)})["slope"]
    Fraction(95, 14)
    """
    return Values(CATALOGUE, known, simple)
