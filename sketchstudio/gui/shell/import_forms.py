"""The questions that importing asks."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.collection import Overview
from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import Choice, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.tasks.importing import quickdraw_categories
from sketchstudio.wording import count, some_of

_LABELLING = {
    "keep": "As in the files and folders",
    "none": "Leave unlabelled",
    "one": "One label for all",
}


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, paths: Sequence[Path], overview: Overview) -> None:
        self.labelling = Choice("Labels", _LABELLING, self._enable)
        self.one_label = CategoryField("The label", lambda: overview.categories)
        self.one_label.setEnabled(False)
        self.first = number("At most, of each category", 0, 0, 10**8)
        self.first.setSpecialValueText("All")
        rows = form({"Labels": self.labelling, "": self.one_label, "Of each category": self.first})
        about = text(
            f"Copies {some_of([path.name for path in paths])} into this collection.", wrap=True
        )
        super().__init__(parent, "Add sketches", about, rows, action="Add")

    @property
    def label(self) -> str | None:
        return {"keep": None, "none": "", "one": self.one_label.text()}[self.labelling.value]

    @property
    def per_category(self) -> int | None:
        return self.first.value() or None

    def _enable(self) -> None:
        self.one_label.setEnabled(self.labelling.value == "one")


class QuickDrawDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self.search = TextField("Find a category", "magnify")
        self.categories = TickList("Categories to get", {n: n for n in quickdraw_categories()})
        self.categories.setMinimumHeight(260)
        self.each = number("Drawings of each category", 200, 1, 400_000)
        self.raw = QCheckBox("With the pen's timing (about eight times the download)")
        self._total = text(role="muted", wrap=True)
        content = (
            self.search,
            (self.categories, 1),
            form({"Of each category": self.each}),
            self.raw,
            self._total,
        )
        super().__init__(parent, "Get Quick, Draw!", *content, action="Get them")
        self.search.textChanged.connect(self.categories.narrow_to)
        self.categories.itemChanged.connect(self._count)
        self.each.valueChanged.connect(self._count)
        self._count()

    def _count(self) -> None:
        chosen = self.categories.ticked
        self.allow(bool(chosen))
        drawings = count(len(chosen) * self.each.value(), "drawing")
        total = f"{drawings} of {some_of(chosen)}, from Google (CC BY 4.0)."
        self._total.setText(total if chosen else "Tick the categories you want.")
