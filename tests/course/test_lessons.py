"""Finding the shipped lessons and copying them."""

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from pcalab.course.lessons import copy_missing, find_lesson, shipped_lessons


@pytest.fixture(autouse=True)
def own_jupyter_data(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


@pytest.mark.parametrize("name", ["1", "01", "01_score_cloud", "01_score_cloud.ipynb"])
def test_a_lesson_is_found_by_number_or_name(name):
    assert find_lesson(name).name == "01_score_cloud.ipynb"


@pytest.mark.parametrize("name", ["", "99", "score", "../01"])
def test_an_unknown_lesson_gets_the_list(name):
    with pytest.raises(ValueError, match="00_start_here, 01_score_cloud"):
        find_lesson(name)


def test_only_missing_lessons_are_copied(tmp_path):
    folder = tmp_path / "课程" / "my work"
    first, second, *_ = copies = copy_missing(folder)
    for copy, lesson in zip(copies, shipped_lessons(), strict=True):
        assert nbformat.read(copy, 4).cells == nbformat.read(lesson, 4).cells
    first.write_bytes(b"my own work")
    second.unlink()
    assert copy_missing(folder) == [second]
    assert first.read_bytes() == b"my own work"


def test_fresh_copies_are_trusted_and_other_files_are_not(tmp_path):
    stranger = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])
    nbformat.write(stranger, tmp_path / "00_start_here.ipynb")
    copy = copy_missing(tmp_path)[0]
    notary = NotebookNotary()
    assert notary.check_signature(nbformat.read(copy, 4))
    assert not notary.check_signature(nbformat.read(tmp_path / "00_start_here.ipynb", 4))
    notary.store.close()
