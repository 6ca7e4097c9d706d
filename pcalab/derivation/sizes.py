"""The sizes of the examples on which a step is tried."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

from pcalab.derivation.expressions import Size

DRAWS = 200


def choices_of(sizes: Sequence[Size], largest_number: int) -> Iterator[dict[str, int]]:
    """The three declared values, then larger ones, then random ones in case those do not suit the step."""
    for number in range(3):
        yield {size.key: size.values[number] for size in sizes}
    yield _all_different(sizes)
    random = Random(0)
    for _ in range(DRAWS):
        drawn = {s.key: random.randint(min(s.values), max(largest_number, *s.values) + 3) for s in sizes}
        if all(drawn[a.key] < drawn[b.key] for a, b in permutations(sizes, 2) if min(_gaps(a, b)) > 0):
            yield drawn


def _all_different(sizes: Sequence[Size]) -> dict[str, int]:
    """Sizes in their usual order, with none of the coincidences of their declared values."""
    chosen: dict[Size, int] = {}
    for size in sorted(sizes, key=lambda size: (sum(size.values), size.key)):
        value = max([*size.values, *chosen.values()]) + 1
        while any(_gaps(other, size) == {value - below} for other, below in chosen.items()):
            value += 1
        chosen[size] = value
    return {size.key: value for size, value in chosen.items()}


def _gaps(smaller: Size, larger: Size) -> set[int]:
    return {b - a for a, b in zip(smaller.values, larger.values, strict=True)}
