import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition

from pcalab import datasets
from pcalab.analysis import analyse
from pcalab.tables import Stop

PENGUINS = datasets.penguins().drop(columns="year")
WINE = datasets.wine()[0]


def test_the_penguins_give_factominer_s_figures():
    result = analyse(PENGUINS, 2)
    mass = "body_mass_g"
    assert result.variance.loc["PC2"].tolist() == pytest.approx([0.77251675, 0.19312919, 0.88156797])
    assert result.loadings.loc[mass].tolist() == pytest.approx([0.90995656, 0.074149044])
    assert result.contributions.loc[mass].tolist() == pytest.approx([30.068793, 0.71171022])
    assert result.cos2.loc[mass].tolist() == pytest.approx([0.82802094, 0.0054980807])
    assert result.scores.iloc[0].tolist() == pytest.approx([-1.8434449, 0.047702217])
    assert result.sample_contributions.iloc[0].tolist() == pytest.approx([0.3608352, 0.00086127753])
    assert result.sample_cos2.iloc[0].tolist() == pytest.approx([0.91125708, 0.00061017966])
    assert result.varimax().loc[mass].tolist() == pytest.approx([0.79066375, -0.45647547], abs=1e-6)
    assert analyse(PENGUINS).varimax(2).to_numpy() == pytest.approx(result.varimax().to_numpy())


@pytest.mark.parametrize("shape", [(30, 4), (6, 40)])
def test_unscaled_tables_agree_with_scikit_learn(shape):
    X = np.random.default_rng(0).normal(size=shape) + 100
    result, k = analyse(X, scale=False), min(shape[0] - 1, shape[1])
    scores = decomposition.PCA(k).fit_transform(X)
    assert result.scores.to_numpy() == pytest.approx(scores)
    assert result.cos2.to_numpy() == pytest.approx(np.corrcoef(X.T, scores.T)[:-k, -k:] ** 2)


@pytest.mark.parametrize(
    ("table", "scale"),
    [(WINE, True), (PENGUINS, True), (datasets.digits()[0][:300], False), (datasets.students(), False)],
)
def test_units_are_standardised_and_pixels_and_marks_are_not(table, scale):
    result = analyse(table, 2)
    assert result.scale == scale and ("not standardised, because" in result.summary) != scale


def test_text_groups_and_empty_columns_are_named_and_not_analysed():
    extras = {"batch": np.arange(178) % 3, "taster": "A", "day": pd.Timestamp(2020, 1, 1), "none": np.nan}
    table = WINE.astype({"ash": object, "proline": "Int64", "hue": str}).assign(**extras)
    result = analyse(table, groups="batch")
    assert set(result.left_out) == set(extras) and list(result.filled) == list(table)
    pd.testing.assert_frame_equal(result.scores, analyse(WINE).scores)


def test_groups_follow_their_index_or_else_their_order():
    species = PENGUINS["species"]
    for groups in "species", species[::-1], list(species), species.set_axis(species.index + 1000):
        assert list(analyse(PENGUINS, groups=groups).groups) == list(species)


def test_empty_rows_stay_empty_and_take_no_part():
    result = analyse(PENGUINS)
    assert result.scores.index.equals(PENGUINS.index) and result.n_filled == 0
    assert list(result.scores.index[result.scores["PC1"].isna()]) == list(result.empty_rows) == [3, 271]


def test_a_code_for_a_missing_value_is_asked_about():
    table = pd.DataFrame(np.random.default_rng(0).normal(20, 2, size=(25, 3)), columns=list("abc"))
    table.loc[4, "b"] = -999
    with pytest.raises(Stop, match="-999"):
        analyse(table)
    assert 15 < analyse(table, missing=[-999]).filled.loc[4, "b"] < 25
    assert list(analyse(table, missing=[]).unusual.index) == [4]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (WINE[["ash"]], {}, "two columns"),
        (WINE[:0], {}, "two columns"),
        (WINE * 0, {}, "two rows that differ"),
        (WINE[["ash", "ash"]], {}, "Two columns are called 'ash'"),
        (WINE.replace(2.43, np.inf), {}, "Row '0' is infinite in 'ash'"),
        (
            WINE.astype(object).replace({"ash": {2.43: "n.d."}}),
            {},
            "'ash' holds numbers, but row '0' has 'n.d.'",
        ),
        (WINE, {"groups": "kind"}, "no column 'kind'"),
        (WINE, {"groups": [1, 2]}, "2 entries for 178 rows"),
        (WINE, {"n_components": 14}, "13"),
    ],
)
def test_bad_input_is_named(table, options, message):
    with pytest.raises(ValueError, match=message):
        analyse(table, **options)
