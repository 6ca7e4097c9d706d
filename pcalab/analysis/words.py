"""An analysis in sentences: what was done, what was found, and what to be careful of."""

from collections.abc import Iterable
from importlib.metadata import version

import pandas as pd

from pcalab.analysis import columns, trust
from pcalab.analysis.components import Components
from pcalab.language import say, say_count

MANY_FILLED = 0.1  # of all cells


def outline(result: Components) -> str:
    """What went in. Unlike the summary, this needs no further fits."""
    said = [
        say("{rows:,} samples in {columns:,} columns.", rows=len(result.samples), columns=len(result.axes))
    ]
    if left_out := [name for name in result.left_out if name != result.samples.name]:
        said.append(say("Columns left out: {names}.", names=listed(left_out, 8)))
    return " ".join([*said, *_gaps(result), _scaling(result)])


def summary(result: Components) -> str:
    k, above = result.n_leading, result.n_above_chance
    said = [outline(result), _kept(result)]
    if above:
        said.append(
            say_count("{n} component stands above chance.", "{n} components stand above chance.", above)
        )
    said += [
        _meaning(j + 1, result.axes.iloc[:, j], result.variance["share"].iloc[j]) for j in range(min(k, 3))
    ]
    return " ".join(said)


def warnings(result: Components) -> list[str]:
    said, N = [], len(result.samples)
    if table := result.table:
        said += [finding.why for finding in table.findings if finding.kind == "unreadable"]
        if rows := table.possible_samples:
            said.append(say("Check that these are not samples: {rows}.", rows=listed(rows)))
    if not result.n_above_chance:
        said.append(say("The first component keeps no more variance than unrelated columns might by chance."))
    if pairs := result.near_ties:
        said.append(
            say(
                "Some components nearly tie ({pairs}). Other samples might swap or mix such a pair, "
                "so do not interpret either one alone.",
                pairs=listed(f"PC{a}–PC{b}" for a, b in pairs),
            )
        )
    if len(unusual := result.unusual):
        said.append(
            say_count(
                "{n} sample is unusually far from the others: {names}. Check its values.",
                "{n} samples are unusually far from the others: {names}. Check their values.",
                len(unusual),
                names=listed(unusual.index, 8),
            )
        )
    if (share := result.n_filled / (N * len(result.axes))) > MANY_FILLED:
        said.append(
            say(
                "{share:.0%} of the cells are estimates. They follow the components, "
                "so the first shares are too high and the intervals too narrow.",
                share=share,
            )
        )
    if N < trust.FEWEST_SAMPLES:
        said.append(say("{n} samples are too few for intervals.", n=N))
    return said


def methods(result: Components) -> str:
    """A paragraph for a paper: every choice that a reader would need in order to repeat the analysis."""
    N, D = len(result.samples), len(result.axes)
    said = [
        say(
            "We applied principal component analysis (pcalab {version}) to {rows:,} samples "
            "and {columns:,} variables.",
            version=version("pcalab"),
            rows=N,
            columns=D,
        ),
        say("Variables were centred and scaled to unit variance (divisor N).")
        if result.scale
        else say("Variables were centred but not scaled, and variances use the divisor N."),
    ]
    if empty := len(result.empty_rows):
        said.append(
            say_count(
                "{n} further sample had no measurements and was excluded.",
                "{n} further samples had no measurements and were excluded.",
                empty,
            )
        )
    if result.n_filled:
        count = {"count": result.n_filled, "cells": N * D}
        said.append(
            say(
                "Missing values ({count:,} of {cells:,}) were imputed by regularised iterative PCA (Josse "
                "and Husson, 2012) of rank {rank}, chosen by cross-validation, and then treated as observed.",
                rank=result.fill_rank,
                **count,
            )
            if result.fill_rank
            else say(
                "Missing values ({count:,} of {cells:,}) were replaced by the variables' means, which no "
                "low-rank model bettered in cross-validation, and then treated as observed.",
                **count,
            )
        )
    said += [
        _kept(result),
        say_count(
            "In a parallel analysis (Horn, 1965) with {shuffles} permutations, {n} component exceeded "
            "the 95th percentile of chance.",
            "In a parallel analysis (Horn, 1965) with {shuffles} permutations, {n} components exceeded "
            "the 95th percentile of chance.",
            result.n_above_chance,
            shuffles=result.n_shuffles,
        ),
        say("Loadings are unit eigenvectors multiplied by the square roots of their eigenvalues."),
    ]
    if N >= trust.FEWEST_SAMPLES:
        said.append(
            say(
                "Intervals are 95% percentile intervals from {n} bootstrap resamples, extended on one side "
                "by twice the estimated bias; each resample's axes were matched to the original ones in "
                "order and sign.",
                n=trust.RESAMPLES,
            )
        )
    said.append(
        say("Samples were screened by score and orthogonal distance; none was removed as an outlier.")
    )
    return " ".join(said)


def listed(names: Iterable[object], most: int = 4) -> str:
    shown = [str(name) for name in names]
    if len(shown) > most:
        return say("{names} and {n:,} more", names=say(", ").join(shown[: most - 1]), n=len(shown) - most + 1)
    return (
        say("{names} and {last}", names=say(", ").join(shown[:-1]), last=shown[-1])
        if shown[1:]
        else "".join(shown)
    )


def _gaps(result: Components) -> list[str]:
    said = []
    if empty := len(result.empty_rows):
        said.append(
            say_count(
                "{n} empty row has no scores: {names}.",
                "{n} empty rows have no scores: {names}.",
                empty,
                names=listed(result.empty_rows),
            )
        )
    if result.n_filled:
        said.append(
            say_count(
                "{n} missing cell was estimated.", "{n:,} missing cells were estimated.", result.n_filled
            )
        )
    return said


def _scaling(result: Components) -> str:
    if not result.scale_was_chosen:
        return (
            say("The columns are standardised.") if result.scale else say("The columns are not standardised.")
        )
    if result.scale:
        return say(
            "The columns are standardised, because their spreads are unlike, as if in different units."
        )
    if columns.is_a_series(result.axes.index):
        return say("The columns are not standardised, because their headings run in order, as in a spectrum.")
    return say("The columns are not standardised, because their spreads are alike, as if in one unit.")


def _kept(result: Components) -> str:
    return say_count(
        "The first component accounts for {share:.1%} of the variance.",
        "The first {n} components account for {share:.1%} of the variance.",
        result.n_leading,
        share=result.variance["cumulative"].iloc[result.n_leading - 1],
    )


def _meaning(number: int, weights: pd.Series, share: float) -> str:
    heavy = weights.sort_values(key=abs, ascending=False, kind="stable")
    heavy = heavy[heavy.abs() >= heavy.abs().max() / 3]
    up, down = listed(heavy.index[heavy > 0]), listed(heavy.index[heavy < 0])
    values = {"number": number, "share": share, "up": up, "down": down}
    if len(heavy) == 1:
        return say("Component {number} ({share:.0%}) is little more than {up} alone.", **values)
    if down:
        return say("Component {number} ({share:.0%}) sets {up} against {down}.", **values)
    return say("Component {number} ({share:.0%}) rises chiefly with {up}.", **values)
