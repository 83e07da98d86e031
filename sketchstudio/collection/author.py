"""The name that is saved with each edit. Collections get passed on, so there is none until set."""

import os
from contextlib import suppress
from pathlib import Path

from sketchstudio.collection.rows import clean_name
from sketchstudio.locations import data_folder, write_file


def author() -> str | None:
    if "SKETCHSTUDIO_AUTHOR" in os.environ:
        return clean_name(os.fsencode(os.environ["SKETCHSTUDIO_AUTHOR"]).decode(errors="replace"))
    with suppress(OSError):
        return clean_name(_file().read_text("utf-8", "replace"))
    return None


def set_author(name: str | None) -> None:
    write_file(_file(), (name or "").encode())


def _file() -> Path:
    return data_folder() / "author.txt"
