import math

import numpy as np
from sklearn.decomposition import PCA

from tests.exercises.oracles.common import (
    alone,
    with_count,
)


def loadings(X):
    score = PCA(1).fit_transform(X / X.std(axis=0))[:, 0]
    return [np.corrcoef(column, score)[0, 1] for column in X.T]


def least_k_and_percentage(variances, wanted):
    kept = [100 * math.fsum(variances[:k]) / math.fsum(variances) for k in range(len(variances) + 1)]
    return next([k, percentage] for k, percentage in enumerate(kept) if percentage >= wanted)


CODE = {
    "all_of_it": (lambda X, k: PCA(k).fit(X).explained_variance_ratio_.sum(), with_count),
    "loadings": (loadings, alone),
}
NUMBERS = {"on_paper": lambda: least_k_and_percentage([10, 5, 3, 1.5, 0.5], 85)}
