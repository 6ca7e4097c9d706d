"""Pre-images: from kernel PCA scores back to a point among the data (lesson 10)."""

import numpy as np

from pcalab.arrays import Array
from pcalab.kernels import gaussian


def mixing_weights(scores: Array, alphas: Array) -> Array:
    """For each row of scores, the weights c that write its point in feature space as Σ cᵢφ(xᵢ)."""
    c = scores @ alphas.T
    return c + (1 - c.sum(axis=1, keepdims=True)) / len(alphas)  # puts the mean feature vector back


def linear_preimage(c: Array, X: Array) -> Array:
    """With φ(x) = x, the point Σ cᵢxᵢ is already among the data."""
    return X[0] + c @ (X - X[0])  # the same, as Σ cᵢ = 1, but it keeps its digits far from the origin


def gaussian_preimage(c: Array, X: Array, gamma: float, steps: int = 200) -> Array:
    """For each row of c, a point x whose φ(x) is locally closest to Σ cᵢφ(xᵢ).

    Closest means that the overlap Σ cᵢk(x, xᵢ) is greatest. There x is the mean of the samples
    weighted by cᵢk(x, xᵢ), so we move x to that mean again and again (Mika and others, 1998).
    """
    origin, X = X[0], X - X[0]
    x = X[np.argmax(c @ gaussian(X, X, gamma), axis=1)]  # start at the best training sample
    pull = c * gaussian(x, X, gamma)
    stride, rows = np.ones((len(x), 1)), np.arange(len(x))  # `rows` are those still moving
    for _ in range(steps):
        overlap = pull[rows].sum(axis=1, keepdims=True)
        move = stride[rows] * (pull[rows] @ X - overlap * x[rows]) / np.maximum(np.abs(overlap), 1e-12)
        # Some cᵢ are negative, so a whole move can overshoot. Then stay, and try half as far.
        new_pull = c[rows] * gaussian(x[rows] + move, X, gamma)
        better = new_pull.sum(axis=1) > overlap[:, 0]
        x[rows[better]] += move[better]
        pull[rows[better]] = new_pull[better]
        stride[rows[~better]] /= 2
        rows = rows[np.abs(move).max(axis=1) > 1e-7 * np.abs(X).max()]
        if not len(rows):
            break
    return origin + x
