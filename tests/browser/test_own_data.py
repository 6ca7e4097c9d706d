"""Lesson 11's form, in JupyterLab: a file goes up, and class lists come down."""

import csv

import openpyxl
from playwright.sync_api import expect

from pcalab.panel.transfer import MOST_UPLOAD_BYTES
from tests.tables.twenty import CLEAN, GRADEBOOKS, USUAL

PATIENCE = {"timeout": 60_000}


def test_upload_stop_and_download(lab, tmp_path):
    with lab.open(["from pcalab.panel import Panel\nPanel()"]) as page:
        form = page.locator(".pcalab-panel")

        def says(words):
            expect(form.get_by_text(words).first).to_be_visible(**PATIENCE)

        def upload(name, content):
            (tmp_path / name).write_bytes(content)
            with page.expect_file_chooser() as chooser:
                form.get_by_role("button", name="Upload a file").click()
            chooser.value.set_files(tmp_path / name)

        def download(button):
            with page.expect_download() as arriving:
                form.get_by_role("button", name=button).click()
            arriving.value.save_as(path := tmp_path / arriving.value.suggested_filename)
            return path

        says("397 students placed")
        upload("huge.csv", b"1" * (MOST_UPLOAD_BYTES + 1))
        says("too large to upload")
        expect(form.get_by_role("button", name="Download xlsx")).to_be_hidden()

        upload("成绩.csv", (GRADEBOOKS / "gbk_with_total_and_rank.csv").read_bytes())
        says("Showing 成绩.csv")
        says("its heading says it is a total")
        expect(form.locator("img")).to_have_count(3)
        form.get_by_label("Which are better?").select_option("Higher marks")
        says("20 students placed in 5 classes of 4")
        saved = download("Download xlsx")
        assert saved.name == "成绩-classes.xlsx"
        _, *rows = openpyxl.load_workbook(saved).active.values
        assert {row[2]: row[0] for row in rows} == {f"0026{n:04}": c for n, c in enumerate(USUAL, start=1)}

        upload("odd.csv", CLEAN.replace("maths", "<b>$x$</b>").replace("142", "1420").encode())
        says("Showing odd.csv")
        form.get_by_label("Which are better?").select_option("Higher marks")
        says("In '<b>$x$</b>', student 2 has 1420")
        expect(form.get_by_role("button", name="Download CSV")).to_be_hidden()
        expect(form.locator("label", has_text="<b>$x$</b>").locator("input")).to_be_checked()
        form.get_by_role("button", name="Leave out <b>$x$</b>").click()
        says("20 students placed")
        _, best, *_ = csv.reader(download("Download CSV").read_text(encoding="utf-8-sig").splitlines())
        assert best[:5] == ["1", "1", "2", "1420", "122"]
        expect(form.locator("mjx-container")).to_have_count(0)
        assert not list(lab.folder.glob("*.csv"))
