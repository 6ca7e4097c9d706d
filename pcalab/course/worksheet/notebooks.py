"""Fill in the homework's template as an nbgrader source notebook, and strip that to the students' sheet."""

import hashlib
import re
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import nbformat
import numpy as np
from nbformat import NotebookNode
from numpy.typing import ArrayLike

from pcalab.course.worksheet.problems import TOLERANCE, draw_problems

# In the template, a line "%% KIND NAME [POINTS]" starts a cell. Each kind's cell type and nbgrader flags:
KINDS = {
    "text": ("markdown", {"locked"}),
    "given": ("code", {"locked"}),
    "answer": ("code", {"solution"}),
    "check": ("code", {"grade", "locked"}),
    "working": ("markdown", {"grade", "solution"}),
}
CELL_START = re.compile(r"^%% (\w+) (\S+) ?(\d*)\n", re.MULTILINE)
SECRET = re.compile(
    r"^( *)(?:###|===) BEGIN (SOLUTION|HIDDEN TESTS)\b.*?END \2[^\n]*", re.MULTILINE | re.DOTALL
)


@cache
def template() -> jinja2.Template:
    # Values go between << and >>, because LaTeX is full of double braces.
    environment = jinja2.Environment(
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(number=number, factor=factor, row=row, matrix=matrix, python=python)
    return environment.from_string(Path(__file__).with_name("homework.md.jinja").read_text(encoding="utf-8"))


def key_notebook(seed: int) -> NotebookNode:
    problems = draw_problems(seed)
    # The label pairs a sheet with its key. It comes from numbers that the sheet shows anyway.
    label = hashlib.sha256(python(problems["school"].marks).encode()).hexdigest()[:4].upper()
    text = template().render(problems, seed=seed, label=label, tolerance=TOLERANCE)

    fields = CELL_START.split(text)[1:]
    cells = [make_cell(*fields[start : start + 4]) for start in range(0, len(fields), 4)]
    next(cell for cell in cells if cell.id == "given-tools").metadata.jupyter = {"source_hidden": True}
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec})


def make_cell(kind: str, name: str, points: str, source: str) -> NotebookNode:
    cell_type, flags = KINDS[kind]
    grading: dict[str, Any] = {flag: flag in flags for flag in ("grade", "solution", "locked", "task")}
    grading |= {"schema_version": 3, "grade_id": f"{kind}-{name}"}
    if "grade" in flags:
        grading["points"] = int(points or 0)
    new_cell = nbformat.v4.new_code_cell if cell_type == "code" else nbformat.v4.new_markdown_cell
    return new_cell(source.strip(), id=grading["grade_id"], metadata={"nbgrader": grading})


def student_notebook(key: NotebookNode) -> NotebookNode:
    """The key without its solutions and hidden tests. nbgrader can mark it like a release of its own."""
    sheet = deepcopy(key)
    for cell in sheet.cells:
        cell.source = SECRET.sub(stub, cell.source).strip()
        cell.metadata.deletable = False
        cell.metadata.editable = cell.metadata.nbgrader.solution
    return sheet


def stub(secret: re.Match[str]) -> str:
    if secret[0].startswith("==="):
        return "*Double-click here, and write your working.*"
    indent = secret[1]
    return f"{indent}return ..." if indent else ""


def number(value: float, decimals: int = 3) -> str:
    return np.format_float_positional(round(float(value), decimals) + 0.0, trim="-")


def factor(value: float) -> str:
    """A number as it is written in a product or after a sign."""
    return f"({number(value)})" if value < 0 else number(value)


def row(values: ArrayLike, decimals: int = 3) -> str:
    return "(" + ", ".join(number(value, decimals) for value in np.ravel(values)) + ")"


def matrix(values: ArrayLike, decimals: int = 3) -> str:
    rows = (" & ".join(number(value, decimals) for value in line) for line in np.asarray(values))
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


def python(values: ArrayLike) -> str:
    """A number or nested list as Python source."""
    array = np.asarray(values)
    return f"[{', '.join(map(python, array))}]" if array.ndim else number(array.item(), 4)
