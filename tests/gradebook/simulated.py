"""Seeded simulated gradebooks: honest ones, and the same with one fault put in."""

import numpy as np
import pandas as pd


def ordinary(rng, students, subjects):
    """One ability behind every subject, each with its own difficulty and spread, out of 100."""
    loading = rng.uniform(0.65, 0.9, subjects)
    ability = rng.normal(size=(students, 1))
    standard = loading * ability + np.sqrt(1 - loading**2) * rng.normal(size=(students, subjects))
    marks = rng.uniform(50, 78, subjects) + rng.uniform(9, 20, subjects) * standard
    return pd.DataFrame(
        marks.clip(0, 100).round(),
        index=range(1, students + 1),
        columns=[f"subject {letter}" for letter in "ABCDEFGHIJ"[:subjects]],
    )


def a_real_zero(rng, marks):
    marks.loc[marks.sum(axis=1).nsmallest(3).index[rng.integers(3)], "subject A"] = 0


def a_very_weak_student(rng, marks):
    marks.iloc[0] = rng.integers(0, 12, marks.shape[1])


def a_brilliant_student(rng, marks):
    marks.iloc[0] = rng.integers(95, 101, marks.shape[1])


def out_of_100_beside_150(rng, marks):
    marks.iloc[:, ::2] = (marks.iloc[:, ::2] * 1.5).round()


def a_hard_test(rng, marks):
    """A mean of 30, so that the weakest really score nothing."""
    marks["subject A"] = (marks["subject A"] - marks["subject A"].mean() + 30).clip(0).round()


def an_extra_digit(rng, marks):
    marks.iloc[rng.integers(len(marks)), 0] *= 10


def two_extra_digits(rng, marks):
    marks.iloc[rng.choice(len(marks), 2, replace=False), 0] *= 10


def absence_as_999(rng, marks):
    marks.iloc[: len(marks) // 5, 0] = 999


def absence_as_minus_1(rng, marks):
    marks.iloc[: len(marks) // 5, 0] = -1


def out_of_15_beside_150(rng, marks):
    marks *= [0.15] + [1.5] * (marks.shape[1] - 1)


def out_of_20_beside_100(rng, marks):
    marks["subject A"] /= 5


def not_taken_by_half(rng, marks):
    marks.iloc[::2, 0] = 0


def not_taken_by_a_tenth(rng, marks):
    marks.iloc[: max(2, len(marks) // 10), 0] = 0


def not_taken_by_the_weakest_third(rng, marks):
    marks.loc[marks.sum(axis=1).nsmallest(len(marks) // 3).index, "subject A"] = 0


def unrelated_sport(rng, marks):
    marks["sport"] = rng.normal(75, 10, len(marks)).clip(0, 100).round()


def nothing_unusual(rng, marks):
    pass


HONEST = [
    nothing_unusual,
    a_real_zero,
    a_very_weak_student,
    a_brilliant_student,
    out_of_100_beside_150,
    a_hard_test,
]
FAULTY = [
    an_extra_digit,
    two_extra_digits,
    absence_as_999,
    absence_as_minus_1,
    out_of_15_beside_150,
    out_of_20_beside_100,
    not_taken_by_half,
    not_taken_by_a_tenth,
    not_taken_by_the_weakest_third,
]


def gradebooks(change, students, count):
    for seed in range(count):
        rng = np.random.default_rng([students, seed])
        marks = ordinary(rng, students, subjects=2 + seed % 9)
        change(rng, marks)
        yield marks
