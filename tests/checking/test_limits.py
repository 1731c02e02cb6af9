"""Outsize and unbalanced pages, checked in a process with 1 GB of memory."""

import json
import subprocess
import sys

import pytest

pytest.importorskip("resource")

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import symreg
def outcome(page):
    try:
        return [finding.verdict for finding in symreg.check(page).findings]
    except symreg.InputError:
        return "refused"
json.dump({name: outcome(page) for name, page in json.load(sys.stdin).items()}, sys.stdout)
"""
DATA = "x: 1, 2, 3, 4\ny: 2, 4, 7, 8\n\nΣx = 10\n\n"


def outcomes(pages):
    command = [sys.executable, "-c", CAPPED]
    run = subprocess.run(command, input=json.dumps(pages), capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
    return json.loads(run.stdout)


def matrix(side):
    rows = (" & ".join(str((7 * i * i + 3 * j**3 + i * j) % 19 + (i == j)) for j in range(side)) for i in range(side))
    return r"\begin{bmatrix}" + "\\\\\n".join(rows) + r"\end{bmatrix}"


TOO_LARGE = {
    "tower": "slope = 9^9^9^9",
    "bracketed tower": "((((9^999)^999)^999)^999) = 5",
    "exponent": "slope = 1e999999999",
    "negative exponent": "1e-999999999 + 1 = 1",
    "power of ten": "slope = 1 × 10^{999999999}",
    "exponentials": "exp(exp(exp(exp(9)))) = 5",
    "digits": "slope = " + "7" * 15_000,
    "expansion": "(x+y+a+b)^5000 = 1",
    "expansion in a sum": "Σ(x+y+a+b)^5000 = Σx",
    "brackets": "slope = " + "(" * 9000 + "1" + ")" * 9000,
    "fractions": "$b = " + r"\frac{1}{" * 1500 + "1" + "}" * 1500 + "$",
    "roots": "slope = " + "√" * 5000 + "2",
    "signs": "slope = " + "-" * 9000 + "2",
    "powers": "slope = " + "1^" * 5000 + "1",
    "sums": "Σ" * 5000 + "x = 5",
    "long product": "slope = " + "1." * 9000,
    "large matrix": f"$${matrix(60)}^{{-1}} = {matrix(2)}$$",
    "range of a sum": r"$\sum_{i=1}^{999999999} i = 5$",
    "power of a matrix": f"$${matrix(10)}^{{999}} = {matrix(10)}$$",
}


def test_an_outsize_claim_is_unchecked_and_the_rest_is_judged():
    pages = {name: f"{DATA}{claim}\n\nΣy = 21" for name, claim in TOO_LARGE.items()}
    assert outcomes(pages) == {name: ["correct", "unchecked", "correct"] for name in pages}


REFUSED = {
    "10,000 brackets": "slope = " + "(" * 10_000 + "1" + ")" * 10_000,
    "long line": "Σx = " + "1 + " * 200_000 + "1",
    "number in a list": "x: 1e999999999, 2, 3, 4\ny: 1, 2, 3\nΣx = 5",
    "number in a table": "| x | y |\n|-|-|\n| 1 | 2 |\n| 2 | 1e999999 |\n| 3 | 7 |\n\nΣx = 6",
    "long page": "Σx = 10\n" * 200_000,
}


def test_an_outsize_page_is_refused():
    assert outcomes(REFUSED) == dict.fromkeys(REFUSED, "refused")


UNCLOSED = ["$a ", r"\[ ", r"\( ", r"\begin{align} ", r"\begin{bmatrix} ", "{", "**a ", "`a ", "![a](", "<!-- "]
AWKWARD = {
    **{f"unclosed {opening}": opening * 1000 + "\n" + f"{opening}\n" * 300 for opening in UNCLOSED},
    "spaces": "slope" + " " * 19_000 + "= 1 x",
    "empty lines": "\n" * 500_000,
    "unclosed tables": "\\begin{tabular}{c} \\begin{bmatrix}\n" * 3000,
    "pipes": "b = |||\n" * 3000,
    "unclosed cells": "b = <table><tr><td>\n" * 3000,
    "row of numbers": "b = " + "1 " * 9000,
    "nested roots": "slope = " + "√(1+" * 35 + "2" + ")" * 35 + " = 1.6",
    "sums of sums": "Σ" * 30 + "x = 5",
    "nested sums": "Σ(x+" * 20 + "y" + ")" * 20 + " = 5",
    "spanning cell": '<table><tr><td colspan="999999999">x</td></tr><tr><td>1</td></tr></table>',
    "recursive macro": "\\newcommand{\\loop}{\\loop\\loop}\n$\\loop$",
}


def test_an_awkward_page_is_still_checked():
    found = outcomes({name: DATA + page for name, page in AWKWARD.items()})
    assert {name: verdicts[0] for name, verdicts in found.items()} == dict.fromkeys(AWKWARD, "correct")


def test_a_long_chain_or_table_is_checked_to_its_end():
    rows = "".join(f"| {x} | {x * x % 97} | {x * (x * x % 97) + (x == 2000)} |\n" for x in range(2001))
    pages = {"chain": DATA + "Σx = 10\n" + "= 10\n" * 1998 + "= 11", "table": "| x | y | xy |\n|---|---|---|\n" + rows}
    assert outcomes(pages) == {name: ["correct"] * 2000 + ["slip"] for name in pages}
