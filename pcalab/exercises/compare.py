"""Ways in which a student's result can equal the right one. Both have the same shape."""

import numpy as np

from pcalab.arrays import Array


def close(got: Array, want: Array) -> bool:
    return bool(np.allclose(got, want, rtol=1e-6, atol=1e-8 * np.abs(want).max(initial=1.0)))


def up_to_sign(got: Array, want: Array) -> bool:
    """Equal but for the sign of a vector, or of any column of a matrix."""
    return close(got * np.where(np.sum(got * want, axis=0) < 0, -1, 1), want)


def same_span(got: Array, want: Array) -> bool:
    """Equal but for a rotation or reflection of the columns: any orthonormal basis of one subspace."""
    return close(got @ got.T, want @ want.T)
