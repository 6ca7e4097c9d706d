"""Lesson 06: how many components to keep, and in what units."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pcalab.arrays import Array
from pcalab.datasets import simulated_factors
from pcalab.estimators import PCA
from pcalab.figures.canvas import (
    DATA,
    FAINT,
    FIRST,
    GROUP_COLOURS,
    GROUP_MARKERS,
    INK,
    PROJECTION,
    SECOND,
    canvas,
)
from pcalab.selection import chance_variances, count_for_threshold, kept_share
from pcalab.stage import Choice, Slider, Stage, along


def side_by_side(scores: Mapping[str, Array], species: pd.Series) -> Figure:
    alt = "The flowers' scores by hand and by scikit-learn. One picture is the other turned upside down."
    figure, axes = canvas(alt, columns=len(scores), size=(7.2, 2.5), sharex=True, sharey=True)
    for ax, (title, Z) in zip(axes, scores.items(), strict=True):
        for name, colour, marker in zip(species.unique(), GROUP_COLOURS, GROUP_MARKERS, strict=False):
            ax.plot(*Z[species == name].T, marker, color=colour, ms=3.5, alpha=0.8, label=name)
        ax.set(title=title, xlabel="first score (cm)", aspect="equal")
    axes[0].set_ylabel("second score (cm)")
    figure.legend(handles=axes[0].lines, loc="outside lower center", ncols=3, frameon=False, markerscale=1.6)
    return figure


def set_the_threshold(spectra: Mapping[str, Array]) -> Stage:
    """One threshold across the running totals of several data sets, and the k that each then needs."""
    alt = "Bars show the share of the variance kept by k components. The first to reach a threshold gives k."
    figure, axes = canvas(alt, columns=len(spectra), size=(7.2, 3.2))
    panels = []
    for ax, (name, variances) in zip(axes, spectra.items(), strict=True):
        D, few = len(variances), len(variances) < 10
        ax.bar(range(1, D + 1), kept_share(variances), width=0.8 if few else 1, color=FAINT)
        ax.set(xlim=(0.4, D + 0.6), ylim=(0, 1.03), xlabel=f"k, for {name}", ylabel="variance kept")
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        (bar,) = ax.bar(1, 0, width=0.8 if few else 1, color=FIRST)
        panels.append((variances, bar, ax.axhline(0, color=INK, ls="--", lw=1.2), ax.set_title(" ", size=11)))

    def update(threshold: float) -> list[Artist]:
        for variances, bar, line, title in panels:
            k = count_for_threshold(variances, threshold)
            kept = kept_share(variances)[k - 1]
            bar.set(x=k - bar.get_width() / 2, height=kept)
            line.set_ydata([threshold, threshold])
            title.set_text(f"k = {k} of {len(variances)} keeps {kept:.2%}")
        return [artist for _, *artists in panels for artist in artists]

    levels = np.arange(40, 101) / 100
    slider = Slider("Threshold", levels, 0.9, shown="{:.0%}", tracks=[along(ax, 1, levels) for ax in axes])
    return Stage(figure, update, {"threshold": slider})


def error_curves(curves: Mapping[str, list[float]], rank: int) -> Figure:
    """Mean squared errors for k = 0, 1, 2 and so on, beside the true number of factors."""
    alt = f"Error against k, for {' and '.join(curves)}. A line marks the true k, {rank}."
    figure, ax = canvas(alt, size=(5.6, 3))
    for (name, errors), style, colour in zip(
        curves.items(), ("o-", "s--"), (SECOND, PROJECTION), strict=True
    ):
        ax.plot(errors, style, color=colour, ms=4, label=name, clip_on=False)
    ax.axvline(rank, color=INK, ls=":", label="the true k")
    ax.set(xlabel="k", ylabel="mean squared error in a cell", ylim=(0, None), xticks=range(0, len(errors), 2))
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9, columnspacing=1)
    return figure


def race_the_rules(rules: Mapping[str, Callable[[Array], int]]) -> Stage:
    """Three hidden factors of adjustable strength: the variances, and the k that each rule picks."""
    alt = "The variances of a table with three hidden factors, beside the k that each rule chooses."
    figure, (ax, verdicts) = canvas(alt, columns=2, size=(7.2, 3.2))
    numbers = np.arange(1, 21)
    ax.set(xlim=(0, 21), yscale="log", ylim=(0.3, 9000), xticks=[1, 5, 10, 15, 20])
    ax.set(xlabel="component", ylabel="variance (log scale)")
    ax.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
    (chance,) = ax.plot([], [], "--", color=SECOND, label="shuffled columns")
    (spectrum,) = ax.plot([], [], "o", color=DATA, ms=4, label="the table")
    ax.legend(handles=[spectrum, chance], loc="upper right", fontsize=9, borderaxespad=0)
    heading = ax.set_title(" ", size=10)
    bars = verdicts.barh(list(rules), 1, height=0.55)
    counts = [verdicts.text(0, row, "", va="center") for row in range(len(rules))]
    truth_line = verdicts.axvline(3, color=INK, ls=":", lw=1)
    verdicts.set(xlim=(-0.5, 21), xticks=[0, 3, 10, 20], xlabel="k chosen (dotted: the truth)")
    verdicts.invert_yaxis()

    def update(weakest: float, first: float) -> list[Artist]:
        strengths = [weakest * first, weakest * 2, weakest]
        X, truth = simulated_factors(strengths), 3 if weakest else 0
        truth_line.set_xdata([truth, truth])
        spectrum.set_data(numbers, PCA().fit(X).explained_variance_)
        chance.set_data(numbers, chance_variances(X))
        heading.set_text("strengths {:g}, {:g}, {:g}".format(*strengths))
        for rule, bar, count in zip(rules.values(), bars, counts, strict=True):
            k = rule(X)
            bar.set(width=k, color=FIRST if k == truth else FAINT)
            count.set(x=max(k, truth) + 0.4, text=f"{k} ✓" if k == truth else f"{k}")
        return [chance, spectrum, heading, *bars, truth_line, *counts]

    weakest = Slider("Weakest factor", [0, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128], 4)
    first = Choice("Strongest factor", {"4 × the weakest": 4, "30 × the weakest": 30})
    return Stage(figure, update, {"weakest": weakest, "first": first})


def change_a_unit(table: pd.DataFrame, groups: pd.Series, column: str) -> Stage:
    """The first axis and the first two scores, as one column is measured in a larger and larger unit."""
    alt = f"The weights of the first axis and the first two scores, as the unit of {column} changes."
    figure, (weights, ax) = canvas(alt, columns=2, size=(7.2, 3.6), width_ratios=[2, 3])
    bars = weights.barh(table.columns, 0, color=FIRST)
    weights.axvline(0, color=INK, lw=0.6)
    weights.set(xlim=(-0.5, 1.05), ylim=(len(bars) - 0.4, -0.6), xlabel="weight in the first axis")
    heading = weights.set_title(" ", size=10)
    ax.set(xlim=(-4.7, 4.7), ylim=(-4.7, 4.7), xlabel="first score (standard deviations)")
    ax.set(ylabel="second score (standard deviations)")
    clouds = {
        name: ax.plot([], [], marker, color=colour, ms=3.5, label=name)[0]
        for name, colour, marker in zip(groups.unique(), GROUP_COLOURS, GROUP_MARKERS, strict=False)
    }
    ax.legend(
        title=str(groups.name), loc="lower left", ncols=3, handletextpad=0, columnspacing=0.6, fontsize=9
    )

    units = [step * 10.0**power for power in range(3) for step in (1, 1.5, 2, 3, 5, 7)] + [1000.0]
    fits = {}
    for scale in False, True:
        before = None
        for unit in units:
            X = table.to_numpy() / np.where(table.columns == column, unit, 1)
            pca = PCA(2, scale=scale).fit(X)
            Z = pca.transform(X) / np.sqrt(pca.explained_variance_)
            signs = np.ones(2) if before is None else np.sign(np.sum(Z * before, axis=0))  # no flips mid-drag
            before = Z * signs
            fits[unit, scale] = pca.components_[0] * signs[0], before, pca.explained_variance_ratio_[0]

    def update(unit: float, scale: bool) -> list[Artist]:
        w, Z, share = fits[unit, scale]
        for bar, weight in zip(bars, w, strict=True):
            bar.set_width(weight)
        for name, cloud in clouds.items():
            cloud.set_data(Z[groups == name].T)
        heading.set_text(f"first axis keeps {share:.1%}")
        return [*bars, *clouds.values(), heading]

    scaling = Choice("Columns", {"as they are": False, "standardised": True})
    return Stage(figure, update, {"unit": Slider(f"Divide {column} by", units), "scale": scaling})


def market_factor(scores: Array, index: pd.Series) -> Figure:
    figure, ax = canvas("The first score of each month against the index: a rising band.", size=(5, 3.1))
    ax.plot(scores, index, "o", color=DATA, ms=3.5, alpha=0.7)
    ax.set(xlabel="first score of the seven companies", ylabel=f"{index.name}, monthly log return")
    return figure
