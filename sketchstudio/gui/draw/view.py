"""Draw, and be guessed at."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QImage

from sketchstudio.arrays import Pixels
from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable, read_bytes, read_sources
from sketchstudio.gui.commands import Command
from sketchstudio.gui.dialogs import ask_file, ask_save
from sketchstudio.gui.draw.canvas import Canvas
from sketchstudio.gui.draw.guesses import GuessPanel
from sketchstudio.gui.draw.similar import SimilarPanel
from sketchstudio.gui.widgets.controls import (
    STRETCH,
    TextField,
    button,
    column,
    row,
    scrolling,
    tool,
)
from sketchstudio.gui.widgets.figure import FIGURE_KINDS, png_bytes
from sketchstudio.gui.widgets.view import MARGIN, View
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.session.jobs import Job
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.converting import save_sketch
from sketchstudio.tasks.previews import cleaned_picture
from sketchstudio.wording import count

_SVG_TYPE = "image/svg+xml"


class _Step(NamedTuple):
    """The canvas to go back to, and whether the collection's history moves with it."""

    sketch: Sketch | None
    in_collection: bool = False


class DrawView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._open_job = session.job_slot(self)
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self.canvas = Canvas()
        self.guesses = GuessPanel(session)
        self.similar_panel = SimilarPanel(session)
        self.label = TextField("Label for this drawing")
        self.add = button("Add to collection", self.add_to_collection, primary=True)
        self.eraser = tool(
            "Erase strokes (E, or the right button)", "eraser", self._switch_tool, checkable=True
        )
        self._undo = tool("Undo", "undo", self.undo)
        self._redo = tool("Redo", "redo", self.redo)
        self._clear = tool("Clear", "delete-outline", self.clear)
        self._save = tool("Save as SVG or PNG", "content-save-outline", self.save)
        opener = tool("Open a file to guess at", "folder-open-outline", self.choose_file)
        tools = row(
            self.eraser, self._undo, self._redo, self._clear, STRETCH, opener, self._save, spacing=2
        )
        side = scrolling(column(self.guesses, self.similar_panel, STRETCH, spacing=12))
        side.setFixedWidth(250)
        drawing = column(tools, (self.canvas, 1), row((self.label, 1), self.add))
        self.setLayout(row((drawing, 1), side, margin=MARGIN, spacing=MARGIN))

        self._pause = QTimer(self, singleShot=True, interval=200)
        self._pause.timeout.connect(self._find_similar)
        self.guesses.guessed.connect(self._pause.start)
        self.guesses.bars.picked.connect(self.label.setText)
        self.canvas.moved.connect(lambda: self.guesses.follow(self.canvas.sketch))
        self.canvas.finished.connect(lambda before: self._record(_Step(before)))
        self.label.entered.connect(self.add_to_collection)
        session.edited.connect(self._record_edit)
        self._enable_tools()

    def commands(self) -> list[Command]:
        on_canvas = partial(Command, "drawing", enabled=lambda: not self.isHidden())
        return [
            Command("drawing", "paste", "Paste into Draw", self.paste, "Ctrl+V", "draw"),
            on_canvas("erase", "Eraser", self.eraser.toggle, "E"),
            on_canvas("clear", "Clear the canvas", self.clear, "C"),
            on_canvas(
                "add-drawing",
                "Add the drawing to the collection",
                self.add_to_collection,
                "Ctrl+Return",
            ),
            on_canvas("save-drawing", "Save the drawing…", self.save, "Ctrl+S"),
        ]

    def reset(self) -> None:
        self._forget_edits()

    def refresh(self) -> None:
        self.label.offer(self.session.overview.categories)
        self._find_similar()

    def hideEvent(self, event: QHideEvent) -> None:
        self._forget_edits()

    def undo(self) -> None:
        """Strokes, and edits to the collection made from this view, in the order they happened."""
        self._travel(self._done, self._undone, self.session.undo)

    def redo(self) -> None:
        self._travel(self._undone, self._done, self.session.redo)

    def clear(self) -> None:
        self._replace(None)

    def choose_file(self) -> None:
        if path := ask_file(self, "Open a sketch"):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        self._load(lambda progress: read_sources([path], progress=progress))

    def paste(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self.take(data)

    def take(self, data: QMimeData) -> None:
        """What was pasted or dropped: a file, SVG text or a picture."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        svg = bytes(data.data(_SVG_TYPE).data()) or data.text().encode() * ("<svg" in data.text())
        if files:
            self.open_file(Path(files[0]))
        elif svg:
            self._load(lambda _: read_bytes(svg, "clipboard.svg"))
        elif data.hasImage():
            image = QImage(data.imageData())
            self._load(lambda _: read_bytes(png_bytes(image), "clipboard.png"))
        else:
            self.session.status_message.emit("The clipboard holds no picture, SVG or file")

    def save(self) -> None:
        sketch, label = self.canvas.sketch, self.label.text().strip()
        kinds = FIGURE_KINDS if sketch and sketch.has_strokes else {".png": "PNG"}
        if sketch and (path := ask_save(self, "Save the drawing", label or "drawing", kinds)):
            self.session.save_file(path, lambda _: save_sketch(Entry(path.name, sketch), path))

    def add_to_collection(self) -> None:
        sketch, label = self.canvas.sketch, self.label.text().strip() or None
        if sketch is None:
            return
        entry = Entry(time.strftime("drawn/%Y-%m-%d %H.%M.%S"), sketch, label, label_source="user")

        def added(_: int) -> None:
            total = self.session.overview.categories.get(label, 0) + 1 if label else 0
            self.session.status_message.emit(
                f"“{label}” now has {count(total, 'sketch')}" if label else "Added, unlabelled"
            )
            if self.canvas.sketch is sketch:  # ready for the next example; undo brings it back
                self._show(None)

        self.session.edit(lambda collection: collection.edit.add(entry), added)

    def _load(self, read: Callable[[Progress], Iterator[Entry | Unreadable]]) -> None:
        def first(progress: Progress) -> tuple[Sketch, Pixels | None]:
            item = next(read(progress))
            if isinstance(item, Unreadable):
                raise StudioError(str(item))
            return item.sketch, cleaned_picture(item.sketch)

        job = Job(None, lambda loaded: self._replace(self.canvas.placed(*loaded)))
        self._open_job.compute(first, job)

    def _replace(self, sketch: Sketch | None) -> None:
        if (before := self.canvas.sketch) is not sketch:
            self.canvas.show_sketch(sketch)
            self._record(_Step(before))

    def _record(self, step: _Step) -> None:
        self._done.append(step)
        self._undone.clear()
        self._publish()

    def _record_edit(self) -> None:
        if self.isVisible():
            self._done.append(_Step(self.canvas.sketch, in_collection=True))
            self._undone.clear()
            self._enable_tools()

    def _forget_edits(self) -> None:
        """Other views move the collection's history, so these steps would no longer match it."""
        for steps in (self._done, self._undone):
            steps[:] = [step for step in steps if not step.in_collection]
        self._enable_tools()

    def _travel(
        self, source: list[_Step], other: list[_Step], move_history: Callable[[], None]
    ) -> None:
        if source:
            step = source.pop()
            other.append(step._replace(sketch=self.canvas.sketch))
            if step.in_collection:
                move_history()
            self._show(step.sketch)

    def _show(self, sketch: Sketch | None) -> None:
        self.canvas.show_sketch(sketch)
        self._publish()

    def _publish(self) -> None:
        self._enable_tools()
        self.session.set_drawing(self.canvas.sketch)

    def _enable_tools(self) -> None:
        for each in (self._clear, self._save, self.add):
            each.setEnabled(self.canvas.sketch is not None)
        self._undo.setEnabled(bool(self._done))
        self._redo.setEnabled(bool(self._undone))

    def _switch_tool(self) -> None:
        self.canvas.erasing = self.eraser.isChecked()
        shapes = Qt.CursorShape
        self.canvas.setCursor(
            shapes.PointingHandCursor if self.canvas.erasing else shapes.CrossCursor
        )

    def _find_similar(self) -> None:
        guesses = self.guesses.bars.guesses
        self.similar_panel.follow(self.canvas.sketch, guesses[0].label if guesses else None)
