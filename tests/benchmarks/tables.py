"""From a file to classes: time and memory at 400 students, and at 10 and 100 times that."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from pcalab import assign_classes, read_table
from tests.gradebook.simulated import ordinary


def gradebook(students):
    marks = ordinary(np.random.default_rng(0), students, subjects=10).astype(int)
    total = marks.sum(axis=1)
    extras = {"total": total, "rank": total.rank(ascending=False, method="min").astype(int)}
    return marks.assign(name=[f"学生{number}" for number in marks.index], **extras).rename_axis("id")


def file_to_classes(path):
    started = time.perf_counter()
    marks = read_table(path).data
    classes = assign_classes(marks, 8)
    assert marks.shape[1] == 10 and classes["class"].notna().all()
    return time.perf_counter() - started


def main():
    print("| file | students × 10 subjects | seconds | ms per 1,000 rows | peak MB | kB per row |")
    print("|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in ("csv", "to_csv"), ("xlsx", "to_excel"):
            for students in 400, 4_000, 40_000:
                path = Path(folder, f"{students}.{suffix}")
                getattr(gradebook(students), write)(path)
                seconds = np.median([file_to_classes(path) for _ in range(3)])
                tracemalloc.start()  # in a run of its own, as tracing is slow
                file_to_classes(path)
                peak = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
                print(
                    f"| {suffix} | {students:,} | {seconds:.2f} | {1e6 * seconds / students:.0f} "
                    f"| {peak / 1e6:.1f} | {peak / 1e3 / students:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
