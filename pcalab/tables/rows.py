"""Which rows are not samples: more headings, titles, notes and summaries."""

import re
from collections.abc import Callable, Collection, Iterator

import numpy as np
import pandas as pd

from pcalab.language import say
from pcalab.tables import words
from pcalab.tables.findings import Finding, WayOn, question

CODE = r"[!-~]*\d[!-~]*"
HINT = rf"(?i)\b(?:{words.STATISTIC.pattern}|max|min)\b"  # Max and Min are also people's names


class Rows:
    """The rows below the headings, by their numbers in the file. If there are no ids, `ids` has no name."""

    def __init__(self, cells: pd.DataFrame, numbers: pd.DataFrame, ids: pd.Series) -> None:
        self.cells, self.numbers, self.ids = cells, numbers, ids
        self.texts = cells.loc[:, ~cells.columns.isin(numbers.columns)]
        self.has_id, self.labels = _has_id(ids), ids
        for name in self.texts.columns[:20]:
            self.labels = self.labels.where(self.labels != "", self.texts[name])
        # Above or below all the ids, with nothing like an id of their own.
        outside = ids[~_between(self.has_id) & self.has_id.any()]
        self.strays = outside.index[~outside.str.fullmatch(CODE).astype(bool)]
        self.unique = (self.labels != "") & ~self.labels.duplicated(keep=False)

    def key(self, row: int) -> str | int:
        """A label still finds its row after the file has been edited; a number may not."""
        return self.labels[row] if self.unique[row] else row

    def named(self, keys: Collection[str | int]) -> pd.Index:
        return self.ids.index[self.ids.index.isin(keys) | self.labels.isin(keys)]

    def against(self, row: int, kind: str, why: str) -> Finding:
        return Finding(kind, why, (WayOn(say("Use this row"), "keep_rows", [self.key(row)]),), row=row)

    def ask(self, row: int, sign: str) -> Finding:
        keep = WayOn(say("It is a student or a sample"), "keep_rows", [self.key(row)])
        why = say(
            "Row {row} ('{label}') may be a summary: {sign}.", row=row, label=self.labels[row], sign=sign
        )
        return question("row", why, WayOn(say("Leave it out"), "skip_rows", keep.value), keep)

    def not_samples(self, is_summary: Callable[[str], bool]) -> dict[int, Finding]:
        found = {row: self.against(row, kind, why) for row, kind, why in self._without_numbers()}
        for row in self._named_as_summaries(is_summary):
            found.setdefault(
                row, self.against(row, "summary", say("'{row}' is a summary", row=self.labels[row]))
            )
        for row in self._statistics(self.numbers.drop(list(found))):
            found[row] = self.against(row, "summary", say("its values sum up the other rows"))
        for row in self.strays:
            # Words in place of the id, and no name where the others have one, are no better than a blank.
            if not self.ids[row] or (self.texts.shape[1] > 1 and (self.texts.loc[row] != "").sum() == 1):
                why = say("'{label}' has no id, and the others have", label=self.labels[row])
                found.setdefault(row, self.against(row, "stray", why))
        return found

    def _without_numbers(self) -> Iterator[tuple[int, str, str]]:
        empty, names = self.numbers.isna().all(axis=1), self.numbers.columns[:50]
        if empty.all() or not (empty & ~self.has_id).any():
            return
        first_sample, headings, has_ids = empty.idxmin(), list(map(_folded, names)), self.has_id.any()
        # A lone name is a sample without values. A title has words among ids, or a number among names.
        odd = self.labels.str.contains(r"[\d:：]")
        is_title = (self.ids != "") if has_ids else odd & (odd.mean() < 0.2)
        for row, *cells in self.cells.loc[empty & ~self.has_id, names].itertuples():
            said, label = list(map(_folded, cells)), self.labels[row]
            if all(cell and cell in heading for cell, heading in zip(said, headings, strict=True)):
                yield row, "heading", say("it repeats the headings")
            # Beside a name, one or two words may only say why the values are missing.
            elif row < first_sample and len(set(said) - {""}) > (2 if label and not has_ids else 1):
                yield row, "heading", say("it holds more headings")
            elif _folded(label) == _folded(self.ids.name) or set(said) & set(headings):
                why = say("Row {row} starts a second table, or has the headings in another order.", row=row)
                raise ValueError(why)
            elif is_title[row] and not any(said):
                yield row, "title", say("'{label}' is a title or a note", label=label)
            elif self.ids.name and not label:
                yield row, "title", say("it has no id, name or measurement")

    def _named_as_summaries(self, is_summary: Callable[[str], bool]) -> pd.Index:
        labels = self.labels[~self.has_id]
        # Without ids, a word that describes many rows, such as "average" among remarks, heads no summary.
        counts = labels.value_counts()
        rare = counts.index[(counts <= 2) | (self.ids.name is not None)]
        summaries = [
            label for label in rare if words.STATISTIC.fullmatch(words.plain(label)) or is_summary(label)
        ]
        return labels.index[labels.isin(summaries)]

    def _statistics(self, numbers: pd.DataFrame) -> Iterator[int]:
        """Rows whose values are a statistic of the others. With a hint in the label, less will do."""
        labels = self.labels[numbers.index][~self.has_id]
        lacks_id = (self.ids[labels.index] == "") & (self.ids.name is not None)
        hinted = labels.str.contains(HINT) | lacks_id | self.has_id.any()
        rest = numbers.drop(labels.index[hinted]).iloc[:, :50]
        for row in dict.fromkeys([*labels.index[hinted][-50:], *numbers.index[-3:]]):
            given = numbers.loc[row].iloc[:50].dropna()
            others = rest.drop(row, errors="ignore")[given.index]
            if given.empty or len(others) < 3:
                continue
            # A row of totals may have added up the ids too.
            is_total = np.allclose(given, others.sum()) and (others > 0).sum().min() > 2
            test = is_a_statistic if hinted.get(row) else _is_the_very_mean
            if is_total or (row in hinted and test(given, others)):
                yield row

    def doubts(self, kept: pd.Index) -> Iterator[tuple[int, str]]:
        """Rows that may be samples or summaries, each with the sign."""
        if not self.has_id.any():
            for row in kept[[0, -1]]:
                if words.STATISTIC.fullmatch(words.plain(self.labels[row]).rpartition(" ")[2]):
                    yield row, say("its label ends like one")
            return
        for row in kept[~self.has_id[kept] & self.numbers.loc[kept].notna().any(axis=1)]:
            # One named row among the ids lacks its id by an oversight, unless a block of rows ends there.
            oversight = self.unique[row] and self.has_id.get(row - 1) and self.has_id.get(row + 1)
            if row in self.strays or not (self.ids[row] or oversight):
                yield row, say("it has '{label}' in place of an id", label=self.ids[row])


def _has_id(ids: pd.Series) -> pd.Series:
    """Where nearly all ids from the first to the last have one shape, the rows whose id has it."""
    shapes = [r"\d+(?:\.0)?", CODE]
    if (ids == "").any() and words.ID.fullmatch(words.plain(ids.name)):
        shapes.append(r"\S+")
    for shape in shapes:
        fits = ids.str.fullmatch(shape).astype(bool)
        if fits.mean() > 0.5 and fits[_between(fits) & (ids != "")].mean() >= 0.8:
            return fits
    return pd.Series(False, ids.index)


def _between(marked: pd.Series) -> pd.Series:
    return marked.cummax() & marked[::-1].cummax()[::-1]


def _folded(text: object) -> str:
    return re.sub(r"\s+", " ", str(text).casefold())


def is_a_statistic(row: pd.Series, rest: pd.DataFrame) -> bool:
    """Whether the row holds the others' mean, median, lowest or highest values, or round ones above them."""
    rounding = np.fmin(0.5, 0.2 * rest.std())
    signs = [
        (row - rest.mean()).between(-2 * rounding, rounding),  # a mean may be cut short
        (row - rest.median()).abs() <= rounding,
        row == rest.min(),
        (row == rest.max()) | ((row > rest.max()) & (row % 10 == 0)),
    ]
    return any(sign.all() for sign in signs)


def _is_the_very_mean(row: pd.Series, rest: pd.DataFrame) -> bool:
    gap = (row - rest.mean()).abs()
    finer = (4 * row % 1 > 0).any() and not (4 * rest % 1 > 0).any(axis=None)
    return bool((gap <= 0.051).all() if finer else len(row) > 2 and (gap < 0.01 * rest.std()).all())
