"""Arrows, and the unit circle that they start from."""

import numpy as np

from pcalab.arrays import Array
from pcalab.figures.drawing.lines import frame_at, segments
from pcalab.projection import direction

CIRCLE = np.array([direction(angle) for angle in range(0, 361, 4)])
ORIGIN = np.zeros(2)


def arrow(tail: Array, tip: Array, barb: float = 0.14) -> Array:
    """The x and y of a shaft and two barbs, as one line. A short arrow gets shorter barbs."""
    back = (tail - tip) * barb / max(float(np.linalg.norm(tail - tip)), 2 * barb)
    ends = [tail, tip + frame_at(25) @ back, tip + frame_at(-25) @ back]
    return segments(np.array([tip] * 3), np.array(ends))
