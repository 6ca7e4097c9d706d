"""The widget in docs/teaching.md, run from the page's own text."""

import re
from pathlib import Path

import matplotlib
import numpy as np
from sklearn.decomposition import PCA

from pcalab import datasets


def test_the_example_widget_follows_the_first_axis():
    page = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    *body, last_line = example.splitlines()
    matplotlib.use("agg")
    namespace = {}
    exec("\n".join(body), namespace)
    stage = eval(last_line, namespace)

    stretches = stage.controls["stretch"].values
    assert len({str(frame) for frame in stage.scene()["frames"]}) == len(stretches)
    for index, stretch in enumerate(stretches):
        stage.move({"stretch": index})
        (dx,), (dy,) = np.diff(namespace["line"].get_data())
        w = PCA(1).fit(datasets.students() * [1, stretch]).components_[0]
        assert np.isclose(dy / dx, w[1] / w[0])
        assert np.abs(namespace["dots"].get_data()).max() < namespace["ax"].get_ylim()[1]
