"""Numbers as people write them: 12.5, 12,5, 1 250, 85%, 85*, ８５, 12/20, 11.6 p."""

import re
import unicodedata
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from pcalab.arrays import Array
from pcalab.language import say
from pcalab.tables.findings import Stop, WayOn, question


def _spelling(point: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE](?:[-+]\d)?\d\d?|[eE][-+]\d)?")


SPELLINGS = {".": _spelling(".", ", '’"), ",": _spelling(",", ". '’")}
AS_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
MANY_DECIMALS = re.compile(r"-?\d+\.\d{4,}")
DECORATION = re.compile(r"^['$£€¥]\s*|^=\"|\"$|\s*([%分点점€]|pts|\*+|\([A-G][-+*]?\)| [A-G][-+*]?)$")
SUFFIXED = re.compile(r"([-+]?[\d.,]*\d)( ?/ ?\d+| (?![A-Z][a-z]{2})[^\d\s]{1,5})")  # not 1 May, or 7 Blue


@dataclass
class Spelt:
    """A sheet's cells, three times over, in arrays of one shape."""

    text: np.ndarray
    values: Array  # NaN where the cell is not a number
    stems: Array  # the number in a cell that goes on with a unit or a flag

    def __getitem__(self, where: Any) -> "Spelt":
        return Spelt(self.text[where], self.values[where], self.stems[where])

    def transposed(self) -> "Spelt":
        return Spelt(self.text.T, self.values.T, self.stems.T)


def as_text(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def readings(cell: str | float) -> tuple[float, ...]:
    """The cell's value if the decimal mark is a point, and if it is a comma."""
    if not isinstance(cell, str):
        return cell, cell
    if MANY_DECIMALS.fullmatch(cell):  # most of the distinct cells of a large table
        return float(cell), nan
    if cell[:1].isalpha():
        return nan, nan
    text = DECORATION.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-"))
    return tuple(float(text.translate(AS_PYTHON[m])) if SPELLINGS[m].fullmatch(text) else nan for m in ".,")


def spell_out(grid: pd.DataFrame, separator: str, decimal: str | None) -> Spelt:
    if decimal not in (None, *SPELLINGS):
        raise ValueError(f"decimal is {decimal!r}. Choose '.' or ','.")
    places, distinct = pd.factorize(grid.to_numpy().ravel())
    places = places.reshape(grid.shape)
    text = np.array(list(map(as_text, distinct)), dtype=object)
    both = np.fromiter(map(readings, distinct), (float, 2), len(distinct))
    suffixed = np.zeros(len(distinct), bool)
    for place in np.flatnonzero(np.isnan(both).all(axis=1)):
        if found := SUFFIXED.fullmatch(text[place]):
            both[place], suffixed[place] = readings(found[1]), True
    both[np.isinf(both)] = nan

    if (decimal or _decimal_mark(grid, places, text, both, separator)) == ",":
        both = both[:, ::-1]
    values = np.where(np.isnan(both[:, 0]), both[:, 1], both[:, 0])
    return Spelt(
        text[places], np.where(suffixed, nan, values)[places], np.where(suffixed, values, nan)[places]
    )


def _decimal_mark(
    grid: pd.DataFrame, places: np.ndarray, text: np.ndarray, both: Array, separator: str
) -> str:
    """The other cells settle how to read one such as 1,250. If none does, the reader must."""
    point, comma = ~np.isnan(both.T)
    seen = [mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()]
    if len(seen) == 1:
        return seen[0]
    unclear = (point & comma & (both[:, 0] != both[:, 1]))[places]
    if separator != ";" and not seen:
        # A point is taken at its word, unless 1.562 stands in a column with 561.
        hundreds = ((both[:, 0] == both[:, 1]) & (np.abs(both[:, 0]) >= 100))[places]
        unclear &= (np.abs(both[:, 0]) > np.abs(both[:, 1]))[places] | hundreds[1:].any(axis=0)
    for row, column in np.argwhere(unclear)[:1]:
        cell, (a, b) = text[places[row, column]], both[places[row, column]]
        why = say(
            "Row {row} holds {cell}, which may mean {a:g} or {b:g}.", row=grid.index[row], cell=cell, a=a, b=b
        )
        as_point = WayOn(say("The decimal mark is a point"), "decimal", ".")
        raise Stop(question("decimal", why, as_point, WayOn(say("It is a comma"), "decimal", ",")))
    return "."


def with_suffixes(body: Spelt) -> tuple[Array, list[str]]:
    """The values, with those that carry one unit throughout a column, or a flag beside bare numbers."""
    values, flagged = body.values.copy(), []
    for column in np.flatnonzero(~np.isnan(body.stems).all(axis=0)):
        rows = np.flatnonzero(~np.isnan(body.stems[:, column]))
        suffixes = {SUFFIXED.sub(r"\2", cell).replace(" ", "") for cell in body.text[rows, column]}
        has_bare_numbers = not np.isnan(values[:, column]).all()
        if has_bare_numbers and not any("/" in suffix for suffix in suffixes):
            flagged += list(body.text[rows, column])
        elif len(suffixes) > 1 or (has_bare_numbers and len(rows) < len(values) / 2):
            continue
        values[rows, column] = body.stems[rows, column]
    return values, flagged
