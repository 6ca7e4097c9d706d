"""Class lists as files that a spreadsheet opens with every name and id as it was typed."""

import csv
import io
import re
from pathlib import Path

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font

from pcalab.tables.reading import Table

# Text that a spreadsheet would take for a formula, a date or a number to be shortened.
MISREAD_IN_CSV = re.compile(r"[=+\-@＝＋－＠].*|0\d+|\d{12,}|\d+([-/:eE]\d+)+", re.DOTALL)


def class_lists(table: Table, classes: pd.DataFrame) -> pd.DataFrame:
    """The result beside every column of the file, strongest student first and unplaced students last."""
    if not classes.index.equals(table.data.index):
        raise ValueError(
            "These classes are not this table's rows. Pass the result of assign_classes unchanged."
        )
    result = classes.reset_index(drop=True).round({"score": 4})
    own = table.cells.reset_index(drop=True)
    for name in table.numbers:
        if name != table.data.index.name:
            numbers = table.numbers[name].reset_index(drop=True)
            own[name] = own[name].where(numbers.isna() | own[name].str.fullmatch(r"0\d+|\d{12,}"), numbers)
    own = own.rename(
        columns=lambda name: f"{name} (in the file)" if name.casefold() in result.columns else name
    )
    lists = pd.concat([result[["class", "rank"]], own, result[["score", "note"]]], axis=1)
    return lists.sort_values("rank", kind="stable")


def as_bytes(table: Table, classes: pd.DataFrame, suffix: str) -> bytes:
    lists = class_lists(table, classes).astype(object)
    rows = [list(lists.columns), *lists.where(lists.notna(), "").to_numpy().tolist()]
    if suffix == ".xlsx":
        return _as_xlsx(rows)
    if suffix == ".csv":
        return _as_csv(rows, semicolons=table.separator == ";")
    raise ValueError(f"Class lists cannot be written as '{suffix}'. End the name with .xlsx or .csv.")


def export(table: Table, classes: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> Path:
    """Write the class lists to an xlsx or CSV file. The file that the table came from is never replaced."""
    path = Path(path).expanduser()
    content = as_bytes(table, classes, path.suffix.lower())
    if table.path and table.path.exists() and path.exists() and path.samefile(table.path):
        raise ValueError(f"'{path}' is the file that the marks came from. Choose another name.")
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except FileExistsError:
        raise ValueError(f"'{path}' exists already. Choose another name, or pass overwrite=True.") from None
    except OSError as error:
        raise ValueError(f"'{path}' cannot be written: {error.strerror}. Choose another place.") from error
    return path


def _as_xlsx(rows: list[list]) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Classes", "A2"
    for number, row in enumerate(rows, start=1):
        for place, value in enumerate(row, start=1):
            if not isinstance(value, str):
                sheet.cell(number, place, value)
            elif value:
                # openpyxl would store "=1+1" as a formula.
                sheet.cell(number, place, ILLEGAL_CHARACTERS_RE.sub(" ", value)).data_type = "s"
    for heading, column in zip(sheet[1], zip(*rows, strict=True), strict=True):
        heading.font = Font(bold=True)
        longest = max(len(str(value).encode()) for value in column)
        sheet.column_dimensions[heading.column_letter].width = min(60, longest + 4)
    sheet.auto_filter.ref = sheet.dimensions
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _as_csv(rows: list[list], semicolons: bool) -> bytes:
    """A table that came with semicolons goes back with them: that is what its owner's Excel expects."""

    def spell(value: str | float) -> str:
        if isinstance(value, str):
            return f"\t{value}" if MISREAD_IN_CSV.fullmatch(value) else value  # the unseen tab keeps it text
        return f"{value + 0:.15g}".replace(".", "," if semicolons else ".")

    file = io.StringIO()
    writer = csv.writer(file, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_ALL)
    writer.writerows([spell(value) for value in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a local code page
