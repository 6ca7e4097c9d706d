import socket

import numpy as np
import pytest

from pcalab import datasets

SHAPES = {
    "rings": (1000, 2),
    "split_rings": (750, 2),
    "disc_and_ring": (200, 2),
    "digits": (1797, 64),
    "iris": (150, 4),
    "wine": (178, 13),
    "share_returns": (213, 7),
    "photograph": (512, 512),
    "faces": (100, 625),
    "meat_spectra": (215, 100),
    "speeches": (237, 300),
}


@pytest.mark.parametrize("name", SHAPES)
def test_data_loads_whole_without_a_network(name, monkeypatch):
    def refuse(*_):
        pytest.fail(f"{name} tried to use the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    loaded = getattr(datasets, name)()
    X = np.asarray(loaded[0] if isinstance(loaded, tuple) else loaded)
    assert X.shape == SHAPES[name]
    assert np.isfinite(X).all()


def test_the_penguins_keep_their_gaps():
    birds = datasets.penguins()
    assert len(birds) == 344
    assert birds[["body_mass_g", "sex"]].isna().sum().tolist() == [2, 11]


def test_the_spectra_ship_with_their_permission_note():
    assert "can be redistributed" in (datasets.FILES / "tecator_permission.txt").read_text(encoding="utf-8")


def test_pictures_run_from_0_to_1():
    for pixels in datasets.photograph(), datasets.faces(), datasets.digits()[0]:
        assert (pixels.min(), pixels.max()) == (0, 1)


@pytest.mark.parametrize("load", [datasets.rings, datasets.disc_and_ring])
def test_label_1_is_the_inner_group(load):
    X, y = load()
    radius = np.linalg.norm(X, axis=1)
    assert radius[y == 1].max() < 0.6 < radius[y == 0].min()


def test_the_rings_are_split_evenly():
    _, _, y_train, y_test = datasets.split_rings()
    assert (y_train.sum(), y_test.sum()) == (375, 125)


def test_each_return_spans_one_month():
    returns, index = datasets.share_returns()
    assert (np.diff(returns.index.year * 12 + returns.index.month) == 1).all()
    assert returns.index.equals(index.index)


def test_simulated_factors_stand_on_noise_of_variance_1():
    X = datasets.simulated_factors([9, 4], count=20_000, width=4)
    assert np.linalg.eigvalsh(np.cov(X.T)) == pytest.approx([1, 1, 5, 10], rel=0.05)
