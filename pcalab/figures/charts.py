"""The three standard charts of a fitted PCA, ours or scikit-learn's. Each returns its figure."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, FIRST, GROUP_COLOURS, GROUP_MARKERS, INK, SECOND, canvas
from pcalab.figures.labels import Labels, as_typed, shorten
from pcalab.selection import ROUNDING, count_for_threshold

MOST_ARROWS = 13
MOST_LABELS = 60
MOST_ROWS, MOST_COMPONENTS = 30, 8
_KEY: dict[str, Any] = {"fontsize": 9, "frameon": False, "borderaxespad": 0, "handletextpad": 0.3}


def scree(pca: Any, ax: Axes | None = None, *, threshold: float | None = None) -> Figure:
    """Each component's share of the variance, the running total, and the k that reaches `threshold`."""
    shares = _fitted(pca).explained_variance_ratio_
    note = None if threshold is None else _reached(shares, threshold)
    ax = ax or canvas("A scree plot: each component's share of the variance", size=(5.6, 3.2))[1]
    numbers, few = np.arange(1, len(shares) + 1), len(shares) <= 30
    ax.bar(numbers, shares, width=0.8 if few else 1, color=DATA, label="each component")
    ax.plot(numbers, np.cumsum(shares), "o-" if few else "-", color=FIRST, ms=4, label="running total")
    if threshold is not None:
        ax.axhline(threshold, color=INK, linestyle="--", linewidth=1, label=note)
    ax.set(xlabel="component", ylabel="share of the variance", ylim=(0, 1.05), xlim=(0.4, len(shares) + 0.6))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10], nbins="auto"))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1, handlelength=1.4, **_KEY)
    return _figure(ax)


def biplot(
    pca: Any,
    X: Any,
    ax: Axes | None = None,
    *,
    groups: Iterable[Any] | None = None,
    labels: Iterable[Any] | None = None,
    names: Iterable[Any] | None = None,
) -> Figure:
    """The samples at their first two scores, and an arrow for each column, along its two weights.

    `groups` and `labels` have an entry for each row of X, and `names` one for each column.
    """
    columns, scores = _names(pca, names), np.asarray(pca.transform(X))[:, :2]
    weights, flat = pca.components_[:2].T, scores.shape[1] == 1
    members = None if groups is None else _groups(_one_each(groups, len(scores), "groups", "row"))
    ids = [] if labels is None else _one_each(labels, len(scores), "labels", "row")
    ax = ax or canvas("A biplot: samples as points, columns as arrows", size=(7.2, 4.2))[1]

    lengths = np.linalg.norm(weights, axis=1)
    longest = np.argsort(-lengths, kind="stable")[:MOST_ARROWS]
    tips = weights[longest] * 0.85 * (np.linalg.norm(scores, axis=1).max() or 1) / lengths.max()
    tails = np.zeros_like(tips)
    if flat:  # with no second score, height only keeps things apart: a band of samples, arrows above
        heights = np.linspace(3, 0.6, len(tips) + 2)[1:-1]
        scores = np.column_stack([scores, -1.5 * (np.arange(len(scores)) * 0.618 % 1)])
        tips, tails = np.column_stack([tips, heights]), np.column_stack([tails, heights])
        ax.set_yticks([])
    else:
        ax.set_ylabel(_axis_label(pca, 1))
        ax.set_aspect("equal", adjustable="datalim")
        ax.axhline(0, color=SECOND, linewidth=0.4, zorder=0)
    ax.axvline(0, color=SECOND, linewidth=0.4, zorder=0)
    ax.set_xlabel(_axis_label(pca, 0))
    ax.update_datalim(tips)
    ax.margins(0.16, 0.12)
    _samples(ax, scores, members)

    words = Labels(ax)
    for column, tail, tip in zip(longest, tails, tips, strict=True):
        ax.annotate("", tip, tail, arrowprops={"arrowstyle": "->", "color": INK, "shrinkA": 0, "shrinkB": 0})
        words.avoid.extend(np.linspace(tail, tip, 30))
        words.add(columns[column], tip, tail, INK)
    if ids:
        for row in np.argsort(-np.abs(scores[:, : 2 - flat]).max(axis=1))[:MOST_LABELS]:
            words.add(ids[row], scores[row], np.zeros(2), DATA if members is None else SECOND, size=7)
            words.avoid.append(scores[row])
    if len(longest) < len(columns):
        ax.set_title(f"the {len(longest)} longest of {len(columns)} arrows", loc="right", fontsize=9)
    return _figure(ax)


def loadings(pca: Any, ax: Axes | None = None, *, names: Iterable[Any] | None = None) -> Figure:
    """A grid of loadings, weight × √λ. For standardised columns these are correlations with the scores."""
    columns = _names(pca, names)
    values = pca.components_.T * np.sqrt(pca.explained_variance_)
    if ax is None:
        rows, k = np.minimum(values.shape, (MOST_ROWS, MOST_COMPONENTS))
        ax = canvas("The loadings of each column", size=(min(3.4 + 0.7 * k, 7.2), 1.1 + 0.21 * rows))[1]
    else:  # as many as can be read in the space given
        width, height = np.divide(ax.bbox.size, ax.figure.dpi)
        rows, k = np.clip([int(height / 0.19), int(width / 0.7)], 1, values.shape)
    largest = np.sort(np.argsort(-np.linalg.norm(values[:, :k], axis=1), kind="stable")[:rows])
    shown = values[largest, :k]
    top = np.abs(shown).max()
    ax.imshow(shown, cmap="PuOr", vmin=-1.25 * top, vmax=1.25 * top, aspect="auto", interpolation="nearest")
    for (row, component), value in np.ndenumerate(shown):
        colour = "white" if value > 0.65 * top else INK
        ax.text(component, row, _cell(value, top), ha="center", va="center", color=colour, fontsize=9)
    ax.set_yticks(range(rows), [shorten(columns[j]) for j in largest], fontsize=9, **as_typed())
    ax.set_xticks(range(k), [f"{j + 1}\n{pca.explained_variance_ratio_[j]:.0%}" for j in range(k)])
    ax.set_xlabel(
        "component, and its share" if k == values.shape[1] else f"first {k} of {values.shape[1]} components"
    )
    ax.set_title(
        "loadings" if rows == len(columns) else f"loadings: {rows} of {len(columns)} columns", fontsize=10
    )
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return _figure(ax)


def _fitted(pca: Any) -> Any:
    if not (hasattr(pca, "components_") and hasattr(pca, "explained_variance_ratio_")):
        raise ValueError("This chart needs a fitted linear PCA, such as PCA().fit(X).")
    return pca


def _figure(ax: Any) -> Figure:
    return ax.get_figure(root=True)


def _one_each(entries: Iterable[Any], count: int, what: str, per: str) -> list[Any]:
    listed = list(entries)
    if len(listed) != count:
        raise ValueError(f"{what} has {len(listed)} entries for {count} {per}s. Give one for each {per}.")
    return listed


def _names(pca: Any, names: Iterable[Any] | None) -> list[Any]:
    width = _fitted(pca).components_.shape[1]
    if names is None:
        names = getattr(pca, "feature_names_in_", [f"column {j + 1}" for j in range(width)])
    return _one_each(names, width, "names", "column")


def _axis_label(pca: Any, index: int) -> str:
    return f"component {index + 1} ({pca.explained_variance_ratio_[index]:.1%} of the variance)"


def _reached(shares: Array, threshold: float) -> str:
    count_for_threshold(shares, threshold)  # refuses a threshold such as 95
    # The shares need not add up to 1: the fit may have dropped components.
    enough = np.flatnonzero(np.cumsum(shares) >= threshold - ROUNDING)
    return f"{100 * threshold:g}%: " + (f"k = {enough[0] + 1}" if len(enough) else "not reached")


def _cell(value: float, top: float) -> str:
    decimals = max(0, 2 - int(np.floor(np.log10(5 * top))))  # two for a correlation
    text = f"{value:z.{decimals}f}" if 1e-2 <= top < 1e5 else f"{value:z.0e}"
    return text.replace("-", "−")


def _groups(groups: list[Any]) -> dict[str, Any]:
    """For each group in order, its name and which rows are in it."""
    codes, kinds = pd.factorize(pd.Series(groups, dtype=object), sort=True)
    members = {str(kind): codes == code for code, kind in enumerate(kinds)}
    return members | ({"(no group)": codes < 0} if (codes < 0).any() else {})


def _samples(ax: Axes, scores: Array, members: dict[str, Any] | None) -> None:
    style: dict[str, Any] = {
        "linestyle": "",
        "ms": 4.5 if len(scores) <= 500 else 2.5,
        "mew": 0,
        "alpha": 0.7,
    }
    if members is None:
        ax.plot(*scores.T, marker="o", color=DATA, **style)
        return
    marks = []
    for index, rows in enumerate(members.values()):
        lap, place = divmod(index, len(GROUP_COLOURS))  # after each lap, colours pair with other markers
        marker = GROUP_MARKERS[(place + lap) % len(GROUP_MARKERS)]
        marks += ax.plot(*scores[rows].T, marker=marker, color=GROUP_COLOURS[place], **style)
    names = [shorten(name) for name in members]
    legend = ax.legend(marks, names, loc="upper left", bbox_to_anchor=(1, 1), **_KEY)
    for text in legend.get_texts():
        text.set(**as_typed())
    for handle in legend.get_lines():
        handle.set(markersize=6, alpha=1)
