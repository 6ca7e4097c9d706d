from fractions import Fraction

import numpy as np
from sklearn.decomposition import PCA

from tests.exercises.oracles.common import alone


def marks_with_axis(rng):
    X = np.outer(rng.normal(0, 10, 12), rng.permutation([-0.2, 0.6, 0.8, 1])) + rng.normal(size=(12, 4))
    return X - X.mean(axis=0), PCA(1).fit(X).components_[0] * rng.choice([-1, 1])


def strongest_first(Xc, w):
    scores = Xc @ w * np.sign(np.corrcoef(Xc @ w, Xc.sum(axis=1))[0, 1])
    return sorted(range(len(Xc)), key=lambda row: scores[row], reverse=True)


CODE = {
    "recipe": (lambda X: PCA(1).fit_transform(X)[:, 0], alone),
    "upside_down": (strongest_first, marks_with_axis),
}
NUMBERS = {"newcomer": lambda: Fraction("0.94") * Fraction("19.35") - Fraction("0.34") * Fraction("24.75")}
