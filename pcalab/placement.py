"""Classes from scores: point the axis towards higher marks, rank, and cut (lesson 05)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pcalab.arrays import Array


def towards_higher_marks(w: Array) -> Array:
    """Of the axes w and −w, the one along which one more mark in every subject raises the score."""
    return w if w.sum() >= 0 else -w


def ranks_from_scores(scores: ArrayLike) -> NDArray[np.int64]:
    """Rank 1 for the highest score. Of equal scores, the earlier gets the better rank."""
    strongest_first = np.argsort(-np.asarray(scores, dtype=float), kind="stable")
    return np.argsort(strongest_first) + 1


def classes_from_scores(scores: ArrayLike, n_classes: int) -> NDArray[np.int64]:
    """Class 1 for the highest scores. Sizes differ by at most one; the first classes take the remainder."""
    ranks = ranks_from_scores(scores)
    size, remainder = divmod(len(ranks), n_classes)
    sizes = [size + 1] * remainder + [size] * (n_classes - remainder)
    class_of_rank = np.repeat(np.arange(1, n_classes + 1), sizes)
    return class_of_rank[ranks - 1]
