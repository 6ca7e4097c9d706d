"""Where the table is on a sheet: which rows are its headings, and what each column is called."""

from collections import Counter

import numpy as np
import pandas as pd

from pcalab.tables.spelling import Spelt
from pcalab.tables.words import has_digit, heads_labels

TOP = 200  # the headings are sought in this many rows


def _is_number(top: Spelt) -> np.ndarray:
    suffixed = ~np.isnan(top.stems)
    return ~np.isnan(top.values) | (suffixed & (suffixed.mean(axis=0) > 0.5))


def rows_of_numbers(cells: Spelt) -> np.ndarray:
    """The places of the rows that hold about as many numbers as the others. A table has two or more."""
    counts = _is_number(cells[:TOP]).sum(axis=1)
    usual = np.median(np.repeat(counts, counts)) if counts.any() else 0  # of a number's row, not of a row
    return np.flatnonzero(counts > usual / 2)


def heading_rows(cells: Spelt, row_numbers: pd.Index) -> list[int]:
    """The places of the rows of headings: the fullest row of words above the numbers, and its other tiers."""
    top, filled = cells[:TOP], rows_of_numbers(cells)
    if not filled.size:
        return []
    is_number = _is_number(top)
    measured = is_number[filled[len(filled) // 2 :]].any(axis=0)
    is_word = (top.text != "") & ~is_number & measured
    wordy = is_word.sum(axis=1) > is_number.sum(axis=1)
    # A line such as "Year, 2026" may stand above the headings, so look for two rows of numbers together.
    start = next((row for row in filled if row + 1 in filled and not wordy[row]), filled[0])

    def is_form(row: int) -> bool:
        return any(cell.endswith((":", "：")) for cell in top.text[row])

    def variety(row: int) -> int:
        return len(set(top.text[row, is_word[row]]))

    def merit(row: int) -> tuple[bool, int, int]:
        blanks_above = row_numbers[row] - row if variety(row) > 1 else 0
        return not is_form(row), variety(row) + 2 * any(map(heads_labels, top.text[row, :20])), blanks_above

    is_wide = (top.text != "").sum(axis=1) >= min(2, top.text.shape[1])
    best = max(np.flatnonzero((wordy & is_wide)[: start + 1]).tolist(), key=merit, default=None)
    if (best is None or variety(best) <= measured.sum() / 2) and _heads_with_numbers(top[start:], measured):
        return [start]
    if best is None:
        return []

    def continues(row: int) -> bool:
        return not is_form(row - 1) and _are_tiers(top.text[row - 1], top.text[row])

    first = last = best
    while first > 0 and is_wide[first - 1] and continues(first):
        first -= 1
    while last + 1 < start and wordy[last + 1] and continues(last + 1):
        last += 1
    # Below several tiers, pandas gives the name of the labels a row of its own.
    unnamed = first < last and not any(map(heads_labels, top.text[first : last + 1, 0]))
    if unnamed and last + 1 < start and not is_wide[last + 1]:
        last += 1
    return list(range(first, last + 1))


def _heads_with_numbers(rows: Spelt, measured: np.ndarray) -> bool:
    """Whether the first row holds years or wavelengths, and is not the first sample of a bare table."""
    first, below = rows.text[0], rows.text[1:]
    if first[0] == "" or heads_labels(first[0]):
        return True
    if not has_digit(first[0]) and all(map(has_digit, below[:, 0])) and first[0] != "NA":
        return True
    numbers = ~np.isnan(rows.values[0])
    if numbers.sum() < 2 or not below.size:
        return False
    own_words = measured & ~numbers & (first != "") & (below != first).all(axis=0)
    values, rest = rows.values[0, numbers], np.nan_to_num(rows.values[1:, numbers])
    steps, far = np.diff(values), np.abs(values - rest.mean(axis=0)) > 3 * np.ptp(rest, axis=0)
    even = len(steps) > 1 and np.allclose(steps, steps[0] if len(steps) > 2 else 1)
    alone_in_order = len(steps) > 4 and not (np.diff(rest) * steps > 0).all(axis=1).any()
    in_order = (steps > 0).all() or (steps < 0).all()
    return bool(in_order and (even or far.all() or alone_in_order or own_words.any()))


def _are_tiers(upper: np.ndarray, lower: np.ndarray) -> bool:
    """Merged cells leave gaps or repeats in one of two rows of headings."""
    labels = [place for place, heading in enumerate(upper[:20]) if heads_labels(heading)]
    if labels and all(lower[place] in ("", upper[place]) for place in labels):
        return True
    counts = Counter(lower[1:][lower[1:] != ""])
    repeats_above = ((upper[1:] == upper[:-1]) & (upper[1:] != "")).sum() >= max(1, len(upper) / 4)
    gaps_above = "" in upper[1:] and max(counts.values(), default=0) > 1
    return lower[0] in ("", upper[0]) or (len(counts) > 1 and (repeats_above or gaps_above))


def column_names(tiers: np.ndarray, column_numbers: pd.Index) -> pd.Index:
    tiers = tiers.copy()
    for upper, lower in zip(tiers[-2::-1], tiers[:0:-1], strict=False):
        for place in np.flatnonzero((upper[1:] == "") & (lower[1:] != "") & (lower[:-1] != "")):
            upper[place + 1] = upper[place]  # a merged cell spans the headings below it
    names: dict[str, None] = {}
    for number, parts in zip(column_numbers, tiers.T, strict=True):
        name = " ".join(" ".join(dict.fromkeys(parts)).split()) or f"column {number}"
        while name in names:
            name += f" (column {number})"
        names[name] = None
    return pd.Index(list(names))
