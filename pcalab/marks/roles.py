"""Finds the columns of numbers that are not marks: ids, class numbers, totals, averages and ranks."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from pcalab.arrays import Array
from pcalab.marks import headings

ROWS_COMPARED = 500
WIDEST_FITTED = 60
AN_ID = "its values look like ids or row numbers"


def not_marks(numbers: pd.DataFrame) -> dict[Hashable, str]:
    """The reason against each such column, from its heading or else from its values."""
    reasons = {name: f"its heading says it is {role}" for name in numbers if (role := headings.role(name))}
    for name in [name for name in reasons if headings.plain(name) == "number"]:  # also a branch of maths
        if _behaves_like_marks(numbers[name], numbers.drop(columns=list(reasons))):
            del reasons[name]
    left = [name for name in numbers if name not in reasons and numbers[name].nunique() > 1]
    totals = [name for name in numbers if headings.role(name) in ("a total", "an average")]
    sample = numbers.iloc[:: len(numbers) // ROWS_COMPARED + 1].copy()  # one block is far quicker to slice

    def by_values(name: Hashable, test: str) -> str | None:
        others = [other for other in left if other != name]
        if test == "sum":
            return _derived(sample[left], name)
        if _is_surely_a_subject(name):
            return None
        if test == "id":
            return _counts_rows(numbers[name].dropna())
        if test == "rank":
            return _ranks_others(sample[name], sample[others + totals])
        return _labels_groups(sample[name], sample[others])

    # From the right, as marks usually come before what is worked out from them. Sums are sought again
    # whenever a column has gone, since it may have stood between a total and its parts.
    tried = set()
    for test in ("id", "sum", "sum", "rank", "sum", "group", "sum"):
        if (test, len(left)) not in tried:
            tried.add((test, len(left)))
            for name in left[::-1]:
                if reason := by_values(name, test):
                    reasons[name] = reason
                    left.remove(name)
    return reasons


def _is_surely_a_subject(name: Hashable) -> bool:
    return headings.names_a_subject(name) or headings.full_marks(name) is not None


def _behaves_like_marks(column: pd.Series, others: pd.DataFrame) -> bool:
    """Many values, of the size of the other marks, that rise with them and not just down the sheet."""
    level = others.median(axis=1)
    return bool(
        column.nunique() >= 8
        and level.nunique() > 1
        and not (column.is_monotonic_increasing or column.is_monotonic_decreasing)
        and abs(column.median() - level.median()) < 2 * level.std()
        and column.corr(level) > 0.5
    )


def _counts_rows(column: pd.Series) -> str | None:
    """Ids, and ranks among the rows of this table."""
    values = column.to_numpy()
    distinct = np.unique(values)
    if len(values) < 4 or (2 * values % 1).any() or values.min() < 0:
        return None
    if len(distinct) >= 0.8 * len(values) and not (values % 1).any():
        consecutive = (np.diff(distinct) == 1).mean() >= 0.75
        if len(values) < 15:  # a few marks can be consecutive by chance, but hardly in order or from 1
            consecutive = (np.diff(values) == 1).all() or (
                np.sort(values) == np.arange(len(values)) + 1
            ).all()
        same_long_width = values.min() >= 1e5 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
        if consecutive or same_long_width:
            return (
                AN_ID
                if same_long_width or column.is_monotonic_increasing
                else "its values look like ids or ranks"
            )
    if len(distinct) > max(3, len(values) / 10) and any(
        (column.rank(method=method) == column).mean() >= 0.9 for method in ("min", "average")
    ):
        return "its values look like ranks"
    return None


def _ranks_others(column: pd.Series, others: pd.DataFrame) -> str | None:
    """Ranks within some larger group: they fall whenever another column, or the total, rises."""
    X = np.column_stack([column, others, others.sum(axis=1)])
    X = X[~np.isnan(X[:, 0])]
    if not 2 <= others.shape[1] <= WIDEST_FITTED or (X[:, 0] % 1).any() or len(np.unique(X[:, 0])) < 8:
        return None
    order = pd.DataFrame(X).rank().corr(min_periods=8)[0]
    if column.min() >= 1 and order.min() < -0.995:
        return "its values look like ranks"
    # Percentiles rise with the total instead, and fill 0 to 100 evenly.
    evenly = (100 * column.rank(pct=True) - column).abs().max() <= 2 + 100 / len(X)
    return "its values look like percentiles" if evenly and order.iloc[-1] > 0.995 else None


def _labels_groups(column: pd.Series, others: pd.DataFrame) -> str | None:
    """A short run of whole numbers beside finer marks, either evenly filled or unrelated to those marks."""
    levels, sizes = np.unique(column.dropna(), return_counts=True)
    if not 2 <= len(levels) <= min(40, sizes.sum() / 2) or (levels % 1).any() or others.empty:
        return None
    span = np.ptp(levels) + 1
    is_a_run = span <= 2 * len(levels) and (levels[0] >= 1 or span == 2)
    if not is_a_run or (others.max() - others.min()).median() < 3 * span:
        return None
    if others.nunique().median() < 1.5 * len(levels):
        return None
    if sizes.min() < 0.6 * sizes.max() and column.corr(others.rank(pct=True).mean(axis=1)) > 0.4:
        return None
    return "its few whole values look like class or group numbers"


def _derived(numbers: pd.DataFrame, name: Hashable) -> str | None:
    """Totals and averages, allowing for rounding and for a few rows edited since they were worked out."""
    rows = numbers[numbers[name].notna()]
    place, X, y = list(rows.columns).index(name), rows.to_numpy(), rows[name].to_numpy()
    if len(y) < 3 or np.ptp(y) == 0:
        return None
    step = next((10.0**-digits for digits in range(6) if np.allclose(y, y.round(digits), 0, 1e-9)), 1e-6)
    rounding = min(0.51 * step, 0.1 * y.std())

    for side in (np.arange(place)[::-1], np.arange(place + 1, X.shape[1])):
        totals = np.nancumsum(X[:, side], axis=1)
        means = totals / np.cumsum(~np.isnan(X[:, side]), axis=1).clip(1)
        for word, worked_out in (("total", totals), ("average", means)):
            agrees = (np.abs(worked_out - y[:, None]) <= rounding)[y != 0].mean(axis=0) >= 0.8
            if agrees[1:].any():
                parts = rows.columns[np.sort(side[: agrees[1:].argmax() + 2])]
                return f"its values are the {word} of {_listed(parts)}"

    others = np.nan_to_num(np.delete(X, place, axis=1))
    if not 0 < others.shape[1] <= min(WIDEST_FITTED, len(y) - 6):
        return None
    weights, misfit = _weighted_sum(others, y)
    if misfit <= rounding / 1.5 and weights.any():
        parts = rows.columns.delete(place)[weights * others.std(axis=0) > 0.03 * y.std()]
        return f"its values are worked out from {_listed(parts)}"
    # The highest, the median and the best three are weighted sums too, once each row is sorted.
    weights, misfit = _weighted_sum(np.sort(others), y)
    if misfit <= rounding / 1.5 and weights.any():
        return "its values are worked out from each row's higher or lower marks"
    return None


def _weighted_sum(X: Array, y: Array) -> tuple[Array, float]:
    """The best weights, none negative, and the typical misfit, once the wildest rows are set aside."""
    spare = min(len(y) // 10, len(y) - X.shape[1] - 6)
    wildness = (np.abs(X - np.median(X, axis=0)) / (X.std(axis=0) + 1e-300)).max(axis=1)
    kept = np.argsort(wildness)[: len(y) - spare]
    for _ in range(2):
        A, b = X[kept] - X[kept].mean(axis=0), y[kept] - y[kept].mean()
        weights, norm = nnls(A, b, maxiter=100 * X.shape[1])
        misfits = y - X @ weights
        kept = np.argsort(np.abs(misfits - np.median(misfits)))[: len(kept)]
    return weights, norm / np.sqrt(len(kept) - 1) if b.any() else np.inf


def _listed(names: pd.Index) -> str:
    return ", ".join(f"'{name}'" for name in names) if len(names) <= 4 else f"{len(names)} other columns"
