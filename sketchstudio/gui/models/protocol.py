"""Choosing how models are tested, and what to score without training."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from sketchstudio.collection import Field
from sketchstudio.gui.widgets.controls import Choice, button, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.models.model_file import SUFFIX
from sketchstudio.tasks.evaluating import Protocol
from sketchstudio.tasks.training import Listed

_GROUPS = "Equal values share a fold, and count once in the interval."
_SPLIT = "Trains on the sketches whose value is train, and tests on those with test."
_NO_FIELDS = "Grouping and splits need a field: import a table, or use Analyse › Split."
_SCORING = "Nothing is trained. Sketches that the model learned from are left out."
_PREDICTIONS = (
    "A field that holds each sketch's guess, or an .npz file with the arrays names, classes and"
    " probabilities."
)
_SPLITTING = (
    "Writes train, valid or test in the field split, for the sketches in the scope. A participant's"
    " sketches, and copies, stay on one side."
)


class SplitDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self.test = number("Share to test on", 20, 1, 50, "%")
        self.valid = number("Share to validate on", 0, 0, 40, "%")
        self.seed = number("Seed", 0, 0, 999_999)
        shares = form({"Test": self.test, "Validation": self.valid, "Seed": self.seed})
        about = text(_SPLITTING, "muted", wrap=True)
        super().__init__(parent, "Split for training", about, shares, action="Split")


class ProtocolDialog(Dialog):
    def __init__(self, parent: QWidget, protocol: Protocol, fields: Sequence[Field]) -> None:
        own = [each for each in fields if each.is_users]
        splits = [each.name for each in own if each.type == "text"]
        self.by_folds = QRadioButton("Cross-validation")
        self.by_split = QRadioButton("A fixed split")
        self.folds = number("Folds", protocol.folds, 2, 50)
        self.seed = number("Seed", protocol.seed, 0, 999_999)
        self.split = Choice("Field of the split", splits)
        self.split.show_value(protocol.split or "split")
        groups: dict[str | None, str] = {each.name: each.name for each in own}
        self.group = Choice("Group by", {None: "The participant", "": "Nothing"} | groups)
        self.group.show_value(protocol.group)
        self.by_split.setEnabled(bool(splits))
        self.group.setEnabled(bool(own))
        content = column(
            form({"Group by": self.group}),
            text(_GROUPS if own else _NO_FIELDS, "muted", wrap=True),
            self.by_folds,
            row(form({"Folds": self.folds}), form({"Seed": self.seed})),
            self.by_split,
            form({"Field": self.split}),
            text(_SPLIT, "muted", wrap=True),
        )
        super().__init__(parent, "How models are tested", content, action="OK")
        self.by_split.toggled.connect(self._enable)
        (self.by_split if protocol.split in splits else self.by_folds).setChecked(True)
        self._enable()

    @property
    def protocol(self) -> Protocol:
        split = self.split.value if self.by_split.isChecked() else None
        return Protocol((), self.group.value, split, self.folds.value(), self.seed.value())

    def _enable(self) -> None:
        self.split.setEnabled(self.by_split.isChecked())
        for each in (self.folds, self.seed):
            each.setEnabled(not self.by_split.isChecked())


class ScoreDialog(Dialog):
    def __init__(self, parent: QWidget, models: Sequence[Listed], fields: Sequence[Field]) -> None:
        columns = [each.name for each in fields if each.is_users and each.type == "text"]
        self._titles = {each.name: each.title for each in models}
        self.of_model = QRadioButton("A trained model")
        self.of_model.setChecked(True)
        self.of_field = QRadioButton("Predictions made elsewhere")
        self.model = Choice("Model to score", self._titles)
        self.among_labels = QCheckBox("Choose only among these sketches' categories")
        self.field = Choice("Predictions to score", columns)
        self.field.show_value(next((name for name in columns if "pred" in name.lower()), None))
        browse = button("A file…", self._browse)
        self.open_file = button("A file…", self._browse_predictions)
        self.open_file.setAccessibleName("A file of probabilities…")
        content = column(
            self.of_model,
            row((self.model, 1), browse),
            self.among_labels,
            text(_SCORING, "muted", wrap=True),
            self.of_field,
            row((self.field, 1), self.open_file),
            text(_PREDICTIONS, "muted", wrap=True),
        )
        super().__init__(parent, "Score a model or its predictions", content, action="Score")
        self.field.setEnabled(False)
        self.of_field.toggled.connect(self._enable)
        for each in (self.model, browse, self.among_labels):
            self.of_model.toggled.connect(each.setEnabled)

    def _enable(self) -> None:
        self.field.setEnabled(self.of_field.isChecked())
        self.allow(self.of_model.isChecked() or bool(self.field.count()))

    def _browse_predictions(self) -> None:
        if path := ask_file(self, "Open a model's probabilities", "NumPy arrays (*.npz)"):
            self.field.insertItem(0, path.name, str(path))
            self.field.setCurrentIndex(0)
            self.of_field.setChecked(True)
            self._enable()

    def _browse(self) -> None:
        if path := ask_file(self, "Open a model", f"Models (*{SUFFIX});;All files (*)"):
            self._titles[str(path)] = Path(path).name
            self.model.offer(self._titles)
            self.model.show_value(str(path))
