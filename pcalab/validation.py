"""What the estimators accept, and what they say about anything else."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pcalab.arrays import Array

AS_FLOATS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": False}


def is_count(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 1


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


def _refuse_text(table: Any) -> None:
    if not hasattr(table, "columns"):
        return
    for position, dtype in enumerate(table.dtypes):
        if getattr(dtype, "kind", "f") in "biufc":
            continue
        column = table.iloc[:, position]
        for label, cell in column.dropna().items():
            try:
                float(cell)
            except (TypeError, ValueError):
                raise ValueError(
                    f"Row {label!r}, column {column.name!r} holds {cell!r}, which is not a number. "
                    "Correct the cell, or leave the column out."
                ) from None


def _refuse_gaps(X: Array, table: Any) -> None:
    if np.isfinite(X).all():
        return
    row, column = np.argwhere(~np.isfinite(X))[0].tolist()
    found = "is missing (NaN)" if np.isnan(X[row, column]) else "is infinite"
    if hasattr(table, "iloc"):
        cell = f"Row {table.index.tolist()[row]!r}, column {table.columns.tolist()[column]!r}"
    else:
        cell = f"Row {row}, column {column} (counting from 0)"
    raise ValueError(f"{cell} {found}. Fill the cell in, or leave its row out.")
