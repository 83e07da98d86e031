"""One sketch at a time, labelled from the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.gui.inspector.viewer import LoadedSketch, SketchViewer
from sketchstudio.gui.widgets.bars import GuessBars
from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    panel,
    row,
    set_optional_text,
    text,
)
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.commands import label_sketches
from sketchstudio.wording import some_of

_KEYS = """1 to 5 accept a suggestion.
Or type a label: Enter takes the highlighted line.
→ skips and ← goes back."""


class Queue(QWidget):
    """What a key accepts is what is on screen: suggestions never change under the user's hand."""

    def __init__(self, session: Session, backlog: LiveBacklog) -> None:
        super().__init__()
        self._sketch_job = session.job_slot(self)
        self._session, self._backlog = session, backlog
        self.current: int | None = None
        self.visited: list[int] = []
        self.is_revisiting = False
        self.new_categories: list[str] = []
        """Among the suggestions on show."""
        self.viewer, self.bars = SketchViewer(), GuessBars(numbered=True, height=34)
        self.viewer.setMinimumSize(240, 240)
        self._status = ElidedLabel(role="heading")
        self._new = text(role="muted", wrap=True)
        self.field = CategoryField("Another label", lambda: session.overview.categories)
        self.field.installEventFilter(self)
        self.field.entered.connect(
            lambda: self.label(self.field.label, "user", new=self.field.makes_category)
        )
        self.bars.picked.connect(self._accept)
        self._back = button("Back", self.back, "arrow-left")
        buttons = row(self._back, STRETCH, button("Skip", self.skip, "arrow-right"))
        side = panel(
            column(
                self._status,
                self.bars,
                self._new,
                self.field,
                buttons,
                text(_KEYS, "muted", wrap=True),
                STRETCH,
            )
        )
        side.setFixedWidth(260)
        self.setLayout(row((self.viewer, 1), side, spacing=14))
        self.setFocusProxy(self.field)
        session.opened.connect(self._reset)
        backlog.withdrawn.connect(self._show_suggestions)

    def update_from_backlog(self) -> None:
        revisiting = self.is_revisiting and self.current is not None
        open_ids = set(self._backlog.next_up)
        if undone := [sketch_id for sketch_id in self.visited if sketch_id in open_ids]:
            self.visited = [sketch_id for sketch_id in self.visited if sketch_id not in open_ids]
            self._go_to(undone[0])
        elif not revisiting and self.current not in open_ids:
            self._advance()
        elif not self.bars.guesses:
            self._show_suggestions()

    def label(self, label: str | None, source: str, *, new: bool) -> None:
        sketch_id = self.current
        if sketch_id is not None and label and self.viewer.loaded:
            label_sketches(
                self._session,
                [sketch_id],
                label,
                source=source,
                new=new,
                seen=None if self.is_revisiting else [None],
                on_error=lambda: self._go_to(sketch_id),
            )
            self._backlog.drop([sketch_id])
            self._leave()

    def skip(self) -> None:
        if self.current is not None:
            if self.current in self._backlog.waiting:
                self._backlog.skipped[self.current] = None
            self._leave()

    def back(self) -> None:
        if self.visited:
            sketch_id = self.visited.pop()
            self._backlog.skipped.pop(sketch_id, None)
            self._go_to(sketch_id, revisiting=sketch_id not in self._backlog.waiting)
            self._backlog.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.field.setFocus()
        if self.current is not None:
            self._session.select([self.current], source=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While nothing is typed, digits and arrows are commands, and undo is the collection's."""
        if not isinstance(event, QKeyEvent) or self.field.text():
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
        if event.type() != QEvent.Type.KeyPress:
            return False
        if event.text() and event.text() in "12345":
            for guess in self.bars.guesses[int(event.text()) - 1 :][:1]:
                self._accept(guess.label)
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.back() if event.key() == Qt.Key.Key_Left else self.skip()
        else:
            return False
        return True

    def _accept(self, label: str) -> None:
        self.label(label, "model", new=label in self.new_categories)

    def _reset(self) -> None:
        self.visited = []
        self._go_to(None)

    def _leave(self) -> None:
        if self.current is not None:
            self.visited.append(self.current)
        self._advance()
        self._backlog.changed.emit()

    def _advance(self) -> None:
        self._go_to(next(iter(self._backlog.next_up), None))

    def _go_to(self, sketch_id: int | None, *, revisiting: bool = False) -> None:
        self.current, self.is_revisiting = sketch_id, revisiting
        self._back.setEnabled(bool(self.visited))
        self._status.setText("Already labelled: choose again" if revisiting else "What is this?")
        self.field.reset()
        self.viewer.show_loaded(None)
        self._show_suggestions()
        self._sketch_job.cancel()
        if sketch_id is not None:
            self._sketch_job.run(
                lambda c, _: LoadedSketch.of(c.entry(sketch_id)), self.viewer.show_loaded
            )
            if self.isVisible():
                self._session.select([sketch_id], source=self)

    def _show_suggestions(self) -> None:
        hint = "Working out suggestions…" if self._backlog.is_learning else "No suggestions"
        self.bars.show_guesses(self._backlog.guesses.get(self.current or 0, []), hint)
        known = self._session.overview.categories
        new = [guess.label for guess in self.bars.guesses if guess.label not in known]
        self.new_categories = new
        set_optional_text(self._new, f"Not yet categories: {some_of(new, 5)}" if new else "")
