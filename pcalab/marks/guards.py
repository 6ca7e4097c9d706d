"""Stops marks that read cleanly and would still give wrong classes. Each stop gives the ways on."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np
import pandas as pd

from pcalab.arrays import Array
from pcalab.marks.headings import full_marks, role
from pcalab.marks.roles import not_marks
from pcalab.marks.roster import named_subjects

CHOICES = {
    "by": ("component", "total"),
    "scaling": (None, "raw", "standardise"),
    "zeros": (None, "real", "missing"),
}


@dataclass(frozen=True)
class WayOn:
    """Something to do about a stop: a keyword of assign_classes, or "drop" to leave subjects out."""

    words: str
    keyword: str
    value: str | list[Hashable] = field(default_factory=list)

    def __str__(self) -> str:
        code = (
            f"marks.drop(columns={self.value!r})"
            if self.keyword == "drop"
            else f"{self.keyword}={self.value!r}"
        )
        return f"{self.words}: {code}"


ABOUT_ZEROS = (
    WayOn("Leave every student with a 0 unplaced", "zeros", "missing"),
    WayOn("The zeros are real marks", "zeros", "real"),
)


class DoubtfulMarks(ValueError):
    """A question about the marks that only their owner can answer."""

    def __init__(self, cause: str, *ways_on: WayOn) -> None:
        super().__init__(cause, *ways_on)
        self.cause, self.ways_on = cause, ways_on

    def __str__(self) -> str:
        return "\n  - ".join([f"{self.cause} Ways on:", *map(str, self.ways_on)])


def check_choices(**chosen: str | None) -> None:
    for keyword, value in chosen.items():
        if value not in CHOICES[keyword]:
            raise ValueError(f"{keyword} is {value!r}. Choose one of {CHOICES[keyword]}.")


def check_class_count(n_classes: int, students: int) -> None:
    if isinstance(n_classes, bool) or not isinstance(n_classes, Integral) or not 1 <= n_classes <= students:
        raise ValueError(
            f"{students} students cannot form {n_classes!r} classes. "
            f"Choose a whole number from 1 to {students}."
        )


def check_enough_students(marks: pd.DataFrame, complete: int, n_classes: int) -> None:
    gaps = marks.isna().sum().sort_values(ascending=False, kind="stable")
    if gaps.any() and (
        complete < 2 or (isinstance(n_classes, Integral) and complete < n_classes <= len(marks))
    ):
        worst = gaps[gaps >= gaps.max() / 4]
        counts = ", ".join(f"'{subject}' lacks {count}" for subject, count in worst.items())
        raise DoubtfulMarks(
            f"Only {complete} of the {len(marks)} students have a mark in every subject: {counts}.",
            _leave_out(*worst.index),
        )
    if complete < 2:
        raise ValueError("There is only one student. Ranking needs at least two.")
    check_class_count(n_classes, complete)


def check_marks(
    marks: pd.DataFrame, *, scaling: str | None, zeros: str | None, checked: Collection[Hashable]
) -> None:
    """Raise the first doubt that the keywords have not answered."""
    for doubt in _doubts(marks, scaling, zeros, named_subjects(marks, checked, "checked")):
        raise doubt


def _doubts(
    marks: pd.DataFrame, scaling: str | None, zeros: str | None, checked: list[Hashable]
) -> Iterator[ValueError]:
    if (marks.nunique() == 1).all():
        yield ValueError("Every student has the same marks, so nothing ranks them. Add a subject.")
    tops = marks.max()
    for subject in marks.columns.difference(checked, sort=False):
        yield from _mistyped(marks[subject], elsewhere=tops.drop([subject]).max())
    yield from _other_columns(marks, checked)
    if zeros is None:
        yield from _absent_throughout(marks)
        yield from _subjects_not_taken(marks)
    if scaling is None:
        yield from unlike_scales(marks)


def _other_columns(marks: pd.DataFrame, checked: list[Hashable]) -> Iterator[DoubtfulMarks]:
    reasons = not_marks(marks)
    # Values alone are weak evidence in a table that they would all but empty.
    by_values = marks.shape[1] - len(reasons) >= 2
    doubted = [name for name in reasons if name not in checked and (by_values or role(name))]
    if doubted:
        yield DoubtfulMarks(
            " ".join(f"'{name}' seems not to be a subject: {reasons[name]}." for name in doubted),
            _leave_out(*doubted),
            WayOn("These are real marks", "checked", doubted),
        )


def _mistyped(column: pd.Series, elsewhere: float) -> Iterator[DoubtfulMarks]:
    subject, full = column.name, full_marks(column.name)
    if full is None:
        highest = _highest_credible(column.to_numpy(), elsewhere)
        wrong, why = column[column > highest], f"far above the other marks, which go up to {highest:g}"
    else:
        wrong, why = column[column > full], f"above the full marks of {full:g}"
    # A few negative marks are slips or codes for absence. Many are a scale that runs below zero.
    negative = column[column < 0]
    if wrong.empty and (len(negative) <= len(column) / 5 or negative.nunique() == 1):
        wrong, why = negative, "below zero"
    if not wrong.empty:
        cells = _some([f"student {student} has {mark:g}" for student, mark in wrong.items()])
        yield DoubtfulMarks(
            f"In '{subject}', {cells}: {why}. If that is a slip, correct it and try again.",
            WayOn("These marks are right", "checked", [subject]),
            _leave_out(subject),
        )


def _highest_credible(marks: Array, elsewhere: float) -> float:
    """The mark below the first leap in the upper half of the marks, or the top mark if none leaps."""
    ascending = np.sort(marks[marks > 0])
    if len(ascending) < 3 or (marks < 0).mean() > 0.25:
        return marks.max()
    count = np.arange(1, len(ascending) + 1)
    mean = np.cumsum(ascending) / count
    deviation = np.sqrt(np.maximum(np.cumsum(ascending**2) / count - mean**2, 0))
    below, above = ascending[:-1], ascending[1:]
    # One brilliant paper in a hard test stays within what the other subjects show to be possible.
    leap = np.where(above <= elsewhere, 3.0, 1.4)
    leaps = (above > leap * below) & (above - mean[:-1] > (4 + 20 / count[:-1]) * deviation[:-1])
    leaps |= (above > 1.6 * np.fmax(below, elsewhere)) & (count[:-1] >= 12)
    leaps = (leaps | (above > 4 * below)) & (count[:-1] > len(ascending) / 2)
    return below[leaps][0] if leaps.any() else ascending[-1]


def _absent_throughout(marks: pd.DataFrame) -> Iterator[DoubtfulMarks]:
    """One row of zeros, far from everyone else, is enough to turn the axis."""
    nothing, totals = (marks == 0).all(axis=1), marks.sum(axis=1)
    apart = totals[~nothing].min() > totals.median() / 5
    if marks.shape[1] > 1 and nothing.any() and apart and (marks >= 0).all(axis=None):
        yield DoubtfulMarks(
            f"Every mark is 0 for student {_some(list(marks.index[nothing]))}, as if for an absence.",
            *ABOUT_ZEROS,
        )


def _subjects_not_taken(marks: pd.DataFrame) -> Iterator[DoubtfulMarks]:
    standing = marks.rank(pct=True)
    doubted = []
    for subject, column in marks.items():
        zero, earned = column == 0, column[column > 0]
        if zero.sum() < 2 or earned.empty or (column < 0).any():
            continue
        # Zeros that were earned have low marks for neighbours, and belong to students weak elsewhere.
        neighbours = (earned <= max(earned.std(ddof=0), earned.median() / 3)).sum()
        weak_elsewhere = standing[zero].drop(columns=[subject]).mean().mean() < 0.35
        if zero.sum() > (3 * neighbours + len(marks) / 100 if weak_elsewhere else neighbours / 2):
            doubted.append(subject)
    if doubted:
        counts = "; ".join(
            f"'{subject}' has a 0 for students {_some(list(marks.index[marks[subject] == 0]))}"
            for subject in doubted
        )
        yield DoubtfulMarks(
            f"{counts}. These zeros stand apart from the other marks, as if for a subject not taken.",
            _leave_out(*doubted),
            *ABOUT_ZEROS,
        )


def unlike_scales(marks: pd.DataFrame) -> Iterator[DoubtfulMarks]:
    marks = marks.loc[:, marks.nunique() > 1]
    stated = pd.Series([full_marks(subject) for subject in marks], index=marks.columns, dtype=float)
    top, spread = stated.fillna(marks.abs().max()), marks.std()
    small, large = top.idxmin(), top.idxmax()
    ratio = top[large] / top[small]
    # Without stated full marks, a low top mark may only mean a hard test; its spread is then still wide.
    if (
        ratio > 4
        or (ratio > 2 and stated.notna().all())
        or (ratio > 2.5 and spread[large] > 2 * spread[small])
    ):
        yield DoubtfulMarks(
            f"The subjects are on unlike scales: '{small}' goes up to {top[small]:g} and '{large}' to "
            f"{top[large]:g}. As the marks stand, '{small}' would count for very little. "
            "First make sure that both are subjects, and not ids, totals or bands.",
            WayOn("Standardise, so that every subject has the same spread", "scaling", "standardise"),
            WayOn("Keep the marks as they are", "scaling", "raw"),
            _leave_out(small),
            _leave_out(large),
        )


def check_weights(marks: pd.DataFrame, weights: Array, checked: Collection[Hashable]) -> None:
    """Stop if a better mark would not raise the score, or if a subject has nothing to do with the rest."""
    by_total = WayOn("Rank by the total mark", "by", "total")
    against = (weights < 1e-9) & (marks.nunique() > 1).to_numpy()
    if against.any():
        subjects = list(marks.columns[against])
        listed = ", ".join(f"'{s}' ({w:.2g})" for s, w in zip(subjects, weights[against], strict=True))
        ways_on = [_leave_out(*subjects), by_total]
        if weights.min() < -0.3 * weights.max():
            ways_on.append(WayOn("Lower is better there, as with a race time", "lower_is_better", subjects))
        raise DoubtfulMarks(
            f"The first component gives a negative weight, or none, to {listed}: a better mark there could "
            "mean a worse class. This happens when a subject is unrelated to the rest, or runs against them.",
            *ways_on,
        )
    unrelated = _unrelated_subject(marks, weights)
    if unrelated is not None and unrelated not in named_subjects(marks, checked, "checked"):
        share = weights[list(marks.columns).index(unrelated)] / weights.sum()
        raise DoubtfulMarks(
            f"'{unrelated}' is hardly related to the other subjects, so its weight in the first component "
            f"({share:.0%} of the whole) says nothing about how much it should count.",
            _leave_out(unrelated),
            by_total,
            WayOn("Keep that weight", "checked", [unrelated]),
        )


def _unrelated_subject(marks: pd.DataFrame, weights: Array) -> Hashable | None:
    varies = (marks.nunique() > 1).to_numpy()
    marks, share = marks.loc[:, varies], weights[varies] / weights.sum()
    if marks.shape[1] < 2:
        return None
    standard = (marks - marks.mean()) / marks.std()
    with_the_rest = standard.corrwith(standard.rsub(standard.sum(axis=1), axis=0)).to_numpy()
    # In a small group a low correlation may be chance, so it stops only a subject that would decide alone.
    clearly = with_the_rest < min(0.2, 0.5 - 1.8 / np.sqrt(len(marks)))
    decides = (with_the_rest < 0.2) & (share > (0.9 if len(share) == 2 else 0.5))
    doubted = np.flatnonzero(clearly | decides)
    if not doubted.size:
        return None
    return marks.columns[min(doubted, key=lambda place: (with_the_rest[place].round(6), share[place]))]


def _leave_out(*subjects: Hashable) -> WayOn:
    return WayOn(f"Leave out {_some(list(subjects))}", "drop", list(subjects))


def _some(things: list) -> str:
    return ", ".join(map(str, things[:5])) + (f" and {len(things) - 5} more" if len(things) > 5 else "")
