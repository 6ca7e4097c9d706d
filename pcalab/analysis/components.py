"""The principal components of a labelled table, as tables and charts."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pcalab import rotation
from pcalab.analysis import columns, trust
from pcalab.analysis.missing import fill
from pcalab.arrays import Array
from pcalab.estimators import PCA
from pcalab.figures import charts
from pcalab.language import say
from pcalab.tables import Table

MOST_IN_SCREE = 20
MOST_LEADING = 5  # unless more were asked for


class Components:
    """Variances divide by N, and each axis has its largest weight positive. See docs/analysis.md."""

    def __init__(
        self,
        data: Any,
        n_components: float | None,
        scale: bool | None,
        groups: Any,
        missing: list[float] | None,
    ) -> None:
        self.table = data if isinstance(data, Table) else None
        self._frame = columns.as_frame(self.table.data if self.table else data)
        numbers, left_out = columns.measurements(self._frame, groups, missing)
        self._numbers = numbers
        self.left_out = (self.table.left_out if self.table else {}) | left_out
        self._used = numbers.notna().to_numpy().any(axis=1)
        self.samples, self.empty_rows = numbers.index[self._used], numbers.index[~self._used]
        given = numbers.to_numpy()[self._used]
        if min(given.shape) < 2 or np.all(np.nanmax(given, axis=0) == np.nanmin(given, axis=0)):
            raise ValueError(say("PCA needs at least two columns of numbers, and two rows that differ."))
        self.groups = self._colours(groups)
        self.n_filled = int(np.isnan(given).sum())
        self._X, self.fill_rank = fill(given)
        self.scale_was_chosen = scale is None
        if (
            scale is None
        ):  # to standardise a spectrum would raise its baseline's noise to the height of its peaks
            scale = not columns.is_a_series(numbers.columns) and columns.choose_scale(self._X)
        self.scale = scale

        self._rank = min(len(given) - 1, int(np.count_nonzero(np.ptp(self._X, axis=0))))
        self._asked = n_components is not None
        self.pca = PCA(n_components if self._asked else self._rank, scale=self.scale).fit(self._X)
        self._Z = (self._X - self.pca.mean_) / self.pca.scale_
        variances, shares = self.pca.explained_variance_, self.pca.explained_variance_ratio_
        self.variance = pd.DataFrame(
            {"variance": variances, "share": shares, "cumulative": shares.cumsum()}, _names(len(shares))
        )
        self.axes = self._by_column(self.pca.components_.T)
        self.loadings = self.axes * np.sqrt(variances)
        self.contributions = 100 * self.axes**2
        spread = self._Z.var(axis=0)
        self.cos2 = (self.loadings**2).div(np.where(np.ptp(self._X, axis=0) > 0, spread, np.inf), axis=0)
        self.scores = self._by_row(self._Z @ self.pca.components_.T, self.variance.index)

    @cached_property
    def filled(self) -> pd.DataFrame:
        """The data with its missing cells estimated. A wholly empty row or column stays empty."""
        numbers = self._by_row(self._X, self._numbers.columns)
        others = self._frame.loc[:, ~self._frame.columns.isin(numbers.columns)]
        return pd.concat([numbers, others], axis=1)[self._frame.columns] if others.shape[1] else numbers

    @property
    def estimates(self) -> pd.DataFrame:
        """A row for each cell that was estimated."""
        rows, places = np.nonzero(np.isnan(self._numbers.to_numpy()[self._used]))
        found = {"column": list(self.axes.index[places]), "estimate": self._X[rows, places]}
        return pd.DataFrame(found, self.samples[rows])

    @property
    def sample_contributions(self) -> pd.DataFrame:
        """Each sample's part in each component's variance, in per cent."""
        return 100 * self.scores**2 / (self.scores**2).sum()

    @property
    def sample_cos2(self) -> pd.DataFrame:
        """The share of each sample's squared distance from the mean that lies along each component."""
        return (self.scores**2).div(self._by_row(np.sum(self._Z**2, axis=1), [0])[0].to_numpy(), axis=0)

    def varimax(self, k: int | None = None) -> pd.DataFrame:
        """The loadings, or the first k, after a varimax rotation, in order of variance."""
        if k is not None and k not in range(1, len(self.variance) + 1):
            raise ValueError(f"k is {k}. Give a number from 1 to {len(self.variance)}.")
        turned = rotation.varimax(self.loadings.to_numpy()[:, :k])
        turned = turned[:, np.argsort(-np.sum(turned**2, axis=0), kind="stable")]
        largest = turned[np.abs(turned).argmax(axis=0), np.arange(turned.shape[1])]
        return self._by_column(turned * np.copysign(1, largest), "RC")

    @cached_property
    def chance(self) -> pd.DataFrame:
        """The first components' shares, beside the share that shuffled columns beat once in twenty."""
        shares = self._spectrum.explained_variance_ratio_[:MOST_IN_SCREE]
        limits = trust.chance_shares(self._Z, len(shares))
        return pd.DataFrame({"share": shares, "chance": limits}, _names(len(shares)))

    @property
    def n_shuffles(self) -> int:
        return trust.shuffles(self._Z)

    @property
    def n_above_chance(self) -> int:
        return int(np.cumprod(self.chance["share"] > self.chance["chance"] * (1 + 1e-9)).sum())

    @property
    def n_leading(self) -> int:
        """How many components are interpreted: those asked for, or else those above chance, from 2 to 5."""
        kept = len(self.variance)
        return kept if self._asked else min(max(2, self.n_above_chance), MOST_LEADING, kept)

    @property
    def near_ties(self) -> list[tuple[int, int]]:
        """Pairs of components whose variances are too close for their axes to be told apart."""
        shares = self._spectrum.explained_variance_ratio_[: self.n_leading + 1]
        return [(number, number + 1) for number in trust.near_ties(shares, len(self.samples))]

    @property
    def share_intervals(self) -> pd.DataFrame:
        low, high = self._intervals[0]
        return self.variance[["share"]].head(len(low)).assign(low=low, high=high)

    @property
    def loading_intervals(self) -> pd.DataFrame:
        low, high = (self._by_column(end.T) for end in self._intervals[1])
        ends = pd.concat({"low": low, "high": high}, axis=1).swaplevel(axis=1)
        return ends[list(low.columns)]

    @property
    def distances(self) -> pd.DataFrame:
        """Each sample's distance within the plane of the leading components, and from it."""
        lengths, limits = self._distances
        table = self._by_row(lengths, ["within", "from"])
        return table.assign(unusual=(table > limits).any(axis=1).to_numpy())

    @property
    def unusual(self) -> pd.DataFrame:
        return self.distances.query("unusual").drop(columns="unusual")

    def scree_plot(self, ax: Any = None) -> Figure:
        return charts.scree(self._spectrum, ax, chance=self.chance["chance"], intervals=self._intervals[0].T)

    def biplot(self, ax: Any = None, *, components: tuple[int, int] = (1, 2), groups: Any = None) -> Figure:
        colours = self.groups if groups is None else self._colours(groups)
        named = len(self.samples) <= charts.MOST_LABELS and not isinstance(self._frame.index, pd.RangeIndex)
        return charts.biplot(
            self.pca,
            self._X,
            ax,
            components=components,
            groups=None if colours is None else colours[self._used],
            labels=self.samples if named else None,
            names=self.axes.index,
        )

    def loadings_plot(self, ax: Any = None) -> Figure:
        return charts.loadings(self._leading, ax, names=self.axes.index)

    def loading_curves(self) -> Figure:
        return charts.loading_curves(self._leading, names=self.axes.index)

    def distance_plot(self, ax: Any = None) -> Figure:
        lengths, limits = self._distances
        colours = None if self.groups is None else self.groups[self._used]
        return charts.distances(pd.DataFrame(lengths, self.samples), limits, ax, groups=colours)

    def _colours(self, groups: Any) -> pd.Series | None:
        """An entry for each row of the data, from a column's name, a Series or a list."""
        index = self._frame.index
        if groups is None:
            return None
        for frame in (self._frame, *([self.table.labels] if self.table else [])):
            if columns.names_a_column(groups, frame):
                return frame[groups]
        if not pd.api.types.is_list_like(groups):
            raise ValueError(say("There is no column '{name}' to take the groups from.", name=groups))
        if isinstance(groups, pd.Series) and groups.index.is_unique and index.isin(groups.index).all():
            return groups.reindex(index)
        if len(groups) != len(index):
            raise ValueError(
                f"groups has {len(groups)} entries for {len(index)} rows. Give one for each row."
            )
        return pd.Series(groups).set_axis(index)

    def _by_column(self, values: Array, prefix: str = "PC") -> pd.DataFrame:
        return pd.DataFrame(values, self._numbers.columns, _names(values.shape[1], prefix))

    def _by_row(self, values: Array, headings: Any) -> pd.DataFrame:
        """The values of the rows that were used, with NaN in the empty ones."""
        whole = np.full((len(self._used), len(headings)), np.nan)
        whole[self._used] = values.reshape(len(values), -1)
        return pd.DataFrame(whole, self._numbers.index, headings)

    @cached_property
    def _spectrum(self) -> PCA:
        """A fit that goes past the kept components, to compare them with the next."""
        count = max(MOST_IN_SCREE, len(self.variance) + 1 if self._asked else 0)
        return PCA(min(count, self._rank)).fit(self._Z)

    @cached_property
    def _leading(self) -> PCA:
        return self.pca if self._asked else PCA(self.n_leading, scale=self.scale).fit(self._X)

    @cached_property
    def _intervals(self) -> tuple[Array, Array]:
        k = min(len(self.variance), self._rank, len(self.variance) if self._asked else MOST_LEADING)
        shares, loadings = self.variance["share"].to_numpy()[:k], self.loadings.to_numpy().T[:k]
        return trust.bootstrap(self._Z, shares, loadings, self.scale)

    @cached_property
    def _distances(self) -> tuple[Array, Array]:
        return trust.distances(self._Z, self.pca.components_[: self.n_leading])


def _names(count: int, prefix: str = "PC") -> pd.Index:
    return pd.Index([f"{prefix}{number}" for number in range(1, count + 1)])
