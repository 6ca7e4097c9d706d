import numpy as np
from scipy import linalg

from tests.exercises.oracles.common import code_and_squared_residual, with_direction, with_weights


def shadows(X, w):
    steps = linalg.lstsq(w[:, None], (X - X.mean(axis=0)).T)[0][0]
    return np.array([X.mean(axis=0) + step * w for step in steps])


CODE = {
    "shadows": (shadows, with_direction),
    "too_good": (lambda X, w: w @ np.cov(X.T, bias=True) @ w / (w @ w), with_weights),
}
NUMBERS = {"on_paper": lambda: code_and_squared_residual([90 - 80, 115 - 95], [[0.8, 0.6]])}
