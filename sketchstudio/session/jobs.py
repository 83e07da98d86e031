"""Everything that must not run on the window's thread, in lanes that never wait for each other."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.session.events import Event

_SECONDS_TO_STOP = 1.5
T = TypeVar("T")
Work = Callable[[Collection, Progress], T]
Failed = Callable[[StudioError], object]
Action = Callable[[], object]
Deliver = Callable[[Action], object]
"""Called from any thread. Has the action run on the window's, after those delivered before it."""


class Document:
    """The open collection. Jobs look it up as they start, so they follow it to a new file."""

    def __init__(self, collection: Collection) -> None:
        self._is_open = True
        self.move_to(collection)

    def move_to(self, collection: Collection) -> None:
        collection.shows_stale = True
        self.collection = collection

    def close(self) -> None:
        self._is_open = False
        self.collection.close()

    def bind(self, work: Work[T]) -> Callable[[Progress], T]:
        return lambda progress: work(self.collection, progress)

    def while_open(self, callback: Callable[[T], object] | None) -> Callable[[T], object]:
        """The callback, which does nothing once another collection has been opened."""
        return lambda result: self._is_open and callback and callback(result)


@dataclass(eq=False)
class Job:
    title: str | None
    """Jobs with a title show in the status bar, where they can be cancelled."""
    on_done: Callable[[Any], object] | None
    on_error: Failed | None = None
    on_partial: Callable[[Any], object] | None = None
    on_end: Action | None = None
    """Called last, whatever the outcome."""
    must_finish: bool = False
    """Quitting waits for it."""
    done: float | None = 0
    message: str = ""
    """Empty until it starts."""

    def __post_init__(self) -> None:
        self.progress = Progress(self._note)

    @property
    def cancelled(self) -> bool:
        return self.progress.stop.is_set()

    def cancel(self) -> None:
        self.progress.stop.set()

    def _note(self, done: float | None, message: str) -> None:
        self.done, self.message = done, message or self.message


class Jobs:
    """Callbacks run on the window's thread. A cancelled job's result never arrives."""

    def __init__(self, deliver: Deliver) -> None:
        self.failed = Event[StudioError]()
        """A job with no `on_error` of its own has failed."""
        self.write_failed = Event[StudioError]()
        """A job that must finish has failed."""
        self.edit_queued = Event[()]()
        self.running: dict[Job, Future[None]] = {}
        self.edits_made = 0
        self._deliver = deliver
        self._edits: dict[Job, Future[None]] = {}
        self._long: dict[Job, Future[None]] = {}
        self._closed = False
        self._interactive = ThreadPoolExecutor(12, "interactive")
        self._bulk = ThreadPoolExecutor(2, "bulk")
        self._editing = ThreadPoolExecutor(1, "edits")

    @property
    def is_editing(self) -> bool:
        return bool(self._edits)

    @property
    def has_long_jobs(self) -> bool:
        return bool(self._long)

    @property
    def have_stopped(self) -> bool:
        return all(future.done() for future in self.running.values())

    def start_now(
        self, work: Callable[[Progress], object], job: Job, *, after_edits: bool = False
    ) -> None:
        self._submit(self._interactive, work, job, self._edits if after_edits else {})

    def start(self, work: Callable[[Progress], object], job: Job) -> None:
        """Queue long work. It sees every edit that was made before."""
        if future := self._submit(self._bulk, work, job, self._edits):
            self._long[job] = future

    def after_long_jobs(self, title: str, action: Action) -> None:
        """Act once nothing that `start` queued is left. Quitting waits for this."""
        if self._long:
            job = Job(title, lambda _: self.after_long_jobs(title, action), must_finish=True)
            self._submit(self._interactive, lambda _: None, job, self._long)
        else:
            action()

    def edit(self, work: Callable[[Progress], object], job: Job) -> None:
        """Edits run one at a time, in order, and are finished even when the window closes."""
        job.must_finish = True
        self.edits_made += 1
        self.edit_queued.emit()
        if future := self._submit(self._editing, work, job, {}):
            self._edits[job] = future

    def cancel_all(self) -> None:
        """Except those that must finish."""
        for job in self.running:
            if not job.must_finish:
                job.cancel()

    def close(self) -> None:
        """Finish what must be, and cancel the rest. One that is slow to notice is left running."""
        self._closed = True
        self.cancel_all()
        wait([run for job, run in self.running.items() if job.must_finish and not job.cancelled])
        wait(self.running.values(), _SECONDS_TO_STOP)
        for lane in (self._editing, self._interactive, self._bulk):
            lane.shutdown(wait=self.have_stopped)

    def _submit(
        self,
        lane: ThreadPoolExecutor,
        work: Callable[[Progress], object],
        job: Job,
        after: dict[Job, Future[None]],
    ) -> Future[None] | None:
        if self._closed:
            return None
        self.running[job] = lane.submit(self._run, work, job, list(after.values()))
        return self.running[job]

    def _run(
        self, work: Callable[[Progress], object], job: Job, earlier: list[Future[None]]
    ) -> None:
        def publish(partial: object) -> None:
            self._call(lambda: job.on_partial and not job.cancelled and job.on_partial(partial))

        result = None
        error: Exception | None = None
        try:
            while wait(earlier, 0.05).not_done:
                job.progress.check()
            job.progress.report(None, job.title or "")
            result = work(Progress(job.progress.on_report, publish, job.progress.stop))
        except Cancelled:
            job.cancel()
        except OSError as failure:
            error = StudioError(f"{failure.filename or job.title}: {failure.strerror or failure}")
        except Exception as failure:
            error = failure
        self._call(lambda: self._finish(job, result, error))

    def _call(self, action: Action) -> None:
        if not self._closed:
            self._deliver(lambda: self._closed or action())

    def _finish(self, job: Job, result: object, error: Exception | None) -> None:
        del self.running[job]
        self._edits.pop(job, None)
        self._long.pop(job, None)
        if job.cancelled:
            pass
        elif isinstance(error, StudioError):
            (job.on_error or self.failed.emit)(error)
            if job.must_finish:
                self.write_failed.emit(error)
        elif error:
            sys.excepthook(type(error), error, error.__traceback__)
        elif job.on_done:
            job.on_done(result)
        if job.on_end:
            job.on_end()


class JobSlot:
    """A widget's one interactive job. A new one replaces the last, whose result never arrives."""

    def __init__(self, jobs: Jobs, document: Callable[[], Document | None]) -> None:
        self._jobs, self._document = jobs, document
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        return self._job in self._jobs.running

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None

    def compute(
        self,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object] | None = None,
        *,
        title: str | None = None,
        on_error: Failed | None = None,
        on_end: Action | None = None,
    ) -> None:
        """Work that needs no collection."""
        self._start(work, Job(title, on_done, on_error, on_end=on_end), after_edits=False)

    def run(
        self,
        work: Work[T],
        on_done: Callable[[T], object],
        *,
        title: str | None = None,
        on_error: Failed | None = None,
        on_partial: Callable[[Any], object] | None = None,
        on_end: Action | None = None,
        after_edits: bool = False,
    ) -> None:
        """Work on the open collection. Its result is dropped if another is opened."""
        if document := self._document():
            done, in_part = document.while_open(on_done), document.while_open(on_partial)
            failed = document.while_open(on_error or self._jobs.failed.emit)
            job = Job(title, done, failed, in_part, on_end)
            self._start(document.bind(work), job, after_edits=after_edits)

    def read(
        self,
        work: Work[T],
        on_done: Callable[[T], object],
        *,
        on_error: Failed | None = None,
        on_end: Action | None = None,
    ) -> None:
        """Read what the user can edit: the result includes every edit made before it arrives."""
        edits_made = self._jobs.edits_made

        def check(result: T) -> None:
            if self._jobs.edits_made == edits_made:
                on_done(result)
            else:
                self.read(work, on_done, on_error=on_error, on_end=on_end)

        self.run(work, check, on_error=on_error, on_end=on_end, after_edits=True)

    def _start(self, work: Callable[[Progress], object], job: Job, *, after_edits: bool) -> None:
        self.cancel()
        self._job = job
        self._jobs.start_now(work, job, after_edits=after_edits)
