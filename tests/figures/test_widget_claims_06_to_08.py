"""What lessons 06 to 08 tell the reader to find by moving a widget, where no cell prints it."""

import re

import numpy as np
import pytest
from matplotlib.text import Text

from pcalab import PCA, datasets
from pcalab.figures import choosing, misleading
from pcalab.figures.drawing.pictures import rebuilt


def readout(stage, **values):
    return " | ".join(artist.get_text() for artist in stage.update(**values) if isinstance(artist, Text))


def test_the_last_per_cent_of_the_digits_are_the_dearest():
    stage = choosing.set_the_threshold(
        {"a": [8, 2, 1, 0.5, 0.2], "b": PCA().fit(datasets.digits()[0]).explained_variance_}
    )
    found = {t: re.findall(r"k = (\d+)", readout(stage, threshold=t)) for t in (0.86, 0.9, 0.94, 0.99, 1)}
    assert [found[t][1] for t in (0.9, 0.99, 1)] == ["21", "41", "61"]
    assert found[0.86][0] == found[0.94][0] == "3"


def test_a_unit_picks_the_first_axis_unless_the_columns_are_standardised():
    wines, cultivar = datasets.wine()
    stage = choosing.change_a_unit(wines, cultivar, "proline")

    def weights(unit, scale):
        return np.array([bar.get_width() for bar in stage.update(unit=unit, scale=scale)[:13]])

    assert weights(1, False)[wines.columns.get_loc("proline")] > 0.99
    assert weights(1000, False)[wines.columns.get_loc("magnesium")] > 0.99
    assert weights(1, True) == pytest.approx(weights(1000, True))


def test_in_grams_of_proline_the_first_axis_still_keeps_91_per_cent():
    stage = choosing.change_a_unit(*datasets.wine(), "proline")
    assert "90.9%" in readout(stage, unit=1000, scale=False)


def test_a_partial_rebuild_is_that_of_a_smaller_fit():
    faces = datasets.faces()
    small = PCA(7).fit(faces[:90])
    expected = small.inverse_transform(small.transform(faces[90:]))
    assert rebuilt(PCA().fit(faces[:90]), faces[90:], 7) == pytest.approx(expected)


def test_with_only_noisy_digits_the_rule_doubles():
    clean, sigma = datasets.digits()[0], 0.25
    noisy = clean + sigma * np.random.default_rng(0).normal(size=clean.shape)
    pca = PCA().fit(noisy)
    errors = [np.mean((rebuilt(pca, noisy, k) - clean) ** 2) for k in range(65)]
    assert errors[np.sum(pca.explained_variance_ > 2 * sigma**2)] < 1.02 * min(errors)


def test_the_outlier_takes_the_axis_between_200_and_300_marks():
    stage = misleading.drag_an_outlier(datasets.students(), student=15)
    slider = stage.controls["step"]
    places = {tuple(map(int, re.findall(r"\d+", slider.shown(step)))): step for step in slider.values}
    angles = {place: int(re.search(r"\d+", readout(stage, step=step))[0]) for place, step in places.items()}
    maths = datasets.students().loc[15, "maths"]
    assert max(angle for (x, y), angle in angles.items() if x == maths and y <= 200) < 35
    assert min(angle for (x, y), angle in angles.items() if x == maths and y >= 300) > 70


def test_close_eigenvalues_make_the_axis_miss_by_about_30_degrees():
    assert 27 <= int(re.search(r"\d+", readout(misleading.wobbling_axis(), ratio=0.9))[0]) <= 33
