"""PCA as compression: keep k numbers for each sample, and rebuild the sample from them (lesson 03)."""

from pcalab.arrays import Array


def encode(centred: Array, W: Array) -> Array:
    """Z = X̃W: the codes that rebuild X̃ best, given that the columns of W are orthonormal."""
    return centred @ W


def decode(codes: Array, W: Array) -> Array:
    """ZWᵀ: the centred samples rebuilt from their codes. Add the mean to return to the data."""
    return codes @ W.T
