"""What a check gives back: data for a program, and Markdown for a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pcalab.language import say

Status = Literal["right", "wrong", "untouched"]


@dataclass(frozen=True)
class Verdict:
    """All text is Markdown. `about` says which exercise this is, so that no program need read the cell."""

    status: Status
    message: str
    hints: Sequence[str]
    solution: str
    about: Mapping[str, Any] = field(default_factory=dict)

    @property
    def heading(self) -> str:
        headings = {"right": say("✔ Right."), "wrong": say("✘ Not yet."), "untouched": say("○ Your turn.")}
        return headings[self.status]

    @property
    def markdown(self) -> str:
        """The heading and the message, without the folds."""
        return f"**{self.heading}** {self.message}"

    def __repr__(self) -> str:
        return f"{self.heading} {self.message}"

    def _repr_markdown_(self) -> str:
        shown = [self.markdown]
        if self.status == "untouched":  # this is what a saved lesson shows, before it has a kernel
            note = say("In a lesson that you have just opened, first choose Run → Run All Cells.")
            shown.append(f'<small class="pcalab-needs-kernel">{note}</small>')
        hints = [] if self.status == "right" else self.hints
        folds = [(say("Hint {n}", n=n), hint) for n, hint in enumerate(hints, 1)]
        for title, text in [*folds, (say("Solution"), self.solution)]:
            shown.append(f"<details><summary>{title}</summary>\n\n{text}\n\n</details>")
        return "\n\n".join(shown)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        metadata = {"pcalab": {"kind": "exercise", "status": self.status, **self.about}}
        return {"text/plain": repr(self), "text/markdown": self._repr_markdown_()}, metadata
