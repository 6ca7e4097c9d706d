"""Where the table is on a sheet: its headings, its samples, and the titles and averages around them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from pcalab.marks.headings import names_a_subject, plain, role
from pcalab.tables.files import Cell, Rows

ABSENCE = re.compile(
    r"|abs(ente?)?|n ?a|nan|null|none|ill|sick|exempt|excused|missing|缺考?|作弊|免考|请假|病假"
)
SUMMARY = re.compile(
    r"(.* )?(averages?|avg|totals?|median|moyenne|durchschnitt|mittelwert)( .*)?"
    r"|(class )?(mean|sum|summe|count)|(max|min)imum( \w+)?|highest|lowest|out of|weights?|points possible"
    r"|(max|full|highest|lowest|top) (marks?|scores?|points)|sd|std|st(d|andard)? ?dev\w*|pass rate"
    r"|passed|failed|weightings?|coefficients?|coeff?|pass marks?|targets?"
    r"|.*(平均|均分|合计|总计|小计|最[高低]分|满分|标准差|及格率|优秀率|人数|权重).*|总分"
)


def split_headings(rows: Rows, values: dict[Cell, float]) -> tuple[list[str], Rows, dict[int, str]]:
    """A heading for each column, the rows below the headings, and the reason against each row above."""
    top = dict(islice(rows.items(), 60))
    start, numeric = find_numbers(top, values)
    chosen = _heading_rows(top, start, numeric, values)
    body = {number: row for number, row in rows.items() if number > (chosen[-1] if chosen else 0)}
    width = max(len(rows[number]) for number in chosen or [start])
    for number, row in body.items():
        if any(cell != "" for cell in row[width:]):
            raise ValueError(
                f"Row {number} has {len(row)} cells, but the table has {width} columns. Look for a missing "
                "heading, or for a separator inside a name or a number, and put that cell in quotes."
            )
    titles = {number: "it stands above the headings" for number in top if number not in (*body, *chosen)}
    return _join_tiers([rows[number] for number in chosen], width), body, titles


def find_numbers(top: Rows, values: dict[Cell, float]) -> tuple[int, set[int]]:
    """The row at which the numbers begin, and the columns that hold them."""
    counts = {number: sum(cell in values for cell in row) for number, row in top.items()}
    usual = np.median([count for count in counts.values() if count] or [0])
    filled = [number for number in top if counts[number] > usual / 2]
    if len(filled) < 2:
        raise NoTable("No table of numbers was found. It needs a row for each sample, and at least two.")
    lower_half = [top[number] for number in filled[len(filled) // 2 :]]
    numeric = {place for row in lower_half for place, cell in enumerate(row) if cell in values}
    # A line such as "Year, 2026" may stand above the headings, so look for two rows of numbers together.
    places = {number: place for place, number in enumerate(top)}
    together = (a for a, b in pairwise(filled) if places[b] == places[a] + 1)
    return next((a for a in together if not _words(top[a], numeric, values)), filled[0]), numeric


def _words(row: list[Cell], numeric: set[int], values: dict[Cell, float]) -> list[Cell]:
    """What the row has in the columns of numbers, apart from numbers and the usual words for absence."""
    cells = [cell for place, cell in enumerate(row) if place in numeric and cell not in values]
    return [cell for cell in cells if not ABSENCE.fullmatch(plain(cell))]


def _heading_rows(top: Rows, start: int, numeric: set[int], values: dict[Cell, float]) -> list[int]:
    words = {n: _words(top[n], numeric, values) for n in top if n < start}
    least = min(2, len(top[start]))
    above = [n for n in words if words[n] and sum(cell != "" for cell in top[n]) >= least]

    def is_form(number: int) -> bool:
        return any(str(cell).endswith((":", "：")) for cell in top[number])

    def merit(number: int) -> tuple[bool, int]:
        known = sum(bool(role(cell) or names_a_subject(cell)) for cell in top[number])
        return not is_form(number), 2 * known + len(set(words[number]))

    best = max(above, key=merit, default=None)
    if (best is None or len(words[best]) <= len(numeric) / 2) and _numbers_as_headings(top[start], values):
        return [start]
    if best is None:
        return []
    if best + 1 in above and _is_lower_tier(top[best + 1], top[best]):
        return [best] if SUMMARY.fullmatch(plain(top[best + 1][0])) else [best, best + 1]
    if best - 1 in above and not is_form(best - 1) and _is_lower_tier(top[best], top[best - 1]):
        return [best - 1, best]
    return [best]


def _numbers_as_headings(row: list[Cell], values: dict[Cell, float]) -> bool:
    """Years, or the numbers of questions, rather than the first sample of a table with no headings."""
    steps = np.diff([values[cell] for cell in row if cell in values])
    return (
        row[0] == ""
        or bool(role(row[0]) and not re.search(r"\d", str(row[0])))
        or (row[0] not in values and len(steps) > 1 and bool((steps == 1).all()))
    )


def _is_lower_tier(lower: list[Cell], upper: list[Cell]) -> bool:
    """Merged cells leave gaps or repeats in one of the two rows of a heading."""
    pairs = list(zip(upper, lower, strict=False))
    spans_down = any(high != "" and low in ("", high) for high, low in pairs[:1]) or any(
        low in ("", high) and role(high) in ("an id", "a name") for high, low in pairs
    )
    repeats = any(count > 1 for cell, count in Counter(lower).items() if cell != "")
    return spans_down or (upper[0] == "" and repeats and "" in upper[1:]) or upper[0] == lower[0] == ""


def _join_tiers(tiers: list[list[Cell]], width: int) -> list[str]:
    upper, lower = ([as_text(c) for c in row] + [""] * (width - len(row)) for row in [[], [], *tiers][-2:])
    names: list[str] = []
    for place in range(width):
        if place and not upper[place] and lower[place] and lower[place - 1]:
            upper[place] = upper[place - 1]
        # "Rank" under "Maths" needs both words, but "Total" under "Results" is just a total.
        parts = dict.fromkeys([upper[place], lower[place]])
        if role(lower[place]) and not (names_a_subject(upper[place]) or role(upper[place])):
            parts = {lower[place]: None}
        name = " ".join(" ".join(parts).split()) or f"column {place + 1}"
        while name in names:
            name += f" (column {place + 1})"
        names.append(name)
    return names


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def rows_that_are_not_samples(cells: pd.DataFrame, numbers: pd.DataFrame, ids: pd.Series) -> dict[int, str]:
    """Repeated headings, stray words and summaries. `ids` is blank and has no name if there are none."""
    labels = cells.drop(columns=numbers.columns)
    numbered = ids.str.fullmatch(r"\d+")
    if numbered.mean() < 0.9:
        numbered = ids.str.fullmatch(r"[!-~]*\d[!-~]*")
    has_id = numbered if numbered.mean() > 0.5 else pd.Series(False, ids.index)
    lacks_id = ~has_id if has_id.any() else (ids == "") & (ids != "").any()
    reasons: dict[int, str] = {}

    wordy = cells[numbers.isna().all(axis=1)].map(_folded)
    for number, row in wordy[wordy.isin(list(map(_folded, cells.columns))).any(axis=1)].iterrows():
        if any(row[name] not in _folded(name) for name in numbers):
            raise ValueError(
                f"Row {number} starts a second table, with other headings or in another order. "
                "Give each table a sheet of its own, or the same columns."
            )
        reasons[number] = "it repeats the headings"
    for name in labels:
        summaries = [label for label in labels[name][~has_id].unique() if SUMMARY.fullmatch(plain(label))]
        # A word that describes many rows, such as "average" among remarks, does not head a summary.
        summaries = labels[name][~has_id & labels[name].isin(summaries)]
        if name == ids.name or ids.name is None and len(summaries) <= 2:
            reasons |= {number: f"'{label}' is a summary" for number, label in summaries.items()}
        else:
            reasons |= {n: f"'{label}' is a summary" for n, label in summaries.items() if ids[n] == ""}

    if ids.name is not None:
        names = labels[[name for name in labels if role(name) == "a name"]]
        nobody = (ids == "") & (names == "").all(axis=1) & numbers.isna().all(axis=1)
        reasons = dict.fromkeys(ids.index[nobody], "it has no id, name or measurement") | reasons
        # A lone name is an absent student. A title has words where ids stand, or a number where names do.
        odd = ids.str.contains(r"[\d:：]")
        titles = ~has_id & (has_id.any() or odd & (odd.mean() < 0.2)) & (ids != "")
        titles &= (cells != "").sum(axis=1) == 1
        reasons = {n: f"'{label}' is a title or a note" for n, label in ids[titles].items()} | reasons

    samples = numbers.drop(list(reasons))
    # Max and Min are also people's names, so only their values can tell.
    doubted = lacks_id | ids.str.fullmatch(r"(?i)m(ax|in)\.?")
    for number in dict.fromkeys([*samples.index[doubted[samples.index]][-50:], *samples.index[:-4:-1]]):
        rest = samples[~doubted[samples.index] & (samples.index != number)]
        if not has_id[number] and (word := _summarises(samples.loc[number], rest, doubted[number])):
            reasons[number] = f"its values are the {word} of the other rows"

    if has_id.any():
        first, last = has_id.index[has_id][[0, -1]]
        nameless = (labels.drop(columns=[ids.name]) == "").all(axis=1)
        strays = ~has_id & nameless & numbers.notna().all(axis=1) & ((ids.index < first) | (ids.index > last))
        for number in ids.index[strays].difference(list(reasons)):
            if not re.search(r"\d", ids[number]):
                raise ValueError(
                    f"Row {number} has numbers, but '{ids[number]}' in place of an id. If it is a student "
                    "or a sample, give it an id. If it is a summary, delete it."
                )
    if ids.name is not None:
        for number, sign in _possible_summaries(numbers.drop(list(reasons)).dropna(), numbers.index):
            if not has_id[number]:
                raise ValueError(
                    f"Row {number} ('{ids[number]}') may be a summary: {sign}. If it is, delete it. If it is "
                    "a student or a sample, add a column headed ID that numbers the rows."
                )
    return reasons


def _possible_summaries(rows: pd.DataFrame, filled: pd.Index) -> Iterator[tuple[int, str]]:
    """Rows that could be a student's only by a rare chance. `filled` numbers every row that is not blank."""
    if len(rows) < 9 or rows.shape[1] < 2:
        return
    after_blanks = filled[1:][np.diff(filled) > 1]
    if len(after_blanks) and (below := rows.index[rows.index >= after_blanks[0]]).size <= 5:
        yield from ((n, "a blank row sets it apart from the table") for n in below)
    finer = (4 * rows % 1 != 0).sum(axis=1)
    if (finer > 0).mean() < 0.15:
        yield from ((n, "it has decimals where the others have none") for n in rows.index[finer >= 2])
    if rows.nunique().median() < 8 or rows.std().median() < 5:
        return
    wide = rows.shape[1] > 2  # two numbers agree by chance too often to try many rows
    for place in [0, *range(max(8, len(rows) - 6), len(rows))] if wide else [-1]:
        rest, row = rows.iloc[:place] if place else rows.iloc[1:], rows.iloc[place]
        signs = {
            "the average of the other rows": (row - rest.mean()).between(-0.99, 0.5),
            "the median of the other rows": (row - rest.median()).abs() <= 0.5,
            "the highest or full marks": (row == rest.max()) | ((row > rest.max()) & (row % 10 == 0)),
            "the lowest marks": row == rest.min(),
        }
        if wide and place in (0, len(rows) - 1):
            signs["one number throughout"] = (row == row.iloc[0]) & (row > 0)
            signs["the numbers of the columns"] = (row.diff().iloc[1:] == 1) & (row.iloc[0] < 9)
        yield from ((rows.index[place], f"it holds {sign}") for sign, met in signs.items() if met.all())


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _summarises(row: pd.Series, rest: pd.DataFrame, unlabelled: bool) -> str | None:
    given = row.dropna()
    rest = rest[given.index]
    if given.empty or len(rest) < 3:
        return None
    finer = (given % 1 != 0).any() and not (rest % 1 > 0).any(axis=None)
    if np.allclose(given, rest.mean(), rtol=0, atol=0.5 if unlabelled else 0.051) and (unlabelled or finer):
        return "average"
    if np.allclose(given, rest.sum()) and (rest > 0).sum().min() > 2:
        return "total"
    if unlabelled and ((given == rest.max()).all() or ((given >= rest.max()) & (given % 10 == 0)).all()):
        return "highest or full marks"
    return "lowest" if unlabelled and (given == rest.min()).all() else None


class NoTable(ValueError):
    """The sheet holds nothing that could be analysed."""
