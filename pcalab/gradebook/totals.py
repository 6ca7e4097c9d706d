"""Columns that are worked out from the marks, allowing for rounding and for a few rows edited since."""

from collections.abc import Hashable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from pcalab.arrays import Array
from pcalab.language import say
from pcalab.tables.columns import parts_of, rounding
from pcalab.tables.findings import Finding, against_column, some


def worked_out(marks: pd.DataFrame) -> Iterator[Finding]:
    """From the right, as marks usually come before what is worked out from them."""
    statistics, uses = _statistics_of_runs(np.nan_to_num(marks.to_numpy()[:60]))
    left = marks
    for name in marks.columns[::-1]:
        others = left.drop(columns=[name])
        usable = ~uses[:, ~marks.columns.isin(others.columns)].any(axis=1)
        run = _in_proportion(marks[name].to_numpy()[:60], statistics[:, usable])
        parts = parts_of(left, name, np.nanmean) if run is None else list(marks.columns[uses[usable][run]])
        if parts := parts or _weighted_parts(others, marks[name]):
            left = others
            yield against_column(
                name, "total", say("its values are worked out from {parts}", parts=some(parts))
            )


def _statistics_of_runs(X: Array) -> tuple[Array, np.ndarray]:
    """Of each run of neighbours, shortest first: the total, less the lowest one or two; best; middle."""
    statistics, uses = [], []
    for start, end in sorted(combinations(range(X.shape[1] + 1), 2), key=lambda run: run[1] - run[0]):
        ascending, n = np.sort(X[:, start:end]), end - start
        for counted in (
            slice(0, n),
            slice(1, n),
            slice(2, n),
            slice(n - 1, n),
            slice((n - 1) // 2, n // 2 + 1),
        ):
            statistics.append(ascending[:, counted].sum(axis=1))
            uses.append([start <= place < end for place in range(X.shape[1])])
    return np.column_stack(statistics), np.array(uses)


def _in_proportion(y: Array, statistics: Array) -> int | None:
    """The first statistic of which y is a multiple. Coarse marks would agree with one by chance."""
    y, statistics = y[y >= 0], statistics[y >= 0]
    if len(np.unique(y)) < 8 or not statistics.size:
        return None
    scale = np.median(y[:, None] / np.where(statistics > 0, statistics, np.inf), axis=0)
    agrees = (np.abs(scale * statistics - y[:, None]) <= min(1.5 * rounding(y), 0.1 * y.std())).mean(axis=0)
    return int(agrees.argmax()) if agrees.max() >= 0.8 else None


def _weighted_parts(others: pd.DataFrame, column: pd.Series) -> list[Hashable]:
    """The columns of which this one is a weighted sum, with no weight negative, but for the wildest rows."""
    others = others[column.notna().to_numpy()].fillna(0)
    others = others.iloc[:, np.sort(np.unique(others, axis=1, return_index=True)[1])]  # a copy adds nothing
    X, y = others.to_numpy(), column.dropna().to_numpy()
    spare = min(len(y) // 10, len(y) - X.shape[1] - 6)
    if spare < 0 or not X.size:
        return []
    wildness = (np.abs(X - np.median(X, axis=0)) / (X.std(axis=0) + 1e-300)).max(axis=1)
    kept = np.argsort(wildness)[: len(y) - spare]
    for _ in range(2):
        A, b = X[kept] - X[kept].mean(axis=0), y[kept] - y[kept].mean()
        weights, norm = nnls(A, b, maxiter=100 * X.shape[1])
        misfits = y - X @ weights
        kept = np.argsort(np.abs(misfits - np.median(misfits)))[: len(kept)]
    fits = b.any() and norm / np.sqrt(len(kept) - 1) <= rounding(y) / 1.5
    return list(others.columns[weights * X.std(axis=0) > 0.03 * y.std()]) if fits else []
