"""Where the table is on a sheet: its headings, its samples, and the titles and averages around them."""

import re
from collections import Counter
from collections.abc import Hashable

import numpy as np
import pandas as pd

from pcalab.marks.headings import names_a_subject, plain, role
from pcalab.tables.files import Cell, Rows

ABSENCE = re.compile(
    r"|abs(ente?)?|n ?a|nan|null|none|ill|sick|exempt|excused|missing|缺考?|作弊|免考|请假|病假"
)
SUMMARY = re.compile(
    r"(.* )?(averages?|avg|totals?|median|moyenne|durchschnitt|mittelwert)( .*)?|(class )?(mean|sum|summe|count)"
    r"|(max|min)imum( \w+)?|(max|full|highest|lowest|top) (marks?|scores?|points)|highest|lowest|out of|weights?"
    r"|points possible|sd|std|st(d|andard)? ?dev\w*|pass rate|.*(平均|均分|合计|总计|小计|最[高低]分|满分|标准差|及格率|优秀率).*|总分"
)


def split_headings(rows: Rows, values: dict[Cell, float]) -> tuple[list[str], Rows, dict[int, str]]:
    """A heading for each column, the rows below the headings, and the reason against each row above."""
    top = dict(list(rows.items())[:60])
    counts = {number: sum(cell in values for cell in row) for number, row in top.items()}
    usual = np.median([count for count in counts.values() if count] or [np.inf])
    filled = [number for number in top if counts[number] > usual / 2]
    if len(filled) < 2:
        raise NoTable(
            "No table of numbers was found. It needs a row for each sample, and at least two of them."
        )
    numeric = {
        place for number in filled[len(filled) // 2 :] for place, c in enumerate(top[number]) if c in values
    }

    def words(number: int) -> list[Cell]:
        cells = [cell for place, cell in enumerate(top[number]) if place in numeric]
        return [cell for cell in cells if cell not in values and not ABSENCE.fullmatch(plain(cell))]

    def likelihood(number: int) -> tuple[int, bool, int]:
        known = sum(bool(role(cell) or names_a_subject(cell)) for cell in top[number])
        is_form = any(str(cell).endswith((":", "：")) for cell in top[number])
        return -is_form, len(words(number)) > len(numeric) / 2, known + len(set(words(number)))

    start = next(
        (a for a, b in zip(filled, filled[1:], strict=False) if b <= a + 2 and not words(a)), filled[0]
    )
    above = [number for number in top if number < start and sum(cell != "" for cell in top[number]) > 1]
    chosen = [max(above, key=likelihood)] if any(map(words, above)) else []
    if (not chosen or likelihood(chosen[0])[:2] < (0, True)) and _numbers_as_headings(top[start], values):
        chosen = [start]
    if chosen:
        first = chosen[0]
        if (
            first - 1 in above
            and _is_lower_tier(top[first], top[first - 1])
            and likelihood(first - 1)[0] == 0
        ):
            chosen = [first - 1, first]
        elif first + 1 in above and words(first + 1) and _is_lower_tier(top[first + 1], top[first]):
            chosen = [first, first + 1]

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
    if lower[0] == upper[0] or (lower[0] == "" and "" in upper[1:]):
        return True
    repeats = any(count > 1 for cell, count in Counter(lower).items() if cell != "")
    return (lower[0] == "" and "" not in upper) or (upper[0] == "" and repeats)


def _join_tiers(tiers: list[list[Cell]], width: int) -> list[str]:
    upper, lower = ([as_text(c) for c in row] + [""] * (width - len(row)) for row in [[], [], *tiers][-2:])
    names: list[str] = []
    for place in range(width):
        if place and not upper[place] and lower[place] and lower[place - 1]:
            upper[place] = upper[place - 1]
        # "Maths" under "Marks" or "Rank" under "Maths" needs both words; "Total" under "Results" is a total.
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


def rows_that_are_not_samples(
    cells: pd.DataFrame, numbers: pd.DataFrame, ids: pd.Series
) -> dict[Hashable, str]:
    """Repeated headings, notes and summaries. `numbers` holds the measurements, and `ids` may be all blank."""
    labels = cells.drop(columns=numbers.columns)
    numbered = ids.str.contains(r"\d") & ~ids.str.contains(" ")
    has_id = numbered if numbered.mean() > 0.5 else pd.Series(False, ids.index)
    lacks_id = ~has_id if has_id.any() else (ids == "") & (ids != "").any()
    reasons: dict[Hashable, str] = {}

    for number in cells.index[cells.isin(list(cells.columns)).sum(axis=1) > max(1, cells.shape[1] / 2)]:
        if numbers.loc[number].isna().all():
            if any(cell in cells.columns and cell != name for name, cell in cells.loc[number].items()):
                raise ValueError(
                    f"Row {number} starts a second table, in another order. Give both the same order."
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

    samples = numbers.drop(list(reasons))
    # Max and Min are also people's names, so only their values can tell.
    doubted = lacks_id | ids.str.fullmatch(r"(?i)m(ax|in)\.?")
    for number in dict.fromkeys([*samples.index[doubted[samples.index]][-50:], *samples.index[:-4:-1]]):
        rest = samples[~doubted[samples.index] & (samples.index != number)]
        if not has_id[number] and (word := _summarises(samples.loc[number], rest, doubted[number])):
            reasons[number] = f"its values are the {word} of the other rows"
    return reasons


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
