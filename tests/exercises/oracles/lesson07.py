import numpy as np
from sklearn.decomposition import PCA

from tests.exercises.oracles.common import rebuilt, with_new_rows


def with_noise(rng):
    clean, noisy, _ = with_new_rows(rng)
    return clean, noisy, rng.uniform(0.05, 0.95) * PCA(1).fit_transform(clean).std()


def denoise(clean, noisy, sigma):
    return rebuilt(clean, noisy, int(np.sum(PCA().fit_transform(clean).std(axis=0) > sigma)))


def numbers_stored():
    pictures = np.random.default_rng(0).normal(size=(1000, 20, 20)).reshape(1000, -1)
    pca = PCA(30).fit(pictures)
    return pca.transform(pictures).size + pca.components_.size + pca.mean_.size


CODE = {
    "denoising": (denoise, with_noise),
    "one_at_a_time": (lambda known, new, k: PCA(k).fit(known).transform(new), with_new_rows),
}
NUMBERS = {"on_paper": numbers_stored}
