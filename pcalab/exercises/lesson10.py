"""Exercises of lesson 10, kernel PCA in practice."""

from collections.abc import Callable

import numpy as np

from pcalab.arrays import Array
from pcalab.exercises.checker import ChoiceExercise, CodeExercise, Mistake, NumberExercise
from pcalab.exercises.compare import up_to_sign
from pcalab.exercises.inputs import Case, Draw
from pcalab.kernels import gaussian


def gaussian_kernel(X: Array, Y: Array, gamma: float) -> Array:
    differences = X[:, None, :] - Y[None, :, :]
    return np.exp(-gamma * np.sum(differences**2, axis=2))


def _distances(X: Array, Y: Array) -> Array:
    return np.linalg.norm(X[:, None] - Y, axis=2)


def _two_tables_and_gamma(draw: Draw) -> Case:
    X = draw.table()[:40]  # few enough for an answer with loops
    Y = draw.pick(X, X[::-1], *(draw.rows_like(X)[:40] for _ in range(4))).copy()
    gamma = draw.pick(0.1, 1, 5) / np.mean(_distances(X, Y) ** 2)  # or every value could be near 0
    return X, Y, float(f"{gamma:.1g}")


kernel_matrix = CodeExercise(
    solution=gaussian_kernel,
    cases=[
        (np.array([[0.0, 0.0]]), np.array([[0.0, 0.0], [1.0, 2.0]]), 0.5),
        (np.array([[0.0], [1.0], [3.0], [-1.0]]), np.array([[1.0], [2.0], [-0.5]]), 2.0),
    ],
    draw=_two_tables_and_gamma,
    why="The library's version uses $\\|x - y\\|^2 = \\|x\\|^2 + \\|y\\|^2 - 2x^\\top y$, which is one "
    "matrix product and needs no array of all the differences.",
    hints=[
        "Entry `[i, j]` compares `X[i]` with `Y[j]`. Two loops are fine to begin with.",
        "`X[:, None, :] - Y[None, :, :]` holds every difference. Square it, and sum over the last axis.",
    ],
    mistakes=[
        Mistake(lambda X, Y, gamma: np.exp(-gamma * _distances(X, Y)), "The distance must be *squared*."),
        Mistake(
            lambda X, Y, gamma: np.exp(gamma * _distances(X, Y) ** 2),
            "Your values grow with distance. The exponent needs a minus sign.",
        ),
        Mistake(
            lambda X, Y, gamma: gaussian(X, Y, 1 / (2 * gamma**2)),
            "You used $\\gamma$ as a standard deviation $\\sigma$. Here it multiplies: "
            "$\\gamma = 1/(2\\sigma^2)$.",
        ),
        Mistake(lambda X, Y, gamma: gaussian(X, Y, 1), "`gamma` is never used."),
        Mistake(
            lambda X, Y, gamma: np.exp(-gamma * (X[:, None] - Y).sum(axis=2) ** 2),
            "You add the differences and then square. Square each one first.",
        ),
    ],
)


def mended_scores(K: Array, K_new: Array, k: int) -> Array:
    H = np.eye(len(K)) - 1 / len(K)
    values, vectors = np.linalg.eigh(H @ K @ H)
    values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
    return (K_new - K.mean(axis=0)) @ H @ (vectors / np.sqrt(values))


def _divided_by(power: float, samples: float = 0) -> Callable[[Array, Array, int], Array]:
    """The draft's scores divided by (Nλ)^power × N^samples."""

    def scores(K: Array, K_new: Array, k: int) -> Array:
        values = np.sum(mended_scores(K, K, k) ** 2, axis=0)
        return mended_scores(K, K_new, k) * values ** (0.5 - power) / len(K) ** samples

    return scores


missing_factor = CodeExercise(
    solution=mended_scores,
    draw=Draw.kernel_values,
    same=up_to_sign,
    planted=Mistake(_divided_by(0), "Each column of scores is off by its own factor."),
    why="`eigh` gives $\\alpha$ length 1, which gives the axis $w$ length $\\sqrt{N\\lambda}$. On the rings "
    "that is $\\sqrt{81.10} = 9.006$ and $\\sqrt{75.01} = 8.661$.",
    hints=[
        "A score measures a shadow only if the axis $w$ has length 1. Which vector has length 1 here?",
        "Square the two ratios. Then print `values`, and call the function on `gram` and `gram_test`.",
    ],
    mistakes=[
        Mistake(_divided_by(1), "You divided by the eigenvalue. That is the *squared* length of $w$."),
        Mistake(_divided_by(-0.5), "You multiplied by the factor. The axis was too long already: divide."),
        Mistake(
            _divided_by(0.5, -0.5),
            "You divided by $\\sqrt\\lambda$. The factor is $\\sqrt{N\\lambda}$, and `values` holds "
            "$N\\lambda$.",
        ),
        Mistake(_divided_by(0.5, 0.5), "`values` holds $N\\lambda$ already, so you have used $N$ twice."),
        Mistake(_divided_by(0, 0.5), "$\\sqrt N$ is the same for each column, but the two ratios differ."),
        Mistake(
            lambda K, K_new, k: (scores := mended_scores(K, K_new, k)) / scores.std(axis=0),
            "That gives every component variance 1, and makes a point's score depend on the other new "
            "points. The factor comes from the training data alone.",
        ),
        Mistake(
            lambda K, K_new, k: _divided_by(0)(K, K_new, k) / [9.005655, 8.660985],
            "Those two numbers mend the rings alone. Where in the function do they come from?",
        ),
    ],
)

huge_gamma = ChoiceExercise(
    solution="d",
    why="$K$ becomes the identity, so $HKH = H$, whose eigenvalues are all 1 but for one 0. No direction "
    "stands out. A new point has kernel value 0 with every sample, and so has every other new point.",
    hints=[
        "What is $k(x, y)$ for $x \\ne y$, and what is $k(x, x)$?",
        "Write down $K$, and $\\kappa$ for a new point.",
    ],
    wrong={
        "a": "That is the other end. For tiny $\\gamma$ the kernel is nearly $1 - \\gamma\\|x - y\\|^2$, "
        "which centres to a multiple of the linear kernel.",
        "b": "The kernel now sees no likeness even between neighbours, so it cannot know that a ring hangs "
        "together.",
        "c": "$k(x, x)$ stays 1, so the diagonal of $K$ does not vanish. The samples are as far apart as "
        "can be.",
    },
)

memory = NumberExercise(
    solution=8 * 60_000**2 / 1e9,
    why="$60{,}000^2 \\times 8$ bytes is 28.8 GB, whatever the number of pixels. The covariance of the same "
    "images takes 5 MB.",
    hints=[
        "The Gram matrix has one row and one column for each *sample*.",
        "Multiply $N^2$ by 8, and divide by $10^9$.",
    ],
    mistakes=[
        Mistake(
            60_000**2 / 1e9, "That is the number of entries, in thousands of millions. Each takes 8 bytes."
        ),
        Mistake(
            8 * 60_000 * 784 / 1e9,
            "That is the size of the data, $N \\times D$. The Gram matrix is $N \\times N$.",
        ),
        Mistake(8 * 60_000**2, "That is in bytes. Divide by $10^9$."),
        Mistake(8 * 784**2 / 1e9, "That is the covariance, $D \\times D$. The Gram matrix is $N \\times N$."),
        Mistake(
            8 * 60_000**2 / 2**30, "That is in units of $2^{30}$ bytes. Here a gigabyte is $10^9$ bytes."
        ),
        Mistake(
            4 * 60_000**2 / 1e9,
            "That would hold one half of it. numpy stores both halves, at 8 bytes an entry.",
        ),
    ],
)
