"""Find the lessons that ship with the package, and copy them to a work folder."""

import tempfile
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

PACKAGE = Path(__file__).resolve().parents[1]


def shipped_lessons() -> list[Path]:
    """The lessons in order. A wheel keeps them inside the package, a checkout beside it."""
    for folder in (PACKAGE / "notebooks", PACKAGE.parent / "notebooks"):
        if lessons := sorted(folder.glob("[0-9][0-9]_*.ipynb")):
            return lessons
    raise FileNotFoundError(f"No lessons were found with the package in {PACKAGE}. Install pcalab again.")


def find_lesson(name: str) -> Path:
    """The shipped lesson called "1", "01", "01_score_cloud" or "01_score_cloud.ipynb"."""
    lessons = shipped_lessons()
    for lesson in lessons:
        if name in (lesson.name, lesson.stem, lesson.name[:2], str(int(lesson.name[:2]))):
            return lesson
    choices = ", ".join(lesson.stem for lesson in lessons)
    raise ValueError(f"There is no lesson {name!r}. Give the number of one of these: {choices}.")


def make_writable_folder(folder: Path) -> None:
    """Create the folder if need be, and make sure that files can be saved in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise OSError(f"Cannot save in {folder} ({cause}). Choose a folder that you can write to.") from error


def copy_missing(folder: Path) -> list[Path]:
    """Copy the lessons that the folder lacks, and return the new files. Nothing is ever overwritten."""
    make_writable_folder(folder)
    copies = []
    for lesson in shipped_lessons():
        copy = folder / lesson.name
        try:
            file = copy.open("xb")
        except FileExistsError:
            continue
        try:
            with file:
                file.write(lesson.read_bytes())
        except BaseException:
            # Half a lesson would pass for the student's own work, and never be replaced.
            copy.unlink()
            raise
        copies.append(copy)
    trust(copies)
    return copies


def trust(notebooks: list[Path]) -> None:
    """Sign the notebooks as `jupyter trust` does, so that their saved outputs show in full."""
    notary = NotebookNotary()
    try:
        for notebook in notebooks:
            notary.sign(nbformat.read(notebook, as_version=nbformat.NO_CONVERT))
    finally:
        notary.store.close()
