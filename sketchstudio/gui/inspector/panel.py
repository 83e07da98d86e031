"""Follows the selection, or with nothing selected in Draw, the drawing."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QTabBar, QWidget

from sketchstudio.collection import Collection
from sketchstudio.gui.commands import Command, selection_command
from sketchstudio.gui.inspector import lenses
from sketchstudio.gui.inspector.annotations import AnnotationEditor
from sketchstudio.gui.inspector.field_values import FieldValues
from sketchstudio.gui.inspector.figure import SketchFigure
from sketchstudio.gui.inspector.lenses import Lens
from sketchstudio.gui.inspector.note_field import NoteField
from sketchstudio.gui.inspector.parts import PartsLens
from sketchstudio.gui.inspector.prediction import PredictionPanel
from sketchstudio.gui.inspector.presence import Presence
from sketchstudio.gui.inspector.viewer import LoadedSketch, SketchViewer
from sketchstudio.gui.plots.export import export_figure
from sketchstudio.gui.widgets.controls import Action, Choice, ElidedLabel, menu_tool, text, tool
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.gui.widgets.layouts import STRETCH, column, row, scrolling
from sketchstudio.gui.widgets.result_pages import Message, ResultPages
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.gui.widgets.view import command_button
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.session.commands import remove_selected, revert_selected, toggle_excluded
from sketchstudio.session.finder import Finder
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.exporting import save_sketch
from sketchstudio.wording import count

LENSES = (
    Lens,
    lenses.OrderLens,
    lenses.DirectionLens,
    PartsLens,
    lenses.ModelViewLens,
    lenses.OcclusionLens,
    lenses.ImportanceLens,
)
_NOTHING = Message(
    "Nothing selected",
    "Click a sketch to annotate it, or double-click to replay it. F9 hides this panel.",
)
_NARROWEST = 270
_AROUND_VIEWER = 56
_LINGER_MS = 50  # how long the last sketch may stay while the next loads, so that nothing flickers
_SAVED_AS = {".gif": "Animated replay", ".svg": "SVG", ".png": "PNG", ".ndjson": "Quick, Draw!"}


class Inspector(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._sketch_job = session.job_slot(self)
        self._parts_job = session.job_slot(self)
        self.setObjectName("inspector")
        self.setMinimumWidth(_NARROWEST)
        self.presence = Presence(self, session)
        self._session = session
        self.sketch_id: int | None = None
        self._when_loaded: list[Action] = []
        self._linger = delayed(self, _LINGER_MS, self._blank)
        self.title, self.about = ElidedLabel(role="heading"), text(role="muted", wrap=True)
        self.title.elide = Qt.TextElideMode.ElideLeft  # the end of a path tells the most
        self.viewer = SketchViewer()
        self.replay = command_button(session, "Replay", "replay", "play")
        self.replay.setToolTip("Double-click a sketch, or press Space or P")
        self.lenses = {kind.title: kind(session) for kind in LENSES}
        self.lens_choice = Choice("How to show the sketch", self.lenses.keys(), self._choose_lens)
        self._lens_is_chosen = False
        """Until it is, a sketch that has parts is shown with them."""
        self.annotations, self.prediction = AnnotationEditor(session), PredictionPanel(session)
        self.fields = FieldValues(session)
        self._tab_pages: list[QWidget] = [self.annotations, self.prediction, self.fields]
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Details, guesses or fields")
        for name in ("Details", "Guesses", "Fields"):
            self.tabs.addTab(name)
        similar = tool("Find similar", "image-search-outline", self.find_similar)
        exports = {
            "The sketch, as GIF, SVG, PNG or ndjson…": self.save,
            "A figure of it as shown…": self.export_figure,
        }
        save = menu_tool("Export the sketch", "export-variant", exports)
        content = column(
            column(self.title, self.about, spacing=2),
            self.viewer,
            row((self.replay, 1), similar, save, spacing=2),
            self.lens_choice,
            *self.lenses.values(),
            self.tabs,
            *self._tab_pages,
            STRETCH,
            margin=12,
            spacing=6,
        )
        self._pages = ResultPages(session, "gesture", scrolling(content))
        self.setLayout(column(self._pages))
        self._pages.say(*_NOTHING)

        for lens in self.lenses.values():
            lens.appearance_changed.connect(self.viewer.show_appearance)
        self.viewer.picked.connect(lambda strokes, extend: self.lens.pick(strokes, extend))
        self.viewer.double_clicked.connect(self.replay.click)
        self.tabs.currentChanged.connect(self._show_tab)
        session.opened.connect(lambda: self._show(None, None))
        session.opened.connect(self._follow)
        session.selection_changed.connect(self._follow)
        session.drawing_changed.connect(session.clear_selection)
        session.view_changed.connect(self._follow)
        session.data_changed.connect(lambda _: self._reload_annotations())
        session.data_changed.connect(lambda change: self._follow() if change.recropped else None)
        session.model_changed.connect(self._apply_lens)

    @property
    def lens(self) -> Lens:
        return self.lenses[self.lens_choice.value]

    def commands(self) -> list[Command]:
        session, editor = self._session, self.annotations
        annotate = partial(selection_command, session)
        remove = partial(remove_selected, session)

        def inspect(name: str, title: str, action: Action, keys: str = "") -> Command:
            run = partial(self._once_loaded, action)
            return Command("inspect", name, title, run, keys, enabled=self._has_sketch)

        return [
            annotate("label", "Label", partial(self._edit, editor.label), "L"),
            annotate("tags", "Tags", partial(self._edit, editor.tags), "T"),
            annotate("note", "Note", partial(self._edit, editor.note), "N"),
            # The keyboard stays where it is, so that letters are still commands.
            annotate("fields", "Fields", partial(self._reveal, self.fields), "F"),
            annotate("edit-fields", "Type in the fields", self._edit_values, "Shift+F"),
            annotate("exclude", "Exclude or include", partial(toggle_excluded, session), "X"),
            annotate("revert", "Revert to the imported label", partial(revert_selected, session)),
            annotate("remove", "Remove from the collection", remove, "Del Backspace"),
            inspect("similar", "Find similar", self.find_similar, "S"),
            inspect("save-sketch", "Save as GIF, SVG or PNG…", self.save),
            inspect("export-shown", "Export as shown…", self.export_figure),
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewer.setFixedHeight(min(self.width() - _AROUND_VIEWER, self.height() // 2))

    def find_similar(self) -> None:
        if loaded := self.viewer.loaded:
            self._session.shared(Finder).browse_like(loaded.entry.sketch, loaded.entry.name)

    def save(self) -> None:
        if self.viewer.loaded is None:
            return
        entry = self.viewer.loaded.entry
        kinds = _SAVED_AS if entry.sketch.has_strokes else {".png": "PNG"}
        if path := ask_save(self, "Save the sketch", entry.label or "sketch", kinds):
            self._session.save_file(path, lambda _: save_sketch(entry, path))

    def export_figure(self) -> None:
        if loaded := self.viewer.loaded:
            name = f"{self.lens.title}: {loaded.entry.label or loaded.entry.name}"
            figure = SketchFigure(name, loaded, self.viewer.appearance)
            export_figure(self, self._session, figure)

    @property
    def _drawing(self) -> Sketch | None:
        return self._session.drawing if self._session.view == "draw" else None

    def _has_sketch(self) -> bool:
        return len(self._session.selection) > 0 or self._drawing is not None

    def _reveal(self, page: QWidget) -> None:
        """At once, though the sketch may still be loading."""
        self.presence.open()
        self._pages.show_result()
        self.tabs.setCurrentIndex(self._tab_pages.index(page))
        page.show()

    def _edit(self, field: TextField | NoteField) -> None:
        self._reveal(self.annotations)
        self.annotations.focus(field)

    def _edit_values(self) -> None:
        self._reveal(self.fields)
        self.fields.take_focus()

    def _once_loaded(self, action: Action) -> None:
        """A key that follows a click at once is meant for the new sketch."""
        if self._sketch_job.is_busy:
            self._when_loaded.append(action)
        else:
            action()

    def _blank(self) -> None:
        if self.sketch_id != self._session.current:
            self.viewer.show_loaded(None)
            self.title.setText("Loading…")
            self.about.clear()
            self.prediction.clear()

    def _follow(self) -> None:
        self._when_loaded = []
        if not self._linger.isActive():
            self._linger.start()
        sketch_id, drawing = self._session.current, self._drawing

        def load(collection: Collection, _: Progress) -> LoadedSketch | None:
            if sketch_id is not None:
                return LoadedSketch.of(collection.entry(sketch_id))
            return LoadedSketch.of(Entry("Your drawing", drawing)) if drawing else None

        self._parts_job.cancel()
        self._sketch_job.run(load, lambda loaded: self._show(loaded, sketch_id))

    def _show(self, loaded: LoadedSketch | None, sketch_id: int | None) -> None:
        self._linger.stop()
        self.sketch_id = sketch_id
        self.viewer.show_loaded(loaded)
        self.prediction.clear()
        self._show_tab()
        self._pages.show_result() if loaded else self._pages.say(*_NOTHING)
        if loaded is None:
            return
        selected, tracing = len(self._session.selection), loaded.tracing
        self.title.setText(
            f"{count(selected, 'sketch')} selected" if selected > 1 else loaded.entry.name
        )
        self.about.setText(f"Showing {loaded.entry.name}" if selected > 1 else loaded.about)
        self.replay.setText("Replay" if tracing else "Enlarge")
        self.lens_choice.offer(
            t for t, lens in self.lenses.items() if tracing or not lens.needs_strokes
        )
        if not self._lens_is_chosen:
            self.lens_choice.show_value((PartsLens if loaded.entry.parts else Lens).title)
        self._apply_lens()
        self.prediction.examine(loaded.entry.sketch, sketch_id)
        self._reload_annotations()  # loading does not wait for edits, so it may have missed one
        waiting, self._when_loaded = self._when_loaded, []
        for action in waiting:
            action()

    def _choose_lens(self) -> None:
        self._lens_is_chosen = True
        self._apply_lens()

    def _apply_lens(self) -> None:
        for lens in self.lenses.values():
            lens.stop()
            lens.setVisible(lens is self.lens)
        if self.viewer.loaded:
            self.lens.examine(self.viewer.loaded, self.sketch_id)

    def _show_tab(self) -> None:
        stored = self.sketch_id is not None
        tab = self.tabs.currentIndex() if stored else None  # Draw shows the drawing's guesses
        self.tabs.setVisible(stored)
        for place, page in enumerate(self._tab_pages):
            page.setVisible(place == tab)

    def _reload_annotations(self) -> None:
        sketch_id = self._session.current

        def update(entry: Entry) -> None:
            loaded = self.viewer.loaded
            if not loaded or self.sketch_id != sketch_id:
                return
            # The colours of its parts are its category's.
            if entry.parts != loaded.entry.parts or (
                entry.parts and entry.label != loaded.entry.label
            ):
                self.viewer.loaded = loaded._replace(entry=entry)
                self._apply_lens()

        if sketch_id is not None:
            self._parts_job.read(lambda collection, _: collection.entry(sketch_id), update)
