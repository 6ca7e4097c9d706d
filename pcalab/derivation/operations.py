"""Sums, traces, gradients and the other notation that Python has no operator for."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from sympy import Matrix

from pcalab.derivation.examples import Example, Meaningless, shape_of
from pcalab.derivation.expressions import Expr, Grip, Index, Operand, Symbol, as_expr, position


def Sum(index: Index, term: Operand) -> Expr:
    body = as_expr(term)

    def rule(at: Example) -> Matrix:
        terms = [case[body] for case in at.over(index)]
        if not terms:
            raise Meaningless(f"the sum over ${index.latex}$ has no terms")
        return sum(terms[1:], terms[0])

    sign = rf"\sum_{{{index.latex}={index.first.latex}}}^{{{index.last.latex}}}"
    return Expr(f"{sign} {body.held(Grip.OPEN)}", Grip.OPEN, rule, body, index.first, index.last)


def tr(square: Expr) -> Expr:
    def rule(at: Example) -> Matrix:
        if not (value := at[square]).is_square:
            raise Meaningless(f"${square.latex}$ is {shape_of(value)}, and only a square matrix has a trace")
        return Matrix([value.trace()])

    return Expr(rf"\operatorname{{tr}}{group(square).latex}", Grip.RAISED, rule, square)


def norm2(x: Expr) -> Expr:
    """The squared length of a vector; for a matrix, likewise, the sum of its squared entries."""
    latex = rf"\left\lVert {x.latex} \right\rVert^2" if x.is_tall else rf"\lVert {x.latex} \rVert^2"
    return Expr(latex, Grip.RAISED, lambda at: Matrix([sum(entry**2 for entry in at[x])]), x)


def sqrt(number: Operand) -> Expr:
    """The root stays exact: √2 is never rounded."""
    x = as_expr(number)

    def rule(at: Example) -> Matrix:
        if (value := at.scalar(x)).is_negative:
            raise Meaningless(f"${x.latex}$ can be negative, and then has no square root")
        return Matrix([sympy.sqrt(value)])

    return Expr(rf"\sqrt{{{x.latex}}}", Grip.RAISED, rule, x)


def grad(number: Expr, variable: Symbol) -> Expr:
    """The partial derivatives of a number, laid out in the shape of the variable."""

    def rule(at: Example) -> Matrix:
        point = at[variable]
        entries = unknowns(point)
        function = at.where(variable, entries).scalar(number)
        return _derivatives(function, entries).xreplace(dict(zip(entries, point, strict=True)))

    return Expr(
        rf"\nabla_{{{variable.latex}}}\,{number.held(Grip.RAISED)}", Grip.OPEN, rule, number, variable
    )


def _derivatives(function: sympy.Expr, entries: Matrix) -> Matrix:
    polynomials, *variables = sympy.ring(list(entries), sympy.QQ)
    try:
        polynomial = polynomials(function)  # many times quicker to differentiate
    except ValueError:  # a quotient or a root
        return entries.applyfunc(function.diff)
    return Matrix(*entries.shape, [polynomial.diff(variable).as_expr() for variable in variables])


def group(x: Expr) -> Expr:
    """Brackets that Python would forget, as in (A B) C."""
    bracketed = Expr(x.latex, Grip.TERMS, x.rule).held(Grip.ATOM)
    return Expr(bracketed, Grip.ATOM, x.rule, x)


def identity(size: Operand, latex: str = "I") -> Expr:
    return Expr(latex, Grip.ATOM, lambda at: sympy.eye(at.count(as_expr(size))))


def ones(size: Operand) -> Expr:
    """The column of ones."""
    return Expr(r"\mathbf{1}", Grip.ATOM, lambda at: sympy.ones(at.count(as_expr(size)), 1))


def diag(vector: Expr) -> Expr:
    latex = rf"\operatorname{{diag}}{group(vector).latex}"
    return Expr(latex, Grip.RAISED, lambda at: sympy.diag(*at[vector]), vector)


def matrix(entries: Sequence[Sequence[Operand]]) -> Expr:
    """A matrix written out entry by entry."""
    table = [[as_expr(entry) for entry in row] for row in entries]
    body = r" \\ ".join(" & ".join(entry.latex for entry in row) for row in table)
    return Expr(
        rf"\begin{{pmatrix}} {body} \end{{pmatrix}}",
        Grip.ATOM,
        lambda at: Matrix([[at.scalar(entry) for entry in row] for row in table]),
        *(entry for row in table for entry in row),
    )


@dataclass(frozen=True)
class columns:
    """After `w = columns(W, "w")`, `w[j]` is column j of W."""

    whole: Expr
    latex: str

    def __getitem__(self, place: Operand) -> Expr:
        index = as_expr(place)

        def rule(at: Example) -> Matrix:
            value = at[self.whole]
            return value[:, position(at, index, value.cols)]

        return Expr(f"{self.latex}_{{{index.latex}}}", Grip.ATOM, rule, self.whole, index)

    def first(self, count: Expr) -> Expr:
        """The matrix of the leading columns."""
        latex = rf"\begin{{pmatrix}} {self[1].latex} & \cdots & {self[count].latex} \end{{pmatrix}}"
        return Expr(latex, Grip.ATOM, lambda at: at[self.whole][:, : at.count(count)], self.whole, count)


def rows(whole: Expr, latex: str) -> columns:
    """After `x = rows(X, "x")`, `x[i]` is row i of X, stood up as a column."""
    return columns(whole.T, latex)


def unknowns(like: Matrix) -> Matrix:
    return Matrix(*like.shape, lambda row, column: sympy.Dummy(real=True))
