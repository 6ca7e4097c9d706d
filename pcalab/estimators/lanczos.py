"""The few largest eigenvalues of a large symmetric matrix, from its products with a few vectors."""

from collections.abc import Callable

import numpy as np

from pcalab.arrays import Array


def is_worthwhile(size: int, k: int) -> bool:
    """Whether iterating for k eigenvalues is likely to be quicker than finding them all."""
    return size >= max(150, 20 * k)


def leading_eigenpairs(
    multiply: Callable[[Array], Array], k: int, known: Array, noise: float = 0.0
) -> tuple[Array, Array] | None:
    """The k largest eigenvalues, and unit eigenvectors that are perpendicular to the columns of `known`.

    This is Lanczos iteration on k vectors at once, so that it finds every copy of a tied eigenvalue.
    An error below `noise` counts as none. Returns None if finding all the eigenvalues would be quicker.
    """
    size, first = known.shape
    if not is_worthwhile(size, k):
        return None
    rng = np.random.default_rng(0)
    basis, projected = known, np.zeros((0, 0))
    rest, next_check = rng.normal(size=(size, k)), 2 * k
    jitter = 1e-16 * rng.normal(size=(size, k))  # gives a new direction where the products bring none
    while len(projected) < size // 2:
        block = _orthonormal(rest + np.abs(rest).max() * jitter, basis)
        basis = np.hstack([basis, block])
        image = multiply(block)
        weights = basis.T @ image
        rest = image - basis @ weights
        projected = np.block([[projected, weights[first:-k]], [weights[first:].T]])
        if len(projected) >= next_check or not rest.any():
            next_check = int(1.15 * len(projected))
            values, vectors = np.linalg.eigh(projected)
            values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
            errors = np.linalg.norm(rest @ vectors[-k:], axis=0)
            if (errors <= 1e-11 * np.abs(values) + 1e-15 * abs(values[0]) + noise).all():
                return values, basis[:, first:] @ vectors
    return None


def _orthonormal(block: Array, basis: Array) -> Array:
    for _ in range(2):  # the second round removes what rounding left in the first
        block = np.linalg.qr(block - basis @ (basis.T @ block)).Q
    return block
