"""The table of quantities in docs/formulas.md comes from the catalogue. Run this file to write it again."""

import ast
import inspect
from pathlib import Path

from symreg.derivation import DERIVATIONS
from symreg.formulas import catalogue

DOCS = Path(__file__).parents[2] / "docs"
HEADER = "| key | symbol | quantity | forms |\n| --- | --- | --- | --- |\n"


def table():
    bodies = {}
    for node in ast.walk(ast.parse(inspect.getsource(catalogue))):
        if isinstance(node, ast.Lambda):
            bodies[node.lineno, tuple(argument.arg for argument in node.args.args)] = ast.unparse(node.body)
    rows = []
    for quantity in catalogue.CATALOGUE.values():
        forms = (f"`{bodies[f.function.__code__.co_firstlineno, f.inputs]}`" + " †" * f.simple for f in quantity.forms)
        symbol = quantity.symbol.replace("*", r"\*")
        rows.append(f"| `{quantity.key}` | {symbol} | {quantity.name} | {'<br>'.join(forms) or 'given'} |\n")
    return HEADER + "".join(rows)


def fresh_page():
    return (DOCS / "formulas.md").read_text(encoding="utf-8").partition(HEADER)[0] + table()


def test_the_table_of_quantities_is_current():
    page = (DOCS / "formulas.md").read_text(encoding="utf-8")
    assert page == fresh_page(), "run: python tests/formulas/test_reference.py"


def test_every_derivation_is_in_the_manual():
    page = (DOCS / "deriving.md").read_text(encoding="utf-8")
    assert [name for name in DERIVATIONS if f"`{name}`" not in page] == []


if __name__ == "__main__":
    (DOCS / "formulas.md").write_text(fresh_page(), encoding="utf-8")
