"""Steps that a checker by examples is likely to judge wrongly. Each reason starts with its kind."""

import pytest

from pcalab.derivation import (
    Hypothesis,
    Index,
    Size,
    Sum,
    Symbol,
    assume,
    define,
    derive,
    diag,
    grad,
    identity,
    norm2,
    orthonormal,
    sqrt,
    symmetric,
)
from pcalab.derivation.symbols import D, N, Q, U, W, Xc, Z, d, i, j, k, lam, u_, w, w_, x_, xbar, xc_
from tests.derivation.lesson_chains import NOTEBOOKS, chains_in

beta, eigenvalue = Symbol(r"\beta"), Symbol(r"\lambda")
P, s = Symbol("P", D, D), Symbol("s", D)


def step(above, line, *given):
    return derive("One step", above, (line, "The step on trial."), given=list(given))


def given_in_lesson_03():
    lesson = next(path for path in NOTEBOOKS if path.name.startswith("03"))
    return next(written.run().given for written in chains_in(lesson) if "through the mean" in written.title)


def take_axes_from_U(example):
    example[W] = example[u_.first(k)]


FALSE_STEPS = [
    (
        "zero solution: solving Qw = βw for w gives w = 0, so wᵀQw = β²‖w‖² passes",
        lambda: step(w.T @ Q @ w, beta**2 * norm2(w), assume(Q @ w, beta * w, solve_for=w)),
    ),
    (
        "zero solution: solving QU = U diag(λ) for U gives U = 0, so the factors may swap",
        lambda: step(Q @ U, diag(lam) @ U, assume(Q @ U, U @ diag(lam), solve_for=U)),
    ),
    (
        "empty range: with an index's ends swapped, every sample equals the mean",
        lambda: step(x_[Index("m", 1, N)], xbar),
    ),
    (
        "shared name: after a number λ, the vector λ is a number too, so λ² = ‖λ‖²",
        lambda: step(eigenvalue**2, norm2(lam)),
    ),
    (
        "shared name: lesson 04's D x r matrix U is taken for the square one, so UUᵀ = I",
        lambda: step((Ur := Symbol("U", D, Size("r", (2, 3, 4)))) @ Ur.T, identity(D), orthonormal(U)),
    ),
    (
        "gradient by a part: that of w₁ᵀQw₁ by the column w₁ is not 0",
        lambda: step(grad(w_[1].T @ Q @ w_[1], w_[1]), 0 * w),
    ),
    (
        "shape: the D x D matrix Q is defined as an N x N one, and then multiplies the table",
        lambda: step(Q @ Xc, 1 / N * Xc @ Xc.T @ Xc, define(Q, 1 / N * Xc @ Xc.T)),
    ),
    ("shape: W has k columns, so it has no first D", lambda: step(w_.first(D), W)),
    (
        "one sign drawn: the root of L² is not L, but L is positive in every example",
        lambda: step(sqrt(Symbol("L") ** 2), Symbol("L")),
    ),
    ("control: WWᵀ is not the identity", lambda: step(W @ W.T, identity(D), orthonormal(W))),
    (
        "control: the variance is β only for a unit vector",
        lambda: step(w.T @ Q @ w, beta, assume(Q @ w, beta * w, solve_for=Q)),
    ),
    ("control: the samples do not all equal the mean", lambda: step(x_[i], xbar)),
]

TRUE_STEPS = [
    (
        "0 for a vector or matrix: the hypothesis written as Qw - βw = 0",
        lambda: step(w.T @ Q @ w, beta * norm2(w), assume(Q @ w - beta * w, 0, solve_for=Q)),
    ),
    (
        "0 for a vector or matrix: the step WᵀW - I = 0",
        lambda: step(W.T @ W - identity(k), 0, orthonormal(W)),
    ),
    (
        "own hypothesis with a whole number: WᵀW - I = 0 stops with an AttributeError",
        lambda: step(
            norm2(Z @ W.T), norm2(Z), orthonormal(U), Hypothesis(W.T @ W - identity(k), 0, take_axes_from_U)
        ),
    ),
    (
        "example too small: w₁ᵀw₂ = 0 for orthonormal axes, as k = 1 has no second",
        lambda: step(w_[1].T @ w_[2], 0, orthonormal(W)),
    ),
    (
        "example too small: D is fixed at 2, and k = 3 orthonormal axes do not fit",
        lambda: step(norm2(Z @ W.T), norm2(Z), define(D, 2), orthonormal(W)),
    ),
    (
        "empty sum: the first eigenvalue and the rest, of which k = 1 has none",
        lambda: step(Sum(j, lam[j]), lam[1] + Sum(m := Index("m", k, first=2), lam[m])),
    ),
    (
        "root: the square of the root of λ is λ wherever it has a value",
        lambda: step(sqrt(eigenvalue) ** 2, eigenvalue),
    ),
    (
        "free index in a hypothesis: Qu_d = λ_d u_d stops with a bare FreeIndex",
        lambda: step(
            u_[d].T @ Q @ u_[d], lam[d], orthonormal(U), assume(Q @ u_[d], lam[d] * u_[d], solve_for=Q)
        ),
    ),
    (
        "gradient by a part: that of w_jᵀQw_j by the column w_j is 2Qw_j",
        lambda: step(grad(w_[j].T @ Q @ w_[j], w_[j]), 2 * Q @ w_[j], symmetric(Q)),
    ),
    (
        "lesson 03's last chain: its P is a projection, so ‖Ps‖² = sᵀPs",
        lambda: step(norm2(P @ s), s.T @ P @ s, *given_in_lesson_03()),
    ),
    (
        "control: the variance along an eigenvector",
        lambda: step(w.T @ Q @ w, beta * norm2(w), assume(Q @ w, beta * w, solve_for=Q)),
    ),
    ("control: the square of a length", lambda: step(sqrt(norm2(w)) ** 2, w.T @ w)),
    (
        "control: lesson 03's last chain splits x_i - m",
        lambda: step(x_[i] - Symbol("m", D), xc_[i] + s, *given_in_lesson_03()),
    ),
]


@pytest.mark.parametrize("build", dict(FALSE_STEPS).values(), ids=dict(FALSE_STEPS))
def test_a_false_step_is_refused(build):
    assert build().judgements[1].status == "refused"


@pytest.mark.parametrize("build", dict(TRUE_STEPS).values(), ids=dict(TRUE_STEPS))
def test_a_true_step_holds(build):
    assert build().objections == {}
