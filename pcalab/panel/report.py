"""What the panel says, as HTML in which the reader's own words stay text."""

import html
from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pcalab.estimators import PCA
from pcalab.stage.picture import pixels, png_base64
from pcalab.tables import Table

MOST_ROWS = 1000


def text(words: object) -> str:
    """Escaped for HTML. MathJax does not pair delimiters that stand in elements of their own."""
    return html.escape(str(words)).replace("$", "<span>&#36;</span>").replace("\\", "<span>&#92;</span>")


def paragraphs(*sentences: str) -> str:
    return "".join(f"<p>{text(sentence)}</p>" for sentence in sentences if sentence)


def stop(words: object) -> str:
    return f'<p class="pcalab-stop" role="alert">{text(words)}</p>'


def picture(figure: Figure) -> str:
    source, width = png_base64(pixels(figure), compression=3), round(76 * figure.get_figwidth())
    alt = html.escape(str(figure.get_label()))
    return f'<img src="data:image/png;base64,{source}" width="{width}" alt="{alt}">'


def grid(frame: pd.DataFrame) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        shown = (
            "" if pd.isna(cell) else f"{cell:z.10g}" if isinstance(cell, float) else cell for cell in cells
        )
        return "<tr>" + "".join(f"<{tag}>{text(cell)}</{tag}>" for cell in shown) + "</tr>"

    body = "".join(row("td", cells) for cells in frame.head(MOST_ROWS).itertuples(index=False))
    more = (
        paragraphs(f"These are the first {MOST_ROWS} of {len(frame)} rows.") if len(frame) > MOST_ROWS else ""
    )
    return (
        f'<div class="pcalab-scroll" tabindex="0"><table>{row("th", frame.columns)}{body}</table></div>{more}'
    )


def folded(title: str, content: str) -> str:
    return f"<details><summary>{text(title)}</summary>{content}</details>"


def rows_used(table: Table) -> str:
    gaps = table.data.isna()
    lacking = gaps.any(axis=1).to_numpy()
    said = paragraphs(
        f"{len(gaps)} rows, of which {len(gaps) - lacking.sum()} have a number in every ticked column."
    )
    if lacking.any():
        counts = ", ".join(f"{name}: {count}" for name, count in gaps.sum().items() if count)
        said += folded(
            f"The other {lacking.sum()} are not used (gaps in {counts}).", grid(table.cells[lacking])
        )
    if table.rows_left_out:
        said += grid(pd.DataFrame(table.rows_left_out.items(), columns=["row of the file left out", "why"]))
    return said


def components(pca: PCA, k: int, standardised: str) -> str:
    """`standardised` says why the columns were, and is empty if they were not."""
    shares, names = pca.explained_variance_ratio_, pca.feature_names_in_
    said = [standardised or "The columns are used as they are, so one with a wider spread counts for more."]
    kept = "The first component keeps" if k == 1 else f"The first {k} components keep"
    said.append(f"{kept} {shares[:k].sum():.0%} of the variance.")
    for number, w in enumerate(pca.components_[: min(k, 3)], start=1):
        heavy = [j for j in np.argsort(-np.abs(w), kind="stable") if abs(w[j]) >= np.abs(w).max() / 3]
        up, down = (_listed([names[j] for j in heavy if sign * w[j] > 0]) for sign in (1, -1))
        meaning = f"sets {up} against {down}" if down else f"rises chiefly with {up}"
        if len(heavy) == 1:
            meaning = f"is little more than {up} alone"
        said.append(f"Component {number} ({shares[number - 1]:.0%}) {meaning}.")
    close = np.flatnonzero(shares[1 : k + 1] > 0.9 * shares[: min(k, len(shares) - 1)])
    if close.size:
        said.append(
            f"Components {close[0] + 1} and {close[0] + 2} are nearly equal: do not read them one by one."
        )
    return paragraphs(" ".join(said))


def _listed(names: list[str]) -> str:
    shown = [*names[:3], f"{len(names) - 3} more"] if len(names) > 4 else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def classes(table: Table, result: pd.DataFrame, by_total: pd.DataFrame | None) -> str:
    """The result, with all that a teacher should look at before trusting it."""
    labels = [
        name
        for name, why in table.left_out.items()
        if why.endswith("a name") and name != table.data.index.name
    ]
    who = table.cells[labels + list(table.data.columns)].reset_index(allow_duplicates=True)
    rows = pd.concat([result[["class", "rank"]].reset_index(drop=True), who], axis=1)
    order, notes = (
        np.argsort(result["rank"].to_numpy(float, na_value=np.inf), kind="stable"),
        result["note"].to_numpy(),
    )
    placed, sizes = result["class"].count(), result["class"].value_counts()
    weights = pd.DataFrame([result.attrs["weights"]]).round(3)

    size = " or ".join(map(str, sorted(set(sizes))))
    unplaced = len(result) - placed
    said = f"<p><b>{placed} students placed in {len(sizes)} classes of {size}; {unplaced} unplaced.</b></p>"
    said += paragraphs("Each subject's weight in the score:") + grid(weights)
    unsure = [
        name
        for name, why in table.left_out.items()
        if name in table.numbers or not why.startswith("its heading")
    ]
    if guessed := [name for name in unsure if name != table.data.index.name]:
        said += paragraphs(f"Not counted: {', '.join(map(str, guessed))}. Is any of them a subject?")
    said += paragraphs("The first and last students. Are the strongest at the top?")
    said += grid(rows.iloc[[*order[: min(2, placed // 2)], *order[max(placed - 2, placed // 2) : placed]]])
    with_notes = rows.copy()
    with_notes.insert(3 + len(labels), "note", notes, allow_duplicates=True)
    if noted := [row for row in order if notes[row]]:
        said += paragraphs("For you to look at:") + grid(with_notes.iloc[noted])
    if by_total is not None:
        moved = (by_total["class"] != result["class"].array).to_numpy(bool, na_value=False)
        movers = rows.copy()
        movers.insert(1, "class by total", by_total["class"].array, allow_duplicates=True)
        title = f"By the total mark, {moved.sum()} of the {placed} would change class."
        said += folded(title, grid(movers.iloc[order[moved[order]]])) if moved.any() else paragraphs(title)
    return said + folded("All the class lists", grid(with_notes.iloc[order]))
