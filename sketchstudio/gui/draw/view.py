"""Draw, and be guessed at."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QImage

from sketchstudio.arrays import Pixels
from sketchstudio.collection import Collection, Where
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.page import png_bytes
from sketchstudio.gui.commands import Command
from sketchstudio.gui.draw.canvas import DrawingPad
from sketchstudio.gui.draw.categories import DrawingPrompt
from sketchstudio.gui.draw.guesses import GuessPanel
from sketchstudio.gui.draw.similar import SimilarPanel
from sketchstudio.gui.widgets.category_field import CategoryField, as_label
from sketchstudio.gui.widgets.controls import button, tool
from sketchstudio.gui.widgets.file_dialogs import ask_file, ask_save
from sketchstudio.gui.widgets.layouts import column, panel, row, scrolling
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.gui.widgets.view import MARGIN, View, command_button
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.session.history import Edit
from sketchstudio.session.jobs import Job
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.rendering import render
from sketchstudio.tasks.exporting import save_sketch
from sketchstudio.tasks.importing import sketch_from_bytes, sketch_from_file
from sketchstudio.tasks.workspace import keep_drawing, kept_drawing
from sketchstudio.wording import count

_SVG_TYPE = "image/svg+xml"
_PICTURE_SIZE = 900


class _Step(NamedTuple):
    """The canvas to go back to, and the edit of the collection that goes with it."""

    sketch: Sketch | None
    edit: Edit | None = None


class DrawView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._open_job = session.job_slot(self)
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self.canvas = DrawingPad()
        self.guesses = GuessPanel(session)
        self.prompt = DrawingPrompt()
        self.similar_panel = SimilarPanel(session)
        self.label = CategoryField("Label for this drawing", lambda: session.overview.categories)
        self.add = button("Add to collection", self.add_to_collection, primary=True)
        self.label.button = self.add
        self.eraser = tool(
            "Erase strokes (E, or the right button)", "eraser", self._switch_tool, checkable=True
        )
        self._undo = tool("Undo", "undo", self.undo)
        self._redo = tool("Redo", "redo", self.redo)
        self._clear = tool("Clear", "delete-outline", self.clear)
        self._save = tool("Save as SVG or PNG", "content-save-outline", self.save)
        self._replay = command_button(session, "Replay", "replay", "play")
        self._replay.setToolTip("Replay it, and see when it became recognisable (P)")
        opener = tool("Open a file to guess at", "folder-open-outline", self.choose_file)
        editing = (self.eraser, self._undo, self._redo, self._clear)
        files = row(opener, self._save, spacing=2)
        tools = row(row(*editing, spacing=2), (self.prompt, 1), self._replay, files)
        side = scrolling(column(self.guesses, (self.similar_panel, 1), spacing=12))
        side.setMinimumWidth(240)
        drawing = panel(column(tools, (self.canvas, 1), row((self.label, 1), self.add)))
        self.setLayout(row(with_side("guesses", drawing, side, side, 300), margin=MARGIN))

        self._pause = delayed(self, 200, self._find_similar)
        self.guesses.guessed.connect(self._pause.start)
        self.guesses.guessed.connect(self._check_prompt)
        self.guesses.categories_changed.connect(self.prompt.offer)
        self.guesses.bars.picked.connect(self.label.setText)
        self.canvas.moved.connect(lambda: self.guesses.follow(self.canvas.sketch))
        self.canvas.finished.connect(lambda before: self._record(_Step(before)))
        self.label.entered.connect(self.add_to_collection)
        self.label.changed.connect(self._enable_tools)
        self.add.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # once disabled, it would pass focus on
        self.add.setAccessibleName(self.add.text())
        session.edit_started.connect(self._record_edit)
        self._keep_soon = delayed(self, 400, self._keep)
        self._kept: Sketch | None = None
        session.closing.connect(self._keep)
        self._enable_tools()
        self._open_job.compute(lambda _: _with_picture(kept_drawing()), self._resume)

    @property
    def undo_title(self) -> str | None:
        return _title(self._done)

    @property
    def redo_title(self) -> str | None:
        return _title(self._undone)

    @property
    def can_undo_and_redo(self) -> tuple[bool, bool]:
        return bool(self._done), bool(self._undone)

    def commands(self) -> list[Command]:
        on_canvas = partial(Command, "drawing", enabled=lambda: not self.isHidden())
        add = "Add the drawing to the collection"
        return [
            Command("drawing", "paste", "Paste into Draw", self.paste, "Ctrl+V", "draw"),
            on_canvas("erase", "Eraser", self.eraser.toggle, "E"),
            on_canvas("clear", "Clear the canvas", self.clear, "C"),
            on_canvas("add-drawing", add, self.add_to_collection, "Ctrl+Return"),
            on_canvas("save-drawing", "Save the drawing…", self.save, "Ctrl+S"),
        ]

    def reset(self) -> None:
        self._forget_edits()

    def refresh(self) -> None:
        self._enable_tools()
        self.guesses.follow_collection()
        self._find_similar()

    def hideEvent(self, event: QHideEvent) -> None:
        self._forget_edits()

    def undo(self) -> None:
        """Strokes, and edits made from this view, but none from before the current drawing."""
        self._travel(self._done, self._undone, self.session.undo)

    def redo(self) -> None:
        self._travel(self._undone, self._done, self.session.redo)

    def continue_from(self, canvas: DrawingPad, steps: list[Sketch | None]) -> None:
        """Take over what was drawn while the window loaded, and the `steps` that undo it."""
        if steps:
            if self.canvas.sketch:  # the last run's drawing, which undo still reaches
                self._done.append(_Step(self.canvas.sketch))
            self._done += map(_Step, steps)
            self.canvas.last_lift = canvas.last_lift
            self._show(canvas.sketch)

    def clear(self) -> None:
        self._replace(None)

    def choose_file(self) -> None:
        if path := ask_file(self, "Open a sketch"):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        self._load(partial(sketch_from_file, path))

    def paste(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self.take(data)

    def take(self, data: QMimeData) -> None:
        """What was pasted or dropped: a file, SVG text or a picture."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        svg = bytes(data.data(_SVG_TYPE).data()) or (
            data.text().encode() if "<svg" in data.text() else b""
        )
        if files:
            self.open_file(Path(files[0]))
        elif svg:
            self._load(lambda _: sketch_from_bytes(svg, "clipboard.svg"))
        elif data.hasImage():
            image = QImage(data.imageData())
            self._load(lambda _: sketch_from_bytes(png_bytes(image), "clipboard.png"))
        else:
            self.session.status_message.emit("The clipboard holds no picture, SVG or file")

    def save(self) -> None:
        sketch, label = self.canvas.sketch, self.label.text().strip()
        kinds = {".svg": "SVG", ".png": "PNG"} if sketch and sketch.has_strokes else {".png": "PNG"}
        if sketch and (path := ask_save(self, "Save the drawing", label or "drawing", kinds)):
            self.session.save_file(path, lambda _: save_sketch(Entry(path.name, sketch), path))

    def add_to_collection(self) -> None:
        sketch, label = self.canvas.sketch, self.label.label
        if sketch is None:
            return
        self.label.settle()
        entry = Entry(time.strftime("drawn/%Y-%m-%d %H.%M.%S"), sketch, label, label_source="user")

        def add(collection: Collection) -> str:
            collection.edit.add(entry)
            if label is None:
                return "Added, unlabelled"
            total = collection.count(Where("label", "=", label))
            return f"“{label}” now has {count(total, 'sketch')}"

        self.session.edit(add, self.session.status_message.emit, lambda: self._replace(sketch))
        self._show(None)  # ready for the next example; undo brings it back

    def _resume(self, kept: tuple[Sketch, Pixels | None] | None) -> None:
        if kept:
            sketch, picture = kept
            self._kept = sketch if picture is None else self.canvas.placed(sketch, picture)
            if self.canvas.sketch is None:
                self._show(self._kept)
            else:
                self._done.insert(0, _Step(self._kept))

    def _keep(self) -> None:
        """For the next run."""
        sketch, at_risk = self.canvas.sketch, self.session.at_risk

        def failed(error: StudioError) -> None:
            self._kept = None
            at_risk[self] = f"The drawing could not be kept: {error}"

        self._keep_soon.stop()
        if sketch is not self._kept:
            self._kept = sketch
            self.session.jobs.edit(lambda _: keep_drawing(sketch), Job(None, None, failed))
        at_risk.pop(self, None)

    def _load(self, read: Callable[[Progress], Sketch]) -> None:
        self._open_job.compute(
            lambda progress: _with_picture(read(progress)),
            lambda loaded: self._replace(self.canvas.placed(*loaded)) if loaded else None,
        )

    def _replace(self, sketch: Sketch | None) -> None:
        if (before := self.canvas.sketch) is not sketch:
            self.canvas.show_sketch(sketch)
            self._record(_Step(before))

    def _record(self, step: _Step) -> None:
        if step.sketch is None and self._done and self._done[-1].edit:
            self._done.clear()  # a new drawing: undo must not go on to those already added
        self._done.append(step)
        self._undone.clear()
        self._publish()

    def _record_edit(self, edit: Edit) -> None:
        if self.isVisible():
            self._done.append(_Step(self.canvas.sketch, edit))
            self._undone.clear()
            self._enable_tools()

    def _forget_edits(self) -> None:
        """Other views move the collection's history, so these steps would no longer match it."""
        for steps in (self._done, self._undone):
            steps[:] = [step for step in steps if not step.edit]
        self._enable_tools()

    def _travel(
        self, source: list[_Step], other: list[_Step], move_history: Callable[[Edit], None]
    ) -> None:
        while source and (edit := source[-1].edit) and edit.added_no_step:
            source.pop()
        if source:
            step = source.pop()
            other.append(step._replace(sketch=self.canvas.sketch))
            if step.edit:
                move_history(step.edit)
            self._show(step.sketch)

    def _show(self, sketch: Sketch | None) -> None:
        self.canvas.show_sketch(sketch)
        self._publish()

    def _publish(self) -> None:
        self._enable_tools()
        self._keep_soon.start()
        self.session.set_drawing(self.canvas.sketch)

    def _enable_tools(self) -> None:
        for each in (self._clear, self._replay, self._save, self.add):
            each.setEnabled(self.canvas.sketch is not None)
        name = (
            as_label(self.label.label, self.label.is_new) if self.label.label else "to collection"
        )
        self.add.setText(f"Add {name}")
        self._undo.setEnabled(bool(self._done))
        self._redo.setEnabled(bool(self._undone))

    def _switch_tool(self) -> None:
        self.canvas.erasing = erasing = self.eraser.isChecked()
        shapes = Qt.CursorShape
        self.canvas.setCursor(shapes.PointingHandCursor if erasing else shapes.CrossCursor)

    def _check_prompt(self) -> None:
        found = self.guesses.recognition
        self.prompt.show_recognised(found.guesses[0].label if found and found.is_sure else None)

    def _find_similar(self) -> None:
        self.similar_panel.follow(self.canvas.sketch, self.guesses.recognition)


def _with_picture(sketch: Sketch | None) -> tuple[Sketch, Pixels | None] | None:
    if sketch is None:
        return None
    return (sketch, render(sketch, _PICTURE_SIZE) if sketch.picture else None)


def _title(steps: list[_Step]) -> str | None:
    edit = steps[-1].edit if steps else None
    return edit.step.title if edit and edit.step else None
