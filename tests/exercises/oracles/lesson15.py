import numpy as np
import sympy
from sklearn.preprocessing import normalize

from tests.exercises.oracles.common import alone


def eigenvalues_and_slope():
    (smaller, _, _), (larger, _, (vector,)) = sorted(sympy.Matrix([[2, 3], [3, 10]]).eigenvects())
    return [float(larger), float(smaller), float(vector[1] / vector[0])]


def nearest_on_the_line():
    line = np.array([[1], [2], [2]])
    return line @ np.linalg.lstsq(line, [5, 1, 1])[0]


def greatest_value_and_multiplier():
    x, y, beta = sympy.symbols("x y beta")
    f = 5 * x - 12 * y
    lagrangian = f - beta * (x**2 + y**2 - 1)
    candidates = sympy.solve([lagrangian.diff(unknown) for unknown in (x, y, beta)], dict=True)
    return max([float(f.subs(found)), float(found[beta])] for found in candidates)


CODE = {"broadcast": (normalize, alone)}
NUMBERS = {
    "by_hand": eigenvalues_and_slope,
    "shadow": nearest_on_the_line,
    "on_the_circle": greatest_value_and_multiplier,
}
