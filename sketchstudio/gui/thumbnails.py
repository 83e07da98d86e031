"""Small pictures for whatever is on screen, made off the window's thread."""

import time
from collections import OrderedDict

from PySide6.QtCore import QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import ink_image
from sketchstudio.figures.drawing.tracing import direction_image, parts_image
from sketchstudio.session import Change, Session
from sketchstudio.sketch.ink import INK_SIZE
from sketchstudio.tasks.browsing import thumbnail

_MEMORY = 60_000_000
_BATCH_SECONDS = 0.04
_Key = tuple[int, int, int, bool, bool]  # id, pixels, colour, directions, parts


class Thumbnails(QObject):
    """Painters ask as they paint and repaint on `ready`, so only what is visible is ever made."""

    ready = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot()
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._bytes = 0
        self._has_parts = False
        self._wanted: dict[_Key, None] = {}
        self._stale: set[_Key] = set()
        """Shown until they have been made again, so that nothing flickers."""
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)
        session.opened.connect(self._forget)
        session.data_changed.connect(self._follow_data)

    def _follow_data(self, change: Change) -> None:
        if change.recropped:
            self._forget()
        elif self._has_parts:
            self._job.cancel()
            self._stale = {key for key in self._images if key[-1]}
        else:
            return
        self.ready.emit()

    def _forget(self) -> None:
        self._job.cancel()
        self._bytes = 0
        self._images.clear()
        self._stale.clear()
        self._wanted.clear()

    def paint(
        self,
        painter: QPainter,
        sketch_id: int,
        square: QRectF,
        *,
        directions: bool = False,
        parts: bool = False,
    ) -> None:
        pixels = square.width() * painter.deviceTransform().m11()
        size = min(2 * max(round(pixels / 2), 12), INK_SIZE)
        key = int(sketch_id), size, COLOURS.ink.rgb(), directions, parts
        self._has_parts |= parts
        if key in self._images:
            self._images.move_to_end(key)
            painter.drawImage(square, self._images[key])
        if key not in self._images or key in self._stale:
            self._wanted[key] = None
            self._soon.start()

    def _load(self) -> None:
        if self._job.is_busy:
            return
        keys = [key for key in self._wanted if key not in self._images or key in self._stale]
        self._wanted.clear()

        def store(made: dict[_Key, QImage]) -> None:
            new = made.keys() - self._images.keys()
            self._bytes += sum(made[key].sizeInBytes() for key in new)
            self._images.update(made)
            self._stale -= made.keys()
            while self._bytes > _MEMORY:
                self._bytes -= self._images.popitem(last=False)[1].sizeInBytes()
            self._wanted.clear()  # the repaint asks again for what is still in view
            self.ready.emit()

        self._job.run(lambda collection, _: _make(collection, keys), store)


def _make(collection: Collection, keys: list[_Key]) -> dict[_Key, QImage]:
    images, deadline = {}, time.monotonic() + _BATCH_SECONDS
    lists = collection.part_lists() if any(key[-1] for key in keys) else {}
    for key in keys:
        sketch_id, size, colour, directions, parts = key
        entry = collection.entry(sketch_id) if parts else None
        sketch = entry.sketch if entry else collection.sketches([sketch_id])[0]
        if entry and any(entry.parts):
            images[key] = parts_image(entry, lists.get(entry.label or "", []), size)
        elif directions and sketch.has_strokes:
            images[key] = direction_image(sketch, size, colour)
        else:
            images[key] = ink_image(thumbnail(sketch, size), colour)
        if time.monotonic() > deadline:
            break
    return images
