"""From a file's body to a Table: the id, then the rows, then the columns. The reader has the last word."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import combinations

import pandas as pd

from pcalab.language import say
from pcalab.tables import columns, corrections, files, words
from pcalab.tables.findings import Finding, Stop, WayOn, against_column, some, unused
from pcalab.tables.rows import Rows
from pcalab.tables.table import Body, Choices, Table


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


def choose(body: Body, choices: Choices, knowledge: Knowledge) -> Table:
    labels = {found.column: found for found in columns.labels(body.cells, body.values, knowledge.heads_ids)}
    id_column = choices.id_column or columns.best_id(body.cells, list(labels.values()))
    if choices.id_column:
        _check_named([id_column], body.cells)
        labels[id_column] = against_column(id_column, "id", say("it was chosen as the id"))
    elif id_column and labels[id_column].kind == "text":
        labels[id_column] = replace(labels[id_column], why=say("it names the rows"))
    ids = body.cells[id_column] if id_column else pd.Series("", body.cells.index, dtype=object)
    rows = Rows(body.cells, body.values.drop(columns=list(labels)), ids)
    kept, row_findings = _choose_rows(rows, body.hidden_rows, choices, knowledge)

    index = _as_index(ids[kept])
    cells, values = body.cells.loc[kept].set_axis(index), body.values.loc[kept].set_axis(index)
    numbers = values.loc[:, columns.hold_numbers(cells, values)]
    table = Table(
        **vars(body.file),
        data=numbers,
        numbers=numbers,
        cells=cells,
        findings=(*body.findings, *row_findings),
        rows=kept.tolist(),
        names=_names(cells, [found for name, found in labels.items() if name != id_column]),
        choices=choices,
        body=body,
    )
    table = corrections.corrected(table)
    others = knowledge.not_measurements(table.numbers.drop(columns=list(labels), errors="ignore"))
    table = _choose_columns(table, labels | {found.column: found for found in others})
    _refuse_other_forms(table, list(labels))
    return corrections.set_aside(table.having(*corrections.unreadable(table)), choices.set_aside)


def _choose_rows(
    rows: Rows, hidden: set[int], choices: Choices, knowledge: Knowledge
) -> tuple[pd.Index, list[Finding]]:
    every, vouched = rows.ids.index, rows.named(choices.keep_rows)
    found = rows.not_samples(knowledge.is_summary)
    for row in every[every.isin(hidden)] if choices.transpose else ():  # in the file, these are columns
        found[row] = rows.against(row, "hidden", say("it is hidden"))
    for row in rows.named(choices.skip_rows):
        found[row] = rows.against(row, "unchosen", say("it was not chosen"))
    kept = every[~every.isin(list(found)) | every.isin(vouched)]
    if kept.empty:
        raise ValueError(say("No row holds a sample: {reasons}.", reasons=some(found.values())))
    doubts = dict([*knowledge.doubtful_rows(rows, kept), *rows.doubts(kept)])
    if questions := [rows.ask(row, why) for row, why in sorted(doubts.items()) if row not in vouched]:
        raise Stop(*questions)
    notes = [unused(key) for key in (*choices.keep_rows, *choices.skip_rows) if rows.named([key]).empty]
    if unseen := [rows.key(row) for row in kept[kept.isin(hidden)].difference(vouched)]:
        why = say(
            "These rows are hidden in the file, and are read like the others: {rows}.", rows=some(unseen)
        )
        notes.append(Finding("hidden", why, (WayOn(say("Leave them out"), "skip_rows", unseen),)))
    return kept, [finding for row, finding in found.items() if row not in vouched] + notes


def _choose_columns(table: Table, found: dict[Hashable, Finding]) -> Table:
    choices, numeric = table.choices, table.numbers.columns
    _check_named(choices.columns or [], table.numbers)
    chosen = numeric[~numeric.isin(list(found))] if choices.columns is None else pd.Index(choices.columns)
    chosen = chosen.append(numeric[numeric.isin(choices.keep_columns)]).unique()
    chosen = chosen[~chosen.isin(choices.skip_columns)]
    findings = [
        found.get(name) or against_column(name, "unchosen", say("it was not chosen"))
        for name in table.cells.columns[~table.cells.columns.isin(chosen)]
    ]
    if chosen.empty:
        raise ValueError(say("No column holds measurements: {reasons}.", reasons=some(findings, 12)))
    absent = {*choices.keep_columns, *choices.skip_columns} - table.body.column_numbers.keys()
    return replace(table, data=table.numbers[chosen]).having(*findings, *map(unused, sorted(absent)))


def _check_named(names: Iterable[Hashable], among: pd.DataFrame) -> None:
    for name in names:
        if name not in among:
            why = say("{name!r} is not one of the columns {names}.", name=name, names=some(among, 30))
            raise ValueError(why)


def _as_index(ids: pd.Series) -> pd.Index:
    if ids.name is None:
        return pd.Index(ids.index, name="row in the file")
    if ids.str.fullmatch(r"(?:0|[1-9][0-9]{0,14})(?:\.0)?").all():
        return pd.Index(ids.astype(float).astype("int64"))
    return pd.Index([label or f"(no id, row {number})" for number, label in ids.items()], name=ids.name)


def _names(cells: pd.DataFrame, labels: list[Finding]) -> list[str]:
    """Each row's name: from the columns headed so, or else from the first whose words seldom repeat."""
    named = [found.column for found in labels if found.kind == "name"]
    wordy = [found.column for found in labels[:20] if not words.has_digit(cells[found.column].iloc[0])]
    named = named or [name for name in wordy if cells[name].nunique() > 0.8 * len(cells)][:1]
    return [" ".join(parts).strip() for parts in cells[named].to_numpy().tolist()]


def _refuse_other_forms(table: Table, labels: list[Hashable]) -> None:
    """Tables in which a row is not one sample, or a cell is not under its heading."""
    twice = [name for name in table.cells.columns.tolist() if " (column " in name]
    if set(twice) & set(labels) and len(twice) >= (table.cells.shape[1] - 1) // 2:
        raise ValueError(say("Two lists stand side by side. Move one below the other."))
    if table.data.shape[1] == 1:
        refuse_long_form(table.cells, combinations(labels[:12], 2))
    # A lost separator slides the next number into the place of a measurement, and the row looks complete.
    usually_filled, lengths = (
        table.numbers.columns[table.numbers.notna().mean() > 0.8],
        table.body.row_lengths,
    )
    needed = table.body.column_numbers[usually_filled[-1]] if usually_filled.size else 0
    for row, complete in zip(table.rows, table.data.notna().all(axis=1), strict=True):
        if complete and lengths.get(row, needed) < needed:
            raise files.wrong_length(row, lengths[row], max(table.body.column_numbers.values()))


def refuse_long_form(cells: pd.DataFrame, pairs: Iterable[tuple[Hashable, Hashable]]) -> None:
    """Refuse if two columns each repeat their labels, and only together tell the rows apart."""
    for a, b in pairs:
        if (
            cells[[a, b]].nunique().between(2, 0.75 * len(cells)).all()
            and cells.duplicated([a, b]).mean() < 0.1
        ):
            why = say(
                "The table is in long form, with one row for each '{a}' and '{b}'. Pivot it, in a "
                "spreadsheet or with pandas, so that each student or sample has one row.",
                a=a,
                b=b,
            )
            raise ValueError(why)
