"""Every derivation in every lesson holds, needs all its hypotheses, and is refused when corrupted."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from tests.derivation.lesson_chains import NOTEBOOKS, chains_in, code_cells

CHAINS = [written for path in NOTEBOOKS for written in chains_in(path)]
CORRUPTIONS = {
    (path.stem, title): edits
    for path in (Path(__file__).parent / "corruptions").glob("*.toml")
    for title, edits in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
every_chain = pytest.mark.parametrize("written", CHAINS, ids=lambda w: f"{w.lesson} {w.title}")


@every_chain
def test_every_step_holds_and_says_something_new(written):
    chain = written.run()
    assert chain.objections == {}
    lines = [chain.start.latex, *(step.line.latex for step in chain.steps)]
    assert len(set(lines)) == len(lines)
    assert all(step.reason for step in chain.steps)


@every_chain
def test_no_hypothesis_can_be_dropped(written):
    chain = written.run()
    for dropped in chain.given:
        rest = tuple(h for h in chain.given if h is not dropped)
        if not replace(chain, given=rest).objections:
            # Excused only for a definition that gives another hypothesis its meaning.
            explains = dropped.is_definition and any(h.left.uses(dropped.left) for h in rest)
            assert explains, f"The chain holds without {dropped.latex}"


@every_chain
def test_corrupted_steps_are_refused_with_a_counterexample(written):
    edits = CORRUPTIONS.get((written.lesson, written.title), [])
    assert len(edits) >= 2, f"Add two or more to tests/derivation/corruptions/{written.lesson}.toml"
    for right, wrong in edits:
        assert written.source.count(right) == 1, f"{right!r} must occur once in the chain"
        objections = written.run(written.source.replace(right, wrong)).objections
        assert objections, f"{wrong!r} was accepted"
        assert any(", but $" in text for text in objections.values()), f"{wrong!r} must keep the shapes"


def test_no_corruption_is_left_without_its_chain():
    assert sorted(CORRUPTIONS) == sorted((written.lesson, written.title) for written in CHAINS)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_derivations_on_show_are_the_ones_tested(path):
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    kinds = [output.get("metadata", {}).get("pcalab", {}) for output in outputs]
    shown = [kind["title"] for kind in kinds if kind.get("kind") == "derivation"]
    assert shown == [written.title for written in chains_in(path)]
