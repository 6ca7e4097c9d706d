"""A web page has numpy, but no scipy, scikit-learn or pandas."""

import pickle
import subprocess
import sys

import numpy as np
from numpy.testing import assert_allclose

from pcalab import PCA

IN_THE_PAGE = """
import pickle, sys
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "pandas", "matplotlib"]))  # importing them now fails
from pcalab import PCA, kernel_pca, kernels, lagrangian, preimage, projection, selection

X = pickle.load(sys.stdin.buffer)
models = [PCA(), PCA(2, scale=True), PCA(0.8, ddof=1)]
rebuilt = [model.inverse_transform(model.fit_transform(X)) for model in models]
try:
    PCA().transform(X)
except ValueError as refusal:
    pickle.dump((models, rebuilt, str(refusal)), sys.stdout.buffer)
"""


def test_pca_gives_the_same_results_with_numpy_alone():
    X = np.random.default_rng(0).normal(size=(200, 160))
    models, rebuilt, refusal = pickle.loads(
        subprocess.check_output([sys.executable, "-c", IN_THE_PAGE], input=pickle.dumps(X))
    )
    for model, theirs in zip(models, rebuilt, strict=True):
        here = PCA(**model.get_params()).fit(X)
        assert_allclose(model.explained_variance_, here.explained_variance_)
        assert_allclose(theirs, here.inverse_transform(here.transform(X)), atol=1e-12)
    assert "not fitted" in refusal
