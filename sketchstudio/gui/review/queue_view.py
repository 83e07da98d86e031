"""What Review's tabs share: a queue, one set of keys, and what shows when nothing is left."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from sketchstudio.gui.widgets.controls import Action, ElidedLabel, button
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.layouts import Item, column, panel, row
from sketchstudio.gui.widgets.result_pages import Message, Offer, ResultPages, remove_filters
from sketchstudio.gui.widgets.text_field import is_undo_or_redo
from sketchstudio.gui.widgets.view import View
from sketchstudio.session import Session
from sketchstudio.session.queue import Queue
from sketchstudio.wording import count

NUMBER_KEYS = "1234567890"
_Key = Qt.Key
_ENTER = (_Key.Key_Return, _Key.Key_Enter)


class QueueView(View):
    """A number chooses, Enter accepts, → or Page Down skips, and ← or Page Up goes back.

    A subclass offers the queue its ids in `refresh`, shows `queue.turn` in `show_turn`, and calls
    `queue.finish` as it saves an answer.
    """

    selects_turn = False
    """Whether the turn's sketch is the selection, for the inspector and the commands."""

    def __init__(self, session: Session, queue: Queue | None = None) -> None:
        super().__init__(session)
        self.queue = queue or Queue()
        self.hint = ElidedLabel(role="muted")
        self.accept_button = button("Accept", self.accept, "keyboard-return", primary=True)
        self.accept_button.setToolTip("Enter")
        self._back = button("Back", self.back, "arrow-left")
        self._back.setToolTip("← or Page Up")
        self._skip = button("Skip", self.skip, "arrow-right")
        self._skip.setToolTip("→ or Page Down")
        for each in (self.accept_button, self._back, self._skip):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys where they are
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def lay_out(self, body: Item, *buttons: QWidget, above: Sequence[Item] = ()) -> None:
        """Call it once. `buttons` stand beside Accept, and `above` stays when nothing is left."""
        footer = row(self._back, self._skip, (self.hint, 1), *buttons, self.accept_button)
        self.pages = ResultPages(self.session, "tag-check-outline", panel(column(body, footer)))
        self.setLayout(column(*above, (self.pages, 1)))
        self.queue.moved.connect(self.show_turn)
        self.queue.moved.connect(self._select_turn)
        self.queue.changed.connect(self.show_state)
        self.session.opened.connect(self.queue.clear)
        self.session.scope_changed.connect(lambda _: self.invalidate())

    def add_key(self, key: str, action: Action) -> None:
        """A key of this tab's own. It does nothing while a message hides what it acts on."""

        def act() -> None:
            if self.queue.turn.ids:
                action()

        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence(key), self, act, context=within, autoRepeat=False)

    def listen_to(self, *widgets: QWidget) -> None:
        """The keys work in these too: in a field while it is empty, in a grid but for arrows."""
        for widget in widgets:
            widget.installEventFilter(self)

    def show_turn(self) -> None:
        """The queue has moved."""

    def nothing_left(self) -> Message:
        """What to say when there is no turn."""
        return Message("Nothing is left")

    def choose(self, index: int) -> None:
        """A number key: 1 gives 0, and 0 gives 9."""

    def accept(self) -> None:
        """Enter, while `accept_button` is enabled and not hidden."""

    def skip(self) -> None:
        self.queue.skip()

    def back(self) -> None:
        self.queue.back()

    def take_focus(self) -> None:
        self.setFocus() if self.queue.turn.ids else self.pages.focus_message()

    def show_state(self) -> None:
        focus, pages = self.window().focusWidget(), self.pages
        had_focus = focus is not None and (focus is self or self.isAncestorOf(focus))
        had_turn = pages.shows_result
        self._back.setEnabled(self.queue.can_go_back)
        pages.show_result() if self.queue.turn.ids else pages.say(*self._last_words())
        if had_focus and pages.shows_result != had_turn:
            self.take_focus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._select_turn()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = QApplication.focusWidget()
        if event.key() in _ENTER and isinstance(focused, QPushButton):
            if not event.isAutoRepeat():
                focused.click()
        else:
            event.setAccepted(self._obey(event, arrows=True))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or (isinstance(watched, QLineEdit) and watched.text()):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:  # undo is the collection's
            return is_undo_or_redo(event)
        pressed = event.type() == QEvent.Type.KeyPress
        return pressed and self._obey(event, arrows=not isinstance(watched, SketchGrid))

    def _last_words(self) -> Message:
        queue, session = self.queue, self.session
        title, detail, offers = self.nothing_left()
        if skipped := len(queue.skipped.intersection(queue.waiting)):
            title, detail = "That was the last", f"You skipped {count(skipped, 'sketch')}."
            offers = [*offers, Offer("Go through the skipped", queue.unskip, primary=not offers)]
        elif session.scope.conditions and not session.rating_session:  # not a rater's to change
            offers = [*offers, remove_filters(session, primary=False)]
        back = [Offer("Back", self.back, primary=False)] if queue.can_go_back else []
        return Message(title, detail, [*back, *offers])

    def _select_turn(self) -> None:
        if self.selects_turn and self.isVisible() and self.queue.turn.ids:
            self.session.select(self.queue.turn.ids, source=self)
        elif self.session.selection_source is self:
            self.session.clear_selection()

    def _obey(self, event: QKeyEvent, *, arrows: bool) -> bool:
        key, digit = event.key(), event.text()
        # A key that is held down would answer for sketches that nobody has looked at.
        may_answer = bool(self.queue.turn.ids) and not event.isAutoRepeat()
        if digit and digit in NUMBER_KEYS:
            if may_answer:
                self.choose(NUMBER_KEYS.index(digit))
        elif key in _ENTER:
            if may_answer and not self.accept_button.isHidden():
                self.accept_button.click()
        elif key == _Key.Key_PageDown or (arrows and key == _Key.Key_Right):
            self.skip()
        elif key == _Key.Key_PageUp or (arrows and key == _Key.Key_Left):
            self.back()
        else:
            return False
        return True
