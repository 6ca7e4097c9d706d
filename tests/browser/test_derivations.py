"""Every derivation of the course, as JupyterLab shows it in a notebook that is not trusted."""

import nbformat

from pcalab.derivation import derive, sqrt
from pcalab.derivation.symbols import Q, U, W, Xc
from tests.derivation.lesson_chains import NOTEBOOKS, chains_in

# The titles of the chains in which `selector` finds something that needs scrolling, at a width of output.
TOO_WIDE = """(tables, [width, selector]) => tables.flatMap(table => {
    const output = table.closest('.jp-RenderedMarkdown');
    output.style.cssText = `flex: none; box-sizing: border-box; width: ${width}px`;
    const parts = [output, ...output.querySelectorAll(selector)];
    const scrolls = parts.some(part => part.scrollWidth > part.clientWidth + 2);
    return scrolls ? [output.querySelector('strong').textContent] : [];
})"""


def test_derivations_are_typeset_and_fit_narrow_windows(lab):
    chains = [written.run() for path in NOTEBOOKS for written in chains_in(path)]
    chains.append(derive("Unjudged", Q, (sqrt(Q @ Q), "A root.")))
    chains.append(derive("Refused", Xc @ U @ W, (Xc @ U.T @ W, "A slip.")))
    outputs = [nbformat.v4.new_output("display_data", chain._repr_mimebundle_()[0]) for chain in chains]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[out]) for out in outputs])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / "derivations.ipynb")

    with lab.open("derivations", run=False, width=700) as page:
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
        assert "Take" in tables.last.inner_text()
        # A window of 700 px leaves an output 584. On a phone, one long term may scroll inside its own cell.
        assert tables.evaluate_all(TOO_WIDE, [560, "td"]) == []
        assert tables.evaluate_all(TOO_WIDE, [340, "tr"]) == []
