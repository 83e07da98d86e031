"""The one window: a rail of views, the inspector, menus and the status bar."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QCursor,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QToolButton

from sketchstudio.figures.drawing.colours import set_colours
from sketchstudio.gui.bridge import Bridge
from sketchstudio.gui.browse.view import BrowseView
from sketchstudio.gui.commands import Command, Menus
from sketchstudio.gui.compare.view import CompareView
from sketchstudio.gui.cropping import command as cropping
from sketchstudio.gui.draw.view import DrawView
from sketchstudio.gui.fields.scope_bar import ScopeBar
from sketchstudio.gui.first_window import NAME, restore_frame
from sketchstudio.gui.inspector.panel import Inspector
from sketchstudio.gui.merging import commands as merging
from sketchstudio.gui.models.view import ModelsView
from sketchstudio.gui.review.view import ReviewView
from sketchstudio.gui.settings import flush_settings, recent_collections, save_setting, setting
from sketchstudio.gui.shell import about, datasets
from sketchstudio.gui.shell.applying import apply_table
from sketchstudio.gui.shell.dropping import dropped_paths, handle_drop
from sketchstudio.gui.shell.exporting import export_sketches
from sketchstudio.gui.shell.manual import Manual
from sketchstudio.gui.shell.opening import CollectionOpener
from sketchstudio.gui.shell.palette import show_palette, show_shortcuts
from sketchstudio.gui.shell.places import Places
from sketchstudio.gui.shell.quitting import may_quit
from sketchstudio.gui.shell.status import Banner, StatusBar
from sketchstudio.gui.stage.panel import Stage
from sketchstudio.gui.styles.view import StylesView
from sketchstudio.gui.theme import THEMES, apply_theme
from sketchstudio.gui.widgets.controls import Action, tool
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.timing import repeated
from sketchstudio.gui.widgets.view import View
from sketchstudio.session import Session
from sketchstudio.session.rating_session import RatingSession
from sketchstudio.tasks.training import DEFAULT_MODEL
from sketchstudio.wording import count

VIEWS: dict[str, tuple[type[View], str]] = {
    "draw": (DrawView, "draw"),
    "browse": (BrowseView, "view-grid-outline"),
    "compare": (CompareView, "chart-line"),
    "models": (ModelsView, "chart-box-outline"),
    "styles": (StylesView, "shape-outline"),
    "review": (ReviewView, "tag-check-outline"),
}
_INSPECTOR_WIDTH = 292


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Bridge(self, setting("model", DEFAULT_MODEL)).session
        self._theme = theme if (theme := setting("theme", "system")) in THEMES else "system"
        set_colours(self._theme)
        self.views = {name: kind(session) for name, (kind, _) in VIEWS.items()}
        self.draw = cast(DrawView, self.views["draw"])
        self.browse = cast(BrowseView, self.views["browse"])
        self.compare = cast(CompareView, self.views["compare"])
        self.models = cast(ModelsView, self.views["models"])
        self.styles = cast(StylesView, self.views["styles"])
        self.review = cast(ReviewView, self.views["review"])
        self.inspector, self.scope_bar = Inspector(session), ScopeBar(session)
        self.banner, self.status = Banner(), StatusBar(session.jobs)
        # Draw shows no collection.
        resumed = {name: view for name, view in self.views.items() if view is not self.draw}
        self.opener = CollectionOpener(self, session, Places(session, self.compare, resumed))
        self.rail = {
            name: _rail_button(name.capitalize(), symbol, partial(self.show_view, name))
            for name, (_, symbol) in VIEWS.items()
        }
        self.inspect = _rail_button("Inspect", "dock-right", self._toggle_inspector)
        self.inspect.setToolTip("Show or hide the inspector (F9)")
        self._stack = QStackedWidget()
        self._has_opened = False
        self._lay_out()
        self._menus = Menus(self.menuBar(), self._all_commands(), self.show_view)
        self.commands: dict[str, QAction] = self._menus.actions
        self.recent_menu = QMenu("Open recent", self)
        self._menus.menus["&File"].insertMenu(self.commands["open-starter"], self.recent_menu)
        self._connect()
        restore_frame(self)
        self.use_theme(self._theme)
        self.show_view("draw")

    @property
    def history(self) -> DrawView | Session | RatingSession:
        """What Undo and Redo act on."""
        if self.session.view == "draw":
            return self.draw
        return self.session.rating_session or self.session

    def show_view(self, name: str) -> None:
        if self.session.rating_session:  # not even for a job that ends meanwhile
            return
        self.stage.leave()
        self.scope_bar.setVisible(name != "draw")
        self._stack.setCurrentWidget(self.views[name])
        self.rail[name].setChecked(True)
        self.session.set_view(name)
        self.views[name].take_focus()
        self._update_commands()

    def use_theme(self, name: str) -> None:
        self._theme = name
        save_setting("theme", name)
        apply_theme(name)
        for each in THEMES:
            self.commands[f"theme-{each}"].setCheckable(True)
            self.commands[f"theme-{each}"].setChecked(each == name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A key that nothing took may be the shortcut of a disabled command."""
        if reason := self._menus.why_not(QKeySequence(event.keyCombination())):
            self.session.status_message.emit(reason)
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())) or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        handle_drop(event.mimeData(), self.draw, self.opener)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isHidden():
            return
        if not may_quit(self, self.session):
            event.ignore()
            return
        save_setting("geometry", self.saveGeometry())
        self.hide()
        self.session.close()
        flush_settings()

    def _lay_out(self) -> None:
        for view in self.views.values():
            self._stack.addWidget(view)
        for button in self.rail.values():
            button.setAutoExclusive(True)
        views = panel(column(*self.rail.values(), spacing=2))  # exclusive among themselves alone
        rail = panel(column(views, STRETCH, self.inspect, margin=6))
        rail.setObjectName("rail")
        # In frames, which hide them from a rater whether or not they show themselves.
        banner, scope = panel(column(self.banner)), panel(column(self.scope_bar))
        self._hidden_from_raters = (banner, scope, self.status)
        self._middle, side = panel(column(scope, (self._stack, 1), spacing=0)), self.inspector
        self._panes = with_side("inspector", self._middle, side, side, _INSPECTOR_WIDTH, gap=4)
        whole = panel(row(rail, (column(banner, (self._panes, 1), spacing=0), 1), spacing=0))
        self.stage = Stage(self.session, whole)
        self.setCentralWidget(whole)
        self.setStatusBar(self.status)

    def _toggle_inspector(self) -> None:
        is_covered = self.stage.isVisible() and self.stage.width() == self._panes.width()
        self.inspector.presence.open(is_covered or not self.inspector.presence.is_open)

    def _follow_inspector(self, is_open: bool) -> None:
        """The stage makes room for an inspector that is asked for."""
        self.inspect.setChecked(is_open)
        if self.stage.isVisible():
            self.stage.cover(self._middle)

    def _hint_at_selection(self) -> None:
        """With the inspector closed, a click would otherwise seem to do little."""
        session, is_shown = self.session, self.inspector.isVisible() or self.stage.isVisible()
        if len(session.selection) == 1 and session.view != "review" and not is_shown:
            session.status_message.emit("Double-click to replay it. F9 shows its details.")

    def _all_commands(self) -> list[Command]:
        session = self.session
        return [
            *self.opener.commands(),
            *datasets.commands(self, session, self.opener),
            Command("add", "annotate", "Apply a table…", lambda: apply_table(self, session)),
            Command("save", "export", "Export…", lambda: export_sketches(self, session), "Ctrl+E"),
            *merging.commands(self, session),
            *(command for view in self.views.values() for command in view.commands()),
            *self.stage.commands(lambda: self.stage.cover(self._panes)),
            *self.inspector.commands(),
            Command("layout", "inspector", "Inspector", self._toggle_inspector, "F9"),
            *cropping.commands(self, session),
            *self.scope_bar.commands(),
            Command("quit", "quit", "Quit", self.close, "Ctrl+Q"),
            Command("history", "undo", "Undo", lambda: self.history.undo(), "Ctrl+Z"),
            Command("history", "redo", "Redo", lambda: self.history.redo(), "Ctrl+Shift+Z Ctrl+Y"),
            *self._view_commands(),
            *self._help_commands(),
        ]

    def _view_commands(self) -> Iterator[Command]:
        for number, name in enumerate(VIEWS, 1):
            title, show = f"Go to {name.capitalize()}", partial(self.show_view, name)
            yield Command("views", f"view-{name}", title, show, f"Ctrl+{number}")
        for name in THEMES:
            title, use = f"{name.capitalize()} theme", partial(self.use_theme, name)
            yield Command("theme", f"theme-{name}", title, use)

    def _help_commands(self) -> list[Command]:
        helps, find_keys = partial(Command, "help"), "Ctrl+K Ctrl+Shift+P"
        return [
            helps("manual", "Manual", lambda: Manual(self).present()),
            helps(
                "palette", "Command palette…", lambda: show_palette(self, self.commands), find_keys
            ),
            helps(
                "shortcuts", "Keyboard shortcuts", lambda: show_shortcuts(self, self.commands), "F1"
            ),
            helps("storage", "Storage and cache…", lambda: about.show_storage(self, self.session)),
            helps("about", "About Sketch Studio", lambda: about.show_about(self)),
        ]

    def _connect(self) -> None:
        session = self.session
        session.notified.connect(self.banner.show_notice)
        session.opened.connect(self._drop_notice)
        session.view_changed.connect(self.banner.drop_news)
        self.inspector.presence.changed.connect(self._follow_inspector)
        session.status_message.connect(self.status.show_message)
        session.browse_requested.connect(lambda _: self.show_view("browse"))
        session.styles_requested.connect(lambda _: self.show_view("styles"))
        session.command_requested.connect(lambda name: self.commands[name].trigger())
        session.menu_requested.connect(lambda: self._menus.context_menu.popup(QCursor.pos()))
        session.model_changed.connect(lambda: save_setting("model", session.model))
        session.rating_session_changed.connect(self._follow_rating_session)
        session.selection_changed.connect(self._update_commands)
        session.selection_changed.connect(self._hint_at_selection)
        session.drawing_changed.connect(self._update_commands)
        session.scope_changed.connect(lambda _: self._update_commands())
        self._menus.menus["&Edit"].aboutToShow.connect(self._grey_out_history)
        self._menus.menus["&Edit"].aboutToHide.connect(self._update_commands)
        session.data_changed.connect(lambda _: self._summarise())
        repeated(self, 1000, session.watch_file)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        application = cast(QGuiApplication, QGuiApplication.instance())
        application.applicationStateChanged.connect(self._catch_up)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def _catch_up(self, state: Qt.ApplicationState) -> None:
        """A command may have changed the collection while the user was in a terminal."""
        if state == Qt.ApplicationState.ApplicationActive:
            self.session.refresh()

    def _drop_notice(self) -> None:
        """The first collection to open keeps the news of why the last one did not."""
        if self._has_opened:
            self.banner.hide()
        self._has_opened = True

    def _follow_rating_session(self) -> None:
        is_blind = self.session.rating_session is not None
        for widget in self._hidden_from_raters:
            widget.setHidden(is_blind)
        for name, button in self.rail.items():
            button.setDisabled(is_blind and name != "review")
        self.inspect.setDisabled(is_blind)
        self.recent_menu.setDisabled(is_blind)
        self.setAcceptDrops(not is_blind)
        self._summarise()

    def _follow_system_theme(self) -> None:
        apply_theme(self._theme)

    def _update_commands(self) -> None:
        history = self.history
        self._menus.update(blind=self.session.rating_session is not None)
        for verb, title in (("Undo", history.undo_title), ("Redo", history.redo_title)):
            what = f": {title[:50]}".replace("&", "&&") if title else ""
            self.commands[verb.lower()].setText(verb + what)

    def _grey_out_history(self) -> None:
        """Only in the open menu: the keys must also reach an edit that is still being saved."""
        history = self.history
        if isinstance(history, DrawView):
            possible = history.can_undo_and_redo
        else:
            possible = bool(history.undo_title), bool(history.redo_title)
        for name, is_possible in zip(("undo", "redo"), possible, strict=True):
            self.commands[name].setEnabled(is_possible or self.session.jobs.is_editing)

    def _summarise(self) -> None:
        self._update_commands()
        if collection := self.session.collection:
            overview = self.session.overview
            name = collection.path.stem.replace("[*]", "[*][*]")  # Qt's mark for unsaved work
            # A collection called “cats” would tell a rater too much.
            self.setWindowTitle(NAME if self.session.rating_session else f"{name} – {NAME}")
            parts = [
                count(overview.sketches, "sketch"),
                count(len(overview.categories), "category"),
            ]
            if collection.read_only:
                parts.append("read-only")
            self.status.summary.setText(" · ".join(parts))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in filter(Path.exists, recent_collections()):
            self.recent_menu.addAction(
                path.stem.replace("&", "&&"), partial(self.opener.open_paths, [path])
            )


def _rail_button(title: str, symbol: str, action: Action) -> QToolButton:
    made = tool(title, symbol, action)
    made.setText(title)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    made.setIconSize(QSize(24, 24))
    made.setCheckable(True)
    return made
