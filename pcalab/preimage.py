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
    return c @ X


def overlap(c: Array, x: Array, X: Array, gamma: float) -> Array:
    """Σ cᵢk(x, xᵢ), for each row of c and x. The greater it is, the closer φ(x) is to Σ cᵢφ(xᵢ)."""
    return np.sum(c * gaussian(x, X, gamma), axis=1)


def gaussian_preimage(c: Array, start: Array, X: Array, gamma: float, steps: int = 50) -> Array:
    """For each row of c, the peak of the overlap that is reached from that row of `start`.

    At a peak, x is the mean of the samples weighted by cᵢk(x, xᵢ). So we move x to that mean again
    and again (Mika and others, 1998).
    """
    x = start
    for _ in range(steps):
        pull = c * gaussian(x, X, gamma)
        x = pull @ X / pull.sum(axis=1, keepdims=True)
    return x
