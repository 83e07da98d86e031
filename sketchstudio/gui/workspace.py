"""What all views share: the open collection, the selection, the drawing and the chosen model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QSettings, Signal

from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Collection, Ids, Overview
from sketchstudio.errors import StudioError
from sketchstudio.gui.finder import Finder
from sketchstudio.gui.jobs import Failed, Job, Jobs
from sketchstudio.gui.thumbnails import Thumbnails
from sketchstudio.locations import data_folder
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.exporting import check_not_a_source
from sketchstudio.tasks.library import DEFAULT_MODEL

T = TypeVar("T")
Work = Callable[[Collection, Progress], T]
NO_IDS: Ints = np.empty(0, np.int64)


class Workspace(QObject):
    leaving = Signal()
    """The collection is about to close: save what is half typed."""
    opened = Signal()
    changed = Signal()
    """Sketches or annotations are different, or an edit failed: show what is really stored."""
    edited = Signal()
    """The user's edit has been saved, and can be undone."""
    selected = Signal()
    drawn = Signal()
    """The pen has lifted from a different `drawing`."""
    model_changed = Signal()
    told = Signal(str)
    announced = Signal(str, str, str)
    """News that stays on show, with the title and name of a command that follows from it."""
    browse_requested = Signal(object, str)
    """Ids to show in Browse, and a title for them."""
    styles_requested = Signal(str)
    command_requested = Signal(str)
    menu_requested = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = QSettings(
            str(data_folder() / "settings.ini"), QSettings.Format.IniFormat, self
        )
        self.jobs = Jobs(self)
        self.thumbnails = Thumbnails(self.jobs, self)
        self.collection: Collection | None = None
        self.overview = Overview()
        self.undo_title: str | None = None
        self.redo_title: str | None = None
        self.selection = NO_IDS
        """Sorted."""
        self.current: int | None = None
        self.drawing: Sketch | None = None
        self.model = str(self.settings.value("model", DEFAULT_MODEL))
        self.finder = Finder(self)
        self._recount_again = False

    def adopt(self, collection: Collection) -> None:
        self.leaving.emit()
        self.select([])
        self.jobs.cancel("overview")
        if self.collection:
            self.collection.close()
        self.collection, self.overview = collection, Overview()
        self.thumbnails.use(collection)
        self.opened.emit()
        self.recount()

    def close(self) -> None:
        self.leaving.emit()
        self.jobs.close()
        self.settings.sync()
        if self.collection:
            self.collection.close()

    def select(self, ids: Ids, current: int | None = None) -> None:
        """`current` is the one that the inspector shows: the first, unless given."""
        self.selection = np.sort(np.asarray(ids, np.int64), kind="stable")  # quick if in order
        self.current = (int(ids[0]) if current is None else int(current)) if len(ids) else None
        self.selected.emit()

    def is_selected(self, ids: Ints) -> Mask:
        if not len(self.selection):
            return np.zeros(len(ids), bool)
        return np.equal(self.selection.take(np.searchsorted(self.selection, ids), mode="clip"), ids)

    def pick_model(self, name: str) -> None:
        self.model = name
        self.settings.setValue("model", name)
        self.model_changed.emit()

    def ask(
        self,
        key: str,
        work: Work[T],
        on_done: Callable[[T], object],
        *,
        title: str | None = None,
        on_error: Failed | None = None,
        on_end: Callable[[], object] | None = None,
    ) -> None:
        """An interactive job on the open collection. It replaces the last with this key."""
        if collection := self.collection:
            job = Job(title, self._while_open(on_done), self._while_open(on_error), on_end=on_end)
            self.jobs.replace(key, lambda progress: work(collection, progress), job)

    def start(
        self,
        title: str,
        work: Work[T],
        on_done: Callable[[T], object] | None = None,
        *,
        on_error: Failed | None = None,
        on_partial: Callable[[Any], object] | None = None,
        on_end: Callable[[], object] | None = None,
    ) -> None:
        """A bulk job. If another collection is opened it still finishes, but out of sight."""
        if collection := self.collection:
            job = Job(
                title, self._while_open(on_done), on_error, self._while_open(on_partial), on_end
            )
            self.jobs.start(lambda progress: work(collection, progress), job)

    def edit(
        self,
        change: Callable[[Collection], T],
        on_done: Callable[[T], object] | None = None,
        on_error: Callable[[], object] | None = None,
    ) -> None:
        """Change the collection. Views show the change only once it is on the disk."""

        def work(collection: Collection) -> tuple[T, bool]:
            before = collection.history.position()
            return change(collection), collection.history.position() != before

        def saved(outcome: tuple[T, bool]) -> None:
            result, made_a_step = outcome
            if made_a_step:
                self.edited.emit()
            if on_done:
                on_done(result)

        def failed(error: StudioError) -> None:
            self.jobs.failed.emit(str(error))
            if on_error:
                on_error()

        self._change(work, Job(None, self._while_open(saved), failed, on_end=self.recount))

    def store(self, change: Callable[[Collection], object]) -> None:
        """Like an edit, but of saved results, which undo does not cover."""
        self._change(change, Job(None, None, on_end=self.recount))

    def save_file(self, path: Path, write: Callable[[Progress], object]) -> None:
        """Write one small file. Like an edit, it is finished even if the window closes."""
        collection = self.collection

        def guarded(progress: Progress) -> None:
            if collection:
                check_not_a_source(collection, path)
            write(progress)

        self.jobs.edit(
            guarded, Job(None, lambda _: self.told.emit(f"Saved {path}"), on_end=self.recount)
        )

    def undo(self) -> None:
        self._travel("Undid", lambda collection: collection.history.undo())

    def redo(self) -> None:
        self._travel("Redid", lambda collection: collection.history.redo())

    def recount(self) -> None:
        """Read the counts again, then tell every view to refresh."""
        if self.jobs.is_busy("overview"):  # replacing it would starve a slow count during an import
            self._recount_again = True
            return
        self._recount_again = False
        selection = self.selection
        self.ask(
            "overview",
            lambda c, _: (c.overview(), c.history.titles(), c.removed_among(selection)),
            lambda result: self._counted(*result),
            on_end=lambda: self.recount() if self._recount_again else None,
        )

    def _counted(
        self, overview: Overview, titles: tuple[str | None, str | None], removed: list[int]
    ) -> None:
        self.overview, (self.undo_title, self.redo_title) = overview, titles
        if removed:
            self.select(self.selection[~np.isin(self.selection, removed)])
        self.thumbnails.forget_captions()
        self.changed.emit()

    def _travel(self, verb: str, move: Callable[[Collection], str | None]) -> None:
        job = Job(None, lambda title: self.told.emit(f"{verb}: {title or 'nothing'}"))
        job.on_end = self.recount
        self._change(move, job)

    def _change(self, change: Callable[[Collection], object], job: Job) -> None:
        if collection := self.collection:
            self.jobs.edit(lambda _: change(collection), job)

    def _while_open(self, callback: Callable[[T], object] | None) -> Callable[[T], object] | None:
        collection = self.collection
        return callback and (lambda result: self.collection is collection and callback(result))
