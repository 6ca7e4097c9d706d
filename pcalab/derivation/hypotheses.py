"""A hypothesis is an equation, and a way to make an example meet it exactly while staying general."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy
from sympy import Matrix

from pcalab.derivation.examples import Example
from pcalab.derivation.expressions import Expr, Operand, Size, Symbol, as_expr
from pcalab.derivation.operations import identity, unknowns


class Unmet(ValueError):
    """No example was found that meets all the hypotheses."""


@dataclass(frozen=True)
class Hypothesis:
    """`left = right`. `meet(example)` sets symbols so that it holds; that it then does is checked."""

    left: Expr
    right: Expr
    meet: Callable[[Example], None] | None = None
    solve_for: Symbol | None = None

    @property
    def latex(self) -> str:
        return f"{self.left.latex} = {self.right.latex}"

    @property
    def is_definition(self) -> bool:
        return self.meet is None and self.solve_for is None


def define(symbol: Symbol, meaning: Operand) -> Hypothesis:
    """The symbol is short for an expression."""
    if not isinstance(symbol, Symbol) or symbol.latex in as_expr(meaning).symbols:
        raise ValueError("A definition gives one symbol a meaning in other symbols. Otherwise use assume.")
    return Hypothesis(symbol, as_expr(meaning))


def assume(left: Expr, right: Operand, *, solve_for: Symbol) -> Hypothesis:
    """An equation linear in one symbol, solved together with the earlier ones for that symbol."""
    return Hypothesis(left, as_expr(right), solve_for=solve_for)


def symmetric(square: Symbol) -> Hypothesis:
    return assume(square.T, square, solve_for=square)


def orthonormal(axes: Symbol) -> Hypothesis:
    """WᵀW = I, or wᵀw = 1 for a vector."""

    def meet(example: Example) -> None:
        size, count = example[axes].shape
        drawn = example.draw(f"turn {axes.latex}", size, size).upper_triangular(1)
        # The Cayley transform of a skew matrix is a rotation with rational entries.
        skew, one = 2 * (drawn - drawn.T), sympy.eye(size)  # doubled, as 1 gives a right angle
        mirrors = sympy.diag(*map(sympy.sign, example.draw(f"mirror {axes.latex}", size, 1)))
        example[axes] = ((one - skew) * (one + skew).inv() * mirrors)[:, :count]

    return Hypothesis(
        axes.T @ axes, as_expr(1) if axes.columns.latex == "1" else identity(axes.columns), meet
    )


def scaled(square: Expr, target: Operand, *, stretch: Symbol) -> Hypothesis:
    """A quadratic such as αᵀKα equals a number. Only a length changes, so an eigenvector stays one."""
    right = as_expr(target)

    def meet(example: Example) -> None:
        example[stretch] = example[stretch] * sympy.sqrt(example.scalar(right / square))

    return Hypothesis(square, right, meet)


def eigenvector(
    square: Expr, vector: Symbol, value: Expr, *, move: Symbol, data: Expr | None = None
) -> Hypothesis:
    """`square @ vector = value * vector`, where `square` is a multiple of FᵀF or FFᵀ.

    F is `data`: the symbol `move` itself, or its centred form. The eigenvalue comes out positive.
    """
    left, right = square @ vector, value * vector
    (eigenvalue,) = (symbol for symbol in value.symbols.values() if not isinstance(symbol, Size))

    def meet(example: Example) -> None:
        F = example[move if data is None else data]
        weighs_rows = vector.rows.latex == move.rows.latex
        axis = example.draw(f"axis {vector.latex}", F.cols, 1) if weighs_rows else example[vector]
        scores = F * axis
        if scores.is_zero_matrix:
            raise ZeroDivisionError
        # The axis is an eigenvector once its scores are perpendicular to those of every direction across it.
        across = sympy.eye(F.cols) - axis * axis.T / axis.dot(axis)
        example[move] -= scores * scores.T * F * across / scores.dot(scores)
        if weighs_rows:
            example[vector] = scores
        _solve(example, eigenvalue, [Hypothesis(left, right)])

    return Hypothesis(left, right, meet)


def meeting(given: Sequence[Hypothesis], number: int, attempt: int = 0) -> Example:
    """One of the three examples, made to meet the hypotheses in the order they are listed."""
    example = Example(number, attempt, definitions={h.left.latex: h.right for h in given if h.is_definition})
    for count, hypothesis in enumerate(given, start=1):
        if hypothesis.meet:
            hypothesis.meet(example)
        elif (symbol := hypothesis.solve_for) is not None:
            _solve(example, symbol, [earlier for earlier in given[:count] if earlier.solve_for is symbol])
    for hypothesis in given:
        if example.disagreement(hypothesis.left, hypothesis.right):
            raise Unmet(f"The examples do not meet {hypothesis.latex}. List it after what it depends on.")
    return example


def _solve(example: Example, symbol: Symbol, equations: Sequence[Hypothesis]) -> None:
    drawn = example[symbol]
    entries = unknowns(drawn)
    trial = example.where(symbol, entries)
    gaps = [gap.expand() for equation in equations for gap in trial[equation.left - equation.right]]
    for solution in sympy.linsolve(gaps, list(entries)):
        # Entries that the equations leave free keep their random values.
        example[symbol] = Matrix(*drawn.shape, list(solution)).xreplace(
            dict(zip(entries, drawn, strict=True))
        )
