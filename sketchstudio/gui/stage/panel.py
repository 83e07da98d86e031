"""The stage: it covers the view, and replays the selection or the drawing."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.gui.commands import Command
from sketchstudio.gui.inspector.viewer import LoadedSketch
from sketchstudio.gui.plots.export import export_figure
from sketchstudio.gui.stage.guesses import RunningGuesses
from sketchstudio.gui.stage.player import Player
from sketchstudio.gui.stage.track import Track
from sketchstudio.gui.stage.wall import SketchWall
from sketchstudio.gui.widgets.controls import Action, ElidedLabel, button, menu_tool, text, tool
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.progress import Progress
from sketchstudio.session import NO_IDS, Session
from sketchstudio.sketch import Entry
from sketchstudio.wording import count

MOST_AT_ONCE = 24
_SIDE = 250
_Key = Qt.Key


class Stage(QFrame):
    """The large replay. It lies over the view, so the view keeps its place and selection.

    It always shows what commands would act on: an arrow moves the selection itself.
    """

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Stage")
        self.hide()
        self._session = session
        self._load_job, self._title_job = session.job_slot(self), session.job_slot(self)
        self._covered = parent
        self._came_from: QWidget | None = None
        self._order = NO_IDS
        """What the arrows go through: a grid's sketches, or the selection page by page."""
        self._first = 0
        self._when_loaded: list[Action] = []
        self.ids = NO_IDS
        self.wall, self.track, self.player = SketchWall(), Track(), Player()
        self.guesses = RunningGuesses(session)
        self.title, self.about = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.position = text(role="muted")
        self.previous = tool("Previous sketch", "chevron-left", partial(self.turn, -1))
        self.next = tool("Next sketch", "chevron-right", partial(self.turn, 1))
        self.by_order = tool(
            "Colour by stroke order", "palette-outline", self._dress, checkable=True
        )
        self.together = tool("Finish together", "flag-checkered", self._restart, checkable=True)
        self._lay_out()

        for follower in (self.wall, self.track, self.guesses):
            self.player.moved.connect(follower.show_moment)
        self.track.scrubbed.connect(self.player.seek)
        self.track.pointed.connect(self.wall.mark)
        self.guesses.arrived.connect(self.track.show_guesses)
        self.wall.clicked.connect(self._click)
        session.selection_changed.connect(self._follow)
        session.data_changed.connect(lambda change: self._reread(change.recropped))
        session.browse_requested.connect(lambda _: self.leave())
        for event in (
            session.closing,
            session.view_changed,
            session.drawing_changed,
            session.rating_session_changed,
        ):
            event.connect(self.leave)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._give_way)

    def commands(self, show: Action) -> list[Command]:
        """`show` opens the stage, over as much of the window as it should cover."""

        def command(name: str, title: str, action: Action, keys: str) -> Command:
            def run() -> None:
                if self.isHidden():
                    show()
                self._once_loaded(action)

            return Command("inspect", name, title, run, keys, enabled=self._has_sketch)

        return [
            command("replay", "Replay", self.player.toggle, "P"),
            command("step-back", "Back a stroke", partial(self.player.step, -1), ","),
            command("step-forward", "Forward a stroke", partial(self.player.step, 1), "."),
        ]

    def cover(self, widget: QWidget) -> None:
        """Open over this widget, or move there."""
        self._covered.removeEventFilter(self)
        self._covered = widget
        widget.installEventFilter(self)
        self._fit()
        if self.isHidden():
            self._came_from = self.window().focusWidget()
            self.show()
            self.raise_()
            self.setFocus()
            self._follow(play=False)

    def leave(self) -> None:
        if self.isHidden():
            return
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        self._load_job.cancel()
        self.hide()
        self._show([])
        if had_focus and self._came_from:
            self._came_from.setFocus()
        self._came_from = None

    def turn(self, direction: int) -> None:
        """Go to the next or the last sketch, or page of sketches."""
        is_paged = len(self._session.selection) > 1
        first = self._first + direction * (MOST_AT_ONCE if is_paged else 1)
        if not 0 <= first < len(self._order):
            return
        if is_paged:
            self._load(first, MOST_AT_ONCE, play=True)
        elif grid := self._grid:
            grid.walk_to(int(self._order[first]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        actions: dict[int, Action] = {
            _Key.Key_Escape: self.leave,
            _Key.Key_Space: partial(self._once_loaded, self.player.toggle),
            _Key.Key_Home: partial(self.player.seek, 0),
            _Key.Key_End: partial(self.player.seek, np.inf),
            **dict.fromkeys((_Key.Key_Left, _Key.Key_PageUp), partial(self.turn, -1)),
            **dict.fromkeys((_Key.Key_Right, _Key.Key_PageDown), partial(self.turn, 1)),
        }
        actions.get(event.key(), event.ignore)()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._session.menu_requested.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._fit()
        return False

    @property
    def _grid(self) -> SketchGrid | None:
        source = self._session.selection_source
        return source if isinstance(source, SketchGrid) and source.can_be_walked else None

    def _has_sketch(self) -> bool:
        session = self._session
        return len(session.selection) > 0 or (session.view == "draw" and bool(session.drawing))

    def _lay_out(self) -> None:
        back = button("Back", self.leave, "arrow-left")
        back.setToolTip("Esc")
        save = partial(self._session.command_requested.emit, "save-sketch")
        exports: dict[str, Action] = {
            "The sketch, as GIF, SVG, PNG or ndjson…": save,
            "A figure of its guesses…": self._export_guesses,
        }
        self._export = menu_tool("Export the replay", "export-variant", exports)
        arrows = row(self.previous, self.position, self.next, spacing=4)
        header = row(back, (column(self.title, self.about, spacing=0), 1), arrows, spacing=14)
        self._side = panel(column(self.guesses, STRETCH))
        self._side.setFixedWidth(_SIDE)
        options = row(self.together, self.by_order, self._export, spacing=4)
        self._transport = panel(column(self.track, row(self.player, STRETCH, options), spacing=6))
        middle = row((self.wall, 1), self._side, spacing=14)
        self.setLayout(column(header, (middle, 1), self._transport, margin=12))
        for each in self.findChildren(QAbstractButton):  # a click leaves Space and the arrows here
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.player.speed.activated.connect(lambda: self.setFocus())

    def _fit(self) -> None:
        corner = self._covered.mapTo(self.parentWidget() or self._covered, QPoint())
        self.setGeometry(QRect(corner, self._covered.size()))

    def _give_way(self, _: QWidget | None, focused: QWidget | None) -> None:
        """Nobody should type into what they cannot see."""
        if focused and self.isVisible() and self._covered.isAncestorOf(focused):
            self.leave()

    def _once_loaded(self, action: Action) -> None:
        self._when_loaded.append(action) if self._load_job.is_busy else action()

    def _follow(self, *, play: bool = True) -> None:
        if self.isHidden():
            return
        session, grid = self._session, self._grid
        if not self._has_sketch():
            self.leave()
        elif len(session.selection) > 1:
            listed: Ints = np.asarray(getattr(session.selection_source, "ids", NO_IDS), np.int64)
            listed = listed[session.is_selected(listed)]
            self._order = listed if len(listed) == len(session.selection) else session.selection
            self._load(0, MOST_AT_ONCE, play=play)
        else:
            found = np.flatnonzero(grid.ids == session.current) if grid else NO_IDS
            self._order = grid.ids if grid and len(found) else session.selection
            self._load(int(found[0]) if len(found) else 0, 1, play=play)

    def _load(self, first: int, most: int, *, play: bool) -> None:
        self._first, self.ids = first, self._order[first : first + most]
        self._when_loaded = [self.player.start] if play else []
        self.player.pause()
        ids, drawing, total = self.ids, self._session.drawing, len(self._order)
        span = f"{first + 1:,}–{first + len(ids):,}" if len(ids) > 1 else f"{first + 1:,}"
        self.position.setText(f"{span} of {total:,}")
        self.previous.setEnabled(first > 0)
        self.next.setEnabled(first + len(ids) < total)
        for each in (self.previous, self.position, self.next):
            each.setVisible(total > len(ids))

        def load(collection: Collection, progress: Progress) -> list[LoadedSketch]:
            own = [Entry("Your drawing", drawing)] if drawing else []
            entries = list(collection.entries(ids)) if len(ids) else own
            size = 1600 if len(entries) < 3 else 600
            return [LoadedSketch.of(entry, size) for entry in progress.track(entries)]

        self._load_job.read(load, self._show)

    def _show(self, sketches: Sequence[LoadedSketch]) -> None:
        alone = sketches[0] if len(sketches) == 1 else None
        self.wall.sketches = sketches
        self._name([each.entry for each in sketches])
        self._side.setVisible(len(self._session.selection) < 2)
        self._export.setVisible(len(self._session.selection) < 2)
        self.together.setVisible(len(sketches) > 1)
        self._transport.setVisible(not sketches or any(each.tracing for each in sketches))
        self.guesses.examine(alone.entry.sketch if alone else None)
        self._set_clock()
        waiting, self._when_loaded = self._when_loaded, []
        for action in waiting if self.player.isVisible() else ():
            action()

    def _dress(self) -> None:
        together = self.together.isChecked() and len(self.wall.sketches) > 1
        by_order = self.by_order.isChecked()
        self.wall.show_sketches(self.wall.sketches, by_order=by_order, together=together)

    def _set_clock(self) -> None:
        self._dress()
        sketches, lanes = self.wall.sketches, self.wall.strokes
        tracings = [each.tracing for each in sketches if each.tracing]
        is_real = all(each.timeline.is_real for each in tracings)
        is_real &= len(sketches) < 2 or not self.together.isChecked()
        glyphs = tracings[0].lines if tracings and len(sketches) == 1 else ()
        self.track.load(lanes, glyphs, is_real=is_real)
        self.player.load(lanes, is_real=is_real)

    def _restart(self) -> None:
        self._set_clock()
        self.player.start()

    def _name(self, entries: Sequence[Entry]) -> None:
        if len(entries) == 1:
            entry, facts = entries[0], [self.wall.sketches[0].about]
            self.title.setText(entry.label or entry.name)
            facts += [entry.name] * bool(entry.label) + ["excluded"] * entry.excluded
            self.about.setText(" · ".join(facts))
        else:
            self.title.setText(count(len(self._session.selection), "sketch") if entries else "")
            self.about.setText("Click one to see it alone" if entries and self._grid else "")

    def _reread(self, recropped: bool) -> None:
        if self.isHidden() or not len(ids := self.ids):
            return
        if recropped:
            self._follow(play=False)
        elif len(ids) == 1:

            def rename(entry: Entry) -> None:
                if self.ids is ids and len(self.wall.sketches) == 1:
                    self._name([entry])

            self._title_job.read(lambda c, _: c.entry(int(ids[0])), rename)

    def _click(self, place: int) -> None:
        if len(self._session.selection) > 1 and (grid := self._grid) and not self._load_job.is_busy:
            grid.walk_to(int(self.ids[place]))
        elif self.player.isVisible():
            self.player.toggle()

    def _export_guesses(self) -> None:
        if figure := self.guesses.figure:
            export_figure(self, self._session, figure)
        else:
            self._session.status_message.emit("The guesses are not ready yet")
