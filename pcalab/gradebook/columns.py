"""Finds the columns of numbers that are not marks: ids, class numbers, ranks and totals."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcalab.gradebook import headings
from pcalab.gradebook.totals import worked_out
from pcalab.language import say
from pcalab.tables.columns import are_ids, not_measurements, sample
from pcalab.tables.findings import Finding, against_column
from pcalab.tables.words import plain

WIDEST_FITTED = 60


def not_marks(numbers: pd.DataFrame) -> list[Finding]:
    """The finding against each such column, from its heading or else from its values."""
    found = list(_by_heading(numbers))
    found += not_measurements(numbers.drop(columns=[finding.column for finding in found]))
    few = sample(numbers)
    totals = few[[finding.column for finding in found if finding.kind == "total"]]
    left = few.drop(columns=[finding.column for finding in found])
    if not 0 < left.shape[1] <= WIDEST_FITTED:
        return found
    for name in [name for name in left.columns[::-1] if not headings.names_a_subject(name)]:
        whole, others = numbers[name].dropna(), left.drop(columns=[name])
        if _are_ids(whole):
            found.append(against_column(name, "id", say("its values look like ids or row numbers")))
        elif _are_ranks(whole, few[name], others, totals):
            found.append(against_column(name, "rank", say("its values look like ranks")))
        elif _are_groups(few[name], others):
            found.append(against_column(name, "group", say("its few whole values look like class numbers")))
        else:
            continue
        left = others
    return found + list(worked_out(left)) if left.size else found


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


def _are_ids(column: pd.Series) -> bool:
    return column.size > 0 and (are_ids(column.to_numpy()) or (column.min() >= 1e5 and column.is_unique))


def _are_ranks(whole: pd.Series, few: pd.Series, others: pd.DataFrame, totals: pd.DataFrame) -> bool:
    if (2 * whole % 1).any() or whole.min() < 0 or few.nunique() < 4:
        return False
    own_ranks = ((whole.rank(method=method) == whole).mean() >= 0.9 for method in ("min", "average"))
    if whole.nunique() > len(whole) / 10 and any(own_ranks):
        return True
    if others.shape[1] < 2 or few.nunique() < 8:
        return False
    # A rank in some larger group falls as a mark or the total rises. A percentile rises, evenly to 100.
    order = pd.DataFrame(np.column_stack([few, others, totals, others.sum(axis=1)])).rank().corr()[0]
    if order.iloc[-1] > 0.995:
        return (100 * whole.rank(pct=True) - whole).abs().max() <= 2 + 100 / len(whole)
    return whole.min() >= 1 and order.min() < -0.995


def _are_groups(column: pd.Series, others: pd.DataFrame) -> bool:
    """A short run of whole numbers beside finer marks, either evenly filled or unrelated to those marks."""
    levels, sizes = np.unique(column.dropna(), return_counts=True)
    if not 2 <= len(levels) <= min(40, sizes.sum() / 2) or (levels % 1).any() or others.empty:
        return False
    span = np.ptp(levels) + 1
    if span > 2 * len(levels) or (levels[0] < 1 and span > 2):
        return False
    if (others.max() - others.min()).median() < 3 * span or others.nunique().median() < 1.5 * len(levels):
        return False
    return sizes.min() >= 0.6 * sizes.max() or not _rises_with(column, others)
