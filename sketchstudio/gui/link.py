"""The window's side of `remote.show`, run as a script with the folder that the two share."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.collection.conditions import from_record
from sketchstudio.gui.system import why_no_window
from sketchstudio.remote import CLOSE, REQUEST, SELECTION
from sketchstudio.session import NO_IDS

if TYPE_CHECKING:
    from sketchstudio.gui.window import Window

_INTERVAL = 100  # milliseconds


class Link:
    """Reports the selection, which also tells that the window is up, and closes it on request."""

    def __init__(self, collection: Collection, folder: Path, window: "Window") -> None:
        self._folder, self._window, self._identity = folder, window, collection.identity
        self._reported: Ints | None = None
        window.session.closing.connect(self._report)

    def attend(self) -> None:
        if self._window.isHidden():  # hiding ends the selection, but the program still wants it
            return
        self._report()
        if (self._folder / CLOSE).exists() and not self._window.close():
            (self._folder / CLOSE).unlink(missing_ok=True)

    def _report(self) -> None:
        session = self._window.session
        if session.collection is None:
            return
        # Another collection's ids would name the wrong sketches.
        ids = session.selection if session.collection.identity == self._identity else NO_IDS
        if ids is not self._reported:
            with suppress(OSError):  # the folder ends with the program
                np.save(staged := self._folder / f"new-{SELECTION}", ids)
                staged.replace(self._folder / SELECTION)
                self._reported = ids


def serve(folder: Path) -> int:
    from sketchstudio.gui.starting import run  # only now is Qt known to load
    from sketchstudio.gui.widgets.timing import repeated

    request = json.loads((folder / REQUEST).read_text("utf-8"))
    collection = Collection(request["path"], read_only=request["read_only"])

    def start(window: "Window") -> None:
        window.opener.browse(collection, list(map(from_record, request["where"])))
        link = Link(collection, folder, window)
        repeated(window, _INTERVAL, lambda: link.attend())  # a bound method would not keep it

    return run(start)


if __name__ == "__main__":
    sys.exit(why_no_window() or serve(Path(sys.argv[1])))
