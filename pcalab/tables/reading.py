"""From a file to a Table, in two steps: find the headed cells, then choose among their rows and columns."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from pcalab.language import say
from pcalab.tables import columns, corrections, files, layout, spelling, words, workbooks
from pcalab.tables.findings import Finding, Stop, WayOn, against_column, question, some
from pcalab.tables.rows import Rows
from pcalab.tables.table import Choices, Table

Source = str | Path | bytes


class Knowledge:
    """What is known about tables of some kind, beyond their structure. Of tables in general, nothing is."""

    def heads_ids(self, heading: str) -> bool | None:
        """None if the heading does not tell, and the values must."""
        return None

    def is_summary(self, label: str) -> bool:
        return False

    def doubtful_rows(self, rows: Rows, kept: pd.Index) -> Iterable[tuple[int, str]]:
        return ()

    def not_measurements(self, numbers: pd.DataFrame) -> Iterable[Finding]:
        return columns.not_measurements(numbers)


@dataclass
class Body:
    """The cells below the headings, by row number and column name."""

    cells: pd.DataFrame
    values: pd.DataFrame
    column_numbers: dict[Hashable, int]
    findings: list[Finding]
    sheet: files.Sheet
    sheet_name: str | None
    sheet_names: list[str]


def text_rows(source: Source, *, sheet: str | None = None, encoding: str | None = None) -> list[list[str]]:
    """The visible rows of a file as text, with no judgement of what they hold."""
    sheets = _sheets(source, encoding)
    found = sheets[_choose_sheet(sheets, sheet, [name for name in sheets if sheets[name].grid.size])]
    grid = found.grid.drop(index=found.hidden_rows, columns=found.hidden_columns, errors="ignore")
    return [list(map(spelling.as_text, row)) for row in grid.to_numpy()]


def _sheets(source: Source, encoding: str | None) -> dict:
    content = files.load(source)
    if content.startswith((workbooks.ZIP, workbooks.XLS)):
        return workbooks.visible_sheets(content)
    return {None: files.text_sheet(content, encoding)}


def _choose_sheet(sheets: dict, name: str | None, with_tables: list) -> str | None:
    if name is not None and None not in sheets:
        if name not in sheets:
            raise ValueError(
                say("There is no sheet {name!r}. Choose one of {names}.", name=name, names=list(sheets))
            )
        return name
    if not with_tables:
        raise ValueError(
            say("No table of numbers was found. It needs a row for each sample, and at least two.")
        )
    if len(with_tables) > 1:
        why = say("The sheets {names} each hold a table. Sheets are not joined.", names=with_tables)
        ways_on = (WayOn(say("Read {name}", name=name), "sheet", name) for name in with_tables)
        raise Stop(question("sheet", why, *ways_on))
    return with_tables[0]


def find_body(source: Source, choices: Choices) -> Body:
    sheets = _sheets(source, choices.encoding)
    tops = {
        name: spelling.spell_out(sheet.grid[: layout.TOP].iloc[:, :500], ",", ".")
        for name, sheet in sheets.items()
    }
    with_tables = [name for name, top in tops.items() if len(layout.rows_of_numbers(top)) > 1]
    name = _choose_sheet(sheets, choices.sheet, with_tables)
    _choose_sheet({name: None}, None, [name] if name in with_tables else [])
    sheet = sheets[name]
    spelt = spelling.spell_out(sheet.grid, sheet.separator, choices.decimal)
    rows, numbers = sheet.grid.index.to_numpy(), sheet.grid.columns.to_numpy()
    if choices.header is None:
        tiers = layout.heading_rows(spelt, rows)
    else:
        tiers = np.flatnonzero(np.isin(rows, listed(choices.header))).tolist()
    below = tiers[-1] + 1 if tiers else min(layout.rows_of_numbers(spelt))
    _align_headings(sheet, spelt, rows[tiers], below)

    findings = [Finding("title", say("it stands above the headings"), row=int(row)) for row in rows[:below]]
    findings = [finding for place, finding in enumerate(findings) if place not in tiers]
    if choices.transpose:
        spelt.text[below - 1] = (
            layout.column_names(spelt.text[tiers], numbers) if tiers else spelt.text[below - 1]
        )
        start = below - bool(tiers)
        spelt = spelling.Spelt(*(cells[start:].T for cells in (spelt.text, spelt.values, spelt.stems)))
        rows, numbers = numbers, rows[start:]
        sheet = files.Sheet(
            sheet.grid, {}, sheet.separator, sheet.encoding, sheet.hidden_columns, sheet.hidden_rows
        )
        tiers = layout.heading_rows(spelt, rows)
        below = tiers[-1] + 1 if tiers else 0

    names = pd.Index(layout.column_names(spelt.text[tiers], numbers))
    values, flagged = spelling.with_suffixes(spelt[below:])
    if flagged:
        findings.append(Finding("flags", say("The letters in {cells} were ignored.", cells=some(flagged))))
    if sheet.encoding and not sheet.encoding.lower().startswith(("utf", "ascii")):
        why = say("Read as {name} text. If names look wrong, give another encoding=.", name=sheet.encoding)
        findings.append(Finding("encoding", why))
    cells = pd.DataFrame(spelt.text[below:], rows[below:], names, dtype=object)
    places = dict(zip(names, numbers.tolist(), strict=True))
    return Body(
        cells,
        pd.DataFrame(values, cells.index, names),
        places,
        findings,
        sheet,
        name,
        [*filter(None, with_tables)],
    )


def _align_headings(sheet: files.Sheet, spelt: spelling.Spelt, heading_rows: np.ndarray, below: int) -> None:
    """A text file's rows must not outrun its headings, but for row names that have none, as R writes them."""
    if not sheet.lengths:
        return
    rows = sheet.grid.index[below:]
    width = max(sheet.lengths[row] for row in (heading_rows if heading_rows.size else rows[:1]))
    too_long = rows[(spelt.text[below:, sheet.grid.columns > width] != "").any(axis=1)]
    if too_long.empty:
        return
    if {sheet.lengths[row] for row in rows} == {width + 1} and not words.ID.fullmatch(
        words.plain(spelt.text[below - 1, 0])
    ):
        for cells in spelt.text, spelt.values, spelt.stems:
            cells[below - 1] = np.roll(cells[below - 1], 1)
        return
    raise _wrong_length(too_long[0], sheet.lengths[too_long[0]], width)


def _wrong_length(row: int, length: int, width: int) -> ValueError:
    why = say(
        "Row {row} has {length} cells, but the table has {width} columns. Look for a lost separator, "
        "or for one inside a name or a number, and put that cell in quotes.",
        row=row,
        length=length,
        width=width,
    )
    return ValueError(why)


def choose(body: Body, choices: Choices, knowledge: Knowledge, path: Path | None) -> Table:
    wanted = {*listed(choices.columns), *listed(choices.keep_columns)}
    hidden = [name for name, number in body.column_numbers.items() if number in body.sheet.hidden_columns]
    hidden = [name for name in hidden if name not in wanted and name != choices.id_column]
    cells, values = body.cells.drop(columns=hidden), body.values.drop(columns=hidden)

    labels = list(columns.labels(cells, values, knowledge.heads_ids))
    if choices.id_column is not None:
        _check_named([choices.id_column], cells)
        labels = [finding for finding in labels if finding.column != choices.id_column]
        labels.append(against_column(choices.id_column, "id", say("it was chosen as the id")))
    id_column = choices.id_column or columns.best_id(cells, labels)
    kinds = {finding.column: finding.kind for finding in labels}
    ids = pd.Series("", cells.index, dtype=object) if id_column is None else cells[id_column]
    rows = Rows(cells, values.drop(columns=list(kinds)), ids, coded=kinds.get(id_column) == "id")
    row_findings, kept = _choose_rows(rows, body.sheet.hidden_rows, choices, knowledge)

    cells, values, index = cells.loc[kept], values.loc[kept], _as_index(ids[kept])
    numbers = values.loc[:, columns.hold_numbers(cells, values)].set_axis(index)
    table = Table(
        *(numbers, numbers, cells.set_axis(index), (), kept.tolist(), body.column_numbers),
        *(_names(cells, kinds, id_column), choices, type(knowledge) is not Knowledge, path),
        *(body.sheet_name, body.sheet_names, body.sheet.separator, body.sheet.encoding),
    )
    table = corrections.corrected(table)
    against = [against_column(name, "hidden", say("it is hidden")) for name in hidden] + labels
    against += knowledge.not_measurements(table.numbers.drop(columns=list(kinds), errors="ignore"))
    table = _choose_columns(table, against)

    _refuse_other_forms(table, body.sheet.lengths)
    findings = [*table.findings, *body.findings, *row_findings, *corrections.unreadable(table)]
    findings.sort(
        key=lambda f: (f.column is None, f.row is None, body.column_numbers.get(f.column, f.row or 0))
    )
    return corrections.with_rows_set_aside(replace(table, findings=tuple(findings))).linked()


def _choose_rows(
    rows: Rows, hidden: set[int], choices: Choices, knowledge: Knowledge
) -> tuple[list[Finding], pd.Index]:
    every, keep, skip = rows.ids.index, listed(choices.keep_rows), listed(choices.skip_rows)
    found = rows.not_samples(knowledge.is_summary) if rows.numbers.size else {}
    found |= {
        row: rows.against(row, "hidden", say("it is hidden")) for row in every.intersection(list(hidden))
    }
    found |= {row: rows.against(row, "unchosen", say("it was not chosen")) for row in rows.named(skip)}
    vouched = rows.named(keep)
    found = {row: finding for row, finding in found.items() if row not in vouched}
    kept = every.drop(list(found))
    if kept.empty:
        raise ValueError(say("No row holds a sample. {reasons}", reasons=some(found.values())))
    doubts = dict([*knowledge.doubtful_rows(rows, kept), *rows.doubts(kept)] if rows.numbers.size else [])
    if questions := [rows.ask(row, why) for row, why in sorted(doubts.items()) if row not in vouched]:
        raise Stop(*questions)
    return [
        *found.values(),
        *(corrections.unused(key) for key in keep + skip if rows.named([key]).empty),
    ], kept


def _choose_columns(table: Table, against: list[Finding]) -> Table:
    choices, found = table.choices, {finding.column: finding for finding in against}
    keep, skip = listed(choices.keep_columns), listed(choices.skip_columns)
    if choices.columns is None:
        chosen = table.numbers.columns[~table.numbers.columns.isin(set(found) - set(keep))]
    else:
        chosen = pd.Index(_check_named(listed(choices.columns), table.numbers) + keep).unique()
    chosen = chosen[chosen.isin(table.numbers.columns) & ~chosen.isin(skip)]
    for name in table.cells.columns.difference([*chosen, *found]):
        found[name] = against_column(name, "unchosen", say("it was not chosen"))
    findings = [finding for name, finding in found.items() if name not in chosen]
    if chosen.empty:
        raise ValueError(say("No column holds measurements: {reasons}.", reasons=some(findings, 12)))
    findings += [corrections.unused(name) for name in keep + skip if name not in table.column_numbers]
    return replace(table, data=table.numbers[chosen], findings=(*findings, *table.findings))


def listed(choice: object) -> list:
    """A keyword's value as a list, even if one thing was given bare."""
    if isinstance(choice, Collection) and not isinstance(choice, str):
        return list(choice)
    return [] if choice is None else [choice]


def _check_named(names: list[str], among: pd.DataFrame) -> list[str]:
    for name in names:
        if name not in among:
            why = say(
                "No suitable column is headed {name!r}. Choose from {names}.",
                name=name,
                names=some(among, 30),
            )
            raise ValueError(why)
    return names


def _as_index(ids: pd.Series) -> pd.Index:
    if ids.name is None:
        return pd.Index(ids.index, name="row in the file")
    if ids.str.fullmatch(r"(?:0|[1-9][0-9]{0,14})(?:\.0)?").all():
        return pd.Index(ids.astype(float).astype("int64"))
    return pd.Index([label or f"(no id, row {number})" for number, label in ids.items()], name=ids.name)


def _names(cells: pd.DataFrame, kinds: dict[Hashable, str], id_column: Hashable) -> list[str]:
    others = [name for name in kinds if name != id_column][:20]
    named = [name for name in others if kinds[name] == "name"]
    unique = [name for name in others if cells[name].nunique() > 0.8 * len(cells)]
    named = named or [name for name in unique if not words.has_digit(cells[name].iloc[0])][:1]
    return [" ".join(parts).strip() for parts in cells[named].to_numpy().tolist()]


def _refuse_other_forms(table: Table, lengths: dict[int, int]) -> None:
    """Tables in which a row is not one sample, or a cell is not under its heading."""
    labels = [f.column for f in table.findings if f.kind in ("id", "name", "text")]
    twice = [name for name in table.cells if " (column " in name]
    if set(twice) & set(labels) and len(twice) >= (table.cells.shape[1] - 1) // 2:
        raise ValueError(say("Two lists stand side by side. Move one below the other."))
    for pair in _crossed(table.cells, labels) if table.data.shape[1] == 1 else ():
        raise long_form(*pair)
    # A lost separator slides the next number into the place of a measurement, and the row looks complete.
    usually_filled = table.numbers.columns[table.numbers.notna().mean() > 0.8]
    needed = table.column_numbers[usually_filled[-1]] if usually_filled.size else 0
    for row in np.array(table.rows)[table.data.notna().all(axis=1)]:
        if lengths.get(row, needed) < needed:
            raise _wrong_length(row, lengths[row], max(table.column_numbers.values()))


def _crossed(cells: pd.DataFrame, labels: list[Hashable]) -> Iterator[tuple[Hashable, Hashable]]:
    repeating = [name for name in labels[:12] if 1 < cells[name].nunique() <= 0.75 * len(cells)]
    return (pair for pair in combinations(repeating, 2) if cells.duplicated(list(pair)).mean() < 0.1)


def long_form(first: Hashable, second: Hashable) -> ValueError:
    why = say(
        "The table is in long form, with one row for each '{first}' and '{second}'. Pivot it, in a "
        "spreadsheet or with pandas, so that each student or sample has one row.",
        first=first,
        second=second,
    )
    return ValueError(why)
