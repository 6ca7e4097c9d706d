"""Imports run one way, and the mathematics stays a short read."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import pcalab

PACKAGE = Path(pcalab.__file__).parent
MATHEMATICS = [
    *("projection", "variance", "reconstruction", "lagrangian"),
    *("selection", "kernels", "kernel_pca", "preimage"),
]


def imports_of(part):
    """Libraries by their names, and parts of this package as "pcalab.NAME"."""
    files = (PACKAGE / part).rglob("*.py") if (PACKAGE / part).is_dir() else [PACKAGE / f"{part}.py"]
    names = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    found = {".".join(name.split(".")[: 2 if name.startswith("pcalab.") else 1]) for name in names}
    return found - set(sys.stdlib_module_names) - {f"pcalab.{part}"}


def test_no_two_parts_import_each_other():
    parts = [path.stem for path in PACKAGE.iterdir() if not path.name.startswith(("_", "."))]
    order = list(TopologicalSorter({f"pcalab.{part}": imports_of(part) for part in parts}).static_order())
    assert order.index("pcalab.variance") < order.index("pcalab.estimators")


@pytest.mark.parametrize("module", MATHEMATICS)
def test_mathematics_is_short_and_needs_only_numpy_and_scipy(module):
    allowed = {"numpy", "scipy", *(f"pcalab.{name}" for name in [*MATHEMATICS, "arrays", "numerics"])}
    assert imports_of(module) <= allowed
    assert len((PACKAGE / f"{module}.py").read_bytes().splitlines()) <= 100


@pytest.mark.parametrize("part", ["stage", "derivation"])
def test_the_tools_know_nothing_of_the_rest(part):
    assert not [name for name in imports_of(part) if name.startswith("pcalab.")]


def test_importing_the_package_loads_no_library():
    code = "import sys, pcalab; print(*{'numpy', 'sklearn', 'matplotlib', 'sympy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
