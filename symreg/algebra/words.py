"""Matrix algebra for symbolic sizes: a matrix is a combination of words, and a word is a product of letters.

A letter is a matrix symbol or an inverse, perhaps transposed. Words are rewritten by A·A⁻¹ = I and by the given facts.
A 1 × 1 stretch of a word is a number: it leaves the word and becomes an atom of the field, as a trace does.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import reduce

from sympy import Expr, MatrixSymbol

from symreg import limits
from symreg.algebra.field import Field, Ratio, Undecidable, too_large
from symreg.algebra.symbols import epsilon

Word = tuple[tuple[int, bool], ...]  # each letter's number, and whether it is transposed

_LONGEST_WORD = 60


@dataclass
class Matrix:
    """A combination of words of one shape; the empty word is the identity."""

    rows: Expr
    columns: Expr
    terms: dict[Word, Ratio]


@dataclass(frozen=True)
class Letter:
    meaning: MatrixSymbol | Matrix  # a symbol, or the matrix that this is the inverse of
    free: frozenset[Hashable]
    symmetric: bool = False


class Words:
    """The letters met so far, and the rules that rewrite words of them."""

    def __init__(self, field: Field, dimension: Callable[[Expr], Ratio]) -> None:
        self.field = field
        self._dimension = dimension
        self.letters: list[Letter] = []
        self.rules: dict[Word, Matrix] = {}
        self._budget = 25 * limits.EXPANDED_TERMS

    def shape(self, letter: tuple[int, bool]) -> tuple[Expr, Expr]:
        meaning = self.letters[letter[0]].meaning
        rows, columns = (meaning.rows, meaning.columns) if isinstance(meaning, Matrix) else meaning.shape
        return (columns, rows) if letter[1] else (rows, columns)

    def flip(self, word: Word) -> Word:
        return tuple((k, not (transposed or self.letters[k].symmetric)) for k, transposed in reversed(word))

    def free(self, word: Word) -> frozenset[Hashable]:
        return frozenset(name for k, _ in word for name in self.letters[k].free)

    def identity(self, size: Expr, scale: Ratio | None = None) -> Matrix:
        return Matrix(size, size, {(): self.field.one if scale is None else scale})

    def word(self, word: Word, size: Expr = None) -> Matrix:
        """The matrix that a word stands for, with every rule applied; `size` is that of an empty word."""
        if not word:
            return self.identity(size)
        self._budget -= 1
        if self._budget < 0 or len(word) > _LONGEST_WORD:
            raise too_large()
        rows, columns = self.shape(word[0])[0], self.shape(word[-1])[1]
        for pattern, replacement in self.rules.items():
            for start in range(len(word) - len(pattern) + 1):
                if word[start : start + len(pattern)] == pattern:
                    before, after = word[:start], word[start + len(pattern) :]
                    return self.combine(rows, columns, ((before + w + after, c) for w, c in replacement.terms.items()))
        cuts = [k for k, letter in enumerate(word) if self.shape(letter)[0] == 1] + [len(word)] * (columns == 1)
        if len(cuts) < 2:
            return Matrix(rows, columns, {word: self.field.one})
        closed = word[cuts[0] : cuts[1]]
        number = self.field.atom("word", min(closed, self.flip(closed)), free=self.free(closed)).value
        return self.combine(rows, columns, [(word[: cuts[0]] + word[cuts[1] :], number)])

    def combine(self, rows: Expr, columns: Expr, terms: Iterable[tuple[Word, Ratio]]) -> Matrix:
        result: dict[Word, Ratio] = {}
        for word, scale in terms:
            for reduced, coefficient in self.word(word, rows).terms.items():
                result[reduced] = self.field.settle(result.get(reduced, self.field.zero) + scale * coefficient)
        if len(result) > limits.EXPANDED_TERMS:
            raise too_large()
        return Matrix(rows, columns, {word: coefficient for word, coefficient in result.items() if coefficient})

    def symbol(self, symbol: MatrixSymbol) -> Matrix:
        letter = Letter(symbol, frozenset([epsilon if symbol.name == epsilon.name else symbol]))
        if letter not in self.letters:
            self.letters.append(letter)
        return self.word(((self.letters.index(letter), False),))

    def add(self, a: Matrix, b: Matrix) -> Matrix:
        if (a.rows, a.columns) != (b.rows, b.columns):
            raise Undecidable("it adds matrices of different shapes")
        return self.combine(a.rows, a.columns, [*a.terms.items(), *b.terms.items()])

    def scale(self, a: Matrix, scale: Ratio) -> Matrix:
        return self.combine(a.rows, a.columns, ((word, c * scale) for word, c in a.terms.items()))

    def multiply(self, a: Matrix, b: Matrix) -> Matrix:
        if a.columns != b.rows:
            raise Undecidable("it multiplies matrices whose shapes do not fit")
        return self.combine(a.rows, b.columns, ((u + v, c * d) for u, c in a.terms.items() for v, d in b.terms.items()))

    def transpose(self, a: Matrix) -> Matrix:
        return self.combine(a.columns, a.rows, ((self.flip(word), c) for word, c in a.terms.items()))

    def inverse(self, a: Matrix) -> Matrix:
        if not a.terms:
            raise Undecidable("it inverts the zero matrix")
        longest = max(a.terms, key=lambda word: (len(word), word))
        scale = a.terms[longest] ** -1
        if len(a.terms) == 1 and len(longest) != 1 and all(len(set(self.shape(letter))) == 1 for letter in longest):
            inverses = (self.inverse(self.word((letter,))) for letter in reversed(longest))
            return reduce(self.multiply, inverses, self.identity(a.rows, scale))
        return self.scale(self._inverse(self.scale(a, scale), longest), scale)

    def _inverse(self, a: Matrix, longest: Word) -> Matrix:
        if len(a.terms) == len(longest) == 1 and isinstance(undone := self.letters[longest[0][0]].meaning, Matrix):
            return self.transpose(undone) if longest[0][1] else undone
        transposed = self.transpose(a)
        for k, letter in enumerate(self.letters):
            if isinstance(letter.meaning, Matrix) and letter.meaning in (a, transposed):
                return self.word(((k, letter.meaning != a),))
        free = self.field.free(*a.terms.values()).union(*map(self.free, a.terms))
        self.letters.append(Letter(a, free, symmetric=a == transposed))
        new: Word = ((len(self.letters) - 1, False),)
        rest = {word: -c for word, c in a.terms.items() if word != longest}
        for before, after in (new, ()), ((), new):
            terms = {(): self.field.one} | {before + word + after: c for word, c in rest.items()}
            self.rules[before + longest + after] = Matrix(a.rows, a.rows, terms)
            flipped = Matrix(a.rows, a.rows, {self.flip(word): c for word, c in terms.items()})
            self.rules.setdefault(self.flip(before + longest + after), flipped)
        return self.word(new)

    def trace(self, a: Matrix) -> Ratio:
        return sum((c * self._trace(word, a.rows) for word, c in a.terms.items()), self.field.zero)

    def _trace(self, word: Word, size: Expr) -> Ratio:
        """tr(AB) = tr(BA), so a rule may apply to any rotation of the word."""
        if not word:
            return self._dimension(size)
        rotations = [w[k:] + w[:k] for w in (word, self.flip(word)) for k in range(len(word))]
        for rotation in rotations:
            if list((rewritten := self.word(rotation)).terms) != [rotation]:
                return self.trace(rewritten)
        return self.field.atom("trace", min(rotations), free=self.free(word)).value

    def relate(self, zero: Matrix) -> None:
        """Record that a matrix, and so its transpose, is zero."""
        self._eliminate(zero)
        self._eliminate(self.transpose(zero))

    def _eliminate(self, zero: Matrix) -> None:
        def preference(word: Word) -> tuple[bool, int, Word]:
            # The shortest word with a letter of its own is what the fact is about: Xᵀy in XᵀXβ = Xᵀy.
            own = bool({k for k, _ in word} - {k for other in zero.terms if other != word for k, _ in other})
            return own, -len(word) if own else len(word), word

        # Dividing by a coefficient that might be zero would prove too much.
        words = [word for word, c in zero.terms.items() if word and c.constant is not None]
        if words:
            chosen = max(words, key=preference)
            rest = {word: -c / zero.terms[chosen] for word, c in zero.terms.items() if word != chosen}
            self.rules[chosen] = Matrix(zero.rows, zero.columns, rest)
