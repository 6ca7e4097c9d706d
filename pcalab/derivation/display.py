"""A chain as Markdown: an HTML table of LaTeX, using only what an untrusted notebook may show."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

import sympy

from pcalab.derivation.examples import Example, FreeIndex, shape_of
from pcalab.derivation.expressions import Expr, Index

if TYPE_CHECKING:
    from pcalab.derivation.chain import Chain

CELL = "text-align:left;vertical-align:middle;padding:0.35em 0.4em;border:none"
REFUSED = "border-left:4px solid #d62728;padding-left:0.8em"


def pieces(chain: Chain) -> tuple[str, list[str], str]:
    """Head, rows and foot. The head, any number of leading rows and the foot make a whole page."""
    given = ", &ensp;".join(f"${hypothesis.latex}$" for hypothesis in chain.given)
    head = (
        f"**{chain.title}**"
        + (f"\n\nGiven &ensp;{_unbroken(given)}:" if given else "")
        + '\n\n<table class="pcalab-derivation" style="width:100%;max-width:58em;margin:0;font-size:100%;'
        'table-layout:auto">\n'
    )
    rows = [_row("", chain.start.latex, "", "")]
    for number, step in enumerate(chain.steps, start=1):
        objection = chain.objections.get(number)
        mark = "<i>argued</i>" if step.argued else "<b>✗</b>" if objection else "✓"
        relation = r"\ne" if objection else step.relation
        rows.append(_row(f"({number})", rf"\quad {relation} {step.line.latex}", step.reason, mark, objection))
    return head, rows, f"</table>\n\n*{verdict(chain)}*"


def verdict(chain: Chain) -> str:
    def steps(numbers: list[int]) -> str:
        return f"Step{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"

    argued = [number for number, step in enumerate(chain.steps, start=1) if step.argued]
    checked = len(chain.steps) - len(argued) - len(chain.objections)
    return " ".join(
        sentence
        for sentence, applies in [
            (f"{steps(list(chain.objections))} refused.", chain.objections),
            ("✓ means checked exactly, on three examples.", checked),
            (f"{steps(argued)}: argued in words, not checked.", argued),
        ]
        if applies
    )


def counterexample(case: Example, above: Expr, line: Expr) -> str:
    before, after = case[above], case[line]
    values = []
    for name, symbol in {**above.symbols, **line.symbols}.items():
        with suppress(FreeIndex):  # an index that is summed over has no one value
            values.append((isinstance(symbol, Index), f"${name} = {_written(case[symbol])}$"))
    setting = f"Take {', '.join(text for _, text in sorted(values))}. Then " if values else "Here "
    if before.shape != after.shape:
        sides = f"${above.latex}$ is {shape_of(before)}, but ${line.latex}$ is {shape_of(after)}."
    else:
        sides = f"${above.latex} = {_written(before)}$, but ${line.latex} = {_written(after)}$."
    return _unbroken(setting + sides)


def _unbroken(text: str) -> str:
    """Braces keep MathJax from breaking a formula across lines."""
    return re.sub(r"\$(.+?)\$", r"${\1}$", text)


def _written(value: sympy.Matrix) -> str:
    # A long fraction is exact, but nobody can read its size.
    value = value.expand().applyfunc(lambda x: x.evalf(4) if x.is_Rational and x.q > 200 else x)
    return sympy.latex(value[0] if value.shape == (1, 1) else value, mat_delim="(")


def _row(number: str, latex: str, reason: str, mark: str, objection: str | None = None) -> str:
    start = '<tr class="pcalab-step" style="background:transparent">'
    row = (
        f'{start}<td style="{CELL};width:1.5em">{number}</td>'
        rf'<td style="{CELL};white-space:nowrap;width:36%">${{\displaystyle {latex}}}$</td>'
        f'<td style="{CELL};padding-left:1.2em">{_unbroken(reason)}</td>'
        f'<td style="{CELL};width:1.5em;text-align:right">{mark}</td></tr>\n'
    )
    if objection:
        row += f'{start}<td colspan="4" style="{CELL}"><div style="{REFUSED}">{objection}</div></td></tr>\n'
    return row
