"""Makes an example meet a list of hypotheses, and refuses solutions that would let anything pass."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import sympy
from sympy import Matrix
from sympy.solvers.solveset import NonlinearError

from pcalab.derivation.examples import CannotJudge, Example, Meaningless, Unsuitable, equal
from pcalab.derivation.expressions import Expr, Symbol, summands, unknowns, with_entries
from pcalab.derivation.hypotheses import Hypothesis, Positive
from pcalab.language import say

Gaps = Callable[[Matrix], Matrix]  # left minus right of some equations, by the entries solved for


class Unmet(Unsuitable):
    """This draw could not be made to meet the hypotheses."""


def meet_all(example: Example, given: Sequence[Hypothesis]) -> None:
    """In the order listed. One that a later one has undone is then met again, with all the others."""
    conditions = [h for h in given if not h.is_definition]
    for count, hypothesis in enumerate(conditions):
        _meet(example, hypothesis, conditions[:count])
    for hypothesis in conditions:
        if not hypothesis.holds(example):
            _meet(example, hypothesis, [h for h in conditions if h.holds(example)])
    for hypothesis in given:
        if not hypothesis.holds(example):
            fault = Unsuitable if isinstance(hypothesis, Positive) else Unmet
            raise fault(say("No example was found that meets ${x}$ and is general.", x=hypothesis.latex))


def _meet(example: Example, hypothesis: Hypothesis, kept: Sequence[Hypothesis]) -> None:
    if hypothesis.meet:
        _run(example, hypothesis, hypothesis.meet)
    if not isinstance(hypothesis, Positive) and not hypothesis.holds(example):
        _solve(example, hypothesis, kept)


def _run(example: Example, hypothesis: Hypothesis, meet: Callable[[Example], None]) -> None:
    try:
        list(example.each(meet))
    except (Meaningless, Unsuitable, CannotJudge):
        raise
    except ZeroDivisionError:
        raise Unsuitable(say("It divides by zero.")) from None
    except Exception as error:  # `meet` may be the reader's own function
        text = say("Meeting ${x}$ stopped with {error}.", x=hypothesis.latex, error=type(error).__name__)
        raise CannotJudge(text) from error
    example.forget()


def _solve(example: Example, equation: Hypothesis, kept: Sequence[Hypothesis]) -> None:
    """Change one symbol so that the equation holds and those in `kept` still do, if that can be done."""
    written = (equation.left - equation.right).uses
    others = [s for s in _letters(example, equation).values() if written(s) and s is not equation.solve_for]
    targets: list[Expr] = sorted(others, key=lambda symbol: -len(example[symbol]))  # the freest first
    if equation.solve_for is not None:
        # Solving for one symbol can miss whole families of solutions, so one example starts with the others.
        targets.insert(len(targets) if example.number == 2 and not equation.meet else 0, equation.solve_for)
    for target in targets:
        try:
            if _solve_for(example, target, equation, kept):
                return
        except CannotJudge:
            continue


def _solve_for(example: Example, target: Expr, equation: Hypothesis, kept: Sequence[Hypothesis]) -> bool:
    parts = list(example.each(target.entries))
    if not parts or (symbol := parts[0][0]).key not in _letters(example, equation):
        return False
    touched = [h for h in kept if symbol.key in _letters(example, h)]
    # A matrix that was built, such as a rotation, is not solved for afresh.
    if target is not equation.solve_for and any(h.meet and not isinstance(h, Positive) for h in touched):
        return False
    drawn, places = example[symbol], sorted({place for _, places in parts for place in places})
    together = [equation, *(h for h in touched if not h.meet)]

    def changed(entries: Matrix) -> Matrix:
        return with_entries(drawn, dict(zip(places, entries, strict=True)))

    def gaps(entries: Matrix) -> Matrix:
        trial = example.where(symbol.key, changed(entries))
        return Matrix([gap for hypothesis in together for gap in _gaps(trial, hypothesis)])

    start, step = Matrix([drawn[place] for place in places]), example.draw("step", len(places), 1) / 7
    if equal(gaps(start + step) + gaps(start - step), 2 * gaps(start)):
        solutions = [x for x in _linear(gaps, start) if not _collapsed(example, equation, symbol, changed(x))]
    else:
        solutions = list(_quadratic(gaps, start))
        example.random(equation.latex).shuffle(solutions)
    for solution in solutions:
        example[symbol] = changed(solution)
        if all(h.holds(example) for h in (equation, *touched)):
            if len(solutions) > 1:
                example.choices.add(equation.latex)
            return True
    example[symbol] = drawn
    return False


def _letters(example: Example, hypothesis: Hypothesis) -> dict[str, Symbol]:
    """The symbols on which a hypothesis depends, and whose values are drawn."""
    return _drawn(example, hypothesis.left) | _drawn(example, hypothesis.right)


def _drawn(example: Example, side: Expr) -> dict[str, Symbol]:
    reached = example.definitions.reach(side)
    return {key: s for key, s in reached.items() if s.is_drawn and key not in example.definitions.meanings}


def _gaps(trial: Example, equation: Hypothesis) -> list[Any]:
    sides = trial.each(lambda at: summands(at, equation.left, equation.right))
    return [gap for left, right in sides for gap in (left - right).flat()]


def _linear(gaps: Gaps, start: Matrix) -> Iterator[Matrix]:
    """Entries that the equations leave free keep their random values."""
    marks = unknowns(start)
    with suppress(NonlinearError):  # a curve can look straight at three points
        for solution in sympy.linsolve(gaps(marks).flat(), marks.flat()):
            yield Matrix(list(solution)).xreplace(dict(zip(marks, start, strict=True)))


def _quadratic(gaps: Gaps, start: Matrix) -> Iterator[Matrix]:
    """The solutions of one equation that are reached by stretching all the entries, or by moving one."""
    if len(gaps(start)) != 1:
        return
    t = sympy.Dummy()
    for path in (t * start, with_entries(start, {0: t})):
        top = sympy.numer(sympy.together(gaps(path)[0])).as_poly(t)
        if top is not None and top.degree() <= 2:
            roots = [root for root in sympy.roots(top) if root.is_real]
            if any(roots):  # 0 alone would let anything pass
                yield from (path.subs(t, root) for root in roots)


def _collapsed(example: Example, equation: Hypothesis, symbol: Symbol, value: Matrix) -> bool:
    """Whether a row or column is 0 only because the other symbols are random, as w is by Qw = βw."""
    sides = [_drawn(example, side) for side in (equation.left, equation.right)]
    if all(len(side) == 1 for side in sides if symbol.key in side):
        return False
    lines = [value[:, n] for n in range(value.cols)] + [
        value[n, :] for n in range(value.rows) if value.cols > 1
    ]
    return any(line.is_zero_matrix for line in lines)
