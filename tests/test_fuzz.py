"""The fuzzing targets on seeded mutations, without atheris."""

import random

import pytest

import symreg
from fuzz.mutations import mutated
from fuzz.targets import TARGETS

ROUNDS = {"table": 1000, "source": 500, "check": 150}
FOUND = [
    "p = A x̂ = [[0], [1.5], [4.5], [6]], e = b - p = [[0], [0.5], [-1.5], [1]]",
    "n = 55^10\nt = 0.85/0.21 = 7.07 > 2.306, so p < 0.05",
    "(X^TX)^{-1} = [[5]]",
    "Ridge on X^T\nŷ = λ26.09 - 0.61x",
    "w = (X^TX + λI)^{-1}X^Ty.i]\nw = (1/13)[[9], [22]] ≈ [[0.692], [1.692]]",
    "n = 0, Σx = 1, Σx^0 = 30\nD = \\begin{vmatrix} 1 & 1 \\\\ 10 & 30 \\end{vmatrix} = 0",
    "| x | y | xy |\n|--:|)--:|--:|\nh(x) = 2.78 + 0.75x\n| 1 | 15.2 | 1 |\n| 1 | 12.1 | 1.5 |\n| 70 | 1.2 | 0 |",
    "n = 0, Σx = 0, Σy = 0, Σxy = 0\nSS_E = 466 - 0.1 = 87.2\nMS_E = 1.2/1 = 6.229",
    "x: 2, 4, 6\ny: 50, 55, 65\nx̄ = [[1,2],[3,4]] ȳ = 64",
    "X^TX = [[2, 1], [1, 2]], X^Ty = [[5], [6]], y^Ty = 12.[\nβ = [[2], [3]]\nse(β_1) = √(7.5 × 0.05) = 0.615",
    "X on Y: X = 1Y + 0.5\nβ_λ = (1/88)[[120], [42]] ≈ [[1.364], [0.477]]",
    "p = A x̂ = [[0], [1.5]], e = the first: 9x̄ = [[0], [0.5]]",
    "x: 1, 2, 3\ny: 2, 4, 7\nΣx = 6\n\n| x | xy |\n|-|-|\n| 1 | 2 |\n| 2 | 2·4 = [[8], [1]] |\n| 3 | 21 |",
    "x: 1, 2, 3\ny: 2, 4, 7\nΣx = 7\n\n| x | x² |\n|-|-|\n| 1 | 1 |\n| 2 | 4 |\n| 3 | 9 |\n| 5 | 25 |",
]


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_gives_a_result_or_a_clear_error(name):
    target, draw = TARGETS[name], random.Random(name)
    for _ in range(ROUNDS[name]):
        text = mutated(draw.choice(target.seeds), target.seeds, target.words, draw)
        try:
            target.run(text.encode())
        except Exception as error:
            pytest.fail(f"{error!r} on {text!r}")


@pytest.mark.parametrize("page", FOUND)
def test_what_fuzzing_found_is_checked_without_a_crash(page):
    assert symreg.check(page).source.text == page
