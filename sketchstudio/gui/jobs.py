"""Everything that must not run on the window's thread, in lanes that never wait for each other."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from sketchstudio.errors import StudioError
from sketchstudio.progress import Cancelled, Progress

Failed = Callable[[StudioError], object]


@dataclass(eq=False)
class Job:
    title: str | None
    """Jobs with a title show in the status bar, where they can be cancelled."""
    on_done: Callable[[Any], object] | None
    on_error: Failed | None = None
    on_partial: Callable[[Any], object] | None = None
    on_end: Callable[[], object] | None = None
    """Called last, whatever the outcome."""
    done: float | None = 0
    message: str = "Waiting"

    def __post_init__(self) -> None:
        self.progress = Progress(self._note)

    @property
    def cancelled(self) -> bool:
        return self.progress.stop.is_set()

    def cancel(self) -> None:
        self.progress.stop.set()

    def _note(self, done: float | None, message: str) -> None:
        self.done, self.message = done, message or self.message


class Jobs(QObject):
    """Callbacks run on the window's thread. A cancelled job's result never arrives."""

    failed = Signal(str)
    _deliver = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._latest: dict[str, Job] = {}
        self._edits: set[Job] = set()
        self._closed = False
        self._interactive = ThreadPoolExecutor(12, "interactive")
        self._bulk = ThreadPoolExecutor(2, "bulk")
        self._editing = ThreadPoolExecutor(1, "edits")
        self._deliver.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def replace(self, key: str, work: Callable[[Progress], object], job: Job) -> Job:
        """Start at once, in place of the last job with this key."""
        self.cancel(key)
        self._latest[key] = job
        return self._submit(self._interactive, work, job)

    def start(self, work: Callable[[Progress], object], job: Job) -> Job:
        """Queue long work."""
        return self._submit(self._bulk, work, job)

    def edit(self, work: Callable[[Progress], object], job: Job) -> Job:
        """Edits run one at a time, in order, and are never cancelled."""
        self._edits.add(job)
        return self._submit(self._editing, work, job)

    @property
    def is_editing(self) -> bool:
        return bool(self._edits)

    def is_busy(self, key: str) -> bool:
        return key in self._latest

    def cancel(self, key: str) -> None:
        if job := self._latest.pop(key, None):
            job.cancel()

    def close(self) -> None:
        """Cancel jobs, finish edits, and wait for both."""
        self._closed = True
        for job in set(self.running) - self._edits:
            job.cancel()
        for lane in (self._editing, self._interactive, self._bulk):
            lane.shutdown()

    def _submit(
        self, lane: ThreadPoolExecutor, work: Callable[[Progress], object], job: Job
    ) -> Job:
        if not self._closed:
            self.running.append(job)
            lane.submit(self._run, work, job)
        return job

    def _run(self, work: Callable[[Progress], object], job: Job) -> None:
        def publish(partial: object) -> None:
            self._deliver.emit(
                lambda: job.on_partial and not job.cancelled and job.on_partial(partial)
            )

        result = None
        error: Exception | None = None
        try:
            job.progress.report(None, job.title or "")
            result = work(Progress(job.progress.on_report, publish, job.progress.stop))
        except Cancelled:
            job.cancel()
        except OSError as failure:
            error = StudioError(f"{failure.filename or job.title}: {failure.strerror or failure}")
        except Exception as failure:
            error = failure
        self._deliver.emit(lambda: self._finish(job, result, error))

    def _call(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()

    def _finish(self, job: Job, result: object, error: Exception | None) -> None:
        self.running.remove(job)
        self._edits.discard(job)
        self._latest = {key: other for key, other in self._latest.items() if other is not job}
        if job.cancelled:
            pass
        elif isinstance(error, StudioError):
            job.on_error(error) if job.on_error else self.failed.emit(str(error))
        elif error:
            sys.excepthook(type(error), error, error.__traceback__)
        elif job.on_done:
            job.on_done(result)
        if job.on_end:
            job.on_end()
