"""Seeded inputs for code exercises: varied enough to catch a wrong answer, and fair to every right one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pcalab.arrays import Array
from pcalab.kernels import gaussian, polynomial

Case = tuple[Any, ...]

# Most are small enough to follow by hand. A few are large, for answers that treat large tables apart.
SIZES = (3,) * 16 + (4,) * 16 + (6,) * 12 + (9,) * 8 + (16,) * 4 + (40,) * 2 + (120,) * 2

AWKWARD = np.array([[1.0, 5, 2], [3, 5, 7], [3, 5, 7], [8, 5, 4]])  # a repeated row, and a constant column


def drawn(make: "Callable[[Draw], Case | None]") -> list[Case]:
    """One case for each of `SIZES`. To refuse an ill-posed case and try again, `make` returns None."""
    cases = []
    for number in range(len(SIZES)):
        draw = Draw(number)
        attempts = (make(draw) for _ in range(1000))
        cases.append(next(case for case in attempts if case is not None))
    return cases


def variances_of(table: Array) -> Array:
    """The principal variances that a table of this shape can have, largest first."""
    lengths = np.linalg.svd(table - table.mean(axis=0), compute_uv=False)
    return lengths[: len(table) - 1] ** 2 / len(table)


def apart(values: Array) -> bool:
    """Whether falling eigenvalues are so far from each other, and from 0, that all methods find one axis."""
    return bool(np.all(values[1:] < 0.95 * values[:-1]) and values[-1] > 1e-6 * values[0])


class Draw:
    """The makings of one case. Its numbers are whole multiples of `unit`, so most are short to print."""

    def __init__(self, number: int) -> None:
        self.rng = np.random.default_rng(number)
        self.size = SIZES[number]
        self.form = ("tall", "wide", "tall", "square")[number % 4]
        self.unit = (1, 0.01, 1, 100, 0.1, 1, 1 / 70)[number % 7]

    def pick(self, *options: Any) -> Any:
        return options[self.rng.integers(len(options))]

    def count(self, most: int, least: int = 1) -> int:
        return int(self.rng.integers(least, most + 1))

    def shape(self) -> tuple[int, int]:
        """Rows and columns, at least two of each: numpy's `cov` takes a single one for a flat array."""
        most = min(self.size - 1, 14)
        short = self.count(most, least=max(2, most // 2))
        shapes = {"tall": (self.size, short), "wide": (short, self.size), "square": (short + 1, short + 1)}
        return shapes[self.form]

    def table(self) -> Array:
        """A table with any mean and any axes, whose principal variances are `apart`."""
        rows, columns = self.shape()
        rank = min(rows - 1, columns)
        while True:
            scores = self.rng.normal(size=(rows, rank))
            scores = np.linalg.qr(scores - scores.mean(axis=0)).Q * np.sqrt(rows)
            spreads = 5 * rank * np.geomspace(1, self.rng.uniform(0.05, 0.5), rank)
            cloud = (scores * spreads @ self.axes(columns, rank).T).round()
            cloud[:, self.count(columns) - 1] *= self.pick(1, 1, 1, 10)  # a column in another unit
            if apart(variances_of(cloud)):
                break
        return self.unit * (cloud + self.pick(0, 1, 1, 10) * self.rng.integers(-40, 100, columns))

    def table_and_count(self) -> tuple[Array, int]:
        """A table, and a number of its components: any from one to all."""
        table = self.table()
        rank = min(len(table) - 1, table.shape[1])
        return table, self.pick(self.count(rank), self.count(rank), rank)

    def rows_like(self, table: Array) -> Array:
        """New rows round another mean: one, as many as the table has rows or columns, or any number."""
        rows = self.pick(1, *table.shape, self.count(self.size), self.size + 1)
        steps = self.rng.normal(size=(rows, table.shape[1])) + self.rng.normal(size=table.shape[1])
        new = table.mean(axis=0) + steps * table.std(axis=0).mean()
        return self.unit * (new / self.unit).round()

    def old_new_and_count(self) -> tuple[Array, Array, int]:
        """A table to fit, new rows, and a number of components."""
        table, k = self.table_and_count()
        return table, self.rows_like(table), k

    def weights(self, length: int) -> Array:
        """Whole numbers of either sign. Some may be 0, but not all."""
        weights = self.rng.integers(-4, 5, length).astype(float)
        return weights if weights.any() else self.weights(length)

    def direction(self, length: int) -> Array:
        weights = self.weights(length)
        return weights / np.linalg.norm(weights)

    def axes(self, length: int, k: int) -> Array:
        """`k` orthonormal columns."""
        return np.linalg.qr(self.rng.normal(size=(length, k))).Q * self.rng.choice([-1, 1], k)

    def kernel_values(self) -> tuple[Array, Array, int]:
        """A Gram matrix, the kernel values of some new points, and a number of components that it has."""
        while True:
            points = self.rng.normal(self.pick(0, 1), size=(min(self.size, 40), self.count(4))).round(1)
            new = self.rng.normal(size=(self.pick(1, len(points), self.count(self.size)), points.shape[1]))
            both = np.vstack([points, new.round(1)])
            values = self.pick(both @ points.T, polynomial(both, points, 2), gaussian(both, points, 0.5))
            K, K_new = self.unit * values[: len(points)], self.unit * values[len(points) :]
            H = np.eye(len(K)) - 1 / len(K)
            eigenvalues, k = np.linalg.eigvalsh(H @ K @ H)[::-1], self.count(min(len(K) - 1, 12))
            if eigenvalues[k - 1] > 1e-3 * K.max() and apart(eigenvalues[: k + 1] + 1e-4 * K.max()):
                return K, K_new, k
