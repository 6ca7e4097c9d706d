"""Rules for k, the number of components to keep (lesson 06)."""

import numpy as np
from numpy.typing import ArrayLike

from pcalab.arrays import Array

# Shares this close count as equal: an exact 80% can come out of an eigensolver as 0.7999999999999999.
ROUNDING = 1e-14


def kept_share(variances: ArrayLike) -> Array:
    """The share of the total variance that the first 1, 2, ... components keep."""
    values = np.asarray(variances, dtype=float)
    if values.ndim != 1 or not np.isfinite(values).all() or (values < 0).any() or not values.any():
        raise ValueError("Give one variance per component: finite, none negative, and not all zero.")
    if (np.diff(values) > ROUNDING * values.max()).any():
        raise ValueError("The variances are out of order. Sort them, largest first.")
    running = np.cumsum(values)
    return running / running[-1]


def count_for_threshold(variances: ArrayLike, threshold: float) -> int:
    """The least k whose first k variances keep at least the share `threshold` of the total."""
    if not 0 < threshold <= 1:
        raise ValueError(f"The threshold is {threshold}. Give a share above 0 and up to 1: 0.95 for 95%.")
    return int(np.argmax(kept_share(variances) >= threshold - ROUNDING)) + 1
