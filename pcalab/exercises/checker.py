"""Judges an answer, and says why a wrong one is wrong."""

import copy
import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pcalab.arrays import Array
from pcalab.exercises.compare import close

Status = Literal["right", "wrong", "untouched"]
Finding = tuple[Status, str]

_HEADINGS = {"right": "✔ Right.", "wrong": "✘ Not yet.", "untouched": "○ Your turn."}
_UNTOUCHED: Finding = ("untouched", "Replace the `...` above, and run the cell.")


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that students really give, and what to tell them."""

    answer: Any
    message: str


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str
    hints: Sequence[str]
    solution: str

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status]} {self.message}"

    def _repr_markdown_(self) -> str:
        hints = [] if self.status == "right" else self.hints
        folds = [*((f"Hint {n}", hint) for n, hint in enumerate(hints, 1)), ("Solution", self.solution)]
        return f"**{_HEADINGS[self.status]}** {self.message}\n\n" + "\n\n".join(
            f"<details><summary>{title}</summary>\n\n{text}\n\n</details>" for title, text in folds
        )


@dataclass(kw_only=True)
class Exercise:
    """`solution` is a right answer. `why` is the explanation that goes with it. All text is Markdown."""

    solution: Any
    why: str
    hints: Sequence[str]
    mistakes: Sequence[Mistake]

    def check(self, answer: Any) -> Verdict:
        status, message = _UNTOUCHED if answer is ... else self.judge(answer)
        return Verdict(status, message, self.hints, f"{self.worked()}\n\n{self.why}")

    def judge(self, answer: Any) -> Finding:
        raise NotImplementedError

    def worked(self) -> str:
        """The solution as the student sees it."""
        raise NotImplementedError


class ChoiceExercise(Exercise):
    """A concept question. Every wrong letter has its own reply."""

    def __init__(self, *, solution: str, why: str, hints: Sequence[str], wrong: Mapping[str, str]) -> None:
        mistakes = [Mistake(letter, message) for letter, message in wrong.items()]
        super().__init__(solution=solution, why=why, hints=hints, mistakes=mistakes)

    def judge(self, answer: Any) -> Finding:
        replies = {mistake.answer: mistake.message for mistake in self.mistakes}
        letter = str(answer).strip(" ().").lower()
        if letter == self.solution:
            return "right", self.why
        letters = ", ".join(f'`"{option}"`' for option in sorted([self.solution, *replies]))
        return "wrong", replies.get(letter, f"Answer with one letter, in quotes: {letters}.")

    def worked(self) -> str:
        return f"**({self.solution})**"


@dataclass(kw_only=True)
class NumberExercise(Exercise):
    """A number, or a few, worked on paper. With `either_sign` the whole answer may be negated."""

    tolerance: float = 0.01
    either_sign: bool = False

    def judge(self, answer: Any) -> Finding:
        got, want = _numbers(answer), np.asarray(self.solution, dtype=float)
        if got is not None and got.squeeze().shape == want.squeeze().shape:
            got = got.reshape(want.shape)
        if got is not None and self._near(got, want):
            return "right", self.why
        for mistake in self.mistakes:
            if got is not None and self._near(got, np.asarray(mistake.answer, dtype=float)):
                return "wrong", mistake.message
        if got is None or got.shape != want.shape:
            form = f"a list of {len(want)} numbers" if want.ndim == 1 else _form(want)
            if got is None:
                return "wrong", f"The answer is {form}, with no quotes, units or % sign."
            given = f"a list of {len(got)}" if got.ndim == 1 else _form(got)
            return "wrong", f"The answer is {form}, and you gave {given}."
        if self._near(got, want, slack=10):
            return "wrong", f"That is close. Keep more decimals: it must be within {self.tolerance:g}."
        return "wrong", "That is not the value, nor a slip that this check knows. Try the first hint."

    def _near(self, got: Array, want: Array, slack: float = 1) -> bool:
        signs = (1, -1) if self.either_sign else (1,)
        return got.shape == want.shape and any(
            np.abs(sign * got - want).max() <= slack * self.tolerance for sign in signs
        )

    def worked(self) -> str:
        return f"`{_written(self.solution)}`"


@dataclass(kw_only=True)
class CodeExercise(Exercise):
    """A function, run on each tuple of arguments in `cases`. Put the smallest case first.

    Mistakes are functions too, known by their results. In a bug hunt, `planted` is the faulty
    function that the notebook starts from, with its symptom.
    """

    cases: Sequence[tuple[Any, ...]]
    same: Callable[[Array, Array], bool] = close
    planted: Mistake | None = None

    def judge(self, answer: Any) -> Finding:
        if not callable(answer):
            return "wrong", "Give the check the function itself: its name, with no brackets after it."
        results = []
        for case in self.cases:
            try:
                results.append(_run(answer, case))
            except Exception as error:
                return "wrong", f"{_crash(error)}\n\nIt was called with\n\n{self._call(case)}"
        if any(result is ... for result in results):
            return _UNTOUCHED
        failed = self._first_difference(results, self.solution)
        if failed is None:
            return "right", self.why
        if self.planted and self._first_difference(results, self.planted.answer) is None:
            return "untouched", f"The bug is still there. {self.planted.message}"
        for mistake in self.mistakes:
            if self._first_difference(results, mistake.answer) is None:
                return "wrong", mistake.message
        return "wrong", self._explain(results[failed], self.cases[failed])

    def _first_difference(self, results: list[Any], function: Callable[..., Any]) -> int | None:
        for index, (result, case) in enumerate(zip(results, self.cases, strict=True)):
            got, want = _numbers(result), _expected(function, case)
            if got is None or got.shape != want.shape or not self.same(got, want):
                return index
        return None

    def _explain(self, result: Any, case: tuple[Any, ...]) -> str:
        got, want = _numbers(result), _expected(self.solution, case)
        if result is None:
            return "Your function gave back `None`. Does it end with `return`?"
        if got is None and isinstance(result, np.ndarray) and np.iscomplexobj(result):
            return "Your result has complex numbers. For a symmetric matrix use `eigh`, not `eig`."
        if got is None or got.shape != want.shape:
            turned = got is not None and got.shape == want.T.shape
            advice = " Rows and columns have changed places." if turned else ""
            problem = f"The result should be {_form(want)}, and yours is {_form(result)}.{advice}"
        elif not np.isfinite(got).all():
            problem = "Your result has `nan` or `inf`. Look for a division by zero or the root of a negative."
        else:
            problem = f"Your function gives\n\n{_block(got)}\n\nand a right result is\n\n{_block(want)}\n\n"
        return f"{problem} It was called with\n\n{self._call(case)}"

    def _call(self, case: tuple[Any, ...]) -> str:
        arguments = zip(inspect.signature(self.solution).parameters, case, strict=False)
        return "```\n" + "\n".join(f"{name} = {_written(value)}" for name, value in arguments) + "\n```"

    def worked(self) -> str:
        # Without its annotations, the solution runs as it stands when pasted into the notebook.
        body = inspect.getsource(self.solution).split(":\n", 1)[1]
        heading = f"def {self.solution.__name__}({', '.join(inspect.signature(self.solution).parameters)}):\n"
        return f"```python\n{heading}{body}```"


def _run(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):
        return function(*copy.deepcopy(case))  # a copy, since `X -= mean` is a fair way to centre


def _expected(function: Callable[..., Any], case: tuple[Any, ...]) -> Array:
    return np.asarray(np.real(_run(function, case)), dtype=float)  # `eig` may give real numbers as complex


def _numbers(value: Any) -> Array | None:
    """`value` as an array of real numbers, if it is one."""
    try:
        array = np.real_if_close(np.asarray(value))
        return None if value is None or array.dtype.kind in "USc" else array.astype(float)
    except (TypeError, ValueError):
        return None


def _form(value: Any) -> str:
    array = _numbers(value)
    if array is None:
        return "`None`" if value is None else f"a `{type(value).__name__}` that is not all real numbers"
    return "one number" if array.ndim == 0 else f"an array of shape `{array.shape}`"


def _written(value: Any) -> str:
    array = _numbers(value)
    if array is None:
        return getattr(value, "__name__", repr(value))
    return np.array2string(
        array.round(4) + 0.0, separator=", ", threshold=30, formatter={"all": "{:g}".format}
    )


def _block(value: Any) -> str:
    return f"```\n{_written(value)}\n```"


def _crash(error: Exception) -> str:
    # The first two frames are this module's; the third is the student's function.
    frames = traceback.extract_tb(error.__traceback__)[2:]
    where = f" at `{frames[0].line}`" if frames and frames[0].line else ""
    advice = " Is there a `...` still to replace?" if "ellipsis" in str(error) else ""
    return f"Your function stopped{where}.{advice}\n\n```\n{type(error).__name__}: {error}\n```"
