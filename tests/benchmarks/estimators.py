"""Time and memory of both estimators beside scikit-learn's defaults: python -m tests.benchmarks.estimators"""

import statistics
import time
import tracemalloc

import numpy as np
from sklearn import decomposition
from sklearn.datasets import make_circles

import pcalab
from pcalab import datasets


def cases():
    rng = np.random.default_rng(0)
    tables = {
        "400 × 2": datasets.simulated_students().to_numpy(float),
        "digits, 1,797 × 64": datasets.digits()[0],
        "faces, 100 × 625": datasets.faces(),
        "100,000 × 50": rng.normal(size=(100_000, 50)) @ rng.normal(size=(50, 50)),
    }
    for name, X in tables.items():
        yield f"PCA, {name}", X, pcalab.PCA(), decomposition.PCA()
    for N in (750, 3000):
        X, _ = make_circles(N, factor=0.3, noise=0.05, random_state=0)
        for kernel, gamma in (("rbf", 10), ("poly", None), ("linear", None)):
            settings = {"n_components": 2, "kernel": kernel, "gamma": gamma}
            ours, theirs = pcalab.KernelPCA(**settings), decomposition.KernelPCA(**settings)
            yield f"KernelPCA, {kernel}, N = {N:,}", X, ours, theirs


def median_milliseconds(calls, X, turns=3, seconds=0.6):
    """The calls take turns, so that a busy moment slows them all alike.

    A turn is many calls long, because the BLAS threads of the call before go on spinning for a while.
    """
    times = [[] for _ in calls]
    for call, taken in [*zip(calls, times, strict=True)] * turns:
        end = time.perf_counter() + seconds
        while (start := time.perf_counter()) < end:
            call(X)
            taken.append(time.perf_counter() - start)
    return [1000 * statistics.median(taken) for taken in times]


def peak_megabytes(call, X):
    tracemalloc.start()
    call(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main():
    print("Each cell: pcalab / scikit-learn.\n")
    print("| case | fit, ms | fit_transform, ms | peak memory of fit, MB | in Gram matrices |")
    print("|---|---|---|---|---|")
    for name, X, *models in cases():
        fit = median_milliseconds([model.fit for model in models], X)
        both = median_milliseconds([model.fit_transform for model in models], X)
        memory = [peak_megabytes(model.fit, X) for model in models]
        grams = [peak / (8e-6 * len(X) ** 2) for peak in memory] if name.startswith("Kernel") else []
        cells = (" / ".join(f"{value:.2f}" for value in pair) for pair in (fit, both, memory, grams))
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
