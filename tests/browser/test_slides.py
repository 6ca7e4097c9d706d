import re

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from pcalab.course.lessons import find_lesson
from tests.browser import lab
from tests.browser.slides import every_step, faults, place, presented

expect.set_options(timeout=30_000)
LONG_DERIVATION = """from pcalab.derivation import derive
from pcalab.derivation.symbols import w
derive("Long", w, *[(n * w / n, f"Reason {n}.") for n in range(2, 16)])"""


def go_to(page, slide, step=0):
    page.evaluate("(hash) => { location.hash = hash }", f"#{slide}.{step}")
    page.wait_for_selector(f'body[data-place="{slide}.{step}"]', state="attached")


def marks(page):
    return page.locator(".pcalab-panel > svg").first.inner_html()


def test_lesson_01_pages_through_and_its_widgets_move(browser, tmp_path):
    cells = nbformat.read(find_lesson("01"), 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    with presented(browser, tmp_path, "01") as page:
        seen, slide_of = [], {}
        for number, _ in every_step(page):
            assert faults(page) == "", number
            seen.append(page.locator(".slide").inner_text())
            for cell in page.locator(".cell").evaluate_all("cells => cells.map(cell => cell.dataset.cell)"):
                slide_of[int(cell) - 1] = number
        assert len(seen) == kinds.count("slide") + kinds.count("fragment")
        assert len(set(seen)) == len(seen)  # every press shows something new
        assert list(slide_of) == [index for index, kind in enumerate(kinds) if kind not in ("notes", "skip")]

        def slide_with(call):
            return next(slide_of[index] for index in slide_of if call in cells[index].source)

        line = slide_with("turn_the_line(")
        go_to(page, line)
        page.set_viewport_size({"width": 1920, "height": 1080})
        page.wait_for_function("document.querySelector('#screen').getBoundingClientRect().width === 1920")
        slider, grip, before = page.locator(".slide input"), page.locator(".pcalab-grip").first, marks(page)
        start = int(slider.input_value())
        lab.drag(page, lab.place(grip, 0.6, 0.2), lab.place(grip, 0.95, 0.4))
        dragged = int(slider.input_value())
        assert 0 < dragged < start
        assert marks(page) != before
        page.keyboard.press("ArrowRight")
        assert (int(slider.input_value()), place(page)) == (dragged + 1, (line, 0))
        expect(page.locator("#hint")).to_be_visible()
        page.keyboard.press("PageDown")
        assert place(page) > (line, 0)
        page.keyboard.press("Escape")
        page.keyboard.press("ArrowLeft")
        assert (int(slider.input_value()), place(page)) == (dragged + 1, (line, 0))

        page.get_by_role("button", name="Best angle").click()
        page.keyboard.press("ArrowRight")
        assert (slider.input_value(), place(page)) == ("20", (line, 1))
        grip.click()
        page.keyboard.press("b")
        held = slider.input_value()
        page.mouse.click(*lab.place(grip, 0.5, 0.1))
        page.keyboard.press("b")
        page.keyboard.press("ArrowLeft")
        assert (slider.input_value(), place(page)) == (held, (line, 1))  # each only ended a black screen

        go_to(page, slide_with("move_the_students("))
        before = marks(page)
        lab.drag(page, lab.place(grip, 0.47, 0.52), lab.place(grip, 0.9, 0.9))
        lab.wait_until(lambda: marks(page) != before)
        expect(page.locator(".pcalab-problem")).to_be_empty()

        printed = page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", printed)) == kinds.count("slide")

        assert page.request.get(page.url.partition("?")[0]).status == 403
    assert not any((tmp_path / "work").iterdir())


def test_an_edited_lesson_is_presented_as_it_is_saved(browser, tmp_path):
    def save(title):
        cells = [
            (new_markdown_cell(title), "slide"),
            (new_code_cell("half an answer"), "skip"),
            (new_code_cell(LONG_DERIVATION), "slide"),
            (new_markdown_cell("Too many words. " * 600), "slide"),
            (new_markdown_cell("Many words. " * 200), "slide"),
        ]
        for cell, kind in cells:
            cell.metadata.slideshow = {"slide_type": kind}
        nbformat.write(new_notebook(cells=[cell for cell, _ in cells]), own)
        return own.read_bytes()

    own = tmp_path / "work" / find_lesson("01").name
    own.parent.mkdir()
    save("# My title")
    with presented(browser, tmp_path, "01") as page:
        expect(page.locator("h1")).to_have_text("My title")
        for number in range(1, 16):
            page.keyboard.press("ArrowRight")
            lines = page.locator(".pcalab-step:visible")
            assert lines.count() == number or number > 4
            assert number == 1 or f"Reason {number}." in lines.last.inner_text()
            assert faults(page) == ""
        assert lines.count() < 15
        go_to(page, 3)
        assert "overflows" in faults(page)
        go_to(page, 4)
        assert "type shrinks" in faults(page)

        saved = save("# Second thoughts")
        page.reload()
        page.wait_for_selector('body[data-place="4.0"]', state="attached")
        page.keyboard.press("Home")
        expect(page.locator("h1")).to_have_text("Second thoughts")
    assert list(own.parent.iterdir()) == [own]
    assert own.read_bytes() == saved


LIVE = """import os
from pcalab.figures.canvas import canvas
from pcalab.stage import Slider, Stage
print(os.getpid())
figure, ax = canvas("A title that counts", size=(6, 3))
Stage(figure, lambda n: [ax.set_title(f"n = {n}")], {"n": Slider("n", range(9))}, live=True)"""


def test_a_talk_outlasts_new_slides_and_a_dead_kernel_and_goes_on_to_a_lesson(browser, tmp_path):
    def marked(cell, kind):
        cell.metadata.slideshow = {"slide_type": kind}
        return cell

    def reload(expected):
        page.reload()
        page.wait_for_selector(f'body[data-place="{expected}"]', state="attached")

    cells = [
        marked(new_markdown_cell(r"$\newcommand{\spread}{\lambda}$ Set-up"), "skip"),
        marked(new_markdown_cell(r"The variance is $\spread$."), "slide"),
        marked(new_markdown_cell("Ask the back row."), "notes"),
        marked(new_code_cell(LIVE), "slide"),
    ]
    talk = tmp_path / "talk.ipynb"
    nbformat.write(new_notebook(cells=cells), talk)
    with presented(browser, tmp_path, str(talk)) as page:
        assert faults(page) == ""
        with page.expect_popup() as opening:
            page.keyboard.press("n")
        notes = opening.value
        expect(notes.locator("aside:visible")).to_contain_text("Ask the back row.")
        notes.keyboard.press("ArrowRight")
        expect(notes.locator("aside:visible header")).to_contain_text("2 / 2")

        kernel = psutil.Process(int(page.locator(".output pre").first.inner_text()))
        kernel.kill()
        lab.wait_until(lambda: not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE)
        page.get_by_role("slider").fill("3")
        expect(page.get_by_role("alert")).to_contain_text("Reload")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        reload("2.0")
        page.get_by_role("slider").fill("4")
        expect(page.locator(".pcalab-panel")).to_contain_text("n = 4")

        nbformat.write(new_notebook(cells=[marked(new_markdown_cell("# New"), "slide"), *cells]), talk)
        reload("3.0")
        expect(notes.locator("aside:visible header")).to_contain_text("3 / 3")

        page.get_by_label("Go to a lesson").select_option("00")
        expect(page.locator("h1")).to_contain_text("00", timeout=60_000)
        page.wait_for_selector("body[data-place]", state="attached")
        page.keyboard.press("End")
        expect(page.get_by_role("button", name="On to lesson 01")).to_be_visible()
