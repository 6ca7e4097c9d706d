"""Buttons that upload and download. Neither writes anything to the kernel's disk."""

from collections.abc import Callable
from importlib.resources import files

import anywidget
import traitlets

# Jupyter drops the connection, with no word, at a message of 10 MiB. ipywidgets' FileUpload does not check.
MOST_UPLOAD_BYTES = 10_000_000


class Transfer(anywidget.AnyWidget):
    _esm = files(__package__).joinpath("transfer.js").read_text(encoding="utf-8")
    _css = files(__package__).joinpath("panel.css").read_text(encoding="utf-8")
    label = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(0).tag(sync=True)


def upload_button(label: str, receive: Callable[[str, bytes | None], None]) -> Transfer:
    """`receive` gets the file's name and content, which is None if the file is too large to send."""
    button = Transfer(label=label, most_bytes=MOST_UPLOAD_BYTES)
    button.on_msg(lambda _, file, parts: receive(file["name"], b"".join(parts) if file["fits"] else None))
    return button


def download_button(label: str, make: Callable[[], tuple[str, bytes] | None]) -> Transfer:
    """`make` gives a name and content at each click, so that a download is never out of date."""
    button = Transfer(label=label)

    def answer(*_: object) -> None:
        if file := make():
            button.send({"name": file[0]}, [file[1]])

    button.on_msg(answer)
    return button
