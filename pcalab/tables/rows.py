"""Which rows are not samples: more headings, titles, notes and summaries."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from pcalab.language import say
from pcalab.tables.findings import Finding, WayOn, question
from pcalab.tables.words import STATISTIC, has_digit, plain


class Rows:
    """The rows below the headings, by their numbers in the file. `ids` is blank and unnamed if there are none."""

    def __init__(self, cells: pd.DataFrame, numbers: pd.DataFrame, ids: pd.Series, coded: bool) -> None:
        self.cells, self.numbers, self.ids = cells, numbers, ids
        self.texts = cells.drop(columns=numbers.columns)
        self.has_id = _has_id(ids, coded)
        self.labels = ids.copy()
        for name in self.texts.columns[:20]:
            self.labels = self.labels.where(self.labels != "", self.texts[name])

    def key(self, row: int) -> str | int:
        """A label still finds its row after the file has been edited; a number may not."""
        label = self.labels[row]
        return label if label and (self.labels == label).sum() == 1 else int(row)

    def named(self, keys: list[str | int]) -> pd.Index:
        return self.ids.index[self.ids.index.isin(keys) | self.labels.isin(keys)]

    def against(self, row: int, kind: str, why: str) -> Finding:
        return Finding(kind, why, (WayOn(say("Use this row"), "keep_rows", [self.key(row)]),), row=int(row))

    def ask(self, row: int, why: str) -> Finding:
        keep = WayOn(say("It is a student or a sample"), "keep_rows", [self.key(row)])
        why = say("Row {row} ('{label}') may be a summary: {why}.", row=row, label=self.labels[row], why=why)
        return question("row", why, WayOn(say("Leave it out"), "skip_rows", keep.value), keep)

    def not_samples(self, is_summary: Callable[[str], bool]) -> dict[int, Finding]:
        """For each row, the first reason found against it."""
        found: dict[int, Finding] = {}
        for finding in (*self._without_numbers(), *self._summaries(is_summary)):
            found.setdefault(finding.row or 0, finding)
        for finding in (*self._statistics(self.numbers.drop(list(found))), *self._outside_the_ids()):
            found.setdefault(finding.row or 0, finding)
        return found

    def _without_numbers(self) -> Iterator[Finding]:
        empty = self.numbers.isna().all(axis=1)
        first_sample, headings = empty.idxmin(), [_folded(name) for name in self.numbers]
        worded = self.ids.str.contains(r"[\d:：]").mean() < 0.2 if empty.any() else False
        for row in empty.index[empty & ~self.has_id]:
            said, label = (
                [_folded(cell) for cell in self.cells.loc[row, self.numbers.columns]],
                self.labels[row],
            )
            if all(cell and cell in heading for cell, heading in zip(said, headings, strict=True)):
                yield self.against(row, "heading", say("it repeats the headings"))
            elif row < first_sample and len(set(said) - {""}) > 2:
                yield self.against(row, "heading", say("it holds more headings"))
            elif self.ids.name and _folded(label) == _folded(self.ids.name) or set(said) & set(headings):
                why = say(
                    "Row {row} starts a second table, with other headings or in another order.", row=row
                )
                raise ValueError(why)
            # A lone name is a sample without values. A title has a number or a colon where names stand.
            elif not any(said) and (
                self.has_id.any() and self.ids[row] or worded and re.search(r"[\d:：]", label)
            ):
                yield self.against(row, "title", say("'{label}' is a title or a note", label=label))
            elif self.ids.name and not label:
                yield self.against(row, "title", say("it has no id, name or measurement"))

    def _summaries(self, is_summary: Callable[[str], bool]) -> Iterator[Finding]:
        labels = self.labels[~self.has_id]
        # A word that describes many rows, such as "average" among remarks, does not head a summary.
        counts = labels.value_counts()
        rare = counts.index[(counts <= 2) | (self.ids.name is not None)]
        summaries = [label for label in rare if STATISTIC.fullmatch(plain(label)) or is_summary(label)]
        for row, label in labels[labels.isin(summaries)].items():
            yield self.against(row, "summary", say("'{label}' is a summary", label=label))

    def _statistics(self, numbers: pd.DataFrame) -> Iterator[Finding]:
        """Rows whose values are a statistic of the others. With a hint in the label, less evidence will do."""
        labels = self.labels[numbers.index][~self.has_id]
        hinted = labels.str.contains(rf"(?i)\b(?:{STATISTIC.pattern.replace('(', '(?:')}|max|min)\b")
        hinted |= self.has_id.any() or (labels == "") & (labels != "").any()
        rest = numbers.drop(labels.index[hinted])
        for row in dict.fromkeys([*labels.index[hinted][-50:], *labels.index[-3:]]):
            if _is_a_statistic(numbers.loc[row], rest.drop(row, errors="ignore"), hinted[row]):
                yield self.against(row, "summary", say("its values sum up the other rows"))

    def _outside_the_ids(self) -> Iterator[Finding]:
        for row in self.ids.index[~_between(self.has_id) & (self.ids == "") & self.has_id.any()]:
            yield self.against(row, "summary", say("it has no id, and the others have"))

    def doubts(self, kept: pd.Index) -> Iterator[tuple[int, str]]:
        """Rows that may be samples or summaries, each with the sign."""
        ids, has_id, complete = self.ids[kept], self.has_id[kept], self.numbers.loc[kept].notna().all(axis=1)
        if has_id.any():
            nameless = (self.texts.loc[kept] != "").sum(axis=1) == 1
            for row in kept[~_between(has_id) & nameless & complete]:
                if not has_digit(ids[row]):
                    yield row, say("it has '{label}' in place of an id", label=ids[row])
            # One blank among the ids is an oversight, unless it stands where a block of rows ends.
            for row in kept[(ids == "") & complete]:
                if not (has_id.get(row - 1) and has_id.get(row + 1)) or isinstance(self.key(row), int):
                    yield row, say("it has no id, and the others have")
        else:
            for row in kept[[0, -1]]:
                if STATISTIC.fullmatch(plain(self.labels[row]).rpartition(" ")[2]):
                    yield row, say("its label ends like one")


def _has_id(ids: pd.Series, coded: bool) -> pd.Series:
    """Where ids have one shape from the first to the last, the rows whose id has that shape."""
    for shape in (r"\d+(?:\.0)?", r"[!-~]*\d[!-~]*", *([r"[!-~]+"] if coded else [])):
        fits = ids.str.fullmatch(shape).astype(bool)
        if (
            fits.mean() > 0.5
            and fits[_between(fits) & (ids != "")].mean() >= 0.8
            and (shape[-1] != "+" or "" in ids.values)
        ):
            return fits
    return pd.Series(False, ids.index)


def _between(marked: pd.Series) -> pd.Series:
    return marked.cummax() & marked[::-1].cummax()[::-1]


def _folded(text: object) -> str:
    return " ".join(str(text).casefold().split())


def _is_a_statistic(row: pd.Series, rest: pd.DataFrame, hinted: bool) -> bool:
    given = row.dropna()
    rest = rest[given.index]
    if given.empty or len(rest) < 3:
        return False
    if np.allclose(given, rest.sum()) and (rest > 0).sum().min() > 2:
        return True
    gap = (given - rest.mean()).abs()
    if not hinted:
        finer = (given % 1 != 0).any() and not (rest % 1 > 0).any(axis=None)
        return bool(finer and (gap <= 0.051).all() or len(given) > 2 and (gap <= 0.01 * rest.std()).all())
    most = (given == rest.max()).all() or ((given >= rest.max()) & (given % 10 == 0)).all()
    return bool((gap <= np.fmin(0.5, 0.2 * rest.std())).all() or most or (given == rest.min()).all())
