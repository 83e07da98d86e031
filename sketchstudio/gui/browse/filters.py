"""The form behind the Filter button."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from sketchstudio.gui.widgets.controls import (
    STRETCH,
    Choice,
    button,
    column,
    form,
    number,
    row,
    text,
)
from sketchstudio.session import Session

_ANY: dict[str | None, str] = {None: "Any"}
_MOST_STROKES = 999
_LABELS = {
    "labelled": "Labelled",
    "unlabelled": "Unlabelled",
    "changed": "Changed since import",
    "model-labelled": "Accepted from a model",
    "misclassified": "Differs from the prediction",
}
_TRAINING = {"included": "Included", "excluded": "Excluded"}
_CONTENT = {"noted": "A note", "with parts": "Named parts", "with strokes": "Strokes"}
_GAME = {"recognized": "Recognised", "unrecognized": "Not recognised"}


class Filters(QFrame):
    changed = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._values_job = session.job_slot(self)
        self.setProperty("role", "card")
        self._session = session
        notify = self.changed.emit
        self.states = {
            name: Choice(name, _ANY | options, notify)
            for name, options in (
                ("Label", _LABELS),
                ("Training", _TRAINING),
                ("Has", _CONTENT),
                ("Quick, Draw!", _GAME),
            )
        }
        self.values = {
            name: Choice(name.capitalize(), _ANY, notify)
            for name in ("tag", "country", "prediction")
        }
        self.bounds = {
            "min_confidence": number("Least confidence", 0, 0, 100, "%"),
            "max_confidence": number("Most confidence", 100, 0, 100, "%"),
            "min_strokes": number("Fewest strokes", 0, 0, _MOST_STROKES),
            "max_strokes": number("Most strokes", _MOST_STROKES, 0, _MOST_STROKES),
        }
        self._unbounded = {name: box.value() for name, box in self.bounds.items()}
        for box in self.bounds.values():
            box.valueChanged.connect(lambda: notify())
        ranges = {
            name.capitalize(): row(
                (self.bounds[f"min_{name}"], 1), text("to"), (self.bounds[f"max_{name}"], 1)
            )
            for name in ("confidence", "strokes")
        }
        rows = form(
            {
                **self.states,
                **{name.capitalize(): each for name, each in self.values.items()},
                **ranges,
            }
        )
        note = (
            "Predictions come from models that had not seen the sketch,"
            " in the latest comparison or audit."
        )
        self.setLayout(
            column(
                rows,
                text(note, "muted", wrap=True),
                row(STRETCH, button("Clear", self.clear)),
                margin=14,
            )
        )

    @property
    def conditions(self) -> dict[str, Any]:
        """Fields of a `Query`, for those controls that are set."""
        chosen = {name: each.value for name, each in self.values.items() if each.value}
        for name, box in self.bounds.items():
            if box.value() != self._unbounded[name]:
                chosen[name] = box.value() / 100 if "confidence" in name else box.value()
        states = tuple(each.value for each in self.states.values() if each.value)
        return chosen | ({"states": states} if states else {})

    def open_below(self, anchor: QWidget) -> None:
        def offer(found: tuple[list[str], list[str]]) -> None:
            lists = *found, self._session.overview.categories
            for choice, names in zip(self.values.values(), lists, strict=True):
                kept = [choice.value] * bool(choice.value)
                choice.offer(_ANY | {name: name for name in [*names, *kept]})

        self._values_job.run(lambda c, _: (c.tags(), c.countries()), offer)
        self.move(anchor.mapToGlobal(anchor.rect().bottomLeft()))
        self.show()

    def clear(self) -> None:
        with QSignalBlocker(self):
            for choice in (*self.states.values(), *self.values.values()):
                choice.show_value(None)
            for name, box in self.bounds.items():
                box.setValue(self._unbounded[name])
        self.changed.emit()
