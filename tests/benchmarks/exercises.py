"""CPU time of a first check, and of the slowest refusal: python -m tests.benchmarks.exercises"""

import time

from tests.exercises.catalogue import EXERCISES


def milliseconds(exercise, answer):
    start = time.process_time()
    exercise.check(answer)
    return 1000 * (time.process_time() - start)


def main():
    print("| exercise | first check, ms | slowest refusal, ms |\n|---|---|---|")
    for name, exercise in EXERCISES.items():
        if exercise.form in ("code", "step"):
            first = milliseconds(exercise, exercise.solution)
            refusal = max(milliseconds(exercise, mistake.answer) for mistake in exercise.mistakes)
            print(f"| {name} | {first:.0f} | {refusal:.0f} |")


if __name__ == "__main__":
    main()
