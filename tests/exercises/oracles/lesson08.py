import numpy as np
from scipy import linalg, optimize
from sklearn.metrics import mean_squared_error

from tests.exercises.oracles.common import rebuilt, with_new_rows


def two_subspaces(rng):
    length = rng.integers(2, 9)
    return tuple(map(linalg.orth, rng.normal(size=(2, length, rng.integers(1, length + 1)))))


def distance_at_which_the_axis_switches():
    cloud = np.random.default_rng(0).normal(size=(98, 2))
    cloud = linalg.orth(cloud - cloud.mean(axis=0)) * np.sqrt(98) * [2, 1]
    return optimize.brentq(lambda d: np.subtract(*np.vstack([cloud, [0, d], [0, -d]]).var(axis=0)), 0, 100)


CODE = {
    "same_plane": (lambda A, B: np.mean(np.cos(linalg.subspace_angles(A, B)) ** 2), two_subspaces),
    "leak": (lambda train, test, k: mean_squared_error(test, rebuilt(train, test, k)), with_new_rows),
}
NUMBERS = {"on_paper": distance_at_which_the_axis_switches}
