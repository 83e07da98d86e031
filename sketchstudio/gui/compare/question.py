"""The controls that ask a comparison's question."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.gui.widgets.controls import Action, Choice, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.tasks.comparing import Choices, Design

_LETTERS = 11
_TITLE_HEIGHT = 20  # as tall as the tick box that comes and goes beside one title


class QuestionBar(QWidget):
    """What the user has not chosen follows the suggestion, as fields arrive with an import."""

    def __init__(self, on_change: Action) -> None:
        super().__init__()
        self._on_change = on_change
        self._chosen: dict[Choice, str | None] = {}
        self._categorical: set[str] = set()
        self.measure = self._choice("Measure", "A number gives means, and text gives shares")
        self.by = self._choice("Group by", "Numbers and dates with many values are cut into ranges")
        self.colour = self._choice("Colour by", "Splits each group by a second field")
        self.unit = self._choice(
            "Intervals by", "What the intervals resample: ten drawings by one child are one child"
        )
        self._choices = (self.measure, self.by, self.unit, self.colour)
        self.ranges = QCheckBox("In ranges")
        self.ranges.setToolTip("Untick it for one group for each value")
        self.ranges.clicked.connect(lambda: on_change())
        layout = row(spacing=10)
        for choice in (self.measure, self.by, self.colour, self.unit):
            title = text(choice.accessibleName(), "muted")
            title.setMinimumHeight(_TITLE_HEIGHT)
            heading = row(title, STRETCH, self.ranges) if choice is self.by else title
            layout.addLayout(column(heading, choice, spacing=2), 1)
        self.setLayout(layout)

    @property
    def value(self) -> Design:
        colour = self.colour.value if self.colour.isEnabled() else None
        parts = self.by.value, self.unit.value, colour, self.ranges.isChecked()
        return Design(self.measure.value, *parts)

    def reset(self) -> None:
        self._chosen.clear()
        self.ranges.setChecked(True)
        self.ranges.hide()
        self.hide()

    def offer(self, offered: Choices) -> None:
        groups = {name: name for name in offered.groups}
        options: tuple[dict[Any, str], ...] = (
            {name: name for name in offered.measures},
            {None: "Nothing"} | groups,
            {None: "Each sketch"} | {name: name for name in offered.units},
            {None: "Nothing"} | groups,
        )
        for choice, listed, suggested in zip(
            self._choices, options, offered.suggested, strict=False
        ):
            wanted = self._chosen.get(choice, suggested)
            choice.offer(listed)
            choice.show_value(wanted if wanted in listed else suggested)
        self._categorical = offered.categorical
        self._allow_colour()

    def follow_renames(self, renames: Mapping[str, str]) -> None:
        for choice in self._choices:
            if choice.value in renames:
                self._chosen[choice] = renames[choice.value]

    def offer_ranges(self, is_binned: bool) -> None:
        self.ranges.setVisible(is_binned or not self.ranges.isChecked())

    def show_question(self, question: Design) -> None:
        for choice, name in zip(self._choices, question[:4], strict=True):
            choice.show_value(name)
            self._chosen[choice] = name
        self._allow_colour()

    def _choice(self, name: str, tip: str) -> Choice:
        def changed() -> None:
            self._chosen[made] = made.value
            self._allow_colour()
            self._on_change()

        made = Choice(name, (), changed)
        made.setToolTip(tip)
        made.keep_narrow(_LETTERS)
        return made

    def _allow_colour(self) -> None:
        self.colour.setEnabled(self.measure.value not in self._categorical)
