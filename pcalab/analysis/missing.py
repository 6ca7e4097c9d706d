"""Estimates of missing cells: Josse and Husson's regularised iterative PCA, its rank cross-validated."""

import numpy as np
from numpy.typing import NDArray

from pcalab.arrays import Array
from pcalab.estimators import PCA

RANKS = (1, 2, 3, 4, 6, 8, 12, 16, 24)
FOLDS = 10
ENOUGH_CELLS = 500  # hidden in turn, to tell one rank from another
TRIAL_SIZE = 100_000  # cells; the rank of a larger table is chosen on a part of it


def fill(X: Array) -> tuple[Array, int]:
    """X with an estimate for each NaN, and the number of components that made the estimates."""
    gaps = np.isnan(X)
    if not gaps.any():
        return X, 0
    mean, spread = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    varies = np.nanmax(X, axis=0) > np.nanmin(X, axis=0)
    Z = ((X - mean)[:, varies]) / spread[varies]
    rank = _best_rank(Z)
    Z = np.nan_to_num(Z)
    # A high rank that started from the means would fit those, and stay there. Each starts from the last.
    for step in RANKS:
        if step <= rank:
            _refill(Z, gaps[:, varies], step, tolerance=1e-3 if step == rank else 1e-1)
    estimates = np.tile(np.nanmax(X, axis=0), (len(X), 1))
    estimates[:, varies] = mean[varies] + spread[varies] * Z
    return np.where(gaps, estimates, X), rank


def _refill(Z: Array, gaps: NDArray[np.bool_], rank: int, tolerance: float) -> Array:
    """Fit, put the fit's values in the gaps, and repeat until they settle. Z is changed in place."""
    N, D = Z.shape
    rows, columns = np.nonzero(gaps)
    for _ in range(200 if len(rows) else 0):
        pca = PCA(rank + 1)
        scores = np.asarray(pca.fit_transform(Z))[:, :rank]
        variances, shares = pca.explained_variance_, pca.explained_variance_ratio_
        rest = variances[0] / shares[0] * max(0, 1 - shares[:rank].sum())
        noise = min(rest * N * D / (min(N - 1, D) * (N - 1 - rank) * (D - rank)), variances[rank])
        # Each component loses the part of its variance that is noise. Without this the gaps chase the noise.
        scores *= 1 - noise / np.maximum(variances[:rank], np.finfo(float).tiny)
        fitted = pca.mean_[columns] + np.einsum("ik,ki->i", scores[rows], pca.components_[:rank, columns])
        change = np.sqrt(np.mean((fitted - Z[rows, columns]) ** 2))
        Z[rows, columns] = fitted
        if change <= tolerance * max(np.sqrt(rest / D), 1e-3):
            break
    return Z


def _best_rank(Z: Array) -> int:
    """The rank that best guesses known cells when they are hidden. 0 stands for the columns' means."""
    rng = np.random.default_rng(0)
    if Z.size > TRIAL_SIZE:
        side = max(int(TRIAL_SIZE**0.5), TRIAL_SIZE // min(Z.shape))
        Z = Z[np.ix_(*(rng.permutation(length)[:side] for length in Z.shape))]
    known = ~np.isnan(Z)
    fold = rng.permutation(Z.size).reshape(Z.shape) % FOLDS
    hidden = [known & (fold == number) for number in range(FOLDS)][: 1 + FOLDS * ENOUGH_CELLS // Z.size]
    trials = [np.where(known & ~cells, Z, 0) for cells in hidden]
    best, least = 0, sum(np.sum(Z[cells] ** 2) for cells in hidden)
    for rank in RANKS:
        if rank >= min(len(Z) - 1, Z.shape[1]) or rank > 2 * best + 2:
            break
        error = sum(
            np.sum((_refill(trial, cells | ~known, rank, tolerance=1e-2) - Z)[cells] ** 2)
            for trial, cells in zip(trials, hidden, strict=True)
            if trial.any()
        )
        if error < least:
            best, least = rank, error
    return best
