"""From a file to a table of measurements, with a reason for every column and row that is left out."""

from collections.abc import Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import pandas as pd

from pcalab.marks import headings
from pcalab.marks.roles import AN_ID, not_marks
from pcalab.tables import files, layout, spelling


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    data: pd.DataFrame  # the measurements: a row for each sample, indexed by its id, NaN where one is missing
    left_out: dict[Hashable, str]  # column -> reason
    rows_left_out: dict[int, str]  # row number in the file -> reason
    numbers: pd.DataFrame  # every column of numbers, used or not
    cells: pd.DataFrame  # every column, as text
    separator: str
    path: Path | None

    def __repr__(self) -> str:
        lines = [f"{len(self.data)} rows of {', '.join(map(str, self.data.columns))}"]
        lines += [f"left out '{name}': {reason}" for name, reason in self.left_out.items()]
        lines += [f"left out row {number}: {reason}" for number, reason in self.rows_left_out.items()]
        return "\n".join(lines)


class SeveralSheets(ValueError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self.names = names

    def __str__(self) -> str:
        return (
            f"The sheets {self.names} each hold a table. Choose one with sheet={self.names[0]!r}, "
            "or copy their rows on to one sheet if they belong together."
        )


def read_table(
    path: str | Path | bytes,
    *,
    sheet: str | None = None,
    columns: Collection[str] | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a CSV, TSV or xlsx file, given by its path or as bytes. Print the result to see what was left out.

    sheet: needed when more than one sheet holds a table.
    columns: the measurements, in place of the automatic choice.
    decimal: "." or ",", needed when nothing in the file shows what 1,250 means.
    """
    content = files.load(path)
    rows, separator = (
        (_choose_sheet(content, sheet), ",") if files.is_workbook(content) else files.text_rows(content)
    )
    values = spelling.values_of_cells(rows, separator, decimal)
    names, body, rows_left_out = layout.split_headings(rows, values)

    padded = [row[: len(names)] + [""] * (len(names) - len(row)) for row in body.values()]
    grid = pd.DataFrame(padded, index=list(body), columns=names, dtype=object)
    cells = grid.map(layout.as_text).astype(object)
    numbers = spelling.with_fractions(grid.map(values.get).astype(float), cells)

    # Summary rows would hide a total or a rank, so the columns are judged again once those rows have gone.
    reasons = _reasons_against(cells, numbers)
    summaries = layout.rows_that_are_not_samples(
        cells, numbers.drop(columns=list(reasons)), _ids(cells, reasons)
    )
    if summaries:
        cells, numbers = cells.drop(list(summaries)), numbers.drop(list(summaries))
        reasons = _reasons_against(cells, numbers)
    _refuse_other_forms(cells, reasons)

    numbers = numbers[[name for name in names if _holds_numbers(cells[name], numbers[name])]]
    chosen = [name for name in names if name not in reasons] if columns is None else _named(columns, numbers)
    if not chosen:
        listed = " ".join(f"'{name}': {reason}." for name, reason in list(reasons.items())[:12])
        raise ValueError(
            f"No column holds measurements. {listed} Rename those that do, or give columns=[...]."
        )
    _refuse_slipped_rows(body, names, numbers, chosen)

    index = _as_index(_ids(cells, reasons))
    cells, numbers = cells.set_axis(index), numbers.set_axis(index)
    words = {name: cells[name][numbers[name].isna() & (cells[name] != "")].to_dict() for name in numbers}
    numbers.attrs["words"] = {name: said for name, said in words.items() if said}
    return Table(
        data=numbers[chosen],
        left_out={name: reasons.get(name, "it was not chosen") for name in names if name not in chosen},
        rows_left_out=dict(sorted({**rows_left_out, **summaries}.items())),
        numbers=numbers,
        cells=cells,
        separator=separator,
        path=None if isinstance(path, bytes) else Path(path).expanduser().resolve(),
    )


def _choose_sheet(content: bytes, sheet: str | None) -> files.Rows:
    sheets = files.workbook_rows(content)
    if sheet is not None:
        if sheet not in sheets:
            raise ValueError(f"There is no sheet {sheet!r}. Choose one of {list(sheets)}.")
        return sheets[sheet]
    with_tables = []
    for name, rows in sheets.items():
        top = dict(list(rows.items())[:100])
        with suppress(layout.NoTable):
            layout.find_numbers(top, spelling.values_of_cells(top, ",", "."))
            with_tables.append(name)
    if len(with_tables) > 1:
        raise SeveralSheets(with_tables)
    return sheets[with_tables[0]] if with_tables else {}


def _holds_numbers(cells: pd.Series, numbers: pd.Series) -> bool:
    """One word many times, such as "-" for a subject not taken, does not make a column text."""
    return numbers.count() > cells[numbers.isna() & (cells != "")].nunique()


def _reasons_against(cells: pd.DataFrame, numbers: pd.DataFrame) -> dict[Hashable, str]:
    reasons: dict[Hashable, str] = {}
    for name, column in cells.items():
        filled = column[column != ""]
        if headings.role(name):
            continue  # not_marks gives the reason
        if filled.empty:
            reasons[name] = "it is empty, or holds formulas that were never calculated"
        elif not _holds_numbers(column, numbers[name]):
            reasons[name] = f"it holds text, such as '{filled[numbers[name].isna()].iloc[0][:30]}'"
        elif numbers[name].nunique() == 1:
            reasons[name] = "all its numbers are the same"
        elif filled.iloc[:100].str.fullmatch(r"0\d{2,}").any() and filled.nunique() > 0.8 * len(filled):
            reasons[name] = AN_ID
    return not_marks(numbers.drop(columns=list(reasons))) | reasons


def _ids(cells: pd.DataFrame, reasons: dict[Hashable, str]) -> pd.Series:
    """The column that best tells the rows apart: an id before a name, and a long id before a row number."""
    kinds = ("is an id", AN_ID, "is a name", "holds text", "ids or ranks")
    merits = {}
    for name in cells:
        kind = next((place for place, words in enumerate(kinds) if words in reasons.get(name, "")), None)
        distinct = cells[name].nunique() / len(cells)
        if kind is not None and (distinct > 0.6 or kind == 0) and (kind < 4 or name == cells.columns[0]):
            counts_rows = list(cells[name].iloc[:3]) in (["1", "2", "3"], ["0", "1", "2"])
            merits[name] = (distinct <= 0.6, kind, counts_rows)
    return cells[min(merits, key=merits.__getitem__)] if merits else pd.Series("", cells.index, dtype=object)


def _as_index(ids: pd.Series) -> pd.Index:
    if ids.name is None:
        return pd.Index(ids.index, name="row in the file")
    if ids.str.fullmatch(r"(0|[1-9][0-9]{0,14})(\.0)?").all():
        return pd.Index(ids.astype(float).astype("int64"))
    return pd.Index([label or f"(no id, row {number})" for number, label in ids.items()], name=ids.name)


def _named(columns: Collection[str], numbers: pd.DataFrame) -> list[str]:
    wanted = [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
    for name in wanted:
        if name not in numbers:
            raise ValueError(f"No column of numbers is headed {name!r}. Choose from {list(numbers.columns)}.")
    return wanted


def _refuse_other_forms(cells: pd.DataFrame, reasons: dict[Hashable, str]) -> None:
    """Tables in which a row is not one sample."""
    wanted = "so that each student has one row and each subject one column"
    repeated = [name for name in cells if " (column " in name]
    if any(headings.role(name.split(" (column ")[0]) in ("an id", "a name") for name in repeated) and (
        len(repeated) >= (cells.shape[1] - 1) // 2
    ):
        raise ValueError(f"Two lists stand side by side. Move one below the other, {wanted}.")

    def lists_subjects(name: Hashable) -> bool:
        return cells[name].iloc[:100].map(headings.names_a_subject).mean() > 0.5

    named = [name for name in cells if headings.role(name) == "a name"]
    if any(cells[name].str.fullmatch(r"[\d.,]+").mean() > 0.8 for name in named):
        for name in filter(headings.names_a_subject, reasons):
            if "holds text" in reasons[name] and cells[name].nunique() > 0.8 * len(cells):
                raise ValueError(
                    f"The headings do not match the columns: '{named[0]}' holds numbers, and '{name}' holds "
                    "text. Put each heading above its own column."
                )

    first = cells.columns[0]
    if first in reasons and cells[first].is_unique and len(cells) < cells.shape[1] and lists_subjects(first):
        raise ValueError(f"The subjects run down the side. Transpose the table, {wanted}.")
    labels = [name for name in reasons if 1 < cells[name].nunique() <= 0.75 * len(cells)][:12]
    for course, student in permutations(labels, 2):
        is_course = headings.plain(course) in ("course", "subject", "科目", "课程") or lists_subjects(course)
        if (
            (is_course or cells.shape[1] - len(reasons) == 1)
            and (cells[course].nunique() <= cells[student].nunique() or is_course)
            and cells.duplicated([course, student]).mean() < 0.1
        ):
            raise ValueError(
                f"The table is in long form, with one row for each '{student}' and '{course}'. "
                f"Pivot it, in a spreadsheet or with pandas, {wanted}."
            )


def _refuse_slipped_rows(
    body: files.Rows, names: list[str], numbers: pd.DataFrame, chosen: list[str]
) -> None:
    """A lost separator slides a total into the place of a mark, and the row still looks complete."""
    always_filled = [name for name in numbers if numbers[name].notna().mean() > 0.8]
    needed = max(map(names.index, always_filled), default=0)
    for number in numbers.index[numbers[chosen].notna().all(axis=1)]:
        if len(body[number]) <= needed:
            raise ValueError(
                f"Row {number} has {len(body[number])} cells, but the table has {len(names)} columns. "
                "Put back the missing cell, empty if need be."
            )
