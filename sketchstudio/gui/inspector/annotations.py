"""The selection's label, tags, note and exclusion, edited in place."""

from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Among, Collection, split_tags
from sketchstudio.gui.inspector.note_field import NoteField
from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import ElidedLabel, form, tool
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.text_field import TextField, is_escape, is_leaving, is_typed_in
from sketchstudio.session import NO_IDS, Session
from sketchstudio.session.commands import label_sketches, revert_selected

_MIXED = "Mixed"
_MANY = 10_000  # past this, listing the ids costs more than reading their rows


class Stored(NamedTuple):
    """The distinct values that some sketches have: two are enough to know that they differ."""

    labels: list[str | None]
    excluded: list[bool]
    imported: list[str | None]
    sources: list[str | None]
    relabelled: list[bool]
    notes: list[str]
    shared_tags: set[str]
    tags_differ: bool


class AnnotationEditor(QWidget):
    """What is typed is saved on Enter or on leaving, for the sketches that were selected then.

    The fields are emptied when the selection changes, so they never hold another sketch's values.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._load_job = session, session.job_slot(self)
        self._ids = NO_IDS
        self.is_interrupted = False
        """The selection changed in mid-word, so the rest of the word must go nowhere."""
        self._shown_labels: list[str | None] | None = None
        self._shown_tags: set[str] = set()
        self._came_from: QWidget | None = None
        self.label = CategoryField("Label", lambda: session.overview.categories)
        self.tags, self.note = TextField("Tags"), NoteField(session)
        self.excluded = QCheckBox("Exclude")
        self.excluded.setToolTip("Leave out of training and analyses (X)")
        self._origin = ElidedLabel(role="muted")
        revert = tool(
            "Revert to the imported label", "backup-restore", lambda: revert_selected(session)
        )
        self._history = panel(row((self._origin, 1), revert))
        rows = form({"Label": self.label, "Tags": self.tags, "Note": self.note})
        self.setLayout(column(rows, self.excluded, self._history))

        self.label.entered.connect(self._save_label)
        for field in (self.label, self.tags):
            field.entered.connect(self._leave)
        for each in (self.label, self.tags, self.note):
            each.installEventFilter(self)
        self.excluded.clicked.connect(self._exclude)
        session.selection_changed.connect(self._follow_selection)
        session.data_changed.connect(lambda _: self._load())
        session.closing.connect(self.commit)
        session.jobs.edit_queued.connect(self._forget_labels)

    def focus(self, field: TextField | NoteField) -> None:
        """Ready to replace the label, or to add a tag or a line. Enter or Escape goes back."""
        self._came_from, self.is_interrupted = self.window().focusWidget(), False
        field.setFocus()
        if field is self.label:
            self.label.selectAll()
        elif field is self.tags:
            self._show_tags(self.tags.text())
        else:
            self.note.start_line()

    def commit(self) -> None:
        if self.label.isModified() and self.label.needs_choosing():
            message = f"“{self.label.label}” is not a category. Type it and press Enter to add it."
            self._session.status_message.emit(message)
            self.label.setModified(False)
            self._load()
        self._save_label()
        self._save_tags()
        self.note.commit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_leaving(event):
            self.is_interrupted = False
            self.commit()
        elif is_escape(event):
            self.label.setModified(False)
            self.tags.setModified(False)
            self._leave()
            self._load()
            return True
        elif self.is_interrupted and _types_a_character(event):
            event.accept()  # or it would be a shortcut
            return True
        return False

    def _save_label(self) -> None:
        if self.label.isModified() and len(self._ids):
            self.label.setModified(False)
            label, new = self.label.label, self.label.makes_category
            label_sketches(self._session, self._ids, label, new=new, seen=self._shown_labels)

    def _save_tags(self) -> None:
        if self.tags.isModified() and len(ids := self._ids):
            self.tags.setModified(False)
            typed, shown = set(split_tags([self.tags.text()])), self._shown_tags
            self._shown_tags = typed
            self._session.edit(lambda c: c.edit.tag(ids, list(typed - shown), list(shown - typed)))

    def _forget_labels(self) -> None:
        """Also on an edit in this window, which is no surprise to the user."""
        self._shown_labels = None

    def _exclude(self) -> None:
        ids, excluded = self._ids, self.excluded.checkState() != Qt.CheckState.Unchecked
        self.excluded.setTristate(False)
        self.excluded.setChecked(excluded)
        self._session.edit(lambda collection: collection.edit.exclude(ids, excluded))

    def _leave(self) -> None:
        self.commit()
        self.is_interrupted = False
        if self._came_from:
            self._came_from.setFocus()
            self._came_from = None

    def _follow_selection(self) -> None:
        if self._session.selection is self._ids:
            return
        if is_typed_in(self.label):  # the sketches left the screen in mid-word
            self.label.setModified(False)
        self.commit()
        if self.window().focusWidget() in (self.label, self.tags, self.note):
            self._interrupt()
        self._ids, self._shown_tags = self._session.selection, set()
        self._forget_labels()
        for field in (self.label, self.tags):
            field.reset()
            field.setPlaceholderText("")
        self.note.point_at(self._ids)
        self.excluded.setChecked(False)
        self._history.hide()
        self._load()

    def _interrupt(self) -> None:
        if len(self._session.selection) and not QApplication.mouseButtons().value:
            self.is_interrupted = True
            self._session.status_message.emit("The selection changed as you typed. Press Escape.")
        else:
            self._leave()

    def _load(self) -> None:
        self._load_job.cancel()
        if len(ids := self._ids):
            self._load_job.read(lambda collection, _: _read(collection, ids), self._show)

    def _show(self, stored: Stored) -> None:
        if not stored.labels:  # they have been removed
            return
        if not self.label.isModified():
            self._shown_labels = stored.labels if len(stored.labels) == 1 else None
            label = stored.labels[0] or "" if len(stored.labels) == 1 else ""
            if label != self.label.text():
                self.label.setText(label)
                if is_typed_in(self.label):
                    self.label.selectAll()
            self.label.setPlaceholderText(_MIXED if len(stored.labels) > 1 else "Unlabelled")
        if not self.tags.isModified():
            self._shown_tags = stored.shared_tags
            self._show_tags(", ".join(sorted(stored.shared_tags)))
        self.tags.setPlaceholderText(_MIXED if stored.tags_differ else "With commas between")
        self.note.show_stored(stored.notes)
        states = Qt.CheckState
        agreed = states.Checked if stored.excluded[0] else states.Unchecked
        self.excluded.setCheckState(states.PartiallyChecked if len(stored.excluded) > 1 else agreed)
        self.excluded.setTristate(False)
        self._history.setVisible(
            any(stored.relabelled) or bool({"user", "model"} & set(stored.sources))
        )
        self._origin.setText(_origin(stored))

    def _show_tags(self, tags: str) -> None:
        tags = tags.rstrip(", ")
        if tags and is_typed_in(self.tags):
            tags += ", "
        if tags != self.tags.text():
            self.tags.setText(tags)
        self.tags.end(False)


def _types_a_character(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and bool(event.text()) and event.text().isprintable()


def _read(collection: Collection, ids: Ints) -> Stored:
    def distinct(field: str) -> list[Any]:
        return list(collection.counts(field, among, most=2))

    everything = len(ids) > _MANY and len(ids) == collection.count()
    among = None if everything else Among(ids)
    notes, tags = collection.counts("note", among), collection.counts("tags", among)
    everywhere = {tag for tag, sketches in tags.items() if sketches == sum(notes.values())}
    return Stored(
        distinct("label"),
        distinct("excluded"),
        distinct("imported_label"),
        distinct("label_source"),
        distinct("relabelled"),
        [note or "" for note in notes],
        everywhere - {None},
        len(tags) > len(everywhere),
    )


def _origin(stored: Stored) -> str:
    who = "Model-labelled" if stored.sources == ["model"] else "Labelled here"
    if len(stored.imported) > 1:
        return "Some labels were changed"
    return f"{who}; was {stored.imported[0]}" if stored.imported[0] else who
