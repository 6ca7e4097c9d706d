"""Users' own words in a picture: shown as typed, and kept apart."""

from typing import Any

import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from pcalab.arrays import Array

# matplotlib tries only the fonts that it is told about, and warns of each that is not installed.
CJK_FONTS = (
    *("Microsoft YaHei", "SimHei", "Yu Gothic", "Malgun Gothic"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Heiti TC", "Apple SD Gothic Neo", "Arial Unicode MS"),  # macOS
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),  # Linux
)

# Where a label may go, nearest first: points from its mark, and radians from its outward direction.
_GAPS, _TURNS = np.array(
    [
        (gap, turn)
        for gap in (3, 8, 14, 22, 32, 44, 60, 80)
        for turn in np.radians([0, 25, -25, 50, -50, 75, -75, 100, -100, 130, -130, 180])
    ]
).T


def as_typed() -> dict[str, Any]:
    """Text properties under which `$x$` is not a formula and Chinese is not a row of boxes."""
    installed = set(font_manager.get_font_names())
    families = [*rcParams["font.family"], *(name for name in CJK_FONTS if name in installed)]
    return {"fontfamily": families, "parse_math": False, "usetex": False}


def shorten(name: object, most: int = 30) -> str:
    """One line. A long name loses its middle, since similar headings tend to differ at an end."""
    text = " ".join(str(name).split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


class Labels(Artist):
    """Labels that find free places whenever the axes are drawn, as only then is their size known.

    The first added chooses first. One that finds no room is left out.
    """

    zorder = 5

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax, self._style = ax, as_typed()
        self.notes: dict[Annotation, Array] = {}  # each with the point that it leans away from
        self.avoid: list[Array] = []  # points that no label may cover, in data coordinates
        self.set_in_layout(False)
        ax.add_artist(self)

    def add(self, name: object, point: Array, away_from: Array, colour: str, size: float = 9) -> None:
        leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 2}
        paper = {"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 0.5}
        note = self.ax.annotate(
            shorten(name), tuple(point), (0, 0), textcoords="offset points", arrowprops=leader, bbox=paper
        )
        note.set(ha="center", va="center", color=colour, fontsize=size, **self._style)
        note.set(zorder=self.zorder + 1, in_layout=False)
        self.notes[note] = away_from

    def draw(self, renderer: RendererBase) -> None:
        pixels = self.ax.figure.dpi / 72
        to_page, frame = self.ax.transData.transform, self.ax.bbox
        taken = np.tile(to_page(np.reshape(self.avoid, (-1, 2))), 2)  # boxes: left, bottom, right, top
        for note, away_from in self.notes.items():
            note.set_visible(True)
            mark = to_page(note.xy)
            x, y = mark - to_page(away_from)
            angles = np.arctan2(y, x) + _TURNS
            ways = np.column_stack([np.cos(angles), np.sin(angles)])
            half = np.divide(_words(note, renderer).size, 2) + pixels
            to_edge = (half / np.maximum(np.abs(ways), 1e-9)).min(axis=1)
            centres = mark + ways * (to_edge + _GAPS * pixels)[:, None]
            low, high = centres - half, centres + half
            inside = ((low >= frame.min) & (high <= frame.max)).all(axis=1)
            clashes = ((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2)
            free = np.flatnonzero(inside & ~clashes.any(axis=1))
            note.set_visible(len(free) > 0)
            if len(free):
                note.xyann = tuple((centres[free[0]] - mark) / pixels)
                taken = np.vstack([taken, [*low[free[0]], *high[free[0]]]])


def _words(note: Annotation, renderer: RendererBase) -> Bbox:
    """The box round a label's text, without its leader line."""
    note.update_positions(renderer)
    return super(Annotation, note).get_window_extent(renderer)
