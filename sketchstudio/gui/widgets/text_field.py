"""A line to type in, and what its events mean."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QLineEdit, QWidget

from sketchstudio.gui.theme import icon

_CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class TextField(QLineEdit):
    """A field with type-ahead over offered words: Tab takes the first, the arrows choose."""

    entered = Signal()
    """Enter was pressed, or a word was picked from the list."""
    changed = Signal()
    """The text has changed, or the list's highlight has moved or gone."""
    highlights_first = False

    def __init__(self, name: str, symbol: str = "", placeholder: str | None = None) -> None:
        super().__init__(placeholderText=name if placeholder is None else placeholder)
        self.setAccessibleName(name)
        if symbol:
            self.addAction(icon(symbol), QLineEdit.ActionPosition.LeadingPosition)
        self.chosen: str | None = None
        """The word last taken from the list."""
        self.button: QWidget | None = None
        """One that names the highlighted word, so that pressing it takes the word as Enter does."""
        self._words: list[str] = []
        self._listed: dict[str, str] = {}
        self._lines = QStringListModel(self)
        # Not set as the field's completer, which would write its word back after Enter.
        self._completer = QCompleter(self._lines, self)
        self._completer.setWidget(self)
        self._completer.activated[str].connect(self._click)  # type: ignore[index]
        self._completer.highlighted[str].connect(self.changed)  # type: ignore[index]
        self.textEdited.connect(self._suggest)
        self.textChanged.connect(self.changed)  # Qt sends it after textEdited
        self.returnPressed.connect(self.entered)

    @property
    def highlighted(self) -> str | None:
        """The word of the list's highlighted line, while the list is open."""
        if (popup := self._popup) and popup.isVisible():
            return self._listed.get(popup.currentIndex().data())
        return None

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

    def settle(self) -> None:
        """Shut the list, and write out its highlighted word."""
        word = self.highlighted
        if popup := self._popup:
            popup.hide()
        if word:
            self._take(word, enter=False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A press beside the list shuts it, and on X11 would go no further."""
        if event.type() == QEvent.Type.Hide:
            self.changed.emit()
        is_press = event.type() == QEvent.Type.MouseButtonPress
        if is_press and isinstance(event, QMouseEvent) and (popup := self._popup):
            place, window = event.globalPosition(), self.window().windowHandle()
            if not popup.geometry().contains(place.toPoint()):
                if (own := self.button) and own.rect().contains(own.mapFromGlobal(place.toPoint())):
                    self.settle()
                popup.hide()
                state = event.button(), event.buttons(), event.modifiers()
                again = QMouseEvent(event.type(), window.mapFromGlobal(place), place, *state)
                QCoreApplication.sendEvent(window, again)
                return True
        return False

    def event(self, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if not (isinstance(event, QKeyEvent) and pressed and event.key() in _CHOOSING_KEYS):
            return super().event(event)
        popup, tab = self._popup, event.key() == Qt.Key.Key_Tab
        if event.isAutoRepeat() and not tab:
            pass  # a held Enter would take a list's first line, or answer for the next sketch
        elif popup and popup.isVisible():
            first = next(iter(self._listed.values())) if tab else self.text()
            word = self.highlighted or first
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
            popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
            popup.installEventFilter(self)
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


def is_undo_or_redo(event: QKeyEvent) -> bool:
    return any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))


def is_typed_in(field: QWidget) -> bool:
    """Unlike `hasFocus`, also while another window is in front."""
    return field.window().focusWidget() is field


def is_escape(event: QEvent) -> bool:
    pressed = event.type() == QEvent.Type.KeyPress
    return pressed and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape


def is_leaving(event: QEvent) -> bool:
    """The user has moved on to another control, not just to a pop-up or another program."""
    stays = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
    return isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in stays
