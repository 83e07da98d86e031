"""Follows the selection, or with nothing selected, the drawing."""

from PySide6.QtWidgets import QFrame, QStackedLayout, QTabBar

from sketchstudio.collection import Collection
from sketchstudio.gui.dialogs import ask_save
from sketchstudio.gui.inspector.fields import Fields
from sketchstudio.gui.inspector.lenses import LENSES, Lens
from sketchstudio.gui.inspector.opinion import Opinion
from sketchstudio.gui.inspector.player import Player
from sketchstudio.gui.inspector.stage import Stage, Subject
from sketchstudio.gui.widgets.controls import (
    STRETCH,
    Choice,
    Line,
    column,
    row,
    scrolling,
    text,
    tool,
)
from sketchstudio.gui.widgets.view import EmptyState
from sketchstudio.gui.workspace import Workspace
from sketchstudio.progress import Progress
from sketchstudio.sketch import Entry
from sketchstudio.tasks.converting import save_sketch
from sketchstudio.wording import count, duration

_WIDTH = 292
_SAVED_AS = {".gif": "Animated replay", ".svg": "SVG", ".png": "PNG", ".ndjson": "Quick, Draw!"}


class Inspector(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self.setFixedWidth(_WIDTH)
        self._workspace = workspace
        self.sketch_id: int | None = None
        self._play_when_loaded = False
        self.title, self.about = Line(role="heading"), text(role="muted", wrap=True)
        self.stage, self.player = Stage(), Player()
        self.stage.setFixedHeight(_WIDTH - 56)
        self.lenses = {kind.title: kind(workspace) for kind in LENSES}
        self.lens_choice = Choice("How to show the sketch", self.lenses.keys(), self._apply_lens)
        self.fields, self.opinion = Fields(workspace), Opinion(workspace)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Details or guesses")
        for name in ("Details", "Guesses"):
            self.tabs.addTab(name)
        similar = tool("Find similar", "image-search-outline", self.find_similar)
        save = tool("Save as GIF, SVG, PNG or ndjson", "export-variant", self.save)
        content = column(
            column(self.title, self.about, spacing=2),
            self.stage,
            self.player,
            row((self.lens_choice, 1), similar, save, spacing=2),
            *self.lenses.values(),
            self.tabs,
            self.fields,
            self.opinion,
            STRETCH,
            margin=12,
            spacing=6,
        )
        self._pages = QStackedLayout(self)
        hint = "Select a sketch, or draw one, to replay it and see what a model makes of it."
        self._pages.addWidget(EmptyState("gesture", "Nothing selected", hint))
        self._pages.addWidget(scrolling(content))

        for lens in self.lenses.values():
            lens.looked.connect(self.stage.show_look)
        self.stage.picked.connect(lambda strokes, extend: self.lens.pick(strokes, extend))
        self.player.moved.connect(self.stage.show_moment)
        self.player.moved.connect(self.opinion.timeline.show_moment)
        self.tabs.currentChanged.connect(self._show_tab)
        workspace.opened.connect(lambda: self._show(None, None))
        workspace.opened.connect(self._follow)
        workspace.selected.connect(self._follow)
        workspace.drawn.connect(lambda: workspace.select([]))
        workspace.changed.connect(self._reload_annotations)
        workspace.model_changed.connect(self._apply_lens)

    @property
    def lens(self) -> Lens:
        return self.lenses[self.lens_choice.value]

    def replay(self) -> None:
        self._play_when_loaded = self._workspace.jobs.is_busy("inspect")
        if not self._play_when_loaded and self.player.isVisible():
            self.player.toggle()

    def pick_stroke(self) -> None:
        """The keyboard's click: on the last stroke that the replay has reached."""
        if self.stage.subject and (tracing := self.stage.subject.tracing):
            if not self.stage.look.pickable:
                self.lens_choice.setCurrentText("Parts")
            if self.stage.look.pickable:
                self.lens.pick([len(tracing.lines_at(self.player.moment)) - 1], extend=True)

    def edit_field(self, name: str) -> None:
        self._pages.setCurrentIndex(1)
        self.tabs.setCurrentIndex(0)
        self.fields.show()
        self.fields.focus(getattr(self.fields, name))

    def find_similar(self) -> None:
        if subject := self.stage.subject:
            self._workspace.finder.browse_like(subject.entry.sketch, subject.entry.name)

    def save(self) -> None:
        if self.stage.subject is None:
            return
        entry = self.stage.subject.entry
        kinds = _SAVED_AS if entry.sketch.has_strokes else {".png": "PNG"}
        if path := ask_save(self, "Save the sketch", entry.label or "sketch", kinds):
            self._workspace.save_file(path, lambda _: save_sketch(entry, path))

    def _follow(self) -> None:
        sketch_id, drawing = self._workspace.current, self._workspace.drawing

        def load(collection: Collection, _: Progress) -> Subject | None:
            if sketch_id is not None:
                return Subject.of(collection.entry(sketch_id))
            return Subject.of(Entry("Your drawing", drawing)) if drawing else None

        self._workspace.jobs.cancel("annotations")
        self._workspace.ask("inspect", load, lambda subject: self._show(subject, sketch_id))

    def _show(self, subject: Subject | None, sketch_id: int | None) -> None:
        self.sketch_id = sketch_id
        self.stage.show_subject(subject)
        self._pages.setCurrentIndex(int(subject is not None))
        if subject is None:
            return
        selected, tracing = len(self._workspace.selection), subject.tracing
        self.title.setText(
            f"{count(selected, 'sketch')} selected" if selected > 1 else subject.entry.name
        )
        self.about.setText(f"Showing {subject.entry.name}" if selected > 1 else _about(subject))
        self.player.setVisible(tracing is not None)
        self.player.load(tracing.timeline.stroke_ends if tracing else [0])
        self.lens_choice.offer(
            t for t, lens in self.lenses.items() if tracing or not lens.needs_strokes
        )
        if subject.entry.parts and type(self.lens) is Lens:
            self.lens_choice.show_value("Parts")
        self._apply_lens()
        self.opinion.examine(subject.entry.sketch, sketch_id)
        self._show_tab()
        if self._play_when_loaded:
            self.replay()

    def _apply_lens(self) -> None:
        for lens in self.lenses.values():
            lens.setVisible(lens is self.lens)
        if self.stage.subject:
            self.lens.examine(self.stage.subject, self.sketch_id)

    def _show_tab(self) -> None:
        stored = self.sketch_id is not None
        details = stored and self.tabs.currentIndex() == 0
        self.tabs.setVisible(stored)
        self.fields.setVisible(details)
        self.opinion.setVisible(not details)
        self.opinion.bars.setVisible(stored)  # Draw already shows the drawing's

    def _reload_annotations(self) -> None:
        sketch_id = self._workspace.current

        def update(entry: Entry) -> None:
            subject = self.stage.subject
            if subject and self.sketch_id == sketch_id and entry.parts != subject.entry.parts:
                self.stage.subject = subject._replace(entry=entry)
                self._apply_lens()

        if sketch_id is not None:
            self._workspace.ask(
                "annotations", lambda collection, _: collection.entry(sketch_id), update
            )


def _about(subject: Subject) -> str:
    meta, facts = subject.entry.meta, ["A picture: it has no stroke order to replay"]
    if subject.tracing:
        timeline = subject.tracing.timeline
        pace = f"{duration(timeline.duration / 1000)} as drawn"
        facts = [
            count(len(subject.tracing.lines), "stroke"),
            pace if timeline.is_real else "no timing, so constant speed",
        ]
    facts += [str(meta["countrycode"])] if meta.get("countrycode") else []
    facts += [str(meta["timestamp"])[:10]] if meta.get("timestamp") else []
    facts += ["not recognised by the game"] * (meta.get("recognized") is False)
    return " · ".join(facts + ["synthetic"] * bool(meta.get("synthetic")))
