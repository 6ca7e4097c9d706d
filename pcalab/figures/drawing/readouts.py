"""Numbers as a picture shows them."""

import math

import numpy as np
from numpy.typing import ArrayLike


def signed(number: float, digits: int = 1) -> str:
    """With a true minus sign, and never "−0.0". Negative `digits` round to tens, hundreds and so on."""
    style = f"z.{max(digits, 0)}f" if -2 <= digits <= 6 else "z.2e"
    return format(round(number, digits), style).replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def decimals_for(size: float, figures: int = 5) -> int:
    """How many decimals show a number of this size to so many figures."""
    return figures - 1 - math.floor(math.log10(size))


def adding_up(parts: ArrayLike, digits: int = 1) -> list[str]:
    """Each part and then their total, rounded so that the parts shown add up to the total shown."""
    scaled = np.asarray(parts, dtype=float) * 10.0**digits
    shown = np.floor(scaled)
    shown[np.argsort(shown - scaled)[: round(scaled.sum() - shown.sum())]] += 1  # the largest remainders
    return [signed(float(part) / 10.0**digits, digits) for part in (*shown, shown.sum())]
