"""Results for programs: JSON, and CSV for a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symreg.errors import InputError
from symreg.fitting.numbers import decimal, fraction_text
from symreg.formulas.reals import Number
from symreg.rendering import view
from symreg.rendering.characters import inert
from symreg.rendering.options import Options

if TYPE_CHECKING:
    from symreg.checking.findings import Finding, Report
    from symreg.derivation import Derivation
    from symreg.fitting import Fit
    from symreg.rendering.views.marking import Submission

Record = dict[str, Any]

_ROWS = 1_000  # of fitted values in JSON, unless all are asked for
_STATISTICS = (
    *("sse", "ssr", "sst", "mse", "msr", "residual_sd", "rmse", "r_squared", "adjusted_r_squared", "f", "p_f"),
    *("sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy", "mean_x", "mean_y", "sxx", "sxy", "syy", "r"),
    *("intercept", "slope", "objective_value"),
)
_OF_MODEL = {
    "logistic": ("log_likelihood", "deviance", "null_deviance", "aic", "pseudo_r_squared"),
    "exponential": ("multiplier", "growth"),
    "power": ("multiplier",),
}


def as_json(kind: str, result: Any, options: Options) -> str:
    """JSON in ASCII, so that it survives any console. Reports take one line each."""
    if kind in ("report", "marking"):
        return "\n".join(json.dumps(_submission(each, options)) for each in _submissions(kind, result))
    if kind == "document":
        return json.dumps(_plain(result), indent=2)
    return json.dumps(_fit(result, options) if kind == "fit" else _derivation(result, options), indent=2)


def as_csv(kind: str, result: Any, options: Options) -> str:
    """A gradebook of reports, or the fitted values of a fit."""
    if kind not in ("report", "marking", "fit"):
        raise InputError("CSV holds a table: it is for `check` and `fit`")
    rows = _fitted_rows(result, options) if kind == "fit" else _gradebook(_submissions(kind, result))
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    # Without the byte order mark, Excel reads UTF-8 in the system's own code page.
    return "\ufeff" * (not table.getvalue().isascii()) + table.getvalue().removesuffix("\n")


def _cell(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, also after a separator of another locale."""
    text = inert(str(value))
    if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", text):
        return text
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", text)


def _number(value: Number | None, options: Options, exact: bool = True) -> Record | None:
    if value is None:
        return None
    rational = exact and isinstance(value, Fraction | int)
    return {"exact": fraction_text(value) if rational else None, "decimal": decimal(value, options.digits)}  # type: ignore[arg-type]


def _plain(part: Any) -> Any:
    """A Document as nested lists and records."""
    if is_dataclass(part):
        kept = (each.name for each in fields(part) if each.name != "png")
        return {"type": type(part).__name__.lower(), **{name: _plain(getattr(part, name)) for name in kept}}
    return list(map(_plain, part)) if isinstance(part, tuple) else part


def _derivation(derivation: "Derivation", options: Options) -> Record:
    from symreg.rendering.views.derivation import formula, lettering_of

    lettering = lettering_of(derivation, options)

    def written(expressions: tuple[Any, ...]) -> Record:
        lines = [formula(each, lettering) for each in expressions]
        return {"latex": r" \\ ".join(line.latex for line in lines), "text": "\n".join(line.text for line in lines)}

    kept = ("number", "rule", "reason", "kind", "verified", "how", "uses", "section", "result")
    return {
        "model": derivation.name,
        "title": derivation.title,
        "summary": derivation.summary,
        "assumptions": [{"statement": each.text, **written(each.formulas)} for each in derivation.assumptions],
        "steps": [{name: getattr(step, name) for name in kept} | written(step.equations) for step in derivation.steps],
    }


def _fit(fit: "Fit", options: Options) -> Record:
    def numbers(source: object, *names: str) -> Record:
        return {name: _number(getattr(source, name), options) for name in names}

    def interval(limits: object) -> Record | None:
        return None if limits is None else numbers(limits, "lower", "upper")

    record: Record = {
        "model": fit.model,
        "y": fit.response,
        "x": fit.predictors,
        "weights": fit.weights,
        "n": fit.n,
        "objective": fit.objective,
        "unique": fit.unique,
        "level": _number(options.level, options),
        "coefficients": [
            {"term": each.term, **numbers(each, "estimate", "std_error", "t", "p_value")}
            | {"interval": interval(each.interval(options.level))}
            for each in fit.coefficients
        ],
        **{name: getattr(fit, name) for name in ("df_residual", "df_regression", "df_total", "direction")},
        **numbers(fit, *_STATISTICS, *_OF_MODEL.get(fit.model, ())),
        "predictions": [
            {"at": [_number(value, options) for value in each.at], **numbers(each, "value", "se_mean", "se_prediction")}
            | {"confidence_interval": interval(each.confidence), "prediction_interval": interval(each.interval)}
            for each in (fit.prediction(at, options.level) for at in options.predict)
        ],
        "notes": (*options.remarks, *fit.notes),
    }
    if fit.data is not None and (len(fit.data) <= _ROWS or options.everything):
        for name in ("fitted", "residuals"):
            record[name] = [_number(value, options) for value in getattr(fit, name)]
    if options.steps:
        record["steps"] = _plain(view(fit, options).blocks)
    return record


def _fitted_rows(fit: "Fit", options: Options) -> Iterator[list[str]]:
    if fit.data is None or fit.fitted is None or fit.residuals is None:
        raise InputError(
            "CSV lists the fitted values, and this fit kept no rows: it came from sums or a very long file"
        )
    yield [*fit.predictors, fit.response, "fitted", "residual"]
    for *given, fitted, residual in zip(*fit.data.x, fit.data.y, fit.fitted, fit.residuals, strict=True):
        results = (decimal(value, options.digits) for value in (fitted, residual))
        yield [*(decimal(value, max(options.digits, 20)) for value in given), *results]


def _submissions(kind: str, result: Any) -> "tuple[Submission, ...]":
    from symreg.rendering.views.marking import Submission

    return (Submission.of(result),) if kind == "report" else result.submissions


def _submission(submission: "Submission", options: Options) -> Record:
    from symreg.checking.findings import Verdict

    record: Record = {"file": submission.name, "result": submission.outcome, "findings": []}
    if submission.error:
        record["error"] = submission.error
    if report := submission.report:
        counts = report.counts
        record |= {
            "findings": [_finding(report, finding, options) for finding in report.findings],
            "counts": {verdict: counts[verdict] for verdict in Verdict},
            "final_answer_right": report.final_answer_right,
            "answers": [
                {"label": each.label, "line": each.finding.line, "written": each.finding.written}
                | {"verdict": each.finding.verdict, "true": _number(each.true, options, each.exact)}
                for exercise in report.exercises
                for each in exercise.answers
            ],
            "differences": report.differences,
            "notes": (*options.remarks, *report.notes),
        }
    return record


def _finding(report: "Report", finding: "Finding", options: Options) -> Record:
    return {
        "line": finding.line,
        "end_line": finding.end_line,
        "column": finding.span.column,
        "end_column": finding.span.end_column,
        "place": report.source.place(finding.line),
        "verdict": finding.verdict,
        "message": finding.message,
        "label": finding.label,
        "written": finding.written,
        "true": _number(finding.true, options, finding.exact),
        "cause": finding.cause and {"kind": finding.cause.kind, "text": finding.cause.text},
        "carried_from": sorted({origin.line for origin in finding.origins}),
    }


def _gradebook(submissions: "tuple[Submission, ...]") -> Iterator[list[object]]:
    from symreg.checking.findings import Verdict

    yield ["file", "result", "final_answer", *Verdict, "first_slip_at", "first_slip", "data_differences", "error"]
    for each in submissions:
        report = each.report
        counts = [report.counts[verdict] if report else "" for verdict in Verdict]
        first = [report.source.place(report.slips[0].line), report.slips[0].message] if report and report.slips else []
        differences = " ".join(report.differences) if report else ""
        yield [each.name, each.outcome, each.final_answer, *counts, *(first or ["", ""]), differences, each.error]
