"""A table as it was read, and the way back from each value to its cell in the file."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pcalab.language import say
from pcalab.tables.findings import Cell, Finding, some


def listed(choice: object) -> list:
    """A keyword's value as a list, even if one thing was given bare."""
    return list(choice) if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]


@dataclass
class Choices:
    """The keywords of read_table."""

    sheet: str | None = None
    columns: Collection[str] | None = None
    decimal: str | None = None
    encoding: str | None = None
    gradebook: bool | None = None
    transpose: bool | None = None
    header: Collection[int] | None = None
    id_column: str | None = None
    keep_columns: Collection[str] = ()
    skip_columns: Collection[str] = ()
    keep_rows: Collection[int | str] = ()
    skip_rows: Collection[int | str] = ()
    missing: list[float] | None = None
    corrections: Mapping[Hashable, float | str | None] = field(default_factory=dict)
    set_aside: Collection[Hashable] = ()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and name.endswith(("columns", "rows", "header", "missing", "set_aside")):
                setattr(self, name, listed(value))


@dataclass(frozen=True, eq=False)
class File:
    path: Path | None
    sheet: str | None
    sheets: list[str]  # all that hold a table
    separator: str
    encoding: str | None  # None for a workbook


@dataclass
class Body:
    """All the visible cells below the headings, by row number and column name, before any is judged."""

    file: File
    cells: pd.DataFrame
    values: pd.DataFrame
    column_numbers: dict[Hashable, int]
    row_lengths: dict[int, int]
    hidden_rows: set[int]
    findings: list[Finding]


@dataclass(frozen=True, eq=False, repr=False)
class Table(File):
    data: pd.DataFrame  # the measurements: a row for each sample, indexed by its id, NaN where one is missing
    numbers: pd.DataFrame  # every column of numbers, used or not
    cells: pd.DataFrame  # every column, as text
    findings: tuple[Finding, ...]
    rows: list[int]  # each row's number in the file
    names: list[str]  # each row's name, or ""
    choices: Choices
    body: Body
    gradebook: bool = False

    def having(self, *findings: Finding) -> "Table":
        """With these findings too: first the columns left out, then the rows, then the rest."""

        def order(finding: Finding) -> tuple[float, float]:
            return self.body.column_numbers.get(finding.column, np.inf), finding.row or np.inf

        return replace(self, findings=tuple(sorted((*self.findings, *findings), key=order)))

    @property
    def left_out(self) -> dict[Hashable, str]:
        return {finding.column: finding.why for finding in self.findings if finding.column is not None}

    @property
    def rows_left_out(self) -> dict[int, str]:
        return {finding.row: finding.why for finding in self.findings if finding.row is not None}

    @property
    def possible_samples(self) -> list[Finding]:
        """Rows that were left out only for lacking an id or being hidden: each may be a sample."""
        return [finding for finding in self.findings if finding.row and finding.kind in ("stray", "hidden")]

    @property
    def labels(self) -> pd.DataFrame:
        """The columns that are not used, to colour a chart by."""
        text = self.cells.drop(columns=self.numbers.columns)
        labels = pd.concat([text.mask(text.isin(["", "NA"])), self.numbers], axis=1)
        return labels[self.cells.columns.drop(self.data.columns)]

    @property
    def changes(self) -> pd.DataFrame:
        changed = [(f.cells[0], f.why) for f in self.findings if f.kind in ("corrected", "aside")]
        rows = [(cell.sample, cell.name, cell.address, why) for cell, why in changed]
        return pd.DataFrame(rows, columns=["id", "name", "cell", "change"], dtype=object)

    def cell(self, place: int, column: Hashable) -> Cell:
        sample = self.cells.index[place : place + 1].tolist()[0]
        address = self.address(place, column)
        key = (sample, column) if isinstance(self.cells.index.get_loc(sample), int) else address
        text = self.cells.iat[place, self.cells.columns.get_loc(column)]
        return Cell(sample, column, text, address, self.names[place], key)

    def address(self, place: int, column: Hashable) -> str:
        row, number, letters = self.rows[place], self.body.column_numbers[column], ""
        if self.choices.transpose:
            row, number = number, row
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{row}"

    def places(self, frame: pd.DataFrame) -> np.ndarray:
        """The place in this table of each row of `frame`, or -1 if its id does not tell."""
        if frame.index.equals(self.cells.index):
            return np.arange(len(frame))
        single = np.flatnonzero(~self.cells.index.duplicated(keep=False))
        return np.append(single, -1)[self.cells.index[single].get_indexer(frame.index)]

    def linked(self) -> "Table":
        """This table, with `data` that remembers where it came from."""
        data, origin = self.data.copy(deep=False), Origin(self.path.name if self.path else "")
        origin.table, data.attrs["file"] = self, origin
        return replace(self, data=data)

    @staticmethod
    def of(frame: pd.DataFrame) -> "Table | None":
        return getattr(frame.attrs.get("file"), "table", None)

    def __repr__(self) -> str:
        size = say("{n} rows of {columns}", n=len(self.data), columns=some(self.data.columns, 30))
        lines = list(map(str, self.findings[:50]))
        if self.findings[50:]:
            lines.append(say("and {n} more: see .findings", n=len(self.findings) - 50))
        return "\n".join([size, *lines])


class Origin(str):
    """A file's name that carries its Table. pandas copies `attrs` at every step, and saves them as JSON."""

    table: Table

    def __deepcopy__(self, memo: dict) -> "Origin":
        return self


def cells_of(frame: pd.DataFrame, positions: Iterable) -> list[Cell]:
    """The cells at (row, column) positions, with name and address where the value is still the file's."""
    table, cells, X = Table.of(frame), [], frame.to_numpy()
    places = table.places(frame) if table else np.full(len(frame), -1)
    for row, column in positions:
        name, place, value = frame.columns[column], places[row], X[row, column]
        if table and place >= 0 and name in table.numbers and table.numbers[name].iloc[place] == value:
            cells.append(table.cell(place, name))
        else:
            cells.append(Cell(frame.index[row], name, f"{float(value):g}"))
    return cells
