"""Exercises that ask for one step of a derivation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pcalab.derivation import Expr, Hypothesis
from pcalab.derivation.chain import Examples
from pcalab.derivation.expressions import as_expr
from pcalab.exercises.checker import Exercise, Finding


@dataclass(kw_only=True)
class StepExercise(Exercise):
    """A line that equals `above` and is free of the notation in `without`, so that a copy won't do.

    `without` maps a piece of LaTeX to its name. `typed` is the solution as the student would type it.
    To mend a step, the notebook starts from the false line `planted`.
    """

    form = "step"

    above: Expr
    given: Sequence[Hypothesis] = ()
    without: Mapping[str, str]
    typed: str
    planted: Expr | None = None

    def judge(self, answer: Any) -> Finding:
        if not isinstance(answer, Expr | int):
            return "wrong", (
                "Write the line with the lesson's symbols, as in a derivation: no quotes and no arrays. "
                "If a letter now holds numbers, run the cell that imports the symbols again."
            )
        line, examples = as_expr(answer), Examples(self.given)
        if objection := examples.objection(self.above, line):
            if self.planted is not None and line.latex == self.planted.latex:
                return "untouched", f"The step is still false. {objection}"
            known = (slip.message for slip in self.mistakes if not examples.objection(slip.answer, line))
            return "wrong", f"{next(known, 'That does not equal the line above.')}\n\n{objection}"
        if left := [name for latex, name in self.without.items() if latex in line.latex]:
            return (
                "wrong",
                f"${line.latex}$ does equal the line above, but it still has {' and '.join(left)}.",
            )
        return "right", f"${self.above.latex} = {line.latex}$, checked exactly on three examples. {self.why}"

    def worked(self) -> str:
        return f"${self.above.latex} = {self.solution.latex}$, typed as `{self.typed}`"
