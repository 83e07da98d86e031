"""Adding a question for raters, or changing one."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from sketchstudio.collection import Field, clean_name
from sketchstudio.errors import StudioError
from sketchstudio.gui.widgets.controls import Choice, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import STRETCH, panel, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.sketch import Question
from sketchstudio.sketch.ratings import worded_points

_KINDS = {"scale": "A number on a scale", "choice": "One of several", "guess": "What is this?"}
_RANDOM = 0
_LIMIT = 1_000_000


class QuestionDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, field: Field | None = None) -> None:
        self._session, self._field = session, field
        start = (field and field.question) or Question("scale")
        self.name = TextField("Name", placeholder="Of its field, such as neatness")
        self.prompt = TextField("Question", placeholder="Such as: How good a {label} is this?")
        # Answers that have been given are numbers or words, and stay so.
        kinds = {k: t for k, t in _KINDS.items() if not field or (k == "scale") == start.is_scale}
        self.kind = Choice("Answer", kinds)
        self.low = number("Lowest", int(start.low // 1), -_LIMIT, _LIMIT)
        self.high = number("Highest", -int(-start.high // 1), -_LIMIT, _LIMIT)
        self.choices = _lines("Choices", "One on each line", start.choices)
        worded = (f"{point} = {meaning}" for point, meaning in start.words)
        self.words = _lines("Words", "Optional, one on each line: 1 = not at all", worded)
        samples = (each.question.sample for each in session.fields.values() if each.question)
        about: dict[object, str] = {"": "All that pass the filters"}
        about |= {} if field else {_RANDOM: "A random sample of those"}
        about |= {tag: f"Those tagged “{tag}”" for tag in samples if tag}
        self.about = Choice("Sketches", about).keep_narrow()
        self.about.show_value(start.sample)
        self.sample_size = number("Size of the sample", 50, 1, _LIMIT)
        groups = ["label", *(each.name for each in session.fields.values() if each.is_users)]
        self.balance = Choice("Balanced by", {None: "Nothing"} | {n: n for n in groups})
        balanced = text("balanced by", "muted"), (self.balance.keep_narrow(), 1)
        self._sample = panel(row(self.sample_size, *balanced))
        self.offer = QCheckBox("Offer the collection's categories while they type")
        self._range = panel(row(self.low, text("to", "muted"), self.high, STRETCH))
        self._rows = form(
            {
                "Name": self.name,
                "Question": self.prompt,
                "Answer": self.kind,
                "From": self._range,
                "Words": self.words,
                "Choices": self.choices,
                "": self.offer,
                "Sketches": self.about,
                "How many": self._sample,
            }
        )
        title, action = ("Change the question", "Save") if field else ("Add a question", "Add")
        super().__init__(parent, title, self._rows, STRETCH, action=action, width=500)
        self.name.setText(field.name if field else "")
        self.prompt.setText(start.prompt)
        self.kind.show_value(start.kind)
        self.offer.setChecked(start.kind == "guess" and bool(start.choices))
        self.follow_controls(self._follow)

    @property
    def field_name(self) -> str:
        return clean_name(self.name.text()) or ""

    @property
    def sample(self) -> tuple[int | None, str | None]:
        """The size of a new sample, if one is wanted, and the field that balances it."""
        return self.sample_size.value() if self.about.value == _RANDOM else None, self.balance.value

    @property
    def question(self) -> Question:
        """Raises if the scale's words cannot be read."""
        question = replace(self._answers(), sample=self.about.value or "")
        lines = self.words.toPlainText().splitlines() if question.is_scale else []
        return replace(question, words=worded_points(lines))

    def _answers(self) -> Question:
        kind, prompt = self.kind.value, self.prompt.text().strip()
        if kind == "scale":
            return Question(kind, prompt, low=self.low.value(), high=self.high.value())
        if kind == "guess":
            offered = self._session.overview.categories if self.offer.isChecked() else ()
            return Question(kind, prompt, tuple(offered))
        lines = map(clean_name, self.choices.toPlainText().splitlines())
        return Question(kind, prompt, tuple(dict.fromkeys(filter(None, lines))))

    def _follow(self) -> None:
        question, name = self._answers(), self.field_name
        shown = {"scale": self._range, "choice": self.choices, "guess": self.offer}
        for kind, widget in shown.items():
            self._rows.setRowVisible(widget, kind == question.kind)
        self._rows.setRowVisible(self.words, question.is_scale)
        self._rows.setRowVisible(self._sample, self.about.value == _RANDOM)
        others = {n.casefold() for n, each in self._session.fields.items() if each != self._field}
        problem = f"There is already a field called {name}." if name.casefold() in others else ""
        if question.is_scale and question.low >= question.high:
            problem = "A scale goes from a lower number to a higher one."
        known = {each.casefold() for each in self._session.fields}
        if unknown := [each for each in question.named if each.casefold() not in known]:
            problem = f"No field is called {unknown[0]}."
        try:
            if odd := [point for point, _ in self.question.words if not question.takes(point)]:
                problem = f"{odd[0]} is not on the scale."
        except StudioError as error:
            problem = f"{error}."
        has_choices = question.kind != "choice" or len(question.choices) > 1
        self.allow(bool(name) and has_choices and not problem, problem)


def _lines(name: str, placeholder: str, lines: Iterable[str]) -> QPlainTextEdit:
    box = QPlainTextEdit("\n".join(lines), tabChangesFocus=True, placeholderText=placeholder)
    box.setAccessibleName(name)
    box.setFixedHeight(120)
    return box
