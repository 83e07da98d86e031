"""The selection's fields: the user's own to edit, and measures and results to read."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Field
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import LEFT, draw_text, painting
from sketchstudio.gui.fields.managing import add_field, field_menu
from sketchstudio.gui.fields.runs import MORE, RunFields
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.widgets.controls import button, plain_tip, set_optional_text, text, tool
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.gui.widgets.text_field import (
    TextField,
    is_escape,
    is_leaving,
    is_typed_in,
    is_undo_or_redo,
)
from sketchstudio.gui.widgets.view import View
from sketchstudio.session import NO_IDS, Session
from sketchstudio.tasks.browsing import Summary, summarise
from sketchstudio.wording import count

MOST_SUMMARISED_UNASKED = 20_000
_SECTIONS = {
    "annotation": "Your own",
    "rating": "Ratings",
    "result": "Results",
    "measure": "Measures",
}
_NAME_WIDTH, _LONGEST = 92, 120


class FieldName(QAbstractButton):
    """Opens the field's menu."""

    def __init__(self, session: Session, field: Field) -> None:
        super().__init__()
        self._session, self._field, self._stale = session, field, session.shared(StaleFields)
        self.setAccessibleName(f"The field {field.name}")
        self.setToolTip(plain_tip(f"{field.name}: {field.unit or field.type}"))
        self.setFixedSize(_NAME_WIDTH, 20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._open_menu)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = COLOURS.warm if self._field.name in self._stale.names else COLOURS.muted
        if self.underMouse() or self.hasFocus():
            colour = COLOURS.accent
        # The middle goes, since a run's fields all start alike.
        name = self.fontMetrics().elidedText(
            self._field.name, Qt.TextElideMode.ElideMiddle, self.width() - 1
        )
        with painting(self) as painter:
            draw_text(painter, QRectF(self.rect()), name, LEFT, colour)

    def _open_menu(self) -> None:
        menu = field_menu(self.window(), self._session, self._field)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class ReadOnlyRow(QWidget):
    def __init__(self, session: Session, field: Field) -> None:
        super().__init__()
        self._field, self.value = field, text(wrap=True)
        self.value.setContentsMargins(0, 2, 0, 2)
        name, layout = FieldName(session, field), row(spacing=6)
        layout.addWidget(name, alignment=Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.value, 1)
        self.setLayout(layout)

    def point_at(self, ids: Ints) -> None:
        self.value.setText(" ")  # keeps its line, so that the rows do not jump

    def show_summary(self, summary: Summary) -> None:
        words, unit = summary.text or "—", self._field.unit
        if unit and summary.text:
            # A unit follows one value; a scale such as "0 left, 1 right" follows in brackets.
            is_plain = len(summary.values) == 1 and not unit[0].isdigit()
            words += f" {unit}" if is_plain else f" ({unit})"
        self.value.setText(words)


class EditableRow(QWidget):
    """What is typed is saved on Enter or on leaving, for the sketches that were selected then."""

    def __init__(self, session: Session, field: Field) -> None:
        super().__init__()
        self._session, self._field, self._ids = session, field, NO_IDS
        self._summary: Summary | None = None
        self.value = TextField(field.name, placeholder="")
        self.value.setProperty("role", "compact")
        self.value.offer(["yes", "no"] if field.type == "yes/no" else [])
        self._erase = tool(f"Erase {field.name}", "eraser", lambda: self._save(None))
        self._erase.setToolTip("Erase for all that are selected")
        self._erase.setIconSize(self._erase.iconSize() * 0.75)
        self._erase.hide()
        self.spread = text(role="muted", wrap=True)
        self.spread.setContentsMargins(_NAME_WIDTH + 10, 0, 0, 2)
        self.spread.hide()
        editor = row(FieldName(session, field), (self.value, 1), self._erase, spacing=6)
        self.setLayout(column(editor, self.spread, spacing=1))
        self.value.entered.connect(self._leave)
        self.value.installEventFilter(self)

    def point_at(self, ids: Ints) -> None:
        if is_typed_in(self.value):  # the sketches left the screen in mid-word
            if self.value.isModified():
                message = f"{self._field.name} was not changed: the selection moved on"
                self._session.status_message.emit(message)
            self.value.setModified(False)
            self._leave()
        self.commit()
        self._ids = ids
        self._show(None)

    def show_summary(self, summary: Summary) -> None:
        """Show the stored value, but not under a typist, whose edit is about the earlier one."""
        if not self.value.isModified() and summary != self._summary:
            self._show(summary)

    def commit(self) -> None:
        if self.value.isModified():
            self.value.setModified(False)
            typed = self.value.text().strip()
            if typed or (self._summary and len(self._summary.values) == 1):
                self._save(typed or None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_leaving(event):
            self.commit()
        elif is_escape(event):
            self._show(self._summary)
            self._leave()
            return True
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # With nothing typed, Undo and Redo are the collection's.
            return is_undo_or_redo(event) and not self.value.isModified()
        return False

    def _show(self, summary: Summary | None) -> None:
        self._summary = summary
        mixed = summary is not None and len(summary.values) > 1
        words = summary.text if summary else ""
        self.value.reset()
        self.value.setText("" if mixed else words)
        self.value.setPlaceholderText("Mixed" if mixed else "")
        set_optional_text(self.spread, words[:_LONGEST] if mixed else "")
        self.value.setCursorPosition(0)
        self._erase.setVisible(mixed)
        if is_typed_in(self.value):
            self.value.selectAll()

    def _save(self, value: Any) -> None:
        ids, name = self._ids, self._field.name
        seen, self._summary = self._summary.values if self._summary else None, None
        if len(ids):
            self._session.edit(lambda c: c.edit.set_value(ids, name, value, seen=seen))

    def _leave(self) -> None:
        self.commit()
        self.value.clearFocus()
        if isinstance(source := self._session.selection_source, QWidget):
            source.setFocus()


class FieldValues(View):
    """Rows are emptied when the selection changes, so they never hold another sketch's values."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job, self._stale = session.job_slot(self), session.shared(StaleFields)
        self._ids, self._asked_for = NO_IDS, False
        self.rows: dict[Field, EditableRow | ReadOnlyRow] = {}
        self._headings = {kind: text(title, "heading") for kind, title in _SECTIONS.items()}
        self._lists = {kind: column(spacing=3) for kind in _SECTIONS}
        self._summarise = button("Summarise", self._ask)
        self._summarise.hide()
        self._runs = session.shared(RunFields)
        self._show_runs = button(MORE, self._runs.show)
        self._runs.changed.connect(self.invalidate)
        self._out_of_date_note = text("Orange ones are out of date.", "warning", wrap=True)
        self._out_of_date_note.hide()
        add = tool("Add a field", "plus", lambda: add_field(self, session))
        layout = column(self._summarise, spacing=4)
        for kind, heading in self._headings.items():
            heading.setContentsMargins(0, 4, 0, 0)
            layout.addLayout(row(heading, STRETCH, add) if kind == "annotation" else row(heading))
            if kind == "result":
                layout.addWidget(self._out_of_date_note)
            layout.addLayout(self._lists[kind])
        layout.addWidget(self._show_runs)
        self.setLayout(layout)
        self._stale.changed.connect(self._mark_stale)
        session.selection_changed.connect(self._follow_selection)
        session.closing.connect(self._commit)

    def refresh(self) -> None:
        self._list_fields()
        ids = self._ids
        waiting = len(ids) > MOST_SUMMARISED_UNASKED and not self._asked_for
        self._summarise.setText(f"Summarise {count(len(ids), 'sketch')}")
        self._summarise.setVisible(waiting)
        if len(ids) and not waiting:
            self._job.read(lambda c, progress: summarise(c, ids, progress), self._show)

    def take_focus(self) -> None:
        if own := self._editable:
            own[0].value.setFocus()
            own[0].value.selectAll()

    @property
    def _editable(self) -> list[EditableRow]:
        return [each for each in self.rows.values() if isinstance(each, EditableRow)]

    def _list_fields(self) -> None:
        """Rows stay for as long as their fields do, with whatever is being typed in them."""
        self._show_runs.setVisible(self._runs.hides_any)
        fields = [f for f in self._runs.listed.values() if f.is_users or f.kind != "annotation"]
        if fields == list(self.rows):
            return
        for field in self.rows.keys() - set(fields):
            gone = self.rows.pop(field)
            gone.point_at(NO_IDS)
            gone.hide()
            gone.deleteLater()
        self.rows = {field: self.rows.get(field) or self._new_row(field) for field in fields}
        for kind, layout in self._lists.items():
            members = [each for field, each in self.rows.items() if field.kind == kind]
            for each in members:
                layout.removeWidget(each)
                layout.addWidget(each)
            self._headings[kind].setVisible(bool(members) or kind == "annotation")

    def _new_row(self, field: Field) -> EditableRow | ReadOnlyRow:
        made = (EditableRow if field.is_users else ReadOnlyRow)(self.session, field)
        made.point_at(self._ids)
        return made

    def _follow_selection(self) -> None:
        if self.session.selection is not self._ids:
            self._job.cancel()
            self._ids, self._asked_for = self.session.selection, False
            for each in self.rows.values():
                each.point_at(self._ids)
            self.invalidate()

    def _ask(self) -> None:
        self._asked_for = True
        self.refresh()
        self.session.status_message.emit(f"Summarising {count(len(self._ids), 'sketch')}…")

    def _show(self, summaries: Mapping[str, Summary]) -> None:
        for field, each in self.rows.items():
            if field.name in summaries:
                each.show_summary(summaries[field.name])

    def _commit(self) -> None:
        for each in self._editable:
            each.commit()

    def _mark_stale(self) -> None:
        self._out_of_date_note.setVisible(bool(self._stale.names))
        self.update()
