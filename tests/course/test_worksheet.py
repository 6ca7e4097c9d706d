"""The homework, solved from the students' sheet alone by scikit-learn, and marked by its own key."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA, KernelPCA

from pcalab.course.cli import main
from pcalab.course.worksheet.notebooks import key_notebook, student_notebook

FULL_MARKS = 40
SIGNED = ["w", "score", "weights", "point_scores", "new_score"]


def numbers(pattern, text):
    return np.array(re.findall(r"-?\d+", re.search(pattern, text)[1]), dtype=float)


def thirds(scores):
    return 1 + (scores[:, None] < scores).sum(axis=1) // 4


def solve(sheet):
    """Right answers, and wrong ones as (part, answers), from nothing but the words of the sheet."""
    text = {cell.id: cell.source for cell in sheet.cells}

    X = np.array([numbers(rf"feature {j} \|(.*)", text["text-1a"]) for j in (1, 2)]).T
    x = numbers(r"x = \((.*?)\)", text["text-1d"])
    pca = PCA().fit(X)
    w, score = pca.components_[0], pca.transform([x])[0, 0]
    right = {"mean": pca.mean_, "Q": np.cov(X.T, ddof=0), "variances": pca.explained_variance_ * 4 / 5}
    right |= {"w": w, "score": score, "rebuilt": pca.inverse_transform([[score, 0]])[0]}
    wrong = [
        ("1a", {"Q": np.cov(X.T)}),
        ("1b", {"variances": pca.explained_variance_}),
        ("1b", {"variances": right["variances"][::-1]}),
        ("1c", {"w": pca.components_[1]}),
        ("1c", {"w": w / w[0]}),
        ("1c", {"w": w * [1, -1]}),
        ("1d", {"score": x @ w}),
        ("1e", {"rebuilt": score * w}),
        ("1e", {"rebuilt": x}),
    ]

    marks = np.array([numbers("(.*)", line) for line in re.findall(r"\[(\d.*)\]", text["given-marks"])])
    weights = PCA(1).fit(marks).components_[0]
    classes, by_total = thirds(marks @ np.abs(weights)), thirds(marks.sum(axis=1))
    right |= {"weights": weights, "classes": classes, "movers": np.flatnonzero(classes != by_total) + 1}
    wrong += [
        ("2a", {"weights": np.linalg.svd(marks).Vh[0]}),
        ("2b", {"classes": 4 - classes}),
        ("2b", {"classes": by_total}),
        ("2c", {"movers": right["movers"] - 1}),
        ("2c", {"movers": []}),
    ]

    N, D, percent = (
        numbers(pattern, text["text-3a"])[0] for pattern in [r"N = (\d+)", r"D = (\d+)", r"(\d+)%"]
    )
    given = numbers(r"\$\$(.*)\$\$", text["text-3a"])
    variances = sorted(given, reverse=True)
    k = min(k for k in range(1, 8) if 100 * sum(variances[:k]) >= percent * sum(given))
    right |= {"k": k, "percent_kept": 100 * sum(variances[:k]) / sum(given)}
    right |= {"mean_squared_error": sum(variances[k:]), "numbers_stored": N * k + D * k + D}
    wrong += [
        ("3a", {"k": 1 + np.argmax(100 * given.cumsum() >= percent * sum(given))}),
        ("3b", {"mean_squared_error": sum(variances[k:]) / N}),
        ("3c", {"numbers_stored": N * k + D * k}),
    ]

    points = np.array([numbers(rf"x_{i} = \((.*?)\)", text["text-4a"]) for i in (1, 2, 3)])
    constant = numbers(r"top y(.*?)\)\^2", text["text-4a"]).sum()
    v, new = numbers(r"v = \((.*?)\)", text["text-4c"]), numbers(r"x = \((.*?)\)", text["text-4e"])
    kernel_pca = KernelPCA(1, kernel="poly", degree=2, gamma=1, coef0=constant).fit(points)
    top, scores = kernel_pca.eigenvalues_[0], kernel_pca.transform(points)[:, 0]
    K, H = (points @ points.T + constant) ** 2, np.eye(3) - 1 / 3
    c = np.sqrt(v @ H @ K @ H @ v)
    right |= {"K": K, "K_centred": H @ K @ H, "gram_eigenvalue": top, "feature_variance": scores.var()}
    right |= {"c": c, "point_scores": scores, "new_score": kernel_pca.transform([new])[0, 0]}
    wrong += [
        ("4a", {"K": points @ points.T + constant}),
        ("4b", {"K_centred": H @ K}),
        ("4c", {"feature_variance": top}),
        ("4d", {"c": np.linalg.norm(v)}),
        ("4d", {"point_scores": scores * np.sqrt(top)}),
        ("4e", {"new_score": (points @ new + constant) ** 2 @ v / c}),
    ]
    return right, wrong


def run(notebook):
    namespace = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    return namespace


def failed_parts(key, namespace, only=None):
    failed = []
    for cell in key.cells:
        kind, _, part = cell.id.partition("-")
        if kind == "check" and only in (None, part):
            try:
                exec(cell.source, dict(namespace))
            except AssertionError:
                failed.append(part)
    return failed


def check_seed(seed):
    key = key_notebook(seed)
    right, wrong = solve(student_notebook(key))
    for name in ["mean", "Q", "variances", "K", "K_centred", "gram_eigenvalue"]:
        np.testing.assert_allclose(right[name], np.round(right[name]), atol=1e-9)
    solved = run(key)
    assert failed_parts(key, solved | right) == []
    assert failed_parts(key, solved | {name: np.round(value, 3) for name, value in right.items()}) == []
    assert failed_parts(key, solved | right | {name: -right[name] for name in SIGNED}) == []
    for part, answers in wrong:
        assert failed_parts(key, solved | right | answers, only=part) == [part], (seed, answers)


def test_every_seed_agrees_with_scikit_learn_and_fails_the_usual_mistakes():
    for seed in [*range(25), 2**70]:
        check_seed(seed)


@pytest.mark.parametrize(
    ("part", "correct", "mistaken"),
    [
        ("5a", "X - X.mean(axis=0)", "X"),
        ("5a", "X.mean(axis=0)", "X.mean()"),
        ("5a", "-eigenvalues", "eigenvalues"),
        ("5a", "U[:,", "U.T[:,"),
        ("5a", "U[:,", "2 * U[:,"),
        ("5b", "X - X.mean(axis=0)", "X"),
        ("5b", "len(X)", "(len(X) - 1)"),
        ("5b", "len(X)", "X.size"),
        ("5c", "H @ K @ H", "K"),
        ("5c", " / np.sqrt(eigenvalues[top])", ""),
        ("5c", "eigenvalues[top]", "eigenvalues[top] / len(K)"),
    ],
)
def test_a_bug_in_a_function_loses_that_part_alone(part, correct, mistaken):
    key = key_notebook(1)
    namespace = run(key)
    source = next(cell.source for cell in key.cells if cell.id == f"answer-{part}")
    exec(source.replace(correct, mistaken), namespace)
    assert failed_parts(key, namespace) == [part]


def test_the_sheet_holds_no_answer_and_runs_blank(capsys):
    key = key_notebook(987654321)
    sheet = student_notebook(key)
    nbformat.validate(sheet)
    assert not re.search("987654321|SOLUTION|HIDDEN|assert|\\beigh\\b|pmatrix", nbformat.writes(sheet))
    for cell in sheet.cells:
        if cell.id.startswith("answer"):
            assert all(
                re.match(r'\w+ = \.\.\.|def |    """|    return \.\.\.', line)
                for line in cell.source.splitlines()
            )
    blank = run(sheet)
    assert all(line.endswith("not answered yet.") for line in capsys.readouterr().out.splitlines())
    assert len(failed_parts(key, blank)) == sum(cell.id.startswith("check") for cell in key.cells)


def test_the_visible_checks_speak_of_form_only(capsys):
    check_form = run(student_notebook(key_notebook(1)))["check_form"]
    capsys.readouterr()
    for answer in [[123, 456], [1, 2, 3], "north", [1, np.nan]]:
        check_form("w", answer, (2,))
    ready, shape, text, nan = capsys.readouterr().out.splitlines()
    assert ready == "w: ready to be marked."
    assert "shape (3,)" in shape
    assert text == nan and "numbers" in text


def test_the_printed_marks_are_the_marks_given():
    cells = {cell.id: cell for cell in key_notebook(1).cells}
    points = {
        name[6:]: cell.metadata.nbgrader.points for name, cell in cells.items() if name.startswith("check")
    }
    for part, count in points.items():
        assert f"*({count} mark" in cells[f"text-{part}"].source
    for question, count in re.findall(r"^\| (\d) \|.* (\d+) \|$", cells["text-title"].source, re.MULTILINE):
        assert sum(points[part] for part in points if part[0] == question) == int(count)
    assert sum(points.values()) == FULL_MARKS


def test_a_seed_keeps_its_sheet_and_nothing_is_overwritten_unasked(tmp_path, capsys):
    def write(seed, folder, *more):
        return main(["worksheet", "--seed", str(seed), "--out", str(tmp_path / folder), *more])

    def contents(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    assert write(7, "a") == write(7, "b") == write(8, "c") == 0
    assert contents("a") == contents("b")
    assert contents("a")["homework.ipynb"] != contents("c")["homework.ipynb"]
    assert b"Sheet 14C8" in contents("a")["homework.ipynb"]  # on every system, and with every numpy

    (tmp_path / "a" / "homework.ipynb").unlink()
    assert write(8, "a") == 1
    assert "--force" in capsys.readouterr().err
    assert contents("a") == {"homework_key.ipynb": contents("b")["homework_key.ipynb"]}
    assert write(8, "a", "--force") == 0
    assert contents("a") == contents("c")

    assert write(-1, "d") == 1
    assert not (tmp_path / "d").exists()


def test_nbgrader_marks_the_homework(tmp_path, monkeypatch):
    pytest.importorskip("nbgrader", reason="needs the grading extra")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # nbgrader runs `alembic`

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
        assert done.returncode == 0, done.stderr

    def place(folder):
        (tmp_path / folder / "pca").mkdir(parents=True)
        return tmp_path / folder / "pca" / "homework.ipynb"

    def filled_in(answers):
        """The sheet as a student hands it in, with the functions' axes and scores turned round."""
        notebook = nbformat.read(tmp_path / "homework.ipynb", 4)
        for cell, solution in zip(notebook.cells, key.cells, strict=True):
            if cell.id in ("answer-5a", "answer-5c"):
                cell.source = solution.source.replace("return ", "return -")
            elif cell.id == "answer-5b":
                cell.source = solution.source
            elif cell.id.startswith("answer"):
                names = re.findall(r"^(\w+) = ", cell.source, re.MULTILINE)
                cell.source = "\n".join(f"{name} = {np.asarray(answers[name]).tolist()}" for name in names)
        return notebook

    assert main(["worksheet", "--seed", "31337", "--out", str(tmp_path)]) == 0
    key = nbformat.read(shutil.copy(tmp_path / "homework_key.ipynb", place("source")), 4)
    nbgrader("generate_assignment", "pca")
    release = (tmp_path / "release" / "pca" / "homework.ipynb").read_text(encoding="utf-8")
    assert not re.search("31337|SOLUTION|HIDDEN|assert|\\beigh\\b|pmatrix", release)

    right, _ = solve(nbformat.read(tmp_path / "homework.ipynb", 4))
    shutil.copy(tmp_path / "homework_key.ipynb", place("submitted/key"))
    shutil.copy(tmp_path / "homework.ipynb", place("submitted/blank"))
    nbformat.write(filled_in(right | {name: -right[name] for name in SIGNED}), place("submitted/opposite"))
    slips = {"variances": right["variances"] * 5 / 4, "numbers_stored": None}
    nbformat.write(filled_in(right | slips), place("submitted/slips"))
    nbgrader("autograde", "pca")
    nbgrader("export")

    marks = pd.read_csv(tmp_path / "grades.csv", index_col="student_id")["score"].to_dict()
    assert marks == {"key": FULL_MARKS, "blank": 0, "opposite": FULL_MARKS, "slips": FULL_MARKS - 3}
