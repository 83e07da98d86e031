"""The controls that ask a comparison's question."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from sketchstudio.gui.widgets.controls import STRETCH, Action, Choice, column, row, text
from sketchstudio.tasks.questions import Choices, Question

_LETTERS = 11


class QuestionBar(QWidget):
    """What the user has not chosen follows the suggestion, as fields arrive with an import."""

    def __init__(self, on_change: Action) -> None:
        super().__init__()
        self._on_change = on_change
        self._chosen: set[Choice] = set()
        self._categorical: set[str] = set()
        self.measure = self._choice("Measure", "A number gives means, and text gives shares")
        self.by = self._choice("Group by", "Numbers and dates with many values are cut into ranges")
        self.colour = self._choice("Colour by", "Splits each group by a second field")
        self.unit = self._choice(
            "Intervals by", "What the intervals resample: ten drawings by one child are one child"
        )
        self._choices = (self.measure, self.by, self.unit, self.colour)
        self.ranges = QCheckBox("In ranges", checked=True)
        self.ranges.setToolTip("Untick it for one group for each value")
        self.ranges.clicked.connect(lambda: on_change())
        titled = (
            (column(text(each.accessibleName(), "muted"), each, spacing=3), 4)
            for each in (self.measure, self.by, self.colour, self.unit)
        )
        self.setLayout(row(*titled, column(STRETCH, self.ranges), spacing=10))

    @property
    def value(self) -> Question:
        colour = self.colour.value if self.colour.isEnabled() else None
        parts = self.by.value, self.unit.value, colour, self.ranges.isChecked()
        return Question(self.measure.value, *parts)

    def reset(self) -> None:
        self._chosen.clear()
        self.ranges.setChecked(True)
        self.ranges.hide()
        self.hide()

    def offer(self, offered: Choices) -> None:
        groups = {name: name for name in offered.groups}
        options = (
            {name: name for name in offered.measures},
            {None: "Nothing"} | groups,
            {None: "Each sketch"} | {name: name for name in offered.units},
            {None: "Nothing"} | groups,
        )
        for choice, listed, suggested in zip(
            self._choices, options, offered.suggested, strict=False
        ):
            is_kept = choice in self._chosen and choice.value in listed
            choice.offer(listed)
            if not is_kept:
                choice.show_value(suggested)
        self._categorical = offered.categorical
        self._allow_colour()

    def offer_ranges(self, is_binned: bool) -> None:
        self.ranges.setVisible(is_binned or not self.ranges.isChecked())

    def show_question(self, question: Question) -> None:
        for choice, name in zip(self._choices, question, strict=False):
            choice.show_value(name)
        self._chosen.update(self._choices)
        self._allow_colour()

    def _choice(self, name: str, tip: str) -> Choice:
        def changed() -> None:
            self._chosen.add(made)
            self._allow_colour()
            self._on_change()

        made = Choice(name, (), changed)
        made.setToolTip(tip)
        made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        made.setMinimumContentsLength(_LETTERS)
        return made

    def _allow_colour(self) -> None:
        self.colour.setEnabled(self.measure.value not in self._categorical)
