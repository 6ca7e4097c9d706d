import math

from tests.exercises.oracles.common import (
    alone,
)

CODE = {"means": (lambda X: [math.fsum(column) / len(column) for column in X.T], alone)}
