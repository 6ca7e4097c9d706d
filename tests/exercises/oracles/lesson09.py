import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.preprocessing import KernelCenterer, PolynomialFeatures

from tests.exercises.oracles.common import kernel_values


def kernel_values_and_axes(rng):
    K, K_new, k = kernel_values(rng)
    fit = KernelPCA(k, kernel="precomputed").fit(K)
    return K_new, K, fit.eigenvectors_ / np.sqrt(fit.eigenvalues_)


def six_features(X):
    """Each monomial times the root of its multinomial coefficient."""
    return PolynomialFeatures(2).fit_transform(X) * np.sqrt([1, 2, 2, 1, 2, 1])


def variance_and_coefficient():
    points = [[-1, -2], [0, 0], [1, 2]]
    fit = KernelPCA(1).fit(points)
    return [fit.transform(points).var(), abs(fit.eigenvectors_[0, 0]) / np.sqrt(fit.eigenvalues_[0])]


CODE = {
    "feature_map": (six_features, lambda rng: (rng.normal(size=(7, 2)),)),
    "lonely_point": (
        lambda K_new, K, alphas: KernelCenterer().fit(K).transform(K_new) @ alphas,
        kernel_values_and_axes,
    ),
}
NUMBERS = {"on_paper": variance_and_coefficient}
