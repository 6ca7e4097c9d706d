import subprocess
import sys
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from pcalab.course.lessons import find_lesson
from tests.browser.lab import drag, place, stage

SUM = " + ".join(["x^2"] * 30)
WIDE_TEXT = (
    f"# Wide\n\n${SUM}$.\n\n$${SUM}$$\n\n{'| heading ' * 12}|\n{'|---' * 12}|\n" + f"{'| 1 ' * 12}|\n" * 30
)
WIDE_DERIVATION = """from pcalab.derivation import derive
from pcalab.derivation.symbols import w
print("wide " * 40)
derive("Wide", 12 * w, (w + w + w + w + w + w + w + w + w + w + w + w, "Count."))"""

PROSE = """main => {
  const copy = main.cloneNode(true);
  copy.querySelectorAll("pre, code, mjx-container, figure").forEach((part) => part.remove());
  return copy.textContent;
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Lesson 01, and under lesson 02's name a page of things too wide for a phone."""
    folder = tmp_path_factory.mktemp("site")
    lessons = [find_lesson("01"), tmp_path_factory.mktemp("lessons") / find_lesson("02").name]
    cells = [new_markdown_cell(WIDE_TEXT), new_code_cell(WIDE_DERIVATION), new_markdown_cell("## The end")]
    nbformat.write(new_notebook(cells=cells), lessons[1])
    subprocess.run([sys.executable, "-m", "pcalab", "site", folder, *lessons], check=True)
    return folder


@contextmanager
def opened(browser, file, width):
    """The file opened from disk, offline. It must raise no script error, and every request must succeed."""
    with browser.new_context(offline=True, viewport={"width": width, "height": 800}) as context:
        page, complaints = context.new_page(), []
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("requestfailed", lambda request: complaints.append(request.url))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        yield page
        assert complaints == []


def test_a_lesson_works_from_disk(browser, site):
    with opened(browser, site / "index.html", 1280) as page:
        page.get_by_role("link", name="The score cloud").click()
        page.wait_for_selector("body[data-ready]:has(header)")
        prose = page.locator("main").evaluate(PROSE)
        assert page.locator("mjx-container > svg").count() > 30
        assert "$" not in prose
        assert "Replace the" not in prose
        assert prose.count("Your turn.") == prose.count("To have your own answer checked") > 0
        assert page.locator("[data-mjx-error], a[href$='.ipynb']").count() == 0
        assert all(page.locator(".picture img").evaluate_all("all => all.map(image => image.alt)"))

        line = stage(page, 1)
        grip, marks = line.locator(".pcalab-grip").first, line.locator("svg").first
        before = marks.inner_html(), line.locator("output").inner_text()
        drag(page, place(grip, 0.6, 0.2), place(grip, 0.95, 0.4))
        assert marks.inner_html() != before[0]
        assert line.locator("output").inner_text() != before[1]

        live = page.locator(".stage:has(figcaption)")
        expect(live).to_contain_text("A still picture")
        assert live.get_by_role("img", name=live.locator(".pcalab-stage").get_attribute("aria-label")).count()
        assert live.locator("svg path").count() > 0
        assert live.locator("button, .pcalab-grip").count() == 0

        solution = page.locator("main details", has_text="def shadows_of")
        expect(solution.locator("pre")).to_be_hidden()
        solution.locator("summary").click()
        expect(solution.locator("pre")).to_be_visible()
        assert page.locator(f".markdown a[href='{find_lesson('02').stem}.html']").count() > 0
        for link in page.locator("a[href*='.html']").evaluate_all(
            "all => all.map(a => a.getAttribute('href'))"
        ):
            assert (site / link.partition("#")[0]).is_file()


def test_nothing_widens_a_phone(browser, site):
    with opened(browser, site / f"{find_lesson('02').stem}.html", 360) as page:
        assert page.locator(".pcalab-derivation mjx-container").count() == 2
        page.locator("main details").evaluate_all("all => all.forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for wide in (
            "mjx-container[display]",
            ".markdown .scroller",
            ".output pre",
            "tr + .pcalab-step td + td",
        ):
            assert (
                page.locator(wide).first.evaluate("part => (part.scrollLeft = 50, part.scrollLeft)") == 50
            ), wide
        page.get_by_text("Contents", exact=True).click()
        page.locator("#contents").get_by_role("link", name="The end").click()
        expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()
        expect(page.locator("#contents nav")).to_be_hidden()
