"""The rules of Σ: split a sum term by term, move out what does not depend on the index, and write Σ1 as n."""

from sympy import Symbol

from symreg.algebra.field import Atom, Field, Kind, Ratio


def over(field: Field, kind: Kind, index: Symbol, body: Ratio, lower: Ratio, upper: Ratio) -> Atom:
    """The atom for a sum or a product that cannot be taken further apart."""
    return field.atom(kind, index, body, lower, upper, free=field.free(body) - {index} | field.free(lower, upper))


def split(field: Field, summand: Ratio, index: Symbol) -> list[tuple[Ratio, Ratio]]:
    """The summand as pairs of a factor that is free of the index and a part that has to stay under the Σ."""
    summand = field.settle(summand)
    stays = field.one
    if index in field.free(denominator := Ratio(summand.denominator)):
        for factor, exponent in denominator.factors()[1]:
            if index in field.free(factor):
                stays *= factor**exponent
    moves = denominator / stays
    return [(outside / moves, inside / stays) for outside, inside in field.collect(summand.numerator, index)]


def summed(field: Field, summand: Ratio, index: Symbol, lower: Ratio, upper: Ratio) -> Ratio:
    """Σ summand, as a combination of sums of monomials."""
    result = field.zero
    for outside, inside in split(field, summand, index):
        count = upper - lower + 1
        result += outside * (count if inside == field.one else over(field, "sum", index, inside, lower, upper).value)
    return result


def merged(field: Field, value: Ratio) -> Ratio:
    """Put sums of fractions back under one Σ, where they may cancel: Σ1/(1 + x) + Σx/(1 + x) is n."""
    fractions = [a for a in field.atoms_of(value) if a.kind == "sum" and not a.arguments[0].denominator.is_one()]
    if not fractions:
        return value
    index, bounds = fractions[0].head, fractions[0].arguments[1:]
    rest, summand = Ratio(value.numerator), field.zero
    for atom in fractions:
        parts = field.coefficients(rest.numerator, atom)
        if len(parts) == 2 and (atom.head, atom.arguments[1:]) == (index, bounds) and index not in field.free(parts[1]):
            rest, summand = parts[0], summand + parts[1] * atom.arguments[0]
    return field.settle((rest + summed(field, summand, index, *bounds)) / Ratio(value.denominator))
