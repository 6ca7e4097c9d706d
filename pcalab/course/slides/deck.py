"""Cut a lesson that has been run into slides, by its cells' slide types."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import Tag
from nbformat import NotebookNode

from pcalab.course.web import fill
from pcalab.course.web.cells import Widgets, render_cell

OPENING = ("slide", "subslide")
LEFT_OUT = ("notes", "skip")
HIDE_CODE = "hide-input"


@dataclass
class Slide:
    section: str
    cells: list[Tag] = field(default_factory=list)


def cut(notebook: NotebookNode, widgets: Widgets, folder: Path) -> list[Slide]:
    """A notebook in which no cell starts a slide gets a slide for each cell."""
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in notebook.cells]
    uncut = not set(kinds) & set(OPENING)
    slides: list[Slide] = []
    section = ""
    for number, (cell, kind) in enumerate(zip(notebook.cells, kinds, strict=True), start=1):
        if kind in LEFT_OUT:
            continue
        html = _for_the_room(render_cell(cell, widgets, folder), HIDE_CODE in cell.metadata.get("tags", []))
        if not html.contents:
            continue
        if heading := html.select_one("h1, h2, h3"):
            section = re.sub(r"\$(.+?)\$", _as_plain_text, heading.get_text())
        if uncut or kind in OPENING or not slides:
            slides.append(Slide(section))
        elif kind == "fragment":
            html["data-waits"] = ""
        html["data-cell"] = str(number)
        slides[-1].cells.append(html)
    return slides


def _as_plain_text(formula: re.Match[str]) -> str:
    """The footer's menu cannot typeset."""
    return re.sub(r"[\\_{}]", "", formula[1])


def _for_the_room(cell: Tag, hide_code: bool) -> Tag:
    if (hide_code or cell.select_one("figure, .pcalab-derivation")) and not cell.select_one(".error"):
        for source in cell.select(".source"):
            source.decompose()
    for table in cell.select(".pcalab-derivation"):
        for step in table.select(".pcalab-step")[1:]:
            step["data-waits"] = ""
    for link in cell.select("a[href]"):
        if "://" in link["href"]:
            link["target"] = "_blank"
        else:
            link.unwrap()  # only this lesson is being served
    return cell


def deck_page(notebook: NotebookNode, widgets: Widgets, path: Path) -> str:
    slides = cut(notebook, widgets, path.parent)
    if not slides:
        raise ValueError(f"{path.name} has nothing to show. Give a cell the slide type Slide.")
    return fill("slides.html", title=slides[0].section or path.stem, slides=slides)
