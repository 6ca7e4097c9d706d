"""The one way in which pcalab writes files: whole, or not at all."""

import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from shutil import copymode


def write_whole(files: Mapping[Path, bytes], *, overwrite: bool = False) -> None:
    """Write each file beside its place, then rename them all: a kill or a full disk spoils none.

    Without `overwrite`, an existing file raises FileExistsError and nothing is written.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            path = path.resolve()  # through a link, not over it
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".pcalab-{secrets.token_hex(6)}.part")
            with drafts[path].open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path in filter(Path.exists, drafts):
            if not overwrite or path.is_dir():
                raise FileExistsError(f"{path} exists already.")
            copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
