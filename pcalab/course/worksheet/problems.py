"""The homework's numbers, with every value that its key shows.

Each problem is drawn again and again until it is kind to a hand calculation, has one right answer,
and gives a different answer to a student who makes one of the usual mistakes.
"""

from math import isqrt, sqrt
from types import SimpleNamespace

import numpy as np
from numpy.random import MT19937, RandomState
from numpy.typing import ArrayLike

from pcalab.lagrangian import fix_signs, principal_axes
from pcalab.placement import classes_from_scores, ranks_from_scores
from pcalab.selection import count_for_threshold, kept_share
from pcalab.variance import centre

Problem = SimpleNamespace
TOLERANCE = 0.02  # how far an answer may be from the key's


def draw_problems(seed: int) -> dict[str, Problem]:
    if seed < 0:
        raise ValueError(f"The seed is {seed}. Give a whole number from 0 up.")
    # Unlike default_rng, RandomState promises the same numbers in every release of numpy.
    rng = RandomState(MT19937(seed))
    problems = {}
    for name, attempt in [("pca", small_pca), ("school", school), ("choice", choice), ("kernel", kernel)]:
        while (problem := attempt(rng)) is None:
            pass
        problems[name] = problem
    return problems


def small_pca(rng: RandomState) -> Problem | None:
    """Five points whose means, covariance and eigenvalues are whole numbers."""
    N = 5
    batch = rng.randint(-6, 7, size=(500, N, 2))
    batch[:, -1] = -batch[:, :-1].sum(axis=1)
    whole = (batch.mT @ batch % N == 0).all(axis=(1, 2)) & (np.abs(batch).max(axis=(1, 2)) <= 6)
    if not whole.any():
        return None
    Xc = batch[whole][0]
    Q = Xc.T @ Xc // N
    trace, determinant = int(Q.trace()), int(Q[0, 0] * Q[1, 1] - Q[0, 1] ** 2)
    variances = whole_roots(trace, determinant)
    if variances is None or Q[0, 1] == 0 or Q[0, 0] == Q[1, 1] or len(np.unique(Xc, axis=0)) < N:
        return None

    v = simplest([Q[0, 1], variances[0] - Q[0, 0]])
    w = v / sqrt(v @ v)
    mean, offset = rng.randint(7, 16, size=2), rng.randint(-5, 6, size=2)
    new, score = mean + offset, offset @ w
    rebuilt = mean + score * w
    new_is_plain = abs(score) < 1 or not apart(rebuilt, new) or (Xc == offset).all(axis=1).any()
    if new_is_plain or not apart(abs(new @ w), abs(score)):
        return None
    return Problem(
        X=Xc + mean, mean=mean, Xc=Xc, Q=Q, trace=trace, determinant=determinant, variances=variances,
        v=v, w=w, new=new, offset=offset, score=score, rebuilt=rebuilt,
    )  # fmt: skip


def school(rng: RandomState) -> Problem | None:
    """Twelve simulated students whose classes depend on weighing all three subjects properly."""
    N, n_classes = 12, 3
    ability = rng.normal(size=(N, 1))
    spreads = rng.permutation([19, 12, 8])
    marks = rng.randint(55, 70, size=3) + spreads * (0.8 * ability + 0.6 * rng.normal(size=(N, 3)))
    marks = marks.round().astype(int)
    Xc = centre(marks)
    variances, W = principal_axes(Xc)
    w = W[:, 0]
    scores, totals, deviations = Xc @ w, marks.sum(axis=1), marks.std(axis=0)
    classes, by_total = classes_from_scores(scores, n_classes), classes_from_scores(totals, n_classes)
    heaviest = int(w.argmax())
    sound = (
        20 <= marks.min() <= marks.max() <= 100
        and w.min() > 0.15
        and np.diff(np.sort(w)).min() > 0.1
        and (np.argsort(w) == np.argsort(deviations)).all()
        and variances[0] > 3 * variances[1]
        and np.diff(np.sort(scores)).min() > 0.5
        and len(set(totals)) == N
        and (classes != by_total).any()
        and (classes != classes_from_scores(marks[:, heaviest], n_classes)).any()
        and apart(w, principal_axes(marks)[1][:, 0])
    )
    if not sound:
        return None
    return Problem(
        subjects=["maths", "physics", "English"], marks=marks, mean=marks.mean(axis=0), Q=Xc.T @ Xc / N,
        variances=variances, w=w, scores=scores, ranking=np.argsort(ranks_from_scores(scores)),
        classes=classes, totals=totals, by_total=by_total, movers=np.flatnonzero(classes != by_total) + 1,
        deviations=deviations, heaviest=heaviest, lightest=int(w.argmin()),
    )  # fmt: skip


def choice(rng: RandomState) -> Problem | None:
    """Seven whole eigenvalues, out of order, and a threshold that no running share comes near."""
    D = 7
    total, percent = int(rng.choice([50, 200, 250, 400, 500])), int(rng.choice([75, 80, 85, 90, 95]))
    given = np.diff(np.sort([0, *rng.randint(1, total, size=D - 1), total]))
    if given.min() == 0 or len(set(given)) < D:
        return None
    variances = np.sort(given)[::-1]
    shares, k = 100 * kept_share(variances), count_for_threshold(variances, percent / 100)
    unsorted_k = np.argmax(100 * given.cumsum() >= percent * total) + 1
    if not 2 <= k <= D - 2 or np.abs(shares - percent).min() < 0.75 or unsorted_k == k:
        return None
    N = 100 * rng.randint(2, 10)
    return Problem(
        N=N, D=D, given=given, variances=variances, total=total, percent=percent, shares=shares, k=k,
        error=variances[k:].sum(), stored=N * k + D * k + D,
    )  # fmt: skip


def kernel(rng: RandomState) -> Problem | None:
    """Three points whose centred Gram matrix, under a quadratic kernel, has whole entries and eigenvalues."""
    N = 3
    X, constant = rng.randint(-3, 4, size=(N, 2)), rng.randint(3)
    K = (X @ X.T + constant) ** 2
    if (K.sum(axis=1) % N).any() or K.sum() % N**2 or K.max() > 200:
        return None
    row_means, grand_mean = K.sum(axis=1) // N, K.sum() // N**2
    Kc = K - row_means[:, None] - row_means + grand_mean
    # One eigenvalue is 0, so the other two follow from their sum and their product.
    trace = int(Kc.trace())
    eigenvalues = whole_roots(trace, (trace**2 - int((Kc**2).sum())) // 2)
    if eigenvalues is None:
        return None

    # Multiplying by K̃ − μ₂I removes the second eigenvector from each column of K̃, and leaves the first.
    columns = (Kc - eigenvalues[1] * np.eye(N, dtype=int)) @ Kc
    v = simplest(columns[:, columns.diagonal().argmax()])
    new = rng.randint(-2, 3, size=2)
    new_row = (X @ new + constant) ** 2
    divisor = sqrt(v @ Kc @ v)
    new_score = (new_row - row_means) @ v / divisor
    sound = (
        np.abs(v).max() <= 7
        and new.any()
        and not (np.abs(X) == np.abs(new)).all(axis=1).any()
        and abs(new_score) > 0.5
        and apart(abs(new_row @ v / divisor), abs(new_score))
    )
    if not sound:
        return None
    return Problem(
        X=X, constant=constant, K=K, row_means=row_means, grand_mean=grand_mean, Kc=Kc, trace=trace,
        eigenvalues=eigenvalues, v=v, divisor=divisor, scores=Kc @ v / divisor, new=new, new_row=new_row,
        new_score=new_score,
    )  # fmt: skip


def whole_roots(total: int, product: int) -> tuple[int, int] | None:
    """The two different whole numbers above 1 with this sum and product, larger first, if there are any."""
    discriminant = total**2 - 4 * product
    gap = isqrt(max(discriminant, 0))
    if gap == 0 or gap**2 != discriminant or total - gap < 4:
        return None
    return (total + gap) // 2, (total - gap) // 2


def simplest(direction: ArrayLike) -> np.ndarray:
    """The shortest whole-number vector along this one, signed as the course signs its axes."""
    v = np.asarray(direction)
    return fix_signs((v // np.gcd.reduce(v))[:, None])[:, 0]


def apart(mistaken: ArrayLike, right: ArrayLike) -> bool:
    return not np.allclose(mistaken, right, rtol=0, atol=3 * TOLERANCE)
