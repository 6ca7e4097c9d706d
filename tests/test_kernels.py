import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import pairwise

from pcalab import kernels

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(5, 3)), rng.normal(size=(7, 3))


def test_the_formulas_are_those_of_scikit_learn():
    assert_allclose(kernels.linear(X, Y), pairwise.linear_kernel(X, Y))
    assert_allclose(kernels.gaussian(X, Y, 0.3), pairwise.rbf_kernel(X, Y, 0.3))
    for degree in range(1, 6):
        assert_allclose(
            kernels.polynomial(X, Y, degree, 0.3, 2), pairwise.polynomial_kernel(X, Y, degree, 0.3, 2)
        )


@pytest.mark.parametrize("gap", [0, 50, 1e9])
def test_the_gaussian_keeps_its_digits_in_clusters_far_apart(gap):
    points = np.vstack([X + gap, Y - gap])
    squared_distances = ((points[:, None] - points) ** 2).sum(axis=2)
    assert_allclose(
        kernels.gaussian(points, points, 0.5), np.exp(-0.5 * squared_distances), atol=1e-11, rtol=0
    )
