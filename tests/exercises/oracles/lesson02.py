import numpy as np
from sklearn.decomposition import PCA

from tests.exercises.oracles.common import alone, variance_along

CODE = {
    "covariance_matrix": (lambda X: np.cov(X.T, bias=True), alone),
    "wrong_way_round": (lambda X: PCA(1).fit(X).components_[0], alone),
}
NUMBERS = {"on_paper": lambda: variance_along([0.6, 0.8])}
