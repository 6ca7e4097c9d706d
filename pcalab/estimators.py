"""PCA and kernel PCA as scikit-learn estimators. The mathematics is in the modules that they call."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from pcalab import kernels, validation
from pcalab.arrays import Array
from pcalab.kernel_pca import centre_kernel, dual_axes
from pcalab.lagrangian import eigenpairs, principal_axes
from pcalab.numerics import blocks, deviations, mean_and_covariance, polynomial_about
from pcalab.preimage import gaussian_preimage, linear_preimage, mixing_weights
from pcalab.reconstruction import decode, encode
from pcalab.selection import count_for_threshold
from pcalab.validation import is_count, is_number, require
from pcalab.variance import centre

LARGE = 500_000  # numbers; beyond this, a centred copy of the table costs more than the covariance itself


class _Components(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    n_components_: int

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_components_")

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _training_rows(self, X: Any) -> Array:
        self.__dict__.pop("n_components_", None)  # a fit that fails must not leave half of two models
        return validation.training_rows(self, X)


class PCA(_Components):
    """Principal component analysis of a table whose rows are samples.

    n_components: a count; a share t in (0, 1], for the least k that keeps at least t; or None for all.
    scale: divide each column by its standard deviation first.
    ddof: variances divide by N − ddof. R and scikit-learn use 1.

    After `fit`: mean_, scale_, components_ (one axis per row), n_components_, explained_variance_
    and explained_variance_ratio_.
    """

    def __init__(self, n_components: float | None = None, *, scale: bool = False, ddof: int = 0) -> None:
        self.n_components = n_components
        self.scale = scale
        self.ddof = ddof

    def fit(self, X: Any, y: object = None) -> Self:
        self._fit(self._training_rows(X))
        return self

    def fit_transform(self, X: Any, y: object = None) -> Array:
        X = self._training_rows(X)
        self._fit(X)
        return self._scores(X)

    def transform(self, X: Any) -> Array:
        """The scores: one row per sample, one column per component."""
        return self._scores(validation.new_rows(self, X))

    def inverse_transform(self, X: Any) -> Array:
        """The samples rebuilt from their scores, in the data's own units."""
        return decode(validation.score_rows(self, X), self.components_.T) * self.scale_ + self.mean_

    def _check_parameters(self, N: int, D: int) -> None:
        k = self.n_components
        cure = "Give a count such as 2, a share of the variance such as 0.95, or None for all."
        require(k is None or is_count(k) or (is_number(k) and 0 < k <= 1), "n_components", k, cure)
        cure = f"{N} samples of {D} features have at most {min(N, D)} components: ask for no more."
        require(k is None or k <= min(N, D), "n_components", k, cure)
        require(self.scale in (True, False), "scale", self.scale, "Give True or False.")
        require(self.ddof in (0, 1), "ddof", self.ddof, "Give 0 to divide by N, or 1 to divide by N − 1.")

    def _fit(self, X: Array) -> None:
        self._check_parameters(*X.shape)
        variances, W, unit = self._axes(X)
        wanted = self.n_components or len(variances)
        k = int(wanted) if is_count(wanted) else count_for_threshold(variances, wanted)
        self.components_ = W[:, :k].T.copy()
        self.explained_variance_ = variances[:k] * unit * unit
        self.explained_variance_ratio_ = variances[:k] / variances.sum()
        self.n_components_ = k

    def _scores(self, X: Array) -> Array:
        W = (self.components_ / self.scale_).T
        scores = np.empty((len(X), self.n_components_))
        for rows in blocks(len(X), 512):
            scores[rows] = encode(X[rows] - self.mean_, W)
        return scores

    def _axes(self, X: Array) -> tuple[Array, Array, float]:
        """Set mean_ and scale_. Return the variances of the data measured in some unit, W, and that unit."""
        N, D = X.shape
        self.scale_ = np.ones(D)
        if N >= D and N * D > LARGE and not self.scale:
            with np.errstate(over="ignore", invalid="ignore"):
                self.mean_, Q = mean_and_covariance(X, self.ddof)
            if 1e-200 < Q.trace() < 1e200:
                variances, W = eigenpairs(Q)
                return np.maximum(variances, 0), W, 1.0
        centred = centre(X)
        self.mean_ = X[0] - centred[0]
        if self.scale:
            spread = deviations(centred, self.mean_, self.ddof)
            require(
                spread.any(), "scale", True, "The rows differ only by rounding. Give samples that differ."
            )
            self.scale_[spread > 0] = spread[spread > 0]
            centred *= (spread > 0) / self.scale_
        if 1e-200 < np.vdot(centred, centred) < 1e200:
            return *principal_axes(centred, self.ddof), 1.0
        unit = np.abs(centred).max()  # in this unit, no square overflows or vanishes
        return *principal_axes(centred / unit, self.ddof), unit


class KernelPCA(_Components):
    """PCA of the features of a kernel.

    n_components: a count, or None for all that have any variance.
    kernel: "linear", "poly", "rbf", or a function of M × D and N × D samples that returns M × N values.
    gamma, degree, coef0: as in (γ xᵀy + coef0)^degree and exp(−γ‖x − y‖²). gamma=None means 1 / D.

    After `fit`: eigenvalues_ (Nλ, of the centred Gram matrix), eigenvectors_ (of unit length),
    alphas_ (those over √(Nλ)), n_components_, gamma_ and X_fit_.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        kernel: str | kernels.Kernel = "rbf",
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: object = None) -> Self:
        X = self._training_rows(X)
        N, D = X.shape
        validation.refuse_large_gram(N)
        self._check_parameters(N)
        self.X_fit_, self.gamma_ = X.copy(), self.gamma or 1 / D
        self._origin = X.mean(axis=0)
        spread = np.abs(X - self._origin).max()
        self._far = np.hypot(np.abs(self._origin).max(), np.sqrt(abs(self.coef0) / self.gamma_)) > 30 * spread
        K, noise = self._centred_gram()
        eigenvalues, alphas = dual_axes(K, self.n_components or N, noise, overwrite=True)
        del K  # makes room for the copy below
        if not eigenvalues.any():
            raise ValueError("This kernel cannot tell the samples apart. Raise gamma, or rescale the data.")
        k = int(self.n_components or np.count_nonzero(eigenvalues))
        self.eigenvalues_, self.alphas_ = eigenvalues[:k].copy(), alphas[:, :k].copy()
        self.n_components_ = k
        return self

    @property
    def eigenvectors_(self) -> Array:
        return self.alphas_ * np.sqrt(self.eigenvalues_)

    def fit_transform(self, X: Any, y: object = None) -> Array:
        """The scores of the training samples, which need no second Gram matrix: K̃α = Nλα."""
        self.fit(X)
        return self.alphas_ * self.eigenvalues_

    def transform(self, X: Any) -> Array:
        """The scores: one row per sample, one column per component."""
        X = validation.new_rows(self, X)
        parts = (centre_kernel(self._kernel_rows(X[rows]), self._means) for rows in blocks(len(X), 128))
        return np.vstack([part @ self.alphas_ for part in parts])

    def inverse_transform(self, X: Any) -> Array:
        """Pre-images of the scores: exact for "linear", by fixed-point iteration for "rbf"."""
        scores = validation.score_rows(self, X)
        if self.kernel not in ("linear", "rbf"):
            raise ValueError('This kernel has no method to find its pre-images. Fit with "linear" or "rbf".')
        weights = (mixing_weights(scores[rows], self.alphas_) for rows in blocks(len(scores), 1024))
        if self.kernel == "linear":
            return np.vstack([linear_preimage(c, self.X_fit_) for c in weights])
        return np.vstack([gaussian_preimage(c, self.X_fit_, self.gamma_) for c in weights])

    def _check_parameters(self, N: int) -> None:
        k, kernel, gamma = self.n_components, self.kernel, self.gamma
        require(k is None or is_count(k), "n_components", k, "Give a count such as 2, or None for all.")
        cure = f"{N} samples have at most {N} components: ask for no more."
        require(k is None or k <= N, "n_components", k, cure)
        named = isinstance(kernel, str) and kernel in ("linear", "poly", "rbf")
        cure = 'Give "linear", "poly", "rbf" (the Gaussian) or a function of two matrices.'
        require(named or callable(kernel), "kernel", kernel, cure)
        require(gamma is None or (is_number(gamma) and gamma > 0), "gamma", gamma, "Give a number above 0.")
        whole = is_number(self.degree) and self.degree >= 1 and self.degree % 1 == 0
        require(whole, "degree", self.degree, "Give a whole number, 1 or more.")
        require(is_number(self.coef0), "coef0", self.coef0, "Give a finite number.")

    def _centred_gram(self) -> tuple[Array, float]:
        """HKH, built in place a few rows at a time, and the size of the rounding in its eigenvalues."""
        N = len(self.X_fit_)
        K, self._means = np.empty((N, N)), np.empty(N)
        for rows in blocks(N, 64):
            K[rows] = self._kernel_rows(self.X_fit_[rows])
            self._means[rows] = K[rows].mean(axis=1)
        noise = 10 * N * float(np.spacing(np.abs(K.diagonal()).max()))
        for rows in blocks(N, 64):
            K[rows] = centre_kernel(K[rows], self._means)
        if callable(self.kernel) or (self.kernel == "poly" and self.coef0 < 0):
            validation.refuse_invalid_kernel(K, noise)
        return K, noise

    @np.errstate(over="ignore", invalid="ignore")
    def _kernel_rows(self, X: Array) -> Array:
        """k(x, xⱼ) for the training samples xⱼ, up to terms that centring removes."""
        Y, origin, degree = self.X_fit_, self._origin, int(self.degree)
        if callable(self.kernel):
            K = np.asarray(self.kernel(X, Y), dtype=float)
        elif self.kernel == "rbf":
            K = kernels.gaussian(X, Y, self.gamma_)
        elif self.kernel == "linear":
            K = kernels.linear(X - origin, Y - origin)
        elif self._far:
            K = polynomial_about(X, Y, origin, degree, self.gamma_, self.coef0)
        else:
            K = kernels.polynomial(X, Y, degree, self.gamma_, self.coef0)
        validation.refuse_bad_kernel_values(K, len(X), len(Y))
        return K
