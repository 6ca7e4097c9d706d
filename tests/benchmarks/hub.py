"""A class on a real JupyterHub, on loopback: `python -m tests.benchmarks.hub [STUDENTS]`.

It needs git, npm and Chromium, and installs the hub from PyPI and npm in a scratch folder. It is set up as
docs/teaching.md says. Each student signs in, follows that page's link to a copy of this checkout's last
commit, and runs lesson 01. One comes alone, in a browser. The class follows, two seconds apart: the last
in a browser, and the others by sending a browser's requests. Then come the checks of what is saved.
"""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from statistics import median

import nbformat
import psutil
import requests
import websocket
from jupyter_client.session import Session

from pcalab.course.server import HIDDEN_PLUGINS
from pcalab.course.stills import WIDGET_VIEW
from tests.browser.lab import chromium, command, wait_until
from tests.browser.test_own_data import Form
from tests.tables.twenty import GRADEBOOKS

ROOT = Path(__file__).parents[2]
PACKAGES = ["jupyterhub==6.1.1", "nbgitpuller==1.3.0"]
# From npm: the Python package of this name sends binary messages as text, which breaks an upload.
PROXY = "configurable-http-proxy@5.3.0"
LESSON = "notebooks/01_score_cloud.ipynb"
MOST_STUDENTS, SECONDS_APART, PATIENCE, TIME_LIMIT = 60, 2, 180, 900
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"


def git(folder, *arguments):
    author = ["-c", "user.name=Instructor", "-c", "user.email=instructor@example.org"]
    subprocess.run(["git", *author, *arguments], cwd=folder, check=True, capture_output=True)


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


class Hub:
    def __init__(self, folder):
        self.folder, self.url, self.password = folder, free_address(), secrets.token_hex()
        self.course, self.prefix = folder / "course", folder / "environment"
        self.setting = self.prefix / "etc/jupyter/jupyter_server_config.json"

    def install(self):
        """The hub's packages, in an environment that also sees this one's."""
        venv.create(self.prefix, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", vars={"base": self.prefix}))
        (packages / "course.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}\n")
        subprocess.run([self.prefix / "bin/python", "-m", "pip", "install", "-q", *PACKAGES], check=True)
        subprocess.run(["npm", "install", "--silent", "--global", "--prefix", self.prefix, PROXY], check=True)
        enabled = {"ServerApp": {"jpserver_extensions": {"jupyterlab": True}}}
        write_json(self.setting.parent / "jupyter_server_config.d/jupyterlab.json", enabled)
        hidden = dict.fromkeys(HIDDEN_PLUGINS, True)
        write_json(self.setting.parent / "labconfig/page_config.json", {"disabledExtensions": hidden})
        shutil.copy(ROOT / "binder/jupyter_server_config.json", self.setting)
        git(self.folder, "clone", "--depth=1", ROOT.as_uri(), self.course)
        git(self.course, "checkout", "-B", "main")

    @contextmanager
    def running(self):
        shared = Path(sys.prefix, "share/jupyter")
        config = {
            "JupyterHub": {
                "bind_url": self.url,
                "hub_bind_url": free_address(),
                "authenticator_class": "dummy",
                "spawner_class": "simple",
            },
            "ConfigurableHTTPProxy": {"api_url": free_address()},
            "DummyAuthenticator": {"password": self.password},
            "SimpleLocalProcessSpawner": {"home_dir_template": str(self.folder / "{username}")},
            "Spawner": {
                "http_timeout": PATIENCE,
                "environment": {"JUPYTER_PATH": str(shared), "JUPYTERLAB_DIR": str(shared / "lab")},
                "args": [
                    "--allow-root",
                    "--LabApp.expose_app_in_browser=True",
                    "--LabApp.extension_manager=readonly",
                    "--LabApp.news_url=None",
                    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                ],
            },
        }
        write_json(self.folder / "hub.json", config)
        path = {"PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        with open(self.folder / "hub.log", "w") as log:
            self.process = psutil.Popen(
                ["jupyterhub", "-f", "hub.json"],
                cwd=self.folder,
                env=os.environ | path,
                stdout=log,
                stderr=log,
            )
        try:
            wait_until(self.answers, PATIENCE)
            yield self
        except Exception:
            print(*(self.folder / "hub.log").read_text().splitlines()[-30:], sep="\n", file=sys.stderr)
            raise
        finally:
            for process in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/hub/health", timeout=PATIENCE).ok

    def link(self, lesson):
        """The link in the docs, filled in."""
        (link,) = re.findall("https://HUB.*", (ROOT / "docs/teaching.md").read_text(encoding="utf-8"))
        link = link.replace("https://github.com/OWNER/REPOSITORY", self.course.as_uri())
        link = link.replace("https://HUB", self.url).replace("REPOSITORY", self.course.name)
        return link.replace("notebooks/00_start_here.ipynb", lesson)

    def copy_of(self, lesson, student):
        return self.folder / student / self.course.name / lesson

    def megabytes(self, student):
        """The student's server and kernel: resident, and without the pages that others share."""
        (server,) = (p for p in self.process.children() if p.cwd() == str(self.folder / student))
        memory = [process.memory_full_info() for process in (server, *server.children(recursive=True))]
        return sum(part.rss for part in memory) / 1e6, sum(part.uss for part in memory) / 1e6


@contextmanager
def visit(hub, browser, student, lesson):
    with browser.new_context(viewport={"width": 1100, "height": 900}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.goto(hub.link(lesson))
        page.get_by_label("Username").fill(student)
        page.get_by_label("Password").fill(hub.password)
        page.keyboard.press("Enter")
        page.wait_for_url("**/lab/**")
        page.wait_for_function(f"window.jupyterapp?.shell.currentWidget?.context?.path.endsWith('{lesson}')")
        page.wait_for_function(IDLE)
        yield page


def run_all(page):
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")


def attend_in_browser(hub, browser, student):
    """Seconds from the link to the open lesson, and from Run All to the first widget."""
    start = time.monotonic()
    with visit(hub, browser, student, LESSON) as page:
        opened = time.monotonic()
        run_all(page)
        page.locator(".pcalab-stage").first.wait_for(state="attached")
        shown = time.monotonic()
        page.wait_for_function(IDLE)
        command(page, "docmanager:save")
    return opened - start, shown - opened


def attend_by_requests(hub, student):
    """The same two times, with no page to load or draw."""
    start, server = time.monotonic(), f"{hub.url}/user/{student}"
    with requests.Session() as web:
        web.get(f"{hub.url}/hub/login")
        form = {"username": student, "password": hub.password, "_xsrf": web.cookies["_xsrf"]}
        web.post(f"{hub.url}/hub/login", form).raise_for_status()
        while not (arrived := web.get(hub.link(LESSON))).url.startswith(server):
            time.sleep(1)
        web.headers["X-XSRFToken"] = web.cookies.get("_xsrf", path=f"/user/{student}/")
        query = {"repo": hub.course.as_uri(), "branch": "main", "targetpath": hub.course.name}
        arrived.raise_for_status()
        assert '"finished"' in web.get(f"{server}/git-pull/api", params=query).text
        path = f"{hub.course.name}/{LESSON}"
        cells = web.get(f"{server}/api/contents/{path}").json()["content"]["cells"]
        session = web.post(f"{server}/api/sessions", json={"path": path, "type": "notebook"}).json()
        address = f"{server}/api/kernels/{session['kernel']['id']}/channels"
        headers = dict(web.prepare_request(requests.Request("GET", address)).headers)
    with closing(websocket.create_connection(f"ws{address[4:]}", PATIENCE, header=headers)) as kernel:
        opened = time.monotonic()
        widgets = [
            time.monotonic()
            for cell in cells
            if cell["cell_type"] == "code"
            for output in execute(kernel, cell["source"])
            if WIDGET_VIEW in output.get("data", {})
        ]
    return opened - start, widgets[0] - opened


def execute(kernel, code):
    """The content of each message that a cell sends, as it comes."""
    request = Session().msg("execute_request", {"code": code, "silent": False})
    kernel.send(json.dumps(request | {"channel": "shell"}, default=str))
    for frame in kernel:
        if isinstance(frame, str) and (reply := json.loads(frame)):
            assert reply["msg_type"] != "error", reply["content"]
            yield reply["content"]
            ours = reply["parent_header"].get("msg_id") == request["msg_id"]
            if ours and reply["content"].get("execution_state") == "idle":
                return


def measure(hub, browser, students):
    alone = attend_in_browser(hub, browser, "alone")
    with ThreadPoolExecutor(len(students)) as pool:
        attending = []
        for student in students[:-1]:
            attending.append(pool.submit(attend_by_requests, hub, student))
            time.sleep(SECONDS_APART)
        last = attend_in_browser(hub, browser, students[-1])
        others = list(zip(*(each.result() for each in attending), strict=True))
    print("| student | link to open lesson, s | Run All to first widget, s |\n|---|---:|---:|")
    rows = {
        "alone, in a browser": alone,
        f"the last of {len(students)}, in a browser": last,
        "the others, by requests: median": map(median, others),
        "the others, by requests: worst": map(max, others),
    }
    for name, (opened, shown) in rows.items():
        print(f"| {name} | {opened:.1f} | {shown:.1f} |")
    resident, own = zip(*map(hub.megabytes, students), strict=True)
    print(f"\nEach student: {median(resident):.0f} MB resident (at most {max(resident):.0f}),", end=" ")
    print(f"of which {median(own):.0f} MB is not shared.", flush=True)


def check_second_visit(hub, browser, student):
    """The instructor changes a lesson that the student has run and saved, and one that they have not."""
    worked, untouched = hub.copy_of(LESSON, student), "notebooks/00_start_here.ipynb"
    before = worked.read_text(encoding="utf-8")
    assert before != (hub.course / LESSON).read_text(encoding="utf-8"), "nothing was saved"
    assert "image/png" in before and WIDGET_VIEW not in before, "widgets were not saved as stills"
    for lesson in LESSON, untouched:
        notebook = nbformat.read(hub.course / lesson, as_version=4)
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(news := "The class has moved to room 4."))
        nbformat.write(notebook, hub.course / lesson)
    git(hub.course, "commit", "-am", "Announce the room")
    with visit(hub, browser, student, untouched) as page:
        page.get_by_text(news).last.wait_for()
    assert worked.read_text(encoding="utf-8") == before, "the student's work was changed"

    kept = worked.rename(worked.with_stem("my_work"))
    with visit(hub, browser, student, LESSON):
        assert news in worked.read_text(encoding="utf-8") and kept.read_text(encoding="utf-8") == before
    print("Widgets are saved as stills. A second visit brings updates, and keeps a worked lesson whole.")


def check_upload(hub, browser, student):
    """With "save widget state" on, no file in the student's home holds a name that the form was given."""
    home, lesson, name = hub.folder / student, "notebooks/11_your_own_data.ipynb", secrets.token_hex(6)
    widgets = home / ".jupyter/lab/user-settings/@jupyter-widgets/jupyterlab-manager"
    write_json(widgets / "plugin.jupyterlab-settings", {"saveState": True})
    marks = (GRADEBOOKS / "two_typos.csv").read_text(encoding="utf-8").replace("Pupil", name)
    with visit(hub, browser, student, lesson) as page:
        page.set_viewport_size({"width": 1100, "height": 2500})
        command(page, "notebook:run-all-cells")
        page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(5)")
        form = Form(page, hub.folder)
        form.upload(f"{name}.csv", marks.encode())
        form.says(f"Showing {name}.csv")
        form.view.get_by_label("Which are better?").select_option("Higher marks")
        form.says(f"S002 {name} B")
        command(page, "docmanager:save")
    saved = nbformat.read(hub.copy_of(lesson, student), as_version=4)
    assert ("widgets" in saved.metadata) != hub.setting.exists(), "only the setting drops the widgets' state"
    leaks = [path for path in home.rglob("*") if path.is_file() and name.encode() in path.read_bytes()]
    assert not leaks, leaks
    print(f"No uploaded name is saved, {'with' if hub.setting.exists() else 'without'} the server's setting.")


def main(count=30):
    if not 2 <= count <= MOST_STUDENTS:
        sys.exit(f"Give from 2 to {MOST_STUDENTS} students.")
    for stop in signal.SIGALRM, signal.SIGTERM:
        signal.signal(stop, signal.default_int_handler)
    signal.alarm(TIME_LIMIT)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        hub = Hub(Path(folder).resolve())
        hub.install()
        with hub.running():
            measure(hub, browser, [f"student{number}" for number in range(count)])
            check_second_visit(hub, browser, "alone")
            check_upload(hub, browser, "alone")
            hub.setting.unlink()
            check_upload(hub, browser, "unconfigured")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
