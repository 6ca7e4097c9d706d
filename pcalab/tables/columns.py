"""Which columns are not measurements. A column of numbers is one, unless the evidence against it is hard."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
import pandas as pd

from pcalab.arrays import Array
from pcalab.language import say
from pcalab.tables import words
from pcalab.tables.findings import Finding, against_column, some

ROWS_COMPARED = 200
WIDEST_SEARCHED = 200


def hold_numbers(cells: pd.DataFrame, values: pd.DataFrame) -> np.ndarray:
    """One word many times, such as "NA", does not make a column text."""
    text, gaps = cells.to_numpy(), values.isna().to_numpy()
    holds = ~gaps.any(axis=0)
    for place in np.flatnonzero(~holds):
        holds[place] = (~gaps[:, place]).sum() > len(set(text[gaps[:, place], place]) - {""})
    return holds


def labels(
    cells: pd.DataFrame, values: pd.DataFrame, heads_ids: Callable[[str], bool | None]
) -> Iterator[Finding]:
    """The columns of ids, names and other text. In a wide table, labels stand near the start."""
    text, X, numeric = cells.to_numpy(), values.to_numpy(), hold_numbers(cells, values)
    for place in np.flatnonzero(~numeric | (np.arange(len(numeric)) < WIDEST_SEARCHED)):
        name, filled, x = cells.columns[place], text[text[:, place] != "", place], X[:, place]
        says_id = words.heads_ids(name) or heads_ids(name)
        if not filled.size:
            yield against_column(name, "empty", say("it is empty, or its formulas were never calculated"))
        elif says_id:
            yield against_column(name, "id", say("its heading says it is an id"))
        elif words.NAME.fullmatch(words.plain(name)):
            yield against_column(name, "name", say("its heading says it is a name"))
        elif not numeric[place]:
            example = next(cell for cell in text[np.isnan(x), place][::-1] if cell)[:30]
            yield against_column(name, "text", say("it holds text, such as '{example}'", example=example))
        elif says_id is None and are_ids(x[~np.isnan(x)], filled, name if place == 0 else ""):
            yield against_column(name, "id", say("its values look like ids or row numbers"))


def are_ids(x: Array, text: Sequence[str] | np.ndarray = (), first_heading: str = "") -> bool:
    """Whole numbers that seldom repeat, and are padded, consecutive, or look the part in column one."""
    distinct = np.unique(x)
    if (x % 1).any() or x.min() < 0 or len(distinct) < 0.8 * len(x):
        return False
    is_padded = any(re.fullmatch(r"0\d{2,}", cell) for cell in text[:100])
    is_long = x.min() >= 1e5 and len(f"{x.min():.0f}") == len(f"{x.max():.0f}") and (x % 10).any()
    is_an_index = first_heading == "column 1" and x.min() < len(x) / 4
    # "Sample number" heads ids in any order, but "seed number" only if they rise.
    is_headed = words.heads_labels(
        first_heading if (np.diff(x) > 0).all() else first_heading.partition(" ")[0]
    )
    if is_padded or is_headed or is_an_index or (first_heading and is_long):
        return True
    if len(x) < 15:  # a few measurements can be consecutive by chance, but hardly in order or from 1
        return len(x) > 3 and bool((np.diff(x) == 1).all() or (np.sort(x) == np.arange(len(x)) + 1).all())
    return bool((np.diff(distinct) == 1).mean() >= 0.75)


def best_id(cells: pd.DataFrame, findings: list[Finding]) -> Hashable:
    """The column that best tells the rows apart: an id before a name, and a long id before a row number."""
    merits = {}
    for finding in findings[:WIDEST_SEARCHED]:
        column = cells[finding.column]
        distinct = column.nunique() > 0.6 * len(column)
        if finding.kind == "id" or (distinct and finding.kind != "empty"):
            counts_rows = list(column.iloc[:3]) in (["1", "2", "3"], ["0", "1", "2"])
            coded = finding.kind == "id" and words.has_digit(column.iloc[len(column) // 2])
            merits[finding.column] = (
                distinct,
                coded,
                -["id", "name", "text"].index(finding.kind),
                not counts_rows,
            )
    return max(merits, key=merits.__getitem__, default=None)


def not_measurements(numbers: pd.DataFrame) -> Iterator[Finding]:
    """Columns that do not vary, calendar years, and exact totals."""
    low, high = numbers.min(), numbers.max()
    for name in numbers.columns[low == high]:
        yield against_column(name, "constant", say("all its numbers are the same"))
    for name in numbers.columns[(low > 1500) & (low < high) & (high < 2200)]:
        if re.search(r"\b(year|jahr|annee|ano)\b|年", words.plain(name)) and not (numbers[name] % 1).any():
            yield against_column(name, "date", say("its heading and values say it is a year"))
    varied = sample(numbers.loc[:, low < high])
    for name in varied.columns[::-1] if varied.shape[1] <= WIDEST_SEARCHED else ():
        if parts := parts_of(varied, name, np.nansum):
            varied = varied.drop(columns=[name])
            yield against_column(name, "total", say("its values are the total of {parts}", parts=some(parts)))


def sample(numbers: pd.DataFrame) -> pd.DataFrame:
    return numbers.iloc[:: len(numbers) // ROWS_COMPARED + 1].copy()


def parts_of(numbers: pd.DataFrame, name: Hashable, statistic: Callable) -> list[Hashable]:
    """The neighbours whose np.nansum or np.nanmean the column holds, in four rows out of five at least."""
    X, place = numbers.to_numpy(), list(numbers.columns).index(name)
    X = X[np.nan_to_num(X[:, place]) != 0]
    y = X[:, place]
    if len(y) < max(3, len(numbers) / 2):
        return []
    for side in np.arange(place)[::-1], np.arange(place + 1, X.shape[1]):
        worked_out = np.nancumsum(X[:, side], axis=1)
        if statistic is np.nanmean:
            worked_out /= np.cumsum(~np.isnan(X[:, side]), axis=1).clip(1)
        agrees = (np.abs(worked_out - y[:, None]) <= rounding(y)).mean(axis=0) >= 0.8
        if agrees[1:].any() and not agrees[0]:
            return list(numbers.columns[np.sort(side[: agrees.argmax() + 1])])
    return []


def rounding(y: Array) -> float:
    """How far these numbers may be from what they were before they were rounded."""
    step = next((10.0**-digits for digits in range(6) if np.abs(y - y.round(digits)).max() < 1e-9), 1e-6)
    return min(0.51 * step, 0.2 * y.std())
