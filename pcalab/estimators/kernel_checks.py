"""The kernels, and the sizes of table, that kernel PCA refuses."""

import numpy as np

from pcalab.arrays import Array
from pcalab.estimators.centred import blocks
from pcalab.estimators.gram import STRIP, Gram
from pcalab.kernels import squared_distances
from pcalab.language import say

MOST_SAMPLES = 10_000
ALONE = 0.01  # a sample is alone if its kernel values with all other points add up to less than this


def refuse_many_samples(N: int) -> None:
    if N > MOST_SAMPLES:
        raise ValueError(
            say(
                "{N:,} samples need a Gram matrix of {size:,.1f} GB, and up to twice that to solve. "
                "The limit is {limit:,} samples: fit on a random subset, then transform the rest.",
                N=N,
                size=8 * N**2 / 1e9,
                limit=MOST_SAMPLES,
            )
        )


def refuse_invalid_kernel(gram: Gram) -> None:
    """Inner products are symmetric, and give no direction a negative variance."""
    from scipy.linalg import cholesky, eigvalsh, norm

    K, cure = gram.centred(), 'Use "linear", "rbf", "poly" with coef0 ≥ 0, or a sum or product of kernels.'
    slack = gram.noise + 1e-6 * norm(K.ravel())  # room for a kernel computed in single precision
    if any(np.abs(K[rows] - K[:, rows].T).max() > slack for rows in blocks(len(K), STRIP)):
        raise ValueError(f"This is not a valid kernel: k(x, y) differs from k(y, x). {cure}")
    K[np.diag_indices(len(K))] += slack
    try:
        cholesky(K.T, overwrite_a=True, check_finite=False)  # far quicker than finding the eigenvalues
    except np.linalg.LinAlgError:
        del K
        lowest = eigvalsh(gram.centred().T, overwrite_a=True)[0]
        raise ValueError(
            "This is not a valid kernel: its centred Gram matrix is not positive semidefinite. It has "
            f"the negative eigenvalue {lowest:.6g}, and no variance is negative. {cure}"
        ) from None


def refuse_unsuitable_gamma(X: Array, gamma: float, means: Array, chosen: bool) -> None:
    """A Gaussian can be so wide that all samples are alike, or so narrow that none are."""
    if gamma * np.sum(np.ptp(X, axis=0) ** 2) < 1e-14:
        raise ValueError(
            say(
                "With gamma={gamma:.3g} this kernel cannot tell the samples apart: every pair has "
                "the value 1. Try gamma={better:.1g}, which suits the distances in this data.",
                gamma=gamma,
                better=_suitable_gamma(X),
            )
        )
    if _are_alone(X, means * len(X), share=1 if chosen else 0.5):
        raise ValueError(
            say(
                "With gamma={gamma:.3g} the samples are too far apart: each is alone, so the scores would "
                "mean nothing. Try gamma={better:.1g}, which suits the distances in this data.",
                gamma=gamma,
                better=_suitable_gamma(X),
            )
        )


def _are_alone(X: Array, row_sums: Array, share: float) -> bool:
    """Whether this share of the samples is alone, and the others form no group of more than two or three."""
    # A lone sample's row adds up to the number of its copies. Counting those is slow, so look here first.
    if row_sums.min() < 0.5 or np.mean(np.abs(row_sums - row_sums.round()) < ALONE) < share:
        return False
    _, first, copies = np.unique(X, axis=0, return_index=True, return_counts=True)
    company = row_sums[first] - copies
    return bool(np.mean(company < ALONE) >= share and company.max() < 2)


def _suitable_gamma(X: Array) -> float:
    """One over the median squared distance, at which a typical pair has the value 0.37."""
    points = np.unique(X, axis=0)
    sample = points[:: len(points) // 200 + 1]
    return float(1 / np.median(squared_distances(sample, sample)[np.triu_indices(len(sample), 1)]))
