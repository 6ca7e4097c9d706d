"""A table less its mean, for PCA. It keeps its digits far from the origin, and is copied only if need be."""

from functools import cached_property

import numpy as np

from pcalab.arrays import Array
from pcalab.reconstruction import encode

CACHED = 50_000  # about this many numbers stay in the processor's cache


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


class Centred:
    """X̃, with the mean of each column of X, and the sum of squares of each column of X̃."""

    def __init__(self, X: Array, by_scatter: bool) -> None:
        """With `by_scatter`, form X̃ᵀX̃ at once in one pass over X, and X̃ itself only when it is asked for."""
        self.shape = N, D = X.shape
        sample = X[:: N // 32 + 1].astype(float)
        # Measured from a point near the mean, distant data loses no digit and a constant column is zero.
        self._X, self._origin = X, sample[0] + (sample - sample[0]).mean(axis=0)
        self._weights: Array | None = None
        self.scatter: Array | None = None
        if by_scatter:
            total, scatter = np.zeros(D), np.zeros((D, D))
            near = (np.abs(self._origin) <= 3 * sample.std(axis=0)).all()  # then zero serves as well
            if near:
                self._origin = np.zeros(D)
            for rows in blocks(N, max(CACHED // D, 8 * D)):
                block = np.asarray(X[rows], dtype=float) if near else X[rows] - self._origin
                total += np.ones(len(block)) @ block
                scatter += block.T @ block
            self._shift = total / N
            self.scatter = scatter - np.outer(total, self._shift)
            self.squares = self.scatter.diagonal().copy()
        else:
            self.squares = np.einsum("ij,ij->j", self.values, self.values)
        self.mean = self._origin + self._shift

    @cached_property
    def values(self) -> Array:
        values = self._X - self._origin
        self._shift = np.ones(len(values)) @ values / len(values)
        values -= self._shift
        if self._weights is not None:
            values *= self._weights
        return values

    def weigh(self, weights: Array) -> None:
        """Multiply each column by its weight."""
        self._weights = weights
        self.squares *= weights**2
        if self.scatter is not None:
            self.scatter *= np.outer(weights, weights)
        else:
            self.values *= weights


def scores(X: Array, mean: Array, W: Array, variances: Array) -> Array:
    """(X − mean)W, a tile at a time. It is quicker as XW − mean W, if that costs three digits at most."""
    N, D = X.shape
    near = (np.abs(mean) @ np.abs(W) / 1000 < np.sqrt(variances)).all() and np.isfinite(variances).all()
    height = max(CACHED // D, min(N, 128))
    Z = np.tile(-mean @ W, (N, 1)) if near else np.zeros((N, W.shape[1]))
    for rows in blocks(N, height):
        for columns in blocks(D, CACHED // height):
            tile = X[rows, columns]
            Z[rows] += encode(np.asarray(tile, dtype=float) if near else tile - mean[columns], W[columns])
    return Z
