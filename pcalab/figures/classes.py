"""Lesson 05: from the students' marks to their classes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, FIRST, GROUP_COLOURS, GROUP_MARKERS, INK, PROJECTION, SECOND, canvas
from pcalab.figures.drawing.cloud import Cloud
from pcalab.figures.drawing.lines import (
    best_angle,
    first_axis,
    line_through,
    segments,
    with_exactly,
)
from pcalab.placement import classes_from_scores
from pcalab.projection import direction
from pcalab.stage import Choice, Slider, Stage, turning
from pcalab.variance import centre

_RECIPE = {
    "1. Centre": r"$\tilde x_i = x_i - \bar x$",
    "2. Covariance": r"$Q = \tilde X^\top \tilde X / N$",
    "3. Eigenvectors": r"$Q u = \lambda u$",
    "4. Keep the $k$ largest": r"$W = (u_1, \dots, u_k)$",
    "5. Project": r"$Z = \tilde X W$",
    "6. Rank and cut": "classes",
}


def recipe() -> Figure:
    alt = "A flow chart: centre, covariance, eigenvectors, keep the k largest, project, rank and cut."
    figure, ax = canvas(alt, size=(7.2, 2.4))
    ax.set(xlim=(-0.45, 2.45), ylim=(-0.4, 1.4))
    ax.set_axis_off()
    places = np.array([(0, 1), (1, 1), (2, 1), (2, 0), (1, 0), (0, 0)])
    half = np.array([0.4, 0.3])
    for place, (step, formula) in zip(places, _RECIPE.items(), strict=True):
        ax.bar(place[0], 2 * half[1], 2 * half[0], place[1] - half[1], color="#eaf2fb", edgecolor=DATA)
        ax.text(place[0], place[1] + 0.07, step, ha="center", size=11)
        ax.text(place[0], place[1] - 0.18, formula, ha="center", size=11)
    for start, end in zip(places, places[1:], strict=False):
        margin = (end - start) * half
        ax.annotate("", end - margin, start + margin, arrowprops={"arrowstyle": "-|>", "color": INK})
    return figure


def new_coordinates(scores: pd.DataFrame) -> Figure:
    """The cloud in the frame of its own axes, and what is left when the second is dropped."""
    alt = "The students in their new coordinates, each joined to its shadow on the first axis."
    figure, ax = canvas(alt, size=(6.4, 3.6))
    Z = scores.to_numpy()
    on_axis = Z * [1, 0]
    ax.axhline(0, color=FIRST)
    ax.axvline(0, color=SECOND, ls="--", lw=1)
    ax.plot(*segments(Z, on_axis), color=PROJECTION, lw=0.8)
    ax.plot(*Z.T, "o", color=DATA, ms=5, label="student")
    ax.plot(*on_axis.T, "s", color=PROJECTION, ms=3, label="shadow")
    for student, (first, second) in zip(scores.index, Z, strict=True):
        offset = (0, 8 * np.sign(second))
        ax.annotate(
            str(student),
            (first, second),
            offset,
            textcoords="offset points",
            ha="center",
            va="center",
            size=8,
        )
    ax.set(
        xlabel="first component (marks)", ylabel="second component (marks)", aspect="equal", ylim=(-40, 44)
    )
    ax.legend(loc="upper right", frameon=False)
    return figure


def _class_marks(ax: Axes, count: int, size: float) -> list[Line2D]:
    return [
        ax.plot([], [], GROUP_MARKERS[n], color=GROUP_COLOURS[n], ms=size, label=f"class {n + 1}")[0]
        for n in range(count)
    ]


def _boundaries(X: Array, w: Array, classes: ArrayLike) -> Array:
    """Lines across the axis, halfway between the last of each class and the first of the next."""
    z, classes = centre(X) @ w, np.asarray(classes)
    cuts = [(z[classes == n].min() + z[classes == n + 1].max()) / 2 for n in range(1, classes.max())]
    middles, across = X.mean(axis=0) + np.outer(cuts, w), 200 * np.array([-w[1], w[0]])
    return segments(middles - across, middles + across)


def coloured(marks: pd.DataFrame, classes: pd.Series) -> Figure:
    alt = f"{len(marks)} students marked by class. The classes are slices across the first principal axis."
    figure, ax = canvas(alt, size=(7.2, 3.3) if len(marks) <= 50 else (6, 3.5))
    X, few = marks.to_numpy(), len(marks) <= 50
    w = first_axis(X)
    Cloud(marks).frame(ax)
    ax.set(xlim=(0, 153), ylim=(X[:, 1].min() - 10, X[:, 1].max() + 10))
    ax.plot(*_boundaries(X, w, classes), ":", color=SECOND, lw=1)
    for number, dots in enumerate(_class_marks(ax, classes.max(), 6 if few else 3), 1):
        dots.set_data(X[classes == number].T)
    ax.plot(*line_through(X.mean(axis=0), w, 200), color=FIRST, label="first axis", zorder=1)
    if few:
        Cloud(marks).name_points(ax)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def turn_and_cut(marks: pd.DataFrame) -> Stage:
    """A line to turn and a number of classes to choose, with the class lists following."""
    X, mean, ids = marks.to_numpy(), marks.mean().to_numpy(), marks.index.to_numpy()
    Xc = centre(X)
    best = best_angle(Xc)
    angles, counts = with_exactly(np.arange(91.0), best), range(2, 7)
    by_pca = {count: classes_from_scores(Xc @ direction(best), count) for count in counts}
    alt = "The line turns, and students change class. Those who have left their PCA class are ringed."
    figure, (ax, lists) = canvas(alt, columns=2, size=(7.2, 3.3), width_ratios=(4, 3))
    Cloud(marks).frame(ax)
    ax.set(xlim=(0, 155), ylim=(35, 150))
    Cloud(marks).name_points(ax)
    (fences,) = ax.plot([], [], ":", color=SECOND, lw=1)
    (line,) = ax.plot([], [], lw=1.4)
    groups = _class_marks(ax, max(counts), 5)
    (rings,) = ax.plot([], [], "o", ms=10, mfc="none", mec=INK)
    weights = ax.set_title(" ", size=10)

    lists.set(xlim=(0, 1), ylim=(max(counts) - 0.5, -0.6))
    lists.set_axis_off()
    keys = _class_marks(lists, max(counts), 7)
    rows = [lists.text(0.1, n, "", va="center", size=10, gid=f"class {n + 1}") for n in range(max(counts))]
    readout = lists.set_title(" ", size=10, gid="readout")

    def update(angle: float, count: int) -> list[Artist]:
        w = direction(angle)
        z = (Xc @ w).round(9)  # so that equal totals stay a tie, which goes to the lower number
        classes = classes_from_scores(z, count)
        moved = classes != by_pca[count]
        order = np.argsort(-z, kind="stable")
        for n in range(count):
            members = [f"({ids[i]})" if moved[i] else str(ids[i]) for i in order if classes[i] == n + 1]
            lines = (" ".join(members[i : i + 5]) for i in range(0, len(members), 5))
            rows[n].set_text(f"class {n + 1}:  " + "\n              ".join(lines))
            groups[n].set_data(X[classes == n + 1].T)
            keys[n].set_data([0.04], [n])
        line.set(data=line_through(mean, w, 200), color=FIRST if angle == best else INK)
        fences.set_data(_boundaries(X, w, classes))
        rings.set_data(X[moved].T)
        weights.set_text(f"{w[0]:.2f} × maths + {w[1]:.2f} × English")
        readout.set_text(f"{moved.sum()} students have moved")
        return [fences, line, *groups[:count], rings, weights, *keys[:count], *rows[:count], readout]

    stops = {"PCA": best, "Total": 45}
    slider = Slider("Angle", angles, best, shown="{:.2f}°", tracks=[turning(ax, angles, mean)], stops=stops)
    return Stage(figure, update, {"angle": slider, "count": Choice("Classes", counts, 5)})


def other_lines(marks: pd.DataFrame, angles: Mapping[str, float]) -> Figure:
    """Lines through the mean at the named angles. The first is the principal axis."""
    figure, ax = canvas("The first principal axis beside other lines through the cloud.", size=(7.2, 3.2))
    Cloud(marks).frame(ax)
    ax.set(xlim=(0, 153), ylim=(35, 150))
    ax.plot(*marks.to_numpy().T, "o", color=DATA, ms=4)
    styles = [(FIRST, "-"), (INK, "--"), (INK, ":"), (INK, "-.")]
    for (name, angle), (colour, dashes) in zip(angles.items(), styles, strict=False):
        ends = line_through(marks.mean().to_numpy(), direction(angle), 200)
        ax.plot(*ends, color=colour, ls=dashes, lw=1.2, label=f"{name}: {angle:.3f}°")
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure


def resampled_angles(angles: ArrayLike) -> Figure:
    figure, ax = canvas("A histogram of the first axis's angle over many resamples.", size=(6, 2.8))
    ax.hist(angles, bins=np.arange(-20, 61, 2), color=FIRST)
    for end in np.percentile(np.asarray(angles), [2.5, 97.5]):
        ax.axvline(end, color=INK, ls="--", lw=1)
    ax.set(xlabel="angle of the first axis (degrees)", ylabel="resamples")
    ax.set_title("95% lie between the dashed lines", size=10)
    return figure
