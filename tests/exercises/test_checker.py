import numpy as np
import pandas as pd
import pytest

from pcalab.exercises import lesson01, lesson05
from pcalab.exercises.compare import close, same_span, up_to_sign


@pytest.mark.parametrize("answer", [[20, 100], (20.0, 100.0), np.array([[20], [100]])])
def test_numbers_may_come_in_any_container(answer):
    assert lesson01.on_paper.check(answer).status == "right"


def test_a_near_miss_and_a_missing_number_are_told_apart():
    assert "exactly" in lesson01.on_paper.check([20, 100.05]).message
    assert "you gave one number" in lesson01.on_paper.check(20).message


@pytest.mark.parametrize("answer", ["b", "B", " (b) ", "b."])
def test_a_letter_may_be_written_in_any_usual_way(answer):
    assert lesson01.trade_off.check(answer).status == "right"


def test_any_right_method_passes():
    def by_svd(X):
        X -= X.mean(axis=0)  # must not spoil the next check's cases
        U, s, _ = np.linalg.svd(X, full_matrices=False)
        return pd.Series(-U[:, 0] * s[0])

    assert lesson05.recipe.check(by_svd).status == "right"
    assert "never centred" in lesson05.recipe.check(lambda X: X @ np.linalg.svd(X)[2][0]).message


def test_an_answer_that_fits_only_the_first_case_fails():
    first = lesson01.shadows_of(*lesson01.shadows.cases[0])
    assert lesson01.shadows.check(lambda X, w: first).status == "wrong"


def test_a_crash_shows_the_students_line_and_the_input():
    def crashing(X, w):
        return w @ X.reshape(1, -1)

    message = lesson01.shadows.check(crashing).message
    assert (
        "return w @ X.reshape(1, -1)" in message and "ValueError" in message and "w = [0.8, 0.6]" in message
    )


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda X, w: lesson01.shadows_of(X, w).T, "changed places"),
        (lambda X, w: X / 0, "`nan` or `inf`"),
        (lambda X, w: X + 1j, "`eigh`"),
        (lambda X, w: X + 1, "a right result is"),
        (lambda X, w: X - ..., "still to replace"),
        (lambda X: X, "TypeError"),
        (np.zeros((3, 2)), "the function itself"),
    ],
)
def test_unforeseen_mistakes_get_a_useful_line(answer, advice):
    assert advice in lesson01.shadows.check(answer).message


def test_hints_and_solution_are_folded():
    page = lesson01.shadows.check(lambda X, w: ...)._repr_markdown_()
    shown, *folded = page.split("<details>")
    assert "Your turn" in shown and "outer" not in shown
    assert len(folded) == 3 and "def shadows_of(X, w):" in folded[-1]


def test_comparisons_allow_only_their_own_freedom():
    W = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 2))).Q
    flipped, turned = W * [1, -1], W @ [[0.6, -0.8], [0.8, 0.6]]
    found = [
        [same(other, W) for other in (W, flipped, turned, 2 * W)] for same in (close, up_to_sign, same_span)
    ]
    assert found == [[True, False, False, False], [True, True, False, False], [True, True, True, False]]
