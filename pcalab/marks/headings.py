"""What a column's heading says about it."""

import re
import unicodedata
from collections.abc import Hashable

# "maths /150", "maths (out of 150)", "数学(满分150)", "数学(150分)"; not the year in "2025/26".
_FULL_MARKS = re.compile(
    r"(?:(?<![\d/])/|\bout of|\bmax\.?|\bsur|满分)\s*:?\s*(\d{1,4})(?![\d/])|\((\d{1,4})\s*(?:分|marks|points|pts)\)"
)


def full_marks(heading: Hashable) -> float | None:
    found = _FULL_MARKS.search(unicodedata.normalize("NFKC", str(heading)).casefold())
    return float(found[1] or found[2]) or None if found else None
