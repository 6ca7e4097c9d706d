"""Arguments and methods that several lessons' oracles share."""

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA


def table(rng):
    rows, columns = rng.integers(3, 12), rng.integers(2, 9)
    return rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + rng.normal(0, 5, columns)


def alone(rng):
    return (table(rng),)


def with_count(rng):
    X = table(rng)
    return X, int(rng.integers(1, min(len(X) - 1, X.shape[1]) + 1))


def with_new_rows(rng):
    X, k = with_count(rng)
    return X, rng.normal(size=(rng.integers(1, 15), X.shape[1])), k


def with_weights(rng):
    X = table(rng)
    return X, rng.normal(size=X.shape[1])


def with_direction(rng):
    X, weights = with_weights(rng)
    return X, weights / linalg.norm(weights)


def kernel_values(rng):
    X, new, k = with_new_rows(rng)
    return gaussian_kernel(X, X, 0.02), gaussian_kernel(new + X.mean(axis=0), X, 0.02), k


def rebuilt(known, new, k):
    pca = PCA(k).fit(known)
    return pca.inverse_transform(pca.transform(new))


def gaussian_kernel(X, Y, gamma):
    return np.exp(-gamma * cdist(X, Y, "sqeuclidean"))


def code_and_squared_residual(sample, axes):
    code, squared_residual, *_ = np.linalg.lstsq(np.transpose(axes), sample)
    return [*code, *squared_residual]


def variance_along(w):
    """Of four points whose covariance is ((5, 2), (2, 2))."""
    root = linalg.cholesky([[5, 2], [2, 2]])
    return np.var(np.sqrt(2) * np.vstack([root, -root]) @ w)
