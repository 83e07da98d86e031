"""A result on screen, or a message in its place: nothing yet, a wait, a failure or cancelled."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from sketchstudio.figures.drawing.painting import CENTRE
from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.controls import Action, button, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.session import Scope, Session
from sketchstudio.session.jobs import Failed, Work

T = TypeVar("T")


class Offer(NamedTuple):
    """A button under a message."""

    title: str
    action: Action | str
    """A function, or the name of a menu command."""
    primary: bool = True


class Message(NamedTuple):
    title: str = ""
    detail: str = ""
    offers: Sequence[Offer] = ()


def remove_filters(session: Session, *, primary: bool = True) -> Offer:
    return Offer("Remove the filters", lambda: session.set_scope(Scope()), primary)


class ResultPages(QStackedWidget):
    """Shows the widget `result`, or a message with buttons for what to do next."""

    def __init__(self, session: Session, symbol: str, result: QWidget) -> None:
        super().__init__()
        self.job = session.job_slot(self)
        self.message = Message()
        self.was_cancelled = False
        """The user stopped the last `run` before it had shown anything."""
        self._session, self._result, self._is_due = session, result, False
        self._title, self._detail = text(role="title", wrap=True), text(role="muted", wrap=True)
        self._buttons: list[QPushButton] = []
        self._button_row = row()
        picture = text()
        picture.setPixmap(icon(symbol).pixmap(48))
        for label in (picture, self._title, self._detail):
            label.setAlignment(CENTRE)
        buttons = row(STRETCH, self._button_row, STRETCH)
        middle = column(picture, self._title, self._detail, buttons, spacing=12)
        self._empty = panel(column(STRETCH, row(STRETCH, (middle, 5), STRETCH), STRETCH))
        self.addWidget(self._empty)
        self.addWidget(result)
        session.opened.connect(self.cancel)

    @property
    def shows_result(self) -> bool:
        return self.currentWidget() is self._result

    def show_result(self) -> None:
        self._is_due = False
        self.setCurrentWidget(self._result)

    def say(self, title: str = "", detail: str = "", offers: Sequence[Offer] = ()) -> None:
        """Buttons that are offered again stay as they are, with their focus."""
        is_alike = [o.title for o in offers] == [o.title for o in self.message.offers]
        self._is_due, self.message = False, Message(title, detail, offers)
        self._title.setText(title)
        self._detail.setText(detail)
        if not is_alike:
            self._make_buttons()
        self.setCurrentWidget(self._empty)

    def focus_message(self) -> None:
        """Put the keyboard on the main button, if there is one."""
        offered = zip(self._buttons, self.message.offers, strict=True)
        next((each for each, offer in offered if offer.primary), self._empty).setFocus()

    def run(
        self,
        title: str,
        work: Work[T],
        on_done: Callable[[T], object],
        *,
        retry: Action,
        on_error: Failed,
        on_partial: Callable[[Any], object] | None = None,
        on_end: Action | None = None,
    ) -> None:
        """Long work, whose callbacks show the result or say why there is none.

        If it ends before either, it was cancelled, and the user is offered `retry`.
        """

        def ended() -> None:
            if self.job.is_busy:  # another has replaced it
                return
            if self._is_due:
                self.was_cancelled = True
                self.say("Cancelled", offers=[Offer("Try again", retry)])
            elif on_end:
                on_end()

        self._is_due, self.was_cancelled = True, False
        self.job.run(
            work,
            on_done,
            title=title,
            on_error=on_error,
            on_partial=on_partial,
            on_end=ended,
            after_edits=True,
        )

    def cancel(self) -> None:
        """Drop the job, and say nothing of it."""
        self._is_due = self.was_cancelled = False
        self.job.cancel()

    def _make_buttons(self) -> None:
        if self.window().focusWidget() in self._buttons:  # or Qt hands it to whatever comes next
            self._empty.setFocus()
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = [
            button(title.replace("&", "&&"), partial(self._take_offer, place), primary=primary)
            for place, (title, _, primary) in enumerate(self.message.offers)
        ]
        for each in self._buttons:
            self._button_row.addWidget(each)
            each.show()

    def _take_offer(self, place: int) -> None:
        action = self.message.offers[place].action
        self._session.command_requested.emit(action) if isinstance(action, str) else action()
