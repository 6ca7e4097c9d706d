"""The course's data. Nothing is downloaded."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalab.arrays import Array

Labels = NDArray[np.int64]


def students() -> pd.DataFrame:
    """Twenty students' marks out of 150, from the article 机器学习初探：（十一）主成分分析."""
    maths = [51, 142, 130, 60, 23, 112, 126, 120, 117, 43, 48, 56, 64, 70, 76, 92, 108, 10, 80, 85]
    english = [78, 122, 102, 55, 95, 110, 122, 103, 90, 119, 68, 56, 103, 82, 91, 120, 116, 90, 108, 65]
    return pd.DataFrame({"maths": maths, "english": english}, index=pd.RangeIndex(1, 21, name="student"))


def simulated_students(count: int = 400, seed: int = 0) -> pd.DataFrame:
    """Simulated marks: bell-shaped like the twenty real ones, rounded, and redrawn if outside 0 to 150."""
    real = students()
    rng = np.random.default_rng(seed)
    marks = np.empty((0, 2), dtype=int)
    while len(marks) < count:
        drawn = rng.multivariate_normal(real.mean(), real.cov(ddof=0), size=count, method="cholesky")
        drawn = drawn.round().astype(int)
        marks = np.vstack([marks, drawn[((drawn >= 0) & (drawn <= 150)).all(axis=1)]])
    return pd.DataFrame(
        marks[:count], columns=real.columns, index=pd.RangeIndex(1, count + 1, name="student")
    )


def rings() -> tuple[Array, Labels]:
    """1,000 simulated points on two rings, and their labels: 0 for the outer ring, 1 for the inner."""
    from sklearn.datasets import make_circles

    return make_circles(1000, factor=0.3, noise=0.05, random_state=0)


def split_rings() -> tuple[Array, Array, Labels, Labels]:
    """The rings as X_train, X_test, y_train, y_test: 750 and 250 points, half of each on either ring."""
    from sklearn.model_selection import train_test_split

    X, y = rings()
    return tuple(train_test_split(X, y, stratify=y, random_state=0))


def disc_and_ring(seed: int = 0) -> tuple[Array, Labels]:
    """100 simulated points at radius 0 to 0.3 (label 1), then 100 at radius 0.7 to 1 (label 0)."""
    rng = np.random.default_rng(seed)
    radius = np.concatenate([rng.uniform(0, 0.3, 100), rng.uniform(0.7, 1, 100)])
    angle = rng.uniform(0, 2 * np.pi, 200)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), np.repeat([1, 0], 100)


def digits() -> tuple[Array, Labels]:
    """1,797 handwritten digits as rows of 8 × 8 pixels from 0 (paper) to 1 (ink), and the digit each shows.

    By E. Alpaydin and C. Kaynak (1998), from the UCI repository; shipped with scikit-learn.
    """
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    return X / 16, y


def iris() -> tuple[pd.DataFrame, pd.Series]:
    """Four lengths in cm of each of 150 flowers, and their species.

    Measured by E. Anderson, published by R. A. Fisher (1936); shipped with scikit-learn.
    """
    from sklearn.datasets import load_iris

    flowers = load_iris(as_frame=True)
    lengths = flowers.data.rename(columns=lambda name: name.removesuffix(" (cm)"))
    return lengths, pd.Series(flowers.target_names[flowers.target], name="species")


def wine() -> tuple[pd.DataFrame, pd.Series]:
    """Thirteen chemical measurements of each of 178 Italian wines, and which of three cultivars it is.

    By M. Forina and others, from the UCI repository; shipped with scikit-learn.
    """
    from sklearn.datasets import load_wine

    wines = load_wine(as_frame=True)
    headings = {
        "alcalinity_of_ash": "alkalinity of ash",
        "color_intensity": "colour intensity",
        "od280/od315_of_diluted_wines": "OD280/OD315",
    }
    chemistry = wines.data.rename(columns=lambda name: headings.get(name, name.replace("_", " ")))
    return chemistry, wines.target.map({0: "A", 1: "B", 2: "C"}).rename("cultivar")


def share_returns() -> tuple[pd.DataFrame, pd.Series]:
    """Monthly log returns of seven technology shares, and those of the S&P 500 index, 2004 to 2022.

    From Yahoo Finance prices; shipped with matplotlib.
    """
    from matplotlib.cbook import get_sample_data

    path = get_sample_data("Stocks.csv", asfileobj=False)
    prices = pd.read_csv(path, comment="#", index_col="Date", parse_dates=True, encoding="utf-8")
    # Dell's prices start late, and the Nasdaq index is not a share.
    prices = prices.drop(columns=["DELL", "^IXIC"]).dropna()
    returns = np.log(prices[prices.index.day == 1]).diff().dropna()
    return returns.drop(columns="^GSPC"), returns["^GSPC"].rename("S&P 500")


def photograph() -> Array:
    """A 512 × 512 photograph in greys from 0 (black) to 1 (white).

    By Lav Varshney, CC0; shipped with scikit-image.
    """
    from skimage.data import camera

    return camera() / 255


def faces() -> Array:
    """100 faces as rows of 25 × 25 pixels from 0 (black) to 1 (white).

    From Labeled Faces in the Wild, by G. Huang and others; shipped with scikit-image.
    """
    from skimage.data import lfw_subset

    return lfw_subset()[:100].reshape(100, -1)  # the other 100 pictures are backgrounds


def simulated_factors(strengths: Sequence[float], count: int = 200, width: int = 20, seed: int = 0) -> Array:
    """Simulated rows of known rank: one hidden factor per strength, plus noise of variance 1 in every column.

    A factor's strength is its variance. The factors lie along perpendicular directions drawn at random.
    """
    rng = np.random.default_rng(seed)
    directions, _ = np.linalg.qr(rng.normal(size=(width, len(strengths))))
    factors = rng.normal(size=(count, len(strengths))) * np.sqrt(strengths)
    return factors @ directions.T + rng.normal(size=(count, width))
