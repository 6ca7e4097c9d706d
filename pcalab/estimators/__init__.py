"""PCA and kernel PCA as scikit-learn transformers: the lessons' formulas, with care for speed and rounding.

Nothing here is needed to follow the course.
"""

from pcalab.estimators.kernel import KernelPCA
from pcalab.estimators.pca import PCA

__all__ = ["PCA", "KernelPCA"]
