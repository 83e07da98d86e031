"""Small pictures for whatever is on screen."""

import time

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import ink_image
from sketchstudio.figures.drawing.tracing import direction_image, parts_image
from sketchstudio.gui.paint_cache import PaintCache
from sketchstudio.session import Change, Session
from sketchstudio.sketch.ink import INK_SIZE
from sketchstudio.tasks.browsing import thumbnail

_MEMORY = 60_000_000
_BATCH_SECONDS = 0.04
_Key = tuple[int, int, int, bool, bool]  # id, pixels, colour, directions, parts


class Thumbnails(PaintCache[_Key, QImage]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _make, QImage.sizeInBytes, _MEMORY)
        self._has_parts = False
        session.data_changed.connect(self._follow_data)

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
        if (image := self.get(key, editable=parts)) is not None:
            painter.drawImage(square, image)

    def _follow_data(self, change: Change) -> None:
        if change.recropped:
            self.forget()
        if change.recropped or self._has_parts:
            self.invalidate()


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
