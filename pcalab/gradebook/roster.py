"""Keeps track of every student on the way from a table of marks to a table of classes."""

import re
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pcalab.arrays import Array
from pcalab.language import say
from pcalab.tables import Table
from pcalab.tables.table import listed


def as_table(marks: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    if np.ndim(marks) != 2 or 0 in np.shape(marks):
        raise ValueError(
            "The marks must be a table, with a row for each student and a column for each subject."
        )
    table = marks if isinstance(marks, pd.DataFrame) else pd.DataFrame(marks)
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ValueError(say("Two columns are headed '{name}'. Rename one, or leave it out.", name=name))
    return table


def as_numbers(given: pd.DataFrame, zero_is_missing: bool) -> pd.DataFrame:
    """The marks as floats, with NaN for a blank or for a word such as "absent"."""
    numbers = given.apply(pd.to_numeric, errors="coerce").astype(float)
    numbers.attrs = given.attrs
    for subject, column in numbers.items():
        if column.isna().all() or given[subject].dtype.kind in "Mmb":
            raise ValueError(say("The column '{name}' holds no marks. Leave it out.", name=subject))
        if np.isinf(column).any():
            who = column.abs().idxmax()
            raise ValueError(say("Student {who} has an infinite mark in '{name}'.", who=who, name=subject))
    return numbers.mask(numbers == 0) if zero_is_missing else numbers


def complete_rows_by_id(numbers: pd.DataFrame) -> NDArray[np.intp]:
    """Positions of the students who have every mark, lowest id first: A9 comes before A10."""
    rows = np.flatnonzero(numbers.notna().all(axis=1))
    if numbers.index.dtype.kind in "iu":
        return rows[np.argsort(numbers.index[rows], kind="stable")]
    keys = [
        [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", str(student)))]
        for student in numbers.index[rows]
    ]
    return rows[sorted(range(len(rows)), key=keys.__getitem__)]


def named_columns(marks: pd.DataFrame, names: Collection[Hashable], keyword: str) -> list[Hashable]:
    table = Table.of(marks)
    for name in listed(names):
        if name not in marks and not (table and name in table.cells):
            raise ValueError(f"{keyword} names {name!r}, but the subjects are {list(marks.columns)}.")
    return listed(names)


def directions(marks: pd.DataFrame, lower_is_better: bool | Collection[Hashable]) -> Array:
    """+1 for each subject in which more is better, and -1 for the others."""
    if isinstance(lower_is_better, bool | np.bool_):
        return np.full(marks.shape[1], -1.0 if lower_is_better else 1.0)
    return np.where(marks.columns.isin(named_columns(marks, lower_is_better, "lower_is_better")), -1.0, 1.0)


def join_near_ties(scores: Array, tolerance: float) -> Array:
    """Give scores that differ by no more than the tolerance the very same value."""
    ascending = np.sort(scores)
    distinct = ascending[np.diff(ascending, prepend=-np.inf) > tolerance]
    return distinct[np.searchsorted(distinct, scores, side="right") - 1]


def with_notes(placed: pd.DataFrame, given: pd.DataFrame, numbers: pd.DataFrame) -> pd.DataFrame:
    """Every student in the order given, with what a teacher should know. `placed` is indexed by position."""
    result = placed.reindex(range(len(given))).astype({"rank": "Int64", "class": "Int64"})
    notes: list[list[str]] = [[] for _ in range(len(given))]
    subjects, said, gaps = list(given.columns), _as_written(given), numbers.isna().to_numpy()

    for row in np.flatnonzero(gaps.any(axis=1)):
        lacks = [
            f"{subjects[j]} ({said[row, j]})" if said[row, j] else subjects[j]
            for j in np.flatnonzero(gaps[row])
        ]
        reasons = say("; ").join(say("no mark in {subject}", subject=subject) for subject in lacks)
        notes[row].append(say("unplaced: {reasons}", reasons=reasons))
    for row, column in np.argwhere((numbers.to_numpy() == 0) & ~gaps.any(axis=1, keepdims=True)):
        notes[row].append(say("the 0 in {subject} counts as a mark", subject=subjects[column]))
    if table := Table.of(given):
        aside = [
            cell.sample for finding in table.findings if finding.kind == "aside" for cell in finding.cells
        ]
        for row in np.flatnonzero(given.index.isin(aside) & gaps.all(axis=1)):
            notes[row] = [say("unplaced: set aside")]
        hidden = np.flatnonzero(np.isin(table.rows, list(table.body.hidden_rows)))
        for row in np.flatnonzero(np.isin(table.places(given), hidden)):
            notes[row].append(say("hidden in the file"))
    for row in np.flatnonzero(given.index.duplicated(keep=False)):
        notes[row].append(say("repeated id"))

    tied = result.groupby("score")["class"]
    best, worst = tied.transform("min"), tied.transform("max")
    for row in np.flatnonzero((best != worst).fillna(False)):
        notes[row].append(
            say("tie across classes {a} and {b}: the lower id goes first", a=best[row], b=worst[row])
        )
    return result.assign(note=[say("; ").join(note) for note in notes]).set_axis(given.index)


def _as_written(given: pd.DataFrame) -> np.ndarray:
    """What stood in place of each missing mark, such as "absent"."""
    said = given.astype(object).to_numpy(na_value="", copy=True)
    said[said == 0] = "0"
    if table := Table.of(given):
        places = table.places(given)
        written = table.cells.reindex(columns=given.columns, fill_value="").to_numpy()[places]
        said = np.where((said == "") & (places >= 0)[:, None], written, said)
    return said
