"""Drives the course in real JupyterLab, started by the `pcalab` command. For tests and benchmarks."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

# JupyterLab guesses the height of a cell until it comes into view, so one scroll lands short.
CENTRE = """async (element) => {
  for (let top = null; top !== element.getBoundingClientRect().top; ) {
    element.scrollIntoView({block: "center"});
    top = element.getBoundingClientRect().top;
    for (let n = 0; n < 15; n++) await new Promise(requestAnimationFrame);
  }
}"""


class NoChromium(Exception):
    pass


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        names = (os.environ.get("PCALAB_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
        places = [*filter(None, names), playwright.chromium.executable_path]
        program = next(filter(None, map(shutil.which, places)), None)
        if program is None:
            raise NoChromium("No Chromium: put one on PATH, or name it in PCALAB_CHROMIUM.")
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def course_server(home, *command):
    """Run `pcalab COMMAND` with its work folder in `home`/work, and give the address that it prints."""
    (home / "config").mkdir(parents=True, exist_ok=True)
    (home / "config/jupyter_server_config.json").write_text('{"LabApp": {"expose_app_in_browser": true}}')
    folders = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython"}
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    arguments = [*command, "--dir", str(home / "work"), "--no-browser", "--port", "0"]
    with subprocess.Popen(
        [sys.executable, "-m", "pcalab", *arguments], stdout=subprocess.PIPE, text=True, env=environment
    ) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


class Lab:
    def __init__(self, browser, url, folder):
        self.browser, self.url, self.folder = browser, url, Path(folder)
        self.root, self.token = re.match(r"(http://[^/]+).*token=(\w+)", url).groups()
        self.outside_requests = []
        self._numbers = count()

    @contextmanager
    def open(self, notebook, run=True, width=1100, height=900, **options):
        """A page on a lesson (by its number, such as "01") or on a new notebook (a list of cells' code)."""
        if isinstance(notebook, str):
            name = next(self.folder.glob(f"{notebook}*.ipynb")).name
        else:
            name = f"scratch_{next(self._numbers)}.ipynb"
            scratch = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in notebook])
            scratch.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(scratch, self.folder / name)
        context = self.browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(90_000)
        context.on("request", self._note_request)
        page = context.new_page()
        try:
            page.goto(f"{self.root}/lab/workspaces/w{next(self._numbers)}/tree/{name}?token={self.token}")
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
            )
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            page.evaluate("jupyterapp.shell.collapseLeft()")
            if run:
                command(page, "notebook:run-all-cells")
            yield page
        finally:
            page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
            context.close()

    def _note_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.root):
            self.outside_requests.append(request.url)


@contextmanager
def running_lab(browser, home):
    with course_server(home) as url:
        yield Lab(browser, url, home / "work")


def command(page, name, **arguments):
    """Run one of JupyterLab's commands, and wait until it is done."""
    page.evaluate("async (call) => { await jupyterapp.commands.execute(...call) }", [name, arguments])


def stage(page, index=0):
    """The page's `index`-th stage, scrolled into view and at rest."""
    found = page.locator(".pcalab-stage").nth(index)
    found.evaluate(CENTRE)
    found.locator(".pcalab-label").first.hover()
    return found


def place(element, across, down):
    """The page's coordinates of a point given as fractions of `element`."""
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
