"""Run lessons again in place, so that an unchanged lesson gives no diff."""

from pathlib import Path

import nbformat
import zmq
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from pcalab.course.lessons import shipped_lessons
from pcalab.course.server import OwnKernel
from pcalab.course.stills import keep_stills

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(path: Path) -> nbformat.NotebookNode:
    """The notebook at `path`, freshly run, with its widgets' state. Any error in a cell is raised."""
    notebook = nbformat.read(path, as_version=4)
    encryption = "auto" if zmq.has("curve") else "disabled"
    kernel = AsyncKernelManager(kernel_spec_manager=OwnKernel(), transport_encryption=encryption)
    client = NotebookClient(notebook, kernel, record_timing=False, coalesce_streams=True, iopub_timeout=30)
    try:
        client.execute(cleanup_kc=True)
    except CellExecutionError as error:
        raise ValueError(f"{path.name} failed. {error}") from error
    # IPython reports an error raised while displaying a result, but calls the cell a success.
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                raise ValueError(f"{path.name} failed in\n{cell.source}\n" + "\n".join(output.traceback))
    return notebook


def refresh(paths: list[Path]) -> None:
    for path in paths or shipped_lessons():
        print(f"Running {path.name}", flush=True)
        notebook = execute(path)
        keep_stills(notebook)
        notebook.metadata.update(METADATA)
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
