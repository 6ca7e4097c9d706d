"""From a file to its body: the cells below the headings, each under the name of its column."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pcalab.language import say
from pcalab.tables import files, layout, words, workbooks
from pcalab.tables.findings import Finding, Stop, WayOn, against_column, question, some
from pcalab.tables.spelling import Spelt, as_text, spell_out, with_suffixes
from pcalab.tables.table import Body, Choices, File


def text_rows(
    path: files.Source, *, sheet: str | None = None, encoding: str | None = None
) -> list[list[str]]:
    """The visible rows of a file as text, with no judgement of what they hold."""
    found = _choose_sheet([each for each in _sheets(path, encoding) if each.grid.size], sheet)
    grid = found.grid.drop(index=found.hidden_rows, columns=found.hidden_columns, errors="ignore")
    return [list(map(as_text, row)) for row in grid.to_numpy()]


def find_body(path: files.Source, choices: Choices) -> Body:
    sheets = [each for each in _sheets(path, choices.encoding) if _holds_a_table(each)]
    sheet = _choose_sheet(sheets, choices.sheet)
    cells = spell_out(sheet.grid, sheet.separator, choices.decimal)
    rows, columns = sheet.grid.index, sheet.grid.columns
    if choices.header is None:
        tiers = layout.heading_rows(cells, rows)
    else:
        tiers = np.flatnonzero(rows.isin(choices.header)).tolist()
    top = tiers[0] if tiers else layout.rows_of_numbers(cells)[0]
    below = tiers[-1] + 1 if tiers else top
    _align_headings(sheet, cells, top, below)
    findings = [Finding("title", say("it stands above the headings"), row=row) for row in rows[:top]]

    if choices.transpose:
        cells, rows, columns = cells[top:].transposed(), columns, rows[top:]
        sheet = replace(sheet, lengths={}, hidden_rows=sheet.hidden_columns, hidden_columns=sheet.hidden_rows)
        tiers = layout.heading_rows(cells, rows)
        below = tiers[-1] + 1 if tiers else 0
    names = layout.column_names(cells.text[tiers], columns)
    hidden = columns.isin(sheet.hidden_columns) & ~names.isin(
        [*(choices.columns or ()), *choices.keep_columns]
    )
    findings += [against_column(name, "hidden", say("it is hidden")) for name in names[hidden]]

    cells = cells[below:, ~hidden]
    values, flagged = with_suffixes(cells)
    if flagged:
        findings.append(Finding("flags", say("The letters in {cells} were ignored.", cells=some(flagged))))
    if sheet.encoding and not sheet.encoding.lower().startswith(("utf", "ascii")):
        why = say("Read as {name} text. If names look wrong, give another encoding=.", name=sheet.encoding)
        findings.append(Finding("encoding", why))
    source = None if isinstance(path, bytes) else Path(path).expanduser().resolve()
    return Body(
        file=File(source, sheet.name, [s.name for s in sheets if s.name], sheet.separator, sheet.encoding),
        cells=pd.DataFrame(cells.text, rows[below:], names[~hidden], dtype=object),
        values=pd.DataFrame(values, rows[below:], names[~hidden]),
        column_numbers=dict(zip(names.tolist(), columns.tolist(), strict=True)),
        row_lengths=sheet.lengths,
        hidden_rows=sheet.hidden_rows,
        findings=findings,
    )


def _sheets(path: files.Source, encoding: str | None) -> list[files.Sheet]:
    content = files.load(path)
    if content.startswith((workbooks.ZIP, workbooks.XLS)):
        return workbooks.visible_sheets(content)
    return [files.text_sheet(content, encoding)]


def _holds_a_table(sheet: files.Sheet) -> bool:
    corner = sheet.grid.iloc[: layout.TOP, : layout.TOP]
    return not corner.empty and len(layout.rows_of_numbers(spell_out(corner, ",", "."))) > 1


def _choose_sheet(sheets: list[files.Sheet], name: str | None) -> files.Sheet:
    if not sheets:
        raise ValueError(say("No table was found. It needs a row for each sample, and at least two."))
    matching = [sheet for sheet in sheets if name is None or sheet.name in (name, None)]
    if len(matching) == 1:
        return matching[0]
    names = [sheet.name for sheet in sheets]
    why = say("The sheets {names} each hold a table. Sheets are not joined.", names=names)
    if not matching:
        why = say("There is no sheet {name!r} with a table.", name=name)
    raise Stop(question("sheet", why, *(WayOn(say("Read {name}", name=n), "sheet", n) for n in names)))


def _align_headings(sheet: files.Sheet, cells: Spelt, top: int, below: int) -> None:
    """A text file's rows must not outrun its headings, but for row names that have none, as R writes them."""
    if not sheet.lengths:
        return
    rows = sheet.grid.index
    width = max(sheet.lengths[row] for row in rows[top : max(below, top + 1)])
    too_long = rows[below:][(cells.text[below:, sheet.grid.columns > width] != "").any(axis=1)]
    if too_long.empty:
        return
    if {sheet.lengths[row] for row in rows[below:]} != {width + 1} or words.heads_labels(cells.text[top, 0]):
        raise files.wrong_length(too_long[0], sheet.lengths[too_long[0]], width)
    for layer in cells.text, cells.values, cells.stems:
        layer[top] = np.roll(layer[top], 1)
