"""Which columns of a DataFrame are measurements, and whether to standardise them."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from pcalab.arrays import Array
from pcalab.language import say
from pcalab.tables import ask_about_codes

UNLIKE = 3  # a column with a third of another's spread has a ninth of its say


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, str | bytes) or hasattr(data, "__fspath__"):
        raise TypeError("analyse takes a table, not a file. Write analyse(read_table(path)).")
    frame = pd.DataFrame(data, copy=True)
    frame.attrs = getattr(data, "attrs", {})
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(say("Two columns are called '{name}'. Rename one of them.", name=name))
    return frame


def measurements(
    frame: pd.DataFrame, groups: Any, missing: list[float] | None
) -> tuple[pd.DataFrame, dict[Hashable, str]]:
    """The columns of numbers as floats, and why each other column is left out."""
    numeric = {dtype: types.is_any_real_numeric_dtype(dtype) for dtype in set(frame.dtypes)}
    others = [name for name, dtype in frame.dtypes.items() if not numeric[dtype]]
    left_out = {groups: say("it gives the groups")} if names_a_column(groups, frame) else {}
    left_out |= {
        name: say("it does not hold measurements")
        for name in others
        if name not in left_out and not _holds_numbers(frame[name])
    }
    used = frame.loc[:, ~frame.columns.isin(list(left_out))]
    X = used.to_numpy(float, na_value=np.nan)
    for row, column in np.argwhere(np.isinf(X))[:1]:
        cell = {"row": used.index[row], "column": used.columns[column]}
        raise ValueError(say("Row '{row}' is infinite in '{column}'. Correct the cell, or empty it.", **cell))
    if missing is not None:
        X = np.where(np.isin(X, missing), np.nan, X)
    empty = np.isnan(X).all(axis=0)
    left_out |= dict.fromkeys(used.columns[empty], say("it is empty"))
    numbers = pd.DataFrame(X[:, ~empty], used.index, used.columns[~empty], copy=False)
    if missing is None and numbers.size:
        numbers.attrs = frame.attrs  # where read_table keeps the cells' addresses
        ask_about_codes(numbers)
    return numbers, left_out


def names_a_column(groups: Any, frame: pd.DataFrame) -> bool:
    return isinstance(groups, Hashable) and groups in frame.columns


def _holds_numbers(column: pd.Series) -> bool:
    """Whether a column of text or objects is numbers after all. A few words among numbers are refused."""
    cells = column.dropna()
    if not types.is_string_dtype(column.dtype) or types.infer_dtype(cells) == "boolean":
        return False
    words = cells[pd.to_numeric(cells, errors="coerce").isna().to_numpy()]
    if 0 < len(words) < len(cells) / 2:
        message = say(
            "The column '{column}' holds numbers, but row '{row}' has '{text}'. Correct the cell, "
            "leave the column out, or read the file with read_table.",
            column=column.name,
            row=words.index[0],
            text=words.iloc[0],
        )
        raise ValueError(message)
    return words.empty


def is_a_series(headings: pd.Index) -> bool:
    """Whether the headings are a long run of wavelengths or times, and not just column numbers."""
    found = [
        re.fullmatch(r"X?(\d+(?:[.,]\d+)?)(?: ?(?:[nµμ]m|cm-1|cm⁻¹|ppm))?", str(name)) for name in headings
    ]
    steps = np.diff(at := [float(number[1].replace(",", ".")) for number in found if number])
    numbered = (steps == 1).all() and at[:1] in ([0], [1])
    return len(at) == len(headings) >= 20 and not numbered and bool((steps > 0).all() or (steps < 0).all())


def choose_scale(X: Array) -> bool:
    """Lesson 06's rule. Units cannot be seen, so unlike spreads stand for them.

    A nearly blank pixel is no sign of another unit, and nor are a few quiet columns among many.
    """
    spread = X.std(axis=0)
    varies = np.ptp(X, axis=0) > 0
    busy = varies & (np.mean(X.min() == X, axis=0) < 0.5)
    narrow = np.quantile(spread[busy if busy.sum() > 1 else varies], 0.1, method="lower")
    return bool(spread.max() > UNLIKE * narrow)
