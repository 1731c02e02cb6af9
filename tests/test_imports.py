"""Imports run one way."""

import ast
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "symreg"
LAYERS = ["reading", "algebra", "derivation", "formulas", "fitting", "checking", "teaching", "rendering", "cli"]


def imports(node, lazy=False):
    """Each part of symreg that is imported, and whether that happens inside a function."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            package, *parts = (prefix + alias.name).split(".")
            if package == "symreg":
                yield (parts[0] if parts else "symreg"), lazy
    for child in ast.iter_child_nodes(node):
        yield from imports(child, lazy or isinstance(node, ast.FunctionDef))


def test_every_package_has_a_layer():
    assert {path.parent.name for path in SOURCE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_only_earlier_ones(layer):
    allowed = {"errors", "limits", *LAYERS[: LAYERS.index(layer) + 1]}
    wrong = [
        (str(path.relative_to(SOURCE)), name)
        for path in (SOURCE / layer).rglob("*.py")
        for name, lazy in imports(ast.parse(path.read_text("utf-8")))
        # A result imports `rendering` when it is printed.
        if name not in allowed and not (lazy and name == "rendering" and layer not in ("reading", "algebra"))
    ]
    assert not wrong
