"""A chain of steps, each compared with the line before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from pcalab.derivation import display
from pcalab.derivation.examples import LARGEST_ENTRIES, Example, Meaningless
from pcalab.derivation.expressions import Expr, Operand, as_expr
from pcalab.derivation.hypotheses import Hypothesis, meeting

RELATIONS = {"=": "=", "<=": r"\le", ">=": r"\ge"}
ATTEMPTS = 5  # an example may divide by zero by chance, and is then drawn again


@dataclass(frozen=True)
class Step:
    line: Expr
    reason: str
    relation: str = "="
    argued: bool = False


def argued(relation: str, line: Operand, reason: str) -> Step:
    """A step that rests on its reason alone. Examples cannot vouch for an inequality."""
    if relation not in RELATIONS:
        raise ValueError(f"The relation must be one of {', '.join(RELATIONS)}, not {relation!r}.")
    return Step(as_expr(line), reason, RELATIONS[relation], argued=True)


@dataclass(frozen=True, repr=False)
class Chain:
    title: str
    start: Expr
    steps: tuple[Step, ...]
    given: tuple[Hypothesis, ...] = ()

    @cached_property
    def objections(self) -> dict[int, str]:
        """Why each refused step is refused, by its number from 1."""
        examples = Examples(self.given)
        lines = pairwise([self.start, *(step.line for step in self.steps)])
        return {
            number: objection
            for number, (step, (above, line)) in enumerate(zip(self.steps, lines, strict=True), start=1)
            if not step.argued and (objection := examples.objection(above, line))
        }

    def __repr__(self) -> str:
        return f"{self.title}: {display.verdict(self)}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        head, rows, foot = display.pieces(self)
        pieces = {"title": self.title, "head": head, "rows": rows, "foot": foot}
        return {"text/markdown": head + "".join(rows) + foot}, {"derivation": pieces}


class Examples:
    """The three examples that meet some hypotheses."""

    def __init__(self, given: Sequence[Hypothesis]) -> None:
        self.given = given
        self._made: dict[tuple[int, int], Example] = {}

    def objection(self, above: Expr, line: Expr) -> str | None:
        """The smallest counterexample to `above = line`, in words, or None if there is none."""
        for number in range(len(LARGEST_ENTRIES)):
            try:
                case = self._disagreement(above, line, number)
            except Meaningless as fault:
                return f"This has no value: {fault}."
            if case:
                return display.counterexample(case, above, line)
        return None

    def _disagreement(self, above: Expr, line: Expr, number: int) -> Example | None:
        for attempt in range(ATTEMPTS):
            try:
                if (number, attempt) not in self._made:
                    self._made[number, attempt] = meeting(self.given, number, attempt)
                return self._made[number, attempt].disagreement(above, line)
            except ZeroDivisionError:
                continue
        raise Meaningless("it divides by zero")


def derive(
    title: str, start: Operand, *steps: tuple[Operand, str] | Step, given: Sequence[Hypothesis] = ()
) -> Chain:
    """A derivation: the first line, then `(line, reason)` for each line that equals the one above it."""
    if not steps or not all(isinstance(s, Step) or (isinstance(s, tuple) and len(s) == 2) for s in steps):
        raise ValueError('After the title and the first line, write each step as (line, "reason").')
    made = tuple(step if isinstance(step, Step) else Step(as_expr(step[0]), step[1]) for step in steps)
    return Chain(title, as_expr(start), made, tuple(given))
