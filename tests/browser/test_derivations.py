"""Every derivation of the course, as JupyterLab shows it in a notebook that is not trusted."""

import nbformat

from pcalab.derivation import derive
from pcalab.derivation.symbols import U, W, Xc
from tests.derivation.lesson_chains import NOTEBOOKS, code_cells

TOO_WIDE = """tables => tables.flatMap(table => {
    const output = table.closest('.jp-RenderedMarkdown');
    output.style.cssText = 'flex: none; box-sizing: border-box; width: 800px';
    return output.scrollWidth > output.clientWidth ? [output.querySelector('strong').textContent] : [];
})"""


def test_derivations_are_typeset_and_fit_800_pixels(lab):
    outputs = [output for path in NOTEBOOKS for cell in code_cells(path) for output in cell.outputs]
    outputs = [output for output in outputs if "derivation" in output.get("metadata", {})]
    data, metadata = derive("Refused", Xc @ U @ W, (Xc @ U.T @ W, "A slip."))._repr_mimebundle_()
    outputs.append(nbformat.v4.new_output("display_data", data, metadata=metadata))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[out]) for out in outputs])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / "derivations.ipynb")

    with lab.open("derivations", run=False) as page:
        page.wait_for_function(
            """count => {
                const tables = [...document.querySelectorAll('.pcalab-derivation')];
                return tables.length === count && tables.every(table => table.querySelector('mjx-container'));
            }""",
            arg=len(outputs),
        )
        page.add_style_tag(content="* { content-visibility: visible !important }")  # cells out of view too
        tables = page.locator(".pcalab-derivation")
        assert not page.evaluate("jupyterapp.shell.currentWidget.content.model.cells.get(0).trusted")
        assert page.locator("mjx-merror").all_inner_texts() == []
        assert [text for text in tables.all_inner_texts() if "$" in text] == []
        assert tables.evaluate_all(TOO_WIDE) == []
        assert "Take" in tables.last.inner_text()
