"""A file, the reader's choices, and the three calls that they amount to."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from pcalab.analysis import Analysis, analyse
from pcalab.gradebook import assign_classes, read_table
from pcalab.tables import SAMPLE, Table, WayOn
from pcalab.tables.table import Choices

READING = {choice.name for choice in fields(Choices)}
ANALYSING = {"n_components", "scale"}
PLACING = {"by", "scaling", "lower_is_better", "zeros", "checked"}
# These have a control that shows them. Any other choice is listed, with a button to undo it.
SETTINGS = {
    "sheet",
    "decimal",
    "transpose",
    "keep_columns",
    "skip_columns",
    "by",
    "scaling",
    "lower_is_better",
}
# After a change of sheet or of layout, the same names and numbers mean other rows and columns.
LAYOUT = {"sheet", "transpose", "header"}
NAMING = {"keep_columns", "skip_columns", "id_column", "groups"}


@dataclass(frozen=True)
class Job:
    """Each choice gives a new Job. A result that cannot be had is the ValueError that says why."""

    source: str | Path | bytes
    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    answers: tuple[WayOn, ...] = ()

    @cached_property
    def table(self) -> Table | ValueError:
        try:
            return read_table(self.source, **self._keywords(READING))
        except ValueError as error:
            return error

    @cached_property
    def analysis(self) -> Analysis | ValueError:
        try:
            return analyse(self.table, **self._keywords(ANALYSING))
        except ValueError as error:
            return error

    @cached_property
    def classes(self) -> pd.DataFrame | ValueError | None:
        """None until the reader has said which marks are better, which the numbers cannot show."""
        if isinstance(self.table, ValueError) or "lower_is_better" not in self.settings:
            return None
        try:
            return self.place()
        except ValueError as error:
            return error

    @property
    def n_classes(self) -> int:
        return self.settings.get("n_classes", 5)

    @property
    def groups(self) -> pd.Series | None:
        name, table = self.settings.get("groups"), self.table
        if isinstance(table, ValueError) or name not in table.cells:
            return None
        return table.data[name] if name in table.data else table.labels[name]

    @property
    def components(self) -> tuple[int, int]:
        """The pair to draw, or the first two if that pair is no longer there."""
        pair = self.settings.get("across", 1), self.settings.get("up", 2)
        there = isinstance(self.analysis, Analysis) and max(pair) <= len(self.analysis.variance)
        return pair if there and pair[0] != pair[1] else (1, 2)

    def place(self, **other: Any) -> pd.DataFrame:
        assert isinstance(self.table, Table)
        return assign_classes(self.table.data, self.n_classes, **self._keywords(PLACING) | other)

    def code(self) -> str:
        """The same calls, as the reader would write them."""
        assert isinstance(self.table, Table)
        sample, reading = self.source == SAMPLE, self._keywords(READING)
        path = "SAMPLE" if sample else repr(self.name if isinstance(self.source, bytes) else str(self.source))
        if len(reading.get("skip_columns", ())) > max(50, self.table.data.shape[1]):
            del reading["skip_columns"]
            reading["columns"] = list(self.table.data)
        lines = ["from pcalab import analyse, assign_classes, read_table"]
        lines += ["from pcalab.tables import SAMPLE"] * sample
        lines += ["", _call("table = read_table", [path], reading)]
        if isinstance(self.classes, pd.DataFrame):
            lines.append(
                _call("classes = assign_classes", ["table.data", self.n_classes], self._keywords(PLACING))
            )
        if isinstance(self.analysis, Analysis):
            arguments = ["table"]
            if (groups := self.groups) is not None:  # a measurement that gave its name would be left out
                used = groups.name in self.table.data
                arguments.append(f"groups=table.data[{groups.name!r}]" if used else f"groups={groups.name!r}")
            lines.append(_call("result = analyse", arguments, self._keywords(ANALYSING)))
            lines.append(_call("result.biplot", [], {"components": self.components}))
        return "\n".join(lines)

    def set(self, keyword: str, value: Any) -> "Job":
        """With a control changed. None is the default."""
        settings = self.settings | {keyword: value}
        if keyword in ("across", "up"):  # asking for the other's component swaps the two
            across, up = self.components
            was, other, its = (across, "up", up) if keyword == "across" else (up, "across", across)
            settings[other] = was if its == value else its
        dropped = NAMING if keyword in LAYOUT else set()
        settings = {
            name: given for name, given in settings.items() if given is not None and name not in dropped
        }
        return self._changed(settings=settings, answers=() if dropped else self.answers)

    def take(self, way: WayOn) -> "Job":
        if way.keyword in ("keep_columns", "skip_columns"):
            return self.tick(dict.fromkeys(way.value, way.keyword == "keep_columns"))
        if way.keyword == "lower_is_better" and isinstance(
            self.table, Table
        ):  # it turns these subjects round
            before, subjects = self.settings[way.keyword], self.table.data.columns
            lower = before if isinstance(before, list) else subjects if before else []
            return self.set(
                way.keyword, [name for name in subjects if (name in lower) != (name in way.value)]
            )
        if way.keyword in SETTINGS:
            return self.set(way.keyword, way.value)
        return self._changed(answers=(*self.answers, way))

    def undo(self, keyword: str, value: Any) -> "Job":
        others = (way for way in self.answers if (way.keyword, way.value) != (keyword, value))
        return self._changed(answers=tuple(others))

    def tick(self, wanted: dict[Hashable, bool]) -> "Job":
        """With these columns used or not. An earlier choice is taken back before a new one is added."""
        keep, skip = self.settings.get("keep_columns", []), self.settings.get("skip_columns", [])
        keep = [name for name in keep if wanted.get(name, True)]
        skip = [name for name in skip if not wanted.get(name, False)]
        job = self._with_columns(keep, skip)
        if isinstance(job.table, ValueError):
            return job
        used = set(job.table.data.columns)
        keep = keep + [name for name, on in wanted.items() if on and name not in used]
        return job._with_columns(
            keep, skip + [name for name, on in wanted.items() if not on and name in used]
        )

    def reopened(self, source: str | Path | bytes, name: str) -> "Job":
        """Another file. If it is this table corrected, the choices that still apply carry over."""
        job = replace(self, source=source, name=name)
        old, new = self.table, job.table
        if isinstance(old, ValueError) or isinstance(new, ValueError):  # then no cell can be compared
            lasting = tuple(
                way for way in self.answers if way.keyword not in ("corrections", "set_aside", "checked")
            )
            return job._changed(answers=lasting) if name == self.name else Job(source, name)
        if not (
            _mostly_same(old.cells.columns, new.cells.columns)
            and _mostly_same(old.cells.index, new.cells.index)
        ):
            return Job(source, name)
        return job._changed(answers=tuple(way for way in self.answers if _still_applies(way, old, new)))

    def _with_columns(self, keep: list, skip: list) -> "Job":
        return self.set("keep_columns", keep or None).set("skip_columns", skip or None)

    def _keywords(self, names: Iterable[str]) -> dict[str, Any]:
        options = ({"gradebook": True} if "lower_is_better" in self.settings else {}) | self.settings
        for way in self.answers:
            options = way.taken(options)
        return {name: value for name, value in options.items() if name in names}

    def _changed(self, **changes: Any) -> "Job":
        """A new Job, which takes over each result whose call is the same."""
        job = replace(self, **changes)
        for result, names in ("table", READING), ("analysis", READING | ANALYSING):
            if result in vars(self) and job._keywords(names) == self._keywords(names):
                vars(job)[result] = vars(self)[result]
        return job


def _call(start: str, arguments: list[Any], keywords: dict[str, Any]) -> str:
    parts = [*map(str, arguments), *(f"{name}={value!r}" for name, value in keywords.items())]
    line = f"{start}({', '.join(parts)})"
    return line if len(line) <= 88 else "\n".join([f"{start}(", *(f"    {part}," for part in parts), ")"])


def _mostly_same(old: pd.Index, new: pd.Index) -> bool:
    return len(set(old) & set(new)) > 0.75 * len(set(old) | set(new)) - 1


def _still_applies(way: WayOn, old: Table, new: Table) -> bool:
    """An answer about particular cells lapses when the file has other values in them."""
    if way.keyword == "corrections":
        before, after = (
            [
                cell[:3]
                for f in table.findings
                if f.kind == "corrected"
                for cell in f.cells
                if cell.key in way.value
            ]
            for table in (old, new)
        )
        return before == after
    if way.keyword == "set_aside":
        before, after = (table.numbers[table.numbers.index.isin(way.value)] for table in (old, new))
        return before.equals(after)
    if way.keyword == "checked":
        before, after = (table.numbers.reindex(columns=way.value) for table in (old, new))
        return before.equals(after)
    return True
