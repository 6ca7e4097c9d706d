"""Lesson 09: rings lifted out of the plane, an axis built from the samples, and the Gram matrix."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from pcalab.arrays import Array
from pcalab.datasets import Labels
from pcalab.figures.canvas import (
    DATA,
    FAINT,
    FIRST,
    INK,
    PROJECTION,
    SECOND,
    canvas,
)
from pcalab.figures.drawing.cloud import Cloud
from pcalab.figures.drawing.lines import (
    line_through,
    segments,
)
from pcalab.figures.drawing.rings import GROUPS, frame_plane, move_dots, ring_dots, ring_legend
from pcalab.lagrangian import principal_axes
from pcalab.stage import Choice, Slider, Stage
from pcalab.variance import centre


def rings_and_scores(X: Array, ring: Labels, scores: Array, method: str) -> Figure:
    alt = f"Left, an inner and an outer ring of points. Right, their first two scores by {method}."
    figure, (plane, image) = canvas(alt, columns=2, size=(7.2, 3.2))
    ring_dots(plane, X, ring, 3.5)
    frame_plane(plane)
    plane.set_title("the data", size=10)
    ring_legend(plane, loc="upper left", bbox_to_anchor=(0.88, 1))
    ring_dots(image, scores[:, :2], ring, 3.5)
    image.set(xlabel="component 1", ylabel="component 2", aspect="equal")
    image.set_title(method, size=10)
    return figure


def _seen_from(points: Array, elevation: float) -> Array:
    """Points in space as they fall on the page, seen from `elevation` degrees above the floor."""
    turn, tilt = np.radians([25, elevation])
    across, away = np.array([np.cos(turn), np.sin(turn), 0]), np.array([-np.sin(turn), np.cos(turn), 0])
    up = np.sin(tilt) * away + np.cos(tilt) * np.array([0, 0, 1])
    return points @ np.column_stack([across, up])


def lift_the_rings(X: Array, ring: Labels) -> Stage:
    """Each point rises to the height h(x₁² + x₂²), and plain PCA is run on the three coordinates."""
    alt = "The rings rise onto a bowl. Once it is steep enough, the first axis stands up and separates them."
    figure, (space, strip) = canvas(alt, columns=2, size=(7.2, 3.8), width_ratios=[1.25, 1])
    space.set(xlim=(-1.4, 1.7), ylim=(-1.2, 2.3), aspect="equal")
    space.set_axis_off()
    (wires,) = space.plot([], [], color=FAINT, lw=0.7)
    (arms,) = space.plot([], [], color=SECOND, lw=0.8)
    card = {"fc": "white", "ec": "none", "alpha": 0.85, "pad": 1}  # from the side, x₂ lies behind the points
    names = [space.text(0, 0, f"x{j}", ha="center", va="center", clip_on=True, bbox=card) for j in "₁₂₃"]
    dots = ring_dots(space, X, ring, 3.5)
    (axis,) = space.plot([], [], color=FIRST, lw=3, gid="first axis")

    jitter = 1 - ring + np.random.default_rng(0).uniform(-0.3, 0.3, len(X))
    strip.set(xlim=(-1.5, 1.5), ylim=(-0.6, 1.6), xlabel="score on the first axis (thick line)")
    strip.set_yticks([1, 0], GROUPS)
    scores = ring_dots(strip, X, ring, 3.5)
    readout = strip.set_title(" \n ", size=10, gid="readout")

    # The bowl's wires: circles, then spokes, each ended by a gap.
    circle, spoke = np.r_[np.exp(2j * np.pi * np.linspace(0, 1, 37)), np.nan], np.r_[0:1.1:9j, np.nan]
    mesh = np.r_[np.outer([0.55, 1.1], circle).ravel(), np.outer(circle[:36:3], spoke).ravel()]
    floor, tips = np.column_stack([mesh.real, mesh.imag]), np.diag([1.45, 1.6, 2.0])

    def update(height: float, elevation: float) -> list[Artist]:
        lifted, bowl = (np.column_stack([P, height * np.sum(P**2, axis=1)]) for P in (X, floor))
        w = principal_axes(centre(lifted))[1][:, 0]
        w = w * np.sign(w @ lean)
        wires.set_data(_seen_from(bowl, elevation).T)
        arms.set_data(segments(np.zeros((3, 2)), _seen_from(tips, elevation)))
        for name, tip in zip(names, _seen_from(tips + 0.17 * np.eye(3), elevation), strict=True):
            name.set_position(tip)
        axis.set_data(_seen_from(line_through(lifted.mean(axis=0), w, 1.3).T, elevation).T)
        move_dots(dots, _seen_from(lifted, elevation), ring)
        move_dots(scores, np.column_stack([centre(lifted) @ w, jitter]), ring)
        readout.set_text("variance of x₁, x₂, x₃\n" + ",  ".join(f"{v:.2f}" for v in lifted.var(axis=0)))
        return [wires, arms, *names, *dots, axis, *scores, readout]

    # The axis turns from the floor to upright. Keeping it on the side of both stops it from flipping.
    flat = principal_axes(centre(X))[1][:, 0]
    lean = np.r_[flat * np.sign(centre(X) @ flat @ np.sum(X**2, axis=1)), 1]
    controls = {
        "height": Slider("Lift h", np.arange(17) / 10, 0.7, shown="{:.1f}"),
        "elevation": Slider("View", range(0, 91, 10), 20, shown="{}°", stops={"Side": 0, "Above": 90}),
    }
    return Stage(figure, update, controls)


def blend_the_students(marks: pd.DataFrame) -> Stage:
    """The terms αᵢx̃ᵢ laid head to tail, which end at the unit axis w."""
    X = marks.to_numpy()
    Xc = centre(X)
    variances, W = principal_axes(Xc)
    alphas = Xc @ W / (len(X) * variances)
    alt = (
        "One small step for each student, along the line from the mean to them. The steps end at the axis w."
    )
    figure, (cloud, walk) = canvas(alt, columns=2, size=(7.2, 3.4))
    Cloud(marks).frame(cloud)
    cloud.plot(*X.T, "o", color=FAINT, ms=5)
    (spoke,) = cloud.plot([], [], color=PROJECTION, lw=2)
    (used,) = cloud.plot([], [], "o", color=DATA, ms=5)
    weight = cloud.set_title(" ", size=10)
    walk.add_patch(Circle((0, 0), 1, fill=False, color=FAINT, ls=":"))
    walk.set(
        xlim=(-0.65, 1.1), ylim=(-0.4, 1.1), aspect="equal", xlabel="maths weight", ylabel="English weight"
    )
    walk.locator_params(nbins=4)
    (target,) = walk.plot([], [], "-*", lw=1, ms=13, markevery=[1])
    (path,) = walk.plot([], [], "-o", color=DATA, lw=1.2, ms=2.5, gid="path")
    (step,) = walk.plot([], [], color=PROJECTION, lw=3)
    total = walk.set_title(" ", size=10, gid="sum")

    def update(count: int, axis: int) -> list[Artist]:
        corners = np.vstack([[0, 0], np.cumsum(alphas[:, [axis]] * Xc, axis=0)])[: count + 1]
        spoke.set_data(np.column_stack([X.mean(axis=0), X[count - 1]]))
        used.set_data(X[:count].T)
        target.set(data=np.column_stack([[0, 0], W[:, axis]]), color=(FIRST, SECOND)[axis])
        path.set_data(corners.T)
        step.set_data(corners[-2:].T)
        weight.set_text(
            f"student {marks.index[count - 1]}: α = {alphas[count - 1, axis]:.5f}".replace("-", "−")
        )
        total.set_text("sum so far ({:.2f}, {:.2f})".format(*corners[-1]).replace("-", "−"))
        return [spoke, used, weight, target, path, step, total]

    controls: Mapping[str, Slider | Choice] = {
        "count": Slider("Students", range(1, len(X) + 1), 12),
        "axis": Choice("Axis", {"first": 0, "second": 1}),
    }
    return Stage(figure, update, controls)


def centre_the_gram(features: Array, ring: Labels) -> Stage:
    """Two copies of some two-dimensional features slide to the origin, and their inner products follow."""
    features = features[np.lexsort([features[:, 0], -ring])]
    N, mean, inner = len(features), features.mean(axis=0), int(ring.sum())
    alt = "Feature vectors slide until their mean is at the origin, and the Gram matrix changes with them."
    figure, (space, table) = canvas(alt, columns=2, size=(7.2, 3.5), width_ratios=[1, 1.2])
    space.set(xlim=(-0.5, 1.3), ylim=(-0.5, 1.3), aspect="equal")
    space.set(xlabel="first feature, $x_1^2$", ylabel="second feature, $x_2^2$")
    for rule in (space.axhline, space.axvline):
        rule(0, color=FAINT, lw=1)
    (for_rows,) = space.plot([], [], "o", color=DATA, ms=4, label="row copy")
    (for_columns,) = space.plot([], [], "o", color=INK, mfc="none", ms=8, mew=0.8, label="column copy")
    (means,) = space.plot([], [], "+", color=PROJECTION, ms=12, mew=2, label="their means")
    space.legend(loc="upper right", frameon=False, handletextpad=0, borderpad=0, fontsize=9)

    reach = 0.7 * np.abs(features @ features.T).max()
    image = table.imshow(np.zeros((N, N)), "RdBu_r", vmin=-reach, vmax=reach, interpolation="none")
    for ticks in (table.set_xticks, table.set_yticks):
        ticks([(inner - 1) / 2, (inner + N - 1) / 2], GROUPS[::-1])
    figure.colorbar(image, ax=table, shrink=0.8, extend="max", label="inner product")
    readout = table.set_title(" \n ", size=10, gid="readout")

    def update(left: float, right: float) -> list[Artist]:
        rows, columns = features - left * mean, features - right * mean
        K = rows @ columns.T
        for_rows.set_data(rows.T)
        for_columns.set_data(columns.T)
        means.set_data(np.outer(mean, [1 - left, 1 - right]))
        image.set_data(K)
        name = names.get((left, right), "on the way")
        worst = (np.abs(K.mean(axis=axis)).max() for axis in (0, 1))
        readout.set_text("{}: largest mean\nof a column {:.2f}, of a row {:.2f}".format(name, *worst))
        return [for_rows, for_columns, means, image, readout]

    names: dict[tuple[float, ...], str] = dict(
        zip(product((0, 1), (0, 1)), ("K", "KH", "HK", "HKH"), strict=True)
    )
    shares = np.arange(11) / 10
    controls = {
        "left": Slider("Centre row copy", shares, shown="{:.0%}"),
        "right": Slider("Centre column copy", shares, shown="{:.0%}"),
    }
    return Stage(figure, update, controls)
