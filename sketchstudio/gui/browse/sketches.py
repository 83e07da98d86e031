"""The scope's sketches, as a grid or as a table, and the controls for how they are shown."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Field
from sketchstudio.gui.browse.table import SketchTable
from sketchstudio.gui.fields.choice import FieldChoice
from sketchstudio.gui.fields.runs import MORE, RunFields
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.gui.widgets.controls import button, slider, text, tool
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.session import Scope, Session

_ZOOM_STEP = 16
_OWN_COLUMNS = 6


class SketchList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._columns: list[str] | None = None
        """None until the user has chosen."""
        self.grid = SketchGrid(session, "Sketches")
        self.table = SketchTable(session, "Sketches as a table")
        self.table.hide()
        self.setLayout(column(self.grid, self.table))
        self.order = FieldChoice(session, "Sort by", None, self._sort)
        self._descending = tool("Reverse the order", "swap-vertical", self._sort, checkable=True)
        self.caption = FieldChoice(session, "Caption with", "label", self._show_captions)
        self._caption_title = text("Caption", "muted")
        self._choose_columns = button("Columns…", self.choose_columns)
        self._choose_columns.hide()
        self.as_table = tool("Show as a table", "table", self._switch, checkable=True)
        self.parts = tool("Colour the parts", "palette-outline", self._colour, checkable=True)
        self.parts.hide()
        self.zoom = slider("Thumbnail size", 3, 15)
        self.zoom.setToolTip("Thumbnail size")
        self.zoom.setFixedWidth(70)
        self.zoom.setValue(setting("zoom", 6))
        self.controls = row(
            text("  Sort", "muted"),
            self.order,
            self._descending,
            self._caption_title,
            self.caption,
            self._choose_columns,
            self.parts,
            self.zoom,
            self.as_table,
            spacing=5,
        )
        self._zoom()
        self._follow_scope(session.scope)
        self.as_table.setChecked(setting("table", 0) == 1)

        self.zoom.valueChanged.connect(self._zoom)
        for each in (self.grid, self.table):
            each.zoom_requested.connect(self.step_zoom)
        self.table.sort_requested.connect(self._sort_by_column)
        session.scope_changed.connect(self._follow_scope)
        session.fields_changed.connect(self._follow_fields)
        session.opened.connect(self._reset)

    @property
    def shown(self) -> SketchGrid:
        return self.table if self.as_table.isChecked() else self.grid

    def show_ids(self, ids: Ints, hint: str, *, keep_place: bool) -> None:
        for each in (self.grid, self.table):
            each.hint = hint
            each.show_ids(ids, keep_place=keep_place)

    def step_zoom(self, step: int) -> None:
        self.zoom.setValue(self.zoom.value() + step)

    def choose_columns(self) -> None:
        stale = self._session.shared(StaleFields)
        titles = {name: stale.title(name) for name in self._session.fields}
        search = TextField("Find a field", "magnify")
        ticks = TickList("Columns", titles, [each.name for each in self.table.fields])
        ticks.setMinimumHeight(340)
        runs = self._session.shared(RunFields)

        def narrow() -> None:
            if search.text().strip():
                ticks.narrow_to(search.text())
            else:
                ticks.show_only({*runs.listed, *ticks.ticked})
            more.setHidden(not runs.hides_any)

        def show_runs() -> None:
            runs.show()
            narrow()

        more = button(MORE, show_runs)
        search.textChanged.connect(narrow)
        dialog = Dialog(self, "Columns", search, (ticks, 1), more, action="Show")
        narrow()
        if dialog.ask():
            self._columns = ticks.ticked
            self._show_columns()

    def _reset(self) -> None:
        self._columns = None
        self.caption.show_value("label")
        self._show_captions()
        self._show_columns()

    def _switch(self) -> None:
        is_table = self.as_table.isChecked()
        other = self.grid if is_table else self.table
        save_setting("table", int(is_table))
        self.shown.take_over(other)
        self.shown.setFocus()
        self._choose_columns.setVisible(is_table)
        for each in (self._caption_title, self.caption):
            each.setHidden(is_table)

    def _colour(self) -> None:
        for each in (self.grid, self.table):
            each.parts = self.parts.isChecked()
            each.viewport().update()

    def _zoom(self) -> None:
        for each in (self.grid, self.table):
            each.set_tile(self.zoom.value() * _ZOOM_STEP + 8)
        save_setting("zoom", self.zoom.value())

    def _sort(self) -> None:
        order, descending = self.order.value, self._descending.isChecked()
        self._session.set_scope(replace(self._session.scope, order=order, descending=descending))

    def _sort_by_column(self, name: str) -> None:
        scope = self._session.scope
        descending = scope.order == name and not scope.descending
        self._session.set_scope(replace(scope, order=name, descending=descending))

    def _follow_scope(self, scope: Scope) -> None:
        self.order.name_no_field("As found" if scope.picked else "As imported")
        self.order.show_value(scope.order)
        with QSignalBlocker(self._descending):
            self._descending.setChecked(scope.descending)
        self._show_captions()

    def _follow_fields(self, renamed: Mapping[str, str]) -> None:
        has_parts = "part_count" in list(self._session.fields)
        self.parts.setVisible(has_parts)
        self.parts.setChecked(has_parts and self.parts.isChecked())
        if self._columns is not None:
            self._columns = [renamed.get(name, name) for name in self._columns]
        self._show_columns()

    def _show_captions(self) -> None:
        """A list's own captions, such as a model's mistakes, say more than the label."""
        field = self.caption.value or "label"
        self.grid.caption_with(field, self._session.scope.captions if field == "label" else {})

    def _show_columns(self) -> None:
        fields = self._session.fields
        names = _usual_columns(fields) if self._columns is None else self._columns
        self.table.show_fields([fields[name] for name in names if name in fields])


def _usual_columns(fields: Mapping[str, Field]) -> list[str]:
    own = [name for name, each in fields.items() if each.is_users]
    return ["label", *own[:_OWN_COLUMNS], "strokes", "duration", "name"]
