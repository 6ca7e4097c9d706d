"""The program inside a sandbox: it runs a student's cells, and reports their values as plain numbers.

It is never told a right answer. Requests come pickled; replies go as JSON, which cannot carry code.
"""

import json
import os
import pickle
import sys
from queue import SimpleQueue
from threading import Thread
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

MAX_NUMBERS = 10_000
MAX_LETTERS = 300


class NoShell:
    """Stands for IPython, so that a magic or a shell command does nothing and spoils no cell."""

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **options: None


namespace = vars(sys.modules.setdefault("script", ModuleType("script")))
namespace.update(__name__="__main__", get_ipython=NoShell, display=print)
after_cell: dict[int, dict[str, Any]] = {}


def run(cell: int, source: str, names: list[str]) -> dict[str, Any]:
    reply = attempt(lambda: exec(source, namespace))
    for blank in [name for name, value in namespace.items() if value is ...]:
        del namespace[blank]  # so that a cell which needs it fails, and is run again later
    after_cell[cell] = dict(namespace)
    values = {name: namespace[name] for name in names if name in namespace}
    functions = [name for name, value in values.items() if callable(value)]
    return reply | {"values": {name: plain(value) for name, value in values.items()}, "functions": functions}


def call(cell: int, name: str, arguments: tuple) -> dict[str, Any]:
    namespace.update(after_cell.get(cell, {}))  # a later cell may have used the same names for other things
    return attempt(lambda: namespace[name](*arguments))


def attempt(work: Any) -> dict[str, Any]:
    try:
        return {"value": plain(work())}
    except BaseException as error:  # exit() too
        return {
            "error": f"{type(error).__name__}: {error}"[:MAX_LETTERS],
            "too_early": isinstance(error, NameError),
        }


def plain(value: Any) -> Any:
    """Nested lists of numbers; None for a blank; for anything else, its description."""
    if value is ... or value is None:
        return None
    try:
        array = np.asarray(list(value) if isinstance(value, set) else value)
        if array.size <= MAX_NUMBERS:
            array = array.astype(complex)
            return array.real.tolist() if np.abs(array.imag).max(initial=0) < 1e-6 else "<complex>"
    except Exception:
        pass
    return f"<{type(value).__name__}>"


def listen(pipe: BinaryIO, requests: SimpleQueue) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)  # the marker has gone, and an endless loop must not outlive it


def serve() -> None:
    # The pipes move out of the way of print() and input().
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "w")  # noqa: SIM115
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    requests: SimpleQueue = SimpleQueue()
    Thread(target=listen, args=(incoming, requests), daemon=True).start()
    actions: dict[str, Any] = {"run": run, "call": call, "greet": dict}
    while True:
        action, *arguments = requests.get()
        print(json.dumps(actions[action](*arguments)), file=outgoing, flush=True)


if __name__ == "__main__":
    serve()
