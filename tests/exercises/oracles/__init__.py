"""For each code and number exercise, the answer by another road, with nothing of the package in it.

lessonNN.py lists them by name, in CODE and NUMBERS. A code exercise has `(oracle, make)`, where `make(rng)`
gives arguments that owe nothing to the checker's own.
"""

from importlib import import_module
from pathlib import Path


def gathered(table):
    return {
        f"{path.stem[-2:]}.{name}": oracle
        for path in sorted(Path(__file__).parent.glob("lesson*.py"))
        for name, oracle in getattr(import_module(f"{__name__}.{path.stem}"), table, {}).items()
    }


CODE, NUMBERS = gathered("CODE"), gathered("NUMBERS")
