"""Answers that a check must judge rightly, as (exercise, why, answer)."""

import numpy as np
import pandas as pd
import scipy.linalg
import sklearn.decomposition
import sympy
from numpy.linalg import eig, eigh, norm, svd
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from pcalab import PCA
from pcalab.derivation import Sum, tr
from pcalab.derivation.symbols import N, Q, U, Z, i, j, w_, xc_


def centre(X):
    return X - X.mean(axis=0)


def cov(X):
    return centre(X).T @ centre(X) / len(X)


def residuals(centred, axes):
    return centred - centred @ axes @ axes.T


def rebuilt(known, new, count):
    pca = PCA(int(count)).fit(known)
    return pca.inverse_transform(pca.transform(new))


def variances(X):
    return PCA().fit(X).explained_variance_


def power(Q, axis, steps):
    for _ in range(steps):
        axis = Q @ axis / norm(Q @ axis)
    return axis


def ranked(Xc, w, flip):
    return np.argsort(-(Xc @ (-w if flip else w)))


def loadings(X, solver, column):
    values, vectors = solver(np.corrcoef(X.T))
    return vectors[:, column] * np.sqrt(values[column])


def six_features(X, root2):
    x1, x2 = X.T
    return np.column_stack([np.ones(len(X)), root2 * x1, root2 * x2, x1**2, root2 * x1 * x2, x2**2])


def squared_distances(X, Y):
    return np.sum((X[:, None] - Y) ** 2, axis=2)


def kernel_scores(K, K_new, solver, columns):
    H = np.eye(len(K)) - 1 / len(K)
    values, vectors = solver(H @ K @ H)
    return (K_new - K.mean(axis=0)) @ H @ vectors[:, columns] / np.sqrt(values[columns])


def sorted_eig(Q):
    values, vectors = eig(Q)
    return vectors[:, np.argsort(values)[::-1]]


def by_scikit_learn(clean, noisy, sigma):
    k = np.sum(sklearn.decomposition.PCA().fit(clean).explained_variance_ > sigma**2)
    pca = sklearn.decomposition.PCA(k).fit(clean)
    return pca.inverse_transform(pca.transform(noisy))


def by_loops(X, Y, gamma):
    return [[np.exp(-gamma * sum((a - b) ** 2 for a, b in zip(x, y, strict=True))) for y in Y] for x in X]


WRONG_ANSWERS = [
    (
        "02.wrong_way_round",
        "unsorted eig: its first column need not have the largest eigenvalue",
        lambda X: eig(cov(X))[1][:, 0],
    ),
    (
        "06.loadings",
        "unsorted eig: its first pair need not be the first component",
        lambda X: loadings(X, eig, 0),
    ),
    (
        "07.denoising",
        "unsorted eig: the right count, but the first columns as they come",
        lambda clean, noisy, sigma: (
            noisy
            - residuals(
                noisy - clean.mean(axis=0), eig(cov(clean))[1][:, : np.sum(variances(clean) > sigma**2)]
            )
        ),
    ),
    (
        "01.too_good",
        "signs: makes the squares add up to 1, and so turns (1, -1) into (1, 1)",
        lambda X, weights: np.var(X @ np.sqrt(weights**2 / np.sum(weights**2))),
    ),
    (
        "04.power",
        "signs: abs of the result is another direction when the covariance is negative",
        lambda Q, start, steps: abs(power(Q, start, steps)),
    ),
    (
        "05.upside_down",
        "signs: abs(w) is another line when the weights differ in sign",
        lambda Xc, w: np.argsort(-(Xc @ abs(w))),
    ),
    (
        "05.upside_down",
        "signs: by the first weight, so (-0.1, 0.7, 0.7) puts the weakest first",
        lambda Xc, w: ranked(Xc, w, w[0] < 0),
    ),
    (
        "05.upside_down",
        "signs: flips only if all are negative, so w and -w can give opposite lists",
        lambda Xc, w: ranked(Xc, w, (w < 0).all()),
    ),
    (
        "03.lengths",
        "norm: the spectral for the Frobenius, too small once two directions are dropped",
        lambda centred, axes: norm(residuals(centred, axes), 2) ** 2 / len(centred),
    ),
    (
        "03.lengths",
        "norm: measures along one normal, as if one direction alone were dropped",
        lambda centred, axes: np.mean((centred @ np.linalg.svd(axes)[0][:, -1]) ** 2),
    ),
    (
        "10.missing_factor",
        "fixed k: always two components",
        lambda K, K_new, k: kernel_scores(K, K_new, eigh, [-1, -2]),
    ),
    (
        "04.unsorted",
        "fixed k: ignores count, and drops only the smallest axis",
        lambda Q, count: eigh(Q)[1][:, :0:-1],
    ),
    (
        "06.all_of_it",
        "dimension: the total stops at the irises' four variances",
        lambda X, k: variances(X)[:k].sum() / variances(X)[:4].sum(),
    ),
    (
        "06.all_of_it",
        "dimension: asks for D components, and stops on a table wider than it is tall",
        lambda X, k: PCA(X.shape[1]).fit(X).explained_variance_ratio_[:k].sum(),
    ),
    (
        "08.leak",
        "dimension: rows for columns in the divisor, right only for a square test table",
        lambda train, test, k: np.sum((rebuilt(train, test, k) - test) ** 2, axis=1).mean() / len(test),
    ),
    (
        "07.denoising",
        "rule: counts the columns' variances above the noise, not the components'",
        lambda clean, noisy, sigma: rebuilt(clean, noisy, np.sum(clean.var(axis=0) > sigma**2)),
    ),
    (
        "07.denoising",
        "rule: k is the first axis below the noise, which is 0 when all are kept",
        lambda clean, noisy, sigma: rebuilt(clean, noisy, np.argmax(variances(clean) <= sigma**2)),
    ),
    (
        "07.one_at_a_time",
        "special case: a batch of more than ten still uses its own mean",
        lambda known, new, k: (
            (new - (new if len(new) > 10 else known).mean(axis=0)) @ PCA(k).fit(known).components_.T
        ),
    ),
    (
        "10.kernel_matrix",
        "special case: takes Y for X whenever their shapes agree",
        lambda X, Y, gamma: np.exp(-gamma * squared_distances(X, X if X.shape == Y.shape else Y)),
    ),
    (
        "00.means",
        "tidied result: one decimal, so the mean of 0.01 and 0.03 is 0",
        lambda X: X.mean(axis=0).round(1),
    ),
    ("09.on_paper", "tolerance: 0.232 for 0.224, where three decimals are asked for", [3.333, 0.232]),
    ("08.on_paper", "tolerance: 12.14 for 12.12, where two decimals are asked for", 12.14),
    ("10.memory", "tolerance: 28.6 for exactly 28.8", 28.6),
    (
        "02.turned_covariance",
        "banned notation: still written with the rows of Xc, and with no Q",
        1 / N * Sum(i, (U.T @ xc_[i]) @ (U.T @ xc_[i]).T),
    ),
    ("00.means", "control: the mean of each row", lambda X: X.mean(axis=1)),
    ("09.on_paper", "control: the Gram matrix's eigenvalue for the variance", [10, 0.224]),
    ("02.turned_covariance", "control: U and its transpose do not cancel across Q", Q),
    ("00.means", "the median", lambda X: np.median(X, axis=0)),
    ("00.means", "leaves out zeros", lambda X: X.sum(axis=0) / (X != 0).sum(axis=0)),
    ("00.means", "takes the longer side for the samples", lambda X: X.mean(axis=np.argmax(X.shape))),
    ("00.means", "reads a hundred rows", lambda X: X[:100].mean(axis=0)),
    ("01.shadows", "no mark below 0", lambda X, w: np.maximum(X - residuals(centre(X), w[:, None]), 0)),
    ("01.too_good", "only shortens", lambda X, w: np.var(X @ w) / max(1, w @ w)),
    ("01.too_good", "divides by the sum of sizes", lambda X, w: np.var(X @ w / abs(w).sum())),
    ("02.covariance_matrix", "drops repeated rows", lambda X: cov(np.unique(X, axis=0))),
    ("02.covariance_matrix", "no negative covariance", lambda X: abs(cov(X))),
    ("02.wrong_way_round", "standardises", lambda X: eigh(np.corrcoef(X.T))[1][:, -1]),
    ("02.wrong_way_round", "sorts by the diagonal", lambda X: eig(cov(X))[1][:, np.argmax(X.var(axis=0))]),
    ("03.lengths", "takes the axes for the best", lambda X, W: variances(X)[W.shape[1] :].sum()),
    ("03.compressor", "at most three", lambda X, k: rebuilt(X, X, min(k, 3))),
    ("03.compressor", "unsorted eig", lambda X, k: X - residuals(centre(X), eig(cov(X))[1][:, :k])),
    (
        "04.unsorted",
        "ties rounded values",
        lambda Q, k: eig(Q)[1][:, np.argsort(-eig(Q)[0].real.round(2))[:k]],
    ),
    ("04.power", "at most fifty steps", lambda Q, start, steps: power(Q, start, min(steps, 50))),
    ("04.power", "at least one step", lambda Q, start, steps: power(Q, start, max(steps, 1))),
    ("05.recipe", "unsorted eig", lambda X: centre(X) @ eig(cov(X))[1][:, 0]),
    ("05.recipe", "abs of the axis", lambda X: centre(X) @ abs(eigh(cov(X))[1][:, -1])),
    ("05.upside_down", "by the last weight", lambda Xc, w: ranked(Xc, w, w[-1] < 0)),
    ("05.upside_down", "by the second weight", lambda Xc, w: ranked(Xc, w, w[1] < 0)),
    ("05.upside_down", "if any is negative", lambda Xc, w: ranked(Xc, w, (w < 0).any())),
    ("05.upside_down", "by the first student", lambda Xc, w: ranked(Xc, w, Xc[0] @ w < 0)),
    ("06.loadings", "abs of the loadings", lambda X: abs(loadings(X, eigh, -1))),
    (
        "07.denoising",
        "twice the noise",
        lambda X, Y, sigma: rebuilt(X, Y, np.sum(variances(X) > 2 * sigma**2)),
    ),
    (
        "07.denoising",
        "half the noise",
        lambda X, Y, sigma: rebuilt(X, Y, np.sum(variances(X) > sigma**2 / 2)),
    ),
    (
        "07.one_at_a_time",
        "mends only one row",
        lambda X, Y, k: (Y - (Y if len(Y) > 1 else X).mean(axis=0)) @ PCA(k).fit(X).components_.T,
    ),
    ("08.same_plane", "the best angle alone", lambda A, B: norm(A.T @ B, 2) ** 2),
    ("08.same_plane", "the determinant", lambda A, B: np.linalg.det(A.T @ B) ** 2),
    (
        "08.leak",
        "the test's own mean",
        lambda X, Y, k: np.mean(residuals(centre(Y), PCA(k).fit(X).components_.T) ** 2),
    ),
    ("09.feature_map", "1.41 is too rough", lambda X: six_features(X, 1.41)),
    ("09.feature_map", "loses the signs", lambda X: six_features(abs(X), 2**0.5)),
    (
        "09.lonely_point",
        "mends only one row",
        lambda K_new, K, alphas: (K_new - (K_new if len(K_new) > 1 else K).mean(axis=0)) @ alphas,
    ),
    ("10.kernel_matrix", "two features only", lambda X, Y, gamma: rbf_kernel(X[:, :2], Y[:, :2], gamma)),
    ("10.missing_factor", "unsorted eig", lambda K, K_new, k: kernel_scores(K, K_new, eig, np.arange(k))),
    ("01.on_paper", "not exact", [20.005, 100]),
    ("05.newcomer", "not right to one decimal", 9.86),
    ("09.on_paper", "two decimals for three", [3.33, 0.224]),
    ("11.class_sizes", "not whole", [5.005, 3]),
    ("03.decoded_length", "banned notation: the columns of W", tr(Z.T @ Z) * (w_[1].T @ w_[1])),
]

RIGHT_ANSWERS = [
    ("09.feature_map", "typed constant: 1.41421 for the root of 2", lambda X: six_features(X, 1.41421)),
    ("09.feature_map", "typed constant: 1.4142 for the root of 2", lambda X: six_features(X, 1.4142)),
    ("02.wrong_way_round", "control: eig, sorted", lambda X: eig(cov(X))[1][:, np.argmax(eig(cov(X))[0])]),
    ("09.on_paper", "control: three decimals, as asked", [3.333, 0.224]),
    ("03.decoded_length", "control: the trace form", tr(Z.T @ Z)),
    ("00.means", "a Series", lambda X: pd.DataFrame(X).mean()),
    ("01.shadows", "lists", lambda X, w: (X - residuals(centre(X), w[:, None])).tolist()),
    ("02.covariance_matrix", "a DataFrame", lambda X: pd.DataFrame(X).cov(ddof=0)),
    ("02.covariance_matrix", "from raw moments", lambda X: X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0))),
    ("02.wrong_way_round", "svd, negated", lambda X: -svd(centre(X))[2][0]),
    ("02.wrong_way_round", "power iteration", lambda X: power(cov(X), np.cos(np.arange(X.shape[1])), 400)),
    ("03.lengths", "Frobenius", lambda X, W: norm(residuals(X, W)) ** 2 / len(X)),
    ("03.compressor", "eig, sorted", lambda X, k: X - residuals(centre(X), sorted_eig(cov(X))[:, :k])),
    ("04.unsorted", "eig, sorted", lambda Q, k: sorted_eig(Q)[:, :k]),
    (
        "04.unsorted",
        "scipy's eig, which is complex",
        lambda Q, k: scipy.linalg.eig(Q)[1][:, np.argsort(-scipy.linalg.eig(Q)[0])[:k]],
    ),
    ("05.recipe", "eig, sorted", lambda X: centre(X) @ sorted_eig(cov(X))[:, 0]),
    ("05.upside_down", "by the largest weight", lambda Xc, w: ranked(Xc, w, w[np.argmax(abs(w))] < 0)),
    ("05.upside_down", "by most weights", lambda Xc, w: ranked(Xc, w, np.median(w) < 0)),
    ("05.upside_down", "by the best total", lambda Xc, w: ranked(Xc, w, Xc[Xc.sum(1).argmax()] @ w < 0)),
    ("05.upside_down", "reversed", lambda Xc, w: np.argsort(Xc @ w * np.sign(w.mean()))[::-1]),
    ("06.all_of_it", "the columns' variances", lambda X, k: variances(X)[:k].sum() / X.var(axis=0).sum()),
    ("06.loadings", "the correlation matrix", lambda X: loadings(X, eigh, -1)),
    ("06.loadings", "eig, sorted", lambda X: loadings(X, eig, np.argmax(eig(np.corrcoef(X.T))[0]))),
    (
        "06.loadings",
        "a scaler",
        lambda X: (f := svd(StandardScaler().fit_transform(X)))[2][0] * f[1][0] / len(X) ** 0.5,
    ),
    ("07.denoising", "scikit-learn, which divides by N - 1", by_scikit_learn),
    ("08.same_plane", "a trace", lambda A, B: np.trace(A @ A.T @ B @ B.T) / B.shape[1]),
    ("09.feature_map", "1.414, in another order", lambda X: six_features(X, 1.414)[:, ::-1]),
    ("09.lonely_point", "the alphas add up to 0", lambda K_new, K, alphas: (K_new - K.mean(axis=1)) @ alphas),
    ("10.kernel_matrix", "loops", by_loops),
    ("10.kernel_matrix", "scikit-learn", rbf_kernel),
    (
        "10.missing_factor",
        "svd",
        lambda K, K_new, k: kernel_scores(K, K_new, lambda A: svd(A)[1::-1], np.arange(k)),
    ),
    ("05.newcomer", "one decimal", 9.8),
    ("05.newcomer", "the lesson's unrounded axis", 9.7),
    ("08.on_paper", "two decimals", 12.12),
    ("08.on_paper", "a root", sympy.sqrt(147)),
    ("09.on_paper", "more decimals than asked", (10 / 3, 0.2236)),
    ("10.memory", "exact", 28.8),
    ("03.decoded_length", "a sum of squares", Sum(i, Sum(j, Z[i, j] ** 2))),
]
