"""File › Export: which sketches, in what form, and where."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.collection import Among, Condition
from sketchstudio.formats.tables import WRITTEN_SUFFIXES
from sketchstudio.gui.widgets.controls import Choice, form, number
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.file_dialogs import ask_folder, ask_save
from sketchstudio.locations import safe_name
from sketchstudio.session import Session
from sketchstudio.tasks.exporting import SIZES, export
from sketchstudio.wording import count

_RATINGS = "ratings"
_PICTURES, _STROKE3, _DRAWINGS = "pictures", "stroke3", "drawings"
_KINDS = {
    ".xlsx": "A table of every field, for Excel",  # first: a spreadsheet respells a CSV's cells
    ".csv": "A table of every field, as CSV",
    ".parquet": "A table of every field, as Parquet",
    _RATINGS: "The ratings, one row for each sketch and rater, as CSV",
    ".ndjson": "Sketches and their fields, as ndjson",
    "": "Pictures, in a folder for each category",
    ".zip": "Pictures, in a zip of those folders",
    ".npz": "Feature vectors, for NumPy",
    _PICTURES: "A training set of square pictures, in folders",
    _STROKE3: "A training set of stroke-3 arrays, for sketch-rnn",
    _DRAWINGS: "A training set as Parquet, with the drawings",
}
_TRAINING_SETS = {_PICTURES: "", _STROKE3: ".npz", _DRAWINGS: ".parquet"}
_TABLES = (".csv", ".xlsx", ".parquet")
_IMAGES = {"svg": "SVG where there are strokes, else PNG", "png": "PNG"}


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, choices: Sequence[str]) -> None:
        self.which = Choice("What to export", choices)
        is_rated = any(field.question for field in session.fields.values())
        kinds = {kind: title for kind, title in _KINDS.items() if is_rated or kind != _RATINGS}
        self.kind = Choice("Format", kinds, self._show_options)
        self.images = Choice("Files", _IMAGES)
        self.features = FeatureChoice(session)
        self.per_row = Choice("One row per", {False: "Sketch", True: "Stroke, with its part"})
        self.side = number("Size of the pictures", 224, SIZES[0], SIZES[-1], " px")
        texts = (name for name, f in session.fields.items() if f.is_users and f.type == "text")
        self.by = Choice("Divided by", {name: name or "Nothing" for name in ("", *texts)})
        self.by.show_value("split")
        self.clean = QCheckBox("Leave out excluded sketches")
        self._rows = form(
            {
                "Sketches": self.which,
                "As": self.kind,
                "One row per": self.per_row,
                "Files": self.images,
                "Features": self.features,
                "Size": self.side,
                "Divided by": self.by,
            }
        )
        super().__init__(
            parent, "Export", self._rows, self.clean, action="Choose where…", width=460
        )
        self._show_options()

    @property
    def suffix(self) -> str:
        return str(_TRAINING_SETS.get(self.kind.value, self.kind.value))

    @property
    def options(self) -> dict[str, Any]:
        """The chosen options, as `export` takes them."""
        kind = self.kind.value
        return {
            "clean": self.clean.isChecked(),
            "png": self.images.value == "png",
            "size": self.side.value() if kind == _PICTURES else None,
            "by": self.by.value if kind == _PICTURES else None,
            "stroke3": kind == _STROKE3,
            "drawings": kind == _DRAWINGS,
            "strokes": kind in _TABLES and bool(self.per_row.value),
            "ratings": kind == _RATINGS,
            "features": self.features.value,
        }

    def _show_options(self) -> None:
        self._rows.setRowVisible(self.per_row, self.kind.value in _TABLES)
        self._rows.setRowVisible(self.images, self.kind.value in ("", ".zip"))
        self._rows.setRowVisible(self.features, self.kind.value == ".npz")
        for each in (self.side, self.by):
            self._rows.setRowVisible(each, self.kind.value == _PICTURES)
        self.clean.setVisible(self.kind.value not in _TRAINING_SETS)


def export_sketches(window: QWidget, session: Session) -> None:
    if session.collection is None:
        return
    selection, scope = session.selection, session.scope.conditions
    choices: dict[str, tuple[Condition, ...]] = {}
    if scope:
        choices["Those that pass the filters"] = scope
    choices[f"All {count(session.overview.sketches, 'sketch')}"] = ()
    if 0 < len(selection) < session.overview.sketches:
        selected = {f"The {len(selection):,} selected": (Among(selection),)}
        choices = selected | choices if len(selection) > 1 else choices | selected
    dialog = ExportDialog(window, session, list(choices))
    if not dialog.ask():
        return
    where, options = choices[dialog.which.value], dialog.options
    if target := _ask_target(window, session.collection.path.stem, dialog.suffix):
        session.start(
            "Exporting",
            lambda c, progress: export(c, target, where, **options, progress=progress),
            lambda done: session.notify(" ".join([done.method, *done.notes])),
            must_finish=True,
        )


def _ask_target(window: QWidget, stem: str, suffix: str) -> Path | None:
    if suffix == _RATINGS:
        return ask_save(window, "Export", f"{stem} ratings", {".csv": "CSV"})
    if suffix:
        alike = [suffix, *WRITTEN_SUFFIXES] if suffix in WRITTEN_SUFFIXES else [suffix]
        return ask_save(window, "Export", stem, {each: _KINDS[each] for each in alike})
    folder = ask_folder(window, "Where to put the export")
    if folder is None or not any(folder.iterdir()):
        return folder
    names = (folder / f"{safe_name(stem)} export {number}" for number in range(1, 10_000))
    return next(name for name in names if not name.exists())
