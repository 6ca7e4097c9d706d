from dataclasses import replace

import numpy as np
import pytest

from pcalab.derivation import (
    Hypothesis,
    Index,
    NumbersMixedIn,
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
        if not (dropped is gram and left.latex.startswith(one.latex)):  # there it only explains the next
            assert objection(left, right, *(h for h in given if h is not dropped))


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


@pytest.mark.parametrize(
    ("line", "given", "words"),
    [
        (w, [Hypothesis(norm2(w), -1, meet=lambda example: None)], "No example was found"),
        (w, [Hypothesis(w, w, meet=lambda example: example.nothing)], "AttributeError"),
        (w, [assume(Q @ Q, Q, solve_for=Q)], "No example was found"),
        (w, [assume(lam * w, 0, solve_for=w)], "No example was found"),
        (w, [define(Q, U.T), define(U, Q.T)], "defined by itself"),
        (sqrt(Q) @ w, [], "diagonal"),
        (grad(norm2(w), 2 * w), [], "neither a symbol nor a part"),
        (grad(norm2(Xc @ W), Z), [define(Z, Xc @ W)], "in terms of it"),
    ],
)
def test_a_step_beyond_the_checker_says_so_and_has_no_tick(line, given, words):
    chain = derive("Beyond", line, (line.T.T, "a reason"), given=given)
    assert chain.judgements[1].status == "unjudged" and words in chain.objections[1]
    assert not {"✓", "✗"} & set(chain._repr_mimebundle_()[0]["text/markdown"] + repr(chain))
    assert "could not be checked" in repr(chain)


@pytest.mark.parametrize(
    "slip", [lambda a: a / N, lambda a: a @ w, lambda a: a[:k], lambda a: np.sqrt(N), norm2, tr, sqrt]
)
def test_a_symbol_that_meets_an_array_names_the_slip(slip):
    with pytest.raises(NumbersMixedIn, match="np.trace"):
        slip(np.eye(2))


def test_an_expression_knows_its_notation():
    line = grad(Sum(i, (w.T @ x_[i]) ** 2), w)
    assert all(map(line.uses, [X, w, N, grad, Sum]))
    assert not any(map(line.uses, [Xc, Symbol("w", N), tr, sqrt]))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: 0.5 * w,
        lambda: np.eye(2) @ w,
        lambda: w**0.3,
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
    assert metadata == {"pcalab": {"kind": "derivation", "title": "Three kinds"}}
    _, _, right, wrong, why, inequality = data["text/markdown"].split("</table>")[0].split("<tr")
    assert "✓" in right and "✓" not in wrong + inequality
    assert r"\ne" in wrong and "Take ${w = " in why
    assert "argued" in inequality
    assert "Step 2 refused" in repr(chain) and "Step 3: argued" in repr(chain)
    assert replace(chain)._repr_mimebundle_() == (data, metadata)
