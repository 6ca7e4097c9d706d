"""The clouds of lessons 05 and 08, on tables that are not the twenty students."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from pcalab import datasets
from pcalab.figures import classes, misleading
from pcalab.stage import Stage
from tests.lessons.test_widgets import assert_nothing_is_cut_off, assert_text_is_on_the_page

BILLS = datasets.penguins()[["bill_length_mm", "bill_depth_mm"]].iloc[::5].dropna() / 1000 - 7
BILLS.columns = ["$length$", "depth"]  # the first axis slopes down
HALVES = (BILLS.iloc[:, 0] < BILLS.iloc[:, 0].median()).astype(int)
SPLIT = BILLS, BILLS, HALVES, HALVES

PICTURES = {
    "coloured": lambda: classes.coloured(BILLS, HALVES + 1),
    "turn_and_cut": lambda: classes.turn_and_cut(BILLS),
    "other_lines": lambda: classes.other_lines(BILLS, {"one": 10, "another": 70}),
    "against_regression": lambda: misleading.against_regression(lambda noise: BILLS),
    "drag_an_outlier": lambda: misleading.drag_an_outlier(BILLS, 5),
    "two_kinds": lambda: misleading.two_kinds(SPLIT),
    "widen_the_gap": lambda: misleading.widen_the_gap(lambda gap: SPLIT, lambda *_: 0.5),
    "cut_the_rings": lambda: misleading.cut_the_rings(SPLIT, lambda *_: 0.5),
}


def texts(stage, **values):
    return [artist.get_text() for artist in stage.update(**values) if isinstance(artist, Text)]


@pytest.mark.parametrize("name", PICTURES)
def test_the_points_are_in_a_plot_with_their_own_labels(name):
    picture = PICTURES[name]()
    figure = picture.figure if isinstance(picture, Stage) else picture
    ax = figure.axes[0]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$length$", "depth")
    X, (low, high) = BILLS.to_numpy(), np.transpose([ax.get_xlim(), ax.get_ylim()])
    assert ((low < X) & (high > X)).all()
    assert (np.ptp(X, axis=0) / (high - low)).max() > (0.15 if name == "drag_an_outlier" else 0.5)
    assert_nothing_is_cut_off(figure)
    if isinstance(picture, Stage):
        assert_text_is_on_the_page(picture, picture.start)


def test_the_outlier_can_take_the_axis_of_any_cloud():
    (readout,) = texts(misleading.drag_an_outlier(BILLS, 5), step=60)  # at the top of the track
    assert int(re.search(r"\d+", readout)[0]) == pytest.approx(90, abs=15)


def test_class_one_has_the_higher_marks_even_if_one_subject_goes_against_the_other():
    marks = pd.DataFrame({"a": [10, 90, 50, 30], "b": [60, 40, 52, 55]}, ["Al", "Bo", "Cy", "Di"])
    stage = classes.turn_and_cut(marks)
    slider = stage.controls["angle"]
    assert texts(stage, angle=slider.value(slider.start), count=2)[1:3] == [
        "class 1: Bo Cy",
        "class 2: Di Al",
    ]
