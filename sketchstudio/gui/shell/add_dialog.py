"""What adding sketches to the open collection asks."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import Overview
from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import Choice, form, number
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.wording import some_of

_LABELLING = {
    "keep": "As in the files and folders",
    "none": "Leave unlabelled",
    "one": "One label for all",
}


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, paths: Sequence[Path], overview: Overview) -> None:
        self.labelling = Choice("Labels", _LABELLING)
        self.one_label = CategoryField("The label", lambda: overview.categories)
        self.first = number("At most, of each category", 0, 0, 10**8)
        self.first.setSpecialValueText("All")
        rows = form({"Labels": self.labelling, "": self.one_label, "Of each category": self.first})
        about = f"Copies {some_of([path.name for path in paths])} into this collection."
        super().__init__(parent, "Add sketches", about, rows, action="Add")
        self.follow_controls(self._follow)

    @property
    def label(self) -> str | None:
        return {"keep": None, "none": "", "one": self.one_label.text()}[self.labelling.value]

    @property
    def per_category(self) -> int | None:
        return self.first.value() or None

    def _follow(self) -> None:
        has_one = self.labelling.value == "one"
        self.one_label.setEnabled(has_one)
        self.allow(not has_one or self.one_label.label is not None)
