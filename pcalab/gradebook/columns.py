"""Finds the columns of numbers that are not marks: class numbers, ranks, and what is worked out from marks."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcalab.arrays import Array
from pcalab.gradebook import headings
from pcalab.language import say
from pcalab.tables.columns import rounding, sample
from pcalab.tables.findings import Finding, against_column, some
from pcalab.tables.words import plain

WIDEST_FITTED = 60


def not_marks(numbers: pd.DataFrame) -> list[Finding]:
    """The finding against each such column, from its heading or else from its values."""
    found = list(_by_heading(numbers))
    totals = [finding.column for finding in found if finding.kind == "total"]
    few = sample(numbers)
    left = few.drop(columns=[finding.column for finding in found]).loc[:, few.max() > few.min()]
    if left.shape[1] > WIDEST_FITTED:
        return found
    # From the right, as marks usually come before what is worked out from them.
    for name in left.columns[::-1]:
        if not headings.names_a_subject(name):
            others = left.drop(columns=[name])
            if finding := _id_or_rank(numbers[name].dropna(), few[name], others, few[totals]) or _group(
                few[name], others
            ):
                found, left = [*found, finding], others
    return found + list(_worked_out(left))


def _by_heading(numbers: pd.DataFrame) -> Iterator[Finding]:
    reasons = {
        "id": say("its heading says it is an id"),
        "group": say("its heading says it is a group"),
        "total": say("its heading says it is a total"),
        "average": say("its heading says it is an average"),
        "rank": say("its heading says it is a rank"),
        "other": say("its heading says it is an age, a date, attendance or a target"),
    }
    roles = {name: headings.role(name) for name in numbers}
    subjects = [name for name, role in roles.items() if role is None]
    for name, role in roles.items():
        if plain(name) == "number" and _rises_with(numbers[name], numbers[subjects]):
            continue  # a branch of mathematics
        # "Quizzes total" beside "Quiz 1" and "Quiz 2" is a total; "Maths total" alone is a subject.
        if role is None and {"total", "average"} & set(plain(name).split()):
            role = "total" if sum(plain(other)[:4] == plain(name)[:4] for other in subjects) > 2 else None
        if role:
            yield against_column(name, "total" if role == "average" else role, reasons[role])


def _rises_with(column: pd.Series, others: pd.DataFrame) -> bool:
    in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
    level = others.rank(pct=True).mean(axis=1)
    return not in_order and level.nunique() > 1 and column.corr(level) > 0.4


def _id_or_rank(
    whole: pd.Series, few: pd.Series, others: pd.DataFrame, totals: pd.DataFrame
) -> Finding | None:
    if (2 * whole % 1).any() or whole.min() < 0 or whole.nunique() < 4:
        return None
    if whole.min() >= 1e5 and whole.nunique() > 0.8 * len(whole):
        return against_column(whole.name, "id", say("its values look like ids or row numbers"))
    is_rank = whole.nunique() > len(whole) / 10 and any(
        (whole.rank(method=method) == whole).mean() >= 0.9 for method in ("min", "average")
    )
    if others.shape[1] > 1 and whole.nunique() >= 8:
        # A rank in some larger group falls as a mark or the total rises. A percentile rises, evenly to 100.
        order = pd.DataFrame(np.column_stack([few, others, totals, others.sum(axis=1)])).rank().corr()[0]
        evenly = (100 * whole.rank(pct=True) - whole).abs().max() <= 2 + 100 / len(whole)
        is_rank |= whole.min() >= 1 and order.min() < -0.995 or evenly and order.iloc[-1] > 0.995
    return against_column(whole.name, "rank", say("its values look like ranks")) if is_rank else None


def _group(column: pd.Series, others: pd.DataFrame) -> Finding | None:
    """A short run of whole numbers beside finer marks, either evenly filled or unrelated to those marks."""
    levels, sizes = np.unique(column.dropna(), return_counts=True)
    if not 2 <= len(levels) <= min(40, sizes.sum() / 2) or (levels % 1).any() or others.empty:
        return None
    span = np.ptp(levels) + 1
    is_a_run = span <= 2 * len(levels) and (levels[0] >= 1 or span == 2)
    is_coarse = (others.max() - others.min()).median() >= 3 * span and others.nunique().median() >= 1.5 * len(
        levels
    )
    if is_a_run and is_coarse and (sizes.min() >= 0.6 * sizes.max() or not _rises_with(column, others)):
        return against_column(column.name, "group", say("its few whole values look like class numbers"))
    return None


def _worked_out(marks: pd.DataFrame) -> Iterator[Finding]:
    """Totals, averages and the best few, allowing for rounding and for a few rows edited since."""
    X, names = marks.to_numpy(), marks.columns
    left = list(range(X.shape[1]))
    while found := _from_neighbours(X[:60, left]):
        place, parts = left[found[0]], names[left[found[1]]]
        left.remove(place)
        yield against_column(
            names[place], "total", say("its values are worked out from {parts}", parts=some(parts))
        )
    # A weighted total may draw on the totals above, but a copy of a column adds nothing to draw on.
    usable = set(range(X.shape[1]))
    for place in left[::-1]:
        others = sorted(usable - {place})
        others = np.array(others, int)[np.unique(np.nan_to_num(X[:, others]), axis=1, return_index=True)[1]]
        if weights := _weights(X[:, others], X[:, place]):
            usable.remove(place)
            parts = some(names[np.sort(others[weights])])
            yield against_column(
                names[place], "total", say("its values are worked out from {parts}", parts=parts)
            )


def _from_neighbours(X: Array) -> tuple[int, slice] | None:
    """The last column that is in proportion to a statistic of some run of other columns, and that run."""
    runs, statistics = [], []
    for start, end in zip(*np.triu_indices(X.shape[1] + 1, 2), strict=True):
        ascending = np.sort(np.nan_to_num(X[:, start:end]))
        total, middle = ascending.sum(axis=1), ascending[:, [(end - start - 1) // 2, (end - start) // 2]]
        mean = total / (~np.isnan(X[:, start:end])).sum(axis=1).clip(1)
        statistics += [
            total,
            mean,
            total - ascending[:, 0],
            ascending[:, 2:].sum(axis=1),
            ascending[:, -1],
            middle.sum(axis=1),
        ]
        runs += [(start, end)] * 6
    if not runs:
        return None
    S, (starts, ends) = np.column_stack(statistics), np.array(runs).T
    for place in range(X.shape[1])[::-1]:
        rows = np.nan_to_num(X[:, place]) != 0
        y = X[rows, place]
        if len(y) < 3 or np.ptp(y) == 0:
            continue
        # Coarse marks and few rows agree by chance with the highest or the middle mark, but not with a total.
        is_fine = len(np.unique(y)) >= 8
        tried = np.flatnonzero(
            ((place < starts) | (place >= ends)) & (is_fine | (np.arange(len(runs)) % 6 < 2))
        )
        scale = (
            np.median(y[:, None] / np.where(S[rows][:, tried], S[rows][:, tried], np.inf), axis=0)
            if is_fine
            else 1
        )
        misfit = np.abs(scale * S[rows][:, tried] - y[:, None])
        agrees = (misfit <= min(1.5 * rounding(y), 0.1 * y.std())).mean(axis=0)
        if tried.size and agrees.max() >= 0.8:
            return place, slice(*runs[tried[agrees.argmax()]])
    return None


def _weights(X: Array, y: Array) -> list[int]:
    """The columns of which y is a weighted sum, with no weight negative, once the wildest rows are set aside."""
    from scipy.optimize import nnls  # slow to import, and only gradebooks need it

    X, y = np.nan_to_num(X[~np.isnan(y)]), y[~np.isnan(y)]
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
    return np.flatnonzero(weights * X.std(axis=0) > 0.03 * y.std()).tolist() if fits else []
