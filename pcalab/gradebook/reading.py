"""read_table: a file's structure, and what a teacher knows if the file is a gradebook."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcalab.gradebook import headings
from pcalab.gradebook.columns import not_marks
from pcalab.language import say
from pcalab.tables import Finding, Stop, Table, WayOn, ask_about_codes, reading
from pcalab.tables.findings import against_column, question
from pcalab.tables.rows import Rows
from pcalab.tables.table import Choices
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
    """Read a CSV, TSV, xlsx, xls or ods file, by its path or as bytes. Print the result to see what was left out.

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
    body = reading.find_body(path, choices)
    source = None if isinstance(path, bytes) else Path(path).expanduser().resolve()
    if choices.gradebook or (choices.gradebook is None and _is_a_gradebook(body.cells)):
        _refuse_other_forms(body, choices)
        return reading.choose(body, choices, School(), source)
    table = reading.choose(body, choices, reading.Knowledge(), source)
    ask_about_codes(table.data)  # assign_classes asks about a gradebook's, with its other doubtful marks
    return table


def _is_a_gradebook(cells: pd.DataFrame) -> bool:
    """The labels speak of students, or a good share of the headings or labels name school subjects."""
    names, labels = list(cells.columns[:200]), list(cells.iloc[:20, 0])
    if any(
        headings.STUDENT.search(plain(text)) for text in [*names[:4], *cells.iloc[1:2, :2].to_numpy().flat]
    ):
        return True
    return any(
        np.mean([*map(headings.names_a_subject, texts or [""])]) >= share
        for texts, share in ((names, 0.2), (labels, 0.8))
    )


def _refuse_other_forms(body: reading.Body, choices: Choices) -> None:
    cells, numeric = body.cells, body.values.notna().mean() > 0.5
    texts = list(cells.columns[~numeric][:12])
    for name in filter(NAME.fullmatch, map(plain, cells.columns[numeric])):
        if any(headings.names_a_subject(text) and cells[text].is_unique for text in texts):
            raise ValueError(say("The headings do not match the columns: '{name}' holds numbers.", name=name))
    for course in texts:
        if cells[course].iloc[:100].map(headings.names_a_subject).mean() > 0.5:
            if cells[course].is_unique and choices.transpose is None:
                turn = WayOn(say("Transpose the table"), "transpose", True)
                stay = WayOn(say("Read it as it is"), "transpose", False)
                raise Stop(question("transpose", say("The subjects run down the side."), turn, stay))
        elif plain(course) not in ("course", "subject", "科目", "课程"):
            continue
        for student in cells.columns[:12].drop(course):
            is_label = student in texts or headings.role(student) == "id"
            if (
                is_label
                and cells[student].nunique() <= 0.75 * len(cells)
                and cells.duplicated([student, course]).mean() < 0.1
            ):
                raise reading.long_form(student, course)


class School(reading.Knowledge):
    def heads_ids(self, heading: str) -> bool | None:
        role = None if plain(heading) == "number" else headings.role(heading)
        return role == "id" if role or headings.names_a_subject(heading) else None

    def is_summary(self, label: str) -> bool:
        return bool(headings.SUMMARY.fullmatch(plain(label)))

    def doubtful_rows(self, rows: Rows, kept: pd.Index) -> Iterable[tuple[int, str]]:
        if rows.ids.name is None or rows.has_id.any():
            return ()
        subjects = [name for name in rows.numbers if not headings.role(name)]
        return unlikely_students(rows.numbers.loc[kept, subjects].dropna(), rows.ids.index)

    def not_measurements(self, numbers: pd.DataFrame) -> Iterable[Finding]:
        same = numbers.columns[numbers.min() == numbers.max()]
        constant = [against_column(name, "constant", say("all its numbers are the same")) for name in same]
        return constant + not_marks(numbers)


def unlikely_students(marks: pd.DataFrame, filled: pd.Index) -> Iterator[tuple[int, str]]:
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
        signs = [
            (row - rest.mean()).between(-0.99, 0.5),
            (row - rest.median()).abs() <= 0.5,
            (row == rest.max()) | ((row > rest.max()) & (row % 10 == 0)),
            row == rest.min(),
        ]
        if wide and place in (0, len(marks) - 1):
            signs += [(row == row.iloc[0]) & (row > 0), (row.diff().iloc[1:] == 1) & (row.iloc[0] < 9)]
        if any(sign.all() for sign in signs):
            yield marks.index[place], say("it holds a count, or the middle, highest or lowest marks")
