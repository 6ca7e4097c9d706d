"""Open the course, or run its tests, with nothing installed but Python 3.11+ and pip.

    python run.py               open the course; any arguments go to the pcalab command
    python run.py test          run the tests; any further arguments go to pytest

The first run puts uv in .uv/, and uv puts the versions named in uv.lock in .venv/.
Nothing is installed into the Python that runs this script.
"""

import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV_FOLDER = ROOT / ".uv"
UV_REQUIREMENT = "uv>=0.14,<0.15"

# A notebook's cells share a kernel, so each file stays with one worker.
PYTEST = ["python", "-m", "pytest", "--numprocesses=2", "--dist=loadfile"]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


def find_uv() -> str:
    """The project's own uv, installed if it is missing. Unlike venv, --target needs no ensurepip."""
    uv = UV_FOLDER / "bin" / ("uv.exe" if os.name == "nt" else "uv")
    if not uv.exists():
        print("Installing uv, then the course's packages. Only this run needs the network.", flush=True)
        shutil.rmtree(UV_FOLDER, ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-user", "--disable-pip-version-check"]
        environment = {**os.environ, "PIP_REQUIRE_VIRTUALENV": "0", "PIP_ROOT_USER_ACTION": "ignore"}
        if subprocess.call([*pip, "--target", str(UV_FOLDER), UV_REQUIREMENT], env=environment) != 0:
            sys.exit("pip could not install uv; its reason is above. docs/install.md has other routes.")
    return str(uv)


def pythons_with_wheels(machine: str) -> range:
    """The x of each Python 3.x for which uv.lock needs no compiler. Only Windows says "ARM64"."""
    return range(12, 15) if machine == "ARM64" else range(11, 16)


def choose_python() -> "list[str]":
    """This Python, unless packages would have to be compiled for it. Then uv finds or fetches another."""
    minors = pythons_with_wheels(platform.machine())
    if sys.version_info[1] in minors:
        return ["--no-python-downloads", "--python", sys.executable]
    return ["--python", f">=3.{minors.start},<3.{minors.stop}"]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"pcalab needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")

    # `uv run` adds what is missing and removes nothing, so the two commands share one environment.
    command = [find_uv(), "run", "--frozen", "--project", str(ROOT)]
    if not (ROOT / ".venv").exists():
        command += choose_python()
    os.environ.pop("VIRTUAL_ENV", None)
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        os.environ.update(ONE_THREAD)
        command += ["--extra", "grading", *PYTEST, *arguments[1:]]
    else:
        # `pcalab` is not on this user's PATH, so its messages must name this script instead.
        os.environ["PCALAB_COMMAND"] = subprocess.list2cmdline([sys.orig_argv[0], sys.argv[0]])
        command += ["--no-dev", "python", "-m", "pcalab", *arguments]

    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no true exec. It sends Ctrl-C to the child as well, so wait for that to finish.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
