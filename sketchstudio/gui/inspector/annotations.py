"""The selection's label, tags, note and exclusion, edited in place."""

import json
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.collection.rows import split_tags
from sketchstudio.gui.widgets.controls import ElidedLabel, TextField, column, form, panel, row, tool
from sketchstudio.session import NO_IDS, Session
from sketchstudio.session.commands import revert_selected, toggle_excluded

_COLUMNS = ("label", "tags", "note", "excluded", "imported_label", "label_source")
_MIXED = "Mixed"


class Stored(NamedTuple):
    """The distinct values that some sketches have."""

    labels: list[str | None]
    tags: list[str]
    notes: list[str]
    excluded: list[int]
    imported: list[str | None]
    sources: list[str]


class AnnotationEditor(QWidget):
    """What is typed is saved on Enter, on leaving the field, and before the selection changes."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._load_job = session.job_slot(self)
        self._session = session
        self._ids = NO_IDS
        self._shared_tags: set[str] = set()
        self._came_from: QWidget | None = None
        self.label, self.tags = TextField("Label"), TextField("Tags")
        self.note = QPlainTextEdit(tabChangesFocus=True)
        self.note.setAccessibleName("Note")
        self.note.setFixedHeight(54)
        self.excluded = QCheckBox("Exclude from training")
        self._origin = ElidedLabel(role="muted")
        self._revert = tool(
            "Revert to the imported label", "backup-restore", lambda: revert_selected(session)
        )
        self._history = panel(row((self._origin, 1), self._revert))
        rows = form({"Label": self.label, "Tags": self.tags, "Note": self.note})
        self.setLayout(column(rows, self.excluded, self._history))

        self._typing = QTimer(self, singleShot=True, interval=1000)
        self._typing.timeout.connect(self.commit)
        self.note.textChanged.connect(self._typing.start)
        for field in (self.label, self.tags):
            field.entered.connect(self._enter)
        for each in (self.label, self.tags, self.note):
            each.installEventFilter(self)
        self.excluded.clicked.connect(lambda: toggle_excluded(session))
        session.selection_changed.connect(self._follow_selection)
        session.data_changed.connect(lambda _: self._load())
        session.closing.connect(self.commit)

    def focus(self, field: TextField | QPlainTextEdit) -> None:
        """Enter or Escape gives the keyboard back to where it was."""
        self._came_from = self.window().focusWidget()
        field.setFocus()
        if isinstance(field, TextField):
            field.selectAll() if field is self.label else field.end(False)

    def commit(self) -> None:
        ids, edit = self._ids, self._session.edit
        self._typing.stop()
        if not len(ids):
            return
        if self.label.isModified():
            label = self.label.text()
            edit(lambda collection: collection.edit.label(ids, label))
        if self.tags.isModified():
            typed, had = set(split_tags([self.tags.text()])), self._shared_tags
            self._shared_tags = typed
            edit(lambda collection: collection.edit.tag(ids, list(typed), list(had - typed)))
        if self.note.document().isModified():
            note = self.note.toPlainText()
            edit(lambda collection: collection.edit.note(ids, note))
        self._mark_clean()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() != Qt.FocusReason.PopupFocusReason:
                self.commit()
        elif isinstance(event, QKeyEvent) and _is_escape(event):
            self.label.setModified(False)
            self.tags.setModified(False)
            self._enter()
            self._load()
            return True
        return False

    def _enter(self) -> None:
        self.commit()
        if self._came_from:
            self._came_from.setFocus()
            self._came_from = None

    def _follow_selection(self) -> None:
        self.commit()
        self._ids = self._session.selection
        self._load()

    def _load(self) -> None:
        ids = self._ids
        if len(ids):
            self._load_job.read(lambda collection, _: _read(collection, ids), self._show)

    def _show(self, stored: Stored) -> None:
        self.label.offer(self._session.overview.categories)
        if not self.label.isModified():
            _fill(self.label, stored.labels[0] or "" if len(stored.labels) == 1 else "")
            self.label.setPlaceholderText(_MIXED if len(stored.labels) > 1 else "Unlabelled")
        if not self.tags.isModified():
            self._shared_tags = set.intersection(*(set(json.loads(each)) for each in stored.tags))
            _fill(self.tags, ", ".join(sorted(self._shared_tags)))
            self.tags.setPlaceholderText(_MIXED if len(stored.tags) > 1 else "With commas between")
        note = stored.notes[0] if len(stored.notes) == 1 else ""
        if not self.note.document().isModified() and note != self.note.toPlainText():
            self.note.setPlainText(note)
        self.note.setPlaceholderText(_MIXED * (len(stored.notes) > 1))
        states = Qt.CheckState
        agreed = states.Checked if stored.excluded[0] else states.Unchecked
        self.excluded.setCheckState(states.PartiallyChecked if len(stored.excluded) > 1 else agreed)
        self._history.setVisible(stored.sources != ["import"])
        self._origin.setText(_origin(stored))

    def _mark_clean(self) -> None:
        self.label.setModified(False)
        self.tags.setModified(False)
        self.note.document().setModified(False)


def _is_escape(event: QKeyEvent) -> bool:
    return event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape


def _read(collection: Collection, ids: Ints) -> Stored:
    return Stored(*(collection.distinct(name, ids) for name in _COLUMNS))


def _fill(field: TextField, content: str) -> None:
    if field.text() != content:
        field.setText(content)
        if field.hasFocus():
            field.selectAll()


def _origin(stored: Stored) -> str:
    who = "Model-labelled" if stored.sources == ["model"] else "Labelled here"
    if len(stored.imported) > 1:
        return "Some labels were changed"
    return f"{who}; was {stored.imported[0]}" if stored.imported[0] else who
