import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from pcalab.course.lessons import find_lesson
from tests.browser import lab
from tests.browser.slides import every_step, faults, place, presented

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
        page.keyboard.press("PageDown")
        assert place(page) > (line, 0)
        page.keyboard.press("Escape")
        page.keyboard.press("ArrowLeft")
        assert (int(slider.input_value()), place(page)) == (dragged + 1, (line, 0))

        go_to(page, slide_with("move_the_students("))
        before = marks(page)
        lab.drag(page, lab.place(grip, 0.9, 0.3), lab.place(grip, 0.9, 0.9))
        lab.wait_until(lambda: marks(page) != before)
        expect(page.locator(".pcalab-problem")).to_be_empty()

        assert page.request.get(page.url.partition("?")[0]).status == 403
    assert not (tmp_path / "work").exists()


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
            assert lines.count() == number or number > 5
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
