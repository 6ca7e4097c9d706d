"""The reader's own changes to cells and rows, each recorded as a finding. The file is never touched."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from pcalab.language import say
from pcalab.tables.findings import Finding, WayOn, question, some, unused
from pcalab.tables.spelling import as_text, readings
from pcalab.tables.table import Table
from pcalab.tables.words import has_digit


def corrected(table: Table) -> Table:
    cells, numbers, findings = table.cells.copy(), table.numbers.copy(), []
    for key, given in table.choices.corrections.items():
        place, column = _find(table, key)
        if place is None or column not in numbers:
            findings.append(unused(key))
            continue
        cell, new = table.cell(place, column), "" if given is None else as_text(given).strip()
        value = min(filter(np.isfinite, readings(new)), key=abs, default=np.nan)  # 7,125 is about seven
        if np.isnan(value) and has_digit(new):
            raise ValueError(say("The correction '{new}' is not a number.", new=new))
        if value != numbers[column].iloc[place] and new != cell.text:
            cells.iat[place, cells.columns.get_loc(column)] = new
            numbers.iat[place, numbers.columns.get_loc(column)] = value
            why = say(
                "'{column}' in {address} was corrected from '{text}' to '{new}'", new=new, **cell._asdict()
            )
            findings.append(Finding("corrected", why, cells=(cell,)))
    numbers = numbers.mask(np.isin(numbers, table.choices.missing or []))
    return replace(table, cells=cells, numbers=numbers).having(*findings)


def _find(table: Table, key: Hashable) -> tuple[int | None, Hashable]:
    """The place and column of (id, column), or of an address such as "D3"."""
    if isinstance(key, tuple):
        places = _places(table, key[0])
        if len(places) > 1:
            raise ValueError(say("The id {id} is repeated. Name the cell by its address.", id=key[0]))
        return next(iter(places), None), key[1]
    if not (address := re.fullmatch(r"([A-Z]+)(\d+)", str(key).upper())):
        return None, None
    row = int(address[2])
    number = sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(address[1][::-1]))
    if table.choices.transpose:
        row, number = number, row
    names = {each: name for name, each in table.body.column_numbers.items()}
    return table.rows.index(row) if row in table.rows else None, names.get(number)


def _places(table: Table, sample: Hashable) -> list[int]:
    return np.flatnonzero(table.cells.index.astype(str) == str(sample)).tolist()


def set_aside(table: Table, samples: Iterable[Hashable]) -> Table:
    aside, findings = np.zeros(table.data.shape, bool), []
    for sample in samples:
        places = _places(table, sample)
        aside[places] = True
        cells = tuple(table.cell(place, table.cells.columns[0]) for place in places)
        why = say("{sample} was set aside", sample=sample)
        findings.append(Finding("aside", why, cells=cells) if places else unused(sample))
    return replace(table, data=table.data.mask(aside)).having(*findings)


def unreadable(table: Table) -> Iterator[Finding]:
    """Cells such as "8O" and "<0.5": nearly numbers, and yet missing."""
    text, gaps = table.cells[table.data.columns].to_numpy(), table.data.isna().to_numpy()
    odd = {cell for cell in set(text[gaps]) if has_digit(cell) and np.isnan(readings(cell)).all()}
    positions = np.argwhere(gaps)[[cell in odd for cell in text[gaps]]]
    if cells := [table.cell(place, table.data.columns[column]) for place, column in positions[:100]]:
        listed = some(f"{cell.address} '{cell.text}'" for cell in cells)
        why = say("These cells are not numbers, and count as missing: {cells}.", cells=listed)
        yield question("unreadable", why, correction(cells[0].key), cells=cells)


def correction(key: Hashable) -> WayOn:
    code = f"read_table(path, corrections={{{key!r}: ...}})"
    return WayOn(say("Correct it"), "corrections", {key: ...}, code)
