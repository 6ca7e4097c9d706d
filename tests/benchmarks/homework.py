"""Writing and marking a class's homework: `python -m tests.benchmarks.homework [STUDENTS]`, 100 by default.

Every tenth script has an endless loop, every tenth imports pandas and draws, and every third has a slip.
"""

import contextlib
import io
import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pandas as pd

from pcalab.course.cli import main
from tests.homework.student import worked

PLOTTING = "import pandas as pd\nimport matplotlib.pyplot as plt\npd.DataFrame(marks).plot()\nplt.show()"


def timed(label, *arguments):
    started, cpu = time.perf_counter(), sum(os.times()[:4])
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(list(map(str, arguments))) == 0
    print(f"{label}: {time.perf_counter() - started:.1f} s, {sum(os.times()[:4]) - cpu:.1f} s of CPU")


def hand_in(sheet, number, folder):
    """Write this student's script, and give the total that it should earn."""
    slips = {"Q": lambda Q: Q * 5 / 4} if number % 3 == 0 else {}
    script, loops = worked(nbformat.read(sheet, 4), **slips), number % 10 == 1
    if loops:
        next(cell for cell in script.cells if cell.id == "answer-3b").source = "while True: pass"
    if number % 10 == 2:
        script.cells.append(nbformat.v4.new_code_cell(PLOTTING))
    nbformat.write(script, folder / sheet.name)
    return 40 - 2 * bool(slips) - 2 * loops


if __name__ == "__main__":
    students = int(sys.argv[1]) if sys.argv[1:] else 100
    with tempfile.TemporaryDirectory() as scratch:
        roster, week, sent = (Path(scratch, name) for name in ("roster.csv", "week", "sent"))
        roster.write_text("\n".join(["id", *(f"s{number:04}" for number in range(students))]))
        timed(
            f"write {students} sheets and keys", "worksheet", "--seed", 1, "--out", week, "--roster", roster
        )
        sent.mkdir()
        earned = [hand_in(sheet, number, sent) for number, sheet in enumerate(sorted(week.glob("sheets/*")))]
        timed(f"mark {students} scripts", "mark", week, sent)
        assert pd.read_csv(week / "marks.csv")["total"].tolist() == earned
