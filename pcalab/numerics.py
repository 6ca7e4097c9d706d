"""Results of the lessons' formulas, computed with care for speed, memory and rounding.

Nothing here is needed to follow the course.
"""

from contextlib import suppress

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from pcalab.arrays import Array
from pcalab.variance import centre


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def mean_and_covariance(X: Array, ddof: int) -> tuple[Array, Array]:
    """Both from one pass over X, in blocks that fit the processor's cache, with no centred copy."""
    N, D = X.shape
    sample = X[:: N // 100 + 1]
    origin = sample[0] - centre(sample)[0]  # near the mean, so that the correction at the end is small
    total, scatter = np.zeros(D), np.zeros((D, D))
    for rows in blocks(N, max(512, 4 * D)):
        block = X[rows] - origin
        total += np.ones(len(block)) @ block
        scatter += block.T @ block
    return origin + total / N, (scatter - np.outer(total, total / N)) / (N - ddof)


def deviations(centred: Array, mean: Array, ddof: int) -> Array:
    """Each column's standard deviation, without overflow; 0 if the column varies only in its last bits."""
    largest = np.abs(centred).max(axis=0)
    varies = largest > 4 * np.spacing(np.abs(mean))
    return varies * largest * (centred / np.where(varies, largest, 1)).std(axis=0, ddof=ddof)


def leading_eigenpairs(K: Array, k: int, overwrite: bool = False) -> tuple[Array, Array]:
    """The k largest eigenvalues of a symmetric matrix, largest first, and unit eigenvectors as columns."""
    K = np.asarray(K, dtype=float).T  # the same matrix, in the order that LAPACK reads without a copy
    if len(K) >= max(200, 20 * k):
        with suppress(ArpackError):
            values, vectors = _lanczos(K, k, np.zeros((len(K), 1)))
            # Lanczos iteration can skip one of two equal eigenvalues, so look at what it left behind.
            next_value, _ = _lanczos(K, 1, vectors * np.sqrt(np.abs(values)), seed=1, tolerance=1e-6)
            if next_value[0] <= values[0] + 1e-12 * values[-1]:
                return values[::-1], vectors[:, ::-1]
    # Asked for only some of a cluster of equal eigenvalues, LAPACK can return none: ask for all.
    values, vectors = eigh(K, overwrite_a=overwrite, check_finite=False)
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def _lanczos(K: Array, k: int, known: Array, seed: int = 0, tolerance: float = 0) -> tuple[Array, Array]:
    """The k largest eigenpairs of K − known knownᵀ, smallest first."""
    K = np.asfortranarray(K)
    unit = np.abs(K.diagonal()).max() or 1.0  # ARPACK's test of convergence assumes numbers near 1
    rest = LinearOperator(K.shape, lambda v: (dsymv(1.0, K, v) - known @ (v @ known)) / unit, dtype=float)
    start = np.random.default_rng(seed).normal(size=len(K))
    values, vectors = eigsh(rest, k, which="LA", v0=start, tol=tolerance, ncv=2 * k + 8, maxiter=100)
    return values * unit, vectors


def polynomial_about(X: Array, Y: Array, origin: Array, degree: int, gamma: float, coef0: float) -> Array:
    """The polynomial kernel of the features φ(x) − φ(origin), which centring turns into the usual one.

    Far from zero, the terms of k(x, y) − k(x, o) − k(o, y) + k(o, o) agree in all their digits.
    Raising the degree one step at a time gives that sum without ever subtracting them.
    """
    A, B = X - origin, Y - origin
    s, r = gamma * origin @ origin + coef0, gamma * A @ B.T
    p, q = gamma * (A @ origin)[:, None], gamma * (B @ origin)
    K, rise_x, rise_y = r, p, q  # at degree d, rise_x is (s + p)ᵈ − sᵈ and rise_y is (s + q)ᵈ − sᵈ
    for d in range(1, degree):
        K = (s + p + q + r) * K + q * rise_x + p * rise_y + r * (rise_x + rise_y + s**d)
        rise_x, rise_y = (s + p) * rise_x + p * s**d, (s + q) * rise_y + q * s**d
    return K
