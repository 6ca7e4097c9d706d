"""Single marks that look mistyped, each with its student and its cell."""

from collections.abc import Hashable, Iterator
from itertools import product

import numpy as np
import pandas as pd

from pcalab.arrays import Array
from pcalab.gradebook.headings import full_marks
from pcalab.language import say
from pcalab.tables import Cell, Finding, Table, WayOn
from pcalab.tables.columns import parts_of, rounding, sample
from pcalab.tables.corrections import correction
from pcalab.tables.findings import question, some
from pcalab.tables.table import cells_of


def slips(marks: pd.DataFrame, checked: list[Hashable]) -> list[Finding]:
    """The doubtful marks of the students who have a mark in every subject."""
    complete = marks.notna().all(axis=1).to_numpy()
    found = list(_mistyped(marks, complete, checked))
    explained = marks.index.isin([cell.sample for finding in found for cell in finding.cells])
    return found + list(_against_totals(marks, complete & ~explained, checked))


def leave_out(*subjects: Hashable) -> WayOn:
    words = say("Leave out {subjects}", subjects=some(subjects))
    return WayOn(words, "skip_columns", list(subjects), code=f"marks.drop(columns={list(subjects)!r})")


def _mistyped(marks: pd.DataFrame, complete: np.ndarray, checked: list[Hashable]) -> Iterator[Finding]:
    X = marks.to_numpy()
    tops = np.array([_highest_credible(x[complete], elsewhere=np.inf) for x in X.T])
    for place, (subject, x) in enumerate(zip(marks, X.T, strict=True)):
        full, elsewhere = full_marks(subject), np.delete(tops, place).max(initial=-np.inf)
        top = full or _highest_credible(x[complete], elsewhere if len(tops) > 1 else np.nan)
        # A few negative marks are slips or codes for absence. Many are a scale that runs below zero.
        negative = complete & (x < 0)
        negative &= negative.sum() <= complete.sum() / 5 or len(set(x[negative])) == 1
        for wrong in () if subject in checked else (complete & (x > top), negative):
            cells = cells_of(marks, [(row, place) for row in np.flatnonzero(wrong)])
            if not cells:
                continue
            facts = {"subject": subject, "cells": some(map(_described, cells), 20), "top": top}
            if wrong is negative:
                why = say("In '{subject}', {cells}: below zero.", **facts)
            elif full:
                why = say("In '{subject}', {cells}: above the full marks of {top:g}.", **facts)
            else:
                why = say(
                    "In '{subject}', {cells}: far above the other marks, which go up to {top:g}.", **facts
                )
            why = say("{doubt} If that is a slip, correct it and try again.", doubt=why)
            right = WayOn(say("These marks are right"), "checked", [subject])
            yield question("mistyped", why, *_mend(cells), right, leave_out(subject), cells=cells)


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


def _against_totals(marks: pd.DataFrame, doubted: np.ndarray, checked: list[Hashable]) -> Iterator[Finding]:
    """Where the file's own total or average fits nearly every row, the rows that it does not fit."""
    table = Table.of(marks)
    if table is None:
        return
    places = table.places(marks)
    unchosen = [finding.column for finding in table.findings if finding.kind == "unchosen"]
    totals = [f.column for f in table.findings if f.kind == "total" and f.column not in checked]
    for total, statistic in product(totals, (np.nansum, np.nanmean)):
        numbers = table.numbers.loc[:, table.numbers.columns.isin([*table.data, *unchosen, total])]
        parts = parts_of(sample(numbers), total, statistic) if total in numbers else []
        if not (used := [marks.columns.get_loc(part) for part in parts if part in marks]):
            continue
        X, stated = numbers[parts].to_numpy()[places], numbers[total].to_numpy()[places]
        worked_out = X.sum(axis=1) if statistic is np.nansum else X.mean(axis=1)
        # Twice the rounding, as a total may be cut short, or made from unrounded marks.
        wrong = np.abs(worked_out - stated) > 2 * rounding(stated[~np.isnan(stated)])
        for row in np.flatnonzero(wrong & doubted & (places >= 0)):
            doubted[row] = False
            cells, cell = cells_of(marks, [(row, column) for column in used]), table.cell(places[row], total)
            why = say(
                "In '{total}', {cell}, but {parts} give {worked_out:g}. One of them may be mistyped.",
                total=total,
                cell=_described(cell),
                parts=some((f"{part.column} {part.text} ({part.address})" for part in cells), 12),
                worked_out=worked_out[row],
            )
            if mends := _mend(cells):
                right = WayOn(say("The marks are right"), "checked", [total])
                yield question("disagrees", why, *mends, right, cells=[*cells, cell])


def _described(cell: Cell) -> str:
    if not cell.address:
        return say("student {sample} has {text}", **cell._asdict())
    who = f"{cell.sample} ({cell.name})" if cell.name else cell.sample
    return say("student {who} has {text} in cell {address}", who=who, text=cell.text, address=cell.address)


def _mend(cells: list[Cell]) -> list[WayOn]:
    """The ways on that read_table offers, for cells that are still as in the file."""
    if not all(cell.address for cell in cells):
        return []
    if not all(isinstance(cell.key, tuple) for cell in cells):  # a repeated id would take its namesake along
        return [correction(cells[0].key)]
    students = list(dict.fromkeys(cell.sample for cell in cells))
    words = say("Set {students} aside", students=some(students))
    return [
        correction(cells[0].key),
        WayOn(words, "set_aside", students, f"read_table(path, set_aside={students!r})"),
    ]
