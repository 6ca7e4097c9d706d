"""Where the table is on a sheet: which rows are its headings, and what each column is called."""

from collections import Counter

import numpy as np

from pcalab.tables.spelling import Spelt
from pcalab.tables.words import has_digit, heads_labels

TOP = 200  # the headings are sought in this many rows


def _is_number(top: Spelt) -> np.ndarray:
    suffixed = ~np.isnan(top.stems)
    return ~np.isnan(top.values) | (suffixed & (suffixed.mean(axis=0) > 0.5))


def rows_of_numbers(cells: Spelt) -> np.ndarray:
    """The places of the rows that hold about as many numbers as the others. A table has two or more."""
    counts = _is_number(cells[:TOP]).sum(axis=1) if cells.text.size else np.zeros(0)
    return np.flatnonzero(counts > np.median(counts[counts > 0]) / 2 if counts.any() else [])


def heading_rows(cells: Spelt, row_numbers: np.ndarray) -> list[int]:
    """The places of the rows of headings: the fullest row of words above the numbers, and its other tiers."""
    top, filled = cells[:TOP], rows_of_numbers(cells)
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
    best = max(np.flatnonzero((wordy & is_wide)[: start + 1]), key=merit, default=None)
    if (best is None or variety(best) <= measured.sum() / 2) and _heads_with_numbers(top[start:], measured):
        return [start]
    if best is None:
        return []
    tiers = [best]
    while (
        (row := tiers[0])
        and is_wide[row - 1]
        and not is_form(row - 1)
        and _are_tiers(*top.text[row - 1 : row + 1])
    ):
        tiers.insert(0, row - 1)
    while (row := tiers[-1] + 1) < start and wordy[row] and _are_tiers(*top.text[row - 1 : row + 1]):
        tiers.append(row)
    # Below several tiers, pandas gives the name of the labels a row of its own.
    if len(tiers) > 1 and row < start and not is_wide[row] and not any(map(heads_labels, top.text[tiers, 0])):
        tiers.append(row)
    return tiers


def _heads_with_numbers(rows: Spelt, measured: np.ndarray) -> bool:
    """Whether the first row holds years or wavelengths, and is not the first sample of a bare table."""
    first, below = rows.text[0], rows.text[1:]
    if first[0] == "" or heads_labels(first[0]):
        return True
    if not has_digit(first[0]) and all(map(has_digit, below[:, 0])) and first[0] != "NA":
        return True
    numbers = ~np.isnan(rows.values[0])
    if numbers.sum() < 2:
        return False
    own_words = measured & ~numbers & (first != "") & (below != first).all(axis=0)
    values, rest = rows.values[0, numbers], np.nan_to_num(rows.values[1:, numbers])
    steps, far = np.diff(values), np.abs(values - rest.mean(axis=0)) > 3 * np.ptp(rest, axis=0)
    even = len(steps) > 2 and np.allclose(steps, steps[0]) or len(steps) == 2 and (steps == 1).all()
    alone_in_order = len(steps) > 4 and not (np.diff(rest) * steps > 0).all(axis=1).any()
    return bool(
        abs(np.sign(steps).sum()) == len(steps) and (even or far.all() or alone_in_order or own_words.any())
    )


def _are_tiers(upper: np.ndarray, lower: np.ndarray) -> bool:
    """Merged cells leave gaps or repeats in one of two rows of headings."""
    if any(low in ("", high) and heads_labels(high) for high, low in zip(upper[:20], lower, strict=False)):
        return True
    counts = Counter(lower[1:][lower[1:] != ""])
    repeats_above = ((upper[1:] == upper[:-1]) & (upper[1:] != "")).sum() >= max(1, len(upper) / 4)
    gaps_above = "" in upper[1:] and max(counts.values(), default=0) > 1
    return lower[0] in ("", upper[0]) or (len(counts) > 1 and (repeats_above or gaps_above))


def column_names(tiers: np.ndarray, column_numbers: np.ndarray) -> list[str]:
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
    return list(names)
