"""`pcalab mark`: `scripts` reads what came, `grading` marks each, `register` says whose, `reports` writes."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import count
from pathlib import Path

from pcalab.course.marking.grading import Result, mark_script
from pcalab.course.marking.keys import Key, read_keys
from pcalab.course.marking.register import make_register
from pcalab.course.marking.reports import feedback_page, marks_table, things_to_look_at
from pcalab.course.marking.sandbox import Limits
from pcalab.course.marking.scripts import Script, read_scripts
from pcalab.course.worksheet.roster import file_stems, printable
from pcalab.files import write_whole
from pcalab.language import say

MAX_AT_ONCE = 4  # each may use the whole memory limit


def mark_class(folder: Path, submissions: Path, seconds: float = 10, megabytes: int = 1000) -> None:
    if not (seconds > 0 and megabytes > 0):
        raise ValueError(say("The limits on time and memory must be above 0."))
    keys = read_keys(folder, submissions)
    scripts = read_scripts(submissions)
    print(say("Students' code runs as you: it is limited in time and memory, but can reach your files."))
    rows, strays = make_register(keys, mark_all(scripts, keys, Limits(seconds, megabytes)))

    marks, feedback = folder / "marks.csv", folder / "feedback"
    report = "".join(f"{printable(line)}\n" for line in things_to_look_at(rows, strays))
    files = {marks: marks_table(rows), folder / "report.txt": report.encode()}
    for row, stem in zip(rows, file_stems([row.student.id for row in rows]), strict=True):
        files[feedback / f"feedback_{stem}.html"] = feedback_page(row)
    # The earlier table may hold marks that were changed by hand.
    if marks.exists() and (earlier := marks.read_bytes()) != files[marks]:
        kept = next(
            path for number in count(1) if not (path := folder / f"marks_earlier_{number}.csv").exists()
        )
        files = {kept: earlier} | files
        print(say("The earlier marks are kept in {path}.", path=kept))
    write_whole(files, overwrite=True)

    marked = sum(row.counted is not None for row in rows)
    print(report + say("Students with a mark: {marked} of {count}.", marked=marked, count=len(rows)))
    print(say("Marks:    {marks}\nFeedback: {feedback}", marks=marks, feedback=feedback))


def mark_all(scripts: list[Script], keys: dict[str, Key], limits: Limits) -> list[Result]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_AT_ONCE))
    try:
        jobs = [pool.submit(mark_script, script, keys, limits) for script in scripts]
        for done, job in enumerate(as_completed(jobs), start=1):
            print(f"[{done}/{len(jobs)}] {job.result().script.path}", flush=True)
        return [job.result() for job in jobs]
    finally:
        pool.shutdown(cancel_futures=True)
