"""The first drawings of a table or a flat folder as they will come in, with the choices."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, QTimer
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
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks import importing
from sketchstudio.tasks.importing import ImportPreview, ImportProposal
from sketchstudio.wording import count, some_of

ENCODINGS = {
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
_TIME_UNITS = {"s": "Seconds", "ms": "Milliseconds", "us": "Microseconds", "ns": "Nanoseconds"}
_DATES = {"": "Not said", "day-first": "Day first", "month-first": "Month first"}
_DECIMALS = {"": "Not said", "point": "Point", "comma": "Comma"}
_ROLE_HINT = "Give the column that holds the drawings its role."
_NAME_HINT = "Give the role Name to the columns that the rows of one drawing share."
_CHOICES = ("encoding", "time_unit", "dates", "decimal")
_TYPING_PAUSE_MS = 150
_MOST_NOTES = 4


class ImportPreviewDialog(Dialog):
    """`options` always gives what is shown, once the button allows importing."""

    def __init__(
        self, parent: QWidget, session: Session, sources: Sequence[Path], question: ImportProposal
    ) -> None:
        self._sources, self.options = sources, question.options
        self.roles = RoleTable(self._set_role)
        self.drawings = DrawingList()
        self.pattern = TextField("Pattern", placeholder="Fields in file names: {label}_age{age}")
        self.pattern.setText(question.options.pattern or "")
        self.pattern.setToolTip(
            plain_tip(
                "Braces name a field, {label} is the label, {} is passed over, / is a folder."
            )
        )
        automatic = {"": "Automatic"}
        self.encoding = Choice("Text encoding", automatic | ENCODINGS, self._refresh)
        self.time_unit = Choice("Unit of time", automatic | _TIME_UNITS, self._refresh)
        self.dates = Choice("Order of dates", _DATES, self._refresh)
        self.decimal = Choice("Decimal mark", _DECIMALS, self._refresh)
        self.y_up = QCheckBox("y points up, so turn the drawings over")
        self.y_up.clicked.connect(self._refresh)
        self._choices = form(
            {
                "Encoding": self.encoding,
                "Times in": self.time_unit,
                "Dates": self.dates,
                "Decimal mark": self.decimal,
            }
        )
        self._show_options()
        self.summary = text("Reading…", "heading")
        self.notes = text(role="muted", wrap=True)
        self._columns = panel(
            column(text("Columns", "heading"), (self.roles, 1), self._choices, self.y_up)
        )
        self._columns.setFixedWidth(400)
        self._columns.hide()
        naming = form({"Pattern": self.pattern, "File name": text(question.example_name)})
        shown = column(self.summary, (self.drawings, 1), self.notes, naming)
        super().__init__(
            parent,
            f"Import {some_of([source.name for source in sources])}",
            (row(self._columns, (shown, 1), spacing=20), 1),
            action="Import",
        )
        self.add_button(button("Start again", self._reset))
        self.resize(QSize(1120, 680).boundedTo(self.screen().availableSize()))
        self._job = session.job_slot(self)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        self.pattern.textChanged.connect(self._wait_for_typing)
        self._refresh()

    def done(self, result: int) -> None:
        self._pause.stop()
        self._job.cancel()
        super().done(result)

    def _show_options(self) -> None:
        encoding = self.options.encoding
        if encoding and encoding not in ENCODINGS:  # named on the command line
            self.encoding.addItem(encoding, encoding)
        for name in _CHOICES:
            getattr(self, name).show_value(getattr(self.options, name) or "")
        self.y_up.setChecked(self.options.y_up)

    def _set_role(self, heading: str, role: str) -> None:
        self.options = importing.with_role(self.options, self.roles.by_role, heading, role)
        self.roles.show_roles(self.roles.by_role | self.options.headings())
        self._refresh()

    def _reset(self) -> None:
        self.options = ReadOptions()
        self._show_options()
        self.pattern.clear()
        self._refresh()

    def _wait_for_typing(self) -> None:
        self.allow(False)
        self._job.cancel()
        self._pause.start()

    def _refresh(self) -> None:
        self._pause.stop()
        self.allow(False)
        try:
            chosen: dict[str, Any] = {name: getattr(self, name).value or None for name in _CHOICES}
            pattern = self.pattern.text().strip() or None
            self.options = replace(
                self.options, pattern=pattern, y_up=self.y_up.isChecked(), **chosen
            )
        except StudioError as error:
            self._job.cancel()
            self._show_failure(error)
            return
        options, size = self.options, round(THUMBNAIL * self.devicePixelRatioF())

        def work(progress: Progress) -> ImportPreview:
            return importing.preview_import(self._sources, options, size, progress)

        self._job.compute(work, self._show, on_error=self._show_failure)

    def _show_failure(self, error: StudioError) -> None:
        set_optional_text(self.problem, str(error))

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
