"""Opening the window from a program, such as a notebook's kernel.

The window runs in a process of its own, so it needs no turn in the program's event loop and stays
responsive while a cell computes. The two share a folder, which `gui/link.py` serves.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.collection.conditions import to_record
from sketchstudio.errors import StudioError
from sketchstudio.tasks.task import task

REQUEST, SELECTION, CLOSE, _LOG = "request.json", "selection.npy", "close", "log.txt"


class ShownWindow:
    """A window that `show` opened. It stays open if this program ends."""

    def __init__(self, collection: Collection, where: Filter) -> None:
        self._path = collection.path
        self._temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._folder = folder = Path(self._temporary.name)
        request = {
            "path": str(collection.path),
            "read_only": collection.read_only,
            "where": list(map(to_record, conditions(where))),
        }
        (folder / REQUEST).write_text(json.dumps(request), "utf-8")
        with (folder / _LOG).open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "sketchstudio.gui.link", folder],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
                start_new_session=True,  # interrupting a cell must not close it
            )
        while not (folder / SELECTION).exists():
            if not self.is_open:
                reason = (folder / _LOG).read_text("utf-8", "replace").strip()
                raise StudioError(reason or "the window closed before it had opened the collection")
            time.sleep(0.02)

    @property
    def selected(self) -> Ints:
        """The ids of the sketches that are selected now, or were when the window closed."""
        return np.asarray(np.load(self._folder / SELECTION))

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def wait(self) -> Ints:
        """Wait until the user closes the window, and return `selected`."""
        self._process.wait()
        return self.selected

    def close(self) -> None:
        """Close the window as its own button would, and wait until its edits are saved."""
        (self._folder / CLOSE).touch()
        while self.is_open and (self._folder / CLOSE).exists():  # it goes if the user stays
            time.sleep(0.02)

    def __repr__(self) -> str:
        state = "open" if self.is_open else "closed"
        return f"<Window on {self._path.name}: {state}, {len(self.selected):,} selected>"


@task()
def show(collection: Collection, where: Filter = None) -> ShownWindow:
    """Open the window on a collection, and return as soon as it is up.

    where: the scope that it starts with.

    The result's `selected` has the ids of the sketches that are selected in it, for `Among` or a
    table's `loc`. Edits made on either side reach the other, through the collection's file.
    """
    collection.count(where)  # a bad condition is reported here, not in the window
    return ShownWindow(collection, where)
