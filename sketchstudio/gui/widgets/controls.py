"""Everyday controls in the application's style, each with a name for screen readers."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QCompleter,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sketchstudio.gui.theme import COLOURS, icon

Action = Callable[[], object]
STRETCH = None
_CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    """Items are widgets or layouts, alone or with a stretch factor, or `STRETCH`."""
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def form(rows: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows.items():
        label = text(title, "muted")
        label.setContentsMargins(0, 2, 0, 2)  # or it sits above the line of a padded field
        layout.addRow(label, field)
    return layout


def panel(layout: QLayout, role: str = "") -> QFrame:
    """Roles are `card`, `note` and `alert`."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    return area


def text(content: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Never rendered as markup. Roles are `title`, `heading`, `muted` and `warning`."""
    label = QLabel(content, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    if wrap:
        label.setMinimumWidth(1)  # one long word must not widen the window
    return label


def set_optional_text(label: QLabel, content: str) -> None:
    """Set a label that takes no room when it has nothing to say."""
    label.setText(content)
    label.setVisible(bool(content))


def plain_tip(content: str) -> str:
    """Tooltips render markup and cannot be told not to."""
    return f"<p style='white-space: pre-wrap'>{html.escape(content)}</p>" if content else ""


def button(title: str, action: Action, symbol: str = "", *, primary: bool = False) -> QPushButton:
    made = QPushButton(title, autoDefault=False)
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

    def __init__(self, content: str = "", role: str = "") -> None:
        super().__init__(content, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            whole = " ".join(self.text().splitlines())
            area = self.contentsRect()
            fitted = self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, area.width())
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
        self.offer(options)
        if on_change:
            self.currentIndexChanged.connect(lambda: on_change())

    @property
    def value(self) -> Any:
        return self.currentData()

    def offer(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        titles = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        if list(titles.items()) == [
            (self.itemData(i), self.itemText(i)) for i in range(self.count())
        ]:
            return
        chosen = self.value
        with QSignalBlocker(self):
            self.clear()
            for value, title in titles.items():
                self.addItem(title, value)
        self.show_value(chosen)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(max(self.findData(value), 0))


class TextField(QLineEdit):
    """With type-ahead over the words it is offered: Tab takes the first, the arrows choose."""

    entered = Signal()
    """Enter was pressed, or a word was picked from the list."""
    highlights_first = False

    def __init__(self, name: str, symbol: str = "", placeholder: str | None = None) -> None:
        super().__init__(placeholderText=name if placeholder is None else placeholder)
        self.setAccessibleName(name)
        if symbol:
            self.addAction(icon(symbol), QLineEdit.ActionPosition.LeadingPosition)
        self.chosen: str | None = None
        """The word last taken from the list."""
        self._words: list[str] = []
        self._listed: dict[str, str] = {}
        self._lines = QStringListModel(self)
        # Not set as the field's completer, which would write its word back after Enter.
        self._completer = QCompleter(self._lines, self)
        self._completer.setWidget(self)
        self._completer.activated[str].connect(self._click)  # type: ignore[index]
        self.textEdited.connect(self._suggest)
        self.returnPressed.connect(self.entered)

    def offer(self, words: Iterable[str]) -> None:
        self._words = list(words)

    def completions(self) -> dict[str, str]:
        """The lines of the list, each with the text that it stands for."""
        wanted = self.text().strip().casefold()
        matches = [word for word in self._words if wanted and wanted in word.casefold()]
        return {word: word for word in sorted(matches, key=lambda w: w.casefold().index(wanted))}

    def needs_choosing(self) -> bool:
        """Whether Enter has to show the list before it can take the text."""
        return False

    def reset(self) -> None:
        self.setText("")  # unlike clear(), this leaves nothing to undo
        self.chosen = None
        self._suggest()

    def event(self, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if not (isinstance(event, QKeyEvent) and pressed and event.key() in _CHOOSING_KEYS):
            return super().event(event)
        popup, tab = self._popup, event.key() == Qt.Key.Key_Tab
        if popup and popup.isVisible():
            first = next(iter(self._listed.values())) if tab else self.text()
            word = self._listed.get(popup.currentIndex().data(), first)
            popup.hide()
            self._take(word, enter=not tab)
        elif self.needs_choosing() and not tab:
            self._suggest()
        else:
            return super().event(event)
        event.accept()
        return True

    @property
    def _popup(self) -> QAbstractItemView | None:
        """Asking for it makes it, which most fields never need."""
        return self._completer.popup() if self._listed else None

    def _suggest(self) -> None:
        popup, self._listed = self._popup, self.completions()
        if popup and not self._listed:
            popup.hide()
        self._lines.setStringList(list(self._listed))
        if popup := self._popup:
            self._completer.complete()
            if self.highlights_first:
                popup.setCurrentIndex(popup.model().index(0, 0))

    def _click(self, line: str) -> None:
        self._take(self._listed[line], enter=True)

    def _take(self, word: str, *, enter: bool) -> None:
        self.chosen = word
        self.setText(word)
        self.setModified(True)
        if enter:
            self.entered.emit()


def is_leaving(event: QFocusEvent) -> bool:
    """The user has moved on to another control, not just to a pop-up or another program."""
    stays = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
    return event.lostFocus() and event.reason() not in stays


def _filled(layout: QBoxLayout, items: Sequence[Item], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
