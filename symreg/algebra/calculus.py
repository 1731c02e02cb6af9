"""Derivatives of normal forms, with respect to a symbol or a vector."""

from sympy import Expr, MatrixSymbol, Symbol

from symreg.algebra.field import Atom, Field, Ratio, Undecidable
from symreg.algebra.sums import summed
from symreg.algebra.words import Matrix, Word, Words


def _partials(field: Field, value: Ratio, variable: Expr) -> list[tuple[Atom, Ratio]]:
    """The derivative with respect to each atom that depends on the variable, by the quotient rule."""
    above, below = Ratio(value.numerator), Ratio(value.denominator)
    return [
        (atom, (Ratio(above.numerator.derivative(k)) - value * Ratio(below.numerator.derivative(k))) / below)
        for atom in field.atoms_of(value)
        if variable in atom.free
        for k in [atom.position]
    ]


def derivative(field: Field, value: Ratio, variable: Symbol) -> Ratio:
    """∂value/∂variable, by the chain rule through the atoms."""
    terms = (partial * _of_atom(field, atom, variable) for atom, partial in _partials(field, value, variable))
    return sum(terms, field.zero)


def _of_atom(field: Field, atom: Atom, variable: Symbol) -> Ratio:
    if atom.kind == "symbol":
        return field.one
    if atom.kind == "sign":
        return field.zero
    if atom.kind == "sum" and variable not in field.free(*atom.arguments[1:]):
        return summed(field, derivative(field, atom.arguments[0], variable), atom.head, *atom.arguments[1:])
    if atom.kind in ("exp", "log", "root"):
        (inner,) = atom.arguments
        outer = {"exp": atom.value, "log": inner**-1, "root": atom.value / inner / 2}[atom.kind]
        return outer * derivative(field, inner, variable)
    raise Undecidable(f"no rule gives its derivative with respect to {variable}")


def _factor_of(words: Words, word: Word, vector: MatrixSymbol) -> Word | None:
    """A, if the word is A times the vector."""
    last = words.letters[word[-1][0]].meaning
    return word[:-1] if isinstance(last, MatrixSymbol) and last == vector else None


def _linear(words: Words, word: Word, vector: MatrixSymbol) -> None:
    inverses = (words.letters[k] for k, _ in word if isinstance(words.letters[k].meaning, Matrix))
    if vector.shape[1] != 1 or any(vector in letter.free for letter in inverses):
        raise Undecidable(f"no rule gives its derivative with respect to {vector}")


def gradient(words: Words, value: Ratio, vector: MatrixSymbol) -> Matrix:
    """The column of derivatives of a number. A vector can only stand at an end of a 1 × 1 word, and ∂(aᵀβ)/∂β = a."""
    terms = []
    for atom, partial in _partials(words.field, value, vector):
        if atom.kind != "word":
            raise Undecidable(f"no rule gives its derivative with respect to {vector}")
        _linear(words, atom.head, vector)
        for word in atom.head, words.flip(atom.head):
            if (row := _factor_of(words, word, vector)) is not None:
                terms.append((words.flip(row), partial))
    return words.combine(vector.rows, vector.cols, terms)


def jacobian(words: Words, value: Matrix, vector: MatrixSymbol) -> Matrix:
    """The matrix of derivatives of a column that is linear in the vector: ∂(Aβ)/∂βᵀ = A."""
    if value.columns != 1 or vector in words.field.free(*value.terms.values()):
        raise Undecidable(f"no rule gives its derivative with respect to {vector}")
    terms = []
    for word, coefficient in value.terms.items():
        _linear(words, word, vector)
        if (factor := _factor_of(words, word, vector)) is not None:
            terms.append((factor, coefficient))
    return words.combine(value.rows, vector.shape[0], terms)
