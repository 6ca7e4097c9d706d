import numpy as np
from sklearn.decomposition import KernelPCA

from tests.exercises.oracles.common import gaussian_kernel, kernel_values, with_new_rows


def two_tables_and_gamma(rng):
    return *with_new_rows(rng)[:2], rng.uniform(0.001, 0.1)


CODE = {
    "kernel_matrix": (gaussian_kernel, two_tables_and_gamma),
    "missing_factor": (
        lambda K, K_new, k: KernelPCA(k, kernel="precomputed").fit(K).transform(K_new),
        kernel_values,
    ),
}
NUMBERS = {"memory": lambda: np.broadcast_to(0.0, (60_000, 60_000)).nbytes / 10**9}
