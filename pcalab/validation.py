"""What the estimators accept, and what they say about anything else."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy.linalg import cholesky, eigvalsh, norm
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pcalab.arrays import Array
from pcalab.numerics import blocks

AS_FLOATS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": False}
GAP_CURE = "Put a number in the cell, or leave its row out."
MOST_KERNEL_SAMPLES = 10_000


def is_count(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 1


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and bool(np.isfinite(float(value)))


def require(holds: bool | np.bool, name: str, value: object, cure: str) -> None:
    if not holds:
        value = value.item() if isinstance(value, np.generic) else value
        raise ValueError(f"{name}={value!r} cannot be used. {cure}")


def training_rows(estimator: BaseEstimator, table: Any) -> Array:
    """The table as floats, if there is something in it to analyse. Records its columns on the estimator."""
    _refuse_text(table)
    X = validate_data(estimator, table, ensure_min_samples=0, **AS_FLOATS)
    if len(X) < 2:
        found = "1 sample" if len(X) else "no samples"
        raise ValueError(f"The data has {found}, so nothing varies. Give at least two rows, one per sample.")
    _refuse_gaps(X, table)
    if all(np.array_equal(row, X[0]) for row in X[1:]):
        raise ValueError("All rows are equal, so no direction has any variance. Give samples that differ.")
    return X


def new_rows(estimator: BaseEstimator, table: Any) -> Array:
    """The table as floats, if it has the columns that the estimator was fitted to."""
    check_is_fitted(estimator)
    _refuse_text(table)
    X = validate_data(estimator, table, reset=False, **AS_FLOATS)
    _refuse_gaps(X, table)
    return X


def score_rows(estimator: BaseEstimator, table: Any) -> Array:
    """The table as floats, if it has one column for each of the estimator's components."""
    check_is_fitted(estimator)
    Z = check_array(table, **AS_FLOATS)
    _refuse_gaps(Z, table)
    if Z.shape[1] != estimator.n_components_:
        raise ValueError(
            f"The scores have {Z.shape[1]} columns, but there are {estimator.n_components_} components. "
            "Give scores as transform returns them."
        )
    return Z


def refuse_large_gram(N: int) -> None:
    if N > MOST_KERNEL_SAMPLES:
        raise ValueError(
            f"{N:,} samples need a Gram matrix of {8 * N**2 / 1e9:,.1f} GB, and up to twice that to solve. "
            f"The limit is {MOST_KERNEL_SAMPLES:,} samples: fit on a random subset, then transform the rest."
        )


def refuse_bad_kernel_values(K: Array, M: int, N: int) -> None:
    if K.shape != (M, N):
        raise ValueError(
            f"Given {M} and {N} samples, the kernel returned shape {K.shape}. "
            f"Make it return one value for each pair: shape {(M, N)}."
        )
    if not np.isfinite(K.sum()):
        raise ValueError("The kernel gave NaN or overflowed. Rescale the data, or lower gamma or the degree.")


def refuse_invalid_kernel(K_centred: Array, noise: float) -> None:
    """Inner products are symmetric, and give no direction a negative variance."""
    N, cure = len(K_centred), 'Use "linear", "rbf", "poly" with coef0 ≥ 0, or a sum or product of kernels.'
    slack = noise + 1e-6 * norm(K_centred.ravel())  # room for a kernel computed in single precision
    if any(np.abs(K_centred[rows] - K_centred[:, rows].T).max() > slack for rows in blocks(N, 128)):
        raise ValueError(f"This is not a valid kernel: k(x, y) differs from k(y, x). {cure}")
    lifted = K_centred.copy().T
    lifted[np.diag_indices(N)] += slack
    try:
        cholesky(lifted, overwrite_a=True, check_finite=False)  # far quicker than finding the eigenvalues
    except np.linalg.LinAlgError:
        raise ValueError(
            "This is not a valid kernel: its centred Gram matrix is not positive semidefinite. It has "
            f"the negative eigenvalue {eigvalsh(K_centred)[0]:.6g}, and no variance is negative. {cure}"
        ) from None


def _refuse_text(table: Any) -> None:
    if not (hasattr(table, "iloc") and table.ndim == 2):
        return
    for position, dtype in enumerate(table.dtypes):
        if getattr(dtype, "kind", "f") in "biufc":
            continue
        column = table.iloc[:, position]
        for (label, cell), missing in zip(column.items(), column.isna(), strict=True):
            if missing:
                raise ValueError(f"Row {label!r}, column {column.name!r} is missing (NaN). {GAP_CURE}")
            try:
                float(cell)
            except (TypeError, ValueError):
                raise ValueError(
                    f"Row {label!r}, column {column.name!r} holds {cell!r}, which is not a number. "
                    "Correct the cell, or leave the column out."
                ) from None


def _refuse_gaps(X: Array, table: Any) -> None:
    flat = X.ravel(order="K")
    if np.isfinite(np.vdot(flat, flat)) or np.isfinite(X).all():  # the first is quicker, but can overflow
        return
    row, column = np.argwhere(~np.isfinite(X))[0].tolist()
    found = "is missing (NaN)" if np.isnan(X[row, column]) else "is infinite"
    if hasattr(table, "iloc"):
        cell = f"Row {table.index.tolist()[row]!r}, column {table.columns.tolist()[column]!r}"
    else:
        cell = f"Row {row}, column {column} (counting from 0)"
    raise ValueError(f"{cell} {found}. {GAP_CURE}")
