"""The form's sections, as HTML."""

from collections.abc import Hashable, Iterator
from html import escape

import numpy as np
import pandas as pd

from pcalab.analysis import Analysis
from pcalab.analysis.markup import cautions, folded, grid, heading, paragraphs, picture
from pcalab.analysis.words import listed, outline
from pcalab.figures.charts import MOST_ROWS, scree
from pcalab.language import say, say_count
from pcalab.panel import questions
from pcalab.panel.controls import button, checkbox, count, field, request, row, select, tag
from pcalab.panel.job import Job
from pcalab.tables import SAMPLE, Table

MOST_LISTED = 200  # columns; the buttons also reach those that are not listed
MOST_CHECKED = 200_000  # cells; beyond this, shuffles and resamples wait for a download


def page(job: Job, search: str, charts: str) -> str:
    sections = {say("1. Your table"): _file(job)}
    if isinstance(job.table, Table):
        sections |= {
            say("2. Columns and rows"): _columns(job, job.table, search),
            say("3. Components"): _components(job, job.table, charts),
            say("4. Classes, if these are marks"): _classes(job, job.table),
        }
    if job.answers:
        sections[say("Your answers")] = questions.answers(job.answers)
    if isinstance(job.table, Table):
        where = isinstance(job.source, bytes) and say("Put the file beside the notebook first.")
        sections[say("The same result in code")] = paragraphs(where) + tag("pre", escape(job.code()))
    parts = (tag("section", [heading(title, 4), part], data_key=title) for title, part in sections.items())
    return "".join(parts)


def matching(table: Table, search: str) -> list[Hashable]:
    """The columns whose headings hold the words searched for, or those from `first:last`."""
    names = list(table.body.column_numbers)  # the hidden ones too
    first, _, last = (part.strip() for part in search.partition(":"))
    if first in names and last in names:
        start, end = sorted([names.index(first), names.index(last)])
        return names[start : end + 1]
    return [name for name in names if search.strip().casefold() in str(name).casefold()]


def draw(result: Analysis, components: tuple[int, int]) -> str:
    if _is_large(result):
        return picture(result.biplot(components=components)) + picture(scree(result.pca))
    loadings = result.loadings_plot() if len(result.axes) <= MOST_ROWS else result.loading_curves()
    return "".join(map(picture, [result.biplot(components=components), result.scree_plot(), loadings]))


def _is_large(result: Analysis) -> bool:
    return len(result.samples) * len(result.axes) > MOST_CHECKED


def _file(job: Job) -> str:
    table, chosen = job.table, job.settings.get
    read = table if isinstance(table, Table) else None
    automatic = (None, say("automatic"))
    yes_or_no = [automatic, (True, say("yes")), (False, say("no"))]
    sheets = read.sheets if read else [chosen("sheet")] * ("sheet" in job.settings)
    ids = [(name, name) for name in (read.cells.columns[:MOST_LISTED] if read else [])]
    details = row(
        select(say("Ids are in"), "id_column", [automatic, *ids], chosen("id_column")),
        count(say("Headings are in row"), "header", chosen("header")),
        select(say("Decimal mark"), "decimal", [automatic, (".", "1.5"), (",", "1,5")], chosen("decimal")),
        field(
            say("Encoding"),
            request("encode"),
            chosen("encoding"),
            size=10,
            placeholder=read and read.encoding,
        ),
        select(say("It is a gradebook"), "gradebook", yes_or_no, chosen("gradebook")),
    )
    typed = None if isinstance(job.source, bytes) or job.source == SAMPLE else job.source
    parts = [
        row(
            button(say("Upload a file"), "upload"),
            field(say("or type its path"), request("path"), typed),
            button(say("Read again"), "again") if typed else "",
        ),
        row(
            checkbox(escape(say("Swap rows and columns")), request("swap"), bool(chosen("transpose"))),
            select(say("Sheet"), "sheet", [(name, name) for name in sheets], chosen("sheet"))
            if sheets[1:]
            else "",
        ),
        folded(say("How the file is read"), details),
    ]
    if isinstance(table, ValueError):
        return "".join(
            [*parts, paragraphs(say("{name} has not been read yet.", name=job.name)), questions.stop(table)]
        )
    rows, columns = table.data.shape
    said = say(
        "Showing {name}: {rows:,} rows, {columns:,} columns ticked.",
        name=job.name,
        rows=rows,
        columns=columns,
    )
    return "".join([*parts, tag("div", paragraphs(said), role="status")])


def _columns(job: Job, table: Table, search: str) -> str:
    names, left_out = matching(table, search), table.left_out
    ticks = []
    for name in names[:MOST_LISTED]:
        label = tag("b", escape(str(name))) + (escape(f": {left_out[name]}") if name in left_out else "")
        ticked = name in table.data or name in job.settings.get("keep_columns", ())
        only_text = name in table.cells and name not in table.numbers and not ticked
        ticks.append(checkbox(label, request("tick", literal=repr(name)), ticked, only_text))
    more = say("These are the first {most} of {n:,}. The buttons act on all.", most=MOST_LISTED, n=len(names))
    bulk = row(
        field(
            say("Find columns"), request("search"), search, "search", placeholder=say("words, or first:last")
        ),
        button(say("Tick these"), "tick_found", ticked=True),
        button(say("Untick these"), "tick_found", ticked=False),
        button(say("Tick only these"), "tick_found", ticked=True, only=True),
    )
    notes = [finding for finding in table.findings if finding.column is None and finding.row is None]
    return "".join(
        [
            bulk,
            tag("div", ticks, class_="pcalab-scroll pcalab-ticks"),
            tag(
                "div", paragraphs(len(names) > MOST_LISTED and more, not names and say("No heading matches."))
            ),
            questions.decisions(
                [finding for finding in table.findings if finding.row is not None][:MOST_LISTED]
            ),
            *(questions.question(note) if note.ways_on else paragraphs(note.why) for note in notes),
        ]
    )


def _components(job: Job, table: Table, charts: str) -> str:
    result, chosen = job.analysis, job.settings.get
    scales = [(None, say("automatic")), (True, say("standardised")), (False, say("as they are"))]
    controls = row(
        select(say("Scaling"), "scale", scales, chosen("scale")),
        count(say("Components to keep"), "n_components", chosen("n_components"), say("all")),
    )
    if isinstance(result, ValueError):
        return controls + questions.stop(result)
    names = [*table.cells.columns.difference(table.data.columns, sort=False), *table.data.columns]
    numbers = [(number, number) for number in range(1, min(len(result.variance), 20) + 1)]
    across, up = job.components
    looks = row(
        select(
            say("Colour by"),
            "groups",
            [(None, say("nothing")), *zip(names, names, strict=True)],
            chosen("groups"),
        ),
        select(say("Across"), "across", numbers, across) + select(say("Up"), "up", numbers, up)
        if numbers[1:]
        else "",
    )
    downloads = row(
        button(say("Download scores (CSV)"), "download", what="scores.csv"),
        button(say("Download all tables (xlsx)"), "download", what="pca.xlsx"),
        button(say("Download report (HTML)"), "download", what="report.html"),
    )
    if _is_large(result):
        later = say("For a table this large, the chance line, intervals and warnings are only in the report.")
        words = paragraphs(outline(result), later)
    else:
        words = paragraphs(result.summary) + cautions(*result.warnings)
    return controls + tag("div", words) + looks + tag("div", charts) + downloads


def _classes(job: Job, table: Table) -> str:
    classes, chosen = job.classes, job.settings.get
    lower = chosen("lower_is_better")
    directions = [
        (None, say("not chosen")),
        (False, say("Higher marks")),
        (True, say("Lower marks (1 is best)")),
    ]
    some = (
        [(lower, say("Lower marks in {subjects}", subjects=listed(lower)))] if isinstance(lower, list) else []
    )
    direction = select(say("Which are better?"), "lower_is_better", [*directions, *some], lower)
    if classes is None:
        return row(direction) + paragraphs(
            say("The numbers cannot tell which way is better. Choose, to form classes.")
        )
    rules = [(None, say("First component")), ("total", say("Total mark"))]
    scalings = [(None, say("not chosen")), ("raw", say("as they are")), ("standardise", say("standardised"))]
    controls = row(
        direction,
        count(say("Classes"), "n_classes", job.n_classes),
        select(say("Rank by"), "by", rules, chosen("by")),
        select(say("Marks"), "scaling", scalings, chosen("scaling")),
    )
    if isinstance(classes, ValueError):
        return controls + questions.stop(classes)
    downloads = row(
        button(say("Download classes (xlsx)"), "download", what="classes.xlsx"),
        button(say("Download classes (CSV)"), "download", what="classes.csv"),
    )
    return controls + tag("div", _class_lists(job, table, classes)) + downloads


def _class_lists(job: Job, table: Table, classes: pd.DataFrame) -> Iterator[str]:
    """The result, with all that a teacher should look at before trusting it."""
    names = [pd.Series(table.names, table.data.index, name=say("name"))] if any(table.names) else []
    parts = [
        classes[["class", "rank"]].astype(float),
        table.data.index.to_series(),
        *names,
        table.cells[table.data.columns[:20]],
    ]
    rows = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    noted = rows.copy()
    noted.insert(3 + len(names), "note", classes["note"].array, allow_duplicates=True)
    order = np.argsort(classes["rank"].to_numpy(float, na_value=np.inf), kind="stable")
    placed, sizes = classes["class"].count(), classes["class"].value_counts()

    size = "–".join(map(str, sorted(set(sizes))))
    said = say_count(
        "{placed} students placed in {n} class of {size}; {left} unplaced.",
        "{placed} students placed in {n} classes of {size}; {left} unplaced.",
        len(sizes),
        placed=placed,
        size=size,
        left=len(classes) - placed,
    )
    yield tag("b", paragraphs(said))
    if table.possible_samples:
        yield paragraphs(say("These rows are in no class. Is any of them a student?"))
        yield questions.decisions(table.possible_samples[:MOST_LISTED])
    yield paragraphs(say("Each subject's weight in the score:"))
    yield grid(pd.DataFrame([classes.attrs["weights"]]).iloc[:, :MOST_LISTED], index=False, numbers="{:.3f}")
    if others := table.numbers.columns.drop([*table.data, table.data.index.name], errors="ignore").tolist():
        yield paragraphs(say("Not counted: {names}. Is any of them a subject?", names=listed(others, 20)))
    yield paragraphs(say("The first and last students. Are the strongest at the top?"))
    yield grid(
        rows.iloc[[*order[: min(2, placed // 2)], *order[max(placed - 2, placed // 2) : placed]]], index=False
    )
    if len(remarkable := order[(classes["note"] != "").to_numpy()[order]]):
        yield paragraphs(say("For you to look at:")) + grid(noted.iloc[remarkable], index=False)
    if job.settings.get("by") != "total":
        by_total = job.place(by="total")["class"].reset_index(drop=True)
        moved = (by_total != classes["class"].array).to_numpy(bool, na_value=False)
        movers = pd.concat([by_total.astype(float).rename(say("class by total")), rows], axis=1)
        title = say(
            "By the total mark, {n} of the {placed} would change class.", n=moved.sum(), placed=placed
        )
        yield folded(title, grid(movers.iloc[order[moved[order]]], index=False))
    if job.settings.get("scaling") == "standardise":
        yield paragraphs(say("The total mark here adds the standardised marks, not the marks given."))
    yield folded(say("All the class lists"), grid(noted.iloc[order], index=False))
