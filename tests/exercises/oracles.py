"""For each code and number exercise, the answer by another road, with nothing of the package in it.

A code exercise has `(oracle, make)`, where `make(rng)` gives arguments that owe nothing to the checker's own.
"""

import math
from fractions import Fraction

import numpy as np
from scipy import linalg, optimize
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import KernelCenterer, PolynomialFeatures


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


def centred_with_axes(rng):
    X, k = with_count(rng)
    return X - X.mean(axis=0), linalg.orth(rng.normal(size=(X.shape[1], k)))


def covariance_with_count(rng):
    X, k = with_count(rng)
    return np.cov(X.T), k


def covariance_start_and_steps(rng):
    X, start = with_direction(rng)
    return np.cov(X.T), start, int(rng.integers(0, 10))


def marks_with_axis(rng):
    X = np.outer(rng.normal(0, 10, 12), rng.permutation([-0.2, 0.6, 0.8, 1])) + rng.normal(size=(12, 4))
    return X - X.mean(axis=0), PCA(1).fit(X).components_[0] * rng.choice([-1, 1])


def with_noise(rng):
    clean, noisy, _ = with_new_rows(rng)
    return clean, noisy, rng.uniform(0.05, 0.95) * PCA(1).fit_transform(clean).std()


def two_subspaces(rng):
    length = rng.integers(2, 9)
    return tuple(map(linalg.orth, rng.normal(size=(2, length, rng.integers(1, length + 1)))))


def two_tables_and_gamma(rng):
    return *with_new_rows(rng)[:2], rng.uniform(0.001, 0.1)


def kernel_values(rng):
    X, new, k = with_new_rows(rng)
    return gaussian_kernel(X, X, 0.02), gaussian_kernel(new + X.mean(axis=0), X, 0.02), k


def kernel_values_and_axes(rng):
    K, K_new, k = kernel_values(rng)
    fit = KernelPCA(k, kernel="precomputed").fit(K)
    return K_new, K, fit.eigenvectors_ / np.sqrt(fit.eigenvalues_)


def shadows(X, w):
    steps = linalg.lstsq(w[:, None], (X - X.mean(axis=0)).T)[0][0]
    return np.array([X.mean(axis=0) + step * w for step in steps])


def rebuilt(known, new, k):
    pca = PCA(k).fit(known)
    return pca.inverse_transform(pca.transform(new))


def power(cov, start, steps):
    reached = np.linalg.matrix_power(cov, steps) @ start
    return reached / linalg.norm(reached)


def strongest_first(Xc, w):
    scores = Xc @ w * np.sign(np.corrcoef(Xc @ w, Xc.sum(axis=1))[0, 1])
    return sorted(range(len(Xc)), key=lambda row: scores[row], reverse=True)


def loadings(X):
    score = PCA(1).fit_transform(X / X.std(axis=0))[:, 0]
    return [np.corrcoef(column, score)[0, 1] for column in X.T]


def denoise(clean, noisy, sigma):
    return rebuilt(clean, noisy, int(np.sum(PCA().fit_transform(clean).std(axis=0) > sigma)))


def six_features(X):
    """Each monomial times the root of its multinomial coefficient."""
    return PolynomialFeatures(2).fit_transform(X) * np.sqrt([1, 2, 2, 1, 2, 1])


def gaussian_kernel(X, Y, gamma):
    return np.exp(-gamma * cdist(X, Y, "sqeuclidean"))


CODE = {
    "00.means": (lambda X: [math.fsum(column) / len(column) for column in X.T], alone),
    "01.shadows": (shadows, with_direction),
    "01.too_good": (lambda X, w: w @ np.cov(X.T, bias=True) @ w / (w @ w), with_weights),
    "02.covariance_matrix": (lambda X: np.cov(X.T, bias=True), alone),
    "02.wrong_way_round": (lambda X: PCA(1).fit(X).components_[0], alone),
    "03.lengths": (lambda Xc, W: (np.sum(Xc**2) - np.sum((Xc @ W) ** 2)) / len(Xc), centred_with_axes),
    "03.compressor": (lambda X, k: rebuilt(X, X, min(k, *X.shape)), with_count),
    "04.unsorted": (lambda cov, k: linalg.svd(cov)[0][:, :k], covariance_with_count),
    "04.power": (power, covariance_start_and_steps),
    "05.recipe": (lambda X: PCA(1).fit_transform(X)[:, 0], alone),
    "05.upside_down": (strongest_first, marks_with_axis),
    "06.all_of_it": (lambda X, k: PCA(k).fit(X).explained_variance_ratio_.sum(), with_count),
    "06.loadings": (loadings, alone),
    "07.denoising": (denoise, with_noise),
    "07.one_at_a_time": (lambda known, new, k: PCA(k).fit(known).transform(new), with_new_rows),
    "08.same_plane": (lambda A, B: np.mean(np.cos(linalg.subspace_angles(A, B)) ** 2), two_subspaces),
    "08.leak": (lambda train, test, k: mean_squared_error(test, rebuilt(train, test, k)), with_new_rows),
    "09.feature_map": (six_features, lambda rng: (rng.normal(size=(7, 2)),)),
    "09.lonely_point": (
        lambda K_new, K, alphas: KernelCenterer().fit(K).transform(K_new) @ alphas,
        kernel_values_and_axes,
    ),
    "10.kernel_matrix": (gaussian_kernel, two_tables_and_gamma),
    "10.missing_factor": (
        lambda K, K_new, k: KernelPCA(k, kernel="precomputed").fit(K).transform(K_new),
        kernel_values,
    ),
}


def code_and_squared_residual(sample, axes):
    code, squared_residual, *_ = np.linalg.lstsq(np.transpose(axes), sample)
    return [*code, *squared_residual]


def variance_along(w):
    """Of four points whose covariance is ((5, 2), (2, 2))."""
    root = linalg.cholesky([[5, 2], [2, 2]])
    return np.var(np.sqrt(2) * np.vstack([root, -root]) @ w)


def greatest_and_least_variance():
    def search(sign):
        found = optimize.minimize_scalar(lambda angle: sign * variance_along([np.cos(angle), np.sin(angle)]))
        return sign * found.fun

    return [search(-1), search(1)]


def least_k_and_percentage(variances, wanted):
    kept = [100 * math.fsum(variances[:k]) / math.fsum(variances) for k in range(len(variances) + 1)]
    return next([k, percentage] for k, percentage in enumerate(kept) if percentage >= wanted)


def numbers_stored():
    pictures = np.random.default_rng(0).normal(size=(1000, 20, 20)).reshape(1000, -1)
    pca = PCA(30).fit(pictures)
    return pca.transform(pictures).size + pca.components_.size + pca.mean_.size


def distance_at_which_the_axis_switches():
    cloud = np.random.default_rng(0).normal(size=(98, 2))
    cloud = linalg.orth(cloud - cloud.mean(axis=0)) * np.sqrt(98) * [2, 1]
    return optimize.brentq(lambda d: np.subtract(*np.vstack([cloud, [0, d], [0, -d]]).var(axis=0)), 0, 100)


def variance_and_coefficient():
    points = [[-1, -2], [0, 0], [1, 2]]
    fit = KernelPCA(1).fit(points)
    return [fit.transform(points).var(), abs(fit.eigenvectors_[0, 0]) / np.sqrt(fit.eigenvalues_[0])]


def class_sizes():
    sizes = [len(members) for members in np.array_split(range(400 - 3), 8)]
    return [sizes.count(50), sizes.count(49)]


NUMBERS = {
    "01.on_paper": lambda: code_and_squared_residual([90 - 80, 115 - 95], [[0.8, 0.6]]),
    "02.on_paper": lambda: variance_along([0.6, 0.8]),
    "03.on_paper": lambda: code_and_squared_residual([3, 0, 3], np.array([[2, 1, 2], [1, 2, -2]]) / 3),
    "04.on_paper": greatest_and_least_variance,
    "05.newcomer": lambda: Fraction("0.94") * Fraction("19.35") - Fraction("0.34") * Fraction("24.75"),
    "06.on_paper": lambda: least_k_and_percentage([10, 5, 3, 1.5, 0.5], 85),
    "07.on_paper": numbers_stored,
    "08.on_paper": distance_at_which_the_axis_switches,
    "09.on_paper": variance_and_coefficient,
    "10.memory": lambda: np.broadcast_to(0.0, (60_000, 60_000)).nbytes / 10**9,
    "11.class_sizes": class_sizes,
}
