"""Lesson 01: the students as a cloud of points, and a line through it."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, FAINT, FIRST, INK, PROJECTION, SECOND, canvas
from pcalab.lagrangian import principal_axes
from pcalab.projection import angle_of, direction, error_along, shadows, variance_along
from pcalab.stage import Points, Slider, Stage, along, turning
from pcalab.variance import centre

DEGREES = np.arange(181.0)


def frame_marks(ax: Axes, marks: pd.DataFrame, margin: float = 1.18) -> float:
    """Label the axes and centre them on the mean, at equal scales. Gives the distance to the edge."""
    reach = margin * float(np.linalg.norm(centre(marks.to_numpy()), axis=1).max())
    (x, y), (first, second) = marks.mean(), marks.columns
    ax.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
    ax.set(xlabel=f"{first} (marks)", ylabel=f"{second} (marks)".replace("english", "English"))
    return reach


def number_students(ax: Axes, places: Array, ids: pd.Index) -> None:
    """Write each id on the side of its point that is furthest from the rest. Extra places get no id."""
    sides = np.array([direction(angle) for angle in range(0, 360, 45)])
    for student, place in zip(ids, places, strict=False):
        others = places[(places != place).any(axis=1)]
        room = [np.linalg.norm(place + 4 * side - others, axis=1).min() for side in sides]
        offset = tuple(sides[np.argmax(room)] * [10, 8.5])
        ax.annotate(str(student), place, offset, textcoords="offset points", ha="center", va="center", size=8)


def line_through(point: Array, w: Array, reach: float) -> Array:
    """The x and y of a line's two ends, for `set_data`."""
    return np.column_stack([point - reach * w, point + reach * w])


def segments(starts: Array, ends: Array) -> Array:
    """The x and y of many separate segments as one line, broken by NaN."""
    return np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2).T


def best_angle(Xc: Array) -> float:
    return angle_of(principal_axes(Xc)[1][:, 0])


def first_axis(X: Array) -> Array:
    """The first principal axis of a cloud in the plane, pointing upwards."""
    return direction(best_angle(centre(X)))


def with_exactly(angles: Array, angle: float) -> Array:
    """`angles` with the one nearest to `angle` replaced by it, so that a slider can land there."""
    return np.where(np.arange(len(angles)) == np.argmin(np.abs(angles - angle)), angle, angles)


def cloud(marks: pd.DataFrame) -> Figure:
    figure, ax = canvas(
        "Each student as a point: maths across, English up. The cloud slopes up.", size=(6, 3.4)
    )
    frame_marks(ax, marks)
    ax.set(xlim=(0, 150), ylim=(45, 135))
    ax.plot(*marks.to_numpy().T, "o", color=DATA, ms=5)
    number_students(ax, np.vstack([marks, marks.mean()]), marks.index)
    ax.plot(*marks.mean(), "+", color=INK, ms=11, label="the mean")
    ax.legend(loc="lower right", frameon=False)
    return figure


def one_shadow(marks: pd.DataFrame, student: int) -> Stage:
    """One student's right triangle: score, residual, and the distance from the mean."""
    X, mean, point = marks.to_numpy(), marks.mean().to_numpy(), marks.loc[student].to_numpy()
    alt = f"Student {student}, its shadow on a line through the mean, and the right triangle they make."
    figure, (ax, sums) = canvas(alt, columns=2)
    reach = frame_marks(ax, marks)
    ax.plot(*X.T, "o", color=FAINT, ms=4)
    ax.plot(*np.column_stack([mean, point]), ":", color=DATA)
    ax.annotate(str(student), point, (6, -3), textcoords="offset points", color=DATA)
    (line,) = ax.plot([], [], color=INK, lw=1)
    (head,) = ax.plot([], [], color=INK, lw=1.3)
    name = ax.text(0, 0, "w", color=INK, ha="center", va="center", style="italic")
    (score,) = ax.plot([], [], color=FIRST, lw=3.5, solid_capstyle="butt")
    (residual,) = ax.plot([], [], "--o", color=PROJECTION, ms=5, markevery=[0])
    (dot,) = ax.plot(*point, "o", color=DATA, ms=7, zorder=3)

    total = float(np.sum((point - mean) ** 2))
    sums.set(xlim=(0, total * 1.02), ylim=(-0.4, 2.7), yticks=[], xlabel="squared length (marks²)")
    sums.spines["left"].set_visible(False)
    bars = sums.barh([2, 1, 0], total, height=0.4, color=[FIRST, PROJECTION, DATA])
    labels = [sums.text(total / 100, y + 0.28, "") for y in (2, 1)]
    sums.text(total / 100, 0.28, f"distance² from the mean (dotted) = {total:.0f}")

    def update(angle: float) -> list[Artist]:
        w = direction(angle)
        z = (point - mean) @ w
        shadow = mean + z * w
        squares = z**2, np.sum((point - shadow) ** 2)
        line.set_data(line_through(mean, w, 2 * reach))
        tip = mean + 0.95 * reach * w
        head.set_data(
            np.column_stack([tip - 7 * direction(angle - 25), tip, tip - 7 * direction(angle + 25)])
        )
        name.set_position(tip - 4 * w + 9 * direction(angle + 90))
        score.set_data(np.column_stack([mean, shadow]))
        residual.set_data(np.column_stack([shadow, point]))
        for bar, square in zip(bars, squares, strict=False):
            bar.set_width(square)
        labels[0].set_text(f"score² (thick) = ({z:.2f})² = {squares[0]:.0f}".replace("-", "−"))
        labels[1].set_text(f"residual² (dashed) = {squares[1]:.0f}")
        return [line, head, name, score, residual, dot, *bars[:2], *labels]

    slider = Slider("Angle", DEGREES, 70, shown="{:.0f}°", tracks=[turning(ax, DEGREES, mean)])
    return Stage(figure, update, {"angle": slider})


def _frame_curves(ax: Axes, top: float) -> None:
    ax.set(xlim=(0, 180), ylim=(0, top), xticks=range(0, 181, 45))
    ax.set(xlabel="angle of the line (degrees)", ylabel="marks²")


def turn_the_line(marks: pd.DataFrame, start: float = 70) -> Stage:
    """The score cloud: a line to turn, every student's shadow on it, and the variance and error."""
    X, mean = marks.to_numpy(), marks.mean().to_numpy()
    Xc = centre(X)
    best, total = best_angle(Xc), float(X.var(axis=0).sum())
    angles = with_exactly(DEGREES, best)
    alt = "A line turns through the cloud of students. The variance peaks where the error is least."
    figure, (ax, curves) = canvas(alt, columns=2, size=(7.2, 3.6))

    reach = frame_marks(ax, marks)
    ends = np.array([direction(best), -direction(best)])
    ax.plot(*segments(mean + 0.88 * reach * ends, mean + 1.2 * reach * ends), color=FIRST, lw=5)
    size = 5 if len(X) <= 50 else 2.5
    (second,) = ax.plot([], [], color=SECOND, lw=1, ls="--", gid="second axis")
    (residuals,) = ax.plot([], [], color=PROJECTION, lw=size / 6, alpha=0.7, gid="residuals")
    (line,) = ax.plot([], [], color=INK, lw=1.6, gid="line")
    (feet,) = ax.plot([], [], "o", color=PROJECTION, ms=size * 0.75, gid="shadows")
    (dots,) = ax.plot(*X.T, "o", color=DATA, ms=size, gid="students")
    weights = ax.set_title(" ", size=10, gid="weights")

    _frame_curves(curves, 1.3 * total)
    curves.plot(angles, [variance_along(Xc, direction(a)) for a in angles], color=FIRST, label="variance")
    curves.plot(
        angles, [error_along(Xc, direction(a)) for a in angles], "--", color=PROJECTION, label="error"
    )
    curves.axhline(total, color=INK, ls=":", label="sum")
    curves.legend(loc="upper center", ncols=3, frameon=False, handlelength=1.4, columnspacing=1, borderpad=0)
    (cursor,) = curves.plot([], [], color=INK, lw=1, clip_on=False)
    (kept,) = curves.plot([], [], "o", color=FIRST, clip_on=False)
    (lost,) = curves.plot([], [], "s", color=PROJECTION, clip_on=False)
    readout = curves.set_title(" ", size=10, gid="readout")

    def update(angle: float) -> list[Artist]:
        w = direction(angle)
        on_line = mean + shadows(Xc, w)
        variance, error = variance_along(Xc, w), error_along(Xc, w)
        line.set(data=line_through(mean, w, 2 * reach), color=FIRST if angle == best else INK)
        second.set_data(line_through(mean, direction(angle + 90), 2 * reach))
        residuals.set_data(segments(X, on_line))
        feet.set_data(on_line.T)
        cursor.set_data([angle, angle], [0, total])
        kept.set_data([angle], [variance])
        lost.set_data([angle], [error])
        note = ": the best" if angle == best else ""
        weights.set_text(f"w = ({w[0]:.2f}, {w[1]:.2f}){note}".replace("-", "−"))
        readout.set_text(f"variance {variance:.1f} + error {error:.1f}")
        return [second, residuals, line, feet, dots, weights, cursor, kept, lost, readout]

    tracks = [turning(ax, angles, mean), along(curves, angles)]
    slider = Slider("Angle", angles, start, shown="{:.2f}°", tracks=tracks, stops={"Best angle": best})
    return Stage(figure, update, {"angle": slider})


def move_the_students(marks: pd.DataFrame) -> Stage:
    """Students to drag, with both principal axes and the variance curve following."""
    alt = "Students that can be dragged. The two principal axes and the curve of variance follow them."
    figure, (ax, curves) = canvas(alt, columns=2, size=(7.2, 3.6))
    frame_marks(ax, marks)
    ax.set(xlim=(0, 150), ylim=(0, 150))
    (first,) = ax.plot([], [], color=FIRST, lw=2.5, gid="first axis")
    (second,) = ax.plot([], [], "--", color=SECOND, lw=2)
    (dots,) = ax.plot([], [], "o", color=DATA, ms=5, gid="students")
    heading = ax.set_title(" ", size=10, gid="angle")
    _frame_curves(curves, 100)
    curves.set_ylabel("variance kept (%)")
    (curve,) = curves.plot([], [], color=FIRST, clip_on=False)
    (peak,) = curves.plot([], [], "o", color=FIRST, clip_on=False)
    readout = curves.set_title(" ", size=10)
    angles = DEGREES[::3]
    directions = np.array([direction(angle) for angle in angles]).T

    def update(X: Array) -> list[Artist]:
        mean, Xc = X.mean(axis=0), centre(X)
        variances, W = principal_axes(Xc)
        percent = 100 / max(variances.sum(), 1e-12)  # all the students may be piled in one corner
        for axis, w, variance in zip((first, second), W.T, variances, strict=True):
            axis.set_data(line_through(mean, w, 2 * np.sqrt(variance)))
        dots.set_data(X.T)
        curve.set_data(angles, percent * (Xc @ directions).var(axis=0))
        peak.set_data([angle_of(W[:, 0])], [percent * variances[0]])
        heading.set_text(f"first axis at {angle_of(W[:, 0]):.1f}°")
        readout.set_text(f"it keeps {percent * variances[0]:.1f}%")
        return [second, first, dots, heading, curve, peak, readout]

    return Stage(figure, update, {"X": Points("Students", ax, marks)})
