import asyncio

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from pcalab.course.running import run_async, running


def test_a_prelude_runs_first_and_leaves_no_trace(tmp_path):
    nbformat.write(new_notebook(cells=[new_code_cell("print(word)")]), tmp_path / "a.ipynb")

    async def cells():
        assert isinstance(asyncio.get_running_loop(), asyncio.SelectorEventLoop)
        async with running(tmp_path / "a.ipynb", tmp_path, prelude="word = 'first'") as run:
            return run.notebook.cells

    (cell,) = run_async(cells())
    assert (cell.execution_count, cell.outputs[0].text) == (1, "first\n")
