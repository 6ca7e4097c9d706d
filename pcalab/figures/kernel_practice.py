"""Lesson 10: what kernel components look like, how they change with the kernel, and the way back."""

from collections.abc import Mapping, Sequence

import numpy as np
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch, Rectangle
from matplotlib.path import Path

from pcalab.arrays import Array
from pcalab.datasets import Labels
from pcalab.estimators import KernelPCA
from pcalab.figures.canvas import FAINT, FIRST, INK, PROJECTION, SECOND, canvas
from pcalab.figures.drawing.lines import (
    segments,
)
from pcalab.figures.drawing.readouts import signed
from pcalab.figures.drawing.rings import frame_plane, move_dots, ring_dots, ring_legend
from pcalab.kernels import gaussian
from pcalab.lagrangian import eigenpairs
from pcalab.language import say
from pcalab.preimage import mixing_weights
from pcalab.projection import direction
from pcalab.stage import Choice, Points, Slider, Stage, along

GAMMAS = (0.1, 0.3, 1, 1.3, 2, 5, 10, 15, 30, 50)
PLANE = np.linspace(-1.3, 1.3, 37)
GRID = np.stack(np.meshgrid(PLANE, PLANE), axis=-1).reshape(-1, 2)
TELLS_APART = 0.75  # the correlation with the ring from which a component is marked as separating


def steady_signs(frames: Sequence[Array]) -> list[Array]:
    """For each frame of scores, the signs that make every column agree with its likeness in the frame before.

    Components change places, so a column's likeness is the one it overlaps most, wherever that stands.
    """
    signs = [np.ones(frames[0].shape[1])]
    for before, now in zip(frames, frames[1:], strict=False):
        overlaps = (before * signs[-1] / np.linalg.norm(before, axis=0).clip(1e-12)).T @ now
        closest = overlaps[np.abs(overlaps).argmax(axis=0), np.arange(now.shape[1])]
        signs.append(np.where(closest < 0, -1.0, 1.0))
    return signs


def separating(scores: Array, ring: Labels) -> int | None:
    """Which column follows the ring most closely, if any does."""
    correlations = [abs(np.corrcoef(z, ring)[0, 1]) if z.any() else 0 for z in scores.T]
    return int(np.argmax(correlations)) if max(correlations) >= TELLS_APART else None


def four_panels(panels: Mapping[str, Array], ring: Labels) -> Figure:
    """The first entry is the data; the others are scores. Each panel has its own scale."""
    alt = f"The same held-out points in four panels: {', '.join(panels)}."
    figure, axes = canvas(alt, columns=4, size=(7.2, 2.2))
    for ax, (name, points) in zip(axes, panels.items(), strict=True):
        ring_dots(ax, points, ring, 2.5)
        reach = 1.1 * np.abs(points).max()
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel="component 1")
        ax.set_title(name, size=10)
        ax.locator_params(nbins=3)
    frame_plane(axes[0])
    axes[1].set_ylabel("component 2", labelpad=0)
    axes[0].yaxis.labelpad = 0
    return figure


def with_and_without_centring(X: Array, ring: Labels) -> Stage:
    """The first two scores and the first eigenvector, from K and from HKH."""
    gammas, N = (0.1, 0.2, 0.5, 1, 1.4, 2, 5, 10), len(X)
    H = np.eye(N) - 1 / N
    grams, solved = [gaussian(X, X, gamma) for gamma in gammas], {}
    for centred in (False, True):
        pairs = [eigenpairs(H @ K @ H if centred else K) for K in grams]
        signs = steady_signs([vectors[:, :4] for _, vectors in pairs])
        for gamma, (values, vectors), sign in zip(gammas, pairs, signs, strict=True):
            solved[gamma, centred] = values[:2], (vectors[:, :4] * sign)[:, :2]

    alt = "Scores of a disc and a ring. Uncentred, the first eigenvector has entries of one sign."
    figure, (image, entries) = canvas(alt, columns=2, size=(7.2, 3.3))
    image.set(xlim=(-1.1, 1.1), ylim=(-1, 1), aspect="equal", xlabel="component 1", ylabel="component 2")
    image.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    image.plot(0, 0, "+", color=INK, ms=10)
    scores = ring_dots(image, X, ring, 3.5)
    verdict = image.set_title(" ", size=10, gid="mean")
    entries.set(xlim=(0, N + 1), ylim=(-0.2, 0.2), xlabel="sample", ylabel="entry of the first eigenvector")
    entries.set(xticks=[0, N // 2, N], yticks=[-0.2, 0, 0.2])
    entries.axhline(0, color=FAINT, lw=1)
    entries.axhline(N**-0.5, color=INK, ls="--", lw=1, label=" all equal")
    weights = ring_dots(entries, X, ring)
    ring_legend(entries, loc="lower center", ncols=3, columnspacing=0.4, fontsize=9)
    readout = entries.set_title(" ", size=10, gid="cosine")

    def update(gamma: float, centred: bool) -> list[Artist]:
        values, vectors = solved[gamma, centred]
        Z = vectors * np.sqrt(values)
        move_dots(scores, Z, ring)
        move_dots(weights, np.column_stack([np.arange(1, N + 1), vectors[:, 0]]), ring)
        verdict.set_text(f"component 1: mean {abs(Z[:, 0].mean()):.2f}, spread {Z[:, 0].std():.2f}")
        readout.set_text(f"cosine with all equal: {abs(vectors[:, 0].sum()) / N**0.5:.2f}")
        return [*scores, *weights, verdict, readout]

    matrix = Choice("Matrix", {"K, not centred": False, "HKH, centred": True})
    return Stage(figure, update, {"centred": matrix, "gamma": Slider("γ", gammas, 1)})


def _above(heights: Array, level: float) -> Path:
    """The part of the plane where `heights`, given on GRID, pass `level`. Outlines are parted by NaN."""
    contours = contour_generator(PLANE, PLANE, heights.reshape(len(PLANE), -1), fill_type="OuterOffset")
    outlines = [
        np.vstack([outline, [np.nan, np.nan]])
        for points, offsets in zip(*contours.filled(level, np.inf), strict=True)
        for outline in np.split(points, offsets[1:-1])
    ]
    return Path(np.vstack([np.empty((0, 2)), *outlines]))


def _component_maps(X: Array, ring: Labels, models: Sequence[KernelPCA], slider: Slider) -> Stage:
    """Contours of the first six components, for the model that goes with each of the slider's values."""
    scores = [model.fit_transform(X) for model in models]
    frames = dict(zip(slider.values, zip(models, scores, steady_signs(scores), strict=True), strict=True))
    alt = (
        f"Contour maps of six kernel components as {slider.label} changes. A frame marks the separating one."
    )
    figure, axes = canvas(alt, columns=3, rows=2, size=(6.4, 4.3), sharex=True, sharey=True)
    # A title across the maps also keeps a narrow window from stacking them, away from their slider.
    figure.suptitle("solid: positive scores;  dashed: negative;  framed: separates the rings", size=10)
    levels = [(side, level) for side in (1, -1) for level in (0.25, 0.8, 1.6)]  # in standard deviations
    panels = []
    for ax in axes.flat:
        frame_plane(ax)
        ax.label_outer()
        bands = []
        for side, _ in levels:
            colour, dashes = (FIRST, "-") if side > 0 else (SECOND, "--")
            band = PathPatch(Path([(0, 0)]), fc=(colour, 0.13), ec=colour, lw=0.6, ls=dashes)
            bands.append(ax.add_artist(band))
        dots = ring_dots(ax, X[:150], ring[:150], 2)
        mark = ax.add_artist(
            Rectangle((-1.27, -1.27), 2.54, 2.54, fill=False, color=INK, lw=2.5, gid="separating")
        )
        panels.append((bands, dots, mark, ax.set_title(" ", size=10)))

    def update(value: float) -> list[Artist]:
        model, Z, signs = frames[value]
        heights, best = model.transform(GRID) * signs, separating(Z, ring)
        moving: list[Artist] = []
        for j, (bands, dots, mark, title) in enumerate(panels):
            for band, (side, level) in zip(bands, levels, strict=True):
                band.set_path(_above(side * heights[:, j], max(level * Z[:, j].std(), 1e-12)))
            mark.set_visible(j == best)
            title.set_text(f"{j + 1}: λ = {Z[:, j].var():.3g}" if Z[:, j].any() else f"{j + 1}: no variance")
            moving += [*bands, *dots, mark, title]
        return moving

    return Stage(figure, update, {"value": slider})


def turn_gamma(X: Array, ring: Labels) -> Stage:
    return _component_maps(X, ring, [KernelPCA(6, gamma=gamma) for gamma in GAMMAS], Slider("γ", GAMMAS, 1))


def raise_the_degree(X: Array, ring: Labels) -> Stage:
    models = [KernelPCA(6, kernel="poly", gamma=1, degree=degree) for degree in range(1, 7)]
    return _component_maps(X, ring, models, Slider("Degree", range(1, 7), 2))


def variance_race(X: Array, ring: Labels) -> Figure:
    """The six largest variances against γ, with the separating component's marked."""
    gammas = np.geomspace(0.2, 55, 24)
    scores = [KernelPCA(6, gamma=gamma).fit_transform(X) for gamma in gammas]
    alt = "Six variances against γ. The separating component overtakes two others, leads, and falls behind."
    figure, ax = canvas(alt, size=(6.4, 3.2))
    curves = ax.plot(gammas, [Z.var(axis=0) for Z in scores], color=SECOND, lw=1)
    curves[0].set_label("the six largest")
    marked = [np.nan if (j := separating(Z, ring)) is None else Z[:, j].var() for Z in scores]
    ax.plot(gammas, marked, "o", color=FIRST, ms=5, label="separates the rings")
    ax.set(xscale="log", xlabel="γ", ylabel="variance λ", ylim=(0, None))
    ax.set_xticks([0.2, 1, 2, 5, 10, 50], ["0.2", "1", "2", "5", "10", "50"])
    ax.legend(frameon=False)
    return figure


def follow_a_point(X: Array, ring: Labels) -> Stage:
    """A point to drag, the samples that it resembles, and its image among the scores."""
    models = {gamma: KernelPCA(3, gamma=gamma).fit(X) for gamma in (1, 3, 10)}
    shown = {gamma: model.transform(X[:250]) for gamma, model in models.items()}
    signs = {gamma: steady_signs([shown[3], shown[gamma]])[1] for gamma in models}
    alt = "A new point that can be dragged among the rings, and its image among the kernel PCA scores."
    figure, (plane, image) = canvas(alt, columns=2, size=(7.2, 3.5))
    frame_plane(plane, 2)
    (links,) = plane.plot([], [], color=PROJECTION, lw=0.5, alpha=0.6)
    dots = ring_dots(plane, X[:250], ring[:250])
    reach = plane.add_artist(Circle((0, 0), 1, fill=False, color=INK, ls=":"))
    (point,) = plane.plot([], [], "*", color=INK, mec="white", ms=16, zorder=3, gid="point")
    likeness = plane.set_title(" ", size=10)
    image.set(xlim=(-0.9, 0.9), ylim=(-0.9, 0.9), aspect="equal", xlabel="component 1", ylabel="component 2")
    image.set(xticks=[-0.5, 0, 0.5], yticks=[-0.5, 0, 0.5])
    scores = ring_dots(image, X[:250], ring[:250])
    (twin,) = image.plot([], [], "*", color=INK, mec="white", ms=16, zorder=3, gid="image")
    readout = image.set_title(" ", size=10, gid="scores")

    def update(x: Array, gamma: int) -> list[Artist]:
        z = (models[gamma].transform(x) * signs[gamma])[:, :2]
        values = gaussian(x, X, gamma)[0]
        near = X[:250][values[:250] > np.exp(-1)]
        links.set_data(segments(np.broadcast_to(x, near.shape), near))
        reach.set(center=x[0], radius=gamma**-0.5)
        point.set_data(x.T)
        twin.set_data(z.T)
        move_dots(scores, (shown[gamma] * signs[gamma])[:, :2], ring[:250])
        likeness.set_text(f"largest kernel value {values.max():.2f}")
        readout.set_text("scores ({:.2f}, {:.2f})".format(*z[0].round(2) + 0.0).replace("-", "−"))
        return [links, *dots, reach, point, likeness, *scores, twin, readout]

    width = Choice("γ", list(models), 3)

    def on_a_spiral() -> Stage:
        route = np.array([step / 90 * direction(6 * step) for step in range(170)])
        slider = Slider(
            say("New point"),
            range(len(route)),
            66,
            shown=lambda step: "({}, {})".format(*(signed(value, 2) for value in route[step])),
            tracks=[along(plane, *route.T)],
        )
        return Stage(
            figure, lambda step, gamma: update(route[[step]], gamma), {"step": slider, "gamma": width}
        )

    point_control = Points(say("New point"), plane, [0.5, 0.35])
    return Stage(figure, update, {"x": point_control, "gamma": width}, without_kernel=on_a_spiral)


def there_and_back(X: Array, noisy: Array, gamma: float) -> Stage:
    """Stray points, each joined to the pre-image of its first k scores."""
    counts = (1, 2, 4, 8, 16, 32, 64)
    model = KernelPCA(max(counts), gamma=gamma).fit(X)
    Z, at_grid = model.transform(noisy), gaussian(GRID, X, gamma)
    alt = "Stray points and their pre-images. With enough components they land on the nearby ring."
    figure, (hill, plane) = canvas(alt, columns=2, size=(7.2, 3.5))
    for ax in (hill, plane):
        frame_plane(ax)
    bands = [hill.add_artist(PathPatch(Path([(0, 0)]), fc=(FIRST, 0.13), ec=FIRST, lw=0.6)) for _ in range(5)]
    hill.set_title("the overlap f(x) for one point", size=10)
    plane.set_title("points (+) and pre-images (●)", size=10)
    moves = []
    for ax, count in ((hill, 1), (plane, len(noisy))):
        ax.plot(*X.T, "o", color=FAINT, ms=2)
        (links,) = ax.plot([], [], color=PROJECTION, lw=0.8)
        (ends,) = ax.plot([], [], "o", color=PROJECTION, ms=4)
        (starts,) = ax.plot(*noisy[:count].T, "+", color=INK, ms=7)
        moves.append((count, links, ends, starts))

    def update(k: int) -> list[Artist]:
        kept = Z * (np.arange(Z.shape[1]) < k)
        back, overlap = model.inverse_transform(kept), at_grid @ mixing_weights(kept, model.alphas_)[0]
        for band, share in zip(bands, (0.15, 0.35, 0.55, 0.75, 0.92), strict=True):
            band.set_path(_above(overlap, share * overlap.max()))
        for count, links, ends, _ in moves:
            links.set_data(segments(noisy[:count], back[:count]))
            ends.set_data(back[:count].T)
        return [*bands, *(artist for _, *artists in moves for artist in artists)]

    return Stage(figure, update, {"k": Slider("Components", counts, 16)})


def digit_rows(rows: Mapping[str, Array], count: int = 12) -> Figure:
    """The first few 8 × 8 images of each set, one set to a row."""
    alt = f"The same {count} digits in {len(rows)} rows: {', '.join(rows)}."
    figure, axes = canvas(alt, rows=len(rows), size=(7.2, 0.62 * len(rows)))
    for ax, (name, images) in zip(axes, rows.items(), strict=True):
        strip = np.hstack([np.pad(image.reshape(8, 8), ((0, 0), (1, 0))) for image in images[:count]])
        ax.imshow(strip, cmap="gray_r", vmin=0, vmax=1, interpolation="nearest")
        ax.set(xticks=[], yticks=[], frame_on=False)
        ax.set_ylabel(name, rotation=0, ha="right", va="center")
    return figure
