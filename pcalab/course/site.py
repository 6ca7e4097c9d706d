"""`pcalab site`: the course as static pages, which need no Python and no network."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup

from pcalab.course.lessons import make_writable_folder, shipped_lessons
from pcalab.course.running import Run, running
from pcalab.course.web import ASSETS, fill
from pcalab.course.web.cells import parse, render_cell

# How the lessons ask for something that takes a kernel.
NEEDS_KERNEL = re.compile(r"Shift\+Enter|\b[Rr]un (\w+ ){1,4}(cells?|name)\b|\bRun \w+\(|\b[Ee]dit (a|the) ")
ALREADY_RUN = (
    '<span class="aside">On this page every cell has been run for you. '
    'To run or edit one, use <a href="index.html#notebooks">the notebook</a>.</span>'
)
HAS_CONTROLS = (
    '<p class="aside">This lesson has controls that work only in <a href="index.html#notebooks">the '
    "notebook</a>. On this page you can read about them, but not use them.</p>"
)
NOT_CHECKED = (
    '<span class="aside">Work it out, then unfold the solution. '
    'To have your own answer checked, use <a href="index.html#notebooks">the notebook</a>.</span>'
)


@dataclass
class Page:
    file: str
    title: str
    question: str
    sections: dict[str, str]
    body: str


def write_site(folder: Path, force: bool = False, notebooks: Sequence[Path] = ()) -> None:
    """Run the notebooks, by default the shipped lessons, and write their pages once all have succeeded."""
    lessons = list(notebooks or shipped_lessons())
    pages = ["index.html", *(f"{lesson.stem}.html" for lesson in lessons)]
    if len({name.casefold() for name in pages}) < len(pages):
        raise ValueError("Two pages would have the same name. Rename a notebook; 'index' is taken too.")
    for lesson in lessons:
        if not lesson.is_file():
            raise ValueError(f"There is no notebook {lesson}. Give the path of an .ipynb file.")
    files = {
        file.relative_to(ASSETS.parent).as_posix(): file.read_bytes()
        for file in ASSETS.rglob("*")
        if file.is_file() and file.stem != "slides"
    }
    check_free(folder, [*pages, *files], force)

    was_there = folder.exists()
    make_writable_folder(folder)
    try:
        site = render_site(asyncio.run(run_all(lessons, at_home=bool(notebooks))))
        files |= {name: html.encode("utf-8") for name, html in site.items()}
        check_free(folder, list(files), force)  # again, as the lessons took a while
        write_together(folder, files)
    finally:
        if not was_there and not any(folder.iterdir()):
            folder.rmdir()
    print(f"Open {(folder / 'index.html').resolve()}, or upload the folder to any web server.")


def write_together(folder: Path, files: dict[str, bytes]) -> None:
    """Write everything aside on the same disk first, so that a full disk leaves the folder as it was."""
    with TemporaryDirectory(prefix=".pcalab-", dir=folder) as staging:
        for number, content in enumerate(files.values()):
            Path(staging, str(number)).write_bytes(content)
        for number, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, str(number)).replace(folder / name)


def check_free(folder: Path, names: list[str], force: bool) -> None:
    for path in (folder / name for name in names):
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            raise FileExistsError(f"Something else stands in the way of {path}. Choose another folder.")
        if path.exists() and not force:
            raise FileExistsError(
                f"{path} exists. Choose another folder, or add --force to replace the site."
            )


async def run_all(lessons: list[Path], at_home: bool) -> list[Page]:
    """A user's notebook runs `at_home`, beside its data. A shipped one must leave nothing in the package."""
    pages = []
    for number, lesson in enumerate(lessons, start=1):
        print(f"[{number}/{len(lessons)}] Running {lesson.name}", flush=True)
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            async with running(lesson, lesson.parent if at_home else Path(scratch)) as run:
                if failures := run.failures():
                    raise ValueError(f"No site was written. Mend {lesson.name}, where {failures[0]}")
                pages.append(lesson_page(run, lesson, lessons))
    return pages


def lesson_page(run: Run, lesson: Path, lessons: list[Path]) -> Page:
    body = parse("")
    body.extend([render_cell(cell, run.widgets, lesson.parent) for cell in run.notebook.cells])
    link_pages(body, {other.name for other in lessons})
    explain_kernel_steps(body)
    fold_derivation_code(body)
    title = body.select_one("h1")
    bold = (part.get_text() for part in body.select(".cell:first-child strong"))
    return Page(
        file=f"{lesson.stem}.html",
        title=title.get_text() if title else lesson.stem,
        question=next((text for text in bold if text.endswith("?")), ""),
        sections={str(heading["id"]): heading.get_text() for heading in body.select(".markdown h2[id]")},
        body=str(body),
    )


def link_pages(body: BeautifulSoup, published: set[str]) -> None:
    """Point links to notebooks at their pages. One to a notebook that has no page becomes plain text."""
    for link in body.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if address.netloc or not address.path.endswith(".ipynb"):
            continue
        target = Path(unquote(address.path))
        if target.name in published:
            link["href"] = address._replace(path=quote(f"{target.stem}.html")).geturl()
        else:
            link.unwrap()


def explain_kernel_steps(body: BeautifulSoup) -> None:
    for part in body.select(".markdown :is(p, li:not(:has(p)), .scroller)"):
        if NEEDS_KERNEL.search(part.get_text()):
            part.append(parse(ALREADY_RUN))
    for verdict in body.select(".output:has(summary:-soup-contains(Solution)) > p:first-child"):
        if NEEDS_KERNEL.search(verdict.get_text()) and (heading := verdict.strong):
            verdict.clear()
            verdict.append(heading)
        verdict.append(parse(NOT_CHECKED))
    if body.select_one(".notice") and body.h1:
        body.h1.insert_after(parse(HAS_CONTROLS))


def fold_derivation_code(body: BeautifulSoup) -> None:
    """The code says just what its output says, and cannot be edited here."""
    for source in body.select(".cell:has(.pcalab-derivation):not(:has(details)) > .source"):
        fold = source.wrap(body.new_tag("details", attrs={"class": "folded"}))
        fold.insert(0, parse("<summary>The cell that checks this derivation</summary>"))


def render_site(pages: list[Page]) -> dict[str, str]:
    site = {"index.html": fill("index.html", title="PCA and kernel PCA", pages=pages)}
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        site[page.file] = fill(
            "lesson.html", title=page.title, pages=pages, page=page, before=before, after=after
        )
    return site
