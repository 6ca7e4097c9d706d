"""PCA and kernel PCA as scikit-learn estimators. The mathematics is in the modules that they call."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from pcalab.arrays import Array
from pcalab.lagrangian import principal_axes
from pcalab.reconstruction import decode, encode
from pcalab.selection import count_for_threshold
from pcalab.validation import is_count, new_rows, score_rows, training_rows
from pcalab.variance import centre


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Principal component analysis of a table whose rows are samples."""

    def __init__(self, n_components: float | None = None, *, scale: bool = False, ddof: int = 0) -> None:
        self.n_components = n_components
        self.scale = scale
        self.ddof = ddof

    def fit(self, X: Any, y: object = None) -> Self:
        X = training_rows(self, X)
        centred = centre(X)
        self.mean_ = X[0] - centred[0]
        self.scale_ = np.ones(X.shape[1])
        if self.scale:
            deviations = centred.std(axis=0, ddof=self.ddof)
            self.scale_ = np.where(deviations > 0, deviations, 1.0)
        variances, W = principal_axes(centred / self.scale_, self.ddof)
        k = self.n_components or len(variances)
        if not is_count(k):
            k = count_for_threshold(variances, k)
        self.n_components_ = self._n_features_out = int(k)
        self.components_ = W[:, :k].T
        self.explained_variance_ = variances[:k]
        self.explained_variance_ratio_ = variances[:k] / variances.sum()
        return self

    def transform(self, X: Any) -> Array:
        return encode((new_rows(self, X) - self.mean_) / self.scale_, self.components_.T)

    def inverse_transform(self, X: Any) -> Array:
        return decode(score_rows(self, X), self.components_.T) * self.scale_ + self.mean_
