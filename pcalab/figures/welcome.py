"""Lesson 00: a solid cloud of points that can be read from one side only."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from pcalab.arrays import Array
from pcalab.figures.canvas import DATA, canvas
from pcalab.language import say
from pcalab.projection import direction
from pcalab.stage import Slider, Stage, along
from pcalab.variance import centre


def _solid_word(word: str) -> Array:
    """Points that fill the word's letters, and stand a little in front of and behind the page."""
    rng = np.random.default_rng(0)
    letters = TextPath((0, 0), word, size=100)
    box = letters.get_extents()
    points = rng.uniform(box.p0, box.p1, (2400, 2))
    # A point is inked if an odd number of outlines surround it: the hole of a P has two.
    outlines = [Path(outline) for outline in letters.to_polygons()]
    inked = np.sum([outline.contains_points(points) for outline in outlines], axis=0) % 2 == 1
    return centre(np.column_stack([points[inked] / 100, rng.normal(0, 0.1, inked.sum())]))


def hidden_word() -> Stage:
    X = _solid_word("PCA")
    angles = np.arange(0.0, 91.0)
    alt = say("The flat shadow of a three-dimensional cloud. Turned to where it is widest, it spells a word.")
    figure, ax = canvas(alt, size=(5.6, 2.8))
    ax.set(xlim=(-1.2, 1.2), ylim=(-0.5, 0.5), aspect="equal")
    ax.set_axis_off()
    (shadow,) = ax.plot([], [], "o", color=DATA, ms=3)
    readout = ax.set_title(" ", size=10, gid="readout")

    def update(angle: float) -> list[Artist]:
        across, up = X[:, [2, 0]] @ direction(angle), X[:, 1]
        shadow.set_data(across, up)
        share = (across.var() + up.var()) / X.var(axis=0).sum()
        readout.set_text(say("this view shows {share:.0%} of the spread", share=share))
        return [shadow, readout]

    track = along(ax, np.linspace(-1, 1, len(angles)), 0)
    return Stage(figure, update, {"angle": Slider(say("Turn"), angles, shown="{:.0f}°", tracks=[track])})
