"""A chain of steps, each compared with the line before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from pcalab.derivation import display
from pcalab.derivation.expressions import Expr, Operand, as_expr
from pcalab.derivation.hypotheses import Hypothesis
from pcalab.derivation.judging import Examples, Judgement
from pcalab.language import say

RELATIONS = {"=": "=", "<=": r"\le", ">=": r"\ge"}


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
    def judgements(self) -> dict[int, Judgement]:
        """What became of each step that is not argued, by its number from 1."""
        examples = Examples(self.given)
        lines = pairwise([self.start, *(step.line for step in self.steps)])
        return {
            number: examples.judge(above, line)
            for number, (step, (above, line)) in enumerate(zip(self.steps, lines, strict=True), start=1)
            if not step.argued
        }

    @property
    def objections(self) -> dict[int, str]:
        """Why each step that is refused or cannot be judged has no tick."""
        return {number: judged.why for number, judged in self.judgements.items() if not judged.holds}

    def _rows(self) -> list[display.Row]:
        return [
            display.Row(step.relation, step.line, step.reason, self.judgements.get(number))
            for number, step in enumerate(self.steps, start=1)
        ]

    def __repr__(self) -> str:
        return f"{self.title}: {display.verdict(self._rows())}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        page = display.page(self.title, [h.latex for h in self.given], self.start, self._rows())
        return {"text/markdown": page}, {"pcalab": {"kind": "derivation", "title": self.title}}


def derive(
    title: str, start: Operand, *steps: tuple[Operand, str] | Step, given: Sequence[Hypothesis] = ()
) -> Chain:
    """A derivation: the first line, then `(line, reason)` for each line that equals the one above it."""
    if not steps or not all(isinstance(s, Step) or (isinstance(s, tuple) and len(s) == 2) for s in steps):
        raise ValueError(say('After the title and the first line, write each step as (line, "reason").'))
    made = tuple(step if isinstance(step, Step) else Step(as_expr(step[0]), step[1]) for step in steps)
    return Chain(title, as_expr(start), made, tuple(given))
