"""Derivations that are shown and checked from the same objects. The course's letters are in `symbols`."""

from pcalab.derivation.chain import Chain, argued, derive
from pcalab.derivation.expressions import Expr, Index, Size, Symbol
from pcalab.derivation.hypotheses import (
    Hypothesis,
    assume,
    define,
    eigenvector,
    orthonormal,
    scaled,
    symmetric,
)
from pcalab.derivation.operations import (
    Sum,
    columns,
    diag,
    grad,
    group,
    identity,
    matrix,
    norm2,
    ones,
    rows,
    sqrt,
    tr,
)

__all__ = [
    "Chain",
    "Expr",
    "Hypothesis",
    "Index",
    "Size",
    "Sum",
    "Symbol",
    "argued",
    "assume",
    "columns",
    "define",
    "derive",
    "diag",
    "eigenvector",
    "grad",
    "group",
    "identity",
    "matrix",
    "norm2",
    "ones",
    "orthonormal",
    "rows",
    "scaled",
    "sqrt",
    "symmetric",
    "tr",
]
