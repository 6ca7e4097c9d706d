"""Every exercise of every lesson, found by looking, and named as "01.shadows"."""

from importlib import import_module
from pkgutil import iter_modules

import pcalab.exercises
from pcalab.exercises.checker import Exercise

EXERCISES = {
    f"{module.name[-2:]}.{name}": value
    for module in iter_modules(pcalab.exercises.__path__)
    if module.name.startswith("lesson")
    for name, value in vars(import_module(f"pcalab.exercises.{module.name}")).items()
    if isinstance(value, Exercise)
}


def of_form(form):
    return {name: exercise for name, exercise in EXERCISES.items() if exercise.form == form}
