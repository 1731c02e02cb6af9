"""Question sheets and their keys, a page for each student."""

from collections.abc import Callable, Iterator, Sequence

from symreg.fitting.worked import Planted
from symreg.formulas.notation import Name, Number, Word
from symreg.rendering import worked
from symreg.rendering.document import Block, Document, Heading, Items, PageBreak, Paragraph, Table, Text
from symreg.rendering.mathematics import lettering_named
from symreg.teaching import Exercise

EXPLANATIONS = {
    "swapped digits": "Two digits have changed places.",
    "times table": "The product is one step short in the times table.",
    "doubled for squared": "The value was doubled instead of squared.",
    "dropped term": "One row was left out of the total.",
    "lost carry": "A carry was lost in adding the column.",
    "square of the sum": "The sum of the squares was used where the square of the sum belongs.",
    "wrong count": "The total was divided by one less than the number of observations.",
    "lost sign": "The product of two deviations with opposite signs has lost its minus.",
    "decimal point": "The decimal point is one place too far to the left.",
    "upside down": "The division was done upside down.",
    "wrong sign": "The second term was added instead of subtracted.",
    "order of operations": "The addition was done before the multiplication.",
    "forgotten root": "The square root was forgotten.",
}


def questions(exercises: Sequence[Exercise], lettering: str = "beta") -> Document:
    """What the students get. It does not show the seed, from which they could make the key."""
    title = "Find the mistake" if exercises[0].mistake else "Fitting a line"
    return Document(title, _pages(exercises, "Sheet", lambda exercise: _question(exercise, lettering)))


def keys(exercises: Sequence[Exercise], lettering: str = "beta") -> Document:
    title = f"{questions(exercises[:1], lettering).title}: key"
    return Document(title, _pages(exercises, "Key to sheet", lambda exercise: _key(exercise, lettering)))


def both(exercises: Sequence[Exercise], lettering: str = "beta") -> Document:
    """All the question sheets, then all the keys."""
    asked = questions(exercises, lettering)
    return Document(asked.title, (*asked.blocks, PageBreak(), *keys(exercises, lettering).blocks))


def _pages(exercises: Sequence[Exercise], label: str, page: Callable[[Exercise], Iterator[Block]]) -> tuple[Block, ...]:
    blocks: list[Block] = []
    for exercise in exercises:
        blocks += [PageBreak(), Heading(f"{label} {exercise.number}"), *page(exercise)]
    return tuple(blocks[1:])


def _question(exercise: Exercise, lettering: str) -> Iterator[Block]:
    sample, letters = exercise.sample, lettering_named(lettering)
    if exercise.mistake:
        task = "The solution below has exactly one mistake, and the lines after it follow from it."
        yield Paragraph(
            f"{sample.setting.story} {task} Find the mistake, say what went wrong, and correct the answers."
        )
        yield from worked.blocks(exercise.flawed, lettering, level=3)
        return
    x, y = Name("x"), Name("y")
    yield Paragraph(sample.setting.story)
    rows: list[tuple[Text, ...]] = [
        ((f"{name.capitalize()}, ", worked.math(letter, letters)), *map(str, values))
        for name, letter, values in ((sample.setting.predictor, x, sample.x), (sample.setting.response, y, sample.y))
    ]
    yield Table((), tuple(rows), align="l" + "r" * len(sample.x))
    tasks = (
        (
            "Find the least-squares line {0}. Show your table and your working.",
            Name("yhat").equals(Name("beta_0") + Name("beta_1") * x),
        ),
        ("Say what the sign of the slope means for these data.",),
        ("Predict the {0} at {1}.", Word(sample.setting.response), Name("x_0").equals(Number(str(sample.x0)))),
        ("Find SST, SSR and SSE, the correlation coefficient {0}, and {1}.", Name("r"), Name("R") ** 2),
    )
    yield Items(tuple(worked.sentence(task, terms, letters) for task, *terms in tasks), numbered=True)


def _key(exercise: Exercise, lettering: str) -> Iterator[Block]:
    if exercise.mistake and exercise.flawed.slip:
        yield Paragraph(_location(exercise.flawed.slip, lettering))
        yield Paragraph("The correct solution follows.")
    yield from worked.blocks(exercise.solution, lettering, level=3)


def _location(slip: Planted, lettering: str) -> Text:
    place = f"row {slip.row} of the column {{0}}" if slip.row else "the value of {0}"
    template = f"The mistake is in step {slip.section}, in {place}. The sheet has {{1}} in place of {{2}}. "
    terms = slip.name, slip.written, slip.right
    return worked.sentence(template + EXPLANATIONS[slip.kind], terms, lettering_named(lettering))
