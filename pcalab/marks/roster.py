"""Keeps track of every student on the way from a table of marks to a table of classes."""

import re
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pcalab.arrays import Array


def as_table(marks: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    if np.ndim(marks) != 2 or 0 in np.shape(marks):
        raise ValueError(
            "The marks must be a table, with a row for each student and a column for each subject."
        )
    table = marks if isinstance(marks, pd.DataFrame) else pd.DataFrame(marks)
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Two columns are headed '{name}'. Rename one, or leave it out.")
    return table


def as_numbers(given: pd.DataFrame, zero_is_missing: bool) -> pd.DataFrame:
    """The marks as floats, with NaN for a blank or for a word such as "absent"."""
    numbers = given.apply(pd.to_numeric, errors="coerce").astype(float)
    numbers.attrs = {}
    for subject, column in numbers.items():
        if column.isna().all() or given[subject].dtype.kind in "Mmb":
            raise ValueError(f"The column '{subject}' holds no marks. Leave it out.")
        if np.isinf(column).any():
            raise ValueError(
                f"Student {column.abs().idxmax()} has an infinite mark in '{subject}'. Correct it."
            )
    return numbers.mask(numbers == 0) if zero_is_missing else numbers


def complete_rows_by_id(numbers: pd.DataFrame) -> NDArray[np.intp]:
    """Positions of the students who have every mark, lowest id first: A9 comes before A10."""
    rows = np.flatnonzero(numbers.notna().all(axis=1))
    keys = [
        [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", str(student)))]
        for student in numbers.index[rows]
    ]
    return rows[sorted(range(len(rows)), key=keys.__getitem__)]


def named_subjects(marks: pd.DataFrame, names: Collection[Hashable], keyword: str) -> list[Hashable]:
    if isinstance(names, str) or not isinstance(names, Collection):
        names = [names]
    for name in names:
        if name not in marks.columns:
            raise ValueError(f"{keyword} names {name!r}, but the subjects are {list(marks.columns)}.")
    return list(names)


def directions(marks: pd.DataFrame, lower_is_better: bool | Collection[Hashable]) -> Array:
    """+1 for each subject in which more is better, and -1 for the others."""
    if isinstance(lower_is_better, bool | np.bool_):
        return np.full(marks.shape[1], -1.0 if lower_is_better else 1.0)
    return np.where(marks.columns.isin(named_subjects(marks, lower_is_better, "lower_is_better")), -1.0, 1.0)


def join_near_ties(scores: Array, tolerance: float) -> Array:
    """Give scores that differ by no more than the tolerance the very same value."""
    ascending = np.sort(scores)
    distinct = ascending[np.diff(ascending, prepend=-np.inf) > tolerance]
    return distinct[np.searchsorted(distinct, scores, side="right") - 1]


def with_notes(placed: pd.DataFrame, given: pd.DataFrame, numbers: pd.DataFrame) -> pd.DataFrame:
    """Every student in the order given, with what a teacher should know. `placed` is indexed by position."""
    result = placed.reindex(range(len(given))).astype({"rank": "Int64", "class": "Int64"})
    notes: list[list[str]] = [[] for _ in range(len(given))]
    ids, subjects, cells = list(given.index), list(given.columns), given.to_numpy()
    words = given.attrs.get("words", {})  # read_table keeps here what stood in place of a mark

    for row, column in np.argwhere(numbers.isna().to_numpy()):
        cell, subject = cells[row, column], subjects[column]
        said = words.get(subject, {}).get(ids[row], "") if pd.isna(cell) else cell
        said = f" ({said:g})" if said == 0 else f" ({said})" if said else ""
        notes[row].append(f"{'' if notes[row] else 'unplaced: '}no mark in {subject}{said}")
    for row, column in np.argwhere(numbers.to_numpy() == 0):
        if not notes[row] or not notes[row][0].startswith("unplaced"):
            notes[row].append(f"the 0 in {subjects[column]} counts as a mark")
    for row in np.flatnonzero(given.index.duplicated(keep=False)):
        notes[row].append("repeated id")

    tied = result.groupby("score")["class"]
    best, worst = tied.transform("min"), tied.transform("max")
    for row in np.flatnonzero((best != worst).fillna(False)):
        notes[row].append(f"tie across classes {best[row]} and {worst[row]}: the lower id goes first")
    return result.assign(note=["; ".join(note) for note in notes]).set_axis(given.index)
