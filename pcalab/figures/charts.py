"""The standard charts of a fitted PCA, ours or scikit-learn's. Each returns its figure."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike, NDArray

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, FIRST, GROUP_COLOURS, INK, SECOND, canvas
from pcalab.figures.drawing.samples import KEY, draw_samples
from pcalab.figures.labels import Labels, as_typed, shorten
from pcalab.language import say
from pcalab.selection import ROUNDING, count_for_threshold

MOST_ARROWS = 13
MOST_LABELS = 60
MOST_ROWS, MOST_COMPONENTS, MOST_CURVES = 30, 8, 4
CROWD = 80  # among more columns than this, the longest arrows tend to be neighbours that point one way


def scree(
    pca: Any,
    ax: Axes | None = None,
    *,
    threshold: float | None = None,
    chance: ArrayLike | None = None,
    intervals: ArrayLike | None = None,
) -> Figure:
    """Each component's share of the variance, the running total, and the k that reaches `threshold`.

    For the first components, `chance` has the share that chance reaches and `intervals` a low and a high one.
    """
    shares = _fitted(pca).explained_variance_ratio_
    note = None if threshold is None else _reached(shares, threshold)
    ax = ax or canvas(say("A scree plot: each component's share of the variance"), size=(5.6, 3.2))[1]
    numbers, few = np.arange(1, len(shares) + 1), len(shares) <= 30
    ax.bar(numbers, shares, width=0.8 if few else 1, color=DATA, label=say("each component"))
    ax.plot(numbers, np.cumsum(shares), "o-" if few else "-", color=FIRST, ms=4, label=say("running total"))
    if threshold is not None:
        ax.axhline(threshold, color=INK, linestyle="--", linewidth=1, label=note)
    if chance is not None:
        ax.plot(numbers[: np.size(chance)], chance, "x--", color=GROUP_COLOURS[1], ms=4, label=say("chance"))
    if intervals is not None:
        low, high = np.transpose(intervals)
        ax.vlines(numbers[: len(low)], low, high, color=INK, linewidth=1.5, label=say("95% interval"))
    ax.set(xlabel=say("component"), ylabel=say("share of the variance"), xlim=(0.4, len(shares) + 0.6))
    ax.set_ylim(0, 1.05 * ax.dataLim.ymax)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10], nbins="auto"))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, columnspacing=1, handlelength=1.4, **KEY)
    return _figure(ax)


def biplot(
    pca: Any,
    X: Any,
    ax: Axes | None = None,
    *,
    groups: Iterable[Any] | None = None,
    labels: Iterable[Any] | None = None,
    names: Iterable[Any] | None = None,
    components: tuple[int, int] = (1, 2),
) -> Figure:
    """The samples at two of their scores, and an arrow for each column, along its two weights.

    `groups` and `labels` have an entry for each row of X, and `names` one for each column.
    """
    columns, pair = _names(pca, names), _pair(pca, components)
    scores, weights, flat = np.asarray(pca.transform(X))[:, pair], pca.components_[pair].T, len(pair) == 1
    members = None if groups is None else _one_each(groups, len(scores), "groups", "row")
    ids = [] if labels is None else list(_one_each(labels, len(scores), "labels", "row"))
    ax = ax or canvas(say("A biplot: samples as points, columns as arrows"), size=(7.2, 4.2))[1]

    drawn, title = _arrows(weights)
    reach = 0.85 * (np.linalg.norm(scores, axis=1).max() or 1)
    tips = weights[drawn] * reach / np.linalg.norm(weights[drawn[0]])
    tails = np.zeros_like(tips)
    if flat:  # with no second score, height only keeps things apart: a band of samples, arrows above
        heights = np.linspace(3, 0.6, len(tips) + 2)[1:-1]
        scores = np.column_stack([scores, -1.5 * (np.arange(len(scores)) * 0.618 % 1)])
        tips, tails = np.column_stack([tips, heights]), np.column_stack([tails, heights])
        ax.set_yticks([])
    else:
        ax.set_ylabel(_axis_label(pca, pair[1]))
        ax.set_aspect("equal", adjustable="datalim")
        ax.axhline(0, color=SECOND, linewidth=0.4, zorder=0)
    ax.axvline(0, color=SECOND, linewidth=0.4, zorder=0)
    ax.set_xlabel(_axis_label(pca, pair[0]))
    ax.set_title(title, loc="right", fontsize=9)
    ax.update_datalim(tips)
    ax.margins(0.16, 0.12)
    draw_samples(ax, scores, members)

    words = Labels(ax)
    for column, tail, tip in zip(drawn, tails, tips, strict=True):
        ax.annotate("", tip, tail, arrowprops={"arrowstyle": "->", "color": INK, "shrinkA": 0, "shrinkB": 0})
        words.avoid.extend(np.linspace(tail, tip, 30))
        words.add(columns[column], tip, tail, INK)
    if ids:
        for row in np.argsort(-np.abs(scores[:, : 2 - flat]).max(axis=1))[:MOST_LABELS]:
            words.add(ids[row], scores[row], np.zeros(2), DATA if members is None else SECOND, size=7)
            words.avoid.append(scores[row])
    return _figure(ax)


def loadings(pca: Any, ax: Axes | None = None, *, names: Iterable[Any] | None = None) -> Figure:
    """A grid of loadings, weight × √λ. For standardised columns these are correlations with the scores."""
    columns = _names(pca, names)
    values = pca.components_.T * np.sqrt(pca.explained_variance_)
    if ax is None:
        rows, k = np.minimum(values.shape, (MOST_ROWS, MOST_COMPONENTS))
        ax = canvas(say("The loadings of each column"), size=(min(3.4 + 0.7 * k, 7.2), 1.1 + 0.21 * rows))[1]
    else:  # as many as can be read in the space given
        width, height = np.divide(ax.bbox.size, ax.figure.dpi)
        rows, k = np.clip([int(height / 0.19), int(width / 0.7)], 1, values.shape)
    largest = heaviest(values[:, :k], rows)
    shown = values[largest, :k]
    top = np.abs(shown).max()
    ax.imshow(shown, cmap="PuOr", vmin=-1.25 * top, vmax=1.25 * top, aspect="auto", interpolation="nearest")
    for (row, component), value in np.ndenumerate(shown):
        colour = "white" if value > 0.65 * top else INK
        ax.text(component, row, _cell(value, top), ha="center", va="center", color=colour, fontsize=9)
    ax.set_yticks(range(rows), [shorten(columns[j]) for j in largest], fontsize=9, **as_typed())
    ax.set_xticks(range(k), [f"{j + 1}\n{pca.explained_variance_ratio_[j]:.0%}" for j in range(k)])
    some_components = say("first {k} of {all} components", k=k, all=values.shape[1])
    some_columns = say("loadings: {rows} of {all:,} columns", rows=rows, all=len(columns))
    ax.set_xlabel(say("component, and its share") if k == values.shape[1] else some_components)
    ax.set_title(say("loadings") if rows == len(columns) else some_columns, fontsize=10)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return _figure(ax)


def loading_curves(pca: Any, *, names: Iterable[Any] | None = None) -> Figure:
    """The first components' loadings across all the columns, in their order: for spectra and the like."""
    columns = _names(pca, names)
    values = (pca.components_.T * np.sqrt(pca.explained_variance_)).T[:MOST_CURVES]
    alt, size = say("The loadings, from the first column to the last"), (7.2, 0.8 + 1.1 * len(values))
    figure, axes = canvas(alt, rows=len(values), size=size, sharex=True, squeeze=False)
    for index, (ax, curve) in enumerate(zip(axes[:, 0], values, strict=True)):
        ax.axhline(0, color=SECOND, linewidth=0.4)
        ax.plot(curve, ".", color=DATA, ms=np.clip(130 / np.sqrt(len(curve)), 1.5, 6), mew=0)
        ax.set_title(_axis_label(pca, index), loc="left", fontsize=9, pad=2)
        ax.set_ylabel(say("loading"))
    ticks = np.unique(np.linspace(0, len(columns) - 1, 5).astype(int))
    ax.set_xticks(ticks, [shorten(columns[j], 16) for j in ticks], **as_typed())
    return figure


def distances(
    table: pd.DataFrame,
    limits: Iterable[float],
    ax: Axes | None = None,
    *,
    groups: Iterable[Any] | None = None,
) -> Figure:
    """Each sample's distance within the components' plane and from it. Those beyond a limit are named."""
    points, limit = table.to_numpy(float), np.fromiter(limits, float)
    ax = ax or canvas(say("Each sample's distance within the plane, and from it"), size=(7.2, 3.4))[1]
    ax.axvline(limit[0], color=SECOND, linestyle="--", linewidth=1)
    ax.axhline(limit[1], color=SECOND, linestyle="--", linewidth=1)
    draw_samples(ax, points, None if groups is None else _one_each(groups, len(points), "groups", "row"))
    right, top = 1.15 * np.maximum(points.max(axis=0), limit)
    ax.set(xlabel=say("distance within the plane, in standard deviations"), xlim=(0, right))
    ax.set(ylabel=say("distance from the plane"), ylim=(0, top or 1))
    words, excess = Labels(ax), (points / np.where(limit > 0, limit, np.inf)).max(axis=1)
    for row in np.argsort(-excess)[: min(np.sum(excess > 1), MOST_ARROWS)]:
        words.add(table.index[row], points[row], np.zeros(2), INK, size=8)
        words.avoid.append(points[row])
    return _figure(ax)


def heaviest(values: Array, count: int) -> NDArray[np.intp]:
    """The `count` rows that say most about the components, in order. Each component picks in turn."""
    places = np.argsort(np.argsort(-np.abs(values), axis=0, kind="stable"), axis=0)
    return np.sort(np.argsort(places.min(axis=1), kind="stable")[:count])


def _arrows(weights: Array) -> tuple[list[int], str]:
    """Which columns get an arrow, longest first, and the words that say so if not all do."""
    lengths = np.linalg.norm(weights, axis=1)
    order = np.argsort(-lengths, kind="stable")
    if len(order) <= MOST_ARROWS:
        return list(order), ""
    if len(order) <= CROWD or weights.shape[1] == 1:
        title = say("the {n} longest of {all:,} arrows", n=MOST_ARROWS, all=len(order))
        return list(order[:MOST_ARROWS]), title
    drawn, ways = [], weights / np.where(lengths > 0, lengths, 1)[:, None]
    order = order[lengths[order] > lengths.max() / 4]
    while len(order):
        drawn.append(order[0])
        order = order[ways[order] @ ways[order[0]] < np.cos(2 * np.pi / MOST_ARROWS)]
    return drawn, say("the longest arrow in each direction: {n} of {all:,}", n=len(drawn), all=len(lengths))


def _pair(pca: Any, components: tuple[int, int]) -> list[int]:
    k, pair = len(pca.components_), list(components)
    if k == 1 and pair == [1, 2]:
        return [0]
    if len(pair) != 2 or pair[0] == pair[1] or not set(pair) <= set(range(1, k + 1)):
        raise ValueError(f"components is {components}. Give two different numbers from 1 to {k}.")
    return [int(number) - 1 for number in pair]


def _fitted(pca: Any) -> Any:
    if not (hasattr(pca, "components_") and hasattr(pca, "explained_variance_ratio_")):
        raise ValueError("This chart needs a fitted linear PCA, such as PCA().fit(X).")
    return pca


def _figure(ax: Any) -> Figure:
    return ax.get_figure(root=True)


def _one_each(entries: Iterable[Any], count: int, what: str, per: str) -> pd.Series:
    if isinstance(entries, pd.Index):
        entries = pd.Series(entries.to_flat_index())
    listed = pd.Series(entries if isinstance(entries, pd.Series | pd.Categorical) else list(entries))
    if len(listed) != count:
        raise ValueError(f"{what} has {len(listed)} entries for {count} {per}s. Give one for each {per}.")
    return listed


def _names(pca: Any, names: Iterable[Any] | None) -> list[Any]:
    width = _fitted(pca).components_.shape[1]
    if names is None:
        names = getattr(pca, "feature_names_in_", [f"column {j + 1}" for j in range(width)])
    return _one_each(names, width, "names", "column").tolist()


def _axis_label(pca: Any, index: int) -> str:
    share = pca.explained_variance_ratio_[index]
    return say("component {number} ({share:.1%} of the variance)", number=index + 1, share=share)


def _reached(shares: Array, threshold: float) -> str:
    count_for_threshold(shares, threshold)  # refuses a threshold such as 95
    # The shares need not add up to 1: the fit may have dropped components.
    enough = np.flatnonzero(np.cumsum(shares) >= threshold - ROUNDING)
    if not len(enough):
        return say("{percent:g}%: not reached", percent=100 * threshold)
    return f"{100 * threshold:g}%: k = {enough[0] + 1}"


def _cell(value: float, top: float) -> str:
    decimals = max(0, 2 - int(np.floor(np.log10(5 * top))))  # two for a correlation
    text = f"{value:z.{decimals}f}" if 1e-2 <= top < 1e5 else f"{value:z.0e}"
    return text.replace("-", "−")
