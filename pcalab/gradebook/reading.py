"""read_table: a file's structure, and what a teacher knows if the file is a gradebook."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcalab.gradebook import headings
from pcalab.gradebook.columns import not_marks
from pcalab.language import say
from pcalab.tables import Finding, Stop, Table, WayOn, ask_about_codes
from pcalab.tables.choosing import Knowledge, choose, refuse_long_form
from pcalab.tables.corrections import set_aside
from pcalab.tables.findings import question
from pcalab.tables.reading import find_body
from pcalab.tables.rows import Rows, is_a_statistic
from pcalab.tables.table import Body, Choices
from pcalab.tables.words import NAME, plain


def read_table(
    path: str | Path | bytes,
    *,
    sheet: str | None = None,
    columns: Collection[str] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    **more: Any,
) -> Table:
    """Read a text, xlsx, xls or ods file, by path or as bytes. Print the result to see what was left out.

    sheet: needed when more than one sheet holds a table.
    columns: the measurements, in place of the automatic choice.
    decimal: "." or ",", needed when nothing in the file shows what 1,250 means.
    encoding: of a text file, such as "cp1254", if its names look wrong.
    transpose: True if the samples are in columns.
    gradebook, header, id_column, keep_columns, skip_columns, keep_rows, skip_rows: reverse a decision.
    missing: numbers that stand for a missing value, such as [-999].
    corrections: {(id, column): value}. The file itself is never changed.
    set_aside: the ids of rows that are to take no part.
    """
    choices = Choices(sheet, columns, decimal, encoding, **more)
    body = find_body(path, choices)
    if choices.gradebook or (choices.gradebook is None and _is_a_gradebook(body.cells)):
        return _gradebook(body, choices).linked()
    table = choose(body, choices, Knowledge()).linked()
    ask_about_codes(table.data)  # in a gradebook, assign_classes asks, along with the other doubtful marks
    return table


def as_marks(frame: pd.DataFrame, checked: list[Hashable]) -> pd.DataFrame:
    """To ask for classes shows that a file is a gradebook, even if its headings did not."""
    table = Table.of(frame)
    if table is None or table.gradebook or table.choices.gradebook is False:
        return frame
    school = _gradebook(table.body, table.choices)
    summaries = table.data.index[~np.isin(table.rows, school.rows)]
    others = table.data.columns.difference([*school.data, *checked], sort=False)
    table = replace(table, findings=school.findings, gradebook=True)
    marks = frame.drop(columns=others, errors="ignore").copy()
    if summaries.size:
        marks = marks.mask(np.broadcast_to(marks.index.isin(summaries)[:, None], marks.shape))
    marks.attrs = set_aside(table, summaries).linked().data.attrs
    return marks


def _is_a_gradebook(cells: pd.DataFrame) -> bool:
    """The first headings or labels speak of students, or a good share of them name school subjects."""
    names, labels = pd.Series(cells.columns[:200]), pd.Series(cells.iloc[:20, :1].to_numpy().ravel())
    if any(headings.STUDENT.search(plain(text)) for text in [*names[:4], *labels[1:2]]):
        return True
    subjects = names.map(headings.names_a_subject)
    return subjects.mean() >= (0.2 if subjects.sum() > 1 else 0.3) or _lists_subjects(labels)


def _lists_subjects(labels: pd.Series) -> bool:
    return labels.iloc[:100].map(headings.names_a_subject).mean() > 0.5


def _gradebook(body: Body, choices: Choices) -> Table:
    cells, numeric = body.cells, body.values.notna().mean() > 0.5
    texts = list(cells.columns[~numeric][:12])
    for name in filter(NAME.fullmatch, map(plain, cells.columns[numeric][:200])):
        if any(headings.names_a_subject(text) and cells[text].is_unique for text in texts):
            raise ValueError(say("The headings do not match the columns: '{name}' holds numbers.", name=name))
    if choices.transpose is None and any(_lists_subjects(cells[n]) and cells[n].is_unique for n in texts[:1]):
        turn = WayOn(say("Transpose the table"), "transpose", True)
        stay = WayOn(say("Read it as it is"), "transpose", False)
        raise Stop(question("transpose", say("The subjects run down the side."), turn, stay))
    courses = [name for name in texts if plain(name) in headings.COURSE or _lists_subjects(cells[name])]
    students = [name for name in cells.columns[:12] if name in texts or headings.role(name) == "id"]
    refuse_long_form(cells, product(set(students) - set(courses), courses))
    return replace(choose(body, choices, School()), gradebook=True)


class School(Knowledge):
    def heads_ids(self, heading: str) -> bool | None:
        role = None if plain(heading) == "number" else headings.role(heading)
        return role == "id" if role or headings.names_a_subject(heading) else None

    def is_summary(self, label: str) -> bool:
        return bool(headings.SUMMARY.fullmatch(plain(label)))

    def doubtful_rows(self, rows: Rows, kept: pd.Index) -> Iterable[tuple[int, str]]:
        if rows.ids.name is None or rows.has_id.any():
            return ()
        subjects = [name for name in rows.numbers if not headings.role(name)]
        return _unlikely_students(rows.numbers.loc[kept, subjects].dropna(), rows.ids.index)

    def not_measurements(self, numbers: pd.DataFrame) -> Iterable[Finding]:
        return not_marks(numbers)


def _unlikely_students(marks: pd.DataFrame, filled: pd.Index) -> Iterator[tuple[int, str]]:
    """Rows that could be a student's only by a rare chance. `filled` numbers every row that is not blank."""
    if len(marks) < 9 or marks.shape[1] < 2:
        return
    after_blanks = filled[1:][np.diff(filled) > 1]
    if len(after_blanks) and (below := marks.index[marks.index >= after_blanks[0]]).size <= 5:
        yield from ((row, say("a blank row sets it apart from the table")) for row in below)
    finer = (4 * marks % 1 != 0).sum(axis=1)
    if (finer > 0).mean() < 0.15:
        yield from (
            (row, say("it has decimals where the others have none")) for row in marks.index[finer >= 2]
        )
    if marks.nunique().median() < 8 or marks.std().median() < 5:
        return
    wide = marks.shape[1] > 2  # two numbers agree by chance too often to try many rows
    for place in [0, *range(max(8, len(marks) - 6), len(marks))] if wide else [-1]:
        rest, row = marks.iloc[:place] if place else marks.iloc[1:], marks.iloc[place]
        counts = row.iloc[0] > 0 and (row.nunique() == 1 or (row.iloc[0] < 9 and (np.diff(row) == 1).all()))
        if is_a_statistic(row, rest) or (counts and wide and place in (0, len(marks) - 1)):
            yield marks.index[place], say("it holds a count, or the middle, highest or lowest marks")
