"""Everyday controls in the application's style, each with a name for screen readers."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFormLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.gui.theme import icon

Action = Callable[[], object]


def form(rows: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows.items():
        label = text(title, "muted")
        label.setContentsMargins(0, 2, 0, 2)  # or it sits above the line of a padded field
        layout.addRow(label, field)
    return layout


def text(content: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label that is never rendered as markup.

    Roles are `title`, `heading`, `muted` and `warning`.
    """
    label = QLabel(content, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    if wrap:
        label.setMinimumWidth(1)  # one long word must not widen the window
    return label


def selectable(label: QLabel) -> QLabel:
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def set_optional_text(label: QLabel, content: str) -> None:
    """Set a label that takes no room when it has nothing to say."""
    label.setText(content)
    label.setVisible(bool(content))


def plain_tip(content: str) -> str:
    """Tooltips render markup and cannot be told not to."""
    return f"<p style='white-space: pre-wrap'>{html.escape(content)}</p>" if content else ""


class SingleClicks:
    """Tells the first click of a double or triple click from the rest.

    The first may bring up the next sketches, and the rest would answer for those unseen.
    """

    _repeated_at: int | None = None

    def is_first(self, press: QMouseEvent) -> bool:
        last, now = self._repeated_at, press.timestamp()
        # Qt reports the third click as a plain press.
        is_third = last is not None and 0 < now - last < QApplication.doubleClickInterval()
        is_repeat = is_third or press.type() == QMouseEvent.Type.MouseButtonDblClick
        self._repeated_at = now if is_repeat else None
        return not is_repeat


class _Button(QPushButton, SingleClicks):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.is_first(event):
            super().mousePressEvent(event)


def button(title: str, action: Action, symbol: str = "", *, primary: bool = False) -> QPushButton:
    made = _Button(title, autoDefault=False)
    made.setProperty("role", "primary" if primary else "")
    if symbol:
        made.setIcon(icon(symbol, COLOURS.on_accent if primary else COLOURS.muted))
    made.clicked.connect(lambda: action())
    return made


def tool(name: str, symbol: str, action: Action, *, checkable: bool = False) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(symbol))
    made.setIconSize(QSize(20, 20))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.setCheckable(checkable)
    (made.toggled if checkable else made.clicked).connect(lambda: action())
    return made


def menu_tool(name: str, symbol: str, actions: Mapping[str, Action]) -> QToolButton:
    made = tool(name, symbol, lambda: None)
    menu = QMenu(made)
    for title, action in actions.items():
        menu.addAction(title, action)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def number(name: str, value: int, low: int, high: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=value, suffix=suffix)
    box.setAccessibleName(name)
    return box


def slider(name: str, low: int, high: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    made.setRange(low, high)
    made.setSingleStep(max((high - low) // 100, 1))
    made.setPageStep(max((high - low) // 10, 2))
    return made


class ElidedLabel(QLabel):
    """One line of plain text that is shortened, not widened, when it does not fit."""

    elide = Qt.TextElideMode.ElideRight

    def __init__(self, content: str = "", role: str = "") -> None:
        super().__init__(content, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            whole = " ".join(self.text().splitlines())
            area = self.contentsRect()
            fitted = self.fontMetrics().elidedText(whole, self.elide, area.width())
            painter.drawText(area, self.alignment(), fitted)
        self.setToolTip(plain_tip(whole) if fitted != whole else "")


class Choice(QComboBox):
    """A drop-down of values, each shown by its title. `show_value` does not call `on_change`."""

    def __init__(
        self, name: str, options: Mapping[Any, str] | Iterable[str], on_change: Action | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMaxVisibleItems(18)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(70)
        self._on_change = on_change
        self._accepted: Any = None
        self.offer(options)
        self.currentIndexChanged.connect(self._changed)

    @property
    def value(self) -> Any:
        return self.currentData()

    def accepts(self, value: Any) -> bool:
        """False goes back to the value before, as for an entry that only opens something."""
        return True

    def offer(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        titles = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        listed = [(self.itemData(i), self.itemText(i)) for i in range(self.count())]
        if list(titles.items()) == listed:
            return
        with QSignalBlocker(self):
            self.clear()
            for value, title in titles.items():
                self.addItem(title, value)
        self.show_value(self._accepted)

    def keep_narrow(self, letters: int = 0) -> Self:
        """Long entries must not widen what it stands in."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        return self

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(max(self.findData(value), 0))
        self._accepted = self.value

    def _changed(self) -> None:
        if self.accepts(self.value):
            self._accepted = self.value
            if self._on_change:
                self._on_change()
        else:
            self.show_value(self._accepted)


class UnscrolledChoice(Choice):
    """For a place that scrolls: the wheel passes over it and changes nothing."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
