"""A category's parts, each with its key and colour, and what can be done to one."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.collection import PartList, Where, clean_name
from sketchstudio.figures.drawing.tracing import part_colour
from sketchstudio.gui.review.queue_view import NUMBER_KEYS
from sketchstudio.gui.widgets.controls import menu_tool
from sketchstudio.gui.widgets.dialogs import Dialog, confirm
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session


class PartListPanel(QWidget):
    chosen = Signal(object)
    """A part's name, or None for the eraser."""
    added = Signal(list)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._category: str | None = None
        self._part: str | None = None
        columns = [Column("Key"), Column("Part", wide=True), Column("Here", "{:,}".format)]
        self.table = Table("Parts", columns)
        self.table.horizontalHeader().setSectionsClickable(False)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.chosen.connect(lambda name: self.chosen.emit(name or None))
        self.table.doubleClicked.connect(lambda _: self.rename())
        self.field = TextField("New parts", "plus", "New part (A)")
        self.field.entered.connect(self._add)
        actions = {
            "Rename… (R)": self.rename,
            "Browse the sketches that have it": self._browse,
            "Add or remove its measures as fields": self._measure,
            "Delete from this category…": self._delete,
        }
        self.menu = menu_tool("The chosen part", "dots-horizontal", actions)
        self.menu.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column((self.table, 1), row((self.field, 1), self.menu, spacing=4)))
        self.setMinimumWidth(190)

    def show_list(
        self, category: str | None, listed: PartList, part: str | None, here: Iterable[str | None]
    ) -> None:
        self._category, self._part = category, part
        counts = Counter(here)
        rows = [
            Row(
                name,
                (NUMBER_KEYS[place:][:1], name, counts[name] or None),
                part_colour(name, listed),
            )
            for place, name in enumerate(listed)
            if name
        ]
        eraser = Row("", ("E", "No part", counts[None] or None), part_colour(None, listed))
        self.table.fill([*rows, eraser])
        self.table.setColumnWidth(0, 54)
        self.table.show_key(part or "")
        self.menu.setEnabled(part is not None)

    def rename(self) -> None:
        if not (name := self._part):
            return
        category, field = self._category or "", TextField("The part's name", placeholder="")
        field.setText(name)
        field.selectAll()
        only = QCheckBox(f"Only in “{category or 'unlabelled'}”".replace("&", "&&"))
        about = "It is renamed in every sketch. Two parts with one name become one."
        dialog = Dialog(self, "Rename the part", about, field, only, action="Rename")
        if dialog.ask() and (new := clean_name(field.text())):
            where = category if only.isChecked() else None
            self._session.edit(lambda c: c.edit.rename_part(name, new, only=where))

    def _add(self) -> None:
        names = [name for typed in self.field.text().split(",") if (name := clean_name(typed))]
        self.field.reset()
        if names:
            self.added.emit(names)

    def _browse(self) -> None:
        scope = self._session.scope
        having = Where("parts", "=", self._part)
        self._session.set_scope(scope.replacing(scope.condition_on("parts"), having))
        self._session.browse_requested.emit(False)

    def _measure(self) -> None:
        name, session = self._part or "", self._session
        wanted = f"{name}.count" not in list(session.fields)
        fields = f"{name}.count, {name}.ink_share and {name}.order"
        message = f"{'Added' if wanted else 'Removed'} the fields {fields}"
        if wanted and f"{name}.count" not in session.fields:
            message = f"The fields {fields} will show once a stroke has that name"
        session.edit(
            lambda c: c.edit.measure_part(name, wanted),
            lambda _: session.status_message.emit(message),
        )

    def _delete(self) -> None:
        name, category = self._part or "", self._category
        question = f"Strokes called “{name}” in this category will have no name. Undo reverses it."
        if confirm(self, "Delete the part", question, "Delete"):
            self._session.edit(lambda c: c.edit.delete_part(category, name))
