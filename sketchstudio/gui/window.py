"""The one window: a rail of views, the inspector, menus and the status bar."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QCursor,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QToolButton

from sketchstudio.arrays import Ints
from sketchstudio.gui.browse.view import BrowseView
from sketchstudio.gui.draw.view import DrawView
from sketchstudio.gui.inspector.panel import Inspector
from sketchstudio.gui.models.view import ModelsView
from sketchstudio.gui.review.view import ReviewView
from sketchstudio.gui.shell.commands import MENUS, Command
from sketchstudio.gui.shell.dropping import dropped_paths, handle_drop
from sketchstudio.gui.shell.opening import Opening
from sketchstudio.gui.shell.status import Banner, StatusBar
from sketchstudio.gui.styles.view import StylesView
from sketchstudio.gui.theme import THEMES, apply_theme, set_colours
from sketchstudio.gui.widgets.controls import STRETCH, column, panel, row, tool
from sketchstudio.gui.widgets.view import View
from sketchstudio.gui.workspace import Workspace
from sketchstudio.locations import RESOURCES
from sketchstudio.wording import count

VIEWS: dict[str, tuple[type[View], str]] = {
    "draw": (DrawView, "draw"),
    "browse": (BrowseView, "view-grid-outline"),
    "models": (ModelsView, "chart-box-outline"),
    "styles": (StylesView, "shape-outline"),
    "review": (ReviewView, "tag-check-outline"),
}
_FRAME = QSize(8, 40)  # room for the title bar


class Window(QMainWindow):
    workspace: Workspace
    draw: DrawView
    browse: BrowseView
    models: ModelsView
    styles: StylesView
    review: ReviewView
    inspector: Inspector
    opening: Opening

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Sketch Studio")
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "sketchstudio.svg")))
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(self)
        self._theme = str(workspace.settings.value("theme", "system"))
        set_colours(self._theme)
        self.views = {name: kind(workspace) for name, (kind, _) in VIEWS.items()}
        self.draw = cast(DrawView, self.views["draw"])
        self.browse = cast(BrowseView, self.views["browse"])
        self.models = cast(ModelsView, self.views["models"])
        self.styles = cast(StylesView, self.views["styles"])
        self.review = cast(ReviewView, self.views["review"])
        self.inspector = Inspector(workspace)
        self.banner, self.status = Banner(), StatusBar(workspace.jobs)
        self.opening = Opening(self)
        self.commands: dict[str, QAction] = {}
        self._needs: dict[str, str] = {}
        self.rail = {name: self._rail_button(name, symbol) for name, (_, symbol) in VIEWS.items()}
        self._stack = QStackedWidget()
        self._lay_out()
        self._build_menus()
        self._connect()
        self._restore_layout()
        self.use_theme(self._theme)
        self.show_view("draw")

    @property
    def history(self) -> DrawView | Workspace:
        """What Undo and Redo act on."""
        return self.draw if self._stack.currentWidget() is self.draw else self.workspace

    def show_view(self, name: str) -> None:
        self._stack.setCurrentWidget(self.views[name])
        self.rail[name].setChecked(True)
        self.views[name].take_focus()
        self._update_commands()

    def edit_field(self, name: str) -> None:
        self.inspector.show()
        self.inspector.edit_field(name)

    def use_theme(self, name: str) -> None:
        self._theme = name
        self.workspace.settings.setValue("theme", name)
        apply_theme(name)
        for each in THEMES:
            self.commands[f"theme-{each}"].setCheckable(True)
            self.commands[f"theme-{each}"].setChecked(each == name)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())) or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        handle_drop(self, event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.settings.setValue("geometry", self.saveGeometry())
        self.workspace.settings.setValue("inspector", int(not self.inspector.isHidden()))
        self.hide()
        self.workspace.close()

    def _rail_button(self, name: str, symbol: str) -> QToolButton:
        made = tool(name.capitalize(), symbol, lambda: self.show_view(name))
        made.setText(name.capitalize())
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setIconSize(QSize(24, 24))
        made.setCheckable(True)
        made.setAutoExclusive(True)
        return made

    def _lay_out(self) -> None:
        for view in self.views.values():
            self._stack.addWidget(view)
        rail = panel(column(*self.rail.values(), STRETCH, margin=6, spacing=2))
        rail.setObjectName("rail")
        middle = column(self.banner, (self._stack, 1), spacing=0)
        self.setCentralWidget(panel(row(rail, (middle, 1), self.inspector, spacing=0)))
        self.setStatusBar(self.status)

    def _build_menus(self) -> None:
        switches: list[Command | None] = [
            Command(
                f"view-{name}", f"Go to {name.capitalize()}", lambda _: None, f"Ctrl+{number}", name
            )
            for number, name in enumerate(VIEWS, 1)
        ]
        self._menus = {title: self.menuBar().addMenu(title) for title in MENUS}
        for title, menu in self._menus.items():
            for command in [*switches, None] * (title == "&View") + MENUS[title]:
                menu.addAction(self._action(command)) if command else menu.addSeparator()
        self.recent_menu = QMenu("Open recent", self)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self._menus["&File"].insertMenu(self.commands["open-starter"], self.recent_menu)

    def _action(self, command: Command) -> QAction:
        def run() -> None:
            if command.view:
                self.show_view(command.view)
            command.run(self)

        action = self.commands[command.name] = QAction(command.title, self)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        action.triggered.connect(run)
        if command.needs:
            self._needs[command.name] = command.needs
        return action

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.jobs.failed.connect(self.banner.alert)
        workspace.told.connect(self.status.tell)
        workspace.announced.connect(
            lambda news, title, name: self.banner.announce(news, title, self.commands[name].trigger)
        )
        workspace.browse_requested.connect(self._browse_sketches)
        workspace.styles_requested.connect(self._show_styles)
        workspace.command_requested.connect(lambda name: self.commands[name].trigger())
        workspace.menu_requested.connect(lambda: self._menus["&Sketch"].popup(QCursor.pos()))
        workspace.selected.connect(self._update_commands)
        workspace.changed.connect(self._update_commands)
        workspace.changed.connect(self._summarise)
        cast(QGuiApplication, QGuiApplication.instance()).applicationStateChanged.connect(
            self._catch_up
        )
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def _restore_layout(self) -> None:
        settings = self.workspace.settings
        self.resize(QSize(1400, 860).boundedTo(self.screen().availableSize() - _FRAME))
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.inspector.setVisible(str(settings.value("inspector", 1)) == "1")

    def _catch_up(self, state: Qt.ApplicationState) -> None:
        """A command may have changed the collection while the user was in a terminal."""
        if state == Qt.ApplicationState.ApplicationActive:
            self.workspace.recount()

    def _follow_system_theme(self) -> None:
        apply_theme(self._theme)

    def _update_commands(self) -> None:
        workspace, drawing = self.workspace, self.history is self.draw
        selection = len(workspace.selection) > 0
        met = {
            "selection": selection,
            "subject": selection or workspace.drawing is not None,
            "canvas": drawing,
        }
        for name, need in self._needs.items():
            self.commands[name].setEnabled(met[need])
        for verb, title in (("Undo", workspace.undo_title), ("Redo", workspace.redo_title)):
            what = f": {title[:50]}".replace("&", "&&") if title and not drawing else ""
            self.commands[verb.lower()].setText(verb + what)

    def _summarise(self) -> None:
        if collection := self.workspace.collection:
            overview = self.workspace.overview
            parts = (
                collection.path.stem,
                count(overview.sketches, "sketch"),
                count(len(overview.categories), "category"),
            )
            self.status.summary.setText(" · ".join([*parts, *["read-only"] * collection.read_only]))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in filter(Path.exists, self.opening.recent):
            self.recent_menu.addAction(
                path.stem.replace("&", "&&"), partial(self.opening.open_paths, [path])
            )

    def _browse_sketches(self, ids: Ints, title: str) -> None:
        self.show_view("browse")
        self.browse.show_sketches(ids, title)

    def _show_styles(self, category: str) -> None:
        self.show_view("styles")
        self.styles.choose(category)
