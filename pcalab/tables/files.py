"""From the bytes of a CSV, TSV or xlsx file to rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import openpyxl

Cell = str | float
Rows = dict[int, list[Cell]]  # by the row number that a spreadsheet shows; empty rows are not kept

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
SPREADSHEET_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"),
]
HAS_CONTENT = re.compile(r"[^\W_]")  # a row of dashes is as good as empty
SAVE_AGAIN = "Open it in a spreadsheet and save it as xlsx or as CSV UTF-8."


def load(source: str | Path | bytes) -> bytes:
    if not isinstance(source, bytes):
        path = Path(source).expanduser()
        try:
            if not path.is_file():
                raise ValueError(f"There is no file at '{path}'. Check the name and the folder.")
            with path.open("rb") as file:
                source = file.read(min(path.stat().st_size, MAX_BYTES) + 1)
        except OSError as error:
            raise ValueError(f"'{path}' cannot be opened: {error.strerror}. Try a copy of it.") from error
    if len(source) > MAX_BYTES:
        raise _too_large(f"{MAX_BYTES // 10**6} MB")
    if not source.strip():
        raise ValueError("The file is empty. Choose the file that holds the table.")
    if source.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"This is an old xls workbook, or one with a password. {SAVE_AGAIN}")
    return source


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def text_rows(content: bytes) -> tuple[Rows, str]:
    """The rows of a text file, and the separator between their cells."""
    encoding = chardet.detect(content, include_encodings=SPREADSHEET_ENCODINGS, max_bytes=len(content))[
        "encoding"
    ]
    try:
        text = content.decode(encoding) if encoding else "\0"
    except UnicodeDecodeError as error:
        raise ValueError(f"The text is damaged or cut short at byte {error.start}. {SAVE_AGAIN}") from error
    if "\0" in text:
        raise ValueError(f"This is a binary file, not a CSV, TSV or xlsx table. {SAVE_AGAIN}")

    # The comma comes late because it also stands inside numbers.
    separator = next((mark for mark in "\t;|,， " if _splits_most_rows(text, mark)), ",")
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=False
    )
    try:
        rows = _within_limits(reader)
    except csv.Error as error:
        raise ValueError(
            f"Line {reader.line_num} has an unclosed quote or an endless cell. {SAVE_AGAIN}"
        ) from error
    for number, row in rows.items():
        if any("\n" in str(cell) and str(cell).count(separator) >= max(1, len(row) - 1) for cell in row):
            raise ValueError(
                f"Row {number} opens a quote that swallows the rows below it. Close or remove it."
            )
    last = [len(row) for row in list(rows.values())[-3:]]
    if len(last) == 3 and last[2] < last[1] == last[0] and text[-1] not in "\r\n":
        raise ValueError(
            f"The file stops in the middle of row {max(rows)}: it seems cut short. Export it again."
        )
    return rows, separator


def _splits_most_rows(text: str, separator: str) -> bool:
    lines = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
    split = [len(row) > 1 for row in islice(lines, 200) if row]
    return sum(split) > len(split) / 2


def workbook_rows(content: bytes) -> dict[str, Rows]:
    """The rows of every visible sheet. A formula gives the value last saved with it."""
    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            > MAX_UNPACKED_BYTES
        ):
            raise _too_large(f"{MAX_UNPACKED_BYTES // 10**6} MB once unpacked")
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _rectangle(_within_limits(_sheet_cells(sheet))) for sheet in sheets}
    except TooLarge:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in zipfile, the XML parser or openpyxl
        raise ValueError(
            f"The file is damaged, cut short, or a zip file but not xlsx. {SAVE_AGAIN}"
        ) from error


def _sheet_cells(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # some programs state the wrong size, which would lose rows
    for row in sheet.iter_rows():
        cells = [_as_shown(cell) for cell in row]
        while cells and cells[-1] == "":
            cells.pop()
        yield cells


def _as_shown(cell: Any) -> Cell:
    if type(cell.value) is int and set(cell.number_format) == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))
    if type(cell.value) is float:
        return cell.value
    return "" if cell.value is None else str(cell.value).removesuffix(" 00:00:00")


def _rectangle(rows: Rows) -> Rows:
    width = max(map(len, rows.values()), default=0)
    return {number: row + [""] * (width - len(row)) for number, row in rows.items()}


def _within_limits(lines: Iterable[Iterable[Cell]]) -> Rows:
    rows: Rows = {}
    width = 1
    for number, line in enumerate(lines, start=1):
        row = [cell.strip().strip("\ufeff\u200b") if isinstance(cell, str) else cell for cell in line]
        if any(HAS_CONTENT.search(str(cell)) for cell in row):
            rows[number] = row
            width = max(width, len(row))
        if width > MAX_COLUMNS or max(number, len(rows) * width) > MAX_CELLS:
            raise _too_large(f"{MAX_COLUMNS:,} columns" if width > MAX_COLUMNS else f"{MAX_CELLS:,} cells")
    return rows


class TooLarge(ValueError):
    """The file is beyond one of the stated limits."""


def _too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"The file is too large: the limit is {limit}. Save only the rows and columns that you need."
    )
