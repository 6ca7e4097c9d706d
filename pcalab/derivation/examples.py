"""An example gives every symbol an exact value, drawn at random unless a hypothesis has set it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING

from sympy import Matrix, expand

if TYPE_CHECKING:
    from pcalab.derivation.expressions import Expr, Index, Symbol

# The first example can be followed on paper; the others make a chance agreement unlikely.
LARGEST_ENTRIES = (3, 9, 40)


class Meaningless(ValueError):
    """An expression has no value, for instance because its shapes do not fit."""


class FreeIndex(Exception):
    """An index was met outside any sum over it."""

    def __init__(self, index: Index) -> None:
        self.index = index


@dataclass(frozen=True)
class Example:
    """`example[expression]` is a sympy matrix; a number is 1 × 1. Symbols are known by how they print."""

    number: int
    attempt: int = 0
    values: dict[str, Matrix] = field(default_factory=dict)
    definitions: dict[str, Expr] = field(default_factory=dict)
    bound: dict[str, Matrix] = field(default_factory=dict)

    def __getitem__(self, expression: Expr) -> Matrix:
        return expression.rule(self)

    def __setitem__(self, symbol: Symbol, value: Matrix) -> None:
        self.values[symbol.latex] = value

    def look_up(self, symbol: Symbol) -> Matrix:
        if symbol.latex in self.bound:
            return self.bound[symbol.latex]
        # Worked out afresh each time, so that a gradient sees through a definition.
        if symbol.latex in self.definitions:
            return self[self.definitions[symbol.latex]]
        if symbol.latex not in self.values:
            self[symbol] = self.draw(symbol.latex, self.count(symbol.rows), self.count(symbol.columns))
        return self.values[symbol.latex]

    def draw(self, name: str, rows: int, columns: int) -> Matrix:
        """Non-zero whole numbers, the same on every machine for the same name."""
        random, largest = Random(f"{name} {self.number} {self.attempt}"), LARGEST_ENTRIES[self.number]
        smallest = 2 if rows == columns == 1 else 1  # a lost factor of 1 would go unseen
        entries = [random.choice((-1, 1)) * random.randint(smallest, largest) for _ in range(rows * columns)]
        return Matrix(rows, columns, entries)

    def scalar(self, expression: Expr) -> Matrix:
        value = self[expression]
        if value.shape != (1, 1):
            raise Meaningless(f"${expression.latex}$ is {shape_of(value)}, where a number is needed")
        return value[0]

    def count(self, expression: Expr) -> int:
        value = self.scalar(expression)
        if not value.is_Integer:
            raise Meaningless(f"${expression.latex}$ is not a whole number")
        return int(value)

    def where(self, symbol: Symbol, value: Matrix) -> Example:
        return replace(self, bound={**self.bound, symbol.latex: value})

    def over(self, index: Index) -> Iterator[Example]:
        for position in range(self.count(index.first), self.count(index.last) + 1):
            yield self.where(index, Matrix([position]))

    def disagreement(self, left: Expr, right: Expr) -> Example | None:
        """This example, with a value for each free index, if the two sides differ there."""
        try:
            return None if equal(self[left], self[right]) else self
        except FreeIndex as free:
            return next(
                filter(None, (case.disagreement(left, right) for case in self.over(free.index))), None
            )


def equal(left: Matrix, right: Matrix) -> bool:
    if left.shape != right.shape:
        return False
    gaps = map(expand, left - right)
    return all(gap == 0 if gap.is_Rational else gap.equals(0) for gap in gaps)


def shape_of(value: Matrix) -> str:
    return f"{value.rows} × {value.cols}"
