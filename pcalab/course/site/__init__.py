"""`pcalab site`: the course as static pages, whose exercises are checked in the reader's browser."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pcalab.course.lessons import make_writable_folder, shipped_lessons
from pcalab.course.running import Run, run_async, running
from pcalab.course.site import package
from pcalab.course.site.names import PRELUDE
from pcalab.course.site.pages import Page, lesson_page, render_site
from pcalab.course.site.runtime import NoRuntime, runtime_files
from pcalab.course.web import ASSETS
from pcalab.files import write_whole
from pcalab.language import say


def write_site(folder: Path, force: bool = False, notebooks: Sequence[Path] = ()) -> None:
    """Run the notebooks, by default the shipped lessons, and write their pages once all have succeeded."""
    lessons = list(notebooks or shipped_lessons())
    page_names = ["index.html", *(f"{lesson.stem}.html" for lesson in lessons)]
    if len({name.casefold() for name in page_names}) < len(page_names):
        raise ValueError(say("Two pages would have the same name. Rename a notebook; 'index' is taken too."))
    for lesson in lessons:
        if not lesson.is_file():
            raise ValueError(
                say("There is no notebook {path}. Give the path of an .ipynb file.", path=lesson)
            )
    files = {
        file.relative_to(ASSETS.parent).as_posix(): file.read_bytes()
        for file in ASSETS.rglob("*")
        if file.is_file() and not file.name.startswith("slide")
    }
    files[f"assets/{package.WHEEL}"] = package.wheel()
    _check_free(folder, [*page_names, *files], force)

    was_there = folder.exists()
    make_writable_folder(folder)
    try:
        pages = run_async(_run_all(lessons, at_home=bool(notebooks)))
        python = _python_files() if any(page.steps for page in pages) else {}
        files |= {f"assets/python/{name}": content for name, content in python.items()}
        files |= render_site(pages, {name: len(content) for name, content in python.items()})
        write_whole({folder / name: content for name, content in files.items()}, overwrite=force)
    finally:
        if not was_there and not any(folder.iterdir()):
            folder.rmdir()
    print(say("Wrote {path}. Put its folder on any web server.", path=(folder / "index.html").resolve()))
    print(say("To try it here, run this in that folder: python -m http.server --bind 127.0.0.1"))


def _check_free(folder: Path, names: Iterable[str], force: bool) -> None:
    """Refuse before the long work what `write_whole` would refuse after it."""
    for path in (folder / name for name in names):
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            message = say("Something else stands in the way of {path}. Choose another folder.", path=path)
            raise FileExistsError(message)
        if path.exists() and not force:
            message = say(
                "{path} exists. Choose another folder, or add --force to replace the site.", path=path
            )
            raise FileExistsError(message)


def _python_files() -> dict[str, bytes]:
    try:
        return runtime_files() | {"pcalab.zip": package.for_the_page()}
    except NoRuntime as lack:
        print(say("This site lacks Python for the browser, so it will check only the concept questions."))
        print(lack)
        print(say("Then run this command again, with --force."))
        return {}


async def _run_all(lessons: list[Path], at_home: bool) -> list[Page]:
    """A user's notebook runs `at_home`, beside its data. A shipped one must leave nothing in the package."""
    pages = []
    for number, lesson in enumerate(lessons, start=1):
        print(f"[{number}/{len(lessons)}]", say("Running {name}", name=lesson.name), flush=True)
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            async with running(lesson, lesson.parent if at_home else Path(scratch), PRELUDE) as run:
                if failures := run.failures():
                    raise ValueError(
                        say(
                            "No site was written. Mend {name}, where {fault}",
                            name=lesson.name,
                            fault=failures[0],
                        )
                    )
                await _record_live_stages(run, lesson)
                pages.append(lesson_page(run, lesson, lessons))
    return pages


async def _record_live_stages(run: Run, lesson: Path) -> None:
    """Put in each live stage's place the form of it that moves with no kernel, if it has one."""
    for name, widget in run.widgets.items():
        if "scene" in widget and json.loads(widget["scene"])["live"]:
            reply = await run.ask(name, {"number": 0}) or {}
            if "error" in reply:
                raise ValueError(
                    say(
                        "No site was written. Mend {name}, where {fault}",
                        name=lesson.name,
                        fault=reply["error"],
                    )
                )
            widget["scene"] = reply.get("scene", widget["scene"])
