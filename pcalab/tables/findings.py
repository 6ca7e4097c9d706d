"""What was decided or must be asked: what, where, why, and the ways on."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pcalab.language import say


class Cell(NamedTuple):
    sample: Hashable
    column: Hashable
    text: str
    address: str = ""  # as a spreadsheet shows it; empty if the value is not from a file
    name: str = ""
    key: Hashable = None  # how read_table's `corrections` names this cell


@dataclass(frozen=True)
class WayOn:
    """A keyword argument that answers a question, or reverses a decision."""

    words: str
    keyword: str
    value: Any
    code: str = ""  # shown in place of the keyword

    def taken(self, options: dict[str, Any]) -> dict[str, Any]:
        earlier, value = options.get(self.keyword), self.value
        if isinstance(earlier, list) and isinstance(value, list):
            value = list(dict.fromkeys(earlier + value))
        elif isinstance(earlier, dict):
            value = earlier | value
        return options | {self.keyword: value}

    def __str__(self) -> str:
        return f"{self.words}: {self.code or f'{self.keyword}={self.value!r}'}"


@dataclass(frozen=True)
class Finding:
    kind: str
    why: str
    ways_on: tuple[WayOn, ...] = ()
    cells: tuple[Cell, ...] = ()
    column: Hashable = None  # the column that it leaves out
    row: int | None = None  # the row that it leaves out

    def __str__(self) -> str:
        if self.column is not None:
            return say("left out '{column}': {why}", column=self.column, why=self.why)
        if self.row is not None:
            return say("left out row {row}: {why}", row=self.row, why=self.why)
        if not self.ways_on:
            return self.why
        return "\n  - ".join([say("{why} Ways on:", why=self.why), *map(str, self.ways_on)])


class Stop(ValueError):
    """Questions that only the table's owner can answer."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings
        self.ways_on = tuple(way for finding in findings for way in finding.ways_on)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def question(kind: str, why: str, *ways_on: WayOn, cells: Iterable[Cell] = ()) -> Finding:
    return Finding(kind, why, ways_on, tuple(cells))


def against_column(column: Hashable, kind: str, why: str) -> Finding:
    has_numbers = kind not in ("text", "empty", "name")
    ways_on = (WayOn(say("Use this column"), "keep_columns", [column]),) if has_numbers else ()
    return Finding(kind, why, ways_on, column=column)


def unused(choice: object) -> Finding:
    return Finding("unused", say("The file has no {choice!r}, so that choice was not used.", choice=choice))


def some(things: Iterable[object], most: int = 5) -> str:
    words = list(map(str, things))
    shown = say(", ").join(words[:most])
    return say("{shown} and {n} more", shown=shown, n=len(words) - most) if words[most:] else shown
