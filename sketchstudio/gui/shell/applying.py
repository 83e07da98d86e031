"""Applying a table: the questions that it asks, and what it would change."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTabWidget, QWidget

from sketchstudio.cells import AmbiguousError
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import TABLE_SUFFIXES
from sketchstudio.gui.shell.import_preview import DATES, DECIMALS, ENCODINGS
from sketchstudio.gui.widgets.controls import Action, Choice, form, text
from sketchstudio.gui.widgets.dialogs import PreviewDialog, show_text
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.text_table import TextTable
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.session import Session
from sketchstudio.tasks.annotating import AnnotateReport, TablePreview, annotate, preview_table
from sketchstudio.wording import count

_SHAPES = {
    None: "Facts about sketches: labels, fields or parts",
    "long": "Ratings, with a row for each sketch and rater",
    "raters": "Ratings, with a column for each rater",
    "sketches": "Ratings, with a column for each sketch",
}
_TABLES = f"Tables ({' '.join('*' + suffix for suffix in TABLE_SUFFIXES)});;All files (*)"
_FIRST_STROKES = {None: "Choose…", 0: "0", 1: "1"}
_NEWER = {None: "Choose…", "keep": "Keep them", "replace": "Replace them with the table's"}
_MOST_LISTED = 500


class KeyChoice(QWidget):
    """A table's column, and the field whose values it holds."""

    def __init__(self, session: Session, no_column: str, on_change: Action) -> None:
        super().__init__()
        self._no_column, self._on_change = no_column, on_change
        self._names = ["name", "label", *(n for n, each in session.fields.items() if each.is_users)]
        self.column = Choice("Key column", {}, self._follow_column).keep_narrow()
        self.field = Choice("Field that it holds", self._names, on_change).keep_narrow()
        self.setLayout(row((self.column, 1), text("with the field", "muted"), (self.field, 1)))

    @property
    def pair(self) -> str | None:
        return f"{self.column.value}={self.field.value}" if self.column.value else None

    def offer(self, header: list[str]) -> None:
        headings: dict[str | None, str] = {None: self._no_column}
        self.column.offer(headings | {each: each for each in header})
        self.field.setEnabled(self.pair is not None)

    def _follow_column(self) -> None:
        """The field of the same name, or else the sketches' names."""
        heading = (self.column.value or "").casefold()
        self.field.setEnabled(bool(heading))
        self.field.show_value(next((n for n in self._names if n.casefold() == heading), "name"))
        self._on_change()


class TableDialog(PreviewDialog):
    """Apply is offered only once the changes that these choices would make are on show."""

    def __init__(self, parent: QWidget, session: Session, path: Path, ratings: bool) -> None:
        self._session, self._path, self._header = session, path, list[str]()
        self.shape = Choice("What the table holds", _SHAPES)
        self.shape.show_value("long" if ratings else None)
        self.keys: list[KeyChoice] = []
        self.rater = Choice("Column of raters", {}).keep_narrow()
        self.raters = TickList("Raters' columns", {})
        self.raters.setMaximumHeight(104)
        self.question = TextField("Question", placeholder="A name for what was rated, such as neat")
        self.doubts = {
            "dates": Choice("Dates", DATES),
            "decimal": Choice("Decimal mark", DECIMALS),
            "first_stroke": Choice("Strokes count from", _FIRST_STROKES),
            "newer": Choice("Newer values", _NEWER),
        }
        self.encoding = Choice("Encoding", ENCODINGS, self._read)
        self.clear_blank = QCheckBox("A blank cell erases the value")
        self._keys = column(spacing=4)
        self._rows = form(
            {
                "The table holds": self.shape,
                "Match the column": self._keys,
                "Rater": self.rater,
                "Raters": self.raters,
                "Question": self.question,
                **{each.accessibleName(): each for each in self.doubts.values()},
                "Encoding": self.encoding,
                "": self.clear_blank,
            }
        )
        self.changes, self.first_rows = TextTable("What would change"), TextTable("The first rows")
        self.changes.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.changes.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names differ at their ends
        self.notes = TextTable("Notes")
        self.notes.setWordWrap(True)
        self.notes.horizontalHeader().hide()
        self.notes.horizontalHeader().setStretchLastSection(True)
        self.notes.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tabs = QTabWidget()
        for tab in (self.changes, self.first_rows, self.notes):
            self.tabs.addTab(tab, tab.accessibleName())
        self.tabs.setMinimumHeight(190)
        self.summary = text(wrap=True)
        content = (self._rows, (self.tabs, 1), self.summary)
        title = f"Apply {path.name}"
        super().__init__(parent, session, title, *content, action="Apply", width=680)
        self.setMinimumHeight(540)  # with room for the questions that it may ask
        for each in self.doubts.values():
            self._rows.setRowVisible(each, False)
        self._reading = session.job_slot(self)
        self._read()
        self.follow_controls(self._follow)

    @property
    def options(self) -> dict[str, Any]:
        """The chosen options, as `annotate` takes them."""
        shape = self.shape.value
        return {
            "key": [each.pair for each in self.keys if each.pair and shape != "sketches"],
            "rater": self.rater.value if shape in ("long", "sketches") else None,
            "raters": self.raters.ticked if shape == "raters" else None,
            "question": self.question.text().strip() if shape in ("raters", "sketches") else None,
            "encoding": self.encoding.value,
            "clear_blank": self.clear_blank.isChecked() and not shape,
            **{option: choice.value for option, choice in self.doubts.items()},
        }

    def preview(self) -> None:
        path, options = self._path, self.options
        if options["rater"] == "":
            self.fail(StudioError("Choose the column that names each row's rater."))
        elif not self._reading.is_busy:  # or its header may still change the choices
            self.job.read(
                lambda c, progress: annotate(c, path, **options, preview=True, progress=progress),
                self._show_changes,
                on_error=self.fail,
            )

    def fail(self, error: StudioError) -> None:
        super().fail(StudioError(self._without_path(str(error))))
        if isinstance(error, AmbiguousError):
            self._rows.setRowVisible(self.doubts[error.option], True)
        self.summary.clear()
        self.tabs.setCurrentWidget(self.first_rows)

    def _read(self) -> None:
        path, encoding = self._path, self.encoding.value
        self._reading.compute(
            lambda _: preview_table(path, encoding), self._show_table, on_error=self.fail
        )

    def _show_table(self, table: TablePreview) -> None:
        self.first_rows.fill(table.header, table.rows)
        is_first, self._header = not self._header, [each for each in table.header if each]
        for each in self.keys:
            each.offer(self._header)
        unchosen = {"": "Choose…"}
        self.rater.offer(unchosen | {each: each for each in self._header})
        self.raters.offer({each: each for each in self._header}, self.raters.ticked)
        if is_first and (rater := next((h for h in self._header if h.lower() == "rater"), None)):
            self.rater.show_value(rater)
            self.shape.show_value("long")
        self._follow()

    def _follow(self) -> None:
        """Show the choices that matter now, with room for one more key, and nothing to apply."""
        while len(self.keys) > 1 and not (self.keys[-1].pair or self.keys[-2].pair):
            self.keys.pop().deleteLater()
        if not self.keys or self.keys[-1].pair:
            unchosen = "No other" if self.keys else "Automatic"
            self.keys.append(KeyChoice(self._session, unchosen, self._follow))
            self.keys[-1].offer(self._header)
            self._keys.addWidget(self.keys[-1])
        shape = self.shape.value
        self._rows.setRowVisible(self._keys, shape != "sketches")
        self._rows.setRowVisible(self.rater, shape in ("long", "sketches"))
        self._rows.setRowVisible(self.raters, shape == "raters")
        self._rows.setRowVisible(self.question, shape in ("raters", "sketches"))
        self._rows.setRowVisible(self.clear_blank, not shape)
        self.summary.setText("Comparing…")
        self.changes.setRowCount(0)
        self.notes.setRowCount(0)
        self.preview_soon()

    def _show_changes(self, report: AnnotateReport) -> None:
        listed, problems = report.changes[:_MOST_LISTED], report.problems
        summary = f"{report}, in {count(len(report.changes), 'value')}." if listed else f"{report}."
        if len(listed) < len(report.changes):
            summary += f" The first {len(listed)} are listed."
        warnings: list[str] = [note for note in report.notes if note.kind == "caution"]
        if problems:
            warnings.append(f"{count(len(problems), 'row')} cannot be applied: see the notes.")
        self.summary.setText(summary)
        kept = [(*each[1:], "Stays as it is now") for each in report.conflicts[:_MOST_LISTED]]
        header = ["Sketch", "Field", "Now", "In the table"]
        if kept:
            self._rows.setRowVisible(self.doubts["newer"], True)
            header.append("Edited in both")
        self.changes.fill(header, [*kept, *(each[1:] for each in listed)])
        self.notes.fill(["Note"], ([self._without_path(n)] for n in report.notes[:_MOST_LISTED]))
        self.tabs.setCurrentWidget(self.changes if kept or listed else self.notes)
        self.allow(True, "\n".join(warnings))

    def _without_path(self, message: str) -> str:
        """The title already names the file."""
        return message.removeprefix(f"{self._path}: ")


def apply_table(
    window: QWidget, session: Session, table: Path | None = None, *, ratings: bool = False
) -> None:
    path = table or ask_file(window, "A table with a row for each sketch", _TABLES)
    if path is None or not (dialog := TableDialog(window, session, path, ratings)).ask():
        return
    options = dialog.options

    def report(result: AnnotateReport) -> None:
        message = f"{path.name}: {result}." + (" Undo reverses it." if result.changed else "")
        if result.problems:
            message += f" {count(len(result.problems), 'row')} could not be applied."
        if result.conflicts:
            message += f" Kept {count(len(result.conflicts), 'value')} edited here too."
        details = "\n".join(result.notes)
        session.notify(
            message,
            {"Details": lambda: show_text(window, path.name, details, str(result))},
            alert=bool(result.problems or result.conflicts),
            holds=partial(session.can_undo, edit) if result.changed else None,
        )

    edit = session.edit_with_progress(
        "Applying the table",
        lambda c, progress: annotate(c, path, **options, progress=progress),
        report,
    )
