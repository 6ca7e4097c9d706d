"""Kernels: inner products φ(x)ᵀφ(y) of features that are never computed (lesson 09).

Each takes M samples X and N samples Y, as rows, and returns the M × N matrix of k(xᵢ, yⱼ).
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from pcalab.arrays import Array

Kernel = Callable[[Array, Array], Array]


def linear(X: Array, Y: Array) -> Array:
    """k(x, y) = xᵀy. The features are the data's own, so kernel PCA is plain PCA."""
    return X @ Y.T


def polynomial(X: Array, Y: Array, degree: int, gamma: float = 1.0, coef0: float = 1.0) -> Array:
    """k(x, y) = (γ xᵀy + c)ᵈ. The features are the products of up to d coordinates, d ≥ 1."""
    base = gamma * linear(X, Y) + coef0
    # This is base**degree, which numpy computes many times more slowly beyond squares.
    return math.prod([base] * (degree - 1), start=base)


def gaussian(X: Array, Y: Array, gamma: float) -> Array:
    """k(x, y) = exp(−γ‖x − y‖²): 1 where x = y, and 0.37 at a distance of 1/√γ."""
    origin = Y.mean(axis=0)
    A, B = np.sqrt(gamma) * (X - origin), np.sqrt(gamma) * (Y - origin)
    a, b = np.einsum("ij,ij->i", A, A), np.einsum("ij,ij->i", B, B)
    if b.max() > 1e4:  # the quick formula below would subtract huge, nearly equal numbers
        return np.exp(-gamma * cdist(X, Y, "sqeuclidean"))
    exponent = 2 * A @ B.T  # −‖a − b‖² = 2aᵀb − ‖a‖² − ‖b‖²
    exponent -= a[:, None]
    exponent -= b
    return np.exp(exponent, out=exponent)
