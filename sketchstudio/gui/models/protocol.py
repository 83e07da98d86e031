"""Choosing how models are tested, and what to score without training."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.collection import Field
from sketchstudio.gui.widgets.controls import Choice, button, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.models.model_file import SUFFIX
from sketchstudio.tasks.evaluating import Protocol, Run, evaluate_model, evaluate_predictions
from sketchstudio.tasks.training import Listed

_TESTING = (
    "A group's sketches share a fold, and count once in the interval. A split trains on the"
    " sketches whose value is train, and tests on those with test."
)
_NO_FIELDS = "Grouping and splits need a field: import a table, or use Analyse › Split."
_SCORING = (
    "Nothing is trained, and sketches that a model learned from are left out. A file is a saved"
    " model, or an .npz with the arrays names, classes and probabilities."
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
    def __init__(self, parent: QWidget, protocol: Protocol, fields: Iterable[Field]) -> None:
        own = [each for each in fields if each.is_users]
        splits = {each.name: f"The split in {each.name}" for each in own if each.type == "text"}
        self.split = Choice("Test by", {None: "Cross-validation"} | splits, self._follow)
        self.split.show_value(protocol.split)
        self.folds = number("Folds", protocol.folds, 2, 50)
        self.seed = number("Seed", protocol.seed, 0, 999_999)
        groups = {each.name: each.name for each in own}
        self.group = Choice("Group by", {None: "The participant", "": "Nothing"} | groups)
        self.group.show_value(protocol.group)
        controls = (self.group, self.split, self.folds, self.seed)
        rows = form({each.accessibleName(): each for each in controls})
        about = text(_TESTING if own else _NO_FIELDS, "muted", wrap=True)
        super().__init__(parent, "How models are tested", rows, about, action="OK")
        self._follow()

    @property
    def protocol(self) -> Protocol:
        return Protocol(
            (), self.group.value, self.split.value, self.folds.value(), self.seed.value()
        )

    def _follow(self) -> None:
        for each in (self.folds, self.seed):
            each.setEnabled(self.split.value is None)


class ScoreDialog(Dialog):
    """One list has the trained models, and predictions that were made elsewhere."""

    def __init__(self, parent: QWidget, models: Sequence[Listed], fields: Iterable[Field]) -> None:
        self.among_labels = QCheckBox("Choose only among these sketches' categories")
        self.out_of_fold = QCheckBox("These are out of fold: score them whatever the split")
        self.scored = Choice("What to score", (), self._follow)
        self._is_model: list[bool] = []
        for model in models:
            self._add(model.name, model.title, is_model=True)
        for each in fields:
            if each.is_users and each.type == "text":
                self._add(each.name, f"The guesses in {each.name}", is_model=False)
        self.open_file = button("A file…", self._browse)
        content = row((self.scored, 1), self.open_file), self.among_labels, self.out_of_fold
        about = text(_SCORING, "muted", wrap=True)
        super().__init__(
            parent, "Score a model or its predictions", *content, about, action="Score"
        )

    @property
    def task(self) -> Callable[..., Run]:
        """Takes the collection, and the options that models and predictions share."""
        name, among_labels = self.scored.value, self.among_labels.isChecked()
        if self._is_model[self.scored.currentIndex()]:
            return lambda c, **options: evaluate_model(
                c, name, among_labels=among_labels, **options
            )
        whole: dict[str, Any] = {"split": ""} if self.out_of_fold.isChecked() else {}
        return lambda c, **options: evaluate_predictions(c, name, **options | whole)

    def _add(self, name: str, title: str, *, is_model: bool) -> None:
        self._is_model.append(is_model)
        self.scored.addItem(title, name)

    def _follow(self) -> None:
        self.among_labels.setEnabled(is_model := self._is_model[self.scored.currentIndex()])
        self.out_of_fold.setEnabled(not is_model)

    def _browse(self) -> None:
        kinds = f"Models and probabilities (*{SUFFIX} *.npz);;All files (*)"
        if path := ask_file(self, "Open a model, or its probabilities", kinds):
            self._add(str(path), path.name, is_model=path.suffix.lower() != ".npz")
            self.scored.setCurrentIndex(self.scored.count() - 1)
