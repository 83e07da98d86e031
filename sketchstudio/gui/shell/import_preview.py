"""The first drawings of a table or a flat folder as they will come in, with the choices."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.errors import StudioError
from sketchstudio.formats import ReadOptions
from sketchstudio.gui.shell.preview_tables import THUMBNAIL, DrawingList, RoleTable
from sketchstudio.gui.widgets.controls import (
    Choice,
    button,
    form,
    plain_tip,
    set_optional_text,
    text,
)
from sketchstudio.gui.widgets.dialogs import PreviewDialog
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.tasks import importing
from sketchstudio.tasks.importing import ImportPreview, ImportProposal
from sketchstudio.wording import count, some_of

ENCODINGS = {
    None: "Automatic",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5hkscs": "Chinese, traditional",
    "cp949": "Korean",
}
DATES = {None: "Choose…", "day-first": "Day first: 31/12", "month-first": "Month first: 12/31"}
DECIMALS = {None: "Choose…", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
_TIME_UNITS = {"s": "Seconds", "ms": "Milliseconds", "us": "Microseconds", "ns": "Nanoseconds"}
_PATTERN_HINT = "Braces name a field, {label} is the label, {} is passed over, / is a folder."
_ROLE_HINT = "Give the column that holds the drawings its role."
_NAME_HINT = "Give the role Name to the columns that the rows of one drawing share."
_CHOICES = ("encoding", "time_unit", "dates", "decimal")
_MOST_NOTES = 4


class ImportPreviewDialog(PreviewDialog):
    """`options` always gives what is shown, once the button allows importing."""

    def __init__(
        self, parent: QWidget, session: Session, sources: Sequence[Path], question: ImportProposal
    ) -> None:
        self._sources, self.options = sources, question.options
        self.roles = RoleTable(self._set_role)
        self.drawings = DrawingList()
        self.pattern = TextField("Pattern", placeholder="Fields in file names: {label}_age{age}")
        self.pattern.setToolTip(plain_tip(_PATTERN_HINT))
        self.encoding = Choice("Text encoding", ENCODINGS)
        self.time_unit = Choice("Unit of time", {None: "Automatic"} | _TIME_UNITS)
        self.dates, self.decimal = Choice("Order of dates", DATES), Choice("Decimal mark", DECIMALS)
        self.y_up = QCheckBox("y points up, so turn the drawings over")
        self._choices = form(
            {
                "Encoding": self.encoding,
                "Times in": self.time_unit,
                "Dates": self.dates,
                "Decimal mark": self.decimal,
            }
        )
        self._show_options(question.options)
        self.summary = text("Reading…", "heading")
        self.notes = text(role="muted", wrap=True)
        self._columns = panel(
            column(text("Columns", "heading"), (self.roles, 1), self._choices, self.y_up)
        )
        self._columns.setFixedWidth(400)
        self._columns.hide()
        naming = form({"Pattern": self.pattern, "File name": text(question.example_name)})
        shown = column(self.summary, (self.drawings, 1), self.notes, naming)
        title = f"Import {some_of([source.name for source in sources])}"
        content = row(self._columns, (shown, 1), spacing=20)
        super().__init__(parent, session, title, (content, 1), action="Import")
        self.add_button(button("Start again", self._reset))
        self.resize(QSize(1120, 680).boundedTo(self.screen().availableSize()))
        self.follow_controls(self.preview_soon)

    def preview(self) -> None:
        chosen: dict[str, Any] = {name: getattr(self, name).value for name in _CHOICES}
        chosen |= {"pattern": self.pattern.text().strip() or None, "y_up": self.y_up.isChecked()}
        try:
            self.options = replace(self.options, **chosen)
        except StudioError as error:
            self.fail(error)
            return
        size = round(THUMBNAIL * self.devicePixelRatioF())
        work = partial(importing.preview_import, self._sources, self.options, size)
        self.job.compute(work, self._show, on_error=self.fail)

    def _show_options(self, options: ReadOptions) -> None:
        self.options = options
        if (encoding := options.encoding) and encoding not in ENCODINGS:  # from the command line
            self.encoding.addItem(encoding, encoding)
        for name in _CHOICES:
            getattr(self, name).show_value(getattr(options, name))
        self.pattern.setText(options.pattern or "")
        self.y_up.setChecked(options.y_up)

    def _set_role(self, heading: str, role: str) -> None:
        self.options = importing.with_role(self.options, self.roles.by_role, heading, role)
        self.roles.show_roles(self.roles.by_role | self.options.headings())
        self.preview_soon()

    def _reset(self) -> None:
        self._show_options(ReadOptions())
        self.preview_soon()

    def _show(self, preview: ImportPreview) -> None:
        table, shown = preview.table, len(preview.entries)
        self._columns.setVisible(table is not None)
        if table:
            self.roles.show_table(table)
            self.encoding.setEnabled(table.encoding is not None)
            if table.encoding and not self.options.encoding:
                taken = ENCODINGS.get(table.encoding, table.encoding)
                self.encoding.setItemText(0, f"Automatic: {taken}")
            if table.time_unit and not self.options.time_unit:
                self.time_unit.setItemText(0, f"Automatic: {_TIME_UNITS[table.time_unit].lower()}")
            self._choices.setRowVisible(self.time_unit, table.time_unit is not None)
            for name in ("dates", "decimal"):
                choice = getattr(self, name)
                self._choices.setRowVisible(choice, name in table.doubts or bool(choice.value))
            self.y_up.setVisible("picture" not in table.columns or "strokes" in table.columns)
        self.drawings.show_preview(preview)
        self.roles.show_fields({name for entry in preview.entries for name in entry.fields})
        summary = f"The first {count(shown, 'drawing')}" if shown else "No drawings yet"
        if 0 < shown < importing.DRAWINGS_SHOWN:
            summary = count(shown, "drawing")
        if table and table.per_row:
            summary += f", from one {table.per_row} per row"
        self.summary.setText(summary)
        problems = [f"{problem}." for problem in preview.problems[:2]]
        if table and table.examples and not (shown or table.doubts):
            problems.append(_NAME_HINT if table.per_row in ("stroke", "point") else _ROLE_HINT)
        set_optional_text(self.notes, "\n".join(map(str, preview.notes[:_MOST_NOTES])))
        self.allow(shown > 0, "\n".join(problems))
