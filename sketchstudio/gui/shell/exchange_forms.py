"""The questions that exporting and applying a table ask."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QTableView, QWidget

from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.painting import LEFT
from sketchstudio.gui.shell.import_preview import ENCODINGS
from sketchstudio.gui.widgets.controls import Action, Choice, form, set_optional_text, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.session import Session
from sketchstudio.tasks.annotating import TablePreview, preview_table

RATINGS = "ratings"
EXPORT_KINDS = {
    ".csv": "A table of every field, as CSV",
    ".xlsx": "A table of every field, for Excel",
    ".parquet": "A table of every field, as Parquet",
    RATINGS: "The ratings, one row for each sketch and rater, as CSV",
    ".ndjson": "Sketches and their fields, as ndjson",
    "": "A folder for each category",
    ".zip": "A folder for each category, zipped",
    ".npz": "Feature vectors, for NumPy",
}
_TABLES = (".csv", ".xlsx", ".parquet")
_IMAGES = {"svg": "SVG where there are strokes, else PNG", "png": "PNG"}


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, choices: Sequence[str]) -> None:
        self.which = Choice("What to export", choices)
        is_rated = any(field.question for field in session.fields.values())
        kinds = {kind: title for kind, title in EXPORT_KINDS.items() if is_rated or kind != RATINGS}
        self.kind = Choice("Format", kinds, self._show_options)
        self.images = Choice("Files", _IMAGES)
        self.features = FeatureChoice(session, automatic=True)
        self.per_row = Choice("One row per", {False: "Sketch", True: "Stroke, with its part"})
        self.clean = QCheckBox("Leave out excluded sketches")
        self._rows = form(
            {
                "Sketches": self.which,
                "As": self.kind,
                "One row per": self.per_row,
                "Files": self.images,
                "Features": self.features,
            }
        )
        super().__init__(parent, "Export", self._rows, self.clean, action="Choose where…")
        self.setMinimumWidth(460)
        self._show_options()

    @property
    def by_stroke(self) -> bool:
        return self.kind.value in _TABLES and bool(self.per_row.value)

    def _show_options(self) -> None:
        self._rows.setRowVisible(self.per_row, self.kind.value in _TABLES)
        self._rows.setRowVisible(self.images, self.kind.value in ("", ".zip"))
        self._rows.setRowVisible(self.features, self.kind.value == ".npz")


class KeyChoice(QWidget):
    """A table's column, and the field whose values it holds."""

    def __init__(self, session: Session, no_column: str, on_change: Action) -> None:
        super().__init__()
        self._no_column, self._on_change = no_column, on_change
        self._names = ["name", "label", *(n for n, each in session.fields.items() if each.is_users)]
        self.column = Choice("Key column", {}, self._follow_column).keep_narrow()
        self.field = Choice("Field that it holds", self._names).keep_narrow()
        self.setLayout(row((self.column, 1), text("with the field", "muted"), (self.field, 1)))

    @property
    def pair(self) -> str | None:
        return f"{self.column.value}={self.field.value}" if self.column.value else None

    def offer(self, header: list[str]) -> None:
        headings: dict[str | None, str] = {None: self._no_column}
        self.column.offer(headings | {each: each for each in header if each})
        self.field.setEnabled(self.pair is not None)

    def _follow_column(self) -> None:
        """The field of the same name, or else the sketches' names."""
        heading = (self.column.value or "").casefold()
        self.field.setEnabled(bool(heading))
        self.field.show_value(next((n for n in self._names if n.casefold() == heading), "name"))
        self._on_change()


class TableDialog(Dialog):
    """Shows the table's first rows, so that a wrong encoding or key is seen before it is used."""

    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        self._session, self._path = session, path
        self.encoding = Choice("Encoding", {None: "Automatic"} | ENCODINGS, self._read)
        self.key = KeyChoice(session, "Automatic", self._show_keys)
        self.second_key = KeyChoice(session, "No other", self._show_keys)
        self.rater = Choice("Column of raters", {}, self._show_keys).keep_narrow()
        self.clear_blank = QCheckBox("A blank cell erases the value")
        self.cells = QStandardItemModel()
        grid = QTableView(showGrid=False, wordWrap=False)
        grid.setAccessibleName("The first rows")
        grid.setModel(self.cells)
        grid.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        grid.setSelectionMode(QTableView.SelectionMode.NoSelection)
        grid.setTabKeyNavigation(False)
        grid.verticalHeader().hide()
        grid.verticalHeader().setDefaultSectionSize(24)
        grid.horizontalHeader().setDefaultSectionSize(130)
        grid.horizontalHeader().setDefaultAlignment(LEFT)
        grid.setFixedHeight(172)
        self._notes, self._problem = text(role="muted", wrap=True), text(role="warning", wrap=True)
        self._about = text(wrap=True)
        self._rows = form(
            {
                "Match the column": self.key,
                "And": self.second_key,
                "Raters": self.rater,
                "Encoding": self.encoding,
            }
        )
        super().__init__(
            parent,
            f"Apply {path.name}",
            self._about,
            grid,
            self._notes,
            self._problem,
            self._rows,
            self.clear_blank,
            action="Apply",
        )
        self.setMinimumWidth(640)
        self.cells.setParent(self)
        self._job = session.job_slot(self)
        self._show(TablePreview([], [], []))
        self._read()

    @property
    def keys(self) -> list[str]:
        """Empty if the column of names is to be found."""
        pairs = [self.key.pair, self.second_key.pair] if self.key.pair else []
        return [pair for pair in pairs if pair]

    def _show_keys(self) -> None:
        self._rows.setRowVisible(self.second_key, self.key.pair is not None)
        self.clear_blank.setVisible(not self.rater.value)
        become = "that rater's answers" if self.rater.value else "their fields"
        self._about.setText(
            f"Each row is matched to its sketches, and its other columns become {become}."
            " A table with one row per stroke names their parts."
        )

    def _read(self) -> None:
        path, encoding = self._path, self.encoding.value
        self._job.run(lambda *_: preview_table(path, encoding), self._show, on_error=self._fail)

    def _show(self, preview: TablePreview) -> None:
        self.cells.clear()
        self.cells.setHorizontalHeaderLabels(preview.header)
        for cells in preview.rows:
            self.cells.appendRow([QStandardItem(cell) for cell in cells])
        for each in (self.key, self.second_key):
            each.offer(preview.header)
        raters: dict[str | None, str] = {None: "None: these are not ratings"}
        self.rater.offer(raters | {each: each for each in preview.header if each})
        if not self.rater.value:
            self.rater.show_value(
                next((h for h in preview.header if h.casefold() == "rater"), None)
            )
        self._show_keys()
        set_optional_text(self._notes, "\n".join(preview.notes))
        set_optional_text(self._problem, "")
        self.allow(True)

    def _fail(self, error: StudioError) -> None:
        self._show(TablePreview([], [], []))
        set_optional_text(self._problem, f"{self._path.name}: {error}")
        self.allow(False)
