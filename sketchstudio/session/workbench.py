"""The open collection, and the ways to read, edit and move it off the window's thread."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sketchstudio.collection import Collection
from sketchstudio.errors import FileLostError, StudioError
from sketchstudio.progress import Progress
from sketchstudio.session.events import Event, when_destroyed
from sketchstudio.session.history import Edit, NamedSteps, Steps
from sketchstudio.session.jobs import Action, Deliver, Document, Failed, Job, Jobs, JobSlot, Work
from sketchstudio.tasks.exporting import check_not_a_source

T = TypeVar("T")
_LOST_FILE = "lost file"


class Notice(NamedTuple):
    """News that stays on show, with buttons for what follows from it."""

    message: str
    actions: Mapping[str, Action]
    alert: bool
    holds: Callable[[], bool] | None
    """Whether it is still true. Without this, all but an alert goes when the view changes."""


class Workbench:
    def __init__(self, deliver: Deliver) -> None:
        self.edit_started = Event[Edit]()
        self.written = Event[()]()
        """An edit has ended, however it went, or another program has made one."""
        self.relocated = Event[()]()
        """The same collection is now in another file, or its file is back."""
        self.file_lost = Event[FileLostError]()
        self.status_message = Event[str]()
        self.notified = Event[Notice]()

        self.jobs = Jobs(deliver)
        self.jobs.failed.connect(self._report)
        self.at_risk: dict[object, str] = {}
        """What closing would lose for good, in words, by whatever holds it."""
        self._document: Document | None = None
        self._history = NamedSteps()
        self._watching, self._measuring = self.job_slot(), self.job_slot()
        self._attempts: dict[str, object] = {}
        """By title, the latest start of each bulk job. Trying again ends the news of a failure."""

    @property
    def collection(self) -> Collection | None:
        return self._document.collection if self._document else None

    @property
    def file_is_lost(self) -> bool:
        return _LOST_FILE in self.at_risk

    @property
    def undo_title(self) -> str | None:
        return step.title if (step := self._history.steps.undo) else None

    @property
    def redo_title(self) -> str | None:
        return step.title if (step := self._history.steps.redo) else None

    def can_undo(self, edit: Edit) -> bool:
        """Whether Undo would reverse this edit now."""
        return edit.step is not None and edit.step == self._history.steps.undo

    def open(self, collection: Collection) -> None:
        if self._document:
            self._document.close()
        self._document, self._history = Document(collection), NamedSteps()
        self.at_risk.clear()
        self._measuring.run(lambda c, _: c.backlog.names(), self._measure_ahead)

    def close(self) -> None:
        self.jobs.close()
        if self._document:
            self._document.close()

    def notify(
        self,
        message: str,
        actions: Mapping[str, Action] | None = None,
        *,
        alert: bool = False,
        holds: Callable[[], bool] | None = None,
    ) -> None:
        self.notified.emit(Notice(message, actions or {}, alert, holds))

    def announcing(self, message: str) -> Callable[[object], None]:
        """An `on_done` that shows this message in the status bar."""
        return lambda _: self.status_message.emit(message)

    def job_slot(self, owner: object = None) -> JobSlot:
        """A place for one interactive job at a time, which ends with its owner."""
        slot = JobSlot(self.jobs, lambda: self._document)
        when_destroyed(owner, slot.cancel)
        return slot

    def start(
        self,
        title: str,
        work: Work[T],
        on_done: Callable[[T], object] | None = None,
        *,
        on_error: Failed | None = None,
        on_partial: Callable[[Any], object] | None = None,
        on_end: Action | None = None,
        must_finish: bool = False,
    ) -> None:
        """A bulk job. If another collection is opened it still finishes, but out of sight."""

        def failed(error: StudioError) -> None:
            self._report(error, holds=lambda: self._attempts[title] is attempt)

        if document := self._document:
            done, in_part = document.while_open(on_done), document.while_open(on_partial)
            job = Job(title, done, on_error or failed, in_part, on_end, must_finish)
            self._attempts[title] = attempt = object()
            self.jobs.start(document.bind(work), job)

    def edit(
        self,
        change: Callable[[Collection], T],
        on_done: Callable[[T], object] | None = None,
        on_error: Action | None = None,
    ) -> Edit:
        """Change the collection. Views show the change only once it is on the disk.

        `change` runs later, so it must hold its own ids and values and never read the session's.
        """
        return self.edit_with_progress(None, lambda c, _: change(c), on_done, on_error)

    def edit_with_progress(
        self,
        title: str | None,
        work: Work[T],
        on_done: Callable[[T], object] | None = None,
        on_error: Action | None = None,
    ) -> Edit:
        """An edit that takes a while to prepare. With a title, it can be cancelled until then."""
        edit, history = Edit(), self._history

        def make(collection: Collection, progress: Progress) -> T:
            return history.make(collection, edit, lambda: work(collection, progress))

        def failed(error: StudioError) -> None:
            self.jobs.failed.emit(error)
            if on_error:
                on_error()

        self._change(make, on_done, failed, title)
        self.edit_started.emit(edit)
        return edit

    def store(self, change: Callable[[Collection], object]) -> None:
        """Change saved results in turn with the edits. Undo does not cover them."""
        self._change(lambda collection, _: change(collection))

    def save_file(self, path: Path, write: Callable[[Progress], object]) -> None:
        """Write one small file. Like an edit, it is finished even if the window closes."""
        collection = self.collection

        def guarded(progress: Progress) -> None:
            if collection:
                check_not_a_source(collection, path)
            write(progress)

        self.jobs.edit(guarded, Job(None, self.announcing(f"Saved {path}")))

    def undo(self, edit: Edit | None = None) -> None:
        """The step that `undo_title` names, or that of a given edit."""
        history = self._history
        self._change(lambda c, _: history.undo(c, edit), self.status_message.emit)

    def redo(self, edit: Edit | None = None) -> None:
        history = self._history
        self._change(lambda c, _: history.redo(c, edit), self.status_message.emit)

    def relocate(
        self, title: str, reopen: Callable[[Collection], Collection], on_error: Failed
    ) -> None:
        """Carry on in another file: after every edit and import so far, before any later edit."""
        if (document := self._document) is None:
            return

        def move(_: Progress) -> None:
            old = document.collection
            document.move_to(reopen(old))
            old.close()

        def moved(_: None) -> None:
            self._watching.cancel()
            self._recover()

        def start() -> None:
            job = Job(title, document.while_open(moved), on_error, on_end=self.written.emit)
            self.jobs.edit(move, job)

        self.jobs.after_long_jobs(title, start)

    def watch_file(self) -> None:
        """Notice if the file has gone or come back, or another program has edited it."""

        def look(collection: Collection, _: Progress) -> Steps:
            collection.revision()
            return Steps.of(collection)

        def found(steps: Steps) -> None:
            if self.file_is_lost:
                self._recover()
            if steps != self._history.steps:
                self.written.emit()

        def failed(error: StudioError) -> None:
            if isinstance(error, FileLostError) and not self.file_is_lost:
                self._report(error)

        if not self._watching.is_busy:
            self._watching.read(look, found, on_error=failed)

    def _measure_ahead(self, missing: list[str]) -> None:
        """If this fails or is cancelled, the first query that needs a measure computes it."""
        if missing:
            self._measuring.run(
                lambda collection, progress: collection.backlog.fill(progress),
                lambda _: None,
                title="Measuring",
                on_error=lambda _: None,
            )

    def _report(self, error: StudioError, holds: Callable[[], bool] | None = None) -> None:
        path = self.collection and self.collection.path
        if isinstance(error, FileLostError) and error.path == path:
            self.at_risk[_LOST_FILE] = f"{error}. Unless it is somewhere else, save a copy first."
            self.file_lost.emit(error)
        else:
            self.notify(str(error), alert=True, holds=holds)

    def _recover(self) -> None:
        self.at_risk.pop(_LOST_FILE, None)
        self.relocated.emit()

    def _change(
        self,
        work: Work[T],
        on_done: Callable[[T], object] | None = None,
        on_error: Failed | None = None,
        title: str | None = None,
    ) -> None:
        if document := self._document:
            job = Job(title, document.while_open(on_done), on_error, on_end=self.written.emit)
            self.jobs.edit(document.bind(work), job)
