"""The controls of the panel, and what each of them changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from pcalab.estimators import PCA
from pcalab.figures import charts
from pcalab.figures.canvas import canvas
from pcalab.gradebook import assign_classes, guards, read_table
from pcalab.panel import report
from pcalab.panel.transfer import MOST_UPLOAD_BYTES, download_button, upload_button
from pcalab.selection import count_for_threshold
from pcalab.stage.picture import DPI, Bundle, as_still, bundle, pixels
from pcalab.tables import SAMPLE, Stop, Table, WayOn, class_lists_as_bytes

SCALINGS = {"Not chosen": "", "As they are": "raw", "Standardised": "standardise"}
DIRECTIONS = {"Choose, if these are marks": "", "Higher marks": "higher", "Lower marks (1 is best)": "lower"}


class Panel:
    """A form that reads a table, draws its PCA and forms classes. With no path, it opens on the sample.

    `table` is the table as ticked, and `classes` the result of assign_classes. Either may be None.
    """

    def __init__(self, path: str | Path = SAMPLE) -> None:
        self.table: Table | None = None
        self.classes: pd.DataFrame | None = None
        self._answers: dict[str, Any] = {}  # keywords of assign_classes, from the ways on that were taken
        self._ticks: dict[str, widgets.Checkbox] = {}
        self._quiet = False

        self.path = widgets.Text(placeholder="or type its path", description="File", continuous_update=False)
        self.sheet = widgets.Dropdown(description="Sheet")
        self.decimal = widgets.Dropdown(description="Decimal mark", options={"point": ".", "comma": ","})
        self.scaling = widgets.Dropdown(description="Scaling", options=SCALINGS)
        self.k = widgets.IntSlider(
            1, 1, 2, description="k", continuous_update=False, layout={"width": "260px"}
        )
        self.direction = widgets.Dropdown(description="Which are better?", options=DIRECTIONS)
        self.count = widgets.IntText(5, description="Classes", layout={"width": "130px"})
        self.by = widgets.Dropdown(
            description="Rank by", options={"First component": "component", "Total mark": "total"}
        )
        self._status, self._rows, self._charts, self._result = (widgets.HTML() for _ in range(4))
        self._columns = widgets.VBox().add_class("pcalab-scroll")
        self._ways_on = _row()
        self._downloads = _row(
            download_button("Download xlsx", partial(self._export, ".xlsx")),
            download_button("Download CSV", partial(self._export, ".csv")),
        )
        self._analysis = widgets.VBox(
            [
                *(_heading("2. Columns and rows"), self._columns, self._rows),
                *(_heading("3. Components"), _row(self.scaling, self.k), self._charts),
                *(_heading("4. Classes"), _row(self.direction, self.count, self.by)),
                *(self._result, self._ways_on, self._downloads),
            ]
        )
        source = _row(upload_button("Upload a file", self._uploaded), self.path, _button("Read", self._named))
        self.view = widgets.VBox(
            [_heading("1. Your table"), source, _row(self.sheet, self.decimal), self._status, self._analysis]
        ).add_class("pcalab-panel")

        self._on_change(self._named, self.path)
        self._on_change(self._read, self.sheet, self.decimal)
        self._on_change(self._update, self.scaling)
        self._on_change(self._draw, self.k)
        self._on_change(self._place, self.direction, self.count, self.by)
        self.open(path)

    def open(self, source: str | Path | bytes, name: str | None = None) -> None:
        """Start again on another file. Nothing that was answered for the last one carries over."""
        self._source, self._name = source, name or Path(str(source)).name
        with self._quietly():
            self.sheet.options, self.decimal.value = [], None
        _show(False, self.sheet, self.decimal)
        self._read()

    def _named(self) -> None:
        # Windows' "Copy as path" adds the quotes.
        if typed := self.path.value.strip().strip('"'):
            self.open(typed)

    def _uploaded(self, name: str, content: bytes | None) -> None:
        with self._quietly():
            self.path.value = ""
        self.open(content or b"", name)
        if content is None:
            self._status.value = report.stop(
                f"{name} is too large to upload: the limit is {MOST_UPLOAD_BYTES // 10**6} MB. Type its path."
            )

    def _read(self) -> None:
        self.table = self.classes = None
        _show(False, self._analysis)
        self._status.value = report.paragraphs(f"Reading {self._name}…")
        try:
            self._whole = read_table(self._source, sheet=self.sheet.value, decimal=self.decimal.value)
        except ValueError as error:
            message = str(error)
            kind = error.findings[0].kind if isinstance(error, Stop) else None
            if isinstance(error, Stop) and kind == "sheet":
                message = "Several sheets hold a table. Choose one above; each is analysed on its own."
                with self._quietly():
                    self.sheet.options, self.sheet.value = [way.value for way in error.ways_on], None
                _show(True, self.sheet)
            if kind == "decimal":
                _show(True, self.decimal)
            self._status.value = report.stop(f"{self._name}: {message}")
            return
        self._list_columns()
        self._answers = {}
        with self._quietly():
            self.scaling.value, self.by.value = "", "component"
            self.direction.value = "higher" if self._source == SAMPLE else ""
        self._update()
        self._status.value = report.paragraphs(f"Showing {self._name}.")
        _show(True, self._analysis)

    def _list_columns(self) -> None:
        whole = self._whole
        for tick in self._ticks.values():
            tick.close()
        self._ticks = {}
        for name in whole.cells:
            why = f": {report.text(whole.left_out[name])}" if name in whole.left_out else ""
            self._ticks[name] = widgets.Checkbox(
                name in whole.data,
                description=f"<b>{report.text(name)}</b>{why}",
                description_allow_html=True,
                disabled=name not in whole.numbers,
                indent=False,
            )
        self._on_change(self._update, *self._ticks.values())
        self._columns.children = list(self._ticks.values())

    def _update(self) -> None:
        ticked = [name for name, tick in self._ticks.items() if tick.value]
        self.table = replace(self._whole, data=self._whole.numbers[ticked])
        self._rows.value = report.rows_used(self.table)
        self._place()
        self._fit()

    def _fit(self) -> None:
        assert self.table is not None
        self._complete, self._pca = self.table.data.dropna(), None
        if self._complete.shape[1] < 2 or len(self._complete) < 3 or self._complete.nunique().max() < 2:
            self._charts.value = report.stop(
                "PCA needs two ticked columns, and three rows that differ and have a number in each. "
                "Tick more columns, or untick those with many gaps."
            )
            return
        self._standardised = "The columns are standardised." if self.scaling.value == "standardise" else ""
        if not self.scaling.value and any(guards.unlike_scales(self._complete)):
            self._standardised = (
                "The columns are on unlike scales, so they are standardised for these charts."
            )
        self._pca = PCA(scale=bool(self._standardised)).fit(self._complete)
        with self._quietly():
            self.k.max = self._pca.n_components_
            self.k.value = max(2, count_for_threshold(self._pca.explained_variance_, 0.8))
        self._draw()

    def _draw(self) -> None:
        if self._pca is None:
            return
        kept = PCA(self.k.value, scale=self._pca.scale).fit(self._complete)
        labels = self._complete.index if len(self._complete) <= charts.MOST_LABELS else None
        figures = (
            charts.scree(self._pca),
            charts.loadings(kept),
            charts.biplot(kept, self._complete, labels=labels),
        )
        sentences = report.components(self._pca, self.k.value, self._standardised)
        self._charts.value = sentences + "".join(map(report.picture, figures))

    def _place(self) -> None:
        assert self.table is not None
        self.classes, self._result.value, self._ways_on.children = None, "", []
        _show(False, self._downloads)
        if not self.direction.value:
            self._result.value = report.paragraphs(
                "The numbers cannot tell which way is better: say so above."
            )
            return
        marks, answers = self.table.data, dict(self._answers)
        turned = answers.get("lower_is_better", [])
        lower = self.direction.value == "lower"
        answers["lower_is_better"] = [name for name in marks if (name in turned) != lower]
        answers["checked"] = [name for name in marks if name in answers.get("checked", [])]
        assign = partial(
            assign_classes, marks, self.count.value, scaling=self.scaling.value or None, **answers
        )
        ways_on: tuple[WayOn, ...] = ()
        try:
            self.classes = assign(by=self.by.value)
        except Stop as doubt:
            said = "".join(report.stop(finding.why) for finding in doubt.findings)
            ways_on = tuple(way for way in doubt.ways_on if way.keyword not in ("corrections", "set_aside"))
        except ValueError as error:
            said = report.stop(error)
        else:
            by_total = assign(by="total") if self.by.value == "component" else None
            said = report.classes(self.table, self.classes, by_total)
            if self.scaling.value == "standardise":
                said += report.paragraphs(
                    "The total mark here adds the standardised marks, not the marks given."
                )
            _show(True, self._downloads)
        buttons = [_button(way.words, partial(self._take, way)) for way in ways_on]
        if self._answers:
            given = ", ".join(f"{keyword}={value!r}" for keyword, value in self._answers.items())
            said += report.paragraphs(f"Your answers so far: {given}.")
            buttons.append(_button("Forget my answers", self._forget))
        self._result.value, self._ways_on.children = said, buttons

    def _take(self, way: WayOn) -> None:
        with self._quietly():
            if way.keyword == "skip_columns":
                for name in way.value:
                    self._ticks[str(name)].value = False
            elif way.keyword in ("scaling", "by"):
                getattr(self, way.keyword).value = way.value
            elif isinstance(way.value, list):
                # A subject that is turned twice is back as it was.
                earlier = self._answers.get(way.keyword, [])
                both = [*earlier, *way.value]
                self._answers[way.keyword] = [name for name in both if both.count(name) == 1]
            else:
                self._answers[way.keyword] = way.value
        self._update()

    def _forget(self) -> None:
        self._answers = {}
        self._place()

    def _export(self, suffix: str) -> tuple[str, bytes] | None:
        if self.table is None or self.classes is None:
            return None
        return f"{Path(self._name).stem}-classes{suffix}", class_lists_as_bytes(
            self.table, self.classes, suffix
        )

    def _on_change(self, action: Callable[[], None], *controls: widgets.ValueWidget) -> None:
        for control in controls:
            control.observe(lambda _: None if self._quiet else action(), "value")

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Set controls without setting off their actions."""
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        figure, (left, right) = canvas(repr(self), columns=2, size=(7.2, 3.2))
        if self.table is not None and self._pca is not None:
            charts.loadings(self._pca, left)
            charts.biplot(self._pca, self._complete, right)
        data, metadata = bundle(as_still(pixels(figure)), DPI, repr(self))
        return {**self.view._repr_mimebundle_(), **data}, metadata

    def __repr__(self) -> str:
        return "A form that reads your table, draws its scree plot, loadings and biplot, and forms classes"


def _row(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children).add_class("pcalab-row")


def _heading(words: str) -> widgets.HTML:
    return widgets.HTML(f"<h4>{words}</h4>")


def _button(words: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=words)
    button.on_click(lambda _: action())
    return button


def _show(shown: bool, *parts: widgets.DOMWidget) -> None:
    for part in parts:
        part.layout.display = None if shown else "none"
