"""Numbers as people write them: 12.5, 12,5, 1 250, 85%, 85分, 85*, 85 (A), ８５."""

import math
import re
import unicodedata

import pandas as pd

from pcalab.tables.files import Cell, Rows


def _spelling(point: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d{{1,2}})?")


SPELLINGS = {".": _spelling(".", ", '’"), ",": _spelling(",", ". '’")}
DECORATION = re.compile(r"^['$£€¥]\s*|^=\"|\"$|\s*([%分点점€]|pts|marks|\*+|\([A-G][-+*]?\)| [A-G][-+*]?)$")


def readings(cell: Cell) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    if not isinstance(cell, str):
        return dict.fromkeys(SPELLINGS, cell)
    text = DECORATION.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-"))
    return {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        for mark, spelling in SPELLINGS.items()
        if spelling.fullmatch(text)
    }


def values_of_cells(rows: Rows, separator: str, decimal: str | None) -> dict[Cell, float]:
    """The value of every cell that is a number. The other cells settle how to read one such as 1,250."""
    if decimal not in (None, *SPELLINGS):
        raise ValueError(f"decimal is {decimal!r}. Choose '.' or ','.")
    found = {
        cell: read for cell in {cell for row in rows.values() for cell in row} if (read := readings(cell))
    }
    marks_seen = {mark for read in found.values() if len(read) == 1 for mark in read}
    unclear = {cell for cell, read in found.items() if len(set(read.values())) > 1}
    if decimal is None and len(marks_seen) == 1:
        (decimal,) = marks_seen
    if decimal is None and (
        separator == ";" or "," in marks_seen or any("," in str(cell) for cell in unclear)
    ):
        for number, row in rows.items():
            for cell in unclear.intersection(row):
                raise UnclearDecimal(
                    f"Row {number} holds {cell}, which may mean "
                    f"{found[cell]['.']:g} or {found[cell][',']:g}. "
                    "Say which is the decimal mark: decimal='.' or decimal=','."
                )
    values = {cell: read.get(decimal or ".", next(iter(read.values()))) for cell, read in found.items()}
    return {cell: value for cell, value in values.items() if math.isfinite(value)}


def with_fractions(numbers: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Read 12/20 as 12, in a column whose fractions are all out of the same number."""
    for name in numbers.columns[numbers.isna().mean() > 0.5]:
        parts = cells[name].str.extract(r"^(\d+(?:[.,]\d\d?)?) ?/ ?(\d+)$")
        if parts[1].nunique() == 1:
            numbers[name] = numbers[name].fillna(parts[0].str.replace(",", ".").astype(float))
    return numbers


class UnclearDecimal(ValueError):
    """Only the reader knows whether 1,250 is more than a thousand."""
