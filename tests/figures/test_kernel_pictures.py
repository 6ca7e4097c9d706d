"""What lessons 09 and 10 say about their pictures is what the pictures show."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import KernelPCA

from pcalab import datasets
from pcalab.figures import kernel_practice, kernel_trick

X, RING = (part[:200] for part in datasets.rings())
X_TRAIN, _, RING_TRAIN, _ = datasets.split_rings()


def named(artists, gid):
    return next(artist for artist in artists if artist.get_gid() == gid)


def test_the_lift_separates_the_rings_from_1_3_and_the_scores_never_flip():
    stage = kernel_trick.lift_the_rings(X, RING)
    outer, inner = stage.figure.axes[1].lines
    before = None
    for height in stage.controls["height"].values:
        stage.update(height=height, elevation=20)
        assert (outer.get_xdata().min() > inner.get_xdata().max()) == (height >= 1.3)
        assert before is None or before @ outer.get_xdata() > 0
        before = outer.get_xdata()


@pytest.mark.parametrize(("axis", "w"), [(0, [0.939864, 0.341550]), (1, [-0.341550, 0.939864])])
def test_the_walk_ends_at_the_axis_and_never_goes_backwards(axis, w):
    stage = kernel_trick.blend_the_students(datasets.students())
    corners = named(stage.update(count=20, axis=axis), "path").get_xydata()
    assert_allclose(corners[-1], w, atol=1e-6)
    assert (np.diff(corners @ w) > 0).all()


def test_each_copy_of_the_features_stands_for_one_centring_matrix():
    stage = kernel_trick.centre_the_gram(X[:24] ** 2, RING[:24])

    def shown(left, right):
        stage.update(left=left, right=right)
        return np.array(stage.figure.axes[1].images[0].get_array())

    K, H = shown(0, 0), np.eye(24) - 1 / 24
    assert_allclose(shown(1, 0), H @ K, atol=1e-12)
    assert_allclose(shown(1, 1), H @ K @ H, atol=1e-12)


def test_signs_follow_components_that_change_places_and_flip():
    Z = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 3))).Q
    frames = [Z, Z[:, [2, 0, 1]] * [-5, 1, -0.1], -Z]
    signs = kernel_practice.steady_signs(frames)
    assert np.array_equal(signs, [[1, 1, 1], [-1, 1, -1], [-1, -1, -1]])


@pytest.mark.parametrize(
    ("picture", "places"),
    [
        (kernel_practice.turn_gamma, {0.1: 3, 1: 3, 2: 1, 10: 2, 15: 3, 50: 5}),
        (kernel_practice.raise_the_degree, {1: None, 2: 5, 3: 5, 4: 5, 5: 5, 6: 5}),
    ],
)
def test_the_frame_is_on_the_separating_component(picture, places):
    stage = picture(X_TRAIN, RING_TRAIN)
    for value, place in places.items():
        marks = [artist for artist in stage.update(value=value) if artist.get_gid() == "separating"]
        assert [mark.get_visible() for mark in marks] == [j == place for j in range(1, 7)]


def test_the_dragged_point_lands_where_scikit_learn_puts_it():
    stage, x = kernel_practice.follow_a_point(X_TRAIN, RING_TRAIN), np.array([[0.2, -0.7]])
    expected = KernelPCA(2, kernel="rbf", gamma=3, random_state=0).fit(X_TRAIN).transform(x)
    assert_allclose(named(stage.update(x=x, gamma=3), "image").get_xydata(), expected, atol=1e-8)
