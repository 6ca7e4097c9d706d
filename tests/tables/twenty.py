"""The twenty students, and ways to write them to a file."""

import io
from pathlib import Path

import openpyxl

from pcalab import assign_classes, datasets

GRADEBOOKS = Path(__file__).with_name("gradebooks")
MARKS = datasets.students()
USUAL = [4, 1, 1, 4, 5, 2, 1, 1, 2, 4, 5, 5, 3, 4, 3, 2, 2, 5, 3, 3]
CLEAN = MARKS.rename_axis("id").to_csv(lineterminator="\n")


def classes_of(marks, **keywords):
    return assign_classes(marks, 5, **keywords)["class"].dropna().tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rows_of(marks):
    return [["id", *marks.columns], *marks.reset_index().to_numpy().tolist()]
