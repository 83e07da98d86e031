"""Small pictures and captions for whatever is on screen, made off the window's thread."""

import time
from collections import OrderedDict
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

from sketchstudio.collection import Collection
from sketchstudio.gui.painting import direction_image, ink_image
from sketchstudio.gui.theme import COLOURS
from sketchstudio.session import Session
from sketchstudio.sketch.ink import INK_SIZE
from sketchstudio.tasks.previews import preview

_MEMORY = 60_000_000
_BATCH_SECONDS = 0.04
_Key = tuple[int, int, int, bool]  # id, pixels, colour, directions


class Caption(NamedTuple):
    name: str
    label: str | None
    excluded: bool


class Thumbnails(QObject):
    """Painters ask as they paint and repaint on `ready`, so only what is visible is ever made."""

    ready = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot()
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._bytes = 0
        self._wanted: dict[_Key, None] = {}
        self._captions: dict[int, Caption] = {}
        self._old_captions: dict[int, Caption] = {}
        self._wanted_captions: set[int] = set()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)
        session.opened.connect(self._forget)
        session.data_changed.connect(lambda change: self._forget() if change.recropped else None)
        session.data_changed.connect(lambda _: self._forget_captions())

    def _forget(self) -> None:
        self._job.cancel()
        self._bytes = 0
        for store in (self._images, self._wanted, self._captions, self._old_captions):
            store.clear()
        self._wanted_captions.clear()

    def paint(
        self, painter: QPainter, sketch_id: int, square: QRectF, *, directions: bool = False
    ) -> None:
        pixels = square.width() * painter.deviceTransform().m11()
        size = min(2 * max(round(pixels / 2), 12), INK_SIZE)
        key = int(sketch_id), size, COLOURS.ink.rgb(), directions
        if key in self._images:
            self._images.move_to_end(key)
            painter.drawImage(square, self._images[key])
        else:
            self._wanted[key] = None
            self._soon.start()

    def caption(self, sketch_id: int) -> Caption | None:
        if sketch_id not in self._captions:
            self._wanted_captions.add(sketch_id)
            self._soon.start()
        return self._captions.get(sketch_id) or self._old_captions.get(sketch_id)

    def _forget_captions(self) -> None:
        """The old ones stay on show until the new arrive, so that nothing flickers."""
        self._old_captions, self._captions = self._captions or self._old_captions, {}
        self.ready.emit()

    def _load(self) -> None:
        captions = self._captions
        if self._job.is_busy:
            return
        keys = [key for key in self._wanted if key not in self._images]
        ids = list(self._wanted_captions)
        self._wanted.clear()
        self._wanted_captions.clear()

        def store(made: tuple[dict[_Key, QImage], dict[int, Caption]]) -> None:
            captions.update(made[1])
            self._images.update(made[0])
            self._bytes += sum(image.sizeInBytes() for image in made[0].values())
            while self._bytes > _MEMORY:
                self._bytes -= self._images.popitem(last=False)[1].sizeInBytes()
            self._wanted.clear()  # the repaint asks again for what is still in view
            self.ready.emit()

        self._job.run(lambda collection, _: _make(collection, keys, ids), store)


def _make(
    collection: Collection, keys: list[_Key], ids: list[int]
) -> tuple[dict[_Key, QImage], dict[int, Caption]]:
    columns = (collection.column(name, ids) for name in Caption._fields)
    captions = dict(zip(ids, map(Caption, *columns), strict=False))
    images, deadline = {}, time.monotonic() + _BATCH_SECONDS
    for key in keys:
        sketch_id, size, colour, directions = key
        for sketch in collection.sketches([sketch_id]):
            if directions and sketch.has_strokes:
                images[key] = direction_image(sketch, size, colour)
            else:
                images[key] = ink_image(preview(sketch, size), colour)
        if time.monotonic() > deadline:
            break
    return images, captions
