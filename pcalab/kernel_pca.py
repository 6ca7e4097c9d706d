"""Kernel PCA: PCA of the features φ(x), from their inner products alone (lesson 09).

K = kernel(X, X)
means = K.mean(axis=0)
eigenvalues, alphas = dual_axes(centre_kernel(K, means), k)
scores = centre_kernel(kernel(X_new, X), means) @ alphas
"""

import numpy as np

from pcalab.arrays import Array
from pcalab.lagrangian import fix_signs
from pcalab.numerics import leading_eigenpairs

NEGLIGIBLE = 1e-12  # an eigenvalue below this share of the largest counts as zero


def centre_kernel(K_rows: Array, means: Array) -> Array:
    """Kernel values as they would be with the training samples' mean feature vector taken away.

    K_rows holds k(x, xⱼ): a row for each x, new or not, and a column for each training sample.
    `means` holds the column means of the training Gram matrix K. Given K itself, this is HKH.
    """
    centred = K_rows - means
    centred -= centred.mean(axis=1, keepdims=True)
    return centred


def dual_axes(K_centred: Array, k: int, noise: float = 0.0, overwrite: bool = False) -> tuple[Array, Array]:
    """The k largest eigenvalues Nλ of the centred Gram matrix, and the weights α of each axis as a column.

    An axis w = Σ αᵢφ̃(xᵢ) has unit length when α has length 1/√(Nλ). An eigenvalue that cannot be told
    from rounding `noise` has no axis: it and its weights are zero. `overwrite` saves a copy of the matrix.
    """
    eigenvalues, alphas = leading_eigenpairs(K_centred, k, overwrite)
    eigenvalues[eigenvalues <= max(noise, NEGLIGIBLE * eigenvalues[0])] = 0
    for j, eigenvalue in enumerate(eigenvalues):
        alphas[:, [j]] = fix_signs(alphas[:, [j]]) / np.sqrt(eigenvalue) if eigenvalue else 0
    return eigenvalues, alphas
