"""Expressions that stay as they were written. Each is built with its LaTeX and its value side by side.

sympy's own matrix expressions reorder and simplify, so two steps of a derivation would print alike.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum

from sympy import Matrix

from pcalab.derivation.examples import Example, FreeIndex, Meaningless, shape_of


class Grip(IntEnum):
    """How tightly printed text holds together. A part gets brackets where its place needs more."""

    TERMS = 0  # a + b
    SIGNED = 1  # -a
    OPEN = 2  # Σ a, which would swallow a factor written after it
    FACTORS = 3  # a b
    RAISED = 4  # a², which takes no second superscript
    ATOM = 5


class Expr:
    """A number, vector or matrix. Combine with +, -, @, .T, [i, j], and with numbers by *, / and **."""

    __array_ufunc__ = None  # an array mixed in by mistake reaches as_expr, which explains
    __iter__ = None  # indexing never runs out, so a loop over an expression would not end

    def __init__(self, latex: str, grip: Grip, rule: Callable[[Example], Matrix], *parts: Expr) -> None:
        self.latex, self.grip, self.rule = latex, grip, rule
        self.symbols: dict[str, Symbol] = {name: s for part in parts for name, s in part.symbols.items()}

    @property
    def is_tall(self) -> bool:
        return any(command in self.latex for command in (r"\sum", r"\frac", r"\begin"))

    def held(self, grip: Grip) -> str:
        if self.grip >= grip:
            return self.latex
        return rf"\left({self.latex}\right)" if self.is_tall else f"({self.latex})"

    def __repr__(self) -> str:
        return self.latex

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"

    @property
    def T(self) -> Expr:
        return Expr(rf"{self.held(Grip.ATOM)}^\top", Grip.RAISED, lambda at: at[self].T, self)

    def __neg__(self) -> Expr:
        return Expr(f"-{self.held(Grip.OPEN)}", Grip.SIGNED, lambda at: -at[self], self)

    def __add__(self, other: Operand) -> Expr:
        return _terms(self, "+", as_expr(other))

    def __radd__(self, other: Operand) -> Expr:
        return as_expr(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return _terms(self, "-", as_expr(other))

    def __rsub__(self, other: Operand) -> Expr:
        return as_expr(other) - self

    def __mul__(self, other: Operand) -> Expr:
        return _factors(self, as_expr(other), _scale)

    def __rmul__(self, other: Operand) -> Expr:
        return as_expr(other) * self

    def __matmul__(self, other: Operand) -> Expr:
        return _factors(self, as_expr(other), _multiply)

    def __rmatmul__(self, other: Operand) -> Expr:
        return as_expr(other) @ self

    def __truediv__(self, other: Operand) -> Expr:
        divisor = as_expr(other)

        def rule(at: Example) -> Matrix:
            if (number := at.scalar(divisor)) == 0:
                raise ZeroDivisionError
            return at[self] / number

        return Expr(rf"\frac{{{self.latex}}}{{{divisor.latex}}}", Grip.RAISED, rule, self, divisor)

    def __rtruediv__(self, other: Operand) -> Expr:
        return as_expr(other) / self

    def __pow__(self, power: int) -> Expr:
        if not isinstance(power, int) or power < 1:
            raise ValueError(f"A power must be 1, 2, 3 and so on, not {power!r}. Divide, or use sqrt.")

        def rule(at: Example) -> Matrix:
            if not (value := at[self]).is_square:
                raise Meaningless(f"${self.latex}$ is {shape_of(value)}, and only a square matrix has powers")
            return value.pow(power, method="multiply")

        return Expr(f"{self.held(Grip.ATOM)}^{{{power}}}", Grip.RAISED, rule, self)

    def __getitem__(self, place: Operand | tuple[Operand, Operand]) -> Expr:
        """Entry i of a vector or entry i, j of a matrix, counted from 1 as on paper."""
        places = [as_expr(p) for p in (place if isinstance(place, tuple) else (place,))]

        def rule(at: Example) -> Matrix:
            value = at[self]
            if len(places) == 1 and value.cols != 1:
                raise Meaningless(f"${self.latex}$ is {shape_of(value)}, so an entry needs two indices")
            row, column = (*places, as_expr(1))[:2]
            return Matrix([value[position(at, row, value.rows), position(at, column, value.cols)]])

        bare = self.latex.isalpha() or (isinstance(self, Symbol) and "_" not in self.latex)
        bracketed = rf"\left[{self.latex}\right]" if self.is_tall else f"[{self.latex}]"
        subscript = ("" if all(len(p.latex) == 1 for p in places) else ",").join(p.latex for p in places)
        return Expr(f"{self.latex if bare else bracketed}_{{{subscript}}}", Grip.ATOM, rule, self, *places)


Operand = Expr | int


class Symbol(Expr):
    """A letter that stands for any number, any vector (give its rows) or any matrix (and its columns)."""

    def __init__(self, latex: str, rows: Operand = 1, columns: Operand = 1) -> None:
        super().__init__(latex, Grip.RAISED if "^" in latex else Grip.ATOM, lambda at: at.look_up(self))
        self.rows, self.columns, self.symbols = as_expr(rows), as_expr(columns), {latex: self}


class Size(Symbol):
    """A dimension, with the value it takes in each of the three examples unless a chain defines it."""

    def __init__(self, latex: str, values: tuple[int, int, int]) -> None:
        super().__init__(latex)
        self.rule = lambda at: at[at.definitions.get(latex, as_expr(values[at.number]))]


class Index(Symbol):
    """A counter from `first` to `last`. Outside a sum, a step is checked for each of its values."""

    def __init__(self, latex: str, last: Operand, first: Operand = 1) -> None:
        def rule(at: Example) -> Matrix:
            if latex not in at.bound:
                raise FreeIndex(self)
            return at.bound[latex]

        super().__init__(latex)
        self.rule, self.first, self.last = rule, as_expr(first), as_expr(last)


def as_expr(value: object) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, int):
        return Expr(str(value), Grip.SIGNED if value < 0 else Grip.ATOM, lambda at: Matrix([value]))
    raise ValueError(
        f"A step is made of symbols and whole numbers, but this one holds a {type(value).__name__}. "
        "Write a half as `w / 2`. If a letter now holds numbers, run the cell that imports the symbols again."
    )


def position(at: Example, place: Expr, length: int) -> int:
    """The position from 0 of an index counted from 1."""
    if not 1 <= (counted := at.count(place)) <= length:
        raise Meaningless(f"the index ${place.latex}$ reaches {counted}, outside 1 to {length}")
    return counted - 1


def _terms(left: Expr, sign: str, right: Expr) -> Expr:
    def rule(at: Example) -> Matrix:
        a, b = at[left], at[right]
        if a.shape != b.shape:
            raise Meaningless(f"${left.latex}$ is {shape_of(a)} but ${right.latex}$ is {shape_of(b)}")
        return a + b if sign == "+" else a - b

    return Expr(f"{left.latex} {sign} {right.held(Grip.OPEN)}", Grip.TERMS, rule, left, right)


def _factors(left: Expr, right: Expr, product: Callable[[Matrix, Matrix], Matrix]) -> Expr:
    signed = left.grip == Grip.SIGNED and not any(sign in left.latex for sign in (r"\sum", r"\nabla"))
    first = left.latex if signed else left.held(Grip.FACTORS)
    # Brackets typed round a product on the right are kept: they show how the step groups its factors.
    runs_on = right.grip == Grip.OPEN and right.latex.startswith((r"\sum", r"\nabla"))
    second = right.latex if runs_on else right.held(Grip.RAISED)
    grip = Grip.SIGNED if signed else Grip.OPEN if runs_on else Grip.FACTORS
    # Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half.
    dot = second[0].isdigit() or (first[-1].isdigit() and second.startswith(r"\frac"))
    gap = r" \cdot " if dot else r"\," if left.grip == Grip.RAISED and first.startswith(r"\frac") else " "
    return Expr(first + gap + second, grip, lambda at: product(at[left], at[right]), left, right)


def _scale(a: Matrix, b: Matrix) -> Matrix:
    if (1, 1) not in (a.shape, b.shape):
        raise Meaningless(f"* needs a number on one side, not {shape_of(a)} and {shape_of(b)}: use @")
    return a[0] * b if a.shape == (1, 1) else a * b[0]


def _multiply(a: Matrix, b: Matrix) -> Matrix:
    if a.cols != b.rows:
        raise Meaningless(f"a {shape_of(a)} matrix cannot multiply a {shape_of(b)} one")
    return a * b
