"""Rows of pixels shown as pictures, beside their rebuilt selves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from pcalab.arrays import Array
from pcalab.estimators import PCA
from pcalab.figures.canvas import PROJECTION, SECOND, canvas
from pcalab.reconstruction import decode, encode
from pcalab.stage import Slider, Stage, along

SHOWN = 1  # the face of each set that is drawn
Trial = tuple[Array, Array]  # faces, and the same faces rebuilt


def rebuilt(pca: PCA, X: Array, k: int) -> Array:
    """X from its scores on the first k axes of an unscaled fit."""
    W = pca.components_[:k].T
    return pca.mean_ + decode(encode(X - pca.mean_, W), W)


def grey_error(guess: Array, truth: Array) -> float:
    """The root mean squared error of a pixel, in grey levels out of 255."""
    return float(255 * np.sqrt(np.mean((guess - truth) ** 2)))


def square(row: Array) -> Array:
    return row.reshape(round(np.sqrt(row.size)), -1)


def strip(rows: Array) -> Array:
    """Square pictures side by side."""
    return np.hstack([square(row) for row in rows])


def show(ax: Axes, image: Array, title: str = "", cmap: str = "gray") -> AxesImage:
    ax.set_axis_off()
    ax.set_title(title, size=10)
    return ax.imshow(image, cmap=cmap, vmin=0, vmax=1, interpolation="none")


def pictures_and_curves(alt: str, rows: int) -> tuple[Figure, list[Axes], Axes]:
    """A column of small panels, and one tall panel beside it."""
    figure, axes = canvas(alt, columns=2, rows=rows, size=(7.2, 3.3))
    for ax in axes[1:, 1]:
        ax.remove()
    axes[0, 1].set_subplotspec(axes[0, 1].get_gridspec()[:, 1])
    return figure, list(axes[:, 0]), axes[0, 1]


def compare_rebuilds(alt: str, label: str, trials: Mapping[str, Mapping[int, Trial]], start: int) -> Stage:
    """Two ways of rebuilding faces, over the values of one setting: a face from each, and their errors."""
    figure, frames, curves = pictures_and_curves(alt, rows=2)
    rows = []
    styles = (SECOND, "-"), (PROJECTION, "--")
    for ax, (name, trial), (colour, dashes) in zip(frames, trials.items(), styles, strict=True):
        errors = {value: grey_error(*pair) for value, pair in trial.items()}
        pairs = {
            value: strip(np.array([truth[SHOWN], guess[SHOWN]])) for value, (truth, guess) in trial.items()
        }
        curves.plot(list(errors), list(errors.values()), color=colour, ls=dashes, label=name)
        (dot,) = curves.plot([], [], "o", color=colour, clip_on=False)
        rows.append((name, errors, pairs, show(ax, pairs[start], " "), dot, ax.title))
    curves.set(xlabel=label, ylabel="error (grey levels)", ylim=(0, None))
    curves.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=9, columnspacing=1
    )

    def update(value: int) -> list[Artist]:
        for name, errors, pairs, image, dot, title in rows:
            image.set_data(pairs[value])
            dot.set_data([value], [errors[value]])
            title.set_text(f"{name}: error {errors[value]:.1f}")
        return [artist for row in rows for artist in row[3:]]

    values = list(errors)
    return Stage(figure, update, {"value": Slider(label, values, start, tracks=[along(curves, values)])})
