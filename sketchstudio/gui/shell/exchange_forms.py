"""The questions that exporting asks."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.gui.widgets.controls import Choice, form
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.session import Session

RATINGS = "ratings"
EXPORT_KINDS = {
    ".xlsx": "A table of every field, for Excel",  # first: a spreadsheet respells a CSV's cells
    ".csv": "A table of every field, as CSV",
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
        self.features = FeatureChoice(session)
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
