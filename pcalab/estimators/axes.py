"""The principal axes of a centred table, by the quickest route that is as accurate as an SVD.

A product such as X̃ᵀX̃ is quick, but squares the gaps between the variances, and rounding then swamps the
small ones. So each route says whether its result can be trusted, and if not, the next one is taken.
Each returns the sums of squares of the scores, Nλ, largest first, and the axes as columns.
"""

import numpy as np

from pcalab.arrays import Array
from pcalab.estimators import lanczos
from pcalab.estimators.centred import CACHED, Centred, blocks
from pcalab.lagrangian import eigenpairs, fix_signs

TRUSTED = 1e-6  # an eigenvalue down to this share of the largest has about ten right digits

Axes = tuple[Array, Array]


def product_is_quick(N: int, D: int, k: int) -> bool:
    """Whether to form the smaller of X̃ᵀX̃ and X̃X̃ᵀ, which iteration on the table itself does without."""
    return min(N, D) <= max(500, 60 * k) or (D <= 1000 and N >= 10 * D)


def leading_axes(table: Centred, k: int) -> Axes:
    N, D = table.shape
    if product_is_quick(N, D, k):
        found = _from_product(table, k) or _from_correlations(table) or _by_iteration(table, k)
    else:
        found = _by_iteration(table, k) or _from_product(table, k)
    squares, W = found or _from_svd(table.values, table.squares)
    squares[_most_axes(table) :] = 0
    return np.maximum(squares[:k], 0), fix_signs(W[:, :k])


def _most_axes(table: Centred) -> int:
    """Beyond this many, the variances are known to be zero."""
    return min(table.shape[0] - 1, int(np.count_nonzero(table.squares)))


def _upright(table: Centred) -> Array:
    """X̃, or its transpose if that is the taller. Both have the same singular values."""
    N, D = table.shape
    return table.values if N >= D else table.values.T


def _axes_from(table: Centred, vectors: Array) -> Array:
    """In a wide table, an eigenvector α of X̃X̃ᵀ gives the axis X̃ᵀα."""
    N, D = table.shape
    return vectors if N >= D else np.linalg.qr((vectors.T @ table.values).T).Q


def _from_product(table: Centred, k: int) -> Axes | None:
    product = _upright(table).T @ _upright(table) if table.scatter is None else table.scatter
    unit = product.trace()
    product = product / unit  # the iteration squares its numbers, so keep them near 1
    found = None
    if len(product) >= lanczos.SMALL:
        strips = [product[rows] for rows in blocks(len(product), 64)]
        nothing = np.zeros((len(product), 0))
        found = lanczos.leading_eigenpairs(lambda V: np.vstack([strip @ V for strip in strips]), k, nothing)
    shares, vectors = found or eigenpairs(product)
    if shares[min(k, _most_axes(table)) - 1] < TRUSTED * shares[0]:
        return None
    return shares * unit, _axes_from(table, vectors[:, :k])


def _from_correlations(table: Centred) -> Axes | None:
    """Columns that differ only in their units spoil no digit of X̃ᵀX̃. Its D × D root has the axes of X̃."""
    if table.scatter is None:
        return None
    lengths = np.sqrt(table.squares)
    divisors = np.where(lengths > 0, lengths, 1)
    correlations = table.scatter / np.outer(divisors, divisors)
    np.fill_diagonal(correlations, 1)
    values, vectors = np.linalg.eigh(correlations)
    if values[0] < TRUSTED * values[-1]:
        return None
    return _from_svd((vectors * np.sqrt(values)).T * lengths, table.squares)


def _by_iteration(table: Centred, k: int) -> Axes | None:
    """Keep the axes that can be trusted, and seek the smaller ones afresh, perpendicular to those."""
    A, unit = _upright(table), table.squares.sum()
    shares, vectors = np.zeros(0), np.zeros((A.shape[1], 0))
    while len(shares) < k:
        found = lanczos.leading_eigenpairs(lambda V: _twice(A, V) / unit, k - len(shares), vectors, 1e-30)
        if found is None:
            return None
        keep = found[0] >= TRUSTED * found[0][0] - 1e-30
        shares, vectors = np.append(shares, found[0][keep]), np.hstack([vectors, found[1][:, keep]])
    # So small a variance is rounding, unless some columns are in far smaller units than others.
    if shares[-1] < 1e-22 and table.squares[table.squares > 0].min() < 1e-12 * unit:
        return None
    return np.sort(shares)[::-1] * unit, _axes_from(table, vectors)


def _twice(A: Array, V: Array) -> Array:
    """AᵀAV. Each strip of A serves both products while it is in the processor's cache."""
    product = np.zeros(V.T.shape)
    for rows in blocks(len(A), max(32, CACHED // len(V))):
        product += (A[rows] @ V).T @ A[rows]
    return product.T


def _from_svd(values: Array, squares: Array) -> Axes:
    order = np.argsort(-squares, kind="stable")  # narrow columns keep their digits if the wide come first
    N, D = values.shape
    if N >= D:
        singular, W = _graded_svd(np.asarray(np.linalg.qr(values[:, order], mode="r")))
    else:
        basis, R = np.linalg.qr(values[:, order].T)
        singular, turn = _graded_svd(R.T)
        W = basis @ turn
    return singular**2, W[np.argsort(order)]


def _graded_svd(R: Array) -> Axes:
    """Singular values and right vectors. LAPACK neglects those far below the largest, so solve them again."""
    U, singular, Vt = np.linalg.svd(R)
    V, small = Vt.T, singular < TRUSTED * singular[0]
    if small.any():
        leak = U[:, ~small].T @ R @ V[:, small] / singular[~small, None]  # of the large axes into the small
        V[:, small] -= V[:, ~small] @ leak
        singular[small], turn = _graded_svd(U[:, small].T @ R @ V[:, small])
        V[:, small] = V[:, small] @ turn
    return singular, V
