"""Curves over the few values of a setting, with a cursor that the reader drags along them."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from pcalab.figures.canvas import INK
from pcalab.stage import Slider, along


class Dial:
    """The values stand at equal steps along `ax`. Give `slider` to the stage, and call `move` in `update`."""

    def __init__(self, ax: Axes, label: str, values: Sequence[float], start: float, ticks: int = 1) -> None:
        self.ax, self.places = ax, range(len(values))
        ax.set(xlim=(-0.4, len(values) - 0.6), xlabel=label)
        ax.set_xticks(self.places[::ticks], [f"{value:g}" for value in values[::ticks]])
        self.slider = Slider(label, values, start, tracks=[along(ax, self.places)])
        self.cursor = ax.axvline(0, color=INK, lw=2)

    def plot(self, heights: ArrayLike, *form: str, **style: Any) -> list[Line2D]:
        return self.ax.plot(self.places, heights, *form, **style)

    def move(self, value: float) -> Artist:
        self.cursor.set_xdata([self.slider.values.index(value)] * 2)
        return self.cursor
