"""Findings as HTML: what was decided or is in doubt, and a control for each way on."""

from collections.abc import Iterable
from html import escape

from pcalab.analysis.markup import cautions, paragraphs
from pcalab.language import say
from pcalab.panel.controls import button, request, row, tag, way_on
from pcalab.tables import Cell, Finding, Stop, WayOn

MOST_CELLS = 100


def stop(error: ValueError) -> str:
    return "".join(map(question, error.findings)) if isinstance(error, Stop) else cautions(error)


def question(finding: Finding) -> str:
    cells = [cell for cell in finding.cells if cell.address][:MOST_CELLS]
    ways_on = [way for way in finding.ways_on if way.keyword not in ("corrections", "set_aside")]
    parts = [paragraphs(finding.why), *map(_cell, cells), row(*map(way_on, ways_on))]
    key = f"{finding.kind} {cells[0].column}" if cells else finding.why
    return tag("div", parts, class_="pcalab-caution", role="alert", data_key=key)


def decisions(findings: Iterable[Finding]) -> str:
    """Rows that were left out, each with the button that puts it back."""
    rows = (row(tag("span", escape(str(finding))), *map(way_on, finding.ways_on)) for finding in findings)
    return tag("div", rows, class_="pcalab-scroll")


def answers(ways: Iterable[WayOn]) -> str:
    return "".join(
        row(
            tag("span", escape(way.words)),
            tag("code", escape(f"{way.keyword}={way.value!r}")),
            button(say("Undo"), "undo", keyword=way.keyword, literal=repr(way.value)),
        )
        for way in ways
    )


def _cell(cell: Cell) -> str:
    who = f"{cell.sample} {cell.name}".strip()
    label = say("{who}, {column}, cell {address}: {text}", who=who, **cell._asdict())
    typed = tag("input", type="text", required=True, size=8, placeholder=say("right value"))
    parts = [
        tag("label", [escape(label), typed]),
        tag("button", escape(say("Correct")), type="submit"),
        way_on(WayOn(say("Set {who} aside", who=who), "set_aside", [cell.sample])),
    ]
    sends = request("correct", literal=repr(cell.key))
    return tag("form", parts, class_="pcalab-row", data_request=sends, data_key=f"{cell.address} {cell.text}")
