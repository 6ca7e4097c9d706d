"""Exact inverses, determinants, roots and derivatives of the values in an example."""

from fractions import Fraction
from typing import Any

import sympy
from sympy import Matrix
from sympy.polys.matrices import DomainMatrix

from pcalab.derivation.examples import CannotJudge, Example, Unsuitable, is_zero
from pcalab.language import say


class Nudge(sympy.Dummy):
    """A small change to one entry, by which a gradient differentiates."""


def slopes(function: Any, nudges: list[Nudge]) -> list[Any]:
    """The derivatives of a function where all the nudges are 0."""
    own = set(nudges)
    seen: dict[Any, tuple[Any, dict[Nudge, Any]]] = {}

    def expand(part: Any) -> tuple[Any, dict[Nudge, Any]]:
        """Its value and its derivatives. All at once is many times quicker than sympy's one at a time."""
        if part.is_Atom:
            return (sympy.S.Zero, {part: sympy.S.One}) if part in own else (part, {})
        if part not in seen:
            values, inner = zip(*map(expand, part.args), strict=True)
            found: dict[Nudge, Any] = {}
            for place, derivatives in enumerate(inner):
                outer = _partial(part, values, place) if derivatives else 0
                for nudge, derivative in derivatives.items():
                    found[nudge] = found.get(nudge, 0) + outer * derivative
            seen[part] = part.func(*values), found
        return seen[part]

    value, derivatives = expand(function)
    if any(part.has(sympy.nan, sympy.zoo) for part in (value, *derivatives.values())):
        raise Unsuitable(say("It divides by zero."))
    return [derivatives.get(nudge, 0) for nudge in nudges]


def _partial(operation: Any, values: tuple[Any, ...], place: int) -> Any:
    if operation.is_Add:
        return 1
    if operation.is_Mul:
        return sympy.Mul(*values[:place], *values[place + 1 :])
    if operation.is_Pow:
        return values[1] * values[0] ** (values[1] - 1)
    return sympy.sign(values[0])  # sympy writes the root of a square as an absolute value


def reciprocal(number: Any) -> Any:
    if (rest := _at_rest(number)).is_number and is_zero(rest):
        raise Unsuitable(say("It divides by zero."))
    return 1 / number


def root(number: Any) -> Any:
    if _at_rest(number).is_negative:
        raise Unsuitable(say("It takes the root of a negative number."))
    return sympy.sqrt(number)


def power(square: Matrix, exponent: Fraction, at: Example) -> Matrix:
    if exponent.denominator == 2:
        if not square.is_diagonal():
            raise CannotJudge(say("Roots are taken of numbers and of diagonal matrices only."))
        square = sympy.diag(*map(root, square.diagonal()))
    if exponent < 0:
        square = inverse(square, at)
    return square.pow(abs(exponent.numerator), method="multiply")


def inverse(square: Matrix, at: Example) -> Matrix:
    if square.is_diagonal():
        return sympy.diag(*map(reciprocal, square.diagonal()))
    if square.free_symbols:
        rest = _first_order(square, at)
        inverted = inverse(rest, at)
        return inverted - inverted * (square - rest) * inverted
    if is_zero(determinant(square, at)):
        raise Unsuitable(say("It inverts a matrix that has no inverse."))
    return _exact(square).inv().to_Matrix()


def determinant(square: Matrix, at: Example) -> Any:
    if square.rows <= 3:
        return square.det()
    if square.free_symbols:
        rest = _first_order(square, at)
        return determinant(rest, at) * (1 + (inverse(rest, at) * (square - rest)).trace())
    exact = _exact(square)
    return exact.domain.to_sympy(exact.det())


def _exact(square: Matrix) -> DomainMatrix:
    return DomainMatrix.from_Matrix(square).to_field()


def _at_rest(value: Any) -> Any:
    return value.xreplace(dict.fromkeys(value.atoms(Nudge), sympy.S.Zero))


def _first_order(square: Matrix, at: Example) -> Matrix:
    """The matrix without its nudges. Inverting in symbols would take minutes; one gradient needs no more."""
    rest = _at_rest(square)
    if rest.free_symbols or _gradients(at) > 1:
        raise CannotJudge(say("An inverse or a determinant can be differentiated once, and not solved for."))
    return rest


def _gradients(at: Example) -> int:
    """How many gradients are being taken here, one inside another."""
    return at.bound[at.outer[0]].has(Nudge) + _gradients(at.outer[1]) if at.outer else 0
