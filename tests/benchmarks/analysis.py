"""`analyse` with intervals and report: its time, how often its intervals hold the truth, and false alarms."""

import time

import numpy as np
import pandas as pd

from pcalab import datasets
from pcalab.analysis import analyse


def factors(rng, rows, columns, gaps=0.0):
    X = rng.normal(size=(rows, 3)) * [1, 0.7, 0.4] @ rng.normal(size=(3, columns))
    X += rng.normal(size=X.shape)
    return pd.DataFrame(np.where(rng.random(X.shape) < gaps, np.nan, X)).add_prefix("x")


def timings():
    rng = np.random.default_rng(0)
    tables = {
        "penguins": datasets.penguins(),
        "30 × 500, 1% blank": factors(rng, 30, 500, 0.01),
        "100 × 20,000": factors(rng, 100, 20_000),
        "100 × 20,000, 1% blank": factors(rng, 100, 20_000, 0.01),
        "40,000 × 10, 1% blank": factors(rng, 40_000, 10, 0.01),
        "1,000 × 1,000": factors(rng, 1000, 1000),
    }
    analyse(datasets.iris()[0]).as_html()  # imports and fonts
    print("| table, standardised | tables, CPU s | with intervals and report, CPU s |\n|---|---|---|")
    for name, table in tables.items():
        started = time.process_time()
        result = analyse(table, scale=True)
        fitted = time.process_time()
        result.as_html()
        print(f"| {name} | {fitted - started:.2f} | {time.process_time() - started:.2f} |")


def coverage(rows, columns, strengths, scale, tables):
    """Over Gaussian tables: true shares and loadings inside their intervals, and tables with an alarm."""
    rng = np.random.default_rng(1)
    W = np.linalg.qr(rng.normal(size=(columns, 2)))[0] * np.sqrt(strengths)
    Q = W @ W.T + np.eye(columns)
    if scale:
        Q /= np.sqrt(np.outer(Q.diagonal(), Q.diagonal()))
    values, vectors = np.linalg.eigh(Q)
    shares, loadings = values[:-3:-1] / values.sum(), vectors[:, :-3:-1] * np.sqrt(values[:-3:-1])
    found = []
    for _ in range(tables):
        X = rng.normal(size=(rows, 2)) @ W.T + rng.normal(size=(rows, columns))
        result = analyse(X, 2, scale=scale)
        truth = loadings * np.sign(np.sum(loadings * result.loadings.to_numpy(), axis=0))
        ends, share = result.loading_intervals.to_numpy(), result.share_intervals
        inside = (ends[:, ::2] <= truth) & (truth <= ends[:, 1::2])
        held = (share["low"] <= shares) & (shares <= share["high"])
        found.append([held.mean(), inside.mean(), len(result.unusual) > 0])
    return np.mean(found, axis=0)


def main():
    timings()
    print("\n| 100 tables of | standardised | shares held | loadings held | with an unusual sample |")
    print("|---|---|---|---|---|")
    for case in (
        (20, 6, [12, 4], False),
        (50, 4, [6, 2], True),
        (200, 8, [10, 4], True),
        (40, 300, [100, 40], True),
    ):
        print("| {} × {} | {} | {:.0%} | {:.0%} | {:.0%} |".format(*case[:2], case[3], *coverage(*case, 100)))


if __name__ == "__main__":
    main()
