"""How long each lesson's chains take to check: `python -m tests.benchmarks.derivations`."""

import time
from statistics import median

from tests.derivation.lesson_chains import NOTEBOOKS, chains_in


def milliseconds(written):
    chain, start = written.run(), time.process_time()
    assert not chain.objections
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    times = {w.title: min(milliseconds(w) for _ in range(3)) for path in NOTEBOOKS for w in chains_in(path)}
    print(f"{len(times)} chains: median {median(times.values()):.0f} ms, total {sum(times.values()):.0f} ms")
    for title in sorted(times, key=times.get, reverse=True)[:6]:
        print(f"{times[title]:5.0f} ms  {title}")
