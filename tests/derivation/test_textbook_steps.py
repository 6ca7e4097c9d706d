"""Ordinary steps of a textbook, true and false."""

import pytest

from pcalab.derivation import (
    Examples,
    Index,
    Size,
    Sum,
    Symbol,
    assume,
    columns,
    define,
    det,
    diag,
    eigenvector,
    grad,
    identity,
    inv,
    matrix,
    norm2,
    ones,
    orthonormal,
    positive,
    scaled,
    sqrt,
    tr,
)
from pcalab.derivation.symbols import D, N, Q, U, W, X, Xc, Z, d, i, j, k, lam, u_, w, w_, x_, xbar

a, b, c, beta, sigma = map(Symbol, ["a", "b", "c", r"\beta", r"\sigma"])
v, A, R = Symbol("v", D), Symbol("A", D, D), Symbol("R", k, k)
r, M = Size("r", (2, 3, 4)), Size("M", (3, 6, 4))
later, dropped, second = Index("m", N, first=i + 1), Index("d", D, first=k + 1), Index("l", k)
covariance, spectral = define(Q, 1 / N * Xc.T @ Xc), define(Q, U @ diag(lam) @ U.T)
first_axis = eigenvector(Q, u_[1], lam[1], move=Xc)
second_axis = eigenvector(Q, u_[2], lam[2], move=Xc)
two_by_two = matrix([[a, b], [b, c]])
larger_root = (a + c + sqrt((a - c) ** 2 + 4 * b**2)) / 2

# The SVD, with r layers of which k are kept.
Ur, V, s = Symbol("U", N, r), Symbol("V", D, r), Symbol(r"\sigma", r)
left, right, layer, lost = columns(Ur, "u"), columns(V, "v"), Index("l", r), Index("l", r, first=k + 1)
svd = [define(Xc, Ur @ diag(s) @ V.T), orthonormal(Ur), orthonormal(V)]
truncated = Sum(j, s[j] * left[j] @ right[j].T)
whitening = diag(lam) ** -0.5 @ U.T

# Probabilistic PCA.
C, Mk = Symbol("C", D, D), Symbol("M", k, k)
model = [define(C, W @ W.T + sigma**2 * identity(D)), define(Mk, W.T @ W + sigma**2 * identity(k))]

TRUE = {
    "0 as a term": (w + 0, w - 0),
    "0 first": (0, Xc.T @ ones(N), define(Xc, X - ones(N) @ xbar.T), define(xbar, X.T @ ones(N) / N)),
    "a mean of 0": (x_[i] - xbar, x_[i], assume(xbar, 0, solve_for=xbar)),
    "defined as 0": (x_[i] - xbar, x_[i], define(xbar, 0)),
    "solved for the vector": (w.T @ Q @ w, beta * norm2(w), assume(Q @ w, beta * w, solve_for=w)),
    "fifth column": (w_[5].T @ w_[1], 0, orthonormal(W)),
    "ninth sample": (x_[9][1], X[9, 1]),
    "second axis in a plane": (w_[1].T @ w_[2], 0, define(D, 2), orthonormal(W)),
    "five axes": (tr(W @ W.T), 5, define(k, 5), orthonormal(W)),
    "first two": (norm2(u_.first(2)), 2, orthonormal(U)),
    "nothing dropped": (Sum(dropped, lam[dropped] * u_[dropped]), 0, define(k, D)),
    "kept and dropped in a plane": (
        Sum(j, lam[j]) + Sum(dropped, lam[dropped]),
        lam[1] + lam[2],
        define(D, 2),
    ),
    "pairs": (norm2(Sum(i, x_[i])), Sum(i, norm2(x_[i])) + 2 * Sum(i, Sum(later, x_[i].T @ x_[later]))),
    "free pairs": (x_[later].T @ x_[i], x_[i].T @ x_[later]),
    "roots of eigenvalues": (Sum(d, sqrt(lam[d]) ** 2), tr(diag(lam))),
    "root of a positive square": (sqrt(a**2), a, positive(a)),
    "ordered": (sqrt((a - b) ** 2), a - b, positive(a - b)),
    "normalised": (norm2(w / sqrt(norm2(w))), 1),
    "first eigenvector": (u_[1].T @ Q @ u_[1], lam[1], covariance, orthonormal(U), first_axis),
    "two eigenvectors": (u_[1].T @ Q @ u_[2], 0, covariance, orthonormal(U), first_axis, second_axis),
    "every kept eigenvector": (
        tr(W.T @ Q @ W),
        Sum(j, lam[j]),
        covariance,
        orthonormal(W),
        eigenvector(Q, w_[j], lam[j], move=Xc),
    ),
    "eigenvector of any matrix": (Q @ Q @ u_[1], lam[1] ** 2 * u_[1], eigenvector(Q, u_[1], lam[1], move=Q)),
    "unit by assume": (norm2(2 * w), 4, assume(w.T @ w, 1, solve_for=w)),
    "length by assume": (w.T @ w, 3, assume(norm2(w), 3, solve_for=w)),
    "axes by assume": (norm2(Z @ W.T), norm2(Z), assume(W.T @ W - identity(k), 0, solve_for=W)),
    "a square by assume": (a**4, b**2, assume(a**2, b, solve_for=a)),
    "listed out of order": (w.T @ Q @ w, beta, assume(Q @ w, beta * w, solve_for=Q), orthonormal(w)),
    "made a unit afterwards": (u_[1].T @ Q @ u_[1], lam[1], covariance, first_axis, orthonormal(U)),
    "rows by assume": (U.T @ U, identity(D), assume(U @ U.T, identity(D), solve_for=U)),
    "unit column": (norm2(u_[1]), 1, orthonormal(u_[1])),
    "gradient by an entry": (grad(norm2(W), W[1, 1]), 2 * W[1, 1]),
    "gradient by a row": (grad(norm2(X @ w), x_[i]), 2 * (x_[i].T @ w) * w),
    "gradient at the best codes": (grad(norm2(Xc - Z @ W.T), Z), 0, define(Z, Xc @ W), orthonormal(W)),
    "gradient of a length": (grad(sqrt(norm2(w)), w), w / sqrt(norm2(w))),
    "gradient of a gradient": (grad(v.T @ grad(w.T @ Q @ w, w), w), (Q + Q.T) @ v),
    "gradient of a determinant": (grad(det(A), A), det(A) * inv(A).T),
    "gradient of an inverse": (grad(w.T @ inv(A) @ v, A), -inv(A).T @ w @ v.T @ inv(A).T),
    "characteristic polynomial": (
        det(two_by_two - beta * identity(2)),
        beta**2 - (a + c) * beta + a * c - b**2,
    ),
    "its larger root": (det(two_by_two - larger_root * identity(2)), 0),
    "product of eigenvalues": (det(Q), lam[1] * lam[2], define(D, 2), spectral, orthonormal(U)),
    "layers": (Xc, Sum(layer, s[layer] * left[layer] @ right[layer].T), svd[0]),
    "Eckart-Young": (norm2(Xc - truncated), Sum(lost, s[lost] ** 2), *svd),
    "variances from singular values": (Q @ right[layer], s[layer] ** 2 / N * right[layer], covariance, *svd),
    "whitening": (whitening @ Q @ whitening.T, identity(D), spectral, orthonormal(U), positive(lam)),
    "Mahalanobis": (norm2(whitening @ w), w.T @ inv(Q) @ w, spectral, orthonormal(U), positive(lam)),
    "posterior mean": (W.T @ inv(C), inv(Mk) @ W.T, *model),
    "Woodbury": (inv(C), (identity(D) - W @ inv(Mk) @ W.T) / sigma**2, *model),
    "turned loadings": ((W @ R) @ (W @ R).T + sigma**2 * identity(D), C, model[0], orthonormal(R)),
}

FALSE = {
    "zero column": (Q @ w_[1], 2 * beta * w_[1], assume(Q @ w_[1], beta * w_[1], solve_for=W)),
    "zero from a null space": (w, 0, assume(Q @ w, 0, solve_for=w)),
    "one family of solutions": (w, v, assume(Q @ (w - v), beta * (w - v), solve_for=w)),
    "0 is not every vector": (w, 0),
    "swapped sum": (Sum(m := Index("m", 1, N), x_[m]), 0),
    "swapped axes": (w_[Index("m", 1, k)], w_[1]),
    "three axes are not all": (Sum(j, w_[j]), w_[1] + w_[2] + w_[3]),
    "five axes do not fill the space": (W @ W.T, identity(D), define(k, 5), orthonormal(W)),
    "nor do k fill a plane": (W @ W.T, identity(D), define(D, 2), orthonormal(W)),
    "sizes that coincide": (tr(identity(M)), N),
    "shapes that coincide": (Symbol("B", D, M) @ X, Symbol("B", D, M) @ X),
    "one layer lost": (Sum(lost, s[lost]), s[r]),
    "two sizes of one name": (Size("N", (2, 5, 3)), N),
    "a sign of a product": (sqrt((a * b) ** 2), a * b),
    "a sign of an entry": (sqrt(w[1] ** 2), w[1]),
    "a sign of a difference": (sqrt((a - b) ** 2), a - b, positive(a), positive(b)),
    "small numbers": (sqrt((a**2 - 1) ** 2), a**2 - 1),
    "the other root": (a, 2, assume(a**2, 4, solve_for=a)),
    "the root 0": (a, b, assume(a**2, a * b, solve_for=a)),
    "an index of another size": (Sum(d, x_[d]), Sum(d, x_[d])),
    "the other stretch": (a, 1, scaled(a**2, 1, stretch=a)),
    "reflections": (det(U), 1, orthonormal(U)),
    "only the first is an eigenvector": (Q @ u_[2], lam[2] * u_[2], covariance, orthonormal(U), first_axis),
    "unit columns may lean": (w_[j].T @ w_[second], identity(k)[j, second], orthonormal(w_[j])),
    "gradient by an entry": (grad(norm2(w), w[1]), 0),
    "gradient through a definition": (grad(norm2(Z), w_[1]), 0, define(Z, Xc @ W)),
    "a vector defined as a number": (w * Q, norm2(v) * Q, define(w, norm2(v))),
    "the diagonal of a matrix": (tr(diag(Q)), tr(diag(Q))),
    "order of inverses": (inv(A @ Q), inv(A) @ inv(Q)),
    "determinant of a sum": (det(A + Q), det(A) + det(Q)),
    "whitened twice": (
        diag(lam) ** -1 @ U.T @ Q @ U @ diag(lam) ** -1,
        identity(D),
        spectral,
        orthonormal(U),
    ),
    "error without squares": (norm2(Xc - truncated), Sum(lost, s[lost]), *svd),
    "posterior without noise": (W.T @ inv(C), inv(W.T @ W) @ W.T, *model),
}


def judge(above, line, *given):
    return Examples(given).judge(above, line)


@pytest.mark.parametrize("step", TRUE.values(), ids=TRUE)
def test_a_true_step_holds(step):
    assert (judged := judge(*step)).holds, judged.why


@pytest.mark.parametrize("step", FALSE.values(), ids=FALSE)
def test_a_false_step_is_refused(step):
    assert (judged := judge(*step)).status == "refused", judged.why
