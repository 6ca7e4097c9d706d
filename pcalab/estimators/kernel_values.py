"""The kernels of pcalab.kernels, made quick, and safe from rounding, for one set of training samples Y."""

from collections.abc import Callable

import numpy as np

from pcalab import kernels
from pcalab.arrays import Array

# Takes samples X and a count n, and returns k(x, y) for the first n samples of Y.
Values = Callable[[Array, int], Array]


def given(kernel: kernels.Kernel, Y: Array) -> Values:
    def values(X: Array, n: int) -> Array:
        K: Array = np.ma.asarray(kernel(np.asarray(X, dtype=float), Y[:n]), dtype=float).filled(np.nan)
        if K.shape != (len(X), n):
            raise ValueError(
                f"Given {len(X)} and {n} samples, the kernel returned shape {K.shape}. "
                f"Make it return one value for each pair: shape {(len(X), n)}."
            )
        return K

    return values


def linear(Y: Array) -> Values:
    origin = Y.mean(axis=0)
    B = Y - origin
    return lambda X, n: kernels.linear(X - origin, B[:n])


def polynomial(Y: Array, degree: int, gamma: float, coef0: float) -> Values:
    origin = Y.mean(axis=0)
    B = Y - origin
    if np.hypot(np.abs(origin).max(), np.sqrt(abs(coef0) / gamma)) > 30 * np.abs(B).max():
        return lambda X, n: _polynomial_about(origin, X - origin, B[:n], degree, gamma, coef0)
    scaled = _with_columns(gamma * Y, coef0)

    def values(X: Array, n: int) -> Array:
        base = kernels.linear(_with_columns(X, 1), scaled[:n])
        K = base if degree == 1 else base * base
        for _ in range(degree - 2):  # numpy's powers beyond the square are many times slower
            K *= base
        return K

    return values


class Gaussian:
    """exp(−‖a − b‖²) for a = √γ x and b = √γ y. The exponent 2aᵀb − ‖a‖² − ‖b‖² is one matrix product."""

    def __init__(self, Y: Array, gamma: float) -> None:
        self._Y, self._gamma, self._origin = Y, gamma, Y.mean(axis=0)
        B, squares = self._scaled(Y)
        self._terms = _with_columns(2 * B, -1, -squares)
        self.reach = float(squares.max())  # γ‖y − mean‖² at its greatest

    def __call__(self, X: Array, n: int) -> Array:
        exponents = self._exponents(X, n)
        return np.exp(exponents, out=exponents)

    def up_to_a_constant(self, X: Array, n: int) -> Array:
        """Values that are all near 1 keep more digits with the 1 taken away."""
        return np.expm1(self._exponents(X, n)) if self.reach < 0.01 else self(X, n)

    def _scaled(self, X: Array) -> tuple[Array, Array]:
        A = X - self._origin
        A *= np.sqrt(self._gamma)
        return A, np.einsum("ij,ij->i", A, A)

    def _exponents(self, X: Array, n: int) -> Array:
        A, squares = self._scaled(X)
        exponents = _with_columns(A, squares, 1) @ self._terms[:n].T
        far = squares > 1e4  # for these, the product subtracts huge, nearly equal numbers
        if far.any():
            exponents[far] = -self._gamma * kernels.squared_distances(X[far], self._Y[:n])
        return exponents


def _with_columns(X: Array, *columns: Array | float) -> Array:
    return np.column_stack([X, *(np.full(len(X), column, dtype=float) for column in columns)])


def _polynomial_about(origin: Array, A: Array, B: Array, degree: int, gamma: float, coef0: float) -> Array:
    """The polynomial kernel of the features φ(x) − φ(origin), which centring turns into the usual one.

    A and B hold the samples less the origin o. Far from zero, the terms of
    k(x, y) − k(x, o) − k(o, y) + k(o, o) agree in all their digits. Raising the degree one step at a time
    gives that sum without ever subtracting them.
    """
    s, r = gamma * origin @ origin + coef0, gamma * A @ B.T
    p, q = gamma * (A @ origin)[:, None], gamma * (B @ origin)
    K, rise_x, rise_y = r, p, q  # at degree d, rise_x is (s + p)ᵈ − sᵈ and rise_y is (s + q)ᵈ − sᵈ
    for d in range(1, degree):
        K = (s + p + q + r) * K + q * rise_x + p * rise_y + r * (rise_x + rise_y + s**d)
        rise_x, rise_y = (s + p) * rise_x + p * s**d, (s + q) * rise_y + q * s**d
    return K
