"""The import preview's two tables: the columns with their roles, and the first drawings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QHeaderView,
)

from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import ink_image
from sketchstudio.formats.survey import TableOutline
from sketchstudio.gui.widgets.controls import Choice, UnscrolledChoice
from sketchstudio.gui.widgets.text_table import TextTable
from sketchstudio.tasks.importing import ImportPreview

ROLES = {
    "": "No role",
    "name": "Name",
    "label": "Label",
    "strokes": "Strokes",
    "picture": "Picture",
    "order": "Order",
    "start": "Start time",
    "end": "End time",
    "x": "Point x",
    "y": "Point y",
    "time": "Point time",
    "stroke": "Point's stroke",
    "colour": "Pen colour",
    "width": "Pen width",
    "tool": "Pen or eraser",
}
THUMBNAIL = 84
_MOST_COLUMNS = 300


class RoleTable(TextTable):
    """Each column with an example of its values, and its role."""

    def __init__(self, on_change: Callable[[str, str], None]) -> None:
        super().__init__("Columns")
        self._on_change = on_change
        self.choices: dict[str, Choice] = {}
        self.by_role: dict[str, list[str]] = {}
        self.fill(["Column", "Example", "Role"])
        self.verticalHeader().setDefaultSectionSize(34)
        self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(0, 130)
        self.setColumnWidth(2, 140)

    def show_table(self, table: TableOutline) -> None:
        with_role = [heading for headings in table.columns.values() for heading in headings]
        if not self.choices or not self.choices.keys() <= table.examples.keys():
            # Those with a role come first, and stay where they are as roles change.
            headings = [
                h for h in dict.fromkeys([*with_role, *table.examples]) if h in table.examples
            ]
            self.choices = {}
            self.setRowCount(0)
            self.setRowCount(min(len(headings), _MOST_COLUMNS))
            for line, heading in enumerate(headings[:_MOST_COLUMNS]):
                choice = UnscrolledChoice("Role", ROLES, partial(self._changed, heading))
                choice.setAccessibleName(f"Role of {heading}")
                self.choices[heading] = choice
                self.put(line, 0, heading)
                self.setCellWidget(line, 2, choice)
        for line, heading in enumerate(self.choices):
            self.put(line, 1, table.examples[heading]).setForeground(COLOURS.muted)
        self.show_roles(table.columns)

    def show_roles(self, by_role: dict[str, list[str]]) -> None:
        self.by_role = by_role
        roles = {heading: role for role, headings in by_role.items() for heading in headings}
        for heading, choice in self.choices.items():
            choice.show_value(roles.get(heading, ""))

    def show_fields(self, fields: set[str]) -> None:
        for heading, choice in self.choices.items():
            choice.setItemText(0, "Field" if heading in fields else ROLES[""])

    def _changed(self, heading: str) -> None:
        self._on_change(heading, self.choices[heading].value)


class DrawingList(TextTable):
    """One row per drawing, with its label and fields."""

    def __init__(self) -> None:
        super().__init__("The first drawings")
        self.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
        self.verticalHeader().setDefaultSectionSize(THUMBNAIL + 6)

    def show_preview(self, preview: ImportPreview) -> None:
        fields = list(dict.fromkeys(name for entry in preview.entries for name in entry.fields))
        fields = fields[:_MOST_COLUMNS]
        self.fill(["Drawing", "Label", "Strokes", *fields, "Name"])
        self.setRowCount(len(preview.entries))
        for line, entry in enumerate(preview.entries):
            pixmap = QPixmap.fromImage(ink_image(preview.thumbnails[line], COLOURS.ink.rgb()))
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            self.put(line, 0, "").setIcon(QIcon(pixmap))
            label = self.put(line, 1, entry.label or "unlabelled")
            label.setForeground(COLOURS.ink if entry.label else COLOURS.muted)
            values = [entry.sketch.stroke_count or "", *(entry.fields.get(f, "") for f in fields)]
            for place, value in enumerate([*values, entry.name], 2):
                self.put(line, place, str(value))
        self.resizeColumnsToContents()
        for place in range(1, self.columnCount() - 1):
            self.setColumnWidth(place, min(self.columnWidth(place) + 8, 180))
        self.horizontalHeader().setStretchLastSection(True)
