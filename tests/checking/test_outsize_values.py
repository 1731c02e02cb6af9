"""Definitions, tables and matrices that grow past what can be worked out."""

from fractions import Fraction

import pytest

import symreg
from symreg.checking.values.arithmetic import Undecided
from symreg.checking.values.world import call
from symreg.formulas.catalogue import CATALOGUE

DATA = "x: 1, 2, 3, 4\ny: 2, 4, 7, 8\n\nΣx = 10\n\n"


def verdicts(page):
    return [finding.verdict for finding in symreg.check(page).findings]


def matrix(side):
    rows = (" & ".join(str((7 * i * i + 3 * j**3 + i * j) % 19 + (i == j)) for j in range(side)) for i in range(side))
    return r"\begin{bmatrix}" + "\\\\\n".join(rows) + r"\end{bmatrix}"


@pytest.mark.parametrize("sign", ["+", "×"])
def test_definitions_that_double_end_unchecked(sign):
    steps = "".join(f"G_{{{k + 1}}} = G_{{{k}}} {sign} G_{{{k}}}\n" for k in range(60))
    found = verdicts(f"{DATA}G_0 = Σx + Σy\n{steps}slope = G_{{60}} = 1 + G_{{60}}\n\nΣy = 21")
    assert (found[0], found[-1]) == ("correct", "correct")
    assert "slip" not in found


def test_a_very_wide_table_is_not_taken_as_data():
    rows = [[f"x{j}" for j in range(199)] + ["y"]]
    rows += [[str((i * i * j + 7 * i * j * j + i**3) % 101) for j in range(200)] for i in range(1, 30)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    assert verdicts(table + "\n2 + 2 = 5") == ["slip"]


@pytest.mark.parametrize(("side", "factors", "power"), [(25, 6, ""), (12, 6, ""), (20, 2, ""), (30, 1, "^{-1}")])
def test_working_with_large_matrices_is_unchecked(side, factors, power):
    first, *rest = verdicts(f"{DATA}$${matrix(side) * factors}{power} = {matrix(side)}$$")
    assert (first, set(rest)) == ("correct", {"unchecked"})


def test_a_claim_about_long_lists_is_checked():
    x, y = range(3000), [k * k % 97 for k in range(3000)]
    data = f"x: {', '.join(map(str, x))}\ny: {', '.join(map(str, y))}\n"
    assert verdicts(f"{data}n = 3000\nΣx = {sum(x)}\nΣy = {sum(y) + 1}") == ["correct", "correct", "slip"]


def test_no_formula_takes_degrees_of_freedom_past_the_limit():
    """An author's own wrong value reaches the formulas too, and the tail's series would not end."""
    form = CATALOGUE["p_value"].forms[0]
    assert round(call(form, Fraction(2), Fraction(5)), 4) == Fraction("0.1019")
    with pytest.raises(Undecided):
        call(form, Fraction(2), Fraction(10**21))
