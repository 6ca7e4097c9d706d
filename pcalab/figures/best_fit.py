"""Lesson 03: rebuilding a cloud from a plane, and from a line that misses its mean."""

from itertools import combinations, product

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, FAINT, FIRST, INK, PROJECTION, SECOND, canvas
from pcalab.figures.drawing.lines import (
    best_angle,
    line_through,
    segments,
    with_exactly,
)
from pcalab.lagrangian import principal_axes
from pcalab.projection import direction, error_along, shadows
from pcalab.reconstruction import decode, encode
from pcalab.stage import Choice, Slider, Stage, along
from pcalab.variance import centre


def plane_frame(tilt: float, heading: float) -> Array:
    """Columns: uphill and level within a plane that rises by `tilt` towards `heading`, then its normal."""
    (run, rise), (east, north) = direction(tilt), direction(heading)
    return np.array(
        [[run * east, run * north, rise], [-north, east, 0], [-rise * east, -rise * north, run]]
    ).T


# From space to the page: across and up, for an eye 22° above the floor.
_CAMERA = plane_frame(68, 112)[:, [1, 0]] * [-1, 1]


def _draw_box(ax: Axes, half: float, names: list[str]) -> None:
    corners = half * np.array(list(product((-1, 1), repeat=3)))
    edges = np.array([pair for pair in combinations(corners, 2) if np.sum(pair[0] != pair[1]) == 1])
    ax.plot(*segments(edges[:, 0] @ _CAMERA, edges[:, 1] @ _CAMERA), color=FAINT, lw=0.7)
    for name, place, along_edge in zip(
        names, [(0, -1.3, -1.1), (1.25, 0, -1.1), (-1.2, -1, 0)], _CAMERA, strict=True
    ):
        slope = np.degrees(np.arctan2(along_edge[1], along_edge[0]))
        x, y = half * np.array(place) @ _CAMERA
        ax.text(x, y, f"{name} →", rotation=slope, ha="center", va="center")
    ax.set(xlim=(-1.6 * half, 1.6 * half), ylim=(-1.6 * half, 1.6 * half), aspect="equal")
    ax.set_axis_off()


def tilt_the_plane(marks: pd.DataFrame) -> Stage:
    """A plane through the mean of a cloud in three dimensions, seen from outside and edge-on."""
    Xc = centre(marks.to_numpy())
    normal = principal_axes(Xc)[1][:, 2]
    normal = normal * np.copysign(1, normal[2])
    best = (np.degrees([np.arccos(normal[2]), np.arctan2(-normal[1], -normal[0])]) % 360).tolist()
    alt = "A plane tilts through a cloud of three subjects. Red residuals join each student to the plane."
    figure, (ax, edge) = canvas(alt, columns=2, size=(7.2, 3.8), gridspec_kw={"wspace": 0.08})
    half, reach = float(np.abs(Xc).max()), 1.08 * float(np.linalg.norm(Xc, axis=1).max())
    _draw_box(ax, half, [str(name).replace("english", "English") for name in marks.columns])
    ax.set_title("the cloud and the plane", size=10)
    (sheet,) = ax.fill([0], [0], alpha=0.2, lw=1)
    square = 0.85 * reach * np.array([[1, 0.8], [1, -0.8], [-1, -0.8], [-1, 0.8]])

    edge.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    edge.set(xlabel="uphill, within the plane (marks)", ylabel="off the plane (marks)")
    edge.axhline(0, color=INK, lw=1.3)
    readout = edge.set_title(" ", size=10)
    layers = [
        [
            *panel.plot([], [], color=PROJECTION, lw=0.9),
            *panel.plot([], [], "o", color=PROJECTION, ms=2.5),
            *panel.plot([], [], "o", color=DATA, ms=4.5),
        ]
        for panel in (ax, edge)
    ]

    def update(tilt: float, heading: float) -> list[Artist]:
        frame = plane_frame(tilt, heading)
        W = frame[:, :2]
        rebuilt = decode(encode(Xc, W), W)
        for (residuals, feet, dots), view in zip(layers, (_CAMERA, frame[:, [0, 2]]), strict=True):
            residuals.set_data(segments(Xc @ view, rebuilt @ view))
            feet.set_data((rebuilt @ view).T)
            dots.set_data((Xc @ view).T)
        is_best = [tilt, heading] == best
        sheet.set(xy=decode(square, W) @ _CAMERA, color=FIRST if is_best else SECOND)
        error = np.sum((Xc - rebuilt) ** 2) / len(Xc)
        readout.set_text(f"edge-on: error {error:.1f}{', the least' if is_best else ''}")
        return [sheet, *layers[0], *layers[1], readout]

    ranges = {"tilt": np.arange(0.0, 91, 5), "heading": np.arange(0.0, 360, 15)}
    controls = {
        name: Slider(name.title(), with_exactly(values, at), 0, shown="{:.0f}°", stops={f"Best {name}": at})
        for (name, values), at in zip(ranges.items(), best, strict=True)
    }
    return Stage(figure, update, controls)


def move_the_cloud(marks: pd.DataFrame) -> Stage:
    """The cloud slides away from the origin, and is fitted by a line with or without centring."""
    Xc, mean = centre(marks.to_numpy()), marks.mean().to_numpy()
    real = float(np.linalg.norm(mean))
    offsets, away = with_exactly(np.arange(0.0, 181, 3), real), mean / real
    alt = "The cloud moves away from the origin. Without centring the fitted line swings towards its mean."
    figure, (ax, curves) = canvas(alt, columns=2, size=(7.2, 3.6), gridspec_kw={"wspace": 0.08})
    ax.set(xlim=(-85, 195), ylim=(-85, 195), aspect="equal", xlabel="maths (marks)", ylabel="English (marks)")
    ax.plot(0, 0, "+", color=INK, ms=12)
    ax.annotate("origin", (0, 0), (25, -62), arrowprops={"arrowstyle": "-", "color": FAINT})
    (residuals,) = ax.plot([], [], color=PROJECTION, lw=0.9)
    (line,) = ax.plot([], [], color=INK, lw=1.5)
    (dots,) = ax.plot([], [], "o", color=DATA, ms=4)
    heading = ax.set_title(" ", size=10)

    def fit(offset: float, centring: bool) -> tuple[Array, Array, float, float]:
        X = Xc + offset * away
        anchor = X.mean(axis=0) if centring else np.zeros(2)
        angle = best_angle(X - anchor)
        return X, anchor, angle, error_along(X - anchor, direction(angle))

    curves.plot(offsets, [fit(at, False)[3] for at in offsets], color=PROJECTION, label="not centred")
    curves.plot(offsets, [fit(at, True)[3] for at in offsets], "--", color=FIRST, label="centred")
    curves.set(
        xlim=(0, 180),
        ylim=(0, 1.1 * curves.dataLim.y1),
        xlabel="from origin to mean (marks)",
        ylabel="error (marks²)",
    )
    curves.legend(loc="lower right", frameon=False)
    (cursor,) = curves.plot([], [], "o", color=INK, clip_on=False)
    readout = curves.set_title(" ", size=10)

    def update(offset: float, centring: bool) -> list[Artist]:
        X, anchor, angle, error = fit(offset, centring)
        residuals.set_data(segments(X, anchor + shadows(X - anchor, direction(angle))))
        line.set_data(line_through(anchor, direction(angle), 300))
        dots.set_data(X.T)
        cursor.set_data([offset], [error])
        heading.set_text(f"line at {angle:.1f}°")
        readout.set_text(f"error {error:.1f}")
        return [residuals, line, dots, heading, cursor, readout]

    tracks = [along(curves, offsets), along(ax, *np.outer(away, offsets))]
    slider = Slider("Offset", offsets, real, shown="{:.0f}", tracks=tracks, stops={"Real marks": real})
    return Stage(
        figure, update, {"offset": slider, "centring": Choice("Centring", {"Off": False, "On": True})}
    )
