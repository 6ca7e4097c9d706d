"""The routes into the course: the wheel, conda, Binder and the lock file."""

import json
import os
import pkgutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml
from packaging.requirements import Requirement

from pcalab.course.server import save_stills

ROOT = Path(__file__).resolve().parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


PROJECT = tomllib.loads(read("pyproject.toml"))["project"]


def test_conda_installs_what_the_package_requires():
    *from_conda, from_pip = yaml.safe_load(read("environment.yml"))["dependencies"]
    listed = {name.replace("matplotlib-base", "matplotlib") for name in from_conda + from_pip["pip"]}
    assert listed == {*PROJECT["dependencies"], "python=3.12", "pip", "-e ."}


def test_binder_installs_what_conda_does():
    at_the_root = yaml.safe_load(read("environment.yml").replace("-e .", "-e .."))
    assert yaml.safe_load(read("binder/environment.yml")) == at_the_root


def test_binder_saves_widgets_as_the_launcher_does():
    hook = json.loads(read("binder/jupyter_server_config.json"))["ContentsManager"]["pre_save_hook"]
    assert pkgutil.resolve_name(hook) is save_stills


def test_the_lock_file_is_up_to_date():
    (locked,) = (entry for entry in tomllib.loads(read("uv.lock"))["package"] if entry["name"] == "pcalab")
    recorded = {entry["name"] + entry.get("specifier", "") for entry in locked["metadata"]["requires-dist"]}
    required = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["grading"]
    assert set(map(Requirement, recorded)) == set(map(Requirement, required))


def test_the_wheel_is_whole_and_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if name.startswith("pcalab/")}
        wheel.extractall(tmp_path / "installed")

    lessons = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
    package = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "pcalab").rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(ROOT).parts)
    }
    assert packed == package | {f"pcalab/notebooks/{name}" for name in lessons}

    script = """
from pathlib import Path
from pcalab.course import cli, lessons
assert lessons.find_lesson("1").is_relative_to(Path("installed").resolve())
lessons.copy_missing(Path("work"))
raise SystemExit(cli.main(["worksheet", "--seed", "1", "--out", "homework"]))
"""
    folders = {"PYTHONPATH": str(tmp_path / "installed"), "JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | folders, check=True)
    assert sorted(path.name for path in (tmp_path / "work").iterdir()) == lessons
    assert (tmp_path / "homework" / "homework.ipynb").exists()
