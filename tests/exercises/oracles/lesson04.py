import numpy as np
from scipy import linalg, optimize

from tests.exercises.oracles.common import variance_along, with_count, with_direction


def covariance_with_count(rng):
    X, k = with_count(rng)
    return np.cov(X.T), k


def covariance_start_and_steps(rng):
    X, start = with_direction(rng)
    return np.cov(X.T), start, int(rng.integers(0, 10))


def power(cov, start, steps):
    reached = np.linalg.matrix_power(cov, steps) @ start
    return reached / linalg.norm(reached)


def greatest_and_least_variance():
    def search(sign):
        found = optimize.minimize_scalar(lambda angle: sign * variance_along([np.cos(angle), np.sin(angle)]))
        return sign * found.fun

    return [search(-1), search(1)]


CODE = {
    "unsorted": (lambda cov, k: linalg.svd(cov)[0][:, :k], covariance_with_count),
    "power": (power, covariance_start_and_steps),
}
NUMBERS = {"on_paper": greatest_and_least_variance}
