"""The reader's own changes to cells and rows, each recorded as a finding. The file is never touched."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from pcalab.language import say
from pcalab.tables.findings import Finding, WayOn, question, some
from pcalab.tables.spelling import as_text, readings
from pcalab.tables.table import Table
from pcalab.tables.words import has_digit


def corrected(table: Table) -> Table:
    cells, numbers, findings = table.cells.copy(), table.numbers.copy(), []
    for key, new in table.choices.corrections.items():
        found = _find(table, key)
        if not found:
            findings.append(unused(key))
            continue
        (place, column), text = found, as_text("" if new is None else new).strip()
        value = next(
            (
                value
                for value in readings(text)[:: -1 if table.separator == ";" and "," in text else 1]
                if np.isfinite(value)
            ),
            np.nan,
        )
        if np.isnan(value) and has_digit(text):
            raise ValueError(say("The correction '{text}' is not a number.", text=text))
        cell = table.cell(place, column)
        if value != numbers[column].iloc[place] and text != cell.text:
            cells.iat[place, cells.columns.get_loc(column)] = text
            numbers.iat[place, numbers.columns.get_loc(column)] = value
            why = say(
                "'{column}' in {address} was corrected from '{text}' to '{new}'", new=text, **cell._asdict()
            )
            findings.append(Finding("corrected", why, cells=(cell,)))
    numbers = numbers.mask(np.isin(numbers, list(table.choices.missing or ())))
    return replace(table, cells=cells, numbers=numbers, findings=(*table.findings, *findings))


def _find(table: Table, key: Hashable) -> tuple[int, Hashable] | None:
    if isinstance(key, tuple):
        places = _places(table, key[0])
        if len(places) > 1:
            raise ValueError(say("The id {sample} is repeated. Name the cell by its address.", sample=key[0]))
        return (places[0], key[1]) if places and key[1] in table.numbers else None
    address = str(key).upper()
    for place in range(len(table.rows)):  # the row, or for a transposed table the column, narrows the search
        part = r"\d+" if table.choices.transpose else "[A-Z]+"
        if re.sub(part, "", table.address(place, table.cells.columns[0])) == re.sub(part, "", address):
            return next(
                ((place, name) for name in table.numbers if table.address(place, name) == address), None
            )
    return None


def _places(table: Table, sample: Hashable) -> list[int]:
    return np.flatnonzero(table.cells.index.astype(str) == str(sample)).tolist()


def with_rows_set_aside(table: Table) -> Table:
    aside, findings = np.zeros(table.data.shape, bool), []
    for sample in table.choices.set_aside:
        places = _places(table, sample)
        aside[places] = True
        cells = tuple(table.cell(place, table.cells.columns[0]) for place in places)
        why = say("{sample} was set aside", sample=sample)
        findings.append(Finding("aside", why, cells=cells) if places else unused(sample))
    return replace(table, data=table.data.mask(aside), findings=(*table.findings, *findings))


def unreadable(table: Table) -> Iterator[Finding]:
    """Cells such as "8O" and "<0.5": nearly numbers, and yet missing."""
    text, gaps = table.cells[table.data.columns].to_numpy(), table.data.isna().to_numpy()
    odd = [cell for cell in set(text[gaps]) if has_digit(cell) and np.isnan(readings(cell)).all()]
    positions = np.argwhere(gaps)[np.isin(text[gaps], odd)] if odd else []
    cells = [table.cell(place, table.data.columns[column]) for place, column in positions[:100]]
    if cells:
        listed = some(f"{cell.address} '{cell.text}'" for cell in cells)
        why = say("These cells are not numbers, and count as missing: {cells}.", cells=listed)
        yield question("unreadable", why, correction(cells[0].key), cells=cells)


def correction(key: Hashable) -> WayOn:
    return WayOn(
        say("Correct it"), "corrections", {key: ...}, code=f"read_table(path, corrections={{{key!r}: ...}})"
    )


def unused(choice: object) -> Finding:
    return Finding("unused", say("The file has no {choice!r}, so that choice was not used.", choice=choice))
