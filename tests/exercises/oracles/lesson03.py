import numpy as np
from scipy import linalg

from tests.exercises.oracles.common import code_and_squared_residual, rebuilt, with_count


def centred_with_axes(rng):
    X, k = with_count(rng)
    return X - X.mean(axis=0), linalg.orth(rng.normal(size=(X.shape[1], k)))


CODE = {
    "lengths": (lambda Xc, W: (np.sum(Xc**2) - np.sum((Xc @ W) ** 2)) / len(Xc), centred_with_axes),
    "compressor": (lambda X, k: rebuilt(X, X, min(k, *X.shape)), with_count),
}
NUMBERS = {"on_paper": lambda: code_and_squared_residual([3, 0, 3], np.array([[2, 1, 2], [1, 2, -2]]) / 3)}
