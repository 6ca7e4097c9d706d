"""The Lagrange conditions QW = WΛ, solved: the principal axes are eigenvectors of the covariance."""

import numpy as np
from scipy.linalg import eigh

from pcalab.arrays import Array

TIE = 1e-8  # entries this close in relative size count as equally large


def fix_signs(W: Array) -> Array:
    """Of w and −w, choose the one whose largest entry is positive (the first, if several tie)."""
    size = np.abs(W)
    largest = np.argmax(size >= (1 - TIE) * size.max(axis=0), axis=0)
    return W * np.sign(W[largest, np.arange(W.shape[1])])


def eigenpairs(Q: Array) -> tuple[Array, Array]:
    """The eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as columns."""
    values, vectors = _careful_eigh(np.asarray(Q, dtype=float))  # smallest first
    return values[::-1], fix_signs(vectors[:, ::-1])


def principal_axes(centred: Array, ddof: int = 0) -> tuple[Array, Array]:
    """The variances λ, largest first, and the axes W: orthonormal columns, min(N, D) of them."""
    centred = np.asarray(centred, dtype=float)
    N, D = centred.shape
    if N >= D:
        variances, W = eigenpairs(centred.T @ centred / (N - ddof))
    else:
        # The N × N Gram matrix is smaller, and each eigenvector α of it gives an axis X̃ᵀα (lesson 09).
        # QR scales those to unit length, and supplies a perpendicular axis wherever X̃ᵀα is zero.
        variances, alphas = eigenpairs(centred @ centred.T / (N - ddof))
        W = fix_signs(np.linalg.qr(centred.T @ alphas).Q)
    return np.maximum(variances, 0), W  # rounding can leave a zero variance just below zero


def _careful_eigh(Q: Array) -> tuple[Array, Array]:
    # Features in very different units would lose their small eigenvalues to rounding. They keep
    # them if the widest feature comes first and LAPACK uses its slower, more careful method.
    order = np.argsort(-Q.diagonal(), kind="stable")
    sizes = np.abs(Q.diagonal())
    mixed_units = ((sizes > 0) & (sizes < 1e-6 * sizes.max())).any()
    ordered = Q[order][:, order]
    values, vectors = eigh(ordered, driver="ev") if mixed_units else np.linalg.eigh(ordered)
    return values, vectors[np.argsort(order)]
