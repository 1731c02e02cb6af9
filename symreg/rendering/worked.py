"""The words and the layout of a worked solution."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symreg.fitting.worked import TABLE_ROWS, Line, Remark, Solution, Working, worked_solution
from symreg.formulas.notation import Group, Number, Term, Word
from symreg.rendering import mathematics
from symreg.rendering.document import Block, Document, Equation, Heading, Inline, Math, Paragraph, Table, Text
from symreg.rendering.mathematics import Lettering
from symreg.rendering.options import Options
from symreg.rendering.views.wording import counted

if TYPE_CHECKING:
    from symreg.fitting import Fit

HEADINGS = {
    "data": "The data and the model",
    "means": "Means",
    "deviations": "Deviations from the means",
    "centred sums": "Sums of products about the means",
    "slope and intercept": "Slope and intercept",
    "slope": "Slope",
    "normal equations": "The normal equations",
    "coefficients": "Coefficients",
    "newton": "Newton's method",
    "fitted probabilities": "Fitted probabilities",
    "residuals": "Fitted values and residuals",
    "sums of squares": "Sums of squares and goodness of fit",
    "variances": "Sample variances and covariance",
    "error variance": "The error variance",
    "inference": "Tests and confidence intervals",
    "anova": "Analysis of variance",
    "prediction": "Prediction",
}

# {0} is a remark's first term; {1…} lists its terms from the second on.
SENTENCES = {
    "model": "The model is",
    "weighted objective": "Each squared residual counts in proportion to its weight, so the coefficients minimise",
    "logarithms": "Taking natural logarithms, with {0…}, makes the model linear:",
    "objective": "The coefficients minimise",
    "other scaling": "With an alpha of {1}, {0} minimises a constant multiple of this, so the minimum is the same.",
    "data": "The data are:",
    "data and totals": "The data, with the totals that the formulas need:",
    "sums only": "The working starts from the totals:",
    "long data": "The table is too long to print, so the working starts from its totals:",
    "fitted line": "The fitted line is",
    "fitted model": "The fitted model is",
    "rising": "The slope is positive, so {0} tends to rise as {1} rises.",
    "falling": "The slope is negative, so {0} tends to fall as {1} rises.",
    "level": "The line is level, so {0} shows no linear trend in {1}.",
    "undo logarithms": "Undoing the logarithms gives the curve:",
    "design matrix": "The design matrix {0} has a row for each observation, and the columns {1…}.",
    "weight matrix": "The weights form the diagonal of {0}.",
    "intercept not penalised": "The intercept is not penalised, so {0} takes the place of the identity matrix:",
    "constant column": "The predictor does not vary, so it gets no weight:",
    "soft threshold": "Soft thresholding moves {0} towards zero by {1}, and stops at zero.",
    "signs": "An exact search over the signs of the coefficients finds {0…}. The lines below confirm it.",
    "active equations": "For each coefficient that is not zero, the derivative of the objective must vanish:",
    "solving": "Solving gives values with those signs:",
    "stays zero": "The coefficient {0} stays at zero because {1} does not exceed {2}:",
    "logistic model": "The model gives the probability {0} of a success through its log-odds {1}:",
    "likelihood": "The coefficients maximise the log-likelihood",
    "newton": "No formula gives the maximum. Newton's method climbs to it, using the gradient {1} of {0} and "
    "the negative {2} of its Hessian.",
    "newton start": "The first step starts with every coefficient at zero, where every {0} is one half:",
    "newton end": "Repeating the step until the gradient vanishes gives",
    "deviance": "The deviance is",
    "covariance": "The covariance matrix {0} of the coefficients is the inverse of {1} at the maximum. "
    "Its diagonal entry {2} is the variance of {3}.",
    "odds ratio": "Each unit of this term multiplies the odds by",
    "adjugate": "The inverse is the adjugate matrix divided by the determinant:",
    "constant response": "The response does not vary, so r and R² are undefined.",
    "no degrees of freedom": "With a coefficient for each observation, the error variance cannot be estimated.",
    "perfect fit": "The fit is perfect, so there is no scatter on which to base a test or an interval.",
    "critical t": "For {0} confidence and {1} degrees of freedom, the two-sided critical value is",
    "critical z": "For {0} confidence, the two-sided critical value is",
    "critical f": "At the {0} level, with {1} and {2} degrees of freedom, the critical value and the p-value are",
    "diagonal": "Below, {0} is the entry on the diagonal of {1} that belongs to {2}.",
    "test": "Test the null hypothesis H₀: {0}, against a two-sided alternative.",
    "rejected": "Reject H₀ at the {0} level. The {1} confidence interval for {2} is",
    "not rejected": "Do not reject H₀ at the {0} level. The {1} confidence interval for {2} is",
    "model significant": "F exceeds the critical value, so the regression is significant.",
    "model not significant": "F does not exceed the critical value, so the regression is not significant.",
    "predict at": "Predict at",
    "leverage": "The intervals depend on the leverage of this point:",
    "se_mean": "The {0} confidence interval for the mean response:",
    "se_prediction": "The {0} prediction interval for a new observation:",
    "se_mean (log)": "The {0} confidence interval for the mean response, on the log scale:",
    "se_prediction (log)": "The {0} prediction interval for a new observation, on the log scale:",
}


def document(fit: "Fit", options: Options) -> Document:
    """A fit worked step by step."""
    rows = None if options.everything else TABLE_ROWS
    solution = worked_solution(
        fit, digits=options.digits, route=options.route, level=options.level, predict=options.predict, rows=rows
    )
    return solution_document(solution, options.lettering, options.remarks)


def solution_document(solution: Solution, lettering: str = "beta", remarks: Sequence[str] = ()) -> Document:
    rounding = (
        f"Results are exact, then rounded to {counted(solution.digits, 'significant digit')} for display. "
        "A later line quotes more digits where a calculator would need them."
    )
    notes = [Paragraph(note) for note in dict.fromkeys((*remarks, *solution.notes, rounding))]
    return Document(f"{solution.title}, step by step", (*notes, *blocks(solution, lettering)))


def blocks(solution: Solution, lettering: str, level: int = 2) -> Iterator[Block]:
    """The numbered sections of a solution, under headings of the given level."""
    letters = lettering_of(solution, lettering)
    for number, section in enumerate(solution.sections, 1):
        yield Heading(f"Step {number}. {HEADINGS[section.topic]}", level)
        for step in section.steps:
            match step:
                case Line():
                    yield _equation(step, letters)
                case Working():
                    yield table(step, letters)
                case Remark("letters", terms):
                    pairs = [(math(letter, letters), " for ", _inline(name, letters)) for letter, name in _pairs(terms)]
                    yield Paragraph(("Write ", *_listed(pairs), "."))
                case Remark(topic, terms):
                    yield Paragraph(sentence(SENTENCES[topic], terms, letters))


def lettering_of(solution: Solution, lettering: str) -> Lettering:
    lines = [step for step in solution.steps if isinstance(step, Line)]
    return mathematics.suited(lettering, [equation for line in lines for equation in line.equations])


def math(term: Term, lettering: Lettering) -> Math:
    return Math(mathematics.latex(term, lettering), mathematics.text(term, lettering))


def sentence(template: str, terms: Sequence[Term], lettering: Lettering) -> tuple[Inline, ...]:
    """A template with its blanks filled."""
    pieces: list[Inline] = []
    for at, piece in enumerate(re.split(r"\{(\d…?)\}", template)):
        if at % 2:
            chosen = terms[int(piece[0]) :] if piece.endswith("…") else terms[int(piece) : int(piece) + 1]
            pieces += _listed([(_inline(term, lettering),) for term in chosen])
        elif piece:
            pieces.append(piece)
    return tuple(pieces)


def table(working: Working, lettering: Lettering) -> Table:
    def cells(row: Sequence[Term | None]) -> tuple[Text, ...]:
        return tuple(_inline(cell, lettering) if cell else "" for cell in row)

    footer = ("Total", *cells(working.totals[1:])) if working.totals else ()
    align = ("l" if isinstance(working.header[0], Word) else "r") + "r" * (len(working.header) - 1)
    return Table(cells(working.header), tuple(map(cells, working.rows)), footer, align)


def _equation(line: Line, lettering: Lettering) -> Equation:
    first, *others = line.equations
    if others:
        return Equation((math(Group(line.equations, ""), lettering),))
    return Equation(tuple(math(side, lettering) for side in first.sides), first.relations, boxed=line.answer)


def _inline(term: Term, lettering: Lettering) -> Inline:
    """Names and plain numbers go into the running text; only formulas are set as mathematics."""
    if isinstance(term, Word):
        return term.text
    if isinstance(term, Number) and "e" not in term.digits:
        return mathematics.text(term)
    return math(term, lettering)


def _pairs(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    return zip(terms[::2], terms[1::2], strict=True)


def _listed(items: Sequence[Sequence[Inline]]) -> list[Inline]:
    """a, b and c."""
    pieces: list[Inline] = []
    for at, item in enumerate(items):
        if at:
            pieces.append(" and " if at == len(items) - 1 else ", ")
        pieces += item
    return pieces
