"""Lesson 04: a unit vector w, and where the covariance sends it."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, FAINT, FIRST, INK, PROJECTION, SECOND, canvas
from pcalab.figures.drawing.lines import (
    frame_at,
    line_through,
    segments,
    with_exactly,
)
from pcalab.figures.drawing.readouts import signed
from pcalab.lagrangian import eigenpairs
from pcalab.projection import angle_of, direction
from pcalab.stage import Choice, Slider, Stage, along, turning

CIRCLE = np.array([direction(angle) for angle in range(0, 361, 4)])
ORIGIN = np.zeros(2)


def _arrow(tail: Array, tip: Array) -> Array:
    """The x and y of a shaft and two barbs, as one line."""
    back = (tail - tip) * 0.14 / max(float(np.linalg.norm(tail - tip)), 0.3)
    return segments(
        np.array([tip] * 3), np.array([tail, tip + frame_at(25) @ back, tip + frame_at(-25) @ back])
    )


def _frame_circle(ax: Axes, reach: float) -> None:
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(xlabel="weight of maths", ylabel="weight of English")
    ax.plot(*CIRCLE.T, color=INK, lw=1)


def walk_the_circle(Q: Array) -> Stage:
    """w on the unit circle, over the level curves of wᵀQw, with the uphill direction Qw."""
    variances, U = eigenpairs(Q)
    best, worst = angle_of(U[:, 0]), angle_of(U[:, 1])
    angles = np.arange(0.0, 361, 2)
    for flat in (best, worst, best + 180, worst + 180):
        angles = with_exactly(angles, flat)
    unit_level = (CIRCLE / np.sqrt(variances)) @ U.T  # the curve wᵀQw = 1
    alt = "w walks round the unit circle. The variance is flat at the four places where Qw lines up with w."
    figure, (ax, curve) = canvas(alt, columns=2, size=(7.2, 3.7), gridspec_kw={"wspace": 0.08})
    for level in variances[0] * np.array([0.1, 0.5, 1, 1.7, 2.6, 3.7]):
        ax.plot(*(np.sqrt(level) * unit_level).T, color=FAINT, lw=0.8)
    _frame_circle(ax, 2.15)
    (level_curve,) = ax.plot([], [], "--", color=FIRST, lw=1.3)
    (pull,) = ax.plot([], [], color=PROJECTION, lw=3.5, solid_capstyle="butt")
    arrows = [*ax.plot([], [], color=INK, lw=2), *ax.plot([], [], color=DATA, lw=2)]
    names = [ax.text(0, 0, name, color=c, ha="center", va="center") for name, c in (("w", INK), ("Qw", DATA))]
    heading = ax.set_title(" ", size=10)

    curve.plot(angles, [direction(angle) @ Q @ direction(angle) for angle in angles], color=FIRST)
    curve.set(xlim=(0, 360), ylim=(0, 1.15 * variances[0]), xticks=range(0, 361, 90))
    curve.set(xlabel="angle of w (degrees)", ylabel="variance (marks²)")
    (tangent,) = curve.plot([], [], color=PROJECTION, lw=2.5)
    (cursor,) = curve.plot([], [], "o", color=INK, clip_on=False)
    readout = curve.set_title(" ", size=10)

    def update(angle: float) -> list[Artist]:
        w, onward = frame_at(angle).T
        variance, sideways = w @ Q @ w, onward @ Q @ w
        tip = w + Q @ w / variances[0]
        level_curve.set_data((np.sqrt(variance) * unit_level).T)
        arrows[0].set_data(_arrow(ORIGIN, w))
        arrows[1].set_data(_arrow(w, tip))
        pull.set_data(np.column_stack([w, w + onward * sideways / variances[0]]))
        names[0].set_position(0.5 * w + 0.2 * onward)
        names[1].set_position((w + tip) / 2 + 0.1 * w + (-0.4 if sideways > 0.01 else 0.4) * onward)
        tangent.set_data(
            line_through(np.array([angle, variance]), np.array([1, np.radians(2 * sideways)]), 18)
        )
        cursor.set_data([angle], [variance])
        apart = abs(np.degrees(np.arctan2(sideways, variance)))
        heading.set_text(f"Qw = {variance:.1f} w" if apart < 1e-6 else f"Qw is {apart:.1f}° off w")
        readout.set_text(f"variance {variance:.1f}, slope {signed(np.radians(2 * sideways))} a degree")
        return [level_curve, pull, *arrows, *names, heading, tangent, cursor, readout]

    tracks = [turning(ax, angles, both_ends=False), along(curve, angles)]
    stops = {"Greatest": best, "Least": worst}
    return Stage(
        figure, update, {"angle": Slider("Angle", angles, 66, shown="{:.2f}°", tracks=tracks, stops=stops)}
    )


def power_steps(Q: Array, start: float = 105, steps: int = 12) -> Stage:
    """Power iteration on Q, and on a rounder cloud with the same axes."""
    variances, U = eigenpairs(Q)
    clouds = {"The students": Q, "A rounder cloud": U @ np.diag(variances[0] * np.array([1, 0.7])) @ U.T}
    paths = {}
    for name, matrix in clouds.items():
        path = np.array([np.linalg.matrix_power(matrix, n) @ direction(start) for n in range(steps + 1)])
        paths[name] = path / np.linalg.norm(path, axis=1, keepdims=True)
    misses = {name: np.degrees(np.arctan(np.abs(p @ U[:, 1] / (p @ U[:, 0])))) for name, p in paths.items()}

    alt = "Each product with Q turns w towards the first axis: fast for a long cloud, slowly for a round one."
    figure, (ax, curves) = canvas(alt, columns=2, size=(7.2, 3.6), gridspec_kw={"wspace": 0.08})
    _frame_circle(ax, 1.35)
    for u, name, colour, style in zip(U.T, ("u₁", "u₂"), (FIRST, SECOND), ("-", "--"), strict=True):
        ax.plot(*line_through(ORIGIN, u, 1.12), style, color=colour, lw=1.2)
        ax.text(*(1.25 * u), name, color=colour, ha="center", va="center")
    (trail,) = ax.plot([], [], "o", color=DATA, ms=4)
    (arrow,) = ax.plot([], [], color=INK, lw=2)
    for (name, miss), style in zip(misses.items(), ("-o", "--s"), strict=True):
        second, first = np.linalg.eigvalsh(clouds[name])
        curves.semilogy(miss, style, color=DATA, ms=3, lw=1, label=f"λ₂ / λ₁ = {second / first:.2f}")
    curves.set(xlabel="step", ylabel="angle from u₁ (degrees)", xticks=range(0, steps + 1, 2))
    curves.legend(loc="lower left", frameon=False)
    (cursor,) = curves.plot([], [], "o", color=INK, ms=8)
    readout = curves.set_title(" ", size=10)

    def update(step: int, cloud: str) -> list[Artist]:
        trail.set_data(paths[cloud][: step + 1].T)
        arrow.set_data(_arrow(ORIGIN, paths[cloud][step]))
        cursor.set_data([step], [misses[cloud][step]])
        readout.set_text(
            f"{np.format_float_positional(misses[cloud][step], 2, fractional=False, trim='-')}° to go"
        )
        return [trail, arrow, cursor, readout]

    slider = Slider("Step", range(steps + 1), 2, tracks=[along(curves, np.arange(steps + 1))])
    return Stage(figure, update, {"step": slider, "cloud": Choice("Cloud", list(clouds))})
