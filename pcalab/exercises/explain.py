"""Words for what a student's function did: its input, its result or its crash, and slips in notation."""

import dis
import inspect
import traceback
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

import numpy as np

from pcalab.arrays import Array
from pcalab.exercises.compare import close, close_entries, numbers, signed_like, up_to_sign
from pcalab.language import say


def written(value: Any, decimals: int = 6) -> str:
    array = numbers(value)
    if array is None:
        return getattr(value, "__name__", repr(value))
    shown = {"all": lambda entry: f"{round(float(entry), decimals) + 0.0:.12g}"}
    return np.array2string(array, separator=", ", threshold=100, formatter=shown)  # type: ignore[arg-type]


def block(text: str) -> str:
    return f"\n\n```\n{text}\n```\n\n"


def form(value: Any) -> str:
    array = numbers(value)
    if value is None:
        return "`None`"
    if array is None:
        return say("a `{kind}` that is not all real numbers", kind=type(value).__name__)
    return say("one number") if array.ndim == 0 else say("an array of shape `{shape}`", shape=array.shape)


def call(function: Callable[..., Any], case: tuple[Any, ...]) -> str:
    arguments = zip(inspect.signature(function).parameters, case, strict=False)
    lines = [
        f"{name} = {written(value)}".replace("\n", "\n   " + " " * len(name)) for name, value in arguments
    ]
    return say("It was called with{arguments}", arguments=block("\n".join(lines)))


def crash(error: Exception) -> str:
    # The first frame is the checker's; the second is the student's function.
    frames = traceback.extract_tb(error.__traceback__)[1:]
    report = block(f"{type(error).__name__}: {error}")
    if type(...).__name__ in str(error):
        report += say("Is there a `...` still to replace?")
    if frames and frames[0].line:
        return say("Your function stopped at `{line}`.{error}", line=frames[0].line, error=report)
    return say("Your function stopped.{error}", error=report)


def difference(result: Any, want: Array, same: Callable[[Array, Array], bool]) -> str:
    """How a result differs from the right one."""
    got = numbers(result)
    if result is None:
        return say("Your function gave back `None`. Does it end with `return`?")
    if got is None and isinstance(result, np.ndarray) and np.iscomplexobj(result):
        return say("Your result has complex numbers. For a symmetric matrix use `eigh`, not `eig`.")
    if got is not None and got.T.shape == want.shape and same(got.T, want):
        return say("The numbers are right, but rows and columns have changed places.")
    if got is None or got.shape != want.shape:
        return say("The result should be {want}, and yours is {got}.", want=form(want), got=form(result))
    if np.any(np.isfinite(want) & ~np.isfinite(got)):
        return say("Your result has `nan` or `inf`. Look for a division by zero or the root of a negative.")
    if same is up_to_sign:
        want = signed_like(got, want)
    gap = np.abs(got - want).max(where=np.isfinite(want), initial=1e-12)
    decimals = max(4, 1 - int(np.floor(np.log10(gap))))
    both = say(
        "Your function gives{got}and a right result is{want}",
        got=block(written(got, decimals)),
        want=block(written(want, decimals)),
    )
    # Other comparisons allow a result so much freedom that no one entry is at fault.
    return both + _first_wrong_entry(got, want, decimals) if same in (close, up_to_sign) else both


def _first_wrong_entry(got: Array, want: Array, decimals: int) -> str:
    right = close_entries(got, want)
    if want.size == 1 or (want.size <= 100 and not right.any()):
        return ""
    place = np.argwhere(~right)[0].tolist()
    return say(
        "They first differ at `{place}`, where you have {got} for {want}.",
        place=place,
        got=written(got[*place], decimals),
        want=written(want[*place], decimals),
    )


def _is_notation(value: Any) -> bool:
    """Whether this is a symbol or an operation of the derivations. To import them would load sympy."""
    return str(getattr(value, "__module__", "")).startswith("pcalab.derivation")


def slips(function: Callable[..., Any]) -> Iterator[str]:
    """Slips of notation in a function that has failed, read from its compiled code."""
    if not inspect.isfunction(function):
        return
    steps = list(_instructions(function.__code__))
    outside = function.__globals__
    used = {step.argval: outside.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"}
    for name, value in (used | dict(inspect.getclosurevars(function).nonlocals)).items():
        if _is_notation(value) and inspect.isfunction(value):
            yield say(
                "`{name}` belongs to the derivations, and works on symbols only. On arrays use numpy, "
                "as in `np.sum(A**2)`, `np.trace(A)` or `np.sqrt(A)`.",
                name=name,
            )
        elif _is_notation(value):
            yield say(
                "`{name}` is a symbol of the derivations, and holds no numbers. Work from your function's "
                "arguments: the sizes of an array `A` are `len(A)` and `A.shape[1]`.",
                name=name,
            )
        elif getattr(value, "ndim", 0) in (1, 2):
            yield say("`{name}` comes from the notebook. Work from your function's arguments.", name=name)
    if any(step.opname == "BINARY_OP" and step.argrepr in ("^", "^=") for step in steps):
        yield say("In Python a power is written `**`, not `^`.")


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        yield from _instructions(step.argval) if isinstance(step.argval, CodeType) else [step]
