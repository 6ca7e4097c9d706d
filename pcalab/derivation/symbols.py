"""The course's letters. Each stands for anything of its shape until a chain's hypotheses say more."""

from pcalab.derivation.expressions import Index, Size, Symbol
from pcalab.derivation.operations import columns, rows

# The last example has more features than samples.
N = Size("N", (3, 6, 4))
D = Size("D", (2, 4, 5))
k = Size("k", (1, 2, 3))

i = Index("i", N)  # counts samples
j = Index("j", k)  # counts the axes that are kept
d = Index("d", D)  # counts all D directions

X = Symbol("X", N, D)
Xc = Symbol(r"\tilde X", N, D)
x_ = rows(X, "x")
xc_ = rows(Xc, r"\tilde x")
xbar = Symbol(r"\bar x", D)

Q = Symbol("Q", D, D)
U = Symbol("U", D, D)
u_ = columns(U, "u")
lam = Symbol(r"\lambda", D)  # the eigenvalues, as a vector

w = Symbol("w", D)
W = Symbol("W", D, k)
w_ = columns(W, "w")
Z = Symbol("Z", N, k)
