"""Derivatives by many entries at once. sympy's own `diff` takes them one at a time, far more slowly."""

from collections import defaultdict
from typing import Any

import sympy
from sympy import Matrix

from pcalab.derivation.examples import Unsuitable
from pcalab.language import say


class Nudge(sympy.Dummy):
    """A small change to one entry, by which a gradient differentiates."""


def at_rest(value: Any) -> Any:
    return value.xreplace(dict.fromkeys(value.atoms(Nudge), sympy.S.Zero))


def recorded_product(a: Matrix, b: Matrix) -> Matrix:
    """A product left as it is written. Tidying it would be most of the cost of a gradient."""

    def entry(row: list[Any], column: list[Any]) -> Any:
        terms = (sympy.Mul(x, y, evaluate=False) for x, y in zip(row, column, strict=True))
        return sympy.Add(*terms, evaluate=False)

    columns = b.T.tolist()
    return Matrix([[entry(row, column) for column in columns] for row in a.tolist()])


def slopes(function: Any, nudges: list[Nudge]) -> list[Any]:
    """The derivatives where all the nudges are 0, by the chain rule from the outside in."""
    values: dict[Any, Any] = dict.fromkeys(nudges, sympy.S.Zero)  # each part comes after its own parts

    def value_of(part: Any) -> Any:
        if part not in values:
            values[part] = part.func(*map(value_of, part.args)) if part.args else part
        return values[part]

    value_of(function)
    slope: dict[Any, Any] = defaultdict(int, {function: 1})
    for part in reversed(values):
        inner = [values[argument] for argument in part.args]
        for place, argument in enumerate(part.args):
            if not argument.is_Number:
                slope[argument] += slope[part] * _partial(part, inner, place)
    found = [slope[nudge] for nudge in nudges]
    if Matrix(found).has(sympy.nan, sympy.zoo):
        raise Unsuitable(say("It divides by zero."))
    return found


def _partial(operation: Any, inner: list[Any], place: int) -> Any:
    if operation.is_Add:
        return 1
    if operation.is_Mul:
        return sympy.Mul(*inner[:place], *inner[place + 1 :])
    base, exponent = inner
    return exponent * base ** (exponent - 1)
