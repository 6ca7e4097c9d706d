"""The lessons, as the tests in this folder see them."""

import nbformat
import pytest

from pcalab.course.lessons import shipped_lessons

every_lesson = pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.name[:2])


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]
