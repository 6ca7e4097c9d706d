import numpy as np
import pytest

from pcalab import datasets
from pcalab.analysis import analyse

RNG = np.random.default_rng(0)
WIDE = RNG.normal(size=(30, 3)) @ RNG.normal(size=(3, 500)) + RNG.normal(0, 0.3, size=(30, 500))


@pytest.mark.parametrize(
    ("X", "share", "most"),
    [
        (datasets.wine()[0].to_numpy(), 0.1, 0.8),
        (WIDE, 0.01, 0.4),
        (RNG.normal(size=(60, 2)) @ RNG.normal(size=(2, 8)), 0.05, 0.01),
        (RNG.normal(size=(40, 8)), 0.2, 1.03),
    ],
    ids=["wine", "wide", "no noise", "only noise"],
)
def test_hidden_cells_are_guessed_well_and_never_much_worse_than_by_means(X, share, most):
    gaps = np.random.default_rng(1).random(X.shape) < share
    given = np.ma.masked_array(X, gaps)
    result = analyse(given)
    filled = result.filled.to_numpy()
    ours, means = (np.linalg.norm(((guess - X) / X.std(0))[gaps]) for guess in (filled, given.mean(0).data))
    assert ours < most * means
    assert np.array_equal(filled[~gaps], X[~gaps])
    assert result.n_filled == len(result.estimates) == gaps.sum()
    assert f"{gaps.sum()} missing cells were estimated" in result.summary


def test_the_estimates_do_not_depend_on_the_components_kept():
    X = np.where(np.eye(30, 500), np.nan, WIDE)
    assert analyse(X, 1).filled.equals(analyse(X).filled)


def test_a_constant_column_keeps_its_value():
    X = np.column_stack([WIDE[:, :4], [np.nan] + [0.1] * 29])
    result = analyse(X, scale=True)
    assert result.filled.iloc[0, 4] == 0.1 and not result.cos2.iloc[4].any() and len(result.variance) == 4
