"""The toolbox's widgets show what its text says."""

from itertools import product

import numpy as np
import pytest
from matplotlib.text import Text

from pcalab.figures import toolbox


def words(artists):
    return [artist.get_text() for artist in artists if isinstance(artist, Text)]


@pytest.mark.parametrize(
    ("matrix", "stretches"),
    [
        ([[2, 1], [1, 2]], {45: 3, 135: 1}),
        ([[2, 1], [0, 1]], {0: 2, 135: 1}),
        ([[0, -1], [1, 0]], {}),
        ([[5, 2], [2, 2]], {27: 6, 117: 1}),  # between the slider's usual steps
    ],
)
def test_the_vector_and_its_image_line_up_at_the_eigenvectors_alone(matrix, stretches):
    stage = toolbox.line_them_up({"A": matrix})
    headings = {round(at) % 180: words(stage.update(at, "A"))[2] for at in stage.controls["angle"].values}
    found = {angle: text for angle, text in headings.items() if "=" in text}
    assert found == {angle: f"an eigenvector: Av = {value:.1f} v" for angle, value in stretches.items()}


def test_the_cloud_has_the_covariance_asked_for_or_there_is_none():
    stage = toolbox.covariance_ellipse()
    for first, second, between in product(*(slider.values for slider in stage.controls.values())):
        dots, ellipse, *rest = stage.update(first, second, between)
        Q = np.array([[first, between], [between, second]])
        if np.linalg.eigvalsh(Q)[0] < -1e-9:
            assert "no such cloud" in words(rest)[0] and np.isnan(dots.get_xydata()).all()
        else:
            np.testing.assert_allclose(np.cov(dots.get_data(), ddof=0), Q, atol=1e-6)
            np.testing.assert_allclose(ellipse.get_xydata().max(axis=0), 2 * np.sqrt(Q.diagonal()), rtol=1e-3)
