import numpy as np
import pytest

import pcalab.derivation
from pcalab.derivation import Sum, Symbol, symbols, tr
from pcalab.derivation.symbols import Q, U, W, Z, i, j, u_, w
from pcalab.exercises.lesson02 import turned_covariance
from pcalab.exercises.lesson03 import decoded_length
from pcalab.exercises.lesson04 import second_axis

beta, mu = Symbol(r"\beta"), Symbol(r"\mu")
every_step = pytest.mark.parametrize("exercise", [turned_covariance, decoded_length, second_axis])


@every_step
def test_repeating_the_line_above_does_not_pass_even_in_disguise(exercise):
    above = exercise.above
    for copy in (above, 1 * above, above.T.T, 2 * above - above):
        verdict = exercise.check(copy)
        assert verdict.status == "wrong" and "still has" in verdict.message


@every_step
def test_the_solution_passes_as_it_is_typed(exercise):
    names = {**vars(pcalab.derivation), **vars(symbols), "beta": beta, "mu": mu, "u1": u_[1]}
    assert eval(exercise.typed, names).latex == exercise.solution.latex


@every_step
def test_an_unforeseen_false_line_gets_a_counterexample(exercise):
    verdict = exercise.check(7 * exercise.solution)
    assert verdict.status == "wrong" and "Take $" in verdict.message


@pytest.mark.parametrize(
    ("exercise", "line"),
    [
        (turned_covariance, (Q @ U).T @ U),
        (decoded_length, tr(Z @ Z.T)),
        (decoded_length, Sum(i, Sum(j, Z[i, j] ** 2))),
        (second_axis, (Q + Q.T) @ w - (u_[1] * mu + w * beta * 2)),
    ],
)
def test_any_right_form_passes(exercise, line):
    assert exercise.check(line).status == "right"


def test_a_known_slip_is_named_however_it_is_written():
    assert "cancel only side by side" in turned_covariance.check(U.T @ U @ Q).message


def test_the_planted_line_is_untouched_and_shown_to_be_false():
    verdict = turned_covariance.check(U @ Q @ U.T)
    assert verdict.status == "untouched" and "Take $" in verdict.message


def test_lines_that_mean_nothing_are_explained():
    assert "cannot multiply" in decoded_length.check(Z @ Z).message
    assert "use @" in decoded_length.check(Z * W).message
    assert "no arrays" in decoded_length.check(np.eye(2)).message
