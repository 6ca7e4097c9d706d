import pytest

from tests.exercises.answers import RIGHT_ANSWERS, WRONG_ANSWERS
from tests.exercises.catalogue import EXERCISES


def each(answers):
    cases = [pytest.param(EXERCISES[name], answer, id=f"{name}: {why}") for name, why, answer in answers]
    return pytest.mark.parametrize(("exercise", "answer"), cases)


@each(WRONG_ANSWERS)
def test_a_wrong_answer_is_refused(exercise, answer):
    assert exercise.check(answer).status == "wrong"


@each(RIGHT_ANSWERS)
def test_a_right_answer_is_accepted(exercise, answer):
    verdict = exercise.check(answer)
    assert verdict.status == "right", verdict.message
