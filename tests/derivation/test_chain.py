from dataclasses import replace

import numpy as np
import pytest

from pcalab.derivation import (
    Hypothesis,
    Index,
    Size,
    Sum,
    Symbol,
    argued,
    assume,
    define,
    derive,
    eigenvector,
    grad,
    identity,
    norm2,
    ones,
    orthonormal,
    rows,
    scaled,
    sqrt,
    symmetric,
    tr,
)
from pcalab.derivation.hypotheses import Unmet
from pcalab.derivation.symbols import D, N, Q, U, W, X, Xc, Z, i, k, w, x_

lam, Lam = Symbol(r"\lambda"), Symbol(r"\Lambda", k, k)
M = Size("M", (4, 3, 6))
Phi, K, H, alpha = Symbol(r"\Phi", N, M), Symbol("K", N, N), Symbol("H", N, N), Symbol(r"\alpha", N)
v, phi, m, one = Symbol("v", M), rows(Phi, r"\varphi"), Index("m", N), ones(N)
gram, centring = define(K, Phi @ Phi.T), define(H, identity(N) - one @ one.T / N)
dual = eigenvector(H @ K @ H, alpha, N * lam, move=Phi, data=H @ Phi)
primal = eigenvector(Phi.T @ Phi / N, v, lam, move=Phi)


def objection(left, right, *given):
    return derive("A step", left, (right, "a reason"), given=given).objections.get(1)


@pytest.mark.parametrize(
    ("left", "right", "given"),
    [
        (tr(W.T @ W), k, [orthonormal(W)]),
        (U @ U.T, identity(D), [orthonormal(U)]),
        (
            grad(tr(W.T @ Q @ W) - tr(Lam @ W.T @ W), W),
            2 * Q @ W - 2 * W @ Lam,
            [symmetric(Q), symmetric(Lam)],
        ),
        (grad(norm2(Z), W), 2 * Xc.T @ Z, [define(Z, Xc @ W)]),
        (w.T @ Q, lam * w.T, [symmetric(Q), assume(Q @ w, lam * w, solve_for=Q)]),
        (grad(w.T @ Q @ w / norm2(w), w), 2 * Q @ w - 2 * (w.T @ Q @ w) * w, [symmetric(Q), orthonormal(w)]),
        (H @ H, H, [centring]),
        (K[i, m], phi[i].T @ phi[m], [gram]),
        (Phi.T @ (Phi @ v / (N * lam)), v, [primal]),
        (norm2(Phi @ v), N * lam, [orthonormal(v), primal]),
        (one.T @ alpha, 0, [gram, centring, dual]),
        (
            norm2(Phi.T @ H @ alpha / sqrt(N * lam)),
            1,
            [gram, dual, centring, scaled(norm2(alpha), 1, stretch=alpha)],
        ),
    ],
)
def test_a_true_step_is_accepted_and_needs_each_hypothesis(left, right, given):
    assert objection(left, right, *given) is None
    for dropped in given:
        try:
            assert objection(left, right, *(h for h in given if h is not dropped))
        except Unmet:
            assert dropped in (gram, centring) and dual in given


@pytest.mark.parametrize(
    ("left", "right", "given"),
    [
        (tr(W.T @ W), 2, [orthonormal(W)]),
        (tr(W.T @ W), 1, [orthonormal(W)]),
        (W @ W.T, identity(D), [orthonormal(W)]),
        (U, U.T, [orthonormal(U)]),
        (Lam @ W.T @ Q @ W, W.T @ Q @ W @ Lam, [symmetric(Lam), symmetric(Q)]),
        (Q, lam * identity(D), [symmetric(Q), assume(Q @ w, lam * w, solve_for=Q)]),
        (one.T @ alpha, 0, [gram, eigenvector(K, alpha, lam, move=Phi)]),
        (K @ alpha, N * lam * alpha, [gram, centring, dual]),
        (norm2(alpha), 1, [gram, centring, dual]),
        (x_[i], x_[1], []),
        (Sum(i, x_[i]), N * x_[i], []),
        (sqrt(lam**2), lam, []),
        (lam + sqrt(2) / 10**30, lam, []),
    ],
)
def test_a_plausible_false_step_gets_a_counterexample(left, right, given):
    assert ", but $" in objection(left, right, *given)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (X @ X, "3 × 2 matrix cannot multiply a 3 × 2"),
        (X * X, "use @"),
        (X + w, "is 3 × 2 but"),
        (tr(X), "square"),
        (X**2, "square"),
        (w / w, "where a number is needed"),
        (w / (lam - lam), "divides by zero"),
        (w[0], "outside 1 to 2"),
        (X[1], "two indices"),
        (sqrt(-norm2(w)), "negative"),
        (w.T, "is 1 × 2"),
    ],
)
def test_a_line_without_a_fitting_value_is_refused_in_words(line, words):
    assert words in objection(w, line)


def test_an_example_that_divides_by_zero_by_chance_is_drawn_again():
    for guess in (-3, -2, 2, 3):
        assert objection((lam - guess) / (lam - guess), 1) is None


def test_a_hypothesis_that_the_examples_miss_is_an_error():
    with pytest.raises(Unmet, match="do not meet"):
        objection(w, w, Hypothesis(norm2(w), lam, meet=lambda example: None))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: 0.5 * w,
        lambda: np.eye(2) @ w,
        lambda: w**-1,
        lambda: derive("No reason", w, w),
        lambda: define(w, 2 * w),
        lambda: argued("<", w, "no such relation"),
    ],
)
def test_bad_input_is_a_value_error(mistake):
    with pytest.raises(ValueError):
        mistake()


def test_the_display_tells_checked_argued_and_refused_steps_apart():
    chain = derive(
        "Three kinds", norm2(w), (w.T @ w, "right"), (2 * w.T @ w, "wrong"), argued(">=", 0, "a square")
    )
    data, metadata = chain._repr_mimebundle_()
    pieces = metadata["derivation"]
    assert pieces["head"] + "".join(pieces["rows"]) + pieces["foot"] == data["text/markdown"]
    _, right, wrong, inequality = pieces["rows"]
    assert "✓" in right and "✓" not in wrong + inequality
    assert r"\ne" in wrong and "Take ${w = " in wrong
    assert "argued" in inequality
    assert "Step 2 refused" in repr(chain) and "Step 3: argued" in repr(chain)
    assert replace(chain)._repr_mimebundle_() == (data, metadata)
