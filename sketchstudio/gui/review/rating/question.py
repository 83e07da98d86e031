"""Adding a question for raters, or changing one."""

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from sketchstudio.collection import Field, clean_name
from sketchstudio.gui.widgets.controls import Choice, form, number, set_optional_text, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import STRETCH, panel, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.sketch import Question

_KINDS = {"scale": "A number on a scale", "choice": "One of several", "guess": "What is this?"}
_LIMIT = 1_000_000


class QuestionDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, field: Field | None = None) -> None:
        self._session, self._field = session, field
        start = (field and field.question) or Question("scale")
        self.name = TextField("Name", placeholder="Of its field, such as neatness")
        self.prompt = TextField("Question", placeholder="As the raters will read it")
        # Answers that have been given are numbers or words, and stay so.
        kinds = {k: t for k, t in _KINDS.items() if not field or (k == "scale") == start.is_scale}
        self.kind = Choice("Answer", kinds, self._follow)
        self.low = number("Lowest", int(start.low // 1), -_LIMIT, _LIMIT)
        self.high = number("Highest", -int(-start.high // 1), -_LIMIT, _LIMIT)
        self.choices = QPlainTextEdit("\n".join(start.choices), tabChangesFocus=True)
        self.choices.setAccessibleName("Choices")
        self.choices.setPlaceholderText("One on each line")
        self.choices.setFixedHeight(120)
        self.offer = QCheckBox("Offer the collection's categories while they type")
        self._range = panel(row(self.low, text("to", "muted"), self.high, STRETCH))
        self._problem = text(role="warning", wrap=True)
        self._rows = form(
            {
                "Name": self.name,
                "Question": self.prompt,
                "Answer": self.kind,
                "From": self._range,
                "Choices": self.choices,
                "": self.offer,
            }
        )
        title, action = ("Change the question", "Save") if field else ("Add a question", "Add")
        super().__init__(parent, title, self._rows, self._problem, STRETCH, action=action)
        self.setMinimumWidth(500)
        self.name.setText(field.name if field else "")
        self.prompt.setText(start.prompt)
        self.kind.show_value(start.kind)
        self.offer.setChecked(start.kind == "guess" and bool(start.choices))
        for signal in (self.name.textChanged, self.low.valueChanged, self.high.valueChanged):
            signal.connect(lambda _: self._follow())
        self.choices.textChanged.connect(self._follow)
        self._follow()

    @property
    def field_name(self) -> str:
        return clean_name(self.name.text()) or ""

    @property
    def question(self) -> Question:
        kind, prompt = self.kind.value, self.prompt.text().strip()
        if kind == "scale":
            return Question(kind, prompt, low=self.low.value(), high=self.high.value())
        if kind == "guess":
            offered = self._session.overview.categories if self.offer.isChecked() else ()
            return Question(kind, prompt, tuple(offered))
        lines = map(clean_name, self.choices.toPlainText().splitlines())
        return Question(kind, prompt, tuple(dict.fromkeys(filter(None, lines))))

    def _follow(self) -> None:
        question, name = self.question, self.field_name
        shown = {"scale": self._range, "choice": self.choices, "guess": self.offer}
        for kind, widget in shown.items():
            self._rows.setRowVisible(widget, kind == question.kind)
        others = {n.casefold() for n, each in self._session.fields.items() if each != self._field}
        problem = f"There is already a field called {name}." if name.casefold() in others else ""
        if question.is_scale and question.low >= question.high:
            problem = "A scale goes from a lower number to a higher one."
        set_optional_text(self._problem, problem)
        has_choices = question.kind != "choice" or len(question.choices) > 1
        self.allow(bool(name) and has_choices and not problem)
