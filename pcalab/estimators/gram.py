"""The Gram matrix of kernel PCA, worked on in strips that stay in the processor's cache."""

import numpy as np

from pcalab.arrays import Array
from pcalab.estimators import lanczos
from pcalab.estimators.centred import blocks
from pcalab.estimators.kernel_values import Values
from pcalab.kernel_pca import centre_kernel
from pcalab.lagrangian import fix_signs

STRIP = 96  # rows
FEW = 5  # columns


class Gram:
    """K is symmetric, so each strip of rows stops at the diagonal, unless the `whole` is asked for."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, values: Values, X: Array, whole: bool) -> None:
        N, self._whole = len(X), whole
        self._strips = [(rows, values(X[rows], N if whole else rows.stop)) for rows in blocks(N, _height(X))]
        self.means = _finite(self._times(np.ones((N, 1)))[:, 0] / N)
        diagonal = np.concatenate([strip[:, rows].diagonal() for rows, strip in self._strips])
        self._unit = max(np.abs(diagonal).max(), np.abs(self.means).max()) or 1.0
        self.noise = 10 * N * float(np.spacing(self._unit))  # the rounding in the eigenvalues

    def eigenpairs(self, k: int) -> tuple[Array, Array]:
        """The k largest eigenvalues of HKH, and unit eigenvectors."""
        values, vectors = self._by_iteration(k) or self._directly(k)
        for columns in blocks(k, STRIP):
            vectors[:, columns] = fix_signs(vectors[:, columns])
        return np.where(values > self.noise, values, 0), vectors

    def centred(self) -> Array:
        """HKH, as one matrix."""
        N = len(self.means)
        K = np.empty((N, N))
        for rows, strip in self._strips:
            K[rows, : strip.shape[1]] = strip
            if not self._whole:
                K[: rows.start, rows] = strip[:, : rows.start].T
        for rows in blocks(N, STRIP):
            K[rows] = centre_kernel(K[rows], self.means)
        return K

    def _by_iteration(self, k: int) -> tuple[Array, Array] | None:
        N, unit = len(self.means), self._unit
        if N < lanczos.SMALL:
            return None
        constant = np.full((N, 1), N**-0.5)  # on the vectors perpendicular to this, HKH is K
        found = lanczos.leading_eigenpairs(lambda V: self._times(V) / unit, k, constant, 1e-16 * N)
        return found and (found[0] * unit, found[1])

    def _directly(self, k: int) -> tuple[Array, Array]:
        from scipy.linalg import eigh  # needs half the memory of numpy's

        N, values = len(self.means), np.zeros(0)
        if k <= N // 6:
            values, vectors = eigh(self.centred().T, overwrite_a=True, subset_by_index=(N - k, N - 1))
        if len(values) < k:  # asked for only some of a cluster of equal eigenvalues, LAPACK can return none
            K = self.centred()
            self._strips.clear()  # makes room for N eigenvectors
            values, vectors = eigh(K.T, overwrite_a=True)
        return values[::-1][:k], vectors[:, ::-1][:, :k]

    def _times(self, V: Array) -> Array:
        # BLAS copies a strip to multiply it by a matrix, so a few columns go quicker one by one.
        stack = V.T.copy()[:, :, None] if V.shape[1] <= FEW else V[None]
        product = np.empty(stack.shape)
        for rows, strip in self._strips:
            product[:, rows] = strip[:, : rows.stop] @ stack[:, : rows.stop]
            product[:, : rows.start] += strip[:, : rows.start].T @ stack[:, rows]
        return np.hstack(list(product))


@np.errstate(over="ignore", invalid="ignore")
def times(values: Values, X: Array, V: Array) -> Array:
    """The kernel values of any number of samples X, times V."""
    product = np.empty((len(X), V.shape[1]))
    for rows in blocks(len(X), _height(X)):
        product[rows] = values(X[rows], len(V)) @ V
    return _finite(product)


def _height(X: Array) -> int:
    """Each strip reads all the training samples, which long samples repay only in a taller strip."""
    return min(max(STRIP, X.shape[1]), 4 * STRIP)


def _finite(sums: Array) -> Array:
    if not np.isfinite(sums).all():
        raise ValueError("The kernel gave NaN or overflowed. Rescale the data, or lower gamma or the degree.")
    return sums
