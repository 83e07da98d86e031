"""What all views share: the collection, the scope, the selection, the drawing and the model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Among, Collection, Field, Ids, Overview
from sketchstudio.errors import FileLostError, StudioError
from sketchstudio.progress import Progress
from sketchstudio.session.events import Event, when_destroyed
from sketchstudio.session.history import Edit, NamedSteps, Steps
from sketchstudio.session.jobs import (
    Action,
    Deliver,
    Document,
    Failed,
    Job,
    Jobs,
    JobSlot,
    Work,
    only_if,
)
from sketchstudio.session.rating_session import RatingSession
from sketchstudio.session.scope import Captioned, Scope, renames
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.exporting import check_not_a_source
from sketchstudio.tasks.training import DEFAULT_MODEL

T = TypeVar("T")
_LOST_FILE = "lost file"
_MOST_BISECTED = 10_000  # for more ids, in no order, a look-up table is far quicker
NO_IDS: Ints = np.empty(0, np.int64)


class Change(NamedTuple):
    before: Overview
    after: Overview

    @property
    def resized(self) -> bool:
        return self.before.sketches != self.after.sketches

    @property
    def recropped(self) -> bool:
        """Some sketches look different now."""
        return self.before.looks != self.after.looks

    @property
    def lost_categories(self) -> set[str]:
        return self.before.categories.keys() - self.after.categories.keys()


class Notice(NamedTuple):
    """News that stays on show, with buttons for what follows from it."""

    message: str
    actions: Mapping[str, Action]
    alert: bool
    holds: Callable[[], bool] | None
    """Whether it is still true. Without this, all but an alert goes when the view changes."""


class Session:
    def __init__(self, deliver: Deliver, model: str = DEFAULT_MODEL) -> None:
        self.closing = Event[()]()
        """The collection is about to close: save what is half typed."""
        self.opened = Event[()]()
        self.data_changed = Event[Change]()
        """Sketches or annotations are different, or an edit failed: show what is really stored."""
        self.relocated = Event[()]()
        """The same collection is now in another file, or its file is back."""
        self.file_lost = Event[FileLostError]()
        self.edit_started = Event[Edit]()
        self.fields_changed = Event[Mapping[str, str]]()
        """With the new names of those that were renamed. The scope follows straight after."""
        self.scope_changed = Event[Scope]()
        self.selection_changed = Event[()]()
        self.selection_cleared = Event[()]()
        """As a whole, not because its sketches left the screen one by one."""
        self.drawing_changed = Event[()]()
        self.model_changed = Event[()]()
        self.rating_session_changed = Event[()]()
        self.view_changed = Event[()]()
        self.status_message = Event[str]()
        self.notified = Event[Notice]()
        self.browse_requested = Event[bool]()
        """Show the scope in Browse, and if true select all of it."""
        self.filter_requested = Event[str]()
        self.styles_requested = Event[str]()
        self.audit_requested = Event[str]()
        """The name of the run to judge the labels by."""
        self.rating_requested = Event[Field, str]()
        """Start this rater on this question."""
        self.command_requested = Event[str]()
        self.menu_requested = Event[()]()

        self.jobs = Jobs(deliver)
        self.jobs.failed.connect(self._report)
        self.at_risk: dict[object, str] = {}
        """What closing would lose for good, in words, by whatever holds it."""
        self._document: Document | None = None
        self.overview = Overview()
        self.fields: Mapping[str, Field] = {}
        self._history = NamedSteps()
        self.scope = Scope()
        self.selection = NO_IDS
        """Sorted."""
        self.selection_source: object = None
        """The widget that shows the selection. When that leaves the screen, so does this."""
        self.current: int | None = None
        self.drawing: Sketch | None = None
        self.model = model
        self.view = ""
        """The name of the view on show."""
        self.rating_session: RatingSession | None = None
        """While someone rates, nothing that is known about a sketch may be in sight."""
        self._shared: dict[object, Any] = {}
        self._counting, self._watching = self.job_slot(), self.job_slot()
        self._measuring = self.job_slot()
        self._count_again = False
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
        self.closing.emit()
        self.clear_selection()
        self._counting.cancel()
        if self.collection:
            self.collection.close()
        self._document, self.overview = Document(collection), Overview()
        self._history = NamedSteps()
        self.at_risk.clear()
        self.set_scope(Scope())
        self._take_fields({})
        self.opened.emit()
        self.refresh()
        self._measuring.run(lambda c, _: c.backlog.names(), self._measure_ahead)

    def close(self) -> None:
        self.jobs.close()
        if self.collection:
            self.collection.close()

    def relocate(
        self, title: str, reopen: Callable[[Collection], Collection], on_error: Failed
    ) -> None:
        """Carry on in another file: after every edit and import so far, before any later edit."""
        if (document := self._document) is None:
            return

        def move(_: Progress) -> None:
            old = document.collection
            document.collection = reopen(old)
            old.close()

        def moved(_: None) -> None:
            if self._document is document:
                self._watching.cancel()
                self._recover()

        def start() -> None:
            self.jobs.edit(move, Job(title, moved, on_error, on_end=self.refresh))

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
                self.refresh()

        def failed(error: StudioError) -> None:
            if isinstance(error, FileLostError) and not self.file_is_lost:
                self._report(error)

        if not self._watching.is_busy:
            self._watching.read(look, found, on_error=failed)

    def shared(self, kind: Callable[["Session"], T]) -> T:
        """The one `kind(session)` that all views use, such as the thumbnail cache."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        made: T = self._shared[kind]
        return made

    def set_scope(self, scope: Scope) -> None:
        if scope != self.scope:
            self.scope = scope
            self.scope_changed.emit(scope)

    def browse(
        self,
        ids: Ints,
        title: str,
        *,
        select: bool = False,
        captions: Mapping[int, str] | None = None,
    ) -> None:
        """Narrow the scope to these sketches, in place of any earlier such list, and show it."""
        picked = Captioned(ids, title, captions) if captions else Among(ids, title)
        narrowed = self.scope.replacing(self.scope.picked, picked)
        self.set_scope(replace(narrowed, order=None, descending=False))
        self.browse_requested.emit(select)

    def select(self, ids: Ids, current: int | None = None, *, source: object) -> None:
        """`source` shows these sketches. The inspector shows `current`: the first, unless given."""
        self.selection = np.sort(np.asarray(ids, np.int64))
        self.current = (int(ids[0]) if current is None else int(current)) if len(ids) else None
        self.selection_source = source if len(ids) else None
        self.selection_changed.emit()

    def clear_selection(self) -> None:
        self.select(NO_IDS, source=None)
        self.selection_cleared.emit()

    def restrict_selection(self, shown: Ints, *, source: object) -> None:
        """`source` now shows these. If the selection is its own, the rest are deselected."""
        if source is self.selection_source:
            self._keep_selected(shown[self.is_selected(shown)])

    def is_selected(self, ids: Ints) -> Mask:
        if not len(self.selection):
            return np.zeros(len(ids), bool)
        if len(ids) > _MOST_BISECTED:
            return np.isin(ids, self.selection)
        return np.equal(self.selection.take(np.searchsorted(self.selection, ids), mode="clip"), ids)

    def set_drawing(self, drawing: Sketch | None) -> None:
        if drawing is not self.drawing:
            self.drawing = drawing
            self.drawing_changed.emit()

    def set_model(self, name: str) -> None:
        self.model = name
        self.model_changed.emit()

    def set_view(self, name: str) -> None:
        if name != self.view:
            self.view = name
            self.view_changed.emit()

    def set_rating_session(self, rating_session: RatingSession | None) -> None:
        if rating_session is not self.rating_session:
            self.rating_session = rating_session
            self.rating_session_changed.emit()

    def notify(
        self,
        message: str,
        actions: Mapping[str, Action] | None = None,
        *,
        alert: bool = False,
        holds: Callable[[], bool] | None = None,
    ) -> None:
        self.notified.emit(Notice(message, actions or {}, alert, holds))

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
            done, in_part = self._while_open(on_done), self._while_open(on_partial)
            job = Job(title, done, on_error or failed, in_part, on_end, must_finish)
            self._attempts[title] = attempt = object()
            self.jobs.start(lambda progress: work(document.collection, progress), job)

    def edit(
        self,
        change: Callable[[Collection], T],
        on_done: Callable[[T], object] | None = None,
        on_error: Action | None = None,
    ) -> None:
        """Change the collection. Views show the change only once it is on the disk.

        `change` runs later, so it must hold its own ids and values and never read the session's.
        """
        self.edit_with_progress(None, lambda collection, _: change(collection), on_done, on_error)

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

        self._change(make, Job(title, self._while_open(on_done), failed))
        self.edit_started.emit(edit)
        return edit

    def store(self, change: Callable[[Collection], object]) -> None:
        """Change saved results in turn with the edits. Undo does not cover them."""
        self._change(lambda collection, _: change(collection), Job(None, None))

    def save_file(self, path: Path, write: Callable[[Progress], object]) -> None:
        """Write one small file. Like an edit, it is finished even if the window closes."""
        collection = self.collection

        def guarded(progress: Progress) -> None:
            if collection:
                check_not_a_source(collection, path)
            write(progress)

        self.jobs.edit(guarded, Job(None, lambda _: self.status_message.emit(f"Saved {path}")))

    def undo(self, edit: Edit | None = None) -> None:
        """The step that `undo_title` names, or that of a given edit."""
        history = self._history
        self._change(lambda c, _: history.undo(c, edit), Job(None, self.status_message.emit))

    def redo(self, edit: Edit | None = None) -> None:
        history = self._history
        self._change(lambda c, _: history.redo(c, edit), Job(None, self.status_message.emit))

    def refresh(self) -> None:
        """Read the counts again, then tell every view to refresh."""
        if self._counting.is_busy:  # replacing it would starve a slow count during an import
            self._count_again = True
            return
        self._count_again = False
        selection = self.selection
        self._counting.read(
            lambda c, _: (c.overview(), Steps.of(c), c.removed_among(selection), c.fields()),
            lambda result: self._counted(*result),
            on_end=lambda: self.refresh() if self._count_again else None,
        )

    def _measure_ahead(self, missing: list[str]) -> None:
        """If this fails or is cancelled, the first query that needs a measure computes it."""
        if missing:
            self._measuring.run(
                lambda collection, progress: collection.backlog.fill(progress),
                lambda _: None,
                title="Measuring",
                on_error=lambda _: None,
            )

    def _counted(
        self, overview: Overview, steps: Steps, removed: list[int], fields: Mapping[str, Field]
    ) -> None:
        change = Change(self.overview, overview)
        self.overview, self._history.steps = overview, steps
        if removed:
            self._keep_selected(self.selection[~np.isin(self.selection, removed)])
        self._take_fields(fields)
        self.data_changed.emit(change)

    def _take_fields(self, fields: Mapping[str, Field]) -> None:
        before, self.fields = self.fields, fields
        if fields != before:
            self.fields_changed.emit(renames(before, fields))
            scope = self.scope.following(before, fields)
            if len(scope.conditions) < len(self.scope.conditions):
                self.status_message.emit("A filter was removed, because its field has changed")
            self.set_scope(scope)

    def _keep_selected(self, ids: Ints) -> None:
        if len(ids) < len(self.selection):
            current = self.current if (ids == self.current).any() else None
            self.select(ids, current, source=self.selection_source)

    def _report(self, error: StudioError, holds: Callable[[], bool] | None = None) -> None:
        if (
            isinstance(error, FileLostError)
            and self.collection
            and error.path == self.collection.path
        ):
            self.at_risk[_LOST_FILE] = f"{error}. Unless it is somewhere else, save a copy first."
            self.file_lost.emit(error)
        else:
            self.notify(str(error), alert=True, holds=holds)

    def _recover(self) -> None:
        self.at_risk.pop(_LOST_FILE, None)
        self.relocated.emit()

    def _change(self, work: Work[object], job: Job) -> None:
        if document := self._document:
            job.on_end = self.refresh
            self.jobs.edit(lambda progress: work(document.collection, progress), job)

    def _while_open(self, callback: Callable[[T], object] | None) -> Callable[[T], object] | None:
        document = self._document
        return only_if(lambda: self._document is document, callback)
