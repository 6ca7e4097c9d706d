"""Classes from a real gradebook: lesson 05's method, with every student accounted for."""

from collections.abc import Collection, Hashable
from typing import Literal

import numpy as np
import pandas as pd

from pcalab.gradebook import guards, roster
from pcalab.gradebook.reading import as_marks
from pcalab.lagrangian import principal_axes
from pcalab.placement import classes_from_scores, ranks_from_scores, towards_higher_marks
from pcalab.variance import centre

CHOICES = {
    "by": ("component", "total"),
    "scaling": (None, "raw", "standardise"),
    "zeros": (None, "real", "missing"),
}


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
    checked: columns whose unusual marks you have looked at and found right.

    A student who lacks a mark is left unplaced. A tie goes to the lower id. `.attrs["weights"]` holds
    each subject's weight in the score. Doubtful marks raise a Stop, a ValueError that gives the ways on.
    """
    for keyword, value in {"by": by, "scaling": scaling, "zeros": zeros}.items():
        if value not in CHOICES[keyword]:
            raise ValueError(f"{keyword} is {value!r}. Choose one of {CHOICES[keyword]}.")
    given = roster.as_table(marks)
    checked = roster.named_columns(given, checked, "checked")
    given = as_marks(given, checked)
    numbers = roster.as_numbers(given, zero_is_missing=zeros == "missing")
    rows = roster.complete_rows_by_id(numbers)
    guards.check_enough_students(numbers, len(rows), n_classes)
    guards.check_marks(numbers, scaling, zeros, checked)

    X = numbers.to_numpy()[rows] * roster.directions(numbers, lower_is_better)
    if scaling == "standardise":
        X = centre(X) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    if by == "total":
        w = np.ones(X.shape[1])
        z = X @ w
    else:
        Xc = centre(X)
        _, W = principal_axes(Xc)
        w = towards_higher_marks(W[:, 0])
        guards.check_weights(pd.DataFrame(X, columns=numbers.columns), w, checked)
        z = Xc @ w

    # Rounding error must not settle a tie: 0.1 + 0.2 and 0.3 + 0.0 are the same total.
    z = roster.join_near_ties(z, tolerance=1e-12 * np.abs(X).max())
    placed = pd.DataFrame(
        {"score": z, "rank": ranks_from_scores(z), "class": classes_from_scores(z, n_classes)}, index=rows
    )
    result = roster.with_notes(placed, given, numbers)
    result.attrs = {"weights": dict(zip(numbers.columns, w.tolist(), strict=True))}
    return result
