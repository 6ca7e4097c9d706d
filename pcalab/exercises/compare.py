"""Ways in which a student's result can equal the right one. Both have the same shape."""

from typing import Any

import numpy as np

from pcalab.arrays import Array


def close(got: Array, want: Array) -> bool:
    return bool(close_entries(got, want).all())


def up_to_sign(got: Array, want: Array) -> bool:
    """Equal but for the sign of a vector, or of any column of a matrix."""
    return close(got, signed_like(got, want))


def same_span(got: Array, want: Array) -> bool:
    """Equal but for a rotation or reflection of the columns: any orthonormal basis of one subspace."""
    return close(got @ got.T, want @ want.T)


def close_entries(got: Array, want: Array) -> Any:
    """For each entry, whether rounding in a sound method could explain the difference."""
    return np.abs(got - want) <= 1e-6 * np.abs(want) + 1e-8 * np.abs(want).max(initial=1.0)


def signed_like(got: Array, want: Array) -> Array:
    """`want`, with each column turned to point the way that it does in `got`."""
    return want * np.where(np.sum(got * want, axis=0) < 0, -1, 1)


def numbers(value: Any) -> Array | None:
    """`value` as an array of real numbers, if it is one. `eig` may give real numbers as complex."""
    try:
        array = np.real_if_close(np.asarray(value))
        return None if value is None or array.dtype.kind in "USc" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None
