"""Classes from marks: score each student along the first principal axis, rank, and cut (lesson 05)."""

from collections.abc import Collection, Hashable
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pcalab.lagrangian import principal_axes
from pcalab.marks import guards, roster
from pcalab.variance import centre


def ranks_from_scores(scores: ArrayLike) -> NDArray[np.int64]:
    """Rank 1 for the highest score. Of equal scores, the earlier gets the better rank."""
    z = np.asarray(scores, dtype=float)
    if z.ndim != 1 or not np.isfinite(z).all():
        raise ValueError("Give one finite score for each student, in a flat list.")
    return np.argsort(np.argsort(-z, kind="stable")) + 1


def classes_from_scores(scores: ArrayLike, n_classes: int) -> NDArray[np.int64]:
    """Class 1 for the highest scores. Sizes differ by at most one; the first classes take the remainder."""
    ranks = ranks_from_scores(scores)
    guards.check_class_count(n_classes, len(ranks))
    size, remainder = divmod(len(ranks), n_classes)
    sizes = [size + 1] * remainder + [size] * (n_classes - remainder)
    return np.repeat(np.arange(1, n_classes + 1), sizes)[ranks - 1]


def assign_classes(
    marks: pd.DataFrame,
    n_classes: int,
    *,
    by: Literal["component", "total"] = "component",
    scaling: Literal["raw", "standardise"] | None = None,
    lower_is_better: bool | Collection[Hashable] = False,
    zeros: Literal["real", "missing"] | None = None,
    checked: Collection[Hashable] = (),
) -> pd.DataFrame:
    """Each student's score, rank, class (1 is the strongest) and note, with the index of `marks`.

    by: rank by the first principal component, or by the total mark.
    scaling: None takes the marks as they are, but stops if the subjects are on unlike scales.
    lower_is_better: True, or the subjects in which the lowest number is the best.
    zeros: None takes a 0 as a mark, but stops if the zeros look like a subject not taken.
    checked: subjects whose unusual marks you have looked at and found right.

    A student who lacks a mark is left unplaced. A tie goes to the lower id. `.attrs["weights"]` holds
    each subject's weight in the score. Doubtful marks raise a ValueError that gives the ways on.
    """
    guards.check_choices(by=by, scaling=scaling, zeros=zeros)
    given = roster.as_table(marks)
    numbers = roster.as_numbers(given, zero_is_missing=zeros == "missing")
    rows = roster.complete_rows_by_id(numbers)
    guards.check_enough_students(numbers, len(rows), n_classes)
    complete = numbers.iloc[rows]
    guards.check_marks(complete, scaling=scaling, zeros=zeros, checked=checked)

    X = complete.to_numpy() * roster.directions(complete, lower_is_better)
    if scaling == "standardise":
        X = centre(X) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    if by == "total":
        w = np.ones(X.shape[1])
        z = X @ w
    else:
        Xc = centre(X)
        _, W = principal_axes(Xc)
        w = W[:, 0] if W[:, 0].sum() >= 0 else -W[:, 0]
        guards.check_weights(pd.DataFrame(X, columns=complete.columns), w, checked)
        z = Xc @ w

    # Rounding error must not settle a tie: 0.1 + 0.2 and 0.3 + 0.0 are the same total.
    z = roster.join_near_ties(z, tolerance=1e-12 * np.abs(X).max())
    placed = pd.DataFrame(
        {"score": z, "rank": ranks_from_scores(z), "class": classes_from_scores(z, n_classes)}, index=rows
    )
    result = roster.with_notes(placed, given, numbers)
    result.attrs = {"weights": dict(zip(complete.columns, w.tolist(), strict=True))}
    return result
