"""From a normal form back to a SymPy expression."""

from functools import lru_cache

import sympy
from sympy import Expr

from symreg.algebra.field import Atom, Field, Polynomial, Ratio, Undecidable
from symreg.algebra.symbols import PowerSum, i

_power_sum = lru_cache(maxsize=1024)(PowerSum)


def to_sympy(field: Field, value: Ratio, count: Ratio) -> Expr:
    """The value as an expression, with a PowerSum for each sum of data over the `count` observations."""
    written: dict[Atom, Expr] = {}

    def ratio(value: Ratio) -> Expr:
        scale = sympy.ilcm(1, 1, *(int(c.q) for c in value.denominator.coeffs()))
        return polynomial(value.numerator * scale) / polynomial(value.denominator * scale)

    def polynomial(terms: Polynomial) -> Expr:
        return sympy.Add(
            *(
                sympy.Mul(sympy.Rational(int(c.p), int(c.q)), *(known(a) ** k for a, k in powers))
                for c, powers in field.terms(terms)
            )
        )

    def known(atom: Atom) -> Expr:
        if atom not in written:
            written[atom] = new(atom, [ratio(argument) for argument in atom.arguments])
        return written[atom]

    def new(atom: Atom, arguments: list[Expr]) -> Expr:
        match atom.kind:
            case "symbol":
                return atom.head
            case "cell":
                return atom.head[tuple(arguments)]
            case "sum" if is_data(atom):
                return _power_sum(arguments[0])
            case "sum" | "product":
                return (sympy.Sum if atom.kind == "sum" else sympy.Product)(arguments[0], (atom.head, *arguments[1:]))
            case "root" | "log":
                sign = field.settle(field.atom("sign", None, *atom.arguments).value).constant
                size = abs(arguments[0]) if sign is None else int(sign) * arguments[0]
                return sympy.sqrt(size) if atom.kind == "root" else sympy.log(size)
            case "sign":
                return abs(arguments[0]) / arguments[0]
            case "exp":
                return sympy.exp(*arguments)
            case "function":
                return atom.head(*arguments)
        raise Undecidable("a matrix expression has no scalar normal form")

    def is_data(atom: Atom) -> bool:
        # A sum that holds a parameter stays a Sum, so that substituting for the parameter reaches it.
        names = field.free(atom.arguments[0]) - {i}
        whole = atom.head == i and atom.arguments[1:] == (field.one, field.settle(count))
        return whole and all(isinstance(name, sympy.IndexedBase) for name in names)

    return ratio(field.settle(value))
