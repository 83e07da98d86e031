"""The selection's note, saved as it is typed."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from sketchstudio.arrays import Ints
from sketchstudio.gui.widgets.text_field import is_typed_in
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.session import NO_IDS, Session
from sketchstudio.session.notes import NoteDraft, NoteDrafts

_SAVE_EVERY_MS = 500


class NoteField(QPlainTextEdit):
    """Text that is not on show, because it is loading or the notes differ, is added to."""

    def __init__(self, session: Session) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Note")
        self.setFixedHeight(54)
        self._drafts = session.shared(NoteDrafts)
        self._draft = NoteDraft(NO_IDS)
        self._is_typing = False
        self._due = delayed(self, _SAVE_EVERY_MS, self._save)
        self.textChanged.connect(self._typed)

    def start_line(self) -> None:
        self._show(_with_new_line(self._draft.text))
        self.moveCursor(QTextCursor.MoveOperation.End)

    def point_at(self, ids: Ints) -> None:
        self.commit()
        self._draft = self._drafts.draft_for(ids)
        self.setPlaceholderText("")
        self._show(self._draft.text)

    def show_stored(self, notes: list[str]) -> None:
        draft, before = self._draft, self._draft.text
        draft.catch_up(notes)
        self.setPlaceholderText("Mixed: typing adds to each" if len(notes) > 1 else "")
        if draft.text != before:
            waiting_to_type = is_typed_in(self) and not before
            self._show(_with_new_line(draft.text) if waiting_to_type else draft.text)

    def commit(self) -> None:
        if self._due.isActive():
            self._due.stop()
            self._save()
        self._is_typing = False

    def _typed(self) -> None:
        self._draft.text = self.toPlainText()
        if not self._due.isActive():  # not restarted: steady typing must be saved too
            self._due.start()

    def _save(self) -> None:
        if len(self._draft.ids):
            self._drafts.save(self._draft, joined=self._is_typing)
        self._is_typing = True

    def _show(self, content: str) -> None:
        self._draft.text = content
        with QSignalBlocker(self):
            self.setPlainText(content)
        self.moveCursor(QTextCursor.MoveOperation.End)


def _with_new_line(note: str) -> str:
    return note.rstrip() + "\n" if note.strip() else ""
