"""The course's data. Nothing is downloaded."""

import numpy as np
import pandas as pd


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
    return pd.DataFrame(marks[:count], columns=real.columns, index=pd.RangeIndex(1, count + 1, name="student"))
