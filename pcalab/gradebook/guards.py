"""Stops marks that read cleanly and would still give wrong classes. Each stop gives the ways on."""

from collections.abc import Hashable, Iterator
from itertools import chain
from numbers import Integral

import numpy as np
import pandas as pd

from pcalab.arrays import Array
from pcalab.gradebook.columns import not_marks
from pcalab.gradebook.headings import full_marks, role
from pcalab.gradebook.slips import leave_out, slips
from pcalab.language import say
from pcalab.tables import Finding, Stop, Table, WayOn
from pcalab.tables.findings import question, some


def check_enough_students(marks: pd.DataFrame, complete: int, n_classes: int) -> None:
    gaps = marks.isna().sum().sort_values(ascending=False, kind="stable")
    is_whole = isinstance(n_classes, Integral) and not isinstance(n_classes, bool)
    if gaps.any() and (complete < 2 or (is_whole and complete < n_classes <= len(marks))):
        worst = gaps[gaps >= gaps.max() / 4]
        counts = say(", ").join(say("'{name}' lacks {n}", name=name, n=n) for name, n in worst.items())
        why = say("Only {n} students have a mark in every subject: {counts}.", n=complete, counts=counts)
        raise Stop(question("electives", why, leave_out(*worst.index)))
    if complete < 2:
        raise ValueError(say("There is only one student. Ranking needs at least two."))
    if not is_whole or not 1 <= n_classes <= complete:
        raise ValueError(say("The number of classes must be a whole number from 1 to {n}.", n=complete))


def check_marks(marks: pd.DataFrame, scaling: str | None, zeros: str | None, checked: list[Hashable]) -> None:
    """Stop at the doubts that the keywords have not answered. Slips come first, as they distort the rest."""
    complete = marks.dropna()
    if (complete.min() == complete.max()).all():
        raise ValueError(say("Every student has the same marks, so nothing ranks them. Add a subject."))
    if found := slips(marks, checked):
        raise Stop(*found)
    doubts = chain(
        _other_columns(complete, checked),
        _suspect_zeros(complete) if zeros is None else (),
        unlike_scales(complete) if scaling is None else (),
    )
    if doubt := next(doubts, None):
        raise Stop(doubt)


def _other_columns(marks: pd.DataFrame, checked: list[Hashable]) -> Iterator[Finding]:
    doubted = (
        {} if _judged_already(marks) else {f.column: f.why for f in not_marks(marks) if f.kind != "constant"}
    )
    if marks.shape[1] - len(doubted) < 2:  # values are weak evidence in a table that they would all but empty
        doubted = {name: why for name, why in doubted.items() if role(name)}
    signed = marks.columns[(marks < 0).any()]
    if len(signed) <= marks.shape[1] / 2:
        doubted |= dict.fromkeys(signed, say("it runs below zero, like a change, and the others do not"))
    if names := [name for name in doubted if name not in checked]:
        said = (say("'{name}' seems not to be a subject: {why}.", name=n, why=doubted[n]) for n in names)
        real = WayOn(say("These are real marks"), "checked", names)
        yield question("subject", " ".join(said), leave_out(*names), real)


def _judged_already(marks: pd.DataFrame) -> bool:
    """Whether school rules chose these very columns when the file was read."""
    table = Table.of(marks)
    if table is None or not table.gradebook or table.choices.columns or table.choices.keep_columns:
        return False
    return marks.columns.isin(table.data.columns).all()


def _suspect_zeros(marks: pd.DataFrame) -> Iterator[Finding]:
    ways_on = (
        WayOn(say("Leave every student with a 0 unplaced"), "zeros", "missing"),
        WayOn(say("The zeros are real marks"), "zeros", "real"),
    )
    # One row of zeros, far from everyone else, is enough to turn the axis.
    nothing, totals = (marks == 0).all(axis=1), marks.sum(axis=1)
    apart = totals[~nothing].min() > totals.median() / 5
    if marks.shape[1] > 1 and nothing.any() and apart and (marks >= 0).all(axis=None):
        why = say("Every mark is 0 for student {who}, as if for an absence.", who=some(marks.index[nothing]))
        yield question("zeros", why, *ways_on)

    standing, doubted = marks.rank(pct=True), {}
    for subject, column in marks.items():
        zero, earned = column == 0, column[column > 0]
        if zero.sum() < 2 or earned.empty or (column < 0).any():
            continue
        # Zeros that were earned have low marks for neighbours, and belong to students weak elsewhere.
        neighbours = (earned <= max(earned.std(ddof=0), earned.median() / 3)).sum()
        weak_elsewhere = standing[zero].drop(columns=[subject]).mean().mean() < 0.35
        if zero.sum() > (3 * neighbours + len(marks) / 100 if weak_elsewhere else neighbours / 2):
            doubted[subject] = say(
                "'{name}' has a 0 for students {who}", name=subject, who=some(marks.index[zero])
            )
    if doubted:
        why = say(
            "{zeros}. These stand apart, as if for a subject not taken.",
            zeros=say("; ").join(doubted.values()),
        )
        yield question("zeros", why, leave_out(*doubted), *ways_on)


def unlike_scales(marks: pd.DataFrame) -> Iterator[Finding]:
    marks = marks.loc[:, marks.min() < marks.max()]
    stated = pd.Series([full_marks(subject) for subject in marks], index=marks.columns, dtype=float)
    top, spread = stated.fillna(marks.abs().max()), marks.std()
    small, large = top.idxmin(), top.idxmax()
    # Without stated full marks, a low top mark may only mean a hard test; its spread is then still wide.
    limit = 2 if stated.notna().all() else 2.5 if spread[large] > 2 * spread[small] else 4
    if top[large] > limit * top[small]:
        why = say(
            "The subjects are on unlike scales: '{small}' goes up to {low:g} and '{large}' to {high:g}. "
            "As the marks stand, '{small}' would count for very little. "
            "First make sure that both are subjects, and not ids, totals or bands.",
            **{"small": small, "low": top[small], "large": large, "high": top[large]},
        )
        standardise = WayOn(
            say("Standardise, so that every subject has the same spread"), "scaling", "standardise"
        )
        raw = WayOn(say("Keep the marks as they are"), "scaling", "raw")
        yield question("scales", why, standardise, raw, leave_out(small), leave_out(large))


def check_weights(marks: pd.DataFrame, weights: Array, checked: list[Hashable]) -> None:
    """Stop if a better mark would not raise the score, or if a subject has nothing to do with the rest."""
    by_total = WayOn(say("Rank by the total mark"), "by", "total")
    if np.sign(weights).sum() < 0:  # one wide column can outweigh all the others: it is the odd one, not they
        weights = -weights
    against = (weights < 1e-9) & (marks.min() < marks.max()).to_numpy()
    if against.any():
        subjects = list(marks.columns[against])
        ways_on = [leave_out(*subjects), by_total]
        if weights.min() < -0.3 * weights.max():
            ways_on.append(
                WayOn(say("Lower is better there, as with a race time"), "lower_is_better", subjects)
            )
        why = say(
            "The first component gives a negative weight, or none, to {subjects}: a better mark there could "
            "mean a worse class. This happens when a subject is unrelated to the rest, or runs against them.",
            subjects=some(f"'{s}' ({w:.2g})" for s, w in zip(subjects, weights[against], strict=True)),
        )
        raise Stop(question("weight", why, *ways_on))
    unrelated = _unrelated_subject(marks, weights)
    if unrelated is not None and unrelated not in checked:
        why = say(
            "'{subject}' is hardly related to the other subjects, so its weight in the first component "
            "({share:.0%} of the whole) says nothing about how much it should count.",
            subject=unrelated,
            share=weights[marks.columns.get_loc(unrelated)] / weights.sum(),
        )
        keep = WayOn(say("Keep that weight"), "checked", [unrelated])
        raise Stop(question("weight", why, leave_out(unrelated), by_total, keep))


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
