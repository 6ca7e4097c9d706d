"""Variance maximisation: the spread of the scores along a unit axis w is wᵀQw."""

import numpy as np

from pcalab.arrays import Array


def centre(X: Array) -> Array:
    """X̃: the data with the mean of each column taken away."""
    X = np.asarray(X, dtype=float)
    # Measuring from the first row changes nothing on paper. In floating point it keeps
    # the digits of data far from the origin, and turns a constant column into exact zeros.
    centred = X - X[0]
    centred -= centred.mean(axis=0)
    return centred


def covariance(X: Array, ddof: int = 0) -> Array:
    """Q = X̃ᵀX̃ / N. With ddof=1 the divisor is N − 1, as in R and scikit-learn."""
    centred = centre(X)
    return centred.T @ centred / (len(centred) - ddof)
