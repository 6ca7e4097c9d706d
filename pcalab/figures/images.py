"""Lesson 07: pictures rebuilt from a few components."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pcalab.arrays import Array
from pcalab.estimators import PCA
from pcalab.figures.canvas import DATA, FIRST, INK, PROJECTION, SECOND, canvas
from pcalab.figures.drawing.pictures import (
    compare_rebuilds,
    grey_error,
    pictures_and_curves,
    rebuilt,
    show,
    square,
    strip,
)
from pcalab.stage import Slider, Stage, along


def compress_photograph(photo: Array) -> Stage:
    """A photograph whose rows are the samples, rebuilt from k components."""
    alt = "A photograph rebuilt from k components, and its error against the count of numbers stored."
    figure, (ax, curve) = canvas(alt, columns=2, size=(7.2, 3.4))
    (N, D), pca = photo.shape, PCA().fit(photo)
    ks = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150, 200, 255, 300]
    cost = {k: (k * (N + D) + D) / photo.size for k in ks}
    error = {k: grey_error(rebuilt(pca, photo, k), photo) for k in ks}
    image = show(ax, photo, " ")
    curve.plot(cost.values(), error.values(), color=PROJECTION)
    curve.axvline(1, color=INK, ls=":")
    curve.text(0.98, error[1], "as many as\nthe pixels", ha="right", va="top")
    curve.set(xlabel="numbers stored, against pixels", ylabel="error (grey levels)", ylim=(0, None))
    curve.xaxis.set_major_formatter(PercentFormatter(1))
    (dot,) = curve.plot([], [], "o", color=INK, clip_on=False)
    readout = curve.set_title(" ", size=10)

    def update(k: int) -> list[Artist]:
        image.set_data(rebuilt(pca, photo, k))
        dot.set_data([cost[k]], [error[k]])
        ax.title.set_text(f"k = {k} keeps {pca.explained_variance_ratio_[:k].sum():.2%}")
        readout.set_text(f"stores {cost[k]:.1%}, error {error[k]:.1f}")
        return [image, dot, ax.title, readout]

    return Stage(figure, update, {"k": Slider("k", ks, 2, tracks=[along(curve, list(cost.values()))])})


def close_ups(photo: Array, versions: Mapping[str, tuple[Array, int]]) -> Figure:
    """One detail of each version of a photograph, under the version's size and its error."""
    alt = f"A detail of the photograph, stored as {', '.join(versions)}, with the size and error of each."
    figure, axes = canvas(alt, columns=len(versions), size=(7.2, 3))
    for ax, (name, (image, size)) in zip(axes, versions.items(), strict=True):
        title = f"{name}\n{size / 1000:.0f} kB, error {grey_error(image, photo):.1f}"
        show(ax, image[88:208, 184:304], title)
    return figure


def _show_axis(ax: Axes, w: Array, title: str) -> None:
    """An axis as a picture, with a weight of zero as middle grey."""
    show(ax, square(0.5 + w / (2 * np.abs(w).max())), title)


def eigenfaces(faces: Array, pca: PCA) -> Figure:
    alt = "Seven faces. Below them, the mean face and some principal axes shown as ghostly faces."
    figure, (above, below) = canvas(alt, columns=7, rows=2, size=(7.2, 2.6))
    for number, (ax, face) in enumerate(zip(above, faces, strict=False), 1):
        show(ax, square(face), f"face {number}")
    show(below[0], square(pca.mean_), "the mean")
    for ax, j in zip(below[1:], (1, 2, 3, 4, 20, 80), strict=True):
        _show_axis(ax, pca.components_[j - 1], f"axis {j}")
    return figure


def mix_a_face(pca: PCA, count: int = 3) -> Stage:
    """The mean face plus the first few eigenfaces, each with a slider in standard deviations."""
    alt = "A face made of the mean face and a chosen amount of each of the first eigenfaces."
    figure, axes = canvas(alt, columns=count + 2, size=(7.2, 2.6), width_ratios=[1] * (count + 1) + [2])
    # Across the panels, so that a narrow window keeps them in one row, beside their sliders.
    figure.suptitle("the mean face, plus some amount of each of the first eigenfaces", size=10)
    show(axes[0], square(pca.mean_), "the mean")
    for ax, w in zip(axes[1:-1], pca.components_, strict=False):
        _show_axis(ax, w, " ")
    mixed = show(axes[-1], square(pca.mean_), "their sum")

    def update(**amounts: float) -> list[Artist]:
        z = np.array([amounts[f"z{j}"] for j in range(count)]) * np.sqrt(pca.explained_variance_[:count])
        mixed.set_data(square(pca.mean_ + z @ pca.components_[:count]))
        for ax, score in zip(axes[1:-1], z, strict=True):
            ax.title.set_text(f"{score:+.1f} ×".replace("-", "−"))
        return [mixed, *(ax.title for ax in axes[1:-1])]

    sliders = {f"z{j}": Slider(f"Eigenface {j + 1}", range(-3, 4), 0, shown="{:+d} √λ") for j in range(count)}
    return Stage(figure, update, sliders)


def rebuild_faces(pca: PCA, seen: Array, unseen: Array) -> Stage:
    alt = (
        "A face that the fit has seen and one that it has not, each beside its rebuilt self, and the errors."
    )
    ks = sorted({*range(10), *range(10, len(seen), 3), len(seen) - 1})
    sets = {"seen faces": seen, "unseen faces": unseen}
    trials = {name: {k: (faces, rebuilt(pca, faces, k)) for k in ks} for name, faces in sets.items()}
    return compare_rebuilds(alt, "k", trials, start=10)


def denoise_digits(pca: PCA, clean: Array, noise: Array) -> Stage:
    """Digits plus σ × noise, rebuilt from k components, and the error against the clean digits."""
    alt = "Digits: clean, noisy and rebuilt from k components. Their error first falls with k, then rises."
    figure, frames, curves = pictures_and_curves(alt, rows=3)
    _, noisy, cleaned = (
        show(ax, strip(clean[:6]), title, "gray_r")
        for ax, title in zip(frames, ("clean", "noisy", "rebuilt from the noisy"), strict=True)
    )
    sigmas, ks = [0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35], [*range(21), 24, 28, 32, 36, 40, 48, 56, 64]
    errors = {s: [np.mean((rebuilt(pca, clean + s * noise, k) - clean) ** 2) for k in ks] for s in sigmas}
    (curve,) = curves.plot([], [], color=PROJECTION)
    (least,) = curves.plot([], [], "v", color=FIRST, clip_on=False, label="best k")
    level = curves.axhline(0, color=SECOND, ls="--", label="without PCA")
    (dot,) = curves.plot([], [], "o", color=INK, clip_on=False)
    curves.set(xlim=(0, 64), ylim=(0, 0.15), xlabel="k", ylabel="mean squared error of a pixel")
    curves.legend(loc="upper center", ncols=2, frameon=False, fontsize=9, borderaxespad=0)
    readout = curves.set_title(" ", size=10)

    def update(sigma: float, k: int) -> list[Artist]:
        X, error = clean[:6] + sigma * noise[:6], errors[sigma]
        best = int(np.argmin(error))
        noisy.set_data(strip(X))
        cleaned.set_data(strip(rebuilt(pca, X, k)))
        curve.set_data(ks, error)
        level.set_ydata([error[-1]] * 2)
        least.set_data([ks[best]], [error[best] + 0.006])
        dot.set_data([k], [error[ks.index(k)]])
        readout.set_text(f"error {error[ks.index(k)]:.3f}; best k = {ks[best]}")
        return [noisy, cleaned, curve, level, least, dot, readout]

    controls = {
        "sigma": Slider("Noise σ", sigmas, 0.25),
        "k": Slider("k", ks, 16, tracks=[along(curves, ks, 0)]),
    }
    return Stage(figure, update, controls)


def accuracy_curve(ks: list[int], accuracy: Array, kept: Array) -> Figure:
    figure, ax = canvas("Accuracy levels off at a smaller k than the kept variance does.", size=(5.6, 3))
    ax.plot(ks, accuracy, "o-", color=DATA, ms=4, label="digits recognised (cross-validated)")
    ax.plot(ks, kept, "s--", color=FIRST, ms=4, label="variance kept")
    ax.set(xlabel="k", ylabel="share", ylim=(0, 1.03), xlim=(0, None))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="lower right", frameon=False)
    return figure
