"""How far to trust a PCA. Z is always the centred table, standardised if the analysis is."""

import numpy as np
from scipy import optimize, special

from pcalab.arrays import Array
from pcalab.estimators import PCA

RESAMPLES = 200
FEWEST_SAMPLES = 10  # resamples of fewer rows say little about other samples
WIDE = 200  # columns
LARGE = 200_000  # cells


def shuffles(Z: Array) -> int:
    return 59 if Z.size <= LARGE else 19


def chance_shares(Z: Array, k: int) -> Array:
    """`selection.chance_variances` for the first k components alone, as shares."""
    rng = np.random.default_rng(0)
    shares = [PCA(k).fit(rng.permuted(Z, axis=0)).explained_variance_ratio_ for _ in range(shuffles(Z))]
    return np.quantile(shares, 0.95, axis=0, method="weibull")


def near_ties(variances: Array, N: int) -> list[int]:
    """The numbers of the components that Anderson's test, at 5%, cannot tell from the next."""
    a, b = variances[:-1], variances[1:]
    return [int(j) + 1 for j in np.flatnonzero(4 * a * b > np.exp(-5.991 / N) * (a + b) ** 2)]


def bootstrap(Z: Array, shares: Array, loadings: Array, scale: bool) -> tuple[Array, Array]:
    """Low and high ends for the k shares (2 × k) and for the loadings (2 × k × D)."""
    (N, D), k = Z.shape, len(shares)
    if N < FEWEST_SAMPLES:
        return np.full((2, k), np.nan), np.full((2, k, D), np.nan)
    # A wide table's scores stand in for it in the refits: they have the same distances between rows.
    refitted = Z if D <= WIDE else np.asarray(PCA(min(N - 1, WIDE)).fit_transform(Z))
    pca = PCA(min(k + 2, *refitted.shape), scale=scale and D <= WIDE)
    rng, squares, axes = np.random.default_rng(0), Z**2, _unit(loadings)
    rounding = 1e-12 * squares.mean(axis=0)
    all_shares, all_loadings = np.empty((RESAMPLES, k)), np.empty((RESAMPLES, k, D), np.float32)
    size = np.abs(loadings).max()  # in this unit, any loading fits a float32
    for turn in range(RESAMPLES):
        variances = np.zeros(D)
        while not variances.any():  # a resample may draw equal rows only
            rows = rng.integers(N, size=N)
            weights = np.bincount(rows, minlength=N) / N
            variances = weights @ squares - (weights @ Z) ** 2
            variances[variances <= rounding] = 0
        # A loading is the covariance of a column with a score of variance 1.
        scores = _unit(np.asarray(pca.fit_transform(refitted[rows])).T) / np.sqrt(N)
        scores[pca.explained_variance_ratio_ < 1e-24] = 0
        found = np.array([np.bincount(rows, score, N) for score in scores]) @ Z
        if scale:
            found /= np.sqrt(np.where(variances > 0, variances, np.inf))
        total = np.count_nonzero(variances) if scale else variances.sum()
        all_shares[turn] = np.sum(found[:k] ** 2, axis=1) / total
        all_loadings[turn] = _matched(found, axes) / size
    limit = 1 if scale else np.inf
    return (
        _interval(all_shares, shares).clip(0, 1),
        (size * _interval(all_loadings, loadings / size)).clip(-limit, limit),
    )


def _unit(rows: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.where(lengths > 0, lengths, 1)[:, None]


def _matched(loadings: Array, axes: Array) -> Array:
    """A resample's loadings in the order of the axes that they most resemble, and then with their signs."""
    likeness = axes @ _unit(loadings).T
    ours, theirs = optimize.linear_sum_assignment(np.abs(likeness), maximize=True)
    return loadings[theirs] * np.copysign(1, likeness[ours, theirs])[:, None]


def _interval(draws: np.ndarray, estimate: Array) -> Array:
    """The middle 95% of the draws, stretched to allow for bias.

    Resamples overstate the first shares, as the sample does the population's, and most in a wide table.
    The truth may then lie twice that bias from the draws, on the far side of the estimate.
    """
    shift = 2 * (estimate - draws.mean(axis=0, dtype=float))
    draws.sort(axis=0)
    tail = RESAMPLES // 40
    return np.array([draws[tail - 1] + np.minimum(shift, 0), draws[-tail] + np.maximum(shift, 0)])


def distances(Z: Array, axes: Array) -> tuple[Array, Array]:
    """Each row's distance within the span of the k × D axes and from it (N × 2), and a limit for each.

    The limits are set so that a whole table of Gaussian rows passes both about 19 times in 20.
    """
    N, k = len(Z), len(axes)
    scores, tail = Z @ axes.T, 0.025 / N
    rounding = 1e-12 * np.abs(scores).max()
    spread = scores.std(axis=0)
    within = np.linalg.norm(scores / np.where(spread > rounding, spread, np.inf), axis=1)
    away = np.linalg.norm(Z - scores @ axes, axis=1)
    away[away < rounding] = 0
    # within² / (N − 1) follows a beta law. With k = N − 1 every row is equally far.
    far_within = np.sqrt((N - 1) * special.betainccinv(k / 2, (N - k - 1) / 2, tail) if k < N - 1 else N)
    # The power 2/3 makes the other distance nearly Gaussian (Wilson and Hilferty). Medians ignore the unusual
    # rows, but they are as rough as a standard deviation from N / 3 rows, which Student's t allows for.
    power = away ** (2 / 3)
    middle = np.median(power)
    far_away = (middle - special.stdtrit(N / 3, tail) * 1.4826 * np.median(np.abs(power - middle))) ** 1.5
    return np.column_stack([within, away]), np.array([far_within, far_away * (1 + 1e-9)])
