"""Tables as files that a spreadsheet opens with every name and id as it was typed."""

import csv
import io
import re
from collections.abc import Mapping
from math import isfinite
from numbers import Real
from pathlib import Path

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from pcalab.files import write_whole
from pcalab.language import say
from pcalab.tables.table import Table

# Text that a spreadsheet would take for a formula, a date or a number to be shortened.
MISREAD_IN_CSV = re.compile(r"[=+\-@＝＋－＠].*|0\d+|\d{12,}|\d+([-/:eE]\d+)+", re.DOTALL)
WIDEST_SHEET = 16_384


def _rows(frame: pd.DataFrame, index: bool) -> list[list]:
    """Headings, then rows. Each cell is text, a finite number, or "" for a gap."""
    if index:
        names = ["" if name is None else name for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    headings = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame]
    rows = [headings, *frame.astype(object).to_numpy(na_value="").tolist()]
    return [
        [cell if isinstance(cell, Real) and isfinite(cell) else str(cell) for cell in row] for row in rows
    ]


def as_xlsx(sheets: Mapping[str, pd.DataFrame], *, index: bool = True) -> bytes:
    """A sheet for each table. One that is too wide for a spreadsheet is turned on its side."""
    book = Workbook(write_only=True)

    def as_text(value: str) -> Cell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # openpyxl would store "=1+1" as a formula
        return cell

    for title, frame in sheets.items():
        rows = _rows(frame, index)
        if len(rows[0]) > WIDEST_SHEET:
            rows = list(map(list, zip(*rows, strict=True)))
        sheet = book.create_sheet(title)
        sheet.freeze_panes, sheet.auto_filter.ref = "A2", f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
        for number, column in enumerate(zip(*rows[:200], strict=True), start=1):
            longest = max(len(value.encode()) if isinstance(value, str) else 7 for value in column)
            sheet.column_dimensions[get_column_letter(number)].width = min(60, longest + 4)
        headings, bold = [as_text(str(name)) for name in rows[0]], Font(bold=True)
        for heading in headings:
            heading.font = bold
        sheet.append(headings)
        for row in rows[1:]:
            sheet.append([(as_text(c) if c else None) if isinstance(c, str) else c for c in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_csv(frame: pd.DataFrame, *, index: bool = True, semicolons: bool = False) -> bytes:
    """Semicolons come with decimal commas, as Excel expects where it writes them."""

    def spell(value: str | float) -> str:
        if isinstance(value, str):
            return f"\t{value}" if MISREAD_IN_CSV.fullmatch(value) else value  # the unseen tab keeps it text
        return f"{value:z.15g}".replace(".", "," if semicolons else ".")

    file = io.StringIO()
    writer = csv.writer(file, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_ALL)
    writer.writerows(map(spell, row) for row in _rows(frame, index))
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a local code page


def save(path: str | Path, content: bytes, *, overwrite: bool = False, source: Path | None = None) -> Path:
    """Write a file whole. `source`, the file that the data came from, is never replaced."""
    path = Path(path).expanduser()
    try:
        if source and source.exists() and path.exists() and path.samefile(source):
            raise ValueError(
                say("'{path}' is the file that the data came from. Choose another name.", path=path)
            )
        write_whole({path: content}, overwrite=overwrite)
    except FileExistsError:
        raise ValueError(
            say("'{path}' exists already. Rename it, or pass overwrite=True.", path=path)
        ) from None
    except OSError as error:
        raise ValueError(say("'{path}' cannot be written: {why}.", path=path, why=error.strerror)) from error
    return path


def class_lists(table: Table, classes: pd.DataFrame) -> pd.DataFrame:
    """The result beside every column of the file, in order of rank. The notes record any changes."""
    if not classes.index.equals(table.data.index):
        raise ValueError(
            "These classes are not this table's rows. Pass the result of assign_classes unchanged."
        )
    result = classes.reset_index(drop=True).round({"score": 4})
    for change in table.changes.itertuples():
        rows = classes.index == change.id
        result.loc[rows, "note"] = [
            f"{note}; {change.change}".removeprefix("; ") for note in result.note[rows]
        ]
    own = table.cells.reset_index(drop=True)
    for name in table.numbers.columns.drop([table.data.index.name], errors="ignore"):
        numbers = table.numbers[name].reset_index(drop=True)
        own[name] = own[name].where(numbers.isna() | own[name].str.fullmatch(r"0\d+|\d{12,}"), numbers)
    own = own.rename(columns=lambda name: f"{name} (in the file)" if name.casefold() in result else name)
    lists = pd.concat([result[["class", "rank"]], own, result[["score", "note"]]], axis=1)
    return lists.sort_values("rank", kind="stable")


def class_lists_as_bytes(table: Table, classes: pd.DataFrame, suffix: str) -> bytes:
    lists = class_lists(table, classes)
    if suffix == ".xlsx":
        left_out = pd.DataFrame([(f.row, f.why) for f in table.possible_samples], columns=["row", "why"])
        return as_xlsx(
            {"Classes": lists} | ({"Rows left out": left_out} if len(left_out) else {}), index=False
        )
    if suffix == ".csv":
        return as_csv(lists, index=False, semicolons=table.separator == ";")
    raise ValueError(say("Class lists cannot be written as '{suffix}'. Use .xlsx or .csv.", suffix=suffix))


def export(table: Table, classes: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> Path:
    """Write the class lists to an xlsx or CSV file. The file that the table came from is never replaced."""
    content = class_lists_as_bytes(table, classes, Path(path).suffix.lower())
    return save(path, content, overwrite=overwrite, source=table.path)
