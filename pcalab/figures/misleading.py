"""Lesson 08: data on which the first axis is not what was wanted."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from pcalab.arrays import Array
from pcalab.datasets import Labels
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
from pcalab.figures.drawing.lines import (
    best_angle,
    first_axis,
    line_through,
    segments,
)
from pcalab.figures.drawing.pictures import (
    compare_rebuilds,
    rebuilt,
)
from pcalab.projection import angle_of, direction
from pcalab.stage import Slider, Stage, along, turning
from pcalab.variance import centre

Split = tuple[Array, Array, Labels, Labels]  # X_train, X_test, y_train, y_test
Judge = Callable[[Array, Array, Labels, Labels], float]  # the accuracy of one score, split likewise


def _frame(ax: Axes, reach: float, x: str = "feature 1", y: str = "feature 2") -> None:
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel=x, ylabel=y)


def against_regression(sample: Callable[[float], Array]) -> Stage:
    """`sample(noise)` gives columns x and y. The first axis and the regression line, as the noise grows."""
    alt = "As noise is added to y, the first axis tips upright while the regression line stays put."
    figure, (ax, curves) = canvas(alt, columns=2)
    noises = np.arange(31) / 20
    clouds = {noise: sample(noise) for noise in noises}
    slopes = {
        noise: (np.tan(np.radians(best_angle(centre(X)))), np.polyfit(X[:, 0], X[:, 1], 1)[0])
        for noise, X in clouds.items()
    }
    _frame(ax, 4, "x", "y")
    (dots,) = ax.plot([], [], "o", color=DATA, ms=2.5, alpha=0.6)
    lines, marks = [], []
    styles = {"first axis": (FIRST, "-"), "regression": (INK, "--")}
    for (name, (colour, dashes)), slope in zip(
        styles.items(), np.transpose(list(slopes.values())), strict=True
    ):
        lines += ax.plot([], [], color=colour, ls=dashes, lw=2)
        curves.plot(noises, slope, color=colour, ls=dashes, label=name)
        marks += curves.plot([], [], "o", color=colour)
    curves.set(xlabel="noise in y (standard deviation)", ylabel="slope", ylim=(0, None))
    curves.legend(loc="upper left", frameon=False)
    readout = curves.set_title(" ", size=10)

    def update(noise: float) -> list[Artist]:
        dots.set_data(clouds[noise].T)
        for line, mark, slope in zip(lines, marks, slopes[noise], strict=True):
            line.set_data(line_through(clouds[noise].mean(axis=0), np.array([1, slope]), 5))
            mark.set_data([noise], [slope])
        readout.set_text("slopes {:.2f} and {:.2f}".format(*slopes[noise]))
        return [dots, *lines, *marks, readout]

    slider = Slider("Noise", noises, 0.2, shown="{:.2f}", tracks=[along(curves, noises)])
    return Stage(figure, update, {"noise": slider})


def drag_an_outlier(
    marks: pd.DataFrame, student: int, find_axis: Callable[[Array], Array] | None = None
) -> Stage:
    """One student to drag up and then round the cloud. `find_axis` adds the line of a second method."""
    alt = "One student can be dragged far from the rest, and the first axis swings round to follow."
    alt += " The line with capped pull stays with the crowd." if find_axis else ""
    figure, ax = canvas(alt, size=(5.7, 3.7))
    X, others = marks.to_numpy(float), marks.drop(index=student).to_numpy(float)
    ax.set(xlim=(-30, 420), ylim=(-30, 420), aspect="equal", xlabel="maths (marks)", ylabel="English (marks)")
    ups, bend = range(0, 300, 5), [300 * direction(angle) for angle in range(90, -1, -2)]
    route = marks.loc[student].to_numpy() + np.vstack([np.outer(ups, [0, 1]), bend]).round()
    ax.plot(*route.T, color=PROJECTION, lw=4, alpha=0.15)
    ax.fill([0, 150, 150, 0], [0, 0, 150, 150], color=FAINT, alpha=0.35, lw=0, label="possible marks")
    ax.plot(
        *line_through(X.mean(axis=0), first_axis(X), 900), ":", color=SECOND, label="with the right marks"
    )
    (dots,) = ax.plot(*others.T, "o", color=DATA, ms=3.5, zorder=3)
    (axis,) = ax.plot([], [], color=FIRST, lw=2, label="first axis now")
    rival = ax.plot([], [], "--", color=INK, lw=1.5, label="with capped pull") if find_axis else []
    (stray,) = ax.plot([], [], "D", color=PROJECTION, ms=6, zorder=3, label=f"student {student}")
    ax.legend(loc="center left", bbox_to_anchor=(1.05, 0.5), frameon=False)
    readout = ax.set_title(" ", size=10)

    def update(step: int) -> list[Artist]:
        moved = np.vstack([others, route[step]])
        w = first_axis(moved)
        axis.set_data(line_through(moved.mean(axis=0), w, 900))
        stray.set_data(moved[-1:].T)
        text = f"first axis {angle_of(w):.0f}°"
        if find_axis:
            robust = find_axis(moved)
            rival[0].set_data(line_through(np.median(moved, axis=0), robust, 900))
            text += f", with capped pull {angle_of(robust):.0f}°"
        readout.set_text(text)
        return [axis, *rival, dots, stray, readout]

    slider = Slider(
        f"Student {student}",
        range(len(route)),
        ups.index(250 if find_axis else 0),
        shown=lambda step: "({:.0f}, {:.0f})".format(*route[step]),
        tracks=[along(ax, *route.T)],
    )
    return Stage(figure, update, {"step": slider})


class _TwoClasses:
    """Two classes and a line on one panel; on the other, the histogram of each class's scores."""

    def __init__(self, ax: Axes, counts: Axes, names: tuple[str, str], reach: float, tallest: int) -> None:
        _frame(ax, reach)
        counts.set(xlim=(-reach, reach), ylim=(0, tallest), xlabel="score on the line", ylabel="test points")
        self.reach, self.edges = reach, np.linspace(-reach, reach, 25)
        self.clouds: list[Line2D] = []
        self.outlines: list[Line2D] = []
        for name, colour, marker, dashes in zip(
            names, GROUP_COLOURS, GROUP_MARKERS, ("-", "--"), strict=False
        ):
            self.clouds += ax.plot([], [], marker, color=colour, ms=2.5)
            self.outlines += counts.plot([], [], dashes, color=colour, label=name)
        counts.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0, columnspacing=1)
        (self.line,) = ax.plot([], [], color=FIRST, lw=2)
        self.heading, self.readout = ax.set_title(" ", size=10), counts.set_title(" ", size=10)

    def show(self, split: Split, w: Array, judge: Judge) -> list[Artist]:
        train, test, y_train, y_test = split
        mean = train.mean(axis=0)
        z_train, z_test = (train - mean) @ w, (test - mean) @ w
        for label, (cloud, outline) in enumerate(zip(self.clouds, self.outlines, strict=True)):
            cloud.set_data(test[y_test == label].T)
            heights = np.histogram(z_test[y_test == label], self.edges)[0]
            outline.set_data(np.repeat(self.edges, 2), np.pad(np.repeat(heights, 2), 1))
        self.line.set_data(line_through(mean, w, 2 * self.reach))
        self.heading.set_text(f"the line keeps {z_train.var() / train.var(axis=0).sum():.0%}")
        self.readout.set_text(f"one cut gets {judge(z_train, z_test, y_train, y_test):.0%} right")
        return [*self.clouds, *self.outlines, self.line, self.heading, self.readout]


def widen_the_gap(two_classes: Callable[[float], Split], judge: Judge) -> Stage:
    alt = "Two long classes, one above the other. On the first axis they overlap until the gap is very wide."
    figure, axes = canvas(alt, columns=2)
    panels = _TwoClasses(axes[0], axes[1], ("lower", "upper"), reach=9, tallest=105)

    def update(gap: float) -> list[Artist]:
        split = two_classes(gap)
        w = first_axis(split[0])
        return panels.show(split, w * np.sign(w[0]), judge)  # keeps its direction as the line swings up

    return Stage(figure, update, {"gap": Slider("Gap", np.arange(41) / 4, 3, shown="{:.2f}")})


def cut_the_rings(split: Split, judge: Judge) -> Stage:
    alt = "A line turns through two rings. At every angle the inner ring's scores lie amid the outer ring's."
    figure, axes = canvas(alt, columns=2)
    panels = _TwoClasses(axes[0], axes[1], ("outer", "inner"), reach=1.3, tallest=45)
    panels.line.set_color(INK)
    angles = np.arange(0, 181, 5)
    slider = Slider("Angle", angles, 30, shown="{}°", tracks=[turning(axes[0], angles)])
    return Stage(figure, lambda angle: panels.show(split, direction(angle), judge), {"angle": slider})


def wobbling_axis(count: int = 100, repeats: int = 100) -> Stage:
    """The first axes of many tables from one population, whose own first axis is horizontal."""
    alt = "The first axes of many tables form a fan, which opens into a wheel as the cloud gets round."
    figure, (ax, curves) = canvas(alt, columns=2)
    draws = np.random.default_rng(0).normal(size=(repeats, count, 2))
    ratios = np.arange(1, 21) / 20
    axes = {r: np.array([first_axis(X) for X in draws * [1, np.sqrt(r)]]) for r in ratios}
    miss = {r: np.degrees(np.arccos(np.abs(W[:, 0]))).mean() for r, W in axes.items()}
    _frame(ax, 3.2)
    (fan,) = ax.plot([], [], color=FIRST, lw=0.4, alpha=0.7)
    (dots,) = ax.plot([], [], "o", color=DATA, ms=3)
    ax.set_title(f"one table, and the axes of {repeats}", size=10)
    curves.plot(ratios, miss.values(), color=PROJECTION)
    curves.axhline(45, color=SECOND, ls=":", label="a blind guess")
    curves.set(xlim=(0, 1.03), ylim=(0, 55), xlabel="λ₂ as a share of λ₁", ylabel="mean miss (degrees)")
    curves.xaxis.set_major_formatter(PercentFormatter(1))
    curves.legend(loc="upper left", frameon=False, borderaxespad=0)
    (dot,) = curves.plot([], [], "o", color=INK)
    readout = curves.set_title(" ", size=10)

    def update(ratio: float) -> list[Artist]:
        fan.set_data(segments(-3 * axes[ratio], 3 * axes[ratio]))
        dots.set_data((draws[0] * [1, np.sqrt(ratio)]).T)
        dot.set_data([ratio], [miss[ratio]])
        readout.set_text(f"the axis misses by {miss[ratio]:.0f}°")
        return [fan, dots, dot, readout]

    slider = Slider("λ₂ / λ₁", ratios, 0.25, shown="{:.0%}", tracks=[along(curves, ratios)])
    return Stage(figure, update, {"ratio": slider})


def leak_the_test_set(train: Array, test: Array, k: int) -> Stage:
    """Test faces rebuilt by a fit that saw them and by one that did not, as training faces are removed."""
    alt = (
        "With fewer training faces the honest test error rises, while that of a fit which saw the test falls."
    )
    counts = range(k + 2, len(train) + 1, 4)
    trials = {
        name: {n: (test, rebuilt(PCA(k).fit(np.vstack([train[:n], extra])), test, k)) for n in counts}
        for name, extra in {"fit, then split": test, "split, then fit": test[:0]}.items()
    }
    return compare_rebuilds(alt, "Training faces", trials, start=counts[-1])
