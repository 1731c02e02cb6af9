"""Expectations over errors ε with mean 0 and variance σ² that are uncorrelated; all else is fixed.

E is linear, so it is enough to know it on products of at most two errors: E[εᵢ] = 0, E[εᵢ²] = σ², E[εᵢεⱼ] = 0.
"""

from sympy import MatrixSymbol

from symreg.algebra.field import Atom, Field, Ratio, Undecidable
from symreg.algebra.sums import summed
from symreg.algebra.symbols import epsilon, i, n
from symreg.algebra.words import Matrix, Word, Words

_UNKNOWN = "the first two moments of the errors do not settle this expectation"


def expectation(words: Words, value: Ratio, variance: Ratio) -> Ratio:
    field = words.field
    value = field.settle(value)
    if epsilon in field.free(denominator := Ratio(value.denominator)):
        raise Undecidable(_UNKNOWN)
    result = field.zero
    for fixed, random in field.collect(value.numerator, epsilon):
        ((_, powers),) = field.terms(random.numerator)
        atoms = [atom for atom, exponent in powers for _ in range(exponent)]
        result += fixed * (_moment(words, atoms) * variance if atoms else field.one)
    return result / denominator


def _moment(words: Words, atoms: list[Atom]) -> Ratio:
    """The expectation of a product of random atoms, in units of σ²."""
    field = words.field
    if len(atoms) == 1 and atoms[0].kind == "word":
        word = atoms[0].head
        return words.trace(words.word(word[1:-1], words.shape(word[0])[1])) if _errors(words, word) == 2 else field.zero
    parts = [_part(field, atom) for atom in atoms]
    degree = sum(degree for _, degree, _ in parts)
    if degree == 1:
        return field.zero
    if degree > 2:
        raise Undecidable(_UNKNOWN)
    weight = parts[0][0] * parts[1][0] if len(parts) == 2 else parts[0][0]
    sources = {source for _, _, source in parts}
    if "new" in sources:
        return field.one if len(sources) == 1 else field.zero
    if "one" in sources:  # εᵢ is correlated only with its own term of a sum
        return weight
    if len({atom.arguments[1:] for atom in atoms}) > 1:
        raise Undecidable(_UNKNOWN)
    return summed(field, weight, i, *atoms[0].arguments[1:])


def _part(field: Field, atom: Atom) -> tuple[Ratio, int, str]:
    """A random atom as its weight aᵢ, its degree in ε, and whether it is the new error, one εᵢ or a sum over all."""
    if atom.kind == "symbol":
        return field.one, 1, "new"
    if atom.kind == "cell" and (index := field.lone(atom.arguments[0])) and index.head == i:
        return field.one, 1, "one"
    if atom.kind == "sum" and atom.head == i and _is_total(field, atom):
        summand = atom.arguments[0]
        random = [a for a in field.atoms_of(summand) if epsilon in a.free]
        if len(random) == 1 and _part(field, random[0])[2] == "one":
            degree = int(summand.numerator.degrees()[random[0].position])
            if degree:
                return summand / random[0].value ** degree, degree, "all"
    raise Undecidable(_UNKNOWN)


def _is_total(field: Field, atom: Atom) -> bool:
    """Whether the sum runs over all the observations, and so includes εᵢ."""
    upper = field.lone(atom.arguments[2])
    return atom.arguments[1] == field.one and upper is not None and upper.head == n


def _errors(words: Words, word: Word) -> int:
    random = [words.letters[k] for k, _ in word if epsilon in words.letters[k].free]
    if not all(isinstance(letter.meaning, MatrixSymbol) and letter.meaning.shape[1] == 1 for letter in random):
        raise Undecidable(_UNKNOWN)
    return len(random)


def matrix_expectation(words: Words, value: Matrix, variance: Ratio) -> Matrix:
    """E[Aε] = 0 and E[AεεᵀB] = σ²AB. Two errors in one word are side by side, as 1 × 1 stretches have left it."""
    terms = []
    for word, coefficient in value.terms.items():
        errors = _errors(words, word)
        if not errors:
            terms.append((word, expectation(words, coefficient, variance)))
        elif epsilon in words.field.free(coefficient):
            raise Undecidable(_UNKNOWN)
        elif errors == 2:
            fixed = tuple(letter for letter in word if epsilon not in words.letters[letter[0]].free)
            terms.append((fixed, coefficient * variance))
    return words.combine(value.rows, value.columns, terms)
