"""Random true identities hold, and a corruption holds only if plain numpy finds it true as well."""

from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from pcalab.derivation import Examples, Sum, Symbol, identity, inv, norm2, orthonormal, symmetric, tr
from pcalab.derivation.symbols import D, Q, U, W, j, k, w_

IDENTITIES = [
    ("({p} @ {q}).T", "{q}.T @ {p}.T"),
    ("{p} @ ({q} - {r})", "{p} @ {q} - {p} @ {r}"),
    ("tr({p} @ {q} @ {r})", "tr({r} @ {p} @ {q})"),
    ("norm2({p} - {q})", "norm2({p}) - 2 * tr({p}.T @ {q}) + norm2({q})"),
    ("norm2(U @ {p})", "norm2({p}.T)"),
    ("norm2({p} - {p} @ W @ W.T)", "norm2({p}) - norm2({p} @ W)"),
    ("tr(W.T @ {p} @ W) - k", "over_axes(lambda w: w.T @ ({p} - I) @ w)"),
    ("inv(A @ U) @ {p}", "U.T @ inv(A) @ {p}"),
]
SLIPS = [(".T", ""), (" - ", " + "), ("2 * ", ""), ("A", "Q"), ("Q", "Q.T"), ("U", "U.T"), ("W @ W.T", "I")]

IN_SYMBOLS = SimpleNamespace(
    A=Symbol("A", D, D), Q=Q, U=U, W=W, I=identity(D), k=k, tr=tr, inv=inv, norm2=norm2,
    over_axes=lambda term: Sum(j, term(w_[j])),
)  # fmt: skip
examples = Examples([symmetric(Q), orthonormal(U), orthonormal(W)])


def in_numbers(seed):
    A, B, C, E = np.random.default_rng(seed).normal(size=(4, 7, 7))
    W = np.linalg.qr(E)[0][:, :3]
    return SimpleNamespace(
        A=A, Q=B + B.T, U=np.linalg.qr(C)[0], W=W, I=np.eye(7), k=3, tr=np.trace, inv=np.linalg.inv,
        norm2=lambda x: np.sum(x**2), over_axes=lambda term: sum(map(term, W.T)),
    )  # fmt: skip


def square_matrix(random, depth):
    if depth == 0:
        return random.choice(["A", "Q", "U", "(W @ W.T)"])
    form = random.choice(["({} @ {})", "({} - {})", "({}.T + 2 * {})"])
    return form.format(square_matrix(random, depth - 1), square_matrix(random, random.randrange(depth)))


def corrupted(random, text):
    places = [(at, old, new) for old, new in SLIPS for at in range(len(text)) if text.startswith(old, at)]
    # A lost transpose of W or of a column would only spoil the shapes.
    at, old, new = random.choice([p for p in places if not (p[1] == ".T" and text[p[0] - 1] in "Ww")])
    return text[:at] + new + text[at + len(old) :]


def verdicts(above, line):
    """The checker's, and numpy's."""
    judged = examples.judge(*(eval(side, vars(IN_SYMBOLS)) for side in (above, line)))
    agree = all(np.allclose(*(eval(side, vars(in_numbers(n))) for side in (above, line))) for n in range(2))
    return judged.status, "holds" if agree else "refused"


@pytest.mark.parametrize("seed", range(48))
def test_the_checker_agrees_with_numpy(seed):
    random = Random(seed)
    parts = {name: square_matrix(random, random.randint(1, 2)) for name in "pqr"}
    above, line = (side.format(**parts) for side in IDENTITIES[seed % len(IDENTITIES)])
    assert verdicts(above, line) == ("holds", "holds"), (above, line)
    for _ in range(4):
        checker, numpy = verdicts(above, slip := corrupted(random, line))
        assert checker == numpy, (above, slip)
