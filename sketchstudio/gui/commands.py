"""What a command is. Each view lists its own, and menus, shortcuts and the palette follow."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from sketchstudio.session import Session

Section = Literal[
    "open", "get", "add", "save", "quit",
    "history", "drawing", "collection",
    "annotate", "inspect",
    "analyse",
    "views", "layout", "theme",
    "help",
]  # fmt: skip
_WHILE_BLIND = ("quit", "history", "theme", "help")
_NEEDED: dict[Section, str] = {
    "annotate": "Select a sketch first",
    "inspect": "Select a sketch first",
    "collection": "Choose a category in Browse first",
}
_MENUS: dict[str, list[Section]] = {
    "&File": ["open", "get", "add", "save", "quit"],
    "&Edit": ["history", "drawing", "collection"],
    "&Sketch": ["inspect", "annotate"],
    "&Analyse": ["analyse"],
    "&View": ["views", "layout", "theme"],
    "&Help": ["help"],
}
_ON_RIGHT_CLICK = (("replay", "similar"), ("label", "tags", "exclude"), ("save-sketch", "remove"))
"""The everyday commands, in groups. The Sketch menu has them all."""


class Command(NamedTuple):
    section: Section
    name: str
    title: str
    run: Callable[[], object]
    keys: str = ""
    """Shortcuts, with spaces between."""
    view: str | None = None
    """The view to show first."""
    enabled: Callable[[], bool] | None = None
    """Asked again when the view, scope, selection, drawing or collection changes."""


def selection_command(
    session: Session, name: str, title: str, run: Callable[[], object], keys: str = ""
) -> Command:
    """A command of the Sketch menu that needs some sketches to be selected."""
    return Command("annotate", name, title, run, keys, enabled=lambda: len(session.selection) > 0)


class Menus:
    def __init__(
        self, bar: QMenuBar, commands: Iterable[Command], show_view: Callable[[str], object]
    ) -> None:
        self._commands, self._show_view = list(commands), show_view
        self.actions: dict[str, QAction] = {}
        self.menus = {title: bar.addMenu(title) for title in _MENUS}
        for title, menu in self.menus.items():
            for section in _MENUS[title]:
                if not menu.isEmpty():
                    menu.addSeparator()
                for command in self._commands:
                    if command.section == section:
                        menu.addAction(self._action(command, bar))
        self.context_menu = QMenu(bar)
        for names in _ON_RIGHT_CLICK:
            self.context_menu.addSeparator()
            self.context_menu.addActions([self.actions[name] for name in names])

    def update(self, *, blind: bool = False) -> None:
        """A `blind` window keeps only the commands that show nothing of the collection."""
        for command in self._commands:
            allowed = not blind or command.section in _WHILE_BLIND
            self.actions[command.name].setEnabled(
                allowed and (not command.enabled or command.enabled())
            )

    def why_not(self, keys: QKeySequence) -> str | None:
        """What the command with this shortcut is waiting for, if it is disabled."""
        for command in self._commands:
            action = self.actions[command.name]
            if not action.isEnabled() and keys in action.shortcuts():
                return _NEEDED.get(command.section)
        return None

    def _action(self, command: Command, bar: QMenuBar) -> QAction:
        def run() -> None:
            if command.view:
                self._show_view(command.view)
            command.run()

        action = self.actions[command.name] = QAction(command.title, bar)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        # In Review the next sketch is selected at once, so a held Delete would remove them all.
        action.setAutoRepeat(command.section not in ("annotate", "collection"))
        action.triggered.connect(run)
        return action
