"""The few largest eigenvalues of a large symmetric matrix, from its products with a few vectors."""

from collections.abc import Callable

import numpy as np

from pcalab.arrays import Array

SMALL = 250  # a matrix of fewer rows, once formed, is quicker to solve directly


def leading_eigenpairs(
    multiply: Callable[[Array], Array], k: int, known: Array, noise: float = 0.0
) -> tuple[Array, Array] | None:
    """The k largest eigenvalues, and unit eigenvectors that are perpendicular to the columns of `known`.

    This is Lanczos iteration on k vectors at once, so that it finds every copy of a tied eigenvalue.
    An error below `noise` counts as none. Returns None if finding all the eigenvalues would be quicker.
    """
    size, first = known.shape
    if size < max(50, 20 * k):
        return None
    basis = np.empty((first + size // 2 + k, size))  # a vector to a row; only the rows in use take memory
    basis[:first] = known.T
    projected, next_check = np.zeros((0, 0)), 2.0 * k
    rest, jitter = np.random.default_rng(0).normal(size=(2, size, k))
    for end in range(first + k, len(basis) + 1, k):
        # The jitter gives a new direction where the products bring none.
        block = _orthonormal(rest + 1e-16 * np.abs(rest).max() * jitter, basis[: end - k])
        basis[end - k : end] = block.T
        image = multiply(block)
        weights = basis[:end] @ image
        rest = image - (weights.T @ basis[:end]).T
        projected = _bordered(projected, weights[first:])
        if len(projected) >= next_check or not rest.any():
            next_check = 1.2 * len(projected)
            values, vectors = np.linalg.eigh(projected, UPLO="U")
            values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
            errors = np.linalg.norm(rest @ vectors[-k:], axis=0)
            if (errors <= 1e-10 * np.abs(values) + 1e-15 * abs(values[0]) + noise).all():
                return values, basis[first:end].T @ vectors
    return None


def _orthonormal(block: Array, basis: Array) -> Array:
    """Unit columns, perpendicular to each other and to the rows of `basis`."""
    while True:
        block = np.linalg.qr(block).Q
        overlap = basis @ block
        block -= (overlap.T @ basis).T
        if not np.vdot(overlap, overlap) > 1e-16:  # so little was taken away that the lengths are still 1
            return block


def _bordered(upper: Array, columns: Array) -> Array:
    grown = np.zeros((len(columns), len(columns)))
    grown[: len(upper), : len(upper)], grown[:, len(upper) :] = upper, columns
    return grown
