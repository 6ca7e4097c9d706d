from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcalab.course import site as course_site
from pcalab.course.site import explain_kernel_steps, link_pages
from pcalab.course.web.cells import parse


def write_site(*arguments):
    """In a thread, as the browser tests leave an event loop running in this one."""
    with ThreadPoolExecutor() as pool:
        pool.submit(course_site.write_site, *arguments).result()


def notebook(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_only_force_replaces_pages_and_other_files_stay(tmp_path, capsys):
    lesson = notebook(
        tmp_path / "a b.ipynb", new_markdown_cell("# X < Y\n\n**Why?**"), new_markdown_cell("## Part")
    )
    site = tmp_path / "site"
    site.mkdir()
    for name in ("index.html", "CNAME"):
        (site / name).write_text("mine")
    before = contents(site)
    with pytest.raises(FileExistsError, match="--force"):
        write_site(site, False, [lesson])
    assert contents(site) == before
    assert capsys.readouterr().out == ""  # refused before the long work

    write_site(site, True, [lesson])
    assert "[1/1] Running a b.ipynb" in capsys.readouterr().out
    assert {path.name for path in site.iterdir()} == {"CNAME", "index.html", "a b.html", "assets"}
    assert (site / "CNAME").read_text() == "mine"
    assert (site / "assets/mathjax/LICENSE").is_file()
    link = parse((site / "index.html").read_text(encoding="utf-8")).select_one(".lessons a")
    assert (link["href"], link.b.string, link.span.string) == ("a%20b.html", "X < Y", "Why?")


def test_a_failed_run_leaves_things_as_they_were(tmp_path):
    good = notebook(tmp_path / "good.ipynb", new_markdown_cell("# Good"))
    bad = notebook(tmp_path / "bad.ipynb", new_code_cell("1 / 0"))
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=r"bad.ipynb, where cell 1 \(1 / 0\) raised ZeroDivisionError"):
        write_site(tmp_path / "site", False, [good, bad])
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [("index.ipynb", "same name"), ("lost.ipynb", "no notebook"), ("torn.ipynb", "is not a notebook")],
)
def test_bad_notebooks_are_named(tmp_path, name, cause):
    (tmp_path / "torn.ipynb").write_text("half a fi")
    with pytest.raises(ValueError, match=cause):
        write_site(tmp_path / "site", False, [tmp_path / name])


def test_links_to_notebooks_lead_to_their_pages():
    addresses = ["01_a.ipynb", "./01_a.ipynb#Part", "02_unpublished.ipynb", "https://example.org/01_a.ipynb"]
    body = parse("".join(f'<a href="{address}">x</a>' for address in addresses))
    link_pages(body, {"01_a.ipynb"})
    assert [link["href"] for link in body.select("a")] == ["01_a.html", "01_a.html#Part", addresses[-1]]
    assert body.get_text() == "xxxx"


@pytest.mark.parametrize(
    ("sentence", "explained"),
    [
        ("Press <b>Shift+Enter</b>.", True),
        ("Delete the 2 and run the cell again.", True),
        ("Run <code>help(biplot)</code> to see more.", True),
        ("Just run the next two code cells.", True),
        ("You can edit a line.", True),
        ("There we run plain PCA.", False),
        ("Cover one cell of a row.", False),
    ],
)
def test_instructions_that_take_a_kernel_are_explained(sentence, explained):
    body = parse(f'<div class="markdown"><p>{sentence}</p></div>')
    explain_kernel_steps(body)
    assert ("has been run for you" in body.get_text()) == explained
