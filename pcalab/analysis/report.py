"""An analysis as a whole: in a notebook, as a page of its own, and as a workbook."""

from html import escape
from importlib.resources import files

import numpy as np
import pandas as pd

from pcalab.analysis import words
from pcalab.analysis.components import Components
from pcalab.analysis.markup import cautions, folded, grid, heading, paragraphs, picture
from pcalab.figures.charts import MOST_COMPONENTS, MOST_ROWS, heaviest
from pcalab.language import say
from pcalab.tables import as_xlsx

MOST_IN_WORKBOOK = 10  # components, unless more were asked for


def overview(result: Components) -> str:
    return paragraphs(words.summary(result)) + cautions(*words.warnings(result)) + _variances(result)


def page(result: Components, components: tuple[int, int]) -> str:
    title, k = say("Principal component analysis"), min(result.n_leading, MOST_COMPONENTS)
    heavy = heaviest(result.loadings.to_numpy()[:, :k], MOST_ROWS)
    thinned = len(heavy) < len(result.axes)
    parts = [
        heading(title, 1),
        paragraphs(words.summary(result)),
        cautions(*words.warnings(result)),
        heading(say("How many components?")),
        paragraphs(say("A bar below the chance line is no taller than unrelated columns might give.")),
        picture(result.scree_plot()),
        _variances(result),
        heading(say("Which samples are alike?")),
        paragraphs(
            say("Each point is a sample. An arrow shows which way a sample moves as that column rises.")
        ),
        picture(result.biplot(components=components)),
        heading(say("What does each component mean?")),
        picture(result.loading_curves()) if thinned else "",
        paragraphs(
            say("Loadings, with 95% intervals. Each is the correlation of a column with a component.")
            if result.scale
            else say("Loadings, with 95% intervals, in the columns' own units."),
            thinned and say("These are the {n} columns with the largest loadings.", n=len(heavy)),
        ),
        grid(_loadings(result, heavy, k)),
        folded(
            say("Contributions of the columns (%)"),
            grid(result.contributions.iloc[heavy, :k], numbers="{:.2f}"),
        ),
        folded(
            say("Share of each column's variance (cos²)"), grid(result.cos2.iloc[heavy, :k], numbers="{:.3f}")
        ),
        heading(say("Which samples are unusual?")),
        paragraphs(
            say(
                "The plane is that of PC1 to PC{k}. A sample to the right of the dashed line is an extreme "
                "case of the usual pattern. One above the dashed line does not follow the pattern.",
                k=result.n_leading,
            )
        ),
        picture(result.distance_plot()),
        heading(say("Methods")),
        paragraphs(words.methods(result)),
        *(folded(name, grid(frame, 200, numbers="{:z.6g}")) for name, frame in _record(result).items()),
    ]
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{escape(title)}</title><style>{style}</style>"
    return "\n".join(["<!doctype html>", f"<html><head>{head}</head><body>", *parts, "</body></html>"])


def scores(result: Components) -> pd.DataFrame:
    """The scores as they are written to a file, between the groups and the reader's changes."""
    table = result.scores.iloc[:, : max(result.n_leading, MOST_IN_WORKBOOK)].copy()
    if result.groups is not None:
        name = say("group") if result.groups.name is None else result.groups.name
        table.insert(0, name, result.groups.array, allow_duplicates=True)
    if result.table and len(changes := result.table.changes):
        notes = changes.groupby("id", sort=False)["change"].agg(say("; ").join)
        table.insert(table.shape[1], say("note"), table.index.map(notes), allow_duplicates=True)
    return table


def workbook(result: Components) -> bytes:
    k = max(result.n_leading, MOST_IN_WORKBOOK)
    intervals = result.loading_intervals
    notes = {
        say("Summary"): words.summary(result),
        say("Methods"): words.methods(result),
        say("Warnings"): " ".join(words.warnings(result)),
    }
    sheets = {
        say("Variance"): _with_trust(result, result.variance),
        say("Scores"): scores(result),
        say("Loadings"): result.loadings.iloc[:, :k],
        say("Loading intervals"): intervals.set_axis([" ".join(pair) for pair in intervals.columns], axis=1),
        say("Axes"): result.axes.iloc[:, :k],
        say("Contributions"): result.contributions.iloc[:, :k],
        say("Cos2"): result.cos2.iloc[:, :k],
        say("Varimax"): result.varimax(result.n_leading),
        say("Distances"): result.distances,
        say("Notes"): pd.DataFrame({say("text"): notes}),
    }
    return as_xlsx(sheets | _record(result))


def _record(result: Components) -> dict[str, pd.DataFrame]:
    """All in which the analysed table differs from the one given."""
    record = {
        say("Columns left out"): pd.DataFrame({say("why"): result.left_out}),
        say("Estimated cells"): result.estimates,
    }
    if table := result.table:
        record[say("Rows left out")] = pd.DataFrame({say("why"): table.rows_left_out})
        record[say("Changes")] = table.changes
    return {name: frame for name, frame in record.items() if len(frame)}


def _with_trust(result: Components, variance: pd.DataFrame) -> pd.DataFrame:
    return variance.join(result.share_intervals[["low", "high"]]).join(result.chance["chance"])


def _variances(result: Components) -> str:
    table = _with_trust(result, result.variance.head(max(result.n_leading, 5)))
    percent = table.map("{:.1%}".format, na_action="ignore").astype(object)
    shown = {
        say("variance"): table["variance"].map("{:.4g}".format),
        say("share"): percent["share"],
        say("95% interval"): percent["low"] + " – " + percent["high"] if table["low"].count() else None,
        say("chance"): percent["chance"],
        say("running total"): percent["cumulative"],
    }
    return grid(pd.DataFrame(shown).dropna(axis=1, how="all"))


def _loadings(result: Components, rows: np.ndarray, k: int) -> pd.DataFrame:
    number = "{:z.2f}" if result.scale else "{:z.3g}"
    shown, ends = (
        result.loadings.iloc[rows, :k].map(number.format),
        result.loading_intervals.iloc[rows].dropna(),
    )
    if len(ends):
        for name in ends.columns.unique(0)[:k]:
            shown[name] += [f" ({number}, {number})".format(*pair) for pair in ends[name].to_numpy()]
    return shown
