"""Which coefficient a letter stands for, and under which penalty."""

import re
from fractions import Fraction

from symreg.checking.names import vocabulary
from symreg.checking.scope import Scope
from symreg.checking.values.keys import Key, Model, N, Penalty, Ref, Term, coefficient, linear
from symreg.checking.values.trees import free_columns
from symreg.reading.marks import BAR
from symreg.reading.tree import Name

_UNPENALISED = re.compile(r"(?i)ols|ls\b")
_BETA_WEIGHTS = re.compile(r"(?i)standardi[sz]ed (?:\w+ ){0,2}(?:coeff|weight|slope)|beta weight")
_SCALES = (
    (Fraction(1), False),
    (Fraction(2), False),
    (Fraction(1), True),
    (Fraction(2), True),
    (Fraction(1, 2), False),
)


def letter_of(name: Name) -> str:
    """The name without its hat or any word such as `new` or `ridge`."""
    index = re.match(r"\d+(?![.\d])", name.subscript)
    return name.base + (f"_{index[0]}" if index else "")


def meanings_of_letter(name: Name, scope: Scope) -> tuple[list[Key], bool]:
    """The coefficients that a letter may be, and whether its place in the model is already settled."""
    model, letter = scope.model, letter_of(name)
    if re.match(r"[ijk]\b|[xy]", name.subscript) or name.accent == BAR:
        return [], True
    if name.base == "β" and {"b_1", "B_1"} & scope.page.names and scope.page.says(_BETA_WEIGHTS):
        return [], True
    if name.subscript.startswith("*,"):  # the whole vector
        term = model.terms[0]
    elif letter in scope.letters:
        model, term = scope.letters[letter]
    elif "_" in letter and name.base in vocabulary.COEFFICIENT_LETTERS and len(name.base) == 1:
        if any(other.startswith(name.base + "_") for other in scope.letters) or (name.base in "cAW" and scope.letters):
            return [], True
        from_one = f"{name.base}_0" not in scope.page.names and (
            () not in model.terms or f"{name.base}_{len(model.terms)}" in scope.page.names
        )
        j = int(letter[2:][:3]) - from_one - (not from_one and () not in model.terms)
        if not 0 <= j < len(model.terms):
            return [], True
        term = model.terms[j]
    else:
        return _unexplained(name, scope), False
    keys = [coefficient(each, term) for each in penalised_models(model, name.subscript, scope)]
    if not term and scope.model.penalty and coefficient(scope.model, scope.model.terms[-1]) in scope.claimed:
        keys = [key for key in keys if key.model == scope.model] or keys  # an intercept goes with the slope before it
    if model.is_line and {model.response, *model.predictors} == {"x", "y"} and scope.page.says(vocabulary.X_ON_Y):
        other = linear(model.predictors[0], model.response)
        keys.append(coefficient(other, other.terms[bool(term)]))
    return keys + recoded(model, term, scope), True


def recoded(model: Model, term: Term, scope: Scope) -> list[Key]:
    """After u = (x − 55)/5 or Y = ln y, the same letters may be those of the fit in the new columns."""
    derived = scope.world.derived
    if len(model.predictors) != 1 or not derived:
        return []
    sources = {name: free_columns(tree) for name, tree in derived.items()}
    xs, ys = ([own, *(name for name, of in sources.items() if of == {own})][:3] for own in "xy")
    others = (model._replace(response=y, terms=tuple((x,) * len(each) for each in model.terms)) for x in xs for y in ys)
    return [coefficient(other, other.terms[model.terms.index(term)]) for other in others if other != model]


def _unexplained(name: Name, scope: Scope) -> list[Key]:
    model = scope.model
    if len(name.base) > 1 or (name.subscript and not (scope.page.penalised or scope.page.iterative)):
        return []
    taken = {
        term
        for letter, (owner, term) in scope.letters.items()
        if owner == model._replace(penalty=None) and len(letter) == 1
    }
    order = [vocabulary.INTERCEPT_LETTERS.find(name.base), vocabulary.SLOPE_LETTERS.find(name.base)]
    if (name.base == "b" and "m" in scope.page.names) or (name.base == "b" and "w" in scope.page.names):
        order = [0, 1]
    partners = {"α": {"β", "b"}, "A": {"B", "b"}, "B": {"A", "a"}, "d": {"k"}, "q": {"m", "p"}}.get(name.base)
    if partners and (len(model.terms) > 2 or not partners & scope.page.names):
        return []
    ranked = sorted(
        (order[bool(term)], term)
        for term in model.terms
        if order[bool(term)] >= 0 or (name.base == "c" and len(model.terms) > 2)
    )
    if name.base in ("β", "θ", "w", "B") and (len(model.terms) > 2 or f"{name.base}_1" in scope.page.names):
        ranked = [] if len(model.terms) > 2 or name.base != "β" else ranked
    keys = [
        coefficient(each, term)
        for _, term in ranked
        if term not in taken
        for each in penalised_models(model, name.subscript, scope)
    ]
    keys += [key for _, term in ranked if term not in taken for key in recoded(model, term, scope)]
    if name.text == "m":  # also the number of examples
        return [N, *keys] if scope.letters or {"θ", "θ_0", "θ_1", "w", "w_1"} & scope.page.names else [*keys, N]
    return keys


def penalised_models(model: Model, qualifier: str, scope: Scope) -> list[Model]:
    """On a page about penalties a letter may be the penalised estimate or the plain one, until a word says which."""
    model = model if scope.states else model._replace(penalty=None)
    if not scope.page.penalised or _UNPENALISED.search(qualifier) or scope.states:
        return [model]
    strength = scope.strength
    if (
        scope.penalised
        and scope.penalised.penalty
        and not re.search("(?i)ridge" if scope.penalised.penalty.l1 else "(?i)lasso", qualifier)
    ):
        penalties = [scope.penalised.penalty._replace(strength=strength)]
    else:
        zero = Fraction(0)
        scales = [(scale, per_row) for scale, per_row in _SCALES if not per_row or scope.world.knows(Ref(0, 0, N))]
        ridge = [Penalty(zero, scale, strength, per_row) for scale, per_row in scales]
        lasso = [Penalty(scale, zero, strength, per_row) for scale, per_row in scales]
        named = [word for word in ("ridge", "lasso") if word in qualifier.lower()]
        named = named or [word for word in ("ridge", "lasso") if scope.page.says(f"(?i){word}")] or ["ridge"]
        penalties = ridge * ("ridge" in named) + lasso * ("lasso" in named)
    if () in model.terms and not scope.penalised:
        penalties += [penalty._replace(on_intercept=True) for penalty in penalties[:1]]
    models = [model._replace(penalty=penalty) for penalty in penalties]
    if re.search("(?i)ridge|lasso", qualifier):
        return models
    return [*models, model] if strength or (strength is None and scope.penalised) else [model, *models]
