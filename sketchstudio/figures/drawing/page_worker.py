"""Rendering a page in a worker process, so that the window's thread stays free."""

import io
import pickle
from functools import partial
from typing import Any

from PySide6.QtGui import QColor, QImage, QPolygonF

from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.page import Page, ReadSketches, png_bytes
from sketchstudio.progress import Progress
from sketchstudio.workers import own_process


def render_in_worker(page: Page, suffix: str, read: ReadSketches, progress: Progress) -> bytes:
    """The worker never opens the collection, whose file may have moved: thumbnails are sent."""
    with own_process(progress) as run:
        wanted = run(_call, _pickled(page.thumbnails))
        images = {each: each.image(read) for each in progress.track(wanted)}
        progress.report(None)
        return bytes(run(_call, _pickled(partial(page.render, suffix, images.get))))


class _QtPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, QImage):
            return _image, (png_bytes(value),)
        if isinstance(value, QPolygonF):
            return QPolygonF, (value.toList(),)
        if isinstance(value, QColor):
            for role, colour in vars(COLOURS).items():
                if value is colour:  # by name, so that it changes from the theme's to the paper's
                    return _palette_colour, (role,)
        return NotImplemented


def _pickled(work: object) -> bytes:
    _QtPickler(buffer := io.BytesIO()).dump(work)
    return buffer.getvalue()


def _call(work: bytes) -> Any:
    return pickle.loads(work)()


def _image(png: bytes) -> QImage:
    return QImage.fromData(png)


def _palette_colour(role: str) -> Any:
    return getattr(COLOURS, role)
