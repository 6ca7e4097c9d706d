"""Numbers such as −999 that may stand for a missing value."""

import numpy as np
import pandas as pd

from pcalab.language import say
from pcalab.tables.findings import Stop, WayOn, question, some
from pcalab.tables.table import Table, cells_of

NINES = [10**digits - last for digits in range(1, 10) for last in (1, 0.1, 0.01)]


def ask_about_codes(frame: pd.DataFrame) -> None:
    """Stop at nines far from the rest of their column, or a whole negative number far below positive ones."""
    table = Table.of(frame)
    if table and table.choices.missing is not None:
        return
    X = frame.to_numpy(float)
    nines = np.isin(np.abs(X), NINES) & ((X < 0) | (X > 10))
    lowest_negative = (X < 0) & (X % 1 == 0) & (np.fmin.reduce(X) == X)
    rest = np.where(nines | lowest_negative, np.nan, X)
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    gap = np.fmax(low - X, X - high) / np.where(high > low, high - low, np.inf)  # in ranges of the rest
    far = (nines & (gap > 4)) | ((nines | lowest_negative) & (X < 0) & (low >= 0) & (gap > 1))
    if far[X > 0].sum() < X.shape[1] // 200:  # among thousands of counts, a lone 99 is chance
        far &= X < 0
    if far.any():
        cells = cells_of(frame, np.argwhere(far))
        codes = [int(code) if code.is_integer() else code for code in np.unique(X[far]).tolist()]
        places = (f"{cell.sample} '{cell.column}' {cell.address}".strip() for cell in cells)
        why = say(
            "{codes} is far from the other values, and may be a code for a missing one. See {places}.",
            codes=some(codes),
            places=some(places),
        )
        missing = WayOn(say("It stands for a missing value"), "missing", codes)
        real = WayOn(say("It is a measurement"), "missing", [])
        raise Stop(question("code", why, missing, real, cells=cells))
