"""Adding, renaming, retyping and deleting the user's fields. Undo reverses each."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from sketchstudio.collection import TYPES, Field, FieldType
from sketchstudio.gui.widgets.controls import Choice, form
from sketchstudio.gui.widgets.dialogs import Dialog, ask_text
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session

_TYPE_TITLES = {kind: kind.capitalize() for kind in TYPES}
_CHANGES: dict[FieldType, str] = {
    "text": "Make it text",
    "number": "Make it a number",
    "yes/no": "Make it yes/no",
    "date": "Make it a date",
}


class AddFieldDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self.name = TextField("Name", placeholder="Such as age, participant or split")
        self.type = Choice("Type", _TYPE_TITLES)
        rows = form({"Name": self.name, "Type": self.type})
        super().__init__(parent, "Add a field", rows, action="Add")
        self.follow_controls(lambda: self.allow(bool(self.name.text().strip())))


def add_field(parent: QWidget, session: Session) -> None:
    dialog = AddFieldDialog(parent.window())
    if dialog.ask():
        name, kind = dialog.name.text().strip(), dialog.type.value
        news = f"Added “{name}”. Fill it in the inspector."
        session.edit(lambda c: c.edit.add_field(name, kind), session.announcing(news))


def field_menu(parent: QWidget, session: Session, field: Field) -> QMenu:
    """What can be done with any field, and with the user's own."""
    menu, name = QMenu(parent), field.name
    menu.addAction("Filter by it…", partial(session.filter_requested.emit, name))
    menu.addAction("Sort by it", partial(_sort_by, session, name))
    if field.is_users or field.question:
        menu.addSeparator()
        menu.addAction("Use as the label", partial(_use_as_label, session, name))
        menu.addAction("Rename…", partial(_rename, parent.window(), session, name))
        for kind, title in _CHANGES.items():
            if kind != field.type and field.is_users:
                menu.addAction(title, partial(_change_type, session, name, kind))
        menu.addSeparator()
        menu.addAction("Delete the field", partial(_delete, session, name))
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def _sort_by(session: Session, name: str) -> None:
    session.set_scope(replace(session.scope, order=name, descending=False))
    session.command_requested.emit("view-browse")


def _rename(window: QWidget, session: Session, name: str) -> None:
    if new := ask_text(window, "Rename the field", f"New name for “{name}”", name):
        session.edit(lambda collection: collection.edit.rename_field(name, new))


def _use_as_label(session: Session, name: str) -> None:
    news = f"Labelled by “{name}”. Undo brings the labels back."
    session.edit(lambda c: c.edit.use_as_label(name), session.announcing(news))


def _change_type(session: Session, name: str, kind: FieldType) -> None:
    session.edit(lambda collection: collection.edit.change_type(name, kind))


def _delete(session: Session, name: str) -> None:
    news = f"Deleted “{name}”. Undo brings it back."
    session.edit(lambda c: c.edit.delete_field(name), session.announcing(news))
