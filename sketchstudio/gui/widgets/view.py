"""What every view has in common."""

from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from sketchstudio.gui.commands import Command
from sketchstudio.gui.widgets.controls import button
from sketchstudio.session import Session

MARGIN = 14
Bookmark = dict[str, str | None]


class View(QWidget):
    """Refreshed after each change to the collection, but only once it is on screen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._out_of_date = False
        session.opened.connect(self._start_over)
        session.data_changed.connect(lambda _: self.invalidate())

    def commands(self) -> list[Command]:
        """What this view adds to the menus and the palette."""
        return []

    def reset(self) -> None:
        """Forget what belonged to the previous collection."""

    def refresh(self) -> None:
        """Show the collection as it is now."""

    def bookmark(self) -> Bookmark:
        """Where in this view the user is, for the next time that the collection opens."""
        return {}

    def resume(self, bookmark: Bookmark) -> None:
        """Go back there. The collection has opened, but has not been counted yet."""

    def take_focus(self) -> None:
        """Put the keyboard where work in this view starts."""
        self.setFocus()

    def invalidate(self) -> None:
        self._out_of_date = not self.isVisible()
        if self.isVisible():
            self.refresh()

    def _start_over(self) -> None:
        self._out_of_date = False  # there is nothing to show until the collection has been counted
        self.reset()

    def showEvent(self, event: QShowEvent) -> None:
        if self._out_of_date:
            self.invalidate()


def copy_text(session: Session, content: str, name: str) -> None:
    QGuiApplication.clipboard().setText(content)
    session.status_message.emit(f"Copied {name}")


def command_button(
    session: Session, title: str, command: str, symbol: str = "", *, primary: bool = False
) -> QPushButton:
    """Runs the menus' command of that name."""
    return button(title, lambda: session.command_requested.emit(command), symbol, primary=primary)
