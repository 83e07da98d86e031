"""Choosing models and their parameters."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QStackedWidget, QWidget

from sketchstudio.gui.widgets.controls import Choice, button, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.models.catalogue import EVERYDAY_MODELS, MODELS, PARAMETERS, default_parameters
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.session import Session

Settings = dict[str, dict[str, Any]]
_USED_ONLY_WITH = {
    "c": ("kernel", "quadratic"),
    "gamma": ("kernel", "rbf"),
    "own_share": ("covariance", "per-category"),
}
_LIMIT = f"Past {MAX_SKETCHES:,} sketches, SVMs and nearest neighbours use a stratified sample."


class ParameterPages(QStackedWidget):
    """A form for each model, in the catalogue's order."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._readers: dict[str, dict[str, Callable[[], Any]]] = {name: {} for name in MODELS}
        for name, model in MODELS.items():
            editors: dict[str, QWidget] = {}
            for key, value in (default_parameters(name) | settings.get(name, {})).items():
                editors[key], self._readers[name][key] = _editor(key, value)
            rows = form({PARAMETERS[key].title: editor for key, editor in editors.items()})
            self.addWidget(panel(column(text(model.about, "muted", wrap=True), rows, STRETCH)))
            _link(editors)

    @property
    def settings(self) -> Settings:
        return {
            name: {key: read() for key, read in each.items()}
            for name, each in self._readers.items()
        }


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, chosen: Sequence[str], settings: Settings) -> None:
        self.models = TickList("Models to compare", _titles(MODELS), chosen)
        self.models.setMinimumSize(220, 260)
        self.models.show_only([*EVERYDAY_MODELS, *chosen])
        self.more = button("More models", self._show_all)
        self.parameters = ParameterPages(settings)
        content = row(column((self.models, 1), self.more), (self.parameters, 1), spacing=16)
        super().__init__(
            parent, "Models and parameters", content, text(_LIMIT, "muted"), action="Compare"
        )
        self.models.currentRowChanged.connect(self.parameters.setCurrentIndex)
        self.models.itemChanged.connect(lambda: self.allow(bool(self.models.ticked)))
        self.models.setCurrentRow(0)

    def _show_all(self) -> None:
        self.models.show_only(MODELS)
        self.models.setMinimumHeight(415)
        self.more.hide()


class TrainDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, model: str, settings: Settings) -> None:
        self.parameters = ParameterPages(settings)
        self.model = Choice("Model", _titles([*EVERYDAY_MODELS, model]), self._show_parameters)
        self.features = FeatureChoice(session)
        self.model.show_value(model)
        self._show_parameters()
        about = "The model learns from the labelled sketches in the scope, then guesses in Draw."
        if session.overview.sketches > MAX_SKETCHES:
            about += f" {_LIMIT}"
        expert = QCheckBox("More models, and their parameters")
        content = text(about, "muted", wrap=True), row((self.model, 1), (self.features, 1)), expert
        super().__init__(parent, "Train a model", *content, self.parameters, action="Train")
        self.parameters.hide()
        expert.toggled.connect(self.parameters.setVisible)
        expert.toggled.connect(lambda: self.model.offer(_titles(MODELS)))

    def _show_parameters(self) -> None:
        self.parameters.setCurrentIndex(list(MODELS).index(self.model.value))


def _titles(names: Iterable[str]) -> dict[str, str]:
    return {name: MODELS[name].title for name in names}


def _link(editors: dict[str, QWidget]) -> None:
    """Grey out the parameters that the present choices make idle."""

    def update() -> None:
        for key, (master, value) in _USED_ONLY_WITH.items():
            if key in editors and isinstance(choice := editors.get(master), Choice):
                editors[key].setEnabled(choice.value == value)

    for editor in editors.values():
        if isinstance(editor, Choice):
            editor.currentIndexChanged.connect(update)
    update()


def _editor(key: str, value: Any) -> tuple[QWidget, Callable[[], Any]]:
    title, choices, limits = PARAMETERS[key].title, PARAMETERS[key].choices, PARAMETERS[key].limits
    if choices:
        choice = Choice(title, choices)
        choice.show_value(value)
        return choice, lambda: choice.value
    if isinstance(value, bool):
        tick = QCheckBox()
        tick.setChecked(value)
        tick.setAccessibleName(title)
        return tick, tick.isChecked
    if limits and isinstance(value, int):
        whole = number(title, value, int(limits[0]), int(limits[1]))
        return whole, whole.value
    if limits:
        real = QDoubleSpinBox(decimals=3, minimum=limits[0], maximum=limits[1], value=value)
        real.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        real.setAccessibleName(title)
        return real, real.value
    field = TextField(title)
    field.setText(value)
    return field, field.text
