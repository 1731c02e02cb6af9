"""Statements that set the scene and claim nothing: data, hypotheses, levels and starting values."""

from fractions import Fraction

from symreg.checking.data.search import listed
from symreg.checking.judging import givens
from symreg.checking.names import vocabulary
from symreg.checking.scope import Scope
from symreg.reading.statements import Statement
from symreg.reading.tree import Name, Number, bare, is_op, lone, numbers


def is_data(scope: Scope, statement: Statement, first: bool) -> bool:
    data = scope.data
    number = next(iter(numbers(statement.trees[-1])), None)
    if data is None or number is None or not is_op(bare(statement.trees[-1]), "tuple", "matrix", "beside", "transpose"):
        return False
    values = tuple(map(lone, listed(statement.trees[-1]) or ()))
    if number in scope.page.data or values in data.columns.values():
        return True
    head = bare(statement.trees[0])
    return (
        bool(data.terms)
        and isinstance(head, Name)
        and head.text in ("X", "y", "Y", "A", "b")
        and not data.places
        and len(statement.links) == 2
        and statement.start <= data.start + 2000
        and first
    )


def is_hypothesis(scope: Scope, statement: Statement, announced: bool) -> bool:
    """H₀: β₁ = 0 says what is tested."""
    head, value = bare(statement.trees[-2 if statement.links[1:] else 0]), lone(statement.trees[-1])
    if (
        not isinstance(head, Name)
        or value is None
        or head.accent
        or (head.base not in "βρBθbα" and head.base not in scope.letters)
        or head.text == "α"
    ):
        return False
    if announced or (
        value == 0 and head.base in "βρ" and scope.claimed and not scope.page.iterative and not scope.page.penalised
    ):
        scope.hypotheses += [value] * bool(value)
        return True
    return False


def gives_least_squares(scope: Scope, statement: Statement) -> bool:
    values = listed(statement.trees[-1])
    if not values or scope.world.size or scope.world.givens or len(values) > 9:
        return False
    if not (scope.page.penalised and scope.page.says(vocabulary.ORTHONORMAL)):
        head = bare(statement.trees[0])
        if isinstance(head, Name) and head.base in ("β", "θ", "w") and not scope.letters and not any(scope.states):
            apart = head.base == "w" and "b" in scope.page.names  # the bias is not in the vector
            count = len(values) - (not apart)
            scope.adopt(scope.model._replace(terms=((), *((f"x{j + 1}" if count > 1 else "x",) for j in range(count)))))
        return False
    givens.orthonormal_fit([lone(value) or Fraction(0) for value in values], scope)
    return True


def is_level(scope: Scope, statement: Statement) -> bool:
    """α = 0.05 is a significance level, unless α is the page's penalty or learning rate."""
    head, value, page = bare(statement.trees[0]), lone(statement.trees[-1]), scope.page
    if (
        getattr(head, "text", "") != "α"
        or value is None
        or page.iterative
        or (page.penalised and "λ" not in page.names)
    ):
        return False
    if value * 1000 not in (1, 5, 10, 20, 25, 50, 100, 200) or ("α" in scope.letters and len(statement.links) > 2):
        return False
    scope.levels.append(1 - value)
    if "α" not in scope.letters:
        scope.names.setdefault("α", Number(0, 0, value))
    return True


def starts_iterating(scope: Scope, statement: Statement) -> bool:
    """Coefficients that are simply set, on a page about gradient descent or odds, are its starting values."""
    head = bare(statement.trees[0])
    values = listed(statement.trees[-1]) or statement.trees[-1:]
    named = isinstance(head, Name) and head.base in "βθwbmca" and len(head.base) == 1
    return (
        scope.page.iterative
        and not scope.states
        and named
        and all(lone(value) is not None for value in values)
        and len(statement.links) <= 3
    )
