import numpy as np
from scipy import linalg
from sklearn.decomposition import PCA

from tests.exercises.oracles.common import with_count, with_new_rows


def eigenvectors(matrix, k):
    return linalg.eigh(matrix)[1][:, ::-1][:, :k]


def shadows_of_rows(A, k):
    W = eigenvectors(A.T @ A, k)
    return A @ W @ W.T


def whitened(known, new, k):
    pca = PCA(k).fit(known)
    return pca.transform(new) / pca.transform(known).std(axis=0)


def centred_table(rows, singular_values):
    return linalg.helmert(rows)[: len(singular_values)].T * singular_values


def variances_and_share():
    variances = centred_table(9, [12, 6]).var(axis=0)
    return [*variances, variances[0] / variances.sum()]


def least_error():
    A = centred_table(10, [9, 5, 3, 2])
    return np.sum((A - shadows_of_rows(A, 2)) ** 2)


CODE = {
    "two_faults": (lambda X, k: eigenvectors(np.cov(X.T), k), with_count),
    "add_layers": (shadows_of_rows, with_count),
    "newcomers": (whitened, with_new_rows),
}
NUMBERS = {"on_paper": variances_and_share, "least_error": least_error}
