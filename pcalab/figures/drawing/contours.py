"""Contours over the plane of the rings, as patches that a stage can move."""

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from pcalab.arrays import Array

PLANE = np.linspace(-1.3, 1.3, 37)
GRID = np.stack(np.meshgrid(PLANE, PLANE), axis=-1).reshape(-1, 2)


def empty_band(ax: Axes, colour: str, dashes: str = "-") -> PathPatch:
    band = PathPatch(Path([(0, 0)]), fc=(colour, 0.13), ec=colour, lw=0.6, ls=dashes)
    ax.add_artist(band)
    return band


def above(heights: Array, level: float) -> Path:
    """The part of the plane where `heights`, given on GRID, pass `level`. Outlines are parted by NaN."""
    contours = contour_generator(PLANE, PLANE, heights.reshape(len(PLANE), -1), fill_type="OuterOffset")
    outlines = [
        np.vstack([outline, [np.nan, np.nan]])
        for points, offsets in zip(*contours.filled(level, np.inf), strict=True)
        for outline in np.split(points, offsets[1:-1])
    ]
    return Path(np.vstack([np.empty((0, 2)), *outlines]))
