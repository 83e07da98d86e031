"""What Review's tabs share: a queue, one set of keys, and what shows when nothing is left."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QLineEdit, QPushButton, QStackedWidget, QWidget

from sketchstudio.gui.widgets.controls import Action, ElidedLabel, button
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.layouts import Item, column, panel, row
from sketchstudio.gui.widgets.text_field import is_undo_or_redo
from sketchstudio.gui.widgets.view import EmptyState, View
from sketchstudio.session import Scope, Session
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
        self._return = button("Back", self.back, "arrow-left")
        self._again = button("Go through the skipped", self.queue.unskip, primary=True)
        self._widen = button("Remove the filters", lambda: session.set_scope(Scope()))
        self._stack = QStackedWidget()
        self._rows = column((self._stack, 1))
        self.setLayout(self._rows)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def lay_out(self, body: Item, *buttons: QWidget, when_empty: tuple[QWidget, ...] = ()) -> None:
        """Call it once. `buttons` stand beside Accept, and `when_empty` under `nothing_left`."""
        self.empty = EmptyState(
            "tag-check-outline", "", "", self._return, self._again, self._widen, *when_empty
        )
        footer = row(self._back, self._skip, (self.hint, 1), *buttons, self.accept_button)
        self._work = panel(column(body, footer))
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._work)
        self.listen_to(*self.findChildren(QPushButton))
        self.queue.moved.connect(self.show_turn)
        self.queue.changed.connect(self.show_state)
        self.session.opened.connect(self.queue.clear)
        self.session.scope_changed.connect(lambda _: self.invalidate())

    def put_above(self, *rows: QLayout) -> None:
        """Controls that stay when nothing is left."""
        for place, each in enumerate(rows):
            self._rows.insertLayout(place, each)
        self.listen_to(*self.findChildren(QPushButton))

    def add_key(self, key: str, action: Action) -> None:
        """A key of this tab's own."""
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence(key), self, action, context=within, autoRepeat=False)

    def listen_to(self, *widgets: QWidget) -> None:
        """The keys work in these too: in a field while it is empty, in a grid but for arrows."""
        for widget in widgets:
            widget.installEventFilter(self)

    def select_turn(self) -> None:
        """Have the inspector show the turn's sketch."""
        if self.isVisible() and self.queue.turn.ids:
            self.session.select(self.queue.turn.ids, source=self)
        elif self.session.selection_source is self:
            self.session.clear_selection()

    def show_turn(self) -> None:
        """The queue has moved."""

    def nothing_left(self) -> tuple[str, str]:
        """A title and a sentence for when there is no turn."""
        return "Nothing is left", ""

    def choose(self, index: int) -> None:
        """A number key: 1 gives 0, and 0 gives 9."""

    def accept(self) -> None:
        """Enter, while `accept_button` is enabled and not hidden."""

    def skip(self) -> None:
        self.queue.skip()

    def back(self) -> None:
        self.queue.back()

    def take_focus(self) -> None:
        buttons = self.empty.findChildren(QPushButton)
        offers = [b for b in buttons if b.isVisible() and b.property("role") == "primary"]
        if self.queue.turn.ids:
            self.setFocus()
        else:
            (offers[-1] if offers else self.empty).setFocus()

    def show_state(self) -> None:
        queue, focus = self.queue, self.window().focusWidget()
        had_focus = focus is not None and (focus is self or self.isAncestorOf(focus))
        skipped = len(queue.skipped.intersection(queue.waiting))
        last = ("That was the last", f"You skipped {count(skipped, 'sketch')}.")
        if not queue.turn.ids:
            self.empty.explain(*(last if skipped else self.nothing_left()))
        self._again.setVisible(skipped > 0)
        self._widen.setVisible(bool(self.session.scope.conditions) and not skipped)
        self._return.setVisible(queue.can_go_back)
        self._back.setEnabled(queue.can_go_back)
        page = self._work if queue.turn.ids else self.empty
        if page is not self._stack.currentWidget():
            self._stack.setCurrentWidget(page)
            if had_focus:
                self.take_focus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._obey(event, arrows=True))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or (isinstance(watched, QLineEdit) and watched.text()):
            return False
        pressed = event.type() == QEvent.Type.KeyPress
        if isinstance(watched, QPushButton):  # Enter presses the one that has the focus
            is_enter = pressed and event.key() in _ENTER
            if is_enter and not event.isAutoRepeat():
                watched.click()
            return is_enter
        if event.type() == QEvent.Type.ShortcutOverride:  # undo is the collection's
            return is_undo_or_redo(event)
        return pressed and self._obey(event, arrows=not isinstance(watched, SketchGrid))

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
