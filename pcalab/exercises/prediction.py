"""A question to vote on before the lesson answers it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape
from string import ascii_lowercase
from typing import Any, Self

from pcalab.language import say


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """`options` maps each option to the reply that it unfolds; `right` is the letter of the true one.

    An option is one short line of plain text. A reply is Markdown.
    """

    options: Mapping[str, str]
    right: str
    picture: object = None

    def ask(self, picture: object) -> Self:
        """End a cell with this: it shows the still picture to judge by, and then the options."""
        return replace(self, picture=picture)

    def texts(self) -> list[str]:
        """What the declaration says in words, for translators."""
        return [text for option in self.options.items() for text in option]

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self.picture)
        kind: dict[str, Any] = {"pcalab": {"kind": "prediction"}}
        display({"text/markdown": self.folded(), "text/plain": repr(self)}, metadata=kind, raw=True)

    def folded(self) -> str:
        """Plain HTML folds, which need no kernel: in a notebook, on a slide or on the site."""
        folds = []
        for letter, (option, reply) in zip(ascii_lowercase, self.options.items(), strict=False):
            mark = say("✔ Yes.") if letter == self.right else say("No.")
            summary = f"<summary><b>({letter})</b> {escape(say(option))}</summary>"
            folds.append(
                f'<details class="pcalab-option">{summary}\n\n> **{mark}** {say(reply)}\n\n</details>'
            )
        return "\n\n".join([say("*Choose one, then click it.*"), *folds])

    def __repr__(self) -> str:
        return "\n".join(
            f"({letter}) {say(text)}" for letter, text in zip(ascii_lowercase, self.options, strict=False)
        )
