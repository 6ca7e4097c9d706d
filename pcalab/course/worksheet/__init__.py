"""Homework with fresh numbers: `problems` draws them, the template words them, `notebooks` binds it."""

from pathlib import Path

import nbformat

from pcalab.course.lessons import make_writable_folder
from pcalab.course.worksheet.notebooks import key_notebook, student_notebook


def write_worksheet(seed: int, folder: Path, force: bool = False) -> None:
    """Write the students' sheet and its key. The sheet omits the seed, which would give the key away."""
    key = key_notebook(seed)
    sheet_path, key_path = folder / "homework.ipynb", folder / "homework_key.ipynb"
    notebooks = {sheet_path: student_notebook(key), key_path: key}
    for path in notebooks:
        if path.exists() and not force:
            raise FileExistsError(f"{path} exists. Choose another folder, or add --force to replace it.")
    make_writable_folder(folder)
    for path, notebook in notebooks.items():
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    print(f"Hand out: {sheet_path}\nKeep:     {key_path}")
    print("Keep the seed to yourself too: anyone who knows or guesses it can make the key.")
